import pytest

from negolog import SpecError, parse_agent


def membership(text):
    return parse_agent(f"declare group:\n{text}").membership


def test_by_default_an_agent_opposes_who_lags_by_a_tenth_and_concedes_half_when_warned():
    default = parse_agent("declare has: r1.").membership
    assert [default.has_grounds(1, lead, 9) for lead in (0.1, 0.11)] == [False, True]
    assert (default.upto, default.answer, default.concession) == (3, "concede", 0.5)
    assert membership("warned quit.").has_grounds(1, 0.11, 0)


def test_a_streak_of_three_pauses_in_every_fourth_round():
    abuser = membership("oppose streak 3.")
    assert [r for r in range(1, 13) if not abuser.has_grounds(r, 1, 0)] == [4, 8, 12]


def test_grounds_add_up():
    both = membership("oppose stalled 2. Oppose\n  behind 0.3.")
    cases = [(0.2, 1), (0.4, 0), (0, 2)]
    assert [both.has_grounds(1, *case) for case in cases] == [False, True, True]


def test_a_partners_own_section_amends_the_general_one():
    agent = parse_agent(
        "declare group for bob: oppose never. warned concede 1. declare group: oppose stalled 1."
    )
    stalled = 1, 0, 1
    assert agent.towards("eve").membership.has_grounds(*stalled)
    assert not agent.towards("bob").membership.has_grounds(*stalled)
    assert agent.towards("bob").membership.concession == 1


@pytest.mark.parametrize(
    ("statement", "problem"),
    [
        ("oppose behid 0.1.", "Did you mean `oppose behind`"),
        ("oppose.", "not a statement of `group`"),
        ("oppose behind 10.", "share from 0 to 1"),
        ("oppose behind.", "share from 0 to 1"),
        ("warned concede -0.5.", "share from 0 to 1"),
        ("warned concede nan.", "share from 0 to 1"),
        ("oppose stalled 0.", "whole number"),
        ("oppose streak 1.5.", "whole number"),
        ("oppose streak " + "9" * 400 + ".", "whole number"),
        ("oppose never\nwarned quit.", "End it with a dot"),
    ],
)
def test_a_bad_statement_is_refused_on_its_line(statement, problem):
    with pytest.raises(SpecError, match=problem) as error:
        membership(statement)
    assert error.value.line == 2


@pytest.mark.parametrize("spelling", ["warned(concede(0.25)).", "warned(concede, 0.25)."])
def test_statements_may_be_written_as_terms(spelling):
    assert membership(spelling).concession == 0.25
