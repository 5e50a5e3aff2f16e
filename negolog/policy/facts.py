"""The facts that hard rules see.

They are what holds in every honest support that fits what was heard and the goals on the table,
and that assumes no unconfirmed hypothesis. So an agent's own lies and bs never reach its own rules.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from typing import TYPE_CHECKING, NamedTuple

from negolog.engines.caching import cached_property
from negolog.engines.clingo.program import Condition, no
from negolog.errors import NegologError, excerpt
from negolog.spec import Spec, Statement
from negolog.terms import Literal, atom, complements, literal, literals, parse_term, predicate

if TYPE_CHECKING:
    from negolog.logic.abduction import Knowledge, Supports
    from negolog.logic.inputs import Inputs
    from negolog.policy.needed import Needs
    from negolog.policy.told import Told
    from negolog.spec.outline import Outline

CLAIMED = "_claimed"
"""`_claimed(L)` marks L as a claim of the other party that no hypothesis lists.

Such a claim can forbid a deal, but never allow one.
"""


class World(NamedTuple):
    """One set of facts under which hard rules judge an offer."""

    facts: frozenset[Literal] = frozenset()
    goals: frozenset[Literal] = frozenset()
    possible: frozenset[Literal] = frozenset()
    """Literals that may be facts or not, as suits the offer."""
    is_claimed: bool = False
    """Whether the facts rest on a claim that no hypothesis lists."""
    heard: frozenset[Literal] = frozenset()
    """The facts that the agent's owner has added to those of the spec."""


_EMPTY_WORLD = (World(),)
_NOTHING_HEARD = (frozenset[Literal](), ())


def hearing(heard: str | Iterable[str]) -> frozenset[Literal]:
    """Parse a `heard` argument into literals. A result of this function is returned as it is."""
    if isinstance(heard, _Checked):
        return heard
    texts = list(heard) if isinstance(heard, Iterator) else heard
    found = set(literals(texts))
    for text in [texts] if isinstance(texts, str) else texts:
        if "." in text:  # `80.00` stays a decimal, so that it divides exactly.
            found = found - {literal(text)} | {str(parse_term(text))}
    return _Checked(found)


class _Checked(frozenset[Literal]):
    """Literals in canonical spelling, marked so that they are not parsed again at every move."""


