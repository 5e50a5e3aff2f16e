"""The counter-offer: the nearest proposal that an agent accepts honestly.

See `asp/counter_offers.lp`.
"""

from __future__ import annotations

from collections.abc import Sequence, Set
from typing import TYPE_CHECKING

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.grounding import ground_encoding
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Condition, no
from negolog.engines.clock import processor_time
from negolog.errors import LimitError
from negolog.language import Literal
from negolog.logic.explanation import Verdict
from negolog.logic.proposal import Proposal

if TYPE_CHECKING:
    from negolog.logic.abduction.supports import Supports


def counter_offer(supports: Supports, offer: Proposal) -> Proposal | None:
    """The nearest proposal that the agent accepts honestly, or None.

    It keeps the offer's goals if possible, and otherwise has one other goal. Ties go to the fewest
    edits, and then to the best-ranked goal.
    """
    supports = supports.hearing(offer)
    honest = supports.conditions("current") + supports.conditions("honest")
    kept = [offer.goals] * supports.question(offer.goals).holds("own_goals")
    others = [{goal} for goal in supports.knowledge.goals.rank if {goal} != offer.goals]
    return nearest_edit(supports, offer, [*kept, *others], honest, accepted=True)


def nearest_edit(
    supports: Supports,
    offer: Proposal,
    options: Sequence[Set[Literal]],
    conditions: list[Condition],
    accepted: bool = False,
) -> Proposal | None:
    """The least edit of an offer whose goals are among `options`, or None if there is none.

    The edited proposal must have a support that meets `conditions`, and the gate must allow it.
    With `accepted`, it must also be acceptable whichever unlisted claims are true.
    """
    knowledge, gate = supports.knowledge, supports.gate
    options = [
        goals for goals in options if gate is None or gate.might_allow(goals, supports.heard)
    ]
    unheard = {
        member: knowledge.hearable[member]
        for member in sorted(knowledge.declared.answers - supports.heard)
    }
    keepable = sorted(filter(knowledge.declared.is_public, offer.assumptions))
    solver = _solver(supports, offer.goals, options, keepable, unheard)
    chosen = {f"edit:chosen({number})": goals for number, goals in enumerate(options)}
    in_cases = accepted and len(supports.cases) > 1
    deciding = (
        [*unheard.values(), *keepable]
        if in_cases
        else [unheard[m] for m in supports.read_by_gate(unheard)]
    )
    deadline = processor_time() + knowledge.limits.solving_seconds
    while (true := solver.optimum(conditions, [*chosen, *unheard.values(), *keepable])) is not None:
        option = next(filter(true.__contains__, chosen))
        added = {member for member, heard in unheard.items() if heard in true}
        edited = Proposal(chosen[option], true.intersection(keepable), offer.conditions | added)
        if (
            supports.classify(edited) == Verdict("acceptable")
            if in_cases
            else supports.is_permitted(edited.goals, added)
        ):
            return edited
        if processor_time() > deadline:
            raise LimitError(
                "too many combinations of hypotheses break the hard rules to try them all. "
                + knowledge.limits.way_out("solving_seconds")
            )
        solver.forbid([option, *(atom if atom in true else no(atom) for atom in deciding)])
    return None


def _solver(
    supports: Supports,
    received: Set[Literal],
    options: Sequence[Set[Literal]],
    keepable: list[Literal],
    unheard: dict[Literal, str],
) -> NamedSolver:
    """A solver for `counter_offers.lp` and the agent's program, free to add heard literals."""
    knowledge = supports.knowledge
    hypotheses = [member for member in unheard if member in knowledge.hypotheses]
    goals = [(number, goal) for number, some in enumerate(options) for goal in sorted(some)]
    facts = [f"option({number},{goal})." for number, goal in goals]
    facts += [f"kept({number})." for number, some in enumerate(options) if some == received]
    for name, members in (
        ("assumption", keepable),
        ("unheard", unheard),
        ("hypothesis", hypotheses),
    ):
        facts += [f"{name}({member})." for member in members]
    links = {
        f"holds({member})": member
        for member in (*keepable, *hypotheses, *(goal for _, goal in goals))
    }
    links |= {f"heard({member})": heard for member, heard in unheard.items()}
    builder = Builder(knowledge.program)
    builder.free(unheard.values())
    builder.include(ground_encoding("counter_offers.lp", facts, knowledge.limits), "edit:", links)
    # Core-guided search proves a small optimum at once; branch and bound counts down to it.
    solver = NamedSolver(builder.program(), knowledge.limits, ["--opt-strategy=usc"])
    solver.hold(supports.externals)
    return solver
