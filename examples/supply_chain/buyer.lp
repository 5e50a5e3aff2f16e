% A factory that needs bolts soon, and has seen the supplier's list price.

declare beliefs:
budget(88).  budget(96).
needed_in(8).  needed_in(12).

declare aims:
buy(bolts).

declare plans:
buy(Item) by bid, schedule  score 1.
buy(Item) by price(90), lead(9), warranty(12).
bid       if budget(P)       by price(P).
schedule  if needed_in(Days) by lead(Days).
price(P).  lead(Days).  warranty(Months).

declare acquaintances:
intends(supplier, price(115)).

declare conflicts:
:- intend(price(P)), intends(Other, price(Q)), P != Q.

declare issues:
price    : real 80..120, down, weight 0.3, limit 112, aspiration 94.
lead     : real 5..25,   down, weight 0.5, limit 16,  aspiration 10.
warranty : real 0..24,   up,   weight 0.2, limit 0,   aspiration 6, default 0.

declare tactics:
strategy(lpcm).
threshold(0.005).
