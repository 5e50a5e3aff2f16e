"""`Conversation`: an agent's negotiation with a partner whose messages come from outside."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from negolog.agent import Agent
from negolog.errors import NegologError, excerpt
from negolog.language import complements
from negolog.logic.proposal import Proposal
from negolog.protocols.bargaining import Preparation
from negolog.protocols.bilateral import ACCEPT, Choice, Reply
from negolog.protocols.conversation import arguing, fitting, inputs, policy, storing
from negolog.protocols.conversation.drafts import Suggestion
from negolog.protocols.conversation.messages import (
    Acceptance,
    Named,
    act_of,
    read_message,
    require_named,
    require_whole,
    singles_out,
    with_terms,
)
from negolog.protocols.conversation.player import Representative, without_offer
from negolog.protocols.conversation.proceedings import Proceedings
from negolog.protocols.conversation.replies import REFER, WAIT, Answer, BadMessage, Held, Stale
from negolog.protocols.conversation.state import RECIPROCAL, ConversationState, as_proposal
from negolog.protocols.conversation.today import Circumstances, first_strategy, party_to

if TYPE_CHECKING:
    from negolog.logic.grounds import Grounds


class Conversation(Proceedings):
    """One agent's side of a negotiation with an outside partner, from `agent.conversation`.

    `receive` takes the partner's message and returns the agent's `Answer`. To let a person or a
    language model speak for the agent, call `hear`, `suggest` and `send` instead: `send` refuses
    any draft that breaks the agent's rules.

    An offer that needs the owner's approval is *referred*, and waits for `approve` or `decline`.
    `dumps` saves the conversation, and `agent.resume` restores it. If the agent cannot serve it by
    then, `waiting` says why, and it can still be read, mended or closed.
    """

    def __init__(
        self,
        agent: Agent,
        partner: str,
        rounds: int = 10,
        strategy: Choice = None,
        seed: int = 0,
        state: ConversationState | None = None,
        today: Circumstances = Circumstances(),  # noqa: B008
    ) -> None:
        if (
            not isinstance(partner, str)
            or not partner.isprintable()
            or partner.strip() in ("", agent.name)
        ):
            raise NegologError(f"name the partner with some text other than `{agent.name}`.")
        if type(rounds) is not int or rounds < 1:
            raise NegologError(
                f"rounds must be a whole number, at least 1, not {excerpt(repr(rounds))}."
            )
        is_new, on_terms = state is None, bool(policy.issues_with(agent, partner))
        state = state or ConversationState(agent.name, partner, on_terms, rounds, seed, None)
        super().__init__(agent, state, strategy, today)
        if is_new:
            party = party_to(state, agent, today)
            if isinstance(party, Preparation) and isinstance(strategy, str | None):
                self.strategy = state.strategy = first_strategy(party.terms, strategy)
                self._reset()
            self._players[True] = Representative(party, state, self.strategy)

    # For the partner's messages.

    def open(self) -> Answer:
        """Make the agent's opening offer, before the partner has spoken."""
        if self.state.moves:
            raise BadMessage("the conversation has begun already.")
        with self._transaction():
            self._let_open(agent_opens=True)
            return self.send(self.suggest())

    def receive(self, message: object, *, terms: Named | None = None, seen: bool = False) -> Answer:
        """Take the partner's offer, "accept" or "quit", and send and return the agent's reply.

        With `terms`, an acceptance binds that offer or raises `Stale`. `seen` vouches that the
        partner had today's quotes in front of it, as on a page. A reply of "wait" changes nothing,
        and nor does the message "why", whose reply has `why()` in words.
        """
        if isinstance(message, str) and message.strip().casefold().removesuffix("?") == "why":
            return Answer("because", reasons=(str(self.why()),))
        try:
            with self._transaction():
                self._hear(with_terms(message, terms), seen)
                if (answer := self.suggest()).act == WAIT:
                    raise Held(answer.message)
                return answer if self.outcome is not None else self.send(answer)
        except Held:
            return Answer(WAIT)

    def why(self, about: str | None = None) -> "Grounds":
        """The public argument for a statement of the agent's or, by default, for its last refusal.

        It is safe to show the partner, and costs no round.
        """
        return arguing.grounds_for(self._player().seat, self.state, about)

    def hear(self, message: object, *, terms: Named | None = None, seen: bool = False) -> None:
        """Take the partner's message, without replying. `terms` and `seen` are as for `receive`.

        A message that is malformed or out of turn raises `BadMessage` and changes nothing.
        """
        self._hear(with_terms(message, terms), seen)
        self._note_shown()

    def _hear(self, message: object, seen: bool) -> None:
        if self.outcome is not None:
            if not isinstance(message, Acceptance):
                raise BadMessage("the conversation is over.")
            if not singles_out(message.offer, self.binding):
                raise Stale("the conversation is over, with no deal on those terms.")
            return
        if act_of(message) == "quit":
            with self._transaction():
                self._let_open(agent_opens=False)
                self._play(self.state.agent if self._is_ours else self.partner, self.state.ending)
            return
        heard = read_message(message, issues := self._player().issues)
        if issues and not isinstance(heard, str | Acceptance):
            require_whole(heard, issues, self._player().seat.preparation.terms.optional)
        with self._transaction():
            self._let_open(agent_opens=False)  # An opening draft may have been refused.
            if self.state.deferred:
                self._take_back_turn()
            if isinstance(heard, Acceptance):
                self._hear_acceptance(self._offer_named(heard.offer, seen))
            elif self._is_ours:
                raise BadMessage("your last message has not been answered yet.")
            elif heard in (ACCEPT, "reject") and self._floor.offer is None:
                raise BadMessage(f"there is no offer to {heard}.")
            elif heard != ACCEPT:
                self._hear_answer(heard, seen)
            elif self.state.has_unanswered_withdrawal:
                raise Stale(
                    "an offer was withdrawn, so give the `terms` that you accept. "
                    f"The offer is now {self.standing}."
                )
            else:
                self._hear_acceptance(self._floor.offer)

    def _offer_named(self, named: Named, seen: bool) -> Any:
        """The agent's standing offer, or the alternative, that an acceptance means."""
        main, options = (self._floor.offer, self.state.options) if self.standing else (None, [])
        offer = next((one for one in options if singles_out(named, as_proposal(one))), main)
        require_named(named, as_proposal(offer), offers := self.state.offers_by(self.state.agent))
        if self.state.requoted and not seen and offers.count(offer) > 1:
            raise Stale(
                "two offers have had those terms, with different quotes. To take the new one, "
                "send its terms as an offer."
            )
        return offer

    def _hear_acceptance(self, offer: Any) -> None:
        may_stand = not self._lapsed and self._player(with_holds=False).may_offer(offer)
        if (is_outdated := self.is_outdated) or not may_stand:
            if is_outdated:
                self._requote()
            self._play(self.state.agent, "withdraw")
        elif self._player().may_offer(offer):
            self._play(self.partner, ACCEPT, offer=offer)
        else:
            raise Held(Answer(WAIT).message)

    def _hear_answer(self, heard: Reply, seen: bool) -> None:
        answers_outdated = not seen and self.is_outdated
        if answers_outdated:
            self._requote()
        may_bid = self.state.offers_left + (self.strategy == RECIPROCAL) > 0
        if isinstance(heard, str) or not may_bid:
            self._play(self.partner, "reject")
            return
        reverses = complements(self.claims) & getattr(heard, "conditions", frozenset())
        self._play(self.partner, heard)
        self.state.requoted = answers_outdated
        if answers_outdated:
            # The partner has yet to learn of the change, so its bid is outdated too.
            self.state.shown[self.partner] = self.state.shown[self.state.agent]
        if reverses:
            self._reset()
        self._player().seat.weigh()

    def _requote(self) -> None:
        """Prepare to replace an outdated offer, with room for a bid, an offer and a bid again."""
        self.state.requoted = True
        while self.state.offers_left < 3:
            self.state.rounds += 1
            self._reset()

    def _take_back_turn(self) -> None:
        """Let a partner who was told to wait speak again, at the cost of no further round."""
        state = self.state
        state.deferred = False
        if self._floor.offer is None:
            self._play(state.agent, "acknowledge")
        elif len(state.moves) - 1 in state.referrals:
            self._play(state.agent, "reject")
        else:
            state.moves.pop()
            self._reset()

    # For whoever speaks for the agent: its strategy, a person or a language model.

    def suggest(self) -> Answer:
        """The reply that the agent's strategy would send, without sending it.

        Once the conversation is over, this is the answer that says how it ended.
        """
        if (outcome := self.outcome) is not None:
            act = ACCEPT if outcome.status == "agreed" else self.state.ending
            deal = as_proposal(getattr(outcome, "deal", None))
            notes = (n.content for n in self.state.notes if n.move == len(self.state.moves) - 1)
            rests_on = tuple(claim for note in notes for claim in note.get("rests_on", ()))
            if deal and self.state.moves[-1].sender == self.partner:
                rests_on = tuple(sorted(deal.assumptions))  # To accept them is to claim them.
            return self._worded(Answer(act, deal, (), self.state.moves[-1].act, rests_on=rests_on))
        return self._suggested().answer

    def _suggested(self) -> Suggestion:
        if not self._is_ours:
            raise BadMessage("it is the partner's turn.")
        player, unheld, floor = self._player(), self._player(with_holds=False), self._floor
        if self._suggestion is None:
            if not self.state.referred and self.is_outdated:
                floor = without_offer(floor)
            if self.state.referred:
                reply, others = REFER, list[Any]()
            elif player is unheld:
                reply, others = player.reply(floor)
            else:
                reply, others = player.reply_despite_holds(floor, unheld)
            answer = self._worded(player.answer(floor, reply, others))
            self._suggestion = Suggestion(player, floor, reply, others, answer)
        return self._suggestion

    def send(
        self, draft: object, paced: bool = True, *, alternatives: Sequence[object] | None = None
    ) -> Answer:
        """Send a draft reply for the agent, or raise `Refused`, whose `instead` is the suggestion.

        A draft is an offer, "accept", "quit" or an `Answer`. It must be legal and, unless `paced`
        is false, at least as good for the agent as the suggestion. So must each of up to two
        `alternatives`, unless it is the suggestion's own. By default, its offer has its own.
        """
        if self.outcome is not None:
            raise BadMessage("the conversation is over.")
        self._let_open(agent_opens=True)
        suggestion, state = self._suggested(), self.state
        reply, others = suggestion.checked(draft, alternatives, paced)
        with self._transaction():
            answer = suggestion.answer
            if reply is not suggestion.reply or others is not suggestion.others:
                answer = self._worded(suggestion.player.answer(suggestion.floor, reply, others))
            if reply == WAIT:
                state.deferred = bool(state.moves)
            elif reply == REFER:
                state.referrals = sorted({*state.referrals, len(state.moves) - 1})
                state.referred, state.deferred = True, False
            else:
                self._say(reply, others, answer)
            self._note_shown()
            return answer

    def _say(self, reply: Reply, others: Sequence[Any], answer: Answer, **noted: Any) -> None:
        """Make the moves of a reply, with their private note, and keep the strategy's memory."""
        state, seat = self.state, self._player().seat
        state.scratch = {name: kept for name, kept in seat.scratch.items() if isinstance(name, str)}
        note = seat.note(reply, self._floor.offer) or {}
        for name in ("rests_on", "retracted"):
            if claims := getattr(answer, name):
                note[name] = list(claims)
        state.requoted |= self.is_outdated
        if answer.retracted and not state.on_terms:
            self._play(state.agent, "retract", offer=answer.retracted)
        for other in others:
            self._play(state.agent, "option", offer=other)
        self._play(state.agent, reply, note | noted)

    # For the agent's owner.

    def learn(self, /, **values: object) -> None:
        """Change some inputs for the rest of the conversation.

        An offer on the table is never signed if the new values forbid it or change its quote. None
        drops a stored input that the spec no longer has.
        """
        was_served = self.outcome is None and self.waiting is None
        with self._transaction():
            if was_served:
                self._note_shown()
            inputs.learn(self.state, self.base, values)
            self._reset()
            if was_served:
                self._players[True] = self._new_player(self._today.others)

    def rename(self, renamed: fitting.Renamed) -> None:
        """Say what became of stored inputs and issues: a new name, or None for one that is gone.

        A name that maps to itself has another type now, and the same meaning.
        """
        fitting.check_renamed(self.base, renamed)
        fitting.rename_state(self.state, renamed, policy.types_with(self.base, self.partner))
        self._take_given()

    def approve(self, approval: str, *, terms: Named | None = None) -> Answer:
        """Give an approval for the referred offer alone, and reply.

        With `terms`, it is for that offer or raises `Stale`. They are required once a second offer
        has been referred, since the approval might be a late one for the first.
        """
        self.require_referral(terms)
        if terms is None and len(self.state.referrals) > 1:
            raise Stale(
                "more than one offer has been referred, so give the `terms` that you approve. "
                f"The one that waits is {self.referred}."
            )
        if approval not in (known := policy.approvals(self.agent)):
            raise NegologError(
                f"`{excerpt(str(approval))}` is not one of {', '.join(sorted(known))}."
            )
        offer, approved = self._floor.offer, sorted({*self.state.approved, approval})
        if self.is_outdated:
            raise Stale(
                "the quote has changed since the partner made this offer. Decline it, and the "
                "partner gets a fresh one."
            )
        with self._transaction():
            if self._player().may_accept(offer, approved):
                answer = self._worded(self._player().answer(self._floor, ACCEPT))
                self._say(ACCEPT, (), answer, approved=approved)
                return answer
            if self._player(with_holds=False).may_accept(offer, approved):
                return Answer(WAIT)
            self.state.approved = approved
            self.state.referred, self._suggestion = bool(self.awaited), None
            return self.send(self.suggest())

    def decline(self, *, terms: Named | None = None) -> Answer:
        """Refuse to approve the referred offer, and reply. With `terms`, it must be that offer."""
        self.require_referral(terms)
        with self._transaction():
            if self.is_outdated:  # Its terms may yet be referred under the new quote.
                self._requote()
            else:
                self.state.declined.append(len(self.state.moves) - 1)
            self.state.referred, self._suggestion = False, None
            return self.send(self.suggest())

    def close(self) -> Answer:
        """Withdraw any offer and end with no deal, even if the conversation is `waiting`."""
        if self.dialogue.agreed:
            raise BadMessage("the conversation has ended in a deal, which stands.")
        with self._transaction():
            self._let_open(agent_opens=True)
            if self.standing:
                self._play(self.state.agent, "withdraw")
            if self.outcome is None:
                self._play(self.state.agent, self.state.ending)
        return self.suggest()

    def require_referral(self, terms: Named | None = None) -> Proposal:
        """The referred offer. It is an error if there is none, or if `terms` may mean another."""
        if terms is not None:
            earlier = [self.state.moves[index].content for index in self.state.referrals]
            require_named(terms, self.referred, earlier)
        if (offer := self.referred) is None:
            raise NegologError("no offer waits for an approval.")
        return offer


def resume(
    agent: Agent,
    text: str,
    strategy: Choice = None,
    today: Circumstances | None = None,
) -> Conversation:
    """Restore a conversation from the text of `dumps`.

    Where the agent's inputs or tables have changed since, they override what was learnt.
    """
    state = storing.loads(text)
    if strategy is None and not isinstance(strategy := state.strategy, str | None):
        problem = "this conversation had a strategy of your own. Give it as `strategy`."
        if today is None:
            raise NegologError(problem)
        if today.own_strategy is None:  # On a desk it can still be read and closed.
            today = today._replace(obstacle=today.obstacle or problem)
        strategy = today.own_strategy or strategy
    agent = agent if agent.name == state.agent else agent.renamed(state.agent)
    today = today or Circumstances()
    return Conversation(agent, state.partner, state.rounds, strategy, state.seed, state, today)
