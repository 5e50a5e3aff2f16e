from dataclasses import replace

import pytest

from negolog import NegologError, load_dialogue, parse_agent
from negolog.dialogue import check
from negolog.protocols.bargaining import potential_conflicts, validate_conflict


def driver(name, dock, more=""):
    return parse_agent(f"declare aims: use({dock}). declare plans: use(D). {more}", name)


def yard(carls_dock=1, room=2):
    """Ann thinks that three lorries are heading for one dock."""
    ann = f"""declare beliefs: room(1, {room}).
    declare acquaintances: intends(bob, use(1)). intends(carl, use(1)). wants(bob, rest).
    declare conflicts:
    :- intend(use(D)), intends(A, use(D)), intends(B, use(D)), wants(A, rest), A != B,
       room(D, N), N < 3."""
    return [driver("bob", 1), driver("ann", 1, ann), driver("carl", carls_dock)]


def test_an_axiom_joins_intentions_and_conditions():
    [(name, conflict)] = potential_conflicts(yard())
    assert (name, conflict.own, conflict.axiom.line) == ("ann", "use(1)", 4)
    assert conflict.others == (("bob", "use(1)"), ("carl", "use(1)"))
    assert potential_conflicts(yard(room=3)) == []
    assert potential_conflicts(yard()[:2]) == []


@pytest.mark.parametrize(("dock", "answer", "valid"), [(1, "confirm", True), (2, "deny", False)])
def test_validation_takes_six_messages_for_each_other_party(dock, answer, valid, tmp_path):
    dialogue = validate_conflict(yard(dock))
    before, after = ["inform", "acknowledge", "request"], ["declare", "acknowledge"]
    expected = (
        [a for a in before for _ in "12"] + ["confirm", answer] + [a for a in after for _ in "12"]
    )
    assert [move.act for move in dialogue.moves] == expected
    assert dialogue.outcome.valid is valid
    assert ("my use(1) conflicts with bob's use(1) and carl's use(1)" in str(dialogue)) is valid
    dialogue.save(tmp_path / "conflict.json")
    assert load_dialogue(tmp_path / "conflict.json") == dialogue


def test_silence_ends_the_conversation_unvalidated():
    dialogue = validate_conflict(yard(), silent=["carl"])
    assert [move.act for move in dialogue.moves] == ["inform", "inform", "acknowledge"]
    assert dialogue.outcome.valid is None
    assert str(dialogue.outcome) == "The conflict is not validated: carl did not answer."
    whole = validate_conflict(yard())
    assert check(whole.rules, whole.parties, whole.moves[:6])[0].detail == "bob did not answer"


def test_a_conflict_that_was_denied_cannot_be_declared():
    dialogue = validate_conflict(yard())
    moves = [*dialogue.moves]
    moves[7] = replace(moves[7], act="deny")
    assert check(dialogue.rules, dialogue.parties, moves)[1].move == 8


def test_there_must_be_a_conflict_to_validate():
    with pytest.raises(NegologError, match="no agent sees a conflict"):
        validate_conflict(yard(room=3))
    with pytest.raises(NegologError, match="see only 1"):
        validate_conflict(yard(), index=1)
