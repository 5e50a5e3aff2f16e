"""The paper's experiment and the supply chain. Figures are worked out from the definitions."""

import json

import pytest
from click.testing import CliRunner

import negolog
from benchmarks.bench_bargaining import bare_offers, bare_trial
from examples.studies import concessions
from negolog.logic.tactics import CONCESSION_STRATEGIES
from negolog.protocols.bargaining import Concession, constant, optimistic, prepare, total_dependent

CALIBRATION = {
    "SHCS1": (152.2, 9.27, 0.378),
    "SHCS2": (119.5, 8.97, 0.300),
    "SRCM1": (251.1, 6.72, 0.904),
    "SRCM2": (230.9, 6.03, 0.882),
    "SLCR1": (167.3, 4.19, 1.0),
    "SLCR2": (172.0, 4.54, 0.969),
}
"""The means of 180,000 trials each, from a separate implementation."""


@pytest.fixture(scope="module")
def market():
    return concessions.agents()


@pytest.fixture(scope="module")
def chain(examples):
    names = ("supplier", "buyer", "carrier")
    return negolog.load_agents(examples / "supply_chain" / f"{name}.lp" for name in names)


def offers(dialogue):
    return [tuple(move.content.values()) for move in dialogue.moves if move.act == "propose"]


def prices(market, strategy):
    """The seller's first six prices, to a buyer that rejects them all."""
    strategies = {"seller": strategy, "buyer": lambda situation: "reject"}
    return [price for (price,) in offers(negolog.bargain(market, rounds=3, strategies=strategies))]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("SHCS2", [775, 733, 636.4, 636.4]),
        ("SRCM2", [675, 590, 420, 420]),
        ("SLCR2", [575, 380, 367, 362.32]),
        (Concession(optimistic, constant("stalemate")), [775] * 4),
        (Concession(optimistic, total_dependent("stalemate")), [775] * 4),
        (Concession(optimistic, constant("compromise")), [775, 250, 250, 250]),
        (Concession(optimistic, total_dependent("compromise")), [775, 250, 250, 250]),
    ],
)
def test_a_sellers_offers_at_market_value_500(market, strategy, expected):
    assert prices(market, strategy)[:4] == pytest.approx(expected)


@pytest.mark.parametrize("strategy", CONCESSION_STRATEGIES)
def test_all_18_strategies_follow_the_printed_formulas(market, strategy):
    assert prices(market, strategy) == pytest.approx(bare_offers(strategy, 500, 1))


@pytest.mark.parametrize(
    ("seller", "buyer", "first", "last", "count", "deal"),
    [
        ("SRCM1", "SRCM1", [675, 325, 590], [522, 478], 6, 478),
        ("SLCR1", "SHCS1", [575, 225, 380], [267, 302], 5, 302),
        ("SHCS1", "SHCS1", [775, 225, 733], [626.11, 373.89], 10, None),
    ],
)
def test_single_trials(market, seller, buyer, first, last, count, deal):
    dialogue = negolog.bargain(market, rounds=5, strategies={"seller": seller, "buyer": buyer})
    made = [price for (price,) in offers(dialogue)]
    assert made[:3] + made[-2:] == pytest.approx(first + last, abs=0.005)
    assert dialogue.outcome.proposals == count
    assert dialogue.outcome.deal == (deal and {"price": deal})


@pytest.mark.parametrize("strategy", CALIBRATION)
def test_the_agents_match_the_arithmetic_and_that_matches_the_calibration(market, strategy):
    for seed in range(150):
        assert concessions.trial(market, seed, strategy) == pytest.approx(
            bare_trial(seed, strategy)
        )
    rows = [bare_trial(seed, strategy) for seed in range(10_000)]
    for measure, mean, tolerance in zip(
        rows[0], CALIBRATION[strategy], (8, 0.09, 0.02), strict=True
    ):
        assert sum(row[measure] for row in rows) / len(rows) == pytest.approx(mean, abs=tolerance)


def test_hypotheses_1_to_3():
    figures = concessions.study(trials=150, seed=0, workers=0)
    assert list(concessions.hypotheses(figures).values()) == [True] * 3
    figures["SHCS2"], figures["SRCM2"] = figures["SRCM2"], figures["SHCS2"]
    assert list(concessions.hypotheses(figures).values()) == [False] * 3


def test_the_study_prints_json_or_the_papers_table():
    arguments = ["--trials", "5", "--seed", "3", "--workers", "0"]
    means = json.loads(CliRunner().invoke(concessions.main, [*arguments, "--json"]).stdout)
    assert list(means) == list(CALIBRATION)
    assert list(means["SLCR1"]) == ["payoff", "proposals", "agreed"]
    table = CliRunner().invoke(concessions.main, arguments).stdout
    assert table.splitlines()[3].split()[:3] == [
        "SRCM1",
        "243.3",
        f"{means['SRCM1']['payoff']:.1f}",
    ]


def test_the_suppliers_proposal_sets(chain):
    sets = prepare(chain[0]).proposals
    assert len(list(sets.all())) == 7
    feasible = list(sets.feasible())
    values = [tuple(offer.values()) for offer in feasible]
    assert values == [(118, 22, 9), (115, 20), (115, 15), (105, 20), (105, 15)]
    assert list(map(chain[0].utility, feasible)) == pytest.approx([0.8875, 0.85, 0.775, 0.7, 0.625])
    assert list(sets.acceptable()) == [{"price": 115, "lead": 20}]
    assert sets.flexible({"price": 115, "lead": 20}) == {"warranty": 9}


def test_low_priority_concession_in_the_supply_chain(chain):
    dialogue = negolog.bargain(chain[:2])
    table = [
        (115, 20, 0.85, 0.1625),
        (96, 8, 0.385, 0.605),
        (113, 12.8, 0.712, 0.3575),
        (105.6, 8.64, 0.5386, 0.517),
        (111.16, 9.92, 0.6412, 0.4433),
        (109.44, 9.2288, 0.605, 0.4735),
    ]
    for move, row in zip(dialogue.moves[:-1], table, strict=True):
        scores = [agent.utility(move.content) for agent in chain[:2]]
        assert (*move.content.values(), *scores) == pytest.approx(row, abs=1e-4)
    assert dialogue.outcome.deal == {"price": 109.44, "lead": 9.2288}


def test_compensation_adds_the_warranty_and_leaves_the_deal(chain):
    dialogue = negolog.bargain(chain[:2], strategies={"supplier": "LPCMC"})
    fifth = dialogue.moves[4].content
    assert fifth == {"price": 113, "lead": 12.8, "warranty": 9}
    assert [agent.utility(fifth) for agent in chain[:2]] == pytest.approx([0.6745, 0.4325])
    assert dialogue.outcome.deal == {"price": 109.44, "lead": 9.2288}


def test_even_concession_is_worse_for_both(chain):
    outcome = negolog.bargain(chain[:2], strategies={"supplier": "SRCM1", "buyer": "SRCM1"}).outcome
    assert (outcome.proposals, outcome.deal) == (8, {"price": 103.808, "lead": 11.904})
    scores = [agent.utility(outcome.deal) for agent in chain[:2]]
    assert scores == pytest.approx([0.5607, 0.4488], abs=1e-4)


def test_three_parties_agree_within_all_their_limits(chain):
    dialogue = negolog.bargain(chain)
    assert [move.act for move in dialogue.moves[-4:]] == ["propose", "accept", "accept", "agree"]
    assert 95 <= dialogue.outcome.deal["price"] <= 112
    assert 10 <= dialogue.outcome.deal["lead"] <= 16
