% The baseline: a plain meta-encoding of flat ABA, by the method of Lehtonen, Wallner and
% Jarvisalo's ASPforABA, which won the competition's ABA track in 2023.
%
% Input   assumption(A), contrary(A,C), head(R,H), body(R,B); the constant `semantics`
% Output  in(A)   the extension holds A
#const semantics = admissible.
#defined body/2.

{ in(A) } :- assumption(A).

% The extension does not attack itself.
derived(A) :- in(A).
derived(H) :- head(R,H), derived(B) : body(R,B).
attacked(A) :- contrary(A,C), derived(C).
:- in(A), attacked(A).

% A stable one attacks all else.
:- semantics = stable, assumption(A), not in(A), not attacked(A).

% Otherwise, what it leaves unattacked does not attack it.
alive(A) :- semantics != stable, assumption(A), not attacked(A).
alive(H) :- semantics != stable, head(R,H), alive(B) : body(R,B).
:- in(A), contrary(A,C), alive(C).

#show in/1.
