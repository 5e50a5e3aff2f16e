"""Bad specs get a message with file and line, from Python and the command, and nothing crashes."""

import sys
from pathlib import Path

import pytest

import negolog
from negolog import Limits

REFUSED = Path(__file__).parent / "refused"

FILES = {
    "missing_dot": (2, "no final dot"),
    "unknown_section": (3, "Did you mean `hypotheses`?"),
    "constant_comparison": (2, "always true", "`age(A), A >= 65`"),
    "paper_symbols": (2, "`:-` for `←` and `-` for `¬`"),
    "accented_atom": (2, "ASCII", "string"),
    "unsafe_variable": (3, "X is unsafe"),
    "lie_not_false": (4, "nothing says it is false", "Add `-waterproof.`", "`bs`"),
    "preference_cycle": (2, "cycle: a, b"),
    "inconsistent": (3, "no belief set", "line 2: ok.", "line 3: :- ok."),
    "include": (2, "cannot read files"),
}

TEXTS = [
    (b"declare pr:\nok.\0 :- ok.", 2, "NUL"),
    (b"declare pr:\nok. %* never\nclosed", 2, "never closed"),
    (b"declare pr:\np(" + b"f(" * 100_000 + b"a" + b")" * 100_001 + b".", 2, "nest"),
    (b"declare pr:\np(" + b"1+" * 100_000 + b"1).", 2, "operators"),
    (b"declare pr:\np(" + b"-" * 100_000 + b"a).", 2, "operators"),
    ('declare pr:\nname("café").'.encode("latin-1"), 2, "not UTF-8"),
    ("declare pr:\nok.".encode("utf-16"), 1, "not UTF-8"),
    ("declare pr:\nname(“a”).".encode(), 2, "for `“`"),
    ("declare pr:\na\N{NO-BREAK SPACE}:- b.".encode(), 2, "no-break space"),
    (b'declare pr:\nname("open).\nok.', 2, "not closed"),
    (b"declare pr:\n#script (python)\nprint(1)\n#end.", 2, "cannot run code"),
    (b"declare pr:\np(@f()).", 2, "cannot run code"),
    (b"declare pr:\n#minimize { 1 : a }.", 2, "cannot optimise"),
    (b"declare pr:\n#external a.", 2, "#external"),
    (b"declare pr:\n__on(1).", 2, "reserved"),
    (b"declare pr:\nq(2).\nq(X*X) :- q(X).", 3, "thousand digits"),
    (b"declare pr:\nok :- price(P), P <= budget.", 2, "compared by size"),
    (b"declare pr:\nok :- price(P) > 1000.", 2, "compared with one"),
    (b'declare pr:\nok :- price(P), P <= "100".', 2, "Remove the quotes"),
    (b"declare pr:\nfurnished, quiet.", 2, 'a comma means "or"'),
    (b"declare pr:\nfurnished\n-quiet.", 2, "no final dot"),
    (b"declare pr:\nok :- 65 <= age.", 2, "always true"),
    (b"declare pr:\nok :- age < 18.", 2, "always false"),
    (b"declare pr:\nlist(mail-list).", 2, "not a number"),
    (b"declare pr:\nn1: low :- senior.", 2, "only rules under `pa` have labels"),
    (b"declare pr:\na :- b,\n  c d.", 3, "syntax error"),
    (b"declare pa:\nn1:\n  a :- b c.", 3, "syntax error"),
    (b"declare pa:\nn1: a.\nn1: b.", 3, "used twice"),
    (b"declare pa:\na.\ndeclare bs:\na.", 2, "used twice"),
    (b"declare pr:\nprefer(n1,nn2).\ndeclare pa: n1: a. n2: b.", 2, "Did you mean `n2`?"),
    (b"declare pr:\nprefer(a,b) :- c.\ndeclare pa: a. b. c.", 2, "never hold for certain"),
    (b"declare pr:\nprefer(b,a).\ndeclare pa: a. declare bs: b.", 2, "cannot be preferred"),
    (b"declare pa:\na. b. prefer(a,b).", 2, "Move it to `pr`"),
    (b"declare goal:\na.\nprefer(a,b).", 3, "not the name of a goal"),
    (b"declare pr: -a. declare bs: a.\ndeclare lying: a.", 2, "both `lying` and `bs`"),
    (b"declare hypotheses: -a.\ndeclare bs: a.", 2, "both a hypothesis"),
    (b"declare pa: -a.\ndeclare bs: a.", 2, "can settle it"),
    (b"declare hypotheses:\nage(X).", 2, "is a variable"),
    (b"declare hypotheses:\ncash, student.", 2, "End each one with a dot"),
    (b"declare pr: #const n = 1.\ndeclare goal: p(n).", 2, "#const"),
    (b'declare phrases:\np(X): "{Y}".', 2, "not a variable"),
    (b"ok.\ndeclare pr: a.", 1, "in no section"),
    (b"declare pr\nok.", 1, "with the colon"),
    (b"", 1, "no agent"),
    (b"declare agent a:\ndeclare agent a:", 2, "declared twice"),
    (b"declare pr: a.\ndeclare agent b:", 1, "belongs to no agent"),
]


def assert_refused(cli, path, line, *phrases):
    with pytest.raises(negolog.SpecError) as caught:
        negolog.load_agent(path)
    assert (caught.value.path, caught.value.line) == (str(path), line)
    assert all(phrase in str(caught.value) for phrase in phrases), caught.value
    assert len(str(caught.value)) < 600
    result = cli("check", path)
    column = "" if caught.value.column is None else f":{caught.value.column}"
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{path}:{line}{column}: {caught.value.problem}\n" in result.stderr


@pytest.mark.parametrize("name", FILES)
def test_refused_file(cli, name):
    assert_refused(cli, REFUSED / f"{name}.lp", *FILES[name])


@pytest.mark.parametrize(("data", "line", "phrase"), TEXTS, ids=[phrase for *_, phrase in TEXTS])
def test_refused_text(cli, tmp_path, data, line, phrase):
    (tmp_path / "agent.lp").write_bytes(data)
    assert_refused(cli, tmp_path / "agent.lp", line, phrase)


@pytest.mark.parametrize("name", ["runaway_rule", "runaway_join"])
def test_runaway_grounding_meets_its_limit_and_the_next_load_works(cli, name):
    with pytest.raises(negolog.LimitError, match=r"--limit grounding_seconds=1\.2"):
        negolog.load_agent(REFUSED / f"{name}.lp", limits=Limits(grounding_seconds=0.3))
    result = cli("check", REFUSED / f"{name}.lp", "--limit", "grounding_seconds=0.3")
    assert result.exit_code == 3
    assert negolog.parse_agent("declare pr: ok. declare goal: ok.").acceptable(
        negolog.Proposal("ok")
    )


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited on Linux only")
def test_grounding_meets_the_memory_limit():
    with pytest.raises(negolog.LimitError, match="grounding_megabytes"):
        negolog.parse_agent("declare pr: n(1..1000000000).", limits=Limits(grounding_megabytes=50))


def test_limits_on_size_and_nesting_can_be_raised(tmp_path):
    path = tmp_path / "deep.lp"
    path.write_text("declare goal: " + "f(" * 60 + "a" + ")" * 60 + "." + " " * 2000)
    with pytest.raises(negolog.SpecError, match="file_megabytes"):
        negolog.load_agent(path, limits=Limits(file_megabytes=0.001))
    with pytest.raises(negolog.SpecError, match="nesting"):
        negolog.load_agent(path)
    assert negolog.load_agent(path, limits=Limits(nesting=100)).name == "deep"
