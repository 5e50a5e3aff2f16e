import csv
import json
import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest

from negolog import (
    NegologError,
    StrategyError,
    load_dialogue,
    parse_agents,
    replay,
    run_trials,
    tournament,
)
from negolog.experiments import read_rows

STORED = Path(__file__).parent / "stored"
PIE = """
declare agent left:   declare issues: cut : real 0..1, up.    reservation 0.1.
declare agent right:  declare issues: cut : real 0..1, down.  reservation 0.1.
"""


def demanding(share):
    def strategy(situation):
        if situation.offer and situation.terms.score(situation.offer) >= share - 1e-9:
            return "accept"
        return {"cut": share if situation.name == "left" else 1 - share}

    return strategy


def broken(situation):
    raise ValueError("a bug")


def play(strategies, spec=PIE, **options):
    options = {"rounds": 3, "workers": 0, **options}
    return tournament(strategies, {"pie": parse_agents(spec)}, **options)


def row_of(ranking, **columns):
    [row] = (row for row in ranking.results if columns.items() <= row.items())
    return row


def test_standings_match_a_hand_calculation():
    # The hawk gets 0.8 or, answering the dove's opening, 0.8; against itself, the reservation 0.1.
    # The dove gets 0.2 from the hawk; against itself, 0.2 when it opens and 0.8 when it answers.
    ranking = play({"dove": demanding(0.2), "hawk": demanding(0.8)})
    hawk, dove = ranking.standings
    assert (hawk.strategy, hawk.games, hawk.agreed, dove.agreed) == ("hawk", 8, 0.5, 1)
    assert (hawk.utility.mean, dove.utility.mean) == pytest.approx((0.45, 0.35))
    assert ranking.pairwise["dove"] == pytest.approx({"dove": 0.5, "hawk": 0.2})
    assert (hawk.welfare.mean, hawk.opponent_utility.mean) == pytest.approx((0.6, 0.15))
    # The dove's four pairings are 0.5, 0.5, 0.2 and 0.2, whose standard error is 0.15 / sqrt(3).
    assert dove.utility.high - 0.35 == pytest.approx(3.182 * 0.15 / 3**0.5, abs=1e-3)
    # The hawk leads by 0.3 twice and by -0.1 twice: t = sqrt(3) / 2, and p = 0.450 from a table.
    [test] = ranking.comparisons
    assert (test.first, test.p_over_scenarios) == ("hawk", None)
    assert (test.difference.mean, test.p) == pytest.approx((0.1, 0.450), abs=1e-3)


def test_a_row_has_the_deal_and_its_measures_and_each_side_opens():
    ranking = play({"dove": demanding(0.2), "hawk": demanding(0.8)})
    doves = [
        row_of(ranking, party="left", strategy="dove", opponent="dove", opener=name)
        for name in ("left", "right")
    ]
    assert [row["deal"]["cut"] for row in doves] == pytest.approx([0.2, 0.8])
    measures = ("utility", "opponent_utility", "welfare", "pareto_distance", "nash_distance")
    assert [doves[0][m] for m in measures] == pytest.approx([0.2, 0.8, 1, 0, 0.3 * 2**0.5])
    hawks = row_of(ranking, seat="pie/left", strategy="hawk", opponent="hawk")
    assert hawks["deal"] is None
    assert [hawks[m] for m in measures] == pytest.approx([0.1, 0.1, 0.2, *[0.4 * 2**0.5] * 2])


def test_a_deal_between_two_levels_of_a_sampled_frontier_is_on_it():
    ranking = play({"a": demanding(0.4321), "b": demanding(0.1234)})
    assert {row["pareto_distance"] for row in ranking.results} == {0}


def test_a_models_accuracy_is_in_its_strategys_rows():
    # The other side opens with its best cut, so the model gets the whole order right.
    ranking = play(["adaptive", "hardliner"])
    by_name = {standing.strategy: standing.model_accuracy for standing in ranking.standings}
    row = row_of(ranking, seat="pie/left", strategy="adaptive", opponent="hardliner")
    assert row["model_accuracy"] == pytest.approx(1) and by_name["hardliner"] is None


def test_the_ranking_and_its_differences_are_those_of_the_rows_among_two_and_three():
    third = "declare agent third: declare issues: cut : real 0..1, up."
    scenarios = {"two": parse_agents(PIE), "three": parse_agents(PIE + third)}
    ranking = tournament(["linear", "boulware"], scenarios, rounds=5, workers=0)
    means = ranking.results.mean("utility", by="strategy")
    first, second = (means[standing.strategy].mean for standing in ranking.standings)
    assert [s.utility.mean for s in ranking.standings] == pytest.approx([first, second])
    assert ranking.comparisons[0].difference.mean == pytest.approx(first - second)


def test_repeating_the_same_games_does_not_narrow_the_interval():
    once, often = (play(["SHCS1", "SLCR1"], repeats=n).standings[0] for n in (1, 5))
    assert (often.games, often.utility.low) == (40, pytest.approx(once.utility.low))


