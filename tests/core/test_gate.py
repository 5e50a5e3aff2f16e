"""Every question and every player goes through the one gate."""

from itertools import product
from random import Random

import pytest

import negolog
from negolog import NegologError, Proposal, SpecError, parse_agent

SALE = "declare pa: sale. declare goal: sale. "
FEE = "declare issues: fee : integer 0..100, {}. "


@pytest.mark.parametrize("name", ["car_dealer", "ideal", "bob"])
@pytest.mark.parametrize("home", ["commitments", "pr", "rules"])
def test_a_banned_partner_gets_no_deal_whatever_its_name(name, home):
    shop = parse_agent(
        f"{SALE} declare {home}: banned({name}). declare commitments: :- deal(P,goal,sale), "
        "banned(P).",
        "shop",
    )
    banned, other = parse_agent(SALE, name), parse_agent(SALE, "somebody")
    assert negolog.negotiate(shop, other).agreed and negolog.find_deal(shop, other)
    assert not negolog.negotiate(shop, banned).agreed and not negolog.negotiate(banned, shop).agreed
    assert negolog.find_deals(shop, banned).impasses[0].unwilling == ("shop",)
    assert shop.acceptable(Proposal("sale")) and shop.towards(name).rejectable(Proposal("sale"))
    assert list(shop.towards(name).proposals()) == []


def test_commitments_for_one_partner_bind_in_every_protocol():
    own = "declare commitments for s: :- deal(s,fee,F), F > 30. :- deal(s,goal,sale)."
    buyer = parse_agent(SALE + FEE.format("down") + own, "b")
    seller, third = (parse_agent(SALE + FEE.format("up"), name) for name in "st")
    assert negolog.bargain([buyer, seller]).outcome.deal["fee"] <= 30
    assert negolog.bargain([buyer, third]).outcome.deal["fee"] > 30
    assert not negolog.negotiate(buyer, seller).agreed and negolog.negotiate(buyer, third).agreed
    outcome = negolog.convene(
        [buyer, seller, third], strategies=dict.fromkeys("bst", "SRCM1")
    ).outcome
    assert outcome.terms("b", "s")["fee"] <= 30 < outcome.terms("b", "t")["fee"]
    assert max(point.offer["fee"] for point in negolog.pareto_frontier([buyer, seller])) == 30


@pytest.mark.parametrize(
    ("rule", "way_out"),
    [
        (':- deal(b,"goal",sale).', "Did you mean `goal`"),
        (":- deal(b,gaol,sale).", "Did you mean `goal`"),
        (':- deal(b,goal,"sale").', "Did you mean `sale`"),
        (':- deal("bob",goal,sale).', "Did you mean `bob`"),
        (":- deal(Bob,goal,sale).", "Write `bob`"),
        ('banned("bob"). :- deal(P,goal,sale), banned(P).', "Did you mean `bob`"),
    ],
)
def test_a_misspelt_commitment_is_an_error_in_a_negotiation(rule, way_out):
    with pytest.raises(SpecError, match=way_out):
        negolog.negotiate(
            parse_agent(f"{SALE} declare commitments: {rule}"), parse_agent(SALE, "bob")
        )


def test_a_preparation_cannot_shed_the_sections_for_its_partner():
    buyer = parse_agent(FEE.format("down") + "declare rules for s: :- deal(fee,F), F > 30.", "b")
    seller = parse_agent(FEE.format("up"), "s")
    with pytest.raises(SpecError, match="towards"):
        negolog.bargain([negolog.prepare(buyer), seller])
    assert negolog.bargain([negolog.prepare(buyer.towards("s")), seller]).outcome.deal["fee"] <= 30


def test_an_agents_own_bluff_does_not_lift_its_rule():
    seller = parse_agent(
        SALE + "declare bs: certified. declare issues: price : integer 0..200, up. "
        "declare rules: :- deal(price,P), P > 100, not certified.", "seller"
    )  # fmt: skip
    buyer = parse_agent(
        "declare pa: sale :- certified. declare hypotheses: certified. declare goal: sale. "
        "declare issues: price : integer 0..200, down.", "buyer"
    )  # fmt: skip
    settled = negolog.negotiate(buyer, seller).outcome.settled
    assert settled == {"seller": {"sale"}, "buyer": {"sale", "certified"}}
    assert negolog.bargain([seller, buyer], heard=settled).outcome.deal["price"] <= 100
    with pytest.raises(NegologError, match="own lie or bs"):
        seller.classify({"price": 179}, heard="certified")


