:- asp_module.
:- use_module(q1).

a :- not s.
s :- not a.
q :- q1:h.
