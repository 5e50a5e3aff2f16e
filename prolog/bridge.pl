:- module(bridge, [python/2]).
:- set_module(class(library)).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).

/** <module> The Prolog half of the bridge to Python

negolog/engines/prolog.py sends each query to serve/2 as text. It defines
python_text/2 and python_pulse/0 before it loads this file; without them the
file still loads, and python/2 says what is missing.
*/

:- multifile prolog:error_message//1, user:message_hook/3, system:term_expansion/2.
:- dynamic module_copy/3.

hosted :-
    current_predicate(python_text/2).

		 /*******************************
		 *      PYTHON CALLS PROLOG     *
		 *******************************/

%!  serve(+Request:string, -Reply:string) is det.
%
%   True when Reply is the list of answers to Request, which is
%   first(Template, Goal) or all(Template, Goal), or else is
%   thrown(Ball, Message).

:- public serve/2.

serve(Request, Reply) :-
    b_setval(bridge_strict, true),
    catch(( text_term(Request, Query),
            query_answers(Query, Answers),
            term_text(Answers, Reply)
          ),
          Ball,
          ball_reply(Ball, Reply)).

query_answers(first(Template, Goal), Answers) :-
    (   true_answer(Goal)
    ->  Answers = [Template]
    ;   Answers = []
    ).
query_answers(all(Template, Goal), Answers) :-
    findall(Template, true_answer(Goal), Answers).

% Under well-founded tabling, an undefined answer succeeds as a true one does.
true_answer(Goal) :-
    call_delays(Goal, Delays),
    (   Delays == true
    ->  true
    ;   throw(error(undefined_answer(Goal), _))
    ).

ball_reply(Ball, Reply) :-
    without_context(Ball, Sent),
    ball_message(Sent, Message),
    term_text(thrown(Sent, Message), Reply).

% These contexts hold a whole stack, or name a caller that the user never wrote.
without_context(Ball, Plain) :-
    (   member(Formal, [resource_error(_), existence_error(procedure, _)]),
        subsumes_term(error(Formal, _), Ball)
    ->  Ball = error(Formal, _),
        Plain = error(Formal, _)
    ;   Plain = Ball
    ).

ball_message(Ball, Message) :-
    (   subsumes_term(error(_, _), Ball),
        catch(message_text(Ball, Message), _, fail)
    ->  true
    ;   format(atom(Message), "the Prolog code threw `~W`.",
               [Ball, [quoted(true), max_depth(10)]])
    ).

message_text(Term, Text) :-
    phrase(prolog:translate_message(Term), Lines),
    with_output_to(string(Printed), print_message_lines(current_output, '', Lines)),
    split_string(Printed, "", "\n", [Trimmed]),
    atom_string(Text, Trimmed).

text_term(Text, Term) :-
    term_string(Term, Text, [module(bridge)]).

term_text(Term, Text) :-
    format(string(Text), "~W",
           [ Term,
             [ quoted(true), ignore_ops(true), brace_terms(false), cycles(true), attributes(ignore),
               character_escapes_unicode(false), module(bridge)
             ]
           ]).

		 /*******************************
		 *      PROLOG CALLS PYTHON     *
		 *******************************/

%!  python(+Call:callable, ?Result) is nondet.
%
%   True when Result is a result of the Python function that was defined
%   under the name of Call, given the arguments of Call. None is no result,
%   and an iterator is advanced on backtracking.
%
%   @error python_error(Key, Message) if the function raises an exception.

python(Call, Result) :-
    (   hosted
    ->  pulse(_)
    ;   throw(error(no_python, _))
    ),
    Call =.. [Name|Arguments],
    request_reply(call(Name, Arguments), Reply),
    reply_result(Reply, Result).

request_reply(Request, Reply) :-
    term_text(Request, Text),
    (   python_text(Text, ReplyText),
        string(ReplyText)
    ->  text_term(ReplyText, Reply)
    ;   Reply = stopped
    ).

reply_result(value(Result), Result).
reply_result(iterator(Key), Result) :-
    call_cleanup(iterator_result(Key, Result), request_reply(close(Key), _)).
reply_result(raised(Key, Message), _) :-
    throw(error(python_error(Key, Message), _)).
reply_result(stopped, _) :-
    abort.

iterator_result(Key, Result) :-
    repeat,
    pulse(_),
    request_reply(next(Key), Reply),
    (   Reply == none
    ->  !,
        fail
    ;   reply_result(Reply, Result)
    ).

		 /*******************************
		 *       STOPPING A QUERY       *
		 *******************************/

:- public pulse/1, refuse_halt/1, sleep_lightly/2, recover/2.

