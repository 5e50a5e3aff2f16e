"""Both directions, with the real package."""

import pickle
from dataclasses import replace

import pytest

import negolog
from negolog.offers import Bonus, Issue, Profile

negmas = pytest.importorskip("negmas")

from negmas.inout import Scenario  # noqa: E402
from negmas.preferences import LinearAdditiveUtilityFunction, MappingUtilityFunction  # noqa: E402
from negmas.sao import (  # noqa: E402
    AspirationNegotiator,
    BoulwareTBNegotiator,
    MiCRONegotiator,
    SAOMechanism,
)

from negolog.interop.negmas import (  # noqa: E402
    NegologNegotiator,
    agent_from,
    negmas_strategy,
    outcome_space,
    utility_function,
)

RIVALS = [BoulwareTBNegotiator, AspirationNegotiator, MiCRONegotiator]


@pytest.fixture(scope="module")
def parties(examples):
    return negolog.load_domain(examples / "scenario")


def suits_caterer(venue, menu, music, fee):
    return (venue, menu) != ("riverboat", "barbecue") and (music != "live band" or fee >= 52)


def suits_client(venue, menu, music, fee):
    return fee <= (50 if music == "none" else 55)


def play(space, seats, **settings):
    mechanism = SAOMechanism(outcome_space=space, **{"n_steps": 30, **settings})
    for negotiator, function in seats:
        mechanism.add(negotiator, ufun=function)
    mechanism.run()
    return mechanism


def test_utilities_are_the_same_there(parties):
    function = utility_function(parties[1])
    assert function(("hotel", "buffet", "DJ", 50)) == pytest.approx(0.245 + 0.06 + 0.18 + 0.1)
    assert function.reserved_value == 0.35
    assert outcome_space(parties[1]).cardinality == 27 * 21


@pytest.mark.parametrize("rival", RIVALS)
@pytest.mark.parametrize("order", [1, -1])
def test_an_agent_keeps_its_rules_in_their_mechanism(parties, rival, order):
    caterer, client = parties
    ours = NegologNegotiator(caterer)
    seats = [(ours, None), (rival(), utility_function(client))][::order]
    mechanism = play(outcome_space(caterer), seats)
    offers = [offer for sender, offer in mechanism.trace if sender == ours.id]
    assert len(offers) > 1
    assert all(suits_caterer(*offer) for offer in offers)
    if rival is not MiCRONegotiator or mechanism.agreement:
        assert suits_caterer(*mechanism.agreement)


@pytest.mark.parametrize("settings", [{}, {"extra_callbacks": False}, {"time_limit": 600}])
def test_two_agents_agree_in_their_mechanism(parties, settings):
    seats = [(NegologNegotiator(agent), None) for agent in parties]
    deal = play(outcome_space(parties[0]), seats, **settings).agreement
    assert suits_caterer(*deal) and suits_client(*deal)


def test_issues_are_matched_by_name_and_concession_strategies_play_too():
    text = "declare issues: price : real 0..10, {}. size : {{s = {}, l = 0.5}}."
    seller = negolog.parse_agent(text.format("up, limit 4", 1), "seller")
    buyer = negolog.parse_agent(text.format("down, limit 6", 0.9), "buyer")
    space = negmas.make_os(outcome_space(seller).issues[::-1])
    size, price = play(space, [(NegologNegotiator(a), None) for a in (seller, buyer)]).agreement
    assert size == "s" and 4 <= price <= 6


def test_a_mechanism_with_other_issues_is_refused(parties):
    mechanism = SAOMechanism(issues=[negmas.make_issue(3, "venu")], n_steps=5)
    with pytest.raises(negolog.NegologError, match="Did you mean `venue`"):
        mechanism.add(NegologNegotiator(parties[0]))


@pytest.mark.parametrize("rival", RIVALS)
def test_their_negotiator_plays_here_under_the_agents_rules(parties, rival):
    dialogue = negolog.bargain(parties, rounds=40, strategies={"client": negmas_strategy(rival)})
    bound = [m.content for m in dialogue.moves if m.sender == "client" and m.act != "reject"]
    assert len({tuple(offer.values()) for offer in bound}) > 3
    assert all(suits_client(**offer) for offer in bound)
    if rival is not MiCRONegotiator:
        assert suits_caterer(**dialogue.outcome.deal) and suits_client(**dialogue.outcome.deal)


