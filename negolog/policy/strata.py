"""Clauses in an order in which each comes after those that it depends on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from negolog.graphs import components
from negolog.language import Function, is_ground, may_match
from negolog.policy.program import Clause, Match, atoms_read, relation_of

TABLES, FACTS, OFFER = STAGES = range(3)
"""What a stratum has to wait for: only tables, also the customer's facts, or also the offer."""


class Stratum(NamedTuple):
    """One clause, or several that depend on each other."""

    clauses: tuple[Clause, ...]
    stage: int
    is_recursive: bool = False
    monotone: tuple[bool, ...] = ()
    """For each clause of a recursion, whether it asks about the recursion only by plain atoms."""

    @property
    def is_stratified(self) -> bool:
        """Whether known facts give it just one model."""
        return all(self.monotone) and all(c.is_definite or not c.heads for c in self.clauses)


def stratified(
    clauses: Sequence[Clause], stage_of_facts: Callable[[Function], int]
) -> list[Stratum]:
    """The strata of some clauses. `stage_of_facts` says when an atom's outside facts arrive."""
    concluding = _Conclusions(clauses)
    asked = [atoms_read(clause) for clause in clauses]
    for own, clause in zip(asked, clauses, strict=True):
        if not (clause.is_definite or clause.choice):
            # A disjunction concludes nothing if one of its atoms holds anyway.
            own += [head.atom for head in clause.heads]
    # Each constraint comes as early as it can, since a verdict stops at the first that is broken.
    wanted = sorted(range(len(clauses)), key=lambda number: bool(clauses[number].heads))
    needs = {number: sorted(concluding.of(asked[number])) for number in wanted}
    found, stage_of = [], dict[int, int]()
    for members in map(sorted, components(needs)):
        outside = (stage_of_facts(atom) for n in members for atom in asked[n])
        earlier = (stage_of.get(other, TABLES) for n in members for other in needs[n])
        stage = max([TABLES, *outside, *earlier])
        stage_of |= dict.fromkeys(members, stage)
        group, inside = tuple(clauses[n] for n in members), set(members)
        if len(members) == 1 and members[0] not in needs[members[0]]:
            found.append(Stratum(group, stage))
        else:
            monotone = (inside.isdisjoint(concluding.of(_not_plain(c))) for c in group)
            found.append(Stratum(group, stage, True, tuple(monotone)))
    return found


def _not_plain(clause: Clause) -> list[Function]:
    """The atoms that a clause has under `not`, in an aggregate or as the condition of a literal."""
    others = tuple(step for step in clause.body if not isinstance(step, Match))
    return atoms_read(clause._replace(body=others))


class _Conclusions:
    """The clauses by what they conclude. Ground heads are indexed, since facts can be many."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._ground: dict[str, dict[object, list[tuple[Function, int]]]] = defaultdict(dict)
        self._general: dict[str, list[tuple[Function, int]]] = defaultdict(list)
        for number, clause in enumerate(clauses):
            for atom in (head.atom for head in clause.heads):
                if is_ground(atom):
                    alike = self._ground[relation_of(atom)].setdefault(atom, [])
                    alike.append((atom, number))
                else:
                    self._general[relation_of(atom)].append((atom, number))

    def of(self, atoms: Iterable[Function]) -> set[int]:
        """The clauses that may conclude one of some atoms."""
        found: set[int] = set()
        for atom in atoms:
            ground, general = self._ground[relation_of(atom)], self._general[relation_of(atom)]
            groups = [ground.get(atom, [])] if is_ground(atom) else ground.values()
            heads = [*general, *(head for group in groups for head in group)]
            found.update(number for head, number in heads if may_match(atom, head))
        return found
