"""Reports on a policy: its properties, holes and extremes, and the offers open to one customer."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from negolog.agent import Agent
from negolog.errors import LimitError
from negolog.offers import Issue
from negolog.policy.issues import as_float
from negolog.proofs import Witness, extreme, holes, prove
from negolog.proofs.witness import input_text
from negolog.quotes.words import words_of
from negolog.remarks import input_remarks
from negolog.report.blocks import GREY, Block, Key, Page, Picture, Section, TableBlock, Text, colour
from negolog.report.pictures.regions import region
from negolog.report.subjects.quotes import partners_view
from negolog.report.wording import count
from negolog.report.wording.proofs import value_words
from negolog.spec.forms import Input

_LEVELS, _MOST_ISSUES = 70, 4
_LEGAL = "#bfe6d6"


def policy_page(agent: Agent) -> Page:
    """A page of what can be proved for all customers. The agent's own inputs choose the chart."""
    general = _for_all_customers(agent)
    properties = prove(general) if agent.spec.everywhere("properties") else []
    texts: list[Block] = [
        Text("", str(p), "acceptable" if p.holds else "rejectable") for p in properties
    ]
    gaps: list[Block] = [Text("", str(hole), "rejectable") for hole in holes(general)]
    gaps += [Text("", str(remark)) for remark in input_remarks(agent.spec)]
    sections = [
        Section("What this page covers", [Text("", _scope(general))] * bool(agent.inputs.declared)),
        Section("Properties", texts),
        Section("Holes and unread inputs", gaps),
    ]
    if agent.has_issues:
        numeric = [i for i in agent.unbounded_issues.values() if i.curve and not i.requested][
            :_MOST_ISSUES
        ]
        sections += [Section("Extremes", [_extremes(general, numeric)] * bool(numeric))]
        sections += [Section("Legal offers", list(_region(agent, numeric)))]
        sections += [Section("What a partner sees", list(partners_view(agent)))]
    held = sum(one.holds for one in properties)
    subtitle = f"{held} of {count(len(properties), 'property', 'properties')} hold" * bool(
        properties
    )
    return Page(f"Proofs: {agent.name}", subtitle, [s for s in sections if s.blocks], [agent.name])


def _for_all_customers(agent: Agent) -> Agent:
    """A copy with only the inputs that no proof can leave open."""
    open_inputs = {
        name
        for name, declared in agent.inputs.declared.items()
        if isinstance(declared, Input) and declared.kind != "text"
    }
    open_inputs -= agent.shaping_inputs
    return replace(agent, given={n: v for n, v in agent.given.items() if n not in open_inputs})


def _scope(general: Agent) -> str:
    varied = [name for name in general.inputs.declared if name not in general.given]
    fixed = [
        f"the table {name}" if hasattr(value, "rows") else f"{name} = {input_text(value)}"
        for name, value in general.given.items()
    ]
    lines = [f"Checked for every value of: {', '.join(varied)}."] if varied else []
    lines += [f"Taken as given: {', '.join(fixed)}."] if fixed else []
    return "\n".join(lines)


def _extremes(agent: Agent, issues: list[Issue]) -> TableBlock:
    def cell(**question: Any) -> str:
        try:
            witness = extreme(agent, **question)
        except LimitError:
            return "unknown"
        if witness is None:
            return "no deal"
        name, text = question.get("lowest") or question["highest"], value_words(witness)
        return words.text(name, witness.value) if name in words.entries else text

    words = words_of(agent.spec)
    names = [(issue.name, way) for issue in issues for way in ("lowest", "highest")]
    rows = [
        (f"{way} {name}", *(cell(**{way: name}, claims=c) for c in (False, True)))
        for name, way in names
    ]
    caption = "Over every deal that it could sign. The two columns differ by what a lie can gain."
    return TableBlock("", ("", "With no claim", "With any claims"), rows, caption, figures=True)


def _region(agent: Agent, numeric: list[Issue]) -> Iterator[Block]:
    if len(agent.unbounded_issues) < 2:
        return
    if agent.inputs.lacking:
        witness: Witness | None = (
            extreme(agent, highest=numeric[0].name, claims=False) if numeric else None
        )
        if witness is None:
            return
        agent = agent.with_inputs(**{name: witness.inputs[name] for name in agent.inputs.lacking})
    terms = agent.terms
    ranked = sorted(terms.issues.values(), key=lambda issue: (not issue.curve, -issue.weight))
    up, along = ranked[:2]
    rest = terms.best_offer() or {name: issue.best for name, issue in terms.issues.items()}
    labels, values = ["legal"], [_levels(along), _levels(up)]

    def kind(x: Any, y: Any) -> int:
        name = terms.first_obstacle(rest | {along.name: x, up.name: y}) or "legal"
        if name not in labels:
            labels.append(name)
        return labels.index(name)

    cells = [[kind(x, y) for x in values[0]] for y in values[1]]
    colours = [
        _LEGAL,
        *(colour(n) if name != "a limit" else GREY for n, name in enumerate(labels[1:])),
    ]
    fixed = {n: v for n, v in agent.inputs.values.items() if not hasattr(v, "rows")}
    fixed |= {name: value for name, value in rest.items() if name not in (along.name, up.name)}
    caption = "Each colour is the first rule that forbids an offer. "
    caption += f"Here {', '.join(f'{n} = {input_text(v)}' for n, v in fixed.items())}." * bool(
        fixed
    )
    legend = [Key("■", ink, name) for ink, name in zip(colours, labels, strict=True)]
    yield Picture("", region([along.name, up.name], values, cells, colours), caption, legend)


def _levels(issue: Issue) -> list[Any]:
    """The values of an issue at which to test offers.

    They are spaced geometrically if the issue is the partner's to choose and its range spans more
    than two powers of ten.
    """
    if not issue.curve:
        return list(issue.table)
    low, high = as_float(issue.low), as_float(issue.high)
    shares = [level / (_LEVELS - 1) for level in range(_LEVELS)]
    by_ratio = issue.requested and 0 < low < high / 100
    points = (low * (high / low) ** s if by_ratio else low + (high - low) * s for s in shares)
    found = {issue.around(point)[0] for point in points} | {issue.low, issue.high}
    return sorted(filter(issue.holds, found))
