"""The `Seat` of an agent that bargains over issues."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from negolog.errors import NegologError
from negolog.jsonable import Json, jsonable
from negolog.language import Literal
from negolog.logic.explanation import Explanation, Verdict
from negolog.logic.proposal import Proposal
from negolog.offers import Offer, Terms
from negolog.offers.verdicts import has_offer
from negolog.policy.facts import hearing
from negolog.protocols.bargaining.discreet import discreet
from negolog.protocols.bargaining.preparation import Preparation
from negolog.protocols.bargaining.ranked import descending
from negolog.protocols.bargaining.strategies import own_strategy, strategy_named
from negolog.protocols.bilateral import Memory, Reply, Seat, StrategyFunction

if TYPE_CHECKING:
    from negolog.offers.claims import OfferJudge


class TermsSeat(Seat):
    """A seat whose offers are terms: mappings from issue to value.

    A strategy sees only the terms of each offer. Any claims that came with them are added to
    `heard`, and `standing` has the whole of the latest offer. Between turns, a protocol may `adopt`
    other terms, or set `extra_check` to a further test that offers must pass.
    """

    has_outside_partner = False
    """Whether this is a `Conversation`, in which unanswered questions repeat."""

    _kept: Terms | None

    def __init__(self, preparation: Preparation, memory: Memory | None = None) -> None:
        super().__init__(preparation.agent, memory)
        self.extra_check: Callable[[Offer], bool] | None = None
        for _ in range(self.memory.restructurings):
            preparation = preparation.restructured()
        self._preparation = preparation
        self.told = self.heard = hearing(self.memory.told)
        self.claimed: frozenset[Literal] = frozenset()
        """The claims that others have stated and the agent has admitted."""
        self.said = self.raised = self.asked = self.claimed
        """What the agent has stated, what it has assumed, and what others have assumed of it."""
        self.goals = self.claimed
        """The partner's latest goals that the agent could accept."""
        self._begin()
        for sender, offer in self.memory.received:
            self._record_received(sender, offer)
        for offer in self.memory.made:
            self._record_sent(offer, self.as_heard(offer))
        self.adopt(self.unpinned)

    @property
    def preparation(self) -> Preparation:
        return self._preparation

    @property
    def terms(self) -> Terms:
        if self._kept is None:
            terms = self.unpinned
            kept = terms.keeping(self._exchanged[-1][1]) if self._exchanged else terms
            self._kept = kept if kept is terms or has_offer(kept, self.heard) else terms
        return self._kept

    @property
    def sent(self) -> list[Offer]:
        return self._sent

    @property
    def exchanged(self) -> list[tuple[str, Offer]]:
        return self._exchanged

    @property
    def received(self) -> list[Offer]:  # type: ignore[override]
        """The terms of the others' offers."""
        return [offer for _, offer in self._exchanged]

    @property
    def judge(self) -> "OfferJudge":
        """The judge of offers that have goals, assumptions or conditions as well as terms."""
        from negolog.offers.claims import OfferJudge

        return OfferJudge(self.unpinned, self.told, self.claimed, self.said)

    def adopt(self, terms: Terms) -> None:
        """Switch to other terms, keeping the partner's values on `requested` issues if legal."""
        self.unpinned = terms
        """The terms with nothing kept, which serve for all but a search, and cost none."""
        self._kept = None

    def classify(self, offer: Any) -> Verdict:
        if _is_proposal(offer := self._whole(offer)):
            return self.judge._replace(terms=self.terms).classify(offer)
        return self.unpinned.classify(offer, self.heard)

    def acceptable(self, offer: Any) -> bool:
        if _is_proposal(whole := self._whole(offer)):
            return self.judge.accepts(whole) and self._passes(whole.terms)
        return self._allows(offer)

    def explain(self, offer: Any) -> Explanation:
        if _is_proposal(offer := self._whole(offer)):
            return self.judge.explain(offer)
        return self.unpinned.explain(offer, self.heard)

    def honesty(self, offer: Any) -> str | None:
        if not _is_proposal(offer):
            return "honest" if self._allows(offer) else None
        if any(self.admit(claim) != claim for claim in sorted(offer.assumptions - self.claimed)):
            return None
        accepted = self.judge._replace(claims=self.claimed | offer.assumptions)
        heard = accepted.heard(offer.having(conditions=()))
        legal = self.unpinned.allows(offer.terms, heard) and self._passes(offer.terms)
        return self.judge.supports().honesty(offer) if legal else None

    def nearest(self, offer: Offer) -> Offer | None:
        if self.honesty(offer := dict(offer)):
            return offer
        closest = self.terms.nearest(offer, self.heard)
        return closest if closest is not None and self.honesty(closest) else None

    def proposals(self) -> Iterator[Offer]:
        return descending(self)

    def responses(self, offer: Offer) -> Iterator[Offer]:
        return self.proposals()

    def strategy(self, name: str | None) -> StrategyFunction:
        # A conversation that names no strategy began before `reciprocal` was the default.
        default = discreet if self.has_outside_partner else None
        strategy = own_strategy(self.agent, default) if name is None else strategy_named(name)
        if not self.agent.spec.declares("knowledge"):
            return strategy
        from negolog.protocols.bargaining.asking import careful

        return partial(careful, strategy)

    def fault(self, offer: Any, accepting: bool) -> str | None:
        if type(offer) is dict and not (accepting or self.goals) and self._allows(offer):
            return None
        verb = "accept" if accepting else "offer"
        try:
            terms = self.unpinned.checked(offer)
        except NegologError as error:
            return f"it cannot {verb} that. {error.problem}"
        if _is_proposal(offer) and not (accepting or len(self.parties) == 2):
            return "only a bargain between two carries more than terms."
        if self.goals and not _is_proposal(offer):  # Terms alone put no goal on the table.
            offer = Proposal(terms=offer)
        if self.acceptable(offer) if accepting else self.honesty(offer):
            return None
        whole = _is_proposal(self._whole(offer) if accepting else offer)
        otherwise = (
            "Its rules do not support what it states or assumes."
            if whole
            else "It conflicts with what is promised elsewhere."
        )
        return f"it cannot {verb} that. {self.unpinned.objection(terms, self.heard) or otherwise}"

    def note(self, reply: Reply, offer: Any) -> Json:
        note: dict[str, Json] = {}
        if not isinstance(reply, str) or reply == "accept":
            note["score"] = self.unpinned.score(
                self.as_heard(offer if reply == "accept" else reply)
            )
        if self.told and not self.sent:
            note["heard"] = sorted(self.told)
        if self._inquiries:
            note["inquiries"], self._inquiries = jsonable(self._inquiries), []
        return note or None

    def receive(self, sender: str, offer: Any) -> None:
        super().receive(sender, offer)
        self._record_received(sender, offer)
        self.adopt(self.unpinned)

    def make(self, offer: Any) -> None:
        super().make(offer)
        self._record_sent(offer, dict(offer))

    def as_heard(self, offer: Any) -> Offer:
        return self.unpinned.normalised(offer)

    def checked(self, offer: Any) -> Any:
        terms = self.unpinned.checked(offer)
        return offer.having(terms=terms) if _is_proposal(offer) else terms

    def restructure(self) -> None:
        self._preparation, self.scratch = self._preparation.restructured(), {}
        count = self.memory.restructurings + 1
        self.memory = replace(self.memory, made=[], received=[], restructurings=count)
        self._begin()

    def _begin(self) -> None:
        self._sent: list[Offer] = []
        self._exchanged: list[tuple[str, Offer]] = []
        self.standing: Any = None
        """The latest offer received, if it has more than terms, with only its admitted claims."""
        self.adopt(self._preparation.terms)

    def _record_received(self, sender: str, offer: Any) -> None:
        self._exchanged.append((sender, self.as_heard(offer)))
        self.standing = None
        if _is_proposal(offer):
            admitted = frozenset(filter(None, map(self.admit, sorted(offer.conditions))))
            self.standing = offer.having(conditions=admitted, terms=self.as_heard(offer))
            self.claimed, self.asked = self.claimed | admitted, self.asked | offer.assumptions
            self._heed(self.standing)

    def _heed(self, offer: Proposal) -> None:
        """Take up an offer's goals if they are acceptable, and let the rules see the claims."""
        if offer.goals and self.judge.on_goals(offer.having(assumptions=())).kind == "acceptable":
            self.goals = offer.goals
        self.heard = hearing(self.told | self.goals | self.unpinned.facts.admitted(self.claimed))

    def _record_sent(self, offer: Any, terms: Offer) -> None:
        self._sent.append(terms)
        if _is_proposal(offer):
            self.said, self.raised = self.said | offer.conditions, self.raised | offer.assumptions

    def _whole(self, offer: Any) -> Any:
        """The standing proposal if `offer` is its terms, since accepting them accepts it all."""
        return (
            self.standing if self.standing is not None and offer == self.standing.terms else offer
        )

    def _allows(self, offer: Offer) -> bool:
        return self.unpinned.allows(offer, self.heard) and self._passes(offer)

    def _passes(self, offer: Offer) -> bool:
        return self.extra_check is None or self.extra_check(offer)


def _is_proposal(offer: object) -> bool:
    """Whether an offer is a `Proposal`, and not terms alone."""
    return hasattr(offer, "assumptions")
