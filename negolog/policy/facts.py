"""The facts that hard rules see.

They are what holds in every honest support that fits what was heard and the goals on the table,
and that assumes no unconfirmed hypothesis. So an agent's own lies and bs never reach its own rules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING, Any, NamedTuple

from negolog.engines.caching import cached_property
from negolog.engines.clingo.program import Condition, no
from negolog.errors import NegologError, excerpt
from negolog.language import (
    Literal,
    atom,
    complements,
    literal,
    literals,
    parse_literal,
    parse_term,
    predicate,
)
from negolog.language.formulas import FLAG, Formula, negated
from negolog.policy.evaluation import Fact
from negolog.policy.needed import needs, require_heard
from negolog.policy.program import relation_of
from negolog.policy.told import CLAIMED, Told, can_only_hurt, classify_heard
from negolog.policy.values import value_of
from negolog.spec import Spec, Statement
from negolog.spec.outline import Outline

if TYPE_CHECKING:
    from negolog.logic.abduction import Knowledge, Supports


class World(NamedTuple):
    """One set of facts under which hard rules judge an offer."""

    facts: frozenset[Literal] = frozenset()
    goals: frozenset[Literal] = frozenset()
    guarded: tuple[Fact, ...] = ()
    """Further facts, each of which holds under a condition."""
    open_inputs: frozenset[str] = frozenset()
    """The approvals that only `guarded` speaks of."""
    is_claimed: bool = False
    """Whether the facts rest on a claim that no hypothesis lists."""
    heard: frozenset[Literal] = frozenset()
    """The facts that the agent's owner has added to those of the spec."""


_EMPTY_WORLD = (World(),)
_NOTHING_HEARD = (frozenset[Literal](), ())


def fact_of(member: Literal, guard: Any = True) -> Fact:
    """A literal as a fact."""
    tree = parse_literal(member)
    return relation_of(tree), tuple(map(value_of, tree.arguments)), guard


def hearing(heard: str | Iterable[str]) -> frozenset[Literal]:
    """Parse a `heard` argument into literals. A result of this function is returned as it is."""
    if isinstance(heard, _Checked):
        return heard
    if heard in _NOTHING_HEARD:
        return _NOTHING
    texts = list(heard) if isinstance(heard, Iterator) else heard
    found = set(literals(texts))
    for text in [texts] if isinstance(texts, str) else texts:
        if "." in text:  # `80.00` stays a decimal, so that it divides exactly.
            found = found - {literal(text)} | {str(parse_term(text))}
    return _Checked(found)


class _Checked(frozenset[Literal]):
    """Literals in canonical spelling, marked so that they are not parsed again at every move."""


_NOTHING = _Checked()


