:- use_module(library(plan_beliefs)).

:- begin_tests(plan_beliefs).

answers(Beliefs, State, Conditions, Template, Answers) :-
    with_beliefs(Beliefs, findall(Template, conditions_hold(0, State, Conditions), Answers)).

test(facts_in_listed_order, Answers == [3, 2]) :-
    answers([fact(n(3)), fact(n(1)), fact(n(2))], [], [holds(n(X)), compare(>, X, 1)], X, Answers).

test(left_recursion_ends, Answers == [a, b]) :-
    answers([ fact(road(a, b)), fact(road(b, a)),
              rule(1, way(X, Z), [holds(way(X, Y)), holds(road(Y, Z))]),
              rule(2, way(X, Y), [holds(road(X, Y))])
            ], [], [holds(way(a, To))], To, Answers).

test(an_effect_overrides_a_belief, Answers == [yes]) :-
    answers([fact(cash)], [-cash], [absent(cash), holds(-cash)], yes, Answers).

test(beliefs_are_forgotten, fail) :-
    with_beliefs([fact(cash), rule(1, rich, [holds(cash)])], conditions_hold(0, [], [holds(rich)])),
    with_beliefs([rule(1, rich, [holds(cash)])], conditions_hold(0, [], [holds(rich)])).

test(whole_results_are_integers, Value == 110) :-
    expression_value(0, 1.1 * 100, Value).

test(division_by_zero, throws(plan_error(7, no_result))) :-
    expression_value(7, 1 / 0, _).

test(an_effect_replaces_its_opposite, State == [b, -a]) :-
    effects_state([-a, b], [a], State).

:- end_tests(plan_beliefs).
