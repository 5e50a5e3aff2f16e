"""The counter-offer: the nearest proposal that an agent accepts honestly, by optimisation."""

from collections.abc import Sequence, Set

from negolog.engines.solver import Solver
from negolog.logic.abduction.mind import Mind, Wish
from negolog.logic.abduction.proposal import Proposal
from negolog.terms import Literal, complement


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
        answers = (m for h in knowledge.hypotheses for m in (h, complement(h)))
        hearable = {member: program[f"__heard({member})"] for member in answers}
        self.addable = {member: on for member, on in hearable.items() if member not in mind.heard}
        self.heard = [on for member, on in hearable.items() if member in mind.heard]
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
        """The least edit of the offer, on one of these goal sets, whose witness meets `wish`."""
        solver = self.solver
        chosen = [solver.switch() for _ in options]
        for on, goals in zip(chosen, options, strict=True):
            for held in self.mind.holding(goals):
                solver.forbid([on, -held])
        edits = [(on, 1) for on in self.addable.values()] + [
            (-on, 1) for on in self.keepable.values()
        ]
        ranks = [(on, rank) for rank, on in enumerate(chosen)]
        watch = [*chosen, *self.addable.values(), *self.keepable.values()]
        true = solver.optimum([edits, ranks], [*wish, *self.heard, solver.any_of(chosen)], watch)
        if true is None:
            return None
        return Proposal(
            next(goals for on, goals in zip(chosen, options, strict=True) if on in true),
            (member for member, on in self.keepable.items() if on in true),
            self.offer.conditions | {member for member, on in self.addable.items() if on in true},
        )
