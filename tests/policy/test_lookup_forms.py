"""A lookup is known however it is written."""

import pytest

import negolog
from negolog import NegologError, Proposal
from negolog.policy_module import policy_module
from tests.plain import needs_swipl, swipl

ISSUES = "declare issues: price : decimal 0.01..100.00, up. qty : integer 1..100, requested."
TIERS = [{"low": 1, "high": 9, "floor": 90}, {"low": 10, "high": 20, "floor": 80}]


def agent(inputs, rules, **given):
    text = f"declare inputs: {inputs} {ISSUES} declare rules: {rules}"
    return negolog.parse_agent(text).with_inputs(**given)


def signs(one, price, qty=1):
    return one.terms.allows({"price": price, "qty": qty})


@pytest.mark.parametrize(
    "test",
    [
        "N = Lo..Hi",
        "Lo <= N <= Hi",
        "Lo <= N, N < Hi + 1",
        "not N < Lo, not N > Hi",
        "N - Lo >= 0, Hi - N >= 0",
        "Lo * 10 <= N * 10, N * 10 <= Hi * 10",
    ],
)
def test_a_quantity_past_the_last_tier(test):
    rule = f":- deal(price,P), deal(qty,N), tiers(Lo,Hi,F), {test}, P < F."
    one = agent("tiers(low : integer, high : integer, floor : decimal).", rule, tiers=TIERS)
    asked = [(90, 9), (89, 9), (80, 10), (80, 20), (79, 20), (100, 21)]
    assert [signs(one, *offer) for offer in asked] == [True, False, True, True, False, False]


@pytest.mark.parametrize(("km", "is_covered"), [(500, True), (501, False)])
def test_a_row_with_two_ranges(km, is_covered):
    one = agent(
        "rates(a : integer, b : integer, c : integer, d : integer, r : decimal). km : integer.",
        ":- deal(price,P), deal(qty,N), km(K), rates(A,B,C,D,R), A<=N, N<=B, C<=K, K<=D, P < R.",
        rates=[{"a": 1, "b": 100, "c": 0, "d": 500, "r": 50}],
        km=km,
    )
    assert signs(one, 50) == is_covered and not signs(one, 49)


@pytest.mark.parametrize(("country", "is_known"), [("fr", True), ("kp", False)])
def test_a_value_that_is_only_equated(country, is_known):
    one = agent(
        "zones(country : text, zone : text). country : text.",
        ':- country(K), zones(K,Z), Z = "embargo".',
        zones=[{"country": "fr", "zone": "eu"}, {"country": "ir", "zone": "embargo"}],
        country=country,
    )
    assert signs(one, 1) == is_known


@pytest.mark.parametrize(
    "rule",
    [
        ":- deal(price,P), sku(S), country(K), costs(S,R,C), regions(K,R), P < C.",
        "here(R) :- country(K), regions(K,R). "
        ":- deal(price,P), P < #sum { Q*C,S : order(S,Q), here(R), costs(S,R,C) }.",
    ],
)
@pytest.mark.parametrize(("country", "is_known"), [("fr", True), ("ca", False), ("zz", False)])
def test_a_key_of_two_columns(rule, country, is_known):
    one = agent(
        "costs(sku : text, region : text, cost : decimal). regions(country : text, region : text)."
        "order(sku : text, units : integer). sku : text. country : text.",
        rule,
        costs=[{"sku": "a", "region": "eu", "cost": 10}],
        regions=[{"country": "fr", "region": "eu"}, {"country": "ca", "region": "us"}],
        order=[{"sku": "a", "units": 1}],
        sku="a",
        country=country,
    )
    assert signs(one, 10) == is_known and not signs(one, 9)


@pytest.mark.parametrize(
    "rules",
    [
        ':- deal(price,P), #sum { C,f : costs("freight",C) } > P.',
        'c(C) :- costs("freight",C). :- deal(price,P), P < #sum { C,a : c(C) }.',
        "ok :- deal(price,P), sku(S), P >= C : costs(S,C). :- not ok.",
    ],
)
@pytest.mark.parametrize(("row", "is_known"), [("freight", True), ("bell", False)])
def test_a_row_that_is_fetched_in_other_ways(rules, row, is_known):
    inputs = "costs(sku : text, cost : decimal). sku : text."
    one = agent(inputs, rules, costs=[{"sku": row, "cost": 10}], sku="freight")
    assert signs(one, 10) == is_known and not signs(one, 9)


