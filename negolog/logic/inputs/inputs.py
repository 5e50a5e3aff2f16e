"""The inputs that an agent has been given, and the facts that rules see of them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from negolog.engines.caching import cached_property
from negolog.errors import NegologError, excerpt, suggestion
from negolog.limits import LARGEST_INTEGER, Limits
from negolog.logic.inputs.tables import Row, Rows, read_table
from negolog.logic.inputs.values import Given, typed
from negolog.spec import Spec, Statement
from negolog.spec.forms import Input, InputTable
from negolog.spec.syntax import Rule, uses
from negolog.spec.vocabulary import columns_of
from negolog.terms import Function, Term, Variable, is_ground, symbol, unquoted
from negolog.terms.exact import is_native

_SAMPLES: dict[str, Term] = {"decimal": Decimal("0.5"), "date": date(2000, 1, 1), "integer": 0}


@dataclass(frozen=True, eq=False)
class Inputs:
    """Typed values and tables by name, for the inputs that a spec declares."""

    spec: Spec
    given: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def declared(self) -> dict[str, Input | InputTable]:
        """Each input, by name."""
        return {statement.tree.name: statement.tree for statement in self.spec.section("inputs")}

    def adding(self, more: Mapping[str, object], limits: Limits) -> "Inputs":
        """A copy with more values, each of which has been checked."""
        given = dict(self.given)
        keyed = {own.values[0] for own in self._scalars.values() if own.kind == "in"}
        for name, value in more.items():
            if (declared := self.declared.get(name)) is None:
                known = ", ".join(self.declared) or "none: declare them under `declare inputs:`"
                hint = suggestion(name, self.declared) or f" Its inputs are {known}."
                raise NegologError(
                    f"`{excerpt(name)}` is not an input of {self.spec.name}.{hint}", self.spec.path
                )
            if isinstance(declared, InputTable):
                given[name] = read_table(declared, value, name in keyed, limits)
                self._refuse_repeats(name, given[name])
            else:
                given[name] = typed(columns_of(declared, self.spec)[0], value)
        found = Inputs(self.spec, given)
        for name, own in self._scalars.items():
            table = given.get(str(own.values[0])) if own.kind == "in" else None
            if table and name in found.values and not table.having(0, value := found.values[name]):
                hint = suggestion(str(value), map(str, table.index(0)))
                raise NegologError(
                    f"`{name}` is `{excerpt(str(value))}`, which is not in `{own.values[0]}`.{hint}"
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

    @cached_property
    def values(self) -> dict[str, Any]:
        """What is given, with the defaults for the rest."""
        defaults = {
            name: typed(columns_of(own, self.spec)[0], own.default.text) if own.default else False
            for name, own in self._scalars.items()
            if own.default or own.kind == "approval"
        }
        return defaults | dict(self.given)

    @cached_property
    def lacking(self) -> list[str]:
        """The required inputs that have not been given."""
        return [name for name in self.declared if name not in self.values]

    @cached_property
    def approvals(self) -> frozenset[str]:
        """The approvals that have not been given."""
        return frozenset(
            n for n, own in self._scalars.items() if own.kind == "approval" and not self.values[n]
        )

    def require(self) -> None:
        """Refuse a question while a required input is missing."""
        if names := self.lacking:
            raise self.spec.vocabulary.inputs[names[0]].error(
                f"{self.spec.name} needs the input{'s' * bool(names[1:])} "
                f"{', '.join(f'`{name}`' for name in names)}. Give {'them' if names[1:] else 'it'} "
                f"with `with_inputs({names[0]}=...)`, or `--input {names[0]}=...`.",
                missing=names[0],
            )

    def facts(
        self,
        rules: Sequence[Statement],
        whole: Collection[str] = (),
        defaults: bool = True,
        among: Mapping[str, list[Given]] = {},
    ) -> list[Function]:
        """The input facts that some rules can match, with every row of those named in `whole`.

        `among` has the values that an input which is not given may take, to narrow the rows by.
        """
        values = self.values if defaults else self.given
        atoms = [
            (atom, s.tree)
            for s in rules
            if self.declared
            for atom, _ in uses(s.tree)
            if atom.name in self.declared
        ]
        found, possible = [], {name: [value] for name, value in values.items()} | dict(among)
        for name in dict.fromkeys([*(atom.name for atom, _ in atoms), *whole]):
            if (value := values.get(name)) is None:
                continue
            if isinstance(value, bool):
                found.append(Function(name, negative=not value))
            elif not isinstance(value, Rows):
                found.append(self.fact(name, (value,)))
            else:
                own = (
                    self._reached(value, atom, rule, possible)
                    for atom, rule in atoms
                    if atom.name == name
                )
                rows = value.rows if name in whole else (row for some in own for row in some)
                found += [self.fact(name, row) for row in dict.fromkeys(rows)]
        return found

    def fact(self, name: str, row: Row) -> Function:
        """An input's values as a fact."""
        return Function(
            name, tuple(self._term(value, (name, len(row), n)) for n, value in enumerate(row))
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

    @cached_property
    def _scalars(self) -> dict[str, Input]:
        return {name: own for name, own in self.declared.items() if isinstance(own, Input)}

    def _term(self, value: Given, place: tuple[str, int, int]) -> Term:
        """A value as a term. Text is quoted, unless rules compare it with a bare name or deal."""
        if isinstance(value, bool):
            return Function(str(value).lower())
        return self.spec.vocabulary.text_term(value, place) if isinstance(value, str) else value

    def _reached(
        self, table: Rows, atom: Function, rule: Rule, values: Mapping[str, Iterable[Given]]
    ) -> Iterator[Row]:
        """The table rows that an atom can match, narrowed by a constant or an input in the rule."""
        known: dict[Term, Iterable[Given]] = {
            part.arguments[0]: values[part.name]
            for part in rule.body
            if isinstance(part, Function) and len(part.arguments) == 1 and not part.negative
            if part.name in self._scalars and part.name in values
            if isinstance(part.arguments[0], Variable) and part.arguments[0].name != "_"
        }
        columns = columns_of(self.declared[atom.name], self.spec)
        for index, term in enumerate(atom.arguments if len(atom.arguments) == len(columns) else ()):
            if (kind := columns[index].kind) != "boolean" and (term in known or is_ground(term)):
                keys = (_as_cell(value, kind) for value in known.get(term, [term]))
                return (row for key in keys for row in table.having(index, key))
        return iter(table.rows)


def _as_cell(value: Given, kind: str) -> Given:
    """A value as a column of some kind would hold it: as text, or as a bare name."""
    if kind == "text":
        return unquoted(value)
    return symbol(value) if kind == "one of" and isinstance(value, str) else value


def _sample(column: Input) -> Term:
    if column.kind == "integer" and not all(map(is_native, column.values)):
        return LARGEST_INTEGER + 1
    return column.values[0] if column.kind == "one of" else _SAMPLES.get(column.kind, "")
