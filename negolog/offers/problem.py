"""The interface of a search among offers, and the choice of a solver for it."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, prod
from typing import TYPE_CHECKING, NamedTuple, Protocol

from negolog.engines.clingo.program import no
from negolog.limits import Limits
from negolog.offers.formulas import roots, value_of
from negolog.offers.ground import takes
from negolog.offers.options import Goal, Options, Spread
from negolog.policy.issues import Offer, Value
from negolog.spec import Statement
from negolog.terms.exact import Number

if TYPE_CHECKING:
    from negolog.offers.rules import HardRules
    from negolog.policy.facts import World

_FEW = 1000


class Judge(NamedTuple):
    """Some hard rules, with one set of the facts that they see."""

    rules: HardRules
    world: World

    def cuts(self, options: Options) -> dict[str, set[Number]] | None:
        """For each numeric issue, the values at which a comparison's truth can change.

        None if a comparison has an aggregate, links two searched issues or is not linear, since
        such rules need an arithmetic solver.
        """
        book = self.rules.book
        if not book.is_open(self.world):
            return {}
        if (ground := book.ground(self.world)).lazy:
            return None
        numbers = dict(enumerate(self.rules.numbers(_first(options))))
        free, found = self.free(options), dict[str, set[Number]]()
        for name, test in ground.tests.items():
            for index in (reads := free.keys() & ground.reads[name]):
                if len(reads) > 1 or (own := roots(test, index, numbers)) is None:
                    return None
                slot = book.slots[index]
                found.setdefault(slot.issue.name, set()).update(root * slot.unit for root in own)
        return found

    def conditions(self, options: Options, index: int) -> list[set[str]]:
        """For each option of a slot, the solver assumptions for its value and its comparisons.

        Each comparison must read only one searched slot, as it does when `cuts` is not None.
        """
        rules, slot = self.rules, self.rules.book.slots[index]
        ground = rules.book.ground(self.world)
        tests = {name: test for name, test in ground.tests.items() if index in ground.reads[name]}
        numbers = rules.numbers(_first(options))
        found = []
        for option in options[slot.issue.name]:
            value = slot.issue.default if option is None else option
            numbers[index] = slot.number(value)
            outcomes = (
                name if value_of(test, numbers) else no(name) for name, test in tests.items()
            )
            found.append({takes(index, slot.issue.place(value)), *outcomes})
        return found

    def settled(self, options: Options, reading: frozenset[str]) -> list[str]:
        """The conditions that no choice among the options changes."""
        ground, free = self.rules.book.ground(self.world), self.free(options)
        offer = _first(options)
        taken = self.rules.taken(offer, reading)
        outcomes = zip(ground.tests, ground.outcomes(self.rules.numbers(offer)), strict=True)
        return [
            *(atom for index, atom in enumerate(taken) if index not in free),
            *(outcome for name, outcome in outcomes if free.keys().isdisjoint(ground.reads[name])),
        ]

    def free(self, options: Options) -> dict[int, str]:
        """The slots for which a search has more than one option."""
        own = ((n, s.issue.name) for n, s in enumerate(self.rules.book.slots) if s.partner is None)
        return {n: name for n, name in own if options.get(name, ())[1:]}


class OfferSearch(Protocol):
    """A search among the offers made of some options, for those that all judges allow."""

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        """A legal offer that gains most, the first goal counting most."""

    def require(self, goal: Goal, gain: float) -> None:
        """Keep the offers that gain at least this much. Rounding may keep some just short."""

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        """Keep the offers that gain more on one of the goals, by more than rounding."""

    def exclude(self, offer: Offer) -> None:
        """Rule out one offer."""

    def culprits(self) -> list[Statement]:
        """After a search that found nothing, constraints that are enough to explain it."""


def _first(options: Options) -> Offer:
    return {name: values[0] for name, values in options.items() if values and values[0] is not None}


def problem_of(options: Options, judges: Sequence[Judge], limits: Limits) -> OfferSearch:
    """The search that suits some rules: clingo or, if they need arithmetic, Z3 or enumeration."""
    needs_values = not all(judge.rules.book.is_open(judge.world) for judge in judges)
    if needs_values or all(judge.cuts(options) is not None for judge in judges):
        from negolog.offers.clingo_search import ClingoSearch

        return ClingoSearch(options, judges, limits)
    sizes = (inf if isinstance(o, Spread) and not o.listed else len(o) for o in options.values())
    if prod(sizes) <= _FEW:
        from negolog.offers.enumeration_search import EnumerationSearch

        return EnumerationSearch(options, judges, limits)
    from negolog.offers.smt_search import SmtSearch

    return SmtSearch(options, judges, limits)
