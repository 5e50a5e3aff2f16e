"""`prove` and `extreme`: questions about all the deals that one agent could sign."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar

from negolog.agent import Agent
from negolog.engines.z3.smt import Smt
from negolog.errors import LimitError, NegologError, excerpt, raise_all, suggestion
from negolog.language.exact import Number, as_decimal, number_of, written
from negolog.language.formulas import (
    Rational,
    any_of,
    both,
    compared,
    negated,
    times,
    unknown_number,
)
from negolog.policy.checking import faulty_properties
from negolog.proofs.deals import OpenDeal
from negolog.proofs.unknowns import parts, with_unknowns
from negolog.proofs.witness import Witness, witness_of
from negolog.spec.outline import Outline
from negolog.worded import Worded

MOST_UNCONFIRMED = 50
_PRECISION = Rational(1, 10**12)
_SLACK = Rational(1, 10**6)


@dataclass(frozen=True)
class Property(Worded):
    """The result for one property: whether it `holds`, or else a `witness` deal that breaks it."""

    topic: ClassVar[str] = "proofs"

    name: str
    holds: bool
    witness: Witness | None = None
    vacuous: bool = False
    """Whether the property holds only because no deal could break it, even with no hard rules."""


def prove(agent: Agent) -> list[Property]:
    """Check each constraint under `declare properties:` against every deal the agent could sign.

    The proof covers all offers, claims and approvals, and every value of the inputs that were not
    given. A property that fails comes with a deal that breaks it. If the answer is unknown,
    `LimitError` is raised.
    """
    found: dict[str, Property] = {}
    views = [view for view in settings(agent) if view[0].spec.rules.properties]
    for facing, _ in views:
        raise_all(faulty_properties(facing.spec_with_goals, facing.profile))
    for deal in open_deals(views):
        outline = Outline(deal.properties)
        with deal.solver(deal.possible()) as smt:
            for rule in (rule for rule in deal.properties if not rule.tree.head):
                before = found.get(name := rule.tree.label, Property(name, True, None, True))
                if not before.holds:
                    continue
                rules = [rule, *outline.behind(outline.shapes[rule].asks)]
                smt.deadline.renew()
                with smt.trial(deal.broken(*rules)):
                    vacuous = before.vacuous and not smt.check()
                    smt.require(deal.obeyed())
                    witness = None if vacuous else confirmed(smt, deal)
                witness = witness and witness.breaking(deal.agent, rules)
                found[name] = Property(name, witness is None, witness, vacuous)
    if not found:
        raise agent.spec.error(
            f"{agent.name} has no property to prove. Add one under `declare properties:`, as in "
            "`never_free: :- deal(price, 0).`"
        )
    return list(found.values())


def extreme(
    agent: Agent, *, lowest: str | None = None, highest: str | None = None, claims: bool = True
) -> Witness | None:
    """Among all that the agent could sign, the deal with the lowest or highest of some value.

    Give one of `lowest` and `highest`: the name of an issue, or of a predicate of one argument. The
    result's `value` is the extreme, and the result is None if no deal has such a value. With
    `claims=False`, no hypothesis is taken as confirmed.
    """
    if (lowest is None) == (highest is None):
        raise NegologError('give one of `lowest=` and `highest=`, as in `lowest="price"`.')
    name, sign = (str(lowest), -1) if highest is None else (highest, 1)
    views = settings(agent)
    issues = {
        n: issue
        for facing, on_terms in views
        if on_terms
        for n, issue in facing.unbounded_issues.items()
    }
    known = {
        own.name
        for facing, _ in views
        for own in facing.spec.vocabulary.described
        if own.arity == 1
    }
    if name not in {*issues, *known}:
        hint = (
            suggestion(name, [*issues, *known])
            or f" They are {excerpt(', '.join([*issues, *sorted(known)]), 200)}."
        )
        raise NegologError(
            f"`{excerpt(name)}` is no issue, and no predicate of one argument.{hint}"
        )
    if name in issues and not (
        issues[name].curve or all(type(v) is int for v in issues[name].table)
    ):
        raise NegologError(f"the values of `{name}` are words, so none is lowest or highest.")
    views = [view for view in views if view[1] or name not in issues]
    is_whole = len(views) == 1 and len(list(parts(views[0][0]))) == 1
    best: tuple[Number | None, Witness | None] = None, None
    watched = [] if name in issues else [name]
    for deal in open_deals(views, claims=claims, watched=watched):
        try:
            best = _greatest(deal, name, sign, best[0]) or best
        except LimitError as error:
            raise _stopped(error, name, sign, deal, is_whole) from None
    return best[1]


def settings(agent: Agent, partners: Sequence[str] = ()) -> list[tuple[Agent, bool]]:
    """The cases that a proof covers, each as (the agent towards a partner, whether on terms).

    The partners are an unnamed stranger, those that the spec names, and `partners`. With each, the
    agent may deal on terms, on goals alone, or both.
    """
    if not isinstance(agent, Agent):
        raise NegologError(f"expected an agent, not a {type(agent).__name__}. Use load_agent.")
    names = dict.fromkeys([*agent.spec.partners, *agent.named_partners, *partners])
    found = [
        (facing, on_terms)
        for facing in (agent, *map(agent.towards, names))
        for on_terms, able in ((True, facing.has_issues), (False, facing.spec.section("goal")))
        if able
    ]
    if not found:
        raise agent.spec.error(
            f"{agent.name} signs nothing. Add `declare issues:` or `declare goal:`."
        )
    return found


def open_deals(views: Sequence[tuple[Agent, bool]], **options: Any) -> Iterator[OpenDeal]:
    """An `OpenDeal` for each of some `settings` and each of its `parts`, to cover every deal."""
    for agent, on_terms in views:
        for part in parts(agent):
            yield with_unknowns(
                partial(OpenDeal, agent, on_terms, **options), part, agent.spec.path
            )


def confirmed(
    smt: Smt,
    deal: OpenDeal,
    others: Sequence[OpenDeal] = (),
    check: Callable[[Witness], bool] = lambda witness: True,
) -> Witness | None:
    """A model of the solver, as a deal that the real gate confirms; None if there is none."""
    for _ in range(MOST_UNCONFIRMED):
        if not smt.check():
            return None
        found = plainest(smt, deal)
        witness = witness_of(deal, found, others)
        if witness.is_signed_by(deal.agent) and check(witness):
            return witness
        smt.require(negated(deal.unknowns.exactly(found)))
    raise LimitError(
        f"the gate refused {MOST_UNCONFIRMED} deals that the solver found, so the answer is "
        "unknown. Give more of the inputs.",
        deal.agent.spec.path,
    )


def plainest(smt: Smt, deal: OpenDeal) -> Any:
    """The values of a deal's unknowns in a simple model, which leaves the solver as it was."""
    with smt.trial():
        return deal.unknowns.plainest(smt)


