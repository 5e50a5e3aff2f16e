:- use_module(library(inquiry_records)).
:- use_module(library(bilattice)).

:- begin_tests(inquiry_records).

after(Moves, R) :-
    gensym(records, R),
    open_records(R, [a, b, c], [expertise(c, [p:1~0])]),
    forall(member(Move, Moves), record(R, Move)).

test(a_larger_question_replaces_a_smaller, all(S == [p:1~0, q:1~0])) :-
    after([ move(a, b, question, p:1r2~0),
            move(a, b, question, p:1~0),
            move(a, b, question, q:1~0)
          ], R),
    open_question(R, a, b, S).

test(ignorance_closes_a_question_that_stays_owed, all(S == [p:1~0])) :-
    after([move(a, b, question, p:1~0), move(b, a, ignorance, p:1~0)], R),
    \+ open_question(R, _, _, _),
    owed(R, b, a, S).

test(both_parties_share_the_join, all(X-S == [b-(p:1~1), a-(p:1~1)])) :-
    after([move(a, b, belief, p:1~0), move(b, a, belief, p:0~1)], R),
    recorded(R, shared, X, _, S).

test(only_an_expert_is_askable, all(Z-V == [b-1~0, c-1~0, b-0~1])) :-
    after([], R),
    member(V, [1~0, 0~1]),
    askable(R, a, Z, p:V).

test(answers_have_their_most_specific_role, Roles == Expected) :-
    after([move(a, b, question, p:1~0)], R),
    findall(Role, ( member(V, [1r2~0, 1~0, 1r2~1, 0~1]), answer_role(R, b, a, p:V, Role) ), Roles),
    Expected = ['partial answer', 'minimal answer', 'over-informative answer'].

test(a_question_must_be_fresh, Reason == not_fresh) :-
    after([move(a, b, question, p:1~0)], R),
    objection(R, move(a, b, question, p:1r2~0), Reason).

:- end_tests(inquiry_records).
