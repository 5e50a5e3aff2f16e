"""Real agents in the ring."""

import json
from itertools import combinations
from random import Random

import pytest

from negolog import (
    ACCEPT,
    NegologError,
    Proposal,
    SpecError,
    Strategy,
    bargain,
    convene,
    load_agents,
    load_dialogue,
    negotiate,
    parse_agents,
)
from negolog.dialogue.saving import document
from negolog.protocols.majority import Chair, IdleChairWarning

pytestmark = pytest.mark.filterwarnings("ignore::negolog.protocols.majority.IdleChairWarning")

PAPERS = "declare tactics: strategy(srcm1)."
BUYS = f"{PAPERS} declare issues: price : real 0..100, down, limit 70, aspiration 20."
SELLS = f"{PAPERS} declare issues: price : real 0..100, up, limit 30, aspiration 80."
HARD = "declare tactics: concede(constant(0)). declare group: oppose never."
FIRM = "declare group: oppose behind 0.1."


def market(a="", b="", c="", buys=BUYS, sells=SELLS):
    """a buys from b and c, whose own pair is settled at once."""
    friends = "declare issues for {}: price : real 0..100, up, limit 0, aspiration 0."
    sells = sells.replace("issues:", "issues for a:")
    return parse_agents(
        f"declare agent a: {buys} {a}\n"
        f"declare agent b: {sells} {friends.format('c')} {b}\n"
        f"declare agent c: {sells} {friends.format('b')} {c}"
    )


def between(dialogue, a, b):
    return [(m.act, m.content) for m in dialogue.moves if {m.sender, *m.recipients} == {a, b}]


def prices(dialogue, sender, recipient):
    sent = (m for m in dialogue.moves if (m.sender, m.recipients) == (sender, (recipient,)))
    return [m.content["price"] if m.content else m.act for m in sent]


def test_an_undisturbed_pair_bargains_exactly_as_it_would_alone():
    a, b, _ = agents = market()
    alone = [move.content for move in bargain([a, b]).moves]
    assert len(alone) > 6
    assert [content for _, content in between(convene(agents), "a", "b")] == alone


def test_opposing_costs_no_concession_and_a_warning_halves_the_gap():
    # b and c lead by 10, which is not over the margin, and then by 18.
    dialogue = convene(market(a=HARD))
    assert prices(dialogue, "b", "a")[:6] == [80, 70, 62, "oppose", "oppose", "oppose"]
    assert prices(dialogue, "a", "b")[:7] == [20] * 6 + [45]
    assert prices(dialogue, "b", "a")[6] == 55.6
    assert dialogue.agreed


def test_by_default_a_lopsided_deal_is_found():
    thrifty = BUYS.replace("limit 70", "limit 33")
    assert convene(market(buys=thrifty)).agreed
    assert convene(market(buys=thrifty, b=FIRM, c=FIRM)).outcome.expelled == ("a",)


@pytest.mark.parametrize(
    ("answer", "expelled", "quit"), [("ignore", ("a",), ()), ("quit", (), ("a",))]
)
def test_a_hard_liner_that_will_not_concede_is_left_out(answer, expelled, quit):
    outcome = convene(market(a=f"{HARD} warned {answer}.", b=FIRM, c=FIRM)).outcome
    assert (outcome.expelled, outcome.quit) == (expelled, quit)
    assert outcome.groups == (frozenset("bc"),)


@pytest.mark.parametrize(
    ("bound", "most"),
    [
        ("declare issues for b: price : limit 24.", 24),
        ("declare rules: :- deal(price, P), P > 23.", 23),
        ("declare commitments: :- deal(b, price, P), P > 22.", 22),
    ],
)
def test_a_warning_pushes_an_agent_to_its_bound_and_no_further(bound, most):
    dialogue = convene(market(a=f"{HARD} warned concede 1. {bound}"))
    assert dialogue.outcome.warnings[0].player == "a"
    assert max(p for p in prices(dialogue, "a", "b") if p != "oppose") == most
    assert dialogue.outcome.terms("a", "b") is None


def test_one_budget_is_not_promised_twice():
    budget = "declare commitments: :- #sum { P, Who : deal(Who, price, P) } > 80."
    for rule, within in [("", False), (budget, True)]:
        outcome = convene(market(a=rule), rounds=40).outcome
        assert (sum(outcome.terms("a", seller)["price"] for seller in "bc") <= 80) == within


