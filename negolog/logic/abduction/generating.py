"""Listing proposals and conscious responses lazily, the most preferred first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from negolog.engines.clingo.program import Condition, no
from negolog.engines.clock import processor_time
from negolog.engines.deadline import Deadline
from negolog.errors import LimitError
from negolog.language import Literal, complements
from negolog.logic.abduction.supports import NONE, Supports
from negolog.logic.proposal import Proposal
from negolog.subsets import subsets

Literals = frozenset[Literal]


class Pattern(NamedTuple):
    """A filter on proposals: each part must match exactly, unless it is None."""

    goals: Literals | None = None
    assumptions: Literals | None = None
    conditions: Literals | None = None


ANY = Pattern()


def proposals(supports: Supports, pattern: Pattern = ANY) -> Iterator[Proposal]:
    """Every proposal, once each. Within a support, those with fewer conditions come first."""
    return _listed(supports.apart(), None, pattern)


def all_responses(supports: Supports, offer: Proposal, pattern: Pattern) -> Iterator[Proposal]:
    """Every conscious counter-proposal to an offer, once each, as the paper lists them."""
    return _listed(supports.hearing(offer).apart(), offer, pattern)


def responses(
    supports: Supports, offer: Proposal, asked: Set[Literal] = NONE
) -> Iterator[Proposal]:
    """The conscious counter-proposals to an offer that have no padding, once each.

    Each is for the offer's goals or for one goal. It states what its support holds of all that the
    other side has `asked` or now assumes. It never only adds assumptions to an earlier one.
    """
    supports = supports.hearing(offer).apart()
    knowledge, solver, binding = supports.knowledge, supports.solver, _binding(supports, offer)
    hypotheses, raised = knowledge.hypotheses.keys(), offer.assumptions | asked
    topics = set(filter(knowledge.declared.is_public, raised | complements(raised))) - hypotheses
    implicit = supports.heard - binding.conditions if binding else supports.heard
    switches = _goal_switches(supports, offer, binding)
    wanted, watched = [solver.any_of(switches.values())], [*hypotheses, *topics]
    watched += {goal for goals in switches for goal in goals}

    listed: dict[tuple[Literals, Literals], list[Literals]] = defaultdict(list)
    deadline = Deadline(knowledge.limits)
    while (beliefs := supports.canonical(wanted, watched)) is not None:
        assumed, stated = frozenset(beliefs & hypotheses), beliefs & topics
        answers = [m if m in stated else no(m) for m in sorted(topics)]
        for goals in (goals for goals in switches if goals <= beliefs):
            # What only follows from a lie fails the truth test, and is left unsaid if it may be.
            options = (stated, stated & supports.denials(offer))
            replies = (Proposal(goals, assumed - implicit, some) for some in options)
            reply = next((one for one in replies if supports.is_response(one, offer)), None)
            # A hard rule may allow with more assumptions what it forbids with these.
            unassumed = [] if reply else sorted(hypotheses - assumed)
            solver.forbid([switches[goals], *sorted(assumed), *map(no, unassumed), *answers])
            earlier = listed[goals, reply.conditions] if reply else []
            if reply and not any(fewer <= assumed for fewer in earlier):
                earlier.append(assumed)
                yield reply
                deadline.renew()
        deadline.check()


def proposals_of(
    supports: Supports, beliefs: Set[Literal], offer: Proposal | None = None, pattern: Pattern = ANY
) -> Iterator[Proposal]:
    """The proposals of one current belief set; given an offer, those that answer it consciously."""
    knowledge = supports.knowledge
    assumed = frozenset(beliefs & knowledge.hypotheses.keys())
    sayable = frozenset(filter(knowledge.declared.is_public, beliefs - assumed))
    owed = frozenset() if offer is None else supports.denials(offer) & beliefs
    binding = _binding(supports, offer)
    needed = assumed - (supports.heard - binding.conditions if binding else supports.heard)
    reached = [goal for goal in knowledge.goals.rank if goal in beliefs]
    if not owed <= sayable:
        return
    for goals in _between(frozenset(), reached, pattern.goals):
        if not goals or (binding and knowledge.goals.is_worse(goals, binding.goals)):
            continue
        if next(iter(_between(needed, sorted(assumed), pattern.assumptions)), None) is None:
            return
        options = _between(owed, sorted(sayable), pattern.conditions)
        for stated in _truthful(supports, goals, options, assumed):
            for assumptions in _between(needed, sorted(assumed), pattern.assumptions):
                yield Proposal(goals, assumptions, stated)


def _goal_switches(
    supports: Supports, offer: Proposal, binding: Proposal | None
) -> dict[Literals, Condition]:
    """For each set of goals that a response could be for, a switch that requires them."""
    order, solver, switches = supports.knowledge.goals, supports.solver, {}
    singles = (frozenset([goal]) for goal in order.rank)
    for goals in dict.fromkeys([offer.goals, *singles]):
        steps_down = binding and order.is_worse(goals, binding.goals)
        if not steps_down and supports.can_reach(goals):
            switches[goals] = solver.switch()
    for goals, switch in switches.items():
        for goal in sorted(goals):
            solver.forbid([switch, no(goal)])
    return switches


def _listed(supports: Supports, offer: Proposal | None, pattern: Pattern) -> Iterator[Proposal]:
    """Enumerate the proposals of the belief sets that differ in a public literal or hypothesis."""
    knowledge, limits = supports.knowledge, supports.knowledge.limits
    shown = [
        m
        for m in knowledge.literals
        if m in knowledge.hypotheses or knowledge.declared.is_public(m)
    ]
    goals = [goal for goal in pattern.goals or knowledge.goals.rank if supports.can_reach({goal})]
    if (binding := _binding(supports, offer)) and len(binding.goals) == 1:
        goals = [goal for goal in goals if not knowledge.goals.is_worse({goal}, binding.goals)]
    unseen = supports.solver.switch()
    conditions = [
        unseen,
        supports.solver.any_of(goals),
        *(m for part in pattern for m in part or ()),
    ]
    if pattern.assumptions is not None:
        conditions += supports.conditions("confirmed", NONE, NONE, pattern.assumptions)
    hopeful = supports.question(
        pattern.goals or NONE, pattern.conditions or NONE, knowledge.hypotheses.keys()
    )
    if not hopeful.holds("truth_test"):
        return

    seen: set[Proposal] = set()
    last_found = processor_time()
    while (beliefs := supports.canonical(conditions, shown)) is not None:
        for proposal in proposals_of(supports, beliefs, offer, pattern):
            if proposal not in seen:
                seen.add(proposal)
                yield proposal
                last_found = processor_time()
        supports.solver.forbid([unseen, *(m if m in beliefs else no(m) for m in shown)])
        if processor_time() - last_found > limits.solving_seconds:
            way_out = limits.way_out("solving_seconds")
            raise LimitError(f"no further proposal was found in time. {way_out}")


def _binding(supports: Supports, offer: Proposal | None) -> Proposal | None:
    """The offer, if a response must respect its goals and conditions; None if it is rejectable."""
    return offer if offer is not None and supports.classify(offer).kind != "rejectable" else None


def _truthful(
    supports: Supports, goals: Literals, options: Iterable[Literals], assumed: Set[Literal]
) -> Iterator[Literals]:
    """Those sets of conditions on which the agent would sign. `options` come smallest first.

    Once all the sets of one size fail, larger ones would too, so the search stops.
    """
    hopeful_size = None
    for stated in options:
        if hopeful_size is not None and len(stated) > hopeful_size:
            return
        if supports.would_sign(goals, stated, assumed):
            hopeful_size = len(stated) + 1
            yield stated
        elif hopeful_size is None:
            return


def _between(least: Literals, most: list[Literal], exactly: Literals | None) -> Iterable[Literals]:
    """The sets that hold `least` and lie within `most`, smallest first; or just the one sought."""
    if exactly is not None:
        return [exactly] if least <= exactly <= set(most) else []
    rest = [member for member in most if member not in least]
    return map(least.union, subsets(rest))
