import subprocess
import sys
from random import Random

import networkx
import pytest

import negolog
from benchmarks.bench_bargaining import wide_spec
from negolog import LimitError, SpecError, parse_agent
from negolog.protocols.bargaining import prepare
from tests.bargaining import oracle


def planning(plans, beliefs="", aims="go."):
    return parse_agent(
        f"declare beliefs: {beliefs}\ndeclare aims: {aims}\ndeclare plans:\n{plans}"
    ).planning


def intentions(*spec, **more):
    return " ".join(planning(*spec, **more).plan.intentions)


def listed(offers):
    return sorted(sorted(offer.items()) for offer in offers)


@pytest.mark.parametrize("seed", range(150))
def test_plans_and_proposal_sets_match_brute_force(seed):
    random = Random(seed)
    library = oracle.random_library(random)
    true = {flag for flag in oracle.FLAGS if random.random() < 0.5}
    issues = {
        name: (
            random.randint(1, 5),
            random.randint(0, 1),
            random.randint(1, 2),
            random.choice([None, 2]),
        )
        for name in oracle.ISSUES
    }
    text = "\n".join(
        [
            "declare beliefs:",
            *(f"{flag}." for flag in true),
            "declare aims: g0(_).\ndeclare plans: a(V). b(V). c(V). d(V).",
            *(template.text() for template in library),
            "declare issues:",
            *(
                f"{name} : integer 0..3, up, weight {weight}, limit {limit}, aspiration {aim}"
                + (", default 2." if default else ".")
                for name, (weight, limit, aim, default) in issues.items()
            ),
        ]
    )
    plans = [headers for _, headers, _ in oracle.solutions(library, "g0", None, true)]
    if not (everything := oracle.proposals(plans)):
        with pytest.raises(SpecError, match="two values" if plans else "no plan"):
            prepare(parse_agent(text))
        return
    agent = parse_agent(text)
    assert agent.planning.plan.intentions == tuple(f"{name}({x})" for name, x in plans[0])
    if len(set(library)) == len(library):
        assert agent.planning.problem.solutions == len(plans)

    prepared = prepare(agent)
    agenda = {name for headers in plans for name, _ in headers if name in issues}
    assert set(prepared.terms.issues) == agenda
    assert prepared.terms.optional == {n for n in agenda if any(n not in o for o in everything)}

    def score(offer):
        total = sum(issues[n][0] * offer.get(n, issues[n][3] or 0) / 3 for n in agenda)
        return total / sum(issues[name][0] for name in agenda)

    feasible = [o for o in everything if all(v >= issues[n][1] for n, v in o.items())]
    acceptable = [o for o in feasible if all(v >= issues[n][2] for n, v in o.items())]
    expected = {
        "all": everything,
        "feasible": feasible,
        "acceptable": acceptable,
        "unacceptable": [offer for offer in feasible if offer not in acceptable],
    }
    for name, offers in expected.items():
        for worst_first in (False, True):
            found = list(getattr(prepared.proposals, name)(worst_first=worst_first))
            assert listed(found) == listed(offers)
            scores = sorted(map(score, offers), reverse=not worst_first)
            assert [prepared.terms.score(offer) for offer in found] == pytest.approx(scores)


def test_the_best_score_is_adopted_and_the_rest_are_alternatives():
    plan = planning("go by a.\ngo by b score 2.\ngo by c score 2.\na. b does lift, carry. c.").plan
    assert plan.intentions == ("go", "b")
    assert [statement.line for _, statement in plan.steps[0].alternatives] == [6, 4]
    assert str(plan) == "go (2 alternatives)\n  b: lift, then carry"


def test_a_failed_subgoal_backtracks():
    assert intentions("go by a, b score 1. go by a. a. b if rain.") == "go a"


def test_order_constraints_come_before_the_order_written():
    plans = "go by a, b(1), c where c before a, b(1) before c. a. b(X). c."
    assert intentions(plans) == "go b(1) c a"


def test_effects_reach_later_siblings_and_override_beliefs():
    plans = "go by pay, pay. pay if cash by coins gives -cash. pay if -cash by card. coins. card."
    assert intentions(plans, "cash.") == "go pay coins pay card"


def test_preconditions_follow_from_recursive_rules_and_see_effects_through_them():
    beliefs = "road(a, b). road(b, c). way(X, Y) :- road(X, Y). way(X, Z) :- way(X, Y), road(Y, Z)."
    plans = (
        "go by trip, flood, trip. flood gives -road(b, c). trip if way(a, c) by van. trip by air."
    )
    assert intentions(plans + " van. air.", beliefs) == "go trip van flood trip air"


def test_arithmetic_gives_tidy_numbers():
    plans = "go if cost(C), C / 8 >= 12.5 by price(1.1 * C), price(110), price(-C + 0.5). price(P)."
    assert intentions(plans, "cost(100.0).") == "go price(110) price(110) price(-99.5)"


def test_names_that_mean_something_to_prolog_stay_data():
    plans = 'go if halt, shell(X) by call(X). call(X). go by assert("+"). assert(X).'
    assert intentions(plans, 'halt. shell("it\'s \\"x\\".").') == 'go call("it\'s \\"x\\".")'


def test_the_graph_of_the_supplier(examples):
    graph = negolog.load_agent(examples / "supply_chain/supplier.lp").planning.problem.graph()
    nodes, root = graph.nodes, graph.graph["root"]
    assert networkx.is_arborescence(graph)
    assert (nodes[root]["kind"], nodes[root]["label"]) == ("or", "sell(bolts)")
    _, bundle = graph.successors(root)
    assert (nodes[bundle]["kind"], nodes[bundle]["line"]) == ("and", 13)
    leaves = [nodes[leaf]["label"] for leaf in graph.successors(bundle)]
    assert leaves == ["price(118)", "lead(22)", "warranty(9)"]


