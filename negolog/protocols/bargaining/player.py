"""A party to a bargain. Its strategy chooses; nothing that it chooses gets past `Bargainer`."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from random import Random

from negolog.dialogue import PASS, Move, Outcome, Turn, View
from negolog.errors import NegologError, StrategyError, excerpt
from negolog.jsonable import Json
from negolog.logic.gate import hearing
from negolog.logic.utility import Offer
from negolog.protocols.bargaining.preparation import Preparation
from negolog.protocols.bargaining.rules import WITH_OFFER, Floor
from negolog.protocols.bargaining.situation import Reply, Situation, Strategy
from negolog.protocols.bargaining.strategies import own_strategy, strategy_named

PRESSED = 0.5
"""The share of the gap to its limits that a warned party gives up, unless it says otherwise."""


class Bargainer:
    """One party's side of a bargain, whichever protocol carries it.

    This is the one place where domains, limits and hard rules are enforced, on every offer that
    it makes or accepts. A protocol may change `terms` and `heard` between turns, and may set
    `allows` to a further test.
    """

    def __init__(
        self,
        preparation: Preparation,
        strategy: Strategy | str | None = None,
        heard: str | Iterable[str] = (),
    ) -> None:
        self.name = preparation.agent.name
        if strategy is None:
            strategy = own_strategy(preparation.agent)
        self.strategy = strategy_named(strategy) if isinstance(strategy, str) else strategy
        if not callable(self.strategy):
            raise NegologError(
                f"a strategy is a name or a function, not {excerpt(repr(strategy))}."
            )
        self.heard = hearing(heard)
        self.allows: Callable[[Offer], bool] | None = None
        self.critique: Mapping[str, int] = {}
        self.parties: tuple[str, ...] = ()
        self.at_end: list[Callable[[Outcome], None]] = []
        """What the strategy has asked to be called when the dialogue ends."""
        self.begin(preparation)

    def begin(self, preparation: Preparation) -> None:
        """Start afresh, with no offers made."""
        self.preparation, self.terms = preparation, preparation.terms
        self.made: list[Offer] = []
        self.received: list[tuple[str, Offer]] = []
        self.memory: dict[object, object] = {}

    def receive(self, sender: str, offer: Offer) -> None:
        """Take note of another party's offer."""
        self.received.append((sender, dict(offer)))

    def sent(self, offer: Offer) -> None:
        """Take note that an offer of its own was made."""
        self.made.append(dict(offer))

    def decide(
        self,
        offer: Offer | None,
        acts: tuple[str, ...],
        *,
        random: Random,
        time: float,
        turns_left: int,
        pressed: float = 0.0,
    ) -> Reply:
        """The strategy's reply, which is a legal offer or one of `acts`, or a `StrategyError`."""
        situation = Situation(
            name=self.name,
            preparation=self.preparation,
            terms=self.terms,
            heard=self.heard,
            offer=None if offer is None else dict(offer),
            acts=acts,
            time=time,
            turns_left=turns_left,
            pressed=PRESSED if pressed is True else float(pressed),
            made=self.made,
            received=self.received,
            critique=self.critique,
            random=random,
            memory=self.memory,
            allows=self.legal,
            nearest=self.nearest,
            objection=partial(self.objection, offer, acts),
            parties=self.parties,
            at_end=self.at_end.append,
        )
        reply = self.strategy(situation)
        if isinstance(reply, Mapping):
            reply = "reject" if "propose" not in acts else dict(reply)
        if problem := self.objection(offer, acts, reply):
            raise StrategyError(f"{self.name}'s strategy was stopped: {problem}")
        return str(reply) if isinstance(reply, str) else self.terms.checked(reply)

    def legal(self, offer: Offer) -> bool:
        """Whether it may make or accept an offer."""
        return self.terms.allows(offer, self.heard) and (self.allows is None or self.allows(offer))

    def nearest(self, offer: Offer) -> Offer | None:
        """The legal offer closest to this one, if one is found."""
        if self.legal(offer):
            return offer
        closest = self.terms.nearest(offer, self.heard)
        return closest if closest is not None and self.legal(closest) else None

    def objection(self, offer: Offer | None, acts: tuple[str, ...], reply: object) -> str | None:
        """Why it may not give this reply to `offer`, or None."""
        if isinstance(reply, Mapping):
            if "propose" not in acts:
                return "no counter-proposal can be made now."
            return self._fault("offer", reply)
        if not isinstance(reply, str) or reply not in acts or reply == "propose":
            possible = ", ".join("an offer" if act == "propose" else act for act in acts)
            return f"{excerpt(repr(reply))} is not a reply that it can give now: {possible}."
        if reply == "accept":
            return "there is no offer to accept." if offer is None else self._fault(reply, offer)
        return None

    def _fault(self, verb: str, offer: Offer) -> str | None:
        try:
            offer = self.terms.checked(offer)
        except NegologError as error:
            return f"it cannot {verb} that. {error.problem}"
        if self.legal(offer):
            return None
        breach = self.terms.objection(offer, self.heard)
        return f"it cannot {verb} that. {breach or 'It conflicts with what is promised elsewhere.'}"


class BargainingPlayer:
    """A `Bargainer` under `BargainingRules`."""

    def __init__(self, bargainer: Bargainer) -> None:
        self.bargainer = bargainer

    def hear(self, move: Move) -> None:
        bargainer = self.bargainer
        if move.act == "restructure":
            bargainer.begin(bargainer.preparation.restructured())
        elif move.sender == bargainer.name:
            if move.act == "propose":
                bargainer.sent(move.content)
        elif move.act == "propose":
            bargainer.receive(move.sender, move.content)
        elif move.act == "critique":
            bargainer.critique = dict(move.content)

    def speak(self, view: View) -> Turn:
        bargainer = self.bargainer
        floor: Floor = view.public
        reply: Reply = floor.acts[0]
        if reply == "restructure" and not bargainer.preparation.can_restructure:
            return PASS
        if reply in ("propose", "accept"):  # Otherwise the protocol leaves nothing to choose.
            reply = bargainer.decide(
                floor.offer,
                floor.acts,
                random=view.random,
                time=floor.time,
                turns_left=floor.turns_left,
            )
        act, offer = (reply, floor.offer) if isinstance(reply, str) else ("propose", reply)
        content = offer if act in WITH_OFFER else self._ranks() if act == "critique" else None
        note: dict[str, Json] = {}
        if act in ("propose", "accept"):
            note["score"] = bargainer.terms.score(offer or {})
        if bargainer.heard and not bargainer.made:
            note["heard"] = sorted(bargainer.heard)
        return Turn(Move(bargainer.name, floor.others, act, content), note or None)

    def _ranks(self) -> dict[str, int]:
        """Its priorities, without the weights behind them."""
        issues = sorted(self.bargainer.terms.issues.values(), key=lambda issue: -issue.weight)
        return {issue.name: rank for rank, issue in enumerate(issues, 1)}
