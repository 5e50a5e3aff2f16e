:- module(negolog_toplevel, [run_goal/1, prepare_toplevel/0, run_toplevel/0]).
:- set_module(class(library)).
:- use_module(library(prolog_wrap)).
:- use_module(bridge).

/** <module> What `negolog shell` runs */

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
%   True when line editing is on, answers are printed in full, and the
%   toplevel no longer corrects spelling: to it, a false literal and a
%   module that the same query loads both look like mistakes.

prepare_toplevel :-
    set_prolog_flag(answer_write_options,
                    [quoted(true), portray(true), max_depth(0), spacing(next_argument)]),
    wrap_predicate('$dwim':'$dwim_correct_goal'(Query, _, Goal), negolog, _,
                   negolog_toplevel:query_goal(Query, Goal)),
    (   at_terminal
    ->  wrap_predicate('$toplevel':read_query(_, _, _), negolog, Read,
                       negolog_toplevel:uninterrupted(Read)),
        '$toplevel':setup_readline
    ;   true
    ).

:- public query_goal/2, uninterrupted/1.

% An abort in the middle of reading would leave the terminal unusable.
uninterrupted(Read) :-
    setup_call_cleanup(python(ctrl_c(ignored), _), once(Read), python(ctrl_c(stops), _)).

% From a pipe, the next query would be read as the key that asks for more.
query_goal(Query, Goal) :-
    (   at_terminal
    ->  Goal = Query
    ;   Goal = once(Query)
    ).

at_terminal :-
    stream_property(user_input, tty(true)).

%!  run_toplevel is semidet.
%
%   True when the queries have been answered up to the end of input and,
%   unless a person typed them, none gave an error. Unlike prolog/0, it lets
%   an abort through, which is how Python stops a query.

run_toplevel :-
    b_setval(bridge_strict, false),
    repeat,
    catch('$toplevel':'$query_loop', Ball, (report(Ball), fail)),
    !,
    (   at_terminal
    ->  true
    ;   statistics(errors, 0)
    ).

report(Ball) :-
    (   memberchk(Ball, ['$aborted', unwind(_)])
    ->  true
    ;   Ball = error(io_error(_, Stream), _),
        standard_stream(Stream)
    ->  print_message(error, Ball),
        halt(2)                         % The next prompt would fail in the same way, for ever.
    ;   Ball = error(existence_error(procedure, Procedure), _)
    ->  print_message(error, error(existence_error(procedure, Procedure), _))
    ;   Ball = error(_, _)
    ->  print_message(error, Ball)
    ;   print_message(error, unhandled_exception(Ball))
    ).

standard_stream(Stream) :-
    is_stream(Stream),
    stream_property(Stream, file_no(Number)),
    Number =< 2.
