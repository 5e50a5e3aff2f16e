"""The form in which a partner makes an offer: its fields, and reading what was typed into them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from starlette.datastructures import ImmutableMultiDict

from negolog.language import complements
from negolog.lines import flattened
from negolog.logic.proposal import Proposal
from negolog.protocols.conversation import Conversation, policy
from negolog.protocols.conversation.policy import Issue
from negolog.protocols.conversation.state import as_proposal
from negolog.quotes.quote import Quote, as_written, is_outlandish, split
from negolog.quotes.words import Words, words_of

_MOST_UNLABELLED = 20


@dataclass
class Field:
    """One issue's place in the form."""

    label: str
    kind: str
    choices: list[tuple[str, str]]
    sign: str
    unit: str
    is_line: bool
    value: str
    problem: str = ""


@dataclass
class BidForm:
    """A conversation's form, as the partner last sent it or has just filled it in."""

    words: Words
    issues: Mapping[str, Issue]
    fields: dict[str, Field]
    goals: list[str]
    claims: list[str]
    """The claims that can be ticked."""
    retractable: frozenset[str]
    """The claims in force that are denied by sending them unticked."""
    ticked: set[str] = field(default_factory=set)
    problem: str = ""

    @classmethod
    def of(cls, talk: Conversation) -> "BidForm":
        """The form with the partner's own last values, never with the desk's."""
        agent, last = talk.agent, last_bid(talk)
        words = words_of(agent.spec)
        issues, fields, own = {}, {}, flattened(last.terms) if last else {}
        listed_texts = _listed_texts(talk.quote(None))
        for name, issue in (agent.terms.issues if agent.has_issues else {}).items():
            # A bound that comes from an input is secret, so the form must not check it.
            issues[name] = as_written(agent.declared_profile, name) or issue
            value = own[name] if name in own else _first_value(words, issue, listed_texts)
            fields[name] = _field(words, issue, value)
        known = agent.knowledge.hypotheses if agent.spec.section("hypotheses") else frozenset()
        listed = sorted(known)[:_MOST_UNLABELLED]
        if talk.has_words:
            listed = sorted(filter(words.has_words_for, known))
        assumed = talk.standing.assumptions if talk.standing else frozenset()
        further = sorted(assumed | talk.claims) + sorted(complements(assumed - talk.claims))
        claims = list(dict.fromkeys([*listed, *further]))
        ticked = {*talk.claims, *(last.goals if last else ())}
        goals = policy.goals(agent)
        return cls(words, issues, fields, goals, claims, talk.claims & set(known), ticked)

    @property
    def has_problems(self) -> bool:
        """Whether something has to be corrected before the offer can be sent."""
        return bool(self.problem or any(own.problem for own in self.fields.values()))

    def read(self, form: ImmutableMultiDict[str, Any]) -> Proposal | None:
        """Take what was typed, and give the offer that it makes, or None after noting why not."""
        terms = {}
        for name, own in self.fields.items():
            own.value = str(form.get(f"term:{name}", "")).strip()
            try:
                terms[name] = _value(self.words, self.issues[name], own.value)
            except ValueError as error:
                own.problem = str(error)
        goals = set(form.getlist("goal")).intersection(self.goals)
        claims = set(form.getlist("claim")).intersection(self.claims)
        self.ticked = goals | claims
        if claims & complements(claims):
            self.problem = "Two of the statements that you ticked contradict each other."
        elif not (self.fields or goals):
            self.problem = "Tick what you would like."
        if self.has_problems:
            return None
        return Proposal(goals, (), claims | complements(self.retractable - claims), terms)


def last_bid(talk: Conversation) -> Proposal | None:
    """The partner's latest offer."""
    return as_proposal(next(reversed(talk.state.offers_by(talk.partner)), None))


def _field(words: Words, issue: Issue, value: Any) -> Field:
    name, line = split(issue.name)
    entry = words.entry(name)
    # The order of the values in the spec could show which the agent prefers.
    values = sorted(issue.table, key=lambda value: (isinstance(value, str), value))
    choices = [(str(value), words.text(name, value)) for value in values]
    sign = words.symbol if entry.money else ""
    unit = entry.plural or entry.unit
    unit = "" if unit == entry.label.lower() else unit
    if _shift(words, issue):
        unit = f"% {unit}".rstrip()
        value = value and Decimal(str(value)).scaleb(_shift(words, issue))
    typed = "" if value is None else words.typed(value)
    return Field(entry.label, issue.kind, choices, sign, unit, bool(line), typed)


def _shift(words: Words, issue: Issue) -> int:
    """How far the decimal point moves in the form: a share is typed as the percentage shown."""
    return 2 if issue.curve and words.entry(split(issue.name)[0]).percent else 0


def _listed_texts(for_sale: Quote) -> dict[str, list[str]]:
    """What the partner is shown of each line and, under "", of the whole."""
    by_line = {line[0].name: [cell.text for cell in line] for line in for_sale.lines}
    return by_line | {"": [item.text for item in for_sale.about]}


def _first_value(words: Words, issue: Issue, listed_texts: Mapping[str, list[str]]) -> Any:
    """What a field starts with: a default, or the list price if the partner is shown that."""
    if issue.curve and not issue.requested:
        (name, line), end = split(issue.name), issue.high if issue.rising else issue.low
        if words.text(name, end) in listed_texts.get(line, ()):
            return end
    return issue.default


def _value(words: Words, issue: Issue, text: str) -> Any:
    """An issue's value from what was typed, or a `ValueError` in words for the partner."""
    name = split(issue.name)[0]
    if not issue.curve:
        if not issue.holds(value := issue.normalised(text)):
            raise ValueError("Choose one.")
        return value
    if issue.kind == "date":
        try:
            return date.fromisoformat(text)
        except ValueError:
            raise ValueError("Enter a date.") from None
    places = issue.places - (shift := _shift(words, issue))
    is_whole = issue.kind == "integer" or shift
    example = "12" if is_whole else words.typed(71.5) + "0" * (places > 1)
    if (number := words.read_number(text.removesuffix("%") if shift else text)) is None:
        raise ValueError(f"Enter a number, such as {example}.")
    if issue.step and -int(number.as_tuple().exponent) > max(places, 0):
        most = f"at most {places} decimal place{'s' * (places > 1)}"
        raise ValueError(f"Use {most}." if places > 0 else "Enter a whole number.")
    number = number.scaleb(-shift)
    if is_outlandish(issue, number):
        is_under = number < issue.low
        if issue.requested or is_under == issue.rising:  # A bid that is too generous is no slip.
            end = words.number(issue.low if is_under else issue.high, words.entry(name))
            raise ValueError(f"Enter {end} or {'more' if is_under else 'less'}.")
    return issue.normalised(number)
