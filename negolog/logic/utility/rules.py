"""Whether an offer obeys an agent's hard rules.

Two things can be unsettled: a number between two units may be rounded either way, and a standing
offer with another partner may become a deal or lapse. An offer is legal only if it is so on every
reading of these, and if rounding can decide it at all.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from negolog.engines.named import no
from negolog.errors import LimitError
from negolog.logic.explanation import Reason
from negolog.logic.utility.issues import Issue, Offer, Value
from negolog.logic.utility.rulebook import BROKEN, Ground, Rulebook, World, takes
from negolog.logic.utility.slots import Slot
from negolog.spec import Statement
from negolog.spec.undefined import hazard_of

Doubt = int | str
Reading = frozenset[Doubt]
"""The slots, by index, that are rounded up, and the partners whose standing offers lapse."""

FEW_DOUBTS = 4
"""Up to here, trying every reading is quicker than searching for one that fails."""
MOST_DOUBTS = 14
_REMEMBERED = 256


@dataclass(frozen=True, eq=False)
class HardRules:
    """A rulebook, with the deals and the standing offers that its commitments count."""

    book: Rulebook
    agreed: Mapping[str, Offer] = field(default_factory=dict)
    standing: Mapping[str, Offer] = field(default_factory=dict)
    _judged: dict[object, Reading | None] = field(default_factory=dict, init=False)
    """Recent answers, since a strategy and its player ask about the same offer."""

    @property
    def heaviest(self) -> Reading:
        """Every offer taken and rounded up. A budget fails there, so searches try it first."""
        return frozenset(range(len(self.book.slots)))

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> "HardRules":
        """The same rules towards a partner, with the issues that it has with each other one."""
        return HardRules(self.book.across(partner, others))

    def given(self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer]) -> "HardRules":
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        return HardRules(self.book, dict(agreed), dict(standing))

    def allow(self, offer: Offer, world: World) -> bool:
        """Whether an offer, whose values are in their domains, is known to obey the rules."""
        return not any(self.undecided(offer)) and self.failing(offer, world) is None

    def undecided(self, offer: Offer) -> Iterator[tuple[Slot, Statement]]:
        """The slots whose values lie between two units, where a rule cannot judge them."""
        for slot in self.book.slots:
            if slot.hazards and (rule := slot.undecided_by(self.value(slot, offer))):
                yield slot, rule

    def failing(self, offer: Offer, world: World) -> Reading | None:
        """A reading on which an offer, whose values are in their domains, breaks a rule."""
        key = world, frozenset(offer.items())
        try:
            return self._judged[key]
        except KeyError:
            if len(self._judged) >= _REMEMBERED:
                self._judged.clear()
        reading = self._judged[key] = self._failing(self.book.ground(world), offer)
        return reading

    def _failing(self, ground: Ground, offer: Offer) -> Reading | None:
        doubts = self._doubts(offer)
        searching = len(doubts) > FEW_DOUBTS and self.book.definite
        with ground.solver.lock:
            for reading in [self.heaviest] if searching else self._readings(doubts):
                fixed = self._fix(offer, reading)
                if not ground.solver.satisfiable([no(BROKEN), *fixed]):
                    return reading
            return self._search(ground, offer, doubts) if searching else None

    def broken(self, offer: Offer, world: World) -> list[Reason]:
        """The rules that an offer breaks: as few as there are on a reading that fails."""
        if (reading := self.failing(offer, world)) is None:
            return []
        ground = self.book.ground(world)
        rules = self.constraints(ground)
        with ground.solver.lock:
            cost = {atom: 1 for atom in rules if not ground.program.is_fact(atom)}
            model = ground.solver.optimum(
                self._fix(offer, reading), [*rules, *ground.undefined], [cost]
            )
        if model is None:
            return [Reason.citing(rule, "rule") for rule in self.structure()]
        faults = ((ground.hazards[hazard_of(n)], n) for n in ground.undefined if n in model)
        details = {hazard.statement: hazard.words(name) for hazard, name in faults}
        return [
            Reason.citing(r, "rule", details.get(r)) for atom, r in rules.items() if atom in model
        ]

    def constraints(self, ground: Ground) -> dict[str, Statement]:
        """Each constraint that some offer could break, by the atom that says so."""
        names = ((f"{BROKEN}({n})", rule) for n, rule in enumerate(self.book.statements))
        return {name: rule for name, rule in names if name in ground.program.atoms}

    def structure(self) -> list[Statement]:
        """The rules that are not constraints, which are to blame if there is no model at all."""
        return [rule for rule in self.book.statements if rule.tree.head]

    def number(self, index: int, offer: Offer, reading: Reading) -> int | None:
        """The number of the value that a slot has on a reading, or None if it is absent."""
        slot = self.book.slots[index]
        value = None if slot.partner in reading else self.value(slot, offer)
        return None if value is None else slot.standing_for(value, up=index in reading)

    def value(self, slot: Slot, offer: Offer) -> Value:
        """The value that a slot has with an offer, or None."""
        if slot.partner is None:
            return offer.get(slot.issue.name, slot.issue.default)
        other = self.agreed.get(slot.partner, self.standing.get(slot.partner))
        value = None if other is None else other.get(slot.issue.name, slot.issue.default)
        return None if value is None else slot.issue.checked(value)

    def _doubts(self, offer: Offer) -> list[Doubt]:
        doubts: dict[Doubt, None] = {}
        for index, slot in enumerate(self.book.slots):
            value = self.value(slot, offer)
            if value is not None and slot.standing_for(value) != slot.standing_for(value, up=True):
                doubts[index] = None
            if slot.partner and slot.partner in self.standing and slot.partner not in self.agreed:
                doubts[slot.partner] = None
        return list(doubts)

    def _readings(self, doubts: list[Doubt]) -> Iterator[Reading]:
        if len(doubts) > MOST_DOUBTS:
            raise LimitError(
                f"rules with choices or recursion can weigh {MOST_DOUBTS} standing offers and "
                f"rounded numbers at once, and here are {len(doubts)}. Write them without, or "
                "use integer issues.",
                self.book.spec.path,
            )
        for size in range(len(doubts) + 1):
            yield from map(frozenset, combinations(doubts, size))

    def _fix(self, offer: Offer, reading: Reading) -> list[str]:
        slots = range(len(self.book.slots))
        return [takes(index, self.number(index, offer, reading)) for index in slots]

    def _search(self, ground: Ground, offer: Offer, doubts: list[Doubt]) -> Reading | None:
        """Definite rules have one model a reading, so a model with a broken rule settles it."""
        solver = ground.solver
        asking, chosen = solver.switch(), {doubt: solver.switch() for doubt in doubts}
        try:
            for index, slot in enumerate(self.book.slots):
                own = [doubt for doubt in doubts if doubt in (index, slot.partner)]
                for reading in self._readings(own):
                    case = [
                        chosen[doubt] if doubt in reading else no(chosen[doubt]) for doubt in own
                    ]
                    atom = takes(index, self.number(index, offer, reading))
                    solver.forbid([asking, *case, no(atom)])
            model = solver.model([asking, BROKEN], watch=chosen.values())
        finally:
            for switch in (asking, *chosen.values()):
                solver.release(switch)
        return None if model is None else frozenset(d for d in doubts if chosen[d] in model)
