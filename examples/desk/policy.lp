% What a software vendor's sales desk may sign. Prices are for one seat and one month.
declare inputs:
price_list(sku : text, list : decimal, cost : decimal).
sku          : in price_list.
segment      : {smb, enterprise}.
today        : date 2026-10-01..2027-03-31.
credit_hold  : boolean, default false.
cfo_approved : approval.

declare issues:
price : decimal 0.01..list, up.
seats : integer 1..50000, requested.
term  : {12, 24, 36}.
pay   : {net60, net30, upfront}.
maximize profit.

declare hypotheses: nonprofit.

declare rules:
list(L) :- sku(S), price_list(S, L, _).
cost(C) :- sku(S), price_list(S, _, C).
total(P * N * T) :- deal(price, P), deal(seats, N), deal(term, T).
share_off(1 - P / L) :- deal(price, P), list(L).

% Waiting for the money costs a share of it.
credit_cost(upfront, 0.00).  credit_cost(net30, 0.02).  credit_cost(net60, 0.04).
profit((P * (1 - F) - C) * N * T) :-
    deal(price, P), deal(seats, N), deal(term, T), deal(pay, W), credit_cost(W, F), cost(C).

% Discounts add up.
off(base, 0.05).
off(segment, 0.05) :- segment(enterprise).
off(volume, 0.08)  :- deal(seats, N), N >= 500.
off(term, 0.05)    :- deal(term, T), T >= 24.
off(upfront, 0.03) :- deal(pay, upfront).
off(charity, 0.20) :- nonprofit.
off(quarter, 0.04) :- today(D), D <= 2026-12-31, 2026-12-31 - D <= 14.
allowed(X) :- X = #sum { Share, Why : off(Why, Share) }.

discount: :- deal(price, P), list(L), allowed(X), P < L * (1 - X).
margin:   :- deal(price, P), cost(C), P < C * 1.25.
minimum:  :- total(V), V < 5000.
large:    :- total(V), V > 50000000, not cfo_approved.
credit:   :- credit_hold, not deal(pay, upfront).

% A customer hears these words. The other rules stay secret.
declare reasons:
minimum: "Our smallest contract is $5,000".
credit:  "This account has to pay up front".

% What no deal should ever be. The third is false, late in the quarter.
declare properties:
never_at_a_loss:   :- deal(price, P), cost(C), P <= C.
half_off_at_most:  :- share_off(S), S > 0.5.
small_firms_pay:   :- share_off(S), S > 0.15, segment(smb), not nonprofit, deal(seats, N), N < 500.
large_is_approved: :- total(V), V >= 50000000, not cfo_approved.

% How an offer is put to a customer, who sees no input or figure unless it is `shown`.
declare quote:
vendor "Northwind Software".
currency "USD".
summary "{sku}, {seats} × {price} × {term} = {total}, {pay}".
amount total.

sku   : "Product", shown.
list  : "List price", money, unit "a seat a month", shown.
price : "Price", money, unit "a seat a month".
seats : "Seats", unit "seat", plural "seats".
term  : "Term", unit "months".
pay   : "Payment".
total : "Contract total".
share_off        : "Discount off list", percent, shown.
price_list(list) : "List price", money, shown.

sku(crm)     : "CRM".
pay(net30)   : "net 30 days".
pay(net60)   : "net 60 days".
pay(upfront) : "paid up front".
segment(smb) : "Small business".
nonprofit    : "We are a registered nonprofit".
cfo_approved : "The CFO's approval".
