"""`negolog argue`, and the prompts with which a person plays one side."""

from typing import Any

import click

from negolog.cli.dialogues import dialogue_command
from negolog.cli.inputs import pair_in
from negolog.cli.options import warn
from negolog.cli.play import ask, play_option
from negolog.dialogue import Dialogue
from negolog.errors import NegologError
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.argumentation.clauses import read_arguments
from negolog.protocols.argue import Position, Statements, argue
from negolog.protocols.argue.debate import unmentioned
from negolog.spec import Spec, split_statements


@click.command("argue")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC SPEC")
@click.option("--claim", required=True, metavar="SENTENCE", help="What the first agent claims.")
@dialogue_command
@play_option
def argue_command(
    specs: tuple[str, ...], claim: str, play: str | None, limits: Limits, **options: Any
) -> Dialogue:
    """Let two agents debate a claim. The first is its proponent."""
    proponent, opponent = pair_in(specs, limits)
    strategies = {} if play is None else {play: _person}
    dialogue = argue(proponent, opponent, claim, strategies=strategies, **options)
    if warning := unmentioned(proponent, claim):
        warn(warning)
    return dialogue


def _person(position: Position) -> Statements | None:
    """A strategy that asks the user for each move."""
    state, giving_up = position.state, position.state.acts[-1]
    standing = "stands" if state.accepted else "is not established"
    warn(f"\nThe claim {state.claim} {standing}. On the table: {state.table}")

    def read(line: str) -> Statements | None:
        if not line or line.casefold().removesuffix(".") == giving_up:
            return None if line else position.least
        said = _typed(line, state.table)
        if problem := state.fault_in(said):
            raise NegologError(problem)
        return said

    usage = (
        f"Type {giving_up}, or statements on one line: p :- q, a.  assumption(a).  contrary(a,c).\n"
        f"  Your own: {position.own}"
    )
    said: Statements | None = ask(position.name, str(position.least or giving_up), usage, read)
    return said


def _typed(line: str, table: Statements) -> Statements:
    """The new statements in a line. Variables take their values from it and from the table."""
    try:
        written = [*split_statements(line, "<typed>", "arguments", final_dot_optional=True)]
        known = str(Statements(assumptions=table.assumptions)) if table.assumptions else ""
        written += split_statements(known, "<table>", "arguments")
        spec = Spec("typed", "<typed>", sections={"arguments": tuple(written)})
        heads = [head for head, _ in table.rules]
        system = read_arguments(spec, (), DEFAULT_LIMITS, heads, stated=False)
    except NegologError as error:
        raise NegologError(error.problem) from None
    if system.preferences:
        raise NegologError("a debate takes no preferences.")
    return Statements.of(system) - table
