% The ideal and semi-stable extensions of a flat framework, for plain clingo. Both compare a candidate
% with every admissible set. This goes with aba.lp and aba_any.lp.
%
% Input   semantics   a constant: ideal, or complete for the semi-stable extensions
bar(none).
bar(A,none) :- assumption(A).

% The other set is harmless if it is not admissible: if it leaves an attack on a member unanswered.
% That covers an attack on itself too, but for one from a member that it also attacks.
it_supports(A) :- has(A).
it_supports(H) :- head(R,H), it_supports(B) : body(R,B).
it_leaves(A) :- spares(A).
it_leaves(H) :- head(R,H), it_leaves(B) : body(R,B).
harmless :- has(A), contrary(A,C), it_supports(C).
harmless :- has(A), contrary(A,C), it_leaves(C).

% Ideal: an admissible set lies within every preferred one just if no admissible set attacks it.
sceptical(A) :- assumption(A).
harmless :- semantics = ideal, unharmed(A) : assumption(A).
unharmed(A) :- assumption(A), not in(A).
unharmed(A) :- spares(A).

% Semi-stable: no admissible set has a larger range. It misses a part of the candidate's range, or
% has nothing beyond it.
misses(A) :- lacks(A), spares(A).
harmless :- semantics = complete, range(A), misses(A).
harmless :- semantics = complete, no_gain(A) : assumption(A).
no_gain(A) :- range(A).
no_gain(A) :- misses(A).
