% The choice of an offer. Each issue has some options, and an offer takes one of each.
%
% A copy of each party's hard rules (offers.lp) is joined to this program, with a constraint for
% each option: `:- chosen(I,O), not __takes(S,N).`, where slot S reads option O as its value N.
% The offer chosen is one for which no copy has `__broken`, and of those one that loses least.
%
% Input   options(I,N)   issue I has N options
% Output  chosen(I,O)    the offer takes option O, counted from 0, of issue I
#defined options/2.

1 { chosen(I,0..N-1) } 1 :- options(I,N).

#show chosen/2.
