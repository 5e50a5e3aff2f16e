:- module(policy, [policy_broken/4]).
:- set_module(class(library)).

:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(library(occurs)).
:- use_module(library(pairs)).
:- use_module(library(terms)).

/** <module> What a stratified policy makes of an offer

A policy is data in some module. None of it is ever called as a goal.

  - issue(Name, Values): an issue, with its listed values or with `numbers`.
  - hypothesis(Atom): the partner may confirm or deny Atom.
  - only_heard(Literal): a hard rule spells Literal out, and nothing supplies it.
  - given(Atom): an input, or a row of a table.
  - rule(Part, Stratum, Label, Head, Steps): Head holds if the Steps do.

The parts are evaluated in the order `knowledge`, `opening`, `rules`, and each
part stratum by stratum. A Head is `false` or fact(Atom), or fact(Atom, Traced) if
a sum will add it up: Traced is Atom with its origin. An offer is '__offer'(Name, Value).

Numbers are rationals, and a date is 'Date'(Year, Month, Day). A step holds, does
not hold, or cannot be evaluated. A rule is broken if its Head is `false` and
its steps hold, or if some cannot be evaluated and all the others hold.
*/

:- thread_local concluded/1.

%!  policy_broken(+Policy, +Offer, +Claims, -Label) is nondet.
%
%   True when the module Policy has a rule or declaration named Label that Offer
%   breaks, where the partner has made Claims. Offer is a list of Name=Value.
%
%   A claim that no hypothesis lists may forbid a deal and never allows one, so
%   the rules are evaluated with and without each.

policy_broken(Policy, Offer, Claims, Label) :-
    must_be(list, Offer),
    must_be(list(ground), Claims),
    maplist(offered(Policy), Offer, Terms),
    sort(1, @<, Terms, Distinct),
    (   same_length(Terms, Distinct) -> true ; domain_error(each_issue_once, Offer) ),
    maplist(exact, Claims, Stated),
    include(answer(Policy), Stated, Answers),
    findall(Claim, unlisted(Policy, Stated, Claim), Unlisted),
    findall(Found,
            ( some_of(Unlisted, Some),
              append([Answers, Some, Terms], Facts),
              broken_with(Policy, Facts, Found)
            ),
            Labels),
    list_to_set(Labels, Set),
    member(Label, Set).

offered(Policy, Term, '__offer'(Name, Value)) :-
    must_be(ground, Term),
    (   Term = (GivenName=Given) -> true ; type_error('Name=Value', Term) ),
    (   Policy:issue(Name, Values), spelt_alike(Name, GivenName)
    ->  (   is_list(Values), member(Value, Values), spelt_alike(Value, Given)
        ->  true
        ;   exact(Given, Value)
        )
    ;   Name-Value = GivenName-Given
    ).

%   A line of an order is an issue such as price(crm).

spelt_alike(One, Other), compound(One), compound(Other) =>
    One =.. [Name|Keys],
    Other =.. [Name|OtherKeys],
    maplist(spelt_alike, Keys, OtherKeys).
spelt_alike(One, Other) =>
    atomic(One),
    atomic(Other),
    atom_string(One, Text),
    atom_string(Other, Text).

exact(Given, Exact) :-
    (   float(Given)
    ->  Exact is rationalize(Given)
    ;   compound(Given)
    ->  mapargs(exact, Given, Exact)
    ;   Exact = Given
    ).

answer(Policy, Claim) :-
    unsigned(Claim, Atom),
    Policy:hypothesis(Atom).

%   A claim that a hard rule spells out and nothing supplies, one on a predicate
%   that has hypotheses, or an answer that differs from one only in quotes or
%   capitals.

unlisted(Policy, Claims, Claim) :-
    member(Claim, Claims),
    Policy:only_heard(Claim).
unlisted(Policy, Claims, Claim) :-
    member(Stated, Claims),
    \+ answer(Policy, Stated),
    unsigned(Stated, Atom),
    compound(Atom),
    functor(Atom, Name, Arity),
    functor(Like, Name, Arity),
    \+ \+ Policy:hypothesis(Like),
    (   Claim = Stated
    ;   Policy:hypothesis(Like),
        member(Claim, [Like, -Like]),
        maplist(plainly, [Claim, Stated], [Text, Text])
    ).

