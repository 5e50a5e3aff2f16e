"""Reads NegMAS YAML outcome spaces and utility functions.

NegMAS instantiates whatever class a file names. Here a file is only read as data, so it cannot run
code.
"""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from negolog.errors import NegologError, SpecError, excerpt, missing_extra, suggestion
from negolog.files import read_bytes, read_text
from negolog.interop.domains.common import (
    ScenarioFiles,
    errors_in_file,
    number,
    require_same_names,
    text,
)
from negolog.interop.domains.values import (
    MOST_STEPS,
    Worth,
    additive_profile,
    is_listed,
    sampled,
    stepped,
    with_value_function,
)
from negolog.limits import Limits
from negolog.offers import Bonus, Issue, Profile

_MARKER = re.compile(rb"type\W{0,9}:.{0,200}(OutcomeSpace|Fun)")
_KEYS = (
    *("type", "name", "values", "weights", "bias", "mapping", "default", "ufun", "discount"),
    *("factor", "reserved_value", "reserved_outcome", "dynamic_reservation", "stability"),
    *("invalid_value", "rectangles", "cap", "version"),
)
_LISTS = ("CategoricalIssue", "DiscreteCardinalIssue", "DiscreteOrdinalIssue")
_LINEAR = ("LinearUtilityFunction", "AffineUtilityFunction")
_DEFAULT_SLOPES = {"AffineFun": None, "LinearFun": None, "IdentityFun": 1, "ConstFun": 0}
"""The default slope of each linear value function, or None if the file must give it."""
_CORNERS = {
    "TriangularFun": ("start", "middle", "middle", "end"),
    "TrapezoidalFun": ("start", "rise_end", "fall_start", "end"),
}

Document = dict[str, Any]


def find(files: Sequence[Path], limits: Limits) -> ScenarioFiles:
    """The outcome spaces and utility functions among some YAML files."""
    marked = (f for f in files if _MARKER.search(read_bytes(f, limits).replace(b"\0", b"")))
    documents = {file: _parsed(file, limits) for file in marked}

    def read(file: Path, domain: Path) -> Profile:
        with errors_in_file(domain):
            issues = _domain(documents[domain])
        with errors_in_file(file):
            return _profile(documents[file], issues, file)

    domains = [file for file, document in documents.items() if "OutcomeSpace" in _type(document)]
    profiles = [file for file, document in documents.items() if "Fun" in _type(document)]
    for file, document in documents.items():
        if not _type(document) and {"weights", "values", "ufun"} & document.keys():
            raise SpecError("`type` is missing. Add it, as NegMAS does.", str(file))
    return ScenarioFiles(
        domains, profiles, read, "the .yml file whose `type` is CartesianOutcomeSpace"
    )


def _parsed(file: Path, limits: Limits) -> Document:
    try:
        import yaml
    except ImportError:
        raise missing_extra("domains", "reading NegMAS YAML") from None

    class Loader(yaml.SafeLoader):  # type: ignore[misc]
        """Loads plain data. Flat lists become tuples, since NegMAS uses outcomes as keys."""

    def sequence(loader: Any, node: Any) -> Sequence[Any]:
        flat = all(isinstance(item, yaml.ScalarNode) for item in node.value)
        return (tuple if flat else list)(loader.construct_sequence(node))

    for tag in ("seq", "python/tuple"):
        Loader.add_constructor(f"tag:yaml.org,2002:{tag}", sequence)
    try:
        document = yaml.load(read_text(file, limits), Loader)
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        cause = excerpt(getattr(error, "problem", None) or "it cannot be parsed", 120)
        mark = getattr(error, "problem_mark", None)
        problem = f"this is not YAML of plain data: {cause}. Mend it, or save it from NegMAS."
        raise SpecError(problem, str(file), mark and mark.line + 1) from None
    return document if isinstance(document, dict) else {}


def _type(part: object) -> str:
    name = part.get("type") if isinstance(part, dict) else None
    return name.rpartition(".")[2] if isinstance(name, str) else ""


def _list(part: Document, key: str, length: int | None = None) -> list[Any]:
    found = part.get(key)
    if not isinstance(found, list | tuple) or not found or length not in (None, len(found)):
        size = "a list" if length is None else f"a list of {length}"
        raise NegologError(f"`{key}` of this {excerpt(_type(part))} must be {size}.")
    return list(found)


