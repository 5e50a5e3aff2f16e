from itertools import combinations
from random import Random

import pytest

from negolog import LimitError
from negolog.logic.groups import Values, groups
from negolog.protocols.majority.chair import Chair, ChairMemory
from negolog.protocols.majority.pairs import Pairs
from tests.majority import oracle


def agreed(players, edges):
    pairs = Pairs(players)
    for a, b in edges:
        pairs.agree(a, b)
    return pairs


def values(graph):
    return list(map(Values(graph).value, graph))


def test_the_five_players_of_figures_2_and_3():
    pairs = agreed("12345", ["12", "13", "23", "45"])
    pairs.opposing |= {(a, b) for a in pairs.open for b in pairs.open[a]}
    assert values(pairs.agreed) == [3, 3, 3, 1, 1]
    assert [pairs.potential_value(i) for i in "12345"] == [3, 3, 3, 6, 6]
    assert [len(pairs.opposers(i)) for i in "12345"] == [2, 2, 2, 3, 3]

    for method in ("exact", "chebyshev"):
        tally = ChairMemory(Chair(method), pairs)
        for player in "12345":
            tally.review(player)
        assert [tally.adjusted_count(i, pairs.opposers(i)) for i in "12345"] == [0, 0, 0, 3, 3]


def test_the_diamond_has_two_groups():
    graph = agreed("1234", ["12", "13", "23", "24", "34"]).agreed
    assert groups(graph) == (frozenset("123"), frozenset("234"))
    assert values(graph) == [3, 6, 6, 3]  # Connected components would give 5 each.


@pytest.mark.parametrize("seed", range(60))
def test_groups_and_potential_values_match_their_definitions(seed):
    random = Random(seed)
    players, density = "abcdefg"[: random.randint(3, 7)], random.random()
    edges = {frozenset(pair) for pair in combinations(players, 2) if random.random() < density}
    pairs = agreed(players, edges)
    assert set(groups(pairs.agreed)) == oracle.groups(players, edges)
    shared = Values(pairs.agreed)
    for player in players:
        opposers = [other for other in pairs.open[player] if random.random() < 0.6]
        expected = oracle.potential_value(player, opposers, players, edges)
        assert shared.potential(player, opposers) == expected


def triples(count):
    """Everyone agrees except within each triple, which gives 3**count groups."""
    players = [f"{triple}.{place}" for triple in range(count) for place in range(3)]
    edges = [(a, b) for a, b in combinations(players, 2) if a[:-1] != b[:-1]]
    return agreed(players, edges).agreed


def test_the_limit_on_cliques_is_exact():
    assert len(groups(triples(4), most=81)) == 81
    with pytest.raises(LimitError, match=r"over 80 groups.*max_cliques"):
        groups(triples(4), most=80)


def test_billions_of_cliques_are_counted_without_being_listed():
    # With 0.1, who is of its own triple, each of the 3**19 groups of 20 gains 20 pairs.
    assert Values(triples(20), most=1000).potential("0.0", ["0.1"]) == 20 * 3**19


def test_a_count_past_the_limit_is_refused():
    random, players = Random(0), [str(n) for n in range(150)]
    edges = [pair for pair in combinations(players, 2) if random.random() < 0.9]
    with pytest.raises(LimitError, match="max_cliques"):
        Values(agreed(players, edges).agreed, most=1000).value("0")
