"""A negotiation in progress: whose turn it is, what the chair must say, and when it is over.

Round 0 is the opening one, in which each player sends every other a call for proposals.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any

from negolog.dialogue import Move, Outcome
from negolog.errors import LimitError
from negolog.logic.groups import groups
from negolog.protocols.majority.chair import Chair, ChairMemory
from negolog.protocols.majority.outcome import Agreement, MajorityOutcome, Warned
from negolog.protocols.majority.pairs import Pairs

CHAIR = "chair"
"""The name under which the chair takes part."""


def thread(a: str, b: str) -> str:
    """The name of a pair's thread."""
    return f"{a}/{b}" if a < b else f"{b}/{a}"


class Ring:
    """The state of `MajorityRules`."""

    def __init__(
        self,
        players: Sequence[str],
        chair: Chair | None,
        rounds: int,
        stalemate: int | None,
        max_cliques: int,
    ) -> None:
        self.players, self.rounds, self.stalemate = tuple(players), rounds, stalemate
        self.pairs = Pairs(players, max_cliques)
        self.tally = None if chair is None else ChairMemory(chair, self.pairs)
        self.round, self.player = 0, ""
        self.waiting = deque(players)
        """The players whose turn in this round is still to come."""
        self.rulings: deque[Move] = deque()
        """What the chair must say before the player moves."""
        self.partners: deque[str] = deque()
        """Those whom the player has yet to address in this turn."""
        self.last_progress = 0
        """The latest round in which any pair saw something other than `oppose`."""
        self.agreements: list[Agreement] = []
        self.warnings: list[Warned] = []
        self.expelled: list[str] = []
        self.quit: list[str] = []
        self.outcome: Outcome | None = None
        self._advance()

    def others(self, player: str) -> tuple[str, ...]:
        """All the other players, to whom it is announced that this one quits."""
        return tuple(other for other in self.players if other != player)

    def play(self, move: Move) -> None:
        """Update the state with a legal move."""
        if move.act == "warn":
            self.rulings.popleft()
        elif move.act == "oppose":
            self.pairs.opposing.add((self.player, self.partners.popleft()))
        else:
            self.last_progress = self.round
            if move.act in ("expel", "reject"):
                self._leave(self.expelled if move.act == "expel" else self.quit)
            elif move.act == "accept":
                self._agree(self.partners.popleft(), move.content)
            else:
                self.pairs.offer(self.player, self.partners.popleft(), move.content)
        if self.partners:
            return
        try:
            self._advance()
        except LimitError as error:
            self.outcome = Outcome("limit", error.problem.removesuffix("."))

    def _agree(self, partner: str, terms: Any) -> None:
        self.pairs.agree(self.player, partner)
        self.agreements.append(Agreement(partner, self.player, terms, self.round))

    def _leave(self, leavers: list[str]) -> None:
        leavers.append(self.player)
        self.pairs.remove(self.player)
        self.rulings.clear()
        self.partners.clear()

    def _advance(self) -> None:
        """Once a turn is over, begin that of the next player who has an open pair, or end."""
        while not self.partners and self.outcome is None:
            if self.waiting:
                self._begin_turn(self.waiting.popleft())
            elif ending := self._ending():
                self.outcome = self._result(ending)
            else:
                self.round += 1
                self.waiting.extend(self.pairs.open)

    def _begin_turn(self, player: str) -> None:
        self.player = player
        self.partners.extend(self.pairs.open[player])
        if self.tally is None or self.round == 0 or not self.partners:
            return
        warnings, expelled_for = self.tally.review(player)
        for warning in warnings:
            self.rulings.append(Move(CHAIR, (player,), "warn", warning, thread(CHAIR, player)))
            expels = warning.case == expelled_for
            self.warnings.append(Warned(player, self.round, warning.case, warning.partners, expels))
        if expelled_for:
            self.rulings.append(Move(CHAIR, self.players, "expel", player))

    def _ending(self) -> str | None:
        """Why the negotiation stops after this round, if it does."""
        active = [player for player, partners in self.pairs.open.items() if partners]
        if not active:
            return "no pair is open"
        stuck = self.stalemate is not None and self.round - self.last_progress >= self.stalemate
        if stuck and len(set(map(self.pairs.potential_value, active))) == 1:
            return "stalemate"
        return "the round limit was reached" if self.round == self.rounds else None

    def _result(self, ending: str) -> MajorityOutcome:
        found = groups(self.pairs.agreed, self.pairs.max_cliques)
        place = {player: index for index, player in enumerate(self.players)}
        still_open = ((a, b) for a, partners in self.pairs.open.items() for b in partners)
        return MajorityOutcome(
            "agreed" if found == (frozenset(self.players),) else "no deal",
            ending,
            found,
            tuple(self.agreements),
            tuple((a, b) for a, b in still_open if place[a] < place[b]),
            tuple(self.warnings),
            tuple(self.expelled),
            tuple(self.quit),
            self.round,
        )
