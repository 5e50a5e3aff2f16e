"""Statements that are clingo rules: what is refused in them, and how a condition is added."""

import re
from collections.abc import Collection, Iterable

from negolog.engines.grounding import Source
from negolog.errors import excerpt
from negolog.limits import LARGEST_INTEGER
from negolog.spec.model import Statement
from negolog.spec.reader import mask_strings
from negolog.terms import NAME, RESERVED

MOST_OPERATORS = 200
"""Each operator nests a term one deeper, and clingo's stack is finite."""

_CONSTANT = rf"(?<![\w#'])(?!not\b)(?P<name>(?>{NAME}))(?!\s*\()"
_COMPARISON = r"(?P<sign>[<>!=]=|[<>=])"
_NUMBER = r"(?P<number>(?:-\s*)?\d+)"
_ORDER = r"(?:<=?|>=?)(?!>)"
_COMPOUND = rf"(?<![\w#'])(?!not\b)(?P<name>(?>{NAME}))\([^()]*\)"
_COMMA_IN_HEAD = r"^-?\w++(?:\([^()]*\))?\s*,"
_SUSPECT = re.compile(
    rf"[#@&~<>=+*/\\^?|]|__|\d(?:\d{{9}}|\.\d|x|o|b)|[\w)]\s*-|-\s*[-(]|{_COMMA_IN_HEAD}"
)
_IN_TERMS = ("count", "sum", "min", "max", "inf", "sup", "infimum", "supremum", "true", "false")
_MISUSES = {
    rf"{_CONSTANT}\s*[-+*/\\]": "used in arithmetic",
    rf"(?:[+*/\\]|(?<!\bnot)(?<=[\w)])\s*+-)\s*{_CONSTANT}": "used in arithmetic",
    rf"{_COMPOUND}\s*[-+*/\\]": "used in arithmetic",
    rf"{_CONSTANT}\s*{_ORDER}": "compared by size",
    rf"{_ORDER}\s*{_CONSTANT}": "compared by size",
    rf"{_COMPOUND}\s*{_COMPARISON}\s*{_NUMBER}": "compared with one",
    rf"\d\s*{_COMPARISON}\s*{_COMPOUND}": "compared with one",
}
_REFUSED = {
    _COMMA_IN_HEAD: 'before `:-`, a comma means "or". Write `;` for that, or end each with a dot.',
    r"#\s*include": "a spec cannot read files. Paste the rules in.",
    r"#\s*script|@": "a spec is data and cannot run code. Write rules instead.",
    r":~|#m(?:in|ax)imi[sz]e": "a spec cannot optimise. Rank choices with `prefer(a,b).`",
    r"^&|[,;]\s*&|:-\s*&|\bnot\s+&": "theory atoms are not supported. Write plain rules.",
    rf"(?<![\w']){RESERVED}": f"names that start with {RESERVED} are reserved. Choose another.",
    r"(?<!\.)\b\d+\.\d": "rules have whole numbers only. Use a smaller unit, such as cents.",
    r"\d\.\.\d+\.\d": "rules have whole numbers only. Use a smaller unit, such as cents.",
}


def checked_rules(statements: Iterable[Statement], constants: Collection[str] = ()) -> list[Source]:
    """The statements that clingo may be given, all but those that only steer its output.

    `constants` names those that `#const` defines elsewhere in the same program.
    """
    rules = list(filter(has_effect, statements))
    defined = {*constants, *constant_names(rules)}
    for statement in rules:
        if _SUSPECT.search(statement.text):
            _check(statement, defined)
    return [Source(rule.text, rule.path, rule.line) for rule in rules]


def has_effect(statement: Statement) -> bool:
    """Whether a statement does more than steer clingo's output."""
    return not statement.text.startswith(("#show", "#defined"))


def constant_names(statements: Iterable[Statement]) -> set[str]:
    """The names that `#const` statements define."""
    directives = (s.text for s in statements if s.text[0] == "#")
    return {match[1] for text in directives if (match := re.match(rf"#const\s+({NAME})", text))}


