"""`Conversation`: an agent's negotiation with a partner whose messages come from outside."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from negolog.agent import Agent
from negolog.dialogue import Dialogue, Move, Note, Outcome, Turn
from negolog.errors import LimitError, NegologError, excerpt
from negolog.language import Literal, complements
from negolog.lines import flattened
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.bilateral import ACCEPT, Choice, Floor, Reply
from negolog.protocols.conversation import arguing, fitting, inputs, policy, storing
from negolog.protocols.conversation.messages import (
    Acceptance,
    Named,
    act_of,
    read_message,
    singles_out,
    with_terms,
)
from negolog.protocols.conversation.policy import OtherDeals
from negolog.protocols.conversation.quoting import quoted
from negolog.protocols.conversation.replies import (
    REFER,
    WAIT,
    Answer,
    BadMessage,
    Held,
    Stale,
    Waiting,
)
from negolog.protocols.conversation.side import Side
from negolog.protocols.conversation.state import RECIPROCAL, ConversationState, as_proposal
from negolog.quotes.quote import Quote

if TYPE_CHECKING:
    from negolog.logic.grounds import Grounds


class Circumstances(NamedTuple):
    """What a desk knows of a conversation today, beyond its agent and its stored state."""

    inputs: Mapping[str, Any] = {}
    """Single inputs as JSON, which add to the agent's and need not fit its spec."""
    clocked: Collection[str] = ()
    """The inputs that follow the clock unless given, whatever date was given on an earlier day."""
    newer: Collection[str] = ()
    """The agent's tables that are newer than anything that the conversation has learnt."""
    others: OtherDeals | None = None
    lapsed: bool = False
    """Whether the agent's standing offer has expired. If accepted, it is withdrawn instead."""
    meant: Mapping[str, Any] | None = None
    """The standing offer's terms as JSON, with the defaults of the day on which it was made."""
    obstacle: str | None = None
    """Why no conversation can be served, such as a price list that cannot be read."""
    own_strategy: Choice = None
    """The desk's strategy of its owner's making, for the conversations that began with one."""
    own: Collection[str] | None = None
    """On a desk, the names of the `inputs` that are this conversation's alone."""