class Volunteering(negolog.Strategy):
    def __init__(self, *claims):
        self.claims = claims

    def open(self, seat):
        return Proposal("sale", [], self.claims)

    def respond(self, seat, offer):
        return negolog.ACCEPT if seat.acceptable(offer) else self.open(seat)


def settled_by(seller, buyer, *claims):
    return negolog.negotiate(
        seller, buyer, strategies={"seller": Volunteering(*claims)}
    ).outcome.settled


def test_a_claim_that_is_no_hypothesis_is_never_a_fact():
    price = "declare issues: price : integer 0..100, {}. "
    seller = parse_agent(
        SALE + price.format("up") + "declare pr: budget(500). declare public: budget/1.", "seller"
    )
    buyer = parse_agent(
        SALE + price.format("down") + "declare pr: budget(60). "
        "declare rules: ok :- deal(price,P), budget(B), P <= B. :- not ok.", "buyer"
    )  # fmt: skip
    settled = settled_by(seller, buyer, "budget(500)")
    assert settled["buyer"] == {"sale"}
    assert negolog.bargain([seller, buyer], heard=settled).outcome.deal["price"] <= 60


@pytest.mark.parametrize(
    ("claim", "most"), [("rating(550)", 40), ("rating(900)", 70), ("rating(800)", 100)]
)
def test_an_unlisted_claim_can_hurt_a_later_bargain_and_never_help_it(claim, most):
    seller = parse_agent(SALE + f"declare pr: {claim}. declare public: rating/1.", "seller")
    buyer = parse_agent(
        SALE + FEE.format("up") + "declare hypotheses: rating(800). declare rules: good :- "
        "rating(R), "
        "R "
        "> "
        "700. "
        ":- deal(fee,F), F > 70, not good. :- deal(fee,F), F > 40, rating(R), R < 600.", "buyer"
    )  # fmt: skip
    assert buyer.best_offer(heard=settled_by(seller, buyer, claim)["buyer"]) == {"fee": most}


@pytest.mark.parametrize(
    ("claims", "kind"),
    [
        (["rating(900)"], "negotiable"),
        (["rating(800)", "rating(900)"], "acceptable"),
        (["rating(800)", "rating(550)"], "negotiable"),
        (["rating(800)", "rating(550)", "pardon(c)"], "negotiable"),
        (["rating(800)", "rating(550)", "pardon(a)"], "acceptable"),
        (["rating(800)", 'rating("high")', "pardon(a)"], "rejectable"),
    ],
)
@pytest.mark.parametrize("section", ["pr", "rules"])
def test_a_verdict_is_the_worst_with_and_without_each_unlisted_claim(claims, kind, section):
    bank = parse_agent(
        "declare pa: credit :- rating(R), R > 700. declare hypotheses: rating(800). pardon(a). "
        "declare goal: credit. "
        f"declare {section}: pardoned :- pardon(_). :- credit, rating(R), R < 600, not pardoned. "
        ":- credit, rating(R), R + 1 < 0."
    )
    why = bank.explain(Proposal("credit", [], claims))
    assert why.verdict.kind == kind
    assert kind == "rejectable" or bank.acceptable(why.counter)


def test_an_open_deal_uses_only_what_each_party_may_say():
    asker = parse_agent(
        "declare pa: relief :- debt(big). declare hypotheses: debt(big). declare goal: relief.", "a"
    )
    debtor = parse_agent("declare pr: debt(big). declare pa: relief. declare goal: relief.", "b")
    found = negolog.find_deals(asker, debtor)
    assert not found and "debt" not in str(found)
    assert negolog.find_deal(asker, debtor.updated("public", add="debt/1")).goal == "relief"


def test_a_pair_with_no_time_left_stays_unsettled():
    text = """declare agent a: declare issues: fee : integer 0..100, up, limit 40.
        declare commitments: :- #sum { F,P : deal(P,fee,F) } > 70.
        declare agent b: declare issues: fee : integer 0..100, up, limit 40.
        declare agent c: declare issues: fee : integer 0..100, down, limit 30.
        declare rules: :- deal(fee,13)."""
    outcome = negolog.convene(negolog.parse_agents(text)).outcome
    assert outcome.terms("a", "c") is None and outcome.unsettled


