"""Installed elsewhere, from a wheel or a git URL, negolog negotiates without SWI-Prolog."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parent.parent
UV = shutil.which("uv", path=f"{ROOT / '.tools/bin'}{os.pathsep}{os.environ['PATH']}")


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def is_metadata(name):
    return name.endswith(("/METADATA", "/entry_points.txt"))


@pytest.mark.skipif(not UV or not (ROOT / ".git").exists(), reason="needs uv and a git checkout")
def test_a_wheel_and_a_git_url_install_one_copy_that_needs_no_prolog(tmp_path, examples):
    run("git", "clone", "-q", ROOT, tmp_path / "clone", check=True)
    # This builds an sdist, and the wheel from that.
    run(UV, "build", "--out-dir", tmp_path, tmp_path / "clone", check=True)
    shutil.rmtree(tmp_path / "clone")
    run(UV, "venv", "--python", sys.executable, tmp_path / "env", check=True)
    run(UV, "pip", "install", "--python", tmp_path / "env", f"git+{ROOT.as_uri()}", check=True)
    [wheel], [installed] = tmp_path.glob("*.whl"), tmp_path.glob("env/**/site-packages")
    with ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if name.startswith("negolog/")}
        files = (file for file in (installed / "negolog").rglob("*") if file.is_file())
        assert {file.relative_to(installed).as_posix() for file in files} == packed
        for name in {*packed, *filter(is_metadata, archive.namelist())}:
            assert archive.read(name) == (installed / name).read_bytes(), name

    bare = {"cwd": tmp_path, "env": {"PATH": str(tmp_path / "env/bin")}}
    assert run("negolog", "shell", "-g", "true", **bare).returncode == 0  # It has its Prolog files.

    # Without pyswip, nothing can reach the SWI-Prolog that this machine does have.
    run(UV, "pip", "uninstall", "--python", tmp_path / "env", "pyswip", check=True)
    specs = [examples / "camera/seller.lp", examples / "camera/buyer.lp"]
    done = run("negolog", "negotiate", *specs, **bare)
    assert done.stdout.endswith("Agreed on low_pr.\n"), done.stderr
    policy = [examples / "desk/policy.lp", "--input", f"price_list={examples}/desk/prices.csv"]
    assert run("negolog", "prove", *policy, **bare).stdout.startswith("never_at_a_loss holds.")
    done = run("python", examples / "desk/guard.py", **bare)
    assert "Desk, by the policy: We cannot agree" in done.stdout, done.stderr
    assert "[desk]" in run("negolog", "serve", *policy, **bare).stderr
    assert run("negolog", "--help", **bare).returncode == 0
