% A move in a debate: the fewest statements that make the speaker the winner, under the grounded
% semantics of all that is then on the table (Fan and Toni, "A general framework for sound
% assumption-based argumentation dialogues").
%
% Input   assumption(N,A)    statement N makes A an assumption
%         contrary(N,A,C)    statement N makes C a contrary of A
%         head(N,S)          statement N is a rule for S,
%         body(N,P)          with the premise P
%         own(N)             the speaker may say N; any other statement is on the table
%         prove(S)           the speaker is the proponent of S,
%         refute(S)          or its opponent
%         looping(S)         S may depend on itself through rules alone
%         loop(S,T)          T is on a loop with S, or is S; given for none, some or all such S
% Output  say(N)             the move has statement N
%
% Without loop(S,_), an answer set may hold more than the grounded extension, but never less. That
% is exact for the opponent. For the proponent it is exact once each looping sentence that the
% table mentions has loop(S,_), which is costly for a large loop and so is added on demand.
#defined assumption/2.
#defined contrary/3.
#defined head/2.
#defined body/2.
#defined own/1.
#defined prove/1.
#defined refute/1.
#defined looping/1.
#defined loop/2.

% The table holds what was said before, and what is said now.
{ say(N) } :- own(N).
statement(N) :- assumption(N,_).
statement(N) :- contrary(N,_,_).
statement(N) :- head(N,_).
said(N) :- say(N).
said(N) :- statement(N), not own(N).
assumed(A) :- assumption(N,A), said(N).

% It stays flat, and only an assumption has a contrary.
:- assumed(A), head(N,A), said(N).
:- contrary(N,A,_), said(N), not assumed(A).

% The extension holds an assumption when every contrary of it has failed, and derives what follows.
answered(N) :- contrary(N,_,_), not said(N).
answered(N) :- contrary(N,_,C), fails(C).
accepted(A) :- assumed(A), answered(N) : contrary(N,A,_).
accepted(S) :- head(N,S), said(N), accepted(P) : body(N,P).
defeated(A) :- contrary(N,A,C), said(N), accepted(C).

% A way to get a sentence is blocked if it was not said, or needs what is defeated or has failed.
way(N,S) :- assumption(N,S).
way(N,S) :- head(N,S).
blocked(N) :- way(N,_), not said(N).
blocked(N) :- assumption(N,A), defeated(A).
blocked(N) :- body(N,P), fails(P).

% A sentence fails when all ways to get it are blocked.
needed(S) :- contrary(_,_,S).
needed(S) :- body(_,S).
fails(S) :- needed(S), blocked(N) : way(N,S).

% On a loop, it also fails with a set of sentences that could only be got from each other.
{ with(S,T) } :- loop(S,T).
with(S,S) :- loop(S,S).
barren(S,N) :- loop(S,T), way(N,T), not with(S,T).
barren(S,N) :- loop(S,T), way(N,T), blocked(N).
barren(S,N) :- loop(S,T), way(N,T), body(N,P), with(S,P).
fails(S) :- loop(S,S), barren(S,N) : loop(S,T), way(N,T).

% If its loop is not given, it fails when the undefeated assumptions do not derive it.
possible(A) :- assumed(A), not defeated(A).
possible(S) :- head(N,S), said(N), possible(P) : body(N,P).
fails(S) :- looping(S), not loop(S,S), not possible(S).

% These follow from the rest. They spare the solver from trying every such set.
:- fails(S), possible(S).
:- accepted(S), not possible(S).
:- with(S,T), T != S, possible(T).

% The speaker is winning, with as little said as will do.
:- prove(S), not accepted(S).
:- refute(S), accepted(S).
#minimize { 1,N : say(N) }.

#show say/1.
