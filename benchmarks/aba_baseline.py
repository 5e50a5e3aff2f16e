"""The baseline solver: `python aba_baseline.py TASK FILE QUERY`.

It turns a competition file into facts for `aba_baseline.lp`, and prints its answer and the
processor time that it took after start-up. It needs nothing but clingo.
"""

import sys
import time
from pathlib import Path

import clingo


def facts(path: str) -> str:
    """A competition file as facts."""
    found = []
    for number, line in enumerate(Path(path).read_text().splitlines()):
        kind, first, *rest = line.split()
        if kind == "a":
            found.append(f"assumption({first}).")
        elif kind == "c":
            found.append(f"contrary({first},{rest[0]}).")
        elif kind == "r":
            found += [f"head({number},{first}).", *(f"body({number},{atom})." for atom in rest)]
    return "\n".join(found)


def solve(task: str, path: str, query: str) -> bool:
    """The answer to a query, or whether there is an extension."""
    semantics = "stable" if task.endswith("ST") else "admissible"
    control = clingo.Control(["--warn=none", "-c", f"semantics={semantics}"])
    control.load(str(Path(__file__).with_suffix(".lp")))
    control.add(facts(path))
    control.ground([("base", [])])
    members = [atom.literal for atom in control.symbolic_atoms.by_signature("in", 1)]
    derived = control.symbolic_atoms[clingo.parse_term(f"derived({query})")]
    with control.backend() as backend:
        goal = (derived and derived.literal) or backend.add_atom()

    def model(given: list[int]) -> list[int] | None:
        with control.solve(given, yield_=True) as models:
            return next((list(filter(found.is_true, members)) for found in models), None)

    def grown(held: list[int], given: list[int]) -> list[int]:
        """A maximal superset. It, and so each of its subsets, is ruled out from now on."""
        while True:
            with control.backend() as backend:
                backend.add_rule([], [-atom for atom in set(members).difference(held)])
            if (larger := model(held + given)) is None:
                return held
            held = larger

    if task == "DS-PR":
        while (held := model([-goal])) is not None:
            if model([*grown(held, [-goal]), goal]) is None:
                return False
        return True
    if task == "SE-PR":
        return grown(model([]) or [], []) is not None
    if task == "DS-ST":
        return model([-goal]) is None
    return model([goal] if task.startswith("DC") else []) is not None


if __name__ == "__main__":
    start = time.process_time()
    answer = solve(*sys.argv[1:])
    print("YES" if answer else "NO", time.process_time() - start)
