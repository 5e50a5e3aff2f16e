"""The inputs that an agent has been given, and the facts that rules see of them."""

from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import filterfalse
from typing import Any, NamedTuple

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt, suggestion
from negolog.inputs.tables import Row, Rows, read_table
from negolog.inputs.values import Given, typed
from negolog.language import Function, Term, spell, symbol, unquoted
from negolog.language.exact import is_native
from negolog.limits import LARGEST_INTEGER, Limits
from negolog.spec import Spec
from negolog.spec.forms import Input, InputTable
from negolog.spec.slips import meant_value, plainly
from negolog.spec.types import Place
from negolog.spec.vocabulary import Vocabulary, columns_of, predicate_of

_SAMPLES: dict[str, Term] = {"decimal": Decimal("0.5"), "date": date(2000, 1, 1), "integer": 0}


@dataclass(frozen=True, eq=False)
class Inputs:
    """Typed values and tables by name, for the inputs that a spec declares."""

    spec: Spec
    given: Mapping[str, Any] = field(default_factory=dict)
    has_defaults: bool = True
    """False in a proof, which leaves open all that is not given."""
    day: date | None = None
    """The value of an input whose default is `today`. If None, the clock is read at first use."""

    @property
    def known_to_pr(self) -> list[str]:
        """The names of the inputs that `pr` or `pa` use, or that `public` lists."""
        return self.spec.vocabulary.known_inputs

    @property
    def declared(self) -> Mapping[str, Input | InputTable]:
        """Each input, by name."""
        return _declarations(self.spec).inputs

    def adding(self, more: Mapping[str, object], limits: Limits) -> "Inputs":
        """A copy with more values, each of which has been checked."""
        given, own = dict(self.given), _declarations(self.spec)
        for name, value in more.items():
            if (declared := own.inputs.get(name)) is None:
                known = ", ".join(self.declared) or "none: declare them under `declare inputs:`"
                hint = suggestion(name, self.declared) or f" Its inputs are {known}."
                raise NegologError(
                    f"`{excerpt(name)}` is not an input of {self.spec.name}.{hint}", self.spec.path
                )
            if isinstance(declared, InputTable):
                given[name] = read_table(declared, value, name in own.keyed.values(), limits)
                self._refuse_repeats(name, given[name])
                self._refuse_near_misses(declared, given[name])
            else:
                given[name] = typed(own.singles[name], value)
        found = Inputs(self.spec, given)
        for name, table_name in own.keyed.items():
            table, value = given.get(table_name), found.values.get(name)
            if table and value is not None and not table.having(0, value):
                hint = suggestion(str(value), map(str, table.index(0)))
                raise NegologError(
                    f"`{name}` is `{excerpt(str(value))}`, which is not in `{table_name}`.{hint}"
                )
        return found

    def _refuse_repeats(self, name: str, table: Rows) -> None:
        """Equal rows are one fact, so a total would count them once."""
        if name in self.spec.vocabulary.counted:
            for row, count in Counter(table.rows).most_common(1):
                if count > 1:
                    raise NegologError(
                        f"`{name}` has the row `{excerpt(', '.join(map(unquoted, row)))}` {count} "
                        "times, and rules that add it up would count it once. Declare a column "
                        "that tells the rows apart, or remove the repeats.",
                        table.path,
                    )

    def _refuse_near_misses(self, declared: InputTable, table: Rows) -> None:
        """Refuse a constant in the rules that a column of text has only in another spelling."""
        words, own = self.spec.vocabulary, predicate_of(declared)
        keys = [name for name, table in _declarations(self.spec).keyed.items() if table == own.name]
        for at, column in enumerate(declared.columns if own not in words.optional else ()):
            places = [(*own, at), *((name, 1, 0) for name in keys if at == 0)]
            written = {t: w[0] for place in places for t, w in words.places.values(place).items()}
            for term, where in written.items() if column.kind == "text" else ():
                cells = table.index(at)
                if unquoted(term) in cells and not isinstance(term, Decimal | date):
                    continue
                unused = [c for c in cells if c not in written and symbol(str(c)) not in written]
                alike = (cell for cell in unused if plainly(cell) == plainly(term))
                if (meant := next(alike, None) or meant_value(unquoted(term), unused)) is not None:
                    raise where.statement.error(
                        f"`{excerpt(spell(term))}` is not in the column `{column.name}` of "
                        f"`{own.name}`, so this rule would not work. "
                        f"Did you mean `{spell(meant)}`? If not, add `#optional {own}.`",
                        where.at,
                    )

    @cached_property
    def values(self) -> dict[str, Any]:
        """What is given, with the defaults for the rest."""
        if not self.has_defaults:
            return dict(self.given)
        own = _declarations(self.spec)
        found = dict(own.defaults)
        for name in self.spec.vocabulary.clock_inputs - self.given.keys():
            found[name] = typed(own.singles[name], self.day or today())
        found.update(self.given)
        return found

    @property
    def lacking(self) -> list[str]:
        """The required inputs that have not been given."""
        return list(filterfalse(self.values.__contains__, self.declared))

    @cached_property
    def approvals(self) -> frozenset[str]:
        """The approvals that have not been given."""
        singles = _declarations(self.spec).singles
        return frozenset(n for n in singles if singles[n].kind == "approval" and not self.values[n])

    def require(self) -> None:
        """Refuse a question while a required input is missing."""
        if names := self.lacking:
            raise self.spec.vocabulary.inputs[names[0]].error(
                f"{self.spec.name} needs the input{'s' * bool(names[1:])} "
                f"{', '.join(f'`{name}`' for name in names)}. Give {'them' if names[1:] else 'it'} "
                f"with `with_inputs({names[0]}=...)`, or `--input {names[0]}=...`.",
                missing=names[0],
            )

    @cached_property
    def tables(self) -> tuple[tuple[str, Rows], ...]:
        """The tables that have been given, by name."""
        return tuple([pair for pair in self.given.items() if type(pair[1]) is Rows])

    @property
    def singles(self) -> dict[str, Given]:
        """The other inputs that have values."""
        return {name: value for name, value in self.values.items() if type(value) is not Rows}

    def joined_with(self, place: Place) -> Iterator[Given]:
        """The values that inputs may bring to a place, whether or not single ones are given."""
        words = self.spec.vocabulary
        for statement, column in words.joined_inputs.get(words.places.group(place), ()):
            own = statement.tree
            name = own.values[0] if getattr(own, "kind", "") == "in" else own.name
            if isinstance(given := self.values.get(name), Rows):
                yield from given.index(own.columns.index(column) if name == own.name else 0)
            elif column.kind == "one of":
                yield from column.values
            elif name in self.given:
                yield self.given[name]
            else:
                raise statement.error(
                    f"commitments compare a partner's name with `{own.name}`, so a proof needs it. "
                    "Give it with `with_inputs`, or `--input`."
                )

    def facts(self, names: Container[str]) -> list[Function]:
        """Some of the inputs that have values, as facts."""
        found = []
        for name, value in ((n, value) for n, value in self.values.items() if n in names):
            if isinstance(value, bool):
                found.append(Function(name, negative=not value))
            else:
                rows = dict.fromkeys(value.rows) if isinstance(value, Rows) else [(value,)]
                found += [self.fact(name, row) for row in rows]
        return found

    def fact(self, name: str, row: Row) -> Function:
        """An input's values as a fact."""
        words, places = self.spec.vocabulary, ((name, len(row), n) for n in range(len(row)))
        return Function(
            name, tuple(as_term(*pair, words) for pair in zip(row, places, strict=True))
        )

    @cached_property
    def samples(self) -> list[Function]:
        """One sample fact for each input, which shows its declared types and no real value."""
        typed_ = ((n, columns_of(own, self.spec)) for n, own in self.declared.items())
        return [Function(name, tuple(map(_sample, columns))) for name, columns in typed_]

    def as_json(self, tables: bool = True, only: Collection[str] | None = None) -> dict[str, Any]:
        """What was given, as `with_inputs` takes it."""

        def plain(value: Given) -> Any:
            return value if isinstance(value, int) else unquoted(value)

        found: dict[str, Any] = {}
        for name, value in self.given.items():
            if only is not None and name not in only:
                continue
            if not isinstance(value, Rows):
                found[name] = plain(value)
            elif tables:
                columns = [column.name for column in columns_of(self.declared[name], self.spec)]
                found[name] = [
                    dict(zip(columns, map(plain, row), strict=True)) for row in value.rows
                ]
        return found


