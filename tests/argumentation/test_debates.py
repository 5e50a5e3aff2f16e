"""Debates, against a brute-force reading of their rules."""

import json
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

import negolog
from negolog import Limits
from negolog.cli.group import group
from negolog.dialogue import check
from negolog.dialogue.saving import document
from negolog.logic.argumentation.debating import least_move
from negolog.protocols.argue import Statements
from tests.argumentation.oracle import Oracle

TRIAL = Path(__file__).parents[2] / "examples/debate/trial.lp"


def random_side(random):
    """Statements on a shared language. `p3` may be an assumption or a head."""
    assumptions = random.sample(["a0", "a1", "a2", "a0", "a1", "p3"], 2)
    heads = [p for p in ["p0", "p0", "p1", "p1", "p2", "p3"] if p not in assumptions]
    language = ["a0", "a1", "a2", "a0", "a1", "p0", "p1", "p2", "p3", *assumptions]
    said = {("assumption", name) for name in assumptions}
    said |= {("contrary", random.choice(assumptions), random.choice(language)) for _ in range(3)}
    for _ in range(4):
        body = sorted(set(random.choices(language, k=random.choice([0, 1, 1, 1, 1, 1, 2]))))
        said.add(("rule", random.choice(heads), tuple(body)))
    return said


def statements(said):
    rules, names, pairs = (
        tuple(one[1:] for one in sorted(said) if one[0] == kind)
        for kind in ("rule", "assumption", "contrary")
    )
    return Statements(rules, tuple(name for (name,) in names), pairs)


def flat(said):
    return {
        *(("rule", *rule) for rule in said.rules),
        *(("assumption", name) for name in said.assumptions),
        *(("contrary", *pair) for pair in said.contraries),
    }


def status(table):
    """Whether the grounded extension derives p0; None if the table is not a flat framework."""
    parts = statements(table)
    if any(head in parts.assumptions for head, _ in parts.rules):
        return None
    if any(name not in parts.assumptions for name, _ in parts.contraries):
        return None
    contraries = {a: [c for name, c in parts.contraries if name == a] for a in parts.assumptions}
    oracle, chosen = Oracle(parts.assumptions, parts.rules, contraries), frozenset()
    while (more := frozenset(a for a in parts.assumptions if oracle.defends(chosen, a))) != chosen:
        chosen = more
    return "p0" in oracle.derives[chosen]


def fewest(table, own, wanted):
    unsaid = sorted(own - table)
    for size in range(len(unsaid) + 1):
        if any(status(table.union(some)) is wanted for some in combinations(unsaid, size)):
            return size
    return None


def agent(text, name):
    return negolog.parse_agent(f"declare arguments: {text}", name)


def test_random_debates_agree_with_brute_force():
    lengths = set()
    for seed in range(120):
        random = Random(seed)
        sides = {"pro": random_side(random), "con": random_side(random)}
        debate = negolog.argue(*(agent(statements(s), name) for name, s in sides.items()), "p0")
        table = set()
        for move in debate.moves[2:]:
            least = fewest(table, sides[move.sender], move.sender == "pro")
            said = flat(move.content or Statements())
            assert (len(said) or None) == least, seed
            assert said <= sides[move.sender]
            table |= said
        assert debate.outcome.accepted is status(table)
        assert debate.outcome.framework.credulous("p0", "grounded") is status(table)
        lengths.add(len(debate.moves))
    assert lengths >= {3, 4, 5, 6}


def test_a_move_on_any_table_is_least():
    sizes = set()
    for seed in range(200):
        random = Random(seed)
        table, own = random_side(random), random_side(random)
        if (accepted := status(table)) is not None:
            move = least_move(statements(table), statements(own), "p0", not accepted, Limits())
            assert (move and len(move)) == fewest(table, own, not accepted), seed
            sizes.add(move and len(move))
    assert sizes >= {None, 1, 2, 3}


