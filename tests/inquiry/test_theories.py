"""Bilattice values and multi-valued theories, used alone."""

import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negolog import LimitError, Limits, NegologError
from negolog.logic.evidence import (
    FALSE,
    INCONSISTENT,
    TRUE,
    UNKNOWN,
    EvidenceRule,
    Sentence,
    Theory,
    Value,
)
from tests.inquiry import oracle

degrees = st.fractions(0, 1, max_denominator=6)
values = st.builds(Value, degrees, degrees)
LATTICES = [
    (Value.__le__, Value.join, Value.meet, UNKNOWN, INCONSISTENT),
    (Value.at_most_as_true, Value.truth_join, Value.truth_meet, FALSE, TRUE),
]
OSCAR = "p:f :- r:t. p:t :- r:f. p:0~0.5 :- r:0.5~0. p:0.5~0 :- r:0~0.5. r:t :- c:t."


@given(values, values, values)
def test_each_order_is_a_bounded_lattice(a, b, c):
    for below, join, meet, bottom, top in LATTICES:
        assert below(bottom, a) and below(a, a) and below(a, top)
        assert (below(a, b) and below(b, a)) == (a == b)
        assert below(a, c) or not (below(a, b) and below(b, c))
        assert below(join(a, b), c) == (below(a, c) and below(b, c))
        assert below(c, meet(a, b)) == (below(c, a) and below(c, b))
        assert join(a, meet(a, b)) == a == meet(a, join(a, b))


@given(values, values, values)
def test_all_four_operations_commute_associate_and_distribute(a, b, c):
    operations = [Value.join, Value.meet, Value.truth_join, Value.truth_meet]
    for f, g in product(operations, repeat=2):
        assert (f(a, a), f(a, b), f(f(a, b), c)) == (a, f(b, a), f(a, f(b, c)))
        assert f(a, g(b, c)) == g(f(a, b), f(a, c))


@given(values, values)
def test_negation_keeps_the_knowledge_order_and_reverses_the_truth_order(a, b):
    assert (a <= b) == (a.negated() <= b.negated()) == (b >= a) == (a < b or a == b)
    assert (a < b) == (b > a)
    assert a.at_most_as_true(b) == b.negated().at_most_as_true(a.negated())


def test_the_operations_on_true_and_false_are_those_of_section_2_1():
    assert (FALSE.meet(TRUE), FALSE.join(TRUE)) == (UNKNOWN, INCONSISTENT)
    assert (FALSE.truth_meet(TRUE), FALSE.truth_join(TRUE)) == (FALSE, TRUE)


@given(st.builds(Value, st.fractions(0, 1, max_denominator=10**9), st.decimals(0, 1, places=30)))
def test_a_value_survives_printing_and_pickling(value):
    assert Value.parse(str(value)) == value == pickle.loads(pickle.dumps(value))


def test_every_spelling_of_a_number_is_the_same_exact_number():
    for half in ("0.5", "0.50", "1/2", "2 / 4", 0.5, Decimal("0.5"), Fraction(1, 2)):
        assert Value(half, 0) == (Fraction(1, 2), 0)
    assert Value(0.1, 1e-7) == (Fraction(1, 10), Fraction(1, 10**7))
    assert "q : t" not in Theory.of("p : 0.333333333333333333~0. q : t :- p : 1/3~0.")
    assert "q : t" in Theory.of("p : 1/3~0. q : t :- p : 0.333333333333333333~0.")


@pytest.mark.parametrize(
    "number", [2, -0.1, "1/0", "x", None, float("nan"), float("inf"), 10**5000], ids=lambda _: ""
)
def test_what_is_not_a_degree_is_refused(number):
    with pytest.raises(NegologError):
        Value(number, 0)


@pytest.mark.parametrize("complete", [True, False])
def test_closure_leads_and_prerequisites_follow_the_definitions(complete):
    random, sizes = Random(complete), set()
    for _ in range(120):
        facts, rules = oracle.random_sentences(random, 0, 4), oracle.random_rules(random, 7)
        theory = Theory.of(oracle.theory_text(facts, rules), complete=complete)
        closure = oracle.closure(facts, rules, complete)
        for sentence in product(oracle.ATOMS, oracle.VALUES):
            assert (oracle.real_sentence(sentence) in theory) == oracle.has(closure, sentence)
        top = {s for s in oracle.maximal(closure) if s[1] != oracle.U}
        assert sorted(map(oracle.plain_sentence, theory.closure())) == sorted(top)

        (goal,) = oracle.random_sentences(random, 1, 1)
        leads = list(map(oracle.plain_sentence, theory.leads(oracle.text(goal))))
        assert leads == oracle.leads(closure, rules, goal)
        found = [
            frozenset(map(oracle.plain_sentence, s))
            for s in theory.prerequisites(oracle.text(goal))
        ]
        assert set(found) == set(oracle.least_prerequisites(facts, rules, goal, complete))
        sizes |= set(map(len, found))
    assert sizes >= {0, 1, 2}


