"""A ground program as plain data, in clingo's aspif format.

Atoms are positive integers, and `-atom` is "not atom". Many solvers can share one program.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from negolog.errors import NegologError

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
    """Lines of aspif, which number their atoms from 2, and the atom for each name."""

    statements: str
    atoms: Mapping[str, int]

    @classmethod
    def from_aspif(cls, text: str) -> "Program":
        """Read what the grounder wrote. Every fact's name maps to `TRUE`."""
        text = text.replace("\r\n", "\n")
        if not (text.startswith("asp ") and text.endswith("\n0\n")):
            raise NegologError("the ground program did not arrive whole from the grounder.")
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

    def freeing(self, externals: Iterable[int]) -> "Program":
        """The program with these `#external` atoms left to the solver."""
        lines = "".join(f"\n5 {atom} 0" for atom in externals)
        return replace(self, statements=self.statements + lines)

    def beside(self, other: "Program", prefix: str, same: Mapping[int, int]) -> "Program":
        """Two programs as one, the other's names prefixed and its atoms renumbered.

        `same` maps externals of the other to the literals of this program that they stand for.
        """
        used = [abs(on) for rule in self.rules() for on in rule.head + rule.body]
        offset = max([TRUE, *used, *self.atoms.values()])

        def moved(on: int) -> int:
            atom = same.get(abs(on), TRUE if abs(on) == TRUE else abs(on) + offset)
            return atom if on > 0 else -atom

        lines = [
            rule._replace(
                head=tuple(map(moved, rule.head)), body=tuple(map(moved, rule.body))
            ).aspif()
            for rule in other.rules()
        ]
        for atom, value in re.findall(r"^5 (\d+) (\d)$", other.statements, re.MULTILINE):
            if int(atom) not in same:
                lines.append(f"5 {moved(int(atom))} {value}")
        names = {prefix + name: moved(on) for name, on in other.atoms.items()}
        return Program("\n".join([self.statements, *lines]), {**self.atoms, **names})

    def forbidding(self, bodies: Iterable[tuple[int, ...]]) -> "Program":
        """The program with a constraint for each body."""
        lines = "".join("\n" + GroundRule((), body).aspif() for body in bodies)
        return replace(self, statements=self.statements + lines)
