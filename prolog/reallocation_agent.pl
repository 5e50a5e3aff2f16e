:- module(reallocation_agent, []).

/** <module> The framework and rules that every reallocating agent has, whatever its policy

The ABA framework of Hussain and Toni, "On the benefits of argumentation for negotiation",
and the communication rules that their policies share. These are tried after a policy's own.
The statements are described in aba.pl and reallocation.pl. `not_has` is the paper's negated `has`.
*/

:- discontiguous fact/1, inference/2, assumption/2, rule/5.

% Definition 9: the sentences about agents and resources.
fact(this_agent(_Agent)).
fact(party(_Agent)).
fact(has(_Agent, _Resource)).
fact(not_has(_Agent, _Resource)).
fact(needs(_Agent, _Resource)).

inference(is_agent(Y), [this_agent(X), party(Y), Y \== X]).

% Definition 10: what may be assumed, and its contraries.
assumption(asm(has(Y, R)),       [not_has(Y, R), another_has(Y, R)]).
assumption(asm(not_has(Y, R)),   [has(Y, R)]).
assumption(asm(no_agent_has(R)), [has(_, R)]).
assumption(asm(not_needs(Y, R)), [needs(Y, R)]).

inference(another_has(Y, R), [has(Z, R), Z \== Y]).

% Definition 11: an agent makes the closed-world assumption only about itself.
inference(not_has(X, R),   [this_agent(X), asm(not_has(X, R))]).
inference(not_needs(X, R), [this_agent(X), asm(not_needs(X, R))]).

% Section 4: the state of the agent's dialogues.
fact(committed(_Agent, _Resource)).
fact(awaiting(_Agent, _Partner, _Resource)).
fact(cannot_give(_Partner, _Resource)).

assumption(asm(not_committed(X)), [committed(X, _)]).
assumption(asm(not_awaiting(X)),  [awaiting(X, _, _)]).

% Beyond the paper: an agent needs what its current plan uses. Plans are numbered from 0.
fact(plan_uses(_Plan, _Resource)).
fact(current_plan(_Plan)).
fact(next_plan(_Plan, _Next)).
fact(announced(_Resource)).             % Others may be acting on this need.
fact(blocked(_Plan, _Resource, _Holder)).
fact(exhausted(_Plan, _Resource)).

inference(needs(X, R), [this_agent(X), current_plan(P), plan_uses(P, R)]).
inference(kept_by(Y, R), [this_agent(X), needs(X, R), has(Y, R), Y \== X, needs(Y, R)]).

% An agent that drops a need which it has announced tells everyone, since refusals may have passed
% that need on to third parties.
rule(withdraw,
     none,
     [this_agent(X), asm(not_committed(X)), current_plan(P), P \== 0,
      announced(R), not_needs(X, R)],
     tell_all(X, withdraw(R)),
     [-announced(R)]).

rule(forget,
     tell(Y, _, withdraw(R)),
     [],
     none,
     [-needs(Y, R), -not_has(Y, R), -cannot_give(Y, R)]).

% Section 4.1: selecting a resource to obtain.
rule(1,
     none,
     [this_agent(X), asm(not_committed(X)), needs(X, R), not_has(X, R)],
     none,
     [+committed(X, R)]).

% These come last, so they apply only when the policy finds nobody to ask.
rule(blocked,
     none,
     [this_agent(X), committed(X, _), asm(not_awaiting(X)),
      current_plan(P), next_plan(P, Next), kept_by(Y, R)],
     none,
     [+blocked(P, R, Y), -committed(X, _), -current_plan(P), +current_plan(Next)]).

rule(exhausted,
     none,
     [this_agent(X), committed(X, R), asm(not_awaiting(X)),
      current_plan(P), next_plan(P, Next)],
     none,
     [+exhausted(P, R), -committed(X, R), -current_plan(P), +current_plan(Next)]).
