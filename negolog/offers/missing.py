"""Finding the fewest hypotheses and approvals that would make some terms acceptable."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from typing import TYPE_CHECKING

from negolog.errors import LimitError
from negolog.language import Literal
from negolog.language.formulas import FLAG, Formula, all_of, any_of, compared, negated, weighted_sum
from negolog.offers.options import Options, goal_of
from negolog.offers.residual import Judge, open_offer
from negolog.offers.search import own_options
from negolog.policy.facts import World, fact_of, hearing
from negolog.policy.issues import Offer
from negolog.subsets import subsets

if TYPE_CHECKING:
    from negolog.engines.z3.smt import Smt
    from negolog.offers.terms import Terms

MOST_TRIED = 2_000
_FEW = 4
"""Up to this many candidates, trying each set of them is quicker than starting a solver."""

Heard = frozenset[Literal]


def fewest_missing(
    terms: Terms,
    heard: Heard,
    offer: Offer | None,
    passes: Callable[[Heard], bool],
    among: Container[Literal] | None = None,
) -> tuple[Literal, ...] | None:
    """A smallest set of hypotheses and approvals that `passes` when added to `heard`, or None.

    Only sets with which the hard rules may allow the `offer`, or if that is None any offer, need to
    pass. `among` restricts the candidates.
    """
    unanswered = terms.facts.unanswered(heard, terms.inputs.approvals)
    candidates = [member for member in unanswered if among is None or member in among]
    if len(candidates) <= _FEW:
        sets = subsets(candidates, least=1)
    elif offer is None:
        sets = _promising(terms, heard, own_options(terms), candidates)
    else:
        sets = _promising(terms, heard, {n: [v] for n, v in offer.items()}, candidates)
    for tried, some in enumerate(sets):
        if tried == MOST_TRIED:
            raise LimitError(
                f"over {MOST_TRIED:,} sets of hypotheses and approvals could bear on this offer. "
                "Give some of them as `heard`.",
                terms.spec.path,
            )
        if passes(hearing(heard.union(some))):
            return tuple(some)
    return None


def _promising(
    terms: Terms, heard: Heard, options: Options, candidates: Sequence[Literal]
) -> Iterator[tuple[Literal, ...]]:
    """The sets with which the residual has a model, the smallest first."""
    from negolog.offers.smt_search import SmtSearch
    from negolog.policy.supports import OpenSupports

    facts, flags = terms.facts, {member: Formula(FLAG) for member in candidates}
    told, approvals = facts.told(heard), frozenset(terms.inputs.approvals & flags.keys())
    guarded = [fact_of(name, flags[name]) for name in sorted(approvals)]
    guarded += [fact_of(f"-{name}", negated(flags[name])) for name in sorted(approvals)]
    supports = None
    if terms.spec.declares("knowledge"):
        inputs = map(str, terms.inputs.facts(terms.inputs.known_to_pr))
        given = [fact_of(member) for member in (*inputs, *told.answers, *told.further)]
        given += [fact_of(member, on) for member, on in flags.items() if member not in approvals]
        goals = dict.fromkeys(told.goals | told.concluded, True)
        supports = OpenSupports(
            terms.spec, facts.read, given, goals, terms.limits, (), told.further
        )
        guarded += supports.seen
    world = World(
        told.direct, told.goals, tuple(guarded), approvals, heard=told.direct | told.further
    )
    search = SmtSearch(open_offer(options, [Judge(terms.gate, world)]), options, terms.limits)
    if not terms.profile.objective:
        search.require(goal_of(terms.profile, options), terms.profile.reservation)
    with search.solver() as smt:
        if supports is not None:
            smt.include(supports.implications)
            smt.require(supports.some_fits)
        smt.require(any_of(flags.values()))
        while smt.check():
            found = _first_smallest(smt, flags)
            yield found
            smt.require(
                negated(all_of(on if m in found else negated(on) for m, on in flags.items()))
            )


def _first_smallest(smt: Smt, flags: dict[Literal, Formula]) -> tuple[Literal, ...]:
    size = weighted_sum((on, 1) for on in flags.values())
    fewest = -smt.maximum(weighted_sum([(size, -1)]), 0, 1)
    found: list[Literal] = []
    with smt.trial(compared("<=", size, fewest)):
        for member, on in flags.items():
            if len(found) < fewest and smt.check(on):
                found.append(member)
                smt.require(on)
    return tuple(found)
