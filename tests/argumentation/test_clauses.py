"""Frameworks with variables, against their instances as a person would write them out."""

from itertools import product
from random import Random

import pytest

from negolog import Framework, LimitError, Limits, SpecError, load_framework, parse_agent

BIRDS = """
assumption(normal(X)).
contrary(normal(X), abnormal(X)).
flies(X)    :- bird(X), normal(X).
abnormal(X) :- penguin(X).
bird(tweety; pingu).  penguin(pingu).
"""


def framework_of(text, **options):
    return parse_agent(f"declare arguments:\n{text}", **options).framework


def test_the_instances_are_those_whose_premises_could_be_derived():
    framework = framework_of(BIRDS)
    assert framework.contraries == {
        "normal(tweety)": ("abnormal(tweety)",),
        "normal(pingu)": ("abnormal(pingu)",),
    }
    assert framework.rules == (
        ("flies(tweety)", ("bird(tweety)", "normal(tweety)")),
        ("flies(pingu)", ("bird(pingu)", "normal(pingu)")),
        ("abnormal(pingu)", ("penguin(pingu)",)),
        ("bird(tweety)", ()),
        ("bird(pingu)", ()),
        ("penguin(pingu)", ()),
    )
    assert framework.explain("flies( tweety )").arguments[0].rules[0].line == 5


@pytest.mark.parametrize(
    "text",
    [
        BIRDS,
        f"declare pr: other.\nDeclare arguments:{BIRDS}declare goal: other.",
        "/* Birds,\n as Prolog. */ :- dynamic bird/1.\nassumption(normal(X)).\n"
        "contrary(normal(A),abnormal(A)) :- assumption(normal(A)).\n"
        "flies(X) :- bird(X), normal(X). abnormal(A) :- A=pingu. % 50% /* of them\n"
        "bird(A) :- A=tweety.\r\nbird(A) :- A=pingu.",
    ],
)
def test_a_spec_or_a_bare_file_loads(tmp_path, cli, text):
    (path := tmp_path / "birds.aba").write_text(text)
    assert load_framework(path).extension("grounded") == {"normal(tweety)"}
    assert cli("aba", "-p", "DS-PR", "-f", path, "-a", "flies(pingu)").stdout == "NO\n"


INDIVIDUALS = ["i", "j"]
ARITIES = {"a": 1, "b": 1, "c": 2, "p": 1, "-p": 1, "q": 2, "r": 0}


def random_schemata(random):
    """Assumptions, and rules and contraries with the variables X and Y, each as a list of atoms."""

    def atom(names, terms):
        name = random.choice(names)
        return name, tuple(random.choices(terms, k=ARITIES[name]))

    derived = ["p", "-p", "q", "r"]
    rules = [[atom(derived, INDIVIDUALS)] for _ in range(2)]
    rules.append([("q", ("i", "j"))])
    for _ in range(random.randint(2, 5)):
        body = [atom([*ARITIES, "a", "b"], "XXYi") for _ in range(random.randint(1, 2))]
        heads = derived * 4 + ["a"]
        rules.append([atom(heads, [t for _, terms in body for t in terms] or ["j"]), *body])
    patterns = [("a", ("X",)), ("b", ("X",)), ("c", ("X", "Y"))]
    contraries = [[one, atom([*derived, "a", "b"], one[1])] for one in patterns]
    return patterns, rules, contraries


def spelt(atom, values=None):
    name, terms = atom
    inner = ",".join((values or {}).get(term, term) for term in terms)
    return f"{name}({inner})" if terms else name


@pytest.mark.parametrize("seed", range(60))
def test_a_framework_with_variables_equals_its_twin_over_every_individual(seed):
    patterns, rules, contraries = random_schemata(Random(seed))
    lines = [f"assumption({spelt(one)})." for one in patterns]
    lines += [f"contrary({spelt(one)},{spelt(other)})." for one, other in contraries]
    for head, *body in rules:
        lines.append(spelt(head) + " :- " * bool(body) + ", ".join(map(spelt, body)) + ".")
    framework = framework_of("\n".join(lines))

    choices = [{"X": x, "Y": y} for x, y in product(INDIVIDUALS, repeat=2)]
    twin = Framework(
        [spelt(one, values) for one in patterns for values in choices],
        [(spelt(h, v), [spelt(b, v) for b in body]) for h, *body in rules for v in choices],
        {spelt(one, v): spelt(other, v) for one, other in contraries for v in choices},
    )
    unused = set(twin.assumptions) - set(framework.assumptions)
    for sentence in sorted(set(twin.sentences) - unused):
        assert framework.credulous(sentence) == twin.credulous(sentence), sentence
    assert not any(unused & set(body) and head in unused for head, body in framework.rules)


