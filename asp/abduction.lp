% The supports of an abductive program with disinformation (Nguyen et al., Algorithms 1 and 2).
% Each answer set of this file and an agent's rules is one support.
%
% Input   __rules(N)        there are N abducible rules, and the Ith has the condition __on(I)
%         __hypothesis(L)   L may be assumed of the other party
%         __lie(L)          L may be said though it is false; a rule that denies it has the
%                           condition "not __lying(L)"
%         __bs(L)           L may be said though it is not known
%         __further(L)      L is no hypothesis, but may be heard all the same
%         __unevaluable     a rule of this support cannot be evaluated, as in a division by zero
%         __holds(L)        the literal L holds, where __checked(L)
% Output  __given(L)        L is a fact of this support
%         __heard(L)        external: the other party has stated L
%         __lenient         external: let rules be unevaluable, in order to say which are
%         __deceptive       the support rests on a lie
%         __dishonest       the support rests on a lie or on bs
%         __misdeclared(L)  the support shows that L is not the lie or bs that it is declared to be
#defined __rules/1.
#defined __hypothesis/1.
#defined __lie/1.
#defined __bs/1.
#defined __further/1.
#defined __unevaluable/0.
#defined __holds/1.

% Any set of abducibles may be taken.
{ __on(1..N) } :- __rules(N).
{ __assumed(L) } :- __hypothesis(L).
{ __assumed(L) } :- __lie(L).
{ __assumed(L) } :- __bs(L).

% A hypothesis may be heard confirmed or denied.
#external __heard(L) : __hypothesis(L).
#external __heard(-L) : __hypothesis(L).
#external __heard(L) : __further(L).

% What is assumed or heard is a fact.
__given(L) :- __assumed(L).
__given(L) :- __heard(L).

% A rule that cannot be evaluated never counts as obeyed.
#external __lenient.
:- __unevaluable, not __lenient.

% Honesty depends on the abducibles taken, not on what follows from them.
__lying(L) :- __assumed(L), __lie(L).
__deceptive :- __lying(_).
__dishonest :- __deceptive.
__dishonest :- __assumed(L), __bs(L).

% An honest support denies every lie, and is silent on all bs.
__checked(-L) :- __lie(L).
__checked(L;-L) :- __bs(L).
__misdeclared(L) :- __lie(L), not __holds(-L).
__misdeclared(L) :- __bs(L), __holds(L;-L).
__misdeclared :- __misdeclared(_).
