"""What hard rules see of `pr` and `pa`, when inputs, claims or goals are unknown.

This is the definition in `facts.py`, for all cases at once: what holds in every honest support that
fits. The evaluator runs the rules, with each rule of `pa` as a choice.
"""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from negolog.engines.caching import cached_property
from negolog.engines.clingo.formulas import Encoding
from negolog.errors import LimitError
from negolog.language import Function, Literal, parse_literal
from negolog.language.formulas import (
    ATOM,
    FLAG,
    Condition,
    Formula,
    Implication,
    all_of,
    any_of,
    formulas_in,
    implies,
    negated,
    substituted,
)
from negolog.limits import Limits
from negolog.policy.evaluation import NOTHING, Evaluation, Fact, with_totals_listed
from negolog.policy.evaluator import Evaluator
from negolog.policy.facts import fact_of
from negolog.policy.strata import Stratum
from negolog.policy.translating import Translation
from negolog.spec import Spec, Statement

_TAKEN = "__taken"


def knowledge_strata(
    spec: Spec, rules: Sequence[Statement], heard: Iterable[Literal] = ()
) -> list[Stratum]:
    """Some rules of `pr` and `pa`, as clauses."""
    return Translation(spec, rules, None, list(map(parse_literal, heard)), strict=False).strata()


class OpenSupports:
    """The honest supports that fit some guarded facts and goals."""

    def __init__(
        self,
        spec: Spec,
        read: Container[str],
        given: Sequence[Fact],
        goals: Mapping[Literal, Condition],
        limits: Limits,
        assumed: Iterable[Literal] = (),
        heard: frozenset[Literal] = frozenset(),
    ) -> None:
        """Hard rules `read` some predicates. `given` has the inputs and all that is heard.

        While there is no goal, a support may have the `assumed` hypotheses. The types of the facts
        that the owner gave as `heard` count in divisions.
        """
        self.limits, self.path = limits, spec.path
        optional = [
            rule.meaning(rule.tree.given(Function(_TAKEN, (number,))))
            for number, rule in enumerate(spec.rules.pa)
        ]
        if (key := (OpenSupports, heard)) not in spec.memo:
            spec.memo[key] = Evaluator(knowledge_strata(spec, spec.rules.pr + optional, heard))
        choices: list[Fact] = [(f"{_TAKEN}/1", (n,), True) for n in range(len(optional))]
        choices += [fact_of(member, negated(any_of(goals.values()))) for member in assumed]

        def evaluate(lists_totals: bool) -> Evaluation:
            run = Evaluation(limits)
            run.lists_totals = lists_totals
            run.include(given)
            for name, row, allowed in choices:
                run.implications.append(Implication((atom := Formula(ATOM),), allowed, True))
                run.add(name, [(row, atom)])
            spec.memo[key].run(run)
            return run

        run = with_totals_listed(evaluate, spec.path)

        def holds(name: str, row: tuple[Any, ...]) -> Condition:
            relation = run.relations.get(name, NOTHING)
            if not (row and run.has_unknown_numbers):
                return relation.get(row, False)
            key = row if row[1:] else row[0]
            return any_of(g for _, g in relation.perhaps_having(tuple(range(len(row))), key))

        reached = (implies(on, holds(*fact_of(goal)[:2])) for goal, on in goals.items())
        self.implications = run.implications
        self.fits = all_of([negated(run.broken()), *reached])
        """The condition that an answer set of the `implications` is a support that fits."""
        self.seen: list[Fact] = []
        """What hard rules see."""
        self.cautious: dict[Formula, Condition] = {}
        """The flags among the guards in `seen`, each for a condition to hold in every support."""
        for name, relation in run.relations.items():
            for row in relation if name.lstrip("-").partition("/")[0] in read else ():
                guard = holds(name, row)
                if run.implications and any(n.kind == ATOM for n in formulas_in([guard])):
                    flag = Formula(FLAG)
                    self.cautious[flag], guard = guard, flag
                self.seen.append((name, row, guard))
        self.some_fits = all_of([self.fits, *(implies(*pair) for pair in self.cautious.items())])
        """The condition that a support fits and holds all that is seen, though it may hold more."""

    @cached_property
    def _encoding(self) -> tuple[Encoding, int, dict[Formula, int]]:
        encoding = Encoding(self.limits, self.implications)
        watched = {flag: encoding.literal(holds) for flag, holds in self.cautious.items()}
        return encoding, encoding.literal(self.fits), watched

    @cached_property
    def inputs(self) -> list[Formula]:
        """The flags and comparisons that decide which supports there are."""
        encoding = self._encoding[0]
        if any(node.kind == ATOM for node in formulas_in(encoding.opaque)):
            raise LimitError(
                "a proof cannot cover these rules, since `pr` or `pa` calculates with a total over "
                "choices and with an open input, or with very large numbers. Give the input.",
                self.path,
            )
        return [node for node in (*encoding.unknowns, *encoding.opaque) if node.kind != ATOM]

    def in_case(self, values: Mapping[Formula, Any]) -> tuple[Condition, dict[Any, bool] | None]:
        """The value of each `cautious` flag, given those of the unknowns; None if no support fits.

        It comes after the condition under which the result is the same.
        """
        encoding, fits, watched = self._encoding
        truths = list(zip(self.inputs, substituted(self.inputs, values), strict=True))
        case = all_of(node if truth else negated(node) for node, truth in truths)
        assumed = [encoding.literal(node) * (1 if truth else -1) for node, truth in truths]
        common = encoding.solver().consequences([fits, *assumed], watched.values())
        return case, None if common is None else {f: on in common for f, on in watched.items()}
