"""A NegMAS negotiator in `bargain`, against the same one in NegMAS's own mechanism."""

import random

import numpy
import pytest

import negolog

sao = pytest.importorskip("negmas.sao")

from negolog.interop.negmas import negmas_strategy, outcome_space, utility_function  # noqa: E402

SPEC = """
declare agent seller: declare issues:
price : integer 0..20, up, weight 3.  size : {{s = 1, m = 0.62, l = 0.1}}.  reservation {0}.
declare agent buyer: declare issues:
price : integer 0..20, down.  size : {{s = 0, m = 0.71, l = 1}}, weight 1.3.  reservation {0}.
"""
CALLBACKS = [
    *("on_negotiation_start", "on_round_start", "on_round_end", "on_negotiation_end"),
    *("on_partner_proposal", "on_partner_response"),
]
STATE = [
    *("step", "relative_time", "running", "broken", "timedout", "agreement", "n_acceptances"),
    *("current_offer", "current_proposer", "new_offers"),
]


def watched(kind, log):
    """A negotiator that notes each call, and what it could see at the time."""

    def noting(name):
        def callback(self, state, **given):
            given.pop("dest", None)
            seen = repr([getattr(state, field) for field in STATE])
            entry = [name, seen, given, self.nmi.trace]
            log.append(entry)
            # The mechanism draws random numbers too, so only this gives both runs the same ones.
            random.seed(len(log)), numpy.random.seed(len(log))
            result = getattr(kind, name)(self, state=state, **given)
            entry.append(result and (result.response, result.outcome))
            return result

        return callback

    return type("Watched", (kind,), {name: noting(name) for name in (*CALLBACKS, "__call__")})


def at_home(agents, kinds, rounds):
    mechanism, logs = sao.SAOMechanism(outcome_space=outcome_space(agents[0]), n_steps=rounds), []
    for agent, kind in zip(agents, kinds, strict=True):
        logs.append([])
        mechanism.add(watched(kind, logs[-1])(id=agent.name), ufun=utility_function(agent))
    mechanism.run()
    return mechanism, logs


def as_guests(agents, kinds, rounds):
    logs = [[] for _ in agents]
    seats = zip(agents, kinds, logs, strict=True)
    strategies = {agent.name: negmas_strategy(watched(kind, log)) for agent, kind, log in seats}
    return negolog.bargain(agents, rounds=rounds, strategies=strategies), logs


class Leaver(sao.ToughNegotiator):
    def respond(self, state, source=None):
        return (
            sao.ResponseType.END_NEGOTIATION if state.step == 2 else sao.ResponseType.REJECT_OFFER
        )


@pytest.mark.parametrize("reservation", [0, 0.45])
@pytest.mark.parametrize(
    "kinds",
    [
        (sao.BoulwareTBNegotiator, sao.ConcederTBNegotiator),
        (sao.LinearTBNegotiator, sao.AspirationNegotiator),
        (sao.MiCRONegotiator, sao.BoulwareTBNegotiator),
        (sao.BoulwareTBNegotiator, sao.NaiveTitForTatNegotiator),
        (sao.CABNegotiator, sao.MiCRONegotiator),
        (sao.ToughNegotiator, sao.ToughNegotiator),
        (sao.MiCRONegotiator, Leaver),
        (Leaver, sao.MiCRONegotiator),
    ],
)
def test_a_guest_gets_the_same_calls_and_makes_the_same_moves(kinds, reservation):
    agents = negolog.parse_agents(SPEC.format(reservation))
    mechanism, expected = at_home(agents, kinds, 12)
    dialogue, logs = as_guests(agents, kinds, 12)
    offers = [(m.sender, tuple(m.content.values())) for m in dialogue.moves if m.act == "propose"]
    assert offers == mechanism.trace
    deal = dialogue.outcome.deal
    assert (deal and tuple(deal.values())) == mechanism.agreement
    assert logs == expected


def test_the_last_offer_which_negmas_leaves_unanswered_is_answered_here():
    agents = negolog.parse_agents(SPEC.format(0))
    best = agents[0].best_offer()
    strategies = {"seller": negmas_strategy(sao.BoulwareTBNegotiator), "buyer": lambda _: best}
    assert negolog.bargain(agents, rounds=1, strategies=strategies).outcome.deal == best


def test_a_guest_draws_from_the_dialogues_seed_and_leaves_the_global_generators_alone():
    class Gambler(sao.ToughNegotiator):
        def propose(self, state, dest=None):
            return int(numpy.random.randint(21)), random.choice("sml")

    agents, strategies = negolog.parse_agents(SPEC.format(0)), {"buyer": negmas_strategy(Gambler)}
    before = random.getstate(), numpy.random.get_state()[1].tolist()
    first, again, other = (
        negolog.bargain(agents, strategies=strategies, seed=seed).moves for seed in (1, 1, 2)
    )
    assert first == again != other
    assert before == (random.getstate(), numpy.random.get_state()[1].tolist())


def test_a_guest_that_accepts_anything_is_held_to_the_agents_reservation_value():
    seller, _ = agents = negolog.parse_agents(SPEC.format(0.45))
    strategies = {"seller": negmas_strategy(sao.NiceNegotiator), "buyer": "SHCS1"}
    moves = negolog.bargain(agents, rounds=10, strategies=strategies).moves
    own = [m.content for m in moves if m.sender == "seller" and m.act != "reject"]
    assert len(own) > 1 and all(seller.utility(offer) >= 0.45 - 1e-9 for offer in own)


def test_guests_agree_among_three():
    agents = negolog.parse_agents(SPEC.format(0))
    agents.append(agents[1].renamed("partner"))
    dialogue, logs = as_guests(agents, [sao.ConcederTBNegotiator] * 3, 10)
    ends = [log[-1] for log in logs]
    assert all(end[0] == "on_negotiation_end" for end in ends)
    assert all(repr(tuple(dialogue.outcome.deal.values())) in end[1] for end in ends)
