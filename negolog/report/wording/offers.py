"""Words for verdicts on offers, and for Pareto frontiers."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from negolog.errors import excerpt, suggestion
from negolog.offers.explaining import Breach, OfferExplanation
from negolog.offers.frontier import Distances, Frontier, Point
from negolog.policy.issues import value_text
from negolog.policy.values import shown
from negolog.report.wording import count, describe, listing, words
from negolog.report.wording.bargaining import offer_words
from negolog.report.wording.explanation import quoted

MOST_POINTS = 20


@describe.register
def _breach(breach: Breach) -> str:
    name, bound = breach.issue or "", breach.bound
    match breach.kind:
        case "unknown":
            return f"`{excerpt(name)}` is not one of its issues.{suggestion(name, bound)}"
        case "domain" if isinstance(bound, list):
            return f"`{breach.value}` is not a value of {name}.{suggestion(breach.value, bound)}"
        case "domain":
            span = f"{bound['kind']} {value_text(bound['from'])}..{value_text(bound['to'])}"
            return f"{name} = {breach.value} is outside the domain, {span}."
        case "absent":
            return f"It leaves out {name}, which has no default."
        case "limit":
            return f"{name} = {value_text(breach.value)} is past the limit of {value_text(bound)}."
        case "reservation" if name:
            return (
                f"Its {name} is {breach.value}, past the reservation value of {value_text(bound)}."
            )
        case "reservation":
            return f"It scores {breach.value:.6g}, under the reservation value of {bound:.6g}."
        case "support":
            return "No honest belief set fits what was heard without assuming a hypothesis."
    return "It breaks a hard rule."


@describe.register
def _explanation(why: OfferExplanation) -> str:
    lines = [f"The offer is {words(why.verdict)}."]
    if why.score is not None:
        shares = ", ".join(f"{name} {share:.4g}" for name, share in why.breakdown.items() if share)
        lines[0] += f" It scores {why.score:.4g}" + (f" ({shares})." if shares else ".")
    if why.value is not None:
        value = value_text(why.value) if isinstance(why.value, Decimal) else shown(why.value)
        lines[0] += f" Its {why.objective} is {value}."
    rules = [reason for reason in why.reasons if reason.role == "rule"]
    for text, alike in groupby((b for b in why.breaches if b.kind != "rule"), _breach):
        lines += [text, *quoted([breach.reason for breach in alike if breach.reason])]
    if rules:
        lines += [f"It breaks {count(len(rules), 'hard rule')}:", *quoted(rules)]
    first, missing = why.on_goals, why.missing
    if first is not None and first.verdict.kind != "acceptable":
        missing = tuple(member for member in missing if member not in first.missing)
        if hasattr(first, "proposal"):
            lines += words(first).split("\n")[1:-1]
        elif first.missing:
            lines.append(f"It cannot confirm {listing(first.missing)}.")
    if missing:
        lines.append(f"These terms would be acceptable with {listing(missing)}.")
    if why.counter is not None and why.verdict.kind != "acceptable":
        lines.append(f"The nearest legal offer is: {offer_words(why.counter)}.")
    elif why.breaches:
        obstacles = [reason for reason in why.reasons if reason.role == "no deal"]
        lines += [
            "No offer would do"
            + " as things stand" * (why.verdict.kind == "negotiable")
            + (", because of:" if obstacles else "."),
            *quoted(obstacles),
        ]
    return "\n".join(lines)


@describe.register
def _point(point: Point) -> str:
    return f"{_figures(point.utilities)}  {offer_words(point.offer)}"


@describe.register
def _frontier(frontier: Frontier) -> str:
    parties = listing(frontier.parties)
    if not frontier.points:
        return f"No offer is within the limits and hard rules of {parties}.{_caveats(frontier)}"
    lines = [f"The Pareto frontier of {parties} has {count(len(frontier), 'point')}:"]
    step = -(-len(frontier) // MOST_POINTS)
    lines += [f"  {_point(point)}" for point in frontier.points[::step]]
    if step > 1:
        lines.append(f"  (one in {step} is shown; --json and .points list all)")
    if frontier.nash and frontier.kalai_smorodinsky:
        lines += ["Nash point:", f"  {_point(frontier.nash)}"]
        lines += ["Kalai-Smorodinsky point:", f"  {_point(frontier.kalai_smorodinsky)}"]
    else:
        lines.append("No point reaches every reservation value, so none is fair.")
    return "\n".join(lines) + _caveats(frontier)


@describe.register
def _distances(distances: Distances) -> str:
    places = {
        "the frontier": distances.pareto,
        "the Nash point": distances.nash,
        "the Kalai-Smorodinsky point": distances.kalai_smorodinsky,
    }
    gaps = [f"{gap:.4f} from {place}" for place, gap in places.items() if gap is not None]
    worth = listing(f"{utility:.4f}" for utility in distances.utilities)
    return f"The deal is worth {worth}." + (f" It lies {listing(gaps)}." if gaps else "")


def _caveats(frontier: Frontier) -> str:
    text = ""
    if frontier.sampled:
        text += f"\nThis is not exact: only some values of {listing(frontier.sampled)} were tried."
    if frontier.error:
        text += (
            "\nThis is not exact: there were too many points to keep. One that was dropped may be "
            f"up to {frontier.error:.2g} better for some party."
        )
    return text


def _figures(utilities: Sequence[float]) -> str:
    return "  ".join(f"{utility:.4f}" for utility in utilities)
