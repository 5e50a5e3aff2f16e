"""All that has happened in a conversation, as plain data that can be read without a policy."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any, NamedTuple

from negolog.dialogue import Dialogue, Move, Note, Outcome, Rules, Table
from negolog.language import Literal, complements
from negolog.logic.proposal import Proposal
from negolog.protocols.bargaining import BargainingRules
from negolog.protocols.bilateral import ACCEPT, Floor
from negolog.protocols.conversation.policy import Types

RECIPROCAL = "reciprocal"


class Meaning(NamedTuple):
    """What an offer and its options say beyond their terms."""

    defaults: list[Any]
    """The values, as JSON, of the issues that they leave out."""
    quotes: str | None = None
    """A hash of their quotes, if the spec has words for any."""

    def has_changed_to(self, today: "Meaning") -> bool:
        """Whether they now say something else. Gaining words changes nothing."""
        return self.defaults != today.defaults or self.quotes not in (None, today.quotes)


@dataclass
class ConversationState:
    """A conversation's settings, moves and inputs. Everything else follows from these."""

    agent: str
    partner: str
    on_terms: bool
    """Whether it is a bargain over issues, and not an exchange of proposals on goals."""
    rounds: int
    seed: int
    strategy: Any
    """The name of a built-in strategy, `{"own": True}`, or None for the one in the `tactics`."""
    agent_opens: bool = False
    moves: list[Move] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    inputs: dict[str, Any] = field(default_factory=dict)
    """The single inputs that the agent was given, as JSON."""
    learnt: dict[str, Any] = field(default_factory=dict)
    """The inputs and tables that override the agent's, as JSON."""
    replaced: dict[str, str | None] = field(default_factory=dict)
    """For each table that was learnt, the hash of the agent's own table at the time."""
    types: Types = field(default_factory=lambda: {"inputs": {}, "issues": {}})
    """The type that each input here, and each issue in the moves, had when it was stored."""
    shown: dict[str, Meaning] = field(default_factory=dict)
    """By party, what its latest offer meant when it was made."""
    requoted: bool = False
    """Whether the agent replaced an outdated offer, and the partner has made none since."""

    weighed: dict[Literal, Literal | None] = field(default_factory=dict)
    scratch: dict[str, Any] = field(default_factory=dict)
    """The entries of the strategy's memory that have string keys. Only these outlast a turn."""
    refusals: int = 0
    deferred: bool = False
    """Whether the partner was told to try again, and so may speak although no reply was made."""

    referred: bool = False
    approved: list[str] = field(default_factory=list)
    referrals: list[int] = field(default_factory=list)
    """The indices of the moves whose offers were referred to the owner."""
    declined: list[int] = field(default_factory=list)
    """The indices of the moves whose offers the owner declined to approve."""

    def copy(self) -> "ConversationState":
        """A copy that later changes leave alone."""
        fields = vars(self).copy()
        for name, value in fields.items():
            if isinstance(value, (list, dict)):
                fields[name] = value.copy()
        fields["types"] = {section: types.copy() for section, types in self.types.items()}
        return ConversationState(**fields)

    @property
    def parties(self) -> tuple[str, str]:
        """Both names, with that of whoever speaks first in front."""
        return (self.agent, self.partner) if self.agent_opens else (self.partner, self.agent)

    @property
    def ending(self) -> str:
        """The protocol's act for ending with no deal."""
        return "quit" if self.on_terms else "reject"

    @property
    def offers_left(self) -> int:
        """How many more offers the two sides may make between them."""
        return 2 * self.rounds - sum(move.act == "propose" for move in self.moves)

    def table(self) -> Table:
        """The protocol's referee, after the moves so far."""
        players: dict[str, Any] = {name: _Listener() for name in self.parties}
        return Table(self._rules(), players, moves=self.moves)

    def _rules(self) -> Rules[Any]:
        if self.on_terms:
            # `reciprocal` gives nothing away at a deadline, so it can afford to hear one more bid.
            closing = self.strategy == RECIPROCAL or self.offers_left < 0
            return BargainingRules(self.rounds, closing=closing)
        from negolog.protocols.proposals.rules import ProposalRules

        return ProposalRules()

    def outcome(self, table: Table) -> Outcome | None:
        """How the conversation at `table` ended, or None while it is open."""
        return table.outcome or table.rules.at_rest(table.state)

    def dialogue(self, table: Table) -> Dialogue:
        """The transcript, with the agent's own notes."""
        record = table.dialogue
        outcome = self.outcome(table) or record.outcome
        return replace(record, outcome=outcome, notes={self.agent: tuple(self.notes)})

    def floor(self, table: Table) -> Floor:
        """The offer on the table, and the acts that are open to whoever speaks next."""
        floor: Floor = table.rules.public(table.state, self.agent)
        barred = ["critique", "acknowledge", *["propose"] * (self.offers_left <= 0)]
        return floor._replace(acts=tuple(act for act in floor.acts if act not in barred))

    def offers_by(self, sender: str) -> list[Any]:
        """The offers that one party has made, in order. Options come before their proposal."""
        acts = ("option", "propose")
        return [m.content for m in self.moves if m.sender == sender and m.act in acts]

    @property
    def options(self) -> list[Any]:
        """The options that came with the last move, if that is a proposal."""
        before = takewhile(lambda move: move.act == "option", reversed(self.moves[:-1]))
        return [move.content for move in before][::-1]

    @property
    def offers_before_last(self) -> list[Any]:
        """The options and the proposal that the last move answered, if it answered one."""
        earlier = replace(self, moves=self.moves[:-1])
        is_answer = earlier.moves and earlier.moves[-1].act == "propose"
        return [*earlier.options, earlier.moves[-1].content] if is_answer else []

    @property
    def has_unanswered_withdrawal(self) -> bool:
        """Whether the agent has withdrawn an offer since the partner last made one."""
        for move in reversed(self.moves):
            if move.act == "withdraw":
                return True
            if move.act == "propose" and move.sender == self.partner:
                break
        return False

    def stated(self, sender: str, before: int | None = None) -> Iterator[Literal]:
        """A party's claims in order: its offers' conditions, and the assumptions it accepted."""
        for move in self.moves[:before]:
            if move.sender == sender and isinstance(move.content, Proposal):
                if move.act == "propose":
                    yield from sorted(move.content.conditions)
                elif move.act == ACCEPT:
                    yield from sorted(move.content.assumptions)

    def claims(self, sender: str, before: int | None = None) -> frozenset[Literal]:
        """A party's claims that are in force. A later claim replaces its earlier denial."""
        found = set[Literal]()
        for claim in self.stated(sender, before):
            found -= complements({claim})
            found.add(claim)
        return frozenset(found)


class _Listener:
    """A placeholder at the table. A conversation plays the moves of both parties itself."""

    def hear(self, move: Move) -> None:
        pass


def as_proposal(offer: Any) -> Proposal | None:
    """An offer as the `Proposal` that users are given. None is returned as it is."""
    if offer is None:
        return None
    return (offer if isinstance(offer, Proposal) else Proposal(terms=offer)).nested()
