% Preference among supports (Nguyen et al., section 2.2).
%
% The paper's relation is reflexive and, made strict, cyclic on its own seller. Here one support is
% better than another if they differ, and each abducible that only it takes precedes one that only
% the other takes.
%
% Input   tier(A,T)     the abducible A is ordinary (0), bs (1) or a lie (2)
%         prefer(A,B)   the author prefers A to B
%         first(A)      the first support takes A; a fact, or declared external
%         second(A)     the second support takes A; external
% Output  no_worse      the first support is better than the second, or takes the same abducibles
%         better        it is better
#defined tier/2.
#defined prefer/2.
#defined first/1.
#external second(A) : tier(A,_).

only_second(B) :- second(B), not first(B).
mentioned(A;B) :- prefer(A,B).

% A precedes what it is declared better than, directly or through others.
above_second(A) :- prefer(A,B), only_second(B).
above_second(A) :- prefer(A,B), above_second(B).
outweighed(A) :- first(A), above_second(A).

% It precedes everything that is less honest.
second_takes(T) :- only_second(B), tier(B,T).
outweighed(A) :- first(A), tier(A,T), second_takes(U), T < U.

% If no preference mentions it, it precedes whatever in its tier is declared worse than something.
second_takes_outranked(T) :- only_second(B), tier(B,T), prefer(_,B).
outweighed(A) :- first(A), not mentioned(A), tier(A,T), second_takes_outranked(T).

no_worse :- outweighed(A) : first(A), not second(A).
differ :- only_second(_).
better :- no_worse, differ.

#show no_worse/0.
#show better/0.
#show first/1.
#show second/1.
