"""The words of a `quote` section, and values written in them. Babel does numbers and dates."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from decimal import Decimal, localcontext
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from zoneinfo import ZoneInfo

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt, suggestion
from negolog.language import Function, parse_literal, unquoted
from negolog.language.exact import given_number
from negolog.spec import Spec, Statement
from negolog.spec.forms import Label, Setting

if TYPE_CHECKING:
    from babel import Locale

SLOT = re.compile(r"\{(\w+)\}")
"""A place for a value in the summary or in a public reason."""

_SETTINGS = ("vendor", "currency", "locale", "timezone", "summary", "amount")
_FLAGS, _TEXTS = ("money", "percent", "shown"), ("unit", "plural")
_FIGURE_PLACES, _SHARE_PLACES, _DIGITS = 4, 3, 2000


class Entry(NamedTuple):
    """How one issue, input, column, figure, value, claim or goal is put to a partner."""

    label: str
    money: bool = False
    percent: bool = False
    shown: bool = False
    unit: str = ""
    plural: str = ""


@dataclass(frozen=True, eq=False)
class Words:
    """A spec's `quote` section. Whatever it has no words for is made readable from its name."""

    vendor: str
    currency: str | None = None
    locale: str = "en_US"
    timezone: str = "UTC"
    summary: str | None = None
    amount: str | None = None
    """The figure that says what a deal comes to."""
    entries: Mapping[str, Entry] = field(default_factory=dict)
    """By subject, as in `price`, `pay(net30)` or `price_list(list)`."""
    sources: Mapping[str, Statement] = field(default_factory=dict)
    """The statement of each entry and, under its word and a space, of each setting."""

    def entry(self, name: str) -> Entry:
        """The entry for a name, or one with a label that is made from the name."""
        return self.entries.get(name) or Entry(readable(name))

    def label(self, name: str) -> str:
        """The label of an issue, an input or a figure."""
        return self.entry(name).label

    def is_shown(self, name: str) -> bool:
        """Whether the partner may see an input, a column or a figure."""
        return name in self.entries and self.entries[name].shown

    def has_words_for(self, member: str) -> bool:
        """Whether the section has a label for a claim or a goal."""
        return _key(parse_literal(member)) in self.entries

    def statement(self, member: str) -> str:
        """A claim or a goal in words."""
        if own := self.entries.get(_key(tree := parse_literal(member))):
            return own.label
        if tree.negative:
            return f"Not so: {self.statement(member[1:])}"
        arguments = ", ".join(unquoted(term).replace("_", " ") for term in tree.arguments)
        return readable(tree.name) + f": {arguments}" * bool(arguments)

    def text(self, name: str, value: Any) -> str:
        """A value of an issue, an input, a column or a figure, with its unit."""
        entry = self.entry(name)
        if own := self.entries.get(f"{name}({value})"):
            return own.label
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, str):
            return readable(value)
        if isinstance(value, date):
            return self.day(value)
        unit = entry.plural if entry.plural and value != 1 else entry.unit
        return f"{self.number(value, entry)} {unit}".rstrip()

    def number(self, value: Any, entry: Entry = Entry("")) -> str:  # noqa: B008
        """A number with no unit. A decimal keeps all its digits, and a fraction is rounded."""
        currency = self.currency if entry.money else None
        if not isinstance(value, int | float | Decimal):
            places = _SHARE_PLACES if entry.percent else _FIGURE_PLACES
            value = rounded(value, places_of(currency) if currency and abs(value) >= 1 else places)
        return _formatted(str(value), self._locale, currency, entry.percent)

    def money(self, value: Any, currency: str | None = None) -> str:
        """An amount to the cent, in this currency unless another is given."""
        currency = currency or self.currency
        return _formatted(str(rounded(value, places_of(currency))), self._locale, currency, False)

    def day(self, value: date) -> str:
        """A date in the locale's long form."""
        from babel.dates import format_date

        return format_date(value, "long", self._locale)

    def moment(self, seconds: float, length: str = "long") -> str:
        """A Unix time, as a date of the given length and a time in the spec's time zone."""
        from babel.dates import format_date, format_time

        when = datetime.fromtimestamp(seconds, self.zone)
        clock = format_time(when, "short", self.zone, self._locale).replace("\u202f", " ")
        return f"{format_date(when, length, self._locale)}, {clock} {when.tzname()}"

    def typed(self, value: Any) -> str:
        """A value as a person would type it into a form."""
        from babel.numbers import get_decimal_symbol

        if isinstance(value, str | date):
            return str(value)
        return f"{Decimal(str(value)):f}".replace(".", get_decimal_symbol(self._locale))

    def read_number(self, text: str) -> Decimal | None:
        """The number that a person typed, with the decimals as typed, or None if it is unclear."""
        from babel.numbers import NumberFormatError, parse_decimal

        for sign in (self.currency or "", self.symbol):
            text = text.strip().removeprefix(sign).removesuffix(sign)
        if len(text := text.strip()) > 60 or not re.fullmatch(r"[-+]?[\d\s.,'\u2019]+", text):
            return None
        try:
            return parse_decimal(text, self._locale, strict=True)
        except (NumberFormatError, ArithmeticError):
            return None

    @cached_property
    def symbol(self) -> str:
        """The sign of the currency. With no currency, people still type a dollar sign."""
        from babel.numbers import get_currency_symbol

        return get_currency_symbol(self.currency, self._locale) if self.currency else "$"

    @cached_property
    def zone(self) -> tzinfo:
        """The time zone in which times are shown."""
        return UTC if self.timezone == "UTC" else ZoneInfo(self.timezone)

    @cached_property
    def _locale(self) -> Locale:
        from babel import Locale

        return Locale.parse(self.locale.replace("-", "_"))


