"""The `issues` section."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from negolog.errors import NegologError, excerpt, suggestion
from negolog.logic.utility.issues import LARGEST, Issue
from negolog.logic.utility.profile import Profile, normalised
from negolog.spec import Statement
from negolog.terms import parse_term

_VALUED = ("limit", "aspiration", "default")
_ATTRIBUTES = ("up", "down", "weight", "flexibility", *_VALUED)
_EXAMPLE = "`price : real 80..120, up, weight 0.6, limit 90.` or `colour : {red = 1, blue = 0.5}.`"


def read_issues(statements: Iterable[Statement], given: Profile | None = None) -> Profile:
    """The profile that some statements describe, or the `given` one as they amend it."""
    profile = given or Profile(())
    issues = dict(profile.named)
    for statement in statements:
        try:
            tree = _parser().parse(statement.content)
            if tree.data == "setting":
                profile = _with_setting(profile, tree.children, statement)
            else:
                name = _text(tree.children[0])
                issues[name] = _issue(name, issues.get(name), tree.children[1:], statement)
        except UnexpectedInput as error:
            at = error.pos_in_stream or 0
            problem = f"cannot read this from `{excerpt(statement.text[at:], 30)}`. "
            raise statement.error(f"{problem}Write an issue as {_EXAMPLE}", at) from None
        except NegologError as error:
            raise statement.error(error.problem) from None
    for issue in issues.values():
        _check_aspiration(issue)
    if given is not None:
        return replace(profile, issues=tuple(issues.values()))
    if issues and not any(issue.weight for issue in issues.values()):
        first = next(iter(issues.values()))
        raise first.sources["weight"].error("every weight is 0. Give some issue a greater one.")
    return replace(profile, issues=normalised(issues.values()))


@cache
def _parser() -> Lark:
    return Lark(Path(__file__).with_name("issues.lark").read_text("utf-8"), parser="lalr")


def _with_setting(profile: Profile, parts: Sequence[Any], statement: Statement) -> Profile:
    word, number = str(parts[0]), _number(parts[1], f"the {parts[0]}")
    if word == "discount":
        if not 0 < number <= 1:
            raise NegologError("a discount is above 0 and at most 1, which means none.")
        return replace(profile, discount=number)
    if word == "reservation":
        if not 0 <= number <= 1:
            raise NegologError("the reservation value is a score, so it lies from 0 to 1.")
        return replace(profile, reservation=number, sources={word: statement})
    hint = suggestion(word, ["reservation", "discount"]) or f" Write an issue as {_EXAMPLE}"
    raise NegologError(f"`{excerpt(word)}` is not a setting.{hint}")


def _issue(name: str, known: Issue | None, parts: Sequence[Any], statement: Statement) -> Issue:
    """A new issue or, from a statement that has no domain, a known one with other attributes."""
    domains = [part for part in parts if part.data != "attribute"]
    attributes = _attributes(part for part in parts if part.data == "attribute")
    direction = attributes.pop("direction", None)
    if len(domains) + (known is not None) > 1:
        raise NegologError(
            f"`{name}` has a domain already. To change its terms, leave the domain out: "
            f"`{name} : limit ...`"
        )
    if known is None and not domains:
        raise NegologError(f"`{name}` has no domain. Write an issue as {_EXAMPLE}")
    if direction and (known or domains[0].data == "table"):
        raise NegologError(f"`{direction}` goes with a range, as in `real 80..120, {direction}`.")
    issue = known or _declared(name, domains[0], direction)
    changes = {word: _attribute(issue, word, token) for word, token in attributes.items()}
    sources = {"domain": statement, **issue.sources, **dict.fromkeys(changes, statement)}
    return replace(issue, **changes, sources=sources)


def _attributes(parts: Iterable[Tree[Token]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for part in parts:
        word, argument = str(part.children[0]), part.children[1]
        if word not in _ATTRIBUTES:
            hint = suggestion(word, _ATTRIBUTES) or f" They are {', '.join(_ATTRIBUTES)}."
            raise NegologError(f"`{excerpt(word)}` is not an attribute of an issue.{hint}")
        directs = word in ("up", "down")
        if directs != (argument is None):
            raise NegologError(f"`{word}` takes {'no' if directs else 'a'} value.")
        key = "direction" if directs else word
        if key in found:
            raise NegologError(f"the {key} is given twice. Remove one.")
        found[key] = word if directs else argument
    return found


def _declared(name: str, domain: Any, direction: str | None) -> Issue:
    if domain.data == "table":
        table: dict[str, float] = {}
        for entry in domain.children:
            value = _text(entry.children[0])
            if value in table:
                raise NegologError(f"`{value}` is listed twice. Remove one.")
            table[value] = _number(entry.children[1], f"the worth of `{value}`")
            if not 0 <= table[value] <= 1:
                raise NegologError(f"the worth of `{value}` must lie from 0 to 1. Scale it.")
        return Issue(name, "qualitative", table=table)
    kind, *ends = domain.children
    low, high = (_number(end, "the end of a range") for end in ends)
    if kind not in ("integer", "real"):
        span = "..".join(ends)
        raise NegologError(f"write `real {span}`, or `integer {span}` for whole numbers only.")
    if low >= high:
        raise NegologError("a range goes from a lower number to a higher. `down` prefers the low.")
    if kind == "integer":
        if not (low.is_integer() and high.is_integer()):
            raise NegologError("an integer range has whole ends. Otherwise write `real`.")
        low, high = int(low), int(high)
    if direction is None:
        raise NegologError(f"add `up` if more `{name}` is better, or `down` if less is.")
    curve = ((low, float(direction == "down")), (high, float(direction == "up")))
    return Issue(name, "integer" if kind == "integer" else "real", curve)


def _attribute(issue: Issue, word: str, token: Token) -> Any:
    if word in _VALUED:
        worths = [worth for _, worth in issue.curve]
        if (
            word != "default"
            and worths
            and (not any(worths) or max(worths) > max(worths[0], worths[-1]))
        ):
            raise NegologError(
                f"`{issue.name}` goes neither up nor down, so it has no {word}. Write a hard rule."
            )
        try:
            return issue.read(_text(token))
        except NegologError as error:
            raise NegologError(f"the {word} is outside the domain: {error.problem}") from None
    number = _number(token, f"the {word}")
    if number < 0:
        raise NegologError(f"the {word} cannot be negative.")
    if word == "flexibility" and not number.is_integer():
        raise NegologError("the flexibility is a whole number, 0 for a rigid aspiration.")
    return int(number) if word == "flexibility" else number


def _check_aspiration(issue: Issue) -> None:
    if issue.aspiration is not None and not issue.meets(issue.aspiration, issue.limit):
        raise issue.sources["aspiration"].error(
            f"the aspiration for `{issue.name}` is beyond its limit: it is worse than the worst "
            "that the agent accepts. Swap the two, or check which way the issue goes."
        )


def _number(token: Token, what: str) -> float:
    if token.type != "NUMBER" or abs(float(token)) > LARGEST:
        raise NegologError(f"{what} must be a number within ±1e15, not `{excerpt(token)}`.")
    return float(token)


def _text(token: Any) -> str:
    return str(parse_term(token) if token.type == "STRING" else token)
