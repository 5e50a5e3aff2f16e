"""Reads Genius XML domains and profiles, with utilities as Genius 10.4 computes them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import ceil, floor
from pathlib import Path

from negolog.errors import excerpt, suggestion
from negolog.interop.domains.common import ScenarioFiles, require_same_names
from negolog.interop.domains.markup import XmlElement, root_of
from negolog.interop.domains.values import with_value_function
from negolog.limits import Limits
from negolog.offers import Bonus, Issue, Profile

_DOMAIN, _PROFILE = "negotiation_template", "utility_space"
_TAGS = (
    *("objective", "issue", "item", "range", "evaluator", "weight"),
    *("reservation", "discount_factor", "utility", "ufun", "hyperrectangle"),
    *("includes", "excludes", "comparisons", "errors", "fixed_seed", "experimental"),
)

Domain = dict[float, Issue]
"""The issues by their index. Every value has utility 0 until a profile is applied."""
Elements = dict[str, list[XmlElement]]


def find(files: Sequence[Path], limits: Limits) -> ScenarioFiles:
    """The domains and profiles among some XML files."""
    roots = {f: root for f in files if (root := root_of(f, limits, (_DOMAIN, _PROFILE)))}
    domain_in = cache(lambda file: _domain(roots[file]))
    return ScenarioFiles(
        [file for file, root in roots.items() if root.name == _DOMAIN],
        [file for file, root in roots.items() if root.name == _PROFILE],
        lambda file, domain: _profile(roots[file], domain_in(domain)),
        f"the .xml file that starts with <{_DOMAIN}>",
    )


def _elements(root: XmlElement) -> Elements:
    found: Elements = defaultdict(list)
    for element in root.descendants(without="similarity_function"):
        found[element.name].append(element)
    return found


def _domain(root: XmlElement) -> Domain:
    domain: Domain = {}
    names: set[str] = set()
    for element in _elements(root)["issue"]:
        issue, index = _unscored_issue(element), element.number("index")
        if index in domain or issue.name in names:
            raise element.error("another issue has the same name or index. Change one.")
        domain[index] = issue
        names.add(issue.name)
    if not domain:
        raise root.error("the domain has no <issue>. Add its issues.")
    return domain


def _unscored_issue(element: XmlElement) -> Issue:
    name, kind = element.text("name"), element.get("type", element.get("vtype", "discrete"))
    sources = {"domain": element.statement("name")}
    if kind == "discrete":
        if not (table := {item.text("value"): 0.0 for item in element.children("item")}):
            raise element.error(f"`{name}` has no <item>. Add its values.")
        return Issue(name, "qualitative", table=table, weight=0.0, sources=sources)
    if kind not in ("integer", "real"):
        raise element.error(
            f"the issue type `{excerpt(kind)}` is not supported, only discrete, integer and real."
        )
    bounds = next(iter(element.children("range")), element)
    low, high = bounds.number("lowerbound"), bounds.number("upperbound")
    if low > high or (kind == "integer" and not (low.is_integer() and high.is_integer())):
        raise element.error(f"`{name}` cannot be {kind} from {low:g} to {high:g}. Fix its bounds.")
    if kind == "real":
        return Issue(name, "real", ((low, 0.0), (high, 0.0)), weight=0.0, sources=sources)
    return Issue(name, "integer", ((int(low), 0.0), (int(high), 0.0)), weight=0.0, sources=sources)


def _profile(root: XmlElement, domain: Domain) -> Profile:
    kind, elements = root.get("type", "linear"), _elements(root)
    if kind not in ("linear", "additive", "uncertain", "nonlinear"):
        raise root.error(
            f"the utility type `{excerpt(kind)}` is not supported, only linear and nonlinear."
        )
    if kind == "uncertain":
        root.warn("the agent is given its whole utility function, not a ranking of some offers.")
    _check_tags(elements, nonlinear=kind == "nonlinear")
    if kind == "nonlinear":
        if elements["issue"]:
            _paired(root, elements["issue"], domain)
        profile = Profile(tuple(domain.values()), bonuses=_bonuses(root, elements, domain))
    else:
        weights, pairs = _weights(elements), _paired(root, elements["issue"], domain)
        profile = Profile(
            tuple(_weighted(unscored, element, weights) for unscored, element in pairs)
        )
    reservation, discount = (_setting(elements[tag]) for tag in ("reservation", "discount_factor"))
    return replace(
        profile,
        reservation=reservation,
        discount=discount if 0 < discount <= 1 else 1.0,
        cap=1.0,
        sources={e.name: e.statement("value") for e in elements["reservation"]},
    )


def _paired(
    root: XmlElement, issues: list[XmlElement], domain: Domain
) -> list[tuple[Issue, XmlElement]]:
    """Pair each issue of the domain with the profile's <issue>: by index, as Genius does."""
    by_index = {element.number("index"): element for element in issues}
    by_name = {element.text("name"): element for element in issues}
    if len(issues) == len(by_index) and by_index.keys() == domain.keys():
        for index, element in by_index.items():
            if (name := element.text("name")) != domain[index].name:
                element.warn(
                    f"`{name}` is read as the domain's `{domain[index].name}`, since both have "
                    f"the index {index:g}, and Genius pairs issues by index."
                )
        return [(issue, by_index[index]) for index, issue in domain.items()]
    # Genius cannot score a profile whose indices differ from the domain's, so fall back to names.
    known = {issue.name: issue for issue in domain.values()}
    unknown = [element for name, element in by_name.items() if name not in known]
    culprit = unknown[0] if unknown else root
    with culprit.errors_here():
        require_same_names(by_name, known, "issue")
    if len(by_name) < len(issues):
        raise root.error("two issues have the same name. Remove one.")
    return [(issue, by_name[name]) for name, issue in known.items()]


