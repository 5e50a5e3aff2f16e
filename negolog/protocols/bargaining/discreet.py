"""The default strategy, `discreet`, which concedes in round steps so as not to reveal its bounds.

Its *demand*, the least score that it asks for, falls with time, but only as far as the partner's
own concessions warrant. Among the round offers that reach the demand, it makes the one that seems
best for the other side. Its moves follow from the moves so far, so what it keeps between turns is a
cache, apart from the effect of a chair's warnings.
"""

from functools import partial
from math import ceil, inf

from negolog.offers import TOLERANCE, Offer, Value
from negolog.offers.learning import frequency_model
from negolog.offers.options import Options, Spread
from negolog.offers.search import TradeOffs, approach, distance
from negolog.protocols.bargaining.adaptive import RUGGED, STEPS, variation
from negolog.protocols.bargaining.lattice import Lattice, narrowed, tie_breaker
from negolog.protocols.bilateral import ACCEPT, Reply, Situation

FIRST_STEP, HOLDING, FIRMNESS = 0.04, 0.18, 4
"""The concession curve once the partner has made an offer that is safe to accept.

These are the shares of the score range conceded at first and by the deadline, and the
exponent of time.
"""
UNMOVED = 0.5
"""The greatest share of the score range that is conceded to a partner who never moves."""
MOVED = 0.1
"""A partner who has conceded this share of the gap gets the full concessions."""
STUBBORN = 20
"""After this many identical offers, a partner's offer is not sent back to it in the last turn."""
_TRADE_OFFS = 100


def discreet(situation: Situation) -> Reply:
    """Accept what is as good as the next offer or, at the deadline, whatever is legal."""
    terms, heard, offer = situation.terms, situation.heard, situation.offer
    state = situation.memory.get(discreet)
    if state is None or state.terms is not terms or state.heard != heard:
        state = situation.memory[discreet] = _State(situation)
    if state.lattice.best is None:
        return "quit"
    state.catch_up(situation)
    if situation.pressed:
        situation.memory["keeps"] = situation.memory.get("keeps", 1.0) * (1 - situation.pressed)
    worth = partial(terms.score, heard=heard)
    proposing, last = "propose" in situation.acts, situation.turns_left <= 1
    demand = state.demand(situation)
    score = worth(offer) if offer is not None and situation.allows(offer) else None
    if score is not None and (score >= demand - TOLERANCE or (last and not proposing)):
        return ACCEPT
    if not proposing:
        return "reject" if offer is not None else "acknowledge"
    seat = situation.seat
    is_stubborn = len(situation.received) >= STUBBORN and len(state.received) == 1
    if last and len(state.senders) == 1 and not (is_stubborn and not state.lattice.guarded):
        legal = [one for one in state.received.values() if seat.honesty(one)]
        if theirs := max(legal, key=worth, default=None):
            return ACCEPT if score is not None and score >= worth(theirs) - TOLERANCE else theirs
    choices = (state.proposal(situation, demand), *situation.made[-1:], state.lattice.best)
    if (choice := next(filter(seat.honesty, choices), None)) is None:
        return "quit"
    return ACCEPT if score is not None and score >= worth(choice) - TOLERANCE else choice


