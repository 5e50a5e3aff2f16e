:- module(inquiry,
          [ open_agent/6,
            hear/2,
            verdict/3,
            legal/3,
            preferred_moves/2,
            last_resort/2,
            gain/3
          ]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module(library(solution_sequences)).
:- use_module(bilattice).
:- use_module(inquiry_records).
:- use_module(theories).

/** <module> The inquiry game, as one agent plays it

The dialogue rules of Lebbink, Witteman and Meyer, "Dialogue Games for
Inconsistent and Biased Information", section 3.5. M is a module that holds one
agent's cognitive state: its theory, its desires, and the records of the moves
that it sent or received. verdict/3 defines the legal moves, and legal/3 lists
them.

An agent wants its maximal desires that it does not believe. It owes an answer
to each maximal question put to it, until it and the asker share that sentence.
The leads of a sentence are the missing premises of the rules that would add to
it, and their leads in turn.
*/

%!  open_agent(+M, +Name, +Parties, +Expertise, +Statements, +Desires) is det.
%
%   Fills the empty module M. Parties and Expertise are as for open_records/3,
%   and Statements as for compile_theory/4.

open_agent(M, Name, Parties, Expertise, Statements, Desires) :-
    dynamic([M:self/1, M:desire/2, M:gain/2, M:stirred/1, M:spent/2, M:pursued/2, M:fresh/0]),
    assertz(M:self(Name)),
    assertz(M:fresh),
    forall(member(Atom:Value, Desires), assertz(M:desire(Atom, Value))),
    open_records(M, Parties, Expertise),
    compile_theory(M, complete, Statements, Gains),
    maplist(note_gain(M), Gains).

%!  hear(+M, +Move) is det.
%
%   Updates M after a legal move that its agent sent or received.

hear(M, Move) :-
    record(M, Move),
    (   Move = move(Sender, X, Act, Sentence),
        M:self(X)
    ->  receive(Act, M, Sender, Sentence)
    ;   true
    ).

receive(question, M, _, Atom:_) :-
    retractall(M:pursued(_, _)),
    stir(M, Atom).
receive(belief, M, Sender, Sentence) :-
    retractall(M:pursued(_, _)),
    extend(M, [Sentence-heard(Sender)], Gains),
    maplist(note_gain(M), Gains).
receive(ignorance, _, _, _).

note_gain(M, (Atom:Value)-Ground) :-
    assertz(M:gain(Atom:Value, Ground)),
    stir(M, Atom).

%!  gain(+M, -Sentence, -Ground) is nondet.
%
%   True when Sentence was new evidence for the agent of M, earliest first.
%   Ground is stated(Key) for one of its facts or rules, or heard(Sender).

gain(M, Sentence, Ground) :-
    M:gain(Sentence, Ground).

		 /*******************************
		 *          LEGAL MOVES         *
		 *******************************/

%!  verdict(+M, +Move, -Verdict) is det.
%
%   True when Verdict is legal(Role) or illegal(Reason) for a move of the agent.

verdict(M, Move, Verdict) :-
    (   objection(M, Move, Reason)
    ->  Verdict = illegal(Reason)
    ;   Move = move(X, Y, Act, Sentence),
        once(ruling(Act, M, X, Y, Sentence, Verdict))
    ).

% Definitions 3.1 and 3.5.
ruling(question, M, _, _, S, illegal(already_believed))  :- contains(M, S).
ruling(question, M, _, _, S, legal(question))            :- wanted(M, S).
ruling(question, M, _, _, S, legal('counter-question'))  :- pursued(M, S).
ruling(question, _, _, _, _, illegal(no_motive)).
% Definitions 3.2 to 3.4.
ruling(belief, M, _, _, S, illegal(not_believed))        :- \+ contains(M, S).
ruling(belief, M, X, Y, S, legal(Role))                  :- answer_role(M, X, Y, S, Role).
% Definition 3.6.
ruling(ignorance, M, _, _, S, illegal(feigned))          :- contains(M, S).
ruling(ignorance, M, _, _, S, illegal(leads_remain))     :- \+ exhausted(M, S).
ruling(ignorance, _, _, _, _, legal(ignorance)).

%!  legal(+M, -Move, -Role) is nondet.
%
%   True when the agent may make Move in this Role. There are infinitely many
%   legal answers, so only these are listed: the agent's whole value for the
%   atom, and the meet of that value with each value that was asked about.

legal(M, Move, Role) :-
    M:self(X),
    Move = move(X, Y, Act, Sentence),
    distinct(Move, candidate(Act, M, X, Y, Sentence)),
    verdict(M, Move, Verdict),
    Verdict = legal(Role).

candidate(question, M, _, Y, Sentence) :-
    ( wanted(M, Sentence) ; pursued(M, Sentence) ),
    party(M, Y).
candidate(belief, M, X, Y, Atom:Value) :-
    recorded(M, asked, Y, X, Atom:Asked),
    entry(M, Atom:Whole),
    ( Value = Whole ; meet(Whole, Asked, Value) ).
candidate(ignorance, M, X, Y, Sentence) :-
    open_question(M, Y, X, Sentence).

% A maximal desire that the agent does not believe.
wanted(M, Atom:Value) :-
    M:desire(Atom, Value),
    \+ ( M:desire(Atom, Other), Other \== Value, below(Value, Other) ),
    \+ contains(M, Atom:Value).

% A lead of a sentence that is wanted or owed. The leads are cached until the
% agent receives another question or belief.
pursued(M, Atom:Value) :-
    (   M:pursued(_, _)
    ->  true
    ;   M:self(X),
        findall(Goal, ( wanted(M, Goal) ; owed(M, X, _, Goal) ), Goals),
        leads(M, Goals, spent(M), Leads),
        forall(member(A:V, Leads), assertz(M:pursued(A, V)))
    ),
    M:pursued(Atom, Value).

% No lead of Goal can be asked of anyone. A lead that cannot be asked never
% becomes askable again, so these leads are marked as spent, and later searches
% skip them.
exhausted(M, Goal) :-
    M:self(X),
    leads(M, [Goal], spent(M), Leads),
    \+ ( member(Lead, Leads), askable(M, X, _, Lead) ),
    maplist(spend(M), Leads).

spend(M, Atom:Value) :-
    assertz(M:spent(Atom, Value)).

spent(M, Atom:Value) :-
    M:spent(Atom, Value).

		 /*******************************
		 *     THE DEFAULT SELECTION    *
		 *******************************/

%!  preferred_moves(+M, -Moves:list(pair)) is det.
%
%   Makes and records each move that the agent prefers, until it has none, and
%   gives them as Move-Role. The agent first answers, with its whole value for
%   the atom; then asks; then states its ignorance, unless it still awaits a
%   reply.

preferred_moves(M, Moves) :-
    M:self(X),
    stirred_debts(M, X, Debts),
    findall(Move-Role, ( preferred(M, X, Debts, Move, Role), hear(M, Move) ), Moves).

%!  last_resort(+M, -Moves:list(pair)) is det.
%
%   As preferred_moves/2, for when nobody has a preferred move: one statement
%   of ignorance, if the agent has one to make.

last_resort(M, Moves) :-
    M:self(X),
    findall(Move-Role, ( once(admission(M, X, Move, Role)), hear(M, Move) ), Moves).

preferred(M, X, Debts, Move, Role) :-
    member(Asker-(Atom:Wanted), Debts),
    entry(M, Atom:Whole),
    advances(M, X, Asker, Atom:Wanted, Whole),
    Move = move(X, Asker, belief, Atom:Whole),
    verdict(M, Move, legal(Role)).
preferred(M, X, Debts, move(X, Z, question, Sentence), Role) :-
    to_ask(M, Debts, Sentence, Role),
    askable(M, X, Z, Sentence).
preferred(M, X, _, Move, Role) :-
    \+ open_question(M, X, _, _),
    admission(M, X, Move, Role).

% The agent never gains a want, so it asks about its wants only in its first
% turn, while M:fresh holds.
to_ask(M, Debts, Sentence, Role) :-
    findall(Want, ( retract(M:fresh), wanted(M, Want) ), Wants),
    (   member(Sentence, Wants),
        Role = question
    ;   ( member(Goal, Wants) ; member(_-Goal, Debts) ),
        leads(M, [Goal], spent(M), Leads),
        member(Sentence, Leads),
        spend(M, Sentence),
        Role = 'counter-question'
    ).

admission(M, X, Move, Role) :-
    party(M, Asker),
    open_question(M, Asker, X, Sentence),
    Move = move(X, Asker, ignorance, Sentence),
    verdict(M, Move, legal(Role)).

% Mark Atom as stirred: a question or new evidence about it has arrived since
% the agent's last turn. The agent has nothing new to answer about other atoms.
stir(M, Atom) :-
    (   M:stirred(Atom)
    ->  true
    ;   assertz(M:stirred(Atom))
    ).

% Debts has Asker-Sentence for each answer that X owes on a stirred atom, by the
% askers' declared order and then oldest first. This clears the marks.
stirred_debts(M, X, Debts) :-
    findall(Rank-(Asker-(Atom:Value)),
            ( retract(M:stirred(Atom)),
              owed(M, X, Asker, Atom:Value),
              question_rank(M, Asker, X, Atom:Value, Rank)
            ),
            Found),
    keysort(Found, Ordered),
    pairs_values(Ordered, Debts).
