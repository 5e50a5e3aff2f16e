"""Numbers for the bounds that a spec names, so that offers can be scored and searched.

The gate does not use them: it looks each bound up for the deal in hand.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from negolog.language.formulas import FLAG, Formula, unknown_number
from negolog.policy.evaluation import NOTHING, Evaluation, Fact
from negolog.policy.facts import hearing
from negolog.policy.gate import Gate
from negolog.policy.issues import Issue
from negolog.policy.particulars import number_for, only_number
from negolog.policy.profile import Profile
from negolog.policy.reading import check_aspiration
from negolog.policy.totals import Cases
from negolog.policy.values import NeedsValues


def resolved(gate: Gate, profile: Profile) -> Profile:
    """A profile with the values that its named bounds have for a gate's customer.

    A limit that varies with the deal gets none, and is searched as a hard rule is. An end of a
    range that varies gets its widest value.
    """
    if profile.is_resolved or not gate.rulebook.bound_names:
        return profile
    world = gate.facts.initial_world()
    settled = gate.before_offer(world, gate.rulebook.stages(world.heard))
    issues = (
        _resolved(gate, profile, issue, settled) if issue.names else issue
        for issue in profile.issues
    )
    return replace(profile, issues=tuple(issues), reservation=_reservation(gate, profile, settled))


def _resolved(gate: Gate, profile: Profile, issue: Issue, settled: Evaluation) -> Issue:
    varying, values = gate.rulebook.varying_bounds, {}
    for word, name in issue.names.items():
        if name not in varying or word == "aspiration":
            statement = issue.sources.get(word, issue.sources["domain"])
            values[word] = only_number(name, settled, issue, statement)
        elif word != "limit":
            values[word] = (min if word == "low" else max)(
                _possible_values(gate, profile, issue, word)
            )
    check_aspiration(issue := issue.having_bounds(values))
    return issue


def _reservation(gate: Gate, profile: Profile, settled: Evaluation) -> float:
    if (name := profile.reservation_name) is None:
        return profile.reservation
    statement = profile.sources["reservation"]
    if name in gate.rulebook.varying_bounds:
        raise statement.error(f"`{name}` varies with the deal. Write a hard rule instead.")
    sign = profile.objective.sign if profile.objective else 1
    return sign * float(only_number(name, settled, None, statement))


def _possible_values(gate: Gate, profile: Profile, issue: Issue, word: str) -> list[Any]:
    name, world = issue.names[word], gate.facts.at_most(hearing(()), gate.inputs.approvals)
    try:
        run = gate.evaluated(any_offer(gate, profile.named), world, in_bounds=True)
        values = [number_for(issue, value) for (value,) in run.relations.get(f"{name}/1", NOTHING)]
    except NeedsValues:
        values = []
    if values and None not in values and (profile.objective or not profile.may_fall_short):
        return values
    raise issue.sources["domain"].error(
        f"`{name}` varies with the deal, so scores cannot run up to it. End the range at a number "
        f"or an input, and write `limit {name}` or a hard rule."
    )


def any_offer(gate: Gate, issues: Mapping[str, Issue]) -> list[Fact]:
    """The facts of an offer in which each issue may have any value."""
    cases: dict[str, Cases] = {
        name: [(unknown_number(issue.step), True)]
        if issue.curve
        else [(value, Formula(FLAG)) for value in issue.table]
        for name, issue in issues.items()
    }
    return gate.perhaps_offered(cases)
