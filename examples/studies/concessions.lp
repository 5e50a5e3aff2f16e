% The seller and the buyer of Lopes et al., section 5.2, each with five templates. The figures are
% for a perceived market value of 500. Each trial scales them to what the agent perceives.

declare agent seller:
declare beliefs:  market(500).
declare aims:     sell(product).
declare plans:
sell(X) by appraise, price(X, _).
appraise if market(V) does study_market gives worth(V).
price(X, 1.55 * V) if worth(V).
price(X, 1.35 * V) if worth(V).
price(X, 1.15 * V) if worth(V).
declare conflicts: :- intend(price(X, P)), intends(Other, price(X, Q)), P != Q.
declare issues:   price : real 0..1000, up, limit 250, aspiration 675.
declare tactics:  threshold(0.005).

declare agent buyer:
declare beliefs:  market(500).
declare aims:     buy(product).
declare plans:
buy(X) by appraise, price(X, _).
appraise if market(V) does study_market gives worth(V).
price(X, 0.45 * V) if worth(V).
price(X, 0.65 * V) if worth(V).
price(X, 0.85 * V) if worth(V).
declare conflicts: :- intend(price(X, P)), intends(Other, price(X, Q)), P != Q.
declare issues:   price : real 0..1000, down, limit 750, aspiration 325.
declare tactics:  threshold(0.005).
