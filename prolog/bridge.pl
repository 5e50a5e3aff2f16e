:- module(bridge, [python/2]).
:- set_module(class(library)).
:- use_module(library(lists)).
:- use_module(library(modules)).

/** <module> The Prolog half of the bridge to Python

negolog/engines/prolog/ sends each query to serve/2 as text. It defines
python_text/2 and python_pulse/0 before it loads this file; without them the
file still loads, and python/2 says what is missing.
*/

:- multifile prolog:error_message//1, user:message_hook/3, system:term_expansion/2,
             system:goal_expansion/2.
:- dynamic module_copy/3, database_keeper/2.

% Prolog is running inside negolog's Python process.
hosted :-
    current_predicate(python_text/2).

		 /*******************************
		 *      PYTHON CALLS PROLOG     *
		 *******************************/

%!  serve(+Request:string, -Reply:string) is det.
%
%   True when Reply is the list of answers to Request, which is
%   first(Template, Goal) or all(Template, Goal). If Goal throws, Reply is
%   thrown(Ball, Message). Tables are abolished after each request, so a change
%   to a database, by any thread, never leaves a stale table.

:- public serve/2, serve_nested/2, prepare_engine/0.

serve(Request, Reply) :-
    call_cleanup(once(serve_nested(Request, Reply)), tidy_up).

tidy_up :-
    abolish_private_tables,
    (   prolog_load_context(module, user)
    ->  true
    ;   reset_source_module
    ).

% As serve/2 without the clean-up, for a request that Python makes during
% python/2. While bridge_strict is true, a printed error ends the query: see
% user:message_hook/3.
serve_nested(Request, Reply) :-
    b_setval(bridge_strict, true),
    catch(( text_term(Request, Query),
            query_answers(Query, Answers),
            term_text(Answers, Reply)
          ),
          Ball,
          ball_reply(Ball, Reply)).

% In SWI-Prolog 9.2, a new engine starts with max_integer_size 0, which rules
% out big integers.
prepare_engine :-
    (   current_prolog_flag(max_integer_size, 0)
    ->  set_prolog_flag(max_integer_size, infinite)
    ;   true
    ).

query_answers(first(Template, Goal), Answers) :-
    (   true_answer(Goal)
    ->  Answers = [Template]
    ;   Answers = []
    ).
query_answers(all(Template, Goal), Answers) :-
    findall(Template, true_answer(Goal), Answers).

% Under well-founded tabling, an undefined answer succeeds just as a true one
% does. Make it an error.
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

% Drop the context of an error where it would hold a whole stack, or name a
% caller that the user never wrote.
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
    message_to_string(Term, Printed),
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
%   True when Result is a result of the Python function that was defined under
%   the name of Call, given the arguments of Call. Fails if the function returns
%   None. If it returns an iterator, that is advanced on backtracking.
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
    stop.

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

:- public pulse/1, refuse_halt/1, cancel_unseen_halt/0, in_users_code/0.

% Python tracks the time limit and Ctrl-C, and signals Prolog to call this many
% times a second. It stops the query with abort/0 because, unlike an ordinary
% exception, an abort is thrown again after a catch-all handler has run.
pulse(_Signal) :-
    sig_atomic(go_on_or_abort).

go_on_or_abort :-
    (   python_pulse
    ->  true
    ;   abort
    ).

% Python has recorded why the query must stop. Aborting through pulse/1 queues a
% second abort, which keeps catch-all handlers from running.
stop :-
    pulse(_),
    abort.

% The real halt/1 would end the whole Python process, perhaps with status 0.
% So Python is told instead, and raises Halt from the query.
refuse_halt(Status) :-
    request_reply(halt(Status), _),
    stop.

system:goal_expansion(halt, bridge:refuse_halt(0)) :-
    in_users_code.
system:goal_expansion(halt(Status), bridge:refuse_halt(Status)) :-
    in_users_code.

% The fallback for a halt that goal expansion missed. SWI-Prolog 9 honours
% cancel_halt/1 nine times, and version 10 never does.
cancel_unseen_halt :-
    current_prolog_flag(exit_status, Status),
    request_reply(halt(Status), _),
    cancel_halt('Python goes on').

