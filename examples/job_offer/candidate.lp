% A candidate who will go down to 80,000, for remote work and a prospect of promotion.
declare pr:
work_permit.
years(5).
degree(masters).
-skill(rust).
:- salary(80), salary(90).

declare pa:
top: salary(90).
flexible: salary(80) :- remote_days(N), N >= 2, promotion_in_a_year.

declare hypotheses:
remote_days(2). remote_days(4). promotion_in_a_year.

declare goal:
salary(90). salary(80).
prefer(salary(90),salary(80)).

declare public:
work_permit. years/1. degree/1. skill/1.
