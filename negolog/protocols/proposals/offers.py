"""How the built-in strategy builds a proposal, without listing every support.

A *pool* is a list of solver assumptions, which stands for the supports that meet them. It starts as
all current supports that hold the goals. Preferences then *narrow* it in order of priority: each is
added if some support in the pool meets it, and is skipped otherwise. An offer is *clean* if it
needs no lie or bs that has not been stated already.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from negolog.engines.caching import cached_property
from negolog.engines.clingo.program import Condition, no
from negolog.language import Literal, complements
from negolog.logic.abduction import Proposal
from negolog.logic.abduction.supports import NONE

if TYPE_CHECKING:
    from negolog.protocols.proposals.seat import GoalsSeat

Goals = frozenset[Literal]


class Offers:
    """The offers that one side could make in reply to a proposal, or to open."""

    def __init__(
        self,
        seat: GoalsSeat,
        received: Proposal | None,
        honesty_limits: list[Condition],
        eager: bool,
    ) -> None:
        self.seat, self.received, self.honesty_limits, self.eager = (
            seat,
            received,
            honesty_limits,
            eager,
        )
        self.supports = seat.supports
        self.wanted = received.assumptions if received else frozenset()
        self.pressing = self.wanted <= seat.asked
        """Whether the other side's latest proposal assumes nothing new."""
        self._made: dict[Goals, Proposal | None] = {}

    @cached_property
    def clean(self) -> list[Condition]:
        """The solver assumptions that allow no disinformation but what has been said already."""
        declared = self.supports.knowledge.declared
        return self._no_new_lie + self.supports.not_taking(
            m for m in declared.bs if m not in self.supports.said
        )

    def accepts(self, conditions: list[Condition]) -> bool:
        """Whether a support within the strategy's honesty and `conditions` accepts the proposal."""
        assert self.received
        return self.supports.can(
            self.supports.conditions("witness", self.received.goals, self.received.assumptions),
            self.honesty_limits,
            conditions,
        )

    def is_clean(self, proposal: Proposal) -> bool:
        """Whether one of the agent's own proposals needs no new disinformation."""
        witness = self.supports.conditions(
            "witness", proposal.goals, proposal.conditions, proposal.assumptions
        )
        return self.supports.can(witness, self.clean)

    def on(self, goals: Goals) -> Proposal | None:
        """The offer for these goals that is likeliest to be taken, at the least cost in honesty."""
        if goals not in self._made:
            self._made[goals] = self._offer(goals, [], lambda pool: self._narrowed(goals, pool))
        return self._made[goals]

    def question(self, goals: Goals) -> Proposal | None:
        """A clean offer that assumes as many unasked hypotheses as it can, to hear the answers."""
        supports, seat = self.supports, self.seat
        settled = seat.raised | seat.heard | complements(seat.heard)
        unasked = sorted(supports.knowledge.hypotheses.keys() - settled)
        if not unasked:
            return None

        return self._offer(
            goals, [*self.clean, supports.solver.any_of(unasked)], self._widest(unasked)
        )

    def promise(self, goals: Goals) -> Proposal | None:
        """A clean offer that commits the agent on points that it has so far kept open."""
        supports = self.supports
        if not (unsaid := sorted(self._topics - supports.said)):
            return None
        return self._offer(
            goals, [*self.clean, supports.solver.any_of(unsaid)], self._widest(unsaid), True
        )

    def _widest(self, wanted: list[Condition]) -> Callable[[list[Condition]], list[Condition]]:
        def narrowed(pool: list[Condition]) -> list[Condition]:
            return self._most(self._narrow(pool, self._no_refused), wanted)

        return narrowed

    def _offer(
        self,
        goals: Goals,
        conditions: list[Condition],
        narrowed: Callable[[list[Condition]], list[Condition]],
        withholds_nothing: bool = False,
    ) -> Proposal | None:
        """Offer the canonical support of a narrowed pool, among those that pass the truth test."""
        supports, solver = self.supports, self.supports.solver
        if not (supports.question(goals).holds("own_goals") and self.seat.allows(goals)):
            return None
        if (supports.gate or len(supports.cases) > 1) and not all(
            c.can_reach(goals) for c in supports.cases
        ):
            return None
        withheld = frozenset() if withholds_nothing else self._open_points
        withheld -= self._defaults(goals)
        # A denial is owed if the support holds it, so the only way not to commit is not to hold it.
        conditions = [*conditions, *map(no, sorted(withheld & complements(self.wanted)))]
        truthful = solver.switch()
        pool = [
            truthful,
            *sorted(goals),
            *self.honesty_limits,
            *conditions,
        ]
        try:
            while supports.can(pool):
                proposal = self._proposal(goals, narrowed(pool))
                assumed, stated = proposal.assumptions, proposal.conditions
                # Every support that shares the cause of a failure would fail as well.
                confirmed = supports.conditions("confirmed", NONE, NONE, assumed)
                if not supports.solver.satisfiable(
                    supports.conditions("truth", goals, stated, assumed)
                ):
                    cause = {*stated, *confirmed} & solver.core
                elif not supports.is_permitted(goals, assumed):
                    read = supports.read_by_gate(supports.knowledge.hypotheses)
                    cause = {member if member in assumed else no(member) for member in read}
                elif len(supports.cases) > 1 and not supports.would_sign(goals, stated, assumed):
                    cause = {*stated, *confirmed}
                else:
                    kept = withheld and withheld - self.seat.owed(goals, assumed)
                    return Proposal(goals, assumed, stated - kept)
                solver.forbid([truthful, *sorted(cause)])
            return None
        finally:
            solver.release(truthful)

    def _narrowed(self, goals: Goals, pool: list[Condition]) -> list[Condition]:
        supports, received = self.supports, self.received
        granted = self.wanted - complements(self._defaults(goals))
        wanted = sorted(filter(supports.knowledge.declared.is_public, granted))
        pool = self._narrow(pool, self._no_refused)
        if received and goals == received.goals and self.pressing:
            pool = self._narrow(pool, wanted)
        is_clean = not self.eager and (not self.clean or supports.can(pool, self.clean))
        if not self.eager:
            pool = pool + self.clean if is_clean else self._narrow(pool, self._no_new_lie)
        if wanted and (self.eager or is_clean):
            pool = self._most(pool, wanted)
        return self._narrow(pool, supports.conditions("confirmed"))

    def _defaults(self, goals: Goals) -> set[Literal]:
        """The denials that come with a turn to other goals, for the other side to argue against."""
        if self.received is None or goals == self.received.goals:
            return set()
        return set(filter(self.seat.can_be_argued_out_of, complements(self.wanted)))

    def _narrow(self, pool: list[Condition], conditions: list[Condition]) -> list[Condition]:
        return pool + conditions if conditions and self.supports.can(pool, conditions) else pool

    def _most(self, pool: list[Condition], wanted: list[Condition]) -> list[Condition]:
        """Narrow by each wanted literal in turn, in at most two solves."""
        return pool + (
            self.supports.solver.most(wanted, self.supports.conditions("current") + pool) or []
        )

    def _proposal(self, goals: Goals, pool: list[Condition]) -> Proposal:
        """Assume the support's hypotheses, and state what it holds of what was asked."""
        hypotheses = self.supports.knowledge.hypotheses
        true = self.supports.canonical(pool, [*hypotheses, *self._topics]) or set()
        return Proposal(goals, true & hypotheses.keys(), true & self._topics)

    @cached_property
    def _topics(self) -> set[Literal]:
        """The public literals that the agent was asked about, and their complements.

        What the other side has denied is not repeated unasked, as it would reject every offer.
        """
        knowledge = self.supports.knowledge
        asked = set(filter(knowledge.declared.is_public, self.seat.asked | self.wanted))
        denied = complements(self.seat.claimed - self.wanted)
        return set(
            filter(
                knowledge.declared.is_public,
                (asked | complements(asked)) - knowledge.hypotheses.keys() - denied,
            )
        )

    @cached_property
    def _open_points(self) -> frozenset[Literal]:
        """Topics that some clean supports hold and others do not.

        What is said stands in every later support, and may be what rules out the only deal. So
        the agent grants these by accepting, and states them only when all else has failed.
        """
        supports = self.supports
        is_made_up = supports.knowledge.declared.is_disinformation
        topics = {m for m in self._topics if not is_made_up(m) and m in supports.knowledge.literals}
        firm = supports.solver.consequences(supports.conditions("current") + self.clean, topics)
        return frozenset(() if firm is None else topics - firm)

    @cached_property
    def _no_refused(self) -> list[Condition]:
        refused = (
            self.seat.raised - self.supports.heard
        ) & self.supports.knowledge.hypotheses.keys()
        return [no(member) for member in sorted(refused)]

    @cached_property
    def _no_new_lie(self) -> list[Condition]:
        lies = self.supports.knowledge.declared.lies
        return self.supports.not_taking(lie for lie in lies if lie not in self.supports.said)
