"""Answers from other solvers, and those published for Craven and Toni's frameworks."""

import csv
import json
from functools import cache

import pytest

from negolog import load_framework

CODES = {"CO": "complete", "GR": "grounded", "PR": "preferred", "ST": "stable"}


def test_generated_frameworks(test_data):
    folder = test_data / "aba/generated"
    checked = 0
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        framework = load_framework(folder / name)
        for task, answers in expected["answers"].items():
            ask = framework.credulous if task.startswith("DC") else framework.skeptical
            for query, answer in answers.items():
                assert ask(query, CODES[task[3:]]) == (answer == "YES"), (name, task, query)
                checked += 1
        for code, extensions in expected.get("extensions", {}).items():
            found = [sorted(map(int, found)) for found in framework.extensions(CODES[code])]
            assert sorted(found) == sorted(map(sorted, extensions)), (name, code)
        if "has_stable" in expected:
            assert (framework.extension("stable") is not None) == expected["has_stable"], name
    assert checked == 3918


@pytest.mark.parametrize("form", ["aspforaba", "casapi"])
def test_craven_and_toni(test_data, form):
    folder = test_data / "aba/public/craven_toni"
    load = cache(load_framework)
    rows = list(csv.DictReader((folder / "answers.csv").read_text().splitlines()))
    for row in rows:
        framework = load(folder / form / row["instance"])
        assert framework.credulous(row["goal"], "complete") == (row["adm_result"] == "yes"), row
        assert framework.credulous(row["goal"], "stable") == (row["stb_result"] == "yes"), row
    assert 2 * len(rows) == 1360


def test_abagraph_files_lose_no_fact(test_data):
    paths = list((test_data / "aba/public/abagraph").glob("*.pl"))
    assert paths
    for path in paths:
        framework, text = load_framework(path), "\n" + path.read_text()
        assert len(framework.rules) == text.count("\nmyRule(")
        assert len(framework.assumptions) == text.count("\nmyAsm(")