def test_utilities_are_discounted():
    spec = PIE.replace("reservation 0.1.", "discount 0.5.")
    row = next(iter(play({"a": demanding(0.5), "b": demanding(0.5)}, spec).results))
    assert row["utility"] == pytest.approx(0.5 * 0.5 ** (1 / 6))


def test_a_strategy_that_fails_comes_last_and_is_reported():
    ranking = play([broken, "SRCM1"])
    assert [(s.strategy, s.failed) for s in ranking.standings] == [("SRCM1", 0), ("broken", 6)]
    assert "12 games failed" in str(ranking) and "a bug" in str(ranking)
    means = ranking.results.mean("utility", by="strategy")
    assert all(s.utility.mean == pytest.approx(means[s.strategy].mean) for s in ranking.standings)
    assert len({tuple(row) for row in ranking.results}) == 1
    with pytest.raises(StrategyError, match="a bug"):
        ranking.replay(next(ranking.results.failures()))
    with pytest.raises(NegologError, match="every game failed"):
        play({"a": broken, "b": broken})


def sour(situation):
    situation.at_end(lambda outcome: 1 / 0)
    return {"cut": 0.5}


def check_blame(ranking, culprit):
    for strategy, opponent in ((culprit, "hardliner"), ("hardliner", culprit)):
        for opener in ("left", "right"):
            row = row_of(ranking, party="left", opener=opener, strategy=strategy, opponent=opponent)
            expected = ("left", 0, 0.1) if strategy == culprit else ("right", 0.1, 0)
            assert (row["blamed"], row["utility"], row["opponent_utility"]) == expected
            assert row["scenario"] == "pie" and row["error"]


@pytest.mark.parametrize("culprit", [broken, sour, lambda _: {"cut": 7}])
def test_the_blame_is_on_whoever_failed(culprit):
    check_blame(play({"culprit": culprit, "hardliner": "hardliner"}), "culprit")


def test_the_blame_for_a_late_game_is_on_whoever_took_the_time(monkeypatch):
    clock, skipped = time.monotonic, []
    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(skipped))

    def slow(situation):
        skipped.append(300)
        return {"cut": 0.5}

    check_blame(play([slow, "hardliner"], timeout=600), "slow")


def test_the_blame_survives_the_death_of_the_process(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)

    def fatal(situation):
        return os._exit(9) if situation.name == "right" and situation.received else "quit"

    ranking = play([fatal, "hardliner"], workers=1)
    [row] = (row for row in ranking.results.failures() if row["party"] == "left")
    assert (row["blamed"], row["utility"], row["scenario"]) == ("right", 0.1, "pie")
    assert "died" in row["error"] and not list(tmp_path.glob("negolog-game-*"))


def gambler(situation):
    if situation.offer and situation.allows(situation.offer) and situation.random.random() < 0.3:
        return "accept"
    return {"cut": situation.random.uniform(0.1, 0.9)}


def test_one_seed_gives_one_tournament_wherever_it_runs():
    sao = pytest.importorskip("negmas.sao")
    players = [sao.RandomNegotiator, sao.MiCRONegotiator, "micro", "adaptive"]
    spec = PIE.replace("real 0..1", "integer 0..30")
    here, there, other = (
        list(play(players, spec, rounds=6, seed=seed, workers=workers).results)
        for seed, workers in ((5, 0), (5, 1), (6, 0))
    )
    assert here == there and not any(row["error"] for row in here)
    assert [row["deal"] for row in here] != [row["deal"] for row in other]


