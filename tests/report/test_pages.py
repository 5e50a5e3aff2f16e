import json
import re
import sys
from dataclasses import replace

import pytest

import negolog
from negolog import NegologError, Proposal, SetupError
from negolog.report.pictures import charts, graphs
from negolog.report.subjects import bargaining, inquiry, majority, reallocation
from tests.majority.scripted import play
from tests.report.conftest import splitters

PROTOCOLS = ["proposals", "bargaining", "conflict", "reallocation", "inquiry", "majority"]


def drawn(monkeypatch, module, drawing, dialogue, agents=()):
    """The arguments with which a subject calls one of the drawing functions."""
    calls = []
    monkeypatch.setattr(
        module, drawing, lambda *args, **named: calls.append((*args, *named.values()))
    )
    module.pictures(dialogue.minutes(), {agent.name: agent for agent in agents})
    return calls[0]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_default_page_depends_on_the_minutes_alone(played, page, tmp_path, protocol):
    dialogue, agents = played(protocol)
    dialogue.save(tmp_path / "minutes.json")
    public = page(dialogue)
    assert public == page(negolog.load_dialogue(tmp_path / "minutes.json"))
    assert "Private" not in public and ".lp" not in public
    assert f"View of {agents[0].name}" in page(dialogue, agents[0])


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_view_a_cut_record_and_an_illegal_move_still_give_a_page(played, page, protocol):
    dialogue, (first, *_) = played(protocol)
    moves = dialogue.moves
    assert f"as {first.name} saw them" in page(dialogue.seen_by(first.name), first)
    assert "0 moves" in page(replace(dialogue, moves=(), notes={}), first)
    forged = (moves[0], replace(moves[1], sender="stranger"), *moves[2:])
    assert "move 2 is illegal" in page(replace(dialogue, moves=forged), first)


def test_one_spec_gives_that_view_and_nothing_of_the_other(played, page):
    dialogue, (seller, buyer) = played("proposals")
    html = page(dialogue, seller)
    assert "seller stated qualityA. That is bs" in html and "seller.lp:" in html
    assert "buyer.lp" not in html and "purchase" not in html
    assert "sale" not in page(dialogue, buyer)


def test_a_doubt_is_told_only_from_the_doubters_own_notes(played, page):
    dialogue, (seller, careful) = played("doubt")
    assert "asked reviewer" in page(dialogue.seen_by(careful.name), careful)
    assert "reviewer" not in page(dialogue, seller) + page(dialogue.seen_by(careful.name))
    assert "cannot be given" in page(dialogue.minutes(), careful)
    with pytest.raises(NegologError, match="note on move 2 is malformed"):
        page(replace(dialogue, notes={careful.name: [(1, {"inquiries": [3]})]}), careful)


@pytest.mark.parametrize("kind", ["proposals", "doubt"])
def test_a_view_gives_the_verdicts_and_honesty_that_the_agent_noted(played, page, kind):
    dialogue, agents = played(kind)
    for agent in agents:
        html = page(dialogue, agent)
        for index, note in dialogue.notes[agent.name]:
            if "verdict" in note:
                assert re.search(rf"Move {index}, from \w+: {note['verdict']['kind']}", html)
            if "honesty" in note:
                assert f"Move {index + 1}, its own: {note['honesty']}" in html


def test_the_frontier_needs_both_specs(played, page):
    dialogue, agents = played("bargaining")
    alone = page(dialogue, agents[0])
    assert "Worth to supplier" in alone and "to buyer" not in alone and "Pareto" not in alone
    assert "Pareto" in page(dialogue, agents)


def test_offers_are_plotted_at_their_scores(played, monkeypatch):
    names, _, (supplier, _), _, deal = drawn(
        monkeypatch, bargaining, "plane", *played("bargaining")
    )
    assert names == ("supplier", "buyer")
    # Price 115 and lead 20, with no warranty.
    by_hand = 0.6 * 35 / 40 + 0.3 * 15 / 20 + 0.1, 0.3 * 5 / 40 + 0.5 * 5 / 20
    assert supplier.points[0] == pytest.approx(by_hand)
    assert deal == pytest.approx((0.605, 0.4735), abs=1e-4)


def test_holdings_that_never_moved_are_drawn_only_from_a_spec(played, monkeypatch):
    dialogue, agents = played("reallocation")
    _, paths, needs = drawn(monkeypatch, reallocation, "holdings", dialogue)
    assert (paths, list(needs)) == ({"ladder": ["ann", "bob"]}, [])
    _, paths, needs = drawn(monkeypatch, reallocation, "holdings", dialogue, agents[2:])
    assert (paths["saw"], list(needs)) == (["cat"], [("cat", "drill")])


