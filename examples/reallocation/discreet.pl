% A third policy. An agent says when it keeps a resource, but passes on nothing about others.
fact(kept(_Resource)).

assumption(asm(free(R)),        [kept(R)]).
assumption(asm(can_give(Y, R)), [cannot_give(Y, R)]).

rule(ask,
     none,
     [this_agent(X), committed(X, R), asm(not_awaiting(X)), asm(free(R)),
      is_agent(Y), asm(can_give(Y, R))],
     tell(X, Y, request(R, [])),
     [+awaiting(X, Y, R), +announced(R)]).

rule(give,
     tell(Y, X, request(R, _)),
     [has(X, R), not_needs(X, R)],
     tell(X, Y, accept(R)),
     [-has(X, R)]).

rule(keep,
     tell(Y, X, request(R, _)),
     [has(X, R)],
     tell(X, Y, refuse(R, [has(X, R), needs(X, R)])),
     [+announced(R)]).

rule(lack,
     tell(Y, X, request(R, _)),
     [],
     tell(X, Y, refuse(R, [])),
     []).

rule(take,
     tell(Y, X, accept(R)),
     [],
     none,
     [-has(_, R), +has(X, R), -awaiting(X, Y, R), -committed(X, R)]).

rule(stop_asking,
     tell(Y, X, refuse(R, [has(Y, R), needs(Y, R)])),
     [],
     none,
     [+kept(R), -awaiting(X, Y, R)]).

rule(ask_another,
     tell(Y, X, refuse(R, _)),
     [],
     none,
     [+cannot_give(Y, R), -awaiting(X, Y, R)]).

rule(ask_again,
     tell(Y, _, withdraw(R)),
     [],
     none,
     [-kept(R), -cannot_give(Y, R), -needs(Y, R)]).
