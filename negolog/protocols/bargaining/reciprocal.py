"""The default strategy of conversations, `reciprocal`, for partners who can walk away.

It answers on the partner's own choices, and haggles over price alone. It concedes only in return
for a concession, so time plays no part, and each reply follows from the offers so far.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import chain, islice
from typing import TYPE_CHECKING, cast

from negolog.language.exact import Number
from negolog.lines import flattened
from negolog.logic.haggling import HagglingPace
from negolog.logic.proposal import Proposal
from negolog.offers import TOLERANCE, Offer
from negolog.policy.facts import hearing
from negolog.protocols.bargaining.costs import buys_several
from negolog.protocols.bargaining.discreet import discreet
from negolog.protocols.bargaining.quoting import (
    Prices,
    Quotes,
    closest_quotes,
    last_passing,
    other_values,
    quotes_on,
)
from negolog.protocols.bargaining.secrecy import Secrecy
from negolog.protocols.bilateral import ACCEPT, Reply, Seat, Situation

if TYPE_CHECKING:
    from negolog.protocols.bargaining.seat import TermsSeat

BUYER_OPENS = Fraction(3, 5)
"""A buyer starts from this share of the first price asked, or of the most it could pay if less."""
LEAST_STEP = Fraction(1, 100)
"""Concessions are saved up until they come to this share, so that a quote does not creep."""
_TRIED = 4
"""How many other values of each issue are tried for an alternative."""
_PARTS = 10**12


def reciprocal(situation: Situation) -> Reply:
    """Accept a bid that is close to the next offer, and else make that offer, with alternatives."""
    terms = situation.preparation.terms
    secrecy = Secrecy.of(terms, situation.heard)
    if not _haggles(secrecy):
        return discreet(situation)
    pace = terms.tactics.haggling.pace(terms.inputs.values)
    bids = _bids(situation.seat)
    if (quotes := _answering(secrecy, bids)) is None:
        return "quit"
    unclaimed = _without_claims(secrecy, situation.seat)
    made = _made(situation, secrecy) + _forgone(quotes, unclaimed, bids, pace)

    bid = bids[-1] if bids else {}
    depth, reach = _position(quotes, unclaimed, bids, pace)
    bidden = quotes.deeper(quotes.top, quotes.prices(bid))
    has_bid = situation.offer is not None
    if has_bid and (_is_promised(quotes, bidden, made) or quotes.takes(bidden, reach)):
        if (granted := quotes.offer(bidden)) == bid and situation.allows(situation.offer):
            return ACCEPT
        if granted != bid:
            counter = quotes.offer(max([bidden, *_quoted_before(quotes, made)], key=quotes.depth))
            if not situation.objection(counter):
                return counter
    prices = _honouring(quotes, _within_asks(quotes, quotes.at(depth), bids), made)
    if situation.offer and _beats(bid, quotes, prices) and situation.allows(situation.offer):
        return ACCEPT
    if "propose" not in situation.acts:
        return "reject" if has_bid else "acknowledge"

    if situation.objection(offer := quotes.offer(prices)):
        return situation.nearest(offer) or "quit"
    deepest = quotes.depth(bidden) if bids else 1
    mentions = _mentions(situation, quotes, prices, deepest, pace)
    others = chain(mentions, _trades(quotes, prices, deepest, made))
    situation.offer_also(*islice(others, int(pace.alternatives)))
    return offer


def _haggles(secrecy: Secrecy) -> bool:
    """Whether there is a price to haggle over, and the utility is linear."""
    return bool(secrecy.prices) and not secrecy.terms.profile.bonuses


def _bids(seat: Seat) -> list[Offer]:
    defaults = seat.preparation.terms.profile.defaults
    return [{**defaults, **bid} for _, bid in seat.exchanged]


def _answering(secrecy: Secrecy, bids: Sequence[Offer]) -> Quotes | None:
    """The quotes on the latest bid's choices, or the nearest. Before any, on the agent's best."""
    terms, bid = secrecy.terms, bids[-1] if bids else {}
    unasked = (i for i in terms.issues.values() if not (bids and i.name in terms.optional))
    wanted = {issue.name: issue.best for issue in unasked} | terms.profile.defaults
    wanted |= {name: value for name, value in bid.items() if name in terms.issues}
    quotes = closest_quotes(secrecy, wanted)
    return quotes and _guided(quotes, bids)


def _without_claims(secrecy: Secrecy, seat: Seat) -> Secrecy:
    claims = cast("TermsSeat", seat).claimed
    return Secrecy.of(secrecy.terms, hearing(secrecy.heard - claims)) if claims else secrecy


def _forgone(
    quotes: Quotes, unclaimed: Secrecy, bids: Sequence[Offer], pace: HagglingPace
) -> list[Offer]:
    """The offers that the earlier bids would have had without the partner's claims.

    A claim changes which alternatives are shown. It would cost the partner if it then turned to
    choices on which it had missed one, so these count as made.
    """
    made: list[Offer] = []
    if unclaimed is quotes.secrecy or all(_has_choices(bid, quotes) for bid in bids):
        return made
    for earlier in (bids[:count] for count in range(1, len(bids))):
        if then := _answering(unclaimed, earlier):
            depth, _ = _position(then, unclaimed, earlier, pace)
            prices = _honouring(then, _within_asks(then, then.at(depth), earlier), made)
            trades = _trades(then, prices, then.depth(then.prices(earlier[-1])), made)
            made += [then.offer(prices), *islice(trades, int(pace.alternatives))]
    return made


def _made(situation: Situation, secrecy: Secrecy) -> list[Offer]:
    """The terms of the agent's offers, less those that mention a claim that has not been made."""
    terms, made = secrecy.terms, situation.seat.memory.made
    unclaimed = set(terms.tactics.haggling.mentioned) - secrecy.heard
    offers = (o for o in made if unclaimed.isdisjoint(getattr(o, "assumptions", ())))
    distinct = dict.fromkeys(
        tuple({**terms.profile.defaults, **flattened(offer)}.items()) for offer in offers
    )
    return list(map(dict, distinct))