def _nested(body):
    """Nine goals, each with ten templates that lead to the next."""
    lines = ["declare aims: g0.\ndeclare plans: g9."]
    for n in range(9):
        lines += [f"issue{n}(V)."]
        lines += [
            f"g{n} by {body.format(fact=f'issue{n}({v})', next=f'g{n + 1}')} gives chose({n}, {v})."
            for v in range(10)
        ]
    return "\n".join(lines) + "\ndeclare issues:" + wide_spec(9).split("declare issues:")[1]


@pytest.mark.parametrize(
    "text",
    [wide_spec(9), _nested("{fact}, {next}"), _nested("{next}, {fact}")],
    ids=["wide", "facts first", "facts last"],
)
def test_a_billion_solutions_give_each_opening(text):
    agent = parse_agent(text)
    assert agent.planning.problem.solutions == 10**9
    for strategy, value in (("SHCS1", 9), ("SRCS1", 6), ("SLCS1", 2)):
        parties = [agent, agent.renamed("other")]
        dialogue = negolog.bargain(parties, rounds=1, strategies={"agent": strategy})
        assert dialogue.moves[0].content == {f"issue{n}": value for n in range(9)}


def test_a_long_chain_of_parts_that_share_issues_is_solved():
    """Neighbours differ, so the best alternates between the two greatest values."""
    agent = parse_agent(
        "declare beliefs: v(0). v(1). v(2).\ndeclare aims: go.\ndeclare plans:\n"
        f"go by {', '.join(f'link{n}' for n in range(40))}.\n"
        + "".join(f"link{n} if v(X), v(Y), X != Y by i{n}(X), i{n + 1}(Y).\n" for n in range(40))
        + "".join(f"i{n}(V). " for n in range(41))
        + "\ndeclare issues:\n"
        + "".join(f"i{n} : integer 0..2, up.\n" for n in range(41))
    )
    assert list(next(prepare(agent).proposals.feasible()).values()) == [2, 1] * 20 + [2]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("go by a.\na by b.\nb by go.", 5, "cyclic: achieving `go`"),
        ("go by a.\ngo by go.\na.", 4, "cyclic"),
        ("go by a, b where a before b, b before a.\na. b.", 3, "order under `where` is cyclic"),
        ("go by a where a before z.\na.", 3, "`z`, which is not in the body"),
        ("stay.", 1, "the goal `go` has no plan"),
        ("go.\ngo by prise(1).\nprice(P).", 4, r"no plan. Did you mean `price\(_\)`"),
        ("go by a(1).\na(X) if rain.", 1, r"no template applies to `a\(1\)`"),
        ("go by price(P).\nprice(P).", 4, "variable with no value"),
        ("go if N > 1.", 3, "before it has a value"),
        ("go if age > 1.", 3, "`age` is used as a number"),
        ("go score high.", 3, "`high` is used as a number"),
        ("go by a(1 / 0).\na(X).", 3, "divides by zero"),
        ("go by a(1e999).\na(X).", 3, "Use a larger unit"),
        ("go\n:- a.", 4, "`:- a` is out of place"),
        ("go by.", 3, "ends too soon"),
        ("go by a does b.", 3, "not both"),
        ("go by a by b.", 3, "given twice"),
        ("go if 3.", 3, "a condition is"),
        ("go.\ndeclare beliefs: stock(Bolts).", 4, "a fact has no variables"),
        ("go.\ndeclare beliefs: a :- not b.", 4, "`not` cannot stand in a belief"),
        ("go.\ndeclare beliefs: a.\n-a.", 5, "contradicts line 4"),
        ("go.\ndeclare acquaintances: likes(bob, tea).", 4, "intends"),
        ("go.\ndeclare conflicts: :- intend(go).", 4, "at least one"),
        ("go.\ndeclare restructuring: 0: belief a.", 4, "numbered 1, 2, 3"),
        ("go.\ndeclare restructuring: 1: plan go by go.", 4, "cyclic"),
    ],
)
def test_a_fault_in_plans_names_its_line(text, line, message):
    with pytest.raises(SpecError, match=message) as error:
        parse_agent("declare aims: go.\ndeclare plans:\n" + text, "a")
    assert (error.value.path, error.value.line) == ("<a>", line)


@pytest.mark.parametrize(
    ("plans", "line", "message"),
    [
        ("go by price(7).\nprice(P).", 4, "`7(.0)?` is not a value of `price`"),
        ("go by prise(1).\nprise(P).", 4, "Did you mean `price`"),
        ("go by price(1), price(2).\nprice(P).", 1, "two values"),
        ("go.", 1, "offers anything"),
    ],
)
def test_facts_must_fit_the_issues(plans, line, message):
    with pytest.raises(SpecError, match=message) as error:
        issues = "declare issues: price : real 0..5, up."
        prepare(parse_agent(f"declare aims: go.\ndeclare plans:\n{plans}\n{issues}"))
    assert error.value.line == line


def test_plans_without_an_aim_are_refused():
    with pytest.raises(SpecError, match="without an aim"):
        parse_agent("declare plans: price(1).")


def test_endless_recursion_is_a_limit_and_prolog_lives_on():
    with pytest.raises(LimitError, match="500 deep") as error:
        planning("go by count(0).\ncount(N) by count(N + 1).")
    assert error.value.line == 5
    assert intentions("go.") == "go"


def test_agents_without_plans_never_start_prolog(examples):
    code = (
        "import sys, negolog; agent = negolog.load_agent(sys.argv[1]);"
        "assert negolog.bargain([agent, agent.renamed('twin')]).agreed;"
        "assert not {'pyswip', 'clingo', 'networkx'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code, examples / "supply_chain/carrier.lp"], check=True)