class Facts:
    """The facts for some hard rules, which are all of an agent's or those that judge its goals."""

    def __init__(
        self,
        spec: Spec,
        knowledge: Callable[[], Knowledge],
        rules: Sequence[Statement],
        for_goals: bool = False,
    ) -> None:
        self.spec, self.rules, self.for_goals = spec, rules, for_goals
        self.knowledge = knowledge
        self._knows = spec.declares("knowledge")
        self._worlds = lru_cache(maxsize=256)(self._checked_worlds)

    def __reduce__(self) -> tuple[object, ...]:
        return Facts, (self.spec, self.knowledge, self.rules, self.for_goals)

    def after(self, heard: str | Iterable[str]) -> tuple[World, ...]:
        """The worlds after hearing some literals, one for each subset of the unlisted claims.

        An offer must obey the hard rules in all of them. The result is empty if any subset leaves
        no support, and then no offer is allowed.
        """
        return self._worlds(_NOTHING if heard in _NOTHING_HEARD else hearing(heard))

    def initial_world(self) -> World:
        """The world before anything is heard. It has no facts if there is no support."""
        return self._initial_world

    @cached_property
    def _initial_world(self) -> World:
        return (self._worlds_given(self.told(frozenset())) or _EMPTY_WORLD)[0]

    def admitted(self, claims: Set[Literal]) -> frozenset[Literal]:
        """The other party's claims, in the form that `heard` takes.

        Answers to hypotheses stay as they are, and claims that can only hurt are wrapped in
        `_claimed`. The rest are left out.
        """
        knowledge = self.knowledge() if claims and self._knows else None
        answers = knowledge.declared.answers.intersection(claims) if knowledge else frozenset()
        unlisted = (claim for claim in claims if can_only_hurt(claim, self.spec, knowledge))
        return answers.union(f"{CLAIMED}({claim})" for claim in unlisted)

    def at_most(self, heard: frozenset[Literal], approvals: Set[str]) -> World:
        """A relaxed world, with a flag for all that more claims, goals and approvals could give."""
        told = self.told(heard)
        sure, possible = told.direct, frozenset[Literal]()
        if self._knows:
            knowledge = self.knowledge().extended(told.further)
            possible = frozenset(self._read(knowledge))
            sure |= {m for m in possible if knowledge.program.is_fact(m) or m in told.goals}
        waiting = frozenset(approvals - sure - complements(sure))
        guarded = [fact_of(member, Formula(FLAG)) for member in sorted(possible - sure)]
        for name in sorted(waiting):
            guarded += [fact_of(name, flag := Formula(FLAG)), fact_of(f"-{name}", negated(flag))]
        return World(sure, told.goals, tuple(guarded), waiting, heard=told.direct | told.further)

    def unanswered(self, heard: frozenset[Literal], approvals: Set[str]) -> list[Literal]:
        """The hypotheses and the `approvals` that are unanswered, and that hard rules may see."""
        found = self.read & approvals
        if self._knows:
            found |= {m for m in self.knowledge().hypotheses if predicate(atom(m)) in self.linked}
        return sorted(found - heard - complements(heard))

    def clash(self, heard: str | Iterable[str]) -> list[Statement]:
        """Statements of `pr` that leave no support for what was heard, if they can be named."""
        told = self.told(hearing(heard))
        for supports in self._cases(told) if self._knows else ():
            fitting = self._fitting(supports, told)
            if not supports.solver.satisfiable(fitting):
                tracer, wanted = supports.knowledge.tracer, told.goals | told.concluded
                return tracer.clash(supports, wanted, honest=True, assuming=False).statements
        return []

    @cached_property
    def outline(self) -> Outline:
        """The predicates of the hard rules."""
        return Outline(self.rules)

    @cached_property
    def read(self) -> set[str]:
        """The names of the predicates that the hard rules mention."""
        shapes = self.outline.shapes.values()
        return {n.lstrip("-") for shape in shapes for n in shape.asks | shape.concludes} - {"deal"}

    @cached_property
    def harmful_predicates(self) -> set[str]:
        """The signed names of the predicates that, if heard, may break a hard rule."""
        known = self.knowledge().outline
        read = {name for name in known.used if name.lstrip("-") in self.linked}
        return self.outline.harmful_predicates() | read

    @cached_property
    def linked(self) -> set[str]:
        """The names of the predicates that, if heard, may change what the hard rules see."""
        names = {name.lstrip("-") for name in self.outline.used} - {"deal"}
        return self.knowledge().outline.linked(names) if names else names

    @cached_property
    def assumes_without_a_goal(self) -> bool:
        """Whether there are no hard rules, and every honest support holds a goal."""
        if self.rules:
            return False
        supports = self.knowledge().supports()
        return not supports.can(
            supports.conditions("honest"), map(no, supports.knowledge.declared.goals)
        )

    def _checked_worlds(self, heard: frozenset[Literal]) -> tuple[World, ...]:
        worlds = self._worlds_given(told := self.told(heard))
        if self.rules and worlds:
            require_heard(needs(self.spec.vocabulary, self.outline.used), told.further)
        return worlds

    def _worlds_given(self, told: Told) -> tuple[World, ...]:
        if not told.direct.isdisjoint(complements(told.direct)):
            return ()
        direct = told.direct
        added = told.direct | told.further
        if not self._knows or (self.for_goals and not self.linked):
            # For goals, the truth test of `asp/proposals.lp` checks that there is a support.
            found = [World(direct, told.goals, heard=added)]
            if told.claims and not self._knows:
                from negolog.logic.abduction.supports import subsets_to_weigh  # It loads clingo.

                for some in subsets_to_weigh(sorted(told.claims))[1:]:
                    found.append(World(direct | some, told.goals, is_claimed=True, heard=added))
        else:
            found = []
            for supports in self._cases(told):
                if (certain := self._certain(supports, told)) is None:
                    return ()
                found.append(
                    World(certain | direct, told.goals, is_claimed=bool(found), heard=added)
                )
        return tuple({world.facts: world for world in reversed(found)}.values())

    def told(self, heard: frozenset[Literal]) -> Told:
        """The heard literals, grouped by how each is used."""
        return classify_heard(heard, self.spec, self.knowledge() if self._knows else None)

    def _cases(self, told: Told) -> Iterable[Supports]:
        from negolog.logic.abduction.supports import subsets_to_weigh  # It loads clingo.

        knowledge = self.knowledge()
        meant = knowledge.declared.as_meant(told.claims)
        claims = sorted(c for c in meant if predicate(atom(c)) in self.linked or not self.for_goals)
        sets = subsets_to_weigh(claims)
        unlisted = told.claims.intersection(claims)
        supports = knowledge.extended(told.further | unlisted).supports(told.answers)
        return (replace(supports, further=told.further.union(some)) for some in sets)

    def _fitting(self, supports: Supports, told: Told) -> list[Condition]:
        unconfirmed = supports.not_taking(supports.knowledge.hypotheses)
        if not told.goals and self.assumes_without_a_goal:
            unconfirmed = []  # The hypotheses serve goals, and no goal is on the table.
        return supports.conditions("honest") + unconfirmed + sorted(told.goals | told.concluded)

    def _certain(self, supports: Supports, told: Told) -> frozenset[Literal] | None:
        """The literals that hard rules read and every fitting support holds; None if none fits."""
        read, is_fact = self._read(supports.knowledge), supports.knowledge.program.is_fact
        fitting = self._fitting(supports, told)  # First, since it may use the solver too.
        common = supports.solver.consequences(fitting, filterfalse(is_fact, read))
        if common is not None:
            return frozenset(common).union(filter(is_fact, read))
        base = self._fitting(supports, told._replace(concluded=frozenset()))
        if supports.further == told.further and supports.solver.satisfiable(base):
            for member in sorted(told.concluded):
                if not supports.solver.satisfiable([*base, member]):
                    raise NegologError(
                        f"`{excerpt(member)}` is a conclusion of the rules, and does not follow "
                        "from what was heard. Give its grounds as `heard` instead.",
                        self.spec.path,
                    )
        return None

    def _read(self, knowledge: Knowledge) -> list[Literal]:
        """The literals of a knowledge base that the hard rules mention."""
        members = knowledge.literals if self.read else ()
        return [member for member in members if predicate(atom(member)) in self.read]
