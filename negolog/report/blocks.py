"""The parts of an HTML report, as data. Apart from SVG, all is plain text that templates escape."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from negolog.dialogue import Dialogue, Move
from negolog.report.wording.dialogue import say

INK, GREY, FAINT = "#1f2933", "#6b7785", "#e1e5ea"
GREEN, AMBER, RED, YELLOW = "#0a7d5a", "#8a6d00", "#b3263a", "#f3d878"
_PALETTE = ("#0b6bb3", "#c8500a", "#a8458a", "#0e7c8c", "#8a6d00", "#5b4bc4", "#4d7c0f", "#7a4a2b")


def colour(place: int) -> str:
    """The colour of the party at this index, so that a party has one colour throughout a page."""
    return _PALETTE[place % len(_PALETTE)]


class Key(NamedTuple):
    """One entry of a legend. `mark` is the character that is shown in the colour."""

    mark: str
    colour: str
    label: str


@dataclass(frozen=True)
class Picture:
    """An SVG drawing. Its legend is HTML text beside it, so that the two cannot overlap."""

    kind: ClassVar[str] = "picture"

    title: str
    svg: str
    caption: str = ""
    legend: Sequence[Key] = ()


@dataclass(frozen=True)
class TableBlock:
    """A table, whose cells are shown as text."""

    kind: ClassVar[str] = "table"

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""
    figures: bool = False
    """Whether the cells are numbers, which must not wrap."""


@dataclass(frozen=True)
class Text:
    """Text whose line breaks and indents are kept. `tone` is a verdict or status to colour by."""

    kind: ClassVar[str] = "text"

    title: str
    text: str
    tone: str = ""


class Arrow(NamedTuple):
    """One move of a sequence diagram. Parties are given by their index."""

    number: int
    sender: int
    recipients: tuple[int, ...]
    act: str
    words: str


Block = Picture | TableBlock | Text


class Section(NamedTuple):
    """A heading and the blocks under it."""

    title: str
    blocks: Sequence[Block]


class Page(NamedTuple):
    """A whole report. `private` names the agents whose specs it draws on."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    private: Sequence[str] = ()


def colours(dialogue: Dialogue) -> dict[str, str]:
    """The colour of each party."""
    return {name: colour(place) for place, name in enumerate(dialogue.parties)}


def keys(dialogue: Dialogue, names: Container[str]) -> list[Key]:
    """Legend entries for those of the dialogue's parties that are in `names`."""
    return [Key("●", ink, name) for name, ink in colours(dialogue).items() if name in names]


def legal_moves(dialogue: Dialogue) -> list[tuple[int, Move]]:
    """The moves that pictures may rely on, with their numbers from 1.

    These are the moves before the first illegal one, less any that name an unknown party. A partial
    transcript cannot be checked for illegal moves.
    """
    objection = dialogue.check() if dialogue.complete else None
    known = set(dialogue.parties)
    moves = enumerate(dialogue.moves[: objection.move if objection else None], 1)
    return [(n, move) for n, move in moves if known.issuperset((move.sender, *move.recipients))]


def shortened(length: int, shown: int, plural: str) -> str:
    """A sentence for a caption that says how many items are shown, or "" if all of them are."""
    return f" Of {length:,} {plural}, {shown:,} are shown." if shown < length else ""


def ends(length: int, most: int) -> Sequence[int]:
    """All the indices below `length` or, if they are more than `most`, the first and last few.

    >>> ends(10, most=4)
    [0, 1, 8, 9]
    """
    if length <= most:
        return range(length)
    return [*range(most // 2), *range(length - most // 2, length)]


def sequence(dialogue: Dialogue, most: int) -> tuple[list[str], list[Arrow]]:
    """The parties and arrows of a sequence diagram of at most so many moves."""
    shown = [(index, dialogue.moves[index]) for index in ends(len(dialogue.moves), most)]
    named = [name for _, move in shown for name in (move.sender, *move.recipients)]
    places = {name: at for at, name in enumerate(dict.fromkeys([*dialogue.parties, *named]))}
    arrows = [
        Arrow(
            index + 1,
            places[move.sender],
            tuple(places[name] for name in move.recipients),
            move.act,
            say(move, dialogue),
        )
        for index, move in shown
    ]
    return list(places), arrows
