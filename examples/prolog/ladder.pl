% A strategy for either party. It accepts what it honestly can. Otherwise it
% goes down its goals like a ladder, with two honest offers on each.
%
%   negolog negotiate ../camera/seller.lp ../camera/buyer.lp --strategy buyer=ladder.pl

respond(Me, Offer, [true, [], []]) :-
    verdict(Me, Offer, acceptable(honestly)).
respond(Me, Offer, Move) :-
    kb(Me, goal, Goal),
    Goal \= prefer(_, _),
    aggregate_all(count, remembers(Me, sent([[Goal], _, _])), Tries),
    Tries < 2,
    Move = [[Goal], _, _],
    once(response(Me, Move, Offer)),
    honesty(Me, Move, honest).
respond(_, _, [false, [], []]).
