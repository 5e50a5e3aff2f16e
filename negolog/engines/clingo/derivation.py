"""Derivations in a model: for each true atom, the body of the rule that first derives it."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable

from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import TRUE, Condition, GroundRule, Program, no
from negolog.graphs import reachable


class Derivations:
    """The rules of a ground program, by the atoms that they conclude."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._names = {on: name for name, on in program.atoms.items() if on != TRUE}
        self._rules: dict[int, list[GroundRule]] = defaultdict(list)
        for rule in program.rules:
            for head in rule.head:
                self._rules[head].append(rule)

    def premises(
        self, solver: NamedSolver, conditions: Iterable[Condition], targets: Collection[str]
    ) -> dict[str, list[Condition]]:
        """The premises of each target in some model, and theirs in turn, with no cycles."""
        wanted = self._program.literals(targets)
        cone = reachable(wanted, lambda on: [m for r in self._rules.get(on, ()) for m in r.body])
        with solver.lock:
            true = (
                solver.numbered.model([*self._program.literals(conditions), *wanted], cone) or set()
            )
        bodies, names = self._first_bodies(true), self._names

        def named(atom: int) -> list[Condition]:
            """The atom's premises, with each of clingo's auxiliary atoms replaced by its own."""
            body = reachable(
                bodies.get(atom, ()), lambda on: () if on in names else bodies.get(on, ())
            )
            return [
                names[on] if on > 0 else no(names[-on])
                for on in sorted(body, key=abs)
                if abs(on) in names
            ]

        used = reachable(wanted, lambda on: bodies.get(on, ()))
        return {names[on]: named(on) for on in used if on in names}

    def _first_bodies(self, true: set[int]) -> dict[int, list[int]]:
        derived: dict[int, list[int]] = {}
        waiting: dict[int, list[tuple[int, GroundRule]]] = defaultdict(list)
        agenda: deque[tuple[int, GroundRule]] = deque()
        for head in sorted(on for on in true if on > 0):
            for rule in self._rules.get(head) or [GroundRule((head,), ())]:
                if rule.weights is not None or true.issuperset(rule.body):
                    agenda.append((head, rule))
        while agenda:
            head, rule = agenda.popleft()
            if head in derived:
                continue
            ready = [on for on in rule.body if on in true and (on < 0 or on in derived)]
            if rule.is_met_by(ready):
                derived[head] = ready
                agenda += waiting.pop(head, ())
            elif late := [on for on in rule.body if on in true and on > 0 and on not in derived]:
                for on in late if rule.weights is not None else late[-1:]:
                    waiting[on].append((head, rule))
        return derived
