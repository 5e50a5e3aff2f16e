"""The definitions of Zhang et al. read literally, with no counters and no care for cost."""

from fractions import Fraction
from itertools import combinations
from math import comb, sqrt


def groups(players, edges):
    """Maximal sets of at least two in which every pair is an edge."""
    cliques = [
        frozenset(members)
        for size in range(2, len(players) + 1)
        for members in combinations(players, size)
        if all(frozenset(pair) in edges for pair in combinations(members, 2))
    ]
    return {clique for clique in cliques if not any(clique < other for other in cliques)}


def value(player, players, edges):
    return sum(comb(len(group), 2) for group in groups(players, edges) if player in group)


def potential_value(player, opposers, players, edges):
    settled = edges | {frozenset((player, other)) for other in opposers}
    return value(player, players, settled) - value(player, players, edges)


def probability(n, rate, counts):
    rate = Fraction(rate)
    return sum(comb(n, k) * rate**k * (1 - rate) ** (n - k) for k in counts)


def exact_limits(n, rate, risk, patience):
    p = 1 - sqrt(1 - risk)
    q = p ** (1 / patience)
    upper = min(k for k in range(n + 2) if probability(n, rate, range(k, n + 1)) <= q)
    safe = [
        k for k in range(1, upper) if n * rate * probability(n - 1, rate, range(k)) ** patience <= p
    ]
    return max(safe, default=0), upper


class Minutes:
    """Everything about a ring, worked out afresh from the list of moves."""

    def __init__(self, players, moves):
        gone = {m.sender for m in moves if m.act == "reject"}
        gone |= {m.content for m in moves if m.act == "expel"}
        self.players = [player for player in players if player not in gone]
        self.edges = {frozenset((m.sender, *m.recipients)) for m in moves if m.act == "accept"}
        self.latest = {(m.sender, m.recipients): m.act for m in moves}

    def partners(self, i):
        return [j for j in self.players if j != i and frozenset((i, j)) not in self.edges]

    def opposers(self, i):
        return [j for j in self.partners(i) if self.latest.get((j, (i,))) == "oppose"]

    def potential(self, i):
        return potential_value(i, self.opposers(i), self.players, self.edges)


def rulings(players, moves, chair):
    """For each turn after the opening: its first move's index, the player, the warning cases that
    are due, and whether it is to be expelled.
    """
    history = {player: [] for player in players}
    index, patience = 0, chair.patience
    while index < len(moves):
        move, now = moves[index], Minutes(players, moves[:index])
        i = move.recipients[0] if move.act == "warn" else move.sender
        start, opening = index, not any(i in (m.sender,) for m in moves[:index])
        index = _end_of_turn(moves, index, len(now.partners(i)))
        if opening:
            continue
        opposers = now.opposers(i)
        lower, upper = chair.thresholds(len(now.partners(i)))
        adjusted = len(opposers)
        if len(opposers) >= upper:
            for j in opposers:
                at_limit = history[j] and history[j][-1]["at_upper"]
                if i in now.opposers(j) and at_limit and now.potential(i) < now.potential(j):
                    adjusted -= 1
        before = history[i][-1] if history[i] else {"start": -1, "cases": set()}
        turn = {"start": start, "opposers": opposers, "cases": set(), "over": adjusted >= upper}
        turn |= {"at_upper": len(opposers) >= upper, "lone": len(opposers) <= lower}
        history[i].append(turn)
        if _last(patience, [t["over"] for t in history[i]]):
            turn["cases"].add(1)
        for j in players:
            occasions = [t for t in history[j] if i in t["opposers"]]
            fresh = occasions and occasions[-1]["start"] > before["start"]
            if fresh and _last(patience, [t["lone"] for t in occasions]):
                turn["cases"].add(2)
        again = turn["cases"] & before["cases"]
        yield start, i, turn["cases"], 2 in again or (1 in again and adjusted >= 2)


def _last(count, facts):
    return len(facts) >= count and all(facts[-count:])


def _end_of_turn(moves, index, partners):
    while partners:
        act, index = moves[index].act, index + 1
        partners = 0 if act in ("reject", "expel") else partners - (act != "warn")
    return index
