"""A strategy may ask a person or call a service, so it is not asked for a move past the limit."""

import pytest

import negolog


@pytest.mark.parametrize("most", [1, 2, 5])
def test_a_strategy_is_asked_for_no_more_moves_than_the_limit(most):
    asked = []

    def stubborn(situation):
        asked.append(situation)
        return situation.terms.best_offer()

    agents = [
        negolog.parse_agent(f"declare issues: price : integer 0..100, {way}.", name)
        for name, way in (("seller", "up"), ("buyer", "down"))
    ]
    strategies = {"seller": stubborn, "buyer": stubborn}
    dialogue = negolog.bargain(agents, strategies=strategies, max_moves=most)
    assert (dialogue.outcome.status, len(dialogue.moves), len(asked)) == ("limit", most, most)
