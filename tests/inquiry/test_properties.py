"""Random systems with cyclic rules, against the definitions and the game's four guarantees."""

from collections import Counter
from itertools import permutations, product
from random import Random

import networkx as nx
import pytest

import negolog
from negolog.logic.evidence import Theory
from negolog.protocols.inquiry import Game, review
from tests.inquiry import oracle

SEEDS = range(6)


def assert_guarantees(table, beliefs):
    """Soundness, no open question and, under unlimited expertise, completeness."""
    pool = oracle.values(table.pool())
    unlimited = all(party.expertise is None for party in table.parties.values())
    for name, party in table.parties.items():
        final = {p: oracle.plain_value(value) for p, value in beliefs[name].items()}
        assert final == oracle.values(table.beliefs[name])
        assert all(oracle.below(v, pool[p]) for p, v in final.items())
        assert table.open_questions(name) == []
        for p, v in party.desires if unlimited else ():
            assert oracle.meet(final.get(p, (0, 0)), v) == oracle.meet(pool.get(p, (0, 0)), v)


def test_most_random_systems_have_cyclic_rules():
    def cyclic(parties):
        rules = (rule for party in parties.values() for rule in party.rules)
        graph = nx.DiGraph([(q, p) for (p, _), premises in rules for q, _ in premises])
        return not nx.is_directed_acyclic_graph(graph)

    assert sum(cyclic(oracle.random_system(Random(seed))) for seed in range(100)) > 70


@pytest.mark.parametrize("seed", SEEDS)
def test_the_default_selection_follows_the_definitions_move_for_move(seed):
    random = Random(seed)
    for _ in range(20):
        parties = oracle.random_system(random, limited=seed % 2)
        agents, table = oracle.agents(parties), oracle.Table(parties)
        roles = []
        while made := table.default_move():
            roles.append(table.role(made))
            table.play(made)
        dialogue = negolog.inquire(agents)
        assert list(map(oracle.plain_move, dialogue.moves)) == table.moves
        assert dialogue.outcome.status == "finished"
        assert dialogue.outcome.roles == review(dialogue, agents).roles == tuple(roles)
        assert_guarantees(table, dialogue.outcome.beliefs)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_order_of_legal_moves_ends_and_keeps_the_guarantees(seed):
    random = Random(100 + seed)
    for _ in range(15):
        parties = oracle.random_system(random, limited=seed % 2)
        game, table = Game(oracle.agents(parties)), oracle.Table(parties)
        while legal := game.legal_moves():
            made = random.choice(list(legal))
            assert game.play(made) == legal[made] == table.role(oracle.plain_move(made))
            assert oracle.plain_move(made) not in table.moves  # They are finitely many.
            table.play(oracle.plain_move(made))
        assert table.default_move() is None
        assert_guarantees(table, {name: game.beliefs(name) for name in parties})


@pytest.mark.parametrize("seed", SEEDS)
def test_every_conceivable_move_is_judged_as_the_definitions_say(seed):
    random, seen = Random(200 + seed), Counter()
    sentences = list(product(oracle.ATOMS, oracle.VALUES))
    for _ in range(3):
        parties = dict(list(oracle.random_system(random, limited=seed % 2).items())[:3])
        game, table = Game(oracle.agents(parties)), oracle.Table(parties)
        conceivable = [
            (*pair, act, sentence)
            for pair in permutations(parties, 2)
            for act, sentence in product(("question", "belief", "ignorance"), sentences)
        ]
        while roles := {made: role for made in conceivable if (role := table.role(made))}:
            listed = {oracle.plain_move(made): role for made, role in game.legal_moves().items()}
            assert listed.items() <= roles.items()
            assert all(made in listed for made in roles if made[2] != "belief")
            for made in [*roles, *random.sample(conceivable, 60)]:
                assert (game.objection(oracle.real_move(made)) is None) == (made in roles)
            made = random.choice(list(roles))
            assert game.play(oracle.real_move(made)) == roles[made]
            seen[roles[made]] += 1
            table.play(made)
        assert game.legal_moves() == {}
    assert len(seen) >= 3


@pytest.mark.parametrize("seed", range(2))
def test_a_derivation_alone_reaches_its_belief_step_by_step(seed):
    random, steps = Random(300 + seed), 0
    for _ in range(25):
        parties = oracle.random_system(random)
        dialogue = negolog.inquire(oracle.agents(parties))
        for name, p in product(parties, oracle.ATOMS):
            derivation, known = dialogue.outcome.why(name, p), {x: set() for x in parties}
            for step in derivation.steps:
                sentence, party = oracle.plain_sentence(step.sentence), parties[step.agent]
                if step.informant:
                    told = step.informant, step.agent, "belief", sentence
                    assert oracle.plain_move(dialogue.moves[step.move]) == told
                    assert sentence in known[step.informant]
                elif step.reason.role == "fact":
                    assert sentence in party.facts
                else:
                    (rule,) = Theory.of(step.reason.text).statements
                    premises = list(map(oracle.plain_sentence, rule.premises))
                    assert (sentence, premises) in party.rules
                    assert all(oracle.has(known[step.agent], premise) for premise in premises)
                known[step.agent] = oracle.closure([*known[step.agent], sentence])
                steps += 1
            assert derivation.belief.value == dialogue.outcome.beliefs[name].get(p, (0, 0))
            assert oracle.has(known[name], oracle.plain_sentence(derivation.belief))
    assert steps > 200
