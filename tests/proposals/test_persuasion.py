"""Disputed claims, retraction and "why", in `negotiate` and in conversations."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

import negolog
from negolog import Move, Proposal, parse_agent
from negolog.cli.group import group
from negolog.dialogue import check
from negolog.dialogue.saving import document
from negolog.logic.grounds import Grounds
from negolog.protocols.argue import Statements
from negolog.protocols.bilateral import Memory
from negolog.protocols.proposals import STRATEGIES
from negolog.protocols.proposals.persuasion import Proposer, RevisingSeat
from tests.proposals.oracle import Oracle, forbids
from tests.proposals.randomness import blueprint, disputing_pair, literals, told

EXAMPLES = Path(__file__).parents[2] / "examples"
INSURANCE = [EXAMPLES / f"insurance/{name}.lp" for name in ("claimant", "insurer", "police")]
CLAIMANT, INSURER, POLICE = (path.read_text() for path in INSURANCE)
TRUSTING = INSURER.replace("declare doubt:", "%")
ON_GOALS = TRUSTING[: TRUSTING.index("declare issues")]

SCEPTIC = """
declare pr: -good_b.
declare pa: n1: buy :- good_a. n2: buy :- good_b.
declare hypotheses: good_a. good_b.
declare goal: buy.
"""


def claim(insurer=INSURER, police=POLICE, **options):
    parties = parse_agent(CLAIMANT, "claimant"), parse_agent(insurer, "insurer")
    return negolog.negotiate(*parties, witnesses=[parse_agent(police, "police")], **options)


def script(*replies):
    waiting = list(replies)
    return lambda situation: waiting.pop(0) if waiting else "reject"


# Disputed claims.


def test_example_1_plays_through_with_a_buyer_who_knows_that_b_is_poor():
    """The buyer of the paper's story would take B, poor as it is, at the lowest price."""
    seller = negolog.load_agent(EXAMPLES / "camera/seller.lp")
    buyer = negolog.load_agent(EXAMPLES / "camera/buyer.lp").updated(
        "pr", add=["-qualityB :- productB", "purchase :- productB, lowest_pr"]
    )
    offers = script(
        Proposal("low_pr", "student", ["productA", "makerC", "qualityA"]),
        Proposal("low_pr", "cash", ["productB", "makerD", "qualityB"]),
        *[Proposal("lowest_pr", ["cash", "mail_list"], ["productB", "makerD"])] * 2,
    )
    verdicts = []

    def buying(situation):
        if situation.offer is None:
            return Proposal("lowest_pr", ["productA", "makerC", "qualityA"])
        verdicts.append(situation.seat.classify(situation.offer).kind)
        if len(verdicts) == 1:
            return next(situation.seat.responses(situation.offer))
        return STRATEGIES["last-resort"](situation)

    dialogue = negolog.negotiate(buyer, seller, strategies={"seller": offers, "buyer": buying})
    assert verdicts == ["negotiable", "rejectable", "acceptable", "acceptable"]
    assert "-student" in dialogue.moves[2].content.conditions
    assert "-qualityB" in dialogue.moves[4].content.conditions
    assert dialogue.outcome.deal.goals == {"lowest_pr"}
    found = [(f.speaker, f.literal, f.kind) for f in negolog.audit(dialogue, seller, buyer)]
    assert found == [
        ("seller", "qualityA", "bs"),
        ("seller", "qualityB", "lie"),
        ("buyer", "mail_list", "bs"),
    ]


@pytest.mark.parametrize("public", ["", "declare public: cash."])
def test_a_disputed_claim_is_rejected_denied_if_public_and_then_forgotten(public):
    buyer = parse_agent(SCEPTIC + public, "buyer")
    seller = parse_agent(
        "declare pr: good_a. good_b. declare pa: buy. declare goal: buy.", "seller"
    )
    assert negolog.find_deal(buyer, seller).heard["buyer"] == {"good_a"}
    assert negolog.negotiate(buyer, seller).agreed and negolog.negotiate(seller, buyer).agreed
    talk = buyer.conversation("seller")
    answer = talk.receive(Proposal("buy", [], ["good_a", "good_b"]))
    assert (answer.act, answer.offer.conditions) == ("propose", set() if public else {"-good_b"})
    for one in (buyer.resume(talk.dumps()), talk):
        assert one.receive(Proposal("buy")).act == "accept"


