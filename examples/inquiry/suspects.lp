% A detective asks a laboratory and a neighbour about three suspects.
declare agent detective:
declare pr:        suspect(adams; baker; clark).
declare desires:   guilty(S) : i :- suspect(S).
declare evidence:
guilty(S) : 0.6~0 :- prints(S) : t, suspect(S).
guilty(S) : 0.9~0 :- prints(S) : t, seen(S) : 0.5~0, suspect(S).
guilty(S) : 0~0.8 :- seen(S) : f, suspect(S).
declare expertise:

declare agent laboratory:
declare evidence:  prints(adams; baker) : t.  prints(clark) : f.
declare expertise: prints/1.

declare agent neighbour:
declare evidence:  seen(adams) : 0.5~0.  seen(baker) : f.
declare expertise: seen/1.
