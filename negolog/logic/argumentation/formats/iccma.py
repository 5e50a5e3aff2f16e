"""The numbered formats of the argumentation competition, ICCMA 2023: `p aba N` and `p af N`."""

from functools import partial

from negolog.errors import NegologError, SpecError, excerpt
from negolog.limits import Limits
from negolog.logic.argumentation.system import Contrary, InferenceRule, System

_ATOMS_AFTER = {"a": 1, "c": 2}
_FORMS = "`a ATOM`, `c ASSUMPTION CONTRARY`, `r HEAD BODY...` or, on a line of its own, `# comment`"
_BYTES_AN_ARGUMENT = 16
"""A short header can declare any number of arguments, so each counts towards `file_megabytes`."""


class NumberedSystem(System):
    """A framework whose sentences are the numbers up to `size`, mentioned or not."""

    size: int

    def sentence(self, text: str) -> str:
        return _atom(text.strip(), self.size, "argument" if self.abstract else "atom")

    def declares(self, sentence: str) -> bool:
        return True


def read_iccma(text: str, path: str, limits: Limits) -> System:
    """Read a framework of the kind that its header names."""
    lines = text.split("\n")
    start, kind, size = _header(lines, path)
    if kind == "af" and size * _BYTES_AN_ARGUMENT > limits.file_megabytes * 2**20:
        problem = f"{size:,} arguments are too many for {limits.file_megabytes:g} MB. "
        raise SpecError(problem + limits.way_out("file_megabytes"), path, start)
    system = (_abstract if kind == "af" else _assumption_based)(lines, start, size, path)
    system.size = size
    return system


def _abstract(lines: list[str], start: int, size: int, path: str) -> NumberedSystem:
    arguments = {name: name for name in map(str, range(1, size + 1))}
    attacks: list[Contrary] = []
    try:
        for line, words in enumerate(map(str.split, lines[start:]), start + 1):
            if not _has_content(words):
                continue
            if len(words) != 2:
                forms = "`ATTACKER TARGET` or, on a line of its own, `# comment`"
                raise NegologError(f"unknown line `{excerpt(' '.join(words))}`. Write {forms}.")
            attacker, target = words
            attacker = arguments.get(attacker) or _atom(attacker, size, "argument")
            attacks.append(
                (arguments.get(target) or _atom(target, size, "argument"), attacker, line)
            )
    except NegologError as error:
        raise SpecError(error.problem, path, line) from None
    return NumberedSystem(arguments, (), attacks, path, abstract=True)


def _assumption_based(lines: list[str], start: int, size: int, path: str) -> NumberedSystem:
    """Read an ABA framework. Memory use depends on the text, and not on the header's count."""
    assumptions: list[str] = []
    contraries: list[Contrary] = []
    rules: list[InferenceRule] = []
    usual = {atom: atom for atom in map(str, range(1, min(size, len(lines)) + 1))}.__getitem__
    try:
        for line, words in enumerate(map(str.split, lines[start:]), start + 1):
            if not words:
                continue
            kind = words.pop(0)
            if (kind == "r" and words) or _ATOMS_AFTER.get(kind) == len(words):
                try:
                    first, *others = map(usual, words)
                except KeyError:
                    first, *others = map(partial(_atom, size=size), words)
                if kind == "r":
                    rules.append((first, tuple(others), line))
                elif kind == "a":
                    assumptions.append(first)
                else:
                    contraries.append((first, others[0], line))
            elif kind[0] != "#":
                unknown = excerpt(" ".join([kind, *words]))
                raise NegologError(f"unknown line `{unknown}`. Write {_FORMS}.")
    except NegologError as error:
        raise SpecError(error.problem, path, line) from None
    return NumberedSystem(assumptions, rules, contraries, path)


def _header(lines: list[str], path: str) -> tuple[int, str, int]:
    """The header's line, the kind of framework, and the number that it declares."""
    line, words = next(
        ((n, words) for n, words in enumerate(map(str.split, lines), 1) if _has_content(words)),
        (1, []),
    )
    match words:
        case ["p", "aba" | "af" as kind, number] if _is_number(number) and len(number) <= 18:
            return line, kind, int(number)
    problem = "the first line must be `p aba N` for N atoms, or `p af N` for N arguments."
    problem += " Comments start with `#`." * "".join(words).startswith(("%", "c"))
    raise SpecError(problem, path, line)


def _has_content(words: list[str]) -> bool:
    return bool(words) and words[0][0] != "#"


def _is_number(word: str) -> bool:
    return word.isascii() and word.isdigit()


def _atom(word: str, size: int, noun: str = "atom") -> str:
    if not _is_number(word):
        raise NegologError(f"`{excerpt(word)}` is not an {noun}. Write a number from 1 to {size}.")
    atom = word.lstrip("0")
    if not atom or len(atom) > 18 or int(atom) > size:
        raise NegologError(
            f"{noun} {excerpt(word)} is out of range: the header allows 1 to {size}. "
            f"Correct the {noun} or the header."
        )
    return atom
