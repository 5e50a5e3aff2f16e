"""A conversation's state, with the referee and the players that are kept in step with it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from negolog.agent import Agent
from negolog.dialogue import Dialogue, Move, Note, Outcome, Turn
from negolog.errors import LimitError, NegologError
from negolog.jsonable import jsonable
from negolog.language import Literal
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.bilateral import ACCEPT, Choice, Reply
from negolog.protocols.conversation import inputs, policy, storing
from negolog.protocols.conversation.drafts import Suggestion
from negolog.protocols.conversation.messages import Named, read_message
from negolog.protocols.conversation.player import Representative
from negolog.protocols.conversation.policy import OtherDeals
from negolog.protocols.conversation.quoting import hash_of, quoted
from negolog.protocols.conversation.replies import Answer, BadMessage, Waiting
from negolog.protocols.conversation.state import ConversationState, Meaning, as_proposal
from negolog.protocols.conversation.today import Circumstances, party_to
from negolog.quotes.quote import Quote


class Proceedings:
    """Where a conversation stands, and how a move changes that. `Conversation` makes the moves."""

    _players: dict[bool, Representative]
    """The players that have been needed so far, by whether they count holds."""
    _suggestion: Suggestion | None
    _meant: Meaning | None

    def __init__(
        self, agent: Agent, state: ConversationState, strategy: Choice, today: Circumstances
    ) -> None:
        self.base, self.state, self.strategy = agent, state, strategy
        self.partner = state.partner
        self._today, self._lapsed = today, today.lapsed
        state.strategy = strategy if isinstance(strategy, str | None) else {"own": True}
        self._take_given()

    # What has happened. None of this needs the policy.

    @property
    def rounds(self) -> int:
        """How many offers each side may make."""
        return self.state.rounds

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
        return tuple(filter(None, map(as_proposal, self.state.options if self.standing else ())))

    @property
    def binding(self) -> Proposal | None:
        """What the agent is bound by: the deal, or else its standing offer, or None."""
        if (outcome := self.outcome) is None:
            return self.standing
        return as_proposal(getattr(outcome, "deal", None))

    def dumps(self) -> str:
        """The conversation as JSON, for `agent.resume`. It is private to the owner."""
        return storing.dumps(self.state, self._table)

    @property
    def _is_ours(self) -> bool:
        return self.partner not in self._table.rules.speakers(self._table.state)

    # What today's policy makes of it.

    @property
    def waiting(self) -> str | None:
        """Why today's policy cannot serve this open conversation, or None. It is for the owner."""
        try:
            if self.outcome is None:
                self._player()
        except Waiting as error:
            return str(error)
        return None

    @property
    def agent(self) -> Agent:
        """The agent as it faces the partner, with all that it has learnt."""
        return self._player().seat.agent

    @property
    def awaited(self) -> tuple[str, ...]:
        """The approvals that the referred offer still needs."""
        if not self.state.referred or self.is_outdated:
            return ()
        return self._player(with_holds=False).approvals_for(self._floor.offer, self.state.approved)

    @property
    def has_words(self) -> bool:
        """Whether the spec has a `quote` section, in whose words messages are then written."""
        return "quote" in self.base.towards(self.partner).spec.sections

    def quote(self, offer: Named | None) -> Quote:
        """An offer as the partner may see it or, for None, what is for sale."""
        if offer is not None and not isinstance(offer, Proposal):
            if not isinstance(offer, Mapping):
                raise NegologError("an offer maps issues to values, or is a `Proposal`.")
            offer = as_proposal(read_message(offer, self._player().issues))
        return quoted(self.base.towards(self.partner), lambda: self.agent, offer, self.claims)

    @property
    def is_outdated(self) -> bool:
        """Whether the offer on the table means something else than it did, and so binds nobody."""
        if self.outcome is not None or self._floor.offer is None:
            return False
        shown = self.state.shown.get(self._offerer)
        return bool(shown and not self.waiting and shown.has_changed_to(self._meaning()))

    @property
    def has_lapsed(self) -> bool:
        """Whether the agent's standing offer has run out of time on a desk, or is outdated."""
        return bool(self.standing) and (self._lapsed or self.is_outdated)

    @property
    def _offerer(self) -> str:
        return self.partner if self._is_ours else self.state.agent

    def _meaning(self) -> Meaning:
        """What the offer on the table, with its options, means today."""
        if self._meant is not None:
            return self._meant
        offers = [self._floor.offer, *(() if self._is_ours else self.state.options)]
        defaults = self.agent.terms.profile.defaults if self.state.on_terms else {}
        left_out = [v for n, v in defaults.items() if any(n not in terms_of(o) for o in offers)]
        quotes = map(self.quote, map(as_proposal, offers))
        self._meant = Meaning(jsonable(left_out), hash_of(quotes) if self.has_words else None)
        return self._meant

    def _note_shown(self) -> None:
        """Remember what the offer on the table means, if it is new or has gained words."""
        if self.outcome is not None or self._floor.offer is None:
            return
        shown = self.state.shown.get(self._offerer)
        if shown is None or (shown.quotes is None and self.has_words and not self.is_outdated):
            self.state.shown[self._offerer] = self._meaning()

    def _worded(self, answer: Answer) -> Answer:
        if answer.offer is None or not self.has_words:
            return answer
        quotes = tuple(map(self.quote, (answer.offer, *answer.alternatives)))
        before = self.state.shown.get(self.state.agent) if answer.is_unchanged else None
        is_unchanged = before is not None and before.quotes == hash_of(quotes)
        return replace(answer, quotes=quotes, is_unchanged=is_unchanged)

    def is_legal_with(self, others: OtherDeals | None) -> bool:
        """Whether the `binding` offer is still legal, given these deals with other partners."""
        last, notes, player = self.state.moves[-1], self.state.notes, self._new_player(others)
        if last.act == ACCEPT and last.sender != self.partner:
            return player.may_accept(last.content, notes[-1].content.get("approved", ()))
        return player.may_offer(last.content)

    def _player(self, with_holds: bool = True) -> Representative:
        """The agent under today's policy, which is built on first use. It may raise `Waiting`."""
        others = self._today.others
        if others and others.held and not with_holds:
            others = others._replace(held={})
        else:
            with_holds = True
        if self._inputs is not self.base.inputs:  # The agent reads the clock, and a day has passed.
            self._reset()
        if with_holds not in self._players:
            try:
                self._players[with_holds] = self._new_player(others)
            except (LimitError, Waiting):
                raise
            except NegologError as error:
                raise Waiting(error.problem, error.path, error.line) from None
        return self._players[with_holds]

    def _new_player(self, others: OtherDeals | None) -> Representative:
        party = party_to(self.state, self.base, self._today._replace(others=others))
        return Representative(party, self.state, self.strategy)

    # Changing the state.

    def go_on(self, today: Circumstances) -> None:
        """Take up new circumstances, with the effect of `dumps` and then `resume` under them."""
        is_alike = not today.newer and today == self._today._replace(lapsed=today.lapsed)
        self._today, self._lapsed, self._suggestion = today, today.lapsed, None
        if not is_alike:
            self._take_given()

    def _take_given(self) -> None:
        given = policy.given_inputs(self.base) | dict(self._today.inputs)
        for name in set(self._today.clocked) - given.keys():
            self.state.inputs.pop(name, None)
        inputs.take_given(self.state, self.base, given, self._today.newer)
        self._reset()

    def _reset(self) -> None:
        """Forget all that was worked out from `state`."""
        self._table = self.state.table()
        self._floor = self.state.floor(self._table)
        self._players, self._suggestion, self._inputs = {}, None, self.base.inputs
        self._meant = None

    def _let_open(self, agent_opens: bool) -> None:
        if not self.state.moves and self.state.agent_opens != agent_opens:
            self.state.agent_opens = agent_opens
            self._reset()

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
        self._floor = state.floor(self._table)
        if act == "propose":
            state.shown.pop(sender, None)
            today = policy.types_with(self.base, self.partner)
            state.types["issues"] |= dict.fromkeys(policy.declared_names(terms_of(content)))
            state.types = {part: {n: today[part][n] for n in state.types[part]} for part in today}
        for player in self._players.values():
            player.hear(move)
        if act == "propose" and sender == state.agent:
            self._lapsed = False
        state.refusals, state.referred, state.deferred, state.approved = 0, False, False, []
        self._suggestion = self._meant = None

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
