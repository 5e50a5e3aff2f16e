"""`Conversation`: an agent's negotiation with a partner whose messages come from outside."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from negolog.agent import Agent
from negolog.dialogue import Dialogue, Move, Note, Outcome, Table, Turn
from negolog.errors import LimitError, NegologError, excerpt
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import ACCEPT, Choice, Floor, Memory, Negotiator, Reply
from negolog.protocols.conversation.messages import read_message
from negolog.protocols.conversation.replies import Answer, BadMessage, Refused
from negolog.protocols.conversation.subjects import OtherDeals, subject_of
from negolog.terms import Literal

MOST_REFUSALS = 3
REFER = "refer"


@dataclass
class ConversationState:
    """All that has happened, as plain data. The rest of a conversation follows from it."""

    parties: tuple[str, str]
    moves: list[Move] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    learnt: dict[str, Any] = field(default_factory=dict)
    weighed: dict[Literal, Literal | None] = field(default_factory=dict)
    scratch: dict[str, Any] = field(default_factory=dict)
    """The entries of the strategy's memory that have string keys. Only these outlast a turn."""
    refusals: int = 0
    referred: bool = False
    approved: list[str] = field(default_factory=list)
    declined: list[int] = field(default_factory=list)
    """The indices of the moves whose offers the owner declined to approve."""


