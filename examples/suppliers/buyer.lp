% A buyer orders one part from each supplier. All its orders share one budget.
declare inputs:
parts(part : text, units : integer, worth : decimal).
part   : in parts.
budget : decimal.

declare issues:
price  : decimal 0.01..worth, down.
rebate : {0, 2, 4}.
days   : {0, 30, 60}.
minimize spend.

declare rules:
worth(W)   :- part(K), parts(K, _, W).
invoice(N * P) :- part(K), parts(K, N, _), deal(price, P).

% The rebate is a percentage, paid back at the end of the year. A month of credit is worth 0.9%.
spend(T * (1 - R / 100.0 - 0.0003 * D)) :- invoice(T), deal(rebate, R), deal(days, D).

declare commitments:
budget: :- budget(B), #sum { N * P, W : deal(W, price, P), deal(W, part, K), parts(K, N, _) } > B.
