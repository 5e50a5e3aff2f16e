% A hospital that needs 50 seats, has 5,000 euros a year, and must keep its data in the EU.
declare pr:
seats(50).
-seats(200).
budget(5000).
offered(120;108;96;84).
affordable(P) :- offered(P), seats(N), budget(B), N * P <= B.
:- price(_), not hosted(eu).
:- 2 { price(P) : offered(P) }.

% It can commit to these, if that is what a deal takes.
term(3).
reference_customer.

declare pa:
buy: 1 { price(P) : affordable(P) } 1.

declare hypotheses:
hosted(eu).

declare goal:
price(84). price(96). price(108). price(120).
prefer(price(84),price(96)). prefer(price(96),price(108)). prefer(price(108),price(120)).

declare public:
seats/1. term/1. reference_customer.
