"""Missing data is never a yes, and sound policies are not refused."""

import tomllib
from pathlib import Path

import pytest

import negolog
from negolog import LimitError, NegologError, Proposal

CASES = tomllib.loads(Path(__file__).with_name("lookups.toml").read_text())["case"]


def verdict(spec, case, question):
    inputs = {**case.get("inputs", {}), **question.get("inputs", {})}
    agent = negolog.parse_agent(spec).with_inputs(**inputs)
    offer = Proposal(terms=question["offer"], conditions=question.get("conditions", ()))
    found = agent.classify(offer)
    assert agent.explain(offer).verdict == found
    return found.kind


@pytest.mark.parametrize("case", [c for c in CASES if "refused" in c], ids=lambda c: c["name"])
def test_the_question_is_refused(case):
    try:
        assert verdict(case["spec"], case, case["refused"]) != "acceptable"
    except NegologError as error:
        assert not isinstance(error, LimitError)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_its_twin_is_allowed(case):
    spec = case["spec"].replace(*case["mend"]) if "mend" in case else case["spec"]
    assert verdict(spec, case, case["allowed"]) == "acceptable"
