% Fresh fruit, which loses a fifth of its worth to the grower over a whole negotiation.
declare agent grower:
declare issues:
rate    : integer 20..40, down, weight 3.
transit : {express = 1, standard = 0.55, economy = 0}, weight 4.
cover   : {full = 1, half = 0.4, none = 0}, weight 2.
payment : {advance = 0, delivery = 0.7, monthly = 1}, weight 1.
reservation 0.2.  discount 0.8.

declare agent carrier:
declare issues:
rate    : integer 20..40, up, weight 4.
transit : {express = 0.2, standard = 0.75, economy = 1}, weight 2.
cover   : {full = 0, half = 0.7, none = 1}, weight 1.
payment : {advance = 1, delivery = 0.5, monthly = 0}, weight 3.
reservation 0.35.
