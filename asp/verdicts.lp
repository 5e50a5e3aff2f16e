% The three verdicts, an agent's own proposals, and conscious responses (Nguyen et al., section 2.3).
%
% Input   some(D)               some support meets the definition D of `proposals.lp`
%         own_goal(L)           L is one of the agent's goals
%         permitted             the gate allows the goals, given what is heard and assumed
%         permissible           the gate would allow them, if more were heard
%         repeated(L)           the proposal that it answers confirmed the hypothesis L
%         worse                 the goals are worse than those of the proposal that it answers
%         unbound               the proposal that it answers is rejectable
%         and the question of `proposals.lp`
% Output  the heads below
#defined some/1.
#defined own_goal/1.
#defined permitted/0.
#defined permissible/0.
#defined repeated/1.
#defined worse/0.
#defined unbound/0.
#defined goal/1.
#defined stated/1.
#defined assumed/1.
#defined hypothesis/1.
#defined answer/1.
#defined public/1.

% The goals are the agent's own, and it may speak of all that it would state.
own_goals :- own_goal(L) : goal(L).
discussable :- own_goals; public(L) : stated(L).

truth_test :- discussable; some(truth).

% A received proposal is acceptable if it has a witness and passes the truth test. An honest witness
% passes it by itself.
verdict(acceptable) :- discussable; permitted; some(honest_witness).
verdict(acceptable_with_disinformation) :- not verdict(acceptable); permitted; truth_test; some(witness).

% Otherwise it is negotiable if its goals are within reach, should the other party bear out the
% hypotheses, and rejectable if they are not.
within_reach :- own_goals; some(honest_hope); some(hope); permissible.
unacceptable :- not verdict(acceptable); not verdict(acceptable_with_disinformation).
verdict(negotiable) :- unacceptable; within_reach.
verdict(rejectable) :- unacceptable; not within_reach.

% The agent can make a proposal that assumes answers to its hypotheses, and states none of them.
signable :- answer(L) : assumed(L); not hypothesis(L) : stated(L); permitted; truth_test.

% A proposal is as honest as its most innocent witness.
honesty(honest) :- signable; some(honest_witness).
honesty(unreliable) :- signable; not honesty(honest); some(truthful_witness).
honesty(deceptive) :- signable; not some(truthful_witness); some(witness).

% A conscious response owns up to every wrong assumption. Unless it answers a rejectable proposal,
% it also keeps to the hypotheses just confirmed, and to goals that are no worse.
conscious :- signable; some(owning_up); keeping_to_it.
keeping_to_it :- not worse; assumed(L) : repeated(L).
keeping_to_it :- unbound.
