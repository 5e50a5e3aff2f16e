"""One self-contained HTML page for a dialogue, a tournament, a framework or an agent."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from negolog.agent import Agent, by_name
from negolog.dialogue import Dialogue
from negolog.errors import NegologError, suggestion
from negolog.files import PathLike, write_text
from negolog.report.blocks import Page, Section, diagram, outcome_of
from negolog.report.rendering import render, require_extra
from negolog.report.subjects import subject_of
from negolog.report.wording import count, listing

if TYPE_CHECKING:
    from negolog.experiments import Ranking
    from negolog.logic.argumentation import Framework

MOST_MOVES = 5000
_MOST_NAMED = 5


def write_report(
    subject: Dialogue | Ranking | Framework | Agent,
    path: PathLike,
    agents: Agent | Iterable[Agent] = (),
) -> None:
    """Write a self-contained HTML page for a dialogue, a tournament, a framework or an agent.

    An agent's page has its plans if it has any, and otherwise what can be proved of its policy.

    A dialogue's page holds nothing private, except about the parties that are in `agents`. For
    those, it adds each one's view of the dialogue, and the pictures that need their specs.
    """
    from negolog.experiments import Ranking
    from negolog.logic.argumentation import Framework

    check_report(path)
    given = by_name([agents] if isinstance(agents, Agent) else agents, at_least=0)
    if isinstance(subject, Dialogue):
        page = _dialogue_page(subject, given)
    elif given or not isinstance(subject, Ranking | Framework | Agent):
        raise NegologError(
            "write_report takes a dialogue and any of its agents, or else just a tournament's "
            "ranking, a framework or an agent. For a transcript, call load_dialogue."
        )
    elif isinstance(subject, Ranking):
        from negolog.report.subjects.tournaments import tournament_page

        page = tournament_page(subject)
    elif isinstance(subject, Framework):
        from negolog.report.subjects.frameworks import framework_page

        page = framework_page(subject)
    elif not subject.spec.section("aims") and (
        subject.has_issues or subject.spec.everywhere("properties")
    ):
        from negolog.report.subjects.policies import policy_page

        page = policy_page(subject)
    else:
        from negolog.report.subjects.plans import plans_page

        page = plans_page(subject)
    write_text(path, render("page.html", **page._asdict()))


def check_report(path: PathLike) -> None:
    """Raise if the `report` extra is missing or the path is not for HTML, before work begins."""
    require_extra()
    if Path(path).suffix.lower() not in (".html", ".htm", ""):  # Never overwrite a spec.
        raise NegologError("a report is an HTML page. Name a file that ends in .html.", str(path))


def _dialogue_page(dialogue: Dialogue, agents: Mapping[str, Agent]) -> Page:
    for name, agent in agents.items():
        if name not in dialogue.parties:
            raise agent.spec.error(
                f"`{name}` took no part. The parties are {listing(dialogue.parties)}."
                f"{suggestion(name, dialogue.parties)} Name the agent with `declare agent NAME:`."
            )
        if not dialogue.complete and name != dialogue.viewer:
            raise agent.spec.error(
                f"this transcript has only what {dialogue.viewer} saw, so it cannot give "
                f"{name}'s view. Use the full minutes, or leave this spec out."
            )
    public, subject = dialogue.minutes(), subject_of(dialogue)
    noted = replace(public, notes=dialogue.notes)
    sections = [
        Section("Outcome", [outcome_of(public), *subject.pictures(public, agents)]),
        Section("Moves", [diagram(public, MOST_MOVES)] if public.moves else []),
        *(Section(f"View of {name}", subject.view(noted, agents[name])) for name in agents),
    ]
    parties = dialogue.parties
    who = (
        listing(parties) if len(parties) <= _MOST_NAMED else count(len(parties), "party", "parties")
    )
    seen = f", as {dialogue.viewer} saw them" if dialogue.viewer else ""
    subtitle = count(len(public.moves), "move") + seen
    return Page(
        f"{subject.TITLE}: {who}", subtitle, [s for s in sections if s.blocks], list(agents)
    )
