% The counter-offer: the nearest proposal that an agent accepts, as an edit of the one received.
%
% It stands beside the agent's supports, in which the answers to hypotheses may be heard or not.
%
% Input   option(N,G)     G is a goal of the Nth goal set to try, in order of preference
%         kept(N)         the Nth goal set is that of the received proposal
%         assumption(L)   the received proposal assumes L of the agent, which may speak of it
%         unheard(L)      L is a hypothesis, or the denial of one, that has not been heard
%         hypothesis(L)   L is a hypothesis
%         holds(L)        external: the support holds L
%         heard(L)        external: the counter-offer has the condition L
% Output  chosen(N)       the counter-offer has the Nth goal set
#defined option/2.
#defined kept/1.
#defined assumption/1.
#defined unheard/1.
#defined hypothesis/1.
#external holds(L) : option(_,L).
#external holds(L) : assumption(L).
#external holds(L) : unheard(L), hypothesis(L).
#external heard(L) : unheard(L).

% The support holds one of the goal sets.
1 { chosen(N) : option(N,_) } 1.
:- chosen(N), option(N,G), not holds(G).

% It is a witness, so each hypothesis that it holds has been heard.
:- unheard(L), hypothesis(L), holds(L), not heard(L).

% The goals stay as they are if they can.
#minimize { 1@3 : chosen(N), not kept(N) }.

% An edit drops an assumption or adds a condition. Fewest edits come next, and then the best goals.
#minimize { 1@2,drop,L : assumption(L), not holds(L); 1@2,add,L : unheard(L), heard(L) }.
#minimize { N@1 : chosen(N) }.

#show chosen/1.
#show holds/1.
#show heard/1.
