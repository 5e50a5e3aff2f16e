import csv
import json

import pytest

from negolog import NegologError, parse_agents, tournament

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
    return tournament(strategies, {"pie": parse_agents(spec)}, rounds=3, workers=0, **options)


def test_standings_match_a_hand_calculation():
    # The hawk gets 0.8 or, answering the dove's opening, 0.8; against itself, the reservation 0.1.
    # The dove gets 0.2 from the hawk; against itself, 0.2 when it opens and 0.8 when it answers.
    hawk, dove = play({"dove": demanding(0.2), "hawk": demanding(0.8)}).standings
    assert (hawk.strategy, hawk.games, hawk.agreed, dove.agreed) == ("hawk", 4, 0.5, 1)
    assert (hawk.utility.mean, dove.utility.mean) == pytest.approx((1.8 / 4, 1.4 / 4))
    assert dove.utility.high - dove.utility.mean == pytest.approx(3.182 * 0.3 / 2, abs=1e-3)


def test_repeating_the_same_games_does_not_narrow_the_interval():
    once, often = (play(["SHCS1", "SLCR1"], repeats=n).standings[0] for n in (1, 5))
    assert (often.games, often.utility.low) == (20, pytest.approx(once.utility.low))


def test_utilities_are_discounted():
    spec = PIE.replace("reservation 0.1.", "discount 0.5.")
    row = next(iter(play({"a": demanding(0.5), "b": demanding(0.5)}, spec).results))
    assert row["utility"] == pytest.approx(0.5 * 0.5 ** (1 / 6))


def test_a_strategy_that_fails_comes_last_and_is_reported():
    ranking = play([broken, "SRCM1"])
    assert [(s.strategy, s.failed) for s in ranking.standings] == [("SRCM1", 2), ("broken", 4)]
    assert "6 games failed" in str(ranking) and "a bug" in str(ranking)
    with pytest.raises(NegologError, match="every game failed"):
        play({"a": broken, "b": broken})


def test_rows_are_not_resumed_after_a_spec_changes(tmp_path):
    rows = tmp_path / "rows.jsonl"
    play(["SHCS1", "SLCR1"], output=rows)
    assert len(play(["SHCS1", "SLCR1", "SRCM1"], output=rows).results) == 18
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
    assert [row["scenario"] for row in rows] == ["'=[bold]pie.lp"] * 8 + ["scenario"] * 8
    best = json.loads(cli(*arguments, "--json").stdout)["standings"][0]
    own = [float(row["utility"]) for row in rows if row["strategy"] == best["strategy"]]
    assert best["utility"]["mean"] == pytest.approx(sum(own) / 8)
    assert f"1.  {best['strategy']}" in text and "failed and" not in text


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
