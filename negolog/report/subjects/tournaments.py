"""A tournament's tables and figures, for its page and for export."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from negolog.experiments import Estimate, PairedTest, Ranking
from negolog.report.blocks import Block, Page, Picture, Section, TableBlock, Text, shortened
from negolog.report.pictures.canvas import as_svg
from negolog.report.pictures.standings import heatmap, intervals
from negolog.report.wording import count, listing
from negolog.report.wording.experiments import failures, places

MOST_SCENARIOS = 80
_MEASURES = {
    "welfare": "welfare",
    "pareto_distance": "distance to frontier",
    "nash_distance": "distance to Nash",
}


class Percentage(float):
    """A number from 0 to 1 that is shown as a percentage."""


class PValue(float):
    """A p-value."""


Cell = str | int | float | Estimate | None


class ResultTable(NamedTuple):
    """A table whose cells are not yet formatted, so that CSV can have all their digits."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str


class Drawing(NamedTuple):
    """A figure as a function that draws it, so that it can be drawn in the shared style."""

    title: str
    draw: Callable[[], Figure]
    caption: str = ""


def format_cell(cell: Cell) -> str:
    """A table's cell as text for a page or a paper.

    >>> cells = Estimate(0.5, 0.4, 0.6, 9), Percentage(0.25), PValue(0.0002), 1200, None
    >>> [format_cell(cell) for cell in cells]
    ['0.500 ± 0.100', '25%', '< 0.001', '1,200', '']
    """
    match cell:
        case Estimate(mean=mean, high=high):
            return format_cell(mean) + ("" if high is None else f" ± {high - mean:.3f}")
        case Percentage():
            return f"{cell:.0%}"
        case PValue() if cell < 0.001:
            return "< 0.001"
        case float():
            return f"{cell:z.3f}"
        case int():
            return f"{cell:,}"
    return cell or ""


def tables(ranking: Ranking) -> dict[str, ResultTable]:
    """A tournament's tables, by the names of the files to which they are exported."""
    standings, scenarios = ranking.standings, _scenarios(ranking)
    names = [standing.strategy for standing in standings]
    measures = {**_MEASURES, "model_accuracy": "model accuracy"}
    measures = {m: title for m, title in measures.items() if any(getattr(s, m) for s in standings)}
    several = len(scenarios) > 1
    return {
        "ranking": ResultTable(
            "Ranking",
            ["rank", "strategy", "utility", "opponent's utility", "agreed", "failed"],
            [
                [place, s.strategy, s.utility, s.opponent_utility, Percentage(s.agreed), s.failed]
                for place, s in zip(places(ranking), standings, strict=True)
            ],
            "Mean discounted utility, with its 95% interval over "
            f"{count(standings[0].utility.count, 'pairing')} of party and opponent.",
        ),
        "outcomes": ResultTable(
            "Outcomes",
            ["strategy", *measures.values()],
            [[s.strategy, *(getattr(s, measure) for measure in measures)] for s in standings],
            "Welfare is the sum of the discounted utilities. Distances are between undiscounted "
            "utilities, and no deal counts as the reservation values. A model's accuracy is the "
            "correlation of its guess with the other side's utility, at the end of a game."
            + _approximate(ranking),
        ),
        "pairwise": ResultTable(
            "Strategy against strategy",
            ["strategy", *names],
            [[name, *map(ranking.pairwise[name].get, names)] for name in names],
            "The mean utility of the row's strategy against the column's.",
        ),
        "scenarios": ResultTable(
            "Scenario by scenario",
            ["scenario", *names],
            [[s, *(ranking.by_scenario[name].get(s) for name in names)] for s in scenarios],
            "Each strategy's mean utility, over all seats and opponents.",
        ),
        "tests": ResultTable(
            "Paired tests",
            ["first", "second", "difference", "p", "p over scenarios"][: 4 + several],
            [_compared(comparison)[: 4 + several] for comparison in ranking.comparisons],
            "Two-sided paired t-tests of utility, for the same party against the same opponent. "
            "The p-values have Holm's correction, and the 95% intervals do not."
            + " The last column takes one value from each scenario, as a claim about new "
            "scenarios must." * several,
        ),
    }


def drawings(ranking: Ranking) -> dict[str, Drawing]:
    """A tournament's figures, each under the name of the table that it shows."""
    standings, scenarios = ranking.standings, _scenarios(ranking)
    names = [standing.strategy for standing in standings]
    utility = {"mean utility, with its 95% interval": [s.utility for s in standings]}
    panels = {title: [getattr(s, m) for s in standings] for m, title in _MEASURES.items()}
    pairwise = {name: list(map(ranking.pairwise[name].get, names)) for name in names}
    drawn = {s: [ranking.by_scenario[n].get(s) for n in names] for s in scenarios[:MOST_SCENARIOS]}
    return {
        "ranking": Drawing("Mean utility", partial(intervals, names, utility)),
        "outcomes": Drawing("Quality of the outcomes", partial(intervals, names, panels)),
        "pairwise": Drawing(
            "Utility by opponent", partial(heatmap, pairwise, names, "strategy", "opponent")
        ),
        "scenarios": Drawing(
            "Utility by scenario",
            partial(heatmap, drawn, names, "scenario", "strategy"),
            shortened(len(scenarios), len(drawn), "scenarios"),
        ),
    }


def tournament_page(ranking: Ranking) -> Page:
    """A page with a section for each table and its figure, and one for any failures."""
    figures, sections = drawings(ranking), []
    for name, table in tables(ranking).items():
        cells = [list(map(format_cell, row)) for row in table.rows]
        blocks: list[Block] = [TableBlock("", table.columns, cells, table.caption, figures=True)]
        if drawing := figures.get(name):
            blocks.append(Picture(drawing.title, as_svg(drawing.draw)(), drawing.caption))
        sections.append(Section(table.title, blocks))
    if failed := failures(ranking):
        sections.insert(1, Section("Failures", [Text("", "\n".join(failed), "limit")]))
    design, strategies = ranking.results.design, len(ranking.standings)
    return Page(
        f"Tournament: {strategies} strategies, {count(len(_scenarios(ranking)), 'scenario')}",
        f"{count(len(ranking.results), 'game')} of up to {count(ranking.rounds, 'round')}, with "
        f"each party opening in turn, {count(design.repeats, 'repeat')} and the seed {design.seed}",
        sections,
    )


def _compared(comparison: PairedTest) -> list[Cell]:
    ps = (None if p is None else PValue(p) for p in (comparison.p, comparison.p_over_scenarios))
    return [comparison.first, comparison.second, comparison.difference, *ps]


def _scenarios(ranking: Ranking) -> list[str]:
    return list({name: None for means in ranking.by_scenario.values() for name in means})


def _approximate(ranking: Ranking) -> str:
    if not ranking.approximate:
        return ""
    return f" The frontier is not exact for {listing(ranking.approximate)}."
