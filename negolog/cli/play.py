"""`--play`: a person at the terminal takes one side of a dialogue, as an ordinary strategy."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from types import ModuleType
from typing import Any, TypeVar

import click

from negolog.cli.options import warn
from negolog.errors import NegologError, StrategyError
from negolog.protocols.bilateral import REJECT, Choice, Reply, Situation, chosen

Result = TypeVar("Result")


def play_option(command: Callable[..., Result]) -> Callable[..., Result]:
    """Add `--play NAME` to a dialogue's command, which receives it as `play`."""

    @click.option("--play", metavar="NAME", help="Play this side yourself, with no time limit.")
    @wraps(command)
    def untimed(**options: Any) -> Result:
        if options["play"] is not None:
            options["max_seconds"] = math.inf  # A person may think for as long as they like.
        return command(**options)

    return untimed


@dataclass(frozen=True)
class Person:
    """A strategy that asks the user for each reply.

    The strategy `adviser` suggests a reply first. With None, the agent's usual strategy does.
    """

    prompts: ModuleType
    """`play_bargaining` or `play_proposals`, with `status`, `usage`, `suggested` and `read`."""
    adviser: Choice = None

    def __call__(self, situation: Situation) -> Reply:
        prompts, advice = self.prompts, chosen(self.adviser, situation.seat)(situation)
        if not isinstance(advice, str) and "propose" not in situation.acts:
            advice = REJECT
        warn(prompts.status(situation))

        def read(line: str) -> Reply:
            reply = prompts.read(line, situation) if line else advice
            if problem := situation.objection(reply):
                raise NegologError(problem)
            return reply

        suggested = advice if isinstance(advice, str) else prompts.suggested(advice, situation)
        return ask(situation.name, suggested, prompts.usage(situation), read)


def ask(name: str, suggested: str, usage: str, read: Callable[[str], Reply]) -> Reply:
    """Prompt until `read` turns a line into a legal reply. An empty line takes the suggestion.

    Prompts go to standard error, so that --json still prints one document on standard output.
    """
    warn(f"Suggested: {suggested}\n(Enter takes the suggestion; ? shows what you can type.)")
    while True:
        try:
            click.echo(f"{name}> ", nl=False, err=True)
            line = sys.stdin.readline()
        except KeyboardInterrupt:
            line = ""
        except UnicodeDecodeError:
            line = "?"
        if not line:
            click.echo(err=True)
            raise StrategyError(f"{name} left before the end, so there is no result.")
        if line.strip().casefold() in ("?", "help"):
            warn(usage)
            continue
        try:
            return read(line.strip())
        except NegologError as error:
            if type(error) is not NegologError:  # Retyping cannot fix a limit or a bad spec.
                raise
            warn(f"Try again: {error}")
