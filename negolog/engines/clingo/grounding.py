"""Grounding ASP text, under limits on time and memory, with faults in the author's terms."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Protocol

from negolog.engines.clingo.grounder_pool import ask
from negolog.engines.clingo.grounder_pool import start_grounder as start_grounder
from negolog.engines.clingo.program import Program
from negolog.errors import LimitError, SpecError, excerpt, raise_all
from negolog.files import resource
from negolog.language.exact import decoded, encoded
from negolog.limits import DEFAULT_LIMITS, Limits

_CHARACTERS_PER_ALLOWANCE = 3_000_000
"""A long program gets `grounding_seconds` for each such length, as reading takes time."""


class Origin(Protocol):
    """The statement that a rule was compiled from."""

    line: int
    column: int

    def error(self, problem: str) -> SpecError: ...


class RuleText(NamedTuple):
    """A rule on one line, as `spec/compiling.py` writes it."""

    text: str
    origin: Origin
    calculates: bool = False
    """Whether it calls `arithmetic.py`."""


class Overflow(Exception):
    """A number in this rule has outgrown the arithmetic that the rule was compiled for."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin


@cache
def encoding(name: str) -> str:
    """The text of a file in `asp/`."""
    return resource("asp", name).read_text(encoding="utf-8")


def ground(
    rules: Sequence[RuleText], ours: str = "", *, path: str, limits: Limits = DEFAULT_LIMITS
) -> Program:
    """Ground a user's `rules` together with `ours`, the text of negolog's own encodings."""
    return Program.from_aspif(aspif_of(rules, ours, path, limits))


def aspif_of(rules: Sequence[RuleText], ours: str, path: str, limits: Limits) -> str:
    """What `ground` gives, as the grounder writes it.

    A fault in a rule is a `SpecError` on its line; `path` is for faults that have no line.
    """
    text = encoded("\n".join([*(rule.text for rule in rules), ours]))
    seconds = limits.grounding_seconds * max(1, len(text) // _CHARACTERS_PER_ALLOWANCE)
    reply = ask(
        {
            "text": text,
            "calculates": any(rule.calculates for rule in rules),
            "seconds": seconds,
            "megabytes": limits.grounding_megabytes,
        }
    )
    match reply:
        case {"aspif": aspif}:
            return decoded(aspif)
        case {"messages": messages}:
            raise_all(_faults(messages, rules))
            raise SpecError(f"clingo cannot ground these rules: {excerpt(messages[0], 200)}", path)
        case {"overflow": place}:
            origins = (rule.origin for rule in rules if rule.calculates)
            raise Overflow(next(one for one in origins if [one.line, one.column] == place))
        case {"limit": name}:
            is_time = name == "grounding_seconds"
            reached = f"{seconds:g} seconds" if is_time else f"{limits.grounding_megabytes:g} MB"
            raise LimitError(
                f"the rules reached the grounding limit of {reached}. Look "
                "for a rule that makes ever larger terms, or that joins several large sets. "
                + limits.way_out(name),
                path,
            )
    raise SpecError("clingo crashed while grounding these rules. Look for extreme numbers.", path)


def ground_encoding(name: str, facts: Iterable[str], limits: Limits) -> Program:
    """Ground a file of `asp/` with some facts."""
    return ground([], "\n".join([encoding(name), *facts]), path=name, limits=limits)


def _faults(messages: list[str], rules: Sequence[RuleText]) -> Iterator[SpecError]:
    """clingo's first error in each statement, reworded for the spec's author."""
    blamed = set()
    for message in messages:
        place = re.match(r"<block>:(\d+)", message)
        if not place or int(place[1]) > len(rules):
            continue
        origin = rules[int(place[1]) - 1].origin
        if unsafe := list(dict.fromkeys(re.findall(r"note: '([^#\n]\S*)' is unsafe", message))):
            problem = (
                f"{', '.join(unsafe)} {'is' if len(unsafe) == 1 else 'are'} unsafe: nothing says "
                f"which values to try. Add a positive condition such as `item({unsafe[0]})`, or "
                "start it with a small letter if it is a name."
            )
        elif "unsafe" in message:
            problem = "a variable is unsafe: nothing says which values to try. Add a condition."
        else:
            problem = excerpt(message.partition("error: ")[2], 200)
        if origin not in blamed:
            blamed.add(origin)
            yield origin.error(problem)