def test_the_bilattice_has_statements_and_the_beliefs_of_given_specs(played, monkeypatch):
    dialogue, agents = played("inquiry")
    (atoms,) = drawn(monkeypatch, inquiry, "bilattices", dialogue, agents[1:2])
    points = {atom: [(s.points, s.hollow) for s in series] for atom, series in atoms.items()}
    assert points["p"] == [([(0.5, 0), (0.5, 1)], False), ([(0.5, 1)], True)]
    assert points["r"] == [([(0, 0.5)], False), ([(1, 0.5)], True)]


def test_the_ring_shows_agreements_warnings_and_expulsions(monkeypatch):
    def gang_up(name, partner, round, random):
        return "oppose" if partner == "d" else "propose" if name == "d" else "accept"

    dialogue = play("abcd", gang_up)
    members, agreed, unsettled = drawn(monkeypatch, majority, "ring", dialogue)
    assert (sorted(agreed), unsettled) == ([("a", "b"), ("a", "c"), ("b", "c")], [])
    assert [name for name, member in members.items() if member.left] == ["d"]
    assert members["d"].warnings == len(dialogue.outcome.warnings) > 0


def test_a_very_long_dialogue_says_what_is_left_out(played, page, monkeypatch):
    monkeypatch.setattr("negolog.report.page.MOST_MOVES", 4)
    assert "3 moves left out" in page(played("bargaining")[0])


@pytest.mark.parametrize("values", [[10**400, 1], [1e308, -1e308], ["a", 2], ["$\\x$", "_<b>"]])
def test_any_values_can_be_plotted(values):
    svg = charts.curves([charts.Panel("<i>", [charts.Series("red", list(enumerate(values)))])])
    assert "&lt;i&gt;" in svg and "<b>" not in svg


def test_frameworks_with_loops_are_drawn_and_large_ones_are_listed(page):
    loops = negolog.Framework("a", [("p", ["p"]), ("q", ["p", "a"]), ("p", ["q"])], {"a": "a"})
    assert ">q</text>" in graphs.layered(loops.graph())
    assert "this has 500" in page(negolog.Framework(range(500)))


def test_specs_that_do_not_fit_are_refused(played, page):
    dialogue, agents = played("inquiry")
    with pytest.raises(NegologError, match="`zed` took no part"):
        page(dialogue, splitters(["zed"]))
    with pytest.raises(NegologError, match="only what tv saw"):
        page(dialogue.seen_by("tv"), agents[0])
    with pytest.raises(NegologError, match="load_dialogue"):
        page("deal.json")
    with pytest.raises(NegologError, match="no plans"):
        page(agents[0])


def test_results_display_in_a_notebook(played):
    dialogue, (seller, _) = played("proposals")
    offer = Proposal(goals=['label("<b>")'])
    assert dialogue._repr_html_().count('class="move"') == len(dialogue.moves)
    assert 'class="text rejectable"' in seller.classify(offer)._repr_html_()
    assert "label(&#34;&lt;b&gt;&#34;)" in seller.explain(offer)._repr_html_()


def test_without_the_extra_a_notebook_gets_words_and_a_report_the_way_out(
    played, page, monkeypatch
):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    assert Proposal('a("<")')._repr_html_() == "<pre>a(&quot;&lt;&quot;)</pre>"
    with pytest.raises(SetupError, match=r"\[report\]"):
        page(played("proposals")[0])


@pytest.fixture
def transcript(played, tmp_path):
    played("inquiry")[0].save(path := tmp_path / "talk.json")
    return path


def test_the_command_can_pick_one_agent_of_a_file(cli, transcript, examples, tmp_path):
    specs, output = examples / "inquiry/street.lp", tmp_path / "talk.html"
    result = cli("report", transcript, specs, "--agent", "tv", "-o", output, "--json")
    assert json.loads(result.stdout) == {"report": str(output)}
    assert re.findall("<h2>View of (.*)</h2>", output.read_text(encoding="utf-8")) == ["tv"]
    assert "`tw`" in cli("report", transcript, specs, "--agent", "tw", "-o", output).stderr


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: text.replace('"version": 1', '"version": 4'), "Upgrade negolog"),
    ],
)
def test_a_damaged_transcript_gets_a_message_and_no_page(cli, transcript, damage, message):
    transcript.write_text(damage(transcript.read_text()))
    result = cli("report", transcript, "-o", output := transcript.with_suffix(".html"))
    assert (result.exit_code, output.exists()) == (2, False)
    assert result.stderr.startswith(str(transcript)) and message in result.stderr


def test_the_page_never_replaces_its_transcript(cli, transcript):
    assert cli("report", transcript, "-o", transcript).exit_code == 2
    assert negolog.load_dialogue(transcript).moves


def test_a_page_never_replaces_a_spec_named_in_its_place(cli, played, tmp_path):
    played("proposals")[0].save(tmp_path / "deal.json")
    (spec := tmp_path / "seller.lp").write_text("declare pr: cash.")
    result = cli("report", tmp_path / "deal.json", "-o", spec)
    assert result.exit_code == 2 and "ends in .html" in result.stderr
    assert spec.read_text() == "declare pr: cash."
