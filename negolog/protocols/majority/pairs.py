"""Where every pair stands: open or agreed, what is on offer, and who opposes whom."""

from collections.abc import Sequence
from typing import Any

from negolog.logic.groups import MAX_CLIQUES, Values


class Pairs:
    """The pairs among some players. Keys of two names are (sender, recipient)."""

    def __init__(self, players: Sequence[str], max_cliques: int = MAX_CLIQUES) -> None:
        self.open = {a: dict.fromkeys(b for b in players if b != a) for a in players}
        """Each remaining player's open partners, in the order of the ring."""
        self.agreed: dict[str, set[str]] = {player: set() for player in players}
        """The graph of agreements among those who have neither quit nor been expelled."""
        self.offers: dict[tuple[str, str], Any] = {}
        self.opposing: set[tuple[str, str]] = set()
        self.max_cliques = max_cliques
        self._values: Values | None = None

    def opposers(self, player: str) -> list[str]:
        """The open partners whose latest move to the player was `oppose`."""
        return [other for other in self.open[player] if (other, player) in self.opposing]

    def offer(self, sender: str, recipient: str, offer: Any) -> None:
        """Replace the sender's standing offer; with None, withdraw it."""
        self.offers[sender, recipient] = offer
        self.opposing.discard((sender, recipient))

    def agree(self, a: str, b: str) -> None:
        """Close a pair with an agreement."""
        del self.open[a][b], self.open[b][a]
        self.agreed[a].add(b)
        self.agreed[b].add(a)
        self._values = None

    def remove(self, player: str) -> None:
        """Abort a player's open pairs, and take it out of every group."""
        for other in self.open.pop(player):
            del self.open[other][player]
        for other in self.agreed.pop(player):
            self.agreed[other].remove(player)
        self._values = None

    def potential_value(self, player: str) -> int:
        """The paper's PV. The cliques behind it are cached until the agreements change."""
        self._values = self._values or Values(self.agreed, self.max_cliques)
        return self._values.potential(player, self.opposers(player))
