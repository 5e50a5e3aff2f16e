"""One player and one strategy interface, under every protocol that exchanges offers."""

import copy

import pytest

import negolog
from negolog import ACCEPT, Proposal
from negolog.protocols.bargaining import BargainingRules, TermsSeat, prepare
from negolog.protocols.bilateral import Memory, Negotiator
from negolog.protocols.proposals import GoalsSeat
from negolog.protocols.proposals.rules import ProposalRules

GOALS = "declare pa: sale. declare goal: sale."
TERMS = "declare issues: price : integer 0..10, {}, limit {}."


class Easy(negolog.Strategy):
    def respond(self, seat, offer):
        return ACCEPT if seat.acceptable(offer) else next(seat.responses(offer))


def easy(situation):
    if situation.offer is not None and situation.allows(situation.offer):
        return "accept"
    return next(situation.seat.proposals())


@pytest.mark.parametrize("strategy", [Easy, Easy(), easy])
def test_either_form_of_strategy_plays_every_protocol(strategy):
    on_goals = [negolog.parse_agent(GOALS, name) for name in "abc"]
    talks = negolog.negotiate(*on_goals[:2], strategies=dict.fromkeys("ab", strategy))
    assert talks.outcome.deal == Proposal(["sale"])
    specs = TERMS.format("up", 3), TERMS.format("down", 10), TERMS.format("down", 10)
    on_terms = list(map(negolog.parse_agent, specs, "abc"))
    talks = negolog.bargain(on_terms[:2], strategies=dict.fromkeys("ab", strategy))
    assert talks.outcome.deal == {"price": 10}
    for group in (on_goals, on_terms):
        assert negolog.convene(group, strategies=dict.fromkeys("abc", strategy), chair=None).agreed


def test_a_strategy_for_terms_says_so_on_goals():
    agents = [negolog.parse_agent(GOALS, name) for name in "ab"]
    with pytest.raises(negolog.NegologError, match="needs terms"):
        negolog.negotiate(*agents, strategies={"a": negolog.Concession()})


def test_a_seat_goes_on_from_a_copy_of_its_memory(examples):
    agents = negolog.load_agents(examples / "camera/seller.lp", examples / "camera/buyer.lp")
    players = {agent.name: Negotiator(GoalsSeat(agent, Memory())) for agent in agents}
    table = negolog.Table(ProposalRules(), players)
    while table.outcome is None:
        assert table.dialogue.agreed is None
        for agent in agents:
            memory = copy.deepcopy(players[agent.name].seat.memory)
            players[agent.name] = Negotiator(GoalsSeat(agent, memory))
        assert table.step() == table.moves[-1]
    assert table.dialogue.moves == negolog.negotiate(*agents).moves


def test_a_table_advances_one_move_at_a_time():
    agents = list(map(negolog.parse_agent, (TERMS.format("up", 3), TERMS.format("down", 7)), "ab"))
    players = {agent.name: Negotiator(TermsSeat(prepare(agent))) for agent in agents}
    table, whole = negolog.Table(BargainingRules(), players), negolog.bargain(agents)
    assert tuple(table.step() for _ in whole.moves) == whole.moves
    assert table.outcome == whole.outcome
    with pytest.raises(negolog.NegologError, match="over"):
        table.step()
