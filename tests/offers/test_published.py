"""The published competition scenarios, against figures from the tools that define them."""

import json
from math import prod

import pytest

import negolog

SCENARIOS = [
    *("anl_domain00", "dog_choosing", "energy", "flight_booking", "itex_cypress", "laptop"),
    *("movie_3p", "nonlinear_10", "smart_grid_3p", "son_real", "travel"),
]


def close(expected):
    return pytest.approx(expected, abs=1e-9)


@pytest.fixture(params=SCENARIOS)
def scenario(request, test_data):
    folder = test_data / "domains" / request.param
    return negolog.load_domain(folder), json.loads((folder / "expected.json").read_text("utf-8"))


def test_issues_reservation_values_and_discounts(scenario):
    agents, expected = scenario
    for agent, profile in zip(agents, expected["profiles"], strict=True):
        assert agent.name == profile["file"].rpartition(".")[0]
        assert agent.terms.profile.reservation == close(profile["reservation"])
        assert agent.terms.profile.discount == close(profile["discount"])
        sizes = []
        for issue, known in zip(agent.terms.issues.values(), expected["issues"], strict=True):
            assert issue.name == known["name"]
            if known["type"] == "discrete":
                assert list(issue.table) == known["values"]
            else:
                assert (issue.kind, issue.low, issue.high) == (
                    known["type"],
                    known["min"],
                    known["max"],
                )
            sizes.append(len(issue.table) or issue.high - issue.low + 1)
        assert expected["n_outcomes"] in (None, prod(sizes))


def test_utilities(scenario):
    agents, expected = scenario
    for outcome in expected["outcomes"]:
        offer = outcome["values"]
        assert [agent.utility(offer) for agent in agents] == close(outcome["utilities"])
        assert [a.utility(offer, 0.5) for a in agents] == close(outcome["utilities_at_half_time"])
        if outcome["name"].endswith("for_profile_0"):
            assert agents[0].utility(agents[0].best_offer()) == close(outcome["utilities"][0])


def test_frontier_and_nash_point(scenario):
    agents, expected = scenario
    frontier = negolog.pareto_frontier(agents)
    if expected["pareto"] is None:
        published = expected["published_unverified"]
        assert len(frontier) == published["pareto_size"]
        assert frontier.nash.utilities == pytest.approx(published["nash_utilities"], abs=1e-7)
        return
    floor = [profile["reservation"] for profile in expected["profiles"]]

    def gains(point):
        return [utility - least for utility, least in zip(point.utilities, floor, strict=True)]

    assert len(frontier) == expected["pareto"]["size"]
    rational = sum(min(gains(point)) > -1e-9 for point in frontier)
    assert rational == expected["pareto"]["size_at_or_above_reservation"]
    assert frontier.exact == (expected["n_outcomes"] is not None)
    assert prod(gains(frontier.nash)) == close(expected["nash"]["product"])
    if not expected["nash"]["ties"]:
        assert frontier.nash.utilities == close(expected["nash"]["utilities"])
        assert frontier.nash.offer == expected["nash"]["outcome"]


def test_the_default_strategy_agrees_above_the_reservation_values(scenario):
    agents, expected = scenario
    deal = negolog.bargain(agents, rounds=20).outcome.deal
    for agent, profile in zip(agents, expected["profiles"], strict=True):
        assert agent.utility(deal) >= profile["reservation"] - 1e-9
    assert deal is not None
