"""Explanations hold up when they are checked against the definitions."""

from random import Random

import networkx
import pytest

from negolog import Framework, load_framework
from negolog.logic.argumentation import SEMANTICS
from negolog.logic.argumentation.disputes import MOST_ARGUMENTS
from tests.argumentation.oracle import Oracle, random_parts


def check(dispute, oracle, semantics):
    arguments = dispute.arguments
    for argument in arguments:
        cited = [oracle.rules[reason.line - 1] for reason in argument.rules]
        support = frozenset(argument.assumptions)
        assert argument.claim in Oracle([], cited, {}).closure(support)
        assert support <= oracle.assumptions
    for attack in dispute.attacks:
        assert attack.assumption in arguments[attack.target].assumptions
        assert arguments[attack.attacker].claim in oracle.contraries[attack.assumption]

    # The accepted arguments can stand together, and do defend themselves against every attacker.
    held = frozenset(a for one in arguments if one.standing == "accepted" for a in one.assumptions)
    assert all(oracle.defends(held, assumption) for assumption in held)
    assert any(held <= extension for extension in oracle.extensions(semantics))
    graph = dispute.graph()
    for index, argument in enumerate(arguments):
        attackers = {arguments[other].standing for other in graph.predecessors(index)}
        if argument.standing == "accepted":
            assert attackers <= {"defeated"}
        elif argument.standing == "defeated":
            assert attackers == {"accepted"}
        elif semantics != "admissible" or not dispute.skeptical:
            assert "undecided" in attackers and "accepted" not in attackers
    if semantics == "grounded" and dispute.accepted:
        assert networkx.is_directed_acyclic_graph(graph)


@pytest.mark.parametrize("semantics", SEMANTICS)
def test_disputes_on_random_frameworks(semantics):
    for seed in range(60):
        parts = random_parts(Random(seed))
        framework, oracle = Framework(*parts), Oracle(*parts)
        extensions = oracle.extensions(semantics)
        for sentence, skeptical in [("a0", True), ("a0", False), ("p0", True), ("p0", False)]:
            dispute = framework.explain(sentence, semantics, skeptical=skeptical)
            derived = [sentence in oracle.derives[extension] for extension in extensions]
            assert dispute.accepted == (all if skeptical else any)(derived), seed
            assert dispute.has_extension == bool(extensions), seed
            assert str(dispute).startswith("Yes" if dispute.accepted else "No"), seed
            if extensions:
                assert bool(dispute.arguments) == (sentence in oracle.derives[oracle.assumptions])
                check(dispute, oracle, semantics)
            if dispute.arguments:
                first = dispute.arguments[0]
                assert (first.claim, first.standing == "accepted") == (sentence, dispute.accepted)


def test_an_explanation_shows_the_users_sentences_and_lines(examples):
    dispute = load_framework(examples / "aba/picnic.pl").explain("picnic")
    assert [(argument.claim, argument.standing) for argument in dispute.arguments] == [
        ("picnic", "accepted"),
        ("park_closed", "defeated"),
        ("rain", "defeated"),
        ("sign_outdated", "accepted"),
        ("sun", "accepted"),
    ]
    assert "picnic.pl:14: picnic <- sun, park_open" in str(dispute)
    assert set(dispute.graph().edges) == {(1, 0), (2, 0), (3, 1), (4, 2), (2, 4)}


def test_a_self_attacker_is_undecided():
    framework = Framework(["a"], [("p", ["a"])], {"a": "p"})
    assert {argument.standing for argument in framework.explain("a").arguments} == {"undecided"}
    graph = framework.graph()
    assert graph.nodes["a"] == {"label": "a", "kind": "assumption", "standing": "undecided"}
    assert networkx.get_edge_attributes(graph, "kind") == {
        ("a", 0): "support",
        (0, "p"): "support",
        ("p", "a"): "attack",
    }


def test_exponentially_many_attackers_are_covered_by_a_few():
    rules = [(f"p{n + 1}", [f"p{n}", f"{side}{n}"]) for n in range(50) for side in "ab"]
    assumptions = ["goal", "p0", *(body[1] for _, body in rules)]
    framework = Framework(assumptions, [*rules, ("fact", [])], {"goal": "p50", "p0": "fact"})
    assert [one.claim for one in framework.explain("goal").arguments] == ["goal", "p50", "fact"]


def test_a_long_dispute_says_that_it_stops():
    framework = Framework(range(1001), [], {n: n + 1 for n in range(1000)})
    dispute = framework.explain(0, "grounded")
    assert (dispute.accepted, dispute.whole, len(dispute.arguments)) == (
        True,
        False,
        MOST_ARGUMENTS,
    )
    assert "goes on beyond" in str(dispute)