%!  in_users_code is semidet.
%
%   True when Prolog runs inside negolog, and the goal that is being expanded
%   belongs to the user's code rather than to a library.

in_users_code :-
    hosted,
    prolog_load_context(module, Module),
    module_property(Module, class(Class)),
    memberchk(Class, [user, temporary]).

% Set up Prolog for running inside the Python process.
take_over :-
    at_halt(cancel_unseen_halt),
    set_prolog_gc_thread(false),        % That thread might hold a lock at a fork.
    set_prolog_flag(encoding, utf8),
    set_prolog_flag(message_context, []),
    set_prolog_flag(answer_write_options,
                    [quoted(true), portray(true), max_depth(0), spacing(next_argument)]),
    prolog_load_context(directory, Folder),
    assertz(user:file_search_path(library, Folder)).

		 /*******************************
		 *      MODULES AND FILES       *
		 *******************************/

:- public open_database/3, close_database/1, add_clauses/2, remove_clauses/2,
          load_library/2, load_user_file/1, load_copy/2.

% in_temporary_module/3 destroys the module when its goal ends. So an engine,
% the Keeper, holds that goal suspended until close_database/1.
open_database(Module, Dynamic, Clauses) :-
    engine_create(_, in_temporary_module(Module, true, repeat), Keeper),
    assertz(database_keeper(Module, Keeper)),
    engine_next(Keeper, _),
    set_module(Module:base(system)),
    forall(member([Name, Arity], Dynamic), dynamic(Module:Name/Arity)),
    add_clauses(Module, Clauses).

close_database(Module) :-
    forall(retract(module_copy(Module, _, Copy)), unload_file(Copy)),
    forall(retract(database_keeper(Module, Keeper)), engine_destroy(Keeper)).

add_clauses(Module, Clauses) :-
    sig_atomic(forall(member(Clause, Clauses), assertz(Module:Clause))).

remove_clauses(Module, Heads) :-
    sig_atomic(forall(member(Head, Heads), retractall(Module:Head))).

% An aborted load leaves its module as the engine's source module, and Prolog
% crashes once another engine has freed that module. No documented predicate
% sets the source module. So this interrupts one more load, into a temporary
% module that this engine itself frees, which resets the source module to
% `user`.
reset_source_module :-
    in_temporary_module(Module, true, bridge:stopped_load(Module)).

:- public stopped_load/1.

stopped_load(Module) :-
    catch(load_text(Module, Module, ":- throw(stop)."), stop, true),
    unload_file(Module).

load_text(Module, Name, Text) :-
    setup_call_cleanup(
        open_string(Text, Stream),
        load_files(Module:Name, [stream(Stream)]),
        close(Stream)).

load_library(File, Module) :-
    use_module(File, []),
    source_file_property(File, module(Module)).

% Load from a stream, since a load by file name cannot be interrupted.
load_user_file(File) :-
    time_file(File, Time),
    setup_call_cleanup(
        open(File, read, Stream, [bom(true)]),
        load_files(user:File, [stream(Stream), modified(Time)]),
        close(Stream)).

% Load a private copy of File into Module. A file can be loaded into one module
% only, but included in any number, so it is included. Its module declaration,
% if it has one, is dropped except for the operators.
load_copy(Module, File) :-
    forall(member(Halt-Status, [halt-0, halt(Status)-Status]),
           ( redefine_system_predicate(Module:Halt),   % For goals that are built at run time.
             assertz(Module:(Halt :- bridge:refuse_halt(Status)))
           )),
    atomic_list_concat([File, Module], #, Copy),
    assertz(module_copy(Module, File, Copy)),
    % The included file inherits this text's encoding. The Greek letter makes
    % that UTF-8.
    format(string(Text), ":- include(~q). % \u03BB", [File]),
    load_text(Module, Copy, Text).

system:term_expansion((:- module(_, Exports)), Operators) :-
    prolog_load_context(module, Module),
    source_location(File, _),
    module_copy(Module, File, _),
    findall((:- op(Priority, Type, Name)), member(op(Priority, Type, Name), Exports), Operators).

% Prolog normally prints an error in a file that it loads, and carries on. Here
% the error is passed to Python, and ends the query.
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
    stop.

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
