:- module(plan_beliefs,
          [ with_beliefs/2,
            conditions_hold/3,
            expression_value/3,
            effects_state/3
          ]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).

/** <module> What follows from a planning agent's beliefs

A literal is a term, or -Term for its denial. A belief is fact(Literal) or
rule(Place, Literal, Conditions). A condition is one of

  - holds(Literal)
  - absent(Literal), when the literal does not follow; not in rules
  - compare(Operator, Left, Right), for =, !=, <, =<, > and >=

A state is the ordered set of the effects of a plan so far, which override
beliefs. Place identifies a statement in the user's spec, and a fault in that
statement throws plan_error(Place, Fault).
*/

:- thread_local fact/1, rule/3.
:- meta_predicate with_beliefs(+, 0).

%!  with_beliefs(+Beliefs:list, :Goal) is semidet.
%
%   True when Goal holds for an agent with Beliefs.

with_beliefs(Beliefs, Goal) :-
    setup_call_cleanup(maplist(assertz, Beliefs), once(Goal), forget).

forget :-
    (   rule(_, _, _)
    ->  abolish_module_tables(plan_beliefs)
    ;   true
    ),
    retractall(fact(_)),
    retractall(rule(_, _, _)).

%!  conditions_hold(+Place, +State, ?Conditions:list) is nondet.
%
%   True when Conditions, read from left to right, hold in State. Facts give
%   their answers in the order listed, and then rules in standard order.

conditions_hold(Place, State, Conditions) :-
    maplist(condition_holds(Place, State), Conditions).

condition_holds(_, State, holds(Literal)) :-
    (   stated(State, Literal)
    ;   \+ \+ rule(_, Literal, _),
        findall(Literal, derived(State, Literal), Derived),
        sort(Derived, Sorted),
        member(Literal, Sorted)
    ).
condition_holds(Place, State, absent(Literal)) :-
    \+ condition_holds(Place, State, holds(Literal)).
condition_holds(Place, _, compare(Operator, Left, Right)) :-
    expression_value(Place, Left, X),
    expression_value(Place, Right, Y),
    compared(Operator, Place, X, Y).

stated(State, Literal) :-
    member(Literal, State).
stated(State, Literal) :-
    fact(Literal),
    \+ overridden(State, Literal).

:- table derived/2.

derived(State, Literal) :-
    rule(Place, Literal, Conditions),
    acyclic_term(Literal),
    maplist(premise_holds(Place, State), Conditions),
    \+ overridden(State, Literal).

premise_holds(_, State, holds(Literal)) :-
    (   stated(State, Literal)
    ;   derived(State, Literal)
    ).
premise_holds(Place, State, compare(Operator, Left, Right)) :-
    condition_holds(Place, State, compare(Operator, Left, Right)).

overridden(State, Literal) :-
    complement(Literal, Opposite),
    ord_memberchk(Opposite, State).

complement(Literal, Opposite) :-
    (   Literal = -(Atom)
    ->  Opposite = Atom
    ;   Opposite = -(Literal)
    ).

compared(Operator, Place, X, Y) :-
    (   Operator == (=)
    ->  unify_with_occurs_check(X, Y)
    ;   \+ ground(X-Y)
    ->  throw(plan_error(Place, unbound))
    ;   Operator == '!='
    ->  X \== Y
    ;   maplist(must_be_number(Place), [X, Y]),
        ordered(Operator, X, Y)
    ).

ordered(<, X, Y) :- X < Y.
ordered(=<, X, Y) :- X =< Y.
ordered(>, X, Y) :- X > Y.
ordered(>=, X, Y) :- X >= Y.

%!  expression_value(+Place, ?Expression, -Value) is det.
%
%   True when Value is the result of Expression, if that is built with +, -,
%   * or /, and otherwise is Expression itself. Results have 14 significant
%   digits and whole ones are integers, so that 1.1 * 100 unifies with 110.

expression_value(Place, Expression, Value) :-
    (   compound(Expression),
        compound_name_arguments(Expression, Operator, [Left, Right]),
        memberchk(Operator, [+, -, *, /])
    ->  maplist(expression_value(Place), [Left, Right], Numbers),
        maplist(must_be_number(Place), Numbers),
        compound_name_arguments(Sum, Operator, Numbers),
        (   catch(Exact is Sum, error(evaluation_error(_), _), fail),
            abs(Exact) =< 1.0e15
        ->  tidy(Exact, Value)
        ;   throw(plan_error(Place, no_result))
        )
    ;   Value = Expression
    ).

tidy(Exact, Value) :-
    (   integer(Exact)
    ->  Value = Exact
    ;   format(atom(Digits), "~13e", [Exact]),
        atom_number(Digits, Rounded),
        (   Rounded =:= integer(Rounded)
        ->  Value is integer(Rounded)
        ;   Value = Rounded
        )
    ).

must_be_number(Place, Term) :-
    (   number(Term)
    ->  true
    ;   var(Term)
    ->  throw(plan_error(Place, unbound))
    ;   throw(plan_error(Place, not_a_number(Term)))
    ).

%!  effects_state(+Effects:list, +Before, -After) is det.
%
%   True when After is the state Before with each of the ground Effects added,
%   and its complement removed.

effects_state(Effects, Before, After) :-
    foldl(effect_state, Effects, Before, After).

effect_state(Effect, Before, After) :-
    complement(Effect, Opposite),
    ord_del_element(Before, Opposite, Rest),
    ord_add_element(Rest, Effect, After).
