"""The solver's answers, against a search through all assignments."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest

import negolog
from negolog.engines.clingo.grounding import ground
from negolog.engines.clingo.program import Program
from negolog.engines.clingo.solver import Solver

NAMES = "abcdef"
PIGEONS = "{{ in(1..{0}+1,1..{0}) }}. :- in(P,H), in(Q,H), P < Q. placed(P) :- in(P,_). {{ idle }}."


def pigeons(holes):
    """One pigeon too many, and the atoms that say each has a hole."""
    program = ground([], PIGEONS.format(holes), path="test")
    return program, [program[f"placed({n + 1})"] for n in range(holes + 1)]


def spoil(solver):
    """Make a call fail half-way, so that the solver must build clingo's state again."""
    with pytest.raises(TypeError):
        solver.model(["not an atom"])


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
        ranking = solver.ranking(wanted)
        if seed % 2:
            spoil(solver)
        assert set(solver.least(ranking)) == min(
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
    program, placed = pigeons(7)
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


@pytest.mark.parametrize("seed", range(150))
def test_rules_added_between_solves_keep_their_meaning(seed):
    """Random additions, against a list of all the worlds that they leave."""
    random = Random(seed)
    rules = [f"1 1 1 {atom} 0 0" for atom in (2, 3, 4)] + ["1 0 1 5 0 1 4"]
    dead = random.sample([2, 3, 4, 5], random.randint(0, 2))
    rules += [f"1 0 0 0 1 {atom}" for atom in dead] + ["1 0 1 6 0 1 3"]
    rules += [
        "1 0 2 7 8 0 1 2",
        "1 0 1 9 0 1 2",
    ]  # A disjunction makes clingo add atoms of its own.
    solver = Solver(Program("\n".join(rules), {}))
    worlds = [
        {1: True, 2: a, 3: b, 4: c, 5: c, 6: b} for a, b, c in product([False, True], repeat=3)
    ]
    worlds = [world for world in worlds if not any(world[atom] for atom in dead)]
    atoms, switches = list(worlds[0]), []

    def holds(world, on):
        return world[abs(on)] == (on > 0)

    for _ in range(12):
        body = [
            atom * random.choice([1, 1, -1]) for atom in random.sample(atoms, random.randint(0, 2))
        ]
        match random.choice(["switch", "switch", "any_of", "any_of", "forbid", "release", "spoil"]):
            case "spoil":
                spoil(solver)
            case "release":
                if switches:
                    solver.release(old := switches.pop(random.randrange(len(switches))))
                    worlds = [world for world in worlds if not world[old]]
            case "switch":
                atoms.append(new := solver.switch())
                switches.append(new)
                worlds = [world | {new: value} for world in worlds for value in (False, True)]
            case "any_of":
                atoms.append(new := solver.any_of(body))
                worlds = [w | {new: any(holds(w, on) for on in body)} for w in worlds]
            case _:
                solver.forbid(body := [atoms[-1], *body])
                worlds = [w for w in worlds if not all(holds(w, on) for on in body)]
        for assumed in [atoms[-1], -atoms[-1]] * (random.random() < 0.4):
            found = solver.some_models(1000, [assumed], atoms)
            expected = [{a for a in atoms if w[a]} for w in worlds if holds(w, assumed)]
            assert set(map(frozenset, found)) == set(map(frozenset, expected))


@pytest.mark.parametrize("how", ["added", "loaded", "named"])
def test_the_head_of_a_rule_that_cannot_apply_is_false(how):
    """clingo drops such a rule, and would give its head's number to an atom of its own."""
    rules = "5 2 0\n1 0 1 3 0 1 2\n1 0 2 4 5 0 1 3\n1 0 0 0 1 6"
    if how == "added":
        solver = Solver(Program(rules, {}))
        heads = [solver.any_of([6]), solver.any_of([])]
    elif how == "loaded":
        solver, heads = Solver(Program(rules + "\n1 0 1 7 0 1 6\n1 0 1 8 0 1 6", {})), [7, 8]
    else:
        solver, heads = Solver(Program(rules, {"p": 7, "q": 8})), [7, 8]
    assert not any(solver.satisfiable([head]) for head in heads)
    assert solver.some_models(9, [], heads) == [set()] * 3


def test_externals_keep_their_values_when_a_call_fails():
    program = ground([], "#external a. #external b. #external c. #external d.", path="test")
    a, b, c, d = atoms = [program[name] for name in "abcd"]
    solver = Solver(program)
    solver.assign(d, True)
    for held in ({a, b}, {b, c}, set(), {a}):
        solver.hold(frozenset(held))
        assert solver.some_models(9, [], atoms) == [{*held, d}]
        spoil(solver)
        assert list(solver.models([], atoms)) == [{*held, d}]


def test_a_solver_can_be_asked_while_its_models_are_being_listed():
    program = ground([], "{a;b}.", path="test")
    a, b = atoms = [program["a"], program["b"]]
    solver = Solver(program)
    listed = [m for m in solver.models([], atoms) if solver.model([a, -b], atoms) == {a}]
    assert sorted(map(sorted, listed)) == sorted(map(sorted, [[], [a], [b], [a, b]]))


@pytest.mark.parametrize("options", [[], ["--single-shot"]])
def test_a_long_search_reaches_the_limit_and_the_solver_lives_on(options):
    program, placed = pigeons(20)
    solver = Solver(program, negolog.Limits(solving_seconds=0.05), options)
    with pytest.raises(negolog.LimitError, match="solving_seconds"):
        next(solver.models(placed, []))
    if not options:
        assert solver.model([placed[0]], [placed[0]]) == {placed[0]}
