"""A tournament's page, and its files for a paper."""

import csv
import shutil
import subprocess

import pytest

import negolog
from tests.experiments.test_tournaments import PIE, demanding
from tests.report.conftest import MARKUP

HOSTILE = "[a_b] & 5% #1 {x} ~^|--" + MARKUP


@pytest.fixture(scope="module")
def ranking():
    """Its figures are worked out in `test_standings_match_a_hand_calculation`."""
    players = {HOSTILE: demanding(0.2), "=hawk": demanding(0.8)}
    return negolog.tournament(players, {"pie": negolog.parse_agents(PIE)}, rounds=3, workers=0)


@pytest.fixture(scope="module")
def exported(ranking, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "paper"
    assert sorted(negolog.export_report(ranking, folder)) == sorted(folder.iterdir())
    return folder


def test_the_page_has_the_tables_and_plots_and_keeps_names_as_text(ranking, tmp_path):
    negolog.write_report(ranking, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<td>0.350 ± 0.276</td>" in page and "<td>0.450</td>" in page
    assert (page.count("<table"), page.count("<svg")) == (5, 4)
    assert "<img" not in page and "\x1b" not in page


def test_tables_as_csv_hold_plain_numbers(exported):
    with (exported / "ranking.csv").open(newline="", encoding="utf-8") as file:
        hawk, dove = csv.DictReader(file)
    assert (hawk["strategy"], dove["strategy"], hawk["agreed"]) == ("'=hawk", HOSTILE, "0.5")
    ends = [float(dove[f"utility{end}"]) for end in (" low", "", " high")]
    assert ends == pytest.approx([0.35 - 0.2756, 0.35, 0.35 + 0.2756], abs=1e-4)


def test_tables_as_latex_keep_names_as_text(exported):
    rows = (exported / "pairwise.tex").read_text("utf-8").splitlines()
    assert r"=hawk & 0.100 & 0.800 \\" in rows
    assert rows[-3].startswith(r"{[}a\_b{]} \& 5\% \#1 \{x\} \textasciitilde{}\textasciicircum{}")
    assert r"\$\textbackslash{}x\$\&\textbackslash{}x1b" in rows[-3]


def test_figures_are_files_of_their_formats(exported):
    for kind, start in {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG"}.items():
        assert [f.read_bytes()[: len(start)] for f in exported.glob(f"*.{kind}")] == [start] * 4


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_paper_with_all_the_files_compiles(exported, tmp_path):
    parts = [f"\\input{{{file.name}}}\n\n" for file in exported.glob("*.tex")]
    parts += [f"\\includegraphics{{{file.name}}}\n\n" for file in exported.glob("*.pdf")]
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (tmp_path / "paper.tex").write_text(start + "".join(parts) + r"\end{document}")
    command = [
        "pdflatex",
        "-halt-on-error",
        f"-output-directory={tmp_path}",
        tmp_path / "paper.tex",
    ]
    done = subprocess.run(command, cwd=exported, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout


def test_a_file_in_place_of_the_folder_is_an_error(ranking, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(negolog.NegologError, match="cannot write here"):
        negolog.export_report(ranking, tmp_path / "file")
