"""A compiled framework gives the extensions of the definitions, under plain clingo or swipl."""

import os
import subprocess
import sys
from collections import defaultdict
from random import Random

import pytest

from negolog import Framework, NegologError, load_framework
from negolog.files import resource
from negolog.logic.argumentation import SEMANTICS
from tests.argumentation.oracle import GeneralOracle, Oracle, random_general_parts, random_parts
from tests.core.processes import PATIENCE
from tests.plain import by_command, in_process, needs_swipl, swipl

SEEDS = int(os.environ.get("SEEDS", 40))


def flat(seed):
    parts = random_parts(Random(seed))
    return Framework(*parts), Oracle(*parts)


def general(seed):
    *parts, preferences = random_general_parts(Random(seed))
    return Framework(*parts, preferences=preferences), GeneralOracle(*parts, preferences)


def shown(extensions):
    return sorted(sorted(f"in({a})" for a in extension) for extension in extensions)


@pytest.mark.parametrize(
    ("kind", "semantics"), [(flat, s) for s in SEMANTICS] + [(general, s) for s in SEMANTICS[:5]]
)
def test_there_is_one_answer_set_for_each_extension(kind, semantics):
    for seed in range(SEEDS):
        framework, oracle = kind(seed)
        found = (in_process if seed else by_command)(framework.to_asp(semantics))
        assert sorted(map(sorted, found)) == shown(oracle.extensions(semantics)), seed


@needs_swipl
@pytest.mark.parametrize("kind", [flat, general])
def test_the_prolog_module_has_the_grounded_sentences_and_the_admissible_sets(kind, tmp_path):
    cases = {f"m{seed}": kind(seed) for seed in range(SEEDS)}
    goal = f"""
        assertz(part([], [])),
        assertz((part([X|Xs], Ys) :- part(Xs, Zs), (Ys = [X|Zs] ; Ys = Zs))),
        forall(member(M, [{",".join(cases)}]), (
            forall(M:grounded(S), format("~w grounded ~w []~n", [M, S])),
            forall(M:admissible(S, A), format("~w built ~w ~w~n", [M, S, A])),
            findall(A, M:assumption(A), All),
            forall((part(All, A), M:admissible(S, A)), format("~w given ~w ~w~n", [M, S, A]))))
    """
    found = defaultdict(list)
    for line in swipl(tmp_path, {m: case[0].to_prolog(m) for m, case in cases.items()}, goal):
        name, question, sentence, members = line.split()
        found[name, question].append((sentence, frozenset(members[1:-1].split(",")) - {""}))
    for name, (_, oracle) in cases.items():
        grounded = [s for one in oracle.extensions("grounded") for s in oracle.derives[one]]
        assert sorted(s for s, _ in found[name, "grounded"]) == sorted(grounded), name
        pairs = {(s, one) for one in oracle.extensions("admissible") for s in oracle.derives[one]}
        built = found[name, "built"]
        assert set(found[name, "given"]) == pairs >= set(built), name
        assert len(set(built)) == len(built), name
        assert all(any(s == t and part <= whole for t, part in built) for s, whole in pairs), name


ODD = ["It rains", "semantics", "dose(0.5)", '-p("a b")', "x). :- halt. %", "é", "dynamic", "7"]


def test_a_users_text_stays_text_for_clingo():
    (found,) = in_process(Framework(ODD).to_asp("stable"))
    assert found == {
        'in("It rains")',
        'in("semantics")',
        'in(dose("0.5"))',
        'in(-p("a b"))',
        'in("x). :- halt. %")',
        'in("é")',
        "in(dynamic)",
        "in(7)",
    }


@needs_swipl
def test_a_users_text_stays_text_for_prolog(tmp_path):
    expected = (
        """['It rains', semantics, dose(0.5), -p("a b"), 'x). :- halt. %', '\\xe9\\', dynamic, 7]"""
    )
    goal = f"setof(S, m:grounded(S), Found), sort({expected}, Found), writeln(same)"
    assert swipl(tmp_path, {"m": Framework(ODD).to_prolog("m")}, goal) == ["same"]


def test_two_sentences_never_become_one_term():
    with pytest.raises(NegologError, match="would be one term"):
        Framework(["Rain", '"Rain"']).to_asp()


def test_the_command_compiles_a_file_of_any_format(cli, examples):
    for path in sorted((examples / "aba").iterdir()):
        module = cli("compile", path, "--semantics", "complete").stdout
        expected = shown(load_framework(path).extensions("complete"))
        assert sorted(map(sorted, in_process(module))) == expected, path


def test_a_misspelt_semantics_has_no_answer_and_a_message():
    command = [sys.executable, "-m", "clingo", str(resource("asp", "aba.lp")), "-V0"]
    done = subprocess.run(
        [*command, "-c", "semantics=stabel"], capture_output=True, text=True, timeout=PATIENCE
    )
    assert done.stdout.split() == ["UNSATISFIABLE"] and "no_such_semantics" in done.stderr
