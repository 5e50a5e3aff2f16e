"""Fair points worked out by hand, budgets, the command, and the default strategy."""

import json
from math import dist

import pytest

import negolog
from negolog import LimitError, Limits, NegologError
from tests.offers.oracle import OFFERS, Party


def pair(first, second, limits=Limits()):  # noqa: B008
    texts = {"a": first, "b": second}
    return [negolog.parse_agent(f"declare issues: {t}", n, limits=limits) for n, t in texts.items()]


def test_the_nash_and_kalai_smorodinsky_points_differ():
    agents = pair("o : {w = 1, x = 0.9, y = 0.6, z = 0}.", "o : {w = 0, x = 0.5, y = 0.6, z = 1}.")
    frontier = negolog.pareto_frontier(agents)
    assert (frontier.nash.offer, frontier.kalai_smorodinsky.offer) == ({"o": "x"}, {"o": "y"})
    gaps = frontier.distances({"o": "y"})
    assert (gaps.pareto, gaps.nash, gaps.kalai_smorodinsky) == pytest.approx((0, 0.1**0.5, 0))


def test_a_real_issue_is_sampled_within_both_limits_and_says_so():
    agents = pair("p : real 0..100, up, limit 20.", "p : real 0..100, down, limit 60.")
    frontier = negolog.pareto_frontier(agents, levels=5)
    assert [point.offer["p"] for point in frontier] == [60, 50, 40, 30, 20]
    assert not frontier.exact
    assert "not exact: only some values of p" in str(frontier)


def test_limits_that_do_not_meet_leave_no_point():
    agents = pair("p : real 0..100, up, limit 70.", "p : real 0..100, down, limit 60.")
    frontier = negolog.pareto_frontier(agents)
    assert (len(frontier), frontier.nash, frontier.exact) == (0, None, True)


def test_a_thinned_frontier_says_how_far_off_it_may_be():
    text = "p : integer 0..40, {0}. q : integer 0..37, {0}."
    agents = pair(text.format("up"), text.format("down"))
    whole, thinned = (negolog.pareto_frontier(agents, most_points=n) for n in (2000, 50))
    assert whole.exact
    assert len(whole) == 41 * 38 - 1  # Only (40, 0) and (0, 37) score the same.
    assert len(thinned) <= 50
    assert 0 < thinned.error < 0.1
    assert "not exact" in str(thinned)
    for point in whole:
        assert min(dist(point.utilities, p.utilities) for p in thinned) <= thinned.error * 2**0.5


def test_a_frontier_under_rules_that_runs_out_of_time_is_unknown():
    ruled = "p : integer 0..900, up. declare rules: :- deal(p, P), P * P = 9."
    agents = pair(ruled, "p : integer 0..900, down.", Limits(solving_seconds=1e-9))
    with pytest.raises(LimitError, match="solving_seconds"):
        negolog.pareto_frontier(agents)


def test_bad_arguments(examples):
    agents = negolog.load_domain(examples / "scenario")
    with pytest.raises(NegologError, match="levels must be"):
        negolog.pareto_frontier(agents, levels=1)
    with pytest.raises(NegologError, match="at least 2"):
        negolog.pareto_frontier(agents[:1])


def test_the_command(cli, examples):
    offer = ["venue=riverboat", "menu=buffet", "music=DJ", "fee=55"]
    result = cli("frontier", examples / "scenario", "--json", *(f"--offer={o}" for o in offer))
    report = json.loads(result.stdout)
    assert report["deal"]["utilities"] == pytest.approx([0.8225, 0.64])
    assert report["deal"]["pareto"] == 0
    assert report["points"][0]["utilities"] == pytest.approx([0.8675, 0.36])
    assert cli("frontier", examples / "nowhere").exit_code == 2


MENU = "x : {a = 1, b = 0.95, c = 0.95, d = 0.95}. y : {a = 1, b = 0}."


@pytest.mark.parametrize("liked", "bcd")
def test_adaptive_concedes_towards_what_the_other_side_offers(liked):
    strategies = {"a": "adaptive", "b": lambda _: {"x": liked, "y": "b"}}
    dialogue = negolog.bargain(pair(MENU, MENU), rounds=20, strategies=strategies)
    assert [dialogue.moves[n].content["x"] for n in (0, 2)] == ["a", liked]


def test_adaptive_sees_the_others_offers_and_not_its_utilities():
    strategies = {"a": "adaptive", "b": lambda _: {"x": "c", "y": "b"}}
    first, second = (
        negolog.bargain(pair(MENU, other), strategies=strategies).moves
        for other in (MENU, MENU.replace("0.95", "0.1"))
    )
    assert first == second


def test_adaptive_settles_sooner_under_a_discount():
    def proposals(discount):
        agents = pair(
            *(f"p : integer 0..20, {way}. discount {discount}." for way in ("up", "down"))
        )
        dialogue = negolog.bargain(agents, strategies=dict.fromkeys("ab", "adaptive"))
        assert dialogue.agreed
        return dialogue.outcome.proposals

    assert proposals(0.4) < 0.75 * proposals(1)


def test_adaptive_finds_a_narrow_zone_of_agreement():
    agents = pair("p : real 0..100, up. reservation 0.5.", "p : real 0..100, down, limit 52.")
    deal = negolog.bargain(
        agents, rounds=10, strategies=dict.fromkeys("ab", "adaptive")
    ).outcome.deal
    assert 50 <= deal["p"] <= 52


def test_adaptive_bargains_by_local_search_on_a_rugged_utility(monkeypatch):
    monkeypatch.setattr("negolog.protocols.bargaining.adaptive.RUGGED", 2)
    parties = {p.agent.name: p for p in (Party(seed, 1, nonlinear=True) for seed in (1, 4))}
    dialogue = negolog.bargain([party.agent for party in parties.values()], rounds=15)
    assert dialogue.agreed
    assert all(parties[move.sender].allows(move.content) for move in dialogue.moves)
    for move in dialogue.moves[:2]:
        party = parties[move.sender]
        best = max(party.score(offer) for offer in OFFERS if party.allows(offer))
        assert party.score(move.content) == pytest.approx(best)
