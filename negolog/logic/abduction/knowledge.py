"""A negotiation knowledge base, grounded once, with its belief sets."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from negolog.engines.caching import cached_property
from negolog.engines.program import TRUE
from negolog.engines.solver import Solver
from negolog.errors import nearest
from negolog.limits import Limits
from negolog.logic.abduction.compiling import Compiled
from negolog.logic.abduction.declarations import states_preference
from negolog.logic.abduction.mind import Mind, Search, Wish
from negolog.logic.abduction.preference import GoalOrder, Pair, Preference
from negolog.spec import Statement
from negolog.spec.outline import Outline
from negolog.spec.syntax import uses
from negolog.spec.undefined import UNDEFINED
from negolog.terms import (
    RESERVED,
    Function,
    Literal,
    arguments,
    atom,
    complement,
    is_ground,
    literals,
    predicate,
)
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.logic.abduction.influence import Influence
    from negolog.logic.abduction.tracing import Tracer


@dataclass(frozen=True)
class BeliefSet(Worded):
    """A support: a belief set (M) and the names of the abducibles (Q) that it rests on."""

    topic: ClassVar[str] = "abduction"

    literals: frozenset[Literal]
    abducibles: frozenset[str]
    honesty: str
    """ "honest", "unreliable" if it rests on bs, or "deceptive" if it rests on a lie."""


class Knowledge:
    """What an agent knows, may assume, may make up and wants."""

    def __init__(self, compiled: Compiled, limits: Limits) -> None:
        self.compiled, self.limits = compiled, limits
        self.declared = declared = compiled.declared
        self.goals = GoalOrder(declared.goals, declared.goal_preferences)
        self.program = compiled.ground(limits)
        ordinary = [*declared.optional, *declared.hypotheses]
        self.preference = Preference(
            [ordinary, declared.bs, declared.lies], self._preferences(), self._stating
        )
        self._searches = threading.local()
        self.extended = lru_cache(maxsize=8)(self._extended)

    def _extended(self, further: frozenset[Literal]) -> "Knowledge":
        """The same knowledge, able to hear some literals that are no hypotheses."""
        return Knowledge(Compiled(self.declared, further), self.limits) if further else self

    @property
    def search(self) -> Search:
        """This thread's solver."""
        if not hasattr(self._searches, "own"):
            self._searches.own = Search(self)
        own: Search = self._searches.own
        return own

    def mind(self, heard: str | Iterable[str] = (), said: str | Iterable[str] = ()) -> Mind:
        """The agent's supports, given the literals that it has heard and said."""
        return Mind(self.search, literals(heard), literals(said))

    @cached_property
    def hearable(self) -> dict[Literal, int]:
        """The external atom that makes a fact of each literal that may be heard."""
        members = sorted(self.declared.answers | self.compiled.further)
        return {member: self.program[f"__heard({member})"] for member in members}

    @cached_property
    def undefined(self) -> dict[str, int]:
        """Each atom that says a rule cannot be evaluated, by name."""
        atoms = self.program.atoms.items() if self.compiled.hazards else ()
        return {name: on for name, on in atoms if name.startswith(UNDEFINED)}

    @cached_property
    def influence(self) -> "Influence":
        """What can be harmed by which things heard."""
        from negolog.logic.abduction.influence import Influence

        return Influence(self.program, self.hearable)

    @cached_property
    def switches(self) -> dict[str, str]:
        """For each abducible, the name of the atom that says it is taken."""
        declared = self.declared
        rules = {name: f"__on({n})" for n, name in enumerate(declared.optional, 1)}
        facts = (*declared.hypotheses, *declared.bs, *declared.lies)
        return rules | {member: f"__assumed({member})" for member in facts}

    @cached_property
    def abducibles(self) -> dict[str, int]:
        """Each abducible's atom, in rank order."""
        return {name: self.program[self.switches[name]] for name in self.preference.rank()}

    @cached_property
    def hypotheses(self) -> dict[Literal, int]:
        """Each hypothesis's atom."""
        return {member: self.program[member] for member in self.declared.hypotheses}

    @cached_property
    def literals(self) -> dict[Literal, int]:
        """The atom of each literal that a belief set could hold, in string order."""
        atoms = self.program.atoms
        return {name: atoms[name] for name in sorted(atoms) if not name.startswith(RESERVED)}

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
        """For each signed name, how many of its literals a belief set could hold."""
        return Counter(map(predicate, self.literals))

    @cached_property
    def tracer(self) -> "Tracer":
        """The second grounding, in which every conclusion can be traced to its statements."""
        from negolog.logic.abduction.tracing import Tracer

        return Tracer(self)

    def belief_sets(
        self, heard: Iterable[str] = (), said: Iterable[str] = ()
    ) -> Iterator[BeliefSet]:
        """Every current support, lazily, starting with those that rest on the least."""
        mind = self.mind(heard, said).apart()
        mind.solver.steer(mind.search.abducible_ranking)
        return self._supports(mind, [])

    def most_preferred(
        self, heard: Iterable[str] = (), said: Iterable[str] = ()
    ) -> Iterator[BeliefSet]:
        """Take the canonical support, forbid it and all that it beats, and repeat."""
        mind, own = self.mind(heard, said), False
        while (true := mind.canonical([], self._watched)) is not None:
            yield (first := self.belief_set(true))
            if not own:  # Most callers want only the first, which needs no solver of its own.
                mind, own = mind.apart(), True
            chosen = [on if on in true else -on for on in self.abducibles.values()]
            tied = self._supports(mind, chosen)
            yield from (other for other in tied if other != first)
            self._forbid_beaten(mind.solver, first.abducibles)

    def belief_set(self, true: set[int]) -> BeliefSet:
        """The support in which these atoms are true."""
        taken = frozenset(name for name, on in self.abducibles.items() if on in true)
        worst = max((self.preference.tier[name] for name in taken), default=0)
        held = (name for name, on in self.literals.items() if on in true)
        return BeliefSet(frozenset(held), taken, ("honest", "unreliable", "deceptive")[worst])

    def sayable(self) -> list[Literal]:
        """The literals that the agent could ever state about itself."""
        declared = self.declared
        asked = {atom(member) for member in declared.hypotheses}
        return [m for m in self.literals if declared.is_public(m) and atom(m) not in asked]

    def unfamiliar(self, members: Iterable[Literal]) -> dict[Literal, Literal | None]:
        """Those literals that the spec never mentions, each with the nearest that it does."""
        atoms = self.program.atoms
        absent = [m for m in sorted(members) if m not in atoms and complement(m) not in atoms]
        if not absent:
            return {}
        known = self._mentioned
        strangers = [member for member in absent if atom(member) not in known]
        near = {member: nearest(atom(member), known) for member in strangers[:10]}
        return {m: near.get(m) and "-" * (m[0] == "-") + str(near[m]) for m in strangers}

    @cached_property
    def _watched(self) -> set[int]:
        """The atoms that `belief_set` reads."""
        return {*self.abducibles.values(), *self.literals.values()}

    @cached_property
    def _mentioned(self) -> set[Literal]:
        rules = (*self.declared.firm, *self.declared.optional.values())
        atoms = (use.atom for rule in rules for use in uses(rule.tree))
        written = (str(found) for found in atoms if is_ground(found))
        return set(map(atom, (*written, *self.literals, *self.declared.goals)))

    def _supports(self, mind: Mind, wish: Wish) -> Iterator[BeliefSet]:
        return map(self.belief_set, mind.solver.models(mind.current + wish, self._watched))

    def _forbid_beaten(self, solver: Solver, taken: frozenset[str]) -> None:
        """Forbid each support that, for every abducible taken, has it or another that is worse."""
        preference = self.preference
        others = {name: on for name, on in self.abducibles.items() if name not in taken}
        tiers = [[name for name in others if preference.tier[name] == tier] for tier in range(3)]
        in_tier = [solver.any_of(others[name] for name in tier) for tier in tiers]
        outranked = [
            solver.any_of(others[name] for name in tier if preference.is_outranked(name))
            for tier in tiers
        ]
        outweighed = []
        for name in sorted(taken):
            tier = preference.tier[name]
            if preference.is_mentioned(name):
                worse = [others[w] for w in preference.order.worse_than(name) if w in others]
            else:
                worse = [outranked[tier]]
            outweighed.append(solver.any_of([self.abducibles[name], *worse, *in_tier[tier + 1 :]]))
        solver.forbid(outweighed)

    def _preferences(self) -> list[Pair]:
        pairs = []
        for name, on in self.program.atoms.items():
            if name.startswith("prefer(") and len(pair := arguments(name)) == 2:
                if on != TRUE:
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
