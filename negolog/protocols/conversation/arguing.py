"""Disputed claims, retraction and "why" in a conversation."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from negolog.language import Literal, complements, literal
from negolog.logic.abduction.revising import defeated
from negolog.logic.proposal import Proposal
from negolog.protocols.bargaining import TermsSeat
from negolog.protocols.bilateral import Reply, Seat, Situation, StrategyFunction
from negolog.protocols.conversation.replies import BadMessage
from negolog.protocols.conversation.state import ConversationState

if TYPE_CHECKING:
    from negolog.logic.grounds import Grounds


class RevisingTermsSeat(TermsSeat):
    """A seat that forgets the claims that it disputes, and is not bound by what was defeated."""

    disputed: frozenset[Literal] = frozenset()
    _stated: tuple[Literal, ...] = ()

    @property
    def retracted(self) -> frozenset[Literal]:
        return frozenset(self._stated) - self.said

    def strategy(self, name: str | None) -> StrategyFunction:
        strategy = super().strategy(name)

        def denying(situation: Situation) -> Reply:
            reply = strategy(situation)
            for denial in () if isinstance(reply, str) else sorted(complements(self.disputed)):
                whole = reply if isinstance(reply, Proposal) else Proposal(terms=reply)
                wider = whole.having(conditions=whole.conditions | {denial})
                is_new = denial not in self.said | whole.assumptions
                reply = wider if is_new and not situation.objection(wider) else reply
            return reply

        return denying

    def _record_received(self, sender: str, offer: Any) -> None:
        before = self.claimed
        super()._record_received(sender, offer)
        if self.standing is None:
            return
        kept = self.agent.knowledge.certainties.remembered(before, self.standing.conditions)
        self.disputed = (self.disputed | self.claimed) - kept
        stood = self.claimed, self.said
        self.claimed = kept
        self._revise()
        if stood != (self.claimed, self.said):
            self._heed(self.standing)

    def _record_sent(self, offer: Any, terms: Any) -> None:
        super()._record_sent(offer, terms)
        if stated := getattr(offer, "conditions", ()):
            self._stated = (*(m for m in self._stated if m not in stated), *sorted(stated))
            self._revise()

    def _revise(self) -> None:
        if standing := [member for member in self._stated if member in self.said]:
            supports = replace(self.judge.supports(), said=frozenset())
            self.said -= defeated(supports, standing)


def newly_retracted(seat: Seat, state: ConversationState) -> tuple[Literal, ...]:
    """The agent's defeated statements, less those that it has retracted since it last made them."""
    if not (untold := set(seat.retracted)):
        return ()
    for index, note in state.notes:
        if told := set(note.get("retracted", ())):
            untold -= told - set(replace(state, moves=state.moves[index:]).stated(state.agent))
    return tuple(sorted(untold))


def grounds_for(seat: Seat, state: ConversationState, about: str | None) -> "Grounds":
    """The public grounds for a statement of the agent's or, for None, for its latest refusal."""
    from negolog.protocols.bilateral.explaining import answer_why

    if about is not None and (about := literal(about)) not in seat.said:
        raise BadMessage("ask about something that we have stated, or ask just why.")
    offers = state.offers_by(state.partner)
    is_refused = offers and state.moves[-1].act != "accept" and not state.referred
    if about is None and not is_refused:
        raise BadMessage("nothing has been refused.")
    heard = getattr(seat, "claimed", seat.heard) if state.on_terms else seat.heard
    return answer_why(seat.agent, heard, about, offers[-1] if offers else None)
