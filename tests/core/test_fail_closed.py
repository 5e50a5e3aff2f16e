"""A rule that cannot be evaluated, or that a slip would switch off, never counts as obeyed."""

import tomllib
from pathlib import Path

import pytest

import negolog
from negolog import NegologError, Proposal

CASES = tomllib.loads(Path(__file__).with_name("fail_closed.toml").read_text())["case"]


def verdict(spec, question):
    offer = question.get("offer") or Proposal(question["goals"], [], question.get("conditions", ()))
    agent, heard = negolog.parse_agent(spec), question.get("heard", ())
    found = agent.classify(offer, heard=heard)
    assert agent.explain(offer, heard=heard).verdict == found
    return found.kind


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_question_is_not_acceptable_and_its_twin_is(case):
    if case["right"] == "error":
        with pytest.raises(NegologError) as caught:
            verdict(case["spec"], case["ask"])
        assert not isinstance(caught.value, negolog.LimitError)
    else:
        assert verdict(case["spec"], case["ask"]) == case["right"]
    mended = case["spec"].replace(*case["mend"]) if "mend" in case else case["spec"]
    assert verdict(mended, case["fine"]) == "acceptable"
