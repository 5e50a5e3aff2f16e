"""The strategies of Lopes et al., section 4.4, each composed of an opening and a tactic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from negolog.agent import Agent
from negolog.errors import NegologError, StrategyError, excerpt, suggestion
from negolog.logic.tactics import CONCESSION_STRATEGIES, Pace
from negolog.offers import TOLERANCE, Offer, Value
from negolog.protocols.bargaining.adaptive import adaptive
from negolog.protocols.bargaining.baselines import BASELINES
from negolog.protocols.bargaining.discreet import discreet
from negolog.protocols.bargaining.preparation import conceded
from negolog.protocols.bargaining.reciprocal import reciprocal
from negolog.protocols.bargaining.tactics import (
    ByIssue,
    ByPriority,
    Opening,
    Step,
    Tactic,
    constant,
    optimistic,
    pessimistic,
    realistic,
    total_dependent,
)
from negolog.protocols.bilateral import Reply, Situation, StrategyFunction

_MODERATE = constant("moderate")


class _Position(NamedTuple):
    """An agent's unrounded concessions. Its actual offer is the nearest legal one."""

    opening: Offer
    shares: dict[str, float]
    """How much of the way from the opening to the limit each issue has gone."""


@dataclass(frozen=True)
class Concession:
    """Open by one tactic, concede by another, and accept what is as good as the next proposal.

    With `compensate`, every other proposal from the third adds a flexible fact in place of a
    concession.
    """

    opening: Opening = realistic
    tactic: Tactic = _MODERATE
    compensate: bool = False

    def __call__(self, situation: Situation) -> Reply:
        terms, offer = situation.terms, situation.offer
        if (proposal := self.proposal(situation)) is None:
            return "quit"
        enough = terms.score(proposal) - terms.tactics.threshold - TOLERANCE
        # Most offers fall short, and a score costs far less than a verdict.
        is_enough = offer is not None and terms.has_score(offer) and terms.score(offer) >= enough
        if is_enough and situation.allows(offer):
            return "accept"
        if "propose" in situation.acts:
            return proposal
        return "critique" if "critique" in situation.acts and situation.turns_left else "reject"

    def proposal(self, situation: Situation) -> Offer | None:
        """The next offer to propose. Its concessions count only if it is then made."""
        terms = situation.terms
        made: Sequence[Offer] = situation.made
        positions: dict[int, _Position] = situation.memory.setdefault("positions", {})
        if terms.profile.bonuses:
            raise NegologError(
                f"{situation.name}'s utility is nonlinear, so it cannot concede issue by issue. "
                "Use the strategy `adaptive`."
            )
        if (before := positions.get(len(made) - 1)) is None:
            wanted = self.opening(situation)
            if (opening := None if wanted is None else situation.nearest(wanted)) is not None:
                positions[len(made)] = _Position(opening, dict.fromkeys(opening, 0.0))
            return opening
        start, shares = positions[len(made)] = self._after(before := _Position(*before), situation)
        wanted = {name: conceded(terms.issues[name], start[name], x) for name, x in shares.items()}
        legal: Offer | None = situation.nearest(wanted)
        if legal is None or len(start) == len(before.opening):
            # Adjusting an offer to make it legal must not take a concession back.
            back = legal is None or terms.score(legal) > terms.score(made[-1]) + TOLERANCE
            if back and situation.allows(made[-1]):
                return made[-1]
        return legal

    def _after(self, position: _Position, situation: Situation) -> _Position:
        compensating = self.compensate and len(situation.made) % 2 == 0 and not situation.pressed
        if compensating and (added := _compensation(position, situation)):
            shares = {**position.shares, **dict.fromkeys(added, 0.0)}
            return _Position({**position.opening, **added}, shares)
        shares = {}
        for name, share in position.shares.items():
            factor = self.tactic(Step(situation.terms.issues[name], share, situation))
            if not (isinstance(factor, int | float) and 0 <= factor <= 1):
                raise StrategyError(
                    f"{situation.name}'s tactic gave {factor!r}, but a factor lies from 0 to 1."
                )
            shares[name] = share + max(factor, situation.pressed) * (1 - share)
        return _Position(position.opening, shares)


def _compensation(position: _Position, situation: Situation) -> dict[str, Value]:
    """The flexible fact that the partner's critique ranks highest, or else that weighs least."""
    if (sets := situation.preparation.proposals) is None:
        return {}
    facts, issues = sets.flexible(position.opening), situation.terms.issues
    unranked = len(situation.critique) + 1
    ranked = sorted(facts, key=lambda n: (situation.critique.get(n, unranked), issues[n].weight))
    return {name: facts[name] for name in ranked[:1]}


_OPENINGS = {"optimistic": optimistic, "realistic": realistic, "pessimistic": pessimistic}
_STARTS = {"H": optimistic, "R": realistic, "L": pessimistic}
_PACES = {"S": "tough", "M": "moderate", "R": "soft"}
_FAMILIES = {"1": constant, "2": total_dependent}
_LOW_PRIORITY = ByPriority(high=constant("tough"), low=constant("soft"))

_CONCESSIONS = {
    **{
        name: Concession(_STARTS[name[1]], _FAMILIES[name[4]](_PACES[name[3]]))
        for name in CONCESSION_STRATEGIES
    },
    "LPCM": Concession(realistic, _LOW_PRIORITY),
    "LPCMC": Concession(realistic, _LOW_PRIORITY, compensate=True),
}
_NAMED: dict[str, StrategyFunction] = {
    **_CONCESSIONS,
    "adaptive": adaptive,
    "discreet": discreet,
    "reciprocal": reciprocal,
    **BASELINES,
}


def strategy_named(name: str) -> StrategyFunction:
    """A built-in strategy. Case does not matter."""
    if name in _NAMED:
        return _NAMED[name]
    spelling = name.casefold().replace("-", "_")
    for known, strategy in _NAMED.items():
        if known.casefold() == spelling:
            return strategy
    raise NegologError(
        f"unknown strategy `{excerpt(name)}`.{suggestion(name, _NAMED)} The strategies are "
        "S{H,R,L}C{S,M,R}{1,2}, such as SRCM1, and LPCM, LPCMC, discreet, adaptive, reciprocal, "
        f"{', '.join(BASELINES)}."
    )


def own_strategy(agent: Agent, default: StrategyFunction | None = None) -> StrategyFunction:
    """The strategy that an agent's `tactics` describe, or else the default."""
    tactics = agent.terms.tactics
    if tactics.opening is None and not tactics.paces:
        return strategy_named(tactics.implied) if tactics.implied else default or _default(agent)
    base = _CONCESSIONS[tactics.strategy or "SRCM1"]
    named = {issue: _tactic(pace) for issue, pace in tactics.paces.items() if issue is not None}
    otherwise = _tactic(tactics.paces[None]) if None in tactics.paces else base.tactic
    opening = _OPENINGS[tactics.opening] if tactics.opening else base.opening
    return replace(base, opening=opening, tactic=ByIssue(named, otherwise))


def _default(agent: Agent) -> StrategyFunction:
    """An agent with plans makes its opening from them, as the paper has it."""
    return _CONCESSIONS["SRCM1"] if agent.spec.section("aims") else discreet


def _tactic(pace: Pace) -> Tactic:
    return (constant if pace.family == "constant" else total_dependent)(pace.grade)