def test_their_negotiator_concedes_with_our_clock():
    text = "declare issues: price : integer 0..100, {}."
    agents = [negolog.parse_agent(text.format(way), way) for way in ("up", "down")]
    strategies = {"up": negmas_strategy(BoulwareTBNegotiator), "down": lambda _: {"price": 50}}
    dialogue = negolog.bargain(agents, rounds=100, strategies=strategies)
    # Boulware demands 1 - t^4, which is a half at t = 0.84.
    assert dialogue.outcome.deal == {"price": 50}
    assert dialogue.outcome.proposals == pytest.approx(168, abs=4)


def test_a_negotiator_in_place_of_its_class_is_refused():
    with pytest.raises(negolog.NegologError, match="class"):
        negmas_strategy(MiCRONegotiator())


def trader(way, more=""):
    return negolog.parse_agent(f"declare issues: price : integer 0..100, {way}. {more}", "trader")


def prices(mechanism, negotiator):
    return [offer[0] for sender, offer in mechanism.trace if sender == negotiator.id]


def test_it_plays_the_utility_that_it_is_given_within_its_limits_and_rules():
    seller = trader("up, limit 20", "declare rules: :- deal(price, P), P < 25.")
    ours = NegologNegotiator(seller)
    buying = utility_function(trader("down", "reservation 0.4."))
    seats = [(ours, buying), (BoulwareTBNegotiator(), utility_function(seller))]
    offered = prices(mechanism := play(outcome_space(seller), seats), ours)
    assert offered[0] == min(offered) == 25 and max(offered) <= 60
    assert 25 <= mechanism.agreement[0] <= 60


def test_one_offer_a_step_gives_the_same_offers_and_deal(parties):
    def trace(**settings):
        seats = [(NegologNegotiator(agent), None) for agent in parties]
        mechanism = play(outcome_space(parties[0]), seats, **settings)
        return [offer for _, offer in mechanism.trace], mechanism.agreement

    assert trace(n_steps=8) == trace(n_steps=16, one_offer_per_step=True)
    assert trace(n_steps=8)[1] is not None


@pytest.mark.parametrize(
    ("values", "best"), [((40, 60), 60), ((40.5, 160.0), 100), ([45, 55, 500], 55)]
)
def test_it_offers_within_both_domains(values, best):
    ours = NegologNegotiator(trader("up, limit 30"))
    space = negmas.make_os([issue := negmas.make_issue(values, "price")])
    mechanism = play(space, [(ours, None), (NegologNegotiator(trader("down")), None)])
    assert prices(mechanism, ours)[0] == best and mechanism.agreement is not None
    assert all(issue.is_valid(price) for _, (price,) in mechanism.trace)


def test_a_mechanism_with_nothing_that_it_may_agree_to_is_refused():
    mechanism = SAOMechanism(issues=[negmas.make_issue((0, 20), "price")], n_steps=5)
    with pytest.raises(negolog.NegologError, match="from 0 to 20 here"):
        mechanism.add(NegologNegotiator(trader("up, limit 30")))


@pytest.mark.parametrize("strategy", ["adaptive", "SHCS1"])
def test_a_pickled_negotiator_with_hard_rules_plays_on_as_before(parties, strategy):
    mechanism = SAOMechanism(outcome_space=outcome_space(parties[0]), n_steps=20)
    for agent in parties:
        mechanism.add(pickle.loads(pickle.dumps(NegologNegotiator(agent, strategy))))
    for _ in range(4):
        mechanism.step()
    copy = pickle.loads(pickle.dumps(mechanism))
    assert not copy.state.ended
    mechanism.run(), copy.run()
    assert copy.trace == mechanism.trace and copy.agreement == mechanism.agreement


