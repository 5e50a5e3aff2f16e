"""The promises of `discreet`."""

from decimal import Decimal
from itertools import pairwise
from random import Random

import pytest

import negolog

FORMS = {
    "limit": "declare issues: p : real 0..1000, up, limit {}.",
    "rule": "declare issues: p : integer 0..1000, up. declare rules: :- deal(p,P), P < {}.",
    "sum": "declare issues: p : decimal 0.00..1000.00, up. "
    "declare rules: :- #sum {{ P,p : deal(p,P) ; 7,fee }} < {} + 7.",
}


def offers(spec, script):
    talk = negolog.parse_agent(spec).conversation("them", rounds=len(script), strategy="discreet")
    replies = [talk.receive({"p": p}) for p in script]
    assert {reply.act for reply in replies} == {"propose"}
    return tuple(reply.offer.terms["p"] for reply in replies)


@pytest.mark.parametrize(("form", "stride"), [("limit", 1), ("rule", 1), ("sum", 8)])
def test_offers_show_only_a_band(form, stride):
    bounds = [100 + round(500 * n / 199) for n in range(0, 200, stride)]
    runs = {bound: offers(FORMS[form].format(bound), [1, 30, 60, 90, 99]) for bound in bounds}
    assert len(set(runs.values())) <= 45
    for bound, run in runs.items():
        assert min(run) > bound
        assert all(later <= earlier for earlier, later in pairwise(run))
        assert all(p == int(p) for p in run)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("bound", [100, 437, 990])
def test_a_partner_who_never_moves_gets_halfway_at_most(form, bound):
    run = offers(FORMS[form].format(bound), [1] * 10)
    assert min(run) >= (run[0] + Decimal(bound) if form == "sum" else run[0] + bound) / 2


@pytest.mark.parametrize("seed", range(40))
def test_two_of_them_close_when_the_zone_is_two_bands_wide(seed):
    random = Random(seed)
    low = random.randint(20, 900)
    high = low + 2 * min(50, low * 0.055)
    seller = negolog.parse_agent(FORMS[random.choice(["limit", "rule"])].format(low), "seller")
    buyer = negolog.parse_agent(
        f"declare issues: p : integer 0..1000, down, limit {int(high) + 1}."
    )
    agents = [seller, buyer][:: random.choice([1, -1])]
    talks = negolog.bargain(agents, rounds=random.choice([5, 10, 100]))
    assert low <= talks.outcome.deal["p"] <= high + 1


def test_probing_within_a_band_changes_no_offer():
    script = [1, 200, 301, 302, 303, 304]
    talks = [
        negolog.parse_agent(FORMS["rule"].format(bound)).conversation(
            "them", rounds=20, strategy="discreet"
        )
        for bound in (301, 304)
    ]
    for p in script:
        first, second = (talk.receive({"p": p}) for talk in talks)
        assert (first, first.message) == (second, second.message)
