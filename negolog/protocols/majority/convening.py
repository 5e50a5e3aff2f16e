"""Starting a negotiation among many parties."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from negolog.agent import Agent, Literals, by_name
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue, Player, run
from negolog.dialogue.parties import by_party, check_partners
from negolog.engines.collector import collector_slowed
from negolog.errors import NegologError, excerpt
from negolog.language import literals
from negolog.logic.groups import MAX_CLIQUES
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import TermsSeat, check_issues, prepare
from negolog.protocols.bilateral import Memory, Negotiator, Seat, Strategy
from negolog.protocols.majority.chair import OPPOSED, Chair
from negolog.protocols.majority.members import ChairPlayer, Member
from negolog.protocols.majority.ring import CHAIR
from negolog.protocols.majority.rules import DEFAULT_CHAIR, ROUNDS, MajorityRules


class IdleChairWarning(UserWarning):
    """Under the settings given, the chair can never give one of its two kinds of warning."""


@collector_slowed()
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
    """Let every pair among three or more agents negotiate, and return the `Dialogue`.

    Agents take turns in the order given, for at most `rounds` rounds. A pair bargains if the two
    share an issue, and otherwise exchanges proposals. The `chair`, unless it is None, warns and
    then expels players who hold out against the majority. `outcome.groups` holds the sets in which
    every pair agreed.

    `strategies` maps an agent's name to a strategy. If the agent has pairs of both kinds, a
    function plays its bargains and a `Strategy` its proposals. `heard` maps an agent's name to
    literals that it has learnt. `witnesses` are third parties whom an agent may ask about a
    proposal that it doubts.
    """
    rules = MajorityRules(chair, rounds, bool(stalemate), max_cliques)
    parties = _parties(agents)
    chosen, learnt = by_party(strategies, parties, "strategies"), by_party(heard, parties, "heard")
    others = list(by_name(witnesses, at_least=0).values())
    by_name([*parties.values(), *others])
    pairs: dict[str, dict[str, Negotiator]] = {name: {} for name in parties}
    everywhere = {n for n, own in chosen.items() if callable(own) and _is_alike(n, parties)}
    for a, b in combinations(parties.values(), 2):
        for seat, partner in zip(_seats(a, b, learnt, others), (b.name, a.name), strict=True):
            name, strategy = seat.agent.name, chosen.get(seat.agent.name)
            fits = strategy is None or name in everywhere or _fits(strategy, seat)
            pairs[name][partner] = Negotiator(seat, strategy if fits else None)
    for name, strategy in chosen.items():
        if name not in everywhere:
            _check_used(name, strategy, pairs[name].values())
    players: dict[str, Player] = {
        name: Member(agent, list(parties), pairs[name]) for name, agent in parties.items()
    }
    if chair is not None:
        players[CHAIR] = ChairPlayer()
        for case in chair.idle_cases(len(parties), rounds):
            warnings.warn(_never(case, chair, len(parties), rounds), IdleChairWarning, stacklevel=3)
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


def _seats(
    a: Agent, b: Agent, heard: Mapping[str, Literals], witnesses: Sequence[Agent]
) -> Sequence[Seat]:
    """The two seats of a pair, for whichever protocol both can follow."""
    first, second = facing = a.towards(b.name), b.towards(a.name)
    if _issues(first) & _issues(second):
        seats = [_on_terms(agent, heard.get(agent.name, ())) for agent in facing]
        check_issues(seat.preparation for seat in seats)
        return seats
    if _goals(first) & _goals(second):
        from negolog.logic.abduction.deals import check_pair

        check_pair(first.knowledge, second.knowledge)
        return [_on_goals(agent, heard.get(agent.name, ()), witnesses) for agent in facing]
    agent, partner = (second, a.name) if _issues(first) and not _issues(second) else (first, b.name)
    raise agent.spec.error(
        f"{a.name} and {b.name} have nothing to negotiate: they share no issue and no goal. Give "
        f"both the same issue, as in `declare issues for {partner}:`, or the same goal."
    )


def _on_terms(agent: Agent, heard: Literals) -> TermsSeat:
    seat = TermsSeat(prepare(agent), Memory(hearing(heard)))
    if not agent.spec.section("commitments"):  # With them, legality depends on other deals.
        seat.terms.require_deal(seat.heard)
    return seat


def _on_goals(agent: Agent, given: Literals, witnesses: Sequence[Agent]) -> Seat:
    from negolog.policy.told import classify_heard
    from negolog.protocols.proposals import GoalsSeat

    heard = literals(given)
    if further := classify_heard(heard, agent.spec, agent.knowledge).further:
        agent, heard = agent.updated("pr", add=sorted(further)), heard - further
    seat = GoalsSeat(agent, Memory(heard), witnesses)
    seat.require_witnesses()
    return seat


def _is_alike(name: str, parties: Mapping[str, Agent]) -> bool:
    """Whether all an agent's pairs bargain, or none does."""
    bargains = [
        bool(_issues(parties[name].towards(partner)) & _issues(agent.towards(name)))
        for partner, agent in parties.items()
        if partner != name
    ]
    return all(bargains) or not any(bargains)


def _issues(agent: Agent) -> set[str]:
    return set(agent.terms.issues if agent.has_issues else ())


def _goals(agent: Agent) -> set[str]:
    return set(agent.knowledge.declared.goals if agent.spec.section("goal") else ())


def _is_for_proposals(strategy: object) -> bool:
    from negolog.protocols.proposals import STRATEGIES

    if isinstance(strategy, str):
        return strategy in STRATEGIES
    return issubclass(strategy if isinstance(strategy, type) else type(strategy), Strategy)


def _fits(strategy: object, seat: Seat) -> bool:
    return _is_for_proposals(strategy) != isinstance(seat, TermsSeat)


def _check_used(name: str, strategy: object, players: Iterable[Negotiator]) -> None:
    if not any(_fits(strategy, player.seat) for player in players):
        protocol = "bargaining" if _is_for_proposals(strategy) else "proposals"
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
