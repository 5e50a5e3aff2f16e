"""The options and output shared by every command that runs a dialogue."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click

from negolog.cli.inputs import spec_options
from negolog.cli.options import seed_option, show, together, warn
from negolog.cli.status import LIMIT_REACHED
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue
from negolog.dialogue.saving import document
from negolog.errors import StrategyError
from negolog.files import check_output

_options = together(
    click.option("--save", metavar="FILE", help="Save the transcript as JSON."),
    click.option("--viewer", metavar="NAME", help="Keep only this party's view, with its notes."),
    seed_option,
    click.option(
        "--max-moves",
        type=click.IntRange(1),
        default=MAX_MOVES,
        show_default=True,
        help="Stop after so many moves.",
    ),
    click.option(
        "--max-seconds",
        type=click.FloatRange(0, min_open=True),
        default=MAX_SECONDS,
        show_default=True,
        help="Stop after so long.",
    ),
    spec_options,
)


def dialogue_command(play: Callable[..., Dialogue]) -> Callable[..., None]:
    """Give a command the shared options, and print and save the dialogue that it returns.

    The command receives `limits`, and also `seed`, `max_moves` and `max_seconds`, which it should
    pass on to the function that runs the dialogue.
    """

    @wraps(play)
    def command(save: str | None, viewer: str | None, as_json: bool, **options: Any) -> None:
        show_dialogue(partial(play, **options), save, viewer, as_json)

    return _options(command)


def show_dialogue(
    play: Callable[[], Dialogue], save: str | None, viewer: str | None, as_json: bool
) -> None:
    """Play a dialogue, then print and save it. If a strategy fails, the moves so far are saved."""
    if save:
        check_output(save)
    try:
        dialogue = play()
    except StrategyError as error:
        if save and error.dialogue is not None:
            error.dialogue.save(save, viewer)
        raise
    shown = dialogue if viewer is None else dialogue.seen_by(viewer)
    show(document(shown) if as_json else shown, as_json)
    if save:
        dialogue.save(save, viewer)
    if dialogue.outcome.status == "limit":
        warn(_limit_reached(dialogue))
        raise click.exceptions.Exit(LIMIT_REACHED)


def _limit_reached(dialogue: Dialogue) -> str:
    for notes in dialogue.notes.values():
        if notes and isinstance(last := notes[-1].content, dict) and "limit" in last:
            return str(last["limit"])
    detail = dialogue.outcome.detail
    way_out = " Raise --max-moves or --max-seconds." if "max_" in detail else ""
    return f"The dialogue was cut short: {detail}.{way_out}"