def _guided(quotes: Quotes, bids: Sequence[Offer]) -> Quotes:
    """A buyer of several prices has no list of them, so it goes by those that were first asked."""
    if not buys_several(quotes.terms, quotes.top):
        return quotes
    return quotes.guided_by(quotes.prices(bids[0]) if bids else quotes.line(1))


def _within_asks(quotes: Quotes, prices: Prices, bids: Sequence[Offer]) -> Prices:
    """A buyer's prices, with no line above what the partner has asked for it on these choices."""
    if not quotes.guide:
        return prices
    asks = (
        quotes.deeper(quotes.opening, quotes.prices(b)) for b in bids if _has_choices(b, quotes)
    )
    least = reduce(quotes.shallower, asks, prices)
    return least if quotes.is_safe(least) else prices


def _is_promised(quotes: Quotes, bidden: Prices, made: Iterable[Offer]) -> bool:
    """Whether some prices are those of an earlier offer, or are better for the agent and safe."""
    earlier = list(_quoted_before(quotes, made))
    is_better = any(quotes.shallower(bidden, prices) == bidden for prices in earlier)
    return bidden in earlier or (is_better and quotes.is_safe(bidden))


def _beats(bid: Offer, quotes: Quotes, prices: Prices) -> bool:
    """Whether a bid is the agent's next offer, or is safe and worth more.

    It can be worth more on the same choices only if worth falls with the price.
    """
    if bid == quotes.offer(prices):
        return True
    if not _has_choices(bid, quotes) or (quotes.slope and len(prices) == 1):
        return False
    worth, bidden = quotes.worth(prices), quotes.prices(bid)
    is_better = worth is not None and _is_worth(quotes, bidden, worth + 2 * TOLERANCE)
    return is_better and quotes.is_safe(bidden)


def _position(
    quotes: Quotes, unclaimed: Secrecy, bids: Sequence[Offer], pace: HagglingPace
) -> tuple[Number, Number]:
    """The depth of the next offer, and the greatest depth to accept.

    A good price that failed for its choices, such as the list price for too few seats, does not
    keep later bids from being concessions. That is judged with the partner's claims and without.
    """
    first, series = quotes.depth(quotes.prices(bids[0])) if bids else 1, [bids]
    for secrecy in dict.fromkeys((quotes.secrecy, unclaimed)):
        judge = quotes if secrecy is quotes.secrecy else quotes_on(secrecy, quotes.choices)
        kept = [bid for bid in bids if not _failed_for_its_choices(bid, bids[-1], judge)]
        if kept not in series:
            series.append(kept)
    earned = [_earned(quotes, first, one, pace) for one in series]
    return max(depth for depth, _ in earned), max(reach for _, reach in earned)


def _failed_for_its_choices(bid: Offer, latest: Offer, quotes: Quotes) -> bool:
    """Whether an earlier bid's prices are safe on today's choices, but were not on its own."""
    if (choices := _choices(bid, quotes)) == _choices(latest, quotes):
        return False
    prices = quotes.deeper(quotes.top, quotes.prices(bid))
    if not (quotes.is_open and quotes.is_safe(prices)):
        return False
    own = quotes_on(quotes.secrecy, choices, quotes.guide)
    return not (own.is_open and own.is_safe(prices))


