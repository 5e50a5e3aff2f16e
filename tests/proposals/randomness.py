"""Seeded random agents, small enough for brute force and varied enough to trip a reasoner."""

from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

GOALS = ["g1", "g2", "g3"]


@dataclass
class Blueprint:
    """A propositional agent. A rule is (heads, body); `not x` and `-x` are spelt as in clingo."""

    name: str
    pr: list = field(default_factory=list)
    pa: dict = field(default_factory=dict)
    prefer: list = field(default_factory=list)
    lies: list = field(default_factory=list)
    bs: list = field(default_factory=list)
    hypotheses: list = field(default_factory=list)
    goals: list = field(default_factory=list)
    goal_prefer: list = field(default_factory=list)
    public: list | None = None

    def text(self):
        """The spec, one statement a line. Rule n of `pr` is on line n + 2."""
        sections = {
            "pr": [*map(spelt, self.pr), *(f"prefer({a},{b})" for a, b in self.prefer)],
            "pa": [f"{name}: {spelt(rule)}" for name, rule in self.pa.items()],
            "lying": self.lies,
            "bs": self.bs,
            "hypotheses": self.hypotheses,
            "goal": [*self.goals, *(f"prefer({a},{b})" for a, b in self.goal_prefer)],
        }
        if self.public is not None:
            sections["public"] = self.public
        return "".join(
            f"declare {name}:\n" + "".join(f"{line}.\n" for line in lines)
            for name, lines in sections.items()
        )


def spelt(rule):
    heads, body = rule
    return "; ".join(heads) + (" :- " + ", ".join(body) if body else "")


def blueprint(random, name="agent", own="a", other="b", *, honest=False, private=True):
    """An agent with facts about `own` atoms and hypotheses about `other` ones."""
    agent = Blueprint(name, goals=list(GOALS))
    mine = [f"{own}{n}" for n in range(1, 5)]
    asked = random.sample([f"{other}{n}" for n in range(1, 5)], random.randint(1, 3))
    agent.hypotheses = [random.choice(["", "", "", "-"]) + atom for atom in asked]
    ways = ["true", "true", "true", "false", "false", "unknown", "unknown", "optional"]
    for atom in mine:
        way = random.choice(ways)
        if way == "true":
            agent.pr.append(([atom], []))
        elif way == "false":
            agent.pr.append((["-" + atom], random.choice([[], ["base"]])))
            if not honest and random.random() < 0.6:
                agent.lies.append(atom)
        elif way == "optional":
            agent.pa[f"m{atom}"] = ([atom], random.choice([[], [], [agent.hypotheses[0]]]))
        elif not honest and random.random() < 0.7:
            agent.bs.append(atom)
    agent.pr.append((["base"], []))

    def condition():
        hypothesis = random.choice(agent.hypotheses)
        denial = hypothesis[1:] if hypothesis[0] == "-" else "-" + hypothesis
        rare = [denial, "not " + hypothesis, "d", "not d", "e", random.choice(mine)]
        return hypothesis if random.random() < 0.6 else random.choice(rare)

    agent.pr.append((random.choice([["d"], ["d"], ["d", "e"]]), [random.choice(agent.hypotheses)]))
    for n in range(1, random.randint(3, 4) + 1):
        goal = GOALS[n - 1] if n <= 3 else random.choice(GOALS)
        agent.pa[f"n{n}"] = ([goal], sorted({condition() for _ in range(random.randint(0, 2))}))
    if random.random() < 0.8:
        agent.pr += [([], ["g1", "g2"]), ([], ["g1", "g3"]), ([], ["g2", "g3"])]
    if random.random() < 0.4:
        agent.pr.append(([], ["not g1", "not g2", "not g3"]))
    if random.random() < 0.4:
        blocker = random.choice([condition(), "-" + random.choice(mine)])
        agent.pr.append(([], [random.choice(GOALS), blocker]))

    ordinary = [*agent.pa, *agent.hypotheses]
    random.shuffle(ordinary)
    pool = ordinary + agent.bs + agent.lies
    for _ in range(random.randint(0, 3)):
        first, second = sorted(random.sample(range(len(pool)), 2))
        agent.prefer.append((pool[first], pool[second]))
    order = GOALS if own == "a" else GOALS[::-1]
    if random.random() < 0.2:
        order = random.sample(GOALS, 3)
    agent.goal_prefer = [pair for pair in pairwise(order) if random.random() < 0.8]
    if private and random.random() < 0.25:
        agent.public = random.sample([*mine, "d"], 3)
    return agent


def pair(seed, **options):
    """Two agents, each with hypotheses about the other's facts."""
    random = Random(seed)
    return blueprint(random, "a", "a", "b", **options), blueprint(random, "b", "b", "a", **options)


def disputing_pair(seed):
    """Two honest agents, each sure of the opposite of some facts that it asks the other about."""
    random, agents = Random(f"disputes {seed}"), pair(seed, honest=True, private=False)
    for agent, other in (agents, agents[::-1]):
        asked = {hypothesis.lstrip("-") for hypothesis in agent.hypotheses}
        for (head, *_), body in [rule for rule in other.pr if rule[0]]:
            if head.lstrip("-") in asked and body in ([], ["base"]) and random.random() < 0.4:
                agent.pr.append(([head[1:] if head[0] == "-" else "-" + head], []))
    return agents


def literals(random, atoms, most):
    chosen = random.sample(atoms, random.randint(0, most))
    return frozenset(random.choice(["", "", "-"]) + atom for atom in chosen)


def question(random):
    """Goals, assumptions, conditions, heard and said, for an agent whose own atoms are a1 to a4."""
    own, other = ["a1", "a2", "a3", "a4", "d"], ["b1", "b2", "b3", "b4"]
    goals = frozenset(random.sample(GOALS, random.choice([1, 1, 1, 1, 2])))
    memory = random.random() < 0.3
    return (
        goals if random.random() < 0.97 else frozenset(["d"]),
        literals(random, own, 2),
        literals(random, other if random.random() < 0.9 else own, 3),
        literals(random, other, memory),
        literals(random, own, memory),
    )


def told(dialogue):
    """What each party to a negotiation has been told, the first party's first."""
    heard = dict.fromkeys(dialogue.parties, frozenset())
    for move in dialogue.moves:
        hearer = move.recipients[0]
        if move.act == "retract":
            heard[hearer] -= frozenset(move.content)
        elif move.act in ("propose", "accept"):
            stated = move.content.conditions if move.act == "propose" else move.content.assumptions
            heard[hearer] |= stated
    return list(heard.values())
