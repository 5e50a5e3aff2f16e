"""`asp/aba.lp` runs under plain clingo, and gives the extensions of the definitions."""

import subprocess
import sys
from random import Random

import clingo
import pytest

from negolog.files import resource
from negolog.logic.argumentation import SEMANTICS
from tests.argumentation.oracle import Oracle, random_parts
from tests.core.processes import PATIENCE

ENCODING = str(resource("asp", "aba.lp"))

TONI_5_4 = """
assumption(a;b;c;d).
contrary(a,r). contrary(b,s). contrary(c,t). contrary(d,p).
head(1,p). body(1,q). body(1,a).
head(2,q).
head(3,r). body(3,b). body(3,c).
"""


def options(semantics):
    extreme = semantics in ("preferred", "grounded", "ideal", "semi-stable")
    constant = ["0", "-c", f"semantics={semantics.replace('-', '_')}"]
    return constant + ["--heuristic=Domain", "--enum-mode=domRec"] * extreme


@pytest.mark.parametrize(
    ("semantics", "expected"),
    [("grounded", {"bcd"}), ("stable", {"bcd"}), ("admissible", {"", "b", "c", "bc", "bcd"})],
)
def test_example_5_4_of_tonis_tutorial(semantics, expected):
    """Her dispute defends d with b and c. By hand, d needs both, and nothing can defend a."""
    command = [sys.executable, "-m", "clingo", ENCODING, "-", "-V0", *options(semantics)]
    done = subprocess.run(command, input=TONI_5_4, capture_output=True, text=True, timeout=PATIENCE)
    *models, status = done.stdout.splitlines()
    assert status == "SATISFIABLE" and "aba.lp" not in done.stderr
    assert {"".join(sorted(atom[3] for atom in model.split())) for model in models} == expected


def answer_sets(semantics, parts, sceptical):
    assumptions, rules, contraries = parts
    facts = [f"assumption({a})." for a in assumptions] + [f"sceptical({a})." for a in sceptical]
    facts += [f"contrary({a},{c})." for a in contraries for c in contraries[a]]
    for number, (head, body) in enumerate(rules):
        facts += [f"head({number},{head}).", *(f"body({number},{premise})." for premise in body)]
    control = clingo.Control(options(semantics))
    control.load(ENCODING)
    control.add("\n".join(facts))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        return [
            frozenset(str(a.arguments[0]) for a in model.symbols(shown=True) if a.name == "in")
            for model in models
        ]


@pytest.mark.parametrize("semantics", SEMANTICS)
def test_the_answer_sets_are_the_extensions(semantics):
    for seed in range(80):
        parts = random_parts(Random(seed))
        oracle = Oracle(*parts)
        expected = oracle.extensions(semantics)
        found = answer_sets(
            semantics, parts, frozenset.intersection(*oracle.extensions("preferred"))
        )
        if semantics == "semi-stable":  # clingo gives one extension for each range.
            assert set(found) <= expected, seed
            found, expected = ({s | oracle.attacked[s] for s in sets} for sets in (found, expected))
        assert set(found) == expected and len(found) == len(expected), seed