@pytest.mark.parametrize(
    ("text", "assumptions", "sentence", "holds"),
    [
        ("assumption(a(X)) :- n(X), X > 1. n(1..3).", "a(2) a(3)", "a(2)", True),
        ("assumption(a(x; y); b). p :- a(x; z), b.", "a(x) a(y) b", "p", True),
        ("assumption(a(X)). contrary(a(k), c). c.", "a(k)", "a(k)", False),
        ("assumption(a(X)). contrary(a(X), c(X)) :- n(X). n(1). c(1).", "a(1)", "a(1)", False),
        ("assumption(a(X, k)). p(X) :- n(X), a(X, j). n(1).", "", "p(1)", False),
        ("assumption(a(X)). p :- a(X), n(X, _). n(1, 2).", "a(1)", "p", True),
        ("assumption(a(X)). p(X+1) :- n(X), a(X). n(1).", "a(1)", "p(2)", True),
        ("high(X) :- dose(X, D), D > 0.5. dose(x, 0.750).", "", "high(x)", True),
        ("dose(x, 0.50).", "", "dose(x,0.500)", True),
        ("p(X) :- n(X). -p(X) :- n(X). n(1).", "", "-p(1)", True),
    ],
)
def test_conditions_pools_and_comparisons(text, assumptions, sentence, holds):
    framework = framework_of(text)
    assert framework.assumptions == tuple(assumptions.split())
    assert framework.skeptical(sentence, "grounded") == holds


def test_a_contrary_that_is_an_assumption_is_an_instance_of_it():
    framework = framework_of(
        "assumption(a(X); b(X)). contrary(a(X), b(X)). p(X) :- n(X), a(X). n(1)."
    )
    assert framework.extension("grounded") == {"b(1)"}


def test_the_order_goes_on_through_an_instance_that_no_rule_uses():
    framework = framework_of("""
        assumption(a(X); b(X); c(X)).  contrary(a(X), c(X)).  p(X) :- n(X), a(X).  n(1).
        prefer(a(X), b(X)).  prefer(b(X), c(X)).
    """)
    assert framework.extension("grounded") == {"a(1)", "b(1)"}


def test_inputs_are_facts(tmp_path, cli):
    text = "declare inputs: age : integer 0..120.\ndeclare arguments: adult :- age(A), A >= 18."
    agent = parse_agent(text)
    assert agent.with_inputs(age=18).framework.credulous("adult")
    assert not agent.with_inputs(age=17).framework.credulous("adult")
    with pytest.raises(SpecError, match="needs the input `age`"):
        agent.framework.credulous("adult")
    (path := tmp_path / "age.lp").write_text(text)
    assert (
        cli("aba", "-p", "DC-GR", "-f", path, "-a", "adult", "--input", "age=30").stdout == "YES\n"
    )
    assert "`age` is an input" in cli("aba", "-p", "DC-GR", "-f", path, "-a", "adult").stderr


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("p(X) :- n(X), not q(X).", r"`assumption\(not_q\(X\)\).` and `contrary\(not_q\(X\),q\(X"),
        ("p(X) :- q.", "X is unsafe"),
        ("assumption(a(X)). p(X) :- a(X).", "gets no value"),
        ("assumption(a(X)). p(f(X)) :- a(X). n(1).", "gets no value"),
        ("assumption(a(X)). contrary(a(X), c(Y)).", "Y is unsafe"),
        ("assumption(a(X)). contrary(b(X), c(X)).", r"`b\(X\)` is not an assumption"),
        ("assumption(X) :- n(X). n(a).", "`X` is no sentence"),
        ("assumption(a). p :- assumption(a).", "Write an assumption bare"),
        ("contrary(a).", r"write this as `contrary\(A,B\).`"),
        ("p ; q.", "one literal before any"),
        (":- p.", "one literal before any"),
        ("p :- #count { X : n(X) } > 1.", "a premise is a sentence or a comparison"),
        ("old :- age > 65.", "compares the word `age`"),
        ("assumption(a). assumption(b). prefer(a,b). prefer(b,a).", "better than itself"),
    ],
)
def test_a_mistake_gets_its_line_and_a_way_out(text, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        framework_of(text)
    assert caught.value.line == 2


def test_endless_instances_reach_a_limit():
    with pytest.raises(LimitError):
        framework_of("n(z). n(s(X)) :- n(X).", limits=Limits(grounding_seconds=0.2))


@pytest.mark.parametrize(
    ("declared", "attack", "value"),
    [
        ("boolean", "contrary(fine(bob), given).", True),
        ("boolean", "contrary(fine(bob), (other; -given)).", False),
        ("decimal", "contrary(fine(bob), given(1.5)).", "1.50"),
        ("text", "contrary(fine(X), given(X)).", "bob"),
        ("text", "contrary(fine(X), bad(X)). bad(X) :- given(X).", "bob"),
    ],
)
def test_an_input_attacks_through_a_contrary(declared, attack, value):
    agent = parse_agent(f"""
        declare inputs: given : {declared}.
        declare arguments: assumption(fine(bob)).  sell :- fine(bob).  {attack}
    """)
    assert not agent.with_inputs(given=value).framework.credulous("sell")


@pytest.mark.parametrize(
    ("attack", "problem"),
    [
        ("bad(X) :- age(X,A), A < 18.", "compares a number with text by size, where A = unknown"),
        ("bad(X) :- age(X,A), A + 1 < 18.", "calculates with what is not a number"),
        ("bad(X) :- age(X,A), A != unknown, 1.5 / (A - 12) > 0.", "divides by zero"),
    ],
)
def test_an_attack_that_cannot_be_evaluated_is_not_dropped(attack, problem):
    text = """assumption(fine(X)) :- age(X,_). contrary(fine(X), bad(X)).
        age(ann,unknown; bob,12).
    """
    with pytest.raises(SpecError, match=problem) as caught:
        framework_of(text + attack)
    assert caught.value.line == 4
    guarded = framework_of(text + "bad(X) :- age(X,A), A + 1 < 18, A != unknown.")
    assert guarded.extension("grounded") == {"fine(ann)"}
