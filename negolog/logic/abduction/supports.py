"""An agent's current supports, and the questions that `asp/verdicts.lp` answers about them.

Every question is a few solves on the one ground program, each under some *conditions*. These are
solver assumptions: literals that the support must hold or lack.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING

from negolog.engines.caching import cached_property
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Condition, no
from negolog.errors import LimitError, NegologError
from negolog.language import Literal, atom, complement, complements, predicate
from negolog.logic.abduction.definitions import Input, Question
from negolog.logic.abduction.gate import GoalGate
from negolog.logic.abduction.nearest import nearest_edit
from negolog.logic.explanation import Verdict
from negolog.logic.proposal import Proposal
from negolog.subsets import subsets

if TYPE_CHECKING:
    from negolog.logic.abduction.knowledge import Knowledge

MOST_UNLISTED = 10
"""The limit on harmful unlisted claims, since a verdict tries every subset of them."""

VERDICTS = {
    "acceptable": Verdict("acceptable"),
    "acceptable_with_disinformation": Verdict("acceptable", needs_disinformation=True),
    "negotiable": Verdict("negotiable"),
    "rejectable": Verdict("rejectable"),
}
"""The verdicts by their names in `asp/verdicts.lp`, the best first."""
HONESTY = ("honest", "unreliable", "deceptive")

NONE: frozenset[Literal] = frozenset()


@dataclass(frozen=True)
class Supports:
    """The supports of an agent that has heard and said these literals."""

    knowledge: Knowledge
    heard: frozenset[Literal] = NONE
    said: frozenset[Literal] = NONE
    barred: frozenset[Literal] = NONE
    """Hypotheses that the agent may not assume: it doubts them, and nobody confirmed them."""
    gate: GoalGate | None = None
    """The agent's hard rules and commitments; None if they do not concern goals."""
    further: frozenset[Literal] = NONE
    """Heard literals that count as facts although they answer no hypothesis."""
    own_solver: NamedSolver | None = None

    # What is heard.

    @cached_property
    def facts(self) -> frozenset[Literal]:
        """The heard literals that the agent takes as facts."""
        return self.heard & self.knowledge.declared.answers | self.further

    @cached_property
    def heeded(self) -> frozenset[Literal]:
        """The heard literals that a current support must not contradict."""
        listening = set(self.conditions("listening"))
        return frozenset(member for member in self.heard if no(complement(member)) in listening)

    def hearing(self, offer: Proposal) -> Supports:
        """The supports once the agent has heard the conditions of an offer."""
        return self.believing(_proposal(offer).conditions)

    def believing(self, claims: Set[Literal]) -> Supports:
        """The supports once the agent has heard some claims."""
        return self if claims <= self.heard else replace(self, heard=self.heard | claims)

    @cached_property
    def cases(self) -> list[Supports]:
        """The supports with no unlisted claim as a fact, and then with each subset of them.

        A claim that no hypothesis lists can hurt and never help, so a deal must suit every case.
        """
        knowledge, declared = self.knowledge, self.knowledge.declared
        if not (unlisted := frozenset(filter(declared.is_unlisted, self.heard))):
            return [self]
        wider = (
            knowledge if unlisted == knowledge.compiled.further else knowledge.extended(unlisted)
        )
        blank = replace(self, knowledge=wider, further=NONE, own_solver=None)
        wanted = [
            *filter(declared.is_public, wider.literals),
            *blank.conditions("listening"),
            *blank.conditions("confirmed"),
        ]
        harmful = sorted(wider.harmful(wanted) & declared.as_meant(unlisted))
        sets = subsets_to_weigh(harmful)[1:]
        return [blank if self.further else self, *(replace(blank, further=some) for some in sets)]

    def read_by_gate(self, answers: Iterable[Literal]) -> list[Literal]:
        """Those answers that may change the facts which the hard rules see."""
        linked = self.gate.linked if self.gate else ()
        return [member for member in answers if predicate(atom(member)) in linked] if linked else []

    # Solving.

    @cached_property
    def externals(self) -> frozenset[str]:
        """The external atoms to set true, one for each of `facts`."""
        return frozenset(self.knowledge.hearable[member] for member in self.facts)

    @property
    def solver(self) -> NamedSolver:
        """The solver, with its externals set to what was heard."""
        solver = self.own_solver or self.knowledge.solver
        solver.hold(self.externals)
        return solver

    def apart(self) -> Supports:
        """A copy with its own solver, for work that adds rules or pauses between results."""
        return replace(self, own_solver=self.knowledge.new_solver())

    def question(
        self,
        goals: Set[Literal] = NONE,
        stated: Set[Literal] = NONE,
        assumed: Set[Literal] = NONE,
        **more: Input,
    ) -> Question:
        """The question about a deal on `goals`, with these conditions and assumptions.

        `stated` is what the agent says of itself, and `assumed` what it assumes of the other party.
        `more` gives further inputs to the encodings.
        """
        declared = self.knowledge.declared
        inputs = {
            "goal": sorted(goals),
            "stated": sorted(stated),
            "assumed": assumed,
            "heard": self.heard,
            "said": self.said,
            "barred": self.barred,
            "own_goal": declared.goals,
            "hypothesis": declared.hypotheses,
            "answer": declared.answers,
            "public": declared.is_public,
            "disinformation": declared.is_disinformation,
            "permitted": lambda: self.is_permitted(goals, declared.hypotheses.keys() & assumed),
            "permissible": lambda: self.approved_for(goals) is not None,
        }
        return Question(inputs | more, lambda conditions: self.solver.satisfiable(conditions))

    def conditions(self, definition: str, *question: Set[Literal]) -> list[Condition]:
        """What a support must hold and lack to meet a definition of `asp/proposals.lp`."""
        return (self.question(*question) if question else self._blank).conditions(definition)

    @cached_property
    def _blank(self) -> Question:
        return self.question()

    def not_taking(self, abducibles: Iterable[str]) -> list[Condition]:
        """The conditions for a support to rest on none of these abducibles."""
        return [no(self.knowledge.abducibles[name]) for name in abducibles]

    def can(self, *conditions: Iterable[Condition]) -> bool:
        """Whether some current support meets all the conditions."""
        return self.solver.satisfiable([*self.conditions("current"), *chain(*conditions)])

    def canonical(self, conditions: list[Condition], watch: Collection[str]) -> set[str] | None:
        """The true `watch` atoms of the canonical support that meets `conditions`, or None.

        Among the current supports, the canonical one does without the last-ranked abducible if it
        can, then without the one before, and so on. Ties are broken likewise on literals.
        """
        solver, knowledge, given = (
            self.solver,
            self.knowledge,
            self.conditions("current") + conditions,
        )
        if (chosen := solver.least("abducibles", knowledge.abducibles.values(), given)) is None:
            return None
        first, *others = solver.models(given := given + chosen, watch, most=2)
        if not others:
            return first
        return solver.model(
            [*given, *(solver.least("literals", knowledge.literals, given) or ())], watch
        )

    # The gate.

    def is_permitted(self, goals: Set[Literal], claims: Set[Literal] = NONE) -> bool:
        """Whether the gate allows a deal on these goals, with these claims heard too."""
        return self.gate is None or self.gate.allows_goals(goals, self.heard | claims)

    def with_approvals(self) -> Iterator[tuple[tuple[str, ...], Supports]]:
        """Each set of the approvals that may yet come, fewest first, with the supports given it."""
        for approvals, gate in self.gate.with_approvals() if self.gate else [((), None)]:
            yield approvals, replace(self, gate=gate) if approvals else self

    def approved_for(self, goals: Set[Literal]) -> tuple[tuple[str, ...], Supports] | None:
        """The first of `with_approvals` in which the gate would allow goals, if more were heard."""
        return next((p for p in self.with_approvals() if p[1]._is_permissible(goals)), None)

    def _is_permissible(self, goals: Set[Literal]) -> bool:
        if not self.read_by_gate(self.knowledge.declared.answers - self.heard):
            return self.is_permitted(goals)
        hope = self.conditions("honest_hope", goals)
        return nearest_edit(self, Proposal(goals), [goals], hope) is not None

    # Questions.

    def classify(self, offer: Proposal) -> Verdict:
        """The verdict on a received proposal."""
        return self.worst_case(offer)[1]

    def worst_case(self, offer: Proposal) -> tuple[Supports, Verdict]:
        """The first case that gives a received proposal its worst verdict, and that verdict."""
        cases = self.hearing(offer).cases
        names = [
            case.question(offer.goals, offer.assumptions).which("verdict", VERDICTS)
            for case in cases
        ]
        worst = next(name for name in reversed(VERDICTS) if name in names)
        return cases[names.index(worst)], VERDICTS[worst]

    def relied_on(
        self, offer: Proposal, claims: Set[Literal], by_kind: bool = False
    ) -> tuple[Literal, ...]:
        """The claims whose removal alone would change the verdict or, `by_kind`, its kind.

        If there is none, but removing them all would change it, all are returned.
        """
        verdict = self.classify(offer)

        def matter(some: Set[Literal]) -> bool:
            shorter = Proposal(offer.goals, offer.assumptions, offer.conditions - some)
            other = replace(self, heard=self.heard - some).classify(shorter)
            return other.kind != verdict.kind if by_kind else other != verdict

        alone = [claim for claim in sorted(claims) if matter({claim})]
        return tuple(alone or sorted(claims if claims and matter(claims) else ()))

    def can_reach(self, goals: Set[Literal]) -> bool:
        """Whether the goals are within reach if the other party confirms the hypotheses."""
        return self.question(goals).holds("within_reach")

    def would_sign(self, goals: Set[Literal], stated: Set[Literal], assumed: Set[Literal]) -> bool:
        """Whether the agent's rules allow such a deal, whichever unlisted claims are true."""
        return all(case.question(goals, stated, assumed).holds("signable") for case in self.cases)

    def honesty(self, proposal: Proposal) -> str | None:
        """The `HONESTY` label of a proposal's most honest support; None if it has no support."""
        question = self._own(proposal)
        return question.which("honesty", HONESTY) if question else None

    def is_response(self, reply: Proposal, offer: Proposal) -> bool:
        """Whether a counter-proposal is a conscious response to an offer, in the paper's sense."""
        knowledge = self.knowledge
        question = self.hearing(offer)._own(
            reply,
            questioned=offer.assumptions,
            repeated=offer.conditions & knowledge.hypotheses.keys(),
            worse=lambda: knowledge.goals.is_worse(reply.goals, offer.goals),
            unbound=lambda: self.classify(offer).kind == "rejectable",
        )
        return question is not None and question.holds("conscious")

    def denials(self, offer: Proposal) -> frozenset[Literal]:
        """The public denials of an offer's assumptions.

        A conscious response must state those of them that its support holds.
        """
        return frozenset(filter(self.knowledge.declared.is_public, complements(offer.assumptions)))

    def _own(self, proposal: Proposal, **more: Input) -> Question | None:
        """The question about the agent's own proposal; None if an unlisted claim rules it out."""
        parts = _proposal(proposal).goals, proposal.conditions, proposal.assumptions
        return (
            self.question(*parts, **more)
            if len(self.cases) == 1 or self.would_sign(*parts)
            else None
        )


def subsets_to_weigh(claims: list[Literal]) -> list[frozenset[Literal]]:
    """Every subset of some unlisted claims, smallest first. Too many claims are a `LimitError`."""
    if len(claims) > MOST_UNLISTED:
        raise LimitError(
            f"{len(claims)} claims that no hypothesis lists bear on the rules, and at most "
            f"{MOST_UNLISTED} can be weighed. List them under `hypotheses`."
        )
    return list(map(frozenset, subsets(claims)))


def _proposal(value: Proposal) -> Proposal:
    if not isinstance(value, Proposal):
        raise NegologError(f'expected a Proposal(goals=["..."]), not a {type(value).__name__}.')
    return value
