:- module(inquiry_records,
          [ open_records/3,
            record/2,
            party/2,
            recorded/5,
            objection/3,
            askable/4,
            owed/4,
            open_question/4,
            question_rank/5,
            advances/5,
            answer_role/5
          ]).
:- set_module(class(library)).
:- use_module(library(lists)).
:- use_module(bilattice).

/** <module> What the parties to an inquiry have made known to each other

The "manifested" constructs of Lebbink, Witteman and Meyer, "Dialogue Games for
Inconsistent and Biased Information": what each party has asked, told or
declared unknown to each other. This module has their update rules, and the
conditions on moves that need no private beliefs. Both parties' copies of a
construct are always equal, so each is stored once, in a module R. The
protocol's rules keep one R with every move, and each agent keeps one with the
moves that it sent or received.

A move is move(Sender, Recipient, Act, Atom:Value), where Act is `question`,
`belief` or `ignorance`.
*/

%!  open_records(+R, +Parties:list, +Expertise:list) is det.
%
%   Starts the records in the module R. Expertise has expertise(Party,
%   Sentences) for each party that may only be asked about those Sentences. The
%   atom of one may be a whole predicate, such as 'limps/1'.

open_records(R, Parties, Expertise) :-
    dynamic([ R:party/2, R:specialist/1, R:expertise/3, R:has_predicates/0, R:questions/1,
              R:asked/5, R:shared/4, R:ignorant/4, R:pending/4
            ]),
    assertz(R:questions(0)),
    forall(nth1(Seat, Parties, X), assertz(R:party(X, Seat))),
    forall(member(expertise(X, Sentences), Expertise),
           ( assertz(R:specialist(X)),
             forall(member(Atom:Value, Sentences), assertz(R:expertise(Atom, X, Value)))
           )),
    forall(once(( R:expertise(Topic, _, _), sub_atom(Topic, _, _, _, /) )),
           assertz(R:has_predicates)).

%!  party(+R, ?Party) is nondet.
%
%   True when Party takes part. Parties come in declared order.

party(R, X) :-
    R:party(X, _).

%!  record(+R, +Move) is det.
%
%   Updates the records after a legal move: Definitions 3.7 to 3.9.

record(R, move(X, Y, Act, Atom:Value)) :-
    update(Act, R, X, Y, Atom, Value),
    drop_closed(R, X, Y, Atom),
    drop_closed(R, Y, X, Atom).

update(question, R, X, Y, Atom, Value) :-
    once(retract(R:questions(Before))),
    Number is Before + 1,
    assertz(R:questions(Number)),
    assertz(R:asked(Atom, X, Y, Value, Number)),
    assertz(R:pending(Atom, X, Y, Value)).
update(belief, R, X, Y, Atom, Value) :-
    (   retract(R:shared(Atom, X, Y, Old))
    ->  retractall(R:shared(Atom, Y, X, _)),
        join(Old, Value, New)
    ;   New = Value
    ),
    assertz(R:shared(Atom, X, Y, New)),
    assertz(R:shared(Atom, Y, X, New)).
update(ignorance, R, X, Y, Atom, Value) :-
    assertz(R:ignorant(Atom, X, Y, Value)).

drop_closed(R, Asker, X, Atom) :-
    forall(( R:pending(Atom, Asker, X, Value),
             \+ ( owed(R, X, Asker, Atom:Value), \+ ignorant(R, X, Asker, Atom:Value) )
           ),
           retractall(R:pending(Atom, Asker, X, Value))).

%!  recorded(+R, ?Record, ?X, ?Y, ?Sentence) is nondet.
%
%   True when Sentence is stored as `asked` by X of Y, as `shared` by the two,
%   or as something that X told Y it is `ignorant` of.

recorded(R, asked, X, Y, Atom:Value)    :- R:asked(Atom, X, Y, Value, _).
recorded(R, shared, X, Y, Atom:Value)   :- R:shared(Atom, X, Y, Value).
recorded(R, ignorant, X, Y, Atom:Value) :- R:ignorant(Atom, X, Y, Value).

% A record stores single sentences, but also contains those that they imply: any
% with less evidence or, for ignorance, any with more.

asked(R, X, Y, Atom:Value) :-
    once(( R:asked(Atom, X, Y, Stored, _), below(Value, Stored) )).

shared(R, X, Y, Atom:Value) :-
    once(( Value = 0~0 ; R:shared(Atom, X, Y, Stored), below(Value, Stored) )).

ignorant(R, X, Y, Atom:Value) :-
    once(( R:ignorant(Atom, X, Y, Stored), below(Stored, Value) )).

within_expertise(R, X, Atom:Value) :-
    (   R:specialist(X)
    ->  once(( topic(R, Atom, Topic), R:expertise(Topic, X, Stored), below(Value, Stored) ))
    ;   true
    ).