def _greatest(
    deal: OpenDeal, name: str, sign: int, to_beat: Number | None
) -> tuple[Number, Witness] | None:
    objective, issue = unknown_number(None), deal.issues.get(name)
    cases = (both(on, compared("=", objective, times(v, sign))) for v, on in deal.values_of(name))
    is_better = to_beat is None or compared(">", objective, to_beat)
    with deal.solver(deal.possible(), deal.obeyed(), any_of(cases), is_better) as smt:
        if not smt.check():
            return None
        best = smt.maximum(objective, None, (issue and issue.curve and issue.step) or _PRECISION)
        smt.require(compared(">=", objective, best - _SLACK * deal.unknowns.is_rough))
        found = deal.unknowns.plainest(smt)
        best = number_of(smt.value(objective))
    witness = witness_of(deal, found)
    if not witness.is_signed_by(deal.agent):
        raise LimitError(
            "the gate refused the deal that the solver found, so the extreme is unknown."
        )
    number = sign * best
    value: Any = number if isinstance(number, int) else as_decimal(number) or number
    if issue and issue.curve:
        value = issue.typed(number)
    elif not issue and deal.has_dates(name):
        value = date.fromordinal(int(number))
    subject = f"{'highest' if sign > 0 else 'lowest'} {name}"
    return best, replace(witness, value=value, subject=subject)


def _stopped(error: LimitError, name: str, sign: int, deal: OpenDeal, is_whole: bool) -> LimitError:
    reached, beyond = (
        None if end is None else number_of(sign * end) for end in error.bounds or (None, None)
    )
    beyond = beyond if is_whole else None
    if reached is None:
        return error

    def figure(number: Number) -> str:
        return written(round(Fraction(number), 6))

    way = "highest" if sign > 0 else "lowest"
    known = f"The {way} `{name}` found is {figure(reached)}"
    known += "." if beyond is None else f", and none passes {figure(beyond)}."
    stopped = LimitError(f"{error.problem} {known}", deal.agent.spec.path)
    stopped.bounds = reached, beyond
    return stopped
