% Somebody whose bicycle was stolen, and who does not know which facts matter.
declare pr: lock_cut. bought_in_may.
declare pa: n1: payout :- covered.

declare hypotheses: covered.
declare goal:       payout.

declare issues: sum : integer 0..1200, up, limit 600.
