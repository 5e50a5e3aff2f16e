import json

import pytest


@pytest.fixture(autouse=True)
def in_camera_folder(examples, monkeypatch):
    monkeypatch.chdir(examples / "camera")


def test_a_negative_condition_works_as_typed(cli):
    denials = [word for h in ("-student", "-senior", "-cash") for word in ("--condition", h)]
    result = cli("classify", "seller.lp", "--goal", "low_pr", *denials, "--json")
    assert json.loads(result.stdout) == {"verdict": "rejectable", "needs_disinformation": False}
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_literal_that_the_spec_never_mentions_is_pointed_out(cli):
    result = cli("classify", "seller.lp", "--goal", "low_pr", "--condition", "-studnet")
    assert result.stdout == "negotiable\n"
    assert "never mentions `-studnet`. Did you mean `-student`?" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        ("check seller.lp buyer.lp", "agents"),
        ("compile seller.lp", "program"),
        ("beliefs seller.lp --preferred", "belief_sets"),
        ("explain seller.lp --goal low_pr", "counter"),
        ("deals seller.lp buyer.lp", "impasses"),
        ("negotiate seller.lp buyer.lp", "moves"),
    ],
)
def test_json_is_one_document(cli, arguments, key):
    assert json.loads(cli(*arguments.split(), "--json").stdout)[key]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("negotiate seller.lp buyer.lp --max-moves 2", 3, "cut short"),
        ("beliefs seller.lp --max 2", 3, "more than 2"),
        ("negotiate seller.lp", 2, "two agents"),
        ("negotiate seller.lp seller.lp", 2, "two parties are named"),
        ("negotiate seller.lp buyer.lp --strategy hnoest", 2, "Did you mean `honest`"),
        ("negotiate seller.lp buyer.lp --strategy sellr=honest", 2, "Did you mean `seller`"),
        ("classify seller.lp --goal Low", 2, "is a variable"),
        ("classify seller.lp --goal 1\\0", 2, "not a ground literal"),
        ("classify seller.lp", 2, "--goal"),
        ("check missing.lp", 2, "missing.lp: cannot read"),
        ("check seller.lp --limit grounding=3", 2, "Did you mean `grounding_seconds`"),
    ],
)
def test_bad_input_and_limits_have_their_statuses(cli, arguments, status, message):
    result = cli(*arguments.split())
    assert result.exit_code == status
    assert message in result.stderr


def test_no_deal_is_an_answer(cli):
    result = cli("negotiate", "seller.lp", "buyer.lp", "--strategy", "honest")
    assert result.exit_code == 0
    assert result.stdout.splitlines()[-1].startswith("No deal")


def test_check_notes_what_is_valid_but_seldom_meant(cli, tmp_path):
    (path := tmp_path / "pair.lp").write_text(
        """declare agent shop: declare pr: colour(red). furnished.
           :- sale, has_cat.
           declare pa: sale. no: :- sale.
           declare hypotheses: has_dog. declare goal: sale.
           declare agent client: declare pr: sale. -has_dog. declare goal: sale.
           declare hypotheses: colour(red). furnishd."""
    )
    notes = json.loads(cli("check", path, "--json").stdout)["notes"]
    assert [(note["line"], note["kind"], note["nearest"]) for note in notes] == [
        (2, "never holds", None),
        (3, "optional constraint", None),
        (6, "private to", None),
        (6, "unknown to", "furnished"),
    ]
    assert "add `colour/1.` under `declare public:`" in cli("deals", path).stderr
    assert "note" not in cli("check", "seller.lp", "buyer.lp").stdout
