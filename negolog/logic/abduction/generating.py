"""Listing proposals and conscious responses lazily, the most preferred first."""

from collections.abc import Iterable, Iterator, Set
from itertools import chain, combinations
from typing import NamedTuple

from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.logic.abduction.mind import Mind
from negolog.logic.abduction.proposal import Proposal
from negolog.terms import Literal

Literals = frozenset[Literal]


class Pattern(NamedTuple):
    """The parts that the proposals sought must have exactly. None leaves a part open."""

    goals: Literals | None = None
    assumptions: Literals | None = None
    conditions: Literals | None = None


ANY = Pattern()


def proposals(mind: Mind, pattern: Pattern = ANY) -> Iterator[Proposal]:
    """Every proposal, once each. A support's proposals that state the least come first."""
    return _listed(mind.apart(), None, pattern)


def responses(mind: Mind, offer: Proposal, pattern: Pattern = ANY) -> Iterator[Proposal]:
    """Every conscious counter-proposal to an offer, once each."""
    return _listed(mind.hearing(offer).apart(), offer, pattern)


def proposals_of(
    mind: Mind, beliefs: Set[Literal], offer: Proposal | None = None, pattern: Pattern = ANY
) -> Iterator[Proposal]:
    """The proposals of one current belief set; given an offer, those that answer it consciously."""
    knowledge = mind.knowledge
    assumed = frozenset(beliefs & knowledge.hypotheses.keys())
    sayable = frozenset(filter(knowledge.declared.is_public, beliefs - assumed))
    owed = frozenset() if offer is None else mind.denials(offer) & beliefs
    binding = _binding(mind, offer)
    needed = assumed - (mind.heard - binding.conditions if binding else mind.heard)
    reached = [goal for goal in knowledge.goals.rank if goal in beliefs]
    if not owed <= sayable:
        return
    for goals in _between(frozenset(), reached, pattern.goals):
        if not goals or (binding and knowledge.goals.is_worse(goals, binding.goals)):
            continue
        if next(iter(_between(needed, sorted(assumed), pattern.assumptions)), None) is None:
            return
        options = _between(owed, sorted(sayable), pattern.conditions)
        for stated in _truthful(mind, goals, options, assumed):
            for assumptions in _between(needed, sorted(assumed), pattern.assumptions):
                yield Proposal(goals, assumptions, stated)


def _listed(mind: Mind, offer: Proposal | None, pattern: Pattern) -> Iterator[Proposal]:
    """Go through the belief sets that differ in something that a proposal can show."""
    knowledge, limits = mind.knowledge, mind.knowledge.limits
    shown = {
        member: on
        for member, on in knowledge.literals.items()
        if member in knowledge.hypotheses or knowledge.declared.is_public(member)
    }
    watched = set(shown.values())
    granted = knowledge.hypotheses.keys()
    goals = [goal for goal in pattern.goals or knowledge.goals.rank if mind.can_reach({goal})]
    if (binding := _binding(mind, offer)) and len(binding.goals) == 1:
        goals = [goal for goal in goals if not knowledge.goals.is_worse({goal}, binding.goals)]
    unseen = mind.solver.switch()
    wish = [unseen, mind.solver.any_of(mind.holding(goals))]
    wish += mind.holding(member for part in pattern for member in part or ())
    if pattern.assumptions is not None:
        wish += mind.granted(mind.heard | pattern.assumptions)
    if not mind.passes_truth_test(pattern.goals or set(), pattern.conditions or set(), granted):
        return

    seen: set[Proposal] = set()
    last_found = processor_time()
    while (true := mind.canonical(wish, watched)) is not None:
        beliefs = {member for member, on in shown.items() if on in true}
        for proposal in proposals_of(mind, beliefs, offer, pattern):
            if proposal not in seen:
                seen.add(proposal)
                yield proposal
                last_found = processor_time()
        mind.solver.forbid([unseen, *(on if on in true else -on for on in watched)])
        if processor_time() - last_found > limits.solving_seconds:
            way_out = limits.way_out("solving_seconds")
            raise LimitError(f"no further proposal was found in time. {way_out}")


def _binding(mind: Mind, offer: Proposal | None) -> Proposal | None:
    """The offer whose goals and conditions a response must respect: any but a rejectable one."""
    return offer if offer is not None and mind.classify(offer).kind != "rejectable" else None


def _truthful(
    mind: Mind, goals: Literals, options: Iterable[Literals], assumed: Set[Literal]
) -> Iterator[Literals]:
    """The conditions that it would sign on. Once all of one size fail, larger ones would too."""
    hopeful_size = None
    for stated in options:
        if hopeful_size is not None and len(stated) > hopeful_size:
            return
        if mind.would_sign(goals, stated, assumed):
            hopeful_size = len(stated) + 1
            yield stated
        elif hopeful_size is None:
            return


def _between(least: Literals, most: list[Literal], exactly: Literals | None) -> Iterable[Literals]:
    """The sets that hold `least` and lie within `most`, smallest first; or just the one sought."""
    if exactly is not None:
        return [exactly] * (least <= exactly <= set(most))
    rest = [member for member in most if member not in least]
    sizes = range(len(rest) + 1)
    return map(least.union, chain.from_iterable(combinations(rest, size) for size in sizes))
