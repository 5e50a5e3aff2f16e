"""Both directions, with the real package."""

import pytest

import negolog

negmas = pytest.importorskip("negmas")

from negmas.sao import (  # noqa: E402
    AspirationNegotiator,
    BoulwareTBNegotiator,
    MiCRONegotiator,
    SAOMechanism,
)

from negolog.interop.negmas import (  # noqa: E402
    NegologNegotiator,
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