def head_and_body(rule: str) -> tuple[str, str]:
    """The two sides of a rule, without `:-` and the dot.

    >>> head_and_body('say(":-") :- asked.')
    ('say(":-")', 'asked')
    """
    neck = mask_strings(rule).find(":-")
    return (
        (rule[:-1].strip(), "") if neck < 0 else (rule[:neck].strip(), rule[neck + 2 : -1].strip())
    )


def guarded(rule: Source, condition: str) -> Source:
    """A rule that applies only while `condition` holds, with its lines as they were.

    >>> guarded(Source("low :- senior.", "a.lp", 1), "on").text
    'low :- on; senior.'
    """
    text = rule.text
    neck = mask_strings(text).find(":-") + 2
    if text.startswith("#const"):
        return rule
    if neck < 2:
        text = f"{text[:-1]} :- {condition}."
    else:
        rest = text[neck:]
        text = f"{text[:neck]} {condition}{'' if rest.strip() == '.' else ';'}{rest}"
    return Source(text, rule.path, rule.line)


def _check(statement: Statement, constants: Collection[str]) -> None:
    text = mask_strings(statement.text)
    for pattern, problem in _REFUSED.items():
        if match := re.search(pattern, text):
            raise statement.error(problem, match.start())
    for match in re.finditer(r"#(\w*)", text):
        if match[1] not in _IN_TERMS and (match[1], match.start()) != ("const", 0):
            problem = (
                f"`{excerpt(match[0])}` cannot stand here. Remove it; comments start with `%`."
            )
            raise statement.error(problem, match.start())
    for match in re.finditer(r"(?<![\w'])(?:[1-9]\d{9,}|0x[\dA-Fa-f]+|0o[0-7]+|0b[01]+)", text):
        if len(match[0]) > 40 or int(match[0], 0) > LARGEST_INTEGER:
            raise statement.error(
                f"{excerpt(match[0])} is past the range of numbers, ±{LARGEST_INTEGER:,}. "
                "Use a larger unit, such as thousands.",
                match.start(),
            )
    if len(re.findall(r"[+*/\\^?&~|]|\.\.|[\w)]\s*-|-(?=\s*-)", text)) > MOST_OPERATORS:
        raise statement.error(f"this has over {MOST_OPERATORS} operators. Split it into rules.")
    _check_constants(statement, text, constants)


def _check_constants(statement: Statement, text: str, constants: Collection[str]) -> None:
    """Refuse a name that is used as a number: clingo would take it as a word, in silence."""
    for pattern in (
        rf"{_CONSTANT}\s*{_COMPARISON}\s*{_NUMBER}",
        rf"(?<![\w']){_NUMBER}\s*{_COMPARISON}\s*{_CONSTANT}",
    ):
        for match in re.finditer(pattern, text):
            name, sign = match["name"], match["sign"]
            if name not in constants:
                name_first = match.start("name") < match.start("number")
                true = sign == "!=" or sign[0] == (">" if name_first else "<")
                variable = name.lstrip("_")[0].upper()
                raise statement.error(
                    f"`{excerpt(match[0])}` is always {str(true).lower()}, because it compares the "
                    f"word `{name}` with a number. "
                    f"Write `{name}({variable}), {excerpt(match[0].replace(name, variable))}`.",
                    match.start(),
                )
    for pattern, use in _MISUSES.items():
        for match in re.finditer(pattern, text):
            if (name := match["name"]) in constants:
                continue
            if "\n" in match[0] and match[0].endswith("-"):
                raise statement.error(f"`{name}` has no final dot. Add one.", match.start())
            raise statement.error(
                f"`{name}` is a name, not a number, so it cannot be {use}. Get a value as in "
                f"`{name}(X)`, define it with `#const {name} = 1.`, or join words with `_`.",
                match.start(),
            )
    if quoted := re.search(rf'{_ORDER}\s*"\d+"|"\d+"\s*{_ORDER}', statement.text):
        problem = "a quoted number is text, which is greater than every number. Remove the quotes."
        raise statement.error(problem, quoted.start())
