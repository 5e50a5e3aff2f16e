"""The agent's player in a conversation: what it may sign under today's policy, and would reply."""

from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy
from random import Random
from typing import Any

from negolog.agent import Agent
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.bargaining import Preparation, TermsSeat
from negolog.protocols.bargaining.reciprocal import is_firm
from negolog.protocols.bargaining.secrecy import prices_of
from negolog.protocols.bilateral import ACCEPT, Choice, Floor, Memory, Negotiator, Reply, Seat
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.arguing import RevisingTermsSeat, newly_retracted
from negolog.protocols.conversation.replies import REFER, WAIT, Answer
from negolog.protocols.conversation.state import RECIPROCAL, ConversationState, as_proposal

MOST_ALTERNATIVES = 2


class Representative(Negotiator):
    """A negotiator that is seated with a conversation's offers so far, and with some approvals."""

    def __init__(
        self,
        party: Preparation | Agent,
        state: ConversationState,
        strategy: Choice,
        approvals: Collection[str] = (),
    ) -> None:
        self._party, self.state, self._choice = party, state, strategy
        self.issues = party.terms.issues if isinstance(party, Preparation) else None
        """None in a conversation on goals."""
        claims, memory = state.claims(state.partner), Memory(frozenset(approvals))
        memory.weighed = state.weighed
        memory.made += filter(None, map(self._remembered, state.offers_by(state.agent)))
        for offer in filter(None, map(self._remembered, state.offers_by(state.partner))):
            if isinstance(offer, Proposal):
                offer = offer.having(conditions=offer.conditions & claims)
            memory.received.append((state.partner, offer))
        super().__init__(_seat(party, memory), strategy)
        self.seat.parties = state.parties

    def with_approvals(self, approvals: Collection[str]) -> "Representative":
        """The same player, as if it had been given these approvals."""
        return Representative(self._party, self.state, self._choice, approvals)

    def _remembered(self, offer: Any) -> Any:
        """An offer without the issues and values that the spec has dropped, or None."""
        if (issues := self.issues) is None:
            return offer
        terms = {
            name: issues[name].normalised(value)
            for name, value in terms_of(offer).items()
            if name in issues and policy.can_score(issues[name], value)
        }
        return offer.having(terms=terms) if terms and isinstance(offer, Proposal) else terms or None

    # Verdicts, on offers that may be older than the spec.

    def understands(self, offer: Any) -> bool:
        """Whether the spec still has every issue and value of an offer."""
        if offer is None:
            return False
        return len(terms_of(self._remembered(offer) or {})) == len(terms_of(offer))

    def usable(self, floor: Floor) -> Floor:
        """The floor, without any offer that the agent does not understand."""
        is_usable = floor.offer is None or self.understands(floor.offer)
        return floor if is_usable else without_offer(floor)

    def may_offer(self, offer: Any) -> bool:
        """Whether the agent may make an offer, or stand by one that it has made."""
        return self.understands(offer) and not self.seat.fault(offer, accepting=False)

    def may_accept(self, offer: Any, approvals: Collection[str] = ()) -> bool:
        """Whether the agent may accept the partner's offer, given some approvals."""
        player = self.with_approvals(approvals) if approvals else self
        return self.understands(offer) and not player.seat.fault(offer, accepting=True)

    def approvals_for(self, offer: Any, given: Collection[str] = ()) -> tuple[str, ...]:
        """The fewest further approvals with which the agent could accept the partner's offer."""
        if not self.understands(offer):
            return ()
        return self.seat.approvals_for(offer, given, safely=self._choice == RECIPROCAL)

    # Replies.

    def reply(self, floor: Floor) -> tuple[Reply, list[Any]]:
        """The strategy's reply, or "refer" if an approval would make it accept; and its options."""
        state, floor = self.state, self.usable(floor)
        reply = self._decided(floor)
        declined = (state.moves[index].content for index in state.declined)
        if reply != ACCEPT and floor.offer not in declined:
            needed = self.approvals_for(floor.offer)
            if needed and self.with_approvals(needed)._decided(floor) == ACCEPT:
                return REFER, []
        if isinstance(reply, str) or self.issues is None:
            return reply, []
        reply, *others = map(self.with_claims, [reply, *self.seat.alternatives])
        return reply, self._legal(others, reply)

    def reply_despite_holds(
        self, floor: Floor, unheld: "Representative"
    ) -> tuple[Reply, list[Any]]:
        """The reply while offers to others hold a share. `unheld` counts the deals alone.

        It is "wait" if the holds alone keep the partner from a deal, or from what it requests. That
        depends on the replies that would be sent, and not on whether the partner's offer is legal:
        waiting costs no round, so a partner could otherwise search for a limit at no cost.
        """
        wanted, others = unheld.reply(floor)
        self.seat.scratch = unheld.seat.scratch
        if wanted in (ACCEPT, REFER):
            is_free = self.may_accept(floor.offer, unheld.approvals_for(floor.offer))
            return wanted if is_free else WAIT, []
        if isinstance(wanted, str) or self.may_offer(wanted):
            return wanted, self._legal(others, wanted)
        reply, others = self.reply(floor)
        if isinstance(reply, str):
            return WAIT if reply == self.state.ending else reply, []
        requested = (name for name, issue in (self.issues or {}).items() if issue.requested)
        is_cut = any(terms_of(reply).get(n) != terms_of(wanted).get(n) for n in requested)
        return (WAIT, []) if is_cut else (reply, others)

    def _decided(self, floor: Floor) -> Reply:
        """Ask the strategy, giving it only the memory that would survive `dumps` and `resume`."""
        state = self.state
        self.seat.scratch = deepcopy(state.scratch)
        if floor.offer is None and "propose" not in floor.acts:
            return state.ending
        reply = self.decide(floor, Random(f"{state.seed} {len(state.moves)}"))
        return state.ending if reply == "reject" else reply

    def with_claims(self, offer: Any) -> Any:
        """Under `reciprocal`, an offer that assumes the partner's claims that it rests on."""
        if self._choice != RECIPROCAL or not (claims := self.seat.relied_on(offer)):
            return offer
        whole = offer if isinstance(offer, Proposal) else Proposal(terms=offer)
        saying_so = whole.having(assumptions=whole.assumptions.union(claims))
        return saying_so if self.may_offer(saying_so) else offer

    def _legal(self, others: Iterable[Any], main: Any) -> list[Any]:
        legal = map(self.seat.checked, filter(self.may_offer, others))
        return distinct(legal, main)[:MOST_ALTERNATIVES]

    def answer(self, floor: Floor, reply: Reply, others: Sequence[Any] = ()) -> Answer:
        """A reply as the partner is given it, apart from its quotes."""
        state, seat, offer = self.state, self.seat, floor.offer
        after = state.moves[-1].act if state.moves else ""
        if reply == WAIT:
            return Answer(WAIT)
        if reply == REFER:
            return Answer(REFER, as_proposal(offer), (), after)
        retracted = newly_retracted(seat, state)
        if reply == ACCEPT:
            deal, rests_on = as_proposal(offer), seat.relied_on(offer)
            return Answer(ACCEPT, deal, (), after, rests_on=rests_on, retracted=retracted)
        reasons = seat.public_reasons(offer) if self.understands(offer) else ()
        if isinstance(reply, str):
            return Answer(reply, None, reasons, after, retracted=retracted)
        earlier = state.offers_before_last if after == "propose" else []
        # A withdrawn offer leaves the partner one more bid than the agent has answers.
        is_last = state.offers_left == 1 or (state.offers_left == 2 and not state.agent_opens)
        return Answer(
            "propose",
            as_proposal(reply),
            reasons,
            after,
            is_last=is_last,
            alternatives=tuple(filter(None, map(as_proposal, others))),
            changed=self._changed(terms_of(offer or {}), terms_of(reply)),
            retracted=retracted,
            is_firm=self._choice == RECIPROCAL and is_firm(seat, terms_of(reply)),
            is_unchanged=earlier == [*others, reply],
        )

    def _changed(self, asked: Any, offered: Any) -> tuple[str, ...]:
        """The issues, other than prices, on which an offer differs from the partner's."""
        if not (self.issues and (prices := prices_of(self.seat.preparation.terms))):
            return ()
        choices = (name for name in offered if name in asked and name not in prices)
        return tuple(name for name in choices if asked[name] != offered[name])


def _seat(party: Preparation | Agent, memory: Memory) -> Seat:
    if isinstance(party, Agent):
        from negolog.protocols.proposals.persuasion import RevisingSeat

        return RevisingSeat(party, memory)
    kind = RevisingTermsSeat if party.agent.spec.declares("knowledge") else TermsSeat
    seat = kind(party, memory)
    seat.has_outside_partner = True
    return seat


def without_offer(floor: Floor) -> Floor:
    """A floor whose offer can be neither accepted nor answered, so that the agent starts afresh."""
    ways_on = ("propose", "quit", "reject")
    return floor._replace(offer=None, acts=tuple(act for act in floor.acts if act in ways_on))


def distinct(offers: Iterable[Any], main: Any) -> list[Any]:
    """The offers whose terms are not those of the main offer, or of one before them."""
    found: list[Any] = []
    for offer in offers:
        if terms_of(offer) not in map(terms_of, [main, *found]):
            found.append(offer)
    return found