SLOT = "declare issues: day : {mon = 1, tue = 0.5, wed = 0}, limit %s."


def test_a_standing_offer_holds_its_slot_until_the_partner_leaves():
    once = "declare commitments: :- deal(A, day, D), deal(B, day, D), A < B."
    dialogue = convene(market(a=once, buys=SLOT % "tue", sells=SLOT % "wed"))
    assert [move.content for move in dialogue.moves[:2]] == [{"day": "mon"}, {"day": "tue"}]

    # Only Monday will do for a. It is offered to b, who wants Wednesday and is driven out.
    a, b, c = parse_agents(f"""
        declare agent a: {SLOT % "mon"} {once} declare group: oppose streak 99.
        declare agent b: declare issues: day : {{mon = 0, tue = 0, wed = 1}}, limit wed.
        declare group: oppose never. warned quit.
        declare agent c: {SLOT % "mon"} declare group for b: oppose streak 99.
        declare group for a: oppose never.
    """)
    dialogue = convene([a, b, c])
    assert between(dialogue, "a", "c")[0] == ("cfp", None)
    acts = [move.act for move in dialogue.moves]
    assert acts.index("reject") < acts.index("accept")
    assert dialogue.outcome.terms("a", "c") == {"day": "mon"}


def test_what_an_agent_has_heard_reaches_its_hard_rules():
    agents = market(a="declare rules: :- deal(price, P), P > 25, not rich.")
    assert not convene(agents).agreed
    assert convene(agents, heard={"a": ["rich"]}).agreed


def test_a_strategy_of_the_users_own_plays_in_each_pair():
    outcome = convene(market(), strategies={"a": lambda situation: {"price": 66}}).outcome
    assert outcome.terms("a", "b") == outcome.terms("a", "c") == {"price": 66}


def test_a_strategy_that_fits_none_of_the_pairs_is_refused():
    with pytest.raises(NegologError, match="by bargaining, for which 'honest' is no strategy"):
        convene(market(), strategies={"a": "honest"})
    with pytest.raises(NegologError, match="by proposals, for which 'honset' is no strategy"):
        convene(parse_agents("".join(goals(n, "p") for n in "abc")), strategies={"a": "honset"})


# Pairs that negotiate by proposals.


def test_the_camera_pair_negotiates_as_it_would_alone(examples, tmp_path):
    fee = "fee : real 0..100, up."
    camera = (
        f"declare agent {name}: {(examples / f'camera/{name}.lp').read_text()}"
        f"declare issues for bank: {fee}"
        for name in ("seller", "buyer")
    )
    agents = parse_agents("\n".join([*camera, f"declare agent bank: declare issues: {fee}"]))
    alone, dialogue = negotiate(*agents[:2]), convene(agents)
    offers = [content for _, content in between(dialogue, "seller", "buyer")]
    assert offers == [move.content for move in alone.moves]
    assert dialogue.agreed and dialogue.outcome.terms("seller", "buyer") == alone.outcome.deal
    dialogue.save(tmp_path / "ring.json")
    assert load_dialogue(tmp_path / "ring.json").moves == dialogue.moves


def goals(name, *ranked):
    choices = " ".join(f"{goal}." for goal in ranked)
    order = " ".join(f"prefer({x},{y})." for x, y in combinations(ranked, 2))
    return f"declare agent {name}: declare pa: {choices} declare goal: {choices} {order}"


def test_commitments_see_the_goal_of_a_proposal():
    others = goals("b", "gold", "silver") + goals("c", "gold", "silver")
    once = """ declare issues: unused : real 0..9, up. declare rules: most(1).
        declare commitments: :- #count { P : deal(P, goal, gold) } > N, most(N). """
    for rule, expected in [("", ["gold", "gold"]), (once, ["gold", "silver"])]:
        outcome = convene(parse_agents(goals("a", "gold", "silver") + rule + others)).outcome
        assert [min(outcome.terms("a", other).goals) for other in "bc"] == expected


