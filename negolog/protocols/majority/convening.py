"""Starting a negotiation among many parties."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from negolog.agent import Agent, Literals, by_name
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue, Player, run
from negolog.dialogue.parties import by_party, check_partners
from negolog.errors import NegologError, excerpt
from negolog.logic.groups import MAX_CLIQUES
from negolog.protocols.bargaining import check_issues
from negolog.protocols.majority.chair import OPPOSED, Chair
from negolog.protocols.majority.members import ChairPlayer, Member
from negolog.protocols.majority.ring import CHAIR
from negolog.protocols.majority.rules import DEFAULT_CHAIR, ROUNDS, MajorityRules
from negolog.protocols.majority.seats import BargainingSeat, Seat


class IdleChairWarning(UserWarning):
    """Under the settings given, the chair can never give one of its two kinds of warning."""


def convene(
    agents: Iterable[Agent],
    *,
    chair: Chair | None = DEFAULT_CHAIR,
    rounds: int = ROUNDS,
    stalemate: bool = True,
    strategies: Mapping[str, Any] | None = None,
    heard: Mapping[str, Literals] | None = None,
    witnesses: Iterable[Agent] = (),
    max_cliques: int = MAX_CLIQUES,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let every pair among three or more agents negotiate, in a ring in the order given.

    `outcome.groups` holds the sets in which every pair agreed. A pair bargains if both have issues
    towards each other, and otherwise exchanges proposals. `strategies` gives an agent a strategy of
    either protocol, for its pairs of that kind, and `heard` gives literals that it has learnt.
    `witnesses` are third parties whom an agent may ask about a proposal that it doubts.
    """
    rules = MajorityRules(chair, rounds, bool(stalemate), max_cliques)
    parties = _parties(agents)
    chosen, learnt = by_party(strategies, parties, "strategies"), by_party(heard, parties, "heard")
    others = list(by_name(witnesses, at_least=0).values())
    by_name([*parties.values(), *others])
    seats: dict[str, dict[str, Seat]] = {name: {} for name in parties}
    for a, b in combinations(parties.values(), 2):
        seats[a.name][b.name], seats[b.name][a.name] = _pair(a, b, chosen, learnt, others)
    for name, strategy in chosen.items():
        _check_used(name, strategy, seats[name].values())
    players: dict[str, Player] = {
        name: Member(agent, list(parties), seats[name]) for name, agent in parties.items()
    }
    if chair is not None:
        players[CHAIR] = ChairPlayer()
        for case in chair.idle_cases(len(parties), rounds):
            warnings.warn(_never(case, chair, len(parties), rounds), IdleChairWarning, stacklevel=2)
    return run(rules, players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)


def _parties(agents: Iterable[Agent]) -> dict[str, Agent]:
    parties = by_name(agents, at_least=0)
    if len(parties) < 3:
        raise NegologError(
            f"majority rule takes at least 3 agents, not {len(parties)}. "
            "For two, use `bargain` or `negotiate`."
        )
    if CHAIR in parties:
        raise parties[CHAIR].spec.error(
            f"the name `{CHAIR}` is the chair's own. Rename this agent."
        )
    check_partners(parties, closed=True)
    return {name: agent.committed_to(parties) for name, agent in parties.items()}


def _pair(
    a: Agent,
    b: Agent,
    strategies: Mapping[str, Any],
    heard: Mapping[str, Literals],
    witnesses: Sequence[Agent],
) -> list[Seat]:
    """The two seats of a pair, for whichever protocol both can follow."""
    sides = [(a.towards(b.name), b.name), (b.towards(a.name), a.name)]
    (first, _), (second, _) = sides

    def given(agent: Agent, for_proposals: bool) -> tuple[Any, Literals]:
        strategy = strategies.get(agent.name)
        fits = strategy is not None and _is_for_proposals(strategy) == for_proposals
        return strategy if fits else None, heard.get(agent.name, ())

    if _issues(first) & _issues(second):
        seats = [BargainingSeat(agent, to, *given(agent, False)) for agent, to in sides]
        check_issues(seat.bargainer.preparation for seat in seats)
        return [*seats]
    if _goals(first) & _goals(second):
        from negolog.logic.abduction.deals import check_pair
        from negolog.protocols.majority.proposing import ProposalSeat

        check_pair(first.knowledge, second.knowledge)
        return [ProposalSeat(agent, to, *given(agent, True), witnesses) for agent, to in sides]
    agent, partner = min(sides, key=lambda side: bool(_issues(side[0])))
    raise agent.spec.error(
        f"{a.name} and {b.name} have nothing to negotiate: they share no issue and no goal. Give "
        f"both the same issue, as in `declare issues for {partner}:`, or the same goal."
    )


def _issues(agent: Agent) -> set[str]:
    return set(agent.terms.issues if agent.has_issues else ())


def _goals(agent: Agent) -> set[str]:
    return set(agent.knowledge.declared.goals if agent.spec.section("goal") else ())


def _is_for_proposals(strategy: object) -> bool:
    from negolog.protocols.proposals import STRATEGIES, Strategy

    if isinstance(strategy, str):
        return strategy in STRATEGIES
    return issubclass(strategy if isinstance(strategy, type) else type(strategy), Strategy)


def _check_used(name: str, strategy: object, seats: Iterable[Seat]) -> None:
    for_proposals = _is_for_proposals(strategy)
    if all(isinstance(seat, BargainingSeat) == for_proposals for seat in seats):
        protocol = "bargaining" if for_proposals else "proposals"
        raise NegologError(
            f"all {name}'s pairs negotiate by {protocol}, for which {excerpt(repr(strategy))} "
            "is no strategy. Give another under `strategies`."
        )


def _never(case: int, chair: Chair, players: int, rounds: int) -> str:
    whom = "whom many oppose" if case == OPPOSED else "who opposes without support"
    sizes = range(players, players + 100)
    enough = next((size for size in sizes if chair.reaches(case, partners=size - 1)), None)
    if case not in chair.idle_cases(players, rounds=chair.patience + 1):
        cause = f"a patience of {chair.patience} takes more rounds than {rounds}."
    else:
        cause = f"its {'upper' if case == OPPOSED else 'lower'} limit is out of reach among "
        cause += f"{players} players. It takes {enough or 'far more'}, or other settings."
    return f"The chair can never warn a player {whom} (case {case}): {cause}"
