"""`bargain`, which runs a negotiation over issues between two or more agents."""

from collections.abc import Iterable, Mapping

from negolog.agent import Agent, Literals
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue
from negolog.dialogue.parties import by_party
from negolog.policy.facts import hearing
from negolog.protocols.bargaining.parties import prepared
from negolog.protocols.bargaining.preparation import Preparation
from negolog.protocols.bargaining.rules import BargainingRules
from negolog.protocols.bargaining.seat import TermsSeat
from negolog.protocols.bilateral import Choice, Memory, Negotiator, played


def bargain(
    agents: Iterable[Agent | Preparation],
    *,
    rounds: int = 100,
    strategies: Mapping[str, Choice] | None = None,
    heard: Mapping[str, Literals] | None = None,
    tries: int = 1,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let two or more agents bargain over their issues, and return the `Dialogue`.

    The first agent opens, and `outcome.deal` is the offer that all accepted, or None. A deadlock
    comes after `rounds` proposals for each party. Among three or more, a proposer gives up the turn
    after `tries` proposals in a row.

    `strategies` maps an agent's name to a strategy that replaces its own. `heard` maps an agent's
    name to literals that it has learnt, which its hard rules may use.
    """
    rules = BargainingRules(rounds, tries)
    parties = prepared(agents)
    chosen, learnt = by_party(strategies, parties, "strategies"), by_party(heard, parties, "heard")
    players = {}
    for name, party in parties.items():
        seat = TermsSeat(party, Memory(hearing(learnt.get(name, ()))))
        players[name] = Negotiator(seat, chosen.get(name))
        party.terms.require_deal(seat.heard)
    return played(rules, players, seed, max_moves, max_seconds)