unsigned(-Atom, Atom) :- !.
unsigned(Atom, Atom).

plainly(Term, Text) :-
    format(string(Written), "~w", [Term]),
    string_lower(Written, Text).

some_of([], []).
some_of([Member|Rest], Some) :-
    some_of(Rest, Others),
    ( Some = Others ; Some = [Member|Others] ).

broken_with(Policy, Facts, Label) :-
    setup_call_cleanup(forall(member(Fact, Facts), assertz(concluded(Fact))),
                       once(evaluated(Policy, Labels)),
                       retractall(concluded(_))),
    member(Label, Labels).

evaluated(Policy, Labels) :-
    part(Policy, knowledge, Unsupported),
    part(Policy, opening, Declared),
    (   ( Unsupported = [_|_] ; concluded(-Atom), concluded(Atom) )
    ->  Labels = [support|Declared]
    ;   member(Label, Declared),
        ( Label = unknown_issue ; Label = domain(Name), concluded(deal(Name, _)) )
    ->  Labels = Declared
    ;   part(Policy, rules, Broken),
        append(Declared, Broken, Labels)
    ).

part(Policy, Part, Labels) :-
    findall(Stratum, Policy:rule(Part, Stratum, _, _, _), Found),
    sort(Found, Strata),
    foldl(stratum(Policy, Part), Strata, [], Labels).

%   Apply the rules of a stratum until they give nothing new.

stratum(Policy, Part, Stratum, Before, Labels) :-
    findall(Label-Result,
            ( Policy:rule(Part, Stratum, Label, Head, Steps),
              instance(Policy, Head, Steps, Result)
            ),
            Results),
    findall(Atom, ( member(_-facts(Atoms), Results), member(Atom, Atoms), \+ holds(Policy, Atom) ), Found),
    sort(Found, Fresh),
    forall(member(Atom, Fresh), assertz(concluded(Atom))),
    (   Fresh = [_|_]
    ->  stratum(Policy, Part, Stratum, Before, Labels)
    ;   findall(Label, member(Label-broken, Results), Broken),
        append(Before, Broken, Labels)
    ).

instance(Policy, Head, Steps, Result) :-
    steps(Steps, Policy, Outcome),
    (   Outcome == true, Head \== false, defined(head(Head, Value))
    ->  Result = Value
    ;   Result = broken
    ).

head(Head, facts(Values)) :-
    Head =.. [fact|Atoms],
    maplist(arguments, Atoms, Values).

holds(Policy, Atom) :-
    ( Policy:given(Atom) ; concluded(Atom) ).

                 /*******************************
                 *             STEPS            *
                 *******************************/

%   A step that cannot be evaluated gives its new variables the value
%   'Undefined', and no step that has that value can be evaluated either.

steps([], _, true).
steps([Step|Steps], Policy, Outcome) :-
    (   sub_term(Part, Step), Part == 'Undefined'
    ->  Own = undefined
    ;   catch(step(Step, Policy, Own), undefined, Own = undefined)
    ),
    (   Own == true
    ->  steps(Steps, Policy, Outcome)
    ;   gives(Step, Variables),
        maplist(=('Undefined'), Variables),
        steps(Steps, Policy, _),
        Outcome = undefined
    ).

gives(total(_, _, Variable), Variables) => Variables = [Variable].
gives(for_all(_, _), Variables) => Variables = [].
gives(Step, Variables) => term_variables(Step, Variables).

step(fact(Atom), Policy, Outcome) =>
    step(fact(Atom, []), Policy, Outcome).
step(fact(Atom, Span), Policy, Outcome) =>
    arguments(Atom, Pattern),
    holds(Policy, Pattern),
    maplist(link, Span),
    Outcome = true.
step(lookup(Atom), Policy, Outcome) =>
    step(lookup(Atom, []), Policy, Outcome).
step(lookup(Atom, Span), Policy, Outcome) =>
    (   step(fact(Atom, Span), Policy, Outcome) *-> true ; Outcome = undefined ).
step(no(Step), Policy, Outcome) =>
    \+ step(Step, Policy, _),
    Outcome = true.
step(all(Links), _, Outcome) =>
    exclude(link, Links, Failed),
    Failed == [],
    Outcome = true.
