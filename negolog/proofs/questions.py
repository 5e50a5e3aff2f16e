"""`prove` and `extreme`: questions about all the deals that one agent could sign."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from typing import Any, ClassVar

from negolog.agent import Agent
from negolog.engines.smt import Session, all_of, any_of
from negolog.errors import LimitError, NegologError, excerpt, suggestion
from negolog.proofs.symbolic import SymbolicGate
from negolog.proofs.unknowns import Unknowns, parts
from negolog.proofs.witness import Witness, witness_of
from negolog.terms.exact import Number, as_decimal, written
from negolog.worded import Worded

MOST_UNCONFIRMED = 50
_PRECISION = Fraction(1, 10**12)
_SLACK = Fraction(1, 10**6)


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
    for (facing, on_terms), unknowns in cases_of(settings(agent)):
        if not facing.spec.rules.properties:
            continue
        policy = SymbolicGate(facing, unknowns, on_terms)
        possible, helpers = (
            policy.possible(),
            [rule for rule in policy.properties if rule.tree.head],
        )
        for rule in (rule for rule in policy.properties if not rule.tree.head):
            before = found.get(name := rule.tree.label, Property(name, True, None, True))
            if not before.holds:
                continue
            broken = any_of(map(policy.broken, (rule, *helpers)))
            with policy.smt.session([possible, broken], policy.vet) as session:
                vacuous = before.vacuous and not session.check()
                session.keep(policy.obeyed())
                witness = None if vacuous else confirmed(session, policy)
            witness = witness and witness.breaking(facing, [*helpers, rule])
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
    cases = list(cases_of([view for view in views if view[1] or name not in issues]))
    best: tuple[Number | None, Witness | None] = None, None
    for (facing, on_terms), unknowns in cases:
        watched = [name] * (name not in issues)
        policy = SymbolicGate(facing, unknowns, on_terms, claims=claims, watched=watched)
        try:
            best = _greatest(policy, name, sign, best[0]) or best
        except LimitError as error:
            raise _stopped(error, name, sign, policy, len(cases) == 1) from None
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


def cases_of(views: Sequence[tuple[Agent, bool]]) -> Iterator[tuple[tuple[Agent, bool], Unknowns]]:
    """Pair each of the `settings` with each of the `parts` of its unknowns, to cover every deal."""
    return ((view, unknowns) for view in views for unknowns in parts(view[0]))


def confirmed(
    session: Session,
    policy: SymbolicGate,
    others: Sequence[SymbolicGate] = (),
    check: Callable[[Witness], bool] = lambda witness: True,
) -> Witness | None:
    """A model of the session, as a deal that the real gate confirms; None if there is none."""
    for _ in range(MOST_UNCONFIRMED):
        if not session.check():
            return None
        with session.trial():
            found = policy.unknowns.plainest(session)
        witness = witness_of(policy, found, others)
        if witness.is_signed_by(policy.agent.having_inputs(policy.inputs.given)) and check(witness):
            return witness
        session.keep(("not", policy.unknowns.exactly(found)))
    raise LimitError(
        f"the gate refused {MOST_UNCONFIRMED} deals that the solver found, so the answer is "
        "unknown. Give more of the inputs.",
        policy.agent.spec.path,
    )


def _greatest(
    policy: SymbolicGate, name: str, sign: int, to_beat: Number | None
) -> tuple[Number, Witness] | None:
    conditions, objective = [policy.possible(), policy.obeyed()], policy.smt.real()
    conditions.append(
        any_of(
            all_of([on, ("=", objective, ("*", sign, value))])
            for on, value in policy.values_of(name)
        )
    )
    conditions.append(to_beat is None or (">", objective, to_beat))
    issue = policy.issues.get(name)
    is_rough = not all(policy.unknowns.steps.values())
    with policy.smt.session(conditions, policy.vet) as session:
        if not session.check():
            return None
        best = session.maximum(objective, None, (issue and issue.step) or _PRECISION)
        with session.trial():
            session.keep((">=", objective, best - _SLACK * is_rough))
            found = policy.unknowns.plainest(session)
            best = session.value(objective)
    witness = witness_of(policy, found)
    if not witness.is_signed_by(policy.agent):
        raise LimitError(
            "the gate refused the deal that the solver found, so the extreme is unknown."
        )
    number, declared = sign * best, policy.inputs.open.get(name)
    value: Any = (
        number if isinstance(number, int) or (digits := as_decimal(number)) is None else digits
    )
    if issue and issue.curve:
        value = issue.typed(number)
    elif declared and declared.kind == "date":
        value = date.fromordinal(int(number))
    return best, replace(
        witness, value=value, subject=f"{'highest' if sign > 0 else 'lowest'} {name}"
    )


def _stopped(
    error: LimitError, name: str, sign: int, policy: SymbolicGate, is_whole: bool
) -> LimitError:
    reached, beyond = (None if end is None else sign * end for end in error.bounds or (None, None))
    beyond = beyond if is_whole else None
    if reached is None:
        return error

    def figure(number: Number) -> str:
        return written(round(Fraction(number), 6))

    way = "highest" if sign > 0 else "lowest"
    known = f"The {way} `{name}` found is {figure(reached)}"
    known += "." if beyond is None else f", and none passes {figure(beyond)}."
    stopped = LimitError(f"{error.problem} {known}", policy.agent.spec.path)
    stopped.bounds = reached, beyond
    return stopped