def test_one_optional_line_reaches_through_a_helper():
    rules = "#optional costs/2. fl(C) :- sku(S), costs(S,C). :- deal(price,P), fl(F), P < F."
    one = agent("costs(sku : text, cost : decimal). sku : text.", rules, costs=[], sku="a")
    assert signs(one, 1)


@pytest.mark.parametrize(("sku", "is_known"), [("a", True), ("b", True), ("c", False)])
def test_one_of_two_optional_tables_still_has_to_have_the_row(sku, is_known):
    one = agent(
        "hw(sku : text, floor : decimal). sw(sku : text, floor : decimal). sku : text.",
        "#optional hw/2. #optional sw/2. fl(F) :- sku(S), hw(S,F). fl(F) :- sku(S), sw(S,F). "
        ":- deal(price,P), fl(F), P < F.",
        hw=[{"sku": "a", "floor": 5}],
        sw=[{"sku": "b", "floor": 5}],
        sku=sku,
    )
    assert signs(one, 5) == is_known


@pytest.mark.parametrize("condition", ["risk(hihg)", "risk(R), R = severe"])
def test_a_name_that_no_rule_concludes(condition):
    rules = "risk(high) :- age(A), A < 25. risk(low) :- age(A), A >= 25."
    with pytest.raises(NegologError, match="no value of `risk`"):
        agent("age : integer.", f"{rules} :- {condition}, deal(price,P), P < 50.")


def test_facts_that_a_sum_would_count_once():
    with pytest.raises(NegologError, match="count once"):
        agent("", "o(a,x,100). o(b,x,100). :- #sum { A,W : o(_,W,A) } > 150.").best_offer()


TWO_TABLES = "old(who : text, state : text, amount : integer). new(who : text, amount : integer)."
ROWS = {
    "old": [{"who": "x", "state": state, "amount": 100} for state in ("open", "late")],
    "new": [{"who": "x", "amount": 100}],
}
OPEN, LATE = 'old(W,"open",A)', 'old(W,"late",A)'
DUE = "due(W,A) :- {}. due(W,A) :- {}. :- #sum {{ A,W : due(W,A) }} > 150."
MERGING = {
    f":- #sum {{ A,W : {OPEN} ; A,W : {LATE} }} > 150.": False,
    f":- #sum {{ A,W : {OPEN} ; A,W : new(W,A) }} > 150.": False,
    f':- deal(qty,N), who(W), #sum {{ A,W : {OPEN} ; N * 100,W }} > 150. who("x").': False,
    "due(W,S,A) :- old(W,S,A). :- #sum { A,W : due(W,_,A) } > 150.": False,
    ":- #sum { G,W : old(W,_,A), G = A * 2 } > 300.": False,
    "due(W,G) :- old(W,_,A), G = A * 2. :- #sum { G,W : due(W,G) } > 300.": False,
    "due(W,A) :- old(W,_,_), new(W,A). :- #sum { A,W : due(W,A) } > 150.": False,
    "two(a,5,5). :- #sum { X,I : two(I,X,_) ; Y,I : two(I,_,Y) } > 7.": False,
    "o(a,5). o(b,5). due(A) :- o(_,A). :- #sum { A,all : due(A) } > 7.": False,
    "due(X) :- X = #max { A : new(_,A) }. due(X) :- X = #max { A : old(_,_,A) }. "
    ":- #sum { X,all : due(X) } > 150.": False,
    f":- #count {{ W : {OPEN} ; W : {LATE} }} > 1.": True,
    f":- #sum {{ A,W : {OPEN[:-2]}_), new(W,A) ; A,W : {LATE[:-2]}_), new(W,A) }} > 150.": True,
    'due(W,A) :- old(W,_,A). :- #sum { A,W : due(W,A), W != "x" } > 0.': True,
    "due(W,X) :- old(W,_,_), X = #sum { A,S : old(W,S,A) }. "
    ":- #sum { X,W : due(W,X) } > 200.": True,
    "due(W,A) :- old(W,_,A), A = #max { B : old(W,_,B) }. :- #sum { A,W : due(W,A) } > 100.": True,
    "due(W,A) :- old(W,_,_), new(W,A). :- #sum { A,W : new(W,_), due(W,A) } > 100.": True,
    ":- #sum { A - 100,W : old(W,_,A) } > 0.": True,
    DUE.format(OPEN, LATE): False,
    DUE.format(OPEN, "new(W,A), deal(qty,1)"): False,
    f":- #sum {{ A,W : {OPEN} ; A,W : {OPEN}, A > 0 }} > 150.": True,
    f":- #sum {{ A,W,old : {OPEN} ; A,W,new : new(W,A) }} > 200.": True,
    f":- #count {{ W : {OPEN} ; W : new(W,A) }} > 1.": True,
    DUE.format(OPEN, f"{OPEN}, A > 0"): True,
    DUE.format(OPEN, "new(W,A), deal(qty,2)"): True,
}


