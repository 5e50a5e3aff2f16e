"""`simulate`: what a policy would earn from simulated customers, beside a posted price."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from negolog.agent import Agent
from negolog.engines.collector import collector_slowed
from negolog.errors import NegologError, excerpt, suggestion
from negolog.experiments.customers import KINDS, Customer, read_customers
from negolog.experiments.design import Row, Trial
from negolog.experiments.estimates import Estimate, estimate
from negolog.experiments.results import Results
from negolog.experiments.running import run_trials
from negolog.experiments.visits import DISCOUNTS, Market, Money
from negolog.logic.proposal import Proposal, terms_of
from negolog.protocols.bilateral import Choice
from negolog.quotes.words import words_of
from negolog.spec.vocabulary import concluded
from negolog.worded import Worded

CUSTOMERS = 1000
"""How many customers are drawn, unless they are listed."""


@dataclass
class Takings:
    """What some customers came to, in all."""

    customers: int = 0
    deals: int = 0
    revenue: float = 0.0
    objective: float = 0.0

    def add(self, money: Sequence[float] | None) -> None:
        """Count one more customer, with the revenue and objective of its deal if it made one."""
        self.customers += 1
        if money:
            self.deals += 1
            self.revenue += money[0]
            self.objective += money[1]

    @property
    def deal_rate(self) -> float:
        """The share of the customers who made a deal."""
        return self.deals / self.customers


@dataclass(frozen=True)
class Comparison:
    """The agent beside the best posted price, which is chosen with hindsight."""

    agent: Takings
    posted: Takings
    discount: int
    """The percentage off list that would have earned most."""
    curve: list[Takings] = field(repr=False)
    """The takings of each posted discount, from 0% up."""


class Transcript(NamedTuple):
    """One customer's conversation. Each line has the customer's words, and then the agent's."""

    kind: str
    most: float
    lines: list[tuple[str, str]]
    agreed: bool


@dataclass(frozen=True)
class Simulation(Worded):
    """The result of `simulate`."""

    topic: ClassVar[str] = "simulation"

    name: str
    objective: str
    """The name of what `Takings.objective` counts."""
    currency: str | None
    overall: Comparison
    by_kind: dict[str, Comparison]
    gain: Estimate
    """How much more of the objective a customer brings than under the best posted price."""
    rounds: float
    """The mean number of bids that a customer made."""
    referrals: int
    """How many customers made a bid that was referred to the owner, who declined it."""
    turned_away: dict[str, int]
    """By rule, the customers who left and could have paid no price that it allows."""
    missed: int
    """The customers who left although a legal deal would have suited them."""
    transcripts: list[Transcript]
    results: Results = field(repr=False)
    """A row for each customer."""


@collector_slowed()
def simulate(
    agent: Agent,
    customers: Any = None,
    *,
    count: int | None = None,
    rounds: int = 10,
    strategy: Choice = None,
    revenue: str | None = None,
    objective: str | None = None,
    transcripts: int = 3,
    **running: Any,
) -> Simulation:
    """Let seeded customers haggle with a seller, and count the money.

    `customers` is the path of a table, a `Customer`, a `Kind` or its name, a function from a
    `Random` to a `Customer`, or a list of these, which are taken in turn. By default it is all the
    built-in kinds. `revenue` and `objective` name predicates of one argument that the rules
    conclude. The other keywords go to `run_trials`: `seed`, `executor`, `workers` and `progress`.
    """
    market = market_of(agent, customers, rounds, strategy, revenue, objective)
    results = run_customers(partial(_visit, market), market, count, running)
    sign, rows = market.money.sign, list(results)
    kinds: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        kinds[row["kind"]].append(row)
    overall, lost = _compared(rows, sign), [row["obstacle"] for row in rows if not row["money"]]
    pairs = ((row["money"], row["posted"][overall.discount]) for row in rows)
    return Simulation(
        agent.name,
        market.money.objective or "revenue",
        words_of(agent.spec).currency,
        overall,
        {kind: _compared(own, sign) for kind, own in kinds.items()},
        estimate((ours or (0, 0.0))[1] - (theirs or (0, 0.0))[1] for ours, theirs in pairs),
        sum(row["rounds"] for row in rows) / len(rows),
        sum(row["referred"] for row in rows),
        dict(Counter(filter(None, lost)).most_common()),
        lost.count(None),
        [_transcript(market, row) for row in _examples(rows, transcripts)],
        results,
    )


