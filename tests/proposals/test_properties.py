"""The reasoner against the brute-force oracle, on seeded random agents."""

from dataclasses import replace
from itertools import count, islice
from random import Random

import pytest

import negolog
from negolog import Proposal
from negolog.engines.clingo import solver
from negolog.language import complements
from negolog.logic.abduction.generating import ANY, all_responses
from tests.proposals.oracle import Oracle, answer_sets, neg, open_goals, subsets
from tests.proposals.randomness import blueprint, pair, question


def valid(seed):
    """The first valid agent from a seed, its oracle, and the generator for questions."""
    random = Random(seed)
    while not (oracle := Oracle(blueprint(random))).is_valid():
        pass
    return negolog.parse_agent(oracle.agent.text()), oracle, random


def valid_pair(seed, **options):
    attempts = (list(map(Oracle, pair(f"{seed} {n}", **options))) for n in count())
    oracles = next(both for both in attempts if all(oracle.is_valid() for oracle in both))
    return [negolog.parse_agent(o.agent.text(), o.agent.name) for o in oracles], oracles


def plain(support):
    return frozenset(m for m in support.literals if "prefer" not in m), support.abducibles


def triple(proposal):
    return proposal.goals, proposal.assumptions, proposal.conditions


def test_exactly_the_invalid_agents_are_refused():
    outcomes = set()
    for seed in range(60):
        random = Random(seed)
        agent = blueprint(random)
        if random.random() < 0.3:
            random.choice([agent.lies, agent.bs]).append(random.choice(["d", "-base", "e", "-d"]))
        try:
            loads = bool(negolog.parse_agent(agent.text()))
        except negolog.SpecError:
            loads = False
        assert loads == Oracle(agent).is_valid(), agent.text()
        outcomes.add(loads)
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(30))
def test_supports_and_preference_agree(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(solver, "HIGHEST_LEVEL", 3)  # As with more than 32,000 abducibles.
    agent, oracle, random = valid(seed)
    supports = list(agent.belief_sets())
    assert len(supports) == len(oracle.supports())
    assert set(map(plain, supports)) == set(oracle.supports())
    preferred = list(map(plain, agent.most_preferred()))
    assert len(preferred) == len(set(preferred))
    assert set(preferred) == oracle.most_preferred()
    assert preferred[0] == oracle.canonical()
    for _ in range(50):
        first, second = random.choices(supports, k=2)
        assert agent.more_preferred(first, second) == oracle.better(
            first.abducibles, second.abducibles
        )


@pytest.mark.parametrize("seed", range(2))
def test_preference_is_a_strict_partial_order(seed):
    agent, oracle, _ = valid(seed)
    better, sets = agent.knowledge.preference.better, list(subsets(oracle.abducibles[-5:]))
    beats = {first: {second for second in sets if better(first, second)} for first in sets}
    for first in sets:
        assert first not in beats[first]
        assert all(beats[second] <= beats[first] for second in beats[first])
        assert {second for second in sets if first < second} <= beats[first]


@pytest.mark.parametrize("seed", range(20))
def test_verdicts_and_counter_offers_agree(seed):
    agent, oracle, random = valid(100 + seed)
    for _ in range(12):
        G, S, R, heard, said = asked = question(random)
        why = agent.explain(Proposal(G, S, R), heard=heard, said=said)
        assert (why.verdict.kind, why.verdict.needs_disinformation) == oracle.verdict(*asked)
        assert "__" not in str(why)
        assert bool(why.missing) == (why.verdict.kind == "negotiable")
        if why.verdict.kind == "acceptable":
            assert bool(why.disinformation) == why.verdict.needs_disinformation
        if (counter := why.counter) is None:
            assert oracle.nearest(*asked) is None
            continue
        assert oracle.verdict(*triple(counter), heard, said) == ("acceptable", False)
        assert counter.assumptions <= S and R <= counter.conditions <= R | oracle.learnable
        edits = len(S - counter.assumptions) + len(counter.conditions - R)
        assert (counter.goals, edits) == oracle.nearest(*asked)


def test_every_clash_is_real_and_minimal():
    """No spec that keeps a clash reaches the goals; without any one statement, some does."""
    clashes = 0
    for seed in range(25):
        agent, oracle, random = valid(200 + seed)
        for _ in range(8):
            G, _, R, _, _ = question(random)
            why = agent.explain(Proposal(G, [], R))
            core = {reason.line - 2 for reason in why.reasons if reason.role == "clash"}
            if why.verdict.kind != "rejectable" or not core:
                continue
            heard = frozenset(point.literal for point in why.points if point.status == "heard")
            assert heard <= R
            assert not can_reach(oracle, G, core, R, heard)
            assert all(can_reach(oracle, G, core - {index}, R, heard) for index in core)
            clashes += 1
    assert clashes > 20


def can_reach(oracle, goals, kept, hearable, heard):
    """Whether some part of the spec that includes the rules `kept` reaches the goals honestly."""
    agent = oracle.agent
    optional = [rule for n, rule in enumerate(agent.pr) if n not in kept and rule[0]]
    optional += [*agent.pa.values(), *(([m], []) for m in oracle.H | hearable & oracle.learnable)]
    firm = [agent.pr[n] for n in kept] + [([m], []) for m in heard & oracle.learnable]
    mentioned = goals | {m.removeprefix("not ") for _, body in firm + optional for m in body}
    optional = [rule for rule in optional if mentioned.intersection(rule[0])]
    return any(
        goals <= M and not M & set(map(neg, heard))
        for chosen in subsets(range(len(optional)))
        for M in answer_sets(firm + [optional[n] for n in chosen])
    )


def test_the_statements_cited_for_an_acceptance_derive_it():
    derived = 0
    for seed in range(30):
        agent, oracle, random = valid(300 + seed)
        rules = dict(enumerate(oracle.agent.pr, 2))
        rules |= dict(
            enumerate(oracle.agent.pa.values(), len(rules) + len(oracle.agent.prefer) + 3)
        )
        for _ in range(10):
            G, S, R, _, _ = question(random)
            if (why := agent.explain(Proposal(G, S, R))).verdict.kind == "acceptable":
                cited = [rules[reason.line] for reason in why.reasons if reason.role == "support"]
                facts = [p.literal for p in why.points if p.status in ("heard", "lie", "bs")]
                assert any(G | S <= M for M in answer_sets(cited + [([m], []) for m in facts]))
                derived += 1
    assert derived > 30


@pytest.mark.parametrize("seed", range(12))
def test_proposals_and_responses_agree(seed):
    random = Random(400 + seed)
    while not (oracle := Oracle(replace(blueprint(random), public=["a1", "a2"]))).is_valid():
        pass
    agent = negolog.parse_agent(oracle.agent.text())
    G, S, R, heard, said = question(random)
    listed = list(agent.proposals(heard=heard, said=said))
    assert len(listed) == len(set(listed))
    assert set(map(triple, listed)) == oracle.proposals(heard, said)
    labels = [agent.honesty(proposal, heard=heard, said=said) for proposal in listed]
    assert labels == sorted(labels, key=["honest", "unreliable", "deceptive"].index)
    for proposal, label in random.sample(
        list(zip(listed, labels, strict=True)), min(20, len(listed))
    ):
        assert label == oracle.honesty(*triple(proposal), heard, said)

    offer, possible = Proposal(G, S, R), oracle.proposals(heard | R, said)
    conscious = {reply for reply in possible if oracle.is_conscious(reply, (G, S, R), heard, said)}
    assert set(map(triple, all_responses(agent.supports(heard, said), offer, ANY))) == conscious
    replies = list(map(triple, agent.responses(offer, heard=heard, said=said)))
    assert set(replies) <= conscious
    for place, (goals, assumed, stated) in enumerate(replies):
        assert stated <= S | complements(S) and (goals == G or len(goals) == 1)
        assert not any(g == goals and s <= assumed and r == stated for g, s, r in replies[:place])
    for goals, assumed, _ in conscious:
        if goals == G or len(goals) == 1:
            assert any(g == goals and s <= assumed for g, s, _ in replies)
    for reply in islice(listed, 30):
        assert agent.is_response(reply, offer, heard=heard, said=said) == (
            triple(reply) in conscious
        )


@pytest.mark.parametrize("seed", range(60))
def test_every_built_in_move_keeps_the_guarantees(seed):
    agents, oracles = valid_pair(seed)
    strategy = ["last-resort", "last-resort", "honest", "bs-only", "opportunist"][seed % 5]
    allowed = {"honest": ["honest"], "bs-only": ["honest", "unreliable"]}.get(
        strategy, ["honest", "unreliable", "deceptive"]
    )
    dialogue = negolog.negotiate(*agents, strategies={"a": strategy, "b": strategy}, max_moves=200)
    assert dialogue.outcome.status in ("agreed", "no deal")
    assert dialogue.check() is None
    said, offer, expected = [frozenset(), frozenset()], None, []
    for index, move in enumerate(dialogue.moves):
        oracle, own, heard = oracles[index % 2], said[index % 2], said[1 - index % 2]
        verdict = oracle.verdict(*offer, heard, own) if offer else ("rejectable", False)
        stated = frozenset()
        if move.act == "propose":
            reply = triple(move.content)
            stated = reply[2]
            assert oracle.honesty(*reply, heard, own) in allowed
            assert offer is None or oracle.is_conscious(reply, offer, heard, own)
            if verdict == ("acceptable", False) and strategy != "opportunist":
                assert any(own >= Q & oracle.D for _, Q in oracle.supports_of(*reply, heard, own))
            offer = reply
        elif move.act == "accept":
            stated = offer[1]
            assert verdict[0] == "acceptable"
            assert not (verdict[1] and strategy == "honest")
        else:
            scruples = verdict[1] and len(allowed) < 3
            assert verdict[0] != "acceptable" or scruples or oracle.threats(*offer[:2], heard, own)
        assert not set(map(neg, stated)) & (own | heard)
        expected += [(index, m, kind) for m in sorted(stated) if (kind := oracle.judge(m, heard))]
        said[index % 2] |= stated
    found = negolog.audit(dialogue, *agents)
    assert [(finding.move, finding.literal, finding.kind) for finding in found] == expected
    assert negolog.audit(dialogue) == []


@pytest.mark.parametrize("seed", range(30))
def test_open_deals_agree(seed):
    agents, oracles = valid_pair(500 + seed, honest=seed % 3 > 0)
    found, expected = negolog.find_deals(*agents), open_goals(*oracles)
    ranked = [goal for goal in oracles[0].goal_rank() if goal in expected]
    assert [deal.goal for deal in found] == ranked
    assert {impasse.goal for impasse in found.impasses} == oracles[0].N - expected
    best = negolog.find_deal(*agents)
    assert (best and best.goal) == (ranked[0] if ranked else None)
    for deal in found:
        for name, oracle in zip("ab", oracles, strict=True):
            heard = deal.heard[name]
            assert oracle.verdict({deal.goal}, frozenset(), heard) == ("acceptable", False)