def test_an_agent_from_a_function_has_its_utilities():
    issues = [
        negmas.make_issue(v, n) for n, v in {"a": ["x", 7], "b": (1, 9), "c": [0.5, 2.0]}.items()
    ]
    values = [{"x": 3, 7: -2}, lambda b: (b - 4) ** 2, lambda c: c]
    space = negmas.make_os(issues)
    function = LinearAdditiveUtilityFunction(
        values, [1, 2, 3], outcome_space=space, reserved_value=5
    )
    agent = agent_from(function, "them")
    assert agent.utility({"a": "7", "b": 2, "c": 0.5}) == pytest.approx(-2 + 8 + 1.5)
    assert agent.best_offer() == {"a": "x", "b": 9, "c": 2.0}
    assert agent.terms.profile.reservation == 5
    tangled = MappingUtilityFunction(lambda o: o[1] * o[2], outcome_space=space)
    with pytest.raises(negolog.NegologError, match="not a sum over its issues"):
        agent_from(tangled)


def test_it_enters_their_tournaments_by_class(parties):
    from negmas.tournaments.neg import cartesian_tournament

    scenario = Scenario(outcome_space(parties[0]), tuple(map(utility_function, parties)))
    results = cartesian_tournament(
        [NegologNegotiator, BoulwareTBNegotiator],
        [scenario],
        n_steps=10,
        njobs=-1,
        verbosity=0,
        save_stats=False,
        path=None,
    )
    ours = results.scores[results.scores["strategy"].str.contains("Negolog")]
    assert len(ours) == 8 and not results.details["has_error"].any()
    assert (ours["utility"] > ours["reserved_value"]).all()


@pytest.mark.parametrize("extra", [{}, {"cap": 0.7}, {"bonuses": (Bonus(0.2, (("n", 2, 3),)),)}])
def test_a_saved_scenario_reloads_there_and_here(tmp_path, extra):
    issues = (
        Issue("n", "integer", ((0, 1), (4, 0)), weight=0.2),
        Issue("x", "real", ((0, 0.2), (2, 1), (6, 0), (8, 0)), weight=0.5),
        Issue("word", "qualitative", table={"yes": 1, "1e3": 0.5}, weight=0.3),
    )
    agent = replace(negolog.parse_agent("declare pr:"), profile=Profile(issues, 0.25, **extra))
    functions = tuple(utility_function(agent.renamed(name)) for name in "ab")
    Scenario(outcome_space(agent), functions).dumpas(tmp_path)
    there, here = Scenario.load(tmp_path).ufuns[0], negolog.load_domain(tmp_path)[0]
    assert there.reserved_value == here.terms.profile.reservation == 0.25
    for outcome, plain in {
        (0, 1.0, "yes"): 0.8,
        (2, 5.0, "1e3"): 0.375,
        (4, 8, "yes"): 0.3,
    }.items():
        worth = min(plain + 0.2 * ("bonuses" in extra and outcome[0] == 2), extra.get("cap", 1))
        assert there(outcome) == pytest.approx(worth)
        assert here.utility(dict(zip(("n", "x", "word"), outcome, strict=True))) == pytest.approx(
            worth
        )


def test_a_saved_mapping_over_one_issue_loads(tmp_path):
    space = negmas.make_os([negmas.make_issue(3, "x")], name="space")
    worths = {(0,): 0.2, (1,): 1.0, (2,): 0.5}
    functions = tuple(MappingUtilityFunction(worths, outcome_space=space, name=n) for n in "ab")
    Scenario(space, functions).dumpas(tmp_path)
    agent = negolog.load_domain(tmp_path)[0]
    assert {key: agent.utility({"x": key[0]}) for key in worths} == pytest.approx(worths)


def test_agents_with_plans_agree_within_narrower_domains(examples):
    agents = negolog.load_agents(examples / f"supply_chain/{n}.lp" for n in ("supplier", "buyer"))
    issues = [negmas.make_issue((100, 110), "price"), *outcome_space(agents[0]).issues[1:]]
    mechanism = play(negmas.make_os(issues), [(NegologNegotiator(a), None) for a in agents])
    assert mechanism.agreement and all(100 <= offer[0] <= 110 for _, offer in mechanism.trace)
