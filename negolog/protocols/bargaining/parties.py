"""Seating the parties to a bargain, and refusing those that could never agree."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations

from negolog.agent import Agent, by_name
from negolog.dialogue.parties import check_partners
from negolog.errors import suggestion
from negolog.protocols.bargaining.preparation import Preparation, prepare
from negolog.protocols.commitments import absent


def seated(parties: Iterable[Agent | Preparation]) -> dict[str, Agent | Preparation]:
    """The parties by name, each agent with its sections for all the others."""
    given = list(parties) if isinstance(parties, Iterable) else [parties]
    agents = by_name(p.agent if isinstance(p, Preparation) else p for p in given)
    check_partners(agents)
    facing = (p.towards(*agents) if isinstance(p, Agent) else p for p in given)
    return dict(zip(agents, facing, strict=True))


def prepared(parties: Iterable[Agent | Preparation]) -> dict[str, Preparation]:
    """The parties by name, each with its agenda and bound by its commitments."""
    given = list(parties) if isinstance(parties, Iterable) else [parties]
    ready = {
        name: prepare(party) if isinstance(party, Agent) else party
        for name, party in seated(given).items()
    }
    check_issues(ready.values())
    for name, whole in zip(list(ready), given, strict=True):
        agent = whole if isinstance(whole, Agent) else whole.agent
        if commitments := agent.spec.section("commitments"):
            partner, *more = (other for other in ready if other != name)
            if more:
                raise commitments[0].error(
                    "commitments are about one deal with each partner, and a bargain among three "
                    "or more makes one for all. Use `convene`, or write them under `rules`."
                )
            terms = ready[name].terms.across(commitments, partner, dict(absent(agent, ready)))
            ready[name] = replace(ready[name], terms=terms)
    return ready


def check_issues(parties: Iterable[Preparation]) -> None:
    """Refuse parties that can never agree, since one needs an issue that another does not share."""
    for party, other in permutations(parties, 2):
        known, them = other.agent.terms.issues, other.agent.name
        for name, issue in party.terms.issues.items():
            if issue.default is not None or name in party.terms.optional or party.can_restructure:
                continue
            if name not in known:
                cause = f"which is not among {them}'s issues.{suggestion(name, known)}"
                cause += " Declare it for both."
            elif (issue.table or known[name].table) and issue.table.keys().isdisjoint(
                known[name].table
            ):
                cause = f"{issue.domain()}, but {them} takes {known[name].domain()}. "
                cause += "Give both the same kind of domain, with some value in common."
            else:
                continue
            problem = f"{party.agent.name} needs a value for `{name}`, {cause}"
            source = issue.sources.get("domain")
            raise source.error(problem) if source else party.agent.spec.error(problem)
