"""The `adaptive` strategy, which searches all legal offers with a pluggable opponent model.

Its *demand*, the least score that it asks for, falls slowly with time, and sooner under a discount.
Among the legal offers that reach the demand, it makes the one that seems best for the other side.
"""

from dataclasses import dataclass
from math import ceil, isfinite
from numbers import Real

from negolog.errors import StrategyError, excerpt
from negolog.offers import TOLERANCE, Offer, Terms, Value
from negolog.offers.learning import Guess, OpponentModel, frequency_model
from negolog.offers.search import TradeOffs, approach, own_options
from negolog.protocols.bargaining.record import record_of, variation
from negolog.protocols.bilateral import Reply, Situation

FIRMNESS = 4
"""The exponent of time in the concession curve. The higher it is, the later the concessions."""
OPENING, HOLDING = 0.95, 0.7
"""The demand early and late, as shares of the way from the reservation value to the best score."""
ENDGAME = 0.8
"""From this time on, the demand falls to the reservation value, unless a legal offer is in hand."""
STEPS = 50
"""The number of levels to which the demand is rounded, since each level costs a search."""
RUGGED = 50
"""A utility with more hyper-rectangles than this is searched locally, not exactly."""
TRADE_OFFS = 100
"""The most trade-offs that a search keeps."""


@dataclass(frozen=True, eq=False)
class Adaptive:
    """Concede slowly, towards the offers that an opponent `model` says the other side prefers."""

    model: OpponentModel = frequency_model

    @property
    def __name__(self) -> str:
        model = getattr(self.model, "__name__", type(self.model).__name__)
        return "adaptive" if self.model is frequency_model else f"adaptive({model})"

    def __call__(self, situation: Situation) -> Reply:
        if (state := situation.memory.get(self)) is None:
            state = situation.memory[self] = _State(situation, self.model)
        reply: Reply = state.reply(situation)
        return reply


adaptive = Adaptive()


class _State:
    """What the strategy keeps from turn to turn."""

    def __init__(self, situation: Situation, model: OpponentModel) -> None:
        self.model = model
        self.keeps = 1.0
        """The factor on the demand, which each of a chair's warnings lowers from 1."""
        self._adopt(situation)

    def reply(self, situation: Situation) -> Reply:
        self.record = record_of(situation)
        if situation.terms is not self.terms or situation.heard != self.heard:
            self._adopt(situation)
        self._catch_up(situation)
        if self.best is None:
            return "quit"
        self.keeps *= 1 - situation.pressed
        demand, offer = self._demand(situation), situation.offer
        proposing, last = "propose" in situation.acts, situation.turns_left <= 1
        if offer is not None and situation.allows(offer):
            score = self.terms.score(offer)
            if score >= demand - TOLERANCE or (last and not proposing):
                return "accept"
            if last and score >= self.fallback[0] - TOLERANCE:
                return "accept"
        if not proposing:
            return "reject" if offer is not None else "acknowledge"
        if last and len(self.record.by_sender) == 1 and self.fallback[1] is not None:
            wanted = self.fallback[1]
        else:
            wanted = self._proposal(situation, demand)
        return next(filter(situation.allows, (wanted, *situation.made[-1:], self.best)), "quit")

    def _adopt(self, situation: Situation) -> None:
        """Start from terms that may be new, as when another pair has come to a deal."""
        terms: Terms = situation.terms
        self.terms, self.heard = terms, situation.heard
        self.options = own_options(terms, self.heard)
        best = terms.best_offer(self.heard)
        self.best = best if best is not None and terms.allows(best, self.heard) else None
        self.top = terms.score(self.best or {})
        self.changes = [(n, v) for n, vs in self.options.items() for v in vs if v is not None]
        self.trade_offs: TradeOffs | None = None
        self.aim: tuple[float, Offer | None] = (self.top + 1, None)
        self.fallback: tuple[float, Offer | None] = (terms.profile.reservation - 1, None)
        """The score of the best legal offer received so far, and that offer."""
        self.weighed = 0
        """How many of the different offers received have been compared with it."""

    def _catch_up(self, situation: Situation) -> None:
        received = self.record.received
        for offer in received[self.weighed :]:
            if situation.allows(offer) and (score := self.terms.score(offer)) > self.fallback[0]:
                self.fallback = score, offer
        if len(received).bit_length() > self.weighed.bit_length():
            self.trade_offs = None  # Refit the model at powers of two.
        self.weighed = len(received)

    def _demand(self, situation: Situation) -> float:
        profile, time = self.terms.profile, situation.time
        horizon = profile.discount**2
        share = OPENING - (OPENING - HOLDING) * min(1.0, time / max(horizon, 0.01)) ** FIRMNESS
        share *= profile.discount ** max(0.0, time - horizon)
        if self.fallback[1] is None or len(self.record.by_sender) > 1:
            share *= min(1.0, (1 - time) / (1 - ENDGAME)) if situation.turns_left > 1 else 0.0
        level = ceil(share * self.keeps * STEPS)
        floor = min(profile.reservation, self.top)
        return floor + int(level) / STEPS * (self.top - floor)

    def _proposal(self, situation: Situation, demand: float) -> Offer:
        assert self.best is not None
        if not situation.made and situation.turns_left > 1 and not situation.pressed:
            return self.best
        if self.trade_offs is None or self.aim[0] != demand:
            self.trade_offs = self.trade_offs or TradeOffs(
                self.terms,
                self.options,
                self._guess(situation),
                self.heard,
                most=TRADE_OFFS,
                roughly=True,
            )
            if len(self.terms.profile.bonuses) > RUGGED:
                self.aim = demand, approach(self.trade_offs, self.best, demand)
            else:
                self.aim = demand, self.trade_offs.closest(demand)
        return variation(situation, self.record, self.aim[1] or self.best, demand, self.changes)

    def _guess(self, situation: Situation) -> Guess:
        guess = self.model(self.terms.issues, [offer for _, offer in situation.received])

        def checked(name: str, value: Value) -> float:
            value = self.terms.issues[name].default if value is None else value
            worth = 0.0 if value is None else guess(name, value)
            if not (isinstance(worth, Real) and isfinite(worth)):
                raise StrategyError(
                    f"{situation.name}'s opponent model gave {excerpt(repr(worth))} for `{name}`, "
                    "but a guess is a finite number."
                )
            return float(worth)

        return checked
