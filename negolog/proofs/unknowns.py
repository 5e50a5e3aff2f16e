"""The Z3 variables for the parts of a deal that a proof leaves open.

The two agents in a `diff` share these variables by name.
"""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from negolog.agent import Agent
from negolog.engines.smt import Expression, Session, Smt, all_of, any_of, substituted
from negolog.limits import Limits
from negolog.offers.smt_search import keep_rounded
from negolog.terms.exact import Number

Key = tuple[str, str]
"""A kind and a name.

The kinds are "issue", "absent", "input", "approval", "goal", "claim", "heard".
"""

_ROWS_AT_ONCE = 100


class Unknowns:
    """Variables that are made on first request. That request fixes a variable's domain."""

    def __init__(self, limits: Limits, part: Mapping[Key, slice] | None = None) -> None:
        """`part` restricts some choices to a slice of their values: see `parts`."""
        self.smt, self._part = Smt(limits), part or {}
        self.flags: dict[Key, Expression] = {}
        self.choices: dict[Key, dict[Any, Expression]] = {}
        self.numbers: dict[Key, Expression] = {}
        self.steps: dict[Key, Number | None] = {}

    def flag(self, kind: str, name: str) -> Expression:
        """The Boolean variable with this kind and name."""
        if (kind, name) not in self.flags:
            self.flags[kind, name] = self.smt.boolean()
        return self.flags[kind, name]

    def choice(self, key: Key, values: Iterable[Hashable]) -> dict[Any, Expression]:
        """For each of some values, the condition that the unknown `key` takes it."""
        values = list(values)
        if key in self.numbers:
            return {v: ("=", self.numbers[key], v) if type(v) is int else False for v in values}
        if key not in self.choices:
            own = values[self._part.get(key, slice(None))]
            self.choices[key] = dict(zip(own, self.smt.one_of(len(own)), strict=True))
        spelt = {str(value): on for value, on in self.choices[key].items()}
        return {value: spelt.get(str(value), False) for value in values}

    def number(self, key: Key, step: Number | None) -> tuple[Expression, Expression]:
        """The numeric unknown `key`, and the condition that it is a multiple of `step`."""
        if key in self.choices:
            whole = {v: on for v, on in self.choices[key].items() if type(v) is int}
            return ("+", 0, *(("ite", on, v, 0) for v, on in whole.items())), any_of(whole.values())
        if key not in self.numbers:
            self.steps[key] = step
            self.numbers[key] = ("*", step, self.smt.integer()) if step else self.smt.real()
        number, own = self.numbers[key], self.steps[key]
        if not step or (own and not own % step):
            return number, True
        return number, ("is_int", ("+", Fraction(1, 2), Fraction(-1, 2), ("/", number, step)))

    def plainest(self, session: Session) -> dict[Key, Any]:
        """The values in a simple model of a session, with no needless claim and with few digits."""
        for (kind, _), flag in self.flags.items():
            if kind != "input" and (not session.value(flag) or session.check(("not", flag))):
                session.keep(("not", flag))
        for key in (key for key, step in self.steps.items() if not step):
            keep_rounded(session, self.numbers[key])
        return self.values(session)

    def values(self, session: Session, keys: Container[Key] | None = None) -> dict[Key, Any]:
        """The values in the session's model, of all the unknowns or of some."""
        known = (self.flags | self.numbers).items()
        found = {key: session.value(one) for key, one in known if keys is None or key in keys}
        for key, own in ((k, own) for k, own in self.choices.items() if keys is None or k in keys):
            place = session.value(
                ("+", 0, *(("ite", on, n, 0) for n, on in enumerate(own.values())))
            )
            found[key] = list(own)[place]
        return found

    def exactly(self, values: dict[Key, Any]) -> Expression:
        """The condition that some unknowns have these values."""
        return all_of(
            self.choices[key][value]
            if key in self.choices
            else ("=", (self.flags | self.numbers)[key], value)
            for key, value in values.items()
        )

    def fixed(self, condition: Expression, session: Session, but: Container[Key]) -> Expression:
        """Substitute the model's values into a condition, for every unknown not in `but`."""
        others = [one for key, one in (self.flags | self.numbers).items() if key not in but]
        others += [on for key, own in self.choices.items() if key not in but for on in own.values()]
        names = {one[-1] if isinstance(one, tuple) else one for one in others}
        return substituted(condition, {n: session.value(n) for n in names if isinstance(n, str)})


def parts(agent: Agent) -> Iterator[Unknowns]:
    """Unknowns that between them cover every deal. A long table is taken some rows at a time."""
    sizes = {
        ("input", name): len(agent.given[table].rows)
        for name, own in agent.inputs.declared.items()
        if name not in agent.given and getattr(own, "kind", "") == "in"
        if (table := str(own.values[0])) in agent.given  # type: ignore[union-attr]
    }
    key = max(sizes, key=sizes.__getitem__, default=("", ""))
    for start in range(0, sizes.get(key, 1), _ROWS_AT_ONCE):
        yield Unknowns(agent.limits, {key: slice(start, start + _ROWS_AT_ONCE)})
