% Each supplier has its own costs, and pays its own interest on what it is owed.
declare inputs:
list : decimal.  cost : decimal.  daily_interest : decimal.

declare issues:
price  : decimal 0.01..list, up.
rebate : {0, 2, 4}.
days   : {0, 30, 60}.
maximize margin.
reservation 0.

declare rules:
% A rebate is paid in goods, which cost the supplier less than they are worth to the buyer.
margin(P * (1 - R / 130.0 - I * D) - C) :-
    deal(price, P), deal(rebate, R), deal(days, D), daily_interest(I), cost(C).
