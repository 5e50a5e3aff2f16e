"""All sentences about results, one module a topic, for the terminal, HTML and `str()` alike.

A topic's module registers a function with `describe` for each of its types. A protocol's module
also defines `say(move, dialogue)`, which puts a move into words, without naming its sender.
"""

import re
from collections.abc import Iterable
from functools import singledispatch
from importlib import import_module

from negolog.worded import Worded

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@singledispatch
def describe(value: object) -> str:
    """A value in words, dispatched on its type. Its topic's module must have been imported."""
    raise TypeError(f"no wording is registered for {type(value).__name__}")


def words(value: Worded) -> str:
    """A result in words that are safe to print. This imports the module for the result's topic."""
    import_module(f"{__name__}.{value.topic}")
    return printable(describe(value))


def printable(text: str) -> str:
    r"""Text with its control characters escaped, so that it cannot send commands to a terminal.

    >>> print(printable("red\x1b[31m"))
    red\x1b[31m
    """
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def listing(items: Iterable[str], joiner: str = "and") -> str:
    """Join items into an English list, or give "nothing" if there are none.

    >>> listing(["a", "b", "c"], "or")
    'a, b or c'
    """
    *most, last = list(items) or ["nothing"]
    return f"{', '.join(most)} {joiner} {last}" if most else last


def count(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> count(1, "move"), count(1200, "move"), count(2, "party", "parties")
    ('1 move', '1,200 moves', '2 parties')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
