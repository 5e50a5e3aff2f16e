"""Finding all the problems of a spec file in one run, for `negolog check`.

A faulty statement is set aside and the rest is tried again. What then looks like a further problem
only because of the gap, such as a name that the faulty statement declared, is not reported.
"""

from pathlib import Path

from negolog.agent import Agent
from negolog.errors import SpecError, raise_all
from negolog.files import PathLike, read_text
from negolog.language.parser import tokens
from negolog.limits import Limits
from negolog.spec import Spec, Statement
from negolog.spec.reader import SECTION_NAMES, readable_specs
from negolog.spec.source import Source

MOST_PROBLEMS = 100
MOST_TRIES = 30


def diagnose(path: PathLike, limits: Limits) -> tuple[list[Agent], list[SpecError]]:
    """The agents of a file and its problems, in line order. With any problem, no agents."""
    try:
        source = Source(read_text(path, limits), str(path), limits)
        specs = readable_specs(source, Path(path).stem)
    except SpecError as error:
        return [], [error]
    agents, problems = [], list(source.problems)
    for spec in specs:
        gaps = {word.strip('"') for text in source.left_out for word in tokens(text)}
        for _ in range(MOST_TRIES if len(problems) < MOST_PROBLEMS else 0):
            try:
                agents.append(_with_sound_properties(Agent(spec, limits).validated()))
                break
            except SpecError as error:
                found = [error, *error.others]
            problems += [e for e in found if not (gaps and e.missing in (*gaps, ""))]
            if not (faulty := _statements(spec, found)):
                break
            gaps.update(word.strip('"') for statement in faulty for word in tokens(statement.text))
            spec = spec.without(faulty)
    problems.sort(key=lambda error: (error.line or 0, error.column or 0))
    return [] if problems else agents, problems[:MOST_PROBLEMS]


def _with_sound_properties(agent: Agent) -> Agent:
    """Raise the errors that a proof would. They do not keep an agent from loading."""
    if agent.spec.everywhere("properties"):
        from negolog.policy.checking import faulty_properties

        for facing in (agent, *map(agent.towards, agent.spec.partners)):
            if not facing.goals_need_inputs:
                raise_all(faulty_properties(facing.spec_with_goals, facing.profile))
    return agent


def _statements(spec: Spec, errors: list[SpecError]) -> set[Statement]:
    """The statements in which some errors lie."""
    places = {(error.line, error.column) for error in errors}
    lines = {line for line, _ in places}

    def holds_one(statement: Statement) -> bool:
        if lines.isdisjoint(range(statement.line, statement.line + statement.text.count("\n") + 1)):
            return False
        end = statement.error("", len(statement.text))
        start = statement.line, statement.column
        return any(start <= place < (end.line, end.column) for place in places)

    return set(filter(holds_one, spec.everywhere(*SECTION_NAMES)))