step(let(Pattern, Expression), _, Outcome) =>
    value(Expression, Value),
    value(Pattern, Value),
    Outcome = true.
step(between(Low, High, Number), _, Outcome) =>
    maplist(whole, [Low, High], [From, To]),
    once(( var(Number) ; integer(Number) )),
    between(From, To, Number),
    Outcome = true.
step(total(Function, Items, Total), Policy, Outcome) =>
    findall(Tuple-Origin,
            ( member(item(Terms, Steps, From), Items),
              surely(Steps, Policy),
              value([Terms, From], [Tuple, Origin])
            ),
            Pairs),
    require(\+ merges(Function, Pairs)),
    pairs_keys(Pairs, Found),
    sort(Found, Tuples),
    total(Function, Tuples, Total),
    Outcome = true.
step(for_all(Conditions, Consequences), Policy, Outcome) =>
    findall(_, ( surely(Conditions, Policy), \+ surely(Consequences, Policy) ), Exceptions),
    Exceptions == [],
    Outcome = true.
step(Link, _, Outcome) =>
    link(Link),
    Outcome = true.

surely(Steps, Policy) :-
    steps(Steps, Policy, Outcome),
    require(Outcome == true).

%   Two origins give one tuple. An origin has the rows that give the tags, each with the number of
%   its condition, and the values that give the weight.

merges(Function, Pairs) :-
    sort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    member(Tuple-Origins, Groups),
    \+ ( Function \== count, Tuple = [0|_] ),
    append(_, [One|Others], Origins),
    member(Other, Others),
    maplist(maplist(members), [One, Other], [[Rows, Amount], [OtherRows, OtherAmount]]),
    ( Amount \== OtherAmount ; member(Row, Rows), differs(Row, Rows, OtherRows) ),
    !.

differs(Row, Rows, OtherRows) :-
    arg(1, Row, Condition),
    include(arg_is(Condition), Rows, Own),
    include(arg_is(Condition), OtherRows, Others),
    Others \== [],
    Others \== Own.

arg_is(Condition, Row) :-
    arg(1, Row, Condition).

members(Set, Members) :-
    findall(Member, within(Set, Member), Found),
    sort(Found, Members).

within(Set, Member), Set =.. [all|Parts] => member(Part, Parts), within(Part, Member).
within(Term, Member) => Member = Term.

total(count, Tuples, Total) :-
    length(Tuples, Total).
total(sum, Tuples, Total) :-
    maplist(weight, Tuples, Weights),
    sum_list(Weights, Total).
total('sum+', Tuples, Total) :-
    maplist(weight, Tuples, Weights),
    include(<(0), Weights, Positive),
    sum_list(Positive, Total).
total(min, Tuples, Total) :-
    foldl(extreme(<), Tuples, '#sup', Total).
total(max, Tuples, Total) :-
    foldl(extreme(>), Tuples, '#inf', Total).

weight(Tuple, Weight) :-
    require(( Tuple = [Weight|_], rational(Weight) )).

extreme(Beats, Tuple, Best, Better) :-
    (   Tuple = [Value|_], order(Beats, Value, Best) -> Better = Value ; Better = Best ).

                 /*******************************
                 *            VALUES            *
                 *******************************/

link(member(Expression, Values)) =>
    value(Expression, Value),
    memberchk(Value, Values).
link(Link) =>
    Link =.. [Sign, Left, Right],
    maplist(value, [Left, Right], [First, Second]),
    related(Sign, First, Second).

related(==, First, Second) :- First == Second.
related(\==, First, Second) :- First \== Second.
related(<, First, Second) :- order(<, First, Second).
related(>, First, Second) :- order(>, First, Second).
related(=<, First, Second) :- \+ order(>, First, Second).
related(>=, First, Second) :- \+ order(<, First, Second).

%   Only values of one type have an order, which for text is clingo's.

order(Order, First, Second) :-
    maplist(rank, [First, Second], [Type-Key, OtherType-OtherKey]),
    require(( Type == OtherType ; member(End, [0, 4]), memberchk(End, [Type, OtherType]) )),
    compare(ByRank, Type-Key, OtherType-OtherKey),
    (   ByRank == (=), compound(First)
    ->  First =.. [_|Ours], Second =.. [_|Theirs],
        first_difference(Ours, Theirs, Found)
    ;   Found = ByRank
    ),
    Found == Order.

