"""Group agreements, and what a player is worth to them (Zhang et al., sections 3.1 and 3.8).

Two players are joined when their pair has agreed. The paper calls a group a connected component,
but lists groups that overlap, so we read maximal cliques: see `test_the_diamond_has_two_groups`.
"""

from collections.abc import Collection, Mapping, Set
from itertools import islice

from negolog.errors import LimitError

MAX_CLIQUES = 100_000
"""A graph of n players can have 3^(n/3) maximal cliques, so no search visits more than this."""

Graph = Mapping[str, Set[str]]
"""For each player, the partners that it has agreed with."""


def groups(agreed: Graph, most: int = MAX_CLIQUES) -> tuple[frozenset[str], ...]:
    """The group agreements: maximal cliques of at least two, the largest first.

    >>> [sorted(group) for group in groups({"a": {"b"}, "b": {"a", "c"}, "c": {"b"}, "d": set()})]
    [['a', 'b'], ['b', 'c']]
    """
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_edges_from((a, b) for a in agreed for b in agreed[a])
    cliques = list(islice(networkx.find_cliques(graph), most + 1))
    if len(cliques) > most:
        raise _too_many(most)
    return tuple(sorted(map(frozenset, cliques), key=lambda group: (-len(group), sorted(group))))


class Values:
    """What players are worth to their groups, for as long as the agreements stay as they are.

    Groups are counted without being listed: this is the search of Bron and Kerbosch, with a pivot,
    in which each subproblem is solved once for all players. A set of players is a bit mask.

    >>> Values({"a": {"b"}, "b": {"a", "c"}, "c": {"b"}}).potential("a", opposers=["c"])
    2
    """

    def __init__(self, agreed: Graph, most: int = MAX_CLIQUES) -> None:
        self._bits = {player: 1 << place for place, player in enumerate(agreed)}
        self._partners = {bit: self._mask(agreed[player]) for player, bit in self._bits.items()}
        self._solved: dict[tuple[int, int], tuple[int, int, int]] = {}
        self._most = self._allowed = most

    def value(self, player: str, also: Collection[str] = ()) -> int:
        """Value(i): the number of pairs in the player's groups, had it `also` agreed with some.

        Each of its groups is the player together with a maximal clique among its partners.
        """
        if len(self._solved) > self._most:
            self._solved.clear()
        self._allowed = len(self._solved) + self._most
        return self._count(self._partners[self._bits[player]] | self._mask(also), 0)[2]

    def potential(self, player: str, opposers: Collection[str]) -> int:
        """PV(i): what the player's value would gain if it settled with all who oppose it."""
        return self.value(player, opposers) - self.value(player)

    def _count(self, among: int, barred: int) -> tuple[int, int, int]:
        """Count the maximal cliques within `among` that no `barred` player could join.

        Returns their number, the sum of their sizes k, and the sum of k(k+1)/2.
        """
        if not among:
            return int(not barred), 0, 0
        key = among, barred
        if solved := self._solved.get(key):
            return solved
        if len(self._solved) >= self._allowed:
            raise _too_many(self._most)
        cliques = sizes = pairs = 0
        branches = self._outside_pivot(among, barred)
        while branches:
            bit = branches & -branches
            partners = self._partners[bit]
            number, size, paired = self._count(among & partners, barred & partners)
            cliques += number
            sizes += size + number
            pairs += paired
            branches, among, barred = branches ^ bit, among ^ bit, barred | bit
        # The member that joins a clique of k - 1 pairs with each of them and with the player.
        self._solved[key] = solved = cliques, sizes, pairs + sizes
        return solved

    def _outside_pivot(self, among: int, barred: int) -> int:
        """The players in `among` who are no partners of the pivot, which is chosen to leave few.

        Every maximal clique has one of them. With one or none left, no pivot could do much better.
        """
        fewest, size = among, among.bit_count()
        for untried in (barred, among):
            while untried and size > 1:
                bit = untried & -untried
                untried ^= bit
                outside = among & ~self._partners[bit]
                if outside.bit_count() < size:
                    fewest, size = outside, outside.bit_count()
        return fewest

    def _mask(self, players: Collection[str]) -> int:
        return sum(map(self._bits.__getitem__, players))


def _too_many(most: int) -> LimitError:
    return LimitError(
        f"a search of the agreements met over {most:,} groups. Raise the limit with "
        f"--max-cliques {10 * most}, or max_cliques={10 * most}."
    )
