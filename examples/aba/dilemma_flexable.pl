% Assumptions a and b defeat each other, and either one derives r.
asm(a).
asm(b).
contrary(a,q).
contrary(b,p).
rule(p,[a]).
rule(q,[b]).
rule(r,[a]).
rule(r,[b]).
goal(r).
