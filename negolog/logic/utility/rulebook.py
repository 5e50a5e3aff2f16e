"""An agent's hard rules, checked once and ground once for each thing that it may have heard."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from threading import Lock

from negolog.engines.grounding import Source, encoding, ground
from negolog.engines.program import Program
from negolog.engines.solver import Solver
from negolog.limits import Limits
from negolog.logic.utility.extension import Part
from negolog.logic.utility.issues import Issue
from negolog.logic.utility.slots import Slot, slots_of, symbol
from negolog.logic.utility.spelling import Spelling
from negolog.logic.utility.syntax import outline
from negolog.spec import Spec, Statement
from negolog.spec.rules import checked_rules
from negolog.terms import complement, signature


class Ground(Part):
    """The rules with `asp/offers.lp`, given some facts, and a solver that judges offers."""

    def __init__(self, program: Program, limits: Limits) -> None:
        super().__init__(program)
        self.solver, self.lock = Solver(program, limits), Lock()
        self.broken = program["__broken"]

    def takes(self, slot: int, number: int | None) -> int:
        """The atom for a slot's having the value with this number, or none."""
        return self.program[f"__takes({slot},{'absent' if number is None else number})"]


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
        self.slots = self._mentioned(issues, len(own))
        self._ground = lru_cache(maxsize=16)(self._grounded)
        self.ground(frozenset())

    def ground(self, heard: frozenset[str]) -> Ground:
        """The rules as they stand after hearing some literals."""
        return self._ground(heard)

    def _mentioned(self, issues: Mapping[str | None, Iterable[Issue]], own: int) -> list[Slot]:
        slots, stated = slots_of(issues, self.statements)
        spelling = Spelling(slots, self.partner, self.statements)
        mentions: dict[Slot, Statement] = {}
        for index, rule in enumerate(self.statements):
            for slot in spelling.mentioned(rule, arity=2 if index < own else 3):
                mentions.setdefault(slot, rule)
        for slot, rule in mentions.items():
            slot.check_unit(rule, stated=slot.issue.name in stated)
        return [slot for slot in slots if slot in mentions]

    def _grounded(self, heard: frozenset[str]) -> Ground:
        ours = [encoding("offers.lp"), *(slot.facts(n) for n, slot in enumerate(self.slots))]
        if self.partner is not None:
            ours.append(f"__partner({symbol(self.partner)}).")
        ours += [f"{fact}." for fact in sorted(self._known(heard))]
        program = ground(self._sources, "\n".join(ours), path=self.spec.path, limits=self.limits)
        return Ground(program, self.limits)

    def _known(self, heard: frozenset[str]) -> set[str]:
        """The facts that the rules may use. The agent's own outweigh what it hears."""
        used, own = self.outline.used - {"deal"}, self.outline.own
        certain = self._certain(frozenset()) or set()
        heard = frozenset(
            member
            for member in heard
            if signature(member)[0] not in own
            and complement(member) not in certain
            and complement(member) not in heard
        )
        if heard and (more := self._certain(heard)) is not None:
            certain = more
        return {member for member in certain | heard if signature(member)[0] in used}

    def _certain(self, heard: frozenset[str]) -> set[str] | None:
        """What holds in every answer set of `pr` with what was heard; None if there is none."""
        rules = self.spec.section("pr")
        if not rules or self.outline.used <= {"deal"}:
            return set()
        facts = "".join(f"{member}." for member in sorted(heard))
        # Constraints such as `:- not sale.` are met by abducibles, which are never certain.
        deriving = checked_rules(rule for rule in rules if not rule.text.startswith(":-"))
        program = ground(deriving, facts, path=self.spec.path, limits=self.limits)
        named = {n: a for n, a in program.atoms.items() if signature(n)[0] in self.outline.used}
        common = Solver(program, self.limits).consequences((), named.values())
        return None if common is None else {name for name, atom in named.items() if atom in common}


def _has_effect(statement: Statement) -> bool:
    return not statement.text.startswith(("#show", "#defined"))


def _reporting(rule: Source, index: int) -> Source:
    """A constraint as a rule that says when it is broken; any other rule as it is."""
    return rule._replace(text=re.sub(r"^(?:#false\s*)?:-", f"__broken({index}) :-", rule.text))
