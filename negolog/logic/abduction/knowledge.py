"""A negotiation knowledge base, grounded once, with its belief sets."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, ClassVar

from negolog.engines.caching import cached_property
from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.influence import Influence
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Condition, Program, no
from negolog.errors import nearest
from negolog.language import (
    RESERVED,
    Function,
    Literal,
    arguments,
    atom,
    complement,
    is_ground,
    literal,
    literals,
    predicate,
)
from negolog.limits import Limits
from negolog.logic.abduction.compiling import Compiled
from negolog.logic.abduction.declarations import states_preference
from negolog.logic.abduction.preference import GoalOrder, Pair, Preference
from negolog.logic.abduction.revising import Certainties
from negolog.logic.abduction.supports import HONESTY, Supports
from negolog.spec import Statement
from negolog.spec.outline import Outline
from negolog.spec.syntax import uses
from negolog.spec.undefined import UNDEFINED
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.logic.abduction.tracing import Tracer

_OPTIONS = ["--heuristic=Domain", "--no-init-moms", "--trans-ext=no"]
"""Scoring every atom before a search would be a quarter of each easy solve. Translating aggregates
into plain rules would be a tenth of the solver's memory."""
_MOST_EXTENSIONS = 8


@dataclass(frozen=True)
class BeliefSet(Worded):
    """A support: a belief set (M) and the names of the abducibles (Q) that it rests on."""

    topic: ClassVar[str] = "abduction"

    literals: frozenset[Literal]
    abducibles: frozenset[str]
    honesty: str
    """ "honest", "unreliable" if it rests on bs, or "deceptive" if it rests on a lie."""


