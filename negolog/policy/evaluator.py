"""The evaluator: it runs strata bottom up, on known and unknown values alike.

A stratum that has just one model adds its conclusions as facts. In any other, a conclusion that is
not certain gets an atom as its guard, and ground rules for that atom go to the evaluation's
`implications`, whose answer sets a solver can find.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from negolog.language import Function
from negolog.language.arithmetic import TOO_LARGE
from negolog.language.formulas import (
    ATOM,
    RELATIONS,
    Condition,
    Formula,
    Implication,
    both,
    formulas_in,
    negated,
    whole_weights,
)
from negolog.policy.evaluation import NOTHING, Evaluation, Relation, Row
from negolog.policy.program import Clause, Match, relation_of
from negolog.policy.steps import CompiledClause
from negolog.policy.strata import Stratum
from negolog.policy.values import NeedsValues, is_unknown

Key = tuple[str, Row]
Instance = tuple[list[tuple[str, Row, Condition]], Condition, Clause, bool]
"""The heads of a ground rule, its guard, its clause, and whether that is monotone."""

_LATEST = "latest "
"""The prefix of a relation that has the facts which the last round of a recursion added."""


class Evaluator:
    """Some strata, compiled."""

    def __init__(self, strata: Iterable[Stratum]) -> None:
        self._clauses = [
            CompiledClause(one.clauses[0])
            if one.is_stratified and not one.is_recursive
            else _Fixpoint(one)
            for one in strata
        ]

    def run(self, run: Evaluation, stops_early: bool = False) -> None:
        """Add all that follows. With `stops_early`, stop once something is sure to be broken."""
        for one in self._clauses:
            try:
                if facts := one.instances(run):
                    run.add(one.relation, facts)  # type: ignore[arg-type]
            except OverflowError:
                assert one.clause.source.statement
                raise one.clause.source.statement.error(TOO_LARGE) from None
            if stops_early and run.is_broken:
                return


class _Fixpoint:
    """A recursion, a choice or a disjunction."""

    relation = None

    def __init__(self, stratum: Stratum) -> None:
        self.clause, self.is_recursive = stratum.clauses[0], stratum.is_recursive
        pairs = list(zip(stratum.clauses, stratum.monotone or [True], strict=True))
        self.names = {relation_of(head.atom) for clause, _ in pairs for head in clause.heads}
        self.clauses = [(CompiledClause(clause), monotone) for clause, monotone in pairs]
        self.on_latest = [
            (CompiledClause(variant), monotone)
            for clause, monotone in (pairs if stratum.is_recursive else ())
            for variant in self._variants(clause)
        ]

    def _variants(self, clause: Clause) -> Iterator[Clause]:
        """For each atom of the recursion in a body, a clause in which it has to be a new fact."""
        for at, step in enumerate(clause.body):
            if isinstance(step, Match) and relation_of(atom := step.atom) in self.names:
                sign = "-" * atom.negative
                latest = step._replace(atom=Function(_LATEST + sign + atom.name, atom.arguments))
                yield clause._replace(body=(*clause.body[:at], latest, *clause.body[at + 1 :]))

    def instances(self, run: Evaluation) -> None:
        """Add to `run` every fact that may hold, and then the ground rules over all of them."""
        atoms: dict[Key, Formula] = {}
        reported, was_broken = len(run.findings), run.is_broken
        while True:
            del run.findings[reported:]  # They rested on some of the facts only.
            run.is_broken = was_broken
            instances = _instances(self.clauses, run)
            if not (latest := self._note(instances, atoms, run)) or not self.is_recursive:
                break
            while latest:
                for name in self.names:
                    run.relations[_LATEST + name] = latest.get(name, NOTHING)
                run.steps -= 20
                if run.steps < 0:
                    run.check_budget(self.clause)
                latest = self._note(_instances(self.on_latest, run), atoms, run)
        rules = [rule for instance in instances for rule in _implications(instance, atoms, run)]
        if self.is_recursive:
            _require_plain_loops(rules, set(atoms.values()))
        derivable = {atom for rule in rules for atom in rule.heads}
        rules += [Implication((atom,), False) for atom in atoms.values() if atom not in derivable]
        run.implications += rules

    def _note(
        self, instances: Sequence[Instance], atoms: dict[Key, Formula], run: Evaluation
    ) -> dict[str, Relation]:
        """Add the heads of some instances as facts, and return those that are new or now sure."""
        latest: dict[str, Relation] = defaultdict(Relation)
        for heads, guard, clause, monotone in instances:
            is_sure = guard is True and monotone and clause.is_definite
            for name, row, _ in heads:
                relation = run.relations.get(name, NOTHING)
                if run.has_unknown_numbers and is_unknown(row):
                    raise NeedsValues(*row)
                if (before := latest[name].get(row, relation.get(row, False))) is True:
                    continue
                if is_sure:
                    latest[name][row] = True
                elif (name, row) not in atoms:
                    latest[name][row] = atoms[name, row] = atom = Formula(ATOM)
                    if before is not False:
                        run.implications.append(Implication((atom,), before))
        for name, facts in latest.items():
            before = run.relations.get(name, NOTHING)
            if atoms and run.has_unknown_numbers and (unknown := before.unknown_facts()):
                raise NeedsValues(*(row for row, _ in unknown))
            run.add(name, ())
            run.relations[name].update(facts)
        return {name: facts for name, facts in latest.items() if facts}


def _instances(clauses: Sequence[tuple[CompiledClause, bool]], run: Evaluation) -> list[Instance]:
    found: list[Instance] = []
    for compiled, monotone in clauses:
        for conclusion, guard in compiled.instances(run):
            heads = [(compiled.relation, conclusion, True)] if compiled.relation else conclusion
            found.append((heads, guard, compiled.clause, monotone))
    return found


def _implications(
    instance: Instance, atoms: dict[Key, Formula], run: Evaluation
) -> Iterator[Implication]:
    """The ground rules for one instance. A head that holds anyway needs none."""
    heads, guard, clause, _ = instance
    members: list[Any] = []
    for name, row, condition in heads:
        if run.relations[name][row] is True:
            guard = both(guard, negated(condition))
        elif condition is True:
            members.append(atoms[name, row])
        else:  # The member stands for the atom and its condition together.
            members.append(member := Formula(ATOM))
            yield Implication((atoms[name, row],), both(member, condition))
            yield Implication((member,), both(atoms[name, row], negated(negated(condition))))
            yield Implication((), both(member, negated(condition)))
    if guard is not False:
        yield Implication(tuple(members), guard, clause.choice)


def _require_plain_loops(rules: Sequence[Implication], own: set[Formula]) -> None:
    """Refuse a recursion through arithmetic that a solver would see only as true or false."""
    if not own:
        return
    for node in formulas_in(rule.body for rule in rules):
        is_opaque = node.kind in RELATIONS and whole_weights(node) is None
        if is_opaque and not own.isdisjoint(formulas_in([node])):
            raise NeedsValues(node)
