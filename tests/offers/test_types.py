"""Rules mean the same whatever the types and quotes of the values that reach them."""

import pytest

import negolog
from negolog import NegologError

PRICE = "declare issues: p : integer 0..100, up. "
FLOOR = PRICE + "declare rules: :- deal(p,P), segment(S), floors(S,F), P < F."
ROWS = [{"seg": "smb", "floor": 50}]
ENUM = "{smb, enterprise}"


def lowest_legal(agent, heard=()):
    return next((p for p in range(101) if agent.terms.allows({"p": p}, heard)), None)


@pytest.mark.parametrize("column", ["text", ENUM])
@pytest.mark.parametrize("segment", ["text", ENUM])
def test_an_input_finds_its_row_as_text_or_as_a_name(segment, column):
    inputs = f"declare inputs: segment : {segment}. floors(seg : {column}, floor : decimal). "
    agent = negolog.parse_agent(inputs + FLOOR).with_inputs(segment="smb", floors=ROWS)
    assert lowest_legal(agent) == 50


@pytest.mark.parametrize(
    "opening",
    [
        "declare inputs: segment : integer. floors(seg : text, floor : decimal).",
        f'declare inputs: segment : {ENUM}. declare pr: floors("smb",50).',
    ],
)
def test_a_join_that_could_never_match_is_refused(opening):
    with pytest.raises(NegologError, match="never match"):
        negolog.parse_agent(opening + FLOOR)


def test_a_text_column_cannot_meet_a_decimal_issue():
    with pytest.raises(NegologError, match="never match"):
        negolog.parse_agent(
            "declare inputs: taken(p : text). declare issues: p : decimal 0.0..9.0, up. "
            "declare rules: :- deal(p,P), taken(P)."
        )


def test_equal_rows_are_refused_only_where_they_would_be_added_up():
    text = PRICE + "declare inputs: bills(who : text, due : decimal). declare rules: "
    text += "due(W,D) :- bills(W,D). :- deal(p,P), {} {{ D,W : due(W,D) }} > P."
    twice = [{"who": "ann", "due": 3}] * 2
    assert lowest_legal(negolog.parse_agent(text.format("#max")).with_inputs(bills=twice)) == 3
    with pytest.raises(NegologError, match="2 times"):
        negolog.parse_agent(text.format("#sum")).with_inputs(bills=twice)


def test_what_is_heard_has_to_be_spelt_like_what_it_is_joined_with():
    agent = negolog.parse_agent("declare inputs: floors(seg : text, floor : decimal). " + FLOOR)
    agent = agent.with_inputs(floors=ROWS)
    assert lowest_legal(agent, ['segment("smb")']) == 50
    with pytest.raises(NegologError, match="never matches"):
        lowest_legal(agent, ["segment(smb)"])
    with pytest.raises(NegologError, match="never match"):
        lowest_legal(negolog.parse_agent(FLOOR), ["segment(smb)", 'floors("smb",50)'])


def test_a_space_that_was_pasted_from_a_web_page_is_a_space():
    agent = negolog.parse_agent(PRICE + 'declare inputs: who : text. declare rules: :- who("A B").')
    assert lowest_legal(agent.with_inputs(who="A\N{NO-BREAK SPACE}B")) is None


def test_a_text_input_meets_a_heard_name():
    agent = negolog.parse_agent(
        PRICE + "declare inputs: who : text. declare pr: banned(evil). "
        "declare rules: :- who(X), banned(X)."
    )
    assert lowest_legal(agent.with_inputs(who="acme"), ["banned(acme)"]) is None


@pytest.mark.parametrize(
    "rules",
    [
        "s(pack,6). s(rate,0.5). :- deal(p,N), s(pack,K), N / K * K != N.",
        "v(I,V) :- deal(I,V). :- v(p,N), N / 6 * 6 != N.",
    ],
)
def test_a_division_that_may_be_whole_or_exact_is_refused(rules):
    with pytest.raises(NegologError, match="to divide exactly"):
        negolog.parse_agent(f"{PRICE} q : decimal 0.0..9.0, up. declare rules: {rules}")


@pytest.mark.parametrize(
    "text",
    [
        "declare rules: :- deal(p,P), cost(C), P < C / 2.",
        "declare pr: big :- cost(C), C > 99. declare rules: :- big. :- deal(p,P), cost(C), P < "
        "C/2.",
        "declare pr: floor(C / 2) :- cost(C). declare rules: :- deal(p,P), floor(F), P < F.",
    ],
)
def test_seven_point_zero_halves_to_three_and_a_half(text):
    assert lowest_legal(negolog.parse_agent(PRICE + text), ["cost(7.00)"]) == 4
    agent = negolog.parse_agent(f"declare inputs: cost : decimal 7.0..7.4. {PRICE}{text}")
    assert lowest_legal(agent.with_inputs(cost=7)) == 4
    assert negolog.extreme(agent, lowest="p").value == 4
    assert negolog.extreme(agent.with_inputs(cost=7), lowest="p").value == 4


def test_a_denial_from_outside_the_hard_rules_clashes_with_an_offer():
    text = PRICE + "declare rules: at(P) :- deal(p,P). "
    assert lowest_legal(negolog.parse_agent(text + "declare pr: -at(0).")) == 1
    assert lowest_legal(negolog.parse_agent(text + "#defined at/1."), ["-at(0)"]) == 1


def test_a_calculated_date_is_the_same_as_a_written_one():
    rules = "day(2027-01-01 + L) :- deal(p,L). day(2027-01-01). :- #count { X : day(X) } < 2."
    assert lowest_legal(negolog.parse_agent(f"{PRICE} declare rules: {rules}")) == 1


def test_the_latest_date_cannot_be_ranked_against_a_number():
    with pytest.raises(NegologError, match="mixes dates and numbers"):
        negolog.parse_agent(
            PRICE + "declare rules: d(2026-01-01). :- #max { X : d(X) } < 20260601."
        )


def test_the_least_of_nothing_cannot_be_calculated_with():
    rules = ":- M = #min { P : deal(p,P), P > 50 }, M + 1 > 80."
    assert lowest_legal(negolog.parse_agent(f"{PRICE} declare rules: {rules}")) == 51


def test_a_pattern_for_the_greatest_of_some_decimals():
    rules = "c(1.5,a). c(10.5,b). :- (_,b) = #max { (X,N) : c(X,N) }, deal(p,0)."
    assert lowest_legal(negolog.parse_agent(f"{PRICE} declare rules: {rules}")) == 1


def test_decimals_outside_the_hard_rules_is_refused():
    with pytest.raises(NegologError, match="Move it under `declare rules:`"):
        negolog.parse_agent(
            PRICE + "declare pr: decimals(p,2). declare rules: :- deal(p,P), P > 9."
        )
