"""`negotiate`, which runs an exchange of proposals, and the search for the deals it could reach."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from negolog.agent import Agent, by_name
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue
from negolog.dialogue.parties import by_party, check_partners
from negolog.logic.abduction import Supports
from negolog.logic.abduction.deals import Deal, Deals, JointProgram, check_pair, open_deals
from negolog.protocols.bilateral import Choice, Memory, played
from negolog.protocols.proposals.persuasion import Proposer, RevisingSeat
from negolog.protocols.proposals.rules import ProposalOutcome, ProposalRules


def negotiate(
    first: Agent,
    second: Agent,
    *,
    strategies: Mapping[str, Choice] | None = None,
    witnesses: Iterable[Agent] = (),
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let two agents exchange proposals until one accepts or rejects, and return the `Dialogue`.

    The first agent opens, and `outcome.deal` is the accepted `Proposal`, or None. `strategies` maps
    an agent's name to a strategy, or to the name of a built-in one. `witnesses` are third parties
    whom an agent may ask, in private, about claims that it doubts.
    """
    check_pair(*(supports.knowledge for supports in _facing(first, second)))
    strategies = by_party(strategies, [first.name, second.name], "strategies")
    others = list(by_name(witnesses, at_least=0).values())
    by_name([first, second, *others])
    seats = {
        agent.name: RevisingSeat(agent.towards(other.name), Memory(), others)
        for agent, other in ((first, second), (second, first))
    }
    for seat in seats.values():
        seat.require_witnesses()
    players = {name: Proposer(seat, strategies.get(name)) for name, seat in seats.items()}
    explaining = [name for name, seat in seats.items() if "arguments" in seat.agent.spec.sections]
    dialogue = played(ProposalRules(explaining), players, seed, max_moves, max_seconds)
    if isinstance(outcome := dialogue.outcome, ProposalOutcome) and outcome.deal:
        settled = {name: seat.settled(outcome.deal) for name, seat in seats.items()}
        return replace(dialogue, outcome=replace(outcome, settled=settled))
    return dialogue


def find_deal(first: Agent, second: Agent) -> Deal | None:
    """The open deal on the goal that the first agent likes best, or None if there is none."""
    joint = JointProgram(*_facing(first, second))
    return next(filter(None, map(joint.deal, joint.goals)), None)


def find_deals(first: Agent, second: Agent) -> Deals:
    """For each goal that two agents share, an open deal or why there is none."""
    return open_deals(*_facing(first, second))


def _facing(first: Agent, second: Agent) -> tuple[Supports, Supports]:
    check_partners(by_name([first, second]))
    first, second = first.towards(second.name), second.towards(first.name)
    for agent in (first, second):
        agent.inputs.require()
        if not agent.spec.section("goal"):
            raise agent.spec.error(
                f"{agent.name} has no goal to negotiate for. List some under `declare goal:`."
            )
    return first.supports(), second.supports()