first_difference([], [], =).
first_difference([One|Ours], [Other|Theirs], Order) :-
    (   One == Other
    ->  first_difference(Ours, Theirs, Order)
    ;   order(<, One, Other) -> Order = (<) ; Order = (>)
    ).

rank('#inf', Rank) => Rank = 0-0.
rank('#sup', Rank) => Rank = 4-0.
rank(Number, Rank), rational(Number) => Rank = 1-Number.
rank('Date'(_, _, _), Rank) => Rank = 2-0.
rank(Name, Rank), atom(Name) => Rank = 3-(0-Name).
rank(String, Rank), string(String) => Rank = 3-(1-String).
rank(Term, Rank) => compound_name_arity(Term, Name, Arity), Rank = 3-(2-(Arity-Name)).

arguments(-Atom, Value) => arguments(Atom, Own), Value = -Own.
arguments(Atom, Value), atom(Atom) => Value = Atom.
arguments(Atom, Value) => mapargs(value, Atom, Value).

%   The value of a term. A variable is left as it is, for a match to give it one.

value(Term, Value), \+ compound(Term) => Value = Term.
value(Term, Value) =>
    mapargs(value, Term, Simpler),
    (   operation(Simpler) -> calculated(Simpler, Result) ; Result = Simpler ),
    Value = Result.

operation(Term) :-
    compound_name_arity(Term, Name, _),
    memberchk(Name, [+, -, *, /, //, '/%', \\, **, ^, /\, \/, '^^', \, '||']).

calculated(Term, Result) :-
    Term =.. [_|Operands],
    (   maplist(rational, Operands)
    ->  catch(arithmetic(Term, Result), error(_, _), throw(undefined))
    ;   require(beyond_numbers(Term, Result))
    ).

%   `/` and `^` are exact. `//` and `**` are on whole numbers, and `/%` is a `//`
%   that must not drop all of its dividend.

arithmetic(A / B, Result) => Result is A rdiv B.
arithmetic('/%'(A, B), Result) => Result is A // B, require(( Result =\= 0 ; A =:= 0 )).
arithmetic(\\(A, B), Result) => Result is A - B * truncate(A rdiv B).
arithmetic(A ** B, Result), B < 0 => must_be(integer, B), Result is 0 // A.
arithmetic(A ** B, Result) => must_be(integer, B), Result is A ^ B.
arithmetic(A ^ B, Result), B < 0 => must_be(integer, B), Result is 1 rdiv A ^ (-B).
arithmetic(A ^ B, Result) => must_be(integer, B), Result is A ^ B.
arithmetic('^^'(A, B), Result) => Result is A xor B.
arithmetic('||'(A), Result) => Result is abs(A).
arithmetic(Term, Result) => Result is Term.

beyond_numbers(-Name, Signed) :-
    callable(Name),
    Name \= 'Date'(_, _, _),
    Name =.. [Functor|Arguments],
    (   atom_concat(-, Other, Functor) -> true ; atom_concat(-, Functor, Other) ),
    Signed =.. [Other|Arguments].
beyond_numbers(First - Second, Days) :-
    day_number(First, Later),
    day_number(Second, Earlier),
    Days is Later - Earlier.
beyond_numbers(Date - Days, Earlier) :-
    integer(Days),
    Back is -Days,
    beyond_numbers(Date + Back, Earlier).
beyond_numbers(Days + Date, Later) :-
    integer(Days),
    beyond_numbers(Date + Days, Later).
beyond_numbers('Date'(Year, Month, Day) + Days, 'Date'(NewYear, NewMonth, NewDay)) :-
    integer(Days),
    day_number('Date'(Year, Month, Day), Number),
    Stamp is (Number + Days) * 86400,
    stamp_date_time(Stamp, date(NewYear, NewMonth, NewDay, _, _, _, _, _, _), 'UTC').

day_number('Date'(Year, Month, Day), Number) :-
    date_time_stamp(date(Year, Month, Day, 0, 0, 0, 0, -, -), Stamp),
    Number is round(Stamp / 86400).

whole(Expression, Number) :-
    value(Expression, Number),
    require(integer(Number)).

defined(Goal) :-
    catch(Goal, undefined, fail).

require(Goal) :-
    (   call(Goal) -> true ; throw(undefined) ).