def _label(value: object, what: str) -> str:
    return text(str(value) if isinstance(value, int | float) else value, what)


def _domain(document: Document) -> list[Issue]:
    issues = [_unscored_issue(issue) for issue in _list(document, "issues")]
    if len({issue.name for issue in issues}) < len(issues):
        raise NegologError("two issues have the same name. Change one.")
    return issues


def _unscored_issue(issue: Any) -> Issue:
    if (kind := _type(issue)) not in (*_LISTS, "ContiguousIssue", "ContinuousIssue"):
        raise NegologError(
            f"the issue type `{excerpt(kind)}` is not supported, only lists and finite ranges."
        )
    name, values = _label(issue.get("name"), "an issue's `name`"), _list(issue, "values")
    what = f"a value of `{name}`"
    if kind in _LISTS:
        if all(type(value) in (int, float) for value in values):
            return stepped(name, (number(value, what) for value in values))
        return Issue(name, "qualitative", table={_label(value, what): 0.0 for value in values})
    no_range = NegologError(f"the `values` of `{name}` must be its least and its greatest.")
    if len(values) not in (2, 3):
        raise no_range
    # The step is a third value or, failing that, a field of its own.
    low, high, step, *_ = (number(value, what) for value in [*values, issue.get("step", 1)])
    if low > high or step < 1:
        raise no_range
    if kind == "ContinuousIssue":
        return Issue(name, "real", ((low, 0.0), (high, 0.0)))
    return _integer_issue(name, int(low), int(high), int(step))


def _integer_issue(name: str, low: int, high: int, step: int) -> Issue:
    if step == 1:
        return Issue(name, "integer", ((low, 0.0), (high, 0.0)))
    if (high - low) / step > MOST_STEPS:
        raise NegologError(f"`{name}` has over {MOST_STEPS:,} steps. Use a larger step, or 1.")
    return stepped(name, range(low, high + 1, step))


def _profile(document: Document, domain: list[Issue], file: Path) -> Profile:
    layers, discount = [document], 1.0
    if _type(document) == "ExpDiscountedUFun":
        layers.append(document["ufun"] if _type(document.get("ufun")) else {})
        discount = _discount(document, file)
    for key in (key for layer in layers for key in layer if key not in _KEYS):
        if hint := suggestion(str(key), _KEYS):
            raise NegologError(f"`{excerpt(str(key))}` is not a part of a utility function.{hint}")
    stated = [layer.get("reserved_value") for layer in layers]
    reserved = [number(v, "`reserved_value`") for v in stated if v not in (None, -inf)]
    body = layers[-1]
    if body.get("reserved_outcome") is not None:
        raise NegologError("`reserved_outcome` is not supported. Give a `reserved_value`.")
    bias = number(body.get("bias") or 0, "`bias`")
    profile = additive_profile(_issues(body, domain), bias, max(reserved, default=None))
    if _type(body) == "CappedUtilityFunction":
        if body.get("version") != 1:
            raise NegologError("this function was saved by a later negolog. Upgrade.")
        cap = inf if body.get("cap") is None else number(body["cap"], "`cap`")
        boxes = _list(body, "rectangles") if body.get("rectangles") else []
        profile = replace(profile, cap=cap, bonuses=tuple(_bonus(box, domain) for box in boxes))
    return replace(profile, discount=discount)


def _discount(document: Document, file: Path) -> float:
    discount = number(document.get("discount") or 1, "`discount`")
    if not 0 < discount <= 1:
        raise NegologError("`discount` must be above 0 and at most 1.")
    if discount < 1 and document.get("factor") != "relative_time":
        problem = "the discount is taken over the whole negotiation, and not at every step."
        warnings.warn(f"{file}: {problem}", stacklevel=2)
    return discount


def _issues(body: Document, domain: list[Issue]) -> list[Issue]:
    """Each issue, with its weighted value function."""
    kind, count = _type(body), len(domain)
    if kind == "MappingUtilityFunction" and count == 1:
        pairs = body.get("mapping")
        pairs = pairs.items() if isinstance(pairs, dict) else _list(body, "mapping")
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            raise NegologError("`mapping` must pair each outcome with its utility.")
        table = [(_value_in(outcome), worth) for outcome, worth in pairs]
        return [_tabled(domain[0], table, 1)]
    if kind in _LINEAR:
        functions = [{"type": "IdentityFun"}] * count
    elif kind in ("LinearAdditiveUtilityFunction", "CappedUtilityFunction"):
        functions = _list(body, "values", count)
    else:
        raise NegologError(
            f"the utility type `{excerpt(kind)}` is not supported, only linear and linear "
            "additive functions, and a mapping over one issue."
        )
    weights = [number(weight, "a weight") for weight in _list(body, "weights", count)]
    return list(map(_weighted, domain, functions, weights))


