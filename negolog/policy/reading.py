"""Reading the `issues` section into a `Profile`."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import Any

from negolog.errors import NegologError, SpecError, excerpt, raise_all, suggestion
from negolog.policy.issues import LARGEST, Issue, Value
from negolog.policy.profile import Profile, normalised
from negolog.spec import Statement
from negolog.spec.forms import IssueStatement, Range, Setting, Table, Word
from negolog.spec.grammar import ISSUE_EXAMPLE
from negolog.terms import Function, symbol
from negolog.terms.exact import Number, as_decimal, given_number

_NAMED = ("limit", "aspiration")
_VALUED = (*_NAMED, "default")
_DIRECTIONS = ("up", "down", "requested")
_ATTRIBUTES = (*_DIRECTIONS, "weight", "flexibility", *_VALUED)


UNBOUNDED = 10**30
"""What stands for a named end of a range, until its value is known."""


def named_bounds(statements: Iterable[Statement]) -> dict[str, Statement]:
    """The names that stand for a bound, a limit or an aspiration of a numeric issue."""
    issues = [(s, s.tree) for s in statements if isinstance(s.tree, IssueStatement)]
    numeric = {tree.name for _, tree in issues if any(isinstance(d, Range) for d in tree.domains)}
    found: dict[str, Statement] = {}
    for statement, tree in (pair for pair in issues if pair[1].name in numeric):
        words = [end for d in tree.domains if isinstance(d, Range) for end in (d.low, d.high)]
        words += [value for word, value in tree.attributes if value and word in _NAMED]
        found |= {word.text: statement for word in words if _is_name(word)}
    return found


def read_issues(statements: Iterable[Statement], given: Profile | None = None) -> Profile:
    """The profile that some statements describe, or the `given` one as they amend it.

    A bound that is a name has no value yet: see `Issue.having_bounds`.
    """
    profile = given or Profile(())
    issues = dict(profile.named)
    problems: list[SpecError] = []
    failed = set()
    for statement in statements:
        tree = statement.tree
        try:
            if isinstance(tree, Setting):
                profile = _with_setting(profile, tree, statement)
            elif tree.name not in failed:
                issues[tree.name] = _issue(tree, issues.get(tree.name), statement)
        except NegologError as error:
            failed.add(tree[0])
            amends = isinstance(tree, IssueStatement) and not tree.domains
            problems.append(statement.error(error.problem, missing=tree[0] if amends else None))
    raise_all(problems)
    for issue in issues.values():
        check_aspiration(issue)
    if given is not None:
        return replace(profile, issues=tuple(issues.values()))
    if issues and not any(issue.weight for issue in issues.values()):
        first = next(iter(issues.values()))
        raise first.sources.get("weight", first.sources["domain"]).error(
            "every weight is 0. Give some issue a greater one."
        )
    return replace(profile, issues=normalised(issues.values()))


def declared_issue(statement: Statement) -> Issue | None:
    """The issue that a statement declares; none if it amends one, or is a setting."""
    declares = isinstance(statement.tree, IssueStatement) and statement.tree.domains
    return read_issues([statement], Profile(())).issues[0] if declares else None


def _with_setting(profile: Profile, setting: Setting, statement: Statement) -> Profile:
    assert setting.value
    word, number = setting.word, _number(setting.value, f"the {setting.word}")
    if word == "discount":
        if not 0 < number <= 1:
            raise NegologError("a discount is above 0 and at most 1, which means none.")
        return replace(profile, discount=number)
    if word == "reservation":
        if not 0 <= number <= 1:
            raise NegologError("the reservation value is a score, so it lies from 0 to 1.")
        return replace(profile, reservation=number, sources={word: statement})
    hint = suggestion(word, ["reservation", "discount"]) or f" Write an issue as {ISSUE_EXAMPLE}"
    raise NegologError(f"`{excerpt(word)}` is not a setting.{hint}")


def _issue(tree: IssueStatement, known: Issue | None, statement: Statement) -> Issue:
    """A new issue or, from a statement that has no domain, a known one with other attributes."""
    name, domains, attributes = tree.name, tree.domains, _attributes(tree.attributes)
    direction = attributes.pop("direction", None)
    if len(domains) + (known is not None) > 1:
        raise NegologError(
            f"`{name}` has a domain already. To change its terms, leave the domain out: "
            f"`{name} : limit ...`"
        )
    if known is None and not domains:
        raise NegologError(f"`{name}` has no domain. Write an issue as {ISSUE_EXAMPLE}")
    if direction == "requested" and attributes.keys() - {"default"}:
        raise NegologError(
            "a requested issue is the partner's to choose, so it has no weight or limit."
        )
    if direction and (known or not (direction == "requested" or isinstance(domains[0], Range))):
        raise NegologError(f"`{direction}` goes with a range, as in `real 80..120, {direction}`.")
    issue = known or _declared(name, domains[0], direction)
    changes = {word: _attribute(issue, word, token) for word, token in attributes.items()}
    changes |= {"requested": True, "weight": 0.0} if direction == "requested" else {}
    sources = {"domain": statement, **issue.sources, **dict.fromkeys(changes, statement)}
    names = {word: name for word, name in issue.names.items() if word not in attributes}
    for word in attributes.keys() & _NAMED if issue.curve else ():
        if _is_name(attributes[word]):
            names[word] = attributes[word].text
    return replace(issue, **changes, sources=sources, names=names)


def _attributes(settings: Iterable[Setting]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for word, argument in settings:
        if word not in _ATTRIBUTES:
            hint = suggestion(word, _ATTRIBUTES) or f" They are {', '.join(_ATTRIBUTES)}."
            hint += " Values go in braces, with their worths: `{matte = 1, gloss = 0.5}`."
            raise NegologError(f"`{excerpt(word)}` is not an attribute of an issue.{hint}")
        directs = word in _DIRECTIONS
        if directs != (argument is None):
            raise NegologError(f"`{word}` takes {'no' if directs else 'a'} value.")
        key = "direction" if directs else word
        if key in found:
            raise NegologError(f"the {key} is given twice. Remove one.")
        found[key] = word if directs else argument
    return found


def _declared(name: str, domain: Range | Table, direction: str | None) -> Issue:
    if not isinstance(domain, Range):
        table: dict[Value, float] = {}
        for (text, is_number, _), worth in domain:
            value = symbol(text) if is_number and isinstance(symbol(text), int) else text
            if value in table:
                raise NegologError(f"`{value}` is listed twice. Remove one.")
            if worth is None and direction != "requested":
                raise NegologError(f"give `{value}` a worth from 0 to 1, as in `{value} = 1`.")
            table[value] = _number(worth, f"the worth of `{value}`") if worth else 0.0
            if not 0 <= table[value] <= 1:
                raise NegologError(f"the worth of `{value}` must lie from 0 to 1. Scale it.")
        return Issue(name, "qualitative", table=table)
    kind, words = domain.kind, (domain.low, domain.high)
    if kind not in ("integer", "decimal", "real"):
        span = "..".join(word.text for word in words)
        raise NegologError(
            f"write `real {span}`, `integer {span}` or, for money, `decimal {span}`."
        )
    low, high = (_end(word, sign) for word, sign in zip(words, (-1, 1), strict=True))
    if kind == "integer" and any(
        w.is_number and n % 1 for w, n in zip(words, (low, high), strict=True)
    ):
        raise NegologError("an integer range has whole ends. Otherwise write `decimal` or `real`.")
    written = (-int(Decimal(word.text).as_tuple().exponent) for word in words if word.is_number)
    places = max(0, *written, 0 if any(word.is_number for word in words) else 2) * (
        kind == "decimal"
    )
    if kind != "real":
        low, high = (
            Fraction(inwards(end * 10**places), 10**places)
            for inwards, end in ((ceil, low), (floor, high))
        )
    if low > high or (low == high and not any(map(_is_name, words))):
        raise NegologError(
            f"a range goes from a lower number to a higher, not from {float(low):.12g} to "
            f"{float(high):.12g}. `down` prefers the low."
        )
    if direction is None:
        raise NegologError(
            f"add `up` if more `{name}` is better, `down` if less is, or `requested`."
        )
    number = int if kind == "integer" else float
    curve = ((number(low), float(direction == "down")), (number(high), float(direction == "up")))
    first, last = (as_decimal(end, places) for end in (low, high))
    ends = (first, last) if kind == "decimal" and first is not None and last is not None else None
    names = {end: w.text for end, w in zip(("low", "high"), words, strict=True) if _is_name(w)}
    return Issue(name, kind, curve, ends=ends, names=names)  # type: ignore[arg-type]


def _end(word: Word, sign: int) -> Number:
    if _is_name(word):
        return sign * UNBOUNDED
    if (
        not word.is_number
        or (number := given_number(word.text)) is None
        or max(number, -number) > 10**100
    ):
        raise NegologError(
            f"the end of a range must be a number or a name, not `{excerpt(word.text)}`."
        )
    return number


def _attribute(issue: Issue, word: str, token: Word) -> Any:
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
        if issue.curve and word in _NAMED and _is_name(token):
            return None
        try:
            return issue.read(token.text)
        except NegologError as error:
            raise NegologError(f"the {word} is outside the domain: {error.problem}") from None
    number = _number(token, f"the {word}")
    if number < 0:
        raise NegologError(f"the {word} cannot be negative.")
    if word == "flexibility" and not number.is_integer():
        raise NegologError("the flexibility is a whole number, 0 for a rigid aspiration.")
    return int(number) if word == "flexibility" else number


def _is_name(word: Word) -> bool:
    return not word.is_number and isinstance(symbol(word.text), Function)


def check_aspiration(issue: Issue) -> None:
    """Refuse an aspiration that is worse than the limit."""
    if issue.aspiration is not None and not issue.meets(issue.aspiration, issue.limit):
        raise issue.sources["aspiration"].error(
            f"the aspiration for `{issue.name}` is beyond its limit: it is worse than the worst "
            "that the agent accepts. Swap the two, or check which way the issue goes."
        )


def _number(word: Word, what: str) -> float:
    if not word.is_number or abs(float(word.text)) > LARGEST:
        raise NegologError(f"{what} must be a number within ±1e15, not `{excerpt(word.text)}`.")
    return float(word.text)
