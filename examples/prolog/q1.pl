:- asp_module.

r :- not s.
h.
