"""An agent's hard rules and commitments, ground once for each set of facts that they may see."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from negolog.engines.grounding import encoding, ground
from negolog.engines.ladders import laddered
from negolog.engines.named import NamedSolver, no
from negolog.engines.program import Program
from negolog.errors import raise_all
from negolog.limits import Limits
from negolog.logic.gate.facts import Facts
from negolog.logic.gate.facts import World as World
from negolog.logic.utility.deals import GOAL, cuts, deal_atoms, matching, sees_goals
from negolog.logic.utility.issues import Issue
from negolog.logic.utility.rounding import sets_a_bound
from negolog.logic.utility.slots import Slot, slots_of, units_of
from negolog.logic.utility.spelling import check_facts
from negolog.spec import Statement
from negolog.spec.compiling import source
from negolog.spec.undefined import UNDEFINED, Hazard, hazards, unavoidable
from negolog.terms import Function, Term, parse_literal, spell, symbol

STRANGER = Function("__stranger")
"""The partner, when none is named."""


BROKEN = "__broken"


class Ground:
    """The rules with `asp/offers.lp`, given some facts, and a solver that judges offers."""

    def __init__(self, program: Program, found: list[Hazard], limits: Limits) -> None:
        self.program, self.solver, self.hazards = program, NamedSolver(program, limits), found
        self.undefined = [name for name in program.atoms if found and name.startswith(UNDEFINED)]


def takes(slot: int, number: int | None) -> str:
    """The atom for a slot's having the value with this number, or none."""
    return f"__takes({slot},{'absent' if number is None else number})"


class Rulebook:
    """The rules of some `facts`, towards one `partner` or a stranger."""

    def __init__(
        self,
        facts: Facts,
        limits: Limits,
        issues: Mapping[str | None, Iterable[Issue]],
        partner: str | None,
    ) -> None:
        """`issues` are by other partner, with those of the offer in hand under None."""
        self.facts, self.spec, self.limits = facts, facts.spec, limits
        self.issues = {name: tuple(own) for name, own in issues.items()}
        self._name = partner
        self.partner: Term = STRANGER if partner is None else symbol(partner)
        self.statements = list(facts.rules)
        unsettled = facts.outline.unsettled()
        self.definite = unsettled is None
        """Whether any deal gives exactly one model, once the constraints are set aside."""
        self.slots = self._mentioned(facts.outline.following({"deal", *(unsettled or ())}))
        self.ground = lru_cache(maxsize=64)(self._grounded)

    def __reduce__(self) -> tuple[object, ...]:
        """Solvers cannot be pickled, so another process builds its own."""
        return Rulebook, (self.facts, self.limits, self.issues, self._name)

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> "Rulebook":
        """The same rules towards a partner, with the issues that it has with each other one."""
        if not others and partner == self._name:
            return self
        issues: dict[str | None, Iterable[Issue]] = {None: self.issues[None]}
        issues.update((name, own.values()) for name, own in others.items())
        return Rulebook(self.facts, self.limits, issues, partner)

    def _mentioned(self, varying: set[str]) -> list[Slot]:
        """The slots that rules mention. `varying` predicates depend on the deal, or on a choice."""
        units = units_of(self.spec.vocabulary.hard)
        slots = slots_of(self.issues, {issue: places for issue, (places, _) in units.items()})
        first: dict[Slot, Statement] = {}
        compared: dict[Slot, set[int]] = defaultdict(set)
        computed: set[Slot] = set()
        unsafe: dict[Slot, dict[int | None, Statement]] = defaultdict(dict)
        for statement, shape in self.facts.outline.shapes.items():
            rule = statement.tree
            atoms = [(atom, cuts(rule, atom.arguments[-1])) for atom in deal_atoms(rule)]
            mentions = [
                (s, a, numbers) for a, numbers in atoms for s in matching(a, slots, self.partner)
            ]
            tested = Counter(slot for slot, _, numbers in mentions if numbers != set())
            alone = varying & (shape.asks | shape.concludes) == {"deal"}
            bounding = {atom for atom, _ in atoms if alone and sets_a_bound(rule, atom)}
            for slot, atom, numbers in mentions:
                first.setdefault(slot, statement)
                compared[slot].update(numbers or ())
                if numbers is None:
                    computed.add(slot)
                if not (tested[slot] == 1 and atom in bounding):
                    unsafe[slot].update(
                        dict.fromkeys([None] if numbers is None else numbers, statement)
                    )
        found = []
        for slot in filter(first.__contains__, slots):
            fixed = None if slot in computed else frozenset(compared[slot])
            found.append(replace(slot, cuts=fixed, hazards=unsafe[slot]))
            found[-1].check_unit(first[slot], stated=symbol(slot.issue.name) in units)
        return found

    def given(self, world: World) -> list[Function]:
        """The facts of a world, with its goals as `deal` atoms."""
        return [*map(parse_literal, sorted(world.facts)), *self._goals(world)]

    def hazards(self, world: World) -> list[Hazard]:
        """The ways in which the rules may be undefined in a world."""
        deals = [atom for slot in self.slots for atom in slot.samples(self.partner)]
        given = [*self.given(world), *map(parse_literal, world.possible), *deals]
        return hazards(self.statements, given)

    def _grounded(self, world: World) -> Ground:
        goals, found = self._goals(world), self.hazards(world)
        if world.heard:
            deals = [a for slot in self.slots for a in slot.samples(self.partner, every=True)]
            check_facts(self.spec.vocabulary, map(parse_literal, world.heard), deals + goals)
        numbers = {statement: number for number, statement in enumerate(self.statements)}
        sources = [
            source(s, s.tree if s.tree.head else s.tree._replace(head=(Function(BROKEN, (n,)),)))
            for s, n in numbers.items()
        ]
        sources += [source(hazard.statement, hazard.detector) for hazard in found]
        ours = [
            encoding("offers.lp"),
            f"__partner({spell(self.partner)}).",
            *(slot.facts(number) for number, slot in enumerate(self.slots)),
            *(f"__hazard({n},{numbers[hazard.statement]})." for n, hazard in enumerate(found)),
            *(f"{fact}." for fact in (*sorted(world.facts), *goals)),
            *(f"{{ {fact} }}." for fact in sorted(world.possible)),
        ]
        program = ground(sources, "\n".join(ours), path=self.spec.path, limits=self.limits)
        if len(self.slots) > 1:
            values = ([*slot.distinct, None] for slot in self.slots)
            program = laddered(program, ([takes(n, v) for v in vs] for n, vs in enumerate(values)))
        result = Ground(program, found, self.limits)
        if result.undefined and not (world.is_claimed or world.goals):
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