def test_a_verdict_says_when_it_rests_on_a_doubted_claim(examples):
    buyer = negolog.load_agent(examples / "doubt/careful.lp")
    offer = Proposal("productB", [], ["qualityB", "qualityA"])
    assert buyer.classify(offer).doubted == buyer.explain(offer).verdict.doubted == ("qualityB",)
    assert "if qualityB is true, which it doubts" in str(buyer.explain(offer))


@pytest.mark.parametrize(
    ("heard", "way_out"),
    [
        ("rating(500,1)", "Did you mean `rating/1`"),
        ("rating(low)", "need a number"),
        ("tier(reseler)", "rules write `reseller`"),
        ('tier("Reseller")', "rules write `reseller`"),
        ("tier(3)", "such as `reseller`"),
        ("approved", "conclusion"),
        ("risky", "conclusion"),
        ("weather(fine)", "no rule uses"),
    ],
)
def test_what_the_spec_cannot_use_cannot_be_heard(heard, way_out):
    agent = parse_agent(
        FEE.format("up") + "declare pr: #defined rating/1. risky :- rating(R), R < 600. "
        "declare hypotheses: signed. declare pr: approved :- signed. "
        "declare rules: :- deal(fee,F), F < 50, tier(reseller), risky, not approved."
    )
    assert not agent.acceptable({"fee": 1}, heard=["rating(500)", "tier(reseller)"])
    for question in (agent.classify, agent.explain):
        with pytest.raises(NegologError, match=way_out):
            question({"fee": 1}, heard=[heard])
    with pytest.raises(NegologError, match=way_out):
        negolog.bargain([agent, parse_agent(FEE.format("down"), "b")], heard={"agent": [heard]})


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("declare hypotheses: has_dog. declare pr: :- sale, has_dgo.", "Did you mean `has_dog`"),
        (
            "declare hypotheses: late_payer. declare pr: :- sale, latePayer.",
            "Did you mean `late_payer`",
        ),
        ("declare hypotheses: owes(5). declare pr: :- sale, owes.", "Did you mean `owes/1`"),
        ("declare rules: banned. declare pr: :- sale, banned.", "cannot see them"),
        ("declare pr: :- deal(_,goal,sale).", "declare commitments"),
        (
            'declare hypotheses: id(c(7)). declare pr: bad("7"). :- sale, id(c(N)), bad(N).',
            "quoted here",
        ),
        (
            'declare hypotheses: tier(gold). declare pr: :- sale, tier(T), T = "gold".',
            "quoted here",
        ),
        (
            "declare hypotheses: tier(gold_plus). declare pr: :- sale, not tier(GoldPlus).",
            "gold_plus",
        ),
        ("declare pr: c(a,1). :- #sum { C : c(I,C) } > 1.", "`C,I`"),
        ("declare pr: c(a,1). :- #sum { C : c(a,C); D : c(b,D) } > 1.", "only once"),
    ],
)
def test_a_slip_that_would_switch_a_rule_off_is_an_error(text, way_out):
    with pytest.raises(SpecError, match=way_out):
        parse_agent(SALE + text)
    if "deal" not in text and "declare rules" not in text and "not tier" not in text:
        assert parse_agent(text), "a plain program keeps clingo's meaning"


@pytest.mark.parametrize(
    "text",
    [
        "declare hypotheses: a1. declare pr: :- sale, b1.",
        "declare hypotheses: cfo_approved. plan_a. makerC. declare pr: :- sale, ceo_approved, "
        "plan_b, makerD.",
        "declare hypotheses: students. declare pr: #defined student/0. :- sale, student.",
        'declare pr: name(acme,"acme"). banned(zenith;"zenith"). :- sale, name(C,_), banned(C).',
        "declare pr: cost(a,1;b,1). :- #sum { C : cost(I,C) } > 1, cost(I,_).",
    ],
)
def test_nothing_sound_is_taken_for_a_slip(text):
    assert parse_agent(SALE + text).acceptable(Proposal("sale"))


# A policy whose meaning is written twice: as rules, and as Python.

