"""Simulated customers: the built-in kinds, and those that a user lists in a table.

The bids of `classified` follow CraigslistBargain (He, Chen, Balakrishnan and Liang, "Decoupling
Strategy and Generation in Negotiation Dialogues"). Every other number here is an assumption.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from math import isfinite
from random import Random
from typing import Any

from negolog.agent import Agent
from negolog.errors import NegologError, SpecError, excerpt
from negolog.files import PathLike
from negolog.inputs.tables import read_table
from negolog.language import unquoted
from negolog.protocols.conversation import policy
from negolog.spec.forms import Input, InputTable, Word

Range = tuple[float, float]
_LIMITS = {
    "most": (0, 10),
    "first_bid": (0, 10),
    "bids": (1, 1000),
    "step": (0, 1),
    "fussiness": (0, 10),
}
"""The numbers that describe a customer, each with its least and greatest value."""
_ABSENT = "-987654321"
"""What an empty cell is read as. It fits a column of any of the types below, or of text."""
_READ_AS = {"integer": "integer", "decimal": "decimal", "real": "decimal"}


@dataclass(frozen=True)
class Customer:
    """Someone who haggles with a seller, and may walk away. A share is of the list price."""

    most: float
    """The greatest share that it would pay, on the terms that it wants."""
    first_bid: float
    """The share that it bids first, or `most` if that is less."""
    bids: int = 3
    """After this many bids it takes the best offer that it can afford, or leaves."""
    step: float = 0.5
    """Each raise closes this part of the gap to the seller's offer."""
    fussiness: float = 0.08
    """Each step from a value that it wants costs it a random share, up to this one."""
    kind: str = "customer"
    wants: Mapping[str, Any] = field(default_factory=dict)
    """Its values for issues other than prices. Those left out are random."""
    tastes: Mapping[str, Mapping[Any, float]] = field(default_factory=dict)
    """By issue and value, the share that having it costs, in place of a random one."""
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """The agent's inputs for this customer. Those that the agent still lacks are random."""
    claims: tuple[str, ...] = ()
    """What it says of itself with each bid."""

    def __post_init__(self) -> None:
        for name in _LIMITS:
            _check(name, getattr(self, name))


@dataclass(frozen=True)
class Kind:
    """A kind of customer: a range for each number of `Customer`, from which it is drawn evenly."""

    name: str
    most: Range
    first_bid: Range
    bids: tuple[int, int] = (1, 3)
    step: Range = (0.3, 0.7)
    fussiness: Range = (0.08, 0.08)

    def __post_init__(self) -> None:
        for name in _LIMITS:
            ends = getattr(self, name)
            if not isinstance(ends, tuple | list) or len(ends) != 2:
                raise NegologError(f"`{name}` of a kind is a pair: its least and its greatest.")
            if _check(name, ends[0]) > _check(name, ends[1]):
                raise NegologError(f"`{name}` goes from a lower number to a higher.")

    def __call__(self, random: Random) -> Customer:
        return Customer(
            random.uniform(*self.most),
            random.uniform(*self.first_bid),
            random.randint(int(self.bids[0]), int(self.bids[1])),
            random.uniform(*self.step),
            random.uniform(*self.fussiness),
            self.name,
        )


def _check(name: str, value: Any) -> Any:
    low, high = _LIMITS[name]
    is_number = isinstance(value, int | float) and isfinite(value)
    if not is_number or not low <= value <= high or (name == "bids" and value % 1):
        hint = " It is a share of the list price: for 85%, write 0.85." * (high == 10)
        raise NegologError(
            f"a customer's `{name}` is a {'whole ' * (name == 'bids')}number from {low} to {high}, "
            f"not {excerpt(repr(value))}.{hint}"
        )
    return value


KINDS = {
    kind.name: kind
    for kind in (
        Kind("classified", most=(0.72, 1.05), first_bid=(0.5, 0.9)),
        Kind("professional", (0.72, 1.0), (0.55, 0.8), bids=(3, 6), step=(0.2, 0.5)),
        Kind("walk_in", (0.88, 1.0), (0.86, 1.0), bids=(1, 2)),
        Kind("hardball", (0.9, 1.1), (0.55, 0.8), bids=(10, 10), step=(0, 0.01)),
    )
}
NUMBERS = tuple(_LIMITS)


def read_customers(path: PathLike, agent: Agent) -> list[Customer]:
    """The customers in a CSV, Excel or JSON table, one a row.

    `most` and `first_bid` are required. The other numbers and `kind` may have columns, and so may
    any single input of the agent's and any issue.
    """
    types = policy.types_with(agent, "")
    inputs = [name for name, kind in types["inputs"].items() if kind not in policy.NOT_SINGLE]
    issues = [name for name in types["issues"] if name not in (*inputs, *NUMBERS, "kind")]
    defaults = {own.name: own.default for own in fields(Customer)}
    columns = [Input("most", "decimal"), Input("first_bid", "decimal")]
    columns += [
        Input(name, "integer" if name == "bids" else "decimal", default=Word(str(defaults[name])))
        for name in NUMBERS[2:]
    ]
    columns.append(Input("kind", "text", default=Word(Customer.kind)))
    taken = {column.name for column in columns}
    for name in (name for name in (*inputs, *issues) if name not in taken):
        kind = _READ_AS.get(types["inputs"].get(name) or types["issues"][name] or "", "text")
        columns.append(Input(name, kind, default=Word(_ABSENT)))
    rows = read_table(InputTable("customers", tuple(columns)), path, False, agent.limits).rows
    if not rows:
        raise SpecError("there are no customers in it. Add a row for each.", str(path))
    found = []
    for place, row in enumerate(rows, 1):
        cells = {column.name: unquoted(cell) for column, cell in zip(columns, row, strict=True)}
        given = {name: text for name, text in cells.items() if text.removesuffix(".0") != _ABSENT}
        numbers: dict[str, Any] = {name: float(cells[name]) for name in NUMBERS}
        numbers["bids"] = int(cells["bids"])
        try:
            customer = Customer(
                **numbers,
                kind=cells["kind"],
                wants={name: given[name] for name in issues if name in given},
                inputs={name: given[name] for name in inputs if name in given.keys() - taken},
            )
        except NegologError as error:
            raise SpecError(f"customer {place}: {error.problem}", str(path)) from None
        found.append(customer)
    return found
