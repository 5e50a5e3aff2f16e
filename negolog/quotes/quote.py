"""An offer as a partner sees it: plain text, which a record keeps and any page can show."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from negolog.errors import NegologError
from negolog.language import symbol, unquoted
from negolog.language.exact import given_number
from negolog.lines import LineName, flattened
from negolog.logic.proposal import Proposal
from negolog.policy.gate import Gate
from negolog.policy.issues import Issue
from negolog.policy.profile import Profile
from negolog.quotes.checks import figures_of
from negolog.quotes.figures import figures
from negolog.quotes.words import SLOT, Words, places_of, rounded, words_of
from negolog.spec import Spec
from negolog.spec.forms import InputTable
from negolog.spec.outline import Outline

_MOST_LINES_SPELT = 5


class Item(NamedTuple):
    """One thing on a quote."""

    name: str
    label: str
    text: str


@dataclass(frozen=True)
class Quote:
    """An offer in a spec's words. It has nothing that the partner may not see."""

    summary: str = ""
    """The whole offer, as part of a sentence."""
    about: list[Item] = field(default_factory=list)
    """The shown inputs, and the figures that no offer changes."""
    terms: list[Item] = field(default_factory=list)
    figures: list[Item] = field(default_factory=list)
    """The figures that depend on the offer, apart from the amount."""
    lines: list[list[Item]] = field(default_factory=list)
    """A row for each line of an order, which starts with the line's name."""
    assumptions: list[Item] = field(default_factory=list)
    conditions: list[Item] = field(default_factory=list)
    claims: list[Item] = field(default_factory=list)
    """What the partner has claimed."""
    total: Item | None = None
    amount: str | None = None
    """The digits of the total, rounded to the cent."""
    currency: str | None = None
    valid_until: str = ""
    held_until: str = ""

    @property
    def sentence(self) -> str:
        """The summary, with the claims that come with the offer."""
        parts = {"provided that": self.assumptions, "stating": self.conditions}
        claims = {
            start: "; ".join(f"\u201c{item.text}\u201d" for item in items)
            for start, items in parts.items()
        }
        return self.summary + "".join(f", {start} {own}" for start, own in claims.items() if own)

    def beside(self, main: "Quote") -> str:
        """The `sentence`, cut down to what differs from another quote's where that is enough."""
        names = [[item.name for item in quote.terms] for quote in (self, main)]
        rest = [(quote.lines, quote.assumptions, quote.conditions) for quote in (self, main)]
        if names[0] != names[1] or rest[0] != rest[1]:
            return self.sentence
        own = (item for item in self.terms if item not in (*main.terms, self.total))
        texts = [item.text if " " in item.text else f"{item.label} {item.text}" for item in own]
        total = f"{self.total.text} in all" if self.total else ""
        return ": ".join(filter(None, [", ".join(texts), total]))

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Quote":
        """The quote of which this is the `jsonable` form."""
        lists = ("about", "terms", "figures", "assumptions", "conditions", "claims")
        parts: dict[str, Any] = {name: [Item(*item) for item in data[name]] for name in lists}
        parts["lines"] = [[Item(*item) for item in line] for line in data["lines"]]
        parts["total"] = data["total"] and Item(*data["total"])
        return cls(**{**data, **parts})


def split(issue: str) -> tuple[str, str]:
    """An issue's name under `issues` and, if it is one of an order's, its line."""
    return (issue.path[0], ".".join(issue.path[1:])) if isinstance(issue, LineName) else (issue, "")


def quote_of(
    spec: Spec, gate: Gate | None, offer: Proposal | None, claims: Iterable[str] = ()
) -> Quote:
    """An offer as a quote or, for None, what is for sale. Without a gate it has no figures.

    `claims` are those of the partner's on which the figures may rest.
    """
    words, terms = words_of(spec), flattened(offer.terms) if offer else {}
    values: dict[str, Any] = {}
    if gate is not None:
        profile = gate.rulebook.profile
        terms = {**profile.defaults, **terms} if terms and profile else terms
        values = _shown_inputs(words, gate) | _shown_figures(words, gate, terms, claims)
    singles = {name: value for name, value in terms.items() if not split(name)[1]}
    items = {
        name: Item(name, words.label(name), words.text(name, value))
        for name, value in (values | singles).items()
        if not isinstance(value, dict)
    }
    amount, total = (values | singles).get(words.amount or ""), None
    if words.amount and given_number(amount) is not None:
        amount = f"{rounded(amount, places_of(words.currency)):f}"
        total = Item(words.amount, words.label(words.amount), words.money(amount))
        items[words.amount] = total
    shown = [
        items[name] for name in words.entries if name in items.keys() - {*singles, words.amount}
    ]
    varying = _varying(spec)

    def stated(part: str) -> list[Item]:
        return [Item(m, "", words.statement(m)) for m in sorted(getattr(offer, part, ()))]

    listed = [goal._replace(label="For") for goal in stated("goals")]
    listed += (items[name] for name in singles)
    return Quote(
        _summary(words, items, listed, terms, total) if offer else "",
        [item for item in shown if item.name not in varying],
        listed,
        [item for item in shown if item.name in varying and offer],
        _lines(words, gate, terms, values),
        stated("assumptions"),
        stated("conditions"),
        [Item(claim, "", words.statement(claim)) for claim in sorted(claims)],
        total,
        amount if total else None,
        words.currency,
    )


