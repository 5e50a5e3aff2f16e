"""Verdicts and supports that were worked out independently, by brute force."""

import json
from pathlib import Path

import pytest

import negolog
from negolog import Proposal

HERE = Path(__file__).parent
CASES = json.loads((HERE / "camera_cases.json").read_text())


def judged(agent, case):
    offer = Proposal(case["G"], case["S"], case["R"])
    return agent.classify(offer, heard=case.get("heard", ()), said=case.get("said", ()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_camera_verdict(case, seller, buyer):
    agent = {"seller": seller, "buyer": buyer}.get(case["agent"]) or negolog.parse_agent(
        case["spec"]
    )
    assert judged(agent, case) == negolog.Verdict(case["verdict"], bool(case["disinformation"]))


@pytest.mark.parametrize("path", sorted((HERE / "as_saved").iterdir()), ids=lambda path: path.stem)
def test_the_seller_as_people_save_it_gives_the_same_verdicts(path):
    agent = negolog.load_agent(path)
    for case in (case for case in CASES if case["agent"] == "seller"):
        assert judged(agent, case) == negolog.Verdict(case["verdict"], bool(case["disinformation"]))


def test_random_specs(test_data):
    lines = (test_data / "verdicts/random.jsonl").read_text().splitlines()
    assert len(lines) == 200
    for record in map(json.loads, lines):
        agent = negolog.parse_agent(record["spec"])
        for case in record["proposals"]:
            verdict = judged(agent, case)
            how = "_with" + "out" * (not verdict.needs_disinformation) + "_disinformation"
            assert verdict.kind + how * (verdict.kind == "acceptable") == case["verdict"]
        found = sorted((sorted(s.literals), sorted(s.abducibles)) for s in agent.most_preferred())
        assert found == sorted((sorted(s["M"]), sorted(s["Q"])) for s in record["most_preferred"])