def _check_tags(elements: Elements, nonlinear: bool) -> None:
    for name, (first, *_) in elements.items():
        if name in ("utility", "ufun", "hyperrectangle") and not nonlinear:
            raise first.error(f'<{name}> needs type="nonlinear" in <{_PROFILE}>. Add that.')
        if name not in _TAGS:
            if (hint := suggestion(name, _TAGS)) or "constraint" in name:
                way_out = hint or " Write constraints as hard rules."
                raise first.error(f"<{excerpt(name)}> is not supported.{way_out}")
            first.warn(f"<{excerpt(name)}> is not a part of a profile, and has no effect.")


def _setting(elements: list[XmlElement]) -> float:
    values = {element.number("value") for element in elements}
    if len(values) > 1:
        raise elements[-1].error(f"<{elements[0].name}> is given twice. Remove one.")
    return values.pop() if values else 0.0


def _weights(elements: Elements) -> dict[float, float]:
    issues = [element.number("index") for element in elements["issue"]]
    if len(set(issues)) < len(issues):
        raise elements["issue"][-1].error("two issues have the same index. Change one.")
    indices = {*issues, *(element.number("index", 0) for element in elements["objective"])}
    weights: dict[float, float] = {}
    for element in elements["weight"]:
        index, weight = element.number("index"), element.number("value")
        if index not in indices:
            raise element.error(f"no issue has the index {index:g}. Fix or remove this weight.")
        if weight < 0 or weights.setdefault(index, weight) != weight:
            raise element.error("an issue has one weight, which is not negative. Fix this one.")
    return weights


def _weighted(unscored: Issue, element: XmlElement, weights: dict[float, float]) -> Issue:
    if (index := element.number("index")) not in weights:
        raise element.error(f'`{unscored.name}` has no weight. Add <weight index="{index:g}" ...>.')
    if unscored.kind != "qualitative":
        return replace(
            with_value_function(unscored, *_evaluator(unscored, element)), weight=weights[index]
        )
    items = {item.text("value"): item for item in element.children("item")}
    extra = [value for value in items if value not in unscored.table]
    if not items.keys() >= unscored.table.keys():
        culprit = items[extra[0]] if extra else element
        with culprit.errors_here():
            require_same_names(items, unscored.table, "value", unscored.name)
    for value in extra:
        items[value].warn(
            f"the domain has no value `{value}` for `{unscored.name}`, so it is never offered. "
            "As in Genius, its evaluation still counts towards the issue's greatest."
        )
    worths = {value: items[value].number("evaluation") for value in unscored.table}
    most = max([*worths.values(), *(items[value].number("evaluation", 0) for value in extra)])
    table = {value: worth / most if most >= 1e-5 else 0.0 for value, worth in worths.items()}
    return replace(unscored, table=table, weight=weights[index])


