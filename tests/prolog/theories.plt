:- use_module(library(theories)).
:- use_module(library(bilattice)).

:- begin_tests(theories).

theory(Kind, T) :-
    gensym(theory, T),
    compile_theory(T, Kind,
                   [ fact(1, q:1~0),
                     rule(2, p:1~0, [q:1~1]),
                     rule(3, q:0~1, [r:1r2~0]),
                     rule(4, r:1~0, [p:1~0])
                   ],
                   _).

test(a_theory_contains_what_it_subsumes) :-
    theory(complete, T),
    contains(T, q:1r3~0),
    contains(T, unheard_of:0~0),
    \+ contains(T, q:1~1r3).

test(gains_come_in_the_order_of_derivation, Gains == Expected) :-
    theory(complete, T),
    extend(T, [(q:1r2~0)-old, (r:1r2~0)-new], Gains),
    Expected = [(r:1r2~0)-new, (q:0~1)-stated(3), (p:1~0)-stated(2), (r:1~0)-stated(4)].

test(a_non_complete_theory_does_not_join, set(Sentence == [q:0~1, q:1~0, r:1r2~0])) :-
    theory('non-complete', T),
    extend(T, [(r:1r2~0)-new], _),
    entry(T, Sentence).

test(leads_go_round_a_cycle_once, Leads == [q:1~1, r:1r2~0, p:1~0]) :-
    theory(complete, T),
    leads(T, p:1~0, Leads).

test(a_search_does_not_enter_what_it_skips, Leads == [q:1~1]) :-
    theory(complete, T),
    leads(T, [p:1~0], ==(r:1r2~0), Leads).

test(prerequisites_are_least, Sets == [[p:1~0], [q:1~1], [r:1r2~0]]) :-
    theory(complete, T),
    prerequisites(T, p:1~0, Sets).

:- end_tests(theories).
