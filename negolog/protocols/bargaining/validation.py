"""Finding the conflicts among some agents, and the players that validate one."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from negolog.agent import Agent
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, PASS, Dialogue, Move, Player, Turn, View, run
from negolog.dialogue.parties import by_party
from negolog.errors import NegologError
from negolog.protocols.bargaining.conflict import ConflictRules, Declaration
from negolog.protocols.bargaining.parties import seated
from negolog.protocols.bargaining.preparation import Preparation

if TYPE_CHECKING:
    from negolog.plans import Conflict, Planning


def potential_conflicts(agents: Iterable[Agent | Preparation]) -> list[tuple[str, Conflict]]:
    """The conflicts that these agents detect among themselves, as (detector's name, conflict)."""
    return _conflicts(_plannings(agents))


def validate_conflict(
    agents: Iterable[Agent | Preparation],
    *,
    index: int = 0,
    silent: Collection[str] = (),
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Check one of the `potential_conflicts` with those it concerns; see `outcome.valid`.

    Agents answer truthfully, except that those named in `silent` do not answer at all.
    """
    plannings = _plannings(agents)
    quiet = [silent] if isinstance(silent, str) else silent
    by_party(dict.fromkeys(quiet), plannings, "silent")
    conflicts = _conflicts(plannings)
    if not conflicts:
        raise NegologError(
            "no agent sees a conflict with the others. That takes an axiom under `conflicts`, and "
            "what they intend under `acquaintances`."
        )
    if not 0 <= index < len(conflicts):
        raise NegologError(f"there is no such conflict: the agents see only {len(conflicts)}.")
    name, conflict = conflicts[index]
    detector = _Detector(name, conflict)
    players: dict[str, Player] = {name: detector}
    for other in detector.supposed:
        planning = plannings[other]
        players[other] = _Other(other, planning.plan.intentions if planning else (), other in quiet)
    return run(ConflictRules(), players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)


def _plannings(agents: Iterable[Agent | Preparation]) -> dict[str, Planning | None]:
    return {name: party.planning for name, party in seated(agents).items()}


def _conflicts(plannings: Mapping[str, Planning | None]) -> list[tuple[str, Conflict]]:
    return [
        (name, conflict)
        for name, planning in plannings.items()
        for conflict in (planning.conflicts() if planning else ())
        if all(other in plannings and other != name for other, _ in conflict.others)
    ]


class _Detector:
    """The party that saw the conflict."""

    def __init__(self, name: str, conflict: Conflict) -> None:
        self.name, self.own, self.confirmed = name, conflict.own, True
        self.supposed: dict[str, tuple[str, ...]] = {}
        for other, intention in dict.fromkeys(conflict.others):
            self.supposed[other] = (*self.supposed.get(other, ()), intention)

    def hear(self, move: Move) -> None:
        self.confirmed &= move.act != "deny"

    def speak(self, view: View) -> Turn:
        act, other = view.public
        declaration = Declaration(self.own, self.supposed) if self.confirmed else None
        content = {"request": self.supposed[other], "declare": declaration}.get(act)
        return Turn(Move(self.name, (other,), act, content))


class _Other:
    """A party that is asked about its intentions."""

    def __init__(self, name: str, intentions: Collection[str], silent: bool) -> None:
        self.name, self.intentions, self.silent = name, intentions, silent
        self.asked: tuple[str, ...] = ()

    def hear(self, move: Move) -> None:
        if move.act == "request":
            self.asked = move.content

    def speak(self, view: View) -> Turn:
        act, detector = view.public
        if self.silent:
            return PASS
        if act == "acknowledge":
            return Turn(Move(self.name, (detector,), act))
        true = all(intention in self.intentions for intention in self.asked)
        return Turn(Move(self.name, (detector,), "confirm" if true else "deny", self.asked))
