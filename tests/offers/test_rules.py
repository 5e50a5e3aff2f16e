"""Hard rules: how they are spelt, what they may know, and how real numbers appear in them."""

import pytest

import negolog
from negolog import LimitError, SpecError, StrategyError

ISSUES = """declare issues:
"Laptop" : {"HP" = 1, "Dell" = 0.5, "19'' \\"x\\"" = 0}. colour : {red = 1, blue = 0, 60 = 0.5}.
price : real 80..120, down. rate : real 0..1, up, default 0.
declare rules:
"""
OFFER = {"Laptop": "HP", "colour": "red", "price": 100}


def agent_with(rules):
    return negolog.parse_agent(ISSUES + rules, "a")


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        (':- deal(laptop, "HP").', 'Did you mean `"Laptop"`'),
        (':- deal("Laptop", hp).', 'Did you mean `"HP"`'),
        (':- deal("Laptop", HP).', 'Write `"HP"`'),
        (':- deal(Laptop, "HP").', 'Write `"Laptop"`'),
        (":- not deal(colour, Red).", "Write `red`"),
        (":- deal(Colour, red).", "Write `colour`"),
        (':- not deal("Laptop", Hp).', 'Write `"HP"`'),
        (":- price(P), P > 100.", r"write `deal\(price, P\)`"),
        (':- deal("colour", red).', "Did you mean `colour`"),
        (':- deal(colour, "red").', "Did you mean `red`"),
        (':- deal(colour, "60").', "Did you mean `60`"),
        (':- deal(colour, "HP").', "Write one of: red, blue, 60"),
        (":- not deal(colour, rde).", "Did you mean `red`"),
        (":- deal(colour, (red;blu)).", "Did you mean `blue`"),
        (":- deal(colour, red; color, blue).", "Did you mean `colour`"),
        (":- deal(_, green).", "not a value of any issue"),
        (":- deal(colour, f(X)).", "not a value"),
        (":- deal(colour, V), V != rde.", "Did you mean `red`"),
        (":- deal(colour, V), blu = V.", "Did you mean `blue`"),
        (":- deal(I, red), I = color.", "Did you mean `colour`"),
        (":- deal(price, 50).", "80..120"),
        (":- deal(price, 1..50).", "80..120"),
        (':- deal("Laptop", V), V > 5.', "cannot be ranked"),
        (':- deal(price, V), V > "high".', "cannot be ranked"),
        (":- #count { I : deal(I, blu) } > 0.", "Did you mean `blue`"),
        ("#const c = blu. :- deal(colour, c).", "Did you mean `blue`"),
        ("dull(blu). :- deal(colour, V), dull(V).", "Did you mean `blue`"),
        (":- dael(colour, red).", "Did you mean `deal`"),
        (":- deal(red).", r"deal\(Issue, Value\)"),
        (":- deal(bob, colour, red).", r"deal\(Issue, Value\)"),
        ("deal(colour, red).", "cannot assert"),
        ("{ deal(colour, red) }.", "cannot assert"),
        (":- -deal(colour, red).", "cannot assert or deny"),
        ("decimals(prize, 1).", "Did you mean `price`"),
        ("decimals(colour, 1).", "not an integer or real"),
        (":- deal(colour, red) deal(price, 90).", "syntax error"),
        (":- deal(colour, red.", "syntax error"),
        (":- not deal(colour, V).", "unsafe"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_on_its_line(rule, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        agent_with(rule)
    assert (caught.value.path, caught.value.line) == ("<a>", 5)


@pytest.mark.parametrize(
    "rule",
    [
        ':- deal("Laptop", "HP").',
        ':- not deal("Laptop", "19\'\' \\"x\\"").',
        ":- deal(colour, (red;60)).",
        ":- deal(price, 0..100).",
        "#const most = 99. :- deal(price, P), P > most.",
        ":- deal(price, P+1), P = 99.",
        "#optional cost/2. cost(red, 3). cost(green, 1). "
        ":- #sum { C : deal(colour, V), cost(V, C) } > 2.",
        "not deal(colour, red) :- deal(price, 100).",
        "#false :- deal(colour, red).",
        "loud :- deal(colour, red). -loud.",
        "odd :- not odd, deal(colour, red).",
        "1 { ship(V) : deal(colour, V), V != red } 1.",
        "decimals(rate, 2). :- deal(rate, R), R < 5.",
    ],
)
def test_rules_of_every_form_are_obeyed(rule):
    agent = agent_with(rule)
    why = agent.explain(OFFER)
    assert why.verdict.kind == "negotiable"
    assert why.reasons
    assert {reason.line for reason in why.reasons} == {5}
    assert agent.acceptable(why.counter)


@pytest.mark.parametrize(
    ("rule", "legal", "illegal"),
    [
        ("P < 90", [90, 90.5], [89.5, 89.999999999]),
        ("P <= 90", [90.5, 91], [90]),
        ("P > 100", [99.5, 100], [100.000000001, 100.4]),
        (r"P \ 5 != 0", [95], [95.5, 94.9]),
    ],
)
def test_a_real_number_is_judged_as_it_is(rule, legal, illegal):
    agent = agent_with(f":- deal(price, P), {rule}.")
    assert [p for p in legal + illegal if agent.acceptable({**OFFER, "price": p})] == legal


def test_decimals_set_the_unit_and_are_exact():
    agent = agent_with("decimals(rate, 2). :- deal(rate, R), R > 29. :- deal(rate, R), R < 29.")
    assert agent.best_offer()["rate"] == 0.29
    assert not agent.acceptable({**OFFER, "rate": 0.2900000001})


def test_the_best_offer_may_lie_between_two_units():
    agent = agent_with(":- deal(price, P), P > 110. declare issues: price : limit 100.5.")
    assert agent.explain({**OFFER, "price": 115}).counter == {**OFFER, "price": 100.5}


def test_a_wide_range_needs_no_larger_unit():
    text = "declare issues: p : integer 0..9000000, up. declare rules: :- deal(p, P), {}."
    assert negolog.parse_agent(text.format("2 * P > 900")).best_offer() == {"p": 450}
    agent = negolog.parse_agent(text.format("2 * P > 900") + "decimals(p, -4).")
    assert agent.best_offer() == {"p": 4_500_000}
    assert not agent.acceptable({"p": 4_500_001})
    with pytest.raises(LimitError, match="try over 20,000 values"):
        negolog.parse_agent(text.format("P & 1 = 0")).best_offer()


@pytest.mark.parametrize(
    ("rule", "forbidden"),
    [
        (":- deal(p, P), P > 10, 20 >= P.", range(11, 21)),
        (":- deal(p, 12..17).", range(12, 18)),
        (":- deal(p, P), P = (5;25).", [5, 25]),
        (":- deal(p, P), P = 7..22.", range(7, 23)),
        (":- deal(p, P), 7 < P < 22.", range(8, 22)),
        (":- deal(p, P), P > 7, P \\ 9 = 0.", [9, 18, 27]),
        (":- deal(p, P), P = (3;4;5), P * 2 > 8.", [5]),
        ("#const k = 4 * 4. :- deal(p, P), P > k.", range(17, 31)),
        ("#const j = 16. #const k = j. :- deal(p, P), P > k.", range(17, 31)),
        ("#const k = 16. :- deal(p, 3..k).", range(3, 17)),
        ("most(16). :- deal(p, P), most(M), P > M.", range(17, 31)),
        (":- #sum { P : deal(p, P), P > 3 } > 16.", range(17, 31)),
        (":- deal(p, P), P > 25. :- deal(_, P + 3), P = 10.", [13, *range(26, 31)]),
    ],
)
def test_values_that_rules_can_tell_apart_are_kept_apart(rule, forbidden):
    agent = negolog.parse_agent(f"declare issues: p : integer 0..30, up. declare rules: {rule}")
    assert [p for p in range(31) if not agent.terms.allows({"p": p})] == list(forbidden)


def test_what_is_heard_switches_rules_on_and_off():
    agent = agent_with(":- deal(price, P), P < 110, not cash. :- deal(colour, red), -insured.")
    assert agent.best_offer()["price"] == 110
    assert agent.best_offer(heard="cash")["price"] == 80
    assert agent.acceptable(OFFER, heard=["cash"])
    assert not agent.acceptable(OFFER, heard=["cash", "-insured"])


def test_rules_use_what_pr_makes_certain():
    agent = agent_with(
        """:- deal(colour, C), not stocked(C). :- deal(price, P), P < 110, not reduced.
        declare pr: stocked(blue). stocked(red) :- not stocked(60). stocked(60) :- not stocked(red).
        reduced :- student. -reduced :- banned.
        declare hypotheses: student. banned."""
    )
    assert (agent.best_offer()["colour"], agent.best_offer()["price"]) == ("blue", 110)
    assert agent.best_offer(heard="student")["price"] == 80


OWN_FACTS = """fine(blue). ok :- deal(colour, V), fine(V). :- not ok, strict, not waived.
    declare pr: strict. -waived."""


@pytest.mark.parametrize("claim", ["ok", "fine(red)", "deal(colour,blue)"])
def test_what_the_rules_work_out_cannot_be_heard(claim):
    with pytest.raises(negolog.NegologError, match="cannot be heard"):
        agent_with(OWN_FACTS).acceptable(OFFER, heard=claim)


@pytest.mark.parametrize("claim", ["-strict", "waived"])
def test_what_contradicts_the_agents_own_facts_leaves_no_offer(claim):
    agent = agent_with(OWN_FACTS)
    assert agent.acceptable({**OFFER, "colour": "blue"})
    assert agent.rejectable({**OFFER, "colour": "blue"}, heard=claim)
    assert agent.best_offer(heard=claim) is None
    assert [reason.line for reason in agent.explain(OFFER, heard=claim).reasons] == [6]


def test_rules_that_allow_no_deal_are_quoted():
    agent = agent_with(
        ':- deal(price, P), P > 90.\n:- deal("Laptop", "HP").\n:- deal(price, P), P < 95.'
    )
    assert agent.best_offer() is None
    assert agent.rejectable(OFFER)
    assert [r.line for r in agent.explain(OFFER).reasons if r.role == "no deal"] == [5, 7]
    with pytest.raises(SpecError, match=r"(?s)<a>:5: .*allow no deal.*<a>:7:"):
        negolog.bargain([agent, agent_with("").renamed("b")])


@pytest.mark.parametrize("reply", [OFFER, "accept"])
def test_a_users_strategy_cannot_break_a_rule(reply):
    agents = [agent_with("").renamed("b"), agent_with(":- deal(colour, red).")]
    with pytest.raises(StrategyError, match="hard rule"):
        negolog.bargain(agents, strategies={"b": lambda _: OFFER, "a": lambda _: reply})


def test_with_rules_leaves_the_agent_as_it_was():
    agent = agent_with("")
    assert agent.with_rules(":- deal(colour, red)").best_offer()["colour"] == 60
    assert agent.best_offer()["colour"] == "red"


def test_one_claim_that_clashes_with_pr_does_not_hide_the_others():
    agent = agent_with(
        """:- deal(colour, red), restricted.
        declare pr: restricted :- minor. :- abroad. :- not sale. sale :- not abroad.
        declare hypotheses: minor. abroad."""
    )
    assert agent.acceptable(OFFER)
    assert not agent.acceptable(OFFER, heard=["abroad", "minor"])


def test_only_the_limits_that_help_to_rule_out_every_deal_are_quoted():
    agent = agent_with(
        ":- deal(price, P), P < 95.\ndeclare issues: price : limit 90.\ncolour : limit 60."
    )
    assert [r.line for r in agent.explain(OFFER).reasons if r.role == "no deal"] == [5, 6]