@pytest.mark.parametrize("rules", MERGING)
def test_rows_that_meet_through_two_elements_or_two_rules(rules):
    assert signs(agent(TWO_TABLES, rules, **ROWS), 1) == MERGING[rules]


@needs_swipl
def test_the_prolog_module_keeps_such_rows_apart_too(tmp_path):
    agents = (agent(TWO_TABLES, rules, **ROWS) for rules in MERGING)
    modules = {f"m{n}": policy_module(one, f"m{n}") for n, one in enumerate(agents)}
    goals = (f"({m}:legal([price=1,qty=1], []) -> write(y) ; write(n))" for m in modules)
    expected = "".join("ny"[is_signed] for is_signed in MERGING.values())
    assert swipl(tmp_path, modules, ", ".join(goals)) == [expected]


@needs_swipl
def test_the_prolog_module_lets_a_claim_that_a_rule_spells_out_only_hurt(tmp_path):
    rules = ":- deal(price,_), minor. :- deal(price,1), not student."
    modules = {"m": policy_module(agent("", rules), "m")}
    cases = ((2, ""), (2, "minor"), (1, "student"))
    goals = (f"(m:legal([price={p},qty=1], [{c}]) -> write(y) ; write(n))" for p, c in cases)
    assert swipl(tmp_path, modules, ", ".join(goals)) == ["ynn"]


@pytest.mark.parametrize(
    "rules",
    [
        ":- deal(price,P), P < #sum { A * R,W : new(W,A), rate(R) }.",
        ":- deal(price,P), rate(R), P < #sum { A * R,W : new(W,A) }.",
        "line(W,A * R) :- new(W,A), rate(R). :- deal(price,P), P < #sum { A,W : line(W,A) }.",
        "floor(1). floor(A * R) :- new(_,A), rate(R). :- deal(price,P), floor(F), P < F.",
    ],
)
def test_a_gap_between_the_rules_for_a_factor(rules):
    rates = "rate(0.9) :- deal(qty,N), N < 10. rate(0.8) :- deal(qty,N), N > 10."
    one = agent(TWO_TABLES, rates + rules, **ROWS)
    asked = [(90, 9), (89, 9), (100, 10), (80, 11), (79, 11)]
    assert [signs(one, *offer) for offer in asked] == [True, False, False, True, False]


@pytest.mark.parametrize("nights", ["D = 1..N, rates(D,R)", "rates(1..N,R)"])
def test_each_key_of_a_range_is_looked_up(nights):
    rule, rates = f":- deal(price,P), n(N), {nights}, P < R.", [{"day": 1, "rate": 60}]
    hotel = agent("rates(day : integer, rate : integer). n : integer.", rule, rates=rates)
    assert signs(hotel.with_inputs(n=1), 60) and not signs(hotel.with_inputs(n=2), 100)


def test_a_key_may_be_a_date_some_days_on():
    rule = ":- deal(price,P), first(A), P < #sum { R,I : I = 0..1, rates(A + I, R) }."
    rates = [{"day": f"2027-03-0{day}", "rate": 10 * day} for day in (1, 2, 3)]
    hotel = agent("rates(day : date, rate : integer). first : date.", rule, rates=rates)
    hotel = hotel.with_inputs(first="2027-03-02")
    assert signs(hotel, 50) and not signs(hotel, 49)


def test_a_constant_key_that_no_fact_has():
    rules = "fee(setup,5). part(1). part(F) :- fee(freight,F). :- deal(price,P), part(F), P < F."
    assert not signs(agent("", rules), 100)


