"""The standard baselines and the opponent model, against hand calculations and listings."""

from itertools import product
from random import Random
from statistics import correlation

import pytest

import negolog
from negolog.offers.learning import accuracy, frequency_model
from negolog.protocols.bargaining import Adaptive, ranked
from negolog.protocols.bargaining.baselines import BASELINES
from tests.bargaining.test_properties import party

PRICE = """
declare agent seller: declare issues: price : {0} 0..100, up.    reservation 0.2.
declare agent buyer:  declare issues: price : {0} 0..100, down.
"""


def prices(strategy, replies, kind="real"):
    """The seller's offers, and the deal, when the buyer offers these prices in turn."""
    strategies = {"seller": strategy, "buyer": lambda s: {"price": replies[len(s.made)]}}
    agents = negolog.parse_agents(PRICE.format(kind))
    dialogue = negolog.bargain(agents, rounds=len(replies), strategies=strategies)
    own = [m.content["price"] for m in dialogue.moves if (m.sender, m.act) == ("seller", "propose")]
    return own, dialogue.agreed and dialogue.outcome.deal["price"]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [  # 100 - 80 t^(1/beta), at t = 0, 1/4, 1/2 and 3/4.
        ("boulware", [100, 99.921875, 97.5, 81.015625]),
        ("linear", [100, 80, 60, 40]),
        ("Conceder", [100, 60, 43.431458, 30.717968]),
        ("hardliner", [100] * 4),
    ],
)
def test_time_dependent_offers(strategy, expected):
    assert prices(strategy, [0, 0, 0, 19]) == (pytest.approx(expected), False)


def test_an_offer_as_good_as_its_next_is_accepted():
    assert prices("linear", [79, 60, 0, 0]) == ([100, 80], 60)
    assert prices("boulware", [0, 20])[1] == 20


def test_tit_for_tat_mirrors_concessions_and_takes_them_back():
    # Its goodwill is 5% of the 80 between its best offer and its reservation value.
    assert prices("tit-for-tat", [10, 25, 25, 15, 0])[0] == pytest.approx([100, 96, 81, 81, 91])


def test_micro_concedes_one_step_for_each_new_offer():
    own, deal = prices("MiCRO", [1, 2, 2, 2, 3, 96, 0], "integer")
    assert (own[:3], own[5:], deal) == ([100, 99, 98], [97], 96)
    assert set(own[3:5]) <= {100, 99, 98}


def tables(seed, rules=""):
    random = Random(seed)
    issue = "i{} : {{a = {}, b = {}, c = {}}}, weight {}."
    lines = (issue.format(n, *(random.randint(1, 999) / 1000 for _ in "abcd")) for n in range(5))
    return negolog.parse_agent(f"declare issues: {' '.join(lines)} {rules}", f"p{seed}")


OFFERS = [{f"i{n}": v for n, v in enumerate(values)} for values in product("abc", repeat=5)]
RULES = "declare rules: :- deal(i0, V), deal(i1, V). :- deal(i2, a), deal(i3, b)."


def is_legal(offer):
    return offer["i0"] != offer["i1"] and (offer["i2"], offer["i3"]) != ("a", "b")


@pytest.mark.parametrize("listed", [1000, 100])
@pytest.mark.parametrize("rules", ["", RULES])
def test_micro_goes_down_the_legal_offers_whether_or_not_they_are_listed(
    monkeypatch, listed, rules
):
    monkeypatch.setattr(ranked, "MOST_LISTED", listed)
    agent, other = tables(1, rules), tables(2)
    worst = sorted(OFFERS, key=agent.utility)
    strategies = {"p1": "micro", "p2": lambda situation: worst[len(situation.made)]}
    moves = negolog.bargain([agent, other], rounds=25, strategies=strategies).moves
    expected = [agent.utility(o) for o in reversed(worst) if not rules or is_legal(o)]
    assert [agent.utility(move.content) for move in moves[:50:2]] == pytest.approx(expected[:25])


def test_linear_offers_the_least_legal_score_that_meets_its_demand():
    agent, other = tables(3, RULES), tables(4)
    legal = [agent.utility(offer) for offer in OFFERS if is_legal(offer)]
    worst = min(OFFERS, key=agent.utility)
    top, span = max(legal), max(legal) - agent.utility(worst)
    strategies = {"p3": "linear", "p4": lambda _: worst}
    moves = negolog.bargain([agent, other], rounds=10, strategies=strategies).moves
    expected = [min(u for u in legal if u >= top - span * step / 10 - 1e-9) for step in range(10)]
    assert [agent.utility(move.content) for move in moves[:20:2]] == pytest.approx(expected)


@pytest.mark.parametrize("name", BASELINES)
def test_a_baseline_plays_among_three_and_with_plans(examples, name):
    agents = negolog.load_agents((examples / "supply_chain").glob("*.lp"))
    dialogue = negolog.bargain(agents, rounds=10, strategies={a.name: name for a in agents})
    assert dialogue.check() is None and dialogue.outcome.proposals > 3


@pytest.mark.parametrize("seed", range(18))
def test_baselines_keep_to_limits_and_rules(seed):
    random = Random(seed)
    parties = {name: party(name, random, with_rule=seed % 3 == 0) for name in "ab"}
    strategies = {"a": list(BASELINES)[seed // 3], "b": random.choice(list(BASELINES))}
    agents = [p.agent for p in parties.values()]
    moves = negolog.bargain(agents, rounds=15, strategies=strategies).moves
    bound = [move for move in moves if move.act in ("propose", "accept")]
    assert len(bound) > 1 and all(parties[move.sender].legal(move.content) for move in bound)


def test_adaptive_follows_the_model_that_it_is_given():
    spec = """declare agent {}: declare issues:
              price : integer 0..10, {}.  colour : {{red = 1, green = 1, blue = 1}}."""
    agents = negolog.parse_agents(spec.format("seller", "up") + spec.format("buyer", "down"))

    def second_offer(strategy):
        strategies = {"seller": strategy, "buyer": lambda _: {"price": 0, "colour": "green"}}
        return negolog.bargain(agents, rounds=10, strategies=strategies).moves[2].content["colour"]

    assert second_offer("adaptive") == "green"
    assert second_offer(Adaptive(lambda issues, offers: lambda _, v: v == "blue")) == "blue"
    with pytest.raises(negolog.StrategyError, match="opponent model gave None"):
        second_offer(Adaptive(lambda issues, offers: lambda _, v: None))


@pytest.mark.parametrize("seed", range(5))
def test_accuracy_is_the_correlation_over_all_offers(seed):
    own, other = tables(seed), tables(seed + 10)
    guess = frequency_model(own.terms.issues, sorted(OFFERS, key=other.utility)[::-1][:12])
    guessed = [sum(guess(*item) for item in offer.items()) for offer in OFFERS]
    expected = correlation(guessed, [other.utility(offer) for offer in OFFERS])
    assert accuracy(guess, own.terms.issues, other.terms.profile) == pytest.approx(expected)
