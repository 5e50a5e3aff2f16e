"""What differs between a conversation on terms and one on goals."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, cast

from negolog.agent import Agent
from negolog.logic.abduction.supports import HONESTY
from negolog.logic.proposal import Proposal
from negolog.offers import TOLERANCE, Issue, Offer
from negolog.offers.explaining import breaches, public_reasons
from negolog.offers.missing import fewest_missing
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import BargainingRules, TermsSeat, prepare
from negolog.protocols.bilateral import ACCEPT, Memory, Reply, Seat, Situation
from negolog.spec.vocabulary import concluded

_MOST_LISTED = 20


class OtherDeals(NamedTuple):
    """What an agent has agreed with other partners, and offers that they may yet accept."""

    agreed: Mapping[str, Offer]
    standing: Mapping[str, Offer]


class OnTerms:
    """The parts of a conversation that are specific to bargaining over issues."""

    ending = "quit"

    def __init__(self, base: Agent, partner: str, rounds: int, others: OtherDeals | None) -> None:
        self.rules, preparation = BargainingRules(rounds), prepare(base.towards(partner))
        if others and (deals := {**others.standing, **others.agreed}):
            theirs = {name: _issues_of_deal(base, name, deals[name]) for name in sorted(deals)}
            terms = preparation.terms.across(partner, theirs).given(*others)
            preparation = replace(preparation, terms=terms)
        self.preparation, self.issues = preparation, preparation.terms.issues
        self._seat: TermsSeat | None = None

    def seat(self, memory: Memory) -> TermsSeat:
        """A seat that repeats its assumptions in every offer that needs them."""
        seat = TermsSeat(self.preparation, memory)
        seat.has_outside_partner, self._seat = True, self._seat or seat
        return seat

    def weigh(self, seat: Seat) -> None:
        """Reason about the partner's claims at once, so that a `LimitError` undoes the message."""
        seat.terms.facts.after(seat.heard)

    def approvals_for(self, offer: Any, given: Collection[str]) -> tuple[str, ...]:
        """The fewest further approvals with which the agent could accept the offer on the table."""
        seat, facts = self._seat, self.preparation.terms.facts
        assert seat is not None
        if not facts.inputs.approvals:
            return ()
        judge, whole = seat.judge, seat.standing or Proposal(terms=seat.as_heard(offer))

        def passes(approved: frozenset[str]) -> bool:
            return approved <= facts.inputs.approvals and judge._replace(told=approved).accepts(
                whole
            )

        if passes(told := hearing(given)):
            return ()
        return (
            fewest_missing(facts, told, passes, lambda _: True, among=facts.inputs.approvals) or ()
        )

    def public_reasons(self, seat: Seat, offer: Any) -> tuple[str, ...]:
        """The words under `reasons` for the rules that an offer breaks."""
        terms = seat.terms
        if offer is None or isinstance(offer, str) or not terms.spec.section("reasons"):
            return ()
        found = breaches(terms, terms.normalised(dict(offer)), seat.heard)
        return public_reasons(terms, (breach.reason for breach in found if breach.reason))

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
            if reply == self.ending:
                return terms.profile.reservation
            return terms.score(
                terms.normalised(dict(situation.offer if reply == ACCEPT else reply))
            )

        if draft == self.ending:
            return bool(suggested == draft)
        return worth(draft) >= worth(suggested) - TOLERANCE and _is_as_honest(
            situation, draft, suggested
        )


class OnGoals:
    """The parts of a conversation that are specific to exchanging proposals on goals."""

    ending = "reject"
    issues: Mapping[str, Issue] | None = None

    def __init__(self, agent: Agent) -> None:
        from negolog.protocols.proposals.rules import ProposalRules

        if not agent.spec.section("goal"):
            raise agent.spec.error(
                f"{agent.name} has nothing to negotiate. Add `declare issues:` or `declare goal:`."
            )
        self.agent, self.rules = agent, ProposalRules()

    def seat(self, memory: Memory) -> Seat:
        """A seat for the agent, with this memory."""
        from negolog.protocols.proposals import GoalsSeat

        return GoalsSeat(self.agent, memory)

    def weigh(self, seat: Seat) -> None:
        """Reason about the partner's claims at once, so that a `LimitError` undoes the message."""
        seat.classify(seat.received[-1])

    def approvals_for(self, offer: Any, given: Collection[str]) -> tuple[str, ...]:
        """No approvals, since they apply only to terms."""
        return ()

    def public_reasons(self, seat: Any, offer: Any) -> tuple[str, ...]:
        """The words under `reasons` for the rules that a proposal's goals break."""
        words, gate = dict(s.tree for s in self.agent.spec.section("reasons")), seat.supports.gate
        if not (
            words
            and gate
            and isinstance(offer, Proposal)
            and offer.goals <= seat.supports.knowledge.declared.goals.keys()
        ):
            return ()
        broken = gate.broken_by_goals(offer.goals, seat.heard)
        return tuple(dict.fromkeys(words[rule.label] for rule in broken if rule.label in words))

    def completed(self, situation: Situation, reply: Reply) -> Reply:
        """A draft with the questions that it must carry; None if it cannot be sent with them."""
        from negolog.protocols.proposals.asking import careful

        if situation.objection(reply):
            return reply
        whole = careful(cast(Any, situation.seat), reply)
        return None if (reply == ACCEPT) != (whole == ACCEPT) else whole

    def is_as_good(self, situation: Situation, draft: Reply, suggested: Reply) -> bool:
        """Whether a legal draft is for goals that are no worse, and is no less honest."""
        if self.ending in (draft, suggested):
            return bool(suggested == self.ending)
        ours, theirs = (
            (situation.offer if reply == ACCEPT else reply).goals for reply in (draft, suggested)
        )
        worse = self.agent.knowledge.goals.is_worse(ours, theirs)
        return not worse and _is_as_honest(situation, draft, suggested)


def subject_of(
    base: Agent, partner: str, rounds: int, others: OtherDeals | None
) -> OnTerms | OnGoals:
    """What an agent talks about: its terms if it has any, and else its goals."""
    (agent := base.towards(partner)).inputs.require()
    if "public" not in agent.spec.sections:
        words = agent.spec.vocabulary
        listed = concluded([*agent.spec.section("goal"), *words.listed])
        if exposed := sorted(own.name for own in words.known - listed if not own.arity):
            raise agent.spec.error(
                f"a stranger could ask {agent.name} about {', '.join(exposed[:_MOST_LISTED])}"
                f"{' and more' * bool(exposed[_MOST_LISTED:])}. List what it may speak of under "
                "`declare public:`, which may be empty."
            )
    return OnTerms(base, partner, rounds, others) if agent.has_issues else OnGoals(agent)


def _issues_of_deal(base: Agent, partner: str, terms: Offer) -> Mapping[str, Issue]:
    """The issues with another partner, including any value that the spec has since dropped."""
    issues = (base.towards(partner) if partner in base.spec.partners else base).unbounded_issues
    dropped = {
        name: replace(issue, table={**issue.table, terms[name]: 0.0})
        for name, issue in issues.items()
        if name in terms and not (issue.curve or issue.holds(terms[name]))
    }
    return {**issues, **dropped}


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
