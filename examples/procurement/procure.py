"""A town buys flood pumps, using all five protocols: python procure.py [FOLDER FOR REPORTS]."""

import sys
from pathlib import Path
from tempfile import mkdtemp

import negolog

here = Path(__file__).parent
town, acme, delta = negolog.load_agents(here / "town.lp", here / "suppliers.lp")
inspectors = negolog.load_agents(here / "inspectors.lp")
neighbours = negolog.load_agents(here / "neighbours.lp")

first = negolog.negotiate(acme, town, witnesses=inspectors)
print("Conditions with acme, as the town saw them", first.seen_by("town"), "", sep="\n")

second = negolog.negotiate(delta, town, witnesses=inspectors)
print("Conditions with delta, as the town saw them", second.seen_by("town"), "", sep="\n")

terms = negolog.bargain([delta, town], heard=second.outcome.settled)
print("Price and delivery", terms.outcome, "", sep="\n")

crane = negolog.reallocate([town, *neighbours])
print("The crane", crane.outcome, "", sep="\n")

chair = negolog.Chair(rate=0.5, patience=5)  # The default suits five parties or more.
consortium = negolog.convene([town, *neighbours], chair=chair)
print("The consortium", consortium.outcome, "", sep="\n")

print("The audit", *negolog.audit(first, acme), *negolog.audit(second, delta), "", sep="\n")

folder = Path(sys.argv[1] if len(sys.argv) > 1 else mkdtemp(prefix="procurement-"))
steps = {"acme": first, "delta": second, "terms": terms, "crane": crane, "consortium": consortium}
for name, dialogue in steps.items():
    negolog.write_report(dialogue, folder / f"{name}.html", agents=[town])
print(f"The town's reports are in {folder}")
