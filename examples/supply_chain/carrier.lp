% The carrier takes a share of the price, and needs time to fill its trucks. It has no plans:
% issues, weights and limits are enough to bargain.

declare issues:
price    : real 80..120, up,   weight 3, limit 95, aspiration 105.
lead     : real 5..25,   up,   weight 6, limit 10, aspiration 15.
warranty : real 0..24,   down, weight 1, aspiration 0, default 0.
