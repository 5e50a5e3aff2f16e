"""A party's legal offers in the order of their scores, for strategies that model nobody."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from itertools import islice, product
from math import prod
from random import Random
from weakref import WeakKeyDictionary

from negolog.offers import TOLERANCE, Offer, Terms, Value
from negolog.offers.options import goal_of
from negolog.offers.search import own_options, problem_of
from negolog.protocols.bilateral import Seat, Situation

MOST_LISTED = 10_000
"""A party with more possible offers than this lists a sample of this size."""
_MOST_TRIED = 200


class Listing:
    """All of a party's offers or a fixed sample, legal or not, from the worst to the best."""

    def __init__(self, terms: Terms) -> None:
        self.options = own_options(terms)
        self.complete = prod(map(len, self.options.values())) <= MOST_LISTED
        choices = product(*self.options.values()) if self.complete else self._sample(terms)
        self.offers = sorted(map(self.offer, choices), key=terms.score)
        self.scores = list(map(terms.score, self.offers))

    def offer(self, values: tuple[Value, ...]) -> Offer:
        """The offer with these options, one for each issue."""
        return {n: v for n, v in zip(self.options, values, strict=True) if v is not None}

    def _sample(self, terms: Terms) -> Iterator[tuple[Value, ...]]:
        """Random variations on the best and the worst offer, since uniform draws are middling."""
        random, options = Random(0), self.options.items()
        worst = {n: min(vs, key=partial(terms.profile.share, n)) for n, vs in options}
        ends = terms.best_offer() or worst, worst
        sample: dict[tuple[Value, ...], None] = {}
        for draw in range(MOST_LISTED):
            end, stray = ends[draw % 2], draw / MOST_LISTED
            values = (
                random.choice(vs) if random.random() < stray else end.get(n) for n, vs in options
            )
            sample[tuple(values)] = None
        return iter(sample)


_listings: WeakKeyDictionary[Terms, Listing] = WeakKeyDictionary()


def listing(terms: Terms) -> Listing:
    """The `Listing` of some terms, cached across all the dialogues that use them."""
    if terms not in _listings:
        _listings[terms] = Listing(terms)
    return _listings[terms]


def best(situation: Situation) -> Offer | None:
    """The legal offer that scores most."""
    key = best, situation.terms, situation.heard
    if key not in situation.memory:
        situation.memory[key] = situation.terms.best_offer(situation.heard)
    offer: Offer | None = situation.memory[key]
    return offer if offer is not None and situation.allows(offer) else None


def least(terms: Terms) -> float:
    """The score below which a party never goes: its reservation value, or its worst offer's."""
    return max(terms.profile.reservation, listing(terms).scores[0])


def just_above(situation: Situation, demand: float, best: Offer) -> Offer:
    """The legal offer that scores least among those that meet a demand, which `best` does."""
    terms, listed = situation.terms, listing(situation.terms)
    start = bisect_left(listed.scores, demand - TOLERANCE)
    above = islice(listed.offers, start, None if listed.complete else start + _MOST_TRIED)
    offer = next(filter(situation.allows, above), None)
    if offer is None and not listed.complete:  # Few offers are legal, so some are amended.
        amended = filter(None, map(situation.nearest, listed.offers[start :: MOST_LISTED // 20]))
        offer = next((o for o in amended if terms.score(o) >= demand - TOLERANCE), None)
    last = [o for o in situation.made[-1:] if terms.score(o) >= demand and situation.allows(o)]
    found = dict(min(offer or best, best, *last, key=terms.score))
    for name, value in found.items():  # A number may lie between two of those that are listed.
        if (issue := terms.issues[name]).curve and issue.weight > 0:
            spare = (terms.score(found) - demand) / issue.weight
            lower = {**found, name: issue.at_least(issue.score(value) - spare)}
            if spare > TOLERANCE and terms.score(lower) >= demand - TOLERANCE:
                found[name] = lower[name] if situation.allows(lower) else value
    return found


def descending(seat: Seat) -> Iterator[Offer]:
    """The legal offers, best first. For a large nonlinear utility, only those in the sample."""
    terms, listed = seat.terms, listing(seat.terms)
    if listed.complete or terms.profile.bonuses:
        offers: Iterator[Offer] = reversed(listed.offers)
    else:
        offers = _solved(seat, listed) if terms.has_rules else _best_first(terms, listed)
    for offer in offers:
        if terms.profile.falls_short(offer):
            return
        if seat.acceptable(offer):
            yield offer


def _best_first(terms: Terms, listed: Listing) -> Iterator[Offer]:
    """A best-first search, in which a successor takes the next best value of one issue."""
    ranked = [
        sorted(values, key=partial(terms.profile.share, name), reverse=True)
        for name, values in listed.options.items()
    ]

    def offer(places: tuple[int, ...]) -> Offer:
        return listed.offer(tuple(vs[place] for vs, place in zip(ranked, places, strict=True)))

    waiting = [(0.0, (0,) * len(ranked), 0)]
    while waiting:
        _, places, first = heappop(waiting)
        yield offer(places)
        for at in range(first, len(places)):  # Never an earlier issue, so that none comes twice.
            if places[at] + 1 < len(ranked[at]):
                following = (*places[:at], places[at] + 1, *places[at + 1 :])
                heappush(waiting, (-terms.score(offer(following)), following, at))


def _solved(seat: Seat, listed: Listing) -> Iterator[Offer]:
    options = {name: list(values) for name, values in listed.options.items()}
    problem, goal = (
        problem_of(seat.terms, options, seat.heard),
        goal_of(seat.terms.profile, options),
    )
    while (offer := problem.optimum(goal)) is not None:
        yield offer
        problem.exclude(offer)
