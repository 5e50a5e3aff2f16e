"""A ground program as plain data, in clingo's aspif format.

Atoms are positive integers, and `-atom` is "not atom". Many solvers can share one program.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from negolog.engines.caching import cached_property
from negolog.engines.collector import collector_paused
from negolog.errors import NegologError

_SHOWN = re.compile(r"^4 \d+ (.*) (?:0|1 (-?\d+))$", re.MULTILINE)
_MINIMIZE = re.compile(r"^2 (-?\d+) \d+(.*)\n?", re.MULTILINE)

Condition = str
"""The name of an atom, or `no` of it."""

TRUE = 1
"""An atom that holds in every program: the grounder keeps this number free."""
FALSE = -TRUE


def no(condition: Condition) -> Condition:
    """The opposite of a condition: `not a` for `a`, and `a` for `not a`."""
    return condition[4:] if condition[:4] == "not " else "not " + condition


class GroundRule(NamedTuple):
    """A ground rule. A body with `weights` holds when those of its true members reach `bound`."""

    head: tuple[int, ...]
    body: tuple[int, ...]
    choice: bool = False
    weights: tuple[int, ...] | None = None
    bound: int = 0

    def is_met_by(self, true: Collection[int]) -> bool:
        """Whether the body holds when these of its literals do."""
        if self.weights is None:
            return len(true) == len(self.body)
        weighted, held = zip(self.body, self.weights, strict=True), set(true)
        return sum(weight for literal, weight in weighted if literal in held) >= self.bound

    def aspif(self) -> str:
        """The rule as a line of aspif."""
        if self.weights is None:
            body = [0, len(self.body), *self.body]
        else:
            pairs = (
                number for pair in zip(self.body, self.weights, strict=True) for number in pair
            )
            body = [1, self.bound, len(self.body), *pairs]
        return " ".join(map(str, [1, int(self.choice), len(self.head), *self.head, *body]))


@dataclass(frozen=True)
class Program:
    """A ground program: lines of aspif, whose atoms start at 2, and the atom for each name."""

    statements: str
    atoms: Mapping[str, int]
    costs: tuple[tuple[tuple[int, int], ...], ...] = ()
    """Its `#minimize` statements as sums of (literal, weight), the most important first."""

    @classmethod
    def from_aspif(cls, text: str) -> "Program":
        """Read what the grounder wrote. Every fact's name maps to `TRUE`."""
        text = text.replace("\r\n", "\n")
        if not (text.startswith("asp ") and text.endswith("\n0\n")):
            raise NegologError("the ground program did not arrive whole from the grounder.")
        end = text.find("\n4 ")
        statements = text[text.index("\n") + 1 : end if end >= 0 else text.rindex("\n0")]
        levels: dict[int, list[int]] = {}
        if "\n2 " in text:
            for priority, numbers in _MINIMIZE.findall(statements):
                levels.setdefault(-int(priority), []).extend(map(int, numbers.split()))
            statements = _MINIMIZE.sub("", statements)
        costs = (
            tuple(zip(both[::2], both[1::2], strict=True)) for _, both in sorted(levels.items())
        )
        atoms = {shown[1]: int(shown[2] or TRUE) for shown in _SHOWN.finditer(text, max(end, 0))}
        return cls(statements, atoms, tuple(costs))

    def __getitem__(self, name: str) -> int:
        """The atom with this name. A name that no rule can derive is `FALSE`."""
        return self.atoms.get(name, FALSE)

    def is_fact(self, name: str) -> bool:
        """Whether the grounder found an atom to hold in every model."""
        return self.atoms.get(name) == TRUE

    def literals(self, conditions: Iterable[Condition]) -> list[int]:
        """The literal of each condition."""
        return list(map(self._literals.__getitem__, conditions))

    @cached_property
    def _literals(self) -> "_Literals":
        return _Literals(self.atoms)

    @cached_property
    def rules(self) -> list[GroundRule]:
        """The rules, without the other kinds of statement."""
        found = []
        with collector_paused():
            for line in self.statements.split("\n"):
                if line[:2] == "1 ":  # 1, is it a choice, the head, is it weighted, the body
                    row = tuple(map(int, line.split()))
                    head, at = row[3 : 3 + row[2]], 3 + row[2]
                    if row[at]:
                        body, weights, bound = row[at + 3 :: 2], row[at + 4 :: 2], row[at + 1]
                    else:
                        body, weights, bound = row[at + 2 :], None, 0
                    found.append(GroundRule._make((head, body, row[1] == 1, weights, bound)))
        return found

    @cached_property
    def externals(self) -> dict[int, str]:
        """The value of each external atom, as aspif writes it."""
        return {
            int(atom): value
            for atom, value in re.findall(r"^5 (\d+) (\d)$", self.statements, re.MULTILINE)
        }

    @cached_property
    def last_atom(self) -> int:
        """The greatest atom."""
        used = (abs(on) for rule in self.rules for on in rule.head + rule.body)
        return max([TRUE, *used, *self.externals, *self.atoms.values()])


class _Literals(dict[Condition, int]):
    """A cache from conditions to literals. A name such as `#7` is an added atom's number."""

    def __init__(self, atoms: Mapping[str, int]) -> None:
        self.atoms = atoms

    def __missing__(self, condition: Condition) -> int:
        name, sign = (condition[4:], -1) if condition[:4] == "not " else (condition, 1)
        if name not in self.atoms:
            return sign * (int(name[1:]) if name[1:].isdigit() and name[0] == "#" else FALSE)
        literal = self[condition] = sign * self.atoms[name]
        return literal
