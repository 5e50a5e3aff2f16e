"""What a strategy can learn of the bargain as a whole."""

import pytest

import negolog

PIE = """
declare agent left:   declare issues: cut : real 0..1, up.
declare agent right:  declare issues: cut : real 0..1, down.
"""


@pytest.mark.parametrize(("answer", "deal"), [("accept", {"cut": 0.5}), ("quit", None)])
def test_a_strategy_knows_the_order_of_turns_and_is_told_the_outcome(answer, deal):
    told = []

    def halves(situation):
        situation.at_end(lambda outcome: told.append((situation.parties, outcome.deal)))
        return {"cut": 0.5}

    strategies = {"right": halves, "left": lambda _: answer}
    negolog.bargain(negolog.parse_agents(PIE)[::-1], strategies=strategies)
    assert told == [(("right", "left"), deal)]