def _evaluator(
    unscored: Issue, element: XmlElement
) -> tuple[Callable[[float], float], list[float]]:
    """The value function of a numeric issue, and its breakpoints."""
    if len(found := element.children("evaluator")) != 1:
        raise element.error(f"`{unscored.name}` needs one <evaluator>, and has {len(found)}.")
    [evaluator] = found
    shape = evaluator.get("ftype", "linear")
    if unscored.kind == "integer" and shape == "linear":
        origin = element.number("lowerbound", unscored.low)
        return _line(origin, evaluator.number("offset"), evaluator.number("slope"))
    if unscored.kind == "integer" or shape not in ("linear", "constant", "triangular"):
        raise evaluator.error(
            f"the utility type `{excerpt(shape)}` is not supported. An integer issue is linear, "
            "and a real one linear, constant or triangular."
        )
    first = evaluator.number("parameter0")
    if shape == "constant":
        return lambda _: first, []
    second = evaluator.number("parameter1")
    if shape == "linear":
        return _line(0, first, second)
    low, high, peak = first, second, evaluator.number("parameter2")

    def triangle(x: float) -> float:
        if low <= x < peak:
            return (x - low) / (peak - low)
        return (high - x) / (high - peak) if max(low, peak) <= x < high else 0.0

    return triangle, [low, peak, high]


def _line(
    origin: float, offset: float, slope: float
) -> tuple[Callable[[float], float], list[float]]:
    breakpoints = [origin + (level - offset) / slope for level in (0, 1)] if slope else []
    return lambda x: min(1.0, max(0.0, offset + slope * (x - origin))), breakpoints


def _bonuses(root: XmlElement, elements: Elements, domain: Domain) -> tuple[Bonus, ...]:
    utilities = elements["utility"]
    functions = utilities[0].children("ufun") if len(utilities) == 1 else []
    if len(functions) != 1:
        raise root.error("a nonlinear profile has one <utility>, with one <ufun> right inside it.")
    if (most := utilities[0].number("maxutility")) < 1e-9:
        raise utilities[0].error("`maxutility` must be above 0.")
    if functions[0].number("weight", 1) != 1:
        functions[0].warn("the weight of the outermost <ufun> has no effect, as in Genius.")
    bonuses: list[Bonus] = []
    waiting, placed = [(functions[0], 1 / most)], 0
    while waiting:
        function, scale = waiting.pop()
        if (aggregation := function.get("aggregation", "sum")) != "sum":
            raise function.error(f"the aggregation `{excerpt(aggregation)}` is not supported: sum.")
        for rectangle in function.children("hyperrectangle"):
            bonuses += _rectangle(rectangle, scale, domain)
            placed += 1 + len(rectangle.children("includes", "excludes"))
        waiting += [(f, scale * f.number("weight", 1)) for f in function.children("ufun")]
    if placed < sum(len(elements[tag]) for tag in ("hyperrectangle", "includes", "excludes")):
        raise root.error("a <hyperRectangle> or a bound is out of place. Check the closing tags.")
    return tuple(bonuses)


def _rectangle(rectangle: XmlElement, scale: float, domain: Domain) -> Iterator[Bonus]:
    """The bonuses for a <hyperRectangle>.

    With INCLUDES, an offer gains the utility inside the ranges. With EXCLUDES it gains outside
    them, which is written as a constant bonus and an equal penalty inside.
    """
    worth = scale * rectangle.number("utility") * rectangle.number("weight", 1)
    includes, excludes = rectangle.children("includes"), rectangle.children("excludes")
    if includes and excludes:
        raise rectangle.error("a <hyperRectangle> has INCLUDES or EXCLUDES. Split this one.")
    if not abs(worth) < 1e15:
        raise rectangle.error("the weights make this utility too large. Scale them down.")
    ranges = []
    for bound in includes or excludes:
        issue = domain.get(bound.number("index"))
        if issue is None or issue.kind != "integer":
            raise bound.error(f"the domain has no integer issue of index {bound.text('index')}.")
        ranges.append((issue.name, ceil(bound.number("min")), floor(bound.number("max"))))
    if excludes:
        yield Bonus(worth, ())
    yield Bonus(-worth if excludes else worth, tuple(ranges))
