% A Prolog module that asks two ASP modules (section 3 of the paper).
:- module(p1, []).
:- use_module(q1).
:- use_module(q2).

p :- q1:r.
s :- q2:a.
t :- q2:model(X), X:a.
v :- q1:assert(s), q1:r.
