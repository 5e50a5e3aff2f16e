"""A real value is allowed just if the rules, read over the real numbers, allow it."""

from fractions import Fraction
from itertools import product

import pytest

import negolog
from negolog import SpecError

ISSUES = "declare issues: p : real 96..106, up{}. q : real 0..3, up. declare rules:\n"
PRICES = [Fraction(n, 4) for n in range(96 * 4, 106 * 4 + 1)]
P = "deal(p,P)"


def agent_with(rules, attributes=""):
    return negolog.parse_agent(ISSUES.format(attributes) + rules, "a")


def inside(p, q):
    return 100 < p < 101


def half(p, q):
    return 2 * p == 201


NARROW = [
    (f":- {P}, P > 100, P < 101.", inside),
    (f":- {P}, 100 < P < 101.", inside),
    (f":- {P}, not P <= 100, not P >= 101.", inside),
    (f":- {P}, deal(p,R), P > 100, R < 101.", inside),
    (f":- {P}, P != 100, P != 101.", lambda p, q: p not in (100, 101)),
    (f"a :- {P}, P > 100. b :- {P}, P < 101. :- a, b.", inside),
    (f"ok :- {P}, P <= 100. ok :- {P}, P >= 101. :- not ok.", inside),
    (f"a :- {P}, P > 100. m(101). :- a, {P}, m(M), P < M.", inside),
    (f"{{ a }}. :- a, {P}, P > 100. :- not a, {P}, P < 101.", inside),
    (f"a :- not b. b :- not a. :- a, {P}, P > 100. :- b, {P}, P < 101.", inside),
    (f"a :- {P}, P > 100. -a :- {P}, P < 101.", inside),
    (f"gap(100,101). :- {P}, gap(A,B), P > A, P < B.", inside),
    (f"b(1,101;-1,-100). ok :- {P}, b(S,M), S * P >= M. :- not ok.", inside),
    (f"b(1,101;-1,-100). :- {P}, #count {{ S : b(S,M), S * P >= M }} < 1.", inside),
    (f"b(1,101;-1,-100). :- {P}, S * P < M : b(S,M).", inside),
    (f":- {P}, (P - 100) * (P - 101) < 0.", inside),
    (f":- {P}, |2 * P - 201| < 1.", inside),
    (f":- {P}, (2 * P - 201) ** 2 < 1.", inside),
    (f":- 100 < #sum {{ P : {P} }} < 101.", inside),
    (f":- {P}, 2 * P = 201.", half),
    (f":- {P}, not 2 * P != 201.", half),
    (f":- #sum {{ 2 * P : {P} }} = 201.", half),
    (f":- not #sum {{ 2 * P : {P} }} != 201.", half),
    (f":- {P}, deal(q,Q), P + Q > 101, P + Q < 102.", lambda p, q: 101 < p + q < 102),
]
BOUNDS = [
    (f":- {P}, P < 100.", lambda p, q: p < 100),
    (f":- {P}, P < 100. :- {P}, P > 101.", lambda p, q: not 100 <= p <= 101),
    (f":- {P}, 97 < P < 100.", lambda p, q: 97 < p < 100),
    (f"low :- {P}, P < 100. :- low, not student.", lambda p, q: p < 100),
    (f"least(100). :- {P}, least(M), P < M, not student.", lambda p, q: p < 100),
    (f":- {P}, deal(q,Q), P * Q > 204.", lambda p, q: p * q > 204),
    (f":- {P}, deal(q,Q), not (P + Q) * 2 <= 208.", lambda p, q: p + q > 104),
    (":- #sum { V,I : deal(I,V) } > 104.", lambda p, q: p + q > 104),
    (":- not 99 #sum { V,I : deal(I,V) } 104.", lambda p, q: not 99 <= p + q <= 104),
]


@pytest.mark.parametrize(("rules", "forbids"), NARROW + BOUNDS)
def test_every_value_is_judged_exactly(rules, forbids):
    terms = agent_with(rules).terms
    for p, q in product(PRICES, [1, Fraction(3, 2)]):
        assert terms.allows({"p": float(p), "q": float(q)}) != forbids(p, q), (p, q)


def test_a_search_keeps_out_of_a_narrow_stretch():
    agent = agent_with(f"{NARROW[0][0]} :- {P}, P >= 101.", ", limit 99.5")
    assert agent.explain({"p": 100.5, "q": 1}).counter == {"p": 100, "q": 1}
    cornered = agent_with(f"{NARROW[0][0]} :- {P}, P >= 101.", ", limit 100.5")
    with pytest.raises(SpecError, match="allow no deal"):
        cornered.terms.require_deal()


def test_an_integer_issue_in_a_larger_unit_is_kept_out_too():
    agent = negolog.parse_agent(
        "declare issues: p : integer 0..9000, up. "
        "declare rules: decimals(p, -3). :- deal(p,P), P > 2, P < 3."
    )
    assert [p for p in (2000, 2500, 3000, 3500) if not agent.acceptable({"p": p})] == [2500]


def test_a_budget_over_many_partners_is_proved_without_trying_each_combination():
    agent = negolog.parse_agent(
        "declare issues: fee : real 0..30, up. "
        "declare commitments: :- #sum { F,W : deal(W,fee,F) } > 420.",
    )
    partners = [f"s{n}" for n in range(20)]
    others = dict.fromkeys(partners, agent.terms.issues)
    bound = agent.terms.across("last", others)
    # Twenty offers of 19.75 leave 25 of the 420.
    terms = bound.given({}, {name: {"fee": 19.75} for name in partners})
    assert terms.best_offer() == {"fee": 25}
    assert [terms.allows({"fee": fee}) for fee in (25, 25.01)] == [True, False]
