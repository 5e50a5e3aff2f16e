% Sesame Street, from Lebbink, Witteman and Meyer (section 4).
% p: Elmo can play outside.   r: it rains.   c: Grover wears a raincoat.

declare agent elmo:
declare desires: p : t.  p : f.
declare expertise:              % Nobody asks Elmo anything.

declare agent oscar:
declare evidence:
p : f :- r : t.
p : t :- r : f.
p : 0~0.5 :- r : 0.5~0.
p : 0.5~0 :- r : 0~0.5.
r : t :- c : t.
declare expertise: p : i.

declare agent tv:
declare evidence:  r : 0~0.5.
declare expertise: r : f.

declare agent grover:
declare evidence:  c : t.
declare expertise: c : t.
