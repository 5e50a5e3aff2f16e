"""`negolog simulate` and `negolog tune`."""

from dataclasses import replace
from typing import Any

import click

from negolog.agent import Agent, load_agent
from negolog.cli.importing import named_or_imported
from negolog.cli.inputs import spec_options, with_inputs
from negolog.cli.options import agent_option, seed_option, show, together
from negolog.errors import suggestion
from negolog.experiments.customers import KINDS, NUMBERS, Kind
from negolog.experiments.simulating import simulate
from negolog.experiments.tuning import tune
from negolog.limits import Limits

_market_options = together(
    click.argument("spec"),
    click.option(
        "--customers",
        metavar="WHO",
        multiple=True,
        help=f"One of {', '.join(KINDS)}; a CSV file; or FILE.py:FUNCTION. Repeatable.  "
        "[default: every kind]",
    ),
    click.option(
        "--set",
        "settings",
        metavar="[KIND.]NAME=LOW..HIGH",
        multiple=True,
        help=f"Change one of a kind's numbers, or every kind's: {', '.join(NUMBERS)}. Repeatable.",
    ),
    click.option("--count", type=int, help="How many customers."),
    click.option("--rounds", default=10, show_default=True, help="Offers for each side."),
    click.option("--revenue", metavar="NAME", help="The predicate that gives a deal's revenue."),
    click.option("--objective", metavar="NAME", help="The one that gives what it is worth."),
    click.option("--workers", type=int, help="How many processes.  [default: one a core]"),
    seed_option,
    agent_option,
    spec_options,
)


@click.command("simulate")
@_market_options
@click.option("--strategy", metavar="NAME", help="A built-in strategy, or FILE.py:FUNCTION.")
@click.option("--transcripts", default=3, show_default=True, help="How many to show in full.")
@click.option("--report", metavar="FILE.html", help="Write a page with deal rate against margin.")
def simulate_command(
    spec: str,
    name: str | None,
    limits: Limits,
    customers: tuple[str, ...],
    settings: tuple[str, ...],
    strategy: str | None,
    report: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Let simulated customers haggle with the seller in SPEC, and count the money.

    Inputs that are not given are drawn from their ranges. There are 1,000 customers by default.
    """
    if report:
        from negolog.report.page import check_report, write_report

        check_report(report)
    agent, chosen = _seller(spec, name, limits), strategy and named_or_imported(strategy)
    simulation = simulate(agent, _customers(customers, settings), strategy=chosen, **options)
    show(simulation, as_json)
    if report:
        write_report(simulation, report)


@click.command("tune")
@_market_options
def tune_command(
    spec: str,
    name: str | None,
    limits: Limits,
    customers: tuple[str, ...],
    settings: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Find the pace that earns most from simulated customers, and print the lines for SPEC.

    The search sees 400 customers by default, and twice as many others measure the gain.
    """
    show(tune(_seller(spec, name, limits), _customers(customers, settings), **options), as_json)


def _seller(spec: str, name: str | None, limits: Limits) -> Agent:
    return with_inputs([load_agent(spec, name, limits=limits)])[0]


def _customers(entries: tuple[str, ...], settings: tuple[str, ...]) -> list[Any]:
    """The customers as `simulate` takes them, with the numbers of the kinds changed."""
    found = [KINDS.get(entry) or named_or_imported(entry) for entry in entries or KINDS]
    names = [one.name for one in found if isinstance(one, Kind)]
    for setting in settings:
        target, _, text = setting.partition("=")
        kind, _, number = target.strip().rpartition(".")
        if number not in NUMBERS:
            problem = f"the numbers are {', '.join(NUMBERS)}.{suggestion(number, NUMBERS)}"
            raise click.BadParameter(problem, param_hint="--set")
        if not names or (kind and kind not in names):
            problem = f"the kinds in use are {', '.join(names) or 'none'}."
            raise click.BadParameter(problem, param_hint="--set")
        try:
            low, _, high = text.partition("..")
            change: dict[str, Any] = {number: (float(low), float(high or low))}
        except ValueError:
            raise click.BadParameter("write it as most=0.8..0.95.", param_hint="--set") from None
        found = [
            replace(one, **change) if isinstance(one, Kind) and kind in ("", one.name) else one
            for one in found
        ]
    return found
