"""500 seeded SIGINTs in each kind of query. `interrupting.py` has the method."""

import sys

from benchmarks.interrupting import KINDS, interrupt
from benchmarks.measure import report

TRIES = 500

if __name__ == "__main__":
    faults = 0
    for kind in KINDS:
        results = interrupt(kind, TRIES)
        figure = ", ".join(
            f"{results[name]} {name}" for name in ("right", "wrong", "fatal", "lost")
        )
        report(kind.replace("_", " "), figure, "all right", results["right"] == TRIES)
        faults += results["wrong"] + results["fatal"]
    sys.exit(faults > 0)
