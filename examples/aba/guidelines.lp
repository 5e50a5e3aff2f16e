% Two clinical guidelines that conflict. The medicine is simplified, and is no advice.
%
% One says to give an anti-inflammatory for arthritis. The other says to keep such drugs from a
% patient with a stomach ulcer, and to give paracetamol instead. Following a guideline is an
% assumption, and what matters more to the patient decides between the two.
declare arguments:

assumption(follow(G, P)) :- has(P, G).
contrary(follow(arthritis, P), avoid(P, nsaid)).
contrary(follow(ulcer, P), give(P, nsaid)).

give(P, nsaid)       :- has(P, arthritis), follow(arthritis, P).
avoid(P, nsaid)      :- has(P, ulcer), follow(ulcer, P).
give(P, paracetamol) :- has(P, arthritis), avoid(P, nsaid).
treated(P)           :- give(P, _).

prefer(follow(ulcer, P), follow(arthritis, P)) :- age(P, Years), Years >= 75.

has((ann; bob; cy), arthritis).
has((ann; bob), ulcer).
age(ann, 81).  age(bob, 52).  age(cy, 77).
