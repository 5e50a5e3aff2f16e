"""What differs between a conversation on terms and one on goals."""

from collections.abc import Collection, Mapping
from typing import Any, cast

from negolog.agent import Agent
from negolog.logic.abduction.supports import HONESTY
from negolog.logic.proposal import Proposal
from negolog.protocols.bargaining import TermsSeat
from negolog.protocols.bilateral import ACCEPT, Memory, Reply, Seat, Situation
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.policy import TOLERANCE, Issue, OtherDeals


class OnTerms:
    """The parts of a conversation that are specific to bargaining over issues."""

    def __init__(self, base: Agent, partner: str, others: OtherDeals | None) -> None:
        self.preparation = policy.counting(base, partner, others)
        policy.try_rules(self.preparation)
        self.agent, self.issues = self.preparation.agent, self.preparation.terms.issues

    def seat(self, memory: Memory) -> TermsSeat:
        """A seat that repeats its assumptions in every offer that needs them."""
        seat = TermsSeat(self.preparation, memory)
        seat.has_outside_partner = True
        return seat

    def weigh(self, seat: Seat) -> None:
        """Reason about the partner's claims at once, so that a `LimitError` undoes the message."""
        policy.weigh_claims(seat)

    def approvals_for(self, seat: Any, offer: Any, given: Collection[str]) -> tuple[str, ...]:
        """The fewest further approvals with which the agent could accept the offer on the table."""
        return policy.missing_approvals(seat, offer, given)

    def public_reasons(self, seat: Seat, offer: Any) -> tuple[str, ...]:
        """The words under `reasons` for the rules that an offer breaks."""
        if offer is None or isinstance(offer, str) or not self.agent.spec.section("reasons"):
            return ()
        return policy.reasons_against_terms(seat, offer)

    def completed(self, situation: Situation, reply: Reply) -> Reply:
        """A draft with the questions that it must carry; None if it accepts before asking them."""
        if not self.preparation.agent.spec.declares("knowledge"):
            return reply
        from negolog.protocols.bargaining.asking import unasked, with_questions

        seat = cast(TermsSeat, situation.seat)
        if reply == ACCEPT:
            asks = (
                situation.offer is not None
                and "propose" in situation.acts
                and unasked(seat, situation.offer)
            )
            return None if asks else reply
        whole = reply if isinstance(reply, Proposal) else Proposal(terms=reply)
        if not seat.terms.within_limits(whole.terms):
            return reply
        return with_questions(seat, whole.terms, set(whole.assumptions), whole)

    def is_as_good(self, situation: Situation, draft: Reply, suggested: Reply) -> bool:
        """Whether a legal draft is worth as much as the suggestion, and is no less honest."""
        terms = situation.terms

        def worth(reply: Reply) -> float:
            if reply == "quit":
                return terms.profile.reservation
            return terms.score(
                terms.normalised(dict(situation.offer if reply == ACCEPT else reply))
            )

        if draft == "quit":
            return bool(suggested == draft)
        return worth(draft) >= worth(suggested) - TOLERANCE and _is_as_honest(
            situation, draft, suggested
        )


class OnGoals:
    """The parts of a conversation that are specific to exchanging proposals on goals."""

    issues: Mapping[str, Issue] | None = None

    def __init__(self, agent: Agent) -> None:
        if not agent.spec.section("goal"):
            raise agent.spec.error(
                f"{agent.name} has nothing to negotiate. Add `declare issues:` or `declare goal:`."
            )
        self.agent = agent

    def seat(self, memory: Memory) -> Seat:
        """A seat for the agent, with this memory."""
        from negolog.protocols.proposals import GoalsSeat

        return GoalsSeat(self.agent, memory)

    def weigh(self, seat: Seat) -> None:
        """Reason about the partner's claims at once, so that a `LimitError` undoes the message."""
        seat.classify(seat.received[-1])

    def approvals_for(self, seat: Any, offer: Any, given: Collection[str]) -> tuple[str, ...]:
        """No approvals, since they apply only to terms."""
        return ()

    def public_reasons(self, seat: Any, offer: Any) -> tuple[str, ...]:
        """The words under `reasons` for the rules that a proposal's goals break."""
        return policy.reasons_against_goals(seat, offer) if isinstance(offer, Proposal) else ()

    def completed(self, situation: Situation, reply: Reply) -> Reply:
        """A draft with the questions that it must carry; None if it cannot be sent with them."""
        from negolog.protocols.proposals.asking import careful

        if situation.objection(reply):
            return reply
        whole = careful(cast(Any, situation.seat), reply)
        return None if (reply == ACCEPT) != (whole == ACCEPT) else whole

    def is_as_good(self, situation: Situation, draft: Reply, suggested: Reply) -> bool:
        """Whether a legal draft is for goals that are no worse, and is no less honest."""
        if "reject" in (draft, suggested):
            return bool(suggested == "reject")
        ours, theirs = (
            (situation.offer if reply == ACCEPT else reply).goals for reply in (draft, suggested)
        )
        worse = self.agent.knowledge.goals.is_worse(ours, theirs)
        return not worse and _is_as_honest(situation, draft, suggested)


def subject_of(base: Agent, partner: str, others: OtherDeals | None) -> OnTerms | OnGoals:
    """What an agent talks about: its terms if it has any, and else its goals."""
    policy.require_ready(agent := base.towards(partner))
    return OnTerms(base, partner, others) if agent.has_issues else OnGoals(agent)


def _is_as_honest(situation: Situation, draft: Reply, suggested: Reply) -> bool:
    def rank(reply: Reply) -> int:
        if reply == ACCEPT:
            return 2 * situation.seat.classify(situation.offer).needs_disinformation
        return (
            0
            if isinstance(reply, str)
            else HONESTY.index(situation.seat.honesty(reply) or "honest")
        )

    return rank(draft) == 0 or rank(draft) <= rank(suggested)
