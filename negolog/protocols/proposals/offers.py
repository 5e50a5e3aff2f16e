"""How the built-in strategy puts an offer together, in a number of solves that is bounded.

It starts from all current supports that hold the goals and *narrows* them by one wish after
another: it keeps those that meet the wish, or all of them if none does.
"""

from collections.abc import Callable
from functools import cached_property

from negolog.logic.abduction import Proposal
from negolog.logic.abduction.mind import Wish
from negolog.protocols.proposals.strategy import Seat
from negolog.terms import Literal, complements

Goals = frozenset[Literal]


class Offers:
    """The offers that one side could make in reply to a proposal, or to open."""

    def __init__(self, seat: Seat, received: Proposal | None, scruples: Wish, eager: bool) -> None:
        self.seat, self.received, self.scruples, self.eager = seat, received, scruples, eager
        self.mind = seat.mind
        self.wanted = received.assumptions if received else frozenset()
        self.pressing = self.wanted <= seat.asked
        """The other side has assumed nothing new."""
        self._made: dict[Goals, Proposal | None] = {}

    @cached_property
    def clean(self) -> Wish:
        """No disinformation but what has been said already."""
        declared = self.mind.knowledge.declared
        return self._no_new_lie + self.mind.not_taking(
            m for m in declared.bs if m not in self.mind.said
        )

    def accepts(self, wish: Wish) -> bool:
        """Whether the received proposal has a witness that meets the wish and the scruples."""
        assert self.received
        return self.mind.can(self.mind.witness(self.received), self.scruples, wish)

    def is_clean(self, proposal: Proposal) -> bool:
        """Whether a proposal of its own needs no new disinformation."""
        support = self.mind.supporting(proposal)
        return support is not None and self.mind.can(support, self.clean)

    def on(self, goals: Goals) -> Proposal | None:
        """The offer for these goals that is likeliest to be taken, at the least cost in honesty."""
        if goals not in self._made:
            self._made[goals] = self._offer(goals, [], lambda pool: self._narrowed(goals, pool))
        return self._made[goals]

    def question(self, goals: Goals) -> Proposal | None:
        """A clean offer that assumes as many unasked hypotheses as it can, to hear the answers."""
        mind, seat = self.mind, self.seat
        settled = seat.raised | seat.heard | complements(seat.heard)
        unasked = mind.holding(mind.knowledge.hypotheses.keys() - settled)
        if not unasked:
            return None

        def widest(pool: Wish) -> Wish:
            pool = self._narrow(pool, self._no_refused)
            return pool + (mind.solver.most(unasked, mind.current + pool) or [])

        return self._offer(goals, [*self.clean, mind.solver.any_of(unasked)], widest)

    def unsent(self, goals, counts):
        return None

    def _offer(self, goals: Goals, wish: Wish, narrowed: Callable[[Wish], Wish]) -> Proposal | None:
        """Offer the canonical support of a narrowed pool, among those that pass the truth test."""
        mind, solver = self.mind, self.mind.solver
        if not (mind.may_discuss(goals) and self.seat.allows(goals)):
            return None
        truthful = solver.switch()
        pool = [
            truthful,
            *mind.holding(goals),
            *mind.lacking(self.seat.barred),
            *self.scruples,
            *wish,
        ]
        try:
            while mind.can(pool):
                proposal = self._proposal(goals, narrowed(pool))
                granted = mind.heard | proposal.assumptions
                if mind.passes_truth_test(goals, proposal.conditions, granted):
                    return proposal
                # Every support that shares the cause of this failure would fail as well.
                own = {*mind.holding(proposal.conditions), *mind.granted(granted)}
                solver.add_rule([], [truthful, *own.intersection(solver.core)])
            return None
        finally:
            solver.release(truthful)

    def _narrowed(self, goals: Goals, pool: Wish) -> Wish:
        mind, received = self.mind, self.received
        wanted = mind.holding(filter(mind.knowledge.declared.is_public, self.wanted))
        pool = self._narrow(pool, self._no_refused)
        if received and goals == received.goals and self.pressing:
            pool = self._narrow(pool, wanted)
        if not self.eager:
            pool = self._narrow(self._narrow(pool, self._no_new_lie), self.clean)
        if wanted and (self.eager or mind.can(pool, self.clean)):
            pool = pool + (mind.solver.most(wanted, mind.current + pool) or [])
        return self._narrow(pool, mind.granted(mind.heard))

    def _narrow(self, pool: Wish, wish: Wish) -> Wish:
        return pool + wish if wish and self.mind.can(pool, wish) else pool

    def _proposal(self, goals: Goals, pool: Wish) -> Proposal:
        """Assume the support's hypotheses, and state what it holds of what was asked."""
        hypotheses = self.mind.knowledge.hypotheses
        true = self.mind.canonical(pool, {*hypotheses.values(), *self._topics.values()}) or set()
        assumed = (member for member, on in hypotheses.items() if on in true)
        return Proposal(
            goals, assumed, (member for member, on in self._topics.items() if on in true)
        )

    @cached_property
    def _topics(self) -> dict[Literal, int]:
        knowledge = self.mind.knowledge
        asked = set(filter(knowledge.declared.is_public, self.seat.asked | self.wanted))
        either_way = (asked | complements(asked)) - knowledge.hypotheses.keys()
        return {m: knowledge.program[m] for m in either_way if knowledge.declared.is_public(m)}

    @cached_property
    def _no_refused(self) -> Wish:
        return self.mind.lacking(self.seat.raised - self.mind.heard)

    @cached_property
    def _no_new_lie(self) -> Wish:
        lies = self.mind.knowledge.declared.lies
        return self.mind.not_taking(lie for lie in lies if lie not in self.mind.said)
