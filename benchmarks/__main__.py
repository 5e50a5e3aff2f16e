"""Run every benchmark, or those named, each in a process of its own: `python -m benchmarks aba`."""

import os
import subprocess
import sys
from pathlib import Path

names = sys.argv[1:] or sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
# Whole processes are timed with their bytecode cached, as an installed program has it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
failed = False
for name in names:
    print(name, flush=True)
    failed |= subprocess.call([sys.executable, "-m", f"benchmarks.bench_{name}"]) != 0
sys.exit(failed)