@pytest.mark.parametrize("rule", [":- good_b.", "-good_b :- not tested.", "{ -good_b } = 1."])
def test_a_claim_that_no_definite_rule_denies_is_believed(rule):
    talk = parse_agent(SCEPTIC.replace("-good_b.", rule), "buyer").conversation("seller")
    assert talk.receive(Proposal("buy", [], ["good_a", "good_b"])).act == "reject"


def test_a_disputed_claim_is_set_aside_in_a_bargain_over_terms():
    rules = "declare issues: price : integer 0..100, down. declare rules: :- deal(price,P), P > 60."
    talk = parse_agent("declare pr: -new. declare hypotheses: new." + rules).conversation("seller")
    answer = talk.receive(Proposal(terms={"price": 0}, conditions="new"))
    assert (answer.act, answer.offer.conditions) == ("propose", {"-new"})
    assert talk.receive({"price": 0}).act == "accept"


def test_disputed_claims_agree_with_their_definition():
    found = 0
    for seed in range(40):
        random = Random(seed)
        agent, atoms = blueprint(random, honest=True), ["b1", "b2", "b3", "b4", "a1", "d"]
        for _ in range(3):
            body = [random.choice([*agent.hypotheses, "d", "base", "not e"]) for _ in range(2)]
            agent.pr.append(([random.choice(["", "-", "-"]) + random.choice(atoms)], body))
        if not (oracle := Oracle(agent)).is_valid():
            continue
        certainties = parse_agent(agent.text()).knowledge.certainties
        for claims in (literals(random, atoms, 5) for _ in range(10)):
            assert certainties.remembered(frozenset(), claims) == oracle.undisputed(claims)
            found += claims != oracle.undisputed(claims)
    assert found > 40


def test_no_forbidden_deal_is_signed_among_disputes():
    deals = 0
    for seed in range(60):
        a, b = map(Oracle, blueprints := disputing_pair(seed))
        if a.is_valid() and b.is_valid():
            agents = [parse_agent(one.text(), one.name) for one in blueprints]
            dialogue = negolog.negotiate(*agents, max_moves=100)
            assert dialogue.agreed is not None and negolog.audit(dialogue, *agents) == []
            if deal := dialogue.outcome.deal:
                heard, deals = told(dialogue), deals + 1
                assert not forbids(a, b, deal.goals, heard)
                assert not forbids(b, a, deal.goals, heard[::-1])
    assert deals > 10


# Why, and retraction.


def test_an_insurer_is_asked_why_checks_the_exception_and_retracts(tmp_path):
    dialogue = claim()
    asides = [(m.sender, m.act, m.content) for m in dialogue.moves[2:6] if m.act != "because"]
    assert asides == [
        ("claimant", "why", "-covered"),
        ("claimant", "state", ("lock_cut",)),
        ("insurer", "retract", ("-covered",)),
    ]
    assert dialogue.moves[3].content.argument.contraries == (("careless", "break_in"),)
    assert dialogue.outcome.deal.goals == {"payout"}
    agents = negolog.load_agents(INSURANCE[:2])
    assert negolog.audit(dialogue) == negolog.audit(dialogue, *agents) == []
    dialogue.save(tmp_path / "claim.json")
    assert negolog.load_dialogue(tmp_path / "claim.json") == dialogue.minutes()
    negolog.write_report(dialogue, tmp_path / "claim.html", agents)
    page = (tmp_path / "claim.html").read_text()
    assert "It retracts" in page and "unsupported" not in page


