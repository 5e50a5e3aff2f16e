"""Agent systems for the tests: written briefly, or drawn at random."""

from negolog import parse_agents


def system(**agents):
    """Agents from keywords such as a1={"has": "r1 r2", "fallbacks": "r3,r4 r5"}."""
    lines = []
    for name, sections in agents.items():
        lines.append(f"declare agent {name}:")
        for section, statements in sections.items():
            lines.append(f"declare {section}: " + " ".join(f"{s}." for s in statements.split()))
    return parse_agents("\n".join(lines))


def everyone_needs_r(size, holder=None):
    return system(**{f"a{n}": {"needs": "r", "has": "r" * (n == holder)} for n in range(size)})


def random_system(random, fallbacks=False, solvable=False):
    """Two to five agents, some of which start with true beliefs about others."""
    names = [f"a{n}" for n in range(random.randint(2, 5))]
    resources = [f"r{n}" for n in range(random.randint(1, 4))]
    holder = {r: random.choice(names) for r in resources if solvable or random.random() < 0.9}
    user = {r: random.choice(names) for r in resources}

    def plan():
        return random.sample(resources, random.randint(1, min(2, len(resources))))

    needs = {
        name: [r for r in resources if user[r] == name] if solvable else plan() for name in names
    }
    agents = {}
    for name in names:
        others = [(other, r) for other in names if other != name for r in resources]
        truths = [f"{'-' * (holder.get(r) != other)}has({other},{r})" for other, r in others]
        truths += [f"needs({other},{r})" for other, r in others if r in needs[other]]
        share = random.choice([0, 0, 0.3, 0.8])
        agents[name] = {
            "has": " ".join(r for r in holder if holder[r] == name),
            "needs": " ".join(needs[name]),
            "knows": " ".join(truth for truth in truths if random.random() < share),
        }
        if fallbacks and random.random() < 0.7:
            plans = (",".join(plan()) for _ in range(random.randint(0, 3)))
            agents[name]["fallbacks"] = " ".join(plans)
    return system(**agents)


def moves(dialogue):
    return [f"{m.sender} {m.recipients[0]} {m.act} {m.content.resource}" for m in dialogue.moves]
