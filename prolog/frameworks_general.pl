:- module(frameworks_general,
          [ grounded/1,                 % ?Sentence
            admissible/2                % ?Sentence, ?Assumptions
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module(library(solution_sequences)).

/** <module> A framework that has preferences, or is not flat

After Cyras and Toni, "ABA+: assumption-based argumentation with preferences", and Bondarenko, Dung,
Kowalski and Toni, "An abstract, argumentation-theoretic approach to default reasoning". The
framework is the ground facts assumption(Sentence), contrary(Assumption, Sentence), rule(Head,
Premises) and prefer(Better, Worse), which follow this text in a compiled module.

The way that an attack goes depends on the leaves of a deduction, so every argument is tabled. That
suits frameworks in which a sentence has up to some hundreds of arguments.
*/

:- dynamic assumption/1, contrary/2, rule/2, prefer/2.

%!  grounded(?Sentence) is nondet.
%
%   True when there is a complete set, and what all complete sets hold derives Sentence.

grounded(Sentence) :-
    grounded_set(Set),
    derives(Set, Sentence).

:- table grounded_set/1.

grounded_set(Set) :-
    findall(Complete, complete([], Complete), Sets),
    Sets \== [],
    ord_intersection(Sets, Set).

%!  admissible(?Sentence, ?Assumptions:list) is nondet.
%
%   True when Assumptions is an admissible set that derives Sentence. If it is unbound, the answers
%   are the sets that a dispute builds, each once. Every admissible set that derives Sentence holds
%   one of those.

admissible(Sentence, Assumptions) :-
    is_list(Assumptions),
    ground(Assumptions),
    !,
    sort(Assumptions, Set),
    maplist(assumption, Set),
    closure(Set, Set),
    \+ attacks(Set, Set),
    \+ unanswered(Set, Set, _),
    derives(Set, Sentence).
admissible(Sentence, Assumptions) :-
    distinct(Sentence-Assumptions, ( argument(Sentence, Leaves), defended(Leaves, Assumptions) )).

:- table defended/2, complete/2.

% defended(+Set0, -Set): Set is admissible, and adds to Set0 only its closure and answers to attacks.
defended(Set0, Set) :-
    closure(Set0, Closed),
    \+ attacks(Closed, Closed),
    (   once(unanswered(Closed, Closed, Attacker))
    ->  answered(Closed, Attacker, Larger),
        defended(Larger, Set)
    ;   Set = Closed
    ).

% complete(+Set0, -Set): as defended/2, but Set also holds all that it defends.
complete(Set0, Set) :-
    closure(Set0, Closed),
    \+ attacks(Closed, Closed),
    findall(A, ( assumption(A), \+ ord_memberchk(A, Closed), \+ unanswered(Closed, [A], _) ), New),
    (   New \== []
    ->  append(Closed, New, Both),
        sort(Both, Larger),
        complete(Larger, Set)
    ;   once(unanswered(Closed, Closed, Attacker))
    ->  answered(Closed, Attacker, Larger),
        complete(Larger, Set)
    ;   Set = Closed
    ).

answered(Set, Attacker, Larger) :-
    attacker(Attacker, Answer),
    ord_union(Set, Answer, Larger).

% The closed set Attacker attacks Target, and Set does not attack it.
unanswered(Set, Target, Attacker) :-
    attacker(Target, Least),
    closure(Least, Attacker),
    \+ attacks(Set, Attacker).

attacks(Set, Target) :-
    attacker(Target, Least),
    ord_subset(Least, Set),
    !.

% attacker(+Target, -Least): every set that attacks Target holds one such set Least.
attacker(Target, Leaves) :-                             % A normal attack.
    member(Assumption, Target),
    against(Assumption, Leaves),
    \+ has_worse(Leaves, Assumption).
attacker(Target, [Assumption]) :-                       % A reverse attack.
    member(Leaf, Target),
    worse(Leaf, Assumption),
    against(Assumption, Leaves),
    ord_memberchk(Leaf, Leaves),
    ord_subset(Leaves, Target).

against(Assumption, Leaves) :-
    contrary(Assumption, Contrary),
    argument(Contrary, Leaves).

has_worse(Leaves, Assumption) :-
    member(Leaf, Leaves),
    worse(Leaf, Better),
    Better == Assumption.

:- table worse/2.

worse(Worse, Better) :-
    prefer(Better, Worse).
worse(Worse, Best) :-
    worse(Worse, Better),
    prefer(Best, Better).

% Closed is Set with every assumption that it derives.
closure(Set, Closed) :-
    findall(A, ( derivable_assumption(A), derives(Set, A) ), All, Set),
    sort(All, Closed).

:- table derivable_assumption/1.

derivable_assumption(Assumption) :-
    rule(Assumption, _),
    assumption(Assumption).

derives(Set, Sentence) :-
    distinct(Sentence, ( argument(Sentence, Leaves), ord_subset(Leaves, Set) )).

:- table argument/2.

% A deduction of Sentence has the assumptions Leaves at its leaves.
argument(Assumption, [Assumption]) :-
    assumption(Assumption).
argument(Head, Leaves) :-
    rule(Head, Premises),
    foldl(with_premise, Premises, [], Leaves).

with_premise(Premise, Leaves0, Leaves) :-
    argument(Premise, Own),
    ord_union(Leaves0, Own, Leaves).
