:- use_module(library(bilattice)).

:- begin_tests(bilattice).

test(partial_evidence_is_below_more) :-
    below(1r2~0, 1r2~1).

test(true_and_false_are_incomparable, fail) :-
    ( below(1~0, 0~1) ; below(0~1, 1~0) ).

test(true_and_false_join_to_inconsistent, Value == 1~1) :-
    join(1~0, 0~1, Value).

test(meet_is_exact, Value == 1r3~1r4) :-
    meet(1r3~1, 1r2~1r4, Value).

:- end_tests(bilattice).
