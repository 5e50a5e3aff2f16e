% A statement about every set of assumptions, by saturation (Eiter and Gottlob, "On the computational
% cost of disjunctive logic programming"). aba_defence.lp and aba_maximal.lp build on this.
%
% Input   assumption/1, contrary/2, head/2, body/2   as for aba.lp
%         bar/1, bar/2, below/2                      as in aba_general.lp
%         harmless        the set that is guessed here is no counterexample. Its rules may use the
%                         outputs, but not under `not`
% Output  has(A), lacks(A)   whether the set holds the assumption A
%         spares(A)          it derives no contrary of A over the bar of A
%
% There is an answer set only if every set is harmless.
#defined below/2.

has(A) ; lacks(A) :- assumption(A).

% A harmless guess grows to hold everything, so it is a minimal model only if all guesses are so.
has(A) :- assumption(A), harmless.
lacks(A) :- assumption(A), harmless.
:- not harmless.

% What the set does not derive has to be derived too, since `not` is of no use here. A cycle of
% rules is unrolled for that, into as many rounds as it has sentences.
sentence(S) :- assumption(S).
sentence(S) :- contrary(_,S).
sentence(S) :- head(_,S).
sentence(S) :- body(_,S).
depends(H,B) :- head(R,H), body(R,B).
depends(H,C) :- depends(H,B), head(R,B), body(R,C).
loops(R,B) :- head(R,H), body(R,B), depends(B,H).
last(S,N) :- sentence(S), N = #count { T : depends(S,T), depends(T,S) }.
round(S,0..N) :- last(S,N).

no_leaf(Bar,S) :- bar(Bar), sentence(S), not assumption(S).
no_leaf(Bar,A) :- bar(Bar), lacks(A).
no_leaf(Bar,A) :- below(A,Bar).

blocked(Bar,R,K) :- head(R,H), round(H,K), body(R,B), not loops(R,B), underived(Bar,B).
blocked(Bar,R,0) :- bar(Bar), loops(R,_).
blocked(Bar,R,K+1) :- loops(R,B), underived(Bar,B,K), round(B,K+1).

underived(Bar,S,K) :- no_leaf(Bar,S), round(S,K), blocked(Bar,R,K) : head(R,S).
underived(Bar,S) :- underived(Bar,S,N), last(S,N).

spares(A) :- bar(A,Bar), underived(Bar,C) : contrary(A,C).
