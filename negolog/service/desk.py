"""The desk, which keeps one agent's conversations in a database."""

import json
import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta
from logging import getLogger
from typing import NamedTuple

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.files import PathLike
from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation import (
    Answer,
    Conversation,
    Waiting,
    fitting,
    policy,
    resume,
)
from negolog.protocols.conversation.messages import Named, with_terms
from negolog.protocols.conversation.replies import WAIT, BadMessage
from negolog.protocols.conversation.today import Circumstances, check_choice
from negolog.service import history, ledger, listing
from negolog.service.clerk import Clerk
from negolog.service.history import digest
from negolog.service.inputs import DeskInputs, rename_inputs
from negolog.service.records import Records
from negolog.service.schema import CONVERSATIONS
from negolog.service.store import Store, Unavailable
from negolog.service.turns import Turn, resumed


class Invitation(NamedTuple):
    """A new conversation's id and its partner's token. Only the token's hash is stored."""

    id: str
    token: str


class Desk(Records):
    """One agent's conversations, in an SQLite file or on a PostgreSQL server."""

    def __init__(
        self,
        agent: Agent,
        store: PathLike = "desk.db",
        *,
        valid_for: timedelta = timedelta(days=7),
        hold_for: timedelta = timedelta(minutes=15),
        renamed: fitting.Renamed | None = None,
        strategy: Choice = None,
    ) -> None:
        """Open or create the store, and log any `problems`.

        Each offer that the agent makes holds its share of a stock or budget for `hold_for`, and
        lapses after `valid_for`. `renamed` says what became of stored inputs and issues: a new
        name, the same name if only the type changed, or None for one that is gone. `strategy` is
        for the conversations that are opened from now on, as in `Agent.conversation`.
        """
        if not isinstance(agent, Agent):
            raise NegologError(f"expected an agent, not a {type(agent).__name__}. Use load_agent.")
        if not isinstance(valid_for, timedelta) or valid_for <= timedelta(0):
            raise NegologError("`valid_for` is a length of time, such as timedelta(days=7).")
        if not isinstance(hold_for, timedelta) or hold_for < timedelta(0):
            raise NegologError("`hold_for` is a length of time, such as timedelta(minutes=15).")
        if ledger.has_commitments(agent) and agent.spec.everywhere("goal"):
            raise agent.spec.error(
                "a desk counts only terms towards commitments. Make each goal an issue's value."
            )
        check_choice(strategy, agent)
        types = policy.input_types(agent)
        policy.refuse_misread(agent, [n for n in agent.inputs.lacking if types[n] != policy.TABLE])
        if renamed:
            fitting.check_renamed(agent, renamed)
        super().__init__(agent, Store(store))
        if renamed:
            with self.store.writing() as connection:
                rename_inputs(connection, agent, renamed)
                ledger.rename(connection, agent, renamed)
        self.inputs = DeskInputs(agent, self.store)
        self.strategy, self.valid_for, self.hold_for = strategy, valid_for, hold_for
        self.clerk = Clerk(Records(agent, self.store), self.inputs, strategy, valid_for, hold_for)
        for problem in self.problems():
            getLogger("negolog").warning("%s", problem)

    # What the agent's owner calls.

    def open(
        self,
        partner: str,
        inputs: Mapping[str, object] | None = None,
        rounds: int = 10,
        *,
        by: str = "owner",
        again: bool = False,
        token: str | None = None,
    ) -> Invitation:
        """Start a conversation, in which the partner speaks first.

        `inputs` apply to this conversation alone, and may be tables, such as an order's lines. A
        name can be used only once, unless `again` is true and its conversation has ended: that one
        is then kept under the name with a number. `token` is the partner's, if you make your own.
        """
        if not isinstance(inputs := inputs or {}, Mapping):
            raise NegologError(
                f"`inputs` maps names to values; a {type(inputs).__name__} does not."
            )
        types = policy.input_types(self.agent)
        for name in (name for name in inputs if types.get(name) == policy.APPROVAL):
            raise NegologError(f"`{name}` is given for one offer at a time, with `approve`.")
        if (today := self.inputs.today()).obstacle:
            raise Waiting(today.obstacle)
        own = policy.given_inputs(today.agent.with_inputs(**inputs), inputs)
        tables = {name: own.pop(name) for name in inputs if types[name] == policy.TABLE}
        circumstances = Circumstances({**today.singles, **own}, own=list(inputs))
        agent = policy.with_inputs(today.agent, tables)
        talk = Conversation(agent, partner, rounds, self.strategy, today=circumstances)
        if tables:
            talk = resume(today.agent, talk.dumps(), talk.strategy, circumstances)
            talk.learn(**tables)
        new = Invitation(secrets.token_hex(8), token or secrets.token_urlsafe(32))
        row = {"id": new.id, "partner": partner, "token_hash": digest(new.token), "inputs": own}
        row |= {
            "state": (text := talk.dumps()),
            "types": json.dumps(talk.state.types, sort_keys=True),
        }
        with self.store.writing() as connection:
            ledger.free_name(connection, self.agent, partner, again)
            start = {"lines": [], "said": [], "status": "open", "revision": 0}
            start |= dict.fromkeys(("opened", "changed"), today.now())
            connection.execute(CONVERSATIONS.insert(), row | start)
            listing.count(connection, None, start)
            history.add_event(connection, new.id, "opened", {"inputs": own | tables, "by": by})
        self.clerk.keep(text, talk)
        return new

    def new_link(self, partner: str, by: str = "owner", *, token: str | None = None) -> Invitation:
        """Give a conversation a new token. The old one, and the link with it, opens nothing."""
        new = Invitation(self._row(partner).id, token or secrets.token_urlsafe(32))
        with self.store.writing() as connection:
            update = CONVERSATIONS.update().filter_by(id=new.id)
            connection.execute(update, {"token_hash": digest(new.token)})
            history.add_event(connection, new.id, "relinked", {"by": by})
        return new

    def pause(self, partner: str, by: str = "owner") -> None:
        """Put a conversation on hold. Until `unpause`, it is `waiting` and nothing is signed."""
        self._set_paused(partner, by or "owner", is_paused=True)

    def unpause(self, partner: str, by: str = "owner") -> None:
        """Take a conversation off hold."""
        self._set_paused(partner, by, is_paused=False)

    def _set_paused(self, partner: str, by: str, is_paused: bool) -> None:
        def act(turn: Turn) -> None:
            if turn.row.status not in ledger.OPEN:
                raise BadMessage("the conversation is over.")
            if is_paused != bool(turn.row.paused):
                turn.columns["paused"] = by if is_paused else None
                turn.events.append(("paused" if is_paused else "unpaused", {"by": by}))

        self.clerk.change(self._row(partner), act)

    def approve(
        self,
        partner: str,
        approval: str | None = None,
        by: str = "owner",
        *,
        terms: Named | None = None,
        revision: int | None = None,
    ) -> Answer:
        """Approve the offer that was referred to the owner, and return the reply to the partner.

        Without `approval`, every approval that the offer needs is given. `by` goes into the deal's
        record, and `terms` are as for `Conversation.approve`. A reply of "wait" means that offers
        to others hold what this one needs: it stays referred, and can be approved later.
        """

        def act(turn: Turn) -> Answer:
            turn.require_revision(revision)
            talk = turn.talk
            offer = talk.require_referral(terms)
            names = [approval] if approval else talk.awaited or sorted(policy.approvals(talk.agent))
            if not names:
                raise NegologError("the spec has no approval left to give. Decline the offer.")
            for name in names:
                answer = talk.approve(name, terms=terms)
                if answer.act == WAIT and talk.referred:
                    break
                turn.events.append(("approved", {"approval": name, "by": by, "offer": offer}))
                if not talk.referred:
                    break
            return answer

        return self.clerk.change(self._row(partner), act)

    def decline(
        self,
        partner: str,
        by: str = "owner",
        *,
        terms: Named | None = None,
        revision: int | None = None,
    ) -> Answer:
        """Refuse to approve the referred offer, and return the reply to the partner."""

        def act(turn: Turn) -> Answer:
            turn.require_revision(revision)
            turn.events.append(("declined", {"by": by, "offer": turn.talk.referred}))
            return turn.talk.decline(terms=terms)

        return self.clerk.change(self._row(partner), act)

    def learn(self, partner: str, *more: Mapping[str, object], **inputs: object) -> None:
        """Change some inputs of one conversation, which may also be given as a mapping.

        A deal keeps its inputs. It takes only those that the spec has gained since, for commitments
        to count it by.
        """
        values = {name: value for given in (*more, inputs) for name, value in given.items()}
        self.correct(partner, values)

    def correct(self, partner: str, values: Mapping[str, object], by: str = "owner") -> None:
        """`learn`, with the name of whoever did it for the history."""

        def act(turn: Turn) -> None:
            turn.talk.learn(**values)
            if turn.talk.standing and turn.talk.is_outdated:
                turn.lapse()
            learnt = turn.talk.state.learnt
            checked = {name: learnt[name] for name in values if name in learnt}
            turn.events.append(("learnt", {"inputs": dict.fromkeys(values) | checked, "by": by}))
            if turn.row.status == "agreed" and turn.row.share:
                with self.store.writing() as connection:
                    ledger.add_inputs(connection, turn.row.id, self.agent, checked)

        self.clerk.change(self._row(partner), act)

    def close_conversation(self, partner: str, by: str = "owner") -> Answer:
        """Withdraw any offer and end a conversation with no deal, even if it is `waiting`."""

        def act(turn: Turn) -> Answer:
            turn.events.append(("closed", {"by": by}))
            return turn.talk.close()

        return self.clerk.change(self._row(partner), act)

    def replace_inputs(self, inputs: Mapping[str, object], by: str = "owner") -> None:
        """Replace tables or other inputs of the whole desk, in every process and after a restart.

        They hold until the desk is given other values, or a table's file changes.
        """
        self.inputs.replace(inputs, by)

    # What today's policy makes of what is stored.

    def conversation(self, partner: str) -> Conversation:
        """A copy of a partner's conversation, for inspection. Changes to it are not stored."""
        return self.clerk.load(self._row(partner)).talk

    def waiting(self, partner: str, alone: bool = False) -> str | None:
        """Why a conversation cannot be served, or None. With `alone`, no other deal is read."""
        row = self._row(partner)
        try:
            today = self.inputs.today()
            talk = resumed(row, today, None, self.strategy) if alone else self.clerk.load(row).talk
            return talk.waiting
        except Unavailable:
            raise
        except NegologError as error:
            return str(error)

    def problems(self) -> list[str]:
        """What keeps conversations waiting for the owner: lost names, and unreadable tables."""
        today = self.inputs.today()
        with self.store.reading() as connection:
            found = ledger.problems(connection, today.agent)
        return [f"every conversation waits: {today.obstacle}", *found] if today.obstacle else found

    # Messages from the partner, and replies drafted by a person or a language model.

    def receive(
        self,
        partner: str,
        message: object,
        key: str | None = None,
        *,
        terms: Named | None = None,
        by: str | None = None,
    ) -> Answer:
        """Record a partner's message, and store and return the agent's reply.

        With `terms`, an acceptance binds that offer or raises `Stale`. `key` is an idempotency key.
        Repeating it with the same message gives the same reply, and with another message raises
        `BadMessage`. A blank key is no key, and a reply of "wait" does not use one up.

        `by` names whoever relays the message for the partner.
        """
        return self.clerk.receive(self._row(partner), with_terms(message, terms), key, by)

    def hear(self, partner: str, message: object, *, terms: Named | None = None) -> None:
        """Record a partner's message, and leave the reply to `send`."""
        said = with_terms(message, terms)
        self.clerk.change(self._row(partner), lambda turn: turn.talk.hear(said), said)

    def send(
        self,
        partner: str,
        draft: object,
        paced: bool = True,
        *,
        alternatives: Sequence[object] | None = None,
    ) -> Answer:
        """Send a draft reply, or raise `Refused`. The tests are those of `Conversation.send`."""

        def act(turn: Turn) -> Answer:
            return turn.talk.send(draft, paced, alternatives=alternatives)

        return self.clerk.change(self._row(partner), act)
