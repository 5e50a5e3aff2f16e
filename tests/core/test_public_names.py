import re
import subprocess
import sys
from pathlib import Path

import negolog
from negolog.cli.group import COMMANDS

ROOT = Path(__file__).parents[2]


def test_every_public_name_imports_has_a_type_and_is_in_the_reference():
    stub = (ROOT / "negolog/__init__.pyi").read_text()
    reference = (ROOT / "docs/reference.md").read_text()
    assert sorted(re.findall(r" as (\w+)", stub)) == sorted(negolog.__all__)
    for name in negolog.__all__:
        assert getattr(negolog, name)
        assert f"`{name}" in reference
    assert all(f"`{command} " in reference for command in COMMANDS)


def test_a_negotiation_by_proposals_loads_no_other_engine_or_extra(examples):
    script = "import negolog, sys; str(negolog.negotiate(*negolog.load_agents(sys.argv[1:])))"
    specs = [examples / "camera/seller.lp", examples / "camera/buyer.lp"]
    command = [sys.executable, "-c", script + "; print(*sys.modules)", *specs]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "clingo" in loaded
    assert not loaded & {"pyswip", "networkx", "lark", "numpy", "rich", "matplotlib"}