def readable(name: str) -> str:
    """A name from the logic as words. Any other text is left as it is.

    >>> readable("credit_hold"), readable("net30"), readable("S-0145")
    ('Credit hold', 'Net 30', 'S-0145')
    """
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]*", name):
        return name
    spaced = re.sub(r"(?<=[a-z]{2})(?=\d)|_+", " ", name).strip()
    return spaced[0].upper() + spaced[1:]


def rounded(value: Any, places: int) -> Decimal:
    """An exact number rounded to some decimal places, with a half rounded away from 0.

    >>> rounded(Decimal("0.125"), 2), rounded(-2, 2)
    (Decimal('0.13'), Decimal('-2.00'))
    """
    number: Any = given_number(value)
    assert number is not None
    units = (2 * abs(number) * 10**places + 1) // 2
    return Decimal(f"{-units if number < 0 else units}e-{places}")


def places_of(currency: str | None) -> int:
    """The number of decimals in an amount of a currency."""
    from babel.numbers import get_currency_precision

    return get_currency_precision(currency) if currency else 2


@lru_cache(4096)
def _formatted(digits: str, locale: Locale, currency: str | None, is_share: bool) -> str:
    from babel import numbers

    number, options = Decimal(digits), dict[str, Any](locale=locale, decimal_quantization=False)
    with localcontext(prec=_DIGITS):
        if currency:
            return numbers.format_currency(number, currency, **options)
        if is_share:
            return numbers.format_percent(number, **options)
        places = max(0, -int(number.as_tuple().exponent))
        return numbers.format_decimal(number, f"#,##0.{'0' * places}".rstrip("."), **options)


def words_of(spec: Spec) -> Words:
    """Read a spec's `quote` section. A later statement for a subject replaces an earlier one."""
    if Words not in spec.memo:
        settings, entries, sources = {"vendor": readable(spec.name)}, {}, {}
        for statement in spec.section("quote"):
            if isinstance(tree := statement.tree, Label):
                subject = _key(tree.subject)
                entries[subject], sources[subject] = _entry(statement), statement
            else:
                settings[tree.word], sources[f"{tree.word} "] = _setting(statement), statement
        if amount := settings.get("amount"):
            entries[amount] = entries.get(amount, Entry("Total"))._replace(money=True, shown=True)
            sources.setdefault(amount, sources["amount "])
        for name in (name for name, entry in entries.items() if entry.money):
            if "currency" not in settings:
                raise sources[name].error('money needs a currency. Add `currency "USD".`')
        spec.memo[Words] = Words(**settings, entries=entries, sources=sources)
    found: Words = spec.memo[Words]
    return found


def _key(subject: Function) -> str:
    """A subject as it is looked up. A value is the same with quotes or without."""
    arguments = ",".join(map(unquoted, subject.arguments))
    return "-" * subject.negative + subject.name + f"({arguments})" * bool(arguments)


def _entry(statement: Statement) -> Entry:
    found: dict[str, Any] = {}
    for word, value in statement.tree.attributes:
        if word not in (known := _FLAGS + _TEXTS):
            hint = suggestion(word, known) or f" After a label come {', '.join(known)}."
            raise statement.error(f"`{excerpt(word)}` says nothing of a label.{hint}")
        if (value is None) != (word in _FLAGS):
            example = f'{word} "seat"' if word in _TEXTS else word
            raise statement.error(f"write this as `{example}`.")
        found[word] = True if value is None else value.text
    return Entry(statement.tree.text, **found)


def _setting(statement: Statement) -> str:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import is_currency

    setting: Setting = statement.tree
    assert setting.value is not None
    word, text = setting.word, setting.value.text
    if word not in _SETTINGS:
        hint = suggestion(word, _SETTINGS) or f" They are {', '.join(_SETTINGS)}."
        raise statement.error(f"`{excerpt(word)}` is no setting of a quote.{hint}")
    try:
        if word == "locale":
            Locale.parse(text.replace("-", "_"))
        elif word == "timezone":
            ZoneInfo(text)
        elif word == "currency" and not is_currency(text := text.upper()):
            raise NegologError(text)
    except (ValueError, OSError, KeyError, UnknownLocaleError, NegologError):
        example = {"locale": "en_GB", "timezone": "Europe/Paris", "currency": "USD"}[word]
        problem = f'`{excerpt(text)}` is no {word}. Write one as `{word} "{example}".`'
        raise statement.error(problem) from None
    return text
