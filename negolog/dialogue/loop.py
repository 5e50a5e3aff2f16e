"""The one loop that runs every protocol."""

import time
import traceback
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from negolog.dialogue.parts import Move, Outcome, Player, Rules, Turn, View
from negolog.dialogue.record import Dialogue, Note, objection
from negolog.engines.collector import collector_slowed
from negolog.errors import LimitError, NegologError, StrategyError

MAX_MOVES = 100_000
MAX_SECONDS = 600.0


@collector_slowed()
def run(
    rules: Rules[Any],
    players: Mapping[str, Player],
    *,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Run a dialogue between the players until the rules end it.

    Reaching `max_moves`, `max_seconds` or a player's own limit gives the outcome "limit". A player
    that raises or breaks the rules gives a `StrategyError`, which holds the dialogue so far.
    """
    table = Table(rules, players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)
    while table.outcome is None:
        table.step()
    return table.dialogue


class Table:
    """A dialogue in progress, which advances one move at a time. Its arguments are as for `run`."""

    def __init__(
        self,
        rules: Rules[Any],
        players: Mapping[str, Player],
        *,
        seed: int = 0,
        max_moves: int = MAX_MOVES,
        max_seconds: float = MAX_SECONDS,
        moves: Iterable[Move] = (),
    ) -> None:
        """Start a dialogue, or resume one after legal `moves` that the players have heard."""
        numbers = all(isinstance(limit, int | float) for limit in (max_moves, max_seconds))
        if not (numbers and max_moves >= 1 and max_seconds > 0):
            raise NegologError("max_moves must be a number from 1 up, and max_seconds one above 0.")
        self.rules, self.players = rules, players
        self.state = rules.start(tuple(players))
        self.moves = list(moves)
        for move in self.moves:
            self.state = rules.after(self.state, move)
        self.outcome = rules.outcome(self.state)
        """None until the dialogue is over."""
        self._max_moves, self._max_seconds, self._seconds = max_moves, max_seconds, 0.0
        self._notes: dict[str, list[Note]] = {}
        self._scheduler = Random(f"{seed}")
        self._generators = {name: Random(f"{seed} {name}") for name in players}
        self._acting = "the referee"

    @property
    def dialogue(self) -> Dialogue:
        """The record so far."""
        return self._record(self.outcome or Outcome("unfinished", "it is still going on"))

    def step(self) -> Move | None:
        """Get the next move and deliver it. Return None if the dialogue ends without one."""
        if self.outcome is not None:
            raise NegologError("the dialogue is over.")
        start, count = time.monotonic(), len(self.moves)
        try:
            self.outcome = self._advance()
        except LimitError as error:
            self.outcome = Outcome("limit", f"{self._acting} reached a limit of its own")
            self._note(self._acting, {"limit": str(error)})  # It may name a private file or rule.
        except StrategyError as error:
            error.dialogue = self._record(Outcome("unfinished", f"{self._acting} failed"))
            raise
        except NegologError:
            raise
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            problem = f"{self._acting} failed with {type(error).__name__}: {error}"
            failure = StrategyError(problem, frame.filename, frame.lineno)
            failure.dialogue = self._record(Outcome("unfinished", f"{self._acting} failed"))
            raise failure from error
        self._seconds += time.monotonic() - start
        return self.moves[-1] if len(self.moves) > count else None

    def play(self, turn: Turn) -> None:
        """Check and deliver a move that the caller supplies, without asking any player."""
        assert turn.move is not None
        over = "the dialogue is over." if self.outcome else None
        if reason := over or objection(self.rules, self.state, self.players, turn.move):
            raise NegologError(f"that move is illegal: {reason}")
        self._note(turn.move.sender, turn.note)
        self._deliver(turn.move)
        self.outcome = self.rules.outcome(self.state)

    def _advance(self) -> Outcome | None:
        if self._seconds > self._max_seconds:
            return Outcome("limit", f"it reached max_seconds, {self._max_seconds:g}")
        spent = len(self.moves) >= self._max_moves
        # With no move left, players are asked only if passing would end the dialogue.
        if not (spent and self.rules.at_rest(self.state) is None):
            turn = self._next_turn(False) or self._next_turn(True)
            if turn is None or turn.move is None:
                if (outcome := self.rules.at_rest(self.state)) is None:
                    raise StrategyError(f"{self._acting} passed, but the rules call for a move.")
                return outcome
            if not spent:
                self._note(turn.move.sender, turn.note)
                self._deliver(turn.move)
                return self.rules.outcome(self.state)
        return Outcome("limit", f"it reached max_moves, {self._max_moves}")

    def _next_turn(self, last_call: bool) -> Turn | None:
        """Ask the speakers in order, and return the first move made. An illegal one raises."""
        order = self.rules.last_call if last_call else self.rules.schedule
        for name in order(self.state, self._scheduler):
            self._acting = name
            view = View(self.rules.public(self.state, name), self._generators[name], last_call)
            turn = self.players[name].speak(view)
            if turn.move is None:
                self._note(name, turn.note)
                continue
            if turn.move.sender != name:
                raise StrategyError(f"{name} tried to speak as {turn.move.sender}.")
            if reason := objection(self.rules, self.state, self.players, turn.move):
                raise StrategyError(f"{name} made an illegal move: {reason}")
            return turn
        return None

    def _deliver(self, move: Move) -> None:
        self.moves.append(move)
        self.state = self.rules.after(self.state, move)
        for name in dict.fromkeys((move.sender, *move.recipients)):
            self._acting = name
            self.players[name].hear(move)

    def _note(self, name: str, content: Any) -> None:
        if content is not None:
            self._notes.setdefault(name, []).append(Note(len(self.moves), content))

    def _record(self, outcome: Outcome) -> Dialogue:
        notes = {name: tuple(notes) for name, notes in self._notes.items()}
        return Dialogue(self.rules, tuple(self.players), tuple(self.moves), outcome, notes)
