"""The solver's answers, against a search through all assignments."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest

import negolog
from negolog.engines.grounding import ground
from negolog.engines.solver import Solver

NAMES = "abcdef"


@pytest.mark.parametrize("seed", range(25))
def test_least_most_optimum_cores_and_consequences(seed):
    random = Random(seed)
    nogoods = [{n: random.random() < 0.5 for n in random.sample(NAMES, 2)} for _ in range(4)]
    constraints = (",".join("not " * (not v) + n for n, v in nogood.items()) for nogood in nogoods)
    program = ground([], "{a;b;c;d;e;f}." + "".join(f":- {c}." for c in constraints), path="test")
    atoms = [program[name] for name in NAMES]
    models = [
        {atom if value else -atom for atom, value in zip(atoms, values, strict=True)}
        for values in product([False, True], repeat=6)
        if not any(all(values[NAMES.index(n)] == v for n, v in ng.items()) for ng in nogoods)
    ]
    solver = Solver(program, options=["--heuristic=Domain"])
    for _ in range(5):
        wanted = [atom * random.choice([1, -1]) for atom in random.sample(atoms, 6)]
        kept = max(models, key=lambda model: [on in model for on in wanted]) & set(wanted)
        assert set(solver.most(wanted, [])) == kept
        assert set(solver.least(solver.ranking(wanted))) == min(
            models, key=lambda model: [on in model for on in reversed(wanted)]
        )
        costs = [(on, random.randint(1, 9)) for on in wanted]
        best = solver.optimum([costs], watch=wanted)
        assert sum(w for on, w in costs if on in best) == min(
            sum(w for on, w in costs if on in model) for model in models
        )
        assert solver.consequences([], wanted) == set.intersection(*models) & set(wanted)
        if (core := solver.minimal_core([], wanted)) is None:
            assert set(wanted) in models
        else:
            assert not any(set(core) <= model for model in models)
            assert all(any(set(core) - {on} <= model for model in models) for on in core)


def test_long_searches_give_the_same_kind_of_answers_as_quick_ones():
    """Eight pigeons in seven holes take thousands of conflicts: one must stay out."""
    pigeons = "{ in(1..8,1..7) }. :- in(P,H), in(Q,H), P < Q. placed(P) :- in(P,_). { idle }."
    program = ground([], pigeons, path="test")
    placed = [program[f"placed({n})"] for n in range(1, 9)]
    assert len(Solver(program).optimum([[(-on, 1) for on in placed]], watch=placed)) == 7
    assert sorted(Solver(program).minimal_core([], [program["idle"], *placed])) == sorted(placed)


def test_a_name_that_the_program_lacks_is_false():
    program = ground([], "{a}.", path="test")
    solver = Solver(program)
    assert not solver.satisfiable([program["b"]])
    assert solver.satisfiable([-program["b"], program["a"]])


def test_an_agent_can_be_pickled_and_shared_between_threads(examples):
    seller = negolog.load_agent(examples / "camera/seller.lp")
    offers = [negolog.Proposal("low_pr", [], heard) for heard in ("student", "-student")] * 100
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(seller.acceptable, offers)) == [True, False] * 100
    assert pickle.loads(pickle.dumps(seller)).acceptable(offers[0])
