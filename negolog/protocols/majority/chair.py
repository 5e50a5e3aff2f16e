"""The chair: its settings, and the counts from which it warns (Zhang et al., 3.3 and 3.8)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from negolog.dialogue import Dialogue
from negolog.errors import NegologError, suggestion
from negolog.logic.thresholds import METHODS, Thresholds
from negolog.protocols.majority.pairs import Pairs

OPPOSED, UNSUPPORTED = 1, 2
"""The warning cases: too many oppose the player, or too few join it in opposing."""


@dataclass(frozen=True)
class Chair:
    """The settings from which the chair of `convene` decides when to warn a player.

    >>> Chair(rate=0.3).thresholds(5)
    Thresholds(lower=1, upper=3)
    """

    method: str = "exact"
    """"exact", or the paper's "chebyshev"."""
    rate: float = 0.3
    """The background probability of opposing a partner in a turn (lambda)."""
    risk: float = 0.1
    """The permitted probability of a false warning in a player's turn (epsilon)."""
    patience: int = 3
    """For how many turns a limit must be reached before a warning (T)."""

    def __post_init__(self) -> None:
        if self.method not in tuple(METHODS):
            raise NegologError(
                f"the chair's method is `exact` or `chebyshev`, not {self.method!r}."
                + suggestion(str(self.method), METHODS)
            )
        for name, value in (("rate", self.rate), ("risk", self.risk)):
            if not (isinstance(value, int | float) and 0 < value < 1):
                raise NegologError(
                    f"the chair's {name} is a probability, so it must lie strictly between "
                    f"0 and 1, not {value!r}."
                )
        check_count("the chair's patience", self.patience)

    def thresholds(self, partners: int) -> Thresholds:
        """The lower and upper limits on opposers, for a player with this many open pairs."""
        return _thresholds(self, partners)

    def reaches(self, case: int, partners: int) -> bool:
        """Whether any number of opposers among so many partners counts towards a warning."""
        lower, upper = self.thresholds(partners)
        return upper <= partners if case == OPPOSED else lower >= 1

    def idle_cases(self, players: int, rounds: int) -> tuple[int, ...]:
        """The warning cases that can never fire with this many players and rounds."""
        # A player who opposes without support is warned only on its next turn.
        earliest = {OPPOSED: self.patience, UNSUPPORTED: self.patience + 1}
        return tuple(
            case
            for case, round in earliest.items()
            if rounds < round or not any(self.reaches(case, n) for n in range(1, players))
        )


@lru_cache(maxsize=4096)
def _thresholds(chair: Chair, partners: int) -> Thresholds:
    return METHODS[chair.method](partners, chair.rate, chair.risk, chair.patience)


def check_count(name: str, value: object) -> None:
    """Refuse a setting that is not a positive whole number."""
    if type(value) is not int or not 1 <= value <= 10**9:
        raise NegologError(f"{name} must be a whole number from 1 to 1e9, not {value!r}.")


def opposing_rate(dialogues: Dialogue | Iterable[Dialogue]) -> float:
    """Estimate `Chair.rate`: of the turns that left a pair open, the share that were `oppose`."""
    acts: Counter[str] = Counter()
    for dialogue in dialogues if isinstance(dialogues, Iterable) else [dialogues]:
        if not isinstance(dialogue, Dialogue) or dialogue.protocol != "majority":
            raise NegologError("the rate of opposing is estimated from dialogues of `convene`.")
        acts.update(move.act for move in dialogue.moves)
    if not (acts["oppose"] and acts["propose"]):
        raise NegologError(
            f"these dialogues have {acts['oppose']} `oppose` and {acts['propose']} `propose` "
            "moves, and an estimate needs some of each. Add more, or give the rate yourself."
        )
    return acts["oppose"] / (acts["oppose"] + acts["propose"])


@dataclass(frozen=True)
class Warn:
    """The content of a warning. It names only partners whose moves the player has seen."""

    case: int
    partners: tuple[str, ...]
    """In case 1, those who oppose the player; in case 2, those that it opposed without support."""


class ChairFindings(NamedTuple):
    """What the chair finds at the start of a turn."""

    warnings: tuple[Warn, ...]
    expelled_for: int | None
    """The case for which the player is now expelled, if it is."""


class ChairMemory:
    """What the chair remembers from turn to turn. A warning resets none of it."""

    def __init__(self, chair: Chair, pairs: Pairs) -> None:
        self.chair, self.pairs = chair, pairs
        self.at_upper: dict[str, bool] = {}
        """Whether each player's latest unadjusted count reached its upper limit."""
        self.opposed_turns: Counter[str] = Counter()
        self.lone_occasions: Counter[tuple[str, str]] = Counter()
        self.unsupported: dict[str, list[str]] = {}
        self.last_cases: dict[str, set[int]] = {}

    def review(self, player: str) -> ChairFindings:
        """Count the player's opposers at the start of its turn, and say what follows."""
        opposers = self.pairs.opposers(player)
        lower, upper = self.chair.thresholds(len(self.pairs.open[player]))
        self.at_upper[player] = len(opposers) >= upper
        adjusted = self.adjusted_count(player, opposers)

        warnings = []
        self.opposed_turns[player] = self.opposed_turns[player] + 1 if adjusted >= upper else 0
        if self.opposed_turns[player] >= self.chair.patience:
            warnings.append(Warn(OPPOSED, tuple(opposers)))
        if targets := self.unsupported.pop(player, None):
            warnings.append(Warn(UNSUPPORTED, tuple(targets)))

        self._count_lone_opposers(player, opposers, lower)

        cases = {warning.case for warning in warnings}
        repeated = cases & self.last_cases.get(player, set())
        self.last_cases[player] = cases
        if adjusted < 2:  # One opposer is no majority, and could drive out a partner at its limit.
            repeated.discard(OPPOSED)
        return ChairFindings(tuple(warnings), min(repeated, default=None))

    def _count_lone_opposers(self, player: str, opposers: list[str], lower: float) -> None:
        """Note who has opposed the player with too little support for too long: case 2."""
        for opposer in opposers:
            pair = opposer, player
            if len(opposers) <= lower:
                self.lone_occasions[pair] += 1
            else:
                self.lone_occasions[pair] = 0
            if self.lone_occasions[pair] >= self.chair.patience:
                self.unsupported.setdefault(opposer, []).append(player)

    def adjusted_count(self, player: str, opposers: list[str]) -> int:
        """The number of opposers that count against a player: O' of Algorithm 1.

        Where two players at their upper limits oppose each other, the `oppose` of the one with the
        higher potential value is dropped. No other count needs cliques.
        """
        if not self.at_upper[player]:
            return len(opposers)
        potential = self.pairs.potential_value
        return len(opposers) - sum(
            potential(player) < potential(other)
            for other in opposers
            if (player, other) in self.pairs.opposing and self.at_upper.get(other)
        )
