"""What an agent works out before it bargains: Lopes et al., section 4.1."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from negolog.agent import Agent
from negolog.engines.caching import cached_property
from negolog.errors import NegologError
from negolog.offers import Issue, Terms, Value

if TYPE_CHECKING:
    from negolog.plans import Planning, ProposalSets


@dataclass(frozen=True, eq=False)
class Preparation:
    """An agent with its agenda and its proposals. It can play in any number of bargains."""

    agent: Agent
    terms: Terms
    """The agent's terms, cut down to the issues on the agenda."""
    planning: Planning | None = None
    """None without `aims`. Then every offer is a proposal, and every issue is on the agenda."""

    @cached_property
    def proposals(self) -> ProposalSets | None:
        """The proposals that its plans give, if it has plans."""
        return self.planning.proposals(self.terms) if self.planning else None

    @property
    def can_restructure(self) -> bool:
        """Whether a batch of templates or beliefs is left to add."""
        return self.planning is not None and self.planning.following is not None

    def restructured(self) -> Preparation:
        """A copy for after a deadlock, with the next batch added and the aspirations lowered."""
        planning = self.planning and (self.planning.following or self.planning)
        known = {**self.agent.terms.issues}
        for name, issue in self.terms.issues.items():
            known[name] = replace(_relaxed(issue), weight=known[name].weight)
        return _prepared(self.agent, self.terms.with_issues(known.values()), planning)

    def scaled(self, name: str, factor: float) -> Preparation:
        """A copy in which the agent's figures for one real issue are multiplied by `factor`.

        The limit, the aspiration and the facts of its plans change; no plan is expanded again.
        """
        issue = self.terms.profile.issue(name)
        if issue.kind != "real" or not factor > 0:
            raise NegologError("only a real issue can be scaled, and only by a factor above 0.")
        limit, aspiration = (
            None if value is None else issue.checked(value * factor)
            for value in (issue.limit, issue.aspiration)
        )
        issues = {**self.terms.issues, name: replace(issue, limit=limit, aspiration=aspiration)}
        planning = self.planning and self.planning.scaled(name, factor)
        return Preparation(self.agent, self.terms.with_issues(issues.values()), planning)


def prepare(agent: Agent) -> Preparation:
    """Set an agent's agenda from its plans."""
    if not isinstance(agent, Agent):
        raise NegologError(f"`prepare` takes one agent, not a {type(agent).__name__}.")
    if not agent.spec.section("aims"):
        return Preparation(agent, agent.terms)
    return _prepared(agent, agent.terms, agent.planning)


def _prepared(agent: Agent, terms: Terms, planning: Planning | None) -> Preparation:
    if planning is not None:
        agenda = [issue for name, issue in terms.issues.items() if name in planning.problem.agenda]
        terms = terms.with_issues(agenda, planning.proposals(terms).optional())
    return Preparation(agent, terms, planning)


def fallback(issue: Issue) -> Value:
    """An issue's limit or, if it has none, its worst value."""
    return issue.worst if issue.limit is None else issue.limit


def conceded(issue: Issue, start: Value, share: float) -> Value:
    """The value a share of the way from `start` to the limit, or else the next better one.

    >>> conceded(Issue("price", "real", ((0, 0), (1000, 1)), limit=250), 775, 0.08)
    733.0
    """
    if share == 0:
        return start
    first = issue.score(start)
    return issue.at_least(first + share * (issue.score(fallback(issue)) - first))


def _relaxed(issue: Issue) -> Issue:
    if issue.aspiration is None:
        return issue
    share = issue.flexibility / (issue.flexibility + 1)
    return replace(issue, aspiration=conceded(issue, issue.aspiration, share))