class Knowledge:
    """An agent's rules, hypotheses, disinformation and goals, as one ground program."""

    def __init__(self, compiled: Compiled, limits: Limits) -> None:
        self.compiled, self.limits = compiled, limits
        self.declared = declared = compiled.declared
        self.goals = GoalOrder(declared.goals, declared.goal_preferences)
        self.hypotheses = declared.hypotheses
        self.program = compiled.ground(limits)
        ordinary = [*declared.optional, *declared.hypotheses]
        self.preference = Preference(
            [ordinary, declared.bs, declared.lies], self._preferences(), self._stating, limits
        )
        self._thread = threading.local()
        self._extensions: dict[frozenset[Literal], Knowledge] = {}

    def extended(self, further: frozenset[Literal]) -> "Knowledge":
        """The same knowledge base, able to hear some literals that are not hypotheses."""
        if not further:
            return self
        if (wider := self._extensions.get(further)) is None:
            if len(self._extensions) >= _MOST_EXTENSIONS:
                self._extensions.clear()
            wider = Knowledge(Compiled(self.declared, further), self.limits)
            self._extensions[further] = wider
        return wider

    @property
    def solver(self) -> NamedSolver:
        """This thread's solver."""
        if not hasattr(self._thread, "solver"):
            self._thread.solver = self.new_solver()
        solver: NamedSolver = self._thread.solver
        return solver

    def new_solver(self, program: Program | None = None) -> NamedSolver:
        """A new solver for the agent's ground program, or for a `program` that extends it."""
        return NamedSolver(program or self.program, self.limits, _OPTIONS)

    def supports(self, heard: str | Iterable[str] = (), said: str | Iterable[str] = ()) -> Supports:
        """The agent's supports, given the literals that it has heard and said."""
        return Supports(self, literals(heard), literals(said))

    @cached_property
    def hearable(self) -> dict[Literal, str]:
        """The external atom that makes a fact of each literal that may be heard."""
        return {
            m: f"__heard({literal(m)})"
            for m in sorted(self.declared.answers | self.compiled.further)
        }

    @cached_property
    def undefined(self) -> list[str]:
        """The atoms that say a rule cannot be evaluated."""
        return (
            [name for name in self.program.atoms if name.startswith(UNDEFINED)]
            if self.compiled.hazards
            else []
        )

    def harmful(self, wanted: Iterable[Condition], false: Iterable[str] = ()) -> set[Literal]:
        """The literals that, if heard, may remove a support that meets the `wanted` conditions.

        This errs towards more, since it only follows dependencies among the ground rules. The atoms
        in `false` are taken never to hold.
        """
        feared = self._influence.harmful(wanted, false)
        return {member for member, heard in self.hearable.items() if heard in feared}

    @cached_property
    def _influence(self) -> Influence:
        return Influence(
            self.program, self.hearable.values(), ((m, complement(m)) for m in self.hearable)
        )

    @cached_property
    def abducibles(self) -> dict[str, str]:
        """For each abducible, in rank order, the atom that says it is taken."""
        rules = {name: f"__on({n})" for n, name in enumerate(self.declared.optional, 1)}
        return {name: rules.get(name) or f"__assumed({name})" for name in self.preference.rank()}

    @cached_property
    def literals(self) -> dict[Literal, None]:
        """Each literal that a belief set could hold, in string order."""
        return dict.fromkeys(
            name for name in sorted(self.program.atoms) if not name.startswith(RESERVED)
        )

    @cached_property
    def outline(self) -> Outline:
        """Which predicates each rule concludes and needs."""
        return self.declared.spec.vocabulary.outline

    @cached_property
    def usable(self) -> set[Literal]:
        """The ground literals that are conditions of rules under `pa`."""
        bodies = (rule.tree.body for rule in self.declared.optional.values())
        return {str(part) for body in bodies for part in body if isinstance(part, Function)}

    @cached_property
    def predicates(self) -> Counter[str]:
        """For each signed predicate name, how many of its literals a belief set could hold."""
        return Counter(map(predicate, self.literals))

    @cached_property
    def tracer(self) -> "Tracer":
        """The second grounding, in which every conclusion can be traced to its statements."""
        from negolog.logic.abduction.tracing import Tracer

        return Tracer(self)

    @cached_property
    def certainties(self) -> Certainties:
        """What the definite rules conclude, which decides the claims that the agent disputes."""
        return Certainties(self.declared, self.limits)

    def belief_sets(
        self, heard: Iterable[str] = (), said: Iterable[str] = ()
    ) -> Iterator[BeliefSet]:
        """Every current support, lazily, starting with those that take few abducibles."""
        supports = self.supports(heard, said).apart()
        supports.solver.steer("abducibles", self.abducibles.values())
        return self._belief_sets(supports, [])

    def most_preferred(
        self, heard: Iterable[str] = (), said: Iterable[str] = ()
    ) -> Iterator[BeliefSet]:
        """The most preferred supports, lazily.

        Each round yields the canonical support and those with the same abducibles, and then forbids
        them and every support that they are preferred to.
        """
        supports, builder = self.supports(heard, said), Builder(self.program)
        for number in count():
            if (true := supports.canonical([], self._watched)) is None:
                return
            yield (first := self.belief_set(true))
            supports = supports if number else supports.apart()  # Most callers want only the first.
            chosen = [on if on in true else no(on) for on in self.abducibles.values()]
            yield from (other for other in self._belief_sets(supports, chosen) if other != first)
            self.preference.forbid_beaten(builder, f"{number}:", first.abducibles, self.abducibles)
            supports = replace(supports, own_solver=self.new_solver(builder.program()))

    def belief_set(self, true: set[str]) -> BeliefSet:
        """The support in which these atoms are true."""
        taken = frozenset(name for name, on in self.abducibles.items() if on in true)
        worst = max((self.preference.tier[name] for name in taken), default=0)
        return BeliefSet(frozenset(self.literals.keys() & true), taken, HONESTY[worst])

    def sayable(self) -> list[Literal]:
        """The literals that the agent could ever state about itself."""
        declared = self.declared
        asked = {atom(member) for member in declared.hypotheses}
        return [m for m in self.literals if declared.is_public(m) and atom(m) not in asked]

    def unfamiliar(self, members: Iterable[Literal]) -> dict[Literal, Literal | None]:
        """Those literals that the spec never mentions, each with a likely spelling or None."""
        atoms = self.program.atoms
        absent = [m for m in sorted(members) if m not in atoms and complement(m) not in atoms]
        if not absent:
            return {}
        known = self._mentioned
        strangers = [member for member in absent if atom(member) not in known]
        near = {member: nearest(atom(member), known) for member in strangers[:10]}
        return {m: near.get(m) and "-" * (m[0] == "-") + str(near[m]) for m in strangers}

    @cached_property
    def _watched(self) -> list[str]:
        """The atoms that `belief_set` reads."""
        return [*self.abducibles.values(), *self.literals]

    @cached_property
    def _mentioned(self) -> set[Literal]:
        rules = (*self.declared.firm, *self.declared.optional.values())
        atoms = (use.atom for rule in rules for use in uses(rule.tree))
        written = (str(found) for found in atoms if is_ground(found))
        return set(map(atom, (*written, *self.literals, *self.declared.goals)))

    def _belief_sets(self, supports: Supports, conditions: list[Condition]) -> Iterator[BeliefSet]:
        return map(
            self.belief_set,
            supports.solver.models(supports.conditions("current") + conditions, self._watched),
        )

    def _preferences(self) -> list[Pair]:
        pairs = []
        for name in self.program.atoms:
            if name.startswith("prefer(") and len(pair := arguments(name)) == 2:
                if not self.program.is_fact(name):
                    problem = "a preference cannot have conditions. Write `prefer(a,b).` alone."
                    raise self._stating((pair[0], pair[1])).error(problem)
                pairs.append((pair[0], pair[1]))
        return pairs

    def _stating(self, pair: Pair) -> Statement:
        """The statement that a preference most likely came from; it may have been a pool."""
        candidates = [s for s in self.declared.firm if states_preference(s.tree)]
        wanted = f"prefer({pair[0]},{pair[1]})"
        return max(
            candidates, key=lambda s: (str(s.tree.fact) == wanted, sum(n in s.text for n in pair))
        )