def market_of(
    agent: Agent,
    customers: Any,
    rounds: int,
    strategy: Choice,
    revenue: str | None,
    objective: str | None,
) -> Market:
    """The market that the arguments of `simulate` describe."""
    if not isinstance(agent, Agent):
        raise NegologError(f"expected an agent, not a {type(agent).__name__}. Use load_agent.")
    if not agent.has_issues:
        raise agent.spec.error("simulated customers haggle over a price. Add `declare issues:`.")
    is_many = isinstance(customers, Iterable) and not isinstance(customers, str | Mapping)
    given = list(KINDS) if customers is None else list(customers) if is_many else [customers]
    listed = [one for entry in given for one in _customers_in(entry, agent)]
    if not listed:
        raise NegologError("there are no customers. Give at least one.")
    return Market(agent, listed, _money(agent, revenue, objective), rounds, strategy)


def _customers_in(entry: Any, agent: Agent) -> list[Any]:
    if isinstance(entry, str) and entry in KINDS:
        return [KINDS[entry]]
    if isinstance(entry, os.PathLike) or (isinstance(entry, str) and Path(entry).suffix):
        return read_customers(entry, agent)
    if isinstance(entry, Customer) or callable(entry):
        return [entry]
    raise NegologError(
        f"`{excerpt(str(entry))}` is no kind of customer.{suggestion(str(entry), KINDS)} Give one "
        f"of {', '.join(KINDS)}, a table's file or a function."
    )


def _money(agent: Agent, revenue: str | None, objective: str | None) -> Money:
    """The predicates that were named, or else those that the spec evidently has for the purpose."""
    known = {own.name for own in concluded(agent.spec.vocabulary.hard) if own.arity == 1}
    for name in (name for name in (revenue, objective) if name and name not in known):
        raise agent.spec.error(
            f"no rule concludes `{excerpt(name)}` with one argument.{suggestion(name, known)}"
        )
    usual = (words_of(agent.spec).amount, "revenue", "total")
    revenue = revenue or next((name for name in usual if name in known), None)
    if not objective and (own := agent.declared_profile.objective):
        return Money(revenue, own.name, own.sign)
    return Money(revenue, objective or ("profit" if "profit" in known else None))


def run_customers(
    trial: Trial, market: Market, count: int | None, running: Mapping[str, Any]
) -> Results:
    """Run a trial for each customer. One that fails is an error, since it would skew the sums."""
    if unknown := running.keys() - {"seed", "executor", "workers", "progress", "timeout"}:
        raise NegologError(f"there is no option `{min(unknown)}`.")
    if count is None:
        count = len(market.customers) if market.is_listed else CUSTOMERS
    if type(count) is not int or not 1 <= count <= 10**6:
        raise NegologError(f"`count` is a whole number from 1 to 1,000,000, not {count!r}.")
    trial(seed=0, customer=0)  # A fault of the spec is raised here, whole, and at once.
    with collector_slowed():
        results = run_trials(trial, {"customer": range(count)}, name="customers", **running)
    if failed := next(results.failures(), None):
        cause = failed["error"].removeprefix("NegologError: ").removeprefix("SpecError: ")
        raise NegologError(f"customer {failed['customer'] + 1} could not be served: {cause}")
    return results


def _visit(market: Market, seed: int, customer: int) -> Row:
    visit = market.visit(seed, customer)
    talk, said = visit.haggle(visit.agent)
    deal = talk.binding if talk.outcome else None
    return {
        "kind": visit.customer.kind,
        "deal": deal and terms_of(deal),
        "money": deal and visit.money(terms_of(deal)),
        "rounds": sum(isinstance(message, Proposal) for message, _ in said),
        "referred": any(reply.act == "refer" for _, reply in said),
        "obstacle": None if deal else visit.obstacle(),
        "posted": visit.posted(),
    }


def _compared(rows: Iterable[Row], sign: int) -> Comparison:
    ours, curve = Takings(), [Takings() for _ in range(DISCOUNTS)]
    for row in rows:
        ours.add(row["money"])
        for takings, money in zip(curve, row["posted"], strict=True):
            takings.add(money)
    best = max(range(DISCOUNTS), key=lambda discount: sign * curve[discount].objective)
    return Comparison(ours, curve[best], best, curve)


def _examples(rows: Sequence[Row], most: int) -> list[Row]:
    """The first customers, but with one who made no deal among them, if any did."""
    chosen = list(rows[: max(most, 0)])
    if len(chosen) > 1 and all(row["money"] for row in chosen):
        chosen[-1] = next((row for row in rows if not row["money"]), chosen[-1])
    return chosen


def _transcript(market: Market, row: Row) -> Transcript:
    visit = market.visit(row["seed"], row["customer"])
    talk, said = visit.haggle(visit.agent, is_read=True)

    def worded(message: Proposal | str) -> str:
        is_quoted = isinstance(message, Proposal) and talk.has_words
        return talk.quote(message).sentence if is_quoted else str(message)  # type: ignore[arg-type]

    lines = [(worded(message), reply.message) for message, reply in said]
    return Transcript(row["kind"], visit.customer.most, lines, bool(row["money"]))
