"""The counter-offer: the nearest proposal that an agent accepts honestly, by optimisation."""

from collections.abc import Callable, Sequence, Set

from negolog.engines.clock import processor_time
from negolog.engines.solver import Solver
from negolog.errors import LimitError
from negolog.logic.abduction.mind import Mind, Wish
from negolog.logic.abduction.proposal import Proposal
from negolog.logic.explanation import Verdict
from negolog.terms import Literal


def counter_offer(mind: Mind, offer: Proposal) -> Proposal | None:
    """Keep the goals if possible, or else take one other; then fewest edits; then goal rank.

    An edit drops an assumption, or adds a hypothesis or its denial to the conditions.
    """
    mind = mind.hearing(offer)
    editor = Editor(mind, offer)
    honest = mind.current + mind.honest
    if mind.may_discuss(offer.goals) and (nearest := editor.nearest([offer.goals], honest)):
        return nearest
    return editor.nearest([{goal} for goal in mind.knowledge.goals.rank], honest)


class Editor:
    """A solver that may choose what else the agent hears."""

    def __init__(self, mind: Mind, offer: Proposal) -> None:
        knowledge, program = mind.knowledge, mind.knowledge.program
        self.mind, self.offer = mind, offer
        hearable = knowledge.hearable
        answers = knowledge.declared.answers - mind.heard
        self.addable = {member: on for member, on in hearable.items() if member in answers}
        self.heard = [
            on if member in mind.facts else -on
            for member, on in hearable.items()
            if member not in answers
        ]
        self.keepable = {
            member: program[member]
            for member in sorted(filter(knowledge.declared.is_public, offer.assumptions))
        }
        # A hypothesis that a witness holds must have been heard.
        unheard = [(program[h], -on) for h, on in self.addable.items() if h in knowledge.hypotheses]
        # Core-guided search proves a small optimum at once; branch and bound counts down to it.
        self.solver = Solver(
            program.freeing(hearable.values()).forbidding(unheard),
            knowledge.limits,
            ["--opt-strategy=usc"],
        )

    def nearest(self, options: Sequence[Set[Literal]], wish: Wish) -> Proposal | None:
        """The least edit of the offer, on one of these goal sets, whose witness meets `wish`.

        The gate has to permit it. So has the verdict with unlisted claims, if the wish is honesty.
        """
        mind = self.mind
        options = [
            goals
            for goals in options
            if mind.gate is None or mind.gate.might_allow(goals, mind.heard)
        ]
        deciding = [self.addable[member] for member in mind.read_by_gate(self.addable)]
        if len(mind.cases) > 1 and wish == mind.current + mind.honest:
            everything = [*self.addable.values(), *self.keepable.values()]
            return self._least(
                options, wish, lambda p: mind.classify(p) == Verdict("acceptable"), everything
            )
        return self._least(
            options, wish, lambda p: mind.is_permitted(p.goals, p.conditions), deciding
        )

    def _least(
        self,
        options: Sequence[Set[Literal]],
        wish: Wish,
        passes: Callable[[Proposal], bool],
        deciding: list[int],
    ) -> Proposal | None:
        """The least edit that `passes`, which depends on its goals and the `deciding` atoms
        alone.
        """
        solver, limits = self.solver, self.mind.knowledge.limits
        chosen = [solver.switch() for _ in options]
        for on, goals in zip(chosen, options, strict=True):
            for held in self.mind.holding(goals):
                solver.forbid([on, -held])
        edits = [(on, 1) for on in self.addable.values()] + [
            (-on, 1) for on in self.keepable.values()
        ]
        ranks = [(on, rank) for rank, on in enumerate(chosen)]
        watch = [*chosen, *self.addable.values(), *self.keepable.values()]
        given = [*wish, *self.heard, solver.any_of(chosen)]
        deadline = processor_time() + limits.solving_seconds
        while (true := solver.optimum([edits, ranks], given, watch)) is not None:
            on, goals = next(pair for pair in zip(chosen, options, strict=True) if pair[0] in true)
            edited = Proposal(
                goals,
                (member for member, atom in self.keepable.items() if atom in true),
                self.offer.conditions | {m for m, atom in self.addable.items() if atom in true},
            )
            if passes(edited):
                return edited
            if processor_time() > deadline:
                raise LimitError(
                    "too many combinations of hypotheses break the hard rules to try them all. "
                    + limits.way_out("solving_seconds")
                )
            solver.forbid([on, *(atom if atom in true else -atom for atom in deciding)])
        return None
