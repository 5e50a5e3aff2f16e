% The abducibles of Example 9. Its rules are in pr.lp.
n1: p :- not r.
n2: q :- not r.
