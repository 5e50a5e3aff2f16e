"""One simulated customer's visit to a seller: a conversation, or a look at a posted price."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from itertools import dropwhile
from math import prod
from random import Random
from typing import Any, NamedTuple

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.experiments.customers import Customer
from negolog.language.exact import given_number, number_of
from negolog.lines import flattened
from negolog.logic.proposal import Proposal
from negolog.offers import Issue, Offer, Value
from negolog.offers.alone import rules_alone
from negolog.policy.facts import hearing
from negolog.protocols.bargaining.secrecy import is_number, prices_of
from negolog.protocols.bilateral import Choice
from negolog.protocols.conversation import Answer, Conversation, policy
from negolog.quotes.figures import figures
from negolog.spec.forms import Input

DISCOUNTS = 41
"""Posted prices are tried at each whole percentage off list, from 0 up to one under this."""
_SHARES = [Fraction(100 - discount, 100) for discount in range(DISCOUNTS)]
_MOST_ORDERED = 1000
"""A random quantity is spread evenly over the powers of ten, up to this many times the least."""
_COST_OF_DOUBLING = 0.5
"""The share of the list price that it costs a customer to take twice the quantity that it wants."""
_NEAR_ENOUGH = 1.02
"""A customer takes an offer that is no more than this many times its own next bid."""


class _Unread(Conversation):
    """A conversation whose replies nobody reads, so that they need not be put in words."""

    has_words = False


class Money(NamedTuple):
    """The predicates that give a deal's revenue and objective, or None where there is none."""

    revenue: str | None
    objective: str | None
    sign: int = 1


@dataclass(frozen=True)
class Market:
    """A seller, and where its customers come from. It is all that a worker needs."""

    agent: Agent
    customers: Sequence[Customer | Callable[[Random], Customer]]
    """They are taken in turn. A function draws a customer."""
    money: Money
    rounds: int = 10
    strategy: Choice = None

    @cached_property
    def is_listed(self) -> bool:
        """Whether every customer was given, and none is drawn."""
        return all(isinstance(one, Customer) for one in self.customers)

    def visit(self, seed: int, number: int) -> "Visit":
        """The visit of the customer with this number. The seed decides all that is random."""
        random, customer = Random(seed), self.customers[number % len(self.customers)]
        if callable(customer):
            customer = customer(random)
        if not isinstance(customer, Customer):
            raise NegologError(
                "a function for customers takes a `Random`, and returns a `Customer`."
            )
        lacking = (name for name in self.agent.inputs.lacking if name not in customer.inputs)
        drawn = {name: _random_input(self.agent, name, random) for name in lacking}
        return Visit(self, replace(customer, inputs={**drawn, **customer.inputs}), random)


