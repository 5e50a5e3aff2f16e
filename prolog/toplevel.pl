:- module(negolog_toplevel,
          [ run_goal/1,
            prepare_toplevel/0,
            read_query/0,
            answer_query/0,
            errors_were_printed/0
          ]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(readutil)).
:- use_module(bridge).

/** <module> The read-query-print loop of `negolog shell`

Prolog's own toplevel cannot be used. It catches the abort by which Python stops
a query. It also corrects the spelling of unknown predicates, and would take for
typos both a false literal and a call to a module that the same query loads.
*/

:- dynamic unread/1, query/2, line_editor/0.

%!  run_goal(+Text:string) is semidet.
%
%   True when the one goal in Text succeeds in the module `user`.

run_goal(Text) :-
    term_string(Goal, Text, [module(user), subterm_positions(Position)]),
    (   Goal \== end_of_file,
        arg(2, Position, End),
        sub_string(Text, End, _, 0, Rest),
        split_string(Rest, "", ". \t\n", [""])
    ->  true
    ;   throw(error(syntax_error('expected one goal. Join several with commas'), _))
    ),
    expand_goal(user:Goal, Expanded),
    call_cleanup(once(Expanded), flush_output(user_output)).

%!  prepare_toplevel is det.
%
%   True when line editing is on, if this Prolog and this terminal have it.

prepare_toplevel :-
    (   at_terminal,
        \+ getenv('TERM', dumb),
        exists_source(library(editline))
    ->  use_module(library(editline)),
        el_wrap,
        assertz(line_editor)
    ;   true
    ).

at_terminal :-
    stream_property(user_input, tty(true)).

%!  errors_were_printed is semidet.
%
%   True when Prolog has printed an error message since it started.

errors_were_printed :-
    \+ statistics(errors, 0).

		 /*******************************
		 *            READING           *
		 *******************************/

%!  read_query is semidet.
%
%   True when a query has been read and stored for answer_query/0. A query with
%   a syntax error is reported and skipped. Fails at the end of input.

read_query :-
    b_setval(bridge_strict, false),
    repeat,
    (   retract(unread(Start))
    ->  true
    ;   Start = ""
    ),
    completed(Start, Read),
    (   Read = query(Goal, Names)
    ->  !,
        Goal \== end_of_file,
        assertz(query(Goal, Names))
    ;   print_message(error, Read),
        fail
    ).

% Read is the first query, or syntax error, in Text. More lines are read while
% that query is unfinished.
completed(Text, Read) :-
    first_query(Text, Found, Rest),
    (   unfinished(Found, Prompt),
        next_line(Prompt, Line)
    ->  format(string(Longer), "~w~w~n", [Text, Line]),
        completed(Longer, Read)
    ;   Read = Found,
        assertz(unread(Rest)),
        remember(Text)
    ).

first_query(Text, Found, Rest) :-
    setup_call_cleanup(
        open_string(Text, Stream),
        ( catch(( read_term(Stream, Goal, [module(user), variable_names(Names)]),
                  Found = query(Goal, Names)
                ),
                error(syntax_error(What), _),
                Found = error(syntax_error(What), _)),
          read_string(Stream, _, Rest)
        ),
        close(Stream)).

unfinished(query(Goal, _), '?- ') :-
    Goal == end_of_file.
unfinished(error(syntax_error(What), _), '|    ') :-
    functor(What, Name, _),
    memberchk(Name, [end_of_file, end_of_file_in_quoted, end_of_file_in_block_comment]).

next_line(Prompt, Line) :-
    (   stream_property(user_input, error(true))
    ->  ignore(get_char(user_input, _)) % Clears the error that an aborted read left.
    ;   true
    ),
    (   line_editor
    ->  prompt1(Prompt)
    ;   at_terminal
    ->  prompt1(''),                    % Prolog would skip its prompt after a stopped read.
        format(user_output, "~w", [Prompt]),
        flush_output(user_output)
    ;   prompt(_, '')
    ),
    read_line_to_string(user_input, Line),
    (   Line == end_of_file
    ->  nl(user_output),
        fail
    ;   true
    ).

remember(Text) :-
    split_string(Text, "", " \t\n", [Line]),
    (   line_editor,
        Line \== ""
    ->  el_add_history(user_input, Line)
    ;   true
    ).

		 /*******************************
		 *           ANSWERING          *
		 *******************************/

%!  answer_query is det.
%
%   True when the query that was read has been run, and its answers or its error
%   printed. At a terminal, the user may ask for further answers.

answer_query :-
    b_setval(bridge_strict, false),
    retract(query(Goal, Names)),
    catch(answers(Goal, Names), Ball, true),
    (   var(Ball)
    ->  true
    ;   report(Ball)                    % Not reached after an abort.
    ).

answers(Goal, Names) :-
    must_be(callable, Goal),
    expand_goal(user:Goal, Expanded),
    (   call_cleanup(call_delays(Expanded, Delays), Last = true),
        print_answer(Names, Delays),
        \+ ( var(Last), at_terminal, wants_more )
    ->  format(user_output, ".~n~n", [])
    ;   format(user_output, "~Nfalse.~n~n", [])
    ),
    flush_output(user_output).

wants_more :-
    format(user_output, " ", []),
    flush_output(user_output),
    get_single_char(Key),
    memberchk(Key, `;nr \t`),
    format(user_output, ";~n", []).

% Bindings, then constraints, then `undefined` if the answer is not true.
print_answer(Names0, Delays) :-
    copy_term(Names0, Names, Constraints),
    include(is_news(Names), Names, Bindings),
    (   acyclic_term(Names-Constraints)
    ->  term_singletons(Names-Constraints, Singletons)
    ;   Singletons = []
    ),
    maplist(anonymous, Singletons, Anonymous),
    append(Names, Anonymous, AllNames),
    current_prolog_flag(answer_write_options, Options0),
    Options = [variable_names(AllNames), priority(699), cycles(true), module(user)|Options0],
    findall(Line, answer_line(Bindings, Constraints, Delays, Options, Line), Lines),
    (   Lines == []
    ->  Text = true
    ;   atomic_list_concat(Lines, ',\n', Text)
    ),
    format(user_output, "~N~w", [Text]).

% A variable is shown if it is bound, or is the same as an earlier one.
is_news(Names, Name=Value) :-
    (   var(Value)
    ->  once(( member(First=Other, Names), Other == Value )),
        First \== Name
    ;   true
    ).

anonymous(Variable, '_'=Variable).

answer_line(Bindings, _, _, Options, Line) :-
    member(Name=Value, Bindings),
    format(string(Line), "~w = ~W", [Name, Value, Options]).
answer_line(_, Constraints, _, Options, Line) :-
    member(Constraint, Constraints),
    format(string(Line), "~W", [Constraint, Options]).
answer_line(_, _, Delays, _, undefined) :-
    Delays \== true.

report(Ball) :-
    (   Ball = error(io_error(_, Stream), _),
        standard_stream(Stream)
    ->  print_message(error, Ball),
        bridge:refuse_halt(2)           % The next prompt would fail in the same way, for ever.
    ;   Ball = error(_, _)
    ->  bridge:without_context(Ball, Plain),
        print_message(error, Plain)
    ;   print_message(error, unhandled_exception(Ball))
    ).

standard_stream(Stream) :-
    is_stream(Stream),
    stream_property(Stream, file_no(Number)),
    Number =< 2.
