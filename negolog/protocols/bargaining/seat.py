"""A seat at a bargain over terms."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from negolog.errors import NegologError
from negolog.jsonable import Json
from negolog.logic.explanation import Explanation, Verdict
from negolog.logic.gate import hearing
from negolog.logic.utility import Offer, Terms
from negolog.protocols.bargaining.preparation import Preparation
from negolog.protocols.bargaining.ranked import descending
from negolog.protocols.bargaining.strategies import own_strategy, strategy_named
from negolog.protocols.bilateral import Memory, Reply, Seat, StrategyFunction
from negolog.terms import Literal


class TermsSeat(Seat):
    """A protocol may change its `current` terms between turns, and may add a `further` test."""

    said: frozenset[Literal] = frozenset()

    def __init__(self, preparation: Preparation, memory: Memory | None = None) -> None:
        super().__init__(preparation.agent, memory)
        self.heard = hearing(self.memory.told)
        self.further: Callable[[Offer], bool] | None = None
        for _ in range(self.memory.restructurings):
            preparation = preparation.restructured()
        self._preparation, self.current = preparation, preparation.terms

    @property
    def preparation(self) -> Preparation:
        return self._preparation

    @property
    def terms(self) -> Terms:
        return self.current

    @property
    def received(self) -> list[Offer]:  # type: ignore[override]
        """The others' offers."""
        return [offer for _, offer in self.memory.received]

    def classify(self, offer: Offer) -> Verdict:
        return self.current.classify(offer, self.heard)

    def acceptable(self, offer: Offer) -> bool:
        allowed = self.current.allows(offer, self.heard)
        return allowed and (self.further is None or self.further(offer))

    def explain(self, offer: Offer) -> Explanation:
        return self.current.explain(offer, self.heard)

    def honesty(self, offer: Offer) -> str | None:
        return None if self.fault(offer, accepting=False) else "honest"

    def nearest(self, offer: Offer) -> Offer | None:
        if self.acceptable(offer):
            return offer
        closest = self.current.nearest(offer, self.heard)
        return closest if closest is not None and self.acceptable(closest) else None

    def proposals(self) -> Iterator[Offer]:
        return descending(self)

    def responses(self, offer: Offer) -> Iterator[Offer]:
        return self.proposals()

    def strategy(self, name: str | None) -> StrategyFunction:
        return own_strategy(self.agent) if name is None else strategy_named(name)

    def fault(self, offer: Offer, accepting: bool) -> str | None:
        verb = "accept" if accepting else "offer"
        try:
            offer = self.current.checked(offer)
        except NegologError as error:
            return f"it cannot {verb} that. {error.problem}"
        if self.acceptable(offer):
            return None
        breach = self.current.objection(offer, self.heard)
        return f"it cannot {verb} that. {breach or 'It conflicts with what is promised elsewhere.'}"

    def note(self, reply: Reply, offer: Offer | None) -> Json:
        note: dict[str, Json] = {}
        if isinstance(reply, Mapping) or reply == "accept":
            note["score"] = self.current.score(offer or {} if reply == "accept" else reply)
        if self.heard and not self.sent:
            note["heard"] = sorted(self.heard)
        return note or None

    def receive(self, sender: str, offer: Offer) -> None:
        super().receive(sender, dict(offer))

    def make(self, offer: Offer) -> None:
        super().make(dict(offer))

    def as_heard(self, offer: Offer) -> Offer:
        return dict(offer)

    def checked(self, offer: Offer) -> Offer:
        return self.current.checked(offer)

    def restructure(self) -> None:
        self._preparation = self._preparation.restructured()
        self.current, self.scratch = self._preparation.terms, {}
        count = self.memory.restructurings + 1
        self.memory = replace(self.memory, made=[], received=[], restructurings=count)
