"""Whether an offer obeys an agent's hard rules: whether they have an answer set with its values.

A standing offer with another partner may become a deal, or lapse. An offer is legal only if it is
so on every reading of these.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from negolog.engines.clingo.named import no
from negolog.engines.clingo.program import Condition
from negolog.errors import LimitError
from negolog.logic.explanation import Reason
from negolog.logic.offers.ground import BROKEN, Ground, takes
from negolog.logic.offers.issues import Issue, Offer, Value
from negolog.logic.offers.rulebook import BECAUSE, Listed, Rulebook, World, comparisons
from negolog.logic.offers.slots import Slot
from negolog.spec import Statement
from negolog.spec.undefined import hazard_of
from negolog.terms import Function, parse_literal
from negolog.terms.exact import Number, given_number

Reading = frozenset[str]
"""The partners whose standing offers lapse."""

NONE_LAPSE: Reading = frozenset()
"""A budget fails there, so searches try it first."""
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

    def across(self, partner: str, others: Mapping[str, Mapping[str, Issue]]) -> "HardRules":
        """The same rules towards a partner, with the issues that it has with each other one."""
        return HardRules(self.book.across(partner, others))

    def given(self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer]) -> "HardRules":
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        return HardRules(self.book, dict(agreed), dict(standing))

    def allow(self, offer: Offer, world: World) -> bool:
        """Whether an offer, whose values are in their domains, obeys the rules."""
        return self.failing(offer, world) is None

    def failing(self, offer: Offer, world: World) -> Reading | None:
        """A reading on which an offer, whose values are in their domains, breaks a rule."""
        key = world, frozenset(offer.items())
        try:
            return self._judged[key]
        except KeyError:
            if len(self._judged) >= _REMEMBERED:
                self._judged.clear()
        reading = self._judged[key] = self._failing(offer, world)
        return reading

    def _failing(self, offer: Offer, world: World) -> Reading | None:
        book, doubts = self.book, self._doubts()
        if not book.is_open(world):
            for reading in self._readings(doubts):
                ground, fixed = self._with_values(offer, world, reading)
                with ground.solver.lock:
                    if not ground.solver.satisfiable([no(BROKEN), *fixed]):
                        return reading
            return None
        ground, numbers = book.ground(world), self.numbers(offer)
        definite = book.definite and not world.possible
        searching = len(doubts) > FEW_DOUBTS and definite
        with ground.solver.lock:
            for reading in [NONE_LAPSE] if searching else self._readings(doubts):
                fixed = self.taken(offer, reading)
                if not (
                    ground.is_unbroken(fixed, numbers)
                    if definite
                    else ground.model([no(BROKEN), *fixed], numbers) is not None
                ):
                    return reading
            return self._search(ground, offer, doubts) if searching else None

    def broken(self, offer: Offer, world: World) -> list[Reason]:
        """The rules that an offer breaks: as few as there are on a reading that fails."""
        if (reading := self.failing(offer, world)) is None:
            return []
        ground, fixed = self._with_values(offer, world, reading, explains=True)
        rules = self.constraints(ground)
        values = [name for name in ground.program.atoms if name.startswith(BECAUSE)]
        with ground.solver.lock:
            cost = {atom: 1 for atom in rules if not ground.program.is_fact(atom)}
            model = ground.solver.optimum(fixed, [*rules, *ground.undefined, *values], [cost])
        if model is None:
            return [Reason.citing(rule, "rule") for rule in self.structure()]
        faults = ((ground.hazards[hazard_of(n)], n) for n in ground.undefined if n in model)
        details = {hazard.statement: hazard.words(name) for hazard, name in faults}
        compared = {}
        for name in sorted(model.intersection(values), reverse=True):
            number, sides = parse_literal(name).arguments
            assert isinstance(number, int) and isinstance(sides, Function)
            rule = self.book.statements[number]
            pairs = zip(sides.arguments[::2], sides.arguments[1::2], strict=True)
            compared[rule] = self._compared(rule, list(pairs))
        return [
            Reason.citing(
                rule, "rule", details.get(rule), None if rule in details else compared.get(rule)
            )
            for atom, rule in rules.items()
            if atom in model
        ]

    def first_broken(self, offer: Offer, world: World) -> Statement | None:
        """One rule that an offer breaks. Unlike `broken`, this needs no further grounding."""
        if not self.book.is_open(world):
            return next(
                (
                    r
                    for r in self.book.statements
                    for why in self.broken(offer, world)
                    if why.line == r.line
                ),
                None,
            )
        ground = self.book.ground(world)
        with ground.solver.lock:
            rules = self.constraints(ground)
            true = ground.model(self.taken(offer, NONE_LAPSE), self.numbers(offer), rules) or ()
        return next((rule for atom, rule in rules.items() if atom in true), None)

    def _compared(self, rule: Statement, pairs: Sequence[tuple[object, object]]) -> str:
        from negolog.logic.offers.figures import comparison_words

        places = max((issue.places for issue in self.book.issues[None]), default=0)
        links = zip(comparisons(rule.tree), pairs, strict=True)
        return ", and ".join(comparison_words(*link, *pair, places) for link, pair in links)

    def constraints(self, ground: Ground) -> dict[str, Statement]:
        """Each constraint that some offer could break, by the atom that says so."""
        names = ((f"{BROKEN}({n})", rule) for n, rule in enumerate(self.book.statements))
        return {name: rule for name, rule in names if name in ground.program.atoms}

    def structure(self) -> list[Statement]:
        """The rules that are not constraints, which are to blame if there is no model at all."""
        return [rule for rule in self.book.statements if rule.tree.head]

    def value(self, slot: Slot, offer: Offer, reading: Reading = NONE_LAPSE) -> Value:
        """The value that a slot has with an offer, or None."""
        if slot.partner is None:
            return offer.get(slot.issue.name, slot.issue.default)
        other = self.agreed.get(slot.partner, self.standing.get(slot.partner))
        if other is None or slot.partner in reading:
            return None
        value = other.get(slot.issue.name, slot.issue.default)
        if value is None or (slot.issue.curve and given_number(value) is not None):
            return value and slot.issue.normalised(
                value
            )  # A deal stands if the range has narrowed.
        return slot.issue.checked(value)

    def numbers(self, offer: Offer) -> list[Number | None]:
        """The number in each slot."""
        return [slot.number(self.value(slot, offer)) for slot in self.book.slots]

    def taken(self, offer: Offer, reading: Reading) -> list[Condition]:
        """The atom for the value of each slot, where numbers are left open."""
        slots = enumerate(self.book.slots)
        return [takes(n, slot.issue.place(self.value(slot, offer, reading))) for n, slot in slots]

    def _with_values(
        self, offer: Offer, world: World, reading: Reading, explains: bool = False
    ) -> tuple[Ground, list[Condition]]:
        listed: Listed = tuple((self.value(slot, offer, reading),) for slot in self.book.slots)
        fixed = [takes(n, None if value is None else 0) for n, (value,) in enumerate(listed)]
        return self.book.ground(world, listed, explains), fixed

    def _doubts(self) -> list[str]:
        partners = (slot.partner for slot in self.book.slots if self.standing and slot.partner)
        return [p for p in dict.fromkeys(partners) if p in self.standing and p not in self.agreed]

    def _readings(self, doubts: list[str]) -> Iterator[Reading]:
        if len(doubts) > MOST_DOUBTS:
            raise LimitError(
                f"rules with choices or recursion can weigh {MOST_DOUBTS} standing offers at once, "
                f"and here are {len(doubts)}. Write them without.",
                self.book.spec.path,
            )
        for size in range(len(doubts) + 1):
            yield from map(frozenset, combinations(doubts, size))

    def _search(self, ground: Ground, offer: Offer, doubts: list[str]) -> Reading | None:
        """Definite rules have one model a reading, so a model with a broken rule settles it."""
        given, lapsing = [BROKEN], dict[str, list[tuple[Condition, Condition]]]()
        in_doubt, slots = set(doubts), enumerate(self.book.slots)
        for (index, slot), atom in zip(slots, self.taken(offer, NONE_LAPSE), strict=True):
            if slot.partner in in_doubt and atom != (absent := takes(index, None)):
                lapsing.setdefault(slot.partner, []).append((atom, absent))
            else:
                given.append(atom)
        lapses = {partner: pairs[0][1] for partner, pairs in lapsing.items()}
        given.append(ground.all_or_none(list(lapsing.values())))
        model = ground.model(given, self.numbers(offer), lapses.values())
        return None if model is None else frozenset(p for p in lapses if lapses[p] in model)
