"""A tournament's tables, for its page and for export."""

from collections.abc import Sequence
from typing import NamedTuple

from negolog.experiments import Estimate, PairedTest, Ranking
from negolog.report.wording import count, listing
from negolog.report.wording.experiments import places

MEASURES = {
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

    def formatted(self) -> list[list[str]]:
        """The rows, as text."""
        return [list(map(format_cell, row)) for row in self.rows]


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
    standings, scenarios = ranking.standings, scenarios_of(ranking)
    names = [standing.strategy for standing in standings]
    measures = {**MEASURES, "model_accuracy": "model accuracy"}
    measures = {m: title for m, title in measures.items() if any(getattr(s, m) for s in standings)}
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
        "tests": _tests(ranking),
    }


def _tests(ranking: Ranking) -> ResultTable:
    columns = ["first", "second", "difference", "p"]
    caption = (
        "Two-sided paired t-tests of utility, for the same party against the same opponent. "
        "The p-values have Holm's correction, and the 95% intervals do not."
    )
    if len(scenarios_of(ranking)) > 1:
        columns.append("p over scenarios")
        caption += (
            " The last column takes one value from each scenario, as a claim about new "
            "scenarios must."
        )
    rows = [_compared(comparison)[: len(columns)] for comparison in ranking.comparisons]
    return ResultTable("Paired tests", columns, rows, caption)


def _compared(comparison: PairedTest) -> list[Cell]:
    ps = (None if p is None else PValue(p) for p in (comparison.p, comparison.p_over_scenarios))
    return [comparison.first, comparison.second, comparison.difference, *ps]


def scenarios_of(ranking: Ranking) -> list[str]:
    """The names of a tournament's scenarios."""
    return list({name: None for means in ranking.by_scenario.values() for name in means})


def _approximate(ranking: Ranking) -> str:
    if not ranking.approximate:
        return ""
    return f" The frontier is not exact for {listing(ranking.approximate)}."