@pytest.mark.parametrize("is_abroad", [False, True])
@pytest.mark.parametrize(
    "default",
    [
        "pr: covered :- not abroad.",
        "arguments: covered :- normal. assumption(normal). contrary(normal, abroad).",
    ],
)
@pytest.mark.parametrize("opposite", ["", "gift :- -covered."])
def test_no_deal_is_signed_on_a_default_that_the_other_side_defeats(default, is_abroad, opposite):
    buyer = parse_agent(
        f"declare pr: {'abroad.' * is_abroad} declare pa: sale :- covered. {opposite}\n"
        "declare hypotheses: covered. declare goal: sale. gift.",
        "buyer",
    )
    seller = parse_agent(
        f"declare {default} declare pa: sale. declare hypotheses: abroad. declare goal: sale.",
        "seller",
    )
    assert (negolog.find_deal(buyer, seller) is None) == is_abroad
    for parties in ((buyer, seller), (seller, buyer)):
        assert negolog.negotiate(*parties).agreed != is_abroad


@pytest.mark.parametrize("fact", ["lock_cut", "flooded"])
def test_no_deal_is_signed_on_a_defeated_denial_whether_its_exception_is_public_or_not(fact):
    text = ON_GOALS.replace("n2: payout :- covered.", "")
    more = "declare arguments: contrary(careless, flooded). declare hypotheses: flooded."
    insurer = parse_agent(text + more, "insurer")
    claimant = parse_agent(
        f"declare pr: {fact}. declare pa: payout :- covered. voucher :- -covered.\n"
        "declare hypotheses: covered. declare goal: payout. voucher. prefer(payout, voucher).",
        "claimant",
    )
    assert negolog.find_deal(claimant, insurer) is None
    assert negolog.negotiate(claimant, insurer).agreed is False


def test_an_audit_lets_a_statement_rest_on_a_hypothesis_until_that_is_denied():
    seller = parse_agent(
        "declare pr: insured :- member. declare pa: sale.\n"
        "declare hypotheses: member. declare goal: sale.",
        "seller",
    )
    dialogue = negolog.negotiate(parse_agent("declare pa: sale. declare goal: sale."), seller)
    stating = Move("seller", ("agent",), "propose", Proposal("sale", [], "insured"))
    for claims, kinds in (([], []), (["-member"], ["bs"])):
        opening = replace(dialogue.moves[0], content=Proposal("sale", [], claims))
        findings = negolog.audit(replace(dialogue, moves=(opening, stating)), seller)
        assert [finding.kind for finding in findings] == kinds
    assert seller.honesty(stating.content) is None


def test_an_exception_that_the_witness_denies_changes_nothing():
    dialogue = claim(police="declare evidence: lock_cut : f.")
    acts = [move.act for move in dialogue.moves]
    assert dialogue.agreed is False and "state" in acts and "retract" not in acts
    assert negolog.audit(dialogue, negolog.load_agent(INSURANCE[1])) == []


def test_private_sentences_and_hard_rules_leave_no_trace_in_an_answer():
    views = set()
    for secret, ceiling in (("in_good_standing", "1000"), ("not_on_the_blacklist", "900")):
        text = INSURER.replace("kept_in_shed, careless", "kept_in_shed, careless, in_good_standing")
        dialogue = claim(text.replace("in_good_standing", secret).replace("1000", ceiling))
        views.add(json.dumps(document(dialogue.seen_by("claimant"))))
        assert dialogue.moves[3].content.argument.assumptions == ("careless",)
    assert len(views) == 1


