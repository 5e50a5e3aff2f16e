:- module(bilattice,
          [ op(150, xfx, ~),
            below/2,
            join/3,
            meet/3
          ]).
:- set_module(class(library)).

/** <module> The knowledge order on evidence

A value For~Against is the evidence for and against an atom, as two exact
numbers from 0 to 1. See Definition 2.2 of Lebbink, Witteman and Meyer,
"Dialogue Games for Inconsistent and Biased Information". The bilattice's other
order, the truth order, is left out because the dialogue game does not use it.
*/

%!  below(+Value1, +Value2) is semidet.
%
%   True when Value2 has at least the evidence of Value1, both for and against.

below(For1~Against1, For2~Against2) :-
    For1 =< For2,
    Against1 =< Against2.

%!  join(+Value1, +Value2, -Value) is det.
%
%   True when Value is the evidence of both together.

join(For1~Against1, For2~Against2, For~Against) :-
    For is max(For1, For2),
    Against is max(Against1, Against2).

%!  meet(+Value1, +Value2, -Value) is det.
%
%   True when Value is the evidence that Value1 and Value2 have in common.

meet(For1~Against1, For2~Against2, For~Against) :-
    For is min(For1, For2),
    Against is min(Against1, Against2).
