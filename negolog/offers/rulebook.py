"""An agent's hard rules and commitments, grounded once for each set of facts that they may see.

The offer's numbers stay *open*, as symbols, so one grounding serves all offers. The rules can also
be grounded with given values, to explain a verdict or for the few rules that need actual values.
"""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from negolog.engines.caching import cached_property
from negolog.engines.clingo.grounding import encoding
from negolog.engines.clingo.ladders import laddered
from negolog.engines.clingo.named import no
from negolog.errors import raise_all
from negolog.limits import LARGEST_INTEGER, Limits
from negolog.offers.ground import BROKEN, Ground, takes
from negolog.offers.slots import slots_of, units_of
from negolog.policy.deals import GOAL, deal_atoms, matching, sees_goals
from negolog.policy.facts import Facts
from negolog.policy.facts import World as World
from negolog.policy.issues import Issue, Value
from negolog.policy.reading import named_bounds
from negolog.policy.spelling import check_facts
from negolog.spec.compiling import Compilation
from negolog.spec.exact import ELEMENT
from negolog.spec.marks import OPEN, PLAIN, NeedsValues
from negolog.spec.syntax import Aggregate, Comparison, Part, Rule
from negolog.spec.undefined import Hazard, hazards, unavoidable
from negolog.terms import (
    Function,
    Term,
    Variable,
    has_several,
    parse_literal,
    replaced,
    signature,
    spell,
    symbol,
)
from negolog.terms.literals import canonical

UNNAMED_PARTNER = Function("__stranger")
"""The partner, when none is named."""
BECAUSE = "__because"

Listed = tuple[tuple[Value, ...], ...]
"""The values that each slot may take. None stands for its absence."""


class _Compiled(NamedTuple):
    rules: Compilation
    hazards: list[Hazard]


class Rulebook:
    """The hard rules of a `Facts`, compiled for deals with one `partner` or an unnamed one."""

    def __init__(
        self,
        facts: Facts,
        limits: Limits,
        issues: Mapping[str | None, Iterable[Issue]],
        partner: str | None,
    ) -> None:
        """`issues` has each other partner's issues and, under None, the current offer's."""
        self.facts, self.spec, self.limits = facts, facts.spec, limits
        self.issues = {name: tuple(own) for name, own in issues.items()}
        self._name = partner
        self.partner: Term = UNNAMED_PARTNER if partner is None else symbol(partner)
        self.statements = list(facts.rules)
        self.definite = facts.outline.is_definite
        """Whether any deal gives exactly one model, once the constraints are set aside."""
        units = {
            issue: places for issue, (places, _) in units_of(self.spec.vocabulary.hard).items()
        }
        slots = slots_of(self.issues, units)
        atoms = (atom for statement in self.statements for atom in deal_atoms(statement.tree))
        mentioned = {slot for atom in atoms for slot in matching(atom, slots, self.partner)}
        self.slots = [slot for slot in slots if slot in mentioned]
        self._grounds = lru_cache(maxsize=64)(self._grounded)
        self._samples = lru_cache(maxsize=64)(self._forms)
        self.is_open = lru_cache(maxsize=64)(self._is_open)

    def __reduce__(self) -> tuple[object, ...]:
        """Solvers cannot be pickled, so another process builds its own."""
        return Rulebook, (self.facts, self.limits, self.issues, self._name)

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> "Rulebook":
        """The same rules for one partner. `others` has the issues with each other partner."""
        if not others and partner == self._name:
            return self
        issues: dict[str | None, Iterable[Issue]] = {None: self.issues[None]}
        issues.update((name, own.values()) for name, own in others.items())
        return Rulebook(self.facts, self.limits, issues, partner)

    def ground(self, world: World, listed: Listed | None = None, explains: bool = False) -> Ground:
        """The ground rules for a world: with numbers left open, or else with `listed` values."""
        return self._grounds(world, listed, explains)

    def _is_open(self, world: World) -> bool:
        """Whether the rules can be ground with the offer's numbers left open."""
        return self._compiled(world, "open") is not None

    def facts_of(self, world: World) -> list[Function]:
        """The facts of a world, with its goals as `deal` atoms."""
        return [*map(parse_literal, sorted(world.facts)), *self._goals(world)]

    def hazards(self, world: World) -> list[Hazard]:
        """The ways in which the rules may be undefined in a world."""
        return hazards(self.statements, [*self._samples(world), *self._deals])

    @cached_property
    def _deals(self) -> list[Function]:
        return [atom for slot in self.slots for atom in slot.samples(self.partner)]

    def _forms(self, world: World) -> frozenset[Function]:
        """A world's facts with sample values. Worlds with equal samples share a compilation."""
        like = _sampled(world.facts | world.possible | world.heard)
        return frozenset([*like, *self._goals(world), *self.facts.inputs.samples])

    def _compiled(self, world: World, purpose: str) -> _Compiled | None:
        """The rules compiled for a `purpose`, or None if they cannot leave numbers open.

        "open" leaves the offer's numbers as symbols, "listed" takes given values, and "explains"
        also adds the rules that report the values which broke a constraint.
        """
        key = purpose, self.facts.for_goals, self._samples(world), _sampled(world.heard), self._form
        if key not in self.spec.memo:
            found, rules = self.hazards(world), []
            for number, statement in enumerate(self.statements):
                tree = statement.tree
                broken = tree._replace(head=(Function(BROKEN, (number,)),))
                rules.append((statement, tree if tree.head else broken))
                if purpose == "explains" and not tree.head:
                    rules += [(statement, rule) for rule in _because(number, tree)]
            rules += [(hazard.statement, hazard.detector) for hazard in found]
            facts = [(fact, PLAIN) for fact in self._samples(world)]
            for slot in self.slots:
                marks = OPEN if purpose == "open" and slot.issue.curve else PLAIN
                facts += [(atom, marks) for atom in slot.samples(self.partner)]
            words = self.spec.vocabulary
            known = [statement.tree for statement in words.knowledge]
            known += [Rule((statement.tree,)) for statement in words.listed]
            # What `pr` concludes has lost its decimal point. Its types come from the rules.
            untyped = self._samples(world) - {*_sampled(world.heard), *self.facts.inputs.samples}
            try:
                self.spec.memo[key] = _Compiled(
                    Compilation(rules, facts, known, purpose == "open", untyped), found
                )
            except NeedsValues:
                self.spec.memo[key] = None
        compiled: _Compiled | None = self.spec.memo[key]
        return compiled

    @cached_property
    def _form(self) -> str:
        return " ".join(map(str, self._deals))

    def _grounded(self, world: World, listed: Listed | None, explains: bool) -> Ground:
        compiled = self._compiled(
            world, "explains" if explains else "open" if listed is None else "listed"
        )
        assert compiled is not None
        goals, found = self._goals(world), compiled.hazards
        if world.heard:
            deals = [a for slot in self.slots for a in slot.samples(self.partner, every=True)]
            check_facts(self.spec.vocabulary, map(parse_literal, world.heard), deals + goals)
        numbers = {statement: number for number, statement in enumerate(self.statements)}
        free = {("-" * (fact[0] == "-"), signature(fact)) for fact in world.possible}
        ours = [
            encoding("offers.lp"),
            f"__partner({spell(self.partner)}).",
            *(slot.facts(n, listed and listed[n]) for n, slot in enumerate(self.slots)),
            *(f"__hazard({n},{numbers[hazard.statement]})." for n, hazard in enumerate(found)),
            *(f"{fact}." for fact in (*sorted(world.facts), *goals)),
            *(f"{{ {given(fact)} }}. {fact} :- {given(fact)}." for fact in sorted(world.possible)),
            *(f"#show {sign}{own.name}/{own.arity}." for sign, own in sorted(free)),
            *(f"#show {name}/1." for name in named_bounds(self.spec.section("issues"))),
        ]
        program = compiled.rules.ground("\n".join(ours), self.spec.path, self.limits)
        sizes = map(len, listed) if listed else (len(slot.symbols) or 1 for slot in self.slots)
        choices = [[takes(n, v) for v in (*range(size), None)] for n, size in enumerate(sizes)]
        if (
            compiled.rules.sums
            and not any(a.startswith(ELEMENT) for a in program.atoms)
            and sum(len(choice) > 2 for choice in choices) > 1
        ):
            program = laddered(program, ([c for c in own if c in program.atoms] for own in choices))
        result = Ground(program, found, self.limits)
        if result.undefined and listed is None and not (world.is_claimed or world.goals):
            present = [no(takes(n, None)) for n, s in enumerate(self.slots) if s.partner is None]
            raise_all(unavoidable(found, result.undefined, result.solver, present))
        return result

    def _goals(self, world: World) -> list[Function]:
        """The goals on the table, as `deal` atoms."""
        if not world.goals or any(issue.name == GOAL for issue in self.issues[None]):
            return []
        forms = [(Function(GOAL),), (self.partner, Function(GOAL))]
        seen = [
            form for form in forms if sees_goals(self.spec, len(form) + 1, self.facts.for_goals)
        ]
        return [
            Function("deal", (*form, symbol(goal))) for form in seen for goal in sorted(world.goals)
        ]


