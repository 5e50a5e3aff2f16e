"""A tournament's figures and its page."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from negolog.experiments import Ranking
from negolog.report.blocks import shortened
from negolog.report.pictures.canvas import as_svg
from negolog.report.pictures.standings import heatmap, intervals
from negolog.report.rendering import render
from negolog.report.result_tables import MEASURES, scenarios_of, tables
from negolog.report.wording.experiments import failures

MOST_SCENARIOS = 80


class Drawing(NamedTuple):
    """A figure as a function that draws it, so that it can be drawn in the shared style."""

    title: str
    draw: Callable[[], Figure]
    caption: str = ""

    def svg(self) -> str:
        """The figure, for a page."""
        return as_svg(self.draw)()


def drawings(ranking: Ranking) -> dict[str, Drawing]:
    """A tournament's figures, each under the name of the table that it shows."""
    standings, scenarios = ranking.standings, scenarios_of(ranking)
    names = [standing.strategy for standing in standings]
    utility = {"mean utility, with its 95% interval": [s.utility for s in standings]}
    panels = {title: [getattr(s, m) for s in standings] for m, title in MEASURES.items()}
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


def tournament_page(ranking: Ranking) -> str:
    """A page with a section for each table and its figure, and one for any failures."""
    return render(
        "tournament.html",
        ranking=ranking,
        scenarios=scenarios_of(ranking),
        tables=tables(ranking),
        drawings=drawings(ranking),
        failures=failures(ranking),
    )
