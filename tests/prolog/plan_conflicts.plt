:- use_module(library(plan_conflicts)).

:- begin_tests(plan_conflicts).

test(only_a_different_price_conflicts, Found == [conflict(0, price(5), [bob-price(9)])]) :-
    potential_conflicts([fact(intends(ann, price(5))), fact(intends(bob, price(9)))],
                        [axiom(0, price(P), [holds(intends(_, price(Q))), compare('!=', P, Q)])],
                        [buy, price(5)], Found).

:- end_tests(plan_conflicts).