def test_an_offer_that_the_partners_news_rules_out_is_withdrawn():
    a, b, c = parse_agents(f"""
        {goals("a", "sale")} declare hypotheses: reseller.
        declare pr: :- sale, reseller. declare group: oppose streak 99.
        declare agent b: declare pr: reseller. sale. declare goal: sale.
        {goals("c", "sale")}
    """)

    class Frank(Strategy):
        def respond(self, seat, offer):
            return ACCEPT if seat.acceptable(offer) else Proposal(["sale"], [], ["reseller"])

    dialogue = convene([a, b, c], strategies={"b": Frank})
    assert between(dialogue, "a", "b")[2] == ("propose", None)
    assert dialogue.outcome.terms("a", "b") is None


def test_a_warned_proposer_stops_asking_for_better_goals():
    ranked = [f"g{n}" for n in range(9)]
    pushy = " declare group for a: oppose streak 99."
    others = goals("b", ranked[-1]) + pushy + goals("c", ranked[-1]) + pushy
    outcome = convene(parse_agents(goals("a", *ranked) + others)).outcome
    assert [(w.player, w.round) for w in outcome.warnings] == [("a", 4)]
    assert (outcome.status, outcome.rounds) == ("agreed", 4)


# Properties, over random agents.

GROUNDS = ["never", "behind 0.05", "stalled 1", "streak 2", "streak 99"]
ANSWERS = ["concede 0.5", "concede 1", "concede 1", "ignore", "quit"]
STRATEGIES = ["srcm1", "shcs1", "slcr2", "shcm2", "lpcm", "adaptive"]


class Trader:
    """A random agent. Each pair agrees on what the earlier name pays the later, from 0 to 20."""

    def __init__(self, name, names, random):
        self.name, self.others = name, [other for other in names if other != name]
        self.limits = {other: random.randint(5, 15) for other in self.others}
        self.banned, self.budget = random.randint(6, 14), random.randint(0, 25)
        self.habits = [random.choice(choices) for choices in (GROUNDS, ANSWERS, STRATEGIES)]

    def sign(self, other):
        return 1 if self.name < other else -1

    def spec(self):
        lines = [
            f"declare agent {self.name}:",
            "declare group: oppose {}. warned {}. declare tactics: strategy({}).".format(
                *self.habits
            ),
            f"declare rules: :- deal(pay, {self.banned}).",
            "declare commitments:",
            f":- #sum {{ S*X, P : deal(P, pay, X), sign(P, S) }} > {self.budget}.",
            *(f"sign({other}, {self.sign(other)})." for other in self.others),
        ]
        for other, limit in self.limits.items():
            direction = "down" if self.sign(other) > 0 else "up"
            lines.append(
                f"declare issues for {other}: pay : integer 0..20, {direction}, limit {limit}."
            )
        return "\n".join(lines)

    def check(self, moves):
        """After every move, no choice among its standing offers can overspend the budget."""
        deals, standing = {}, {}
        for move in moves:
            if move.act in ("reject", "expel"):
                standing.pop(move.content or move.sender, None)
                if self.name == (move.content or move.sender):
                    return
            if not move.involves(self.name) or move.act not in ("cfp", "propose", "accept"):
                continue
            [other] = {move.sender, *move.recipients} - {self.name}
            if move.act == "accept" or move.sender == self.name:
                standing.pop(other, None)
                if move.content is not None:
                    pay = move.content["pay"]
                    assert pay != self.banned and self.sign(other) * (pay - self.limits[other]) <= 0
                    (deals if move.act == "accept" else standing)[other] = self.sign(other) * pay
            worst = sum(deals.values()) + sum(cost for cost in standing.values() if cost > 0)
            assert worst <= self.budget


@pytest.mark.parametrize("seed", range(14))
def test_no_run_breaks_a_limit_a_rule_or_a_commitment(seed):
    random = Random(seed)
    names = random.sample("abcde", random.randint(3, 4))
    traders = [Trader(name, names, random) for name in names]
    agents = parse_agents("\n".join(trader.spec() for trader in traders))
    dialogue = convene(agents, chair=Chair(patience=2), rounds=8, seed=seed)
    assert dialogue.agreed is not None and dialogue.check() is None
    assert not any(group & set(dialogue.outcome.expelled) for group in dialogue.outcome.groups)
    for trader in traders:
        trader.check(dialogue.moves)