class Visit:
    """A customer, with all that was left to chance drawn."""

    def __init__(self, market: Market, customer: Customer, random: Random) -> None:
        self.market, self.customer = market, customer
        self.agent = self.informed(market.agent)
        self.terms, self.heard = self.agent.terms, hearing(customer.claims)
        issues, prices = self.terms.issues, prices_of(self.terms)
        if not prices or not all(issues[name].rising for name in prices):
            raise self.agent.spec.error(
                "simulated customers buy, so the agent needs a price that it wants `up`."
            )
        listed = {n: issues[n].aspiration or issues[n].best for n in prices}
        self.listed = {name: number_of(price) for name, price in listed.items()}
        choices = [issue for name, issue in issues.items() if name not in prices]
        self.wants = {issue.name: _random_value(issue, random) for issue in choices}
        self.wants |= self.terms.checked(
            {n: v for n, v in customer.wants.items() if n not in prices}
        )
        self._costs = {issue.name: random.uniform(0, customer.fussiness) for issue in choices}
        """What each step from a wanted value costs, where the customer has no taste of its own."""

    def informed(self, agent: Agent) -> Agent:
        """An agent with this customer's inputs."""
        inputs = dict(self.customer.inputs)
        if all(isinstance(value, str | int) for value in inputs.values()):
            return policy.with_inputs(agent, inputs)
        return agent.with_inputs(**inputs)

    def haggle(
        self, agent: Agent, is_read: bool = False
    ) -> tuple[Conversation, list[tuple[Proposal | str, Answer]]]:
        """The whole conversation with an agent, and each of the customer's messages with its reply.

        An offer that is referred to the owner is declined.
        """
        customer, market = self.customer, self.market
        kind = Conversation if is_read else _Unread
        talk = kind(agent, "customer", market.rounds, market.strategy)
        said: list[tuple[Proposal | str, Answer]] = []
        bid = min(customer.first_bid, customer.most, 1.0)
        for made in range(1, customer.bids + 1):
            message = Proposal(conditions=customer.claims, terms=self.offer_at(bid))
            said.append((message, reply := talk.receive(message)))
            if reply.act == "refer":
                said.append(("(The owner declines.)", reply := talk.decline()))
            if reply.act != "propose" or reply.offer is None:
                break
            best = min([reply.offer, *reply.alternatives], key=self.cost)
            cost, is_last = self.cost(best), made == customer.bids or reply.is_last or reply.is_firm
            bid += customer.step * max(min(cost, customer.most, 1.0) - bid, 0)
            if cost <= customer.most and (is_last or cost <= bid * _NEAR_ENOUGH):
                said.append(("I accept.", talk.receive("accept", terms=best)))
                break
            if is_last:
                break
        return talk, said

    def offer_at(self, share: float | Fraction) -> dict[str, Value]:
        """The terms that the customer wants, at a share of the list price."""
        offer, issues = dict(self.wants), self.terms.issues
        for name, listed in self.listed.items():
            price = issues[name].around(number_of(share) * listed)[0]
            offer[name] = price if issues[name].is_given("low") else max(price, issues[name].low)
        return {name: offer[name] for name in issues}

    def cost(self, offer: Proposal) -> float:
        """What an offer costs the customer, as a share of list: its price, and what it dislikes."""
        untrue = (m for m in offer.assumptions if m[0] != "-" and m not in self.customer.claims)
        if any(untrue):
            return float("inf")
        terms = flattened(offer.terms)
        if len(self.listed) == 1:
            ((name, listed),) = self.listed.items()
            share = float(terms[name]) / float(listed)
        else:
            at_list = {n: self.terms.issues[n].typed(p) for n, p in self.listed.items()}
            share = self.money(terms)[0] / self.money(terms | at_list)[0]
        return share + sum(self._dislike(n, terms[n]) for n in self.wants if n in terms)

    def _dislike(self, name: str, value: Value) -> float:
        issue, wanted = self.terms.issues[name], self.wants[name]
        if value in self.customer.tastes.get(name, {}):
            return self.customer.tastes[name][value]
        if value == wanted:
            return 0.0
        if is_number(issue):
            return _COST_OF_DOUBLING * abs(float(value - wanted)) / (abs(float(wanted)) or 1)
        listed = list(issue.table)
        return self._costs[name] * (
            abs(listed.index(value) - listed.index(wanted)) if listed else 1
        )

    def money(self, offer: Offer) -> tuple[float, float]:
        """The revenue of a deal, and its objective, which is the revenue if there is no other."""
        offer = flattened(offer)
        revenue, objective, _ = self.market.money
        named = dict.fromkeys(filter(None, (revenue, objective)), 1)
        found = figures(self.terms.gate, offer, self.customer.claims, named)
        for name in (name for name in named if given_number(found.get(name)) is None):
            found[name] = self.terms.value(offer, self.heard, name)  # This says what is wrong.
        if revenue:
            taken = float(found[revenue])
        else:
            amounts = (i.name for i in self.terms.profile.requested if is_number(i))
            taken = sum(float(offer[n]) for n in self.listed) * prod(
                float(offer[n]) for n in amounts
            )
        return taken, float(found[objective]) if objective else taken

    def size(self) -> float:
        """The revenue of what the customer wants at the list price, or 0 if that has none."""
        try:
            return abs(self.money(self.offer_at(1))[0])
        except NegologError:
            return 0.0

    def posted(self) -> list[tuple[float, float] | None]:
        """For each posted discount, the money from this customer, or None if it does not buy.

        The shop keeps its rules: where they forbid the discount, it gives the most that they allow.
        """
        found: list[tuple[float, float] | None] = [None] * DISCOUNTS
        for discount in self._legal_discounts():
            sale = self.money(self.offer_at(_SHARES[discount]))
            found[discount:] = [sale] * (DISCOUNTS - discount)
        return found

    def _legal_discounts(self) -> Sequence[int]:
        """The run of discounts that the rules allow, and at which the customer would buy."""

        def is_illegal(discount: int) -> bool:
            return not self.terms.allows(self.offer_at(_SHARES[discount]), self.heard)

        enough = [at for at, share in enumerate(_SHARES) if float(share) <= self.customer.most]
        if enough and is_illegal(enough[0]):
            if not is_illegal(0):
                return []
            # The list price is illegal too, so a cap may be the cause.
            alone = rules_alone(self.terms, self.wants, self.listed, self.heard)
            for name, rules in alone.items():
                enough = [at for at in enough if rules.allows(_SHARES[at] * self.listed[name])]
            enough = list(dropwhile(is_illegal, enough))
        return enough[: bisect_left(enough, True, key=is_illegal)]

    def obstacle(self) -> str | None:
        """The rule that forbids the most that the customer would pay, or None if none does."""
        return self.terms.first_obstacle(self.offer_at(min(self.customer.most, 1.0)), self.heard)


def _random_value(issue: Issue, random: Random) -> Value:
    if issue.table:
        return random.choice(list(issue.table))
    low, high = number_of(issue.low), number_of(issue.high)
    if is_number(issue) and low > 0:
        amount = float(low) * min(float(high / low), _MOST_ORDERED) ** random.random()
    else:
        amount = random.uniform(float(low), float(high))
    return issue.around(min(max(number_of(amount), low), high))[0]


def _random_input(agent: Agent, name: str, random: Random) -> Any:
    declared = agent.inputs.declared[name]
    if isinstance(declared, Input) and (choices := policy.input_choices(agent, name)):
        return random.choice(choices)
    ends: Mapping[int, Any] = dict(enumerate(getattr(declared, "values", ())))
    if isinstance(declared, Input) and len(ends) == 2:
        if declared.kind == "date":
            return str(date.fromordinal(random.randint(ends[0].toordinal(), ends[1].toordinal())))
        if declared.kind == "integer":
            return random.randint(ends[0], ends[1])
        return str(ends[0] + (ends[1] - ends[0]) * random.randint(0, 100) / 100)
    raise agent.spec.vocabulary.inputs[name].error(
        f"`{name}` has no range to draw it from. Give it with `--input {name}=...`, or for each "
        "customer."
    )
