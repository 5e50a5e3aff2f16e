"""What holds on random systems under every policy and schedule."""

from itertools import product
from random import Random

import pytest

from negolog import Framework, reallocate
from negolog.engines import prolog
from negolog.engines.prolog import OUT, Compound
from negolog.protocols.reallocation import SCHEDULES
from negolog.protocols.reallocation.beliefs import AgentBeliefs
from tests.reallocation.systems import random_system

SYSTEMS = 15
EVERY_SETTING = pytest.mark.parametrize(
    ("policy", "schedule", "seeds"),
    [
        (policy, schedule, range(n * SYSTEMS, (n + 1) * SYSTEMS))
        for n, (policy, schedule) in enumerate(product(["simple", "reasons"], SCHEDULES))
    ],
)


@pytest.fixture
def watch(monkeypatch):
    """Have a function called with each beliefs, whenever that has reacted to a move or acted."""

    def install(look):
        def watched(original):
            def step(beliefs, *move):
                result = original(beliefs, *move)
                look(beliefs)
                return result

            return step

        monkeypatch.setattr(AgentBeliefs, "react", watched(AgentBeliefs.react))
        monkeypatch.setattr(AgentBeliefs, "act", watched(AgentBeliefs.act))

    return install


def consistent(beliefs):
    held = beliefs.instances("has", 2)
    assert len({resource for _, resource in held}) == len(held)
    assert not believed(beliefs, [Compound("not_has", *belief) for belief in held])


def believed(beliefs, sentences):
    """Those of some ground sentences that hold, each asked about alone."""
    one = prolog.Var("S")
    holds = Compound("aba_holds", beliefs._module.name, [one])
    goal = Compound(",", Compound(":", "lists", Compound("member", one, sentences)), holds)
    (found,) = prolog.library("aba").first("findall", one, goal, OUT)
    return set(map(str, found))


def check_the_end(agents, dialogue):
    outcome = dialogue.outcome
    assert outcome.status == "finished" and dialogue.check() is None
    before = sorted(r for agent in agents for r in agent.resources.has)
    assert sorted(r for held in outcome.holdings.values() for r in held) == before
    holder = {r: name for name, held in outcome.holdings.items() for r in held}
    for agent in agents:
        own, standing = agent.resources, outcome.standings[agent.name]
        met = any(set(plan) <= outcome.holdings[agent.name] for plan in own.plans)
        assert (standing.status == "satisfied") == met
        if not met:
            assert [failure.plan for failure in standing.failures] == list(range(len(own.plans)))
        if not met and not own.gives_up:
            # An agent that is still trying is not stuck on something that is going spare.
            failure = standing.failures[-1]
            keeper = holder.get(failure.resource)
            assert failure.keeper in (None, keeper)
            assert keeper is None or any(
                failure.resource in plan
                for other in agents
                if other.name == keeper
                for plan in final_plans(other, outcome.standings[keeper])
            )


def final_plans(agent, standing):
    """The plans that an agent may be following at the end."""
    if standing.status == "satisfied":
        return agent.resources.plans[standing.plan :]
    return [] if agent.resources.gives_up else agent.resources.plans


@EVERY_SETTING
def test_runs_end_with_consistent_beliefs_and_no_repeated_request(policy, schedule, seeds, watch):
    watch(consistent)
    for seed in seeds:
        agents = random_system(Random(seed))
        dialogue = reallocate(agents, policy, schedule, seed=seed, best=False)
        check_the_end(agents, dialogue)
        asked = [(m.sender, m.recipients, m.content) for m in dialogue.moves if m.act == "request"]
        assert len(set(asked)) == len(asked) == len(dialogue.moves) / 2, seed


@EVERY_SETTING
def test_every_solvable_system_is_solved(policy, schedule, seeds):
    for seed in seeds:
        agents = random_system(Random(seed), solvable=True)
        holdings = reallocate(agents, policy, schedule, seed=seed, best=False).outcome.holdings
        assert all(set(agent.resources.needs) <= holdings[agent.name] for agent in agents), seed


