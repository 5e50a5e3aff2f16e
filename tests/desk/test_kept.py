"""A conversation that a worker keeps between turns answers as one read from the store does."""

import pickle
from random import Random

import pytest

import negolog
from negolog import Desk, NegologError, Proposal
from negolog.service import turns

SHOP = """declare inputs: costs(sku : text, cost : integer). sku : in costs.
risky : boolean, default false. extra : integer, default 0. boss : approval.
declare issues: price : integer 1..100, up. units : integer 1..30, requested.
declare hypotheses: charity.
declare rules:
floor(C + E) :- sku(S), costs(S, C), extra(E).
:- deal(price, P), floor(F), P < F + 10, not charity.
:- deal(price, P), floor(F), P < F.
:- risky, deal(price, P), P < 95.
:- deal(units, N), N >= 20, not boss.
"""
STOCK = "declare commitments: :- #sum { N, W : deal(W, units, N) } > 45."


def costs(cost):
    return [{"sku": "bell", "cost": cost}]


def any_request(random, name):
    terms = {"price": random.choice([1, 20, 35, 50, 65, 80]), "units": random.choice([5, 15, 22])}
    claims = random.choice([(), (), ["charity"], ["-charity"]])
    messages = [("receive", name, Proposal(conditions=claims, terms=terms))] * 12
    others = [
        ("receive", name, "accept"),
        ("hear", name, terms),
        ("send", name, terms | {"price": 90}),
        ("approve", name),
        ("decline", name),
        ("pause", name),
        *[("unpause", name)] * 3,
        ("learn", name, {"risky": random.random() < 0.5}),
        ("learn", name, {"costs": costs(random.choice([10, 60]))}),
        ("replace_inputs", {"costs": costs(random.choice([20, 70]))}),
        ("replace_inputs", {"extra": random.choice([0, 15])}),
    ]
    return random.choice(messages + others)


def result(desk, name, method, *arguments):
    try:
        answer = getattr(desk, method)(*arguments)
    except NegologError as error:
        answer = error
    return type(answer), str(answer), desk.find(partner=name).state


@pytest.mark.parametrize("seed", range(2))
def test_two_workers_answer_as_a_desk_that_starts_afresh_for_each_request(tmp_path, later, seed):
    random, names = Random(seed), ["kim", "lee", "max"]
    agent = negolog.parse_agent(SHOP + STOCK * (seed % 2), "shop").with_inputs(costs=costs(20))
    workers = [Desk(agent, tmp_path / "kept.db") for _ in range(2)]
    afresh = Desk(agent, tmp_path / "read.db")
    afresh.clerk.keep = lambda text, talk: None
    for name in names:
        workers[0].open(name, {"sku": "bell"}), afresh.open(name, {"sku": "bell"})
    for _ in range(60):
        request = any_request(random, name := random.choice(names))
        worker = workers[random.random() < 0.2]
        assert result(worker, name, *request) == result(afresh, name, *request)
        later(random.choice([0] * 8 + [20, 8 * 24 * 60]))


def test_a_conversation_is_read_again_only_if_another_worker_has_moved_on(desk, monkeypatch):
    other, resume, read = pickle.loads(pickle.dumps(desk)), turns.resume, []
    monkeypatch.setattr(turns, "resume", lambda *a, **k: read.append(1) or resume(*a, **k))
    desk.open("kim")
    for price, worker in enumerate([desk, desk, other, desk, desk], 40):
        worker.receive("kim", {"price": price, "seats": 600, "term": 24, "pay": "net60"})
    assert len(read) == 2
    assert len(desk.conversation("kim").state.offers_by("kim")) == 5
