"""Every search, against listing all the offers."""

import subprocess
import sys
from itertools import combinations
from math import prod
from random import Random

import pytest

import negolog
from negolog.logic.tactics import STRATEGY_NAMES
from negolog.offers.merging import undominated as merge_undominated
from tests.core.processes import PATIENCE
from tests.offers.chain import Chain
from tests.offers.oracle import OFFERS, Party, undominated


def close(expected):
    return pytest.approx(expected, abs=1e-8)


def changes(offer, other):
    shares = abs(offer["m"] - other["m"]) / 4 + abs(offer["n"] - other["n"]) / 3
    return shares + (offer["a"] != other["a"]) + (offer["b"] != other["b"])


@pytest.mark.parametrize("seed", range(60))
def test_verdicts_reasons_and_nearest_offers(seed):
    party = Party(seed, nonlinear=seed % 5 == 0)
    allowed = [offer for offer in OFFERS if party.allows(offer)]
    assert [offer for offer in OFFERS if party.agent.terms.allows(offer)] == allowed
    for offer in Random(seed).sample(OFFERS, 4):
        why = party.agent.explain(offer)
        kind = "acceptable" if offer in allowed else "negotiable" if allowed else "rejectable"
        assert why.verdict.kind == party.agent.classify(offer).kind == kind
        assert why.score == close(party.score(offer))
        assert {r.line for r in why.reasons if r.role == "rule"} == party.broken(offer)
        if kind == "negotiable":
            assert why.counter in allowed
            least = min(changes(offer, other) for other in allowed)
            assert changes(offer, why.counter) == close(least)
        else:
            assert why.counter is None


@pytest.mark.parametrize("seed", range(60))
def test_best_and_closest_offers(seed):
    party, other = Party(seed, nonlinear=seed % 4 == 0), Party(seed + 100, 0, seed % 7 == 0)
    legal = [offer for offer in OFFERS if party.allows(offer)]
    best = party.agent.best_offer()
    if not legal:
        assert best is None
        return
    assert best in legal
    assert party.score(best) == close(max(map(party.score, legal)))
    for least in (0.0, party.score(Random(seed).choice(legal)), party.score(best), 3.0):
        found = party.agent.terms.closest(other.agent.terms.profile, least)
        enough = [o for o in legal if party.allows(o) and party.score(o) >= least - 1e-9]
        if enough:
            assert found in enough
            assert other.score(found) == close(max(map(other.score, enough)))
        else:
            assert found is None