@pytest.mark.parametrize("complete", [True, False])
def test_a_dual_theory_contains_what_is_above_its_sentences(complete):
    random = Random(2)
    for _ in range(40):
        facts = oracle.random_sentences(random, 0, 5)
        expected = oracle.subsuming([*facts, *((p, (2, 2)) for p in oracle.ATOMS)])
        if complete:
            expected = oracle.subsuming(
                (p, oracle.meet(v, w)) for p, v in expected for q, w in expected if p == q
            )
        theory = Theory.of(oracle.theory_text(facts), complete=complete, dual=True)
        for sentence in product(oracle.ATOMS, oracle.VALUES):
            assert (oracle.real_sentence(sentence) in theory) == (sentence in expected)


def test_what_oscar_is_missing():
    oscar = Theory.of(OSCAR)
    assert list(map(str, oscar.leads("p : f"))) == ["r : t", "r : 0.5~0", "c : t"]
    least = {frozenset(map(str, found)) for found in oscar.prerequisites("p : f")}
    assert least == {frozenset([only]) for only in ("p : f", "r : t", "c : t")}
    assert oscar.is_prerequisite(["c : t", "r : f"], "p : i")
    assert not oscar.is_prerequisite("c : t", "p : i")
    assert oscar.extended("c : t. r : 0~0.5.").value("p") == (Fraction(1, 2), 1)


@pytest.mark.parametrize(
    ("value", "fires"), [("t", 1), ("i", 1), ("1~0.3", 1), ("0.9~0", 0), ("f", 0)]
)
def test_only_a_conditional_valued_at_least_t_fires(value, fires):
    theory = Theory.of(f"q : t. (p : t :- q : t) : {value}.")
    assert ("p : t" in theory) == fires
    assert Theory.of(map(str, theory.statements)) == theory


def test_a_long_chain_that_needs_a_join_at_each_link_closes():
    rules = [f"p{n + 1} : t :- p{n} : i. p{n + 1} : f :- p{n} : i." for n in range(1200)]
    assert Theory.of(["p0 : i", *rules]).value("p1200") == INCONSISTENT


def test_a_rule_with_thousands_of_premises_fires_only_with_the_last():
    premises = [f"p{n} : t" for n in range(4000)]
    theory = Theory.of([f"goal : t :- {', '.join(premises)}", *premises[:-1]])
    assert list(map(str, theory.leads("goal : t"))) == premises[-1:]
    assert theory.is_prerequisite(premises[-1], "goal : t")


def test_too_many_prerequisites_reach_the_limit():
    rules = [f"p{n} : t :- {side}{n} : t." for n in range(30) for side in "ab"]
    goal = "goal : t :- " + ", ".join(f"p{n} : t" for n in range(30))
    with pytest.raises(LimitError, match="prolog_seconds"):
        Theory.of([goal, *rules], limits=Limits(prolog_seconds=0.2)).prerequisites("goal : t")
    assert len(Theory.of(OSCAR).prerequisites("p : f")) == 3


@pytest.mark.parametrize(
    ("misuse", "problem"),
    [
        (lambda: Theory("p : t."), "Theory.of"),
        (lambda: Theory.of(OSCAR, dual=True), "unless it is dual"),
        (lambda: Theory.of("p : t", dual=True).leads("p : f"), "no rules"),
        (lambda: Theory.of("p : t", complete=False).value("p"), "only a complete theory"),
        (lambda: "p : t. q : t." in Theory(), "not one sentence"),
    ],
)
def test_misuse_is_explained(misuse, problem):
    with pytest.raises(NegologError, match=problem):
        misuse()


@pytest.mark.parametrize("text", ["0.1234567~0", "0.3333333333333333~1", "1/3~0.000000001"])
def test_a_value_prints_as_it_was_written(text):
    assert str(Value.parse(text)) == text


@given(values, values)
def test_an_operand_may_be_text_or_a_pair(first, second):
    names = "join meet truth_join truth_meet at_most_as_true __le__ __lt__ __ge__ __gt__"
    for operation in (getattr(first, name) for name in names.split()):
        assert operation(str(second)) == operation(tuple(second)) == operation(second)


def test_a_sentence_made_in_python_means_what_its_text_does():
    sentence = Sentence("p(a, b)", "t")
    assert sentence in Theory.of("p(a,b) : t.")
    assert "p(a,b) : t" in Theory.of(sentence)
    assert "q(1,2) : t" in Theory.of(
        [sentence, EvidenceRule(Sentence("q(1, 2)", TRUE), (sentence,))]
    )
    for mistake in (lambda: Theory.of(Sentence("-p", TRUE)), lambda: Sentence("p", 0.5)):
        with pytest.raises(NegologError):
            mistake()
    with pytest.raises(NegologError, match=r"agent\.evidence\.theory"):
        Theory.of(3)
