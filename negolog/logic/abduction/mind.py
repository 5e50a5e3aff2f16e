"""An agent's current supports, and the definitions over them: proposals, verdicts and responses.

Every question is a few solves under assumptions on the one ground program. A *wish* is a list of
such assumptions: a condition on supports.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass, replace
from itertools import chain, combinations
from typing import TYPE_CHECKING

from negolog.engines.caching import cached_property
from negolog.engines.solver import Ranking, Solver
from negolog.errors import LimitError, NegologError
from negolog.logic.abduction.proposal import Proposal
from negolog.logic.explanation import Verdict
from negolog.terms import Literal, atom, complement, complements, predicate

if TYPE_CHECKING:
    from negolog.logic.abduction.knowledge import Knowledge
    from negolog.logic.gate import Gate

Wish = list[int]

MOST_UNLISTED = 10
"""A verdict is the worst over every subset of the unlisted claims that can do harm."""

_BEST_FIRST = [
    Verdict("acceptable"),
    Verdict("acceptable", True),
    Verdict("negotiable"),
    Verdict("rejectable"),
]


class Search:
    """A solver for one knowledge base."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.solver = Solver(knowledge.program, knowledge.limits, ["--heuristic=Domain"])

    @cached_property
    def abducible_ranking(self) -> Ranking:
        """The order in which the canonical support does without abducibles."""
        return self.solver.ranking(list(self.knowledge.abducibles.values()))

    @cached_property
    def _literal_ranking(self) -> Ranking:
        return self.solver.ranking(list(self.knowledge.literals.values()))

    def settle(self, given: Wish, watch: Collection[int]) -> set[int]:
        """The watched atoms of the canonical belief set, once `given` fixes the abducibles."""
        first, *others = self.solver.some_models(2, given, watch)
        if others:
            given = [*given, *(self.solver.least(self._literal_ranking, given) or ())]
            return self.solver.model(given, watch) or set()
        return first