def _varying(spec: Spec) -> set[str]:
    """The predicates that depend on the offer."""
    if _varying not in spec.memo:
        spec.memo[_varying] = Outline(spec.vocabulary.hard).following({"deal"})
    found: set[str] = spec.memo[_varying]
    return found


def _shown_inputs(words: Words, gate: Gate) -> dict[str, Any]:
    given = ((name, value) for name, value in gate.inputs.values.items() if words.is_shown(name))
    return {name: cell(value) for name, value in given if not hasattr(value, "rows")}


def cell(value: Any) -> Any:
    """The value of an input or of a table's cell, with any name or string as plain text."""
    return value if hasattr(value, "real") or hasattr(value, "year") else unquoted(value)


def _shown_figures(
    words: Words, gate: Gate, terms: Mapping[str, Any], claims: Iterable[str]
) -> dict[str, Any]:
    spec, profile = gate.rulebook.spec, gate.rulebook.profile
    wanted = {name: arity for name, arity in figures_of(spec).items() if words.is_shown(name)}
    if profile and any(is_outlandish(as_written(profile, n), v) for n, v in terms.items()):
        terms = {}
    try:
        found: dict[str, Any] = figures(gate, terms, claims, wanted)
    except NegologError:  # The offer is then shown without them.
        return {}
    return found


def as_written(declared: Profile, name: str) -> Issue | None:
    """An issue or a line with only the bounds that the spec writes as numbers."""
    return declared.named.get(name) or declared.line(name)


def is_outlandish(issue: Issue | None, value: Any) -> bool:
    """Whether a value lies outside the range of an issue `as_written`."""
    if issue is None or not issue.curve or issue.number(value) is None:
        return False
    return not issue.low <= issue.normalised(value) <= issue.high


def _summary(
    words: Words,
    items: Mapping[str, Item],
    listed: list[Item],
    terms: Mapping[str, Any],
    total: Item | None,
) -> str:
    """The spec's own summary, if it has every value, and any term that it leaves out."""
    slots = set(SLOT.findall(words.summary or ""))
    parts = []
    if words.summary and slots <= items.keys():
        parts.append(SLOT.sub(lambda slot: items[slot[1]].text, words.summary))
    else:
        slots = set()
    priced = [(*split(name), value) for name, value in terms.items() if split(name)[1]]
    if len(priced) <= _MOST_LINES_SPELT:
        parts += (f"{line_name(words, n, line)} at {words.text(n, v)}" for n, line, v in priced)
    else:
        parts.append(f"{len({line for _, line, _ in priced}):,} lines")
    rest = [*listed, total] if total and total not in listed else listed
    for item in (item for item in rest if item.name not in slots):
        is_plain = item.name not in terms and item is not total
        has_unit = words.entry(item.name).unit and not words.entry(item.name).money
        parts.append(item.text if is_plain or has_unit else f"{item.label}: {item.text}")
    return ", ".join(parts)


def line_name(words: Words, issue: str, line: str) -> str:
    """What a line of an order is called."""
    own = words.entries.get(f"{issue}({line})")
    return own.label if own else line


def _lines(
    words: Words, gate: Gate | None, terms: Mapping[str, Any], values: Mapping[str, Any]
) -> list[list[Item]]:
    """For each line: its name, the shown columns of tables, its terms, and its figures."""
    by_line: dict[str, dict[str, Any]] = {}
    for issue in terms or (gate.bounds.declarations.profile.named if gate and gate.bounds else ()):
        name, line = split(issue)
        if line:
            by_line.setdefault(line, {})[name] = terms.get(issue)
    rows = []
    for line, own in by_line.items():
        row = [Item(line, "Item", line_name(words, next(iter(own)), line))]
        row += _cells(words, gate, line) if gate else ()
        for name, value in own.items():
            text = "" if value is None else words.text(name, value)
            row.append(Item(f"{name}.{line}", words.label(name), text))
        for name, figure in values.items():
            if isinstance(figure, dict) and figure:
                text = words.text(name, figure[line]) if line in figure else ""
                row.append(Item(name, words.label(name), text))
        rows.append(row)
    return rows


def _cells(words: Words, gate: Gate, line: str) -> Iterable[Item]:
    """The shown columns of each table, in the one row that a line is the key of."""
    tables = dict(gate.inputs.tables)
    for subject in filter(words.is_shown, words.entries):
        name, _, column = subject.removesuffix(")").partition("(")
        if not isinstance(table := gate.inputs.declared.get(name), InputTable):
            continue
        if at := [own.name for own in table.columns].index(column):
            rows = tables[name].having(0, line) or tables[name].having(0, symbol(line))
            text = words.text(subject, cell(rows[0][at])) if len(rows) == 1 else ""
            yield Item(subject, words.label(subject), text)
