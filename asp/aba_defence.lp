% The extensions of a framework that has preferences or is not flat, for plain clingo. This goes with
% aba_general.lp and aba_any.lp. The stable semantics needs only the first of those.
%
% Input   semantics   a constant: admissible, preferred, complete or grounded

% Admissible: the candidate attacks every closed set that attacks it. So a set is harmless if it is
% not closed, or if the candidate attacks it,
tries(any,none).
versus(in,any).
holds(any,A) :- has(A).
harmless :- derives(any,none,A), lacks(A).
harmless :- attacks(in,any).

% or if it does not attack the candidate, normally or in reverse.
no_normal(A) :- assumption(A), not in(A).
no_normal(A) :- spares(A).
no_reverse(A) :- assumption(A), not yields(in,A).
no_reverse(A) :- lacks(A).
harmless :- no_normal(A) : assumption(A); no_reverse(A) : assumption(A).

% Preferred: it is maximally admissible. This needs --heuristic=Domain --enum-mode=domRec.
#heuristic in(A) : assumption(A), semantics = preferred. [1,true]

% Complete: it holds all that it defends, so some rival threatens each assumption outside it. That
% may be so in several ways, which --project leaves aside.
% Grounded: what all complete sets hold, which --enum-mode=cautious finds.
rival(against(A),only(A)) :- assumption(A), semantics = (complete; grounded).
:- rival(W,only(A)), not in(A), not threatens(W,only(A)).
