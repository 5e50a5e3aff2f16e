% A camera seller who wants to be rid of product B, knows that it is poor, and may say otherwise.
declare pr:
qualityA.
-qualityB.
:- productA, productB.

declare pa:
n1: productB :- cash.
n2: productA.

declare lying:      qualityB.
declare hypotheses: cash.
declare goal:       productA. productB. prefer(productB,productA).
