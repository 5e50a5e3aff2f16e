:- module(bridge, [python/2]).
:- use_module(library(lists)).
:- use_module(library(prolog_wrap)).

/** <module> The Prolog half of the bridge to Python

negolog/engines/prolog.py sends each query to serve/2 as text. It defines
python_text/2 and python_pulse/0 before it loads this file; without them the
file still loads, and python/2 says what is missing.
*/

:- multifile prolog:error_message//1, user:message_hook/3.
:- thread_local collecting/1, problem/1.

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
    (   Ball = error(resource_error(Resource), _)
    ->  Sent = error(resource_error(Resource), _)
    ;   Sent = Ball
    ),
    ball_message(Sent, Message),
    term_text(thrown(Sent, Message), Reply).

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
    normalize_space(atom(Text), Printed).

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

% Python keeps the budget and sees Ctrl-C. Unlike an exception, an abort goes
% on after a catch-all has handled it.
pulse(_Signal) :-
    (   python_pulse
    ->  true
    ;   abort
    ).

% Left alone, halt/1 would end the Python process, and with status 0.
take_over :-
    set_prolog_flag(encoding, utf8),
    wrap_predicate(system:halt(_), bridge, _, bridge:refuse_halt),
    prolog_load_context(directory, Folder),
    assertz(user:file_search_path(library, Folder)).

:- public refuse_halt/0.

refuse_halt :-
    request_reply(halt(_), _),
    abort.

		 /*******************************
		 *      MODULES AND FILES       *
		 *******************************/

:- public open_database/2, close_database/1, add_clauses/2, remove_clauses/2,
          load_library/3, load_text/4.

open_database(Module, Dynamic) :-
    set_module(Module:class(temporary)),
    set_module(Module:base(system)),
    forall(member([Name, Arity], Dynamic), dynamic(Module:Name/Arity)).

% The last two steps are those of in_temporary_module/3, which cannot span queries.
close_database(Module) :-
    abolish_private_tables,
    retractall(system:'$load_context_module'(_, Module, _)),
    '$destroy_module'(Module).

add_clauses(Module, Clauses) :-
    forall(member(Clause, Clauses), assertz(Module:Clause)),
    abolish_private_tables.

remove_clauses(Module, Heads) :-
    forall(member(Head, Heads), retractall(Module:Head)),
    abolish_private_tables.

load_library(File, Module, Problems) :-
    load_problems(use_module(File, []), File, Problems),
    ignore(source_file_property(File, module(Module))).

% A file can be loaded into one module only, so each copy has a name of its own.
load_text(Module, File, Text, Problems) :-
    atomic_list_concat([File, Module], #, Copy),
    setup_call_cleanup(
        open_string(Text, Stream),
        ( set_stream(Stream, file_name(File)),
          load_problems(load_files(Module:Copy, [stream(Stream)]), File, Problems)
        ),
        close(Stream)).

%!  load_problems(:Load, +File, -Problems:list) is det.
%
%   True when Problems has [File, Line, Message] for each error and failed
%   directive in Load. Prolog itself only prints these, and carries on.

load_problems(Load, File, Problems) :-
    setup_call_cleanup(
        asserta(collecting(File), Reference),
        catch(Load, Ball, note_problem(Ball, File)),
        erase(Reference)),
    findall(Problem, retract(problem(Problem)), Problems).

user:message_hook(Term, Kind, _) :-
    collecting(File),
    (   Kind == error
    ;   Term = goal_failed(_, _)
    ;   Term = init_goal(failed, _, _)
    ),
    note_problem(Term, File).

note_problem(Term, Loading) :-
    (   Term = error(syntax_error(What), file(File, Line, _, _))
    ->  message_text(error(syntax_error(What), _), Message)
    ;   (   source_location(File, Line)
        ->  true
        ;   File-Line = Loading-0
        ),
        message_text(Term, Message)
    ),
    assertz(problem([File, Line, Message])).

prolog:error_message(python_error(_, Message)) -->
    [ '~w'-[Message] ].
prolog:error_message(no_python) -->
    [ 'This predicate needs negolog\'s engine. Run it in `negolog shell`.' ].
prolog:error_message(undefined_answer(Goal)) -->
    [ '~p is neither true nor false: it depends on its own negation.'-[Goal] ].

:- ( hosted -> take_over ; true ).
