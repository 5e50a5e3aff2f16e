"""Whether an offer obeys an agent's hard rules: whether they have an answer set with its values.

A standing offer to another partner may become a deal, or lapse. A *reading* is one choice of which
standing offers lapse, and an offer is legal only if it is legal on every reading.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from negolog.engines.clingo.named import no
from negolog.engines.clingo.program import Condition
from negolog.errors import LimitError
from negolog.logic.explanation import Reason
from negolog.offers.ground import BROKEN, Ground, takes
from negolog.offers.rulebook import BECAUSE, Listed, Rulebook, World, comparisons
from negolog.offers.slots import Slot
from negolog.policy.issues import Issue, Offer, Value
from negolog.spec import Statement
from negolog.spec.undefined import hazard_of
from negolog.subsets import subsets
from negolog.terms import Function, parse_literal
from negolog.terms.exact import Number, given_number

Reading = frozenset[str]
"""The partners whose standing offers lapse."""

NONE_LAPSE: Reading = frozenset()
"""The reading most likely to break a budget, so searches try it first."""
FEW_STANDING = 4
"""Up to this many standing offers, trying every reading is quicker than a search."""
MOST_STANDING = 14
"""The limit on standing offers, for rules that need every reading to be tried."""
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
        """The same rules for one partner. `others` has the issues with each other partner."""
        return HardRules(self.book.across(partner, others))

    def given(self, agreed: Mapping[str, Offer], standing: Mapping[str, Offer]) -> "HardRules":
        """A copy that counts the deals with other partners, and offers that they may yet accept."""
        return HardRules(self.book, dict(agreed), dict(standing))

    def allow(self, offer: Offer, world: World) -> bool:
        """Whether an offer, whose values are in their domains, obeys the rules."""
        return self.failing(offer, world) is None

    def failing(self, offer: Offer, world: World) -> Reading | None:
        """A reading on which an offer breaks a rule, or None. Values must be in their domains."""
        key = world, frozenset(offer.items())
        try:
            return self._judged[key]
        except KeyError:
            if len(self._judged) >= _REMEMBERED:
                self._judged.clear()
        reading = self._judged[key] = self._failing(offer, world)
        return reading

    def _failing(self, offer: Offer, world: World) -> Reading | None:
        book, undecided = self.book, self._undecided_partners()
        if not book.is_open(world):
            for reading in self._readings(undecided):
                ground, fixed = self._with_values(offer, world, reading)
                with ground.solver.lock:
                    if not ground.solver.satisfiable([no(BROKEN), *fixed]):
                        return reading
            return None
        ground, numbers = book.ground(world), self.numbers(offer)
        definite = book.definite and not world.possible
        searching = len(undecided) > FEW_STANDING and definite
        with ground.solver.lock:
            for reading in [NONE_LAPSE] if searching else self._readings(undecided):
                fixed = self.taken(offer, reading)
                if not (
                    ground.is_unbroken(fixed, numbers)
                    if definite
                    else ground.model([no(BROKEN), *fixed], numbers) is not None
                ):
                    return reading
            return self._search(ground, offer, undecided) if searching else None

    def broken(self, offer: Offer, world: World) -> list[Reason]:
        """A smallest set of rules that an offer breaks, on one reading that fails."""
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
        from negolog.offers.figures import comparison_words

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
            # Not checked against the domain: a deal stands even if the range has since narrowed.
            return value and slot.issue.normalised(value)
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

    def _undecided_partners(self) -> list[str]:
        """The partners that have a standing offer and no deal yet."""
        partners = (slot.partner for slot in self.book.slots if self.standing and slot.partner)
        return [p for p in dict.fromkeys(partners) if p in self.standing and p not in self.agreed]

    def _readings(self, undecided: list[str]) -> Iterator[Reading]:
        if len(undecided) > MOST_STANDING:
            raise LimitError(
                f"rules with choices or recursion can weigh {MOST_STANDING} standing offers "
                f"at once, and here are {len(undecided)}. Write them without.",
                self.book.spec.path,
            )
        yield from map(frozenset, subsets(undecided))

    def _search(self, ground: Ground, offer: Offer, undecided: list[str]) -> Reading | None:
        """Find a failing reading by solving, rather than by trying each.

        Definite rules have one model for each reading, so any model with a broken rule gives one.
        """
        given, lapsing = [BROKEN], dict[str, list[tuple[Condition, Condition]]]()
        may_lapse, slots = set(undecided), enumerate(self.book.slots)
        for (index, slot), atom in zip(slots, self.taken(offer, NONE_LAPSE), strict=True):
            if slot.partner in may_lapse and atom != (absent := takes(index, None)):
                lapsing.setdefault(slot.partner, []).append((atom, absent))
            else:
                given.append(atom)
        lapses = {partner: pairs[0][1] for partner, pairs in lapsing.items()}
        given.append(ground.all_or_none(list(lapsing.values())))
        model = ground.model(given, self.numbers(offer), lapses.values())
        return None if model is None else frozenset(p for p in lapses if lapses[p] in model)
