% The extensions of a flat assumption-based argumentation (ABA) framework, after Toni, "A tutorial
% on assumption-based argumentation", sections 3 to 5. Each answer set is one extension.
%
% Input   assumption(A)   A is an assumption, and heads no rule
%         contrary(A,C)   C is a contrary of A
%         head(R,H)       the rule R has the head H
%         body(R,B)       B is in the body of R
%         semantics       a constant: admissible, preferred, complete, grounded, ideal, stable or
%                         semi_stable
%         sceptical(A)    for the ideal semantics only: every preferred extension holds A
% Output  in(A)           the extension holds the assumption A
%
%     clingo aba.lp framework.asp 0 -c semantics=stable
%
% Where a definition says "maximal" or "minimal", add --heuristic=Domain --enum-mode=domRec.
% Without those, the answer sets are all the candidates that are to be compared.
#const semantics = admissible.
#defined assumption/1.
#defined contrary/2.
#defined head/2.
#defined body/2.
#defined sceptical/1.

% A misspelt semantics has no answer. For a message, clingo is given a term that it complains of.
known(admissible; preferred; complete; grounded; ideal; stable; semi_stable).
unknown(semantics) :- not known(semantics).
:- unknown(_).
:- unknown(There_is_no_such_semantics), |There_is_no_such_semantics| = 0.

% Take any set of assumptions.
{ in(A) } :- assumption(A).

% It supports a sentence when there is a deduction of the sentence from its members.
supported(A) :- in(A).
supported(H) :- head(R,H), supported(B) : body(R,B).

% It attacks an assumption when it supports a contrary of it.
attacked(A) :- contrary(A,C), supported(C).

% Under every semantics, it does not attack itself.
:- in(A), attacked(A).

% It defends an assumption when it attacks every set that attacks the assumption. That is so when
% the assumptions that it leaves unattacked, all together, support no contrary of the assumption.
% A stable set defends its members anyway, so the solver is spared this part.
unanswered(A) :- assumption(A), not attacked(A), semantics != stable.
unanswered(H) :- head(R,H), unanswered(B) : body(R,B); semantics != stable.
defended(A) :- assumption(A), not unanswered(C) : contrary(A,C).

% Admissible, as under every semantics: it attacks every set that attacks it.
:- in(A), not defended(A).

% Preferred: it is maximally admissible.
#heuristic in(A) : assumption(A), semantics = preferred. [1,true]

% Complete: it is admissible, and holds every assumption that it defends.
:- defended(A), not in(A), semantics = (complete; grounded; semi_stable).

% Grounded: it is minimally complete.
#heuristic in(A) : assumption(A), semantics = grounded. [1,false]

% Ideal: it is maximal among the admissible sets that lie within every preferred one.
:- in(A), not sceptical(A), semantics = ideal.
#heuristic in(A) : assumption(A), semantics = ideal. [1,true]

% Its range is what it holds or attacks.
range(A) :- in(A).
range(A) :- attacked(A).

% Stable: it attacks every assumption that it does not hold.
:- assumption(A), not range(A), semantics = stable.

% Semi-stable: it is complete, with a maximal range. See Caminada, Sa, Alcantara and Dvorak, "On
% the difference between assumption-based argumentation and abstract argumentation". clingo compares
% shown atoms, and prints one extension for each maximal range.
#heuristic range(A) : assumption(A), semantics = semi_stable. [1,true]
#show range(A) : range(A), semantics = semi_stable.

#show in/1.
