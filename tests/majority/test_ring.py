import json
from dataclasses import replace
from random import Random

import pytest

from negolog import NegologError, SpecError, load_dialogue
from negolog.dialogue import Move, check
from negolog.protocols.majority import Chair, MajorityRules, Warned, opposing_rate
from negolog.protocols.majority.chair import Warn
from tests.majority import oracle
from tests.majority.scripted import by_chance, play, seated


def opposing(rounds_by_pair):
    """A script in which `"ab": [1, 2]` has a oppose b in rounds 1 and 2. All else is proposals."""
    return lambda name, partner, round, _: (
        "oppose" if round in rounds_by_pair.get(name + partner, ()) else "propose"
    )


def warnings(dialogue):
    return [(w.player, w.round, w.case, w.expelled) for w in dialogue.outcome.warnings]


def test_two_opposers_for_four_turns_warn_on_the_third_and_expel_on_the_fourth():
    dialogue = play("abc", opposing({"ac": [1, 2, 3, 4], "bc": [1, 2, 3, 4]}))
    assert dialogue.outcome.warnings == (
        Warned("c", 3, 1, ("a", "b")),
        Warned("c", 4, 1, ("a", "b"), expelled=True),
    )
    assert dialogue.outcome.expelled == ("c",)
    assert dialogue.outcome.unsettled == (("a", "b"),)


def test_losing_an_opposer_on_the_fourth_turn_leaves_one_warning():
    dialogue = play("abc", opposing({"ac": [1, 2, 3, 4], "bc": [1, 2, 3]}))
    assert warnings(dialogue) == [("c", 3, 1, False)]


def test_a_last_partner_alone_cannot_have_a_player_expelled():
    def script(name, partner, round, _):
        return "accept" if name == "b" else "oppose" if name + partner == "ac" else "propose"

    dialogue = play("abc", script, rounds=6)
    assert warnings(dialogue) == [("c", round, 1, False) for round in (3, 4, 5, 6)]


def test_a_lone_opposer_is_warned_on_its_next_turn_and_expelled_if_it_goes_on():
    dialogue = play("abcde", opposing({"ab": range(1, 21)}))
    assert warnings(dialogue) == [("a", 4, 2, False), ("a", 5, 2, True)]
    assert dialogue.outcome.warnings[0].partners == ("b",)


def test_pausing_is_no_escape_and_a_warning_resets_nothing():
    dialogue = play("abcde", opposing({"ab": [1, 3, 6, 9]}))
    assert warnings(dialogue) == [("a", 7, 2, False), ("a", 10, 2, False)]


def test_one_supported_occasion_among_the_last_three_saves_the_opposer():
    assert not warnings(play("abcde", opposing({"ac": [1, 2, 3, 4, 5], "bc": [3]})))


def coalitions(*sides):
    """Pairs within a side agree at once, and all other pairs oppose for ever."""
    return lambda name, partner, round, _: (
        "accept" if any(name in side and partner in side for side in sides) else "oppose"
    )


def test_the_smaller_coalition_of_figure_2_is_the_one_that_is_warned():
    outcome = play("12345", coalitions("123", "45")).outcome
    assert {warning.player for warning in outcome.warnings} == {"4", "5"}
    assert outcome.groups[0] == frozenset("123")


def test_equal_coalitions_end_in_stalemate_and_keep_their_groups():
    chair = Chair(rate=0.9)  # Two opposers are then too few for a warning of case 1.
    outcome = play("1234", coalitions("12", "34"), chair=None).outcome
    assert (outcome.status, outcome.detail, outcome.rounds) == ("no deal", "stalemate", 4)
    assert outcome.groups == (frozenset("12"), frozenset("34"))
    assert play("1234", by_chance(oppose=1), chair=chair).outcome.detail == "stalemate"


def test_unequal_coalitions_are_no_stalemate_and_the_stop_can_be_turned_off():
    for dialogue in (
        play("12345", coalitions("123", "45"), chair=None, rounds=9),
        play("1234", coalitions("12", "34"), chair=None, rounds=9, stalemate=False),
    ):
        assert (dialogue.outcome.detail, dialogue.outcome.rounds) == (
            "the round limit was reached",
            9,
        )


def test_a_quitter_loses_its_open_pairs_and_its_groups_but_its_deal_is_on_record():
    def script(name, partner, round, _):
        return "reject" if name + partner == "ac" else "accept"

    dialogue = play("abcd", script)
    assert dialogue.outcome.quit == ("a",)
    assert dialogue.outcome.groups == (frozenset("bcd"),)
    assert dialogue.outcome.terms("a", "b") == {"from": "b"}
    assert dialogue.outcome.terms("a", "c") is None
    assert dialogue.agreed is False


def test_only_a_group_of_all_is_a_global_agreement():
    dialogue = play("abcd", by_chance(oppose=0, accept=1))
    assert dialogue.agreed and dialogue.outcome.groups == (frozenset("abcd"),)
    assert [move.act for move in dialogue.moves] == ["cfp"] * 12 + ["accept"] * 6


def random_run(seed):
    random = Random(seed)
    names = "abcdef"[: random.randint(3, 6)]
    method = random.choice(["exact", "exact", "chebyshev"])
    chair = Chair(method, random.choice([0.2, 0.3, 0.5]), 0.3, random.randint(1, 3))
    script = by_chance(random.uniform(0.2, 0.85), random.uniform(0, 0.12), 0.003)
    players = seated(names, script)
    return play(names, script, seed, players, chair=chair, rounds=10), players


