"""Preparing the parties to a bargain, and refusing those that could never agree."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import permutations

from negolog.agent import Agent, by_name
from negolog.dialogue.parties import check_partners
from negolog.errors import suggestion
from negolog.protocols.bargaining.preparation import Preparation, prepare


def seated(parties: Iterable[Agent | Preparation]) -> dict[str, Agent | Preparation]:
    """The parties by name, each agent with its sections for all the others."""
    given = list(parties) if isinstance(parties, Iterable) else [parties]
    agents = by_name(p.agent if isinstance(p, Preparation) else p for p in given)
    check_partners(agents)
    return {
        name: _facing(party, [n for n in agents if n != name])
        for name, party in zip(agents, given, strict=True)
    }


def _facing(party: Agent | Preparation, others: list[str]) -> Agent | Preparation:
    if isinstance(party, Agent):
        return party.towards(*others)
    for name in filter(party.agent.spec.partners.__contains__, others):
        raise party.agent.spec.error(
            f"{party.agent.name} was prepared without its sections for `{name}`. "
            f'Write `prepare(agent.towards("{name}"))`.'
        )
    return party


def prepared(parties: Iterable[Agent | Preparation]) -> dict[str, Preparation]:
    """The parties by name, each with its agenda and bound by its commitments."""
    ready = {
        name: prepare(party) if isinstance(party, Agent) else party
        for name, party in seated(parties).items()
    }
    check_issues(ready.values())
    for name, party in ready.items():
        if commitments := party.agent.spec.section("commitments"):
            partner, *more = (other for other in ready if other != name)
            if more:
                raise commitments[0].error(
                    "commitments are about one deal with each partner, and a bargain among three "
                    "or more makes one for all. Use `convene`, or write them under `rules`."
                )
            ready[name] = replace(party, terms=party.terms.across(partner, {}))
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
            elif (issue.table or known[name].table) and set(map(str, issue.table)).isdisjoint(
                map(str, known[name].table)
            ):
                cause = f"{issue.domain()}, but {them} takes {known[name].domain()}. "
                cause += "Give both the same kind of domain, with some value in common."
            else:
                continue
            problem = f"{party.agent.name} needs a value for `{name}`, {cause}"
            source = issue.sources.get("domain")
            raise source.error(problem) if source else party.agent.spec.error(problem)
