:- module(policy_simple, []).

/** <module> The simple policy: ask everyone in turn, and give no reasons

Section 4.1 of Hussain and Toni, "On the benefits of argumentation for negotiation". Each rule is
rule(Name, Incoming, Preconditions, Outgoing, Revisions), and the first that applies is used.
Rule 1 is in reallocation_agent.pl.
*/

assumption(asm(can_give(Y, R)), [cannot_give(Y, R)]).

% Sending a request.
rule(2,
     none,
     [this_agent(X), committed(X, R), asm(not_awaiting(X)), is_agent(Y), asm(can_give(Y, R))],
     tell(X, Y, request(R, [])),
     [+awaiting(X, Y, R), +announced(R)]).

% Receiving and responding to a request.
rule(3,
     tell(Y, X, request(R, _)),
     [this_agent(X), has(X, R), not_needs(X, R)],
     tell(X, Y, accept(R)),
     [-has(X, R)]).

rule(4,
     tell(Y, X, request(R, _)),
     [this_agent(X), not_has(X, R)],
     tell(X, Y, refuse(R, [])),
     []).

rule(5,
     tell(Y, X, request(R, _)),
     [this_agent(X), needs(X, R)],
     tell(X, Y, refuse(R, [])),
     [+announced(R)]).

% Receiving a response. Unlike the paper's rule 6, this one deletes every belief about who holds R,
% so that an initial belief in a former holder does not survive.
rule(6,
     tell(Y, X, accept(R)),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [-has(_, R), +has(X, R), -awaiting(X, Y, R), -committed(X, R)]).

rule(7,
     tell(Y, X, refuse(R, _)),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [+cannot_give(Y, R), -awaiting(X, Y, R)]).
