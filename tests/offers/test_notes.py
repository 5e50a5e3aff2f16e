"""A condition of a hard rule that nothing supplies: an error if it is a slip, and else a note."""

import json

import pytest

import negolog

ISSUES = "declare issues: price : real 80..120, up.\ndeclare rules:\n"
CHEAP = ":- deal(price, P), P < 100"


@pytest.fixture
def notes(cli, tmp_path):
    def run(text):
        (spec := tmp_path / "a.lp").write_text(ISSUES + text)
        found = json.loads(cli("check", spec, "--json").stdout)["notes"]
        return [(note["line"], note["subject"], note["nearest"]) for note in found]

    return run


@pytest.mark.parametrize(
    ("text", "subject", "nearest"),
    [
        (f"{CHEAP}, studnet. declare hypotheses: student.", "studnet", "student"),
        (f"{CHEAP}, not -studnet. #defined student/0.", "studnet", "student"),
        (":- deal(price, P), lest(L), P < L. least(90).", "lest/1", "least/1"),
        (":- deal(price, P), least(L), P < L. least(a, 90).", "least/1", "least/2"),
        (
            "declare commitments: budget(90). :- #sum { P,W : deal(W,price,P) } > B, budgte(B).",
            "budgte/1",
            "budget/1",
        ),
    ],
)
def test_a_slip_is_an_error(text, subject, nearest):
    with pytest.raises(
        negolog.SpecError, match=f"`{subject}`.* Did you mean `{nearest}`"
    ) as caught:
        negolog.parse_agent(ISSUES + text)
    assert caught.value.line == 3


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        (f"declare rules for bob: {CHEAP}, rude.", "rude"),
        (f"{CHEAP}, rude. declare beliefs: rude.", "rude"),
        (f"{CHEAP}, list(a, b). cost(a, b).", "list/2"),
        (f"{CHEAP}, not vp_approved. #defined cfo_approved/0.", "vp_approved"),
    ],
)
def test_any_other_is_noted_without_a_guess(notes, text, subject):
    assert notes(text) == [(3, subject, None)]


@pytest.mark.parametrize(
    "text",
    [
        f"{CHEAP}, student. #defined student/0.",
        f"{CHEAP}, student. declare pr: student.",
        f"{CHEAP}, not student. declare hypotheses: student.",
        "#const most = 110. :- deal(price, P), P > most.",
        "least(90). :- deal(price, P), least(L), P < L. decimals(price, 0).",
    ],
)
def test_a_condition_that_is_supplied_or_announced_is_not(notes, text):
    assert notes(text) == []


@pytest.mark.parametrize(
    "use, noted",
    [
        ("", [(3, "gain/1", None)]),
        ("declare issues: maximize gain.", []),
        ('declare quote: gain : "Gain", shown.', []),
    ],
)
def test_a_conclusion_is_noted_unless_something_uses_it(notes, use, noted):
    assert notes(f"gain(P - 80) :- deal(price, P). {use}") == noted


def test_the_note_gives_the_way_out(cli, tmp_path):
    (spec := tmp_path / "a.lp").write_text(f"{ISSUES}{CHEAP}, student.")
    assert "add `#defined student/0.`" in cli("check", spec).stdout


def test_check_and_convene_take_a_scenarios_folder(cli, examples):
    assert "caterer is sound" in cli("check", examples / "scenario").stdout
    assert "at least 3 agents, not 2" in cli("convene", examples / "scenario").stderr
