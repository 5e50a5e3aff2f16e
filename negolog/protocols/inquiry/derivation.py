"""Where a belief came from: who said what, and which facts and rules led there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce
from typing import ClassVar, NamedTuple, TypeVar

from negolog.dialogue import Move
from negolog.errors import NegologError, excerpt, suggestion
from negolog.limits import DEFAULT_LIMITS
from negolog.logic.evidence import UNKNOWN, Sentence, Value
from negolog.logic.evidence.syntax import read_atom
from negolog.logic.explanation import Reason
from negolog.logic.justification import Justification, grown
from negolog.logic.phrases import Phrases
from negolog.spec import Statement
from negolog.worded import Worded

T = TypeVar("T")


class Gain(NamedTuple):
    """An addition to an agent's beliefs."""

    sentence: Sentence
    origin: str | Statement
    """The party that said it, or the agent's own fact or rule."""
    premises: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Inference:
    """An agent came to believe a sentence, by a statement of its own or because it was told."""

    agent: str
    sentence: Sentence
    reason: Reason | None = None
    """Its own statement, whose role is "fact" or "rule"."""
    informant: str | None = None
    move: int | None = None
    """The index of the move in which the informant said it."""


@dataclass(frozen=True)
class Derivation(Worded):
    """Why an agent holds a belief. It quotes the private rules of all who contributed."""

    topic: ClassVar[str] = "inquiry"

    agent: str
    belief: Sentence
    steps: tuple[Inference, ...]
    """Each step comes after those that it rests on."""
    justification: Justification | None = field(default=None, repr=False, compare=False)
    """The tree that the steps are read from, with each party's words for its atoms."""


class History:
    """How every party's beliefs grew during a dialogue."""

    def __init__(
        self,
        gains: Mapping[str, Sequence[Gain]],
        moves: Sequence[Move],
        phrases: Mapping[str, Phrases],
    ) -> None:
        self._phrases = phrases
        self._gains: dict[str, dict[str, list[Gain]]] = {name: {} for name in gains}
        for name, own in gains.items():
            for gain in own:
                self._gains[name].setdefault(gain.sentence.atom, []).append(gain)
        self._told = {
            (move.sender, *move.recipients, move.content): index
            for index, move in enumerate(moves)
            if move.act == "belief"
        }

    def why(self, name: str, atom: str) -> Derivation:
        """The steps that first gave a party the evidence that it has on an atom."""
        own, atom = for_party(self._gains, name), read_atom(atom, DEFAULT_LIMITS)
        values = (gain.sentence.value for gain in own.get(atom, ()))
        belief = Sentence(atom, reduce(Value.join, values, UNKNOWN))

        step = cache(self._step)

        def node(need: tuple[str, Sentence], grounds: tuple[Justification, ...]) -> Justification:
            own = step(*need)[0]
            status = own.reason.role if own.reason else "told"
            phrase = self._phrases[own.agent].of(own.sentence.atom)
            return Justification(str(own.sentence), status, own.reason, grounds, phrase, own)

        grounds = grown(_needs(name, [belief]), lambda need: step(*need)[1], node)
        phrase = self._phrases[name].of(atom)
        tree = Justification(str(belief), "believed", None, tuple(grounds), phrase)
        return Derivation(name, belief, tuple(dict.fromkeys(tree.records(Inference))), tree)

    def _step(self, name: str, need: Sentence) -> tuple[Inference, list[tuple[str, Sentence]]]:
        """The earliest gain that supplies a sentence, and its premises. Later ones could cycle."""
        gain = next(g for g in self._gains[name][need.atom] if need.value <= g.sentence.value)
        if isinstance(gain.origin, str):
            index = self._told[gain.origin, name, gain.sentence]
            step = Inference(name, gain.sentence, informant=gain.origin, move=index)
            return step, list(_needs(gain.origin, [gain.sentence]))
        reason = Reason.citing(gain.origin, "rule" if gain.premises else "fact")
        return Inference(name, gain.sentence, reason), list(_needs(name, gain.premises))


def for_party(entries: Mapping[str, T], name: str) -> T:
    """The entry of a party that the user names."""
    if not isinstance(name, str):
        raise NegologError(f"give a party's name, as a string, not {excerpt(repr(name))}.")
    if name not in entries:
        way_out = suggestion(name, entries) or f" The parties are {excerpt(', '.join(entries))}."
        raise NegologError(f"`{excerpt(name)}` took no part.{way_out}")
    return entries[name]


def _needs(name: str, sentences: Sequence[Sentence]) -> Iterator[tuple[str, Sentence]]:
    """Split sentences into evidence for and evidence against, which may have different origins."""
    for sentence in sentences:
        for side in sentence.value.sides():
            yield name, Sentence(sentence.atom, side)