def test_any_game_is_replayed_from_its_row_however_that_was_stored(tmp_path):
    import pandas

    ranking = play([gambler, "linear"], output=tmp_path / "rows.jsonl", repeats=2)
    ranking.results.save_csv(tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(newline="") as file:
        from_csv = list(csv.DictReader(file))
    frame = pandas.read_json(tmp_path / "rows.jsonl", lines=True)
    scenarios = {"pie": parse_agents(PIE)}
    for row, *stored in zip(ranking.results, from_csv, frame.iloc, strict=True):
        dialogue = ranking.replay(row)
        assert (dialogue.outcome.deal, dialogue.parties[0]) == (row["deal"], row["opener"])
        assert all(
            replay(copy, scenarios, [gambler], here=True).moves == dialogue.moves for copy in stored
        )
    row = next(row for row in ranking.results if row["strategy"] == "gambler" and row["agreed"])
    with pytest.raises(NegologError, match="`gambler` is not built in"):
        replay(row, scenarios)
    with pytest.raises(NegologError, match="otherwise than its row says"):
        replay(row, scenarios, {"gambler": "hardliner"})


def test_a_replay_has_the_order_of_sets_that_the_tournament_had():
    def hashed(situation):
        return {"cut": 0.2 + hash("a word") % 1000 / 2000}

    ranking = play([hashed, "conceder"], workers=1)
    row = row_of(ranking, seat="pie/left", strategy="hashed", opponent="conceder")
    assert ranking.replay(row).outcome.deal == row["deal"] is not None


def test_a_tournament_stored_by_the_first_release_resumes_and_replays(examples, tmp_path):
    rows = Path(shutil.copy(STORED / "tournament.jsonl", tmp_path))
    old, scenario = list(read_rows(rows)), examples / "scenario"
    ranking = tournament(["SRCM1", broken], scenario, rounds=5, workers=0, output=rows)
    assert list(read_rows(rows))[:8] == old and len(ranking.results) == 16
    assert all(row in list(ranking.results) for row in old)
    assert "leave out 4 games" in str(ranking)
    assert replay(old[0], scenario, rounds=5).outcome.proposals == old[0]["proposals"]


def test_trials_stored_by_the_first_release_resume(tmp_path):
    rows = shutil.copy(STORED / "trials.jsonl", tmp_path)
    grid = {"n": [2, 3]}
    results = run_trials(
        lambda seed, n: 1 / 0, grid, repeats=2, name="square", workers=0, output=rows
    )
    assert [row["square"] for row in results] == [4, 4, 9, 9]


def test_a_folder_with_several_domains_gives_a_scenario_for_each(examples, tmp_path):
    for file in (examples / "scenario").glob("*.xml"):
        for variant in "AB":
            shutil.copy(file, tmp_path / f"{variant}-{file.name}")
    ranking = tournament(["linear", "hardliner"], tmp_path, rounds=2, workers=0)
    assert list(ranking.by_scenario["linear"]) == ["A-domain", "B-domain"]


def test_the_command_enters_a_users_function_and_replays_its_game(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "unused")  # The path is put back afterwards.
    Path("pie.lp").write_text(PIE)
    Path("my_tactics.py").write_text("def halves(situation):\n    return {'cut': 0.5}\n")
    arguments = ["tournament", "pie.lp", "--rounds", 3, "--rows", "rows.jsonl", "--workers", 1]
    assert "halves " in cli(*arguments, "-s", "my_tactics:halves,linear").stdout
    row = next(row for row in read_rows("rows.jsonl") if row["opponent"] == "linear")
    cli(*arguments, "-s", "my_tactics.py:halves", "--replay", row["seed"], "--save", "game.json")
    assert load_dialogue("game.json").outcome.deal == row["deal"] == {"cut": 0.5}
    assert "Did you mean `halves`" in cli(*arguments, "-s", "my_tactics:halve").stderr
    assert "cannot import `absent`" in cli(*arguments, "-s", "absent:halves").stderr


def test_rows_are_not_resumed_after_a_spec_changes(tmp_path):
    rows = tmp_path / "rows.jsonl"
    play(["SHCS1", "SLCR1"], output=rows)
    assert len(play(["SHCS1", "SLCR1", "SRCM1"], output=rows).results) == 36
    with pytest.raises(NegologError, match="another"):
        play(["SHCS1", "SLCR1", "SRCM1"], PIE.replace("0.1", "0.2"), output=rows)


@pytest.mark.parametrize(
    ("strategies", "scenarios", "problem"),
    [
        ("SRCM1", {}, "at least 2 strategies"),
        (["SRCM1", "SRCM1"], {}, "two strategies are named"),
        (["SRCM1", "adaptiv"], {}, "Did you mean"),
        (["SRCM1", "SHCS1"], [], "at least one scenario"),
        (["SRCM1", "SHCS1"], "missing.lp", "cannot read"),
    ],
)
def test_bad_entries_are_refused_before_any_game(strategies, scenarios, problem):
    with pytest.raises(NegologError, match=problem):
        tournament(strategies, scenarios)


def test_the_command_keeps_names_as_text(cli, examples, tmp_path):
    (spec := tmp_path / "=[bold]pie.lp").write_text(PIE)
    arguments = ["tournament", spec, examples / "scenario", "-s", "adaptive,SRCM1", "--rounds", 5]
    arguments += ["--rows", tmp_path / "rows.jsonl"]
    text = cli(*arguments, "--csv", tmp_path / "rows.csv").stdout
    with (tmp_path / "rows.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["scenario"] for row in rows] == ["'=[bold]pie.lp"] * 16 + ["scenario"] * 16
    best = json.loads(cli(*arguments, "--json").stdout)["standings"][0]
    own = [float(row["utility"]) for row in rows if row["strategy"] == best["strategy"]]
    assert best["utility"]["mean"] == pytest.approx(sum(own) / 16)
    assert f"1.  {best['strategy']}" in text and "games failed" not in text


def test_scenarios_in_the_wrong_place_or_in_pieces_are_named():
    agents = parse_agents(PIE)
    with pytest.raises(NegologError, match="strategies first"):
        tournament(agents, ["SRCM1", "SHCS1"])
    with pytest.raises(NegologError, match="`left` has fewer than two agents"):
        tournament(["SRCM1", "SHCS1"], {agent.name: [agent] for agent in agents})


def test_rows_are_not_resumed_after_a_section_for_one_of_several_partners_changes(tmp_path):
    spec = (
        PIE
        + """declare agent third: declare issues: cut : real 0..1, up.
                    declare issues for left: cut : limit 0.2."""
    )
    play(["SHCS1", "SLCR1"], spec, output=tmp_path / "rows.jsonl")
    with pytest.raises(NegologError, match="another"):
        play(["SHCS1", "SLCR1"], spec.replace("0.2", "0.3"), output=tmp_path / "rows.jsonl")
