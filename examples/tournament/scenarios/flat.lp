% A lease. The two sides care about different things, so there is much to gain by trading.
declare agent landlord:
declare issues:
rent      : integer 900..1100, up, weight 3.
term      : {six_months = 0, one_year = 0.6, two_years = 1}, weight 4.
pets      : {none = 1, cat = 0.8, dog = 0.1}, weight 1.
furniture : {none = 1, basic = 0.6, full = 0}, weight 2.
reservation 0.3.

declare agent tenant:
declare issues:
rent      : integer 900..1100, down, weight 3.
term      : {six_months = 1, one_year = 0.8, two_years = 0.3}, weight 1.
pets      : {none = 0, cat = 0.7, dog = 1}, weight 4.
furniture : {none = 0, basic = 0.8, full = 1}, weight 2.
reservation 0.3.
