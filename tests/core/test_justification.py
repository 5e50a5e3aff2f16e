"""One tree stands behind every "why", and an author's phrases reach all of them."""

import negolog
from negolog import Move, Proposal
from negolog.protocols.proposals.rules import ProposalRules

PHRASE = 'declare phrases: wet: "the street is wet". '


def claims(tree):
    return {(node.claim, node.status) for node in tree.nodes()}


def test_a_verdict_on_a_proposal():
    agent = negolog.parse_agent(
        PHRASE + "declare pr: wet. declare pa: go :- wet. declare goal: go."
    )
    tree = agent.explain(Proposal("go")).justification
    assert {("go", "acceptable"), ("go", "derived"), ("wet", "derived")} <= claims(tree)
    assert "the street is wet: derived" in str(tree)


def test_a_verdict_on_an_offer():
    agent = negolog.parse_agent("declare issues: fee : integer 0..9, up, limit 5.")
    why = agent.explain({"fee": 1})
    assert claims(why.justification) == {("fee = 1", "negotiable"), ("fee", "limit")}
    assert why.reasons == why.justification.reasons != ()


def test_a_finding():
    goal = "declare pa: go. declare goal: go. "
    told = Move("liar", ("other",), "propose", Proposal("go", [], ["wet"]))
    liar = negolog.parse_agent(goal + PHRASE + "declare pr: -wet. declare lying: wet.", "liar")
    talks = negolog.Dialogue(ProposalRules(), ("liar", "other"), (told,), negolog.Outcome("limit"))
    (finding,) = negolog.audit(talks, liar)
    assert ("wet", "lie") in claims(finding.justification)
    assert "wet (the street is wet)" in str(finding)


def test_a_derivation():
    knower = negolog.parse_agent("declare evidence: wet:t.", "knower")
    asker = negolog.parse_agent(PHRASE + "declare desires: wet:t.", "asker")
    why = negolog.inquire([asker, knower]).outcome.why("asker", "wet")
    assert claims(why.justification) == {
        ("wet : t", status) for status in ("believed", "told", "fact")
    }
    assert "(the street is wet)" in str(why)


def test_a_dispute_is_a_tree_of_attacks():
    framework = negolog.Framework.from_attacks(["a", "b", "c"], [("b", "a"), ("c", "b")])
    tree = framework.explain("a").justification
    assert [(node.claim, node.status) for node in tree.nodes() if node.about] == [
        ("c", "accepted"),
        ("b", "defeated"),
        ("a", "accepted"),
    ]
