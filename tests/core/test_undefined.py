"""What cannot be evaluated is illegal, against a reading of each rule in three truth values."""

from itertools import product
from random import Random

import pytest

import negolog
from negolog import Proposal, SpecError, parse_agent


class Undefined(Exception):
    pass


def number(value):
    if not isinstance(value, int):
        raise Undefined
    return value


def divided(a, b):
    if number(b) == 0:
        raise Undefined
    return int(number(a) / b)


def less(a, b):
    if isinstance(a, int) != isinstance(b, int):
        raise Undefined
    return a < b


TESTS = {
    "6 / A > 2": lambda a, b: divided(6, a) > 2,
    "B / A < 1": lambda a, b: divided(b, a) < 1,
    r"5 \ B = 1": lambda a, b: 5 - divided(5, b) * b == 1,
    "A + B > 2": lambda a, b: number(a) + number(b) > 2,
    "|B| = 1": lambda a, b: abs(number(b)) == 1,
    "A < B": less,
    "not B < 1": lambda a, b: not less(b, 1),
    "big(A * 2)": lambda a, b: number(a) * 2 == 4,
    "not big(B + 2)": lambda a, b: number(b) + 2 != 4,
    "X = 4 / A, X > 1": lambda a, b: divided(4, a) > 1,
    "#sum { A,a ; B,b } > 1": lambda a, b: number(a) + number(b) > 1,
    "#count { Y : big(Y) } < B": lambda a, b: less(1, b),
    "#count { Y : big(Y), Y / A > 2 } = 1": lambda a, b: divided(4, a) > 2,
    "Y > B : big(Y)": lambda a, b: less(b, 4),
}
GUARDS = {
    "A != 0": lambda a, b: a != 0,
    "B != none": lambda a, b: b != "none",
    "A != B": lambda a, b: a != b,
}
A, B = [0, 1, 2], [0, 1, 2, "none"]
ISSUES = "declare issues: a : integer 0..2, up. b : {0 = 0, 1 = 0.5, 2 = 1, none = 0}."


def truth(test, values):
    try:
        return test(*values)
    except Undefined:
        return None


@pytest.mark.parametrize("seed", range(60))
def test_an_offer_is_legal_only_if_some_condition_of_the_constraint_is_false(seed):
    random = Random(seed)
    tests = dict(random.sample(sorted(TESTS.items()), random.randint(1, 2)))
    guards = dict(random.sample(sorted(GUARDS.items()), random.randint(0, 2)))
    body = ["deal(a,A)", "deal(b,B)", *tests, *guards]
    random.shuffle(body)
    agent = parse_agent(f"{ISSUES} declare rules: big(4). :- {'; '.join(body)}.")
    for values in product(A, B):
        found = [truth(test, values) for test in tests.values()]
        guarded = not all(guard(*values) for guard in guards.values())
        legal = agent.acceptable(dict(zip("ab", values, strict=True)))
        if guarded or False not in found or None not in found:
            assert legal == (guarded or False in found), (body, values)


@pytest.mark.parametrize(
    "rule",
    [
        "share(100 / U) :- deal(units,U). :- share(S), S > 50.",
        "{ share(100 / U) } :- deal(units,U).",
        ":- #sum { 100 / U,u : deal(units,U) } > 50.",
        ":- deal(units,U), U ** -1 > 0.",
        ":- deal(units,U), X = 100 / U, Y = 200 / U, X + Y > 150.",
    ],
)
def test_the_explanation_says_what_cannot_be_evaluated(rule):
    agent = parse_agent(f"declare issues: units : integer 0..9, up. declare rules: {rule}")
    why = agent.explain({"units": 0})
    assert why.verdict.kind == "negotiable" and "divides by zero, where U = 0" in str(why)
    assert agent.acceptable({"units": 4})


@pytest.mark.parametrize(
    "body", ["U > 0, 100 / U > 20", "100 / U > 20, U > 0", "100 / U > 20, not deal(units,0)"]
)
def test_a_guard_counts_wherever_it_is_written(body):
    agent = parse_agent(
        f"declare issues: units : integer 0..9, up. declare rules: :- deal(units,U), {body}."
    )
    assert [u for u in range(10) if agent.acceptable({"units": u})] == [0, 5, 6, 7, 8, 9]


@pytest.mark.parametrize(
    "text",
    [
        'declare pr: cost("80"). floor(C + 10) :- cost(C).',
        'declare pr: cost("80"). declare pa: sale :- cost(C), C < 90.',
        'declare pr: cost(a,"80"). cost(b,9). least(M) :- M = #min { C : cost(_,C) }.',
        'declare pr: cost("80"). n(1..C) :- cost(C).',
        'declare pr: cost("80"). loss(-C) :- cost(C).',
        'declare pr: a(f(f(f(f(f("80")))))). b(1). b(C) :- a(f(f(f(f(f(C)))))). c(C+1) :- b(C).',
        'declare pr: a("80",1). a(2,3). b(1). b(C) :- a(C,1;2,C). c(C+1) :- b(C).',
        'declare pr: a("80"). b(N) :- 1 <= K <= 2, N = K. c :- a(C), b(N), N < C.',
        'declare pr: a("80"). b(N) :- N = #sum { 1..0 }. c :- a(C), b(N), N < C.',
        'declare commitments: cost("80"). :- cost(C), 0 { deal(_,_,_) } C.',
    ],
)
def test_what_is_undefined_whatever_the_offer_is_an_error_with_its_values(text):
    with pytest.raises(SpecError, match=r'cannot be evaluated.*C = "80"') as caught:
        parse_agent(f"declare goal: sale.\n{text}")
    assert caught.value.line == 2


def test_a_goal_that_cannot_be_evaluated_is_rejectable_and_the_others_are_not():
    agent = parse_agent(
        "declare pr: stock(0).\n:- bulk, stock(S), 100 / S > 5. declare pa: bulk. single. "
        "declare goal: bulk. single."
    )
    why = agent.explain(Proposal("bulk"))
    assert (why.verdict.kind, why.counter) == ("rejectable", Proposal("single"))
    assert [(r.line, r.detail) for r in why.reasons] == [
        (2, "`100 / S` divides by zero, where S = 0"),
        (1, None),
    ]


def test_a_quoted_number_among_an_issues_values_cannot_slip_past_a_bound():
    agent = parse_agent(
        'declare issues: rate : {"0.5" = 1, 1 = 0.7, 2 = 0}. declare rules: :- deal(rate,R), R < 1.'
    )
    assert [v for v in ("0.5", "1", "2") if agent.acceptable({"rate": v})] == ["1", "2"]


def test_what_is_heard_can_make_a_rule_undefined():
    agent = parse_agent(
        "declare issues: p : integer 0..9, up. declare rules: :- deal(p,P), seats(N), P / N < 1."
    )
    with pytest.raises(negolog.SpecError, match="N = 0"):
        agent.classify({"p": 5}, heard="seats(0)")
