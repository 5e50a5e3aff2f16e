"""A strategy written in Prolog."""

import os
import weakref
from functools import partial
from pathlib import Path
from typing import Any

from negolog.engines import prolog
from negolog.engines.prolog import OUT, Compound, Database
from negolog.errors import LimitError, NegologError, SpecError, StrategyError
from negolog.files import PathLike
from negolog.interop.prolog.agents import AgentModule, move_term, read_move
from negolog.interop.prolog.library import import_library
from negolog.limits import DEFAULT_LIMITS, Limits
from negolog.logic.abduction import Proposal
from negolog.protocols.bilateral import Reply, Strategy
from negolog.protocols.proposals import GoalsSeat


class PrologStrategy(Strategy):
    """The strategy that a Prolog file defines. The file is code: run only one that you trust.

    The file defines `respond(+Agent, +Offer, -Move)`, and may define `opening(+Agent, -Move)`. Each
    party to each dialogue gets a fresh copy of the file's clauses, and `limits.prolog_seconds` for
    each move.
    """

    def __init__(self, path: PathLike, limits: Limits = DEFAULT_LIMITS) -> None:
        self.path, self.limits = os.fspath(path), limits
        self._copies: dict[int, tuple[Database, weakref.ref[GoalsSeat]]] = {}
        with self._loaded() as code:
            if not code.holds("current_predicate", Compound("/", "respond", 3)):
                problem = "a strategy must define respond(Agent, Offer, Move). Add that predicate."
                raise SpecError(problem, self.path)
            self._opens = code.holds("current_predicate", Compound("/", "opening", 2))

    def __repr__(self) -> str:
        return f"PrologStrategy({self.path!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the path and limits, so that another process loads the file for itself."""
        return type(self), (Path(self.path).absolute(), self.limits)

    def open(self, seat: GoalsSeat) -> Reply:
        return self._move(seat, "opening") if self._opens else super().open(seat)

    def respond(self, seat: GoalsSeat, offer: Proposal) -> Reply:
        return self._move(seat, "respond", move_term(offer))

    def _move(self, seat: GoalsSeat, predicate: str, *offer: Any) -> Reply:
        agent = AgentModule(seat, playing=True)
        with prolog.Uninterrupted() as block:
            agent.install(None)
            try:
                return block.interruptibly(self._answer, seat, predicate, agent.name, *offer)
            finally:
                agent.drop()

    def _answer(self, seat: GoalsSeat, predicate: str, *arguments: Any) -> Reply:
        whose = f"{seat.agent.name}'s strategy"
        try:
            goal = Compound(":", self._copy_for(seat).name, Compound(predicate, *arguments))
            seed = seat.random.getrandbits(32)
            if answer := prolog.library("negotiation").first(
                "seeded_move", seed, goal, OUT, limits=self.limits
            ):
                return read_move(answer[0])
        except LimitError as error:
            raise LimitError(f"{whose} reached a limit: {error}", self.path) from None
        except NegologError as error:
            raise StrategyError(f"{whose} failed: {error}", self.path) from error
        raise StrategyError(
            f"{whose} found no move, since {predicate}/{len(arguments) + 1} failed. To give up, "
            "add a last clause whose move is [false,[],[]].",
            self.path,
        )

    def _copy_for(self, seat: GoalsSeat) -> Database:
        if id(seat) not in self._copies:
            # A weakref callback written in Python would swallow a Ctrl-C that arrived during it.
            forget = partial(self._copies.pop, id(seat))
            self._copies[id(seat)] = self._loaded(), weakref.ref(seat, forget)
        return self._copies[id(seat)][0]

    def _loaded(self) -> Database:
        code = Database()
        import_library(code)
        code.consult(self.path, self.limits)
        return code
