"""`diff` on random policies with an open input, claims and `pr`, against every verdict."""

from itertools import product
from random import Random

import pytest

import negolog
from tests.offers.test_against_clingo import OPTIONAL, some_rules

OPENING = """declare inputs: q : integer 0..3. declare issues: p : integer 0..4, up.
declare hypotheses: h."""
DEALS = list(product(range(5), range(4), [(), ("h",)]))


def policy(rules):
    """The rules for `a` go under `pr`, unless they read the offer."""
    known = [rule for rule in rules if rule.startswith("a(") and "deal" not in rule]
    hard = [rule for rule in rules if rule not in known]
    return negolog.parse_agent(
        f"{OPENING} declare pr: a(9). {' '.join(known)} declare rules: {OPTIONAL} {' '.join(hard)}"
    )


def signed(agent):
    return {
        (p, q, claims)
        for p, q, claims in DEALS
        if agent.with_inputs(q=q).terms.allows({"p": p}, claims)
    }


def edited_policy(random):
    """A policy, an edit of it and their difference."""
    first, second = (some_rules(random).replace("deal(q,", "q(").split("\n") for _ in range(2))
    first.append(f"{random.choice('abc')}({random.randrange(4)}) :- h.")
    old, new = policy(first), policy([*first[:-1], random.choice(second)])
    return old, new, negolog.diff(old, new)


@pytest.mark.parametrize("seed", range(15))
def test_diff(seed):
    old, new, found = edited_policy(Random(seed))
    before, after = signed(old), signed(new)
    for witness, expected in ((found.gained, after - before), (found.lost, before - after)):
        if witness:
            claims = tuple(witness.conditions - {"-h"})
            assert (witness.terms["p"], witness.inputs["q"], claims) in expected
        else:
            assert not expected
