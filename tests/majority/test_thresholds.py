from math import sqrt
from random import Random

import pytest

from negolog import NegologError
from negolog.protocols.majority.chair import Chair, ChairMemory
from negolog.protocols.majority.pairs import Pairs
from tests.majority import oracle

Q = (1 - sqrt(0.9)) ** (1 / 3)


def test_default_exact_limits_for_one_to_five_partners():
    assert [Chair().thresholds(n) for n in range(1, 6)] == [(0, 1), (0, 2), (0, 2), (1, 2), (1, 3)]


def test_chebyshev_limits_for_four_and_nine_partners():
    chair = Chair("chebyshev")
    assert chair.thresholds(4) == pytest.approx((-0.303, 2.703), abs=5e-4)
    assert chair.thresholds(9) == pytest.approx((0.445, 4.955), abs=5e-4)


@pytest.mark.parametrize("rate", [0.05, 0.2, 0.3, 0.5, 0.9])
def test_exact_limits_match_their_definition(rate):
    for risk, patience in [(0.1, 3), (0.01, 2), (0.5, 1), (0.05, 6)]:
        for n in [*range(1, 11), 19]:
            expected = oracle.exact_limits(n, rate, risk, patience)
            assert Chair("exact", rate, risk, patience).thresholds(n) == expected


@pytest.mark.parametrize("rate", [0.1, 0.2, 0.3, 0.5, 0.8])
def test_when_chebyshev_limits_lie_within_reach(rate):
    for n in range(1, 40):
        lower, upper = Chair("chebyshev", rate).thresholds(n)
        assert (upper <= n) == (n >= rate / ((1 - rate) * Q))
        assert (lower >= 0) == (n >= (1 - rate) / (rate * Q))


@pytest.mark.parametrize(("rate", "partners"), [(0.2, 20), (0.3, 13), (0.5, 7)])
def test_chebyshev_catches_abusers_only_in_large_groups(rate, partners):
    chair = Chair("chebyshev", rate)
    assert chair.idle_cases(players=partners, rounds=20) == (2,)
    assert chair.idle_cases(players=partners + 1, rounds=20) == ()


def test_the_papers_example_needs_a_rate_of_at_most_0_426():
    assert Chair("chebyshev", 0.426).thresholds(2).upper <= 2
    assert Chair("chebyshev", 0.427).thresholds(2).upper > 2


def test_limits_for_thousands_of_partners_are_near_the_normal_approximation():
    # 1500 + 0.328 standard deviations of 32.4 + 0.5 for continuity, rounded up.
    assert Chair().thresholds(5000).upper == 1512


@pytest.mark.parametrize("name", ["rate", "risk"])
@pytest.mark.parametrize("value", [-0.1, 0, 1, 1.5, 30, float("nan"), "0.3", None])
def test_a_probability_outside_the_range_is_refused(name, value):
    with pytest.raises(NegologError, match=f"{name} is a probability.*between 0 and 1"):
        Chair(**{name: value})


class Unadjusted(ChairMemory):
    def adjusted_count(self, player, opposers):
        return len(opposers)


class PlainQuantiles(Chair):
    """Both limits straight from the binomial, as the paper's derivation would have them."""

    def thresholds(self, partners):
        upper = Chair.thresholds(self, partners).upper
        low = [
            k for k in range(upper) if oracle.probability(partners, self.rate, range(k + 1)) <= Q
        ]
        return max(low, default=0), upper


def false_warnings(chair, partners, turns=20_000):
    """The share of turns with a warning, when everyone opposes at random and nobody leaves."""
    random, players = Random(partners), [str(n) for n in range(partners + 1)]
    pairs, limits = Pairs(players), chair.thresholds(partners)
    tally = Unadjusted(chair, pairs)
    object.__setattr__(chair, "thresholds", lambda _: limits)
    warned = 0
    for turn in range(turns):
        player = players[turn % len(players)]
        pairs.opposing = {(j, player) for j in pairs.open[player] if random.random() < chair.rate}
        warned += bool(tally.review(player).warnings)
    return warned / turns


@pytest.mark.parametrize(
    ("partners", "rate", "chebyshev", "exact"),
    [(4, 0.3, 0.0007, 0.088), (4, 0.5, 0.0002, 0.035), (9, 0.3, 0.001, 0.063), (19, 0.5, 0, 0.049)],
)
def test_false_warnings_stay_within_the_permitted_risk(partners, rate, chebyshev, exact):
    assert false_warnings(Chair("chebyshev", rate), partners) == pytest.approx(chebyshev, abs=0.01)
    assert false_warnings(Chair("exact", rate), partners) == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(
    ("partners", "rate", "share"),
    [(4, 0.3, 0.041), (4, 0.5, 0.035), (9, 0.3, 0.02), (19, 0.5, 0.154)],
)
def test_plain_quantiles_break_the_permitted_risk(partners, rate, share):
    """They do so at 19 partners, where 15% of turns are warned against a risk of 10%."""
    assert false_warnings(PlainQuantiles(rate=rate), partners) == pytest.approx(share, abs=0.01)
