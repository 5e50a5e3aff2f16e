import pickle
from itertools import islice
from random import Random

import pytest

from negolog import Framework, LimitError, Limits, NegologError
from negolog.logic.argumentation import SEMANTICS
from tests.argumentation.oracle import Oracle, random_parts


@pytest.mark.parametrize("semantics", SEMANTICS)
def test_agrees_with_the_definitions_on_random_frameworks(semantics):
    for seed in range(80):
        assumptions, rules, contraries = parts = random_parts(Random(seed))
        framework, oracle = Framework(*parts), Oracle(*parts)
        expected = oracle.extensions(semantics)
        found = list(framework.extensions(semantics))
        assert set(found) == expected and len(found) == len(expected), seed
        assert framework.extension(semantics) in (expected or {None}), seed
        for sentence in {*assumptions, *(head for head, _ in rules)}:
            derived = [sentence in oracle.derives[extension] for extension in expected]
            assert framework.credulous(sentence, semantics) == any(derived), (seed, sentence)
            assert framework.skeptical(sentence, semantics) == all(derived), (seed, sentence)

        unused = Framework([*assumptions, "unused"], rules, contraries)
        assert {found - {"unused"} for found in unused.extensions(semantics)} == expected, seed


@pytest.mark.parametrize("semantics", SEMANTICS)
def test_a_long_cycle_of_rules_does_not_support_itself(semantics):
    text = "g j,g i,h g,k l,i e,l t,j u,m o,n o,p s,o k,q p,r q,s m,t a h,u n"
    rules = [(head, body) for head, *body in map(str.split, text.split(","))]
    contraries = {"a": ["b"], "b": ["f"], "c": ["s"], "d": ["h"], "e": ["r"], "f": ["d"]}
    parts = list("abcdef"), rules, contraries
    assert set(Framework(*parts).extensions(semantics)) == Oracle(*parts).extensions(semantics)


def test_a_floating_conclusion_is_skeptically_preferred_but_not_grounded():
    framework = Framework(["a", "b"], [("p", "a"), ("p", "b")], {"a": "b", "b": "a"})
    assert framework.skeptical("p", "preferred")
    assert not framework.skeptical("p", "complete")


@pytest.mark.parametrize("semantics", ["semi-stable", "ideal"])
def test_agrees_with_the_definitions_where_no_extension_is_stable(semantics):
    for seed in range(150, 300):
        assumptions, rules, contraries = random_parts(Random(seed))
        parts = [*assumptions, "odd"], rules, {**contraries, "odd": ["odd"]}
        framework, oracle = Framework(*parts), Oracle(*parts)
        expected = oracle.extensions(semantics)
        assert sorted(map(sorted, framework.extensions(semantics))) == sorted(map(sorted, expected))
        for sentence in ("a0", "p0"):
            derived = [sentence in oracle.derives[extension] for extension in expected]
            assert framework.credulous(sentence, semantics) == any(derived), (seed, sentence)
            assert framework.skeptical(sentence, semantics) == all(derived), (seed, sentence)


def test_a_joint_attack_by_rivals_leaves_an_assumption_ideal():
    """a and b are each admissible, but not together, and c counters their attack."""
    contraries = {"a": "b", "b": "a", "c": "p", "d": ["c", "d"]}
    framework = Framework(list("abcd"), [("p", ["a", "b", "d"])], contraries)
    assert (framework.extension("grounded"), framework.extension("ideal")) == (set(), {"c"})


def test_a_remote_odd_loop_leaves_no_stable_extension():
    framework = Framework(["a", "odd"], [("p", "a")], {"odd": "odd"})
    assert framework.extension("stable") is None
    assert not framework.credulous("p", "stable")
    assert framework.skeptical("odd", "stable")
    assert framework.skeptical("p", "preferred")


def dilemmas(number, **options):
    names = [f"{side}{n}" for n in range(number) for side in "ab"]
    rules = [(f"p{n}", f"{side}{n}") for n in range(number) for side in "ab"]
    rules.append(("all", [f"p{n}" for n in range(number)]))
    contraries = {name: "ba"[name[0] == "b"] + name[1:] for name in names}
    return Framework(names, rules, contraries, **options)


@pytest.mark.parametrize(
    "semantics", ["admissible", "complete", "preferred", "stable", "semi-stable"]
)
def test_extensions_are_lazy_and_queries_may_come_between(semantics):
    framework = dilemmas(60)
    seen = set()
    for extension in islice(framework.extensions(semantics), 5):
        assert framework.credulous("a0", semantics)
        seen.add(extension)
    assert len(seen) == 5


def test_a_query_ignores_what_it_does_not_depend_on():
    assert dilemmas(60).skeptical("p7", "preferred")


def test_running_out_of_time_is_not_an_answer():
    with pytest.raises(LimitError, match="solving_seconds"):
        dilemmas(60, limits=Limits(solving_seconds=0.05)).skeptical("all", "preferred")


def test_a_long_chain_of_attacks_and_rules_needs_no_recursion():
    size = 5000
    rules = [(f"p{n}", f"a{n}") for n in range(size)] + [("q0", "a0")]
    rules += [(f"q{n + 1}", f"q{n}") for n in range(size)]
    contraries = {f"a{n + 1}": f"p{n}" for n in range(size)}
    framework = Framework([f"a{n}" for n in range(size + 1)], rules, contraries)
    assert framework.extension("grounded") == {f"a{n}" for n in range(0, size + 1, 2)}
    assert len(framework.explain(f"q{size}").arguments[0].rules) == size + 1


def test_a_framework_gives_back_its_parts_and_can_be_pickled():
    framework = Framework([1, 2], [(3, [1, 2])], {1: 4})
    assert framework.credulous(3)
    copy = pickle.loads(pickle.dumps(framework))
    assert (copy.assumptions, copy.rules) == (("1", "2"), (("3", ("1", "2")),))
    assert copy.contraries == {"1": ("4",), "2": ()}


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda: Framework(["a"], [], {"b": "a"}), "`b` has a contrary, but is not an assumption"),
        (lambda: Framework(["a"], ["p <- a"]), "a rule is a pair"),
        (lambda: Framework(["a"], [], [("a", "b")]), "contraries are a mapping"),
        (lambda: Framework({"a": "b"}), "contraries are a mapping"),
        (lambda: Framework(["a"], None), "rules are a list"),
        (lambda: Framework("picnic.pl"), "use `load_framework`"),
        (lambda: Framework([None]), "a sentence is a string"),
        (lambda: Framework(["a"]).extensions("prefered"), "Did you mean `preferred`"),
    ],
)
def test_mistakes_in_python_are_named(use, message):
    with pytest.raises(NegologError, match=message):
        use()
