"""The guard on a reply that a person or a language model has drafted for the agent."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from negolog.errors import LimitError
from negolog.lines import flattened
from negolog.logic.abduction.supports import HONESTY
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import ACCEPT, Floor, Reply, Situation
from negolog.protocols.conversation.messages import Acceptance, read_message, singles_out
from negolog.protocols.conversation.player import MOST_ALTERNATIVES, Representative, distinct
from negolog.protocols.conversation.replies import REFER, WAIT, Answer, BadMessage, Refused
from negolog.protocols.conversation.state import as_proposal

MOST_REFUSALS = 3


class Suggestion(NamedTuple):
    """What the strategy would send in one turn, against which drafts are checked."""

    player: Representative
    floor: Floor
    reply: Reply
    others: list[Any]
    """The alternatives that go with the reply."""
    answer: Answer

    def checked(self, draft: object, alternatives: object, paced: bool) -> tuple[Reply, list[Any]]:
        """A draft and its alternatives in the form to send, or else raise `Refused`."""
        is_suggested = draft == (self.answer if isinstance(draft, Answer) else self.reply)
        if is_suggested and (isinstance(draft, Answer) or self.reply in (REFER, WAIT)):
            reply = self.reply
            if alternatives is None:
                return reply, self.others
        else:
            reply = self._checked(draft, paced)
        if alternatives is None:
            alternatives = self._implied(draft, reply)
        if not isinstance(alternatives, list | tuple) or len(alternatives) > MOST_ALTERNATIVES:
            problem = f"A reply has a list of at most {MOST_ALTERNATIVES} alternatives."
            raise Refused(problem, self.answer)
        others = [self._own(other) or self._checked(other, paced) for other in alternatives]
        has_act = any(isinstance(one, str) for one in (reply, *others))
        if others and (has_act or self.player.issues is None):
            raise Refused("Alternatives are offers with terms, and go with one.", self.answer)
        return reply, distinct(others, reply)

    def _implied(self, draft: object, reply: Reply) -> tuple[Proposal, ...]:
        """The alternatives of a draft that names none: the suggested offer has its own."""
        if isinstance(draft, Answer):
            return draft.alternatives
        if isinstance(reply, str) or (offer := self.answer.offer) is None:
            return ()
        return self.answer.alternatives if flattened(dict(reply)) == flattened(offer.terms) else ()

    def _own(self, draft: object) -> Any:
        """The suggested alternative that a draft names, or None."""
        if not isinstance(draft, Proposal | Mapping):
            return None
        return next((one for one in self.others if singles_out(draft, as_proposal(one))), None)

    def _checked(self, draft: object, paced: bool) -> Reply:
        """Breaking a secret rule and conceding too fast are refused alike, so neither shows."""
        player, floor = self.player, self.player.usable(self.floor)
        state, seat, situation = player.state, player.seat, player.situation(floor)
        problem, reasons = "That cannot be sent.", tuple[str, ...]()
        try:
            reply = read_message(draft, player.issues)
            if isinstance(reply, Acceptance):
                if floor.offer is None:
                    raise BadMessage("no offer of the partner's can be accepted as things stand.")
                if not singles_out(reply.offer, as_proposal(floor.offer)):
                    raise BadMessage("those are not the terms that the partner has offered.")
                reply = ACCEPT
            is_end = reply in ("quit", "reject")
            reply = state.ending if is_end else seat.completed(situation, reply)
            if state.referred:
                problem = "An offer waits for the owner's approval."
            elif paced and self.reply == WAIT:
                problem = "The partner has to wait."
            elif paced and state.refusals >= MOST_REFUSALS and reply != self.reply:
                problem = f"After {MOST_REFUSALS} refusals, only the suggestion can be sent."
            elif reply is not None and not situation.objection(reply):
                standard = ACCEPT if self.reply == REFER else self.reply
                if not paced or _is_as_good(situation, reply, standard):
                    is_act = isinstance(reply, str)
                    return reply if is_act else seat.checked(player.with_claims(reply))
            elif not is_end and (offer := floor.offer if reply in (ACCEPT, None) else reply):
                reasons = seat.public_reasons(offer)
        except BadMessage as error:
            problem = f"That cannot be read: {error.problem}"
        except LimitError:
            pass
        state.refusals += 1
        sentences = (f"{words.rstrip('.')}." for words in reasons)
        raise Refused(" ".join([problem, *sentences]), self.answer)


def _is_as_good(situation: Situation, draft: Reply, suggested: Reply) -> bool:
    """Whether a legal draft is worth as much as the suggestion, and is no less honest."""
    seat = situation.seat

    def offer_of(reply: Reply) -> Any:
        if reply == ACCEPT:
            return situation.offer
        return None if isinstance(reply, str) else reply

    def dishonesty(reply: Reply) -> int:
        if reply == ACCEPT:
            return 2 * seat.classify(situation.offer).needs_disinformation
        return 0 if isinstance(reply, str) else HONESTY.index(seat.honesty(reply) or "honest")

    if offer_of(draft) is None:
        return bool(draft == suggested)
    if seat.is_worse(offer_of(draft), offer_of(suggested)):
        return False
    if suggested == "reject":  # On goals, any deal that the rules support beats none.
        return True
    return dishonesty(draft) == 0 or dishonesty(draft) <= dishonesty(suggested)
