"""Words for a simulation of customers, and for a tuned pace."""

from negolog.experiments.estimates import Estimate
from negolog.experiments.simulating import Simulation, Takings, Transcript
from negolog.experiments.tuning import Tuning
from negolog.report.wording import count, describe

MOST_RULES = 5


def table(simulation: Simulation) -> list[list[str]]:
    """The agent's and the best posted price's takings, overall and by kind, under a header."""
    has_objective = simulation.objective != "revenue"

    def cells(takings: Takings) -> list[str]:
        money = [takings.revenue, *[takings.objective] * has_objective]
        return [f"{takings.deal_rate:.0%}", *(f"{amount:,.0f}" for amount in money)]

    rows = [["customers", "seller", "deals", "revenue", *[simulation.objective] * has_objective]]
    kinds = simulation.by_kind if len(simulation.by_kind) > 1 else {}
    for name, own in [("all", simulation.overall), *kinds.items()]:
        rows.append([f"{name} ({own.agent.customers:,})", "the agent", *cells(own.agent)])
        rows.append(["", f"posted, {own.discount}% off", *cells(own.posted)])
    return rows


def findings(simulation: Simulation) -> list[str]:
    """Sentences on the gain, the rounds, the referrals and the customers who left."""
    referred = count(simulation.referrals, "customer")
    lines = [
        f"Beside the best posted price, chosen with hindsight, the agent's {simulation.objective} "
        f"from a customer is {_signed(simulation.gain, simulation.currency)}.",
        f"A customer made {simulation.rounds:.1f} bids on average."
        + f" {referred} needed an approval, and got none." * bool(simulation.referrals),
    ]
    if simulation.turned_away:
        rules = list(simulation.turned_away.items())[:MOST_RULES]
        lines.append(f"Turned away by a rule: {', '.join(f'{n:,} by {r}' for r, n in rules)}.")
    if simulation.missed:
        lines.append(
            f"{count(simulation.missed, 'customer')} left who could have paid a legal price."
        )
    return lines


def title(transcript: Transcript) -> str:
    """Who the customer was, and how it ended."""
    ending = "a deal" if transcript.agreed else "no deal"
    return f"{transcript.kind}, who would pay {transcript.most:.0%} of list: {ending}"


def exchange(transcript: Transcript) -> list[str]:
    """A conversation, one line a message."""
    lines = []
    for said, reply in transcript.lines:
        lines += [said if said.startswith("(") else f"Customer: {said}", f"Agent:    {reply}"]
    return lines


@describe.register
def _simulation(simulation: Simulation) -> str:
    rows = table(simulation)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(f"{cell:{side}{n}}" for cell, side, n in zip(row, "<<>>>", widths, strict=False))
        for row in rows
    ]
    lines += ["", *findings(simulation)]
    for transcript in simulation.transcripts:
        lines += ["", title(transcript), *(f"  {line}" for line in exchange(transcript))]
    return "\n".join(lines)


@describe.register
def _tuning(tuning: Tuning) -> str:
    gain, searched = tuning.gain, count(tuning.searched, "customer")
    if not tuning.lines:
        return f"% A search on {searched} found no better pace than the spec's own. Leave it as is."
    lines = [
        "declare tactics:",
        *tuning.lines,
        f"% On {count(gain.count, 'customer')} that the search did not see, {tuning.objective} "
        f"from each went from {tuning.before:,.2f} to {tuning.after:,.2f}.",
        f"% That is {_signed(gain, tuning.currency)}.",
    ]
    if gain.low is None or gain.high is None or gain.low <= 0 <= gain.high:
        lines.append("% The gain may be chance. Try more customers before you change the spec.")
    return "\n".join(lines)


def _signed(gain: Estimate, currency: str | None) -> str:
    mean = " ".join(filter(None, [f"{gain.mean:+,.2f}", currency]))
    if gain.low is None:
        return mean
    return f"{mean} (95% interval {gain.low:+,.2f} to {gain.high:+,.2f})"