% An expertise is on an atom, or on its predicate. Both are text: 'p(a,b)' has the topic 'p/2'.
topic(_, Atom, Atom).
topic(R, Atom, Topic) :-
    R:has_predicates,
    atom_codes(Atom, Codes),
    once(( append(Name, [0'(|Inside], Codes), phrase(arguments(1, 1, Arity), Inside)
         ; Name = Codes, Arity = 0
         )),
    format(atom(Topic), "~s/~d", [Name, Arity]).

% Counts the commas that are outside strings and inner brackets.
arguments(0, Count, Count) --> !.
arguments(Depth, Count0, Count) --> "\"", !, quoted, arguments(Depth, Count0, Count).
arguments(1, Count0, Count) --> ",", !, { Count1 is Count0 + 1 }, arguments(1, Count1, Count).
arguments(Depth0, Count0, Count) -->
    [Code],
    { ( Code == 0'( -> Depth is Depth0 + 1 ; Code == 0') -> Depth is Depth0 - 1 ; Depth = Depth0 ) },
    arguments(Depth, Count0, Count).

quoted --> "\"", !.
quoted --> ( "\\" -> [_] ; [_] ), quoted.

%!  owed(+R, +X, ?Asker, ?Sentence) is nondet.
%
%   True when X owes Asker an answer on Sentence: it is a maximal question from
%   Asker to X, and the two do not yet share it. The oldest comes first.

owed(R, X, Asker, Atom:Value) :-
    R:asked(Atom, Asker, X, Value, _),
    \+ ( R:asked(Atom, Asker, X, Other, _), Other \== Value, below(Value, Other) ),
    \+ shared(R, X, Asker, Atom:Value).

%!  open_question(+R, ?Asker, ?X, ?Sentence) is nondet.
%
%   True when X owes Sentence to Asker and has not stated its ignorance of it.

open_question(R, Asker, X, Atom:Value) :-
    R:pending(Atom, Asker, X, Value).

%!  question_rank(+R, +Asker, +X, +Sentence, -Rank) is semidet.
%
%   True when Rank sorts this question by its asker's place among the parties,
%   and then oldest first.

question_rank(R, Asker, X, Atom:Value, Seat-Number) :-
    R:party(Asker, Seat),
    once(R:asked(Atom, Asker, X, Value, Number)).

%!  askable(+R, +X, ?Z, +Sentence) is nondet.
%
%   True when X may ask Z about Sentence: X has not asked Z as much before, the
%   two do not share it, and it is within the expertise of Z.

askable(R, X, Z, Sentence) :-
    party(R, Z),
    \+ objection(R, move(X, Z, question, Sentence), _).

%!  advances(+R, +X, +Asker, +Question, +Value) is semidet.
%
%   True when Value holds some of the evidence that Question asks for, and X and
%   Asker do not yet share that evidence.

advances(R, X, Asker, Atom:Wanted, Value) :-
    meet(Value, Wanted, Part),
    \+ shared(R, X, Asker, Atom:Part).

%!  answer_role(+R, +X, +Asker, +Sentence, -Role) is semidet.
%
%   True when Sentence, stated by X, gives Asker something new that it asked
%   for. Role is the most specific of Definitions 3.2 to 3.4.

answer_role(R, X, Asker, Atom:Value, Role) :-
    once(( R:asked(Atom, Asker, X, Wanted, _), advances(R, X, Asker, Atom:Wanted, Value) )),
    (   owed(R, X, Asker, Atom:Value)
    ->  Role = 'minimal answer'
    ;   asked(R, Asker, X, Atom:Value)
    ->  Role = 'partial answer'
    ;   Role = 'over-informative answer'
    ).

%!  objection(+R, +Move, -Reason) is semidet.
%
%   True when the records alone show that Move is illegal.

objection(R, move(X, Y, Act, Sentence), Reason) :-
    once(breach(Act, R, X, Y, Sentence, Reason)).

breach(_, _, X, X, _, to_itself).
breach(_, _, _, _, _:0~0, says_nothing).
breach(question, R, _, Y, S, beyond_expertise) :- \+ within_expertise(R, Y, S).
breach(question, R, X, Y, S, not_fresh)        :- asked(R, X, Y, S).
breach(_, R, X, Y, S, already_shared)          :- shared(R, X, Y, S).
breach(belief, R, X, Y, S, not_asked_for)      :- \+ answer_role(R, X, Y, S, _).
breach(ignorance, R, X, Y, S, not_owed)        :- \+ owed(R, X, Y, S).
breach(ignorance, R, X, Y, S, already_stated)  :- ignorant(R, X, Y, S).
