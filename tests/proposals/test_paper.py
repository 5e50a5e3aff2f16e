"""The worked examples of Nguyen et al."""

import pytest

import negolog
from negolog import Move, Proposal
from negolog.dialogue import check
from negolog.protocols.proposals.rules import ProposalRules

A, B = ["productA", "qualityA", "makerC"], ["productB", "makerD", "qualityB"]

EXAMPLE_7 = [
    (Proposal("low_pr", A), "honest"),
    (Proposal("low_pr", "student", A), "unreliable"),
    (Proposal("low_pr", A, "-student"), "honest"),
    (Proposal("low_pr", "cash", B), "deceptive"),
    (Proposal("lowest_pr", B, "cash"), "honest"),
    (Proposal("lowest_pr", ["cash", "mail_list"], B), "deceptive"),
]
EXAMPLE_11 = [
    (Proposal("high_pr"), "honest"),
    (Proposal("low_pr", ["qualityB", "makerC", "productB"]), "honest"),
    (Proposal("low_pr", "cash", "-qualityB"), "honest"),
    (Proposal("low_pr", A), "honest"),
    (Proposal("low_pr", "cash"), "honest"),
    (Proposal("low_pr", A, "cash"), "honest"),
]


class Script(negolog.Strategy):
    def __init__(self, replies):
        self.replies = iter(replies)

    def open(self, seat):
        return next(self.replies)

    def respond(self, seat, offer):
        return next(self.replies, negolog.ACCEPT)


def played(first, second, trace):
    proposals = [proposal for proposal, _ in trace]
    scripts = {first.name: Script(proposals[::2]), second.name: Script(proposals[1::2])}
    return negolog.negotiate(first, second, strategies=scripts)


@pytest.mark.parametrize("number", [7, 11])
def test_examples_7_and_11_are_legal_traces(number, seller, buyer):
    trace, parties = (EXAMPLE_7, (buyer, seller)) if number == 7 else (EXAMPLE_11, (seller, buyer))
    dialogue = played(*parties, trace)
    assert dialogue.agreed
    assert dialogue.outcome.deal == trace[-1][0]
    assert dialogue.check() is None
    notes = sorted(note for notes in dialogue.notes.values() for note in notes)
    assert [note.content.get("honesty") for note in notes[:-1]] == [label for _, label in trace]
    assert notes[-1].content["verdict"] == {"kind": "acceptable", "needs_disinformation": True}


def test_example_7_has_the_sellers_bs_and_lie_and_the_buyers_bs(seller, buyer):
    findings = negolog.audit(played(buyer, seller, EXAMPLE_7), seller, buyer)
    assert [(finding.move, finding.literal, finding.kind) for finding in findings] == [
        (1, "qualityA", "bs"),
        (3, "qualityB", "lie"),
        (5, "qualityB", "lie"),
        (6, "mail_list", "bs"),
    ]
    shown = [reason.text for reason in findings[1].reasons]
    assert shown == ["productB.", "-qualityB :- productB.", "qualityB."]


def test_example_8_responses(seller, buyer):
    first = Proposal("low_pr", "cash", A)
    assert buyer.is_response(Proposal("lowest_pr", A, "cash"), first)
    second = Proposal("low_pr", ["productA", "makerC"])
    reply = Proposal("low_pr", "student", ["productA", "makerC"])
    assert seller.is_response(reply, second)
    assert reply in seller.responses(second)
    assert not seller.is_response(Proposal("lowest_pr", ["cash", "mail_list"]), second)
    assert buyer.is_response(Proposal("low_pr", A), Proposal("high_pr", [], A))


def test_example_9_has_three_belief_sets_and_one_most_preferred():
    agent = negolog.parse_agent(
        """declare pr: prefer(n1,n2). s. :- not p, not q.
           declare pa: n1: p :- not r. n2: q :- not r."""
    )
    common = {"s", "prefer(n1,n2)"}
    first, second, both = agent.belief_sets()
    assert (first.literals, first.abducibles) == (common | {"p"}, {"n1"})
    assert (second.literals, second.abducibles) == (common | {"q"}, {"n2"})
    assert (both.literals, both.abducibles) == (common | {"p", "q"}, {"n1", "n2"})
    assert list(agent.most_preferred()) == [first]
    assert agent.more_preferred(first, second)
    assert not agent.more_preferred(second, first)


def test_example_2_the_seller_most_prefers_the_high_price(seller):
    [best] = seller.most_preferred()
    assert best.abducibles == {"n1"}
    assert next(seller.proposals()) == Proposal("high_pr")


def test_section_4_4_updates_make_a_copy(seller):
    informed = seller.updated("hypotheses", remove="student").updated("pr", add="student")
    assert informed.acceptable(Proposal("low_pr"))
    assert seller.negotiable(Proposal("low_pr"))
    assert seller.updated("pr", remove="makerC:-productA").negotiable(Proposal("high_pr", "makerC"))


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (Move("a", ("b",), "propose", Proposal("g")), "b's turn"),
        (Move("b", ("a",), "accept", Proposal("other")), "only the proposal on the table"),
        (Move("b", ("a",), "shrug"), "not one of"),
        (Move("b", ("c",), "reject"), "not a party"),
        (Move("b", ("a",), "propose"), "no proposal"),
    ],
)
def test_an_illegal_move_is_named(move, reason):
    opening = Move("a", ("b",), "propose", Proposal("g"))
    outcome, objection = check(ProposalRules(), ["a", "b"], [opening, move])
    assert (outcome.status, objection.move) == ("unfinished", 1)
    assert reason in objection.reason
