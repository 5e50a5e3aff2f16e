"""An agent's hard rules, checked once and ground once for each thing that it may have heard."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from threading import Lock

from negolog.engines.grounding import Source, encoding, ground
from negolog.engines.program import Program
from negolog.engines.solver import Solver
from negolog.limits import Limits
from negolog.logic.utility.extension import Part
from negolog.logic.utility.facts import Facts
from negolog.logic.utility.issues import Issue
from negolog.logic.utility.rounding import sets_a_bound
from negolog.logic.utility.slots import Slot, slots_of, symbol
from negolog.logic.utility.spelling import Spelling
from negolog.logic.utility.sums import laddered
from negolog.logic.utility.syntax import atoms, outline
from negolog.spec import Spec, Statement
from negolog.spec.rules import checked_rules


class Ground(Part):
    """The rules with `asp/offers.lp`, given some facts, and a solver that judges offers."""

    def __init__(self, program: Program, limits: Limits) -> None:
        super().__init__(program)
        self.solver, self.lock = Solver(program, limits), Lock()
        self.broken = program["__broken"]

    def takes(self, slot: int, number: int | None) -> int:
        """The atom for a slot's having the value with this number, or none."""
        return _takes(self.program, slot, number)


class Rulebook:
    """The `rules` section and, towards one `partner` in a group, the `commitments`."""

    def __init__(
        self,
        spec: Spec,
        limits: Limits,
        issues: Mapping[str | None, Iterable[Issue]],
        commitments: Sequence[Statement] = (),
        partner: str | None = None,
    ) -> None:
        """`issues` are by other partner, with those of the offer in hand under None."""
        self.spec, self.limits, self.partner = spec, limits, partner
        own = [rule for rule in spec.section("rules") if _has_effect(rule)]
        self.statements = [*own, *filter(_has_effect, commitments)]
        self._sources = [
            _reporting(source, index) for index, source in enumerate(checked_rules(self.statements))
        ]
        self.outline = outline(self.statements)
        self._facts = Facts(spec, limits, self.outline)
        self.slots = self._mentioned(issues, len(own))
        self.ground = lru_cache(maxsize=16)(self._grounded)
        self.ground(frozenset())

    def _mentioned(self, issues: Mapping[str | None, Iterable[Issue]], own: int) -> list[Slot]:
        slots, stated = slots_of(issues, self.statements)
        spelling = Spelling(slots, self.partner, self.statements, self.spec)
        first: dict[Slot, Statement] = {}
        cuts: dict[Slot, set[int]] = defaultdict(set)
        computed: set[Slot] = set()
        hazards: dict[Slot, dict[int | None, Statement]] = defaultdict(dict)
        for index, rule in enumerate(self.statements):
            mentions = list(spelling.mentioned(rule, arity=2 if index < own else 3))
            tested = Counter(mention.slot for mention in mentions if mention.cuts != set())
            alone = self.outline.varying & {atom.name for atom in atoms(rule.text)} == {"deal"}
            for slot, arguments, numbers in mentions:
                first.setdefault(slot, rule)
                cuts[slot].update(numbers or ())
                if numbers is None:
                    computed.add(slot)
                if not (alone and tested[slot] == 1 and sets_a_bound(rule.text, arguments)):
                    hazards[slot].update(
                        {None: rule} if numbers is None else dict.fromkeys(numbers, rule)
                    )
        found = []
        for slot in filter(first.__contains__, slots):
            fixed = None if slot in computed else frozenset(cuts[slot])
            found.append(replace(slot, cuts=fixed, hazards=hazards[slot]))
            found[-1].check_unit(first[slot], stated=slot.issue.name in stated)
        return found

    def _grounded(self, heard: frozenset[str]) -> Ground:
        ours = [encoding("offers.lp"), *(slot.facts(n) for n, slot in enumerate(self.slots))]
        if self.partner is not None:
            ours.append(f"__partner({symbol(self.partner)}).")
        ours += [f"{fact}." for fact in sorted(self._facts.after(heard))]
        program = ground(self._sources, "\n".join(ours), path=self.spec.path, limits=self.limits)
        if any("#sum" in rule.text for rule in self.statements):
            values = ([*slot.distinct, None] for slot in self.slots)
            takes = [[_takes(program, n, v) for v in vs] for n, vs in enumerate(values)]
            program = laddered(program, takes)
        return Ground(program, self.limits)


def _takes(program: Program, slot: int, number: int | None) -> int:
    return program[f"__takes({slot},{'absent' if number is None else number})"]


def _has_effect(statement: Statement) -> bool:
    return not statement.text.startswith(("#show", "#defined"))


def _reporting(rule: Source, index: int) -> Source:
    """A constraint as a rule that says when it is broken; any other rule as it is."""
    return rule._replace(text=re.sub(r"^(?:#false\s*)?:-", f"__broken({index}) :-", rule.text))