@pytest.mark.parametrize("seed", range(150))
def test_the_chair_rules_as_the_definitions_say(seed):
    dialogue, players = random_run(seed)
    moves, expected = dialogue.moves, []
    for start, player, cases, expelled in oracle.rulings(players, moves, dialogue.rules.chair):
        due = [("warn", player, case) for case in sorted(cases)] + [("expel", player)] * expelled
        expected += enumerate(due, start)
    assert expected == [
        (n, ("warn", *m.recipients, m.content.case) if m.act == "warn" else ("expel", m.content))
        for n, m in enumerate(moves)
        if m.sender == "chair"
    ]


@pytest.mark.parametrize("seed", range(100))
def test_every_run_ends_with_the_true_groups_and_private_threads(seed):
    dialogue, players = random_run(seed)
    outcome, end = dialogue.outcome, oracle.Minutes(players, dialogue.moves)
    assert outcome.status in ("agreed", "no deal") and outcome.rounds <= 10
    assert set(outcome.groups) == oracle.groups(end.players, end.edges)
    assert not any(group & {*outcome.expelled, *outcome.quit} for group in outcome.groups)
    assert check(dialogue.rules, dialogue.parties, dialogue.moves) == (outcome, None)
    for name, player in players.items():
        assert tuple(player.heard) == dialogue.seen_by(name).moves
        for move in player.heard:
            assert name in move.thread.split("/") or move.act in ("reject", "expel")


def test_too_many_cliques_is_a_limit_and_not_no_deal():
    def script(name, partner, round, _):
        return "propose" if name[0] == partner[0] else "accept"

    names = [triple + place for triple in "abc" for place in "123"]
    assert len(play(names, script, rounds=2, max_cliques=27).outcome.groups) == 27
    dialogue = play(names, script, rounds=2, max_cliques=26)
    assert dialogue.agreed is None and "--max-cliques" in dialogue.outcome.detail


def test_no_clique_is_sought_until_algorithm_1_needs_one(monkeypatch):
    monkeypatch.setattr("negolog.protocols.majority.pairs.Values", None)
    one_sided = opposing({"ae": range(9), "be": range(9), "ca": range(9), "ac": range(9)})
    assert "e" in play("abcde", one_sided).outcome.expelled


WARNED = {"ac": [1, 2, 3, 4], "bc": [1, 2, 3, 4]}


@pytest.mark.parametrize(
    ("index", "change", "reason"),
    [
        (0, {"act": "propose"}, "only cfp"),
        (0, {"sender": "b"}, "a's turn"),
        (0, {"recipients": ("b", "c")}, "address b alone"),
        (0, {"thread": "a/c"}, "on the thread a/b"),
        (0, {"content": {"price": float("nan")}}, "finite number"),
        (6, {"act": "cfp"}, "only propose, accept, oppose"),
        (6, {"act": "accept", "content": {"from": "a"}}, "offer of b's"),
        (6, {"act": "reject", "content": None}, "all other players"),
        (7, {"content": {"from": "a"}}, "no content"),
        (8, {"sender": "chair", "act": "warn", "content": Warn(1, ())}, "nothing to say"),
        (22, {"content": Warn(2, ("a", "b"))}, "must now warn c"),
        (22, {"sender": "c", "act": "oppose"}, "must now warn c"),
    ],
)
def test_an_illegal_move_is_found(index, change, reason):
    dialogue = play("abc", opposing(WARNED))
    moves = list(dialogue.moves)
    moves[index] = replace(moves[index], **change)
    objection = replace(dialogue, moves=tuple(moves)).check()
    assert objection.move == index and reason in objection.reason


def test_an_oppose_leaves_the_offer_standing_and_a_withdrawal_does_not():
    opening = play("abc", by_chance(oppose=0), chair=None).moves[:6]
    rest = [
        Move("a", ("c",), "oppose", None, "a/c"),
        Move("b", ("a",), "accept", {"from": "a"}, "a/b"),
    ]
    for act, legal in [("oppose", True), ("propose", False)]:
        moves = [*opening, Move("a", ("b",), act, None, "a/b"), *rest]
        assert (check(MajorityRules(chair=None), "abc", moves)[1] is None) == legal


def test_a_transcript_loads_as_it_was_saved(tmp_path):
    dialogue = play("abc", opposing(WARNED), chair=Chair("exact", 0.25, 0.2, 2), rounds=7)
    dialogue.save(tmp_path / "ring.json")
    loaded = load_dialogue(tmp_path / "ring.json")
    assert (loaded, loaded.rules) == (dialogue, dialogue.rules)
    assert loaded.outcome.expelled == ("c",)


@pytest.mark.parametrize(
    "damage",
    [
        {"settings": {"chair": {"rate": 2}}},
        {"settings": {"chair": {"method": []}}},
        {"settings": {"chair": 3}},
        {"settings": {"rounds": "many"}},
        {"parties": ["a", "b", "chair"]},
        {"parties": ["a", "b", "c"]},
        {
            "moves": [
                {"sender": "chair", "recipients": ["a"], "act": "warn", "content": {"case": 3}}
            ]
        },
        {"moves": [{"sender": "a", "recipients": ["b"], "act": "accept"}]},
    ],
)
def test_a_damaged_transcript_is_refused(tmp_path, damage):
    path = tmp_path / "ring.json"
    play("abc", opposing(WARNED)).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(SpecError):
        load_dialogue(path)


def test_the_rate_of_opposing_is_counted_over_turns_that_left_a_pair_open():
    first = play("abc", opposing({"ab": [1, 2], "ca": [2]}), rounds=2)
    second = play("abc", opposing({"bc": [1]}), rounds=1)
    assert opposing_rate(first) == 3 / 12
    assert opposing_rate([first, second, play("abc", by_chance(0, accept=1))]) == 4 / 18


def test_the_rate_cannot_be_estimated_without_an_oppose():
    with pytest.raises(NegologError, match="0 `oppose` and 6 `propose`"):
        opposing_rate([play("abc", opposing({}), rounds=1)])
