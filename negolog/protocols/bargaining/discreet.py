"""The default strategy, `discreet`, which concedes in round steps so as not to reveal its bounds.

Its *demand*, the least score that it asks for, falls with time, but only as far as the partner's
own concessions warrant. Among the round offers that reach the demand, it makes the one that seems
best for the other side. Its moves follow from the moves so far, so what it keeps between turns is a
cache, apart from the effect of a chair's warnings.
"""

from functools import partial
from math import ceil, inf

from negolog.language import Literal
from negolog.offers import TOLERANCE, Offer, Terms, Value
from negolog.offers.learning import frequency_model
from negolog.offers.options import Options, Spread
from negolog.offers.search import TradeOffs, approach, distance
from negolog.protocols.bargaining.adaptive import RUGGED, STEPS, TRADE_OFFS
from negolog.protocols.bargaining.lattice import Lattice, narrowed, tie_breaker
from negolog.protocols.bargaining.record import Record, record_of, variation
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


def discreet(situation: Situation) -> Reply:
    """Accept what is as good as the next offer or, at the deadline, whatever is legal."""
    terms, heard, offer = situation.terms, situation.heard, situation.offer
    memory, record = situation.memory, record_of(situation)
    state = memory.get(discreet)
    if state is None or state.terms is not terms or state.heard != heard:
        state = memory[discreet] = _State(terms, heard, record)
    if state.lattice.best is None:
        return "quit"
    state.catch_up()
    if situation.pressed:
        memory["keeps"] = memory.get("keeps", 1.0) * (1 - situation.pressed)
    demand = state.demand(situation)
    score = terms.score(offer, heard) if offer is not None and situation.allows(offer) else None
    if score is not None and score >= demand - TOLERANCE:
        return ACCEPT
    is_last = situation.turns_left <= 1
    if "propose" not in situation.acts:
        if is_last and score is not None:
            return ACCEPT
        return "reject" if offer is not None else "acknowledge"
    choice = state.sent_back(situation) if is_last else None
    if not choice:
        choices = (state.proposal(situation, demand), *situation.made[-1:], state.lattice.best)
        if (choice := next(filter(situation.seat.honesty, choices), None)) is None:
            return "quit"
    is_as_good = score is not None and score >= terms.score(choice, heard) - TOLERANCE
    return ACCEPT if is_as_good else choice


