"""Writing a framework in each of the formats."""

from bisect import bisect_left
from collections.abc import Callable, Iterator

from negolog.errors import LimitError, NegologError, excerpt, suggestion
from negolog.limits import Limits
from negolog.logic.argumentation.formats import read_system
from negolog.logic.argumentation.system import System, as_facts


def _lines(
    system: System, assumption: str, contrary: str, rule: str, prefer: str = "", comma: str = ","
) -> Iterator[str]:
    """A line for each statement, from a template for each kind."""
    yield from map(assumption.format, system.contraries)
    yield from (contrary.format(a, c) for a, found in system.contraries.items() for c in found)
    yield from (rule.format(head, comma.join(body)).rstrip() for head, body, _ in system.rules)
    yield from (prefer.format(better, worse) for better, worse, _ in system.preferences)


def _arguments(system: System) -> Iterator[str]:
    yield "declare arguments:"
    for line in _lines(
        system, "assumption({}).", "contrary({},{}).", "{} :- {}.", "prefer({},{}).", ", "
    ):
        yield line.replace(" :- .", ".") if line.endswith(" :- .") else line


def _iccma(system: System) -> Iterator[str]:
    size = max(map(int, system.sentences), default=0)
    if system.abstract:
        yield f"p af {size}"
        yield from (f"{c} {a}" for a, found in system.contraries.items() for c in found)
    else:
        yield f"p aba {size}"
        yield from _lines(system, "a {}", "c {} {}", "r {} {}", comma=" ")


def _tgf(system: System) -> Iterator[str]:
    yield from (*system.contraries, "#")
    yield from (f"{c} {a}" for a, found in system.contraries.items() for c in found)


WRITERS: dict[str, Callable[[System], Iterator[str]]] = {
    "arguments": _arguments,
    "iccma": _iccma,
    "aspforaba": lambda system: as_facts(system, str, "preferred"),
    "casapi": lambda system: _lines(
        system, "myAsm({}).", "contrary({},{}).", "myRule({},[{}]).", "myPrefLT({1},{0})."
    ),
    "flexable": lambda system: _lines(system, "{}.", "{}:{}.", "{} :- {}."),
    "tweety": lambda system: _lines(system, "{{{}}}", "not {} = {}", "{} <- {}", comma=", "),
    "apx": lambda system: _lines(system, "arg({}).", "att({1},{0}).", ""),
    "tgf": _tgf,
}
"""The lines of a framework in each format."""

_WITH_PREFERENCES = ("arguments", "aspforaba", "casapi")


def written(system: System, name: str, limits: Limits) -> str:
    """A framework's text in a format. It is read back, so that a format never changes a meaning."""
    if name not in WRITERS:
        way_out = suggestion(str(name), WRITERS) or f" Choose from {', '.join(WRITERS)}."
        raise NegologError(f"unknown format `{excerpt(str(name))}`.{way_out}")
    if system.preferences and name not in _WITH_PREFERENCES:
        raise NegologError(f"{name} has no preferences. Use {' or '.join(_WITH_PREFERENCES)}.")
    if name in ("apx", "tgf") and not system.abstract:
        raise NegologError(f"{name} holds only abstract frameworks. Use another format.")
    legend = []
    if name == "iccma" and not _is_numbered(system):
        numbers = {sentence: str(number) for number, sentence in enumerate(system.sentences, 1)}
        legend = [f"# {number} {' '.join(text.split())}" for text, number in numbers.items()]
        system = _renamed(system, numbers)
    text = "".join(line + "\n" for line in [*WRITERS[name](system), *legend])
    if not _reads_as(text, system, limits):
        sentence = _unwritable(system, name, limits)
        what = "these sentences as they are" if sentence is None else f"`{excerpt(sentence)}`"
        way_out = "Use iccma, which numbers the sentences, or another format."
        raise NegologError(f"{name} cannot hold {what}. {way_out}")
    return text


def _reads_as(text: str, system: System, limits: Limits) -> bool:
    try:
        return _meaning(read_system(text, system.path, limits)) == _meaning(system)
    except LimitError:
        raise
    except NegologError:
        return False


def _unwritable(system: System, name: str, limits: Limits) -> str | None:
    """The first sentence that a format cannot hold, found by renaming those that come after it."""
    sentences = list(system.sentences)

    def fails_with(count: int) -> bool:
        names = {s: s if n < count else f"sentence{n}" for n, s in enumerate(sentences)}
        renamed = _renamed(system, names)
        return not _reads_as("\n".join(WRITERS[name](renamed)) + "\n", renamed, limits)

    count = bisect_left(range(len(sentences) + 1), True, key=fails_with)
    return sentences[count - 1] if 0 < count <= len(sentences) else None


def _is_numbered(system: System) -> bool:
    """Whether the sentences are the competition's numbers. `p af N` has each of 1 to N."""
    if not all(
        s.isascii() and s.isdigit() and s[0] != "0" and not s[18:] for s in system.sentences
    ):
        return False
    size = max(map(int, system.sentences), default=0)
    return not system.abstract or size == len(system.sentences)


def _renamed(system: System, names: dict[str, str]) -> System:
    return System(
        map(names.__getitem__, system.contraries),
        [(names[head], [names[s] for s in body], line) for head, body, line in system.rules],
        [(names[a], names[c], 0) for a, found in system.contraries.items() for c in found],
        system.path,
        abstract=system.abstract,
    )


def _meaning(system: System) -> tuple[object, ...]:
    return (
        {assumption: set(found) for assumption, found in system.contraries.items()},
        {(head, frozenset(body)) for head, body, _ in system.rules},
        {(better, worse) for better, worse, _ in system.preferences},
    )
