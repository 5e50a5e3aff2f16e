"""The public rules of an inquiry. `prolog/inquiry_records.pl` holds the conditions on moves."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import ClassVar, Self

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.engines.prolog import OUT, Compound, Database, library
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json, jsonable
from negolog.language.parser import NAME
from negolog.limits import DEFAULT_LIMITS
from negolog.logic.evidence import Evidence, Sentence, Value
from negolog.logic.evidence.syntax import read_atom
from negolog.logic.evidence.theory import as_sentence

ACTS = ("question", "belief", "ignorance")

_REASONS = {
    "to_itself": "{sender} addresses itself.",
    "says_nothing": "`{sentence}` always holds, so it says nothing.",
    "beyond_expertise": "`{sentence}` is beyond the expertise of {recipient}.",
    "not_fresh": "{sender} has already asked {recipient} for `{sentence}`, or for more.",
    "already_shared": "{sender} and {recipient} already share `{sentence}`.",
    "not_asked_for": "`{sentence}` adds nothing that {recipient} has asked {sender} for.",
    "not_owed": "`{sentence}` is not a maximal question from {recipient} to {sender}.",
    "already_stated": "{sender} has already told {recipient} that it is ignorant of `{sentence}`.",
    "already_believed": "{sender} asks for `{sentence}`, which it already believes.",
    "no_motive": "`{sentence}` is neither a want of {sender} nor a lead to what it wants or owes.",
    "not_believed": "{sender} does not believe `{sentence}`.",
    "feigned": "{sender} claims ignorance of `{sentence}`, which it believes.",
    "leads_remain": "{sender} still has a lead to `{sentence}` that it can ask about.",
}
_RECOVERED_BY = {"beliefs": "game.beliefs(name)", "why": "game.why(name, atom)", "roles": "roles"}


def move(sender: str, recipient: str, act: str, sentence: str | Sentence) -> Move:
    """A move of an inquiry, as in `move("elmo", "oscar", "question", "p : t")`."""
    return Move(sender, (recipient,), act, as_sentence(sentence))


def move_term(move: Move) -> Compound:
    """A well-formed move as Prolog has it."""
    return Compound("move", move.sender, move.recipients[0], move.act, move.content.term())


def worded_reason(reason: str, move: Move) -> str:
    """Prolog's reason against a move, as a sentence."""
    return _REASONS[reason].format(
        sender=move.sender, recipient=move.recipients[0], sentence=move.content
    )


@dataclass(frozen=True)
class PublicOutcome(Outcome):
    """How an inquiry ended, as far as its moves show."""

    private: ClassVar[Mapping[str, str]] = {
        name: f"With the specs, use `review(dialogue, agents).{part}`."
        for name, part in _RECOVERED_BY.items()
    }


@dataclass
class InquiryState:
    """The public state: the records of all moves, and who spoke last."""

    parties: tuple[str, ...]
    records: Database
    speaker: str | None = None


@dataclass(frozen=True)
class InquiryRules(Rules[InquiryState]):
    """Anyone may speak at any time. It is over when nobody does, and no question is open.

    Sincerity and motives are private, so they take the agents' specs to check: see `review`.
    """

    protocol: ClassVar[str] = "inquiry"

    expertise: Mapping[str, tuple[Sentence, ...]] = field(default_factory=dict)
    """What each party may be asked. One that is left out may be asked anything."""
    thread: str = "main"

    @classmethod
    def among(cls, parties: Mapping[str, Evidence], thread: str = "main") -> Self:
        """The rules under the expertise that these parties declare."""
        declared = {name: evidence.expertise for name, evidence in parties.items()}
        return cls({name: found for name, found in declared.items() if found is not None}, thread)

    def expertise_terms(self) -> list[Compound]:
        """The expertise as Prolog has it."""
        return [
            Compound("expertise", name, [sentence.term() for sentence in sentences])
            for name, sentences in self.expertise.items()
        ]

    def start(self, names: Sequence[str]) -> InquiryState:
        state = InquiryState(tuple(names), Database())
        records = library("inquiry_records")
        records.holds("open_records", state.records.name, state.parties, self.expertise_terms())
        return state

    def speakers(self, state: InquiryState) -> Iterable[str]:
        """The last speaker keeps the floor, and then it goes round in declared order."""
        if state.speaker is not None:
            yield state.speaker
        yield from (name for name in state.parties if name != state.speaker)

    def last_call(self, state: InquiryState, random: Random) -> Iterable[str]:
        return state.parties

    def malformation(self, move: Move) -> str | None:
        """Why a move is malformed, whatever the state of the inquiry; or None."""
        if move.act not in ACTS or not isinstance(move.content, Sentence):
            return "a move is a question, a belief or an ignorance, with one sentence."
        if len(move.recipients) != 1:
            return "a move has exactly one recipient."
        if move.thread != self.thread:
            return f"this inquiry is on the thread `{self.thread}`."
        return None

    def objection(self, state: InquiryState, move: Move) -> str | None:
        if reason := self.malformation(move):
            return reason
        records = library("inquiry_records")
        found = records.first("objection", state.records.name, move_term(move), OUT)
        return worded_reason(found[0], move) if found else None

    def after(self, state: InquiryState, move: Move) -> InquiryState:
        library("inquiry_records").holds("record", state.records.name, move_term(move))
        state.speaker = move.sender
        return state

    def outcome(self, state: InquiryState) -> None:
        return None

    def at_rest(self, state: InquiryState) -> Outcome | None:
        if library("inquiry_records").holds("open_question", state.records.name, OUT, OUT, OUT):
            return None
        return PublicOutcome("finished", "no question is open")

    def decode(self, act: str, content: Json) -> Sentence:
        if act not in ACTS:
            raise NegologError(f"unknown act `{excerpt(act)}`. The acts are {', '.join(ACTS)}.")
        return _sentence(content)

    def settings(self) -> dict[str, Json]:
        return {"expertise": jsonable(self.expertise), "thread": self.thread}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Json]) -> Self:
        declared = member(settings, "expertise", dict, {})
        expertise = {name: tuple(map(_topic, member(declared, name, list))) for name in declared}
        return cls(expertise, member(settings, "thread", str, "main"))


def _topic(data: Json) -> Sentence:
    """A member of an expertise, which may be on a whole predicate."""
    atom = member(data, "atom", str)
    return Sentence(atom, _value(data)) if re.fullmatch(rf"{NAME}/\d+", atom) else _sentence(data)


def _sentence(data: Json) -> Sentence:
    return Sentence(read_atom(member(data, "atom", str), DEFAULT_LIMITS), _value(data))


def _value(data: Json) -> Value:
    sides = strings(data, "value")
    if len(sides) != 2:
        raise NegologError('`value` must be the evidence for and against, as in ["1/2", "0"].')
    return Value(*sides)
