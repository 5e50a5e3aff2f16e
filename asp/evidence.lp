% The closure of a complete multi-valued theory: Definition 2.4 of Lebbink, Witteman and Meyer,
% "Dialogue Games for Inconsistent and Biased Information". There is one answer set.
%
% Input   concludes(R,A,For,Against)   the fact or rule R gives the atom A at least this evidence
%         premise(R,A,For,Against)     R fires only if A has at least this evidence
%         rank(Degree,N)               the degrees, which are strings, in rising order; "0" is one
% Output  value(A,For,Against)         the evidence on A, if it has any
#defined concludes/4.
#defined premise/4.

% Each side of a value is joined and compared on its own.
gives(R,A,for,N) :- concludes(R,A,D,_), rank(D,N).
gives(R,A,against,N) :- concludes(R,A,_,D), rank(D,N).
needs(R,A,for,N) :- premise(R,A,D,_), rank(D,N), D != "0".
needs(R,A,against,N) :- premise(R,A,_,D), rank(D,N), D != "0".

% A rule fires when the theory contains its premises. It contains all that is below what it has.
fires(R) :- concludes(R,_,_,_), contains(A,Side,N) : needs(R,A,Side,N).
has(A,Side,N) :- fires(R), gives(R,A,Side,N).
contains(A,Side,N) :- has(A,Side,M), needs(_,A,Side,N), N <= M.

% An atom's value is the join of all that it has.
exceeded(A,Side,N) :- has(A,Side,N), has(A,Side,M), N < M.
most(A,Side,D) :- has(A,Side,N), not exceeded(A,Side,N), rank(D,N).
value(A,For,Against) :- most(A,for,For), most(A,against,Against), (For,Against) != ("0","0").

#show value/3.
