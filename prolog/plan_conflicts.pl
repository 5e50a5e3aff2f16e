:- module(plan_conflicts, [potential_conflicts/4]).
:- set_module(class(library)).
:- use_module(library(lists)).
:- use_module(plan_beliefs).

/** <module> Conflicts of interests: Lopes et al., section 3.2

What an agent believes about other agents, the paper's "social description", is
among its beliefs, as the facts intends(Agent, Intention), wants(Agent, Goal)
and believes(Agent, Literal).
*/

%!  potential_conflicts(+Beliefs, +Axioms, +Intentions, -Conflicts) is det.
%
%   True when Conflicts lists conflict(Place, Own, Others) for each way in
%   which an axiom(Place, Own, Conditions) is broken: Own is one of
%   Intentions, and Conditions hold. Others has Agent-Intention for each
%   condition about what another agent intends.

potential_conflicts(Beliefs, Axioms, Intentions, Conflicts) :-
    with_beliefs(Beliefs, findall(C, conflict(Axioms, Intentions, C), Found)),
    list_to_set(Found, Conflicts).

conflict(Axioms, Intentions, conflict(Place, Own, Others)) :-
    member(axiom(Place, Own, Conditions), Axioms),
    member(Intention, Intentions),
    unify_with_occurs_check(Own, Intention),
    conditions_hold(Place, [], Conditions),
    findall(Agent-Intended, member(holds(intends(Agent, Intended)), Conditions), Others).
