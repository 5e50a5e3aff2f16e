"""Random hard rules in all of clingo's syntax, against clingo itself with each offer as facts.

Whatever the spelling of a rule, the evaluator has to allow
just the offers for which plain clingo finds an answer set.
"""

from itertools import product
from random import Random

import clingo
import pytest

import negolog

ISSUES = "declare issues: p : integer 0..4, up. q : integer 0..3, down, weight 3."
OFFERS = list(product(range(5), range(4)))
PREDICATES = "abc"
OPTIONAL = "#optional a/1. #optional b/1. #optional c/1."


def some_rules(random):
    """Rules over `a`, `b` and `c`, each with one argument, and then some constraints."""
    pick = random.choice

    def number():
        return str(random.randrange(4))

    def atom(term, among):
        name = pick(among)
        return f"deal({name},{term})" if name in "pq" else f"{name}({term})"

    def test(among):
        sign = pick(["<", ">", "=", "!=", ">="])
        return pick(
            [
                atom(number(), among),
                atom(number(), among),
                "not " + atom(number(), among),
                atom(f"({number()};{number()})", among),
                atom(f"{number()}..3", among),
                f"{atom('Y', among)}, Y {sign} {number()}",
                f"{atom('Y', among)}, {pick(['', 'not '])}{atom(pick(['Y', 'Y+1']), among)}",
                f"#count {{ Z : {atom('Z', among)}; Z : {atom('Z', among)} }} {sign} 1",
                f"#sum {{ Z,1,Z : {atom('Z', among)}; Z,2,Z : {atom('Z', among)} }} {sign} 3",
                f"#max {{ Z : {atom('Z', among)} }} {sign} {number()}",
                f"#min {{ Z : {atom('Z', among)}, Z > {number()} }} {pick(['=', '!=', '<'])} #sup",
                f"M = #max {{ Z : {atom('Z', among)}, Z < 3 }}, M != #inf, M {sign} {number()}",
                f"(_,2) = #max {{ (Z,1) : {atom('Z', among)}; (Z,2) : {atom('Z', among)} }}",
                f"1 {{ {atom(number(), among)}; {atom(number(), among)} }} 1",
                f"Z {sign} {number()} : {atom('Z', among)}",
            ]
        )

    rules = []
    for place, name in enumerate(PREDICATES):
        below = "pq" + PREDICATES[:place]
        ground = f"{name}({number()})"
        forms = [
            f"{name}(X) :- {atom('X', below)}.",
            f"{name}(X+1) :- {atom('X', below)}, {test(below)}.",
            f"{ground} :- {test(below)}.",
            f"{ground} :- {atom(number(), below)}.",
            f"{ground}.",
        ]
        rare = [
            f"-{ground}.",
            f"-{ground} :- {test(below)}.",
            f"{{ {ground} }} :- {test(below)}.",
            f"1 {{ {ground}; {name}({number()}) }} 1 :- {test(below)}.",
            f"{name}(X) :- {name}(X+1), X >= 0.",
            f"{ground}; {name}({number()}) :- {test(below)}.",
            f"{ground} :- {name}({number()}).",
        ]
        rules += [pick(forms), *random.sample(forms + rare, random.randint(0, 2))]
    everything = "pq" + PREDICATES
    return "\n".join([*rules, *(f":- {test(everything)}." for _ in range(random.randint(1, 2)))])


def legal(rules):
    def has_answer_set(p, q):
        control = clingo.Control(["--warn=none", "--eq=0"])
        control.add(f"deal(p,{p}). deal(q,{q}). {rules}")
        control.ground()
        return control.solve().satisfiable

    return {offer for offer in OFFERS if has_answer_set(*offer)}


def agent(rules):
    return negolog.parse_agent(f"{ISSUES} declare rules: {OPTIONAL} {rules}")


def pair(offer):
    return offer and (offer["p"], offer["q"])


@pytest.mark.parametrize("seed", range(80))
def test_verdicts_searches_and_proofs(seed):
    rules = some_rules(Random(seed))
    ours, expected = agent(rules), legal(rules)
    assert {(p, q) for p, q in OFFERS if ours.terms.allows({"p": p, "q": q})} == expected
    best = pair(ours.best_offer())
    assert best in expected if expected else best is None
    assert all(p / 4 - q <= best[0] / 4 - best[1] for p, q in expected)
    lowest = negolog.extreme(ours, lowest="p")
    assert (lowest and lowest.value) == min((p for p, _ in expected), default=None)


@pytest.mark.parametrize(
    "rules",
    [
        "free :- deal(p,0). :- free.",
        "free :- deal(p, 0). :- free.",
        "at(P) :- deal(p,P). free :- at(0). :- free.",
        "at(P) :- deal(p,P). -at(0).",
        "at(P) :- deal(p,P). at(0); at(3). :- at(0), not at(3), not at(1).",
        "at(P) :- deal(p,P). 1 { at(0); at(3) } 1. :- not at(3).",
    ],
)
def test_a_ground_rule_sees_the_number_in_an_offer(rules):
    assert [agent(rules).acceptable({"p": p, "q": 0}) for p in (0, 1)] == [False, True]
