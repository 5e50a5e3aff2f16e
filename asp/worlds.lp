% How plain clingo answers "does some support meet the definition D?", for several D at once.
%
% Each question has a world of its own, which is a copy of the agent's rules and of `proposals.lp`,
% or of its hard rules. In a copy, `in(W,L)` stands for the literal L. A world may be left empty, and
% the best answer set fills all that can be. `negolog compile` writes the copies.
%
% Input   world(W)       W is a definition of `proposals.lp`, or `rules(When,N)` for the hard rules
%                        with their Nth set of facts, `now` or once `more` is heard
%         meets(W,D)     the support in world W meets the definition D
%         ungated        the agent has no hard rule about goals
% Output  some(W)        the world can be filled
#defined meets/2.
#defined ungated/0.
#defined in/2.

{ some(W) } :- world(W).
#maximize { 1,W : some(W) }.

:- some(W), not meets(W,W), not hard(W).
:- in(W,L), in(W,-L).

% The gate allows the goals if the hard rules have an answer set with each set of facts.
hard(rules(When,N)) :- world(rules(When,N)).
allowed(When) :- world(rules(When,_)); some(rules(When,N)) : world(rules(When,N)).
permitted :- allowed(now).
permitted :- ungated.
permissible :- permitted.
permissible :- allowed(more).

#show verdict/1.
