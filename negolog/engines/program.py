"""A ground program as plain data, in clingo's aspif format.

Atoms are positive integers, and `-atom` is "not atom". Many solvers can share one program.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

_SHOWN = re.compile(r"^4 \d+ (.*) (?:0|1 (-?\d+))$", re.MULTILINE)

TRUE = 1
"""An atom that holds in every program: the grounder keeps this number free."""
FALSE = -TRUE


class GroundRule(NamedTuple):
    """A ground rule. A body with `weights` holds when those of its true members reach `bound`."""

    head: tuple[int, ...]
    body: tuple[int, ...]
    choice: bool = False
    weights: tuple[int, ...] | None = None
    bound: int = 0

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
    """Lines of aspif, which number their atoms from 2, and the atom for each name."""

    statements: str
    atoms: Mapping[str, int]

    @classmethod
    def from_aspif(cls, text: str) -> "Program":
        """Read what the grounder wrote. Every fact's name maps to `TRUE`."""
        end = text.find("\n4 ")
        statements = text[text.index("\n") + 1 : end if end >= 0 else text.rindex("\n0")]
        return cls(statements, {name: int(atom or TRUE) for name, atom in _SHOWN.findall(text)})

    def __getitem__(self, name: str) -> int:
        """The atom with this name. A name that no rule can derive is `FALSE`."""
        return self.atoms.get(name, FALSE)

    def rules(self) -> Iterator[GroundRule]:
        """The rules, without the other kinds of statement."""
        for line in self.statements.split("\n"):
            if line.startswith("1 "):
                _, choice, size, *rest = map(int, line.split())
                head, (weighted, first, *body) = tuple(rest[:size]), rest[size:]
                if weighted:
                    yield GroundRule(
                        head, tuple(body[1::2]), bool(choice), tuple(body[2::2]), first
                    )
                else:
                    yield GroundRule(head, tuple(body), bool(choice))
