:- module(theories,
          [ compile_theory/4,
            extend/3,
            contains/2,
            entry/2,
            leads/3,
            leads/4,
            prerequisites/3
          ]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(pairs)).
:- use_module(bilattice).

/** <module> Multi-valued theories

Definitions 2.4 and 2.5 of Lebbink, Witteman and Meyer, "Dialogue Games for
Inconsistent and Biased Information". A sentence Atom:Value says that Atom has
at least the evidence Value. A theory is the name of a module, and is kept
closed under its rules. It stores its maximal sentences and the premises that
each rule still lacks, so the cost of adding a sentence depends only on what
that sentence changes.
*/

:- meta_predicate leads(+, +, 1, -).

%!  compile_theory(+Theory, +Kind, +Statements:list, -Gains:list) is det.
%
%   Fills the empty module Theory. Kind is `complete`, which joins the evidence
%   on each atom, or `non-complete`. A statement is fact(Key, Sentence) or
%   rule(Key, Conclusion, Premises). Gains is as for extend/3.

compile_theory(T, Kind, Statements, Gains) :-
    dynamic([T:kind/1, T:rule/3, T:lacks/3, T:entry/2, T:ready/1, T:candidate/2]),
    assertz(T:kind(Kind)),
    forall(member(rule(Key, Conclusion, Premises), Statements),
           compile_rule(T, Key, Conclusion, Premises)),
    findall(Sentence-stated(Key), member(fact(Key, Sentence), Statements), Facts),
    extend(T, Facts, Gains).

compile_rule(T, Key, Atom:Value, Premises) :-
    assertz(T:rule(Key, Atom, Value)),
    forall(( member(Used:Needed, Premises), Needed \== 0~0 ),
           assertz(T:lacks(Key, Used, Needed))),
    check_ready(T, Key).

check_ready(T, Key) :-
    (   T:lacks(Key, _, _)
    ->  true
    ;   assertz(T:ready(Key))
    ).

%!  contains(+Theory, +Sentence) is semidet.
%
%   True when Sentence is founded or subsumed in Theory: 2.4 (i) and (ii).

contains(_, _:0~0) :-
    !.
contains(T, Atom:Value) :-
    T:entry(Atom, Held),
    below(Value, Held),
    !.

%!  entry(+Theory, ?Sentence) is nondet.
%
%   True when Sentence is maximal in Theory, and its value is not 0~0.

entry(T, Atom:Value) :-
    T:entry(Atom, Value).

		 /*******************************
		 *            CLOSURE           *
		 *******************************/

%!  extend(+Theory, +Additions:list(pair), -Gains:list(pair)) is det.
%
%   Adds each Sentence-Ground to Theory, and closes Theory under its rules.
%   Gains has the Additions that were new, and then each new conclusion, with
%   the ground stated(Key) of its rule. A conclusion comes after the gains that
%   met its premises.

extend(T, Additions, Gains) :-
    include(store(T), Additions, Stored),
    append(Stored, Later, Gains),
    (   T:ready(_)
    ->  conclusions(T, Conclusions),
        extend(T, Conclusions, Later)
    ;   Later = []
    ).

conclusions(T, Conclusions) :-
    call_cleanup(
        findall(Step-(Sentence-stated(Key)), ( implied(T, Sentence, Step), Step = _-Key ), Found),
        forget_tables),
    retractall(T:ready(_)),
    keysort(Found, Ordered),
    pairs_values(Ordered, Conclusions).

forget_tables :-
    context_module(Module),
    abolish_module_tables(Module).

%!  implied(+Theory, -Sentence, -Step:pair) is nondet.
%
%   True when a chain of rules leads to the new Sentence from a rule whose
%   premises have just been met: 2.4 (iii). Step is Length-Key for the shortest
%   chain and its last rule. A rule that needs the results of several chains
%   fires in a later round of extend/3, once those are stored.

:- table implied(_, _, min).

implied(T, Sentence, 1-Key) :-
    T:ready(Key),
    new_conclusion(T, Key, Sentence).
implied(T, Sentence, Length-Key) :-
    implied(T, Earlier, Step),
    completes(T, Earlier, Key),
    new_conclusion(T, Key, Sentence),
    Step = Before-_,
    Length is Before + 1.

% Atom:Value meets every premise that the rule Key still lacks.
completes(T, Atom:Value, Key) :-
    T:lacks(Key, Atom, _),
    forall(T:lacks(Key, Used, Needed), ( Used == Atom, below(Needed, Value) )).