class _State:
    """What the strategy has worked out from the moves so far, for one set of terms."""

    def __init__(self, terms: Terms, heard: frozenset[Literal], record: Record) -> None:
        self.terms, self.heard, self.record = terms, heard, record
        if (key := (Lattice, heard)) not in terms.memo:
            terms.memo[key] = Lattice(terms, heard)
        self.lattice: Lattice = terms.memo[key]
        options = self.lattice.options
        self.top = terms.score(self.lattice.best or {}, heard)
        self.changes = [(n, v) for n, values in options.items() for v in values if v is not None]
        self.is_single = sum(len(values) > 1 for values in options.values()) <= 1
        self.is_steady = self.is_single or bool(self.lattice.guarded)
        """Whether it keeps to its aims, since trying other offers would show a bound."""
        self.moved = 0.0
        """The greatest share of the gap from its first offer that a partner has conceded."""
        self.in_hand = False
        """Whether a partner has made an offer that is safe to accept."""
        self._first_worths: dict[str, float] = {}
        self._weighed = 0
        self._trade_offs: dict[object, TradeOffs] = {}
        self._aims: dict[object, Offer | None] = {}

    def catch_up(self) -> None:
        for sender, offer in self.record.news[self._weighed :]:
            worth = self._worth(offer)
            first = self._first_worths.setdefault(sender, worth)
            self.moved = max(self.moved, (worth - first) / max(self.top - first, TOLERANCE))
            self.in_hand = self.in_hand or self.lattice.is_safe(offer)
        self._weighed = len(self.record.news)

    def sent_back(self, situation: Situation) -> Offer | None:
        """The best legal offer of the one partner, to make in the last turn."""
        record = self.record
        is_stubborn = len(situation.received) >= STUBBORN and len(record.received) == 1
        if len(record.by_sender) != 1 or (is_stubborn and not self.lattice.guarded):
            return None
        legal = filter(situation.seat.honesty, record.received)
        return max(legal, key=partial(self.terms.score, heard=self.heard), default=None)

    def _worth(self, offer: Offer) -> float:
        """The score of whatever a partner has sent. What has none counts as the least."""
        if (profile := self.terms.profile).objective:
            score = self.terms.score(offer, self.heard)
            return self.lattice.least if score == -inf else score
        worth = sum(profile.share(name, value) for name, value in offer.items())
        return worth + sum(bonus.worth for bonus in profile.bonuses if bonus.applies(offer))

    def demand(self, situation: Situation) -> float:
        """The least score to ask for."""
        kept: float = (1 - self._conceded(situation)) * situation.memory.get("keeps", 1.0)
        least = self.lattice.least
        demand = least + ceil(kept * STEPS - TOLERANCE) / STEPS * (self.top - least)
        if self.is_steady and situation.made and self.lattice.is_safe(situation.made[-1]):
            return min(demand, self.terms.score(situation.made[-1], self.heard))
        return demand

    def _conceded(self, situation: Situation) -> float:
        """The share of the score range to give up. With no safe offer in hand, it closes."""
        profile, time = self.terms.profile, situation.time
        horizon = profile.discount**2
        progress = min(1.0, time / max(horizon, 0.01))
        given = FIRST_STEP + (HOLDING - FIRST_STEP) * progress**FIRMNESS
        given = 1 - (1 - given) * profile.discount ** max(0.0, time - horizon)
        if not self.in_hand or len(self.record.by_sender) > 1:
            if situation.turns_left <= 1:
                given = 1.0
            elif self.lattice.guarded or profile.bonuses:
                given = max(given, time)
            else:  # All in the last fifth of the time.
                given = max(given, 5 * time - 4)
        warranted = UNMOVED + (1 - UNMOVED) * min(1.0, self.moved / MOVED)
        return float(min(given, warranted))

    def proposal(self, situation: Situation, demand: float) -> Offer:
        best = self.lattice.best
        assert best is not None
        requests = self._unmet_requests(situation)
        if not situation.made and situation.turns_left > 1 and not situation.pressed:
            if not requests:
                return best
            demand = self.top
        # The model is refitted at powers of two.
        seen = 2 ** len(self.record.received).bit_length() // 2
        if (key := (demand, seen, self.moved > 0, *requests.items())) not in self._aims:
            self._aims[key] = self.lattice.clear(
                lambda options: self._closest(options, seen, demand, requests),
                self._options(situation),
            )
        aim = self._aims[key] or best
        if self.is_steady:
            return aim
        return variation(situation, self.record, aim, demand, self.changes)

    def _unmet_requests(self, situation: Situation) -> Offer:
        """The partner's latest values on `requested` numeric issues, if they cannot be granted."""
        terms = self.terms
        if not (terms.profile.requested and situation.received):
            return {}
        _, latest = situation.received[-1]
        unmet = latest.keys() - terms.pinned
        numeric = (issue.name for issue in terms.profile.requested if issue.curve)
        return {name: latest[name] for name in numeric if name in unmet}

    def _options(self, situation: Situation) -> Options:
        """For a partner who has not moved, no issue goes more than halfway to its bound."""
        lattice, options = self.lattice, dict(self.lattice.options)
        if self.moved > 0 or "keeps" in situation.memory:
            return options
        for name in lattice.guarded:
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
            guess = frequency_model(terms.issues, self.record.received[:seen])

            def gain(name: str, value: Value) -> float:
                issue, values = terms.issues[name], options[name]
                if name in requests:
                    return -distance(issue, requests[name], value)
                if self.is_single and not terms.profile.objective:
                    return -terms.profile.share(name, value)
                may_tie = terms.has_rules and not isinstance(values, Spread)
                penalty = tie_breaker(name, values.index(value)) if may_tie else 0.0
                value = issue.default if value is None else value
                return (0.0 if value is None else guess(name, value)) - penalty

            found = TradeOffs(
                terms, options, gain, self.heard, most=TRADE_OFFS, roughly=True, refines=False
            )
            self._trade_offs = {key: found}
        if len(terms.profile.bonuses) > RUGGED:
            return approach(self._trade_offs[key], self.lattice.best or {}, demand)
        return self._trade_offs[key].closest(demand)
