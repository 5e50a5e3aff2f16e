"""The parts of a deal that a proof leaves open. The two agents in a `diff` share them by name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from math import ceil, floor
from typing import Any, TypeVar

from negolog.agent import Agent
from negolog.engines.z3.smt import Smt
from negolog.errors import LimitError
from negolog.language.formulas import (
    FLAG,
    REAL,
    Condition,
    Formula,
    Rational,
    all_of,
    compared,
    negated,
    rational,
    substituted,
    unknown_number,
    weighted_sum,
)
from negolog.offers.smt_search import keep_rounded
from negolog.policy.totals import MOST_CASES, Cases
from negolog.policy.values import NeedsValues
from negolog.spec.forms import Input

T = TypeVar("T")
Key = tuple[str, str]
"""A kind and a name. The kinds are "issue", "absent", "input", "approval", "goal", "claim" and
"heard"."""

ROWS_AT_ONCE = 100


class Unknowns:
    """Flags, choices and numbers, each made on first request, which fixes what it can be."""

    def __init__(self, part: Mapping[Key, slice], listed: frozenset[Key], path: str) -> None:
        """`part` restricts some choices to a slice of values. `listed` numbers are choices."""
        self._part, self._listed, self._path = part, listed, path
        self.flags: dict[Key, Formula] = {}
        self.cases: dict[Key, Cases] = {}
        """The values of each choice, or the one formula for each number."""
        self.numbers: dict[Key, Formula] = {}
        self.one_each: list[Condition] = []
        """The conditions that each choice has just one value."""

    def flag(self, kind: str, name: str) -> Formula:
        """The flag with this kind and name."""
        return self.flags.setdefault((kind, name), Formula(FLAG))

    def choice(self, key: Key, values: Iterable[Any]) -> Cases:
        """An unknown that has one of some values."""
        if key not in self.cases:
            own = list(values)[self._part.get(key, slice(None))]
            self.cases[key] = [(value, Formula(FLAG)) for value in own]
            flags = weighted_sum((on, 1) for _, on in self.cases[key])
            self.one_each.append(compared("=", flags, 1))
        return self.cases[key]

    def number(self, key: Key, step: Any, ends: tuple[Any, ...]) -> Cases:
        """An unknown multiple of `step`. Its `ends` count only if its values have to be listed."""
        if key in self.cases:
            return self.cases[key]
        if key not in self._listed:
            self.numbers[key] = unknown_number(step)
            return self.cases.setdefault(key, [(self.numbers[key], True)])
        low, high = (rational(end) / Rational(step) for end in ends) if step and ends else (0, 1e99)
        if high - low > MOST_CASES:
            raise LimitError(
                f"a proof cannot leave `{key[1]}` open, since rules use it in a range, a power, a "
                f"choice or a recursion, and it has over {MOST_CASES:,} values. Narrow it, or only "
                "calculate with it and compare it.",
                self._path,
            )
        return self.choice(key, (n * rational(step) for n in range(ceil(low), floor(high) + 1)))

    def rivals(self, cases: Cases) -> list[Cases]:
        """Groups of some cases. Two that share no group need different values of some choice."""
        groups = [cases] if cases[1:] else []
        for choice in (own for own in self.cases.values() if own[1:]):
            flags = {on for _, on in choice}
            groups = [part for group in groups for part in _split(group, flags) if part[1:]]
        return groups

    @property
    def is_rough(self) -> bool:
        """Whether some unknown is a real number."""
        return any(number.parts[0].kind == REAL for number in self.numbers.values())

    def plainest(self, smt: Smt) -> dict[Key, Any]:
        """The values in a simple model, with no needless claim and with few digits."""
        for (kind, _), flag in self.flags.items():
            if kind != "input" and (not smt.value(flag) or smt.check(negated(flag))):
                smt.require(negated(flag))
        for number in (own for own in self.numbers.values() if own.parts[0].kind == REAL):
            keep_rounded(smt, number)
        return self.values(smt)

    def formulas(self, keys: Iterable[Key]) -> list[Any]:
        """The formulas that stand for some unknowns."""
        cases = (self.cases.get(key) or [(None, self.flags.get(key))] for key in keys)
        return [part for own in cases for case in own for part in case if type(part) is Formula]

    def values(self, smt: Smt, keys: Iterable[Key] | None = None) -> dict[Key, Any]:
        """The values in a solver's model, of all the unknowns or of some."""
        keys = [*self.flags, *self.cases] if keys is None else list(keys)
        model, found = smt.values(self.formulas(keys)), {}
        for key in keys:
            if key in self.flags:
                found[key] = model[self.flags[key]]
            else:
                value = next(value for value, on in self.cases[key] if model.get(on, on))
                found[key] = substituted([value], model)[0] if key in self.numbers else value
        return found

    def exactly(self, values: Mapping[Key, Any]) -> Condition:
        """The condition that some unknowns have these values."""

        def has(key: Key, value: Any) -> Condition:
            if key in self.flags:
                return self.flags[key] if value else negated(self.flags[key])
            if key in self.numbers:
                return compared("=", self.numbers[key], value)
            return dict(self.cases[key])[value]

        return all_of(has(*pair) for pair in values.items())


def _split(cases: Cases, flags: Set[Formula]) -> Iterable[Cases]:
    """The cases that fit each flag of one choice or, if some case needs none, all together."""
    fitting: dict[Formula, Cases] = defaultdict(list)
    for case in cases:
        if (needed := _needed(case[1], flags)) is None:
            return [cases]
        for flag in sorted(needed, key=lambda flag: flag.serial):
            fitting[flag].append(case)
    has_fewer_pairs = sum(len(part) ** 2 for part in fitting.values()) < len(cases) ** 2
    return fitting.values() if has_fewer_pairs else [cases]


def _needed(guard: Condition, flags: Set[Formula], depth: int = 4) -> Set[Formula] | None:
    """Some of the `flags`, one of which holds wherever a guard does; None if that is not plain."""
    if guard in flags:
        return {guard}
    if not depth or type(guard) is not Formula or guard.kind not in ("and", "or"):
        return None
    found = [_needed(part, flags, depth - 1) for part in guard.parts]
    if guard.kind == "and":
        return min(filter(None, found), key=len, default=None)
    return None if None in found else set[Formula]().union(*filter(None, found))


def parts(agent: Agent) -> Iterator[Mapping[Key, slice]]:
    """Restrictions that together cover every deal. A long table is taken some rows at a time."""
    singles = (own for own in agent.inputs.declared.values() if isinstance(own, Input))
    sizes = {
        ("input", own.name): len(agent.given[table].rows)
        for own in singles
        if own.kind == "in" and own.name not in agent.given
        if (table := str(own.values[0])) in agent.given
    }
    key = max(sizes, key=sizes.__getitem__, default=("", ""))
    for start in range(0, sizes.get(key, 1), ROWS_AT_ONCE):
        yield {key: slice(start, start + ROWS_AT_ONCE)}


def with_unknowns(build: Callable[[Unknowns], T], part: Mapping[Key, slice], path: str) -> T:
    """Build something from unknowns, and again with a number's values listed if rules need them."""
    listed = frozenset[Key]()
    while True:
        unknowns = Unknowns(part, listed, path)
        try:
            return build(unknowns)
        except NeedsValues as need:
            listed |= {key for key, own in unknowns.numbers.items() if own.parts[0] in need.numbers}
