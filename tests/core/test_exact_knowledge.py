"""Decimals, dates and large integers under `pr`, where clingo grounds them."""

from fractions import Fraction
from itertools import product
from random import Random

import pytest

import negolog
from negolog import Proposal, SpecError
from tests.offers.test_exact import DOMAINS, rule

NUMBERS = f"""
1 {{ p({"; ".join(str(tenths / 10) for tenths in range(5, 21))}) }} 1.
1 {{ n(0..5) }} 1.  1 {{ k(2;3) }} 1.
value(V) :- p(V).  value(V) :- n(V).  value(V) :- k(V).
"""


def numbers(belief_set):
    found = {m[0]: Fraction(m[2:-1]) for m in belief_set.literals if m[:2] in ("p(", "n(", "k(")}
    return found["p"], found["n"], found["k"]


@pytest.mark.parametrize("seed", range(12))
def test_belief_sets_agree_with_a_reading_in_fractions(seed):
    random = Random(seed)
    rules = [rule(random, place) for place in range(2)]
    rules = [(text, forbids) for text, forbids in rules if "P / N" not in text]
    text = "\n".join(text for text, _ in rules).replace("deal(_,", "value(")
    for name in DOMAINS:
        text = text.replace(f"deal({name},", f"{name}(")
    spec, expected = f"declare pr: {NUMBERS} {text}", set()
    for values in product(*DOMAINS.values()):
        if not any(forbids(values, ()) for _, forbids in rules):
            expected.add(values)
    if expected:
        assert set(map(numbers, negolog.parse_agent(spec).belief_sets())) == expected
    else:
        with pytest.raises(SpecError, match="no belief set"):
            negolog.parse_agent(spec)


def seller(rules):
    return negolog.parse_agent(f"declare goal: sale. declare pr: {rules}")


@pytest.mark.parametrize(
    ("body", "holds"),
    [
        ("x(X), 0.1 < X < 0.3", True),
        ("x(X), not 0.1 < X < 0.3", False),
        ("x(X), Y = X * 10, Y = 1..2", True),
        ("x(X), X = 0..1", False),
        ("x(X), y(Y), (X,9) < (Y,0)", True),
        ("x(X), y(Y), f(X + 2.3) = f(Y)", True),
        ("x(X), y(Y), f(X,Y) != f(X,2.50)", False),
        ("X < 1 : x(X)", True),
        ("Y < 1 : y(Y)", False),
        ("2 { x(X); y(Y) }", True),
        ("not #count { X : x(X) } > 0", False),
        ("#min { X : x(X); Y : y(Y) } = 0.2", True),
        ("#sum+ { -X,x : x(X); Y,y : y(Y) } = 2.5", True),
        ("day(D), D + 1 = 2028-02-29", True),
        ("day(D), 9999-12-31 - D < 2900000", False),
        ("big(B), B * B / B = B", True),
    ],
)
def test_a_condition_on_exact_values(body, holds):
    facts = "x(0.2). y(2.5). day(2028-02-28). big(3000000000)."
    assert seller(f"{facts} sale :- {body}.").acceptable(Proposal(["sale"])) == holds


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ("v(7). v(2.5). sale :- v(X), X / 2 > 3.", "may get whole numbers"),
        ("v(7). v(2.5). sale :- #count { X : v(X), X / 2 > 3 } > 0.", "may get whole numbers"),
        ("v(2.5). sale :- v(X + 1), X > 0.", "not known yet"),
        ("v(2.5). X { sale } :- v(X).", "counts in whole numbers"),
        ("v(2.5). sale :- #sum { X,a : v(X); 1,b : sale } > 2.", "its own exact total"),
        ("v(2.5). sale :- v(X), 2 ** X > 1.", "needs a whole number"),
        ("d(2026-01-01). sale :- d(D), D > 5.", "mixes dates and numbers"),
        ("v(2.5; word). sale :- v(X), X > 1.", "compares a number with text"),
        ("v(2.5; word). sale :- #sum { X,X : v(X) } > 1.", "weight that is not a number"),
    ],
)
def test_what_has_no_exact_meaning_is_an_error(rules, problem):
    with pytest.raises(SpecError, match=problem):
        seller(rules).classify(Proposal(["sale"]))
