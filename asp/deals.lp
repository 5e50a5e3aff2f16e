% What makes two agents' supports an open deal: all cards are on the table.
%
% Input   hypothesis(A,L)  agent A, 1 or 2, may assume L of the other
%         holds(A,L)       A's support holds L
%         heard(A,L)       A has heard L
%         private(A,L)     the other agent may not speak of A's hypothesis L
%         disputable(A,L)  A's definite rules can conclude the opposite of its hypothesis L
% Output  open(L)          the agents are frank about the hypothesis L. A deal has all of them open;
%                          the choice lets a failure be traced to the ones that matter
%         secrecy          what is private stays so, as it does in a deal
#defined hypothesis/2.
#defined private/2.
#defined disputable/2.

% A hypothesis is a question with two answers.
answer(A,L,L;A,L,-L) :- hypothesis(A,L).
#external holds(1..2,X) : answer(_,_,X).
#external heard(A,X) : answer(A,_,X).

{ open(L) } :- hypothesis(A,L), not private(A,L).
{ secrecy }.

% An agent that knows a hypothesis to be false goes by that, whatever the other believes.
disputed(A,L) :- disputable(A,L), holds(A,-L), not heard(A,-L).

% Otherwise it hears the other's answer, and holds no answer that the other does not.
:- open(L), answer(A,L,X), holds(3-A,X), not heard(A,X), not disputed(A,L).
:- open(L), answer(A,L,X), holds(A,X), not holds(3-A,X), not disputed(A,L).

% What the other may not say is never heard, and so cannot be relied on.
:- secrecy, private(A,L), answer(A,L,X), heard(A,X).
:- secrecy, private(A,L), holds(A,L).