def given(fact: str) -> str:
    """The free atom that makes a `possible` literal a fact. Rules may conclude the literal too."""
    return f"__given({canonical(parse_literal(fact))})"


def _sampled(facts: Iterable[str]) -> frozenset[Function]:
    trees = (tree for tree in map(parse_literal, facts) if tree.arguments)
    return frozenset(f.having(tuple(replaced(t, _sample) for t in f.arguments)) for f in trees)


def _sample(term: Term) -> Term:
    if isinstance(term, int):
        return 0 if abs(term) <= LARGEST_INTEGER else LARGEST_INTEGER + 1
    if isinstance(term, Function):
        return term if term.arguments or term.name[:1] == "#" else Function("a")
    return {Decimal: Decimal("0.5"), date: date(2000, 1, 1)}.get(type(term), "")  # type: ignore[return-value]


def comparisons(rule: Rule) -> Iterator[tuple[Term | Aggregate, str, Term]]:
    """The comparisons in a constraint's body that are between single values."""
    for part in rule.body:
        links: Iterable[tuple[Term | Aggregate, str, Term]] = ()
        if isinstance(part, Comparison):
            links = part.links()
        elif isinstance(part, Aggregate) and part.function:
            links = [(Aggregate(part.function, part.elements), *guard) for guard in part.guards]
        for link in links:
            sides = (side for side in link[::2] if not isinstance(side, Aggregate))
            if not has_several(*sides) and link[1] != "=":
                yield link


def _because(number: int, rule: Rule) -> Iterator[Rule]:
    """A rule that records both sides of each comparison when a constraint is broken."""
    sides, more = list[Term](), list[Part]()
    for left, _, right in comparisons(rule):
        if isinstance(left, Aggregate):
            value = Variable(f"__Total{len(more)}")
            more.append(Aggregate(left.function, left.elements, (("=", value),)))
            left = value
        sides += [left, right]
    if sides:
        yield Rule((Function(BECAUSE, (number, Function("", tuple(sides)))),), (*rule.body, *more))
