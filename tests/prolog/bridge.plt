:- use_module(library(bridge)).

:- begin_tests(bridge).

test(first_answer, Reply == "[[a]]") :-
    bridge:serve("first([X], lists:member(X, [a, b]))", Reply).
test(all_answers, Reply == "[[-(a)],['B'],[\"c\"]]") :-
    bridge:serve("all([X], lists:member(X, [-a, 'B', \"c\"]))", Reply).
test(no_answer, Reply == "[]") :-
    bridge:serve("first([], fail)", Reply).
test(exception, Ball == oops) :-
    bridge:serve("first([], throw(oops))", Reply),
    term_string(thrown(Ball, _), Reply).
test(plain_prolog_has_no_python, error(no_python)) :-
    python(anything, _).

:- end_tests(bridge).
