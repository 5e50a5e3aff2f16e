"""One self-contained HTML page for a dialogue, a tournament, a framework or an agent."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from negolog.agent import Agent, by_name
from negolog.dialogue import Dialogue
from negolog.errors import NegologError, suggestion
from negolog.experiments import Ranking, Simulation
from negolog.files import PathLike, write_text
from negolog.logic.argumentation import Framework
from negolog.logic.argumentation.disputes import Dispute
from negolog.report.rendering import render, require_extra
from negolog.report.subjects import subject_of
from negolog.report.wording import listing

MOST_MOVES = 5000


def write_report(
    subject: Dialogue | Ranking | Simulation | Framework | Dispute | Agent,
    path: PathLike,
    agents: Agent | Iterable[Agent] = (),
) -> None:
    """Write a page for a dialogue, tournament, simulation, framework, dispute or agent.

    An agent's page has its plans if it has any, and otherwise what can be proved of its policy.

    A dialogue's page holds nothing private, except about the parties that are in `agents`. For
    those, it adds each one's view of the dialogue, and the pictures that need their specs.
    """
    check_report(path)
    given = by_name([agents] if isinstance(agents, Agent) else agents, at_least=0)
    if isinstance(subject, Dialogue):
        write_text(path, _dialogue_page(subject, given))
    elif isinstance(subject, Ranking | Simulation | Framework | Dispute | Agent) and not given:
        write_text(path, _other_page(subject))
    else:
        raise NegologError(
            "write_report takes a dialogue and any of its agents, or else just a tournament's "
            "ranking, a simulation, a framework, a dispute or an agent. For a transcript, call "
            "load_dialogue."
        )


def check_report(path: PathLike) -> None:
    """Raise if the `report` extra is missing or the path is not for HTML, before work begins."""
    require_extra()
    if Path(path).suffix.lower() not in (".html", ".htm", ""):  # Never overwrite a spec.
        raise NegologError("a report is an HTML page. Name a file that ends in .html.", str(path))


def _dialogue_page(dialogue: Dialogue, agents: Mapping[str, Agent]) -> str:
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
    return render(
        "dialogue.html",
        protocol=subject.TITLE,
        dialogue=public,
        most_moves=MOST_MOVES,
        pictures=subject.pictures(public, agents),
        views={name: subject.view(noted, agent) for name, agent in agents.items()},
    )


def _other_page(subject: Ranking | Simulation | Framework | Dispute | Agent) -> str:
    """Each subject is imported on use, with matplotlib and the engines that it needs."""
    if isinstance(subject, Ranking):
        from negolog.report.subjects.tournaments import tournament_page

        return tournament_page(subject)
    if isinstance(subject, Simulation):
        from negolog.report.subjects.simulation import simulation_page

        return render("page.html", **simulation_page(subject)._asdict())
    if isinstance(subject, Framework):
        from negolog.report.subjects.frameworks import framework_page

        return render("page.html", **framework_page(subject)._asdict())
    if isinstance(subject, Dispute):
        from negolog.report.subjects.argue import dispute_page

        return render("page.html", **dispute_page(subject)._asdict())
    has_policy = subject.has_issues or subject.spec.everywhere("properties")
    if has_policy and not subject.spec.section("aims"):
        from negolog.report.subjects.policies import policy_page

        return render("page.html", **policy_page(subject)._asdict())
    from negolog.report.subjects.plans import plans_page

    return plans_page(subject)
