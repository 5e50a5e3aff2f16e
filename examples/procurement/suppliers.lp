% Acme's pumps have failed a test, and it would say that they passed.
declare agent acme:
declare pr:          -certified.  spares_in_stock.
declare pa:          terms: invoiced :- public_body.
declare lying:       certified.
declare hypotheses:  public_body.
declare goal:        invoiced.


% Delta's pumps are certified. It gives credit only to customers with a rating.
declare agent delta:
declare pr:
certified.
:- invoiced, prepaid.

declare pa:
ahead:  prepaid.
credit: invoiced :- credit_rating.

declare bs:          spares_in_stock.    % nobody has looked
declare hypotheses:  credit_rating.
declare goal:        prepaid.  invoiced.  prefer(prepaid, invoiced).

declare issues:
price    : integer 60..120, up, weight 2, limit 75, aspiration 115.
delivery : integer 10..90,  up, weight 1, limit 21, aspiration 70.

declare rules:
% A rush order costs at least 95,000.
:- deal(delivery, D), D < 30, deal(price, P), P < 95.
