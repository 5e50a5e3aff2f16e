:- use_module(library(inquiry)).
:- use_module(library(bilattice)).

:- begin_tests(inquiry).

% Oscar, once Elmo has asked whether he can play outside.
oscar(M) :-
    gensym(mind, M),
    open_agent(M, oscar, [elmo, oscar, tv], [expertise(elmo, [])],
              [rule(1, p:1~0, [r:0~1]), rule(2, p:1r2~0, [r:0~1r2])], []),
    hear(M, move(elmo, oscar, question, p:1~0)).

test(legal_generates_moves,
     all(S-Role == [(r:0~1)-'counter-question', (r:0~1r2)-'counter-question'])) :-
    oscar(M),
    legal(M, move(oscar, tv, question, S), Role).

test(verdict_checks_a_move, Verdict == illegal(leads_remain)) :-
    oscar(M),
    verdict(M, move(oscar, elmo, ignorance, p:1~0), Verdict).

test(an_agent_asks_and_then_waits,
     Moves == [move(oscar, tv, question, r:0~1)-'counter-question']) :-
    oscar(M),
    preferred_moves(M, Moves),
    preferred_moves(M, []).

test(it_stops_waiting_as_a_last_resort, Moves == [move(oscar, elmo, ignorance, p:1~0)-ignorance]) :-
    oscar(M),
    preferred_moves(M, _),
    last_resort(M, Moves).

test(it_passes_on_what_follows_from_an_answer, Gains == [(r:0~1)-heard(tv), (p:1~0)-stated(1)]) :-
    oscar(M),
    preferred_moves(M, _),
    hear(M, move(tv, oscar, belief, r:0~1)),
    preferred_moves(M, [move(oscar, elmo, belief, p:1~0)-'minimal answer']),
    findall(S-Ground, ( gain(M, S, Ground), Ground \== stated(2) ), Gains).

:- end_tests(inquiry).
