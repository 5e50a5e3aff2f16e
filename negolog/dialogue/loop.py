"""The one loop that runs every protocol."""

import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from random import Random
from typing import Any

from negolog.dialogue.parts import Move, Outcome, Player, Rules, Turn, View
from negolog.dialogue.record import Dialogue, Note, objection
from negolog.errors import LimitError, NegologError, StrategyError

MAX_MOVES = 100_000
MAX_SECONDS = 600.0


def run(
    rules: Rules[Any],
    players: Mapping[str, Player],
    *,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let the players talk under the rules until these end the dialogue.

    Reaching `max_moves`, `max_seconds` or a player's own limit gives the outcome "limit". A player
    that raises or breaks the rules gives a `StrategyError`, which holds the dialogue so far.
    """
    numbers = all(isinstance(limit, int | float) for limit in (max_moves, max_seconds))
    if not (numbers and max_moves >= 1 and max_seconds > 0):
        raise NegologError("max_moves must be a number from 1 up, and max_seconds one above 0.")
    table = _Table(rules, players, seed)
    try:
        with table.guard():
            outcome = table.play(max_moves, max_seconds)
    except LimitError as error:
        outcome = Outcome("limit", f"{table.busy} reached a limit of its own")
        table.note(table.busy, {"limit": str(error)})  # It may name a private file or rule.
    return table.record(outcome)


class _Table:
    """A dialogue in progress."""

    def __init__(self, rules: Rules[Any], players: Mapping[str, Player], seed: int) -> None:
        self.rules, self.players, self.seed = rules, players, seed
        self.state = rules.start(tuple(players))
        self.moves: list[Move] = []
        self.notes: dict[str, list[Note]] = {}
        self.generators = {name: Random(f"{seed} {name}") for name in players}
        self.busy = "the referee"

    def play(self, max_moves: int, max_seconds: float) -> Outcome:
        deadline = time.monotonic() + max_seconds
        scheduler = Random(f"{self.seed}")
        cut_short = Outcome("limit", f"it reached max_moves, {max_moves}")
        while (outcome := self.rules.outcome(self.state)) is None:
            if time.monotonic() > deadline:
                return Outcome("limit", f"it reached max_seconds, {max_seconds:g}")
            spent = len(self.moves) >= max_moves
            # With no move left, players are asked only if passing would end the dialogue.
            if spent and self.rules.at_rest(self.state) is None:
                return cut_short
            turn = self.next_turn(scheduler, False) or self.next_turn(scheduler, True)
            if turn is None or turn.move is None:
                if (outcome := self.rules.at_rest(self.state)) is None:
                    raise StrategyError(f"{self.busy} passed, but the rules call for a move.")
                return outcome
            if spent:
                return cut_short
            self.note(turn.move.sender, turn.note)
            self.deliver(turn.move)
        return outcome

    def next_turn(self, scheduler: Random, last_call: bool) -> Turn | None:
        """The first move that a speaker makes, once it is found legal."""
        order = self.rules.last_call if last_call else self.rules.schedule
        for name in order(self.state, scheduler):
            self.busy = name
            view = View(self.rules.public(self.state, name), self.generators[name], last_call)
            turn = self.players[name].speak(view)
            if turn.move is None:
                self.note(name, turn.note)
                continue
            if turn.move.sender != name:
                raise StrategyError(f"{name} tried to speak as {turn.move.sender}.")
            if reason := objection(self.rules, self.state, self.players, turn.move):
                raise StrategyError(f"{name} made an illegal move: {reason}")
            return turn
        return None

    def deliver(self, move: Move) -> None:
        self.moves.append(move)
        self.state = self.rules.after(self.state, move)
        for name in dict.fromkeys((move.sender, *move.recipients)):
            self.busy = name
            self.players[name].hear(move)

    def note(self, name: str, content: Any) -> None:
        if content is not None:
            self.notes.setdefault(name, []).append(Note(len(self.moves), content))

    def record(self, outcome: Outcome) -> Dialogue:
        notes = {name: tuple(notes) for name, notes in self.notes.items()}
        return Dialogue(self.rules, tuple(self.players), tuple(self.moves), outcome, notes)

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Turn what a player raises into an error that says whose it was and keeps the moves."""
        try:
            yield
        except StrategyError as error:
            error.dialogue = self.record(Outcome("unfinished", f"{self.busy} failed"))
            raise
        except NegologError:
            raise
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            problem = f"{self.busy} failed with {type(error).__name__}: {error}"
            failure = StrategyError(problem, frame.filename, frame.lineno)
            failure.dialogue = self.record(Outcome("unfinished", f"{self.busy} failed"))
            raise failure from error
