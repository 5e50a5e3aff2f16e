"""Tracing conclusions and clashes back to the statements of a spec.

The rules are grounded a second time, each firm one under a switch of its own. A switch that is not
assumed is free, so a clash holds whichever of the other statements are kept.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.derivation import Derivations
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Condition, Program, no
from negolog.errors import NegologError
from negolog.graphs import reachable
from negolog.language import RESERVED, Literal, complement
from negolog.logic.explanation import Reason
from negolog.logic.justification import Justification, cited, grown
from negolog.spec import Statement
from negolog.spec.outline import totalled

if TYPE_CHECKING:
    from negolog.logic.abduction.knowledge import Knowledge
    from negolog.logic.abduction.supports import Supports

FEW_SUMMANDS = 10
"""A sum over more items is cited whole, since tracing it would try every subset."""


class Clash(NamedTuple):
    """A minimal set of statements, heard literals and said literals that rules something out."""

    statements: list[Statement]
    heard: list[Literal]
    said: list[Literal]


class Tracer:
    """A second grounding of a knowledge base, with switches that identify its statements."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        declared, firm = knowledge.declared, knowledge.declared.firm
        self._summands = self._many_summands()
        given = {rule for summands in self._summands.values() for rule in summands}
        try:
            program = self._ground({n for n, rule in enumerate(firm) if rule not in given})
        except NegologError:
            # With some rules switched off, grounding may never end. So trace only constraints.
            program = self._ground({n for n, rule in enumerate(firm) if not rule.tree.head})
        self._firm = {f"__kept({n})": statement for n, statement in enumerate(firm)}
        self._statements = self._firm | {
            knowledge.abducibles[name]: rule for name, rule in declared.optional.items()
        }
        builder = Builder(program)
        builder.free(knowledge.hearable.values())
        self._solver = NamedSolver(builder.program(), knowledge.limits)
        self._derivations = Derivations(program)

    def clash(
        self,
        supports: Supports,
        holding: Collection[Literal],
        lacking: Collection[Literal] = (),
        *,
        honest: bool,
        assuming: bool = True,
    ) -> Clash:
        """Why no support holds all of `holding` and none of `lacking`.

        With `honest`, only honest supports count. Unless `assuming`, a support may take no
        hypothesis that was not heard.
        """
        knowledge = self.knowledge
        fixed = [*sorted(holding), *map(no, sorted(lacking)), *self._unheard(supports)]
        fixed += supports.conditions("honest") * honest
        fixed += [] if assuming else supports.not_taking(knowledge.hypotheses)
        said = [
            m
            for m in sorted(supports.said)
            if not (honest and knowledge.declared.is_disinformation(m))
        ]
        heard = sorted(supports.heeded | supports.further)
        needs = [[member] for member in said]
        needs += [
            [no(complement(m)), *([knowledge.hearable[m]] if m in supports.facts else [])]
            for m in heard
        ]
        with (solver := self._solver).lock:
            memory = [solver.switch() for _ in needs]
            for switch, needed in zip(memory, needs, strict=True):
                for condition in needed:
                    solver.forbid([switch, no(condition)])
            core = set(solver.minimal_core(fixed, [*memory, *self._firm]) or ())
            for switch in memory:
                solver.release(switch)
        return Clash(
            [statement for switch, statement in self._firm.items() if switch in core],
            [m for m, switch in zip(heard, memory[len(said) :], strict=True) if switch in core],
            [m for m, switch in zip(said, memory, strict=False) if switch in core],
        )

    def derivation(
        self, supports: Supports, taken: Collection[str], members: Collection[Literal]
    ) -> list[Justification]:
        """How the support that rests on the abducibles `taken` comes to hold each of `members`."""
        knowledge, declared = self.knowledge, self.knowledge.declared
        given = [*self._firm, *self._unheard(supports), *supports.externals]
        given += [on if name in taken else no(on) for name, on in knowledge.abducibles.items()]
        given += supports.conditions("current") + supports.conditions("confirmed")
        premises = self._derivations.premises(self._solver, given, sorted(members))

        def behind(member: Condition) -> list[Condition]:
            """A literal's premises, followed through the encoding's auxiliary atoms."""
            return sorted(
                reachable(
                    premises.get(member, ()),
                    lambda p: premises.get(p, ()) if p.startswith(RESERVED) else (),
                )
            )

        def below(member: Condition) -> list[Condition]:
            return [p for p in behind(member) if not p.removeprefix("not ").startswith(RESERVED)]

        def node(member: Condition, grounds: tuple[Justification, ...]) -> Justification:
            if (absent := member.removeprefix("not ")) != member:
                return declared.point(
                    absent, "known false" if complement(absent) in supports.heard else "not known"
                )
            rules = [self._statements[p] for p in behind(member) if p in self._statements]
            rules += [summand for rule in rules for summand in self._summands.get(rule, ())]
            reasons = [Reason.citing(rule, "support") for rule in rules]
            first = next(iter(reasons), None)
            if f"__given({member})" in behind(member) and not declared.is_disinformation(member):
                return declared.point(member, "heard")
            more = cited(reasons[1:])
            return Justification(
                member, "derived", first, (*grounds, *more), declared.phrases.of(member)
            )

        return grown(sorted(members), below, node)

    def _unheard(self, supports: Supports) -> list[Condition]:
        return [
            no(heard)
            for heard in self.knowledge.hearable.values()
            if heard not in supports.externals
        ]

    def _many_summands(self) -> dict[Statement, list[Statement]]:
        """For each rule that aggregates over many items, the statements that supply the items.

        They get no switches, since the grounder would work out the total of every subset.
        """
        knowledge = self.knowledge
        totals = (
            (rule, totalled(rule.tree))
            for rule in (*knowledge.declared.firm, *knowledge.declared.optional.values())
        )
        return {
            rule: knowledge.outline.behind(names)
            for rule, names in totals
            if sum(knowledge.predicates[name] for name in names) > FEW_SUMMANDS
        }

    def _ground(self, switched: set[int]) -> Program:
        switches = f"{{ __kept(0..{len(self.knowledge.declared.firm)}) }}."
        return self.knowledge.compiled.ground(self.knowledge.limits, switched, switches)
