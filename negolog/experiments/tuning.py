"""`tune`: a search for the pace that earns most from some simulated customers.

Each stage plays the same customers under several paces. It keeps the best few, adds their
neighbours, and goes on with more customers. The gain is then measured on customers of their own.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache, partial
from itertools import product
from random import Random
from typing import Any, ClassVar

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.experiments.design import Row
from negolog.experiments.estimates import Estimate, estimate
from negolog.experiments.simulating import market_of, run_customers
from negolog.experiments.visits import Market
from negolog.logic.haggling import HagglingPace
from negolog.logic.proposal import terms_of
from negolog.logic.tactics import read_tactics
from negolog.quotes.words import words_of
from negolog.worded import Worded

CUSTOMERS = 400
Pace = tuple[tuple[str, Decimal], ...]
"""Settings with their numbers. The empty one leaves the spec's own pace."""

_STARTS = {
    "first_concession": ("0.02", "0.07", "0.12", "0.18", "0.25"),
    "give_back": ("0", "1"),
    "split_gap": ("1",),
    "close_enough": ("0", "0.05"),
}
"""The first stage tries every combination of these, and the default. Some are posted prices."""
_STEPS = {
    "first_concession": ("0.03", "1"),
    "give_back": ("1", "10"),
    "split_gap": ("0.3", "1"),
    "close_enough": ("0.03", "1"),
}
"""For each setting, how far away its first neighbours are, and its greatest value."""
_STAGES = ((4, 4, "1"), (2, 3, "0.667"), (1, 2, "0.334"), (1, 1, "0"))
"""For each stage: one in how many customers it plays, the paces that it keeps, and the step."""


@dataclass(frozen=True)
class Tuning(Worded):
    """The result of `tune`. Its figures are means, over customers that the search never saw."""

    topic: ClassVar[str] = "simulation"

    lines: tuple[str, ...]
    """The statements to put under `tactics`. There are none if the spec's own pace did as well."""
    objective: str
    currency: str | None
    before: float
    after: float
    gain: Estimate
    searched: int
    """How many customers the search saw."""


def tune(
    agent: Agent,
    customers: Any = None,
    *,
    count: int | None = None,
    rounds: int = 10,
    revenue: str | None = None,
    objective: str | None = None,
    seed: int = 0,
    **running: Any,
) -> Tuning:
    """Search the pace of `reciprocal` for some customers. No rule is changed.

    The arguments are those of `simulate`. The search sees `count` customers, and twice as many
    others measure the result. Listed customers are shuffled, and half are kept for that. A setting
    that names an input stays as it is.
    """
    market = market_of(agent, customers, rounds, None, revenue, objective)
    tactics = read_tactics(agent.spec, agent.declared_profile.declared or agent.unbounded_issues)
    if tactics.implied not in (None, "reciprocal") or tactics.opening or tactics.paces:
        raise agent.spec.error("only `reciprocal` has a pace to tune, and the spec plays another.")
    seen = unseen = market
    searched, measured = count or CUSTOMERS, 2 * (count or CUSTOMERS)
    if market.is_listed:
        if len(shuffled := list(market.customers)) < 2:
            raise NegologError("tuning takes at least two customers: half are kept to test it on.")
        Random(seed).shuffle(shuffled)
        seen, unseen = (replace(market, customers=shuffled[half::2]) for half in (0, 1))
        searched, measured = count or len(seen.customers), len(unseen.customers)
    fixed = {word for word, number in tactics.haggling.numbers.items() if isinstance(number, str)}
    best = _best_pace(seen, searched, fixed, running | {"seed": 2 * seed})
    trial = partial(_earnings, unseen, ((), best))
    pairs = [
        row["earned"]
        for row in run_customers(trial, unseen, measured, running | {"seed": 2 * seed + 1})
    ]
    if market.money.sign * sum(new - old for old, new in pairs) <= 0:
        best, pairs = (), [(old, old) for old, _ in pairs]
    before, after = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
    gain = estimate(new - old for old, new in pairs)
    name, currency = market.money.objective or "revenue", words_of(agent.spec).currency
    return Tuning(_lines(best), name, currency, before, after, gain, searched)


def _best_pace(market: Market, count: int, fixed: set[str], running: dict[str, Any]) -> Pace:
    free = [word for word in _STARTS if word not in fixed]
    default = tuple((word, Decimal(str(float(getattr(HagglingPace(), word))))) for word in free)
    starts = product(*(map(Decimal, _STARTS[word]) for word in free))
    paces = [default, *(tuple(zip(free, numbers, strict=True)) for numbers in starts)]
    for fraction, kept, step in _STAGES:
        paces = list(dict.fromkeys([(), *paces]))
        trial = partial(_earnings, market, tuple(paces))
        rows = run_customers(trial, market, max(count // fraction, 1), running)
        totals = dict.fromkeys(paces, 0.0)
        for row in rows:
            # Among drawn customers, a few large orders would otherwise decide the search by chance.
            size = 1 if market.is_listed else row["at_list"] or 1
            for pace, earned in zip(paces, row["earned"], strict=True):
                totals[pace] += earned / size
        paces = sorted(paces, key=lambda pace: -market.money.sign * totals[pace])[:kept]
        paces += _neighbours(paces[0] or default, Decimal(step))
    return paces[0]


def _neighbours(pace: Pace, scale: Decimal) -> Iterator[Pace]:
    """The paces that differ in one setting, by a multiple of its step."""
    for (word, number), way in product(pace, (-1, 1)):
        step, greatest = map(Decimal, _STEPS[word])
        moved = min(max(Decimal(0), round(number + way * scale * step, 2)), greatest)
        yield tuple({**dict(pace), word: moved}.items())


def _lines(pace: Iterable[tuple[str, Decimal]]) -> tuple[str, ...]:
    return tuple(f"{word}({number.normalize():f})." for word, number in pace)


@lru_cache(maxsize=64)
def _paced(agent: Agent, pace: Pace) -> Agent:
    return agent.updated("tactics", add=_lines(pace)) if pace else agent


def _earnings(market: Market, paces: Sequence[Pace], seed: int, customer: int) -> Row:
    visit, earned = market.visit(seed, customer), []
    for pace in paces:
        talk, _ = visit.haggle(visit.informed(_paced(market.agent, pace)))
        deal = talk.binding if talk.outcome else None
        earned.append(visit.money(terms_of(deal))[1] if deal else 0.0)
    return {"earned": earned, "at_list": visit.size()}
