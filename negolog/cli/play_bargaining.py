"""A person who bargains."""

from dataclasses import dataclass

from negolog.cli.options import warn
from negolog.cli.play import ask
from negolog.errors import NegologError, excerpt, suggestion
from negolog.protocols.bargaining import Reply, Situation, Strategy, own_strategy, strategy_named
from negolog.report.wording import listing
from negolog.report.wording.bargaining import offer_words


@dataclass(frozen=True)
class Person:
    """A strategy that asks at the prompt. `adviser` suggests replies; by default, the spec does."""

    adviser: Strategy | str | None = None

    def __call__(self, situation: Situation) -> Reply:
        adviser = self.adviser or own_strategy(situation.preparation.agent)
        advice = (strategy_named(adviser) if isinstance(adviser, str) else adviser)(situation)
        if not isinstance(advice, str) and "propose" not in situation.acts:
            advice = "reject"
        warn(_news(situation))

        def read(line: str) -> Reply:
            reply = _reply(line, situation) if line else advice
            if problem := situation.objection(reply):
                raise NegologError(problem)
            return reply

        suggested = advice if isinstance(advice, str) else offer_words(advice)
        return ask(situation.name, suggested, _usage(situation), read)


def _news(situation: Situation) -> str:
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


def _usage(situation: Situation) -> str:
    words = listing((act for act in situation.acts if act != "propose"), "or")
    if "propose" not in situation.acts:
        return f"Type {words}."
    issues = [f"  {name}: {issue.domain()}" for name, issue in situation.terms.issues.items()]
    return "\n".join([f"Type {words}, or an offer as ISSUE=VALUE, ISSUE=VALUE, ...", *issues])


def _reply(line: str, situation: Situation) -> Reply:
    if "=" in line:
        return situation.terms.read_offer(line.removeprefix("propose ").removesuffix("."))
    words = [act for act in situation.acts if act != "propose"]
    if (word := line.casefold().removesuffix(".")) not in words:
        way_out = suggestion(word, words) or f" {_usage(situation)}"
        raise NegologError(f"`{excerpt(line)}` is not a reply that you can give now.{way_out}")
    return word
