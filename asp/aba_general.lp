% Attacks in assumption-based argumentation with preferences (Cyras and Toni, "ABA+: assumption-based
% argumentation with preferences"), and where an assumption may head a rule (Bondarenko, Dung,
% Kowalski and Toni, "An abstract, argumentation-theoretic approach to default reasoning").
%
% Input   assumption/1, contrary/2, head/2, body/2   as for aba.lp
%         prefer(A,B)     the assumption A is better than B
%         semantics       a constant; only `stable` changes anything here
%         rival(W,T)      W names a further set, which is tried as an attacker of the set T
% Output  in(A)           the candidate holds the assumption A
%         threatens(W,T)  the rival W attacks T, and the candidate does not attack W
%
% Each answer set has a candidate that is closed and does not attack itself. It is admissible if no
% rival at all can threaten it, which is harder than NP. negolog looks for one with a second solver,
% and aba_defence.lp has plain clingo try them all.
#const semantics = admissible.
#defined assumption/1.
#defined contrary/2.
#defined head/2.
#defined body/2.
#defined prefer/2.
#defined rival/2.

% The order is transitive.
worse(B,A) :- prefer(A,B).
worse(C,A) :- worse(B,A), prefer(B,C).

% A deduction against an assumption has a bar to clear: no leaf may be worse than that assumption.
% Those that are better than nothing share the bar `none`.
bar(A,than(A)) :- prefer(A,_).
bar(A,none) :- assumption(A), not prefer(A,_).
bar(none).
bar(Bar) :- bar(_,Bar).
below(B,than(A)) :- worse(B,A).

% Sets have names: `in` for the candidate, only(A) for one assumption alone, and the rivals.
{ in(A) } :- assumption(A).
holds(in,A) :- in(A).
holds(only(A),A) :- assumption(A).
{ holds(W,A) } :- rival(W,_), assumption(A).
set(in).
set(W) :- rival(W,_).

% The deductions that matter. Those from only(A) do so only if they can be turned against it.
tries(W,Bar) :- set(W), bar(Bar).
tries(only(A),none) :- prefer(_,A).

% A set derives a sentence over a bar if a deduction has all its leaves in the set, and none below.
derives(W,Bar,A) :- tries(W,Bar), holds(W,A), not below(A,Bar).
derives(W,Bar,H) :- fires(W,Bar,R), head(R,H).
fires(W,Bar,R) :- tries(W,Bar), head(R,_), derives(W,Bar,B) : body(R,B).

% It derives a sentence under a bar if a deduction has all its leaves in the set, and one below.
under(W,Bar,A) :- holds(W,A), below(A,Bar).
under(W,Bar,H) :- under(W,Bar,B), step(W,B,H).
step(W,B,H) :- fires(W,none,R), head(R,H), body(R,B).

% A set beats an assumption, or yields to it, when it derives a contrary over or under the bar.
beats(W,A) :- contrary(A,C), bar(A,Bar), derives(W,Bar,C).
yields(W,A) :- contrary(A,C), bar(A,Bar), under(W,Bar,C).

% The pairs of sets that are compared.
versus(in,in).
versus(in,only(A)) :- assumption(A), semantics = stable.
versus(in,W) :- rival(W,_).
versus(W,T) :- rival(W,T).

% V attacks W if V beats a member of W (a normal attack), or W yields to one of V (a reverse attack).
attacks(V,W) :- versus(V,W), beats(V,A), holds(W,A).
attacks(V,W) :- versus(V,W), yields(W,A), holds(V,A).

% The candidate and the rivals are closed: each holds every assumption that it derives.
:- derives(in,none,A), assumption(A), not in(A).
:- rival(W,_), derives(W,none,A), assumption(A), not holds(W,A).

% The candidate does not attack itself.
:- attacks(in,in).

% Stable: it attacks each assumption outside it.
:- assumption(A), not in(A), not attacks(in,only(A)), semantics = stable.

% It defends a set that no rival can threaten.
threatens(W,T) :- rival(W,T), attacks(W,T), not attacks(in,W).

#show in/1.
