"""Python functions that are put together from templates, as `dataclasses` makes its methods.

Nothing that a spec says becomes source. The templates are fixed, and all that is filled into one,
other than a `Name`, reaches the function as a constant. So rules of one shape share their code.

>>> code = Code()
>>> text = code.result("{first} + {second}", first="it is ", second="only `text`")
>>> code.write("return {text}", text=text)
>>> print(code.source)
def make(c0, c1):
    def function(frame, guard0=True):
        result0 = c0 + c1
        return result0
    return function
>>> code.function()([])
'it is only `text`'
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from inspect import cleandoc
from itertools import count
from textwrap import indent
from typing import Any, LiteralString

from negolog.language.formulas import Rational, both, negated
from negolog.policy.values import KNOWN_NUMBERS, Undefined, checked, remainder

MOST_LOOPS = 15
"""How deep the loops of one function may go, with room to spare under Python's limit of 20."""

_GLOBALS = {
    "KNOWN": KNOWN_NUMBERS,
    **{own.__name__: own for own in (Undefined, both, checked, negated, remainder)},
    "Rational": Rational,
}


class Name(str):
    """The source for one of a function's own values. Only this module makes one."""


ROW = Name("row")
"""The fact that a loop over facts has in hand."""


class Code:
    """A function of a `frame` and a guard. Each of its loops goes on to the end of the function.

    Any template may use `{guard}`, the guard within the innermost loop, and `{skip}`, which leaves
    out the rest of that loop's round.
    """

    def __init__(self) -> None:
        self.loops = self._opening = 0
        self._depth, self._numbers = 2, count()
        self._lines: list[str] = []
        self._closing: list[str] = []
        self._constants: list[object] = []

    def variable(self) -> Name:
        """A new variable."""
        return Name(f"result{next(self._numbers)}")

    def slot(self, number: int) -> Name:
        """A slot of the frame."""
        return Name(f"frame[{self._name(number)}]")

    def member(self, row: object, at: int) -> Name:
        """A member of a tuple."""
        return Name(f"{self._name(row)}[{self._name(at)}]")

    def row(self, members: Sequence[object]) -> Name:
        """A tuple."""
        return Name("(" + "".join(f"{self._name(member)}, " for member in members) + ")")

    def write(self, template: LiteralString, **values: object) -> None:
        """Add some statements."""
        self._lines.append(self._filled(template, values))

    def result(self, template: LiteralString, **values: object) -> Name:
        """Add a statement that keeps the value of an expression in a new variable."""
        self.write("{result} = " + template, result=(result := self.variable()), **values)
        return result

    def afterwards(self, template: LiteralString, **values: object) -> None:
        """Add statements that come when the next loop is over."""
        self._closing.append(self._filled(template, values))

    def loop(self, template: LiteralString, **values: object) -> None:
        """Open a loop, which has to give its own guard, `{inner}`, a value."""
        self._opening = len(self._lines)
        self.write(template, inner=Name(f"guard{self.loops + 1}"), **values)
        self.loops += 1
        self._depth += 1

    def within_loop(self, place: Name, template: LiteralString, **values: object) -> None:
        """Give a place another value until the innermost loop is over."""
        self.write("{place} = " + template, place=place, **values)
        kept, self._depth = self.variable(), self._depth - 1
        self._lines.insert(self._opening, self._filled("{a} = {b}", {"a": kept, "b": place}))
        self.afterwards("{a} = {b}", a=place, b=kept)
        self._depth += 1

    @contextmanager
    def trying(self, fail: Callable[..., None]) -> Iterator[None]:
        """If what is written within cannot be evaluated, the function calls `fail` and skips."""
        start = len(self._lines)
        self._depth += 1
        yield
        self._depth -= 1
        if len(self._lines) > start:
            self._lines.insert(start, self._filled("try:", {}))
            self.write(
                """
                except Undefined as fault:
                    {fail}(frame, {guard}, fault)
                    {skip}
                """,
                fail=fail,
            )

    @property
    def source(self) -> str:
        """The source of a function that takes the constants, and returns this one."""
        constants = ", ".join([f"c{number}" for number in range(len(self._constants))])
        opening = f"def make({constants}):", "    def function(frame, guard0=True):"
        return "\n".join([*opening, *self._lines, *reversed(self._closing), "    return function"])

    def function(self) -> Callable[..., Any]:
        """The function as it is now written."""
        return _maker(self.source)(*self._constants)

    def _name(self, value: object) -> str:
        if type(value) is Name:
            return value
        self._constants.append(value)
        return f"c{len(self._constants) - 1}"

    def _filled(self, template: str, values: dict[str, object]) -> str:
        names = {key: self._name(value) for key, value in values.items()}
        skip = "continue" if self.loops else "return"
        laid_out = _laid_out(template, self._depth)
        return laid_out.format(guard=f"guard{self.loops}", skip=skip, **names)


@lru_cache(maxsize=1024)
def _laid_out(template: str, depth: int) -> str:
    return indent(cleandoc(template).rstrip(), "    " * depth)


@lru_cache(maxsize=4096)
def _maker(source: str) -> Callable[..., Callable[..., Any]]:
    defined: dict[str, Any] = {}
    exec(compile(source, "<clause>", "exec"), _GLOBALS, defined)
    return defined["make"]  # type: ignore[no-any-return]
