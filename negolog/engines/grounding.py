"""Grounding ASP text, under limits on time and memory, with faults in the author's terms."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from negolog.engines.grounder_pool import ask
from negolog.engines.grounder_pool import start_grounder as start_grounder
from negolog.engines.program import Program
from negolog.errors import LimitError, SpecError, excerpt
from negolog.files import resource
from negolog.limits import DEFAULT_LIMITS, LARGEST_INTEGER, Limits

_ARITHMETIC = re.compile(r"[+*]|#sum|[\w)|](?<!\bnot)\s*-")


class Source(NamedTuple):
    """A rule that a user wrote, and where."""

    text: str
    path: str
    line: int


def encoding(name: str) -> str:
    """The text of a file in `asp/`."""
    return resource("asp", name).read_text(encoding="utf-8")


def ground(
    rules: Sequence[Source], ours: str = "", *, path: str, limits: Limits = DEFAULT_LIMITS
) -> Program:
    """Ground users' `rules`, which `spec.rules.checked_rules` has passed, with text of `ours`.

    A fault in a rule is a `SpecError` on its line; `path` is for faults that have no line.
    """
    texts = [rule.text for rule in rules]
    calculating = [index for index, text in enumerate(texts) if _ARITHMETIC.search(text)]
    reply = ask(
        {
            "rules": texts,
            "calculating": calculating,
            "ours": ours,
            "seconds": limits.grounding_seconds,
            "megabytes": limits.grounding_megabytes,
        }
    )
    match reply:
        case {"aspif": aspif}:
            return Program.from_aspif(aspif)
        case {"messages": messages}:
            raise _rule_error(messages, rules, path)
        case {"overflow": index}:
            raise SpecError(
                f"a calculation here can go past the range of numbers, ±{LARGEST_INTEGER:,}. "
                "Use a larger unit, such as thousands.",
                rules[index].path,
                rules[index].line,
            )
        case {"limit": name}:
            unit = "seconds" if name == "grounding_seconds" else "MB"
            raise LimitError(
                f"the rules reached the grounding limit of {getattr(limits, name):g} {unit}. Look "
                "for a rule that makes ever larger terms, or that joins several large sets. "
                + limits.way_out(name),
                path,
            )
    raise SpecError("clingo crashed while grounding these rules. Look for extreme numbers.", path)


def _rule_error(messages: list[str], rules: Sequence[Source], path: str) -> SpecError:
    """clingo's first complaint, in the author's terms and on the author's line."""
    message = messages[0]
    starts = list(accumulate((rule.text.count("\n") + 1 for rule in rules), initial=1))
    place = re.match(r"<block>:(\d+)", message)
    if not place or int(place[1]) >= starts[-1]:
        return SpecError(f"clingo cannot ground these rules: {excerpt(message, 200)}", path)
    index = bisect_right(starts, int(place[1])) - 1
    rule = rules[index]
    if unsafe := list(dict.fromkeys(re.findall(r"note: '([^#\n]\S*)' is unsafe", message))):
        problem = (
            f"{', '.join(unsafe)} {'is' if len(unsafe) == 1 else 'are'} unsafe: nothing says which "
            f"values to try. Add a positive condition such as `item({unsafe[0]})`, or start it "
            "with a small letter if it is a name."
        )
    elif "unsafe" in message:
        problem = (
            "a variable is unsafe: nothing says which values to try. Add a positive condition."
        )
    elif found := re.search(
        r"(?:syntax|lexer) error, unexpected (\S+?)(?:, expecting|\s|$)", message
    ):
        token = {"<IDENTIFIER>": "name", "<VARIABLE>": "variable (a word with a capital)"}.get(
            found[1], found[1].strip("<>").lower() if found[1][1:2].isalpha() else f"`{found[1]}`"
        )
        problem = (
            f"syntax error: unexpected {token}. Check the commas and brackets, and that the "
            "statement before this has its final dot."
        )
    else:
        problem = excerpt(message.partition("error: ")[2], 200)
    return SpecError(problem, rule.path, rule.line + int(place[1]) - starts[index])
