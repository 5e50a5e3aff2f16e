"""A compiled theory gives the closure of the definitions, under plain clingo or swipl."""

from fractions import Fraction
from random import Random

import pytest

from negolog import NegologError, Theory, parse_agent
from tests.plain import by_command, in_process, needs_swipl, swipl

DEGREES = [Fraction(0), Fraction(0), Fraction(1, 3), Fraction(1, 2), Fraction(1)]


def random_theory(seed):
    """A theory's text, and its closure by applying every rule until nothing changes."""
    random = Random(seed)

    def sentence():
        return random.choice(["p", "q", "r(a)", "table"]), *random.choices(DEGREES, k=2)

    rules = [[sentence() for _ in range(random.choice([1, 1, 2, 2, 3]))] for _ in range(7)]
    closure = {}
    for _ in rules:
        for (atom, *value), *premises in rules:
            held = (zip(closure.get(a, (0, 0)), needed, strict=True) for a, *needed in premises)
            if any(value) and all(has >= needs for pairs in held for has, needs in pairs):
                closure[atom] = tuple(map(max, closure.get(atom, (0, 0)), value))
    written = [["{} : {}~{}".format(*one) for one in rule] for rule in rules]
    lines = [head + " :- " * bool(body) + ", ".join(body) + "." for head, *body in written]
    return "\n".join([*lines, "(idle : t :- p : u) : 0.5~0."]), closure


def test_the_one_answer_set_has_the_closure():
    for seed in range(60):
        text, closure = random_theory(seed)
        found = (in_process if seed else by_command)(Theory.of(text).to_asp())
        assert found == [{f'value({a},"{b}","{d}")' for a, (b, d) in closure.items()}], seed


@needs_swipl
def test_the_prolog_module_has_the_closure(tmp_path):
    cases = {f"m{seed}": random_theory(seed) for seed in range(15)}
    modules = {name: Theory.of(text).to_prolog(name) for name, (text, _) in cases.items()}
    goal = f"""m0:value(unheard_of, 0, 0),
        forall(( member(M, [{",".join(cases)}]), M:value(A, B, D) ),
        format("~w ~w ~w ~w~n", [M, A, B, D]))"""
    assert {line.replace("1r", "1/") for line in swipl(tmp_path, modules, goal)} == {
        f"{name} {a} {b} {d}" for name, (_, own) in cases.items() for a, (b, d) in own.items()
    }


def test_a_theory_prints_as_it_is_written():
    theory = Theory.of("r : 1/2~0. p : t :- r : 0.5~0.")
    assert str(theory) == "r : 0.5~0.\np : t :- r : 0.5~0."
    assert repr(theory) == "Theory.of('r : 0.5~0. p : t :- r : 0.5~0.')"
    assert parse_agent(f"declare evidence: {theory}").evidence.theory == theory
    with pytest.raises(NegologError, match="only a complete theory"):
        Theory.of("p : t.", complete=False).to_asp()
