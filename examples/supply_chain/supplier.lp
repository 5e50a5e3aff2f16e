% A supplier of bolts. Its plans say what it can offer, and its issues what each offer is worth.

declare beliefs:
in_stock(bolts).
list_price(115).  list_price(105).  list_price(85).
slot(20).  slot(15).

declare aims:
sell(bolts).

declare plans:
sell(Item) if in_stock(Item) by quote, schedule  score 1.
sell(Item) if in_stock(Item) by price(118), lead(22), warranty(9).
quote      if list_price(P)  by price(P).
schedule   if slot(Days)     by lead(Days).
price(P).  lead(Days).  warranty(Months).

declare issues:
price    : real 80..120, up,   weight 0.6, limit 90, aspiration 108.
lead     : real 5..25,   up,   weight 0.3, limit 8,  aspiration 18.
warranty : real 0..24,   down, weight 0.1, limit 12, aspiration 6, default 0.

declare tactics:
strategy(lpcm).
threshold(0.005).