CONDITIONS = {
    "deal({at}{price},P), P > 3": lambda p, c, g, h: p > 3,
    "deal({at}{price},Q), {cap}(M), Q * 2 < M": lambda p, c, g, h: p * 2 < 5,
    "deal({at}{colour},{red})": lambda p, c, g, h: c == 0,
    "not deal({at}{colour},{blue})": lambda p, c, g, h: c != 1,
    "{sale}": lambda p, c, g, h: g,
    "{member}": lambda p, c, g, h: h,
    "not {loyal}": lambda p, c, g, h: not h,
}
PLAIN = ["price", "colour", "red", "blue", "cap", "sale", "member", "loyal", "partner"]
TRICKY = ["ideal", "dealt", "goal", "notes", "deal_cap", "x1", "dealer", "declared", "car_dealer"]
NAMES = [dict(zip(PLAIN, names, strict=True)) for names in (PLAIN, TRICKY)]


def policy(bodies, names, section, helper):
    at, rules = "_," * (section == "commitments"), ""
    for number, body in enumerate(bodies):
        conditions = [condition.format(at=at, **names) for condition in body]
        if helper:
            rules += f"helper{number} :- {conditions[0]}. "
            conditions[0] = f"helper{number}"
        rules += f":- {', '.join(conditions)}. "
    head = """declare issues: {price} : integer 0..5, up. {colour} : {{ {red} = 1, {blue} = 0 }}.
        declare pr: {cap}(5). {loyal} :- {member}. declare pa: {sale}. declare goal: {sale}.
        declare hypotheses: {member}. """
    return parse_agent(head.format(**names) + f"declare {section}: {rules}", "ours")


def drawn(seed):
    random = Random(seed)
    bodies = [random.sample(sorted(CONDITIONS), random.randint(2, 3)) for _ in range(2)]
    return bodies, lambda *deal: not any(all(CONDITIONS[c](*deal) for c in body) for body in bodies)


@pytest.mark.parametrize("seed", range(12))
def test_names_helpers_and_the_section_change_no_verdict(seed):
    bodies, legal = drawn(seed)
    on_goals = set()
    for names, section, helper in product(NAMES, ("rules", "commitments"), (False, True)):
        agent = policy(bodies, names, section, helper)
        agent = agent.towards(names["partner"]) if helper else agent
        for g, h in product((False, True), repeat=2):
            heard = [names["sale"]] * g + [names["member"]] * h
            for p, c in product(range(6), range(2)):
                offer = {names["price"]: p, names["colour"]: names[["red", "blue"][c]]}
                assert agent.acceptable(offer, heard=heard) == legal(p, c, g, h)
        on_goals.add(
            tuple(
                agent.classify(Proposal(names["sale"], [], r)).kind for r in ([], names["member"])
            )
        )
    assert len(on_goals) == 1


@pytest.mark.filterwarnings("ignore::negolog.IdleChairWarning")
@pytest.mark.parametrize("seed", range(16))
def test_no_move_of_any_protocol_breaks_a_rule(seed):
    (bodies, legal), names = drawn(100 + seed), NAMES[0]
    ours = policy(bodies, names, ("rules", "commitments")[seed % 2], helper=seed % 3 == 0)
    member = seed % 4 < 2
    theirs = parse_agent(
        SALE + ("declare issues: price : integer 0..5, down. colour : {red = 0, blue = 1}. declare "
        "pr: ")
        + ("member." if member else "-member."), "bob"
    )  # fmt: skip
    talks = negolog.negotiate(ours, theirs)
    on_goals = [body for body in bodies if not any("deal(" in condition for condition in body)]
    if talks.agreed:
        known = "member" in talks.outcome.settled["ours"]
        assert not any(all(CONDITIONS[c](0, 0, True, known) for c in body) for body in on_goals)
        assert (
            known or not member or not any({"{member}", "{sale}"} == set(body) for body in on_goals)
        )
    heard = talks.outcome.settled.get("ours", ())
    facts = "sale" in heard, "member" in heard
    if not any(legal(p, c, *facts) for p, c in product(range(6), range(2))):
        assert ours.best_offer(heard=heard) is None
        return
    options = {"heard": {"ours": heard}, "rounds": 6}
    for dialogue in (
        negolog.bargain([ours, theirs], **options),
        negolog.bargain([theirs, ours], strategies={"ours": "SRCM1"}, **options),
        negolog.convene([ours, theirs, theirs.renamed("carol")], **options),
    ):
        known = facts[1]
        for move in dialogue.moves:
            offer = move.content
            known |= move.sender != "ours" and "member" in getattr(offer, "conditions", ())
            if move.sender == "ours" and move.act in ("cfp", "propose", "accept") and offer:
                assumed = known or "member" in getattr(offer, "assumptions", ())
                assert legal(offer["price"], offer["colour"] == "blue", facts[0], assumed)


