% An insurer that takes a theft from a shed for carelessness, until it learns better.
declare arguments:
-covered :- kept_in_shed, careless.
kept_in_shed.
assumption(careless).
contrary(careless, break_in).
break_in :- lock_cut.

covered :- break_in, in_good_standing.
assumption(in_good_standing).

declare pa:
n1: voucher.
n2: payout :- covered.

declare hypotheses: lock_cut.
declare goal:       voucher. payout. prefer(voucher, payout).
declare doubt:      lock_cut : 0.7 ask police.

% All else stays private, such as in_good_standing.
declare public: covered. kept_in_shed. careless. break_in. lock_cut.

declare issues: sum : integer 0..1200, down.
declare rules:
:- deal(sum,S), S > 0, not covered.
:- deal(sum,S), S > 1000.