def _earned(
    quotes: Quotes, first: Number, bids: Sequence[Offer], pace: HagglingPace
) -> tuple[Number, Number]:
    """`_position` after a series of bids. `first` is the depth of the partner's very first."""
    depths = [quotes.depth(quotes.prices(bid)) for bid in bids]
    position, unit = _origin(quotes, first)
    if not depths:
        return position, position + pace.close_enough * unit
    # Many partners bid only once, so the first reply holds nothing back for a second.
    best, most = depths[0], position + pace.first_concession * unit
    quoted = position = min(most, max(best, position))
    if pace.is_posted:  # It calls its quote its best, so it takes nothing beyond that.
        return position, min(position, quotes.depth(quotes.at(most)))
    for depth in depths[1:]:
        if depth < best:  # Only a new best bid is a concession.
            gap = max(depth - position, 0)
            position += min(pace.give_back * (best - depth), pace.split_gap * gap)
            best = depth
        if position - quoted >= LEAST_STEP * unit:
            quoted = position
    reach = position + pace.close_enough * unit
    # A bid that is close enough, but past a floor, gets the floor at once.
    return max(quoted, best) if best <= reach else quoted, reach


def _origin(quotes: Quotes, first: Number) -> tuple[Number, Number]:
    """The depth from which to concede, and the depth that the pace's shares are shares of.

    A seller starts from its list price. A buyer's range often runs down to nothing, which nobody
    would bid, so it starts from `BUYER_OPENS` unless the spec has an aspiration. It may run far
    above any price too, so a buyer's shares are of the price from which that start is taken.
    """
    issues = [quotes.terms.issues[name] for name in quotes.top]
    if any(i.rising or i.low < 0 for i in issues):
        return 0, 1
    most = quotes.at(quotes.depth(quotes.guide) if quotes.guide else first)
    lowest, asked = sum(quotes.top.values()), sum(most.values())
    if asked <= lowest:
        return 0, 1
    depth_of_one = Fraction(quotes.depth(most)) / (asked - lowest)
    has_aspiration = any(issue.aspiration is not None for issue in issues)
    start = lowest if has_aspiration else max(BUYER_OPENS * asked, lowest)
    return (start - lowest) * depth_of_one, min(asked * depth_of_one, Fraction(1))


def _quoted_before(quotes: Quotes, made: Iterable[Offer]) -> Iterator[Prices]:
    """The prices of the agent's earlier offers on the same choices that are still legal."""
    for offer in made:
        if _has_choices(offer, quotes) and quotes.terms.allows(offer, quotes.secrecy.heard):
            yield quotes.prices(offer)


def _has_choices(offer: Offer, quotes: Quotes) -> bool:
    return quotes.choices == _choices(offer, quotes)


def _choices(offer: Offer, quotes: Quotes) -> Offer:
    return {name: value for name, value in offer.items() if name not in quotes.top}


def _honouring(quotes: Quotes, prices: Prices, made: Iterable[Offer]) -> Prices:
    """Some prices, but none that takes back an earlier offer.

    A partner could have each line quoted low in turn. So where the lowest price of every line would
    be a real concession, it is the total that is not taken back.
    """
    candidates = [*_quoted_before(quotes, made), prices]
    if (merged := reduce(quotes.deeper, candidates)) in candidates:
        return merged
    deepest = max(candidates, key=quotes.depth)
    is_near = quotes.depth(merged) <= quotes.depth(deepest) + LEAST_STEP
    return merged if is_near and quotes.is_safe(merged) else deepest


def _trades(
    quotes: Quotes, prices: Prices, deepest: Number, made: Sequence[Offer]
) -> Iterator[Offer]:
    """Offers that differ in one choice and in price, and are worth as much, or the least more.

    Lower prices come first, since one may suit a partner who cannot pay the main offer. Each issue
    is used once before any is used again.
    """
    if (worth := quotes.worth(prices)) is None:
        return
    depth, candidates, turns = quotes.depth(prices), [], Counter[tuple[str, bool]]()
    for name, traded in _one_choice_apart(quotes):
        if (even := _even_depth(traded, worth)) is not None:
            is_dearer = even < depth
            turns[name, is_dearer] += 1
            candidates.append(((is_dearer, turns[name, is_dearer]), name, traded, even))
    reached: dict[tuple[str, bool], Number] = {}
    for (is_dearer, _), name, traded, even in sorted(candidates, key=lambda one: one[0]):
        # A value further from the partner's has to move the price further.
        way, before = -1 if is_dearer else 1, reached.get((name, is_dearer), depth)
        if (even := min(even, deepest)) <= before and not is_dearer:
            continue
        if not _is_worth_at(traded, worth, even):
            even = last_passing(0, even, partial(_is_worth_at, traded, worth), traded.rung)
        own = _honouring(traded, traded.at(even), made)
        is_further = (traded.depth(own) - before) * way > 0
        if is_further and _is_worth(traded, own, worth) and traded.is_safe(own):
            reached[name, is_dearer] = traded.depth(own)
            yield traded.offer(own)


