% Offers, as an agent's hard rules see them.
%
% Each issue that the rules mention has a slot. A constraint `:- Body.` of the agent's, numbered R,
% is given as `__broken(R) :- Body.`, so that a model tells which rules an offer breaks.
%
% Input   __own(S,I)       slot S is issue I of the offer in hand
%         __other(S,P,I)   slot S is issue I of the agent's deal with another partner, P
%         __partner(P)     the offer in hand is for P
%         __hazard(H,R)    __undefined(H,_) says that rule R cannot be evaluated
%         __value(S,N,V)   the value numbered N of slot S is written V. A number that is left open
%                          has the one value `__v(S)`
%         __test(F)        external: the comparison F of open numbers holds
%         __element(I,T)   the instance I of an aggregate over open numbers has the tuple T
%         __given(L)       free, in a search over what may be heard: the literal L is a fact
% Output  __takes(S,N)     slot S has its value N, or is `absent`
%         __broken         some rule is broken
#defined __own/2.
#defined __other/3.
#defined __partner/1.
#defined __value/3.
#defined __broken/1.
#defined __hazard/2.
#defined __undefined/2.
#defined __element/2.
#defined __because/2.
#defined __value_of/2.
#defined __given/1.

% A comparison that grounding has settled is 1 if it holds.
__test(1).

% Each slot has one of its values, or none.
__slot(S) :- __own(S,_).
__slot(S) :- __other(S,_,_).
1 { __takes(S,N) : __value(S,N,_) ; __takes(S,absent) } 1 :- __slot(S).

% Hard rules see the offer in hand.
deal(I,V) :- __own(S,I), __takes(S,N), __value(S,N,V).

% Commitments see the deal with every partner.
deal(P,I,V) :- __partner(P), __own(S,I), __takes(S,N), __value(S,N,V).
deal(P,I,V) :- __other(S,P,I), __takes(S,N), __value(S,N,V).

% A rule that cannot be evaluated never counts as obeyed.
__broken(R) :- __hazard(H,R), __undefined(H,_).

% An offer is legal if some model with its values has nothing broken.
__broken :- __broken(_).

#show __takes/2.
#show __broken/0.
#show __broken/1.
#show __undefined/2.
#show __test/1.
#show __element/2.
#show __because/2.
#show __value_of/2.
#show __given/1.