@pytest.mark.parametrize(
    ("rules", "is_signed"),
    [
        ("p(X) :- n(X), deal(qty,1). :- deal(price,P), p(X), P < 50 * (1 + X / 100).", False),
        (":- deal(price,P), n(D), P < 50 * (1 + D / 365).", False),
        ("cap(40). :- deal(price,P), n(U), cap(K), P < 50 * (1 + U / K).", False),
        (":- deal(price,P), n(M), X = Y, Y = M + 1, P < 50 * (1 + X / 100).", False),
        (":- deal(price,P), X = #sum { M : n(M) }, P < 50 * (1 + X / 100).", False),
        ("declare commitments: :- deal(W,price,P), deal(W,n,X), P < 50 * (1 + X / 100).", False),
        (":- deal(price,P), X = #sum { N : deal(qty,N) }, P < 50 * (1 + X / 100).", True),
        (":- deal(price,P), deal(qty,N), X = N + 1, P < 50 * (1 + X / 100).", True),
        (":- deal(price,P), n(N), Day = 0..N, P < 10 * (Day / 7).", True),
        ("years(D / 365) :- n(D). :- deal(price,P), years(Y), P < 50 - Y.", True),
        (":- deal(price,P), deal(qty,N), P < 50 - N / 100.", True),
        ("step(1,5). :- deal(price,P), deal(qty,N), step(N,X), P < 50 + X * (N / 100).", True),
    ],
)
def test_a_division_that_leaves_nothing(rules, is_signed):
    assert signs(agent("n : integer.", rules, n=25), 50) == is_signed


@pytest.mark.parametrize(
    ("percent", "floor"),
    [("100 + X", 50), ("X + 100 + 5", 52), ("100 - N", 36), ("100 + X - N", 46), ("100 + 25", 50)],
)
def test_a_percentage_on_top_of_the_whole_is_not_dropped(percent, floor):
    """With X = 25 and N = 10, whole numbers would make each floor 40 or 0."""
    rule = f":- deal(price,P), deal(qty,N), n(X), P < 40 * (({percent}) / 100"
    with pytest.raises(NegologError, match=r"drops the percentage. Write `.* / 100.0`"):
        agent("n : integer.", rule + ").")
    mended = agent("n : integer.", rule + ".0).", n=25)
    assert signs(mended, floor, 10) and not signs(mended, floor - 1, 10)


@pytest.mark.parametrize("lots", ["(K + 99) / 100", "(K + 100 - 1) / 100", "(2 * K + 200) / 200"])
def test_lots_can_be_rounded_up(lots):
    one = agent("n : integer.", f":- deal(price,P), n(K), P < 10 * ({lots}).", n=101)
    assert signs(one, 20) and not signs(one, 19)


def test_tables_that_share_an_open_key_are_not_multiplied():
    """Each of the five has 36 rows, which would make 60 million."""
    tables = {f"t{n}": [{"qty": k, "cost": k + n} for k in range(1, 37)] for n in range(5)}
    declared = " ".join(f"{name}(qty : integer, cost : integer)." for name in tables)
    joined = ", ".join(f"t{n}(N,X{n})" for n in range(5))
    rule = f":- deal(price,P), deal(qty,N), {joined}, P < X0 + X1 + X2 + X3 + X4."
    found = negolog.extreme(agent(declared, rule, **tables), highest="qty")
    assert found.value == 18  # 5 * 18 + 10 = 100


def test_whole_lots_can_be_counted():
    rule = ":- deal(price,P), km(K), P < 10 + 5 * ({})."
    with pytest.raises(NegologError, match="whole lots") as caught:
        agent("km : integer.", rule.format("K / 100"), km=40).best_offer()
    mended = agent("km : integer.", rule.format(str(caught.value).split("`")[-2]))
    assert signs(mended.with_inputs(km=40), 10) and not signs(mended.with_inputs(km=140), 14)


@pytest.mark.parametrize(
    ("declared", "given"),
    [
        ("vip(who : text).", {"vip": [{"who": "bob"}]}),
        ("vip : text.", {"vip": "bob"}),
        ("vip : {bob, al}.", {}),
    ],
)
def test_a_proof_covers_the_partners_that_inputs_name(declared, given):
    one = negolog.parse_agent(
        f"declare inputs: {declared} declare issues: p : integer 0..9, up. "
        "declare commitments: :- deal(W,p,P), P < 5, not vip(W). "
        "declare properties: floor: :- deal(p,P), P < 5."
    ).with_inputs(**given)
    (found,) = negolog.prove(one)
    assert not found.holds and found.witness.partner in ("bob", "al")
    assert negolog.extreme(one, lowest="p").value == 0


def test_a_property_sees_goals_that_no_rule_mentions():
    one = negolog.parse_agent(
        "declare issues: p : integer 0..9, up. declare pa: gift. sale. declare goal: gift. sale. "
        "declare rules: :- deal(I,V), V = 3. "
        "declare properties: no_cheap_gift: :- deal(goal,gift), deal(p,P), P < 5."
    )
    assert one.acceptable(Proposal(["gift"], terms={"p": 1}))
    (found,) = negolog.prove(one)
    assert not found.holds and "gift" in found.witness.goals
