:- module(plans, [aims_structure/5, ordered_body/3]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(library(yall)).
:- use_module(plan_beliefs).

/** <module> Plans and the And-Or problem structure: Lopes et al., sections 3.1 and 4.1

A template is template(Place, Header, Conditions, Body, Order, Effects, Score).
Body is subgoals(List) or actions(List), and Order has I-J where the member at
position I must come before that at J. See plan_beliefs for conditions.

The structure is a graph with shared nodes, since listing every plan would take exponential space. A
goal is expanded once for each state. Two ways to achieve it are merged unless a later step can tell
them apart, by the variables that they bind or by effects that some condition tests. Nodes are
numbered from 0, children before their parents:

  - goal(Goal, Instances): an Or node over the applicable templates
  - plan(Place, Header, Parts): an And node, for a composite template
  - leaf(Place, Header): a primitive template
  - any(Parts) and all(Parts): alternatives and sequences, for merged ways through part of a body
*/

:- thread_local recipe/6, asked/1, expanded/2, applicable/2, stuck/1, node/2, detail/2.

deepest(500).

%!  aims_structure(+Beliefs, +Templates, +Aims, -Nodes, -Plan) is det.
%
%   True when Nodes, of which the last is the root, hold every way to achieve the goals of Aims, a
%   list of Place-Goal, one after another. Plan is the plan that the agent adopts, as a list of
%   step(Depth, Place, Header, Actions, Alternatives) from the top down.
%
%   @throws plan_error(Place, Fault) for an aim with no plan, a goal that
%           repeats an ancestor, and a cyclic order, among others.

aims_structure(Beliefs, Templates, Aims, Nodes, Plan) :-
    setup_call_cleanup(
        nb_setval(plan_nodes, 0),
        ( learn(Beliefs, Templates),
          with_beliefs(Beliefs, structure(Aims, Nodes, Plan))
        ),
        forget).

forget :-
    maplist(retractall, [ recipe(_, _, _, _, _, _), asked(_), expanded(_, _),
                          applicable(_, _), stuck(_), node(_, _), detail(_, _) ]).

learn(Beliefs, Templates) :-
    forall(asked_about(Beliefs, Templates, Atom), assertz(asked(Atom))),
    maplist(learn_template, Templates).

asked_about(Beliefs, Templates, Atom) :-
    (   member(rule(_, _, Conditions), Beliefs)
    ;   member(template(_, _, Conditions, _, _, _, _), Templates)
    ),
    ( member(holds(Literal), Conditions) ; member(absent(Literal), Conditions) ),
    literal_atom(Literal, Atom).

literal_atom(Literal, Atom) :-
    ( Literal = -(Atom) -> true ; Atom = Literal ).

learn_template(template(Place, Header, Conditions, Body, Order, Effects, Score)) :-
    Body =.. [Type, Members],
    (   ordered_body(Members, Order, Ordered)
    ->  Sorted =.. [Type, Ordered]
    ;   throw(plan_error(Place, cyclic_order))
    ),
    include(noticed, Effects, Noticed),
    assertz(recipe(Header, Place, Conditions, Sorted, Noticed, Score)).

% Some condition tests Effect. Other effects are dropped, so that more states are equal.
noticed(Effect) :-
    literal_atom(Effect, Atom),
    \+ \+ asked(Atom).

%!  ordered_body(+Members:list, +Order:list, -Ordered:list) is semidet.
%
%   True when Ordered has Members so that position I precedes position J for
%   each I-J in Order, and otherwise as written. False if Order is cyclic.

ordered_body(Members, Order, Ordered) :-
    foldl([Member, I-Member, I, Next]>>succ(I, Next), Members, Numbered, 1, _),
    take_in_order(Numbered, Order, Ordered).

take_in_order([], _, []).
take_in_order([First|Others], Order, [Member|Ordered]) :-
    once(( select(I-Member, [First|Others], Rest), \+ memberchk(_-I, Order) )),
    exclude(subsumes_term(I-_), Order, Remaining),
    take_in_order(Rest, Remaining, Ordered).

		 /*******************************
		 *           EXPANSION          *
		 *******************************/

structure(Aims, Nodes, Plan) :-
    pairs_values(Aims, Goals),
    copy_term(Goals, Open),
    foldl(achieve_aim, Aims, [partial([], Open, [])-[]], Ends),
    pairs_values(Ends, Ways),
    joined(Ways, Parts),
    new_node(all(Parts), _),
    findall(Node, node(_, Node), Nodes),
    phrase(adopted_body(0, Goals, Parts), Plan).

achieve_aim(Place-Goal, Before, After) :-
    retractall(stuck(_)),
    advance(Place, [], Goal, Before, After),
    (   After == []
    ->  ( stuck(Cause) -> true ; Cause = Goal ),
        throw(plan_error(Place, no_plan(Cause)))
    ;   true
    ).

% Extend each way through a body by its next goal. A way is Partial-Parts. Parts are its nodes, last
% first. Partial is partial(Visible, Goals, State): the bindings and effects that the parent goal
% needs, the goals still to achieve, and the state reached.
advance(Place, Ancestors, _Step, Before, After) :-
    findall(partial(Visible, Goals, Next)-[Node|Parts],
            ( member(partial(Visible, [Goal|Goals], State)-Parts, Before),
              shared_variables(Goal, Visible-Goals, Needed),
              goal_ways(Place, Ancestors, Goal, Needed, State, Ways),
              member((Needed-Next)-Node, Ways)
            ),
            Extended),
    grouped(Extended, Groups),
    maplist([Partial-Same, Partial-Reversed]>>( joined(Same, Joined),
                                                reverse(Joined, Reversed) ),
            Groups, After).

shared_variables(Term, Other, Shared) :-
    term_variables(Term, Variables),
    term_variables(Other, Others),
    include(occurs_in(Others), Variables, Shared).

occurs_in(Variables, Variable) :-
    member(Other, Variables),
    Other == Variable,
    !.

% Parts is one sequence of nodes that stands for a choice among Ways. Each of Ways is a list of
% nodes, last first.
joined(Ways, Parts) :-
    maplist(reverse, Ways, Sequences),
    (   Sequences = [Parts]
    ->  true
    ;   maplist([Sequence, Node]>>new_node(all(Sequence), Node), Sequences, Nodes),
        new_node(any(Nodes), Any),
        Parts = [Any]
    ).

% Ways has (Values-State)-Node for each distinct result of achieving Goal, the preferred first.
goal_ways(Place, Ancestors, Goal, Needed, State, Ways) :-
    must_be_new(Place, Ancestors, Goal),
    variant_sha1(Goal-Needed-State, Key),
    (   expanded(Key, Ways)
    ->  true
    ;   retrieved(Goal, Needed, State, Instances),
        findall(P-H, member(instance(_, P, H, _, _, _), Instances), Applicable),
        assertz(applicable(Key, Applicable)),
        findall(Way, ( member(Instance, Instances),
                       instance_way([Goal|Ancestors], State, Instance, Way)
                     ), Found),
        grouped(Found, Groups),
        maplist(choice(Goal, Key), Groups, Ways),
        assertz(expanded(Key, Ways))
    ).

must_be_new(Place, Ancestors, Goal) :-
    (   member(Ancestor, Ancestors),
        Ancestor =@= Goal
    ->  throw(plan_error(Place, cycle(Goal)))
    ;   deepest(Deepest),
        length(Ancestors, Deepest)
    ->  throw(plan_error(Place, too_deep(Deepest)))
    ;   true
    ).

% Plan retrieval and selection: the applicable templates by score, and then in library order.
retrieved(Goal, Needed, State, Instances) :-
    findall(Instance, distinct(Instance, instance(Goal, Needed, State, Instance)), Found),
    sort(1, @>=, Found, Instances),
    ( Instances == [] -> assertz(stuck(Goal)) ; true ).

instance(Goal, Needed, State, instance(Value, Place, Goal, Needed, Body, Effects)) :-
    recipe(Goal, Place, Conditions, Body, Effects, Score),
    acyclic_term(Goal),
    conditions_hold(Place, State, Conditions),
    expression_value(Place, Score + 0, Value).

instance_way(Ancestors, State, instance(_, Place, Header, Needed, Body, Effects), Way) :-
    (   Body = subgoals(Goals)
    ->  copy_term(partial(Needed-Effects, Goals, State), Start),
        foldl(advance(Place, Ancestors), Goals, [Start-[]], Ends),
        member(partial(Values-Caused, [], Reached)-Reversed, Ends),
        reverse(Reversed, Parts),
        Shape = plan(Place, Header, Parts)
    ;   must_be_ground(Place, Header),
        Values-Caused-Reached = Needed-Effects-State,
        Shape = leaf(Place, Header)
    ),
    maplist(must_be_ground(Place), Caused),
    effects_state(Caused, Reached, After),
    new_node(Shape, Node),
    assertz(detail(Node, Header-Body)),
    Way = (Values-After)-Node.

must_be_ground(Place, Term) :-
    ( ground(Term) -> true ; throw(plan_error(Place, no_value(Term))) ).

choice(Goal, Key, Result-Instances, Result-Node) :-
    new_node(goal(Goal, Instances), Node),
    assertz(detail(Node, Key)).

new_node(Shape, Node) :-
    nb_getval(plan_nodes, Node),
    Next is Node + 1,
    nb_setval(plan_nodes, Next),
    assertz(node(Node, Shape)).

% Groups has Key-Values for the keys of Pairs that are variants, in order of first appearance.
grouped(Pairs, Groups) :-
    foldl([Key-Value, Hash-(I-(Key-Value)), I, Next]>>( variant_sha1(Key, Hash), succ(I, Next) ),
          Pairs, Hashed, 0, _),
    keysort(Hashed, ByHash),
    group_pairs_by_key(ByHash, Alike),
    maplist(placed_group, Alike, Placed),
    keysort(Placed, ByPlace),
    pairs_values(ByPlace, Groups).

placed_group(_-Members, First-(Key-Values)) :-
    Members = [First-(Key-_)|_],
    pairs_values(Members, Pairs),
    pairs_values(Pairs, Values).

		 /*******************************
		 *       THE ADOPTED PLAN       *
		 *******************************/

% The first choice at every Or node is the plan that backtracking would find first.
adopted_body(Depth, Goals, Parts) -->
    { phrase(first_choices(Parts), Nodes) },
    foldl(adopted(Depth), Goals, Nodes).

first_choices([]) --> [].
first_choices([Node|Nodes]) -->
    (   { node(Node, any([First|_])), node(First, all(Parts)) }
    ->  first_choices(Parts)
    ;   [Node]
    ),
    first_choices(Nodes).

adopted(Depth, Goal, Choice) -->
    { node(Choice, goal(_, [First|_])),
      node(First, Shape),
      arg(1, Shape, Place),
      detail(First, Header-Body),
      detail(Choice, Key),
      applicable(Key, Applicable),
      once(( select(Chosen, Applicable, Alternatives), Chosen =@= Place-Header )),
      Goal = Header
    },
    (   { Shape = plan(_, _, Parts), Body = subgoals(Goals), succ(Depth, Deeper) }
    ->  [step(Depth, Place, Goal, [], Alternatives)],
        adopted_body(Deeper, Goals, Parts)
    ;   { Body = actions(Actions) },
        [step(Depth, Place, Goal, Actions, Alternatives)]
    ).
