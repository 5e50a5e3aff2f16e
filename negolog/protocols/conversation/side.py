"""The agent's side of a conversation under today's policy: what it may sign, and would reply."""

from collections.abc import Collection, Iterable, Mapping
from copy import deepcopy
from random import Random
from typing import Any

from negolog.agent import Agent
from negolog.errors import LimitError
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.bilateral import ACCEPT, Choice, Floor, Memory, Negotiator, Reply
from negolog.protocols.conversation import policy
from negolog.protocols.conversation.messages import Acceptance, read_message, singles_out
from negolog.protocols.conversation.policy import OtherDeals
from negolog.protocols.conversation.replies import REFER, WAIT, Answer, BadMessage, Refused
from negolog.protocols.conversation.state import RECIPROCAL, ConversationState, as_proposal
from negolog.protocols.conversation.subjects import subject_of

MOST_REFUSALS, MOST_ALTERNATIVES = 3, 2


class Side:
    """An agent that remembers a conversation's offers, and counts some other deals."""

    def __init__(
        self, agent: Agent, state: ConversationState, strategy: Choice, others: OtherDeals | None
    ) -> None:
        self.state, self.strategy = state, strategy
        self.subject = subject_of(agent, state.partner, others)
        self.player = self.player_with(())
        self.alternatives: list[Any] = []
        """The further offers that the strategy gave with its latest reply."""

    def player_with(self, approvals: Collection[str]) -> Negotiator:
        """A player that remembers the offers so far, and has been given these approvals."""
        state = self.state
        claims = state.claims(state.partner)
        made = filter(None, map(self._remembered, state.offers_by(state.agent)))
        received = [
            offer.having(conditions=offer.conditions & claims)
            if isinstance(offer, Proposal)
            else offer
            for offer in filter(None, map(self._remembered, state.offers_by(state.partner)))
        ]
        heard = [(state.partner, offer) for offer in received]
        seat = self.subject.seat(Memory(frozenset(approvals), list(made), heard, state.weighed))
        seat.parties = state.parties
        return Negotiator(seat, self.strategy)

    def _remembered(self, offer: Any) -> Any:
        """An offer without the issues and values that the spec has dropped, or None."""
        if (issues := self.subject.issues) is None:
            return offer
        terms = {
            name: issues[name].normalised(value)
            for name, value in terms_of(offer).items()
            if name in issues and policy.can_score(issues[name], value)
        }
        return offer.having(terms=terms) if terms and isinstance(offer, Proposal) else terms or None

    def understands(self, offer: Any) -> bool:
        """Whether the spec still has every issue and value of an offer."""
        if offer is None:
            return False
        return len(terms_of(self._remembered(offer) or {})) == len(terms_of(offer))

    def _usable(self, floor: Floor) -> Floor:
        if floor.offer is None or self.understands(floor.offer):
            return floor
        return floor._replace(offer=None, acts=tuple({"propose", "quit"} & set(floor.acts)))

    def may_offer(self, offer: Any) -> bool:
        """Whether the agent may make an offer, or stand by one that it has made."""
        return self.understands(offer) and not self.player.seat.fault(offer, accepting=False)

    def may_accept(self, offer: Any, approvals: Collection[str] = ()) -> bool:
        """Whether the agent may accept the partner's offer, given some approvals."""
        player = self.player_with(approvals) if approvals else self.player
        return self.understands(offer) and not player.seat.fault(offer, accepting=True)

    def approvals_for(self, offer: Any, given: Collection[str] = ()) -> tuple[str, ...]:
        """The fewest further approvals with which the agent could accept the partner's offer."""
        if not self.understands(offer):
            return ()
        return self.subject.approvals_for(
            self.player.seat, offer, given, self.strategy == RECIPROCAL
        )

    def public_reasons(self, offer: Any) -> tuple[str, ...]:
        """What the partner may be told against an offer."""
        if not self.understands(offer):
            return ()
        return self.subject.public_reasons(self.player.seat, offer)

    def reply(self, floor: Floor) -> Reply:
        """The strategy's reply, or "refer" if an approval would make it accept."""
        state, floor = self.state, self._usable(floor)
        reply = self._decided(self.player, floor)
        self.alternatives = list(self.player.seat.alternatives)
        if self.strategy == RECIPROCAL and not isinstance(reply, str):
            reply, *self.alternatives = map(self._with_claims, [reply, *self.alternatives])
        declined = (state.moves[index].content for index in state.declined)
        if reply == ACCEPT or floor.offer is None or floor.offer in declined:
            return reply
        needed = self.approvals_for(floor.offer)
        would_accept = needed and self._decided(self.player_with(needed), floor) == ACCEPT
        return REFER if would_accept else reply

    def _with_claims(self, offer: Any) -> Any:
        """An offer that assumes the partner's claims that it rests on."""
        if not (claims := self.subject.relied_on(self.player.seat, offer)):
            return offer
        whole = offer if isinstance(offer, Proposal) else Proposal(terms=offer)
        saying_so = whole.having(assumptions=whole.assumptions.union(claims))
        return saying_so if self.may_offer(saying_so) else offer

    def alternatives_to(self, reply: Reply) -> list[Any]:
        """Those of the strategy's further offers that can be sent with its reply."""
        if isinstance(reply, str) or self.subject.issues is None:
            return []
        legal = (self.player.seat.checked(o) for o in self.alternatives if self.may_offer(o))
        return _distinct(legal, reply)[:MOST_ALTERNATIVES]

    def checked_alternatives(
        self,
        drafts: object,
        reply: Reply,
        floor: Floor,
        suggested: Reply,
        instead: Answer,
        paced: bool,
    ) -> list[Any]:
        """Some drafts in the form to send with a reply. Each is tested as the reply itself is."""
        if not isinstance(drafts, list | tuple) or len(drafts) > MOST_ALTERNATIVES:
            raise Refused(
                f"A reply has a list of at most {MOST_ALTERNATIVES} alternatives.", instead
            )
        own = {as_proposal(other): other for other in self.alternatives_to(suggested)}
        found = []
        for draft in drafts:
            same = [other for whole, other in own.items() if _is_named(draft, whole)]
            found.append(
                same[0] if same else self.checked_draft(draft, floor, suggested, instead, paced)
            )
        if found and (
            self.subject.issues is None or any(isinstance(o, str) for o in (reply, *found))
        ):
            raise Refused("Alternatives are offers with terms, and go with one.", instead)
        return _distinct(found, reply)

    def _decided(self, player: Negotiator, floor: Floor) -> Reply:
        """Ask the strategy, giving it only the memory that would survive `dumps` and `resume`."""
        state = self.state
        player.seat.scratch = deepcopy(state.scratch)
        if floor.offer is None and "propose" not in floor.acts:
            return state.ending
        reply = player.decide(floor, Random(f"{state.seed} {len(state.moves)}"))
        return state.ending if reply == "reject" else reply

    def reply_despite_holds(self, floor: Floor, unheld: "Side") -> Reply:
        """The reply while offers to others hold a share. `unheld` counts the deals alone.

        It is "wait" if the holds alone keep the partner from a deal, or from what it requests. That
        depends on the replies that would be sent, and not on whether the partner's offer is legal:
        waiting costs no round, so a partner could otherwise search for a limit at no cost.
        """
        wanted = unheld.reply(floor)
        self.player.seat.scratch = unheld.player.seat.scratch
        self.alternatives = unheld.alternatives
        if wanted in (ACCEPT, REFER):
            return (
                wanted if self.may_accept(floor.offer, unheld.approvals_for(floor.offer)) else WAIT
            )
        if isinstance(wanted, str) or self.may_offer(wanted):
            return wanted
        if (reply := self.reply(floor)) == self.state.ending:
            return WAIT
        if isinstance(reply, str):
            return reply
        requested = (name for name, issue in (self.subject.issues or {}).items() if issue.requested)
        is_cut = any(terms_of(reply).get(n) != terms_of(wanted).get(n) for n in requested)
        return WAIT if is_cut else reply

    def checked_draft(
        self, draft: object, floor: Floor, suggested: Reply, instead: Answer, paced: bool
    ) -> Reply:
        """The draft in the form to send, or else raise `Refused`.

        Breaking a secret rule and conceding too fast are refused in the same words, so that a
        refusal reveals neither.
        """
        state, subject, floor = self.state, self.subject, self._usable(floor)
        situation = self.player.situation(floor)
        problem, reasons = "That cannot be sent.", tuple[str, ...]()
        try:
            reply = read_message(draft, subject.issues)
            if isinstance(reply, Acceptance):
                if not singles_out(reply.offer, as_proposal(floor.offer)):
                    raise BadMessage("those are not the terms that the partner has offered.")
                reply = ACCEPT
            is_end = reply in ("quit", "reject")
            reply = state.ending if is_end else subject.completed(situation, reply)
            if state.referred:
                problem = "An offer waits for the owner's approval."
            elif paced and suggested == WAIT:
                problem = "The partner has to wait."
            elif paced and state.refusals >= MOST_REFUSALS and reply != suggested:
                problem = f"After {MOST_REFUSALS} refusals, only the suggestion can be sent."
            elif reply is not None and not situation.objection(reply):
                standard = ACCEPT if suggested == REFER else suggested
                if not paced or subject.is_as_good(situation, reply, standard):
                    return reply if isinstance(reply, str) else situation.seat.checked(reply)
            else:
                offer = floor.offer if reply in (ACCEPT, None) else reply
                reasons = subject.public_reasons(situation.seat, offer)
        except BadMessage as error:
            problem = f"That cannot be read: {error.problem}"
        except LimitError:
            pass
        state.refusals += 1
        raise Refused(" ".join([problem, *(f"{words.rstrip('.')}." for words in reasons)]), instead)


def _is_named(draft: object, offer: Proposal | None) -> bool:
    return isinstance(draft, Proposal | Mapping) and singles_out(draft, offer)


def _distinct(offers: Iterable[Any], main: Any) -> list[Any]:
    """The offers whose terms are not those of the main offer, or of one before them."""
    found: list[Any] = []
    for offer in offers:
        if terms_of(offer) not in map(terms_of, [main, *found]):
            found.append(offer)
    return found
