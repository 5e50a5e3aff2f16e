"""Setting up a reallocation, and completing its outcome from the specs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from negolog.agent import Agent, by_name
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue, run
from negolog.errors import LimitError, StrategyError
from negolog.files import PathLike
from negolog.logic.allocation import best_allocation
from negolog.logic.resources import Resources, check_system, refuse_partner_sections
from negolog.protocols.reallocation.beliefs import AgentBeliefs, CommunicationPolicy
from negolog.protocols.reallocation.outcome import Exchanges, Reallocation
from negolog.protocols.reallocation.player import Reallocator
from negolog.protocols.reallocation.rules import ReallocationRules


def reallocate(
    agents: Iterable[Agent],
    policy: PathLike = "reasons",
    schedule: str = "sequential",
    *,
    best: bool = True,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let agents ask each other for what they need, until nobody has more to say.

    `policy` is "simple", "reasons" or the path of a policy file. `schedule` is "sequential",
    "round-robin" or "concurrent". With `best`, the outcome also holds the best possible allocation.

    >>> from negolog.agent import parse_agents
    >>> street = parse_agents('''declare agent ann: declare needs: drill.
    ...                          declare agent bob: declare has: drill.''')
    >>> reallocate(street).outcome.holdings
    {'ann': frozenset({'drill'}), 'bob': frozenset()}
    """
    parties = by_name(agents)
    system = _resources_of(parties)
    limits = next(iter(parties.values())).limits
    shared_policy = CommunicationPolicy(policy, tuple(parties), limits)
    rules = ReallocationRules(shared_policy.name, schedule)
    known = _known_needs(system)
    players = {}
    for name, own in system.items():
        beliefs = AgentBeliefs(name, own, known[name], shared_policy, parties[name].limits)
        players[name] = Reallocator(beliefs, own, rules.concurrent)
    try:
        dialogue = run(rules, players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)
    except StrategyError as fault:
        fault.path = (
            fault.path or shared_policy.path
        )  # The players do nothing but follow the policy.
        raise
    if not isinstance(dialogue.outcome, Exchanges):  # A limit cut the dialogue short.
        return dialogue
    for player in players.values():
        if problem := player.false_belief():
            error = StrategyError(problem, shared_policy.path)
            error.dialogue = dialogue
            raise error
    outcome = Reallocation(
        **vars(dialogue.outcome),
        before={name: frozenset(own.has) for name, own in system.items()},
        holdings={name: frozenset(player.holding) for name, player in players.items()},
        standings={name: player.final_position() for name, player in players.items()},
        best=None,
    )
    if best:
        try:
            outcome = replace(outcome, best=best_allocation(system, limits))
        except LimitError as error:
            outcome = replace(outcome, detail=error.problem)
    return replace(dialogue, outcome=outcome)


def _resources_of(parties: Mapping[str, Agent]) -> dict[str, Resources]:
    specs = [agent.spec for agent in parties.values()]
    for spec in specs:
        refuse_partner_sections(spec)
    if not any(spec.declares("resources") for spec in specs):
        raise specs[0].error("no agent holds or needs anything. Declare `has` or `needs`.")
    system = {name: agent.resources for name, agent in parties.items()}
    check_system(system)
    return system


def _known_needs(system: Mapping[str, Resources]) -> Mapping[str, list[str]]:
    """The needs of each agent that another knows at the start, which count as announced."""
    known = defaultdict(list)
    for own in system.values():
        for belief in own.knows:
            if belief.name == "needs":
                known[str(belief.arguments[0])].append(str(belief.arguments[1]))
    return known