@dataclass(frozen=True)
class Mind:
    """The supports of an agent that has heard and said these literals."""

    search: Search
    heard: frozenset[Literal] = frozenset()
    said: frozenset[Literal] = frozenset()
    barred: frozenset[Literal] = frozenset()
    """Hypotheses that it may not assume, because it doubts them and nobody bore them out."""
    gate: Gate | None = None
    """Its hard rules and commitments, if they have anything to say about goals."""
    further: frozenset[Literal] = frozenset()
    """What it takes as facts of all that it has heard, besides answers to its hypotheses."""

    @property
    def knowledge(self) -> Knowledge:
        """The knowledge base."""
        return self.search.knowledge

    @cached_property
    def facts(self) -> frozenset[Literal]:
        """What it has heard and takes as facts."""
        return self.heard & self.knowledge.declared.answers | self.further

    @cached_property
    def _externals(self) -> frozenset[int]:
        return frozenset(self.knowledge.hearable[member] for member in self.facts)

    @property
    def solver(self) -> Solver:
        """The solver, set to what was heard."""
        self.search.solver.hold(self._externals)
        return self.search.solver

    def apart(self) -> Mind:
        """The same mind with a solver of its own, for work that adds rules or is interrupted."""
        return replace(self, search=Search(self.knowledge))

    def hearing(self, offer: Proposal) -> Mind:
        """The mind once it has heard the conditions of an offer."""
        return self.believing(_proposal(offer).conditions)

    def believing(self, claims: Set[Literal]) -> Mind:
        """The mind once it has heard some claims."""
        return self if claims <= self.heard else replace(self, heard=self.heard | claims)

    @cached_property
    def cases(self) -> list[Mind]:
        """The mind without its unlisted claims, and then with each set of them as facts.

        A claim that no hypothesis lists can hurt and never help, so a deal must suit every case.
        """
        knowledge = self.knowledge
        declared = knowledge.declared
        if not (unlisted := frozenset(filter(declared.is_unlisted, self.heard))):
            return [self]
        wider = (
            knowledge if unlisted == knowledge.compiled.further else knowledge.extended(unlisted)
        )
        blank = replace(self, search=wider.search, further=frozenset())
        wanted = blank.holding(filter(declared.is_public, wider.literals))
        wanted += blank.listening + blank.granted(self.heard)
        harmful = sorted(wider.influence.harmful(wanted) & unlisted)
        if len(harmful) > MOST_UNLISTED:
            raise LimitError(
                f"{len(harmful)} claims that no hypothesis lists bear on the rules, and at most "
                f"{MOST_UNLISTED} can be weighed. List them under `hypotheses`."
            )
        sets = chain.from_iterable(combinations(harmful, n + 1) for n in range(len(harmful)))
        first = blank if self.further else self
        return [first, *(replace(blank, further=frozenset(claims)) for claims in sets)]

    def read_by_gate(self, answers: Iterable[Literal]) -> list[Literal]:
        """Those answers that may change what its hard rules see."""
        linked = self.gate.facts.linked if self.gate else ()
        return [member for member in answers if predicate(atom(member)) in linked] if linked else []

    @cached_property
    def heeded(self) -> frozenset[Literal]:
        """What was heard, less claims about private facts: balking at one would give it away."""
        declared = self.knowledge.declared
        return frozenset(
            member
            for member in self.heard
            if not declared.hypotheses.keys().isdisjoint((member, complement(member)))
            or declared.is_public(complement(member))
        )

    # Wishes.

    def holding(self, members: Iterable[Literal]) -> Wish:
        """The belief set holds all of these."""
        return [self.knowledge.program[member] for member in sorted(members)]

    def lacking(self, members: Iterable[Literal]) -> Wish:
        """The belief set holds none of these."""
        return [-on for on in self.holding(members)]

    def granted(self, allowed: Set[Literal]) -> Wish:
        """The belief set holds no hypothesis outside these."""
        return [-on for member, on in self.knowledge.hypotheses.items() if member not in allowed]

    def not_taking(self, names: Iterable[str]) -> Wish:
        """The support rests on none of these abducibles."""
        return [-self.knowledge.abducibles[name] for name in names]

    @property
    def honest(self) -> Wish:
        """The support rests on no disinformation."""
        return self.lacking(["__dishonest"])

    @property
    def truthful(self) -> Wish:
        """The support rests on no lie."""
        return self.lacking(["__deceptive"])

    @cached_property
    def listening(self) -> Wish:
        """The belief set contradicts nothing heard, and holds nothing barred."""
        return self.lacking(complements(self.heeded) | self.barred)

    @cached_property
    def current(self) -> Wish:
        """The belief set contradicts nothing heard, and stands by everything said."""
        return self.listening + self.holding(self.said)

    # Questions.

    def can(self, *wishes: Wish) -> bool:
        """Whether some current support meets all the wishes."""
        return self.solver.satisfiable([*self.current, *(on for wish in wishes for on in wish)])

    def canonical(self, wish: Wish, watch: Collection[int]) -> set[int] | None:
        """The watched atoms of the canonical one among the current supports that meet a wish."""
        given = self.current + wish
        chosen = self.solver.least(self.search.abducible_ranking, given)
        return None if chosen is None else self.search.settle(given + chosen, watch)

    def may_discuss(self, goals: Set[Literal], stated: Iterable[Literal] = ()) -> bool:
        """Whether these are the agent's own goals, and literals that it may speak of."""
        declared = self.knowledge.declared
        return goals <= declared.goals.keys() and all(map(declared.is_public, stated))

    def truth(self, goals: Set[Literal], stated: Set[Literal], granted: Set[Literal]) -> Wish:
        """What an honest support must meet to pass the truth test."""
        is_made_up = self.knowledge.declared.is_disinformation
        sincere = (member for member in {*stated, *self.said} if not is_made_up(member))
        return (
            self.listening + self.honest + self.holding({*goals, *sincere}) + self.granted(granted)
        )

    def passes_truth_test(
        self, goals: Set[Literal], stated: Set[Literal], granted: Set[Literal]
    ) -> bool:
        """Disinformation changes what an agent says, never what it does.

        So some honest support must hold the goals and all that is stated in earnest, on no
        hypotheses but those granted. See test_a_lie_never_lifts_a_constraint.
        """
        return self.may_discuss(goals, stated) and self.solver.satisfiable(
            self.truth(goals, stated, granted)
        )

    def is_permitted(self, goals: Set[Literal], claims: Set[Literal] = frozenset()) -> bool:
        """Whether the gate allows a deal on these goals, once it has heard these claims too."""
        return self.gate is None or self.gate.allows_goals(goals, self.heard | claims)

    def would_sign(self, goals: Set[Literal], stated: Set[Literal], assumed: Set[Literal]) -> bool:
        """Whether it keeps all its rules in a deal that states and assumes so much."""
        granted = self.heard | assumed
        return self.is_permitted(goals, assumed) and all(
            case.passes_truth_test(goals, stated, granted) for case in self.cases
        )

    def witness(self, offer: Proposal) -> Wish:
        """The support holds an offer's goals and assumptions, on hypotheses heard."""
        return self.holding(offer.goals | offer.assumptions) + self.granted(self.heard)

    def classify(self, offer: Proposal) -> Verdict:
        """The verdict on a received proposal."""
        return self.worst_case(offer)[1]

    def worst_case(self, offer: Proposal) -> tuple[Mind, Verdict]:
        """The first case that gives a received proposal its worst verdict, and that verdict."""
        verdicts = ((case, case._verdict(offer)) for case in self.hearing(offer).cases)
        return max(verdicts, key=lambda found: _BEST_FIRST.index(found[1]))

    def relied_on(self, offer: Proposal, claims: Set[Literal]) -> tuple[Literal, ...]:
        """Those claims without which the verdict would be another, alone or else together."""
        verdict = self.classify(offer)

        def matter(some: Set[Literal]) -> bool:
            shorter = Proposal(offer.goals, offer.assumptions, offer.conditions - some)
            return replace(self, heard=self.heard - some).classify(shorter) != verdict

        alone = [claim for claim in sorted(claims) if matter({claim})]
        return tuple(alone or sorted(claims if claims and matter(claims) else ()))

    def _verdict(self, offer: Proposal) -> Verdict:
        """The three verdicts of section 2.3, in at most five solves."""
        goals, assumed, witness = offer.goals, offer.assumptions, self.witness(offer)
        if self.may_discuss(goals, assumed) and self.is_permitted(goals):
            if self.can(witness, self.honest):  # An honest witness passes the truth test by itself.
                return Verdict("acceptable")
            if self.passes_truth_test(goals, assumed, self.heard) and self.can(witness):
                return Verdict("acceptable", needs_disinformation=True)
        return Verdict("negotiable" if self.can_reach(goals) else "rejectable")

    def can_reach(self, goals: Set[Literal]) -> bool:
        """Whether the goals are within reach if the other party bears out the hypotheses."""
        everything = self.knowledge.hypotheses.keys()
        if not (self.passes_truth_test(goals, set(), everything) and self.can(self.holding(goals))):
            return False
        if not self.read_by_gate(self.knowledge.declared.answers - self.heard):
            return self.is_permitted(goals)
        from negolog.logic.abduction.nearest import Editor

        wish = self.truth(goals, set(), everything)
        return Editor(self, Proposal(goals)).nearest([goals], wish) is not None

    def supporting(self, proposal: Proposal) -> Wish | None:
        """What makes a support one of this proposal; None if the agent cannot make it with any."""
        hypotheses, stated = self.knowledge.hypotheses.keys(), _proposal(proposal).conditions
        # It may also assume the denial of a hypothesis, which is how it asks about one.
        goals, assumed = proposal.goals, proposal.assumptions & hypotheses
        if not (
            proposal.assumptions <= self.knowledge.declared.answers
            and hypotheses.isdisjoint(stated)
        ):
            return None
        if not self.would_sign(goals, stated, assumed):
            return None
        granted = self.heard | assumed
        return self.holding(goals | assumed | stated) + self.granted(granted)

    def honesty(self, proposal: Proposal) -> str | None:
        """The label of a proposal's most innocent support, or None if it has no support."""
        if (support := self.supporting(proposal)) is None:
            return None
        levels = {"honest": self.honest, "unreliable": self.truthful, "deceptive": []}
        return next((label for label, wish in levels.items() if self.can(support, wish)), None)

    def denials(self, offer: Proposal) -> frozenset[Literal]:
        """The denials of an offer's assumptions. A conscious response states those it holds."""
        return frozenset(filter(self.knowledge.declared.is_public, complements(offer.assumptions)))

    def is_response(self, reply: Proposal, offer: Proposal) -> bool:
        """Whether a counter-proposal is conscious (section 2.3).

        It owns up to every wrong assumption. Unless the offer is rejectable, it also keeps to the
        hypotheses just confirmed and to goals that are no worse.
        """
        mind = self.hearing(offer)
        support = mind.supporting(reply)
        if support is None or not mind.can(
            support, mind.lacking(mind.denials(offer) - reply.conditions)
        ):
            return False
        keeps_to_it = offer.conditions & mind.knowledge.hypotheses.keys() <= reply.assumptions
        if keeps_to_it and not mind.knowledge.goals.is_worse(reply.goals, offer.goals):
            return True
        return mind.classify(offer).kind == "rejectable"


def _proposal(value: Proposal) -> Proposal:
    if not isinstance(value, Proposal):
        raise NegologError(f'expected a Proposal(goals=["..."]), not a {type(value).__name__}.')
    return value
