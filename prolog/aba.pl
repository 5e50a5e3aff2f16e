:- module(aba,
          [ aba_fault/3,                % +Framework, +Statement, -Fault
            aba_compile/2,              % +Module, +Framework
            aba_share/3,                % +Module, +Fact, +Source
            aba_holds/2,                % +Module, ?Sentences
            aba_revise/2,               % +Module, +Revision
            aba_changes/2               % +Module, +Revision
          ]).
:- set_module(class(library)).

/** <module> Acyclic assumption-based argumentation, compiled to Prolog

A framework is a list of these statements, each standing for all its instances:

  - fact(Sentence): such sentences can be added and deleted.
  - inference(Head, Body): a rule. Body is a list of sentences and tests `X \== Y`.
  - assumption(asm(Sentence), Contraries): any instance of a contrary attacks it.

No predicate may depend on itself, through rules or contraries. There is then one complete
extension, and an assumption is in it when no contrary holds. So negation as failure gives exactly
the sentences that have an admissible support.

A sentence becomes a predicate with a prefixed name, so it can never call a built-in.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ugraphs)).

%!  aba_fault(+Framework, +Statement, -Fault) is nondet.
%
%   True when Statement is not allowed in Framework, because of Fault: unknown(Sentence),
%   not_flat(Sentence) or cyclic(Sentence). Statement may also be query(Sentences), to check a query
%   of Framework, or revision(Sentence), to check a fact that is to be added or deleted.

aba_fault(_, Statement, not_flat(Head)) :-
    ( Statement = fact(Head) ; Statement = inference(Head, _) ; Statement = revision(Head) ),
    subsumes_term(asm(_), Head).
aba_fault(Framework, Statement, unknown(Sentence)) :-
    ( Statement = query(Sentences) ; defines(Statement, _, Sentences) ),
    member(Sentence, Sentences),
    \+ subsumes_term(_ \== _, Sentence),
    \+ ( member(Other, Framework), defines(Other, Head, _), same_kind(Head, Sentence) ).
aba_fault(Framework, revision(Sentence), unknown(Sentence)) :-
    \+ ( member(fact(Fact), Framework), same_kind(Fact, Sentence) ).
aba_fault(_, Statement, unknown(Head)) :-
    defines(Statement, Head, _),
    \+ kind(Head, _).
aba_fault(Framework, Statement, cyclic(Head)) :-
    depends(Statement, Kind-Next),
    findall(Edge, ( member(Other, Framework), depends(Other, Edge) ), Edges),
    vertices_edges_to_ugraph([], Edges, Graph),
    reachable(Next, Graph, Reached),
    memberchk(Kind, Reached),
    defines(Statement, Head, _).

defines(fact(Sentence), Sentence, []).
defines(inference(Head, Body), Head, Body).
defines(assumption(Assumption, Contraries), Assumption, Contraries).

depends(Statement, Kind-Next) :-
    defines(Statement, Head, Sentences),
    kind(Head, Kind),
    member(Sentence, Sentences),
    kind(Sentence, Next).

same_kind(One, Other) :-
    kind(One, Kind),
    kind(Other, Kind).

kind(Sentence, Name/Arity) :-
    goal(Sentence, Goal),
    functor(Goal, Name, Arity).

%!  aba_compile(+Module, +Framework) is det.
%
%   Define the sentences of Framework, which has no faults, in the empty Module.

aba_compile(Module, Framework) :-
    forall(member(Statement, Framework), compile(Statement, Module)).

compile(fact(Sentence), Module) :-
    kind(Sentence, Kind),
    dynamic(Module:Kind).
compile(inference(Head, Body), Module) :-
    goal(Head, Goal),
    conjunction(Body, Goals),
    assertz(Module:(Goal :- Goals)).
compile(assumption(asm(Sentence), Contraries), Module) :-
    goal(asm(Sentence), Assumed),
    prefixed('attacked ', Sentence, Attacked),
    functor(Attacked, Name, Arity),
    dynamic(Module:Name/Arity),
    assertz(Module:(Assumed :- aba:bound(asm(Sentence)), \+ Attacked)),
    forall(member(Contrary, Contraries),
           ( conjunction([Contrary], Goals),
             assertz(Module:(Attacked :- Goals))
           )).

%!  aba_share(+Module, +Fact, +Source) is det.
%
%   Make the facts of the module Source that match Fact hold in Module too, whenever they are added.

aba_share(Module, Fact, Source) :-
    goal(Fact, Goal),
    assertz(Module:(Goal :- aba:elsewhere(Source, Goal))).

% Source is resolved only at run time, so either module can be destroyed first.
elsewhere(Module, Goal) :-
    call(Module:Goal).

%!  aba_holds(+Module, ?Sentences) is nondet.
%
%   True when an admissible set of assumptions derives all of Sentences.
%
%   @throws unbound(Sentence) if an assumption or a test is reached before its variables are bound.

aba_holds(Module, Sentences) :-
    conjunction(Sentences, Goals),
    call(Module:Goals).

%!  aba_revise(+Module, +Revision) is det.
%
%   Revision is +Fact, which adds Fact, or -Fact, which deletes every fact that matches it. Deleting
%   a fact does not assert its negation.

aba_revise(Module, Revision) :-
    (   aba_changes(Module, Revision)
    ->  revise(Revision, Module)
    ;   true
    ).

revise(+Fact, Module) :-
    goal(Fact, Goal),
    assertz(Module:Goal).
revise(-Fact, Module) :-
    goal(Fact, Goal),
    forall(retract(Module:Goal), true).

%!  aba_changes(+Module, +Revision) is semidet.
%
%   True when Revision would add or delete something.

aba_changes(Module, Revision) :-
    changes(Revision, Module).

changes(+Fact, Module) :-
    bound(Fact),
    \+ stated(Module, Fact).
changes(-Fact, Module) :-
    \+ \+ stated(Module, Fact).

stated(Module, Fact) :-
    goal(Fact, Goal),
    clause(Module:Goal, true).

bound(Term) :-
    (   ground(Term)
    ->  true
    ;   throw(unbound(Term))
    ).

conjunction([], true).
conjunction([Sentence|Sentences], (Goal, Goals)) :-
    (   Sentence = (One \== Other)
    ->  Goal = (aba:bound(Sentence), One \== Other)
    ;   goal(Sentence, Goal)
    ),
    conjunction(Sentences, Goals).

goal(Sentence, Goal) :-
    (   subsumes_term(asm(_), Sentence)
    ->  Sentence = asm(Assumed),
        prefixed('assumed ', Assumed, Goal)
    ;   prefixed('derived ', Sentence, Goal)
    ).

prefixed(Prefix, Sentence, Goal) :-
    (   atom(Sentence)
    ->  atom_concat(Prefix, Sentence, Goal)
    ;   compound(Sentence),
        compound_name_arguments(Sentence, Name, Arguments),
        atom(Name),                     % A dict has a name that is no atom.
        atom_concat(Prefix, Name, Prefixed),
        Goal =.. [Prefixed|Arguments]
    ).
