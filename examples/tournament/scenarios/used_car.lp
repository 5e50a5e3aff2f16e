% Nearly all of this is the price, so one side's gain is mostly the other's loss.
declare agent dealer:
declare issues:
price    : real 6000..9000, up, weight 8, limit 6500.
warranty : {none = 1, one_year = 0.5, two_years = 0}, weight 1.
tyres    : {worn = 1, new = 0}, weight 1.

declare agent driver:
declare issues:
price    : real 6000..9000, down, weight 7, limit 8500.
warranty : {none = 0, one_year = 0.7, two_years = 1}, weight 2.
tyres    : {worn = 0, new = 1}, weight 1.
