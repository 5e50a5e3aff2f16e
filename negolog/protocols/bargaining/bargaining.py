"""Starting a bargain."""

from collections.abc import Iterable, Mapping

from negolog.agent import Agent, Literals
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue
from negolog.dialogue.parties import by_party
from negolog.logic.gate import hearing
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
    """Let two or more agents bargain. The first opens, and `outcome.deal` is what all accepted.

    A deadlock comes after `rounds` proposals for each party. `strategies` overrides the agents'
    own, and `heard` gives literals that an agent has learnt, which its hard rules may use. Among
    three or more, a proposer yields after `tries` proposals in a row.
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
