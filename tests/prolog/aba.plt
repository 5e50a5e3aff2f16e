:- use_module(library(aba)).

:- begin_tests(aba).

birds([ fact(bird(_)),
        fact(penguin(_)),
        inference(flies(X), [bird(X), asm(normal(X))]),
        assumption(asm(normal(X)), [penguin(X)]),
        assumption(asm(caged(X)), [flies(X)])
      ]).

aviary(Module) :-
    gensym(aviary_, Module),
    birds(Framework),
    aba_compile(Module, Framework),
    maplist(aba_revise(Module), [+bird(tweety), +bird(pingu), +penguin(pingu), +bird(tweety)]).

test(a_contrary_defeats, all(X == [tweety])) :-
    aviary(M),
    aba_holds(M, [flies(X)]).

test(a_defeated_attacker_reinstates, all(X == [pingu])) :-
    aviary(M),
    aba_holds(M, [bird(X), asm(caged(X))]).

test(deleting_restores_an_assumption, all(X == [tweety, pingu])) :-
    aviary(M),
    aba_revise(M, -penguin(_)),
    aba_holds(M, [flies(X)]).

test(only_some_revisions_change_it, all(R == [+bird(polly), -bird(pingu)])) :-
    aviary(M),
    member(R, [+bird(polly), +bird(tweety), -bird(pingu), -flies(tweety)]),
    aba_changes(M, R).

test(an_unbound_assumption_throws, throws(unbound(asm(normal(_))))) :-
    aviary(M),
    aba_holds(M, [asm(normal(_))]).

test(shared_facts_hold, all(X == [tweety, pingu])) :-
    aviary(Source),
    gensym(visitor_, M),
    aba_share(M, bird(_), Source),
    aba_holds(M, [bird(X)]).

test(a_sound_framework_has_no_fault, fail) :-
    birds(Framework),
    member(Statement, Framework),
    aba_fault(Framework, Statement, _).

test(a_cycle_through_a_contrary_is_a_fault, all(Fault == [cyclic(penguin(a))])) :-
    birds(Framework),
    Statement = inference(penguin(a), [asm(caged(a))]),
    aba_fault([Statement|Framework], Statement, Fault).

:- end_tests(aba).
