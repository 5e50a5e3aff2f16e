"""The `Seat` of an agent that bargains over issues."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from negolog.engines.caching import cached_property
from negolog.errors import NegologError
from negolog.jsonable import Json, jsonable
from negolog.language import Literal
from negolog.logic.explanation import Explanation, Verdict
from negolog.logic.proposal import Proposal, terms_of
from negolog.offers import TOLERANCE, Issue, Offer, Terms
from negolog.offers.explaining import breaches
from negolog.offers.missing import fewest_missing
from negolog.offers.verdicts import has_offer
from negolog.policy.facts import hearing
from negolog.policy.others import Others
from negolog.protocols.bargaining import asking
from negolog.protocols.bargaining.discreet import discreet
from negolog.protocols.bargaining.preparation import Preparation
from negolog.protocols.bargaining.ranked import descending
from negolog.protocols.bargaining.secrecy import Secrecy, is_ruled_out
from negolog.protocols.bargaining.strategies import own_strategy, strategy_named
from negolog.protocols.bilateral import ACCEPT, Memory, Reply, Seat, Situation, StrategyFunction
from negolog.quotes.reasons import public_reasons

if TYPE_CHECKING:
    from negolog.offers.claims import OfferJudge


class TermsSeat(Seat):
    """A seat whose offers are terms: mappings from issue to value.

    A strategy sees only the terms of each offer. Any claims that came with them are added to
    `heard`, and `standing` has the whole of the latest offer. A protocol may set `extra_check` to a
    further test that offers must pass.
    """

    has_outside_partner = False
    """Whether this is a `Conversation`, in which unanswered questions repeat."""

    unpinned: Terms
    """The terms with nothing kept, which serve for all but a search, and cost none."""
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

    @property
    def preparation(self) -> Preparation:
        return self._preparation

    @property
    def terms(self) -> Terms:
        """The terms, keeping the partner's values on `requested` issues if that is legal."""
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

    # What a strategy may ask.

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

    # What the player asks.

    def strategy(self, name: str | None) -> StrategyFunction:
        # A conversation that names no strategy began before `reciprocal` was the default.
        default = discreet if self.has_outside_partner else None
        strategy = own_strategy(self.agent, default) if name is None else strategy_named(name)
        asks = self.agent.spec.declares("knowledge")
        return partial(asking.careful, strategy) if asks else strategy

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
        self._kept = None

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

    # What a protocol with several partners asks.

    @property
    def issues(self) -> Mapping[str, Issue]:
        return self.unpinned.issues

    def as_deal(self, offer: Offer) -> Offer:
        return dict(offer)

    def count(self, partner: str, others: Others) -> None:
        old = self.unpinned.gate.others
        is_same = (old.agreed, old.standing) == (others.agreed, others.standing)
        if not (is_same and old.issues):  # New terms make the strategy search afresh.
            terms = self._preparation.terms.across(partner, others.issues)
            self.unpinned, self._kept = terms.given(others.agreed, others.standing), None

    def has_progress(self) -> bool:
        if len(self._exchanged) < 2:
            return True
        (_, before), (_, latest) = self._exchanged[-2:]
        return latest != before and self._worth(latest) > self._worth(before) + TOLERANCE

    def lead(self, reply: Reply) -> float:
        sent, received = self._sent, self._exchanged
        conceded = self._first_asked - self._preparation.terms.score(sent[-1]) if sent else 0.0
        gained = self._worth(received[-1][1]) - self._first_offered if received else 0.0
        return conceded - gained

    @cached_property
    def _first_asked(self) -> float:
        return self._preparation.terms.score(self._sent[0])

    @cached_property
    def _first_offered(self) -> float:
        return self._worth(self._exchanged[0][1])

    def _worth(self, offer: Offer) -> float:
        """The score of an offer, in which a value outside the agent's domains counts as absent."""
        issues = self.issues
        known = {n: v for n, v in offer.items() if n in issues and issues[n].holds(v)}
        return self._preparation.terms.score(known)

    # What a conversation asks.

    def weigh(self) -> None:
        self.unpinned.facts.after(self.heard)

    def public_reasons(self, offer: Any) -> tuple[str, ...]:
        terms, heard = self.unpinned, self.heard
        if not self.agent.spec.section("reasons"):
            return ()
        typed = terms.normalised(dict(offer))
        if Secrecy.of(terms, heard).is_near_secret_end(typed):
            return ()  # No rule is tried beyond the end, so a reason would show where it lies.
        broken = (breach.reason for breach in breaches(terms, typed, heard) if breach.reason)
        return public_reasons(terms.gate, broken, typed, terms.facts.after(heard))

    def completed(self, situation: Situation, draft: Reply) -> Reply:
        if not self.agent.spec.declares("knowledge"):
            return draft
        if draft == ACCEPT:
            may_ask = situation.offer is not None and "propose" in situation.acts
            return None if may_ask and asking.unasked(self, situation.offer) else draft
        whole = draft if _is_proposal(draft) else Proposal(terms=draft)
        if not self.unpinned.within_limits(whole.terms):
            return draft
        return asking.with_questions(self, whole.terms, set(whole.assumptions), whole)

    def is_worse(self, offer: Any, other: Any) -> bool:
        def score(one: Any) -> float:
            if one is None:
                return self.terms.profile.reservation
            return self.terms.score(self.as_heard(dict(one)), self.heard)

        return score(offer) < score(other) - TOLERANCE

    def approvals_for(self, offer: Any, given: Collection[str], safely: bool) -> tuple[str, ...]:
        terms, judge, told = self.unpinned, self.judge, hearing(given)
        if not (known := terms.inputs.approvals):
            return ()
        whole = self.standing or Proposal(terms=self.as_heard(offer))

        def is_legal(approved: frozenset[str]) -> bool:
            return judge._replace(told=hearing(approved & known)).accepts(whole)

        def is_safe(approved: frozenset[str]) -> bool:
            heard = judge._replace(told=hearing(approved & known)).heard(whole)
            return is_legal(approved) and Secrecy.of(terms, heard).is_safe(whole.terms)

        def missing(passes: Callable[[frozenset[str]], bool]) -> tuple[str, ...]:
            if passes(told):
                return ()
            heard = hearing(self.heard - known | told)
            return fewest_missing(terms, heard, whole.terms, passes, known) or ()

        if needed := missing(is_legal):
            return needed
        return missing(is_safe) if safely and self.acceptable(offer) else ()

    def relied_on(self, offer: Any) -> tuple[str, ...]:
        terms, values, heard = self.unpinned, terms_of(offer), self.heard
        claims = sorted(self.claimed & heard)
        return tuple(c for c in claims if is_ruled_out(terms, values, heard, hearing(heard - {c})))

    # Memory.

    def _begin(self) -> None:
        self._sent: list[Offer] = []
        self._exchanged: list[tuple[str, Offer]] = []
        self.standing: Any = None
        """The latest offer received, if it has more than terms, with only its admitted claims."""
        self.unpinned = self._preparation.terms
        self._kept = None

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
