"""What an agent sets aside in a dialogue: claims that it disputes, and statements since defeated.

A claim is *disputed* if `pr` concludes its opposite by definite rules, which have no `not`, choice,
disjunction or aggregate. A statement is *defeated* if no honest support holds it any more.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from negolog.engines.caching import cached_property
from negolog.engines.clingo.program import TRUE, GroundRule, Program
from negolog.language import Literal, complement, predicate
from negolog.limits import Limits
from negolog.logic.abduction.compiling import Compiled
from negolog.logic.abduction.declarations import Declarations
from negolog.logic.abduction.supports import Supports
from negolog.spec.outline import Outline
from negolog.spec.syntax import Atom, Comparison, Rule


class Certainties:
    """What the definite rules of `pr` conclude."""

    def __init__(self, declared: Declarations, limits: Limits) -> None:
        firm = [statement for statement in declared.firm if _is_definite(statement.tree)]
        self._declared = replace(declared, firm=firm, optional={}, lies={}, bs={})
        self._concluded, self._limits = Outline(firm).concluding, limits

    def disputed(self, claims: Iterable[Literal], heard: Set[Literal]) -> frozenset[Literal]:
        """The claims whose opposites the rules conclude from some heard answers."""
        suspects = [claim for claim in claims if predicate(complement(claim)) in self._concluded]
        if not suspects:
            return frozenset()
        concluded = self._conclusions(heard & self._declared.answers)
        return frozenset(
            claim for claim in suspects if self._program[complement(claim)] in concluded
        )

    def remembered(self, heard: Set[Literal], claims: Set[Literal]) -> frozenset[Literal]:
        """What is heard after some new claims. Of two that dispute each other, the older stays."""
        kept = {*heard, *(claims - self.disputed(claims, heard | claims))}
        return frozenset(kept - self.disputed(kept, kept))

    @cached_property
    def _program(self) -> Program:
        return Compiled(self._declared).ground(self._limits)

    @cached_property
    def _needing(self) -> dict[int, list[GroundRule]]:
        """The ground rules, by each atom in their bodies."""
        needing = defaultdict(list)
        for rule in self._program.rules:
            for atom in (rule.body or (TRUE,)) if rule.head and not rule.choice else ():
                needing[atom].append(rule)
        return needing

    def _conclusions(self, facts: Set[Literal]) -> set[int]:
        """The heads of the rules that fire, even if they clash with the facts."""
        agenda = [TRUE, *(self._program.atoms[f] for f in facts if f in self._program.atoms)]
        true, concluded = set(agenda), {TRUE}
        for atom in agenda:
            for rule in self._needing.get(atom, ()):
                if true.issuperset(rule.body):
                    concluded.update(rule.head)
                    agenda += set(rule.head) - true
                    true.update(rule.head)
        return concluded


def _is_definite(rule: Rule) -> bool:
    has_one_head = len(rule.head) == 1 and isinstance(rule.head[0], Atom)
    return has_one_head and all(isinstance(part, Atom | Comparison) for part in rule.body)


def defeated(supports: Supports, said: Sequence[Literal]) -> frozenset[Literal]:
    """The earnest statements that what was heard has defeated. `said` has the oldest first.

    If they can be kept one by one but not together, the newer ones are kept.
    """
    declared = supports.knowledge.declared
    earnest = [member for member in reversed(said) if not declared.is_disinformation(member)]
    if not earnest:
        return frozenset()
    fitting = supports.conditions("listening") + supports.conditions("honest")
    if supports.solver.satisfiable(fitting + earnest):
        return frozenset()
    kept = supports.solver.most(earnest, fitting)
    return frozenset() if kept is None else frozenset(earnest).difference(kept)
