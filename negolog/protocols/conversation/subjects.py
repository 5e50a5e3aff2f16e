"""What differs between a conversation on terms and one on goals."""

from collections.abc import Collection, Mapping
from typing import Any, cast

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.logic.abduction.supports import HONESTY
from negolog.logic.proposal import Proposal, terms_of
from negolog.logic.tactics import strategy_name
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import TermsSeat, strategy_named
from negolog.protocols.bargaining.secrecy import Secrecy, is_number, prices_of
from negolog.protocols.bilateral import ACCEPT, Choice, Memory, Reply, Seat, Situation
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.arguing import RevisingTermsSeat
from negolog.protocols.conversation.messages import require_whole
from negolog.protocols.conversation.policy import TOLERANCE, Issue, OtherDeals
from negolog.protocols.conversation.state import RECIPROCAL


class OnTerms:
    """The parts of a conversation that are specific to bargaining over issues."""

    def __init__(self, base: Agent, partner: str, others: OtherDeals | None) -> None:
        self.preparation = policy.counting(base, partner, others)
        policy.try_rules(self.preparation)
        self.agent, self.issues = self.preparation.agent, self.preparation.terms.issues

    def seat(self, memory: Memory) -> TermsSeat:
        """A seat that repeats its assumptions in every offer that needs them."""
        kind = RevisingTermsSeat if self.agent.spec.declares("knowledge") else TermsSeat
        seat = kind(self.preparation, memory)
        seat.has_outside_partner = True
        return seat

    def first_strategy(self, name: str | None) -> str | None:
        """The built-in strategy for a new conversation; None for one that the `tactics` compose."""
        tactics = self.preparation.terms.tactics
        if name is None and (tactics.opening or tactics.paces):
            return None
        name = strategy_name((name or tactics.implied or RECIPROCAL).replace("-", "_"))
        if RECIPROCAL in (name, tactics.implied):
            tactics.require_used_by(name)
        if name == RECIPROCAL:
            tactics.haggling.pace(self.agent.inputs.values)
            named = (i for i in self.issues.values() if i.declared_name in tactics.haggling.issues)
            for issue in (i for i in named if i.requested or not is_number(i)):
                raise tactics.haggling.sources["haggle"].error(
                    f"`{issue.name}` cannot be haggled over. Name a number that is not `requested`."
                )
        return name

    def require_whole(self, offer: Any) -> None:
        """Refuse a partner's offer that has a slip, so that it costs no round."""
        require_whole(offer, self.issues, self.preparation.terms.optional)

    def changed(self, asked: Any, offer: Any) -> tuple[str, ...]:
        """The issues, other than prices, on which an offer differs from the partner's."""
        prices, theirs = prices_of(self.preparation.terms), terms_of(asked or {})
        choices = (name for name in terms_of(offer) if name in theirs and name not in prices)
        return tuple(name for name in choices if theirs[name] != offer[name]) if prices else ()

    def relied_on(self, seat: Any, offer: Any) -> tuple[str, ...]:
        """The partner's claims without which the agent would not agree to some terms.

        Legality alone would show where a bound lies without the claim, so its band decides.
        """
        terms, found = self.preparation.terms, []
        for claim in sorted(seat.claimed & seat.heard):
            without = Secrecy.of(terms, hearing(seat.heard - {claim}))
            if not without.terms.allows(terms_of(offer), without.heard) or (
                Secrecy.of(terms, seat.heard).is_safe(terms_of(offer))
                and not without.is_safe(terms_of(offer))
            ):
                found.append(claim)
        return tuple(found)

    def weigh(self, seat: Seat) -> None:
        """Reason about the partner's claims at once, so that a `LimitError` undoes the message."""
        policy.weigh_claims(seat)

    def approvals_for(
        self, seat: Any, offer: Any, given: Collection[str], safely: bool
    ) -> tuple[str, ...]:
        """The fewest further approvals with which the agent could accept the offer on the table."""
        needed = policy.missing_approvals(seat, offer, given)
        if needed or not safely or not seat.acceptable(offer):
            return needed
        return policy.missing_approvals(seat, offer, given, safely=True)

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
        if not seat.unpinned.within_limits(whole.terms):
            return reply
        return with_questions(seat, whole.terms, set(whole.assumptions), whole)

    def is_as_good(self, situation: Situation, draft: Reply, suggested: Reply) -> bool:
        """Whether a legal draft is worth as much as the suggestion, and is no less honest."""
        terms = situation.terms

        def worth(reply: Reply) -> float:
            if reply == "quit":
                return terms.profile.reservation
            offer = terms.normalised(dict(situation.offer if reply == ACCEPT else reply))
            return terms.score(offer, situation.heard)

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
        from negolog.protocols.proposals.persuasion import RevisingSeat

        return RevisingSeat(self.agent, memory)

    def weigh(self, seat: Seat) -> None:
        """Reason about the partner's claims at once, so that a `LimitError` undoes the message."""
        seat.classify(seat.received[-1])

    def first_strategy(self, name: str | None) -> str | None:
        """The name as it is, since the default on goals has never changed."""
        return name

    def require_whole(self, offer: Any) -> None:
        """A proposal on goals has no issue to leave out."""

    def changed(self, asked: Any, offer: Any) -> tuple[str, ...]:
        """No issues, since there are none."""
        return ()

    def relied_on(self, seat: Any, offer: Any) -> tuple[str, ...]:
        """No claims, since a proposal on goals has what it rests on among its assumptions."""
        return ()

    def approvals_for(
        self, seat: Any, offer: Any, given: Collection[str], safely: bool
    ) -> tuple[str, ...]:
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


def check_choice(strategy: Choice, agent: Agent) -> None:
    """Refuse what is no strategy, before any conversation needs it."""
    if isinstance(strategy, str) and agent.has_issues:
        strategy_named(strategy)
    elif not (isinstance(strategy, str | None) or callable(strategy)):
        raise NegologError("`strategy` is the name of a built-in strategy, or a function.")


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
