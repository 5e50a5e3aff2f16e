"""The page of a simulation: its takings, deal rate against margin, and some conversations."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from negolog.experiments.simulating import Comparison, Simulation, Takings
from negolog.report.blocks import GREY, Key, Page, Picture, Section, TableBlock, Text, colour
from negolog.report.pictures.canvas import as_svg, figure
from negolog.report.wording import count
from negolog.report.wording.simulation import exchange, findings, table, title

_MOST_KINDS = 8


def simulation_page(simulation: Simulation) -> Page:
    """A page for the agent's owner."""
    header, *rows = table(simulation)
    has_margin = simulation.objective != "revenue"
    measure = f"margin ({simulation.objective} over revenue)" if has_margin else "revenue a deal"
    legend = [
        Key("●", colour(0), "the agent"),
        Key("•", GREY, "each posted price"),
        Key("◆", colour(1), "the best of them"),
    ]
    caption = "Further up and to the right is better."
    kinds = list(simulation.by_kind.items())[:_MOST_KINDS] if len(simulation.by_kind) > 1 else []
    pictures = [
        Picture(name, _trade_off(own, measure, has_margin), caption, legend)
        for name, own in [("All customers", simulation.overall), *kinds]
    ]
    money = f"Money is in {simulation.currency}." if simulation.currency else ""
    takings = [Text("", "\n".join(findings(simulation))), TableBlock("", header, rows, money, True)]
    talks = [Text(title(one), "\n".join(exchange(one))) for one in simulation.transcripts]
    sections = [Section("Takings", takings), Section("Deal rate against margin", pictures)]  # type: ignore[arg-type]
    customers = count(simulation.overall.agent.customers, "simulated customer")
    return Page(
        f"Simulation: {simulation.name}",
        f"{customers}. The figures are only as good as the assumptions about them.",
        sections + [Section("Conversations", talks)] * bool(talks),
        [simulation.name],
    )


@as_svg
def _trade_off(comparison: Comparison, measure: str, has_margin: bool) -> Figure:
    def points(*takings: Takings) -> tuple[list[float], list[float]]:
        sold = [one for one in takings if one.deals and one.revenue]
        across = [t.objective / t.revenue if has_margin else t.revenue / t.deals for t in sold]
        return across, [one.deal_rate for one in sold]

    fig = figure(3.0)
    axes = fig.subplots()
    axes.plot(*points(*comparison.curve), ".", color=GREY, markersize=5)
    axes.plot(*points(comparison.posted), "D", color=colour(1), markersize=6, clip_on=False)
    axes.plot(*points(comparison.agent), "o", color=colour(0), markersize=8, clip_on=False)
    axes.set(xlabel=measure, ylabel="deal rate", ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if has_margin:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.grid()
    return fig
