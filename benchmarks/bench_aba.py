"""The ABA reasoner beside a plain meta-encoding, and beside PyArg at sizes that it can finish.

The instances are the competition's 16 settings of 2,000 and 5,000 atoms, and four clustered ones.
The competition's six tasks take turns, with a random query. Each solver runs in a process of its
own: "whole" is all its processor time, and "inside" is that from reading the file to the answer.
A run that is stopped counts as taking the time allowed, and an instance that stops both solvers is
left out of the means. `python -m benchmarks.bench_aba SECONDS ROUNDS` allows more time, and draws
more instances.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, count, product
from pathlib import Path
from random import Random
from statistics import geometric_mean

from benchmarks.aba_instances import clustered, competition
from benchmarks.measure import process, report

TASKS = ("DC-CO", "DC-ST", "DS-PR", "DS-ST", "SE-PR", "SE-ST")
BASELINE = Path(__file__).with_name("aba_baseline.py")

OURS = """
import sys, time
import negolog.logic.argumentation.search
from negolog import load_framework
task, path, query = sys.argv[1:]
semantics = {"CO": "complete", "PR": "preferred", "ST": "stable"}[task[3:]]
start = time.process_time()
framework = load_framework(path)
if task.startswith("SE"):
    answer = framework.extension(semantics) is not None
else:
    answer = (framework.credulous if task[1] == "C" else framework.skeptical)(query, semantics)
print("YES" if answer else "NO", time.process_time() - start)
"""

PYARG = """
import sys, time
from py_arg.aba_classes.aba_framework import ABAF
from py_arg.aba_classes.rule import Rule
from py_arg.aba_classes.semantics.get_preferred_extensions import get_preferred_extensions
start = time.process_time()
header, *lines = map(str.split, open(sys.argv[2]))
rules = {Rule(n, set(words[2:]), words[1]) for n, words in enumerate(lines) if words[0] == "r"}
contraries = {words[1]: words[2] for words in lines if words[0] == "c"}
language = {str(atom + 1) for atom in range(int(header[2]))}
extensions = get_preferred_extensions(ABAF(set(contraries), rules, language, contraries))
print("YES" if all(sys.argv[3] in one for one in extensions) else "NO", time.process_time() - start)
"""


def instances(rounds: int) -> Iterator[tuple[str, str, str, str]]:
    """The name, text, task and query of each instance."""
    turns = count()
    for number in range(rounds):
        random = Random(number)
        settings = product((2000, 5000), (0.1, 0.3), (5, 10), (5, 10))
        drawn = [(competition, setting) for setting in settings]
        drawn += [(clustered, setting) for setting in ((5, 100), (6, 100), (8, 60), (10, 50))]
        for family, setting in drawn:
            text = family(random, *setting)
            query = random.randint(1, int(text.split(maxsplit=3)[2]))
            yield f"{family.__name__}{setting}", text, TASKS[next(turns) % len(TASKS)], str(query)


def timed(program: list[str], arguments: list[str], allowed: int) -> tuple[str, float, float]:
    """A solver's answer, which is empty if it was stopped, and its whole and inside times."""
    cost = process([sys.executable, *program, *arguments], allowed)
    if cost is None:
        return "", allowed, allowed
    answer, inside = cost.output.split()
    return answer, cost.seconds, float(inside)


def command(task: str, path: str, query: str, allowed: int) -> tuple[str, float]:
    """The same for `negolog aba`, which has only a whole time."""
    options = ["-p", task, "-f", path] + ["-a", query] * task.startswith("D")
    cost = process([sys.executable, "-m", "negolog", "aba", *options], allowed)
    if cost is None:
        return "", allowed
    return "NO" if cost.output.startswith("NO") else "YES", cost.seconds


def against_the_meta_encoding(file: Path, allowed: int, rounds: int) -> None:
    whole: dict[str, list[float]] = {"competition": [], "clustered": []}
    inside: dict[str, list[float]] = {"competition": [], "clustered": []}
    lost, won, neither = 0, 0, 0
    for name, text, task, query in instances(rounds):
        file.write_text(text)
        arguments = [task, str(file), query]
        theirs, their_whole, their_inside = timed([str(BASELINE)], arguments, allowed)
        ours, our_whole = command(task, str(file), query, allowed)
        if not ours and not theirs:
            neither += 1
            report(f"{name} {task}", f"neither answers in {allowed} s")
            continue
        again, _, our_inside = timed(["-c", OURS], arguments, allowed)
        assert len({ours, again, theirs} - {""}) == 1, f"the answers differ on {name}"
        lost, won = lost + (not ours), won + (not theirs)
        family = name.partition("(")[0]
        whole[family].append(their_whole / our_whole)
        inside[family].append(their_inside / our_inside)
        times = f"{our_whole:.2f} s against {their_whole:.2f} s"
        report(f"{name} {task}", f"{times}; inside, {our_inside:.3f} against {their_inside:.3f}")
    for what, ratios, target in (("whole process", whole, 5), ("inside Python", inside, 8)):
        mean = geometric_mean(chain(*ratios.values()))
        parts = ", ".join(f"{kind} {geometric_mean(own):.1f}" for kind, own in ratios.items())
        report(what, f"{mean:.1f} times as fast ({parts})", f"{target} times", mean >= target)
    file.write_text("p aba 0\n")
    start_up = min(command("SE-GR", str(file), "", allowed)[1] for _ in range(3))
    report("start-up, which is part of each whole time", f"{start_up:.3f} s")
    counts = f"{lost} (and {won} that only negolog solves, {neither} that neither does)"
    report("instances that only the baseline solves", counts, "none", not lost)


def against_pyarg(file: Path) -> None:
    """DS-PR on an assumption, since PyArg lists extensions. The baseline is the referee."""
    for atoms in (10, 25, 100):
        theirs, ours, wrong = [], [], 0
        for seed in range(3):
            file.write_text(competition(Random(seed), atoms, 0.3, 5, 5))
            arguments = ["DS-PR", str(file), "1"]
            their_answer, _, their_time = timed(["-c", PYARG], arguments, 2)
            our_answer, _, our_time = timed(["-c", OURS], arguments, 2)
            assert our_answer == timed([str(BASELINE)], arguments, 2)[0]
            theirs.append(their_time)
            ours.append(our_time)
            wrong += their_answer not in ("", our_answer)
        stopped = sum(time == 2 for time in theirs)
        times = f"{sum(ours):.3f} s against its {sum(theirs):.3f} s inside, for 3 instances"
        report(f"PyArg, {atoms} atoms", f"{times}; {stopped} stopped, {wrong} answered wrongly")


def warm_up(file: Path) -> None:
    """Give every solver cached bytecode, as an installed program has."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(file.parent)
    file.write_text("p aba 1\na 1\nc 1 1\n")
    command("SE-ST", str(file), "1", 60)
    for program in ([str(BASELINE)], ["-c", OURS], ["-c", PYARG]):
        timed(program, ["DS-PR", str(file), "1"], 60)


def main(allowed: int = 20, rounds: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "instance.aba")
        warm_up(file)
        against_the_meta_encoding(file, allowed, rounds)
        against_pyarg(file)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