class _Declarations(NamedTuple):
    """What a spec says of its inputs, whatever their values."""

    inputs: dict[str, Input | InputTable]
    singles: dict[str, Input]
    """The type of each input that is no table."""
    keyed: dict[str, str]
    """For each input that is `in` a table, that table's name."""
    defaults: dict[str, Given]
    """The defaults, but for those that read the clock."""


def _declarations(spec: Spec) -> _Declarations:
    if (found := spec.memo.get(_Declarations)) is None:
        inputs = {statement.tree.name: statement.tree for statement in spec.section("inputs")}
        found = _Declarations(inputs, {}, {}, {})
        for name, own in inputs.items():
            if isinstance(own, InputTable):
                continue
            found.singles[name] = columns_of(own, spec)[0]
            if own.kind == "in":
                found.keyed[name] = str(own.values[0])
            if own.default and not own.reads_clock:
                found.defaults[name] = typed(found.singles[name], own.default.text)
            elif own.kind == "approval":
                found.defaults[name] = False
        spec.memo[_Declarations] = found
    return found


def today() -> date:
    """The date by this machine's clock."""
    return date.today()


def as_term(value: Given, place: Place, words: Vocabulary) -> Term:
    """A value as a term. Text is quoted, unless rules compare it with a bare name or a deal."""
    if isinstance(value, bool):
        return Function(str(value).lower())
    return words.text_term(value, place) if isinstance(value, str) else value


def _sample(column: Input) -> Term:
    if column.kind == "integer" and not all(map(is_native, column.values)):
        return LARGEST_INTEGER + 1
    return column.values[0] if column.kind == "one of" else _SAMPLES.get(column.kind, "")