new_conclusion(T, Key, Atom:Value) :-
    T:rule(Key, Atom, Value),
    \+ contains(T, Atom:Value).

store(T, (Atom:Value)-_) :-
    \+ contains(T, Atom:Value),
    (   T:kind(complete),
        T:entry(Atom, Held)
    ->  join(Held, Value, New)
    ;   New = Value
    ),
    forall(( T:entry(Atom, Old), below(Old, New) ), retract(T:entry(Atom, Old))),
    assertz(T:entry(Atom, New)),
    forall(( clause(T:lacks(Key, Atom, Needed), true, Lack), below(Needed, New) ),
           ( erase(Lack), check_ready(T, Key) )).

		 /*******************************
		 *        WHAT IS MISSING       *
		 *******************************/

%!  leads(+Theory, +Goal, -Leads:list) is det.
%!  leads(+Theory, +Goals:list, :Skip, -Leads:list) is det.
%
%   True when Leads has the missing premises of the rules that would add
%   evidence to one of Goals, then the leads of those, and so on, each once. The
%   search leaves out any sentence for which call(Skip, Sentence) succeeds, and
%   does not look beyond it.

leads(T, Goal, Leads) :-
    leads(T, [Goal], contains(T), Leads).

leads(T, Goals, Skip, Leads) :-
    setup_call_cleanup(
        trie_new(Seen),
        breadth_first(Goals, T, Skip, Seen, Leads),
        trie_destroy(Seen)).

breadth_first([], _, _, _, []).
breadth_first([Goal|Goals], T, Skip, Seen, Leads) :-
    findall(Lead,
            ( member(Sentence, [Goal|Goals]),
              direct_lead(T, Sentence, Lead),
              \+ call(Skip, Lead),
              trie_insert(Seen, Lead)
            ),
            Level),
    append(Level, Deeper, Leads),
    breadth_first(Level, T, Skip, Seen, Deeper).

direct_lead(T, Atom:Wanted, Used:Needed) :-
    T:rule(Key, Atom, Concluded),
    meet(Wanted, Concluded, Part),
    \+ contains(T, Atom:Part),
    T:lacks(Key, Used, Needed).

%!  prerequisites(+Theory, +Goal, -Sets:list(list)) is det.
%
%   True when Sets has the minimal sets of sentences, drawn from Goal and its
%   leads, whose addition would put Goal in Theory: Definition 2.5.

prerequisites(T, Goal, Sets) :-
    leads(T, Goal, Leads),
    setup_call_cleanup(
        forall(member(Atom:Value, [Goal|Leads]), assertz(T:candidate(Atom, Value))),
        once(also_meeting(T, Goal, [[]], Sets)),
        ( retractall(T:candidate(_, _)), forget_tables )).

% Sets are the minimal sets that extend one of Sets0 and make Sentence hold.
also_meeting(T, Sentence, Sets0, Sets) :-
    findall(Part, ( part(T, Sentence, Part), \+ contains(T, Part) ), Missing),
    foldl(also_supplying(T), Missing, Sets0, Sets).

% A complete theory can take the evidence for and the evidence against from
% different sources, so each is a separate part.
part(T, Sentence, Sentence) :-
    T:kind('non-complete').
part(T, Atom:For~Against, Atom:Side) :-
    T:kind(complete),
    member(Side, [For~0, 0~Against]).

also_supplying(T, Part, Sets0, Sets) :-
    ways(T, Part, Ways),
    findall(Set, ( member(Set0, Sets0), member(Way, Ways), ord_union(Set0, Way, Set) ), All),
    least_sets(All, [], Sets).

:- table ways(_, _, lattice(least_sets/3)).

ways(T, Atom:Needed, [[Atom:Value]]) :-
    T:candidate(Atom, Value),
    below(Needed, Value).
ways(T, Atom:Needed, Sets) :-
    T:rule(Key, Atom, Value),
    below(Needed, Value),
    findall(Used:Lacked, T:lacks(Key, Used, Lacked), Premises),
    foldl(also_meeting(T), Premises, [[]], Sets).

least_sets(Sets1, Sets2, Least) :-
    append(Sets1, Sets2, All),
    sort(All, Distinct),
    exclude(has_subset(Distinct), Distinct, Least).

% Sets never holds the empty set together with another, so a set of one sentence
% is always minimal.
has_subset(Sets, Set) :-
    Set = [_, _|_],
    member(Other, Sets),
    Other \== Set,
    ord_subset(Other, Set),
    !.