def test_a_players_view_is_the_same_whatever_another_pair_does():
    def view(price):
        text = f"declare issues for {{}}: price : limit {price}, aspiration {price}."
        dialogue = convene(market(b=text.format("c"), c=text.format("b")))
        assert dialogue.outcome.terms("b", "c") == {"price": price}
        return json.dumps(document(dialogue.seen_by("a")))

    assert view(11) == view(12)


# Messages.


def test_fewer_than_three_parties_are_refused():
    with pytest.raises(NegologError, match=r"at least 3 agents, not 2.*`bargain`"):
        convene(market()[:2])


def test_a_repeated_name_and_the_chairs_name_are_refused():
    a, b, c = market()
    with pytest.raises(SpecError, match="two parties are named `a`"):
        convene([a, b, c, a])
    with pytest.raises(SpecError, match="the chair's own"):
        convene([a, b, c, a.renamed("chair")])


@pytest.mark.parametrize(
    "own", ["declare has: r1.", SLOT % "tue", "declare pr: p. declare goal: p."]
)
def test_a_pair_with_nothing_to_negotiate_is_refused(own):
    text = f"declare agent a: {BUYS}\ndeclare agent b: {SELLS}\ndeclare agent c: {own}"
    with pytest.raises(SpecError, match="a and c have nothing to negotiate"):
        convene(parse_agents(text))


@pytest.mark.parametrize(
    ("own", "problem"),
    [
        ("declare issues for bb:\nprice : limit 50.", "`bb`, who is not here, and none for `b`"),
        ("declare group for a:\noppose never.", "sections for itself"),
        ("declare commitments:\n:- deal(d, price, 1).", "`d` is not a partner"),
        ("declare commitments:\n:- deal(b, prise, 1).", "Did you mean `price`"),
        ("declare commitments:\n:- deal(price, 1).", "Partner, Issue, Value"),
    ],
)
def test_a_mistaken_partner_or_commitment_is_refused_on_its_line(own, problem):
    with pytest.raises(SpecError, match=problem) as error:
        convene(market(a=own))
    assert error.value.line == 2


def test_sections_and_commitments_for_an_absent_partner_do_no_harm():
    own = """declare issues for zoe: days : integer 0..9, up.
        declare commitments: :- deal(zoe, days, 3). :- deal(b, price, P), P > 22."""
    outcome = convene(market(a=own), rounds=10).outcome
    assert outcome.groups == (frozenset("ac"), frozenset("bc"))


def test_any_three_of_the_consortium_can_meet_alone(examples):
    for three in combinations(load_agents(examples / "consortium/consortium.lp"), 3):
        assert convene(three).agreed


def test_a_faulty_commitment_is_found_when_the_spec_is_read():
    with pytest.raises(SpecError, match="unsafe"):
        market(a="declare commitments: :- deal(b, price, P), P > Budget.")


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({}, r"without support \(case 2\).*among 3 players. It takes 5"),
        ({"chair": Chair("chebyshev")}, r"\(case 2\).*It takes 14"),
        ({"chair": Chair("chebyshev", rate=0.5)}, r"many oppose \(case 1\).*It takes 4"),
        ({"rounds": 2}, r"\(case 1\): a patience of 3 takes more rounds than 2"),
    ],
)
def test_a_warning_that_can_never_fire_is_named_at_the_start(settings, problem):
    with pytest.warns(IdleChairWarning, match=problem):
        convene(market(), **settings)


@pytest.mark.parametrize(
    "settings",
    [{"rounds": 0}, {"rounds": 2.5}, {"chair": "exact"}, {"max_cliques": 0}, {"heard": {"z": "p"}}],
)
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(NegologError, match=next(iter(settings))):
        convene(market(), **settings)


@pytest.mark.filterwarnings("error::negolog.protocols.majority.IdleChairWarning")
def test_the_consortium_keeps_its_budget_and_does_better_with_a_chair(examples):
    agents = load_agents(examples / "consortium/consortium.lp")
    outcome = convene(agents).outcome
    assert outcome.groups == (frozenset(agent.name for agent in agents),)
    assert sum(outcome.terms("university", other.name)["fee"] for other in agents[1:]) <= 185
    unchaired = convene(agents, chair=None).outcome
    assert unchaired.rounds > outcome.rounds
    for other in ("hospital", "maker", "startup"):
        assert unchaired.terms("cloud", other)["days"] < outcome.terms("cloud", other)["days"]