@EVERY_SETTING
def test_with_fallbacks_a_request_repeats_only_after_a_withdrawal(policy, schedule, seeds, watch):
    watch(consistent)
    withdrawals = 0
    for seed in seeds:
        agents = random_system(Random(seed), fallbacks=True)
        dialogue = reallocate(agents, policy, schedule, seed=seed, best=False)
        check_the_end(agents, dialogue)
        asked = set()
        for move in dialogue.moves:
            request = move.sender, move.recipients[0], move.content.resource
            if move.act == "request":
                assert request not in asked, seed
                asked.add(request)
            elif move.act == "withdraw":
                withdrawals += 1
                asked = {a for a in asked if a[2] != request[2] or move.sender not in a[:2]}
    assert withdrawals > SYSTEMS


def the_papers_framework(me, names, resources, facts):
    """Definitions 9 to 11 and section 4, ground, as Prolog terms."""

    def asm(name, *arguments):
        return Compound("asm", Compound(name, *arguments))

    def each(name, *domains):
        return [Compound(name, *arguments) for arguments in product(*domains)]

    rules = [(fact, []) for fact in facts] + [(Compound("this_agent", me), [])]
    rules += [(Compound("is_agent", name), []) for name in names if name != me]
    contraries = {asm("no_agent_has", r): each("has", names, [r]) for r in resources}
    for x in names:
        others = [y for y in names if y != x]
        contraries[asm("not_committed", x)] = each("committed", [x], resources)
        contraries[asm("not_awaiting", x)] = each("awaiting", [x], names, resources)
        contraries[asm("goal_achievable", x)] = [Compound("goal_unachievable", x)]
        for r in resources:
            contraries[asm("has", x, r)] = [Compound("not_has", x, r), *each("has", others, [r])]
            contraries[asm("not_has", x, r)] = [Compound("has", x, r)]
            contraries[asm("not_needs", x, r)] = [Compound("needs", x, r)]
            contraries[asm("can_give", x, r)] = [Compound("cannot_give", x, r)]
            for name in ("not_has", "not_needs"):
                rules.append((Compound(name, x, r), [Compound("this_agent", x), asm(name, x, r)]))
            for y in others:
                rivalry = [*each("needs", [x, y], [r]), Compound("has", y, r)]
                rules.append((Compound("goal_unachievable", x), rivalry))
    return rules, contraries


def stated_facts(beliefs):
    """What revisions have left in a beliefs, read from its clauses and not through its
    reasoning.
    """
    arities = {"has": 2, "not_has": 2, "needs": 2, "committed": 2, "awaiting": 3, "cannot_give": 2}
    facts = []
    for name, arity in arities.items():
        variables = [prolog.Var(f"X{n}") for n in range(arity)]
        clause = Compound("clause", Compound(f"derived {name}", *variables), "true")
        (found,) = beliefs._module.first("findall", variables, clause, OUT)
        facts += [Compound(name, *arguments) for arguments in found]
    return facts


@pytest.mark.parametrize("policy", ["simple", "reasons"])
def test_prolog_agrees_with_the_admissible_semantics_on_reachable_states(policy, watch):
    other_policy = "can_give" if policy == "reasons" else "goal_"
    seen = set()

    def compare(beliefs):
        own = next(agent.resources for agent in agents if agent.name == beliefs.name)
        facts = stated_facts(beliefs) + [Compound("needs", beliefs.name, r) for r in own.needs]
        if (state := (seed, beliefs.name, frozenset(facts))) in seen:
            return
        seen.add(state)
        names = [agent.name for agent in agents]
        rules, contraries = the_papers_framework(
            beliefs.name, names, ["r0", "r1", "r2", "r3"], facts
        )
        framework = Framework(
            map(str, contraries),
            [(str(head), map(str, body)) for head, body in rules],
            {str(assumption): map(str, given) for assumption, given in contraries.items()},
        )
        # With one preferred extension, preconditions that hold singly hold together.
        assert len(list(framework.extensions("preferred"))) == 1
        sentences = {*contraries, *(head for head, _ in rules)}.union(*contraries.values())
        asked = {text: one for one in sentences if other_policy not in (text := str(one))}
        admissible = {text for text in asked if framework.credulous(text, "admissible")}
        assert believed(beliefs, list(asked.values())) == admissible

    watch(compare)
    for seed in range(9):
        agents = random_system(Random(seed))
        reallocate(agents, policy, SCHEDULES[seed % 3], seed=seed, best=False)
    assert len(seen) > 60
