% A buyer who takes only a good camera, and would rather have product B, which is cheaper.
declare agent buyer:
declare pr:
cash.
:- productA, productB.

declare pa:
n1: productB :- qualityB.
n2: productA :- qualityA.

declare hypotheses: qualityA. qualityB.
declare goal:       productA. productB. prefer(productB,productA).
