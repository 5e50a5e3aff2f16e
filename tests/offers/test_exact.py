"""Random policies with exact numbers, against a plain reading of each rule in fractions."""

from decimal import Decimal
from fractions import Fraction as F
from itertools import product
from math import trunc
from random import Random

import pytest

import negolog
from negolog import NegologError, Proposal

ISSUES = """declare issues: p : decimal 0.5..2.0, up, weight 3. n : integer 0..5, down, weight 2.
k : {2 = 0, 3 = 1}. declare hypotheses: h. g."""
DOMAINS = {"p": [F(i, 10) for i in range(5, 21)], "n": range(6), "k": [2, 3]}
ALL = "deal(p,P), deal(n,N), deal(k,K)"

# Each is a term, and its value for (p, n, k, heard). None stands for undefined.
TERMS = [
    ("P", lambda p, n, k: p),
    ("P * N", lambda p, n, k: p * n),
    ("P * N * K - 1.5", lambda p, n, k: p * n * k - F(3, 2)),
    ("P / K", lambda p, n, k: p / k),
    ("N / K", lambda p, n, k: n // k),
    ("N / 2.0", lambda p, n, k: F(n, 2)),
    ("(N - 3) / 2", lambda p, n, k: trunc(F(n - 3, 2))),
    ("P / N", lambda p, n, k: p / n if n else None),
    ("N \\ K", lambda p, n, k: n % k),
    ("|P - N|", lambda p, n, k: abs(p - n)),
    ("P * P", lambda p, n, k: p * p),
    ("N * 3000000000 / 2000000000", lambda p, n, k: n * 3 // 2),
    ("-P + 2", lambda p, n, k: 2 - p),
]
SIGNS = {"<": F.__lt__, "<=": F.__le__, ">": F.__gt__, ">=": F.__ge__, "=": F.__eq__}


def comparison(random):
    (term, value), sign = random.choice(TERMS), random.choice(list(SIGNS))
    if (term, sign) == ("P", "="):
        sign = "<"  # A value that the issue lacks would be an error.
    bound = random.choice(["0.7", "1", "1.2", "2", "3.5"])

    def holds(*offer):
        return None if (found := value(*offer)) is None else SIGNS[sign](F(found), F(bound))

    return f"{ALL}, {term} {sign} {bound}", holds


def rule(random, i):
    """Some rules, and whether they forbid an offer given a test's outcome and what was heard."""
    (a, first), (b, second) = comparison(random), comparison(random)
    total = f"#sum {{ P,p : deal(p,P) ; 0.25,a : a{i} ; N,n : deal(n,N), not g }}"
    forms = [
        (f":- {a}.", lambda x, y, o, heard: x),
        (f":- {a}, not h.", lambda x, y, o, heard: x and "h" not in heard),
        (f"a{i} :- {a}. b{i} :- {b}. :- a{i}, not b{i}.", lambda x, y, o, heard: x and not y),
        (f"{{ c{i} }}. :- c{i}, {a}. :- not c{i}, {b}.", lambda x, y, o, heard: x and y),
        (f"c{i} ; d{i}. :- c{i}, {a}. :- d{i}, {b}.", lambda x, y, o, heard: x and y),
        (
            f"a{i} :- b{i}. b{i} :- a{i}. a{i} :- {a}. b{i} :- g. :- not b{i}.",
            lambda x, y, o, heard: not x and "g" not in heard,
        ),
        (
            f"a{i} :- {a}. :- {total} > 4.",
            lambda x, y, o, heard: o[0] + F(x, 4) + o[1] * ("g" not in heard) > 4,
        ),
        (
            f"a{i} :- {a}. t{i}(T) :- T = {total}. :- t{i}(T), deal(k,K), T * K < 3.",
            lambda x, y, o, heard: (o[0] + F(x, 4) + o[1] * ("g" not in heard)) * o[2] < 3,
        ),
        (
            f"ok{i}(1;1.5;4). :- deal(p,P), deal(n,N), not ok{i}(P), not ok{i}(N), {a}.",
            lambda x, y, o, heard: x and not {o[0], o[1]} & {1, F(3, 2), 4},
        ),
        (":- #count { V : deal(_,V) } < 3.", lambda x, y, o, heard: len(set(o)) < 3),
        (":- #max { V : deal(_,V) } > 3.5.", lambda x, y, o, heard: max(o) > 3.5),
        (f"u{i}(1..N) :- deal(n,N). :- u{i}(4), {a}.", lambda x, y, o, heard: x and o[1] >= 4),
    ]
    text, forbids = random.choice(forms)
    if "/ N" in text:  # Whether a guard comes first is tested elsewhere.
        return (
            (f":- {a}.", lambda o, heard: first(*o) is not False) if "/ N" in a else rule(random, i)
        )
    return text, lambda o, heard: forbids(first(*o), second(*o), o, heard)


def offer(values):
    p, n, k = values
    return {"p": Decimal(p.numerator) / p.denominator, "n": n, "k": k}


def values(found):
    return F(found["p"]), found["n"], found["k"]


def score(o):
    return F(1, 2) * (o[0] - F(1, 2)) / F(3, 2) + F(1, 3) * (1 - F(o[1], 5)) + F(o[2] - 2, 6)


def distance(a, b):
    return abs(a[0] - b[0]) / F(3, 2) + F(abs(a[1] - b[1]), 5) + (a[2] != b[2])


@pytest.mark.parametrize("seed", range(60))
def test_verdicts_best_and_nearest_offers(seed):
    random = Random(seed)
    rules = [rule(random, i) for i in range(random.randint(1, 3))]
    agent = negolog.parse_agent(f"{ISSUES} declare rules: " + "\n".join(text for text, _ in rules))
    everything = list(product(*DOMAINS.values()))
    hopes = [(), ("g",), ("h",), ("g", "h")]
    legal = {h: {o for o in everything if not any(no(o, h) for _, no in rules)} for h in hopes}
    for heard in hopes[:2]:
        for o in random.sample(everything, 40):
            assert agent.terms.allows(offer(o), heard) == (o in legal[heard]), (o, heard)
    best = agent.best_offer()
    assert (best and score(values(best))) == max(map(score, legal[()]), default=None)
    for o in random.sample(everything, 3):
        why = agent.explain(offer(o))
        kind = (
            "acceptable"
            if o in legal[()]
            else "negotiable"
            if any(legal.values())
            else "rejectable"
        )
        assert why.verdict.kind == agent.classify(offer(o)).kind == kind
        assert why.missing == next((h for h in hopes if o in legal[h]), ())
        if o in legal[()]:
            continue
        nearest = why.counter and distance(o, values(why.counter))
        assert nearest == min((distance(o, other) for other in legal[()]), default=None)
        assert why.counter is None or values(why.counter) in legal[()]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("r(0.1 + 0.2).", "r(0.3)"),
        ("r(7 / 2, 7 / 2.0, 7.00 / 2).", "r(3,3.5,3.5)"),
        ("a(8.00). r(A / 16) :- a(A).", "r(0.5)"),
        ("r(50000000000 + 1).", "r(50000000001)"),
        ("a(100000). r(A * A) :- a(A).", "r(10000000000)"),
        ("r(2026-12-31 - 2026-12-01, 2026-12-31 + 1).", "r(30,2027-01-01)"),
        ("a(x,19.99; y,19.99; z,0.02). r(T) :- T = #sum { A,K : a(K,A) }.", "r(40)"),
        ("a(2000000000,(x;y)). r(T) :- T = #sum { A,K : a(A,K) }.", "r(4000000000)"),
        ("a(2;10.5;9). r(M,N) :- M = #max { A : a(A) }, N = #min { A : a(A) }.", "r(10.5,2)"),
        ("a(2.0). b(2). r(X) :- a(X), b(X).", "r(2)"),
        ("a(1.5;10). r(X) :- a(X), X < 2.", "r(1.5)"),
        ("r(1.05 ** 2, -0.5 * 3).", "r(1.1025,-1.5)"),
    ],
)
def test_pr_calculates_exactly(program, expected):
    (support,) = negolog.parse_agent(f"declare pr: {program}").belief_sets()
    assert [member for member in support.literals if member.startswith("r(")] == [expected]


