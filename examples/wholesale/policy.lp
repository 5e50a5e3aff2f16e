% A wholesaler of bicycle parts quotes a price for each line of an order.
declare inputs:
catalogue(sku : text, list : decimal, cost : decimal).
order(sku : text, units : integer).
today      : date, default today.
manager_ok : approval.

declare issues:
price(S) : decimal 0.01..L, up :- order(S, _), catalogue(S, L, _).
days     : {0, 30, 60}.
delivery : date earliest..latest, requested.
maximize profit.

declare rules:
earliest(D + 3) :- today(D).
latest(D + 90)  :- today(D).

line_total(S, N * P) :- order(S, N), deal(price(S), P).
invoice(T) :- T = #sum { N * P, S : order(S, N), deal(price(S), P) }.
at_list(T) :- T = #sum { N * L, S : order(S, N), catalogue(S, L, _) }.
goods(T)   :- T = #sum { N * C, S : order(S, N), catalogue(S, _, C) }.
freight(90) :- deal(delivery, D), today(T), D - T <= 10.
freight(25) :- deal(delivery, D), today(T), D - T > 10.

% A month of credit costs 1.2% of the invoice.
profit(T * (1 - 0.0004 * N) - G - F) :- invoice(T), deal(days, N), goods(G), freight(F).

each_line: :- deal(price(S), P), catalogue(S, _, C), P < C * 1.08.
discount:  :- invoice(T), at_list(L), T < L * 0.82, not manager_ok.
credit:    :- deal(days, 60), invoice(T), T > 20000.

declare reasons:
credit: "An invoice over $20,000 is due within 30 days".

declare properties:
covers_the_goods: :- invoice(T), goods(G), T <= G.

declare quote:
vendor "Harbour Cycle Parts".
currency "USD".
amount invoice.

order(units)    : "Quantity", shown.
catalogue(list) : "List price", money, shown.
price           : "Unit price", money.
line_total      : "Amount", money, shown.
days            : "Payment".
days(0)         : "on delivery".
days(30)        : "within 30 days".
days(60)        : "within 60 days".
delivery        : "Delivery".
at_list         : "Total at list price", money, shown.
invoice         : "Order total".
manager_ok      : "A manager's approval".
