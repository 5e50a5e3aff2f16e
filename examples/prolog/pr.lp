% The rules of Example 9. Its abducibles are in pa.lp.
prefer(n1,n2).
s.
:- not p, not q.