def test_a_refusal_is_asked_about_before_giving_up():
    landlord = parse_agent(
        "declare arguments: risky(T) :- tenant(T), unvetted(T). tenant(ann; bob).\n"
        "assumption(unvetted(T)). contrary(unvetted(T), -stranger(T)).\n"
        "declare pa: n1: let(ann) :- not risky(ann). n2: wait.\n"
        "declare hypotheses: stranger(ann). declare goal: let(ann). wait.\n"
        "declare public: risky/1. unvetted/1. stranger/1.",
        "landlord",
    )
    tenant = "declare pr: -stranger(ann). declare pa: let(ann). declare goal: let(ann)."
    ann = parse_agent(tenant + " declare public: stranger/1.", "ann")
    waiting = negolog.negotiate(
        ann, landlord, strategies={"landlord": lambda s: _accept_or(s, Proposal("wait"))}
    )
    (answer,) = (move.content for move in waiting.moves if move.act == "because")
    assert str(answer) == "We assume unvetted(ann), unless -stranger(ann)."
    assert waiting.outcome.deal.goals == {"let(ann)"}


def _accept_or(situation, reply):
    return "accept" if situation.offer and situation.allows(situation.offer) else reply


def test_a_proposal_that_rested_on_a_retracted_statement_is_withdrawn():
    dealer = parse_agent(
        "declare pr: -damaged :- not hail. declare pa: sale.\n"
        "declare hypotheses: hail. declare goal: sale.",
        "dealer",
    )
    buyer = parse_agent(
        "declare pr: hail. declare pa: n1: sale :- -damaged.\n"
        "declare hypotheses: damaged. declare goal: sale.",
        "buyer",
    )
    strategies = {
        "dealer": lambda s: _accept_or(s, "reject" if s.made else Proposal("sale", [], "-damaged")),
        "buyer": script(Proposal("sale", [], "hail")),
    }
    dialogue = negolog.negotiate(dealer, buyer, strategies=strategies)
    assert [move.act for move in dialogue.moves[2:]] == ["retract", "withdraw", "reject"]


@pytest.mark.parametrize(
    ("after", "act", "content", "problem"),
    [
        (2, "why", "careless", "has not stated that"),
        (2, "state", ("lock_cut",), "is not one of"),
        (2, "retract", ("lock_cut",), "only what it has stated"),
        (3, "accept", None, "is not one of because"),
        (3, "because", None, "no grounds"),
        (1, "why", None, "is not one of"),
    ],
)
def test_an_illegal_aside_is_named(after, act, content, problem):
    dialogue = claim(TRUSTING)
    wrong = replace(dialogue.moves[after], act=act, content=content)
    objection = check(dialogue.rules, dialogue.parties, [*dialogue.moves[:after], wrong])[1]
    assert problem in objection.reason


def test_no_moves_lift_a_hard_rule_except_through_a_hypothesis():
    """The partner states everything but the one hypothesis, and tells its own rules when asked."""
    text = ON_GOALS.replace(" :- covered.", ".")
    insurer = parse_agent(text + "declare rules: :- deal(goal,payout), not covered.", "insurer")
    atoms = ["covered", "careless", "break_in", "kept_in_shed", "in_good_standing", "payout"]
    for seed in range(20):
        random, player = Random(seed), Proposer(seat := RevisingSeat(insurer, Memory()))
        for _ in range(6):
            claims = literals(random, atoms, 3)
            contents = {
                "propose": Proposal("payout", [], claims),
                "state": tuple(claims),
                "retract": tuple(claims),
                "because": Grounds(Statements(tuple((c, ()) for c in ["lock_cut", *claims]))),
            }
            player.hear(Move("other", ("insurer",), *random.choice(list(contents.items()))))
            assert not seat.acceptable(Proposal("payout"))
    assert insurer.acceptable(Proposal("payout", [], "lock_cut"))


def test_a_person_asks_why_and_states_the_exception():
    command = ["negotiate", *map(str, INSURANCE[:2]), "--witness", str(INSURANCE[2])]
    done = CliRunner().invoke(group, [*command, "--play", "claimant"], input="\nwhy\nstate\n\n")
    assert done.output.count("We assume careless, unless break_in.") == 2
    assert done.output.count("insurer: retracts -covered") == 2
    assert done.output.endswith("Agreed on payout.\n")


