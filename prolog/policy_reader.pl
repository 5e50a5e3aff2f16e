:- module(policy_reader, [sources_statements/2, policy_fault/3]).
:- set_module(class(library)).

/** <module> Reading policies as data, and finding their faults

A policy holds statements of an ABA framework (see aba.pl) and communication rules:

    rule(Name, Incoming, Preconditions, Outgoing, Revisions)

A move is `none` or tell(From, To, Content), and Content is request(Resource, Reasons),
accept(Resource), refuse(Resource, Reasons) or withdraw(Resource). A withdrawal is sent as
tell_all(From, withdraw(Resource)). Revisions are a list of +Fact and -Fact.
*/

:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(aba).

%!  sources_statements(+Sources, -Statements) is det.
%
%   True when Statements has Place-Statement for each statement in Sources, a list of Path-Text.
%   Place is Path:Line. Nothing in the texts is run.
%
%   @throws policy_fault(Path, Line, Message) for the first statement that cannot be used.

sources_statements(Sources, Statements) :-
    maplist(source_statements, Sources, Lists),
    append(Lists, Statements),
    forall(member(Place-Statement, Statements), check_shape(Place, Statement)),
    pairs_values(Statements, Framework),
    forall(( member(Place-Statement, Statements),
             part(Statement, Part),
             aba_fault(Framework, Part, Fault)
           ),
           ( Fault =.. [Kind, Sentence],
             advice(Kind, Format),
             policy_fault(Place, Format, [Sentence])
           )),
    (   member(Rule, Framework),
        subsumes_term(rule(_, none, _, tell(_, _, _), _), Rule)
    ->  true
    ;   Sources = [Path-_|_],
        policy_fault(Path:1, 'no rule here sends a request. Start from a copy of \c
                              policy_simple.pl.', [])
    ).

%!  policy_fault(+Place, +Format, +Terms) is det.
%
%   Throw policy_fault(Path, Line, Message), with each of Terms written for a `~w` of Format.

policy_fault(Path:Line, Format, Terms) :-
    maplist(term_text, Terms, Texts),
    format(atom(Message), Format, Texts),
    throw(policy_fault(Path, Line, Message)).

term_text(Term, Text) :-
    copy_term(Term, Copy),
    term_variables(Copy, Variables),
    maplist(=('$VAR'('_')), Variables),
    format(atom(Text), '~W', [Copy, [numbervars(true), max_depth(10)]]).

source_statements(Path-Text, Statements) :-
    setup_call_cleanup(open_string(Text, Stream),
                       stream_statements(Stream, Path, Statements),
                       close(Stream)).

% With the option quasi_quotations/1, read_term/3 does not call their parsers, which are code.
stream_statements(Stream, Path, Statements) :-
    catch(read_term(Stream, Term, [term_position(Position), quasi_quotations(_)]),
          error(syntax_error(Cause), stream(_, At, _, _)),
          policy_fault(Path:At, 'syntax error: ~w. Check the commas, brackets and dots.', [Cause])),
    stream_position_data(line_count, Position, Line),
    (   Term == end_of_file
    ->  Statements = []
    ;   declaration(Declaration),
        subsumes_term(Declaration, Term)
    ->  stream_statements(Stream, Path, Statements)
    ;   Statements = [(Path:Line)-Term|More],
        stream_statements(Stream, Path, More)
    ).

declaration((:- module(_, _))).
declaration((:- discontiguous(_))).

check_shape(Place, Statement) :-
    (   \+ ( nonvar(Statement), well_formed(Statement) )
    ->  policy_fault(Place, 'expected rule(Name, Incoming, [Precondition, ...], Outgoing, \c
                             [+Fact, -Fact, ...]), fact(Sentence), inference(Head, [Sentence, \c
                             ...]) or assumption(asm(Sentence), [Contrary, ...]). A policy is \c
                             data, and holds no clauses or directives.', [])
    ;   Statement = rule(_, In, _, Out, _),
        \+ ( exchange(Heard, Said), subsumes_term(Heard, In), subsumes_term(Said, Out) )
    ->  policy_fault(Place, '`~w` cannot follow `~w`. After `none` comes tell(X, Y, request(R, \c
                             Reasons)), tell_all(X, withdraw(R)) or `none`; after a request, \c
                             accept(R) or refuse(R, Reasons); after any other move, `none`.',
                     [Out, In])
    ;   true
    ).

well_formed(fact(_)).
well_formed(inference(_, Body)) :-
    is_list(Body).
well_formed(assumption(Assumption, Contraries)) :-
    subsumes_term(asm(_), Assumption),
    is_list(Contraries).
well_formed(rule(Name, _, Preconditions, _, Revisions)) :-
    ( atom(Name) ; integer(Name) ),
    is_list(Preconditions),
    is_list(Revisions),
    forall(member(Revision, Revisions),
           ( subsumes_term(+_, Revision) ; subsumes_term(-_, Revision) )).

exchange(none,                      none).
exchange(none,                      tell(_, _, request(_, _))).
exchange(none,                      tell_all(_, withdraw(_))).
exchange(tell(_, _, request(_, _)), tell(_, _, accept(_))).
exchange(tell(_, _, request(_, _)), tell(_, _, refuse(_, _))).
exchange(tell(_, _, accept(_)),     none).
exchange(tell(_, _, refuse(_, _)),  none).
exchange(tell(_, _, withdraw(_)),   none).

part(Statement, Statement).
part(rule(_, _, Preconditions, _, _), query(Preconditions)).
part(rule(_, _, _, _, Revisions), revision(Fact)) :-
    member(Revision, Revisions),
    arg(1, Revision, Fact).

advice(unknown, 'unknown sentence `~w`. Check its name and its number of arguments, or \c
                 declare it with fact/1, inference/2 or assumption/2. Only facts can be revised.').
advice(not_flat, 'the framework is not flat: `~w` is an assumption, so it cannot be derived, \c
                  added or deleted. Revise one of its contraries.').
advice(cyclic, '`~w` depends on itself, through inferences or contraries. Break the cycle.').