def test_a_sum_over_hypotheses_in_pr():
    agent = negolog.parse_agent(
        """declare hypotheses: a. b. rate(0.50). declare pa: sale. declare goal: sale.
        declare pr: off(a,0.15) :- a. off(b,0.1) :- b. off(c,R) :- rate(R).
        :- sale, #sum { X,K : off(K,X) } < 0.25."""
    )
    claims = [["a"], ["a", "b"], ["rate(0.5)"], ["b"]]
    assert [agent.acceptable(Proposal("sale", [], c)) for c in claims] == [False, True, True, False]


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ("d(2026-12-31). :- d(D), D > 5.", "mixes dates and numbers"),
        ("d(2026-12-31). :- d(D), D * 2 > 5.", "mixes dates and numbers"),
        ("d(2026-02-30).", "not a date"),
        ("d(1.5). e(1..D) :- d(D).", "needs a whole number"),
        ('d("2026-12-31"). :- d(D), D < 2027-01-01.', "cannot be ranked"),
        ("d(2.5). :- d(2 * X), X > 1.", "needs a whole number"),
        ("d(1.5). d(X * X) :- d(X).", "thousand digits"),
    ],
)
def test_what_cannot_be_calculated_is_an_error(rules, problem):
    with pytest.raises(NegologError, match=problem):
        negolog.parse_agent(f"declare issues: p : integer 0..9, up. declare rules: {rules}")


