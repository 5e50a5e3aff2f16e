% A town that is buying flood pumps. One spec serves every step of the procurement.

% 1. Conditions. It buys only certified pumps with spares, and would rather not pay ahead.
declare pr:
public_body.
-credit_rating.
:- invoiced, prepaid.

declare pa:
usual:    invoiced :- certified, spares_in_stock.
fallback: prepaid :- certified, spares_in_stock.

declare hypotheses:  certified.  spares_in_stock.
declare goal:        invoiced.  prepaid.  prefer(invoiced, prepaid).

% 2. It takes a supplier's word for the spares, but not for the certificate.
declare doubt for acme:   certified : 0.7 ask acme_inspector.
declare doubt for delta:  certified : 0.7 ask delta_inspector.

% 3. Numbers. The price is in thousands, and delivery is in days.
declare issues for delta:
price    : integer 60..120, down, weight 3, limit 105, aspiration 70.
delivery : integer 10..90,  down, weight 1, limit 75,  aspiration 20.

declare rules for delta:
% Public money may be paid ahead only up to 90,000, and for delivery within 45 days.
:- prepaid, deal(price, P), P > 90.
:- prepaid, deal(delivery, D), D > 45.

% 4. Resources. Installing the pumps takes a crane.
declare has:    generator.
declare needs:  crane.

% 5. The consortium. Its neighbours each pay a share, and together at most 60,000.
declare issues for eastbury:  share : integer 0..50, up, limit 15, aspiration 40.
declare issues for westford:  share : integer 0..50, up, limit 10, aspiration 35.

declare commitments:
:- #sum { Share, Partner : deal(Partner, share, Share) } > 60.