def _one_choice_apart(quotes: Quotes) -> Iterator[tuple[str, Quotes]]:
    """The quotes that differ in one listed choice, each with the name of its issue."""
    for name, value in quotes.choices.items():
        issue = quotes.terms.issues[name]
        for other in () if issue.requested else other_values(issue, value)[:_TRIED]:
            yield name, quotes_on(quotes.secrecy, {**quotes.choices, name: other}, quotes.guide)


@lru_cache(256)
def _even_depth(quotes: Quotes, worth: float) -> Number | None:
    """The greatest depth at which some choices are worth so much, whether or not it is legal.

    This takes worth to be linear in price, as it nearly always is.
    """
    if quotes.slope is None or quotes.slope[0] < worth - TOLERANCE:
        return None
    best, rate = quotes.slope
    return min(Fraction(round(_PARTS * (best - worth) / rate), _PARTS), Fraction(1))


def _is_worth_at(quotes: Quotes, worth: float, depth: Number) -> bool:
    return _is_worth(quotes, quotes.at(depth), worth)


def _is_worth(quotes: Quotes, prices: Prices, worth: float) -> bool:
    return (own := quotes.worth(prices)) is not None and own >= worth - TOLERANCE


def _mentions(
    situation: Situation, quotes: Quotes, prices: Prices, deepest: Number, pace: HagglingPace
) -> Iterator[Proposal]:
    """For each hypothesis that the spec says to mention, the lower price that it would allow."""
    terms, heard = quotes.terms, quotes.secrecy.heard
    for claim in terms.tactics.haggling.mentioned:
        if claim in heard or f"-{claim}" in heard:
            continue
        secrecy = Secrecy.of(terms, hearing(heard | {claim}))
        assuming = quotes_on(secrecy, quotes.choices, quotes.guide)
        if assuming.is_open_at_top:
            _, unit = _origin(quotes, deepest)
            depth = min(quotes.depth(prices) + pace.first_concession * unit, deepest)
            if (own := assuming.at(depth)) != quotes.at(depth):
                own = _honouring(assuming, own, _made(situation, secrecy))
                yield Proposal(assumptions=[claim], terms=assuming.offer(own))


def is_firm(seat: Seat, offer: Offer) -> bool:
    """Whether no bid on an offer's choices could get better prices, even with every approval.

    A posted price is firm from the first reply. A floor is only from the second, and shows its band
    and no more: bidding up to it would show the same.
    """
    terms, heard, bids = seat.preparation.terms, seat.heard, _bids(seat)
    pace = terms.tactics.haggling.pace(terms.inputs.values)
    if not bids or not (pace.is_posted or seat.sent) or not _haggles(Secrecy.of(terms, heard)):
        return False
    for known in dict.fromkeys((heard, hearing(heard | terms.inputs.approvals))):
        secrecy = Secrecy.of(terms, known)
        choices = {name: value for name, value in offer.items() if name not in secrecy.prices}
        quotes = _guided(quotes_on(secrecy, choices), bids)
        prices = quotes.prices(offer)
        if pace.is_posted:
            with_another = [*bids, quotes.offer(quotes.line(1))]
            depth, _ = _position(quotes, _without_claims(secrecy, seat), with_another, pace)
            depths = [depth, *(_traded_depths(quotes, depth) if pace.alternatives else ())]
            if quotes.deeper(prices, quotes.at(max(depths))) != prices:
                return False
        elif quotes.can_concede(prices):
            return False
    return True


def _traded_depths(quotes: Quotes, depth: Number) -> Iterator[Number]:
    """The depths at which some choices could be an alternative to an offer at a depth on others."""
    for _, other in _one_choice_apart(quotes):
        worth = other.worth(other.at(depth)) if other.is_open else None
        if worth is not None and (even := _even_depth(quotes, worth)) is not None:
            yield even
