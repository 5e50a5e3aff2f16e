:- use_module(library(plans)).

:- begin_tests(plans).

test(order_moves_only_what_it_must, Ordered == [b, c, a]) :-
    ordered_body([a, b, c], [3-1], Ordered).

test(cyclic_order, fail) :-
    ordered_body([a, b], [1-2, 2-1], _).

test(alternatives_share_one_or_node) :-
    aims_structure([fact(list(1)), fact(list(2))],
                   [template(1, price(P), [holds(list(P))], actions([]), [], [], P)],
                   [0-price(_)], Nodes, Plan),
    assertion(Nodes =@= [leaf(1, price(2)), leaf(1, price(1)), goal(price(_), [0, 1]), all([2])]),
    assertion(Plan == [step(0, 1, price(2), [], [1-price(1)])]).

test(goal_repeats_an_ancestor, throws(plan_error(1, cycle(go)))) :-
    aims_structure([], [template(1, go, [], subgoals([go]), [], [], 0)], [0-go], _, _).

test(aim_without_plan, throws(plan_error(0, no_plan(go)))) :-
    aims_structure([], [template(1, go, [holds(sun)], actions([]), [], [], 0)], [0-go], _, _).

:- end_tests(plans).
