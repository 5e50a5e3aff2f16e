"""Tracing conclusions and clashes back to the statements of a spec.

The rules are grounded a second time, each firm one under a switch of its own. A switch that is not
assumed is free, so a clash holds whichever of the other statements are kept.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from negolog.engines.program import TRUE, GroundRule, Program
from negolog.engines.solver import Solver
from negolog.errors import NegologError
from negolog.spec import Statement
from negolog.spec.outline import totalled
from negolog.terms import RESERVED, Literal, complement

if TYPE_CHECKING:
    from negolog.logic.abduction.knowledge import Knowledge
    from negolog.logic.abduction.mind import Mind

FEW_SUMMANDS = 10


class Clash(NamedTuple):
    """Statements and remembered literals that rule something out, none of them needlessly."""

    statements: list[Statement]
    heard: list[Literal]
    said: list[Literal]


class Derivation(NamedTuple):
    """What some conclusions rest on."""

    statements: list[Statement]
    given: list[Literal]
    """Hypotheses, their denials and disinformation."""
    absent: list[Literal]
    """Literals that a rule needs not to hold."""


class Tracer:
    """The second grounding of one knowledge base."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        declared = knowledge.declared
        firm = declared.firm
        self._summands = self._many_summands(firm)
        given = {rule for summands in self._summands.values() for rule in summands}
        try:
            self.program = self._ground({n for n, rule in enumerate(firm) if rule not in given})
        except NegologError:
            # With any rule left out, the others can run away. Then only constraints are traced.
            self.program = self._ground({n for n, rule in enumerate(firm) if not rule.tree.head})
        self.firm = {self.program[f"__kept({n})"]: statement for n, statement in enumerate(firm)}
        self.statements = self.firm | {
            self.program[knowledge.switches[name]]: declared.optional[name]
            for name in declared.optional
        }
        self.names = {on: name for name, on in self.program.atoms.items()}
        self.hearable = [
            on for name, on in self.program.atoms.items() if name.startswith("__heard(")
        ]
        self.rules: dict[int, list[GroundRule]] = defaultdict(list)
        for rule in self.program.rules():
            for head in rule.head:
                self.rules[head].append(rule)
        self._solver = Solver(self.program.freeing(self.hearable), knowledge.limits)

    def clash(
        self,
        mind: Mind,
        holding: Collection[Literal],
        lacking: Collection[Literal] = (),
        *,
        honest: bool,
        assuming: bool = True,
    ) -> Clash:
        """Why no support of this mind holds `holding` and none of `lacking`.

        Unless it is `assuming`, a support may take no hypothesis that was not heard.
        """
        program, declared = self.program, self.knowledge.declared
        fixed = [program[m] for m in sorted(holding)] + [-program[m] for m in sorted(lacking)]
        fixed += [-program["__dishonest"]] * honest + self._unheard(mind)
        fixed += [] if assuming else [-program[f"__assumed({h})"] for h in declared.hypotheses]
        said = [m for m in sorted(mind.said) if not (honest and declared.is_disinformation(m))]
        heard = sorted(mind.heeded | mind.further)
        with self._solver.lock:
            solver = self._solver
            memory = [solver.switch() for _ in (*said, *heard)]
            needs = [[program[m]] for m in said]
            needs += [
                [-program[complement(m)], program[f"__heard({m})"] if m in mind.facts else TRUE]
                for m in heard
            ]
            for switch, needed in zip(memory, needs, strict=True):
                for on in needed:
                    solver.forbid([switch, -on])
            core = set(solver.minimal_core(fixed, [*memory, *self.firm]) or ())
            for switch in memory:
                solver.release(switch)
        return Clash(
            [statement for on, statement in self.firm.items() if on in core],
            [m for m, on in zip(heard, memory[len(said) :], strict=True) if on in core],
            [m for m, on in zip(said, memory, strict=False) if on in core],
        )

    def derivation(
        self, mind: Mind, taken: Collection[str], members: Collection[Literal]
    ) -> Derivation:
        """How the support that rests on the abducibles `taken` comes to hold `members`."""
        program = self.program
        targets = [program[member] for member in sorted(members)]
        given = [*self.firm, *self._unheard(mind), *targets]
        given += [
            program[on] * (1 if name in taken else -1)
            for name, on in self.knowledge.switches.items()
        ]
        given += [program[f"__heard({member})"] for member in mind.facts]
        given += [-program[complement(m)] for m in mind.heeded] + [program[m] for m in mind.said]
        given += [-program[m] for m in self.knowledge.hypotheses if m not in mind.heard]
        cone = self._below(targets, lambda on: [m for r in self.rules.get(on, ()) for m in r.body])
        with self._solver.lock:
            true = self._solver.model(given, cone) or set()
        first_rule = self._first_rules(true)
        used = self._below(targets, lambda on: first_rule.get(on, ()) if on > 0 else ())
        names = [self.names.get(on, "") for on in used if on > 0]
        absent = (self.names.get(-on, RESERVED) for on in used if on < 0)
        return Derivation(
            self._in_order(used),
            sorted(name[len("__given(") : -1] for name in names if name.startswith("__given(")),
            sorted(name for name in absent if not name.startswith(RESERVED)),
        )

    def _first_rules(self, true: set[int]) -> dict[int, list[int]]:
        """For each true atom, the body that derives it first, so that no atom rests on itself."""
        derived: dict[int, list[int]] = {}
        waiting: dict[int, list[tuple[int, GroundRule]]] = defaultdict(list)
        agenda: deque[tuple[int, GroundRule]] = deque()
        for head in sorted(on for on in true if on > 0):
            for rule in self.rules.get(head) or [GroundRule((head,), ())]:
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
                waiting[late[-1]].append((head, rule))
                if rule.weights is not None:
                    for on in late[:-1]:
                        waiting[on].append((head, rule))
        return derived

    @staticmethod
    def _below(start: Iterable[int], step: Callable[[int], Iterable[int]]) -> set[int]:
        found = set(start)
        frontier = list(found)
        while frontier:
            fresh = set(step(frontier.pop())) - found
            found |= fresh
            frontier += fresh
        return found

    def _in_order(self, atoms: Iterable[int]) -> list[Statement]:
        found = {self.statements[on] for on in atoms if on in self.statements}
        found.update(*(self._summands.get(rule, ()) for rule in list(found)))
        return sorted(found, key=lambda s: (s.path, s.line, s.column))

    def _unheard(self, mind: Mind) -> list[int]:
        heard = {self.program[f"__heard({member})"] for member in mind.facts}
        return [-on for on in self.hearable if on not in heard]

    def _many_summands(self, firm: list[Statement]) -> dict[Statement, list[Statement]]:
        """For each rule that totals many things, the statements behind those things.

        They get no switches, since the grounder would work out the total of every subset.
        """
        knowledge = self.knowledge
        totals = (
            (rule, totalled(rule.tree)) for rule in (*firm, *knowledge.declared.optional.values())
        )
        return {
            rule: knowledge.outline.behind(names)
            for rule, names in totals
            if sum(knowledge.predicates[name] for name in names) > FEW_SUMMANDS
        }

    def _ground(self, switched: set[int]) -> Program:
        switches = f"{{ __kept(0..{len(self.knowledge.declared.firm)}) }}."
        return self.knowledge.compiled.ground(self.knowledge.limits, switched, switches)
