import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import negolog
from negolog import NegologError, Proposal
from negolog.files import write_text
from negolog.language import Function, literal, parse_term, spell
from negolog.spec import split_specs

TERMS = st.recursive(
    st.integers(-(2**31) + 1, 2**31 - 1) | st.text(st.characters(codec="utf-8", min_codepoint=1)),
    lambda terms: st.builds(
        Function,
        st.sampled_from(["f", "g_1", ""]),
        st.lists(terms, max_size=3).map(tuple),
        st.booleans(),
    ),
    max_leaves=6,
)
PIECES = """declare pr: declare pa: declare lying: declare bs: declare hypotheses: declare goal:
    declare phrases: declare public: a -a b(X) b(1) n1: :- . . . , ; not { } ( ) " % %* *% 1..3 X
    prefer(a,n1) #sum #const = < + * / é"""


@given(TERMS)
def test_a_term_survives_being_spelt(term):
    assert parse_term(spell(term)) == term


@settings(max_examples=30)
@given(TERMS)
def test_a_literal_is_spelt_as_clingo_spells_it(term):
    member = literal(f"p( {spell(term)} )")
    agent = negolog.parse_agent(f"declare pr: {member}. declare goal: {member}.")
    assert next(agent.belief_sets()).literals == {member}
    assert agent.acceptable(Proposal(member))


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.replace("declare ", "declare\0").split()), max_size=14))
def test_any_text_is_an_agent_or_an_error_with_a_place(pieces):
    try:
        agent = negolog.parse_agent("declare pr: " + " ".join(pieces).replace("\0", " "))
    except NegologError as error:
        assert (error.path, error.line) == ("<agent>", 1)
    else:
        assert next(agent.belief_sets()).honesty == "honest"


def test_statements_keep_their_agent_line_and_column():
    text = 'declare agent a:\nDECLARE has: x. %* 1.\n2. *%  y("%.").\n'
    text += "declare agent b:\ndeclare has: z."
    first, second = split_specs(text, "f.lp", "f")
    assert [(s.text, s.line, s.column) for s in first.section("has")] == [
        ("x.", 2, 14),
        ('y("%.").', 3, 8),
    ]
    assert (second.name, second.line, second.section("has")[0].line) == ("b", 4, 5)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def pieces():
        yield "new"
        raise OSError(28, "No space left on device")

    (path := tmp_path / "deal.json").write_text("old")
    with pytest.raises(NegologError, match="No space left"):
        write_text(path, pieces())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_control_characters_in_a_users_string_never_reach_the_terminal():
    assert "\x1b" not in str(Proposal('label("\x1b[2J")'))


def test_rules_for_a_partner_hold_among_many_and_a_misspelt_partner_is_refused():
    spec = """declare agent ann: declare issues: x : integer 0..9, up.
              declare rules for {}: :- deal(x, X), X != 4.
              declare agent robert: declare issues: x : integer 0..9, down.
              declare agent cat: declare issues: x : integer 0..9, down."""
    assert negolog.bargain(negolog.parse_agents(spec.format("robert"))).outcome.deal == {"x": 4}
    with pytest.raises(negolog.SpecError, match="none for `robert`"):
        negolog.bargain(negolog.parse_agents(spec.format("robret")))


def test_a_spec_is_never_saved_over(cli, tmp_path, examples):
    (victim := tmp_path / "seller.lp").write_text("declare pr: ok.")
    result = cli("inquire", "--save", victim, examples / "inquiry/street.lp")
    assert (result.exit_code, victim.read_text()) == (2, "declare pr: ok.")


def test_arguments_of_the_wrong_type_are_named(examples):
    pair = negolog.load_agents(examples / "camera/seller.lp", examples / "camera/buyer.lp")
    for mistake, message in [
        (lambda: negolog.load_agent(3), "path of a file"),
        (lambda: negolog.load_agents(None), "path of a file"),
        (lambda: negolog.negotiate(*pair).save(3), "path of a file"),
        (lambda: negolog.negotiate(*pair, max_moves="3"), "max_moves"),
        (lambda: negolog.negotiate(*pair, witnesses="reviewer"), "expected agents"),
        (lambda: negolog.negotiate("seller.lp", "buyer.lp"), "expected agents"),
        (lambda: pair[0].classify("low_pr"), "expected a Proposal"),
    ]:
        with pytest.raises(NegologError, match=message):
            mistake()
