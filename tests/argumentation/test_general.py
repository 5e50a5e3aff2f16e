"""Preferences, and frameworks that are not flat, against the definitions."""

import os
from itertools import islice
from random import Random

import pytest

from negolog import Framework, NegologError, SpecError, parse_agent
from negolog.logic.argumentation import SEMANTICS
from tests.argumentation.oracle import GeneralOracle, random_general_parts

GENERAL = SEMANTICS[:5]
SEEDS = int(os.environ.get("SEEDS", 50))


def built(assumptions, rules, contraries, preferences):
    return Framework(assumptions, rules, contraries, preferences=preferences)


def listed(framework, semantics):
    return sorted("".join(sorted(found)) for found in framework.extensions(semantics))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_semantics_and_question_equals_brute_force(seed):
    parts = random_general_parts(random := Random(seed))
    framework, oracle = built(*parts), GeneralOracle(*parts)
    for semantics in GENERAL:
        expected = oracle.extensions(semantics)
        found = list(framework.extensions(semantics))
        assert set(found) == expected and len(found) == len(expected), semantics
        assert framework.extension(semantics) in (expected or {None})
        for sentence in random.sample(framework.sentences, 2):
            derived = [sentence in oracle.derives[extension] for extension in expected]
            assert framework.credulous(sentence, semantics) == any(derived), (semantics, sentence)
            assert framework.skeptical(sentence, semantics) == all(derived), (semantics, sentence)


@pytest.mark.parametrize("seed", range(SEEDS // 2))
def test_an_explanation_has_real_arguments_and_real_attacks(seed):
    parts = random_general_parts(random := Random(seed))
    framework, oracle = built(*parts), GeneralOracle(*parts)
    for semantics in GENERAL:
        sentence, skeptical = random.choice(framework.sentences), random.random() < 0.5
        dispute = framework.explain(sentence, semantics, skeptical=skeptical)
        extensions = oracle.extensions(semantics)
        derived = [sentence in oracle.derives[extension] for extension in extensions]
        assert bool(dispute) == (all if skeptical else any)(derived) and str(dispute)
        leaves = [frozenset(argument.assumptions) for argument in dispute.arguments]
        closures = [frozenset(oracle.derives[own] & oracle.assumptions) for own in leaves]
        for argument, own in zip(dispute.arguments, leaves, strict=True):
            assert (argument.claim, own) in oracle.deductions
        for attack in dispute.attacks:
            assert oracle.attacks(closures[attack.attacker], closures[attack.target])
        if skeptical and dispute.accepted:
            cases = [own for a, own in zip(dispute.arguments, leaves) if a.claim == sentence]  # noqa: B905
            assert all(any(own <= extension for own in cases) for extension in extensions)


def test_a_preference_reverses_an_attack():
    """b derives the contrary of a, which is better. So it is a that attacks b."""
    framework = Framework(["a", "b"], [("x", ["b"])], {"a": "x"}, preferences=[("a", "b")])
    assert [listed(framework, semantics) for semantics in GENERAL[1:]] == [["a"]] * 4
    assert str(framework.explain("x", "grounded")).split("\n") == [
        "No: the grounded extension does not derive x.",
        "A1 (defeated): x, assuming b",
        "  <framework>:1: x <- b",
        "  it goes against a, which is preferred to b, so it is defeated by A2",
        "A2 (accepted): the assumption a",
    ]
    standings = dict(framework.graph().nodes(data="standing"))
    assert (standings["a"], standings["b"], standings["x"]) == ("accepted", "defeated", "defeated")


def test_the_order_is_transitive_through_an_assumption_that_plays_no_other_part():
    framework = Framework(["a", "b", "c"], (), {"a": "c"}, preferences=[("a", "b"), ("b", "c")])
    assert listed(framework, "grounded") == ["ab"]


def test_there_may_be_no_complete_set():
    """Nothing attacks a or b, so both are defended. But together they derive c, which is doomed."""
    framework = Framework(["a", "b", "c"], [("c", ["a", "b"]), ("x", [])], {"c": "x"})
    assert listed(framework, "preferred") == ["a", "b"] and not framework.flat
    assert framework.extension("complete") is framework.extension("grounded") is None
    assert str(framework.explain("a", "grounded")) == "No: there is no grounded extension."


def test_individuals_are_reasoned_about_one_at_a_time():
    """There are 2 ** 300 preferred extensions, so only a search part by part can end."""
    framework = parse_agent("""
        declare arguments:
        person(1..300).
        assumption(a(X); b(X); c(X)) :- person(X).
        contrary(a(X),b(X)).  contrary(b(X),a(X)).  contrary(a(X),c(X)).
        prefer(a(X),c(X)).
        some(X) :- a(X).  some(X) :- b(X).
    """).framework
    assert framework.skeptical("some(7)") and not framework.skeptical("a(7)")
    assert len(set(islice(framework.extensions(), 5))) == 5
    assert framework.extension("grounded") == frozenset()


@pytest.mark.parametrize("semantics", SEMANTICS[5:])
def test_two_semantics_are_for_plain_frameworks(semantics):
    with pytest.raises(NegologError, match="only for flat frameworks without preferences"):
        Framework(["a", "b"], preferences=[("a", "b")]).credulous("a", semantics)


@pytest.mark.parametrize(
    ("preferences", "problem"),
    [
        ([("a", "a")], "better than itself"),
        ([("a", "b"), ("b", "a")], "better than itself"),
        ([("a", "p")], "`p` is in a preference, but is not an assumption"),
    ],
)
def test_a_preference_is_a_strict_order_on_assumptions(preferences, problem):
    with pytest.raises(SpecError, match=problem):
        Framework(["a", "b"], [("p", ["a"])], preferences=preferences)
