"""The `Seat` of an agent that negotiates on goals, by exchanging proposals."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt, suggestion
from negolog.jsonable import Json, jsonable
from negolog.language import Literal, complements
from negolog.logic.abduction import Proposal
from negolog.logic.abduction.generating import proposals, responses
from negolog.logic.abduction.threats import threats
from negolog.logic.explanation import Explanation, Verdict
from negolog.policy.deals import GOAL, goal_issue
from negolog.protocols.bilateral import (
    ACCEPT,
    REJECT,
    Memory,
    Reply,
    Seat,
    Situation,
    StrategyFunction,
)
from negolog.protocols.proposals.asking import careful
from negolog.protocols.proposals.conscious import DEFAULT_STRATEGY, STRATEGIES

if TYPE_CHECKING:
    from negolog.offers import Issue, Offer
    from negolog.policy.goals import GoalsGate
    from negolog.policy.others import Others


class GoalsSeat(Seat):
    """A seat whose offers are `Proposal`s without terms. Its state is rebuilt from `memory`."""

    def __init__(
        self, agent: Agent, memory: Memory | None = None, witnesses: Sequence[Agent] = ()
    ) -> None:
        super().__init__(agent, memory, witnesses)
        self.supports = agent.supports().believing(self.memory.told)
        if memory is not None and (gate := self._gate):
            # A reply cannot step down from a negotiable goal, so it must not count on an approval.
            gate = replace(gate, heard=memory.told, awaits_approvals=False)
            self.supports = replace(self.supports, gate=gate)
        if memory is not None:  # A dialogue has a solver of its own.
            self.supports = self.supports.apart()
        self.received: list[Proposal] = []
        """The other side's proposals, with only those conditions that the agent admitted."""
        self.times_received = Counter[Proposal]()
        self.asked: set[Literal] = set()
        """What the other side assumed before its latest proposal."""
        self.raised: set[Literal] = set()
        """What this side has assumed."""
        self.claimed: set[Literal] = set()
        """What the other side has stated, whether it was admitted or not."""
        self.disputed: frozenset[Literal] = frozenset()
        """The admitted claims that the agent knows to be false, and has set aside."""
        self.fresh_from = 0
        """How many proposals it had sent when a side was last persuaded. They may be retried."""
        self.allows: Callable[[Set[Literal]], bool] = lambda goals: True
        """A test of whether the protocol lets the agent deal on some goals in this turn."""
        self._threats: dict[object, frozenset[Literal]] = {}
        self._honest: dict[Proposal, str | None] = {}
        for claim, admitted in self.memory.weighed.items():
            self._settle(claim, admitted)
        for offer in self.memory.made:
            self._record_sent(offer)
        for _, offer in self.memory.received:
            self._record_received(offer)

    @property
    def heard(self) -> frozenset[Literal]:  # type: ignore[override]
        """All that the other side has stated and the agent has admitted."""
        return self.supports.heard

    @property
    def said(self) -> frozenset[Literal]:  # type: ignore[override]
        """All that this side has stated."""
        return self.supports.said

    def undisputed(self, offer: Proposal) -> Proposal:
        """A received proposal without the claims that the agent disputes."""
        if self.disputed.isdisjoint(offer.conditions):
            return offer
        return offer.having(conditions=offer.conditions - self.disputed)

    def unexplained(self) -> Literal | None:
        """A denial that the agent would like to ask about."""
        return None

    def can_be_argued_out_of(self, default: Literal) -> bool:
        """Whether stating a default closes no door, since the agent would tell its exceptions."""
        return False

    def nearest(self, offer: Proposal) -> Proposal | None:
        counter: Proposal | None = self.explain(offer).counter
        return counter

    def classify(self, offer: Proposal) -> Verdict:
        """The verdict on a received proposal."""
        return self.supports.classify(offer)

    def acceptable(self, offer: Proposal) -> bool:
        """Whether the agent may accept a received proposal."""
        return self.allows(offer.goals) and self.classify(offer).kind == "acceptable"

    def explain(self, offer: Proposal) -> Explanation:
        """Why a received proposal has its verdict."""
        from negolog.logic.abduction.explaining import explain

        return explain(self.supports, offer)

    def honesty(self, proposal: Proposal) -> str | None:
        """One of "honest", "unreliable" and "deceptive"; None if the agent cannot propose it."""
        return self.supports.honesty(proposal) if self.is_free_to(proposal) else None

    def unless(self, proposal: Proposal | None = None) -> frozenset[Literal]:
        """The claims that the other side could still make to rule out a deal, alone or together.

        The deal is the agent's own `proposal` or, for None, the latest one that it has received.
        """
        if proposal is None:
            supports, goals, stated = (
                self.supports,
                self.received[-1].goals,
                self.received[-1].assumptions,
            )
        else:
            supports, goals, stated = (
                self.supports.believing(proposal.assumptions),
                proposal.goals,
                proposal.conditions,
            )
        key = supports.heard, supports.said, supports.barred, supports.gate, goals, stated
        if key not in self._threats:
            self._threats = {key: threats(supports, goals, stated)}
        return self._threats[key]

    def owed(self, goals: Set[Literal], assumed: Set[Literal]) -> frozenset[Literal]:
        """The agent's unsaid facts that, in a deal, contradict the other side's assumptions.

        That side takes silence to mean that its assumptions hold, so a built-in strategy states
        these facts before it signs.
        """
        supports = self.supports.believing(assumed)
        knowledge = supports.knowledge
        asked = self.asked.union(*(offer.assumptions for offer in self.received[-1:]))
        unsaid = complements(asked) - supports.said - knowledge.hypotheses.keys()
        sayable = [m for m in unsaid if m in knowledge.literals and knowledge.declared.is_public(m)]
        conditions = supports.conditions("witness", goals) if sayable else []
        return frozenset((sayable and supports.solver.consequences(conditions, sayable)) or ())

    def proposals(self) -> Iterator[Proposal]:
        """The proposals that the agent can make now, most preferred first."""
        return filter(self.is_free_to, proposals(self.supports))

    def responses(self, offer: Proposal) -> Iterator[Proposal]:
        """The conscious counter-proposals to an offer that have no padding, the best first."""
        return filter(self.is_free_to, responses(self.supports, self.undisputed(offer), self.asked))

    def is_free_to(self, proposal: Proposal) -> bool:
        """Whether the agent's rules would still hold if its own proposal were accepted.

        By accepting, the other side states the denials that the proposal assumes, and those may
        rule the deal out.
        """
        goals, assumed = proposal.goals, proposal.assumptions
        if assumed <= self.supports.knowledge.hypotheses.keys():
            return self.allows(goals)
        accepted = self.supports.believing(assumed)
        return self.allows(goals) and accepted.would_sign(goals, proposal.conditions, assumed)

    # What the player asks.

    def strategy(self, name: str | None) -> StrategyFunction:
        if (name := name or DEFAULT_STRATEGY) not in STRATEGIES:
            hint = suggestion(name, STRATEGIES) or f" The strategies are {', '.join(STRATEGIES)}."
            raise NegologError(f"unknown strategy `{name}`.{hint}")
        return STRATEGIES[name]

    def fault(self, offer: Proposal, accepting: bool) -> str | None:
        if accepting:
            advice = "Ask `seat.acceptable(offer)` first."
            return (
                None
                if self.acceptable(offer)
                else f"its own rules do not allow that deal. {advice}"
            )
        if not isinstance(offer, Proposal) or offer.terms:
            return "this negotiation is on goals alone. For terms, use `bargain`."
        self._honest = {offer: self.honesty(offer)}
        if self._honest[offer] is None:
            return f"its own rules do not support {excerpt(repr(offer), 200)}."
        return None

    def note(self, reply: Reply, offer: Proposal | None) -> Json:
        note: dict[str, Json] = {}
        if self.received:
            note["verdict"] = self.classify(self.received[-1])
        if own := reply if isinstance(reply, Proposal) else None:
            note["honesty"] = self._honest.get(own) or self.honesty(own)
        if reply != REJECT and (unconfirmed := self.unless(own)):
            note["unconfirmed"] = unconfirmed
        if self._inquiries:
            note["inquiries"], self._inquiries = self._inquiries, []
        return jsonable(note) or None

    def receive(self, sender: str, offer: Proposal) -> None:
        super().receive(sender, offer)
        self._record_received(offer)

    def make(self, offer: Proposal) -> None:
        super().make(offer)
        self._record_sent(offer)

    def as_heard(self, offer: Proposal) -> Proposal:
        return self.received[-1]

    def vouches_for(self, offer: Proposal) -> bool:
        """Weigh the doubted claims that a proposal assumes, since an acceptance would bind it."""
        before = self.supports
        for claim in sorted(getattr(offer, "assumptions", set()) - self.heard - before.barred):
            self.admit(claim)
        return self.supports is before

    def conclude(self, accepting: bool) -> None:
        """Whoever accepts a proposal states its assumptions."""
        if accepting:
            self.supports = replace(self.supports, said=self.said | self.received[-1].assumptions)
        else:
            stated = {claim for claim in self.sent[-1].assumptions if self.admit(claim) == claim}
            self.supports = self.supports.believing(stated)

    def settled(self, deal: Proposal) -> frozenset[Literal]:
        """The literals that hard rules may rely on after a deal, without the agent's lies or bs."""
        declared = self.supports.knowledge.declared
        earnest = (member for member in self.said if not declared.is_disinformation(member))
        return deal.goals.union(earnest, self.agent.facts.admitted(self.heard))

    # What a protocol with several partners asks.

    @property
    def issues(self) -> "Mapping[str, Issue]":
        return {GOAL: goal_issue(self.agent.knowledge.declared.goals)}

    def as_deal(self, offer: Proposal) -> "Offer":
        # Where commitments span several partners, the gate allows only one goal in a deal.
        return {GOAL: min(offer.goals)}

    def count(self, partner: str, others: "Others") -> None:
        if gate := self._gate:
            gate = gate.across(partner, others.issues).given(others.agreed, others.standing)
            self.supports = replace(self.supports, gate=gate)

    def has_progress(self) -> bool:
        """With no utility, any new proposal is progress."""
        return self.memory.received.count(self.memory.received[-1]) == 1

    def lead(self, reply: Reply) -> float:
        """Infinite once the agent has nothing left to propose, and zero until then."""
        return math.inf if reply is None else 0.0

    def stands_by(self, offer: Proposal) -> bool:
        """What the partner has said since may rule the offer out, or call for an answer."""
        return self.honesty(offer) is not None and not self.owed(offer.goals, offer.assumptions)

    @property
    def _gate(self) -> "GoalsGate | None":
        return cast("GoalsGate | None", self.supports.gate)

    # What a conversation asks.

    def weigh(self) -> None:
        self.classify(self.received[-1])

    def public_reasons(self, offer: Proposal) -> tuple[str, ...]:
        gate, goals = self._gate, offer.goals
        is_listed = goals <= self.supports.knowledge.declared.goals.keys()
        if not (gate and is_listed and self.agent.spec.section("reasons")):
            return ()
        from negolog.quotes.reasons import public_reasons

        broken = gate.broken_by_goals(goals, self.heard)
        return public_reasons(gate.gate, broken, {}, gate.worlds(goals, self.heard))

    def completed(self, situation: Situation, draft: Reply) -> Reply:
        if situation.objection(draft):
            return draft
        whole = careful(self, draft)
        return None if (draft == ACCEPT) != (whole == ACCEPT) else whole

    def is_worse(self, offer: Proposal, other: Proposal | None) -> bool:
        return other is not None and self.agent.knowledge.goals.is_worse(offer.goals, other.goals)

    def approvals_for(self, offer: Any, given: Collection[str], safely: bool) -> tuple[str, ...]:
        if not (gate := self._gate) or not self.agent.inputs.approvals:
            return ()
        gate = replace(gate, heard=gate.heard.union(given), awaits_approvals=True)
        cases = replace(self.supports, gate=gate).with_approvals()
        return next((some for some, case in cases if case.classify(self.as_heard(offer))), ())

    def relied_on(self, offer: Any) -> tuple[str, ...]:
        claims = self.claimed & self.supports.facts
        # Whether the agent would need disinformation without a claim is not for the partner.
        return self.supports.relied_on(self.as_heard(offer), claims, by_kind=True) if claims else ()

    # Memory.

    def _record_received(self, offer: Proposal) -> None:
        """Record a received proposal, with only those conditions that the agent admits."""
        admitted = list(filter(None, map(self.admit, sorted(offer.conditions))))
        if self.received:
            self.asked |= self.received[-1].assumptions
        self.received.append(Proposal(offer.goals, offer.assumptions, admitted))
        self.times_received[self.received[-1]] += 1
        self._hear(self.received[-1].conditions)
        self.claimed |= offer.conditions

    def _record_sent(self, proposal: Proposal) -> None:
        self.raised |= proposal.assumptions
        self.say_facts(proposal.conditions)

    def say_facts(self, facts: Set[Literal]) -> None:
        """Record what this side has stated."""
        self.supports = replace(self.supports, said=self.said | facts)

    def _hear(self, claims: Set[Literal]) -> None:
        self.supports = self.supports.believing(claims)

    def _settle(self, claim: Literal, admitted: Literal | None) -> None:
        supports = self.supports
        if admitted != claim and claim in supports.knowledge.hypotheses:
            supports = replace(supports, barred=supports.barred | {claim})
        self.supports = supports.believing({admitted} if admitted and admitted != claim else set())