@pytest.mark.parametrize(
    "knowledge", ["", "declare hypotheses: member.", "declare pr: open. declare public:"]
)
def test_a_claim_that_a_hard_rule_spells_out_can_hurt_and_never_help(knowledge):
    shop = parse_agent(
        f"{knowledge} {FEE.format('up')} declare rules: :- deal(fee,F), F < 90, lives(abroad).\n"
        ":- deal(fee,F), F < 50, not student."
    )

    def takes(fee, claim):
        return shop.acceptable(Proposal(terms={"fee": fee}, conditions=claim))

    assert takes(60, "lives(here)") and takes(90, "lives(abroad)") and takes(60, "student")
    assert not takes(60, "lives(abroad)") and not takes(40, "student")
    talk = shop.conversation("kim", rounds=3)
    reply = talk.receive(Proposal(terms={"fee": 60}, conditions="lives(abroad)"))
    assert reply.offer["fee"] >= 90
    assert shop.resume(talk.dumps()).receive({"fee": 89}).act != "accept"


def test_a_partner_who_states_what_a_hard_rule_forbids_gets_no_deal_on_goals():
    shop = parse_agent(SALE + "declare rules: :- sale, minor.", "shop")
    offer = Proposal("sale", conditions="minor")
    assert shop.acceptable(Proposal("sale")) and shop.rejectable(offer)
    assert [reason.text for reason in shop.explain(offer).reasons] == [":- sale, minor."]
    assert shop.conversation("kim").receive(offer).act == "reject"


def test_an_acceptance_names_the_claim_that_pr_did_not_believe():
    why = parse_agent(SALE + "declare pr: :- sale, minor.").explain(Proposal("sale", [], "minor"))
    assert why.verdict and [(p.literal, p.status) for p in why.points] == [
        ("minor", "not believed")
    ]


APPROVED = (
    "declare inputs: ok : approval. other : approval. declare public: declare hypotheses: member.\n"
    "declare pa: sale. loan :- member. list. declare goal: sale. loan. list. prefer(sale, list).\n"
    "declare rules: :- sale, not ok. :- loan, not ok. :- sale, other."
)


def test_a_goal_that_needs_an_approval_is_negotiable():
    shop = parse_agent(APPROVED)
    for goal, missing in (("sale", ("ok",)), ("loan", ("ok", "member"))):
        why = shop.explain(Proposal(goal))
        assert (why.verdict, why.missing) == ("negotiable", missing)
        assert "Needs an approval: ok." in str(why)
    assert not shop.acceptable(Proposal("sale", conditions="ok"))
    assert shop.with_rules(":- sale, ok.").rejectable(Proposal("sale"))


def test_a_goal_that_needs_an_approval_is_referred():
    shop = parse_agent(APPROVED)
    talk = shop.conversation("kim")
    assert talk.receive(Proposal("sale", conditions="ok")).act == "refer"
    assert talk.awaited == ("ok",)
    assert shop.resume(talk.dumps()).decline().offer.goals in ({"list"}, {"loan"})
    assert talk.approve("other").act != "accept"
    talk = shop.conversation("kim")
    talk.receive(Proposal("sale"))
    assert talk.approve("ok").act == "accept" and talk.is_legal_with(None)
    buyer = parse_agent("declare pa: sale. list. declare goal: sale. list.", "buyer")
    assert negolog.negotiate(buyer, shop).outcome.deal.goals == {"list"}


@pytest.mark.parametrize(("value", "sold"), [("f", True), ("i", False), ("t", False)])
def test_a_hard_rule_may_ask_for_the_denial_of_evidence(value, sold):
    rule = "declare rules: :- sale, not -recalled."
    shop = parse_agent(f"{SALE} declare evidence: recalled : {value}. {rule}")
    assert shop.acceptable(Proposal("sale")) == sold


def test_the_advice_on_a_denial_that_nothing_concludes_keeps_the_sense_of_the_rule():
    with pytest.raises(SpecError, match="Write `recalled` in place of `not -recalled`"):
        parse_agent(f"{SALE} declare pr: recalled. declare rules: :- sale, not -recalled.")
