"""Reading the `issues` section into a `Profile`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, inf
from typing import Any

from negolog.errors import NegologError, SpecError, excerpt, raise_all, suggestion
from negolog.language import Function, symbol
from negolog.language.exact import Number, as_decimal, given_number
from negolog.policy.issues import LARGEST, LAST_DAY, Issue, Value, given_date
from negolog.policy.profile import Objective, Profile, normalised
from negolog.spec import Statement
from negolog.spec.forms import IssueStatement, Range, Setting, Table, Word
from negolog.spec.grammar import ISSUE_EXAMPLE

_NAMED = ("limit", "aspiration")
_VALUED = (*_NAMED, "default")
_DIRECTIONS = ("up", "down", "requested")
_ATTRIBUTES = (*_DIRECTIONS, "weight", "flexibility", *_VALUED)
_SIGNS = {"maximize": 1, "maximise": 1, "minimize": -1, "minimise": -1}

UNBOUNDED = 10**30
"""What stands for a named end of a range, until its value is known."""


def named_bounds(statements: Sequence[Statement]) -> dict[str, Statement]:
    """The predicates that give a bound, a limit, an aspiration, a weight or the reservation."""
    issues = [(s, s.tree) for s in statements if isinstance(s.tree, IssueStatement)]
    numeric = {tree.name for _, tree in issues if any(isinstance(d, Range) for d in tree.domains)}
    found: dict[str, Statement] = {}
    for statement, tree in issues:
        named = ("weight", *_NAMED) if tree.name in numeric else ("weight",)
        words = [end for d in tree.domains if isinstance(d, Range) for end in (d.low, d.high)]
        words += [value for word, value in tree.attributes if value and word in named]
        found |= {word.text: statement for word in words if _is_name(word)}
    for statement in statements:
        match statement.tree:
            case Setting("reservation", Word() as word) if _is_name(word):
                found[word.text] = statement
    return found


def objective_names(statements: Sequence[Statement]) -> list[str]:
    """The predicates that some statements maximize or minimize."""
    settings = (s.tree for s in statements if isinstance(s.tree, Setting))
    return [value.text for word, value in settings if value and word in _SIGNS]


def read_issues(statements: Sequence[Statement], given: Profile | None = None) -> Profile:
    """The profile that some statements describe, or the `given` one as they amend it.

    A bound that is a name has no value yet: see `Issue.having_bounds`.
    """
    profile = _with_objective(given or Profile(()), statements)
    issues = dict(profile.named)
    problems: list[SpecError] = []
    failed = set()
    for statement in statements:
        tree = statement.tree
        try:
            if isinstance(tree, Setting):
                profile = _with_setting(profile, tree, statement)
            elif tree.name not in failed:
                known, has_worths = issues.get(tree.name), not profile.objective
                issues[tree.name] = _issue(tree, known, statement, has_worths)
        except NegologError as error:
            failed.add(tree[0])
            amends = isinstance(tree, IssueStatement) and not tree.domains
            problems.append(statement.error(error.problem, missing=tree[0] if amends else None))
    raise_all(problems)
    for issue in issues.values():
        check_aspiration(issue)
    if any(issue.arity or "weight" in issue.names for issue in issues.values()):
        _check_line_names(issues)
        plain = (issue for issue in issues.values() if not issue.arity)
        return replace(profile, issues=tuple(plain), declared=issues)
    if given is not None:
        return replace(profile, issues=tuple(issues.values()))
    if not profile.objective:
        check_weights(list(issues.values()))
    return replace(profile, issues=normalised(issues.values()))


def check_weights(issues: Sequence[Issue]) -> None:
    """Refuse issues of which none counts."""
    if issues and not any(issue.weight for issue in issues):
        raise (
            issues[0]
            .sources.get("weight", issues[0].sources["domain"])
            .error("every weight is 0. Give some issue a greater one.")
        )


def _check_line_names(issues: dict[str, Issue]) -> None:
    for name, issue in issues.items():
        if "." in name and (other := issues.get(name.partition(".")[0])) and other.arity:
            raise issue.sources["domain"].error(
                f"`{name}` is how an offer names a line of `{other.name}`. Rename this issue."
            )


def declared_issue(statement: Statement) -> Issue | None:
    """The issue that a statement declares; none if it amends one, or is a setting."""
    if not (isinstance(tree := statement.tree, IssueStatement) and tree.domains):
        return None
    try:
        return _issue(tree, None, statement, has_worths=None)
    except NegologError as error:
        raise statement.error(error.problem) from None


def _with_objective(profile: Profile, statements: Iterable[Statement]) -> Profile:
    for statement in statements:
        match statement.tree:
            case Setting(word, Word() as name) if word in _SIGNS:
                if profile.objective or profile.issues:
                    raise statement.error("this agent has a utility already. Remove one.")
                if not _is_name(name):
                    raise statement.error(f"name a predicate of the rules: `{word} profit.`")
                objective = Objective(name.text, _SIGNS[word], statement)
                profile = replace(profile, objective=objective, reservation=-inf)
    return profile


def _with_setting(profile: Profile, setting: Setting, statement: Statement) -> Profile:
    word, value = setting
    assert value
    if word in _SIGNS:
        return profile
    if word == "reservation":
        return _with_reservation(replace(profile, sources={word: statement}), value)
    if word != "discount":
        hint = suggestion(word, ["reservation", "discount", "maximize", "minimize"])
        hint = hint or f" Write an issue as {ISSUE_EXAMPLE}"
        raise NegologError(f"`{excerpt(word)}` is not a setting.{hint}")
    if profile.objective:
        raise NegologError("an objective is not discounted over time. Remove the discount.")
    if not 0 < (number := _number(value, "the discount")) <= 1:
        raise NegologError("a discount is above 0 and at most 1, which means none.")
    return replace(profile, discount=number)


def _with_reservation(profile: Profile, value: Word) -> Profile:
    if _is_name(value):
        return replace(profile, reservation_name=value.text)
    number, sign = _number(value, "the reservation"), 1
    if profile.objective:
        sign = profile.objective.sign
    elif not 0 <= number <= 1:
        raise NegologError("the reservation value is a score, so it lies from 0 to 1.")
    exact = sign * (given_number(value.text) or 0)
    return replace(
        profile, reservation=float(exact), written_reservation=exact, reservation_name=None
    )


def _issue(
    tree: IssueStatement, known: Issue | None, statement: Statement, has_worths: bool | None
) -> Issue:
    """A new issue or, from a statement that has no domain, a known one with other attributes.

    `has_worths` is False beside an objective, and None where that is not known.
    """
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
    needs_worths = has_worths and direction != "requested"
    issue = known or _declared(name, domains[0], direction, tree.variables, bool(needs_worths))
    if has_worths is False:
        _refuse_worths(issue, domains, attributes)
    may_name = ("weight", *_NAMED) if issue.curve else ("weight",)
    named = {
        word: token.text
        for word, token in attributes.items()
        if word in may_name and _is_name(token, tree.variables)
    }
    changes = {w: _attribute(issue, w, token, w in named) for w, token in attributes.items()}
    changes |= {"requested": True, "weight": 0.0} if direction == "requested" else {}
    sources = {"domain": statement, **issue.sources, **dict.fromkeys(changes, statement)}
    names = {word: name for word, name in issue.names.items() if word not in attributes}
    arity = len(tree.keys) or issue.arity
    return replace(issue, **changes, sources=sources, names=names | named, arity=arity)


def _refuse_worths(
    issue: Issue, domains: Sequence[Range | Table], attributes: Collection[str]
) -> None:
    tables = (domain for domain in domains if not isinstance(domain, Range))
    if "weight" in attributes or any(worth for table in tables for _, worth in table):
        raise NegologError(
            "the objective says what an offer is worth, so no issue has a weight or worths. "
            "Remove them, and list values as `{0, 30, 60}`."
        )
    if not issue.curve and any(word in attributes for word in _NAMED):
        raise NegologError(
            f"no value of `{issue.name}` is worse than another, since the objective says what an "
            "offer is worth. Write a hard rule in place of a limit or an aspiration."
        )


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


def _declared(
    name: str,
    domain: Range | Table,
    direction: str | None,
    variables: Collection[str],
    needs_worths: bool,
) -> Issue:
    if not isinstance(domain, Range):
        return Issue(name, "qualitative", table=_worths(domain, needs_worths))
    ends = dict(zip(("low", "high"), domain[1:], strict=True))
    names = {end: word.text for end, word in ends.items() if _is_name(word, variables)}
    issue = (_dates if domain.kind == "date" else _numbers)(name, domain, names)
    if direction is None:
        raise NegologError(
            f"add `up` if more `{name}` is better, `down` if less is, or `requested`."
        )
    (low, _), (high, _) = issue.curve
    curve = (low, float(direction == "down")), (high, float(direction == "up"))
    return replace(issue, curve=curve, names=names)


def _worths(listed: Table, are_needed: bool) -> dict[Value, float]:
    table: dict[Value, float] = {}
    for (text, is_number, _), worth in listed:
        value = symbol(text) if is_number and isinstance(symbol(text), int) else text
        if value in table:
            raise NegologError(f"`{value}` is listed twice. Remove one.")
        if worth is None and are_needed:
            raise NegologError(f"give `{value}` a worth from 0 to 1, as in `{value} = 1`.")
        table[value] = _number(worth, f"the worth of `{value}`") if worth else 0.0
        if not 0 <= table[value] <= 1:
            raise NegologError(f"the worth of `{value}` must lie from 0 to 1. Scale it.")
    return table


def _dates(name: str, domain: Range, named: Collection[str]) -> Issue:
    def day(word: Word) -> int:
        if (found := given_date(word.text)) is None:
            problem = f"`{excerpt(word.text)}` is no date such as 2027-01-31, and no name of one."
            raise NegologError(problem)
        return found.toordinal()

    low = 1 if "low" in named else day(domain.low)
    high = LAST_DAY if "high" in named else day(domain.high)
    if low >= high:
        raise NegologError(
            "a range goes from an earlier date to a later. `down` prefers the early."
        )
    return Issue(name, "date", ((low, 0), (high, 0)))


def _numbers(name: str, domain: Range, named: Collection[str]) -> Issue:
    kind, words = domain.kind, (domain.low, domain.high)
    if kind not in ("integer", "decimal", "real"):
        span = "..".join(word.text for word in words)
        raise NegologError(
            f"write `real {span}`, `integer {span}` or, for money, `decimal {span}`."
        )
    low = -UNBOUNDED if "low" in named else _end(domain.low)
    high = UNBOUNDED if "high" in named else _end(domain.high)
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
    if low > high or (low == high and not named):
        raise NegologError(
            f"a range goes from a lower number to a higher, not from {float(low):.12g} to "
            f"{float(high):.12g}. `down` prefers the low."
        )
    number = int if kind == "integer" else float
    curve = (number(low), 0), (number(high), 0)
    first, last = (as_decimal(end, places) for end in (low, high))
    ends = (first, last) if kind == "decimal" and first is not None and last is not None else None
    return Issue(name, kind, curve, ends=ends)  # type: ignore[arg-type]


def _end(word: Word) -> Number:
    if (
        not word.is_number
        or (number := given_number(word.text)) is None
        or max(number, -number) > 10**100
    ):
        raise NegologError(
            f"the end of a range must be a number or a name, not `{excerpt(word.text)}`."
        )
    return number


def _attribute(issue: Issue, word: str, token: Word, is_named: bool) -> Any:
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
        if is_named:
            return None
        try:
            return issue.read(token.text)
        except NegologError as error:
            raise NegologError(f"the {word} is outside the domain: {error.problem}") from None
    number = 1.0 if is_named else _number(token, f"the {word}")
    if number < 0:
        raise NegologError(f"the {word} cannot be negative.")
    if word == "flexibility" and not number.is_integer():
        raise NegologError("the flexibility is a whole number, 0 for a rigid aspiration.")
    return int(number) if word == "flexibility" else number


def _is_name(word: Word, variables: Collection[str] = ()) -> bool:
    return word.text in variables or (
        not word.is_number and isinstance(symbol(word.text), Function)
    )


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
