:- module(frameworks,
          [ grounded/1,                 % ?Sentence
            admissible/2                % ?Sentence, ?Assumptions
          ]).
:- use_module(library(apply)).
:- use_module(library(assoc)).
:- use_module(library(lists)).
:- use_module(library(ordsets)).

/** <module> A flat framework of assumption-based argumentation

After Toni, "A tutorial on assumption-based argumentation". The framework is the ground facts
assumption(Sentence), contrary(Assumption, Sentence) and rule(Head, Premises), which follow this
text in a compiled module. Its rules may have cycles.
*/

:- dynamic assumption/1, contrary/2, rule/2.

%!  grounded(?Sentence) is nondet.
%
%   True when the grounded extension derives Sentence.

grounded(Sentence) :-
    grounded_sentences(Trie),
    trie_gen(Trie, Sentence).

:- table grounded_sentences/1.

grounded_sentences(Trie) :-
    least_complete([], Extension),
    derived(Extension, Proofs),
    trie_new(Trie),
    forall(gen_assoc(Sentence, Proofs, _), trie_insert(Trie, Sentence)).

% Add what a set defends, until that is nothing more.
least_complete(Set0, Set) :-
    unattacked(Set0, Unattacked),
    unattacked(Unattacked, Defended),
    (   Defended == Set0
    ->  Set = Set0
    ;   least_complete(Defended, Set)
    ).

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
    allowed(Set, [], _),
    \+ unanswered(Set, _),
    derived(Set, Proofs),
    gen_assoc(Sentence, Proofs, _).
admissible(Sentence, Assumptions) :-
    unattacked([], All),
    derived(All, Proofs),
    gen_assoc(Sentence, Proofs, _),
    dispute([Sentence], [], [], Assumptions).

% dispute(+Goals, +In, +Out, -Set): Set is admissible and derives one of Goals. It holds all of In
% and none of Out. Each step takes an assumption that would help, or else leaves it out for good.
dispute(Goals, In, Out, Set) :-
    allowed(In, Out, Allowed),
    (   argument(In, Goals, _)
    ->  (   unanswered(In, Leaves)
        ->  contraries(Leaves, Answers),
            dispute(Answers, In, Out, Set)
        ;   Set = In
        )
    ;   argument(Allowed, Goals, Leaves),
        ord_subtract(Leaves, In, [Next|_]),
        (   ord_add_element(In, Next, More),
            dispute(Goals, More, Out, Set)
        ;   ord_add_element(Out, Next, Fewer),
            dispute(Goals, In, Fewer, Set)
        )
    ).

% In does not attack itself, and Allowed is what could still be in a set with it.
allowed(In, Out, Allowed) :-
    unattacked(In, Unattacked),
    ord_subset(In, Unattacked),
    ord_subtract(Unattacked, Out, Allowed).

% An argument with these Leaves attacks Set, and Set attacks none of them.
unanswered(Set, Leaves) :-
    unattacked(Set, Unattacked),
    contraries(Set, Contraries),
    argument(Unattacked, Contraries, Leaves).

% The assumptions of which Set derives no contrary.
unattacked(Set, Unattacked) :-
    derived(Set, Proofs),
    findall(Assumption, assumption(Assumption), Listed),
    findall(Target, ( contrary(Target, Contrary), get_assoc(Contrary, Proofs, _) ), Targets),
    sort(Listed, All),
    sort(Targets, Attacked),
    ord_subtract(All, Attacked, Unattacked).

contraries(Set, Contraries) :-
    findall(Contrary, ( member(Assumption, Set), contrary(Assumption, Contrary) ), Contraries).

% Leaves are the assumptions of one argument from Set for one of Claims.
argument(Set, Claims, Leaves) :-
    derived(Set, Proofs),
    once(( member(Claim, Claims), get_assoc(Claim, Proofs, _) )),
    empty_assoc(Seen0),
    visit(Proofs, Claim, Seen0, Seen),
    findall(Leaf, gen_assoc(Leaf, Seen, assumed), Leaves).

visit(_, Sentence, Seen, Seen) :-
    get_assoc(Sentence, Seen, _),
    !.
visit(Proofs, Sentence, Seen0, Seen) :-
    get_assoc(Sentence, Proofs, Proof),
    put_assoc(Sentence, Seen0, Proof, Seen1),
    (   Proof = from(Premises)
    ->  foldl(visit(Proofs), Premises, Seen1, Seen)
    ;   Seen = Seen1
    ).

% Proofs maps each sentence that Set derives to `assumed`, or to from(Premises).
derived(Set, Proofs) :-
    findall(Assumption-assumed, member(Assumption, Set), Assumed),
    findall(Fact-from([]), rule(Fact, []), Agenda, Assumed),
    rules_by_premise(Rules),
    empty_assoc(Nothing),
    chain(Agenda, Rules, Nothing, Proofs).

chain([], _, Proofs, Proofs).
chain([Sentence-Proof|Agenda0], Rules, Proofs0, Proofs) :-
    (   get_assoc(Sentence, Proofs0, _)
    ->  chain(Agenda0, Rules, Proofs0, Proofs)
    ;   put_assoc(Sentence, Proofs0, Proof, Proofs1),
        findall(Head-from(Premises),
                ( trie_gen(Rules, Sentence-Head-Premises),
                  forall(member(Premise, Premises), get_assoc(Premise, Proofs1, _))
                ),
                Agenda, Agenda0),
        chain(Agenda, Rules, Proofs1, Proofs)
    ).

:- table rules_by_premise/1.

rules_by_premise(Trie) :-
    trie_new(Trie),
    forall(( rule(Head, Premises), member(Premise, Premises) ),
           ignore(trie_insert(Trie, Premise-Head-Premises))).