def _value_in(outcome: Any) -> Any:
    """The value in an outcome of one issue, which may be written bare."""
    return outcome[0] if isinstance(outcome, list | tuple) and outcome else outcome


def _weighted(issue: Issue, function: Any, weight: float) -> Issue:
    if _type(function) == "TableFun":
        if not isinstance(mapping := function.get("mapping"), dict):
            raise NegologError(f"the `mapping` of `{issue.name}` must give each value's utility.")
        return _tabled(issue, list(mapping.items()), weight)
    parts, bias = [(function, 1.0)], 0.0
    if _type(function) == "AggregatingFun":
        inner = _list(function, "funs")
        shares = (number(share, "a weight") for share in _list(function, "weights", len(inner)))
        parts, bias = list(zip(inner, shares, strict=True)), _field(function, "bias", 0)
    pieces = [(share, *_piecewise_linear(issue, part)) for part, share in parts]
    return with_value_function(
        issue,
        lambda x: weight * (bias + sum(share * worth(x) for share, worth, _ in pieces)),
        [point for *_, breakpoints in pieces for point in breakpoints],
    )


def _tabled(issue: Issue, pairs: list[tuple[Any, Any]], weight: float) -> Issue:
    what = f"a value of `{issue.name}`"
    read = _label if issue.kind == "qualitative" else number
    table: dict[Any, float] = {read(v, what): weight * number(u, "a utility") for v, u in pairs}
    if issue.kind == "qualitative":
        require_same_names(table, issue.table, "value", issue.name)
    elif is_listed(issue):
        require_same_names(
            map(str, table), (str(float(x)) for x, _ in issue.curve), "value", issue.name
        )
    elif issue.kind == "real" or sum(map(issue.holds, table)) <= issue.high - issue.low:
        raise NegologError(f"the mapping leaves out values of `{issue.name}`. Add them.")
    return sampled(issue, table.__getitem__, table)


def _piecewise_linear(issue: Issue, function: Any) -> tuple[Worth, list[float]]:
    """A piecewise linear value function, and its breakpoints."""
    kind = _type(function)
    if kind == "ConstFun":
        level = _field(function, "bias")
        return lambda _: level, []
    if issue.kind == "qualitative" or kind not in (*_DEFAULT_SLOPES, *_CORNERS):
        raise NegologError(
            f"the value function `{excerpt(kind)}` is not supported for `{issue.name}`. Use a "
            "TableFun or, for a number, one that is made of straight lines."
        )
    bias = _field(function, "bias", 0)
    if kind in _DEFAULT_SLOPES:
        slope = _field(function, "slope", _DEFAULT_SLOPES[kind])
        return lambda x: bias + slope * x, []
    corners = [_field(function, corner) for corner in _CORNERS[kind]]
    if corners != sorted(corners):
        raise NegologError(f"the corners of the {kind} of `{issue.name}` are out of order.")
    (start, top, fall, end), scale = corners, _field(function, "scale", 1)

    def height(x: float) -> float:
        if not start <= x <= end or (x in (start, end) and kind == "TriangularFun"):
            return 0.0
        if x < top:
            return (x - start) / (top - start)
        return 1.0 if x <= fall else (end - x) / (end - fall)

    return lambda x: bias + scale * height(x), corners


def _field(part: Document, key: str, default: float | None = None) -> float:
    return number(part.get(key, default), f"`{key}` of {_type(part)}")


def _bonus(rectangle: object, domain: list[Issue]) -> Bonus:
    integers = [issue.name for issue in domain if issue.kind == "integer"]
    match rectangle:
        case {"worth": worth, "ranges": [*ranges]}:
            spans = []
            for span in ranges:
                match span:
                    case [str(name), int(low), int(high)] if name in integers:
                        spans.append((name, low, high))
            if len(spans) == len(ranges):
                return Bonus(number(worth, "a rectangle's `worth`"), tuple(spans))
    raise NegologError("a rectangle has a `worth`, and `ranges` over integer issues.")
