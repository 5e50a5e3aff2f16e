"""The `issues` section."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from negolog.errors import NegologError, SpecError, excerpt, raise_all, suggestion
from negolog.logic.utility.issues import LARGEST, Issue
from negolog.logic.utility.profile import Profile, normalised
from negolog.spec import Statement
from negolog.spec.forms import IssueStatement, Range, Setting, Table, Word
from negolog.spec.grammar import ISSUE_EXAMPLE

_VALUED = ("limit", "aspiration", "default")
_ATTRIBUTES = ("up", "down", "weight", "flexibility", *_VALUED)


def read_issues(statements: Iterable[Statement], given: Profile | None = None) -> Profile:
    """The profile that some statements describe, or the `given` one as they amend it."""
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
        _check_aspiration(issue)
    if given is not None:
        return replace(profile, issues=tuple(issues.values()))
    if issues and not any(issue.weight for issue in issues.values()):
        first = next(iter(issues.values()))
        raise first.sources["weight"].error("every weight is 0. Give some issue a greater one.")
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
    if direction and (known or not isinstance(domains[0], Range)):
        raise NegologError(f"`{direction}` goes with a range, as in `real 80..120, {direction}`.")
    issue = known or _declared(name, domains[0], direction)
    changes = {word: _attribute(issue, word, token) for word, token in attributes.items()}
    sources = {"domain": statement, **issue.sources, **dict.fromkeys(changes, statement)}
    return replace(issue, **changes, sources=sources)


def _attributes(settings: Iterable[Setting]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for word, argument in settings:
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


def _declared(name: str, domain: Range | Table, direction: str | None) -> Issue:
    if not isinstance(domain, Range):
        table: dict[str, float] = {}
        for (value, *_), worth in domain:
            if value in table:
                raise NegologError(f"`{value}` is listed twice. Remove one.")
            table[value] = _number(worth, f"the worth of `{value}`")
            if not 0 <= table[value] <= 1:
                raise NegologError(f"the worth of `{value}` must lie from 0 to 1. Scale it.")
        return Issue(name, "qualitative", table=table)
    kind, ends = domain.kind, (domain.low, domain.high)
    low, high = (_number(end, "the end of a range") for end in ends)
    if kind not in ("integer", "real"):
        span = "..".join(end.text for end in ends)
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


def _check_aspiration(issue: Issue) -> None:
    if issue.aspiration is not None and not issue.meets(issue.aspiration, issue.limit):
        raise issue.sources["aspiration"].error(
            f"the aspiration for `{issue.name}` is beyond its limit: it is worse than the worst "
            "that the agent accepts. Swap the two, or check which way the issue goes."
        )


def _number(word: Word, what: str) -> float:
    if not word.is_number or abs(float(word.text)) > LARGEST:
        raise NegologError(f"{what} must be a number within ±1e15, not `{excerpt(word.text)}`.")
    return float(word.text)