def test_a_conversation_on_goals_explains_and_retracts():
    insurer = parse_agent(ON_GOALS, "insurer")
    talk = insurer.conversation("ann")
    assert talk.receive(Proposal("payout", "covered")).offer.conditions == {"-covered"}
    stored = talk.dumps()
    assert talk.why("-covered") == talk.why() and talk.why().wanted() == ["break_in", "lock_cut"]
    assert "We assume careless, unless break_in." in talk.receive("why").message
    assert talk.dumps() == stored
    with pytest.raises(negolog.NegologError, match="that we have stated"):
        talk.why("careless")
    answer = talk.receive(Proposal("payout", "covered", "lock_cut"))
    assert answer.retracted == ("-covered",) and "We take back -covered." in answer.message
    answer = (talk := insurer.resume(talk.dumps())).receive(Proposal("payout", "covered"))
    assert (answer.act, answer.retracted) == ("accept", ())
    assert talk.dialogue.check() is None
    assert negolog.audit(talk.dialogue) == negolog.audit(talk.dialogue, insurer) == []


@pytest.mark.parametrize(
    "private", ["", "risky :- blacklisted. blacklisted.", "risky :- hunch. assumption(hunch)."]
)
def test_a_private_argument_beside_a_public_one_does_not_change_the_answer(private):
    talk = parse_agent(
        f"declare arguments: {private} risky :- new. assumption(new). contrary(new,known).\n"
        "declare hypotheses: known. declare public: risky. new. known.\n"
        "declare issues: price : integer 0..100, up.\n"
        "declare rules: :- deal(price,P), P < 50, risky."
    ).conversation("ann")
    talk.receive({"price": 10})
    assert talk.why() == Grounds(Statements((("risky", ("new",)),), ("new",), (("new", "known"),)))


def test_a_bare_bid_that_lacks_cover_is_told_the_argument_against_cover():
    talk = parse_agent(TRUSTING, "insurer").conversation("ann")
    talk.receive({"sum": 500})
    assert talk.why().wanted() == ["break_in", "lock_cut"]


def test_a_conversation_on_terms_explains_and_retracts():
    insurer = parse_agent(TRUSTING, "insurer")
    answers = set()
    for asked in (700, 1100):  # The second also breaks a secret limit.
        talk = insurer.conversation("ann")
        offer = talk.receive(Proposal(assumptions="covered", terms={"sum": asked})).offer
        answers.add(talk.why())
    assert len(answers) == 1 and "lock_cut" in talk.why().wanted()
    assert (offer["sum"], offer.conditions) == (0, {"-covered"})
    talk = insurer.resume(talk.dumps())
    answer = talk.receive(Proposal(conditions="lock_cut", terms={"sum": 1100}))
    assert (answer.act, answer.retracted) == ("propose", ("-covered",))
    answer = insurer.resume(talk.dumps()).receive({"sum": 1050})
    assert answer.retracted == () and answer.offer["sum"] > 0


# Bluffing.


def test_the_default_does_not_bluff_while_an_honest_deal_is_on_the_table():
    goals = "declare goal: dear. cheap."
    seller = parse_agent(
        "declare pr: :- dear, cheap. declare pa: dear. cheap. declare bs: waterproof.\n"
        f"{goals} prefer(dear,cheap).",
        "seller",
    )
    buyer = parse_agent(
        "declare pr: :- dear, cheap. declare pa: n1: dear :- waterproof. cheap.\n"
        f"declare hypotheses: waterproof. {goals} prefer(cheap,dear).",
        "buyer",
    )
    dialogue = negolog.negotiate(buyer, seller)
    assert negolog.audit(dialogue, seller) == []
    assert dialogue.outcome.deal.goals == {"cheap"}
    picky = buyer.updated("pa", remove="cheap")
    assert [f.kind for f in negolog.audit(negolog.negotiate(picky, seller), seller)] == ["bs"]
