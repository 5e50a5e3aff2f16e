"""Random parties with random strategies. Limits and rules are checked here from the raw figures."""

from itertools import pairwise
from random import Random
from typing import NamedTuple

import pytest

import negolog
from negolog import StrategyError
from negolog.protocols.bargaining import STRATEGY_NAMES

GRADES = ("low", "fair", "good", "top")
DOMAINS = {"price": range(50, 151), "days": range(1, 11), "grade": GRADES}


class Party(NamedTuple):
    """`orders` has each issue's values from worst to best, and `limits` a position in that."""

    agent: negolog.Agent
    orders: dict
    limits: dict
    banned: tuple | None

    def rank(self, name, value):
        order = self.orders[name]
        return order.index(value) if name == "grade" else (value - order[0]) * order.step

    def legal(self, offer):
        return (
            offer.keys() == DOMAINS.keys()
            and offer["grade"] in GRADES
            and offer["days"] in DOMAINS["days"]
            and all(
                self.limits[name] - 1e-9 <= self.rank(name, value) <= len(DOMAINS[name]) - 1
                for name, value in offer.items()
            )
            and not (
                self.banned and offer["grade"] == self.banned[0] and offer["days"] > self.banned[1]
            )
        )


def party(name, random, with_rule):
    orders = {issue: values[:: random.choice([1, -1])] for issue, values in DOMAINS.items()}
    limits = {issue: random.randrange(len(values) * 6 // 10) for issue, values in DOMAINS.items()}
    lines = ["declare issues:"]
    for issue, order in orders.items():
        if issue == "grade":
            domain = "{" + ", ".join(f"{value} = {n / 3}" for n, value in enumerate(order)) + "}"
        else:
            kind = "real" if issue == "price" else "integer"
            domain = f"{kind} {min(order)}..{max(order)}, {'up' if order.step > 0 else 'down'}"
        aspiration = random.choice(["", f", aspiration {random.choice(order[limits[issue] :])}"])
        weight, limit = random.randint(1, 9), order[limits[issue]]
        lines.append(f"{issue} : {domain}, weight {weight}, limit {limit}{aspiration}.")
    lines.append(f"declare tactics: threshold({random.choice([0, 0.01, 0.5])}).")
    banned = (random.choice(GRADES), random.randint(0, 9)) if with_rule else None
    if banned:
        lines.append(f"declare rules: :- deal(grade, {banned[0]}), deal(days, D), D > {banned[1]}.")
    return Party(negolog.parse_agent("\n".join(lines), name), orders, limits, banned)


def parties_of(random, with_rules):
    return {name: party(name, random, with_rules) for name in "abcd"[: random.choice([2, 2, 3, 4])]}


def assert_legal(dialogue, parties):
    for move in dialogue.moves:
        if move.act in ("propose", "accept"):
            assert parties[move.sender].legal(move.content)
    if dialogue.agreed:
        assert all(party.legal(dialogue.outcome.deal) for party in parties.values())


@pytest.mark.parametrize("seed", range(120))
def test_built_in_strategies_end_keep_their_limits_and_never_take_back(seed, tmp_path):
    random, with_rules = Random(seed), seed % 4 == 0
    parties = parties_of(random, with_rules)
    strategies = {name: random.choice(STRATEGY_NAMES) for name in parties}
    agents, rounds = [party.agent for party in parties.values()], random.randint(1, 12)
    dialogue = negolog.bargain(agents, rounds=rounds, strategies=strategies, tries=1 + seed % 3)

    assert dialogue.outcome.status in ("agreed", "no deal")
    assert dialogue.outcome.proposals <= rounds * len(parties)
    assert_legal(dialogue, parties)
    for name, party in parties.items():
        made = [m.content for m in dialogue.moves if (m.sender, m.act) == (name, "propose")]
        for earlier, later in pairwise(
            made if strategies[name] not in ("adaptive", "discreet", "reciprocal") else ()
        ):
            assert party.agent.utility(later) <= party.agent.utility(earlier) + 1e-9
            if not with_rules:
                assert all(party.rank(n, later[n]) <= party.rank(n, earlier[n]) for n in DOMAINS)
    dialogue.save(tmp_path / "minutes.json")
    assert negolog.load_dialogue(tmp_path / "minutes.json") == dialogue.minutes()


def reckless(situation):
    """Any reply at all, though mostly one that it has checked."""
    random = situation.random
    for _ in range(50):
        offer = {
            "price": random.choice([random.uniform(40, 160)] * 9 + [float("nan"), True, "100"]),
            "days": random.choice([*range(12), 2.5]),
            "grade": random.choice([*GRADES, "best"]),
        }
        reply = random.choice([offer] * 4 + ["accept"] * 4 + ["reject", "critique", "acknowledge"])
        if situation.objection(reply) is None or random.random() < 0.03:
            return reply
    return "quit"


def test_no_strategy_gets_past_a_domain_a_limit_or_a_rule():
    endings = set()
    for seed in range(100):
        parties = parties_of(Random(seed), with_rules=seed % 10 == 0)
        agents, strategies = [p.agent for p in parties.values()], dict.fromkeys(parties, reckless)
        try:
            dialogue = negolog.bargain(agents, rounds=8, strategies=strategies, seed=seed)
        except StrategyError as error:
            assert "was stopped" in str(error)
            dialogue = error.dialogue
        assert_legal(dialogue, parties)
        assert dialogue.check() is None
        endings.add(dialogue.outcome.status)
    assert endings == {"agreed", "no deal", "unfinished"}
