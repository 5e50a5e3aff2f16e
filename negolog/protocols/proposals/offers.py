"""How the built-in strategy puts an offer together, in a number of solves that is bounded.

It starts from all current supports that hold the goals and *narrows* them by one wish after
another: it keeps those that meet the wish, or all of them if none does.
"""

from collections.abc import Callable

from negolog.engines.caching import cached_property
from negolog.engines.program import FALSE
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

        return self._offer(goals, [*self.clean, mind.solver.any_of(unasked)], self._widest(unasked))

    def promise(self, goals: Goals) -> Proposal | None:
        """A clean offer that commits the agent on points that it has so far kept open."""
        mind = self.mind
        asked = self.seat.asked | self.wanted
        topics = sorted(self._topics.keys() - mind.said, key=lambda m: (m not in asked, m))
        if not (unsaid := mind.holding(topics)):
            return None
        return self._offer(
            goals, [*self.clean, mind.solver.any_of(unsaid)], self._widest(unsaid), True
        )

    def _widest(self, wanted: Wish) -> Callable[[Wish], Wish]:
        def narrowed(pool: Wish) -> Wish:
            return self._most(self._narrow(pool, self._no_refused), wanted)

        return narrowed

    def _offer(
        self, goals: Goals, wish: Wish, narrowed: Callable[[Wish], Wish], frank: bool = False
    ) -> Proposal | None:
        """Offer the canonical support of a narrowed pool, among those that pass the truth test."""
        mind, solver = self.mind, self.mind.solver
        if not (mind.may_discuss(goals) and self.seat.allows(goals)):
            return None
        if (mind.gate or len(mind.cases) > 1) and not all(c.can_reach(goals) for c in mind.cases):
            return None
        withheld = frozenset() if frank else self._open_points
        # A denial is owed if the support holds it, so the only way not to commit is not to hold it.
        wish = wish + mind.lacking(withheld & complements(self.wanted))
        truthful = solver.switch()
        pool = [
            truthful,
            *mind.holding(goals),
            *self.scruples,
            *wish,
        ]
        try:
            while mind.can(pool):
                proposal = self._proposal(goals, narrowed(pool))
                assumed, stated = proposal.assumptions, proposal.conditions
                # Every support that shares the cause of a failure would fail as well.
                if not mind.passes_truth_test(goals, stated, mind.heard | assumed):
                    cause = {*mind.holding(stated), *mind.granted(mind.heard | assumed)} & {
                        *solver.core
                    }
                elif not mind.is_permitted(goals, assumed):
                    read = set(mind.read_by_gate(mind.knowledge.hypotheses))
                    cause = {*mind.holding(read & assumed), *mind.lacking(read - assumed)}
                elif len(mind.cases) > 1 and not mind.would_sign(goals, stated, assumed):
                    cause = {*mind.holding(stated), *mind.granted(mind.heard | assumed)}
                else:
                    kept = withheld and withheld - self.seat.owed(goals, assumed)
                    return Proposal(goals, assumed, stated - kept)
                solver.forbid([truthful, *cause])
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
            pool = self._most(pool, wanted)
        return self._narrow(pool, mind.granted(mind.heard))

    def _narrow(self, pool: Wish, wish: Wish) -> Wish:
        return pool + wish if wish and self.mind.can(pool, wish) else pool

    def _most(self, pool: Wish, wanted: Wish) -> Wish:
        """Narrow by each wanted literal in turn, in at most two solves."""
        return pool + (self.mind.solver.most(wanted, self.mind.current + pool) or [])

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
    def _open_points(self) -> frozenset[Literal]:
        """Topics that some clean supports hold and others do not.

        What is said stands in every later support, and may be what rules out the only deal. So
        the agent grants these by accepting, and states them only when all else has failed.
        """
        mind = self.mind
        is_made_up = mind.knowledge.declared.is_disinformation
        topics = {m: on for m, on in self._topics.items() if not is_made_up(m) and on != FALSE}
        firm = mind.solver.consequences(mind.current + self.clean, topics.values())
        return frozenset(m for m, on in topics.items() if firm is not None and on not in firm)

    @cached_property
    def _no_refused(self) -> Wish:
        return self.mind.lacking(
            (self.seat.raised - self.mind.heard) & self.mind.knowledge.hypotheses.keys()
        )

    @cached_property
    def _no_new_lie(self) -> Wish:
        lies = self.mind.knowledge.declared.lies
        return self.mind.not_taking(lie for lie in lies if lie not in self.mind.said)
