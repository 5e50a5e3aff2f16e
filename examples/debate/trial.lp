% A trial. Neither side knows the other's case, and each says no more than it must.
declare agent prosecution:
declare arguments:
guilty(X) :- seen_by(X,W), reliable(W).
assumption(reliable(W)).
seen_by(sam,ann).

% The dark is no excuse under a street lamp.
contrary(unlit(P), lamp(P)).
assumption(unlit(P)).
lamp(bridge).

guilty(X) :- prints_of(X), handled_well(prints).
assumption(handled_well(prints)).
prints_of(sam).

declare agent defence:
declare arguments:
assumption(reliable(W)).
contrary(reliable(W), could_not_see(W)).
could_not_see(W) :- stood(W,P), night, unlit(P).
assumption(unlit(P)).
stood(ann,bridge).  night.

assumption(handled_well(prints)).
contrary(handled_well(prints), seal_broken).
seal_broken.