class _State:
    """What the strategy has worked out from the moves so far, for one set of terms."""

    def __init__(self, situation: Situation) -> None:
        self.terms, self.heard = terms, heard = situation.terms, situation.heard
        if (key := (Lattice, heard)) not in terms.memo:
            terms.memo[key] = Lattice(terms, heard)
        self.lattice: Lattice = terms.memo[key]
        self.top = terms.score(self.lattice.best or {}, heard)
        self.changes = [
            (n, v) for n, vs in self.lattice.options.items() for v in vs if v is not None
        ]
        self.is_single = sum(len(values) > 1 for values in self.lattice.options.values()) <= 1
        self.received: dict[object, Offer] = {}
        self.made: set[object] = set()
        self.senders: dict[str, float] = {}
        """The score of each partner's first offer."""
        self.moved, self.in_hand, self.counted = 0.0, False, (0, 0)
        self._trade_offs: dict[object, TradeOffs] = {}
        self._aims: dict[object, Offer | None] = {}

    def catch_up(self, situation: Situation) -> None:
        received, made = self.counted
        self.counted = len(situation.received), len(situation.made)
        self.made.update(frozenset(offer.items()) for offer in situation.made[made:])
        for sender, offer in situation.received[received:]:
            if (key := frozenset(offer.items())) not in self.received or sender not in self.senders:
                self.received[key] = offer
                worth = self._worth(offer)
                first = self.senders.setdefault(sender, worth)
                self.moved = max(self.moved, (worth - first) / max(self.top - first, TOLERANCE))
                self.in_hand = self.in_hand or self.lattice.is_safe(offer)

    def _worth(self, offer: Offer) -> float:
        """The score of whatever a partner has sent. What has none counts as the least."""
        if (profile := self.terms.profile).objective:
            score = self.terms.score(offer, self.heard)
            return self.lattice.least if score == -inf else score
        worth = sum(profile.share(name, value) for name, value in offer.items())
        return worth + sum(bonus.worth for bonus in profile.bonuses if bonus.applies(offer))

    def demand(self, situation: Situation) -> float:
        """The least score to ask for. With no safe offer in hand, it falls fast enough to close."""
        discount, time = self.terms.profile.discount, situation.time
        horizon = discount**2
        given = (
            FIRST_STEP + (HOLDING - FIRST_STEP) * min(1.0, time / max(horizon, 0.01)) ** FIRMNESS
        )
        given = 1 - (1 - given) * discount ** max(0.0, time - horizon)
        if not self.in_hand or len(self.senders) > 1:
            is_narrow = self.lattice.guarded or self.terms.profile.bonuses
            even = 1.0 if situation.turns_left <= 1 else time if is_narrow else 5 * time - 4
            given = max(given, even)
        given = min(given, UNMOVED + (1 - UNMOVED) * min(1.0, self.moved / MOVED))
        level = ceil((1 - given) * situation.memory.get("keeps", 1.0) * STEPS - TOLERANCE)
        least = self.lattice.least
        demand = least + int(level) / STEPS * (self.top - least)
        steady = self.is_single or self.lattice.guarded
        if steady and situation.made and self.lattice.is_safe(situation.made[-1]):
            return min(demand, self.terms.score(situation.made[-1], self.heard))
        return demand

    def proposal(self, situation: Situation, demand: float) -> Offer:
        best = self.lattice.best
        assert best is not None
        requests = self._unmet_requests(situation)
        if not situation.made and situation.turns_left > 1 and not situation.pressed:
            if not requests:
                return best
            demand = self.top
        seen = 2 ** len(self.received).bit_length() // 2  # Refit the model at powers of two.
        if (key := (demand, seen, self.moved > 0, *requests.items())) not in self._aims:
            self._aims[key] = self.lattice.clear(
                lambda options: self._closest(options, seen, demand, requests),
                self._options(situation),
            )
        aim = self._aims[key] or best
        if self.is_single or self.lattice.guarded or frozenset(aim.items()) not in self.made:
            return aim
        return variation(situation, aim, demand, self.changes, self.made) or aim

    def _unmet_requests(self, situation: Situation) -> Offer:
        """The partner's latest values on `requested` numeric issues, if they cannot be granted."""
        terms, latest = self.terms, situation.received[-1][1] if situation.received else {}
        requested = (
            name for name, issue in terms.issues.items() if issue.requested and issue.curve
        )
        return {name: latest[name] for name in requested if name in latest.keys() - terms.pinned}

    def _options(self, situation: Situation) -> Options:
        """For a partner who has not moved, no issue goes more than halfway to its bound."""
        lattice, options = self.lattice, dict(self.lattice.options)
        for name in () if self.moved > 0 or "keeps" in situation.memory else lattice.guarded:
            issue, ends = self.terms.issues[name], (lattice.best or {}, lattice.worst)
            if all(name in end for end in ends):
                half = sum(issue.score(end[name]) for end in ends) / 2 - TOLERANCE
                kept = [v for v in options[name] if v is None or issue.score(v) >= half]
                options[name] = narrowed(options[name], kept) if kept else options[name]
        return options

    def _closest(self, options: Options, seen: int, demand: float, requests: Offer) -> Offer | None:
        spans = ((len(values), values[0], values[-1]) for values in options.values())
        terms, key = self.terms, (seen, *requests.items(), *spans)
        if key not in self._trade_offs or options.keys() & self.lattice.ruled:
            guess = frequency_model(terms.issues, list(self.received.values())[:seen])

            def gain(name: str, value: Value) -> float:
                issue, values = terms.issues[name], options[name]
                if name in requests:
                    return -distance(issue, requests[name], value)
                if self.is_single and not terms.profile.objective:
                    return -terms.profile.share(name, value)
                penalty = (
                    0.0
                    if isinstance(values, Spread) or not terms.has_rules
                    else tie_breaker(name, values.index(value))
                )
                value = issue.default if value is None else value
                return (0.0 if value is None else guess(name, value)) - penalty

            found = TradeOffs(
                terms, options, gain, self.heard, most=_TRADE_OFFS, roughly=True, refines=False
            )
            self._trade_offs = {key: found}
        if len(terms.profile.bonuses) > RUGGED:
            return approach(self._trade_offs[key], self.lattice.best or {}, demand)
        return self._trade_offs[key].closest(demand)
