"""What every protocol must do alike: end, replay, save, keep secrets, and fail in one way.

The files in tests/recorded guard against unnoticed change. To renew them after a change that is
meant, run these tests with NEGOLOG_RECORD=1.
"""

import json
import os
from dataclasses import replace
from pathlib import Path
from random import Random
from runpy import run_path

import pytest

import negolog
from negolog import Move, NegologError, SpecError
from negolog.dialogue import check
from negolog.dialogue.registry import PROTOCOLS as REGISTERED

EXAMPLES = Path(__file__).parent.parent / "examples"
RECORDED = Path(__file__).parent / "recorded"


def negotiate(agents, **options):
    return negolog.negotiate(*agents, **options)


def argue(agents, **options):
    return negolog.argue(*agents, "guilty(sam)", **options)


SUPPLY_CHAIN = [f"supply_chain/{name}.lp" for name in ("buyer", "carrier", "supplier")]
PROTOCOLS = {
    "proposals": (negotiate, ["camera/seller.lp", "camera/buyer.lp"]),
    "reallocation": (negolog.reallocate, ["reallocation/fallbacks.lp"]),
    "inquiry": (negolog.inquire, ["inquiry/street.lp"]),
    "bargaining": (negolog.bargain, SUPPLY_CHAIN),
    "conflict": (negolog.validate_conflict, SUPPLY_CHAIN),
    "argue": (argue, ["debate/trial.lp"]),
    "majority": (negolog.convene, ["consortium/consortium.lp"]),
    "single-text": (
        run_path(EXAMPLES / "mediator/mediator.py")["mediate"],
        ["mediator/parties.lp"],
    ),
}
JUNK = [None, True, -1, 1e308, "", "x(", "<b>", [], [[]], ["a", 1], {}, {"a": {}}, {"goals": []}]


@pytest.fixture(scope="module", params=PROTOCOLS)
def game(request):
    start, files = PROTOCOLS[request.param]
    return start, negolog.load_agents(EXAMPLES / file for file in files)


@pytest.fixture(scope="module")
def dialogue(game):
    start, agents = game
    return start(agents)


@pytest.fixture
def saved(dialogue, tmp_path):
    dialogue.save(tmp_path / "saved.json")
    return tmp_path / "saved.json"


def test_every_protocol_is_covered():
    assert PROTOCOLS.keys() == REGISTERED.keys()


def test_it_ends_legally_and_the_same_way_each_time(game, dialogue):
    start, agents = game
    assert dialogue.outcome.status in ("agreed", "finished")
    assert dialogue.check() is None
    assert start(agents).moves == dialogue.moves


def test_a_transcript_loads_as_it_was_saved(dialogue, saved):
    loaded = negolog.load_dialogue(saved)
    assert loaded == dialogue.minutes()
    assert str(loaded) == str(dialogue.minutes())
    before = saved.read_bytes()
    loaded.save(saved)
    assert saved.read_bytes() == before


def test_the_minutes_hold_no_notes_and_no_file_names(saved):
    assert "notes" not in json.loads(saved.read_text())
    assert ".lp" not in saved.read_text()


def test_a_view_holds_only_what_its_party_took_part_in(dialogue, saved):
    for name in dialogue.parties:
        dialogue.save(saved, viewer=name)
        view = negolog.load_dialogue(saved)
        assert view.moves == tuple(move for move in dialogue.moves if move.involves(name))
        assert set(view.notes) == {name}
        assert len(view.notes[name]) == len(dialogue.notes.get(name, ()))
        assert str(view) == str(dialogue.seen_by(name))


def test_a_limit_is_its_own_outcome(game, dialogue, saved):
    start, agents = game
    short = start(agents, max_moves=2)
    assert (short.moves, short.outcome.status, short.agreed) == (dialogue.moves[:2], "limit", None)
    short.save(saved)
    assert negolog.load_dialogue(saved).outcome == short.minutes().outcome
    with pytest.raises(negolog.LimitError, match="`deal` is unknown"):
        _ = short.outcome.deal
    assert start(agents, max_moves=len(dialogue.moves)).outcome == dialogue.outcome


def test_a_repeated_name_is_refused(game):
    start, agents = game
    with pytest.raises(SpecError, match="two parties are named"):
        start([*agents[:-1], agents[0]])


def test_a_move_that_is_out_of_order_is_named(dialogue):
    for index, move in enumerate(dialogue.moves[:12]):
        for wrong in (
            replace(move, act="sing"),
            replace(move, thread="elsewhere"),
            replace(move, recipients=(move.sender,)),
            replace(move, recipients=()),
            Move("stranger", move.recipients, move.act, move.content, move.thread),
        ):
            outcome, objection = check(
                dialogue.rules, dialogue.parties, [*dialogue.moves[:index], wrong]
            )
            assert (outcome.status, objection.move) == ("unfinished", index), wrong


def test_a_damaged_transcript_loads_or_is_refused(saved):
    original, random, refused = saved.read_text(), Random(0), 0
    for _ in range(60):
        data = json.loads(original)
        data["moves"] = data["moves"][:30]
        holder, key = random.choice(list(places(data)))
        holder[key] = random.choice(JUNK)
        saved.write_text(json.dumps(data))
        try:
            assert str(negolog.load_dialogue(saved))
        except NegologError as error:
            assert error.path == str(saved)
            refused += 1
    assert refused > 10


def places(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places(value)


def test_a_truncated_or_newer_transcript_says_so(saved):
    text = saved.read_text()
    for damaged, message in [
        (text[: len(text) // 2], "cut short"),
        (json.dumps(json.loads(text) | {"version": 4}), "Upgrade negolog"),
    ]:
        saved.write_text(damaged)
        with pytest.raises(SpecError, match=message):
            negolog.load_dialogue(saved)


def test_the_recorded_dialogue_is_unchanged(dialogue):
    path = RECORDED / f"{dialogue.protocol}.json"
    if os.environ.get("NEGOLOG_RECORD"):
        dialogue.save(path)
    assert negolog.load_dialogue(path) == dialogue.minutes()


def test_a_protocol_from_outside_has_its_words_and_a_page(tmp_path):
    start, files = PROTOCOLS["single-text"]
    dialogue = start(negolog.load_agents(EXAMPLES / files[0]))
    # The landlord needs 850 and the tenant at most 950, so the third text passes.
    assert str(dialogue).splitlines()[-4:] == [
        "7. mediator to landlord and tenant: Who is for rent = 900?",
        "8. landlord to mediator: I accept it.",
        "9. tenant to mediator: I accept it.",
        "Agreed: all voted for text 3.",
    ]
    negolog.write_report(dialogue, tmp_path / "page.html")
    assert "Who is for rent = 900?" in (tmp_path / "page.html").read_text()


def test_a_name_is_registered_once():
    class Impostor(type(negolog.load_dialogue(RECORDED / "bargaining.json").rules)):
        pass

    with pytest.raises(NegologError, match="already"):
        negolog.register_protocol(Impostor)


@pytest.mark.parametrize("path", sorted(RECORDED.glob("released/*.json")), ids=lambda p: p.stem)
def test_a_transcript_from_a_release_opens_whole(path, tmp_path):
    loaded = negolog.load_dialogue(path)
    assert loaded.check() is None and loaded.agreed
    loaded.save(tmp_path / "again.json")
    before, after = (json.loads(one.read_text()) for one in (path, tmp_path / "again.json"))
    assert (after["version"], after["moves"]) == (1, before["moves"])
