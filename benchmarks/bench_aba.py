"""The ABA reasoner beside a plain meta-encoding, and beside PyArg at sizes that it can finish.

There are 100 instances: five draws of the competition's 16 settings of 2,000 and 5,000 atoms, and
of four clustered ones. The competition's six tasks take turns, with a random query. Each run is a
process of its own, whose processor time includes start-up and any child. It is stopped at 15 s, and
then counts as 30 s, as in the competition. No instance is left out, and all take about 15 minutes.

`python -m benchmarks.bench_aba SECONDS DRAWS SEED` sets another cap, size and first seed. Tune on
seeds other than the default ones.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain, cycle, product
from pathlib import Path
from random import Random
from statistics import geometric_mean
from typing import NamedTuple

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


class Instance(NamedTuple):
    name: str
    text: str
    task: str
    query: str


def instances(draws: int, seed: int) -> Iterator[Instance]:
    """Fresh instances, with a seed for each draw."""
    tasks = cycle(TASKS)
    for random in map(Random, range(seed, seed + draws)):
        settings = product((2000, 5000), (0.1, 0.3), (5, 10), (5, 10))
        drawn = [(competition, setting) for setting in settings]
        drawn += [(clustered, setting) for setting in ((5, 100), (6, 100), (8, 60), (10, 50))]
        for family, setting in drawn:
            text = family(random, *setting)
            query = random.randint(1, int(text.split(maxsplit=3)[2]))
            yield Instance(f"{family.__name__}{setting}", text, next(tasks), str(query))


def timed(program: list[str], arguments: list[str], cap: int) -> tuple[str, float]:
    """A script's answer, which is empty if it was stopped, and the time that it reports."""
    cost = process([sys.executable, *program, *arguments], cap)
    if cost is None:
        return "", cap
    answer, inside = cost.output.split()
    return answer, float(inside)


def scored(arguments: list[str], cap: int) -> tuple[str, float]:
    """A process's answer and its whole time; or no answer, and twice the cap."""
    cost = process([sys.executable, *arguments], cap)
    if cost is None or cost.seconds > cap:
        return "", 2 * cap
    return "NO" if cost.output.startswith("NO") else "YES", cost.seconds


def race(instance: Instance, file: Path, cap: int) -> tuple[float, float]:
    """The time of `negolog aba`, and that of the baseline."""
    name, text, task, query = instance
    file.write_text(text)
    options = ["-p", task, "-f", str(file)] + ["-a", query] * task.startswith("D")
    their_answer, theirs = scored([str(BASELINE), task, str(file), query], cap)
    our_answer, ours = scored(["-m", "negolog", "aba", *options], cap)
    assert len({our_answer, their_answer} - {""}) <= 1, f"the answers differ on {name}"
    answer = our_answer or their_answer or "no answer"
    report(f"{name} {task}", f"{ours:.2f} s against {theirs:.2f} s, {answer}")
    return ours, theirs


def against_the_meta_encoding(file: Path, cap: int, draws: int, seed: int) -> None:
    families: dict[str, list[tuple[float, float]]] = {"competition": [], "clustered": []}
    for instance in instances(draws, seed):
        families[instance.name.partition("(")[0]].append(race(instance, file, cap))
    times = [*chain(*families.values())]

    def speed(pairs: list[tuple[float, float]]) -> float:
        return geometric_mean(theirs / ours for ours, theirs in pairs)

    mean, worst = speed(times), max(ours / theirs for ours, theirs in times)
    parts = ", ".join(f"{family} {speed(pairs):.1f}" for family, pairs in families.items())
    report(f"{len(times)} instances", f"{mean:.1f} times as fast ({parts})", "5 times", mean >= 5)
    report("the worst instance", f"{worst:.1f} times as slow", "at most 3 times", worst <= 3)
    ours, theirs = (sum(time > cap for time in column) for column in zip(*times, strict=True))
    both = sum(min(pair) > cap for pair in times)
    report(f"stopped at {cap} s", f"negolog on {ours}, the baseline on {theirs}, both on {both}")


def where_one_method_is_slow(file: Path, cap: int) -> None:
    """Two instances that were used in tuning, so they are in no mean."""
    for seed, query in ((4, "1"), (12, "3")):
        text = competition(Random(seed), 5000, 0.1, 5, 5)
        race(Instance(f"known to be hard, seed {seed}", text, "DC-CO", query), file, cap)


def against_pyarg(file: Path) -> None:
    """DS-PR on an assumption, since PyArg lists extensions. The baseline is the referee."""
    for atoms in (10, 25):
        theirs, ours, wrong = [], [], 0
        for seed in range(3):
            file.write_text(competition(Random(seed), atoms, 0.3, 5, 5))
            arguments = ["DS-PR", str(file), "1"]
            their_answer, their_time = timed(["-c", PYARG], arguments, 2)
            our_answer, our_time = timed(["-c", OURS], arguments, 2)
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
    scored(["-m", "negolog", "aba", "-p", "SE-ST", "-f", str(file)], 60)
    scored(["-c", "import negolog.engines.clingo.copies, negolog.engines.clingo.grounding"], 60)
    for program in ([str(BASELINE)], ["-c", OURS], ["-c", PYARG]):
        timed(program, ["DS-PR", str(file), "1"], 60)


def main(cap: int = 15, draws: int = 5, seed: int = 30_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "instance.aba")
        warm_up(file)
        against_the_meta_encoding(file, cap, draws, seed)
        where_one_method_is_slow(file, cap)
        against_pyarg(file)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