def test_a_wide_range_is_never_ground():
    agent = negolog.parse_agent(
        """declare issues: price : decimal 0.01..90000000000000000.00, down.
        seats : integer 1..1000000000000, up.
        declare rules: floor(90). :- deal(price,P), floor(F), P < F.
        :- deal(seats,N), N > 50000000000."""
    )
    assert agent.best_offer() == {"price": Decimal("90.00"), "seats": 50_000_000_000}
    assert not agent.acceptable({"price": "89.99", "seats": 1})


def test_a_product_of_a_real_and_a_whole_number():
    agent = negolog.parse_agent(
        """declare issues: price : real 40..120, down. seats : integer 1..500, up.
        declare rules: decimals(price,2). :- deal(price,P), deal(seats,S), P*S < 250000."""
    )
    assert agent.best_offer() == {"price": 40, "seats": 500}
    # 63 seats at 40 is 13 of 499 away. A price of 50 is 10 of 80 away, which is more.
    assert agent.explain({"price": 40, "seats": 50}).counter == {"price": 40, "seats": 63}


@pytest.mark.parametrize("price", [Decimal("95.50"), "95.5", 95.5, " 95.50 "])
def test_values_are_read_as_meant_and_given_back_as_written(price):
    agent = negolog.parse_agent(
        """declare issues: price : decimal 90.00..99.99, up, limit 96. seats : integer 1..99, up.
        term : {12 = 0, 36 = 1}."""
    )
    counter = agent.explain({"price": price, "seats": "50", "term": "12"}).counter
    assert repr(counter) == "{'price': Decimal('96.00'), 'seats': 50, 'term': 12}"
    assert not agent.acceptable({"price": "96.005", "seats": 50, "term": 12})


@pytest.mark.parametrize(
    "rule", [", limit 1234567.894.", ". declare rules: :- deal(p,P), 3 * P <= 1000."]
)
def test_the_nearest_offer_is_legal_as_printed(rule):
    agent = negolog.parse_agent(f"declare issues: p : real 0..2000000, up{rule}")
    printed = str(agent.explain({"p": 5})).rpartition("p = ")[2].removesuffix(".")
    assert agent.acceptable({"p": printed})
