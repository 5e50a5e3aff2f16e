"""Agents that ask witnesses before they believe a claim."""

import json
from functools import partial

import pytest

import negolog
from negolog import LimitError, Proposal, SpecError
from negolog.protocols.inquiry import doubt
from negolog.protocols.inquiry.doubt import Doubter
from negolog.protocols.proposals.conscious import STRATEGIES
from negolog.report.wording.inquiry import doubt_words

LYING = {"seller": "opportunist"}


class Boastful(negolog.Strategy):
    """Opens with its lie, before anyone has asked."""

    def open(self, seat):
        return Proposal(["productB"], ["cash"], ["qualityB"])

    def respond(self, seat, offer):
        return STRATEGIES["opportunist"].respond(seat, offer)


@pytest.fixture
def folder(examples):
    return examples / "doubt"


@pytest.fixture
def load(folder):
    return lambda name: negolog.load_agent(folder / f"{name}.lp")


def doubter(doubt, own="", **witnesses):
    agent = negolog.parse_agent(f"declare doubt: {doubt} declare evidence: {own}")
    others = [negolog.parse_agent(f"declare evidence: {t}", name) for name, t in witnesses.items()]
    return Doubter(agent, others)


def inquiries(dialogue):
    return [one for note in dialogue.notes["buyer"] for one in note.content.get("inquiries", ())]


@pytest.mark.parametrize(
    ("wanted", "evidence", "admitted"),
    [
        ("", "t", "safe"),
        ("", "0.9~0", None),
        (": 0.7", "0.7~0.69", "safe"),
        (": 0.7", "0.69~0", None),
        (": 0.7", "0.2~0.7", "-safe"),
        (": 0.7", "i", None),
        (": 0.7", "u", None),
        (": 0.9~0.1", "0.8~0.1", "-safe"),
        (": t", "t", "safe"),
        (": t", "1~0.01", None),
        (": t", "0~0.01", "-safe"),
        (": 0", "u", None),
    ],
)
def test_a_side_is_admitted_if_it_alone_has_the_evidence_wanted(wanted, evidence, admitted):
    weigher = doubter(f"safe {wanted}.", lab=f"safe : {evidence}.")
    assert weigher.weigh("safe")[0] == weigher.weigh("-safe")[0] == admitted


def test_a_doubt_on_a_predicate_gives_way_to_one_on_an_atom():
    weigher = doubter("good/1 : 0.5. good(b) : 0.9.", lab="good(a) : 0.6~0. good(b) : 0.6~0.")
    assert [weigher.weigh(claim)[0] for claim in ("good(a)", "good(b)")] == ["good(a)", None]
    assert weigher.doubts("-good(c)")
    assert not any(map(weigher.doubts, ["good", "good(a,b)", "cheap(a)"]))


def test_only_the_named_witnesses_are_asked():
    witnesses = {"lab": "safe : t.", "rival": "safe : f."}
    assert doubter("safe ask lab.", **witnesses).weigh("safe")[0] == "safe"
    assert doubter("safe.", **witnesses).weigh("safe")[0] is None


def test_the_agents_own_evidence_and_rules_count():
    assert doubter("safe.", own="safe : f.").weigh("safe")[0] == "-safe"
    weigher = doubter("safe.", own="safe : t :- tested : t.", lab="tested : t.")
    assert weigher.weigh("safe")[0] == "safe"


def test_what_witnesses_say_to_each_other_is_not_in_the_note():
    weigher = doubter(
        "safe. declare expertise:", lab="safe : t :- secret : t.", maker="secret : t."
    )
    admitted, note = weigher.weigh("safe")
    assert admitted == "safe" and "secret" not in json.dumps(note)
    assert {move["thread"] for move in note["inquiry"]["moves"]} == {"doubt"}


def test_a_witness_does_not_pursue_its_own_desires():
    weigher = doubter("safe.", own="budget : t.", lab="safe : t. declare desires: budget : t.")
    assert "budget" not in json.dumps(weigher.weigh("safe")[1])


def test_an_inquiry_that_is_cut_short_is_not_taken_for_an_answer(monkeypatch):
    monkeypatch.setattr(doubt, "hold_inquiry", partial(doubt.hold_inquiry, max_moves=1))
    lab = negolog.parse_agent("declare evidence: p0 : t.", "lab")
    with pytest.raises(LimitError, match="cut short"):
        Doubter(negolog.parse_agent("declare doubt: p0."), [lab]).weigh("p0")


@pytest.mark.parametrize("seller_opens", [False, True])
def test_the_trusting_buyer_buys_b_and_the_careful_one_a(load, seller_opens):
    for buyer, bought in (("trusting", "productB"), ("careful", "productA")):
        parties = [load(buyer), load("seller")][:: -1 if seller_opens else 1]
        dialogue = negolog.negotiate(*parties, witnesses=[load("reviewer")], strategies=LYING)
        assert dialogue.outcome.deal.goals == {bought}
        lies = [f.literal for f in negolog.audit(dialogue, load("seller")) if f.kind == "lie"]
        assert lies == ["qualityB"] * (buyer == "trusting")


