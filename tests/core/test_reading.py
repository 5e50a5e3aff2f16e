"""One reading of a spec: clingo's own meaning, and every problem with its place."""

import json
from random import Random

import pytest

import negolog
from negolog import SpecError, parse_agent
from tests.core.programs import answer_sets, program


def belief_sets(text, rest=""):
    try:
        agent = parse_agent(f"declare pr: {text}\n{rest}")
    except SpecError as error:
        return set() if "no belief set" in error.problem else None
    return {support.literals for support in agent.belief_sets()}


@pytest.mark.parametrize("seed", range(15))
def test_random_programs_have_clingos_own_answer_sets(seed):
    random = Random(seed)
    for text in (program(random) for _ in range(10)):
        assert belief_sets(text) == answer_sets(text), text


@pytest.mark.parametrize(
    "text",
    [
        "item(pos(1,2)). p(X) :- item(P1), P1 = pos(X,_).",
        "#const n=2*3. p(X) :- 1 <= X <= n.",
        "#const n=2. #const m=n+1. q(7). p(X) :- q(X+m).",
        "#const m=n+1. #const n=2. n. p(-n,m).",
        "#const most=5. ok :- most != none.",
        "a. %* b.\n% c. *%\nd. *% e.",
        "p(X*X) :- 1 <= X, X+1 <= 4.",
        "deal :- cash. cash.",
    ],
)
@pytest.mark.parametrize("rest", ["", "declare goal: ok."], ids=["plain", "with a goal"])
def test_what_clingo_takes_is_read_as_clingo_does(text, rest):
    assert belief_sets(text, rest) == answer_sets(text) != set()


def test_a_percent_sign_within_a_one_line_block_comment_does_not_leave_it_open():
    assert belief_sets("a. %* 50% off *% b. %* c. *%") == {frozenset("ab")}


def test_a_plain_program_keeps_clingos_meaning_of_what_is_undefined():
    text = 'c("80";1). p(C+10) :- c(C). q(1/Z) :- Z = 0..1. r :- budgte(1). budget(1).'
    assert belief_sets(text) == answer_sets(text) != set()


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("declare pr: {a}. :~ a. [1@1]", "cannot optimise"),
        ("declare pr: {a}. #heuristic a. [1,sign]", "`#heuristic` cannot steer"),
        ("declare pr: #const n = 1. [default]", "square brackets"),
        ("declare facts: a.", "Did you mean `pr`"),
        ("declare pr: sell <- old.", "write `:-`"),
        ("declare pr: sell(X) <- old(X), not new.", "write `:-`"),
        ("declare pr: Accident.", "small letter"),
        ("declare pr: ok :- not Accident.", "small letter"),
        ("declare issues: größe : integer 1..9, up.", 'as a string: "größe"'),
        ("declare rules: cap: ok :- x.", "only rules under `pa` have labels"),
        ("declare pr: a(f(g(1))); b, c.", 'a comma means "or"'),
        ("declare pr: #const a = b. #const b = a.", "defined by itself"),
        ("declare pr: #const a = 1. #const a = 2.", "defined on line 1 already"),
    ],
)
def test_a_refusal_gives_the_real_reason(text, way_out):
    with pytest.raises(SpecError, match=way_out):
        parse_agent(text)


def test_the_way_out_for_a_name_with_an_accent_works():
    assert parse_agent('declare issues: "größe" : integer 1..9, up.').best_offer() == {"größe": 9}


FAULTY = """declare pr:
budget(50). cost("80").
ok :- a b.
  low(X) :- not high(X).
fine :- typed_wrongly, ok.   typed_wrongly :- (.
declare hypotheses: cash. Student.
declare issues:
price : integer 0..100, down.
size : real 9..0, up.
declare rules:
:- deal(price,P), budgte(B), P > B.
:- deal(size,S), S > 3.   :- deal(prise,1).
:- deal(price,P), cost(C), P < C + 10.
declare tactic: strategy(lpcm).
"""
PLACES = [(3, 9), (4, 3), (5, 48), (6, 27), (9, 1), (11, 19), (12, 30), (13, 32), (14, 1)]


def test_check_reports_every_problem_at_once_and_none_that_only_follows_from_another(cli, tmp_path):
    (path := tmp_path / "faulty.lp").write_text(FAULTY)
    result = cli("check", path, "--json")
    problems = json.loads(result.stdout)["problems"]
    assert [(found["line"], found["column"]) for found in problems] == PLACES
    assert result.exit_code == 2 and {found["path"] for found in problems} == {str(path)}
    lines = cli("check", path).stderr.splitlines()
    assert lines == [f"{path}:{p['line']}:{p['column']}: {p['problem']}" for p in problems]


def test_check_goes_on_to_the_next_file(cli, tmp_path, examples):
    (path := tmp_path / "faulty.lp").write_text("declare pr: a b.")
    found = json.loads(cli("check", path, examples / "camera/seller.lp", "--json").stdout)
    assert (len(found["problems"]), [agent["name"] for agent in found["agents"]]) == (1, ["seller"])


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("declare pr: cost(1). t(T) :- T = #sum { P,item : cost(P) }.", []),
        ("declare pa: sale. declare goal: sale. gift.", [("unreachable", "gift", None)]),
        (
            "declare pa: sale(1). declare goal: sale(1). sale(2).",
            [("unreachable", "sale(2)", None)],
        ),
        ("declare evidence: fever : t. flu : t :- fevr : t.", [("no evidence", "fevr", "fever")]),
        ("declare evidence: fever : t. flu : t :- cough : t.", []),
        ("declare pr: cost(1,2). ok :- list(_,_).", [("never holds", "list", None)]),
    ],
)
def test_notes(cli, tmp_path, text, notes):
    (path := tmp_path / "a.lp").write_text(text)
    found = json.loads(cli("check", path, "--json").stdout)["notes"]
    assert [(note["kind"], note["subject"], note["nearest"]) for note in found] == notes


def test_a_preference_is_not_counted_as_a_goal(cli, tmp_path):
    (path := tmp_path / "a.lp").write_text("declare pa: a. b. declare goal: a. b. prefer(a,b).")
    assert "goal 2" in cli("check", path).stdout


@pytest.mark.parametrize("section", ["pr", "rules", "commitments"])
def test_a_constraint_may_have_a_name_in_every_section(section):
    agent = parse_agent(
        f"declare pa: sale. declare hypotheses: minor. declare goal: sale. declare {section}: "
        "adults: :- sale, minor."
    )
    why = agent.explain(negolog.Proposal("sale", [], "minor"))
    assert (why.verdict.kind, [reason.label for reason in why.reasons]) == (
        "rejectable",
        ["adults"],
    )