@pytest.mark.parametrize("seed", range(45))
def test_frontiers_and_fair_points(seed):
    parties = [Party(10 * seed + n, seed % 3, seed % 4 == 0) for n in range(2 + seed % 5 // 3)]
    agents = [party.agent for party in parties]
    if not all(any(map(party.legal, OFFERS)) for party in parties):
        with pytest.raises(negolog.SpecError, match="allow no deal"):
            negolog.pareto_frontier(agents)
        return
    legal = [offer for offer in OFFERS if all(party.legal(offer) for party in parties)]
    expected = undominated([party.score(offer) for party in parties] for offer in legal)
    frontier = negolog.pareto_frontier(agents)
    assert frontier.exact
    assert [point.utilities for point in frontier] == [close(vector) for vector in expected]
    for point in frontier:
        assert point.offer in legal
        assert [party.score(point.offer) for party in parties] == close(point.utilities)

    def gains(vector):
        return [u - party.reservation for u, party in zip(vector, parties, strict=True)]

    rational = [gains(vector) for vector in expected if min(gains(vector)) > -1e-9]
    if not rational:
        assert frontier.nash is frontier.kalai_smorodinsky is None
        return
    assert prod(gains(frontier.nash.utilities)) == close(max(map(prod, rational)))
    ideal = [max(column) for column in zip(*rational, strict=True)]

    def least_share(gained):
        return min(
            (g / most for g, most in zip(gained, ideal, strict=True) if most > 1e-8), default=1
        )

    found = least_share(gains(frontier.kalai_smorodinsky.utilities))
    assert found == pytest.approx(max(map(least_share, rational)), abs=1e-6)


@pytest.mark.parametrize("goals", [2, 3, 4])
def test_dominance_across_batches(goals, monkeypatch):
    monkeypatch.setattr("negolog.offers.merging._BATCH", 7)
    random = Random(goals)
    vectors = [tuple(float(random.randint(0, 9)) for _ in range(goals)) for _ in range(200)]
    assert [v for v, _ in merge_undominated([(v, None) for v in vectors])] == undominated(vectors)


@pytest.mark.parametrize(
    ("seed", "strategy"), list(enumerate([*STRATEGY_NAMES, *["adaptive"] * 20]))
)
def test_no_built_in_strategy_offers_or_accepts_what_is_not_allowed(seed, strategy):
    candidates = (Party(1000 + 20 * seed + n, rules=2) for n in range(20))
    able = (party for party in candidates if any(map(party.allows, OFFERS)))
    parties = {party.agent.name: party for party in (next(able) for _ in range(2 + seed % 4 // 3))}
    agents = [party.agent for party in parties.values()]
    dialogue = negolog.bargain(agents, rounds=8, strategies=dict.fromkeys(parties, strategy))
    bound = [move for move in dialogue.moves if move.act in ("propose", "accept")]
    assert bound
    assert all(parties[move.sender].allows(move.content) for move in bound)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("choice", ["", "{ spare }."], ids=["definite", "with a choice"])
def test_commitments_hold_whichever_standing_offers_are_accepted(seed, choice):
    random = Random(seed)
    low, high = random.randint(0, 8), random.randint(14, 34)
    agent = negolog.parse_agent(
        "declare issues: price : real 0..10, up. "
        f"declare commitments: {choice} :- not {low} #sum {{ V,P : deal(P,price,V) }} {high}."
    )
    agreed = {"q": random.randint(0, 20) / 2}
    standing = {name: random.randint(0, 12) / 2 for name in "rstu"[: seed % 5]}
    others = dict.fromkeys("qrstu", agent.terms.issues)
    terms = agent.terms.across("p", others).given(
        *({name: {"price": v} for name, v in deals.items()} for deals in (agreed, standing))
    )

    def safe(price):
        subsets = (c for n in range(5) for c in combinations(standing.values(), n))
        return all(low <= price + agreed["q"] + sum(taken) <= high for taken in subsets)

    prices = [n / 2 for n in range(21)]
    assert [p for p in prices if terms.allows({"price": p})] == list(filter(safe, prices))
    best = max(filter(safe, prices), default=None)
    assert terms.best_offer() == (None if best is None else {"price": best})


@pytest.mark.parametrize("seed", range(3))
def test_the_best_of_a_million_million_offers_is_that_of_dynamic_programming(seed):
    chain = Chain(seed)
    agent = negolog.parse_agent(chain.spec(0))
    assert 0 < chain.count() < 10**6
    assert chain.legal(agent.best_offer())
    assert agent.utility(agent.best_offer()) == close(chain.best_score(0))


@pytest.mark.parametrize("ruled", [(True, True), (True, False), (False, True)])
def test_forty_rounds_on_a_million_million_offers_end_in_a_legal_deal(ruled):
    chain = Chain(0)
    agents = [negolog.parse_agent(chain.spec(n, ruled[n]), f"p{n}") for n in (0, 1)]
    dialogue = negolog.bargain(agents, rounds=40, strategies={"p0": "adaptive", "p1": "adaptive"})
    assert dialogue.agreed
    assert chain.legal(dialogue.outcome.deal)


def test_an_agent_without_hard_rules_does_not_load_clingo():
    code = """
import sys, negolog
agents = [
    negolog.parse_agent(f"declare issues: p : integer 0..9, {way}. reservation 0.2.", way)
    for way in ("up", "down")
]
negolog.bargain(agents, strategies={"up": "adaptive"}), negolog.pareto_frontier(agents)
print(agents[0].explain({"p": 0}).counter, "clingo" in sys.modules)
"""
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=PATIENCE
    )
    assert result.stdout == "{'p': 2} False\n"
