"""Offer search by enumeration: check a few offers against the hard rules, from the best down."""

from collections.abc import Sequence
from itertools import product

from negolog.limits import Limits
from negolog.offers.options import Goal, Options
from negolog.offers.problem import Judge
from negolog.policy.issues import TOLERANCE, Offer, Value
from negolog.spec import Statement

Places = tuple[int, ...]


class EnumerationSearch:
    """An `OfferSearch` among so few offers that starting Z3 would cost more than trying them."""

    def __init__(self, options: Options, judges: Sequence[Judge], limits: Limits) -> None:
        self.options, self.judges, self.limits = options, judges, limits
        self.left: list[Places] = list(product(*(range(len(own)) for own in options.values())))

    def require(self, goal: Goal, gain: float) -> None:
        self.left = [one for one in self.left if self._gain(goal, one) >= gain - TOLERANCE]

    def require_better(self, goals: Sequence[Goal], gains: Sequence[float]) -> None:
        pairs = list(zip(goals, gains, strict=True))
        self.left = [
            one for one in self.left if any(self._gain(g, one) > x + TOLERANCE for g, x in pairs)
        ]

    def exclude(self, offer: Offer) -> None:
        self.left = [one for one in self.left if self._offer(one) != offer]

    def optimum(self, *goals: Goal) -> dict[str, Value] | None:
        ranked = sorted(self.left, key=lambda one: [-round(self._gain(g, one), 12) for g in goals])
        for offer in map(self._offer, ranked):
            if all(rules.failing(offer, world) is None for rules, world in self.judges):
                return offer
        return None

    def culprits(self) -> list[Statement]:
        from negolog.offers.smt_search import SmtSearch

        return SmtSearch(self.options, self.judges, self.limits).culprits()

    def _offer(self, places: Places) -> dict[str, Value]:
        chosen = zip(self.options.items(), places, strict=True)
        return {name: own[at] for (name, own), at in chosen if own[at] is not None}

    def _gain(self, goal: Goal, places: Places) -> float:
        chosen = zip(self.options, places, strict=True)
        earned = sum(b.worth for b in goal.bonuses if b.applies(self._offer(places)))
        return earned + sum(goal.gains[name][at] for name, at in chosen if name in goal.gains)