def test_a_lie_that_is_heard_and_denied_leads_to_a_counter_proposal(load):
    def talks(buyer):
        strategies, witnesses = {"seller": Boastful}, [load("reviewer")]
        return negolog.negotiate(load("seller"), buyer, witnesses=witnesses, strategies=strategies)

    assert talks(load("trusting")).outcome.deal.goals == {"productB"}
    dialogue = talks(load("careful"))
    assert (dialogue.moves[1].act, dialogue.moves[1].content.goals) == ("propose", {"productA"})
    assert dialogue.outcome.deal.goals == {"productA"}
    assert list(map(doubt_words, inquiries(dialogue))) == [
        "I doubted qualityB and asked reviewer: qualityB is both, leaning to false (0.3~0.8). "
        "I admit its denial, -qualityB.",
        "I doubted qualityA and asked reviewer: qualityA is maybe true (0.9~0). I admit the claim.",
    ]


@pytest.mark.parametrize("strategy", ["opportunist", Boastful])
@pytest.mark.parametrize(
    ("evidence", "bought"),
    [("qualityB : t.", {"productB"}), ("qualityA : t. qualityB : i.", {"productA"}), ("", None)],
)
def test_a_deal_rests_only_on_what_the_witness_bears_out(load, strategy, evidence, bought):
    reviewer = negolog.parse_agent(f"declare evidence: {evidence}", "reviewer")
    dialogue = negolog.negotiate(
        load("seller"), load("careful"), witnesses=[reviewer], strategies={"seller": strategy}
    )
    assert dialogue.agreed is bool(bought)
    assert (dialogue.outcome.deal and dialogue.outcome.deal.goals) == bought


def test_the_seller_and_the_minutes_never_see_the_inquiry(load, tmp_path):
    def saved(reviewer):
        dialogue = negolog.negotiate(
            load("seller"), load("careful"), witnesses=[reviewer], strategies={"seller": Boastful}
        )
        texts = {}
        for viewer in (None, "seller", "buyer"):
            dialogue.save(tmp_path / "talks.json", viewer)
            texts[viewer] = (tmp_path / "talks.json").read_text()
        return texts

    first = saved(load("reviewer"))
    second = saved(load("reviewer").updated("evidence", add="qualityB : f."))
    for viewer in (None, "seller"):
        assert first[viewer] == second[viewer] and "reviewer" not in first[viewer]
    assert first["buyer"] != second["buyer"] and "reviewer" in first["buyer"]


def test_the_command_takes_witnesses(cli, folder):
    specs = [folder / "careful.lp", folder / "seller.lp", "--strategy", "seller=opportunist"]
    result = cli("negotiate", *specs, "--witness", folder / "reviewer.lp")
    assert result.stdout.endswith("Agreed on productA.\n")
    result = cli("negotiate", *specs)
    assert result.exit_code == 2
    assert f"{folder / 'careful.lp'}:15: `reviewer` is not among the witnesses" in result.stderr


def test_a_missing_witness_is_refused_though_the_claim_never_comes_up(load):
    quitting = dict.fromkeys(["seller", "buyer"], lambda situation: "reject")
    with pytest.raises(SpecError, match="`reviewer` is not among the witnesses"):
        negolog.negotiate(load("seller"), load("careful"), strategies=quitting)


def test_a_misspelt_witness_gets_its_line():
    with pytest.raises(SpecError, match=r"<agent>:2: `lap` is not among .* Did you mean `lab`"):
        doubter("safe ask press,\nlap.", lab="", press="")


def test_a_witness_with_no_evidence_section_is_refused(load):
    with pytest.raises(SpecError, match="`reviewer` has nothing to tell"):
        Doubter(load("careful"), [load("seller").renamed("reviewer")])


@pytest.mark.parametrize("doubt", ["qualty(p1)", "quality(p2)", "quality", "quality/2"])
def test_a_mistyped_doubt_does_not_leave_the_claim_trusted(doubt):
    with pytest.raises(SpecError, match=r":2: .* would never apply. Did you mean `quality"):
        negolog.parse_agent(f"declare hypotheses: quality(p1).\ndeclare doubt: {doubt}.")


def test_a_doubt_may_name_a_hypothesis_held_for_one_partner():
    text = "declare pr: cash. declare hypotheses for seller: safe. declare doubt: safe."
    assert negolog.parse_agent(text).towards("seller").evidence.doubt_on("-safe").subject == "safe"


def test_forgetting_the_witnesses_is_not_taken_for_no_deal(load):
    buyer = load("trusting").updated("doubt", add=["qualityA", "qualityB"])
    with pytest.raises(SpecError, match="doubts `qualityA`, but has nobody to ask"):
        negolog.negotiate(buyer, load("seller"))
    alone = buyer.updated("evidence", add="qualityA : t")
    assert negolog.negotiate(alone, load("seller")).outcome.deal.goals == {"productA"}


@pytest.mark.parametrize("more", ["", "declare doubt for seller: qualityA : 0.7."])
def test_such_a_doubt_does_not_stop_talks_with_another_partner(folder, load, more):
    text = (folder / "trusting.lp").read_text(encoding="utf-8")
    text += f"""declare hypotheses for rival: safe.  declare pr for seller: regular.
                declare doubt: safe.  {more}"""
    buyer = negolog.parse_agent(text)
    dialogue = negolog.negotiate(buyer, load("seller"), witnesses=[load("reviewer")])
    assert dialogue.agreed
