"""Evaluating the definitions in `asp/proposals.lp` and `asp/verdicts.lp` without grounding them.

Grounding them for each question would cost fifty times as much as solving. But for a given
question, a definition is only a conjunction of literals that a support must hold or lack. So each
is unfolded here into solver assumptions on the agent's ground program. `negolog compile` gives the
same files to plain clingo.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping
from functools import cache
from typing import Any

from negolog.engines.clingo.grounding import encoding
from negolog.engines.clingo.program import Condition, no
from negolog.language import Function, Literal, Operation, complement
from negolog.spec import split_statements
from negolog.spec.syntax import Element, Not, Part, Rule, positive

Input = Any
"""An input predicate: a set of literals, a test on a literal or, at arity 0, a `() -> bool`."""


@cache
def rules_of(name: str) -> list[Rule]:
    """The rules of an encoding."""
    trees = (statement.tree for statement in split_statements(encoding(name), name, "pr"))
    return [tree for tree in trees if isinstance(tree, Rule)]


@cache
def _bodies() -> dict[str, list[tuple[Part, ...]]]:
    bodies = defaultdict(list)
    for rule in rules_of("proposals.lp") + rules_of("verdicts.lp"):
        bodies[str(rule.head[0])].append(rule.body)
    return dict(bodies)


class Question:
    """One set of inputs to the two encodings, evaluated lazily. An input left out is empty."""

    def __init__(
        self, inputs: Mapping[str, Input], satisfiable: Callable[[list[Condition]], bool]
    ) -> None:
        self.inputs, self._satisfiable = inputs, satisfiable
        self._answers: dict[str, bool] = {}
        self._unfolded: dict[str, list[Condition]] = {}

    def conditions(self, definition: str) -> list[Condition]:
        """What a support has to hold and to lack, to meet a definition of `proposals.lp`."""
        if definition not in self._unfolded:
            found: list[Condition] = []
            for part in _bodies()[definition][0]:
                if isinstance(part, Function):
                    found += self.conditions(part.name)
                else:
                    literal, members = self._instances(part)
                    found += map(no, members) if isinstance(literal, Not) else members
            self._unfolded[definition] = found
        return self._unfolded[definition]

    def holds(self, head: str) -> bool:
        """Whether an atom of `verdicts.lp` holds. Only the solves that decide it are made."""
        if head not in self._answers:
            if bodies := _bodies().get(head):
                self._answers[head] = any(all(map(self._is_true, body)) for body in bodies)
            else:
                self._answers[head] = head in self.inputs and self.inputs[head]()
        return self._answers[head]

    def which(self, name: str, values: Iterable[str]) -> str | None:
        """The value for which `name(value)` holds, if there is one."""
        return next((value for value in values if self.holds(f"{name}({value})")), None)

    def _is_true(self, part: Part) -> bool:
        match part:
            case Not(inner):
                return not self._is_true(inner)
            case Function("some", (definition,)):
                if str(part) not in self._answers:
                    self._answers[str(part)] = self._satisfiable(self.conditions(str(definition)))
                return self._answers[str(part)]
            case Function():
                return self.holds(str(part))
        literal, members = self._instances(part)
        return len(self._meeting(literal, members, signed=False)) == len(members)

    def _instances(self, part: Part) -> tuple[Part, list[Literal]]:
        """The literal of `holds(L) : goal(L), ...`, and its argument in each instance."""
        if not isinstance(part, Element):
            return part, [str(_atom(part).arguments[0])]
        assert part.literal is not None
        first, *tests = part.conditions
        members = list(self.inputs.get(_atom(first).name, ()))
        for test in tests if members else ():
            members = self._meeting(test, members)
        return part.literal, _signed(part.literal, members)

    def _meeting(self, test: Part, members: list[Literal], signed: bool = True) -> list[Literal]:
        given: Container[Literal] | Callable[[Literal], bool] = self.inputs.get(
            _atom(test).name, ()
        )
        holds, wanted = given if callable(given) else given.__contains__, not isinstance(test, Not)
        pairs = zip(members, _signed(test, members) if signed else members, strict=True)
        return [member for member, argument in pairs if holds(argument) == wanted]


def _atom(part: Part) -> Function:
    atom = positive(part)
    assert isinstance(atom, Function)
    return atom


def _signed(part: Part, members: list[Literal]) -> list[Literal]:
    """The values of the argument of an atom, which is `L` or `-L`."""
    return (
        list(map(complement, members))
        if isinstance(_atom(part).arguments[0], Operation)
        else members
    )
