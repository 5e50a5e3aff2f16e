% A software vendor, whose discounts follow an approval policy.
% A goal is a price in euros for one seat and one year.
declare pr:
list_price(120).
offered(120;108;96;84).
discount(P, 100 * (L - P) / L) :- offered(P), list_price(L).

% Sales may give 10%. More takes a manager, and nobody may give over 25%.
approved(P) :- discount(P,D), D <= 10.
approved(P) :- offered(P), manager_agrees.
manager_agrees :- seats(N), N >= 200.
manager_agrees :- term(Y), Y >= 3, reference_customer.
:- price(P), discount(P,D), D > 25.
:- 2 { price(P) : offered(P) }.

hosted(eu).
uptime(995).                       % in tenths of a percent
-uptime(999).

declare pa:
quote: price(P) :- approved(P), pick(P).
choose: 1 { pick(P) : offered(P) } 1.

declare hypotheses:
seats(50). seats(200). term(3). reference_customer.

declare goal:
price(120). price(108). price(96). price(84).
prefer(price(120),price(108)). prefer(price(108),price(96)). prefer(price(96),price(84)).

declare public:
hosted/1. uptime/1.

declare phrases:
price(P): "{P} euros a seat".
seats(N): "the customer takes {N} seats".
term(Y): "the customer signs for {Y} years".
reference_customer: "the customer may be named as a reference".
hosted(eu): "the data stays in the EU".
uptime(999): "uptime is 99.9%".
