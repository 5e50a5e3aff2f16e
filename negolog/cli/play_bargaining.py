"""The prompts of `negolog bargain --play`, and the parser of what the user types."""

from negolog.errors import NegologError, excerpt, suggestion
from negolog.offers import Offer
from negolog.protocols.bilateral import Reply, Situation
from negolog.report.wording import listing
from negolog.report.wording.bargaining import offer_words


def suggested(offer: Offer, situation: Situation) -> str:
    """The text of a suggested offer."""
    return offer_words(offer)


def status(situation: Situation) -> str:
    """The text shown before a turn: proposals left, any critique, and the offer explained."""
    lines = [f"\nYou are {situation.name}. Proposals left to you: {situation.turns_left}."]
    if ranks := situation.critique:
        lines.append(
            f"The latest critique ranks {', then '.join(sorted(ranks, key=ranks.__getitem__))}."
        )
    if situation.offer is None:
        lines.append("No offer is on the table.")
    else:
        lines.append(f"{situation.received[-1][0]} proposes {offer_words(situation.offer)}.")
        lines.append(str(situation.terms.explain(situation.offer, situation.heard)))
    return "\n".join(lines)


def usage(situation: Situation) -> str:
    """The help text that lists the replies allowed in this turn."""
    words = listing((act for act in situation.acts if act != "propose"), "or")
    if "propose" not in situation.acts:
        return f"Type {words}."
    issues = [f"  {name}: {issue.domain()}" for name, issue in situation.terms.issues.items()]
    return "\n".join([f"Type {words}, or an offer as ISSUE=VALUE, ISSUE=VALUE, ...", *issues])


def read(line: str, situation: Situation) -> Reply:
    """Parse a typed line as an offer, or as a one-word reply that is allowed in this turn."""
    if "=" in line:
        return situation.terms.read_offer(line.removeprefix("propose ").removesuffix("."))
    words = [act for act in situation.acts if act != "propose"]
    if (word := line.casefold().removesuffix(".")) not in words:
        way_out = suggestion(word, words) or f" {usage(situation)}"
        raise NegologError(f"`{excerpt(line)}` is not a reply that you can give now.{way_out}")
    return word
