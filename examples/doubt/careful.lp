% The buyer of trusting.lp, but it asks a reviewer before it believes that a camera is good.
declare agent buyer:
declare pr:
cash.
:- productA, productB.

declare pa:
n1: productB :- qualityB.
n2: productA :- qualityA.

declare hypotheses: qualityA. qualityB.
declare goal:       productA. productB. prefer(productB,productA).

declare doubt:
qualityA : 0.7 ask reviewer.
qualityB : 0.7 ask reviewer.
