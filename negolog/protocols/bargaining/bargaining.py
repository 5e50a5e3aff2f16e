"""Starting a bargain."""

from collections.abc import Iterable, Mapping
from itertools import permutations

from negolog.agent import Agent, Literals
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue, run
from negolog.dialogue.parties import by_party
from negolog.errors import suggestion
from negolog.protocols.bargaining.player import Bargainer, BargainingPlayer
from negolog.protocols.bargaining.preparation import Preparation, prepare, seated
from negolog.protocols.bargaining.rules import BargainingRules
from negolog.protocols.bargaining.situation import Strategy


def bargain(
    agents: Iterable[Agent | Preparation],
    *,
    rounds: int = 100,
    strategies: Mapping[str, Strategy | str] | None = None,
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
    parties = {
        name: prepare(party) if isinstance(party, Agent) else party
        for name, party in seated(agents).items()
    }
    chosen, learnt = by_party(strategies, parties, "strategies"), by_party(heard, parties, "heard")
    check_issues(parties.values())
    players = {}
    for name, party in parties.items():
        bargainer = Bargainer(party, chosen.get(name), learnt.get(name, ()))
        party.terms.require_deal(bargainer.heard)
        players[name] = BargainingPlayer(bargainer)
    return run(rules, players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)


def check_issues(parties: Iterable[Preparation]) -> None:
    """Refuse parties that can never agree, since one needs an issue that another does not know."""
    for party, other in permutations(parties, 2):
        known = other.agent.terms.issues
        for name, issue in party.terms.issues.items():
            dispensable = issue.default is not None or name in party.terms.optional
            if name in known or dispensable or party.can_restructure:
                continue
            problem = (
                f"{party.agent.name} needs a value for `{name}`, which is not among "
                f"{other.agent.name}'s issues.{suggestion(name, known)} Declare it for both."
            )
            source = issue.sources.get("domain")
            raise source.error(problem) if source else party.agent.spec.error(problem)