class Conversation:
    """One agent's side of a negotiation with an outside partner, from `agent.conversation`.

    `receive` takes the partner's message and returns the agent's `Answer`. To let a person or a
    language model speak for the agent, call `hear`, `suggest` and `send` instead: `send` refuses
    any draft that breaks the agent's rules.

    An offer that needs the owner's approval is *referred*, and waits for `approve` or `decline`.
    `dumps` saves the conversation, and `agent.resume` restores it. If the agent cannot serve it by
    then, `waiting` says why, and it can still be read, mended or closed.
    """

    _built: dict[bool, Side]
    """The sides that have been needed so far, by whether they count holds."""
    _suggestion: tuple[Reply, Answer] | None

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
        self.base, self.partner, self.rounds = agent, partner, rounds
        self.strategy, self._today, self._lapsed = strategy, today, today.lapsed
        on_terms = bool(policy.issues_with(agent, partner))
        self.state = state or ConversationState(agent.name, partner, on_terms, rounds, seed, None)
        self.state.strategy = strategy if isinstance(strategy, str | None) else {"own": True}
        self._take_given()
        if state is None:
            side = self._built[True] = self._new_side(today.others)
            if isinstance(strategy, str | None):
                self.strategy = self.state.strategy = side.subject.first_strategy(strategy)
                self._table, side.strategy = self.state.table(), self.strategy
                side.player = side.player_with(())

    # What has happened. None of this needs the policy.

    @property
    def outcome(self) -> Outcome | None:
        """How the conversation ended, or None while it is open."""
        return self.state.outcome(self._table)

    @property
    def dialogue(self) -> Dialogue:
        """The transcript so far, with the agent's own notes."""
        return self.state.dialogue(self._table)

    @property
    def claims(self) -> frozenset[Literal]:
        """The partner's claims that are in force. A later claim replaces its earlier denial."""
        return self.state.claims(self.partner)

    @property
    def referred(self) -> Proposal | None:
        """The offer that waits for the owner's approval, if one does."""
        return as_proposal(self._floor.offer) if self.state.referred else None

    @property
    def standing(self) -> Proposal | None:
        """The agent's own offer, while the partner may accept it."""
        is_theirs = self.outcome is None and not self._is_ours
        return as_proposal(self._floor.offer) if is_theirs else None

    @property
    def alternatives(self) -> tuple[Proposal, ...]:
        """The further offers that the partner may accept in place of the `standing` one."""
        return _proposals(self.state.options if self.standing else ())

    @property
    def binding(self) -> Proposal | None:
        """What the agent is bound by: the deal, or else its standing offer, or None."""
        if (outcome := self.outcome) is None:
            return self.standing
        return as_proposal(getattr(outcome, "deal", None))

    def dumps(self) -> str:
        """The conversation as JSON, for `agent.resume`. It is private to the owner."""
        return storing.dumps(self.state)

    # What today's policy makes of it.

    @property
    def waiting(self) -> str | None:
        """Why today's policy cannot serve this open conversation, or None. It is for the owner."""
        try:
            if self.outcome is None:
                self._side()
        except Waiting as error:
            return str(error)
        return None

    @property
    def agent(self) -> Agent:
        """The agent as it faces the partner, with all that it has learnt."""
        return self._side().subject.agent

    @property
    def awaited(self) -> tuple[str, ...]:
        """The approvals that the referred offer still needs."""
        if not self.state.referred:
            return ()
        return self._side(with_holds=False).approvals_for(self._floor.offer, self.state.approved)

    @property
    def has_words(self) -> bool:
        """Whether the spec has a `quote` section, in whose words messages are then written."""
        return "quote" in self.base.towards(self.partner).spec.sections

    def quote(self, offer: Proposal | None) -> Quote:
        """An offer as the partner may see it or, for None, what is for sale."""
        return quoted(self.base.towards(self.partner), lambda: self.agent, offer, self.claims)

    def _worded(self, answer: Answer) -> Answer:
        if answer.offer is None or not self.has_words:
            return answer
        return replace(answer, quotes=tuple(map(self.quote, (answer.offer, *answer.alternatives))))

    def is_legal_with(self, others: OtherDeals | None) -> bool:
        """Whether the `binding` offer is still legal, given these deals with other partners."""
        last, notes, side = self.state.moves[-1], self.state.notes, self._new_side(others)
        if last.act == ACCEPT and last.sender != self.partner:
            return side.may_accept(last.content, notes[-1].content.get("approved", ()))
        return side.may_offer(last.content)

    # For the partner's messages.

    def open(self) -> Answer:
        """Make the agent's opening offer, before the partner has spoken."""
        if self.state.moves:
            raise BadMessage("the conversation has begun already.")
        with self._transaction():
            self._let_open(agent_opens=True)
            return self.send(self.suggest())

    def receive(self, message: object, *, terms: Named | None = None) -> Answer:
        """Take the partner's offer, "accept" or "quit", and send and return the agent's reply.

        With `terms`, an acceptance binds that offer or raises `Stale`. A reply of "wait" changes
        nothing, and nor does the message "why", whose reply has `why()` in words.
        """
        if isinstance(message, str) and message.strip().casefold().removesuffix("?") == "why":
            return Answer("because", reasons=(str(self.why()),))
        try:
            with self._transaction():
                self.hear(message, terms=terms)
                if (answer := self.suggest()).act == WAIT:
                    raise Held(answer.message)
                return answer if self.outcome is not None else self.send(answer)
        except Held:
            return Answer(WAIT)

    def why(self, about: str | None = None) -> "Grounds":
        """The public argument for a statement of the agent's or, by default, for its last refusal.

        It is safe to show the partner, and costs no round.
        """
        return arguing.grounds_for(self._side().player.seat, self.state, about)

    def hear(self, message: object, *, terms: Named | None = None) -> None:
        """Take the partner's message, without replying. `terms` is as for `receive`.

        A message that is malformed or out of turn raises `BadMessage` and changes nothing.
        """
        message = with_terms(message, terms)
        if self.outcome is not None:
            if not isinstance(message, Acceptance):
                raise BadMessage("the conversation is over.")
            if not singles_out(message.offer, self.binding):
                raise Stale("the conversation is over, with no deal on those terms.")
            return
        is_leaving = act_of(message) == "quit"
        heard = "quit" if is_leaving else read_message(message, self._side().subject.issues)
        if not isinstance(heard, str | Acceptance):
            self._side().subject.require_whole(heard)
        with self._transaction():
            if not self.state.moves:  # An opening draft may have been refused.
                self._let_open(agent_opens=False)
            if is_leaving:
                self._play(self.state.agent if self._is_ours else self.partner, self.state.ending)
                return
            if self.state.deferred:
                self._take_back_turn()
            chosen = self._floor.offer
            if isinstance(heard, Acceptance):
                options = self.state.options if self.standing else []
                named = (one for one in options if singles_out(heard.offer, as_proposal(one)))
                chosen = next(named, chosen)
                open_offer = as_proposal(chosen) if self.standing else None
                self._require_named(heard.offer, open_offer, self.state.offers_by(self.state.agent))
            elif self._is_ours:
                raise BadMessage("your last message has not been answered yet.")
            elif heard in (ACCEPT, "reject") and self._floor.offer is None:
                raise BadMessage(f"there is no offer to {heard}.")
            elif heard == ACCEPT and self.state.has_unanswered_withdrawal:
                raise Stale(
                    "an offer was withdrawn, so give the `terms` that you accept. "
                    f"The offer is now {self.standing}."
                )
            if heard == ACCEPT or isinstance(heard, Acceptance):
                self._hear_acceptance(chosen)
            else:
                self._hear_answer(heard)

    def _hear_acceptance(self, offer: Any) -> None:
        may_stand = not self._lapsed and self._side(with_holds=False).may_offer(offer)
        if not may_stand or policy.gains_defaults(self.agent, terms_of(offer), self._today.meant):
            self._play(self.state.agent, "withdraw")
        elif self._side().may_offer(offer):
            self._play(self.partner, ACCEPT, offer=offer)
        else:
            raise Held(Answer(WAIT).message)

    def _hear_answer(self, heard: Reply) -> None:
        may_bid = self.state.offers_left + (self.strategy == RECIPROCAL) > 0
        if isinstance(heard, str) or not may_bid:
            self._play(self.partner, "reject")
            return
        reverses = complements(self.claims) & getattr(heard, "conditions", frozenset())
        self._play(self.partner, heard)
        if reverses:
            self._reset()
        self._side().subject.weigh(self._side().player.seat)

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
            return self._worded(Answer(act, deal, (), self.state.moves[-1].act, rests_on=rests_on))
        if not self._is_ours:
            raise BadMessage("it is the partner's turn.")
        if self._suggestion is None:
            side, unheld = self._side(), self._side(with_holds=False)
            if self.state.referred:
                reply = REFER
            elif side is unheld:
                reply = side.reply(self._floor)
            else:
                reply = side.reply_despite_holds(self._floor, unheld)
            self._suggestion = reply, self._answer(reply, side.alternatives_to(reply))
        return self._suggestion[1]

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
        if not self.state.moves:
            self._let_open(agent_opens=True)
        instead = self.suggest()
        assert self._suggestion is not None
        reply = suggested = self._suggestion[0]
        is_suggested = isinstance(draft, Answer) and draft == instead
        if not (
            is_suggested or (reply in (REFER, WAIT) and isinstance(draft, str) and draft == reply)
        ):
            reply = self._side().checked_draft(draft, self._floor, reply, instead, paced)
        is_whole = is_suggested and alternatives is None
        if alternatives is None:
            is_same = (
                not isinstance(reply, str)
                and instead.offer
                and flattened(dict(reply)) == flattened(instead.offer.terms)
            )
            source = draft if isinstance(draft, Answer) else instead if is_same else None
            alternatives = source.alternatives if source else ()
        side = self._side()
        if is_whole:
            others = side.alternatives_to(reply)
        else:
            others = side.checked_alternatives(
                alternatives, reply, self._floor, suggested, instead, paced
            )
        with self._transaction():
            state = self.state
            answer = instead if is_whole else self._answer(reply, others)
            if reply == WAIT:
                state.deferred = bool(state.moves)
            elif reply == REFER:
                state.referrals = sorted({*state.referrals, len(state.moves) - 1})
                state.referred, state.deferred = True, False
            else:
                note = self._note(reply)
                if answer.retracted:
                    note["retracted"] = list(answer.retracted)
                    if not state.on_terms:
                        self._play(state.agent, "retract", offer=answer.retracted)
                for other in others:
                    self._play(state.agent, "option", offer=other)
                self._play(state.agent, reply, note)
            return answer

    # For the agent's owner.

    def learn(self, /, **values: object) -> None:
        """Change some inputs for the rest of the conversation.

        A standing offer that the new values forbid is never signed. None drops a stored input that
        the spec no longer has.
        """
        was_served = self.outcome is None and self.waiting is None
        with self._transaction():
            inputs.learn(self.state, self.base, values)
            self._reset()
            if was_served:
                self._built[True] = self._new_side(self._today.others)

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
        with self._transaction():
            if self._side().may_accept(offer, approved):
                answer = self._answer(ACCEPT)
                self._play(self.state.agent, ACCEPT, self._note(ACCEPT) | {"approved": approved})
                return answer
            if self._side(with_holds=False).may_accept(offer, approved):
                return Answer(WAIT)
            self.state.approved = approved
            self.state.referred, self._suggestion = bool(self.awaited), None
            return self.send(self.suggest())

    def decline(self, *, terms: Named | None = None) -> Answer:
        """Refuse to approve the referred offer, and reply. With `terms`, it must be that offer."""
        self.require_referral(terms)
        with self._transaction():
            self.state.declined.append(len(self.state.moves) - 1)
            self.state.referred, self._suggestion = False, None
            return self.send(self.suggest())

    def close(self) -> Answer:
        """Withdraw any offer and end with no deal, even if the conversation is `waiting`."""
        if self.dialogue.agreed:
            raise BadMessage("the conversation has ended in a deal, which stands.")
        with self._transaction():
            if not self.state.moves:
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
            self._require_named(terms, self.referred, earlier)
        if (offer := self.referred) is None:
            raise NegologError("no offer waits for an approval.")
        return offer

    def _require_named(self, named: Named, offer: Proposal | None, earlier: list[Any]) -> None:
        if not singles_out(named, offer):
            now = f"The offer is now {offer}." if offer else "There is none now."
            raise Stale(f"that offer is not on the table. {now}")
        if not singles_out(named, offer, filter(None, map(as_proposal, earlier))):
            raise Stale(
                "two offers have had those terms, with different claims. Name the whole offer, "
                "with its goals, assumptions and conditions."
            )

    # The agent's side, and the table.

    def _take_given(self) -> None:
        given = policy.given_inputs(self.base) | dict(self._today.inputs)
        for name in set(self._today.clocked) - given.keys():
            self.state.inputs.pop(name, None)
        inputs.take_given(self.state, self.base, given, self._today.newer)
        self._reset()

    def _reset(self) -> None:
        """Forget all that was worked out from `state`."""
        self._table = self.state.table()
        self._built, self._suggestion, self._inputs = {}, None, self.base.inputs

    def _let_open(self, agent_opens: bool) -> None:
        if self.state.agent_opens != agent_opens:
            self.state.agent_opens = agent_opens
            self._reset()

    def _side(self, with_holds: bool = True) -> Side:
        """The agent under today's policy, which is built on first use. It may raise `Waiting`."""
        others = self._today.others
        if others and others.held and not with_holds:
            others = others._replace(held={})
        else:
            with_holds = True
        if self._inputs is not self.base.inputs:  # The agent reads the clock, and a day has passed.
            self._inputs, self._built = self.base.inputs, {}
        if with_holds not in self._built:
            try:
                self._built[with_holds] = self._new_side(others)
            except (LimitError, Waiting):
                raise
            except NegologError as error:
                raise Waiting(error.problem, error.path, error.line) from None
        return self._built[with_holds]

    def _new_side(self, others: OtherDeals | None) -> Side:
        state, today = self.state, policy.types_with(self.base, self.partner)
        if self._today.obstacle:
            raise Waiting(self._today.obstacle)
        if state.on_terms != bool(today["issues"]):
            subject = "terms" if state.on_terms else "goals"
            raise Waiting(f"this conversation is on {subject}, and the spec is not. Close it.")
        for misfit in fitting.misfits(state.types, today):
            raise Waiting(str(misfit))
        if self._today.own is not None:
            policy.refuse_misread(self.base, [*self._today.own, *state.learnt])
        for partner, cause in fitting.miscounts(self.base, others) if others else ():
            raise Waiting(f"commitments cannot count `{excerpt(partner)}`: {cause}")
        return Side(inputs.informed(state, self.base), state, self.strategy, others)

    @property
    def _is_ours(self) -> bool:
        return self.partner not in self._table.rules.speakers(self._table.state)

    @property
    def _floor(self) -> Floor:
        return self.state.floor(self._table)

    def _answer(self, reply: Reply, others: Sequence[Any] = ()) -> Answer:
        answer = self._bare_answer(reply, others)
        if reply in (WAIT, REFER):
            return answer
        retracted = arguing.newly_retracted(self._side().player.seat, self.state)
        return replace(answer, retracted=retracted) if retracted else answer

    def _bare_answer(self, reply: Reply, others: Sequence[Any]) -> Answer:
        offer, after = self._floor.offer, self.state.moves[-1].act if self.state.moves else ""
        if reply == WAIT:
            return Answer(WAIT)
        if reply in (ACCEPT, REFER):
            rests_on = self._relied_on(reply)
            return self._worded(Answer(reply, as_proposal(offer), (), after, rests_on=rests_on))
        reasons = self._side().public_reasons(offer)
        if isinstance(reply, str):
            return Answer(reply, None, reasons, after)
        is_last, changed = self.state.offers_left == 1, self._side().subject.changed(offer, reply)
        main = Answer("propose", as_proposal(reply), reasons, after, is_last)
        return self._worded(replace(main, alternatives=_proposals(others), changed=changed))

    def _relied_on(self, reply: Reply) -> tuple[str, ...]:
        side = self._side()
        return (
            side.subject.relied_on(side.player.seat, self._floor.offer) if reply == ACCEPT else ()
        )

    def _note(self, reply: Reply) -> dict[str, Any]:
        """Keep the strategy's memory, and give the private note to record with its reply."""
        seat = self._side().player.seat
        self.state.scratch = {n: kept for n, kept in seat.scratch.items() if isinstance(n, str)}
        note = seat.note(reply, self._floor.offer) or {}
        return note | {"rests_on": list(claims)} if (claims := self._relied_on(reply)) else note

    def _play(
        self, sender: str, reply: Reply, note: Mapping[str, Any] | None = None, offer: Any = None
    ) -> None:
        """Make a move. An act is about `offer`, which by default is the one on the table."""
        state, offer = self.state, offer or self._floor.offer
        act, content = (reply, offer) if isinstance(reply, str) else ("propose", reply)
        recipient = next(name for name in state.parties if name != sender)
        has_offer = act in ("option", "propose", ACCEPT, "reject", "retract")
        move = Move(sender, (recipient,), act, content if has_offer else None)
        self._table.play(Turn(move))
        if note:
            state.notes.append(Note(len(state.moves), note))
        state.moves.append(move)
        if act == "propose":
            today = policy.types_with(self.base, self.partner)
            state.types["issues"] |= dict.fromkeys(policy.declared_names(terms_of(content)))
            state.types = {part: {n: today[part][n] for n in state.types[part]} for part in today}
            self._lapsed = self._lapsed and sender == self.partner
        for side in self._built.values():
            side.player.hear(move)
        state.refusals, state.referred, state.deferred, state.approved = 0, False, False, []
        self._suggestion = None

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Roll the state back on any exception, and hide which rule caused a `LimitError`."""
        before, lapsed = self.state.copy(), self._lapsed
        try:
            yield
        except BaseException as error:
            if self.state != before or not isinstance(error, BadMessage):
                self.state, self._lapsed = before, lapsed
                self._reset()
            if isinstance(error, LimitError) and error.path is not None:
                raise LimitError(
                    "that could not be weighed within the limits. Try a simpler offer."
                ) from error
            raise


def _proposals(offers: Sequence[Any]) -> tuple[Proposal, ...]:
    return tuple(filter(None, map(as_proposal, offers)))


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
