"""Words for the moves and the outcome of a reallocation."""

from collections.abc import Iterator

from negolog.dialogue import Dialogue, Move
from negolog.language import Function
from negolog.logic.resources import sentence, sentence_parts
from negolog.protocols.reallocation import Exchanges, Failure, FinalPosition, Reallocation
from negolog.report.wording import count, describe, listing

_MOVES = {
    "request": "Please give me {}",
    "accept": "Here is {}",
    "refuse": "I cannot give you {}",
    "withdraw": "I no longer need {}",
}
_VERBS = {
    "has": ("have", "has"),
    "not_has": ("lack", "lacks"),
    "needs": ("need", "needs"),
    "not_needs": ("do not need", "does not need"),
}


def say(move: Move, dialogue: Dialogue) -> str:
    """What a move says, with its reasons."""
    text = _MOVES.get(move.act, "{}").format(move.content.resource)
    reasons = [_claim(claim, move) for claim in move.content.reasons]
    return f"{text}: {listing(reasons)}." if reasons else f"{text}."


def standing(own: FinalPosition) -> str:
    """Whether an agent is satisfied, and why each plan that failed did."""
    if own.status == "satisfied" and not own.plan:
        return "satisfied"
    if not own.plan:
        causes = "".join(f", as {_failure(failure)}" for failure in own.failures)
        return f"{own.status}{causes}; it lacks {listing(own.missing)}"
    failures = [f"{_plan(failure.plan)} failed, as {_failure(failure)}" for failure in own.failures]
    start = f"satisfied by {_plan(own.plan)}" if own.status == "satisfied" else own.status
    return "; ".join([start, *failures])


def comparison(outcome: Reallocation) -> str:
    """How many agents are satisfied, compared with the best possible allocation."""
    reached = f"Satisfied: {len(outcome.satisfied)} of {len(outcome.standings)}."
    if outcome.best is None and outcome.detail:
        return f"{reached} The best allocation is unknown: {outcome.detail}"
    if outcome.best is None:
        return reached
    best, most = "The best allocation", len(outcome.best.plans)
    if not outcome.best.proved:
        best += " found in time"
    if most > len(outcome.satisfied):
        verdict = f"{best} satisfies {most}."
    elif _improves(outcome):
        verdict = f"{best} satisfies as many, by earlier plans."
    else:
        verdict = (
            f"{best} is no better." if not outcome.best.proved else "No allocation does better."
        )
    doubt = " A better one may exist: raise the limit solving_seconds to search longer."
    return f"{reached} {verdict}" + doubt * (not outcome.best.proved)


@describe.register
def _outcome(outcome: Exchanges) -> str:
    return "\n".join(_lines(outcome))


def _lines(outcome: Exchanges) -> Iterator[str]:
    transfers = count(len(outcome.transfers), "transfer")
    yield f"Finished after {count(outcome.requests, 'request')} and {transfers}."
    if not isinstance(outcome, Reallocation):
        yield from (f"  {t.resource}: from {t.giver} to {t.receiver}" for t in outcome.transfers)
        return
    for name, own in outcome.standings.items():
        yield f"  {name} holds {listing(sorted(outcome.holdings[name]))}: {standing(own)}."
    yield comparison(outcome)
    if outcome.best and _improves(outcome):
        for name, held in outcome.best.holdings.items():
            plan = outcome.best.plans.get(name)
            result = "not satisfied" if plan is None else "satisfied"
            by = f" by {_plan(plan)}" if plan else ""
            yield f"  {name} would hold {listing(sorted(held))}: {result}{by}."


def _improves(outcome: Reallocation) -> bool:
    """Whether the best allocation is better than the one reached."""
    reached = [outcome.standings[name].plan for name in outcome.satisfied]
    best = list(outcome.best.plans.values()) if outcome.best else reached
    return (len(best), -sum(best)) > (len(reached), -sum(reached))


def _plan(number: int) -> str:
    return f"fallback {number}" if number else "its first plan"


def _failure(failure: Failure) -> str:
    if failure.keeper:
        return f"{failure.keeper} had and needed {failure.resource}"
    return f"nobody was left to ask for {failure.resource}"


def _claim(claim: Function, move: Move) -> str:
    predicate, arguments, assumed = sentence_parts(claim)
    names = ["it" if name == move.content.resource else name for name in arguments]
    if predicate in _VERBS and len(names) == 2:
        mine, theirs = _VERBS[predicate]
        agent = arguments[0]
        text = f"I {mine} {names[1]}" if agent == move.sender else f"{agent} {theirs} {names[1]}"
    elif predicate == "no_agent_has" and len(names) == 1:
        text = f"nobody has {names[0]}"
    else:
        text = str(sentence(predicate, arguments))
    return f"I assume that {text}" if assumed else text
