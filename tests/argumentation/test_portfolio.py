"""Any method may answer any solve, and neither a limit nor Ctrl-C leaves anything running."""

import os
import signal
import subprocess
import sys
from itertools import combinations, count, product
from random import Random

import psutil
import pytest

from negolog import Framework, LimitError, Limits
from negolog.engines.clingo import portfolio
from negolog.engines.clingo.copies import without_copies
from negolog.engines.clingo.portfolio import Method, Portfolio
from negolog.engines.clingo.program import GroundRule, Program
from negolog.engines.clingo.solver import Solver
from negolog.engines.deadline import Deadline
from negolog.logic.argumentation import search
from negolog.logic.argumentation.methods import methods
from tests.argumentation.oracle import Oracle, random_parts
from tests.core.processes import PATIENCE, all_end, eventually


@pytest.mark.parametrize("semantics", ["preferred", "stable", "semi-stable", "ideal"])
@pytest.mark.parametrize("order", ["the second alone", "the third alone", "by turns"])
def test_answers_do_not_depend_on_the_method(monkeypatch, order, semantics):
    def reordered(*question):
        ready = [method._replace(wait=0) for method in methods(*question)]
        return {"the second alone": ready[1:2], "the third alone": ready[2:]}.get(order, ready)

    monkeypatch.setattr(search, "methods", reordered)
    monkeypatch.setattr(portfolio, "processor_time", count().__next__)  # Every solve costs one.
    for seed in range(35):
        parts = random_parts(Random(seed))
        framework, oracle = Framework(*parts), Oracle(*parts)
        expected = oracle.extensions(semantics)
        assert set(framework.extensions(semantics)) == expected, seed
        for sentence in ("a0", "p0"):
            derived = [sentence in oracle.derives[extension] for extension in expected]
            assert framework.credulous(sentence, semantics) == any(derived), seed
            assert framework.skeptical(sentence, semantics) == all(derived), seed


def pigeons(holes):
    """A hole takes one pigeon, and there is one too many: `all_housed` takes hours to refute."""
    seats = [f"s{pigeon}_{hole}" for pigeon, hole in product(range(holes + 1), range(holes))]
    contraries = {
        f"s{p}_{h}": [f"s{other}_{h}" for other in range(holes + 1) if other != p]
        for p, h in product(range(holes + 1), range(holes))
    }
    rules = [(f"housed{seat[1:].split('_')[0]}", [seat]) for seat in seats]
    rules.append(("all_housed", [f"housed{pigeon}" for pigeon in range(holes + 1)]))
    return seats, rules, contraries


def program(rules, **names):
    return Program("\n".join(GroundRule(*rule).aspif() for rule in rules), names)


def endless():
    """A program with no model, which takes hours to refute: 14 pigeons in 13 holes."""
    rows = [tuple(range(2 + 13 * n, 15 + 13 * n)) for n in range(14)]
    rules = [(row, (), True) for row in rows] + [((), tuple(-a for a in row)) for row in rows]
    rules += [((), pair) for hole in zip(*rows, strict=True) for pair in combinations(hole, 2)]
    return program(rules, p=2)


def test_a_later_method_answers_where_the_first_is_stuck_and_has_heard_every_constraint():
    easy = program([((2, 3), (), True)], p=2, q=3)
    race = Portfolio([Method(endless), Method(lambda: easy, wait=0.01)], Deadline(Limits()))
    race.forbid(false=["p"])
    race.forbid(true=["q"])
    assert race.model(["p", "q"]) == ["p"]


def test_a_quick_answer_makes_no_second_program():
    first = Method(lambda: program([((2,), ())], p=2))
    race = Portfolio([first, Method(pytest.fail, wait=30)], Deadline(Limits()))
    assert race.model(["p"]) == ["p"] and race.model([], false=["p"]) is None


def test_a_method_that_cannot_be_grounded_drops_out_and_the_limit_is_still_no_answer():
    def too_large():
        raise LimitError("grounding_seconds")

    race = Portfolio([Method(endless), Method(too_large)], Deadline(Limits(solving_seconds=0.3)))
    with pytest.raises(LimitError, match=r"over 0\.3 seconds"):
        race.model([])


def test_taking_out_copies_keeps_the_models():
    for seed in range(200):
        random, atoms = Random(seed), range(2, 9)
        literals = [*atoms, *atoms, *(-atom for atom in atoms)]
        rules = [
            ((head,), tuple(random.sample(literals, random.choice([0, 1, 1, 1, 1, 2]))), head < 4)
            for head in atoms
            for _ in range(random.choice([1, 1, 1, 2]))
        ]
        before = program(rules, **{f"p{atom}": atom for atom in atoms})
        found = [
            sorted(
                [name for name, atom in one.atoms.items() if atom in model]
                for model in Solver(one).models((), one.atoms.values())
            )
            for one in (before, without_copies(before))
        ]
        assert found[0] == found[1], seed


@pytest.fixture
def hard_file(tmp_path):
    seats, rules, contraries = pigeons(13)
    lines = ["{" + ",".join(seats) + "}", *(f"{head} <- {','.join(body)}" for head, body in rules)]
    lines += [f"not {seat} = {rival}" for seat in seats for rival in contraries[seat]]
    (path := tmp_path / "pigeons.aba").write_text("\n".join(lines))
    return path


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT")
def test_ctrl_c_ends_the_command_and_its_grounder(hard_file):
    options = ["-p", "DC-CO", "-f", hard_file, "-a", "all_housed"]
    command = [sys.executable, "-m", "negolog", "aba", *options]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            while not (children := process.children()):  # Until the second method joins in.
                with pytest.raises(psutil.TimeoutExpired):
                    process.wait(0.02)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=PATIENCE) == (b"", b"")
        finally:
            if process.poll() is None:
                process.kill()
    assert process.returncode == 1
    # A child that was just being started ends by itself, when it sees its pipe closed.
    assert all_end(children)


@pytest.mark.skipif(os.name != "posix", reason="it needs a timer of processor time")
def test_after_ctrl_c_no_search_goes_on_and_the_framework_still_answers():
    framework, this = Framework(*pigeons(13)), psutil.Process()
    threads = {thread.id for thread in this.threads()}
    before = signal.signal(signal.SIGPROF, signal.default_int_handler)
    try:
        for seconds in (0.01, 0.08, 0.3, 0.6):
            with pytest.raises(KeyboardInterrupt):
                signal.setitimer(signal.ITIMER_PROF, seconds)
                framework.credulous("all_housed")
            assert framework.credulous("housed0") and not framework.skeptical("s0_0", "ideal")
            assert eventually(lambda: {thread.id for thread in this.threads()} <= threads)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
