"""Does learning the other side's wishes pay? A study from a folder of scenarios to its report.

The default strategy plays with its own opponent model, and with one that learns nothing, against
the standard baselines. Run this again with the same output, and it only plays the missing games.
"""

import argparse
from pathlib import Path

import negolog
from negolog.protocols.bargaining import Adaptive

BASELINES = ["boulware", "linear", "conceder", "hardliner", "tit_for_tat", "micro"]


def opposite(issues, offers):
    """An opponent model which takes the other side to want whatever we do not."""
    return lambda name, value: issues[name].weight * (1 - issues[name].score(value))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "folder",
    nargs="?",
    type=Path,
    default=Path(__file__).parent / "scenarios",
    help="a scenario's folder, or one with a spec file or a folder for each scenario",
)
parser.add_argument("--output", type=Path, default=Path("study"), help="the folder to write")
parser.add_argument("--rounds", type=int, default=30)
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
output = arguments.output

try:
    output.mkdir(parents=True, exist_ok=True)
    entries = sorted(arguments.folder.iterdir())
    scenarios = [path for path in entries if path.is_dir() or path.suffix == ".lp"]
    if any(path.suffix in (".xml", ".json", ".yml", ".yaml") for path in entries):
        scenarios = [arguments.folder]
    ranking = negolog.tournament(
        ["adaptive", Adaptive(opposite), *BASELINES],
        scenarios,
        rounds=arguments.rounds,
        seed=arguments.seed,
        output=output / "rows.jsonl",
    )
    negolog.write_report(ranking, output / "report.html")
    negolog.export_report(ranking, output)
except (negolog.NegologError, OSError) as error:
    parser.exit(2, f"{error}\n")

print(ranking)
print(f"The report is {output / 'report.html'}, with its tables and figures beside it.")
