:- module(negotiation,
          [ main/5,
            negotiation/3,
            negotiation_moves/3,
            builtin_move/3,
            remembers/2
          ]).
:- set_module(class(library)).
:- use_module(library(apply)).
:- use_module(library(error)).
:- use_module(library(lists)).
:- use_module(agents).
:- use_module(bridge).

/** <module> Negotiations between two agents, and help for strategies

After section 4.5 of Nguyen, Son, Pontelli and Sakama, "ASP-Prolog for
Negotiation Among Dishonest Agents". There, an agent learns by changing its
knowledge base, which backtracking does not undo. Here the moves so far are an
argument: after(Agent, Partner, History) stands for Agent once it has exchanged
the moves in History, latest first, with Partner.
*/

%!  main(+A:atom, +FileA, +B:atom, +FileB, ?Proposal) is nondet.
%
%   True when the agents in two files, loaded as A and B, have a
%   negotiation/3 that ends on Proposal.

main(A, FileA, B, FileB, Proposal) :-
    load_agent(A, FileA),
    load_agent(B, FileB),
    negotiation(A, B, Proposal).

%!  negotiation(+A, +B, ?Proposal) is nondet.
%
%   True when Proposal is the last one, accepted or rejected, in a
%   negotiation that A opens. Each answer prints its moves.

negotiation(A, B, Proposal) :-
    negotiation_moves(A, B, Moves),
    once(append(_, [Last, _], Moves)),
    maplist(agents:same_set, Proposal, Last),
    print_moves(Moves, A, B).

print_moves([Move|Moves], A, B) :-
    (   closing(Move, Word)
    ->  format("~w~n", [Word])
    ;   Move = [G, S, R],
        format("Agent ~q: proposal {~q,~q,~q}~n", [A, G, S, R]),
        print_moves(Moves, B, A)
    ).

closing([true, [], []], 'Accepted').
closing([false, [], []], 'Rejected').

%!  negotiation_moves(+A, +B, ?Moves:list) is nondet.
%
%   True when Moves is a whole negotiation that A opens: a proposal, then
%   conscious responses in turn, up to an acceptance or a rejection. The
%   first answer is the negotiation of the default strategy. Apart from
%   that strategy's moves, nobody answers one proposal twice in one way, so
%   every negotiation ends. There is none if A has nothing to propose.

negotiation_moves(A, B, Moves) :-
    must_be(atom, A),
    must_be(atom, B),
    moves(A, B, [], Moves).

moves(A, B, History, [Move|Moves]) :-
    history_move(History, after(A, B, History), Move, Sets),
    (   closing(Sets, _)
    ->  History \== [],
        Moves = []
    ;   moves(B, A, [Sets|History], Moves)
    ).

history_move(History, Agent, Move, Sets) :-
    builtin_move(Agent, default, Default),
    move_sets(Default, DefaultSets),
    (   maplist(agents:same_set, Move, Default),
        Sets = DefaultSets
    ;   lawful_move(History, Agent, Move),
        move_sets(Move, Sets),
        Sets \== DefaultSets,
        \+ repeats(History, Sets)
    ).

lawful_move([], Agent, Move) :-
    \+ ( ground(Move), closing(Move, _) ),
    proposal(Agent, Move).
lawful_move([Offer|_], Agent, Move) :-
    response(Agent, Move, Offer).

move_sets(Move, Sets) :-
    (   closing(Move, _)
    ->  Sets = Move
    ;   maplist(sort, Move, Sets)
    ).

%!  repeats(+History:list, +Move) is semidet.
%
%   True when the speaker has already answered the latest proposal with
%   Move. History has the latest move first.

repeats([Offer|Earlier], Move) :-
    answered(Earlier, Offer, Move).

answered([Reply, Received|Earlier], Offer, Move) :-
    (   Reply-Received == Move-Offer
    ->  true
    ;   answered(Earlier, Offer, Move)
    ).

%!  builtin_move(+Agent, +Strategy:atom, -Move) is det.
%
%   True when a built-in strategy would now make Move for Agent. Strategy
%   is `default`, `honest`, 'bs-only', 'last-resort' or `opportunist`.

builtin_move(Agent, Strategy, Move) :-
    must_be(ground, Agent),
    must_be(atom, Strategy),
    python(builtin_move(Agent, Strategy), Move).

%!  remembers(+Agent, ?Memory) is nondet.
%
%   True when Memory is heard(Literal), said(Literal), received(Proposal)
%   or sent(Proposal) in Agent's dialogue so far. Proposals come oldest
%   first.

remembers(Agent, Memory) :-
    must_be(ground, Agent),
    python(memories(Agent), Memories),
    member(Found, Memories),
    Found =.. [Kind, Value],
    Memory =.. [Kind, Sought],
    (   is_list(Value)
    ->  maplist(agents:same_set, Sought, Value)
    ;   Sought = Value
    ).

%!  seeded_move(+Seed:integer, :Strategy, -Move) is semidet.
%
%   True when Move is the first that call(Strategy, Move) gives, with Prolog's
%   random numbers drawn from Seed. Whatever Strategy prints goes to standard
%   error, to keep it out of the dialogue's output. PrologStrategy calls this.

:- public seeded_move/3.

seeded_move(Seed, Strategy, Move) :-
    set_random(seed(Seed)),
    current_output(Output),
    setup_call_cleanup(set_output(user_error),
                       once(call(Strategy, Move)),
                       (flush_output(user_output), set_output(Output))).
