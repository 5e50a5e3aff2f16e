"""Reads GeniusWeb JSON domains and linear additive profiles."""

import json
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.files import read_bytes, read_text
from negolog.interop.domains.common import (
    ScenarioFiles,
    errors_in_file,
    number,
    require_same_names,
    text,
)
from negolog.interop.domains.values import MOST_STEPS, stepped, with_value_function
from negolog.limits import Limits
from negolog.offers import TOLERANCE, Issue, Profile

WEIGHT_SUM_TOLERANCE = 0.001
"""How far from 1 the weights may sum, as when three issues each have 0.333."""

_ADDITIVE = "LinearAdditiveUtilitySpace"
_MARKERS = (b"issuesValues", b"issueUtilities", b"UtilitySpace")
_PARTS = ("name", "domain", "issueUtilities", "issueWeights", "reservationBid")
_DISCRETE = ("DiscreteValueSetUtilities", "discreteutils")
_NUMERIC = ("NumberValueSetUtilities", "numberutils")

Domain = dict[str, list[str] | tuple[float, float, float]]
"""Each issue's values, or its low, high and step."""


def find(files: Sequence[Path], limits: Limits) -> ScenarioFiles:
    """The domains and profiles among some JSON files.

    Each profile embeds a copy of its domain. If there is no domain file, the first profile's copy
    is used.
    """
    documents = {}
    for file in files:
        content = read_bytes(file, limits).replace(b"\0", b"")
        if any(marker in content for marker in _MARKERS):
            documents[file] = _parsed(file, limits)
    domains = [file for file, document in documents.items() if "issuesValues" in document]
    profiles = [
        file
        for file, document in documents.items()
        if file not in domains and (len(document) == 1 or _ADDITIVE in document)
    ]

    def read(file: Path, source: Path) -> Profile:
        with errors_in_file(source):
            holder = documents[source]
            domain = _domain(holder if source in domains else _member(_body(holder), "domain"))
        with errors_in_file(file):
            return _profile(_body(documents[file]), domain)

    return ScenarioFiles(
        domains or profiles[:1], profiles, read, "the .json file with `issuesValues`"
    )


def _parsed(file: Path, limits: Limits) -> dict[str, Any]:
    try:
        document = json.loads(read_text(file, limits))
    except (ValueError, RecursionError) as error:
        problem = f"this is not valid JSON: {getattr(error, 'msg', 'it is too large or deep')}."
        raise SpecError(problem, str(file), getattr(error, "lineno", None)) from None
    return document if isinstance(document, dict) else {}


def _body(document: dict[str, Any]) -> dict[str, Any]:
    if _ADDITIVE not in document:
        kind = excerpt(next(iter(document)))
        raise NegologError(f"the utility type `{kind}` is not supported, only {_ADDITIVE}.")
    body = _member(document, _ADDITIVE)
    strays = [part for part in body if part not in _PARTS]
    strays += [part for part in document if part != _ADDITIVE and part not in body]
    if strays:
        hint = suggestion(strays[0], _PARTS) or " Remove it."
        raise NegologError(f"`{excerpt(strays[0])}` is not a part of a {_ADDITIVE}.{hint}")
    return body


def _member(parent: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(found := parent.get(key), dict):
        raise NegologError(f"`{excerpt(key)}` is missing, or is not an object in braces.")
    return {text(name, "a name"): part for name, part in found.items()}


def _domain(document: dict[str, Any]) -> Domain:
    issues = _member(document, "issuesValues")
    if not issues:
        raise NegologError("the domain has no issues. Add them under `issuesValues`.")
    return {name: _values(name, _member(issues, name)) for name in issues}


def _values(name: str, issue: dict[str, Any]) -> list[str] | tuple[float, float, float]:
    match issue:
        case {"values": [_, *_] as values}:
            return [text(value, f"a value of `{name}`") for value in values]
        case {"range": {"low": low, "high": high, "step": step} | [low, high, step]}:
            low, high, step = (number(n, f"the range of `{name}`") for n in (low, high, step))
            if low <= high and step > 0:
                return low, high, step
    raise NegologError(f"`{name}` needs `values`, or a `range` with a low, a high and a step.")


def _profile(body: dict[str, Any], domain: Domain) -> Profile:
    utilities, weights = _member(body, "issueUtilities"), _member(body, "issueWeights")
    require_same_names(utilities, domain, "issue")
    require_same_names(weights, domain, "issue")
    issues = []
    for name, values in domain.items():
        weight = number(weights[name], f"the weight of `{name}`")
        if weight < 0:
            raise NegologError(f"the weight of `{name}` cannot be negative.")
        issues.append(replace(_issue(name, values, _member(utilities, name)), weight=weight))
    total = sum(issue.weight for issue in issues)
    if abs(total - 1) > WEIGHT_SUM_TOLERANCE + TOLERANCE:
        raise NegologError(f"the weights sum to {total:.6g}. They must sum to 1, so rescale them.")
    profile = Profile(tuple(issues))
    if body.get("reservationBid") is None:
        return profile
    bid = _member(_member(body, "reservationBid"), "issuevalues")
    fallback = {
        name: profile.issue(name).read(text(str(value), name)) for name, value in bid.items()
    }
    return replace(profile, reservation=profile.score(fallback))


def _issue(name: str, values: list[str] | tuple[float, ...], wrapper: dict[str, Any]) -> Issue:
    spellings = _DISCRETE if isinstance(values, list) else _NUMERIC
    if len(wrapper) != 1 or (kind := next(iter(wrapper))) not in spellings:
        found = excerpt(", ".join(wrapper))
        raise NegologError(
            f"the utility type `{found}` does not suit `{name}`. Use {spellings[0]}."
        )
    given = _member(wrapper, kind)
    if isinstance(values, tuple):
        return _numeric(name, values, given)
    worths = _member(given, "valueUtilities")
    require_same_names(worths, values, "value", name)
    table = {value: _unit_utility(worths[value], f"the utility of `{value}`") for value in values}
    return Issue(name, "qualitative", table=table)


def _unit_utility(given: Any, what: str) -> float:
    if not -TOLERANCE <= (utility := number(given, what)) <= 1 + TOLERANCE:
        raise NegologError(f"{what} is {utility:g}. It must lie from 0 to 1, so rescale it.")
    return utility


def _numeric(name: str, span: tuple[float, ...], given: dict[str, Any]) -> Issue:
    """An issue over a range `(low, high, step)`, whose only values are the steps."""
    left, right = (number(given.get(k), f"`{k}` of `{name}`") for k in ("lowValue", "highValue"))
    start, end = (
        _unit_utility(given.get(k), f"`{k}` of `{name}`") for k in ("lowUtility", "highUtility")
    )
    if left >= right:
        raise NegologError(f"`lowValue` of `{name}` must be below its `highValue`.")

    def worth(x: float) -> float:
        return start + (end - start) * (x - left) / (right - left) if left <= x <= right else 0.0

    low, high, step = span
    if step == 1 and low.is_integer():
        whole = Issue(name, "integer", ((int(low), 0.0), (int(high // 1), 0.0)))
        return with_value_function(whole, worth, [left, right])
    first, last, stride = (Decimal(repr(x)) for x in span)
    if (last - first) / stride > MOST_STEPS:
        raise NegologError(f"`{name}` has over {MOST_STEPS:,} steps. Use a larger step, or 1.")
    steps = (first + stride * count for count in range(int((last - first) / stride) + 1))
    return with_value_function(stepped(name, map(float, steps)), worth, [left, right])
