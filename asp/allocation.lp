% The best way to hand out single-copy resources among agents with alternative plans.
%
% Input   holds(A,R)    agent A holds resource R at the start
%         plan(A,P)     A has a plan P; plans are numbered from 0, the most preferred
%         uses(A,P,R)   that plan uses R
% Output  follows(A,P)  A is given all that its plan P uses
#defined holds/2.
#defined plan/2.
#defined uses/3.

% A plan is out of reach if it uses something that nobody holds.
exists(R) :- holds(_,R).
out_of_reach(A,P) :- uses(A,P,R), not exists(R).

% Each agent follows at most one plan.
agent(A) :- plan(A,_).
{ follows(A,P) : plan(A,P), not out_of_reach(A,P) } 1 :- agent(A).
satisfied(A) :- follows(A,_).

% No resource serves two agents.
gets(A,R) :- follows(A,P), uses(A,P,R).
:- exists(R), 2 { gets(A,R) }.

% As many agents as possible are satisfied, and then by plans as early as possible.
#minimize { 1@2,A : agent(A), not satisfied(A); P@1,A : follows(A,P) }.

#show follows/2.
