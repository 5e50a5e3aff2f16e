"""What an offer breaks, read from the evaluation that gave its verdict."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

from negolog.errors import raise_all
from negolog.language import Literal
from negolog.language.formulas import Condition, any_of, substituted
from negolog.logic.explanation import Reason
from negolog.policy.evaluation import Evaluation, Fact, Finding
from negolog.policy.facts import World
from negolog.policy.gate import Gate
from negolog.policy.issues import Offer
from negolog.policy.others import NONE_LAPSE
from negolog.policy.program import Source
from negolog.policy.reasons import error_of, reason_of


def findings(gate: Gate, offer: Offer, world: World) -> tuple[Evaluation, list[Finding] | None]:
    """A finding for each rule or declaration that an offer breaks, on one reading that fails.

    Where rules make choices, those that break the fewest are taken. There are None if the rules
    have no answer set, whatever their constraints.
    """
    reading = gate.failing(offer, world, in_bounds=True) if gate.others.undecided else None
    run = gate.evaluated(gate.offered(offer), world, reading or NONE_LAPSE)
    found = run.findings
    if run.implications or any(finding.guard is not True for finding in found):
        guards: dict[Source, list[Condition]] = defaultdict(list)
        for finding in found:
            guards[finding.clause.source].append(finding.guard)
        encoding = gate.encoding(run.implications)
        costs = [(encoding.literal(any_of(own)), 1) for own in guards.values()]
        for finding in found:
            encoding.literal(finding.guard)
        if (model := encoding.model(costs=[costs])) is None:
            return run, None
        truths = substituted([finding.guard for finding in found], model)
        found = [_in_model(f, model) for f, holds in zip(found, truths, strict=True) if holds]
    first: dict[Source, Finding] = {}
    for finding in sorted(found, key=lambda finding: finding.fault is None):
        first.setdefault(finding.clause.source, finding)
    return run, sorted(first.values(), key=_place)


def _in_model(finding: Finding, model: dict[Condition, bool]) -> Finding:
    values = finding.bindings()
    settled = dict(zip(values, substituted(list(values.values()), model), strict=True))
    return finding._replace(guard=True, bindings=partial(dict, settled))


def _place(finding: Finding) -> tuple[int, int]:
    statement = finding.clause.source.statement
    return (statement.line, statement.column) if statement else (0, 0)


def reasons(gate: Gate, run: Evaluation, found: Iterable[Finding] | None) -> list[Reason]:
    """The reasons for the result of `findings`, without those for declarations."""
    if found is None:
        return [Reason.citing(rule, "rule") for rule in gate.rulebook.hard if rule.tree.head]
    profile = gate.bounds and gate.bounds.declarations.profile
    places = max((issue.places for issue in profile.issues), default=0) if profile else 0
    rules = (one for one in found if one.clause.source.kind in ("rule", "property"))
    return [reason_of(finding, run, gate.rulebook.spec, places) for finding in rules]


def broken_rules(gate: Gate, offer: Offer, world: World) -> list[Reason]:
    """The hard rules and commitments that an offer breaks."""
    return reasons(gate, *findings(gate, offer, world))


def require_evaluable(
    gate: Gate, heard: frozenset[Literal], terms: Iterable[Fact] = (), lookups: bool = True
) -> None:
    """Raise a `SpecError` if a rule cannot be evaluated, whatever else is heard or chosen.

    The `terms` may be unknown, but must not be choices among values. Without `lookups`, a lookup
    that finds nothing is let pass.
    """
    run = gate.evaluated(terms, gate.facts.at_most(heard, gate.inputs.approvals), in_bounds=True)
    sure = (finding for finding in faults_of(run, lookups) if finding.guard is True)
    raise_all(error_of(finding, run, gate.rulebook.spec) for finding in sure)


def faults_of(run: Evaluation, lookups: bool = True) -> list[Finding]:
    """The findings that say that a hard rule cannot be evaluated."""
    faults = (one for one in run.findings if one.fault and one.clause.source.kind == "rule")
    return [one for one in faults if lookups or not one.is_miss]