class Conversation:
    """One agent's side of a negotiation with an outside partner, from `agent.conversation`.

    `receive` takes the partner's message and returns the agent's `Answer`. To let a person or a
    language model speak for the agent, call `hear`, `suggest` and `send` instead: `send` refuses
    any draft that breaks the agent's rules.

    An offer that needs the owner's approval is *referred*, and waits for `approve` or `decline`.
    `dumps` saves the conversation, and `agent.resume` restores it.
    """

    def __init__(
        self,
        agent: Agent,
        partner: str,
        rounds: int = 10,
        strategy: Choice = None,
        seed: int = 0,
        state: ConversationState | None = None,
        others: OtherDeals | None = None,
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
        self.strategy, self.seed, self._others = strategy, seed, others
        self.state = state or ConversationState((partner, agent.name))
        self.lapsed = False
        """Whether the agent's standing offer has expired. If accepted, it is withdrawn instead."""
        self._suggestion: tuple[Reply, Answer] | None
        self._rebuild()

    # What has happened.

    @property
    def outcome(self) -> Outcome | None:
        """How the conversation ended, or None while it is open."""
        return self._table.outcome or self._table.rules.at_rest(self._table.state)

    @property
    def dialogue(self) -> Dialogue:
        """The transcript so far, with the agent's own notes."""
        record = self._table.dialogue
        return replace(
            record,
            outcome=self.outcome or record.outcome,
            notes={self.agent.name: tuple(self.state.notes)},
        )

    @property
    def referred(self) -> Proposal | None:
        """The offer that waits for the owner's approval, if one does."""
        return as_proposal(self._floor.offer) if self.state.referred else None

    @property
    def awaited(self) -> tuple[str, ...]:
        """The approvals that the referred offer still needs."""
        return (
            self._subject.approvals_for(self._floor.offer, self.state.approved)
            if self.state.referred
            else ()
        )

    @property
    def standing(self) -> Proposal | None:
        """The agent's own offer, while the partner may accept it."""
        return (
            as_proposal(self._floor.offer) if self.outcome is None and not self._is_ours else None
        )

    @property
    def binding(self) -> Proposal | None:
        """What the agent is bound by: the deal, or else its standing offer, or None."""
        return self.suggest().offer if self.outcome is not None else self.standing

    def is_legal_with(self, others: OtherDeals | None) -> bool:
        """Whether the `binding` offer is still legal, given these deals with other partners."""
        last, state = self.state.moves[-1], self.state
        twin = Conversation(self.base, self.partner, self.rounds, state=state, others=others)
        accepted = last.act == ACCEPT and last.sender != self.partner
        approved = state.notes[-1].content.get("approved", ()) if accepted and state.notes else ()
        return not twin._player_with(approved).seat.fault(last.content, accepting=accepted)

    def dumps(self) -> str:
        """The conversation as JSON, for `agent.resume`. It is private to the owner."""
        from negolog.protocols.conversation.storing import dumps

        return dumps(self)

    # For the partner's messages.

    def open(self) -> Answer:
        """Make the agent's opening offer, before the partner has spoken."""
        if self.state.moves:
            raise BadMessage("the conversation has begun already.")
        with self._transaction():
            self.state.parties = (self.agent.name, self.partner)
            self._rebuild()
            return self.send(self.suggest())

    def receive(self, message: object) -> Answer:
        """Take the partner's offer, "accept" or "quit", and send and return the agent's reply."""
        with self._transaction():
            self.hear(message)
            return self.suggest() if self.outcome is not None else self.send(self.suggest())

    def hear(self, message: object) -> None:
        """Take the partner's message, without replying.

        A message that is malformed or out of turn raises `BadMessage` and changes nothing.
        """
        if self.outcome is not None:
            raise BadMessage("the conversation is over.")
        heard = read_message(message, self._subject.issues)
        with self._transaction():
            if not self.state.moves and self._is_ours:  # An opening draft was refused.
                self.state.parties = (self.partner, self.agent.name)
                self._rebuild()
            floor = self._floor
            if self._is_ours:
                if not (self.state.referred and heard == "quit"):
                    raise BadMessage("your last message has not been answered yet.")
                self._play(self.agent.name, self._subject.ending)
            elif heard in (ACCEPT, "reject") and floor.offer is None:
                raise BadMessage(f"there is no offer to {heard}.")
            elif heard == ACCEPT and (self.lapsed or self._player.seat.fault(floor.offer, False)):
                self._play(self.agent.name, "withdraw")
            elif isinstance(heard, str):
                self._play(self.partner, self._subject.ending if heard == "quit" else heard)
            else:
                self._play(self.partner, heard if "propose" in floor.acts else "reject")
                self._subject.weigh(self._player.seat)

    # For whoever speaks for the agent: its strategy, a person or a language model.

    def suggest(self) -> Answer:
        """The reply that the agent's strategy would send, without sending it.

        Once the conversation is over, this is the answer that says how it ended.
        """
        moves = self.state.moves
        if (outcome := self.outcome) is not None:
            act = ACCEPT if outcome.status == "agreed" else self._subject.ending
            return Answer(act, as_proposal(getattr(outcome, "deal", None)), (), moves[-1].act)
        if not self._is_ours:
            raise BadMessage("it is the partner's turn.")
        if self._suggestion is None:
            reply, offer = self._strategy_reply(self._player), self._floor.offer
            if self.state.referred or (reply != ACCEPT and self._should_refer(offer)):
                reply = REFER
            self._suggestion = reply, self._answer(reply)
        return self._suggestion[1]

    def send(self, draft: object, paced: bool = True) -> Answer:
        """Send a draft reply for the agent, or raise `Refused`, whose `instead` is the suggestion.

        A draft is an offer, "accept", "quit" or an `Answer`. It must be legal and, unless `paced`
        is false, at least as good for the agent as the suggestion.
        """
        if self.outcome is not None:
            raise BadMessage("the conversation is over.")
        if not self.state.moves and not self._is_ours:
            self.state.parties = (self.agent.name, self.partner)
            self._rebuild()
        instead = self.suggest()
        assert self._suggestion is not None
        reply = self._suggestion[0]
        if not (isinstance(draft, Answer) and draft == instead) and not (
            reply == REFER and isinstance(draft, str) and draft == REFER
        ):
            reply = self._checked_draft(draft, reply, instead, paced)
        with self._transaction():
            if reply == REFER:
                self.state.referred = True
                return instead
            answer = self._answer(reply)
            self._play(self.agent.name, reply)
            return answer

    # For the agent's owner.

    def learn(self, **inputs: object) -> None:
        """Change some inputs for the rest of the conversation.

        A standing offer that the new values forbid is never signed.
        """
        for name in inputs:
            if getattr(self.agent.inputs.declared.get(name), "kind", "") == "approval":
                raise NegologError(f"`{name}` is given for one offer at a time, with `approve`.")
        given = self.agent.with_inputs(**inputs).given
        with self._transaction():
            self.state.learnt |= {name: given[name] for name in inputs}
            self._rebuild()

    def approve(self, approval: str) -> Answer:
        """Give an approval for the referred offer alone, and reply."""
        self._require_referral()
        if approval not in (known := self.agent.inputs.approvals):
            raise NegologError(
                f"`{excerpt(str(approval))}` is not one of {', '.join(sorted(known))}."
            )
        with self._transaction():
            self.state.approved = sorted({*self.state.approved, approval})
            offer, player = self._floor.offer, self._player_with(self.state.approved)
            if not player.seat.fault(offer, accepting=True):
                answer = self._answer(ACCEPT)
                self._play(self.agent.name, ACCEPT, {"approved": self.state.approved})
                return answer
            self.state.referred, self._suggestion = bool(self.awaited), None
            return self.send(self.suggest())

    def decline(self) -> Answer:
        """Refuse to approve the referred offer, and reply."""
        self._require_referral()
        with self._transaction():
            self.state.declined.append(len(self.state.moves) - 1)
            self.state.referred, self._suggestion = False, None
            return self.send(self.suggest())

    # The seat and the table.

    def _rebuild(self) -> None:
        """Rebuild the agent, its player and the table from `state`. No offer is searched for."""
        state = self.state
        base = self.base.having_inputs(state.learnt) if state.learnt else self.base
        if self._others:
            base = base.committed_to([*self._others.agreed, *self._others.standing])
        self.agent = base.towards(self.partner)
        self._subject = subject_of(base, self.partner, self.rounds, self._others)
        self._player = self._player_with(())
        players = {
            name: self._player if name == self.agent.name else _OutsidePlayer()
            for name in state.parties
        }
        self._table = Table(self._subject.rules, players, moves=state.moves)  # type: ignore[arg-type]
        self._suggestion = None

    def _player_with(self, approvals: Any) -> Negotiator:
        """A player that remembers the offers so far, and has been given these approvals."""
        offers = [move for move in self.state.moves if move.act == "propose"]
        made = [move.content for move in offers if move.sender != self.partner]
        received = [(self.partner, move.content) for move in offers if move.sender == self.partner]
        seat = self._subject.seat(Memory(frozenset(approvals), made, received, self.state.weighed))
        seat.parties = self.state.parties
        return Negotiator(seat, self.strategy)

    @property
    def _is_ours(self) -> bool:
        return self.partner not in self._table.rules.speakers(self._table.state)

    @property
    def _floor(self) -> Floor:
        floor: Floor = self._table.rules.public(self._table.state, self.agent.name)
        barred = ["critique", "acknowledge", *["propose"] * (self._offers_left <= 0)]
        return floor._replace(acts=tuple(act for act in floor.acts if act not in barred))

    @property
    def _offers_left(self) -> int:
        return 2 * self.rounds - sum(move.act == "propose" for move in self.state.moves)

    def _strategy_reply(self, player: Negotiator) -> Reply:
        """Ask the strategy, giving it only the memory that would survive `dumps` and `resume`."""
        player.seat.scratch = deepcopy(self.state.scratch)
        reply = player.decide(self._floor, Random(f"{self.seed} {len(self.state.moves)}"))
        return self._subject.ending if reply == "reject" else reply

    def _should_refer(self, offer: Any) -> bool:
        moves = self.state.moves
        if offer is None or any(moves[index].content == offer for index in self.state.declined):
            return False
        needed = self._subject.approvals_for(offer, ())
        return bool(needed) and self._strategy_reply(self._player_with(needed)) == ACCEPT

    def _answer(self, reply: Reply) -> Answer:
        offer, after = self._floor.offer, self.state.moves[-1].act if self.state.moves else ""
        if reply in (ACCEPT, REFER):
            return Answer(reply, as_proposal(offer), (), after)
        reasons = self._subject.public_reasons(self._player.seat, offer)
        if isinstance(reply, str):
            return Answer(reply, None, reasons, after)
        return Answer("propose", as_proposal(reply), reasons, after, self._offers_left == 1)

    def _checked_draft(
        self, draft: object, suggested: Reply, instead: Answer, paced: bool
    ) -> Reply:
        """The draft in the form to send, or else raise `Refused`.

        Breaking a secret rule and conceding too fast are refused in the same words, so that a
        refusal reveals neither.
        """
        subject, situation = self._subject, self._player.situation(self._floor)
        problem, reasons = "That cannot be sent.", tuple[str, ...]()
        try:
            reply = read_message(draft, subject.issues)
            reply = (
                subject.ending
                if reply in ("quit", "reject")
                else subject.completed(situation, reply)
            )
            if self.state.referred:
                problem = "An offer waits for the owner's approval."
            elif paced and self.state.refusals >= MOST_REFUSALS and reply != suggested:
                problem = f"After {MOST_REFUSALS} refusals, only the suggestion can be sent."
            elif reply is not None and not situation.objection(reply):
                standard = ACCEPT if suggested == REFER else suggested
                if not paced or subject.is_as_good(situation, reply, standard):
                    return reply if isinstance(reply, str) else situation.seat.checked(reply)
            else:
                offer = self._floor.offer if reply in (ACCEPT, None) else reply
                reasons = subject.public_reasons(situation.seat, offer)
        except BadMessage as error:
            problem = f"That cannot be read: {error.problem}"
        except LimitError:
            pass
        self.state.refusals += 1
        raise Refused(" ".join([problem, *(f"{words.rstrip('.')}." for words in reasons)]), instead)

    def _play(self, sender: str, reply: Reply, more: Mapping[str, Any] | None = None) -> None:
        state, seat, offer = self.state, self._player.seat, self._floor.offer
        act, content = (reply, offer) if isinstance(reply, str) else ("propose", reply)
        recipient = next(name for name in state.parties if name != sender)
        move = Move(
            sender, (recipient,), act, content if act in ("propose", ACCEPT, "reject") else None
        )
        if sender != self.partner and act != "withdraw":
            if note := {**(seat.note(reply, offer) or {}), **(more or {})}:
                state.notes.append(Note(len(state.moves), note))
            state.scratch = {
                name: kept for name, kept in seat.scratch.items() if isinstance(name, str)
            }
        self._table.play(Turn(move))
        state.moves.append(move)
        state.refusals, state.referred, state.approved, self._suggestion = 0, False, [], None

    def _require_referral(self) -> None:
        if not self.state.referred:
            raise NegologError("no offer waits for an approval.")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Roll the state back on any exception, and hide which rule caused a `LimitError`."""
        before = ConversationState(**{n: copy(v) for n, v in vars(self.state).items()})
        try:
            yield
        except BaseException as error:
            if self.state != before or not isinstance(error, BadMessage):
                self.state = before
                self._rebuild()
            if isinstance(error, LimitError) and error.path is not None:
                raise LimitError(
                    "that could not be weighed within the limits. Try a simpler offer."
                ) from error
            raise


class _OutsidePlayer:
    """A placeholder for the partner at the table. Its moves come through `Conversation.hear`."""

    def hear(self, move: Move) -> None:
        pass


def as_proposal(offer: Any) -> Proposal | None:
    """Wrap bare terms in a `Proposal`. A proposal, or None, is returned as it is."""
    return offer if offer is None or isinstance(offer, Proposal) else Proposal(terms=offer)
