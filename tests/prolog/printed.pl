%!  printed(+Query:string, -Printed:atom) is nondet.
%
%   True when Printed is the variable X in an answer to Query, or `true`.

printed(Query, Printed) :-
    term_string(Goal, Query, [variable_names(Names), module(user)]),
    expand_goal(user:Goal, Expanded),
    call(Expanded),
    (   memberchk('X'=X, Names)
    ->  numbervars(X),
        format(atom(Printed), "~q", [X])
    ;   Printed = true
    ).