def test_a_loop_of_rules_neither_attacks_nor_lets_an_assumption_defend_itself():
    loop = {("rule", "c", ("d",)), ("rule", "d", ("c",)), ("contrary", "a", "c")}
    table = loop | {("assumption", "a")}
    own = statements({("rule", "p0", ("a",))})
    assert least_move(statements(table), own, "p0", True, Limits()) == own
    table |= {("assumption", "b"), ("rule", "d", ("b",)), ("contrary", "b", "a")}
    assert least_move(statements(table), own, "p0", True, Limits()) is None


def test_a_schema_applies_to_what_the_other_side_said():
    pro = agent("flies(X) :- bird(X), usual(X). assumption(usual(X)). bird(pingu).", "pro")
    con = agent(
        "assumption(usual(X)). contrary(usual(X), odd(X)). odd(X) :- bird(X), frost. frost.", "con"
    )
    debate = negolog.argue(pro, con, "flies( pingu )")
    assert str(debate.moves[3].content) == (
        "frost. odd(pingu) :- bird(pingu), frost. contrary(usual(pingu),odd(pingu))."
    )
    assert not debate.outcome.accepted


def test_a_private_sentence_is_never_said_and_leaves_no_trace():
    con = agent("assumption(a). contrary(a,c). c.", "con")
    views = []
    for secret in ("p :- informer. informer.", "p :- spy, q. spy. q :- spy.", ""):
        pro = agent(f"{secret} p :- a. assumption(a).\ndeclare public: p. a. q.", "pro")
        debate = negolog.argue(pro, con, "p")
        assert not debate.outcome.accepted
        views.append(json.dumps(document(debate.seen_by("con"))))
    assert len(set(views)) == 1


def test_an_input_is_said_only_if_it_is_public():
    text = "late :- days(D), D > 30.\ndeclare inputs: days : integer."
    for public, accepted in (("", False), ("\ndeclare public: late. days/1.", True)):
        pro = agent(text + public, "pro").with_inputs(days=40)
        assert negolog.argue(pro, agent("q.", "con"), "late").outcome.accepted is accepted


def test_preferences_are_refused_with_their_line():
    pro = agent("assumption(a;b).\nprefer(a,b).", "pro")
    with pytest.raises(negolog.SpecError, match=r":2: a debate takes no preferences"):
        negolog.argue(pro, agent("q.", "con"), "a")


@pytest.mark.parametrize(
    ("act", "content", "problem"),
    [
        ("argue", Statements((("q", ()),)), "would still stand"),
        ("argue", Statements((("a", ()),)), "both an assumption and the head"),
        ("argue", Statements(contraries=(("p", "a"),)), "is not an assumption"),
        ("argue", Statements((("c(X)", ()),)), "is not a sentence"),
        ("retract", None, "argue or concede"),
    ],
)
def test_an_illegal_move_is_named(act, content, problem):
    debate = negolog.argue(agent("p :- a. assumption(a).", "pro"), agent("q.", "con"), "p")
    wrong = replace(debate.moves[3], act=act, content=content)
    assert problem in check(debate.rules, debate.parties, [*debate.moves[:3], wrong])[1].reason


def test_a_person_plays_one_side():
    typed = "night.\np(\n\ncontrary(reliable(W), bribed(W)). bribed(ann).\nconcede\n"
    command = ["argue", str(TRIAL), "--claim", "guilty(sam)", "--play", "defence"]
    done = CliRunner().invoke(group, command, input=typed)
    assert done.exit_code == 0, done.output
    assert "Try again: `guilty(sam)` would still stand." in done.output
    assert "defence: argues bribed(ann). contrary(reliable(ann),bribed(ann))." in done.output


def test_a_debate_and_a_dispute_are_drawn_as_trees(tmp_path):
    debate = negolog.argue(*negolog.load_agents(TRIAL), "guilty(sam)")
    dispute = debate.outcome.framework.explain("guilty(sam)", "grounded")
    for subject in (debate, dispute):
        negolog.write_report(subject, tmp_path / "page.html")
        for page in (subject._repr_html_(), (tmp_path / "page.html").read_text()):
            assert "O: could_not_see(ann), assuming unlit(bridge)" in page
            assert "P: lamp(bridge), which needs no assumption" in page
            assert ("O: seal_broken" in page) == (subject is debate)
