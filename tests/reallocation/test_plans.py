"""Alternative plans, and the best possible allocation."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from negolog import LimitError, Limits, parse_agents, reallocate
from negolog.limits import DEFAULT_LIMITS
from negolog.logic.allocation import best_allocation
from negolog.protocols.reallocation import Failure, running
from tests.reallocation.systems import everyone_needs_r, moves, random_system, system


@pytest.mark.parametrize("policy", ["simple", "reasons"])
def test_giving_up_withdraws_the_need_and_unblocks_the_refused(policy):
    agents = system(a2={"needs": "r1"}, a1={"has": "r1", "needs": "r1 r2", "fallbacks": ""})
    dialogue = reallocate(agents, policy)
    assert moves(dialogue)[4:] == [
        "a1 a2 withdraw r1",
        "a1 a2 withdraw r2",
        "a2 a1 request r1",
        "a1 a2 accept r1",
    ]
    assert dialogue.outcome.satisfied == ("a2",)


def test_plans_are_tried_in_order_and_each_failure_has_its_cause():
    agents = system(
        a1={"needs": "kept", "fallbacks": "absent spare1,spare2 spare1"},
        a2={"has": "kept spare1 spare2", "needs": "kept"},
    )
    standing = reallocate(agents).outcome.standings["a1"]
    assert (standing.status, standing.plan, standing.needs) == (
        "satisfied",
        2,
        ("spare1", "spare2"),
    )
    assert standing.failures == (Failure(0, "kept", "a2"), Failure(1, "absent"))


def test_only_announced_needs_that_are_dropped_are_withdrawn():
    agents = system(a1={"needs": "r1 r2 secret", "fallbacks": "r1"}, a2={"has": "r1"})
    said = moves(reallocate(agents))
    assert [move for move in said if "withdraw" in move] == ["a1 a2 withdraw r2"]
    assert not any("secret" in move for move in said)


def test_a_need_that_another_knew_from_the_start_is_withdrawn():
    agents = system(
        a1={"needs": "r", "knows": "has(a2,r) needs(a2,r)"},
        a2={"has": "r", "needs": "r absent", "fallbacks": ""},
    )
    assert reallocate(agents).outcome.holdings["a1"] == {"r"}


def test_a_satisfied_agent_does_not_switch_plans_to_help():
    agents = system(a1={"has": "r1 r2", "needs": "r1", "fallbacks": "r2"}, a2={"needs": "r1"})
    outcome = reallocate(agents).outcome
    assert outcome.satisfied == ("a1",)
    assert outcome.best.plans == {"a1": 1, "a2": 0}
    assert "The best allocation satisfies 2.\n  a1 would hold r2: satisfied by fallback 1." in str(
        outcome
    )


def score(parts, holdings):
    """Satisfied agents, and then how early their plans are."""
    plans = [
        next((n for n, plan in enumerate(own.plans) if set(plan) <= holdings[name]), None)
        for name, own in parts.items()
    ]
    met = [plan for plan in plans if plan is not None]
    return len(met), -sum(met)


def test_the_best_allocation_equals_that_of_trying_every_one():
    for seed in range(80):
        parts = {a.name: a.resources for a in random_system(Random(seed), fallbacks=True)}
        held = [resource for own in parts.values() for resource in own.has]
        every = (
            {name: {r for r, by in zip(held, owners, strict=True) if by == name} for name in parts}
            for owners in product(parts, repeat=len(held))
        )
        best = best_allocation(parts, DEFAULT_LIMITS)
        assert best.proved
        assert sorted(r for own in best.holdings.values() for r in own) == sorted(held), seed
        assert score(parts, best.holdings) == max(score(parts, one) for one in every), seed
        assert score(parts, best.holdings) == (len(best.plans), -sum(best.plans.values())), seed


def test_the_best_allocation_among_many_rivals():
    parts = {agent.name: agent.resources for agent in everyone_needs_r(400, holder=0)}
    best = best_allocation(parts, DEFAULT_LIMITS)
    assert best.proved and len(best.plans) == 1


def test_an_unproved_allocation_is_not_called_the_best():
    # Forty agents want any one of 39 resources: a pigeonhole problem, which no solver proves soon.
    names = [f"r{n}." for n in range(39)]
    wants = f"declare needs: {names[0]} declare fallbacks: {' '.join(names[1:])}\n"
    text = "".join(f"declare agent a{n}: {wants}" for n in range(40))
    holder = f"declare has: {' '.join(names)}"
    agents = parse_agents(text + holder, limits=Limits(solving_seconds=2))
    best = best_allocation({agent.name: agent.resources for agent in agents}, agents[0].limits)
    assert not best.proved
    text = str(replace(reallocate(everyone_needs_r(2), best=False).outcome, best=best))
    assert "found in time" in text and "A better one may exist" in text


def test_a_limit_on_the_best_allocation_loses_nothing_and_claims_nothing(monkeypatch):
    def too_slow(*_):
        raise LimitError("the search took too long.")

    monkeypatch.setattr(running, "best_allocation", too_slow)
    outcome = reallocate(everyone_needs_r(2, holder=0)).outcome
    assert (outcome.best, outcome.satisfied) == (None, ("a0",))
    assert str(outcome).endswith("The best allocation is unknown: the search took too long.")