% Python keeps the budget and sees Ctrl-C, and has this called many times a
% second. Unlike an exception, an abort goes on after a catch-all has seen it.
pulse(_Signal) :-
    (   python_pulse
    ->  true
    ;   abort
    ).

% Left alone, halt/1 would end the Python process, and with status 0.
refuse_halt(Status) :-
    request_reply(halt(Status), _),
    abort.

% Nothing wakes sleep/1, so a long one is taken in short steps.
sleep_lightly(Seconds, Sleep) :-
    (   number(Seconds),
        Seconds > 0.1
    ->  sleep(0.1),
        Rest is Seconds - 0.1,
        sleep(Rest)
    ;   call(Sleep)
    ).

% The handler of a catch-all may try the goal again, and so never end.
recover(Recover, Abort) :-
    (   python_pulse
    ->  call(Recover)
    ;   throw(Abort)
    ).

take_over :-
    wrap_predicate(system:halt(Status), bridge, _, bridge:refuse_halt(Status)),
    wrap_predicate(system:sleep(Time), bridge, Sleep, bridge:sleep_lightly(Time, Sleep)),
    wrap_predicate(system:'$recover_and_rethrow'(_, Abort), bridge, Recover,
                   bridge:recover(Recover, Abort)),
    set_prolog_flag(encoding, utf8),
    prolog_load_context(directory, Folder),
    assertz(user:file_search_path(library, Folder)).

		 /*******************************
		 *      MODULES AND FILES       *
		 *******************************/

:- public open_database/2, close_database/1, add_clauses/2, remove_clauses/2,
          load_library/2, load_copy/2.

open_database(Module, Dynamic) :-
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    forall(member([Name, Arity], Dynamic), dynamic(Module:Name/Arity)).

% The last two steps are those of in_temporary_module/3, which cannot span queries.
close_database(Module) :-
    abolish_private_tables,
    forall(retract(module_copy(Module, _, Copy)), unload_file(Copy)),
    retractall(system:'$load_context_module'(_, Module, _)),
    '$destroy_module'(Module).

add_clauses(Module, Clauses) :-
    forall(member(Clause, Clauses), assertz(Module:Clause)),
    abolish_private_tables.

remove_clauses(Module, Heads) :-
    forall(member(Head, Heads), retractall(Module:Head)),
    abolish_private_tables.

load_library(File, Module) :-
    use_module(File, []),
    source_file_property(File, module(Module)).

% A file can be loaded into one module only, but included in any number. For
% the same reason, a module that it declares is replaced by this one.
load_copy(Module, File) :-
    atomic_list_concat([File, Module], #, Copy),
    assertz(module_copy(Module, File, Copy)),
    % The file takes this text's encoding, which the Greek letter makes UTF-8.
    format(string(Text), ":- include(~q). % \u03BB", [File]),
    setup_call_cleanup(
        open_string(Text, Stream),
        load_files(Module:Copy, [stream(Stream)]),
        close(Stream)).

system:term_expansion((:- module(_, Exports)), Operators) :-
    prolog_load_context(module, Module),
    source_location(File, _),
    module_copy(Module, File, _),
    findall((:- op(Priority, Type, Name)), member(op(Priority, Type, Name), Exports), Operators).

% Prolog only prints a fault in a file, and carries on. Here it ends the query.
user:message_hook(Term, Kind, _) :-
    nb_current(bridge_strict, true),
    (   Kind == error
    ;   Term = goal_failed(_, _)
    ;   Term = initialization_failure(_, _)
    ),
    (   problem_place(Term, Bare, File:Line)
    ->  true
    ;   Bare-File-Line = Term-''-0
    ),
    (   Bare = thrown(Ball)
    ->  without_context(Ball, Plain),
        ball_message(Plain, Message)
    ;   message_text(Bare, Message)
    ),
    request_reply(problem(File, Line, Message, Bare), _),
    abort.

problem_place(error(syntax_error(What), file(File, Line, _, _)),
              error(syntax_error(What), _), File:Line) :-
    atom(File).
problem_place(initialization_error(_, Ball, File:Line), thrown(Ball), File:Line).
problem_place(initialization_failure(Goal, File:Line), goal_failed(Goal, directive), File:Line).
problem_place(Term, Bare, File:Line) :-
    source_location(File, Line),
    without_context(Term, Bare).

prolog:error_message(python_error(_, Message)) -->
    [ '~w'-[Message] ].
prolog:error_message(no_python) -->
    [ 'This predicate needs negolog\'s engine. Run it in `negolog shell`.' ].
prolog:error_message(undefined_answer(Goal)) -->
    [ '~p is neither true nor false: it depends on its own negation.'-[Goal] ].

:- ( hosted -> take_over ; true ).
