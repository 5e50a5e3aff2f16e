"""Agents with only issues and limits: easy deals are found, and hopeless tables are refused."""

from random import Random

import pytest

import negolog
from negolog import NegologError, SpecError


def table(*issues):
    return [
        negolog.parse_agent(f"declare issues: {own}", name)
        for name, own in zip("abc", issues, strict=False)
    ]


@pytest.mark.parametrize("seed", range(40))
def test_the_default_finds_a_deal_if_the_limits_leave_room_and_none_if_they_cross(seed):
    random, texts, overlap = Random(seed), ["", ""], 10
    for name in "xyz"[: 1 + seed % 3]:
        kind, low, high = random.choice(["real", "integer"]), 0, 10
        for side in (0, 1):
            way, limit = random.choice(["up", "down"]), random.randint(1, 9)
            low, high = (max(low, limit), high) if way == "up" else (low, min(high, limit))
            weight = random.randint(1, 9)
            texts[side] += f"{name} : {kind} 0..10, {way}, limit {limit}, weight {weight}. "
        overlap = min(overlap, high - low)
    agreed = negolog.bargain(table(*texts), rounds=random.choice([5, 30])).agreed
    assert agreed == (overlap > 0) or 0 <= overlap < 2  # A whole number is a band of its own.


def test_the_papers_strategy_by_name_makes_no_last_effort():
    agents = table("p : real 0..10, up, limit 5.", "p : real 0..10, down, limit 6.")
    assert 5 <= negolog.bargain(agents, rounds=5).outcome.deal["p"] <= 6
    assert not negolog.bargain(agents, rounds=5, strategies=dict.fromkeys("ab", "SRCM1")).agreed


@pytest.mark.parametrize(
    "pair",
    [
        ("n : {1 = 1, 2 = 0}.", "n : integer 1..2, up."),
        ("n : real 1..2, up.", "n : {1 = 1, 2 = 0}."),
        ("n : {red = 1, blue = 0}.", 'n : {"Red" = 1, "Blue" = 0}.'),
    ],
)
def test_domains_that_cannot_meet_are_refused(pair):
    with pytest.raises(SpecError, match="same kind of domain"):
        negolog.bargain(table(*pair))


SELLS = "p : real 0..100, up, limit 40."
BUYS = """p : real 0..100, down, limit 60. declare issues for c: q : real 0..9, up.
    declare commitments: :- deal(a, p, P), P > 45. :- deal(c, q, 3)."""


def test_commitments_bind_a_bargain_between_two_and_its_frontier():
    agents = table(SELLS, BUYS)
    assert 40 <= negolog.bargain(agents).outcome.deal["p"] <= 45
    assert max(point.offer["p"] for point in negolog.pareto_frontier(agents)) == 45


def test_commitments_are_not_ignored_in_a_bargain_among_three():
    with pytest.raises(SpecError, match="Use `convene`"):
        negolog.bargain([*table(SELLS, BUYS), table(SELLS)[0].renamed("third")])


@pytest.mark.parametrize(
    "call", [lambda: negolog.prepare(table(SELLS)), lambda: negolog.load_domain(None)]
)
def test_an_argument_of_the_wrong_type_is_named(call):
    with pytest.raises(NegologError, match="takes one"):
        call()


def test_the_outcome_words_a_number_as_the_move_did():
    agents = table("p : real 0..1000000, up.", "p : real 0..1000000, down.")
    strategies = {"a": lambda _: {"p": 2e6 / 3}, "b": lambda _: "accept"}
    assert str(negolog.bargain(agents, strategies=strategies)).count("p = 666666.6666666666.") == 2