class Facts:
    """The facts for some hard rules, which are all of an agent's or those that judge its goals."""

    def __init__(
        self,
        spec: Spec,
        knowledge: Callable[[], Knowledge],
        inputs: Inputs,
        rules: Sequence[Statement],
        for_goals: bool = False,
    ) -> None:
        self.spec, self.rules, self.for_goals = spec, rules, for_goals
        self.knowledge, self.inputs = knowledge, inputs
        self._knows = spec.declares("knowledge")
        self._worlds = lru_cache(maxsize=256)(self._checked_worlds)

    def __reduce__(self) -> tuple[object, ...]:
        return Facts, (self.spec, self.knowledge, self.inputs, self.rules, self.for_goals)

    def after(self, heard: str | Iterable[str]) -> tuple[World, ...]:
        """The worlds after hearing some literals, one for each subset of the unlisted claims.

        An offer must obey the hard rules in all of them. The result is empty if any subset leaves
        no support, and then no offer is allowed.
        """
        if not (self._knows or self.rules) and heard in _NOTHING_HEARD:
            return _EMPTY_WORLD
        return self._worlds(hearing(heard))

    def initial_world(self) -> World:
        """The world before anything is heard. It has no facts if there is no support."""
        return (self._worlds_given(self.told(frozenset())) or _EMPTY_WORLD)[0]

    def admitted(self, claims: Set[Literal]) -> frozenset[Literal]:
        """The other party's claims, in the form that `heard` takes.

        Answers to hypotheses stay as they are, and other claims on a hypothesis's predicate are
        wrapped in `_claimed`. The rest are left out.
        """
        if not (claims and self._knows):
            return frozenset()
        declared = self.knowledge().declared
        unlisted = (f"{CLAIMED}({claim})" for claim in claims if declared.is_unlisted(claim))
        return declared.answers.intersection(claims).union(unlisted)

    def at_most(self, heard: frozenset[Literal]) -> World:
        """A relaxed world, whose `possible` literals cover all that hearing more could give."""
        told = self.told(heard)
        sure, read = self._direct(told), frozenset[Literal]()
        if self._knows:
            knowledge = self.knowledge().extended(told.further)
            read = frozenset(self._read(knowledge))
            sure |= {m for m in read if knowledge.program.is_fact(m) or m in told.goals}
        waiting = self.inputs.approvals - sure
        either = waiting | complements(waiting)
        return World(sure - either, told.goals, read - sure | either)

    def unanswered(self, heard: frozenset[Literal]) -> list[Literal]:
        """The unanswered approvals and hypotheses that may change what the hard rules see."""
        asked = {name.lstrip("-") for name in self.outline.used}
        found = self.inputs.approvals & asked
        if self._knows:
            found |= {m for m in self.knowledge().hypotheses if predicate(atom(m)) in self.linked}
        return sorted(found - heard - complements(heard))

    def clash(self, heard: str | Iterable[str]) -> list[Statement]:
        """Statements of `pr` that leave no support for what was heard, if they can be named."""
        told = self.told(hearing(heard))
        for supports in self._cases(told) if self._knows else ():
            if not supports.solver.satisfiable(self._fitting(supports, told)):
                tracer, wanted = supports.knowledge.tracer, told.goals | told.concluded
                return tracer.clash(supports, wanted, honest=True, assuming=False).statements
        return []

    @cached_property
    def outline(self) -> Outline:
        """The predicates of the hard rules."""
        from negolog.spec.outline import Outline

        if (key := (Outline, self.for_goals)) not in self.spec.memo:
            self.spec.memo[key] = Outline(self.rules)
        outline: Outline = self.spec.memo[key]
        return outline

    @cached_property
    def needs(self) -> Needs:
        """The atoms that give a value to the hard rules, and so have to be heard."""
        from negolog.policy.needed import needs

        return needs(self)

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
    def _needs_a_goal(self) -> bool:
        """Whether every honest support holds a goal, as with `:- not sale.`"""
        supports = self.knowledge().supports()
        return not supports.can(
            supports.conditions("honest"), map(no, supports.knowledge.declared.goals)
        )

    def _checked_worlds(self, heard: frozenset[Literal]) -> tuple[World, ...]:
        worlds = self._worlds_given(told := self.told(heard))
        if self.rules and worlds:
            from negolog.policy.needed import require_heard

            require_heard(self, told, next(world for world in worlds if not world.is_claimed))
        return worlds

    def _worlds_given(self, told: Told) -> tuple[World, ...]:
        if not told.direct.isdisjoint(complements(told.direct)):
            return ()
        direct = self._direct(told)
        added = told.direct | told.further
        if not self._knows or (self.for_goals and not self.linked):
            # For goals, the truth test of `asp/proposals.lp` checks that there is a support.
            found = [World(direct, told.goals, heard=added)]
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
        from negolog.policy.told import classify_heard

        return classify_heard(heard, self.spec, self.knowledge() if self._knows else None)

    def _direct(self, told: Told) -> frozenset[Literal]:
        """The facts that go straight to hard rules: inputs, and heard ones that only they use."""
        self.inputs.require()
        return self._inputs - complements(told.direct) | told.direct

    @cached_property
    def _inputs(self) -> frozenset[Literal]:
        return frozenset(map(str, self.inputs.facts(self.rules)))

    def _cases(self, told: Told) -> Iterable[Supports]:
        from negolog.logic.abduction.supports import subsets_to_weigh

        knowledge = self.knowledge()
        meant = knowledge.declared.as_meant(told.claims)
        claims = sorted(c for c in meant if predicate(atom(c)) in self.linked or not self.for_goals)
        sets = subsets_to_weigh(claims)
        unlisted = told.claims.intersection(claims)
        supports = knowledge.extended(told.further | unlisted).supports(told.answers)
        return (replace(supports, further=told.further.union(some)) for some in sets)

    def _fitting(self, supports: Supports, told: Told) -> list[Condition]:
        unconfirmed = supports.not_taking(supports.knowledge.hypotheses)
        if not (self.rules or told.goals) and self._needs_a_goal:
            unconfirmed = []  # The hypotheses serve goals, and no goal is on the table.
        return supports.conditions("honest") + unconfirmed + sorted(told.goals | told.concluded)

    def _certain(self, supports: Supports, told: Told) -> frozenset[Literal] | None:
        """The literals that hard rules read and every fitting support holds; None if none fits."""
        read, is_fact = self._read(supports.knowledge), supports.knowledge.program.is_fact
        common = supports.solver.consequences(
            self._fitting(supports, told), filterfalse(is_fact, read)
        )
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
        shapes = self.outline.shapes.values() if self.rules else ()
        names = {name.lstrip("-") for shape in shapes for name in shape.asks | shape.concludes} - {
            "deal"
        }
        members = knowledge.literals if names else ()
        return [member for member in members if predicate(atom(member)) in names]
