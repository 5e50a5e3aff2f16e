"""The numbered format of the argumentation competition, ICCMA 2023."""

import re
from functools import partial

from negolog.errors import NegologError, SpecError, excerpt
from negolog.logic.argumentation.system import Contrary, Rule, Sentence, System

_NUMBER = re.compile("0*([0-9]{1,18})")
_ATOMS_AFTER = {"a": 1, "c": 2}
_FORMS = "`a ATOM`, `c ASSUMPTION CONTRARY`, `r HEAD BODY...` or, on a line of its own, `# comment`"


class NumberedSystem(System):
    """A framework whose sentences are the numbers up to `size`, mentioned or not."""

    size: int

    def sentence(self, text: str) -> Sentence:
        return _atom(text.strip(), self.size)

    def declares(self, sentence: Sentence) -> bool:
        return True


def read_iccma(text: str, path: str) -> System:
    """Read a framework. Memory follows the text, whatever number of atoms the header claims."""
    lines = text.split("\n")
    start, size = _header(lines, path)
    assumptions: list[Sentence] = []
    contraries: list[Contrary] = []
    rules: list[Rule] = []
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
    system = NumberedSystem(assumptions, rules, contraries, path)
    system.size = size
    return system


def _header(lines: list[str], path: str) -> tuple[int, int]:
    """The header's line, and the number of atoms that it declares."""
    line, words = next(
        ((n, words) for n, words in enumerate(map(str.split, lines), 1) if _speaks(words)), (1, [])
    )
    if len(words) == 3 and words[:2] == ["p", "aba"] and (size := _NUMBER.fullmatch(words[2])):
        return line, int(size[1])
    problem = "the first line must be `p aba N`, where N is the number of atoms."
    problem += " Comments start with `#`." * "".join(words).startswith(("%", "c"))
    raise SpecError(problem + " Abstract frameworks are not read." * ("af" in words), path, line)


def _speaks(words: list[str]) -> bool:
    return bool(words) and words[0][0] != "#"


def _atom(word: str, size: int) -> Sentence:
    if not (word.isascii() and word.isdigit()):
        raise NegologError(f"`{excerpt(word)}` is not an atom. Write a number from 1 to {size}.")
    atom = word.lstrip("0")
    if not atom or len(atom) > 18 or int(atom) > size:
        raise NegologError(
            f"atom {excerpt(word)} is out of range: the header `p aba {size}` allows 1 to {size}. "
            "Correct the atom or the header."
        )
    return atom
