:- module(policy_reasons, []).

/** <module> The reason-based policy: say why, and learn from what others say

Section 4.2 of Hussain and Toni, "On the benefits of argumentation for negotiation". Each rule is
rule(Name, Incoming, Preconditions, Outgoing, Revisions), and the first that applies is used.
Rule 1 is in reallocation_agent.pl.
*/

assumption(asm(goal_achievable(X)), [goal_unachievable(X)]).

inference(goal_unachievable(X), [needs(X, R), has(Y, R), Y \== X, needs(Y, R)]).

% Sending a request.
rule('1r',
     none,
     [this_agent(X), committed(X, R), asm(not_awaiting(X)), asm(goal_achievable(X)),
      is_agent(Y), asm(has(Y, R)), asm(not_needs(Y, R))],
     tell(X, Y, request(R, [needs(X, R), not_has(X, R)])),
     [+awaiting(X, Y, R), +announced(R)]).

% Receiving and responding to a request.
rule('2r',
     tell(Y, X, request(R, [needs(Y, R), not_has(Y, R)])),
     [this_agent(X), has(X, R), not_needs(X, R)],
     tell(X, Y, accept(R)),
     [+needs(Y, R), +has(Y, R), -not_has(Y, R), -has(X, R)]).

rule('3r',
     tell(Y, X, request(R, [needs(Y, R), not_has(Y, R)])),
     [this_agent(X), has(X, R), needs(X, R)],
     tell(X, Y, refuse(R, [has(X, R), needs(X, R)])),
     [+needs(Y, R), +not_has(Y, R), -has(Y, R), +announced(R)]).

rule('4r',
     tell(Y, X, request(R, [needs(Y, R), not_has(Y, R)])),
     [this_agent(X), not_has(X, R), has(Z, R), needs(Z, R), Z \== Y, Z \== X],
     tell(X, Y, refuse(R, [not_has(X, R), has(Z, R), needs(Z, R)])),
     [+needs(Y, R), +not_has(Y, R), -has(Y, R)]).

rule('5r',
     tell(Y, X, request(R, [needs(Y, R), not_has(Y, R)])),
     [asm(no_agent_has(R))],
     tell(X, Y, refuse(R, [asm(no_agent_has(R))])),
     [+needs(Y, R), +not_has(Y, R), -has(Y, R)]).

% Not in the paper. Without this rule, an agent that knows who holds R, but not that the holder
% needs it, would never answer.
rule('5r+',
     tell(Y, X, request(R, [needs(Y, R), not_has(Y, R)])),
     [this_agent(X), not_has(X, R)],
     tell(X, Y, refuse(R, [not_has(X, R)])),
     [+needs(Y, R), +not_has(Y, R), -has(Y, R)]).

% Receiving a response.
rule('6r',
     tell(Y, X, accept(R)),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [+has(X, R), +not_has(Y, R), -not_has(X, R), -has(Y, R),
      -awaiting(X, Y, R), -committed(X, R)]).

rule('7r',
     tell(Y, X, refuse(R, [has(Y, R), needs(Y, R)])),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [+has(Y, R), +needs(Y, R), -not_has(Y, R), -awaiting(X, Y, R)]).

rule('8r',
     tell(Y, X, refuse(R, [not_has(Y, R), has(Z, R), needs(Z, R)])),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [+not_has(Y, R), +has(Z, R), +needs(Z, R), -has(Y, R), -not_has(Z, R), -awaiting(X, Y, R)]).

rule('9r',
     tell(Y, X, refuse(R, [asm(no_agent_has(R))])),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [+not_has(Y, R), -has(Y, R), -awaiting(X, Y, R)]).

% The answer to 5r+, which is handled like 9r.
rule('9r+',
     tell(Y, X, refuse(R, [not_has(Y, R)])),
     [this_agent(X), awaiting(X, Y, R)],
     none,
     [+not_has(Y, R), -has(Y, R), -awaiting(X, Y, R)]).
