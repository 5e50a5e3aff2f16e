"""Satisfiability and maxima of formulas, by Z3.

Ground rules are translated by Clark's completion, which lets a cycle of rules support itself. So
clasp checks each model of rules.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, Self

from negolog.engines.deadline import Deadline
from negolog.engines.z3.solving import Z3Solver
from negolog.engines.z3.text import Script, number_text
from negolog.errors import LimitError
from negolog.language.formulas import (
    CONDITIONS,
    Condition,
    Formula,
    Implication,
    Quantity,
    Rational,
    all_of,
    any_of,
    compared,
    formulas_in,
    implies,
    negated,
    substituted,
)
from negolog.limits import Limits

if TYPE_CHECKING:
    from negolog.engines.clingo.formulas import Encoding

_MOST_PLANES = 60
_QUADRANTS = (">=", ">=", ">="), ("<=", "<=", ">="), (">=", "<=", "<="), ("<=", ">=", "<=")
_ENDLESS = 10**40


class Smt:
    """A series of incremental checks, with one `solving_seconds` until `deadline` is renewed."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.deadline = limits, Deadline(limits)
        self.vets: list[Callable[[], Condition]] = []
        """Each gives True if a model counts, and otherwise a condition that rules it out."""
        self._script, self._solver = Script(), Z3Solver()
        self._model: Callable[[str], Any] | None = None
        self._checks, self._planes = count(), count(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:  # After an exception, the state of Z3's context is unknown.
            self._solver.close()

    def require(self, *conditions: Condition) -> None:
        """Keep only the models that meet some conditions."""
        self._assert(self._script.name(all_of(conditions)))

    def include(self, implications: Sequence[Implication]) -> None:
        """Keep only the models in which the atoms are an answer set of some ground rules."""
        if not implications:
            return
        from negolog.engines.clingo.formulas import Encoding

        supports: dict[Formula, list[Condition]] = defaultdict(list)
        conditions = [
            implies(rule.body, any_of(rule.heads)) for rule in implications if not rule.choice
        ]
        for heads, body, choice in implications:
            for atom in heads:
                others = () if choice else (negated(one) for one in heads if one is not atom)
                supports[atom].append(all_of([body, *others]))
        self.require(*conditions, *(implies(atom, any_of(own)) for atom, own in supports.items()))
        encoding = Encoding(self.limits, implications)
        self.vets.append(lambda: self._is_answer_set(encoding))

    @contextmanager
    def trial(self, *conditions: Condition) -> Iterator[None]:
        """A scope: these conditions, and all that the block requires, are dropped after it."""
        self._send()
        self._solver.push()
        self.require(*conditions)
        yield
        self._send()
        self._solver.pop()
        self._model = None

    def check(self, *conditions: Condition) -> bool:
        """Whether some model meets these conditions too."""
        wanted = self._script.name(all_of(conditions))
        while self._check(wanted):
            if self._multiplies(wanted):
                objections = (objection for vet in self.vets if (objection := vet()) is not True)
                if (objection := next(objections, True)) is True:
                    return True
                self.require(objection)
        return False

    def values(self, roots: Iterable[Any]) -> dict[Formula, Any]:
        """The value of each unknown in some formulas. It is from the last model, or a new one."""
        if self._model is None:
            self.check()
        model, names, found = self._model, self._script.unknowns, dict[Formula, Any]()
        for node in (node for node in formulas_in(roots) if not node.parts):
            unconstrained = False if node.kind in CONDITIONS else 0
            found[node] = model(names[node]) if model and node in names else unconstrained
        return found

    def value(self, root: Any) -> Any:
        """The value of a condition or a quantity."""
        return substituted([root], self.values([root]))[0]

    def maximum(self, objective: Quantity, ceiling: Any, precision: Any) -> Any:
        """The greatest value of an objective, to within `precision`. There has to be a model."""
        best, stride = self.value(objective), Rational(1, 16)
        try:
            for turn in count():
                if ceiling is not None and ceiling - best <= precision:
                    break
                if turn % 3 == 0:  # Often there is nothing better at all.
                    wanted = best + precision
                elif ceiling is None:
                    wanted = best + (stride := max(stride * 4, abs(Rational(best)) / 2))
                    if stride > _ENDLESS:
                        raise LimitError("this value has no bound. Give the inputs ranges.")
                else:
                    wanted = _short(Rational(best + ceiling, 2), Rational(ceiling - best, 4))
                if self.check(compared(">=", objective, wanted)):
                    best = self.value(objective)
                else:
                    ceiling = wanted
        except LimitError as error:
            error.bounds = best, ceiling
            raise
        return best

    def core(self, suspects: Sequence[Condition]) -> list[int]:
        """The places of a minimal set of conditions that no model meets; none if one meets all."""
        needed = [] if self.check(*suspects) else list(range(len(suspects)))
        size = len(needed)
        while size := size // 2 if size > 1 else 0:  # Drop many at once, and then ever fewer.
            needed = self._without_runs(needed, size, suspects)
        return self._without_runs(needed, 1, suspects) if len(suspects) == 1 else needed

    def _without_runs(self, needed: list[int], size: int, suspects: Sequence[Any]) -> list[int]:
        for run in [set(needed[at : at + size]) for at in range(0, len(needed), size)]:
            rest = [place for place in needed if place not in run]
            needed = needed if self.check(*(suspects[place] for place in rest)) else rest
        return needed

    # Z3.

    def _assert(self, text: str) -> None:
        self._script.unsent.append(f"(assert {text})")
        self._model = None

    def _send(self) -> None:
        self._solver.send("".join(self._script.unsent))
        self._script.unsent.clear()

    def _check(self, text: str) -> bool:
        name = f"t{next(self._checks)}"
        self._script.unsent.append(f"(declare-const {name} Bool)(assert (=> {name} {text}))")
        self._send()
        is_met = self._solver.is_satisfiable(name, self.deadline)
        self._model = self._solver.model() if is_met else None
        return is_met

    def _multiplies(self, wanted: str) -> bool:
        """Whether there is a model near this one in which each product variable is correct.

        If not, tangent planes rule this one out. Z3's own method for products is complete but can
        stall on easy cases, so it comes last.
        """
        script, model = self._script, self._model
        assert model is not None
        nodes = {name: node for node, name in script.products.items()}
        factors = [part for node in nodes.values() for part in node.parts]
        claimed = {node: model(name) for node, name in script.products.items()}
        values = iter(substituted(factors, self.values(factors) | claimed))
        points: list[Any] = [
            (p, *map(script.name, node.parts), next(values), next(values))
            for p, node in nodes.items()
        ]
        if all(model(p) == a * b for p, _, _, a, b in points):
            return True
        pinned_y, pinned_x = [wanted], [wanted]
        for p, x, y, *point in points:
            a, b = map(number_text, point)
            plane = f"(- (+ (* {a} {y}) (* {b} {x})) (* {a} {b}))"
            for first, second, side in _QUADRANTS:
                self._assert(
                    f"(=> (and ({first} {x} {a}) ({second} {y} {b})) ({side} {p} {plane}))"
                )
            pinned_y.append(f"(= {y} {b}) (= {p} (* {b} {x}))")
            pinned_x.append(f"(= {x} {a}) (= {p} (* {a} {y}))")
        if next(self._planes) % _MOST_PLANES == 0:
            for p, x, y, _, _ in points:
                self._assert(f"(= {p} (* {x} {y}))")
        return any(self._check(f"(and {' '.join(pinned)})") for pinned in (pinned_y, pinned_x))

    def _is_answer_set(self, encoding: "Encoding") -> Condition:
        nodes = [*encoding.unknowns, *encoding.opaque]
        truths = substituted(nodes, self.values(nodes))
        held = {
            encoding.literal(node) * (1 if truth else -1): node if truth else negated(node)
            for node, truth in zip(nodes, truths, strict=True)
        }
        core = encoding.solver().minimal_core([], list(held))
        return core is None or negated(all_of(held[literal] for literal in core))


def _short(number: Any, within: Any) -> Any:
    """A binary fraction near a number, so that repeated halving keeps its digits few."""
    scale = 2 ** int(1 / within).bit_length()
    return Rational(round(number * scale), scale)
