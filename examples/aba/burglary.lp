% A legal case. The accused is presumed innocent, and a witness is presumed credible.
declare arguments:

assumption(innocent(X)) :- accused(X).
contrary(innocent(X), proved(X)).
acquit(X) :- innocent(X).

assumption(credible(W)).
contrary(credible(W), discredited(W)).
proved(X) :- saw_at_scene(W, X), credible(W), no_alibi(X).

assumption(no_alibi(X)).
contrary(no_alibi(X), alibi(X)).
alibi(X) :- saw_elsewhere(W, X), credible(W).

discredited(W) :- paid_by(W, X), accused(X).

accused(moran; price).
saw_at_scene(porter, (moran; price)).
saw_elsewhere(barman, moran).  paid_by(barman, moran).
saw_elsewhere(nurse, price).
