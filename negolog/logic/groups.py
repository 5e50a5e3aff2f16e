"""Group agreements, and what a player is worth to them (Zhang et al., sections 3.1 and 3.8).

Two players are joined when their pair has agreed. The paper calls a group a connected component,
but lists groups that overlap, so we read maximal cliques: see `test_the_diamond_has_two_groups`.
"""

from collections.abc import Collection, Iterator, Mapping, Set

from negolog.errors import LimitError

MAX_CLIQUES = 100_000
"""A graph of n players can have 3^(n/3) maximal cliques, so no search lists more than this."""

Graph = Mapping[str, Set[str]]
"""For each player, the partners that it has agreed with."""


def groups(agreed: Graph, most: int = MAX_CLIQUES) -> tuple[frozenset[str], ...]:
    """The group agreements: maximal cliques of at least two, the largest first.

    >>> [sorted(group) for group in groups({"a": {"b"}, "b": {"a", "c"}, "c": {"b"}, "d": set()})]
    [['a', 'b'], ['b', 'c']]
    """
    found = (frozenset(clique) for clique in _cliques(agreed, set(agreed), most) if len(clique) > 1)
    return tuple(sorted(found, key=lambda group: (-len(group), sorted(group))))


def value(agreed: Graph, partners: Set[str], most: int = MAX_CLIQUES) -> int:
    """Value(i), for a player that has agreed with `partners`: the pairs in each of its groups.

    Its groups are itself with each maximal clique among the partners, so nobody else is looked at.
    """
    return sum(k * (k + 1) // 2 for k in map(len, _cliques(agreed, partners, most)))


def potential_value(
    agreed: Graph, player: str, opposers: Collection[str], most: int = MAX_CLIQUES
) -> int:
    """PV(i): what the player's value would gain if it settled with all who oppose it."""
    partners = agreed[player]
    return value(agreed, {*partners, *opposers}, most) - value(agreed, partners, most)


def _cliques(agreed: Graph, among: Set[str], most: int) -> Iterator[list[str]]:
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from(among)
    graph.add_edges_from((a, b) for a in among for b in agreed[a] & among if a < b)
    for number, clique in enumerate(networkx.find_cliques(graph), 1):
        if number > most:
            raise LimitError(
                f"the agreements form over {most:,} groups. Raise the limit with "
                f"--max-cliques {10 * most}, or max_cliques={10 * most}."
            )
        yield clique
