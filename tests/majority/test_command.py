import json
import runpy

import pytest


@pytest.fixture
def consortium(examples):
    return examples / "consortium/consortium.lp"


def test_the_command_words_each_primitive_and_the_result(cli, consortium):
    result = cli("convene", consortium)
    assert (result.exit_code, result.stderr) == (0, "")
    for words in [
        "university to cloud: opens with fee = 20",
        "startup to university: opposes",
        "chair to cloud: warns for being opposed by",
        "maker to startup: accepts shared_licence",
        "Global agreement",
    ]:
        assert words in result.stdout


def test_an_expulsion_is_reported_with_its_cause(cli, consortium, tmp_path):
    deaf = tmp_path / "deaf.lp"
    deaf.write_text(consortium.read_text().replace("warned concede 0.5", "warned ignore"))
    words = cli("convene", deaf).stdout
    assert "Local group agreements:\n  hospital, maker, startup and university\n" in words
    assert "warned again and expelled for being opposed by" in words
    assert "Expelled, and so in no group: cloud." in words
    outcome = json.loads(cli("convene", deaf, "--json").stdout)["outcome"]
    assert outcome["groups"] == [["hospital", "maker", "startup", "university"]]
    assert outcome["expelled"] == ["cloud"]


def test_the_rate_is_learnt_from_a_transcript(cli, consortium, tmp_path):
    saved = tmp_path / "earlier.json"
    cli("convene", consortium, "--save", saved)
    acts = [move["act"] for move in json.loads(saved.read_text())["moves"]]
    settings = json.loads(cli("convene", consortium, "--rate-from", saved, "--json").stdout)[
        "settings"
    ]
    assert settings["chair"]["rate"] == acts.count("oppose") / sum(
        map(acts.count, ["oppose", "propose"])
    )


def test_an_idle_chair_is_named_on_standard_error(cli, consortium):
    result = cli("convene", consortium, "--chair", "chebyshev")
    assert result.exit_code == 0
    assert result.stderr.startswith("The chair can never warn a player who opposes without support")


@pytest.mark.parametrize("option", [["--rate", 1.5], ["--risk", -0.1], ["--rate", "nan"]])
def test_a_probability_out_of_range_is_bad_input(cli, consortium, option):
    result = cli("convene", consortium, *option)
    assert result.exit_code == 2 and "between 0 and 1" in result.stderr


def test_too_many_cliques_is_a_limit(cli, consortium):
    result = cli("convene", consortium, "--rounds", 7, "--max-cliques", 1)
    assert result.exit_code == 3 and "--max-cliques 10" in result.stdout


@pytest.fixture(scope="module")
def study(examples):
    return runpy.run_path(examples / "studies/majority.py")["study"]


# The figures are those of an independent model of the study, in plain arithmetic, at 2,000 runs.
# At 100 runs, a rate of 30% has a standard error of 4.6 points.
@pytest.mark.parametrize(
    ("regime", "agreed", "slack", "pairs", "hardliner", "abuser"),
    [
        ("no-oppose", 0.006, 0.04, 0.706, 64.6, 49.9),
        ("no-chair", 0, 0.04, 0.524, None, 54.1),
        ("chebyshev", 0.3, 0.12, 0.889, 53.5, 53.3),
        ("exact", 0.915, 0.08, 0.989, 53.3, 48.5),
    ],
)
def test_the_chair_helps(study, regime, agreed, slack, pairs, hardliner, abuser):
    found = study(100, regimes=[regime])[regime]
    assert found["agreed"] == pytest.approx(agreed, abs=slack)
    assert found["pairs"] == pytest.approx(pairs, abs=0.04)
    assert found["hardliner_share"] == pytest.approx(hardliner, abs=1)
    assert found["abuser_share"] == pytest.approx(abuser, abs=1)


def test_a_hard_liner_that_ignores_warnings_is_always_expelled(study):
    found = study(30, regimes=["exact"], deaf=True)["exact"]
    assert (found["agreed"], found["expelled"]) == (0, 1)
    assert found["pairs"] == pytest.approx(0.6, abs=0.04)


def test_a_party_in_doubt_asks_its_witnesses(cli, examples, tmp_path):
    doubt = examples / "doubt"
    (third := tmp_path / "third.lp").write_text("declare pa: productA. declare goal: productA.")
    specs = [doubt / "careful.lp", doubt / "seller.lp", third]
    assert cli("convene", *specs).exit_code == 2
    result = cli("convene", *specs, "--witness", doubt / "reviewer.lp", "--json")
    groups = json.loads(result.stdout)["outcome"]["groups"]
    assert any({"buyer", "seller"} <= set(group) for group in groups)
