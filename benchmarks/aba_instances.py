"""Random frameworks in the competition's format."""

from random import Random


def competition(random: Random, atoms: int, share: float, most_rules: int, longest: int) -> str:
    """The family of ICCMA 2023: `share` of the atoms are assumptions, and all else is uniform."""
    language = range(1, atoms + 1)
    assumptions = language[: int(share * atoms)]
    lines = [f"p aba {atoms}", *(f"a {atom}" for atom in assumptions)]
    lines += [f"c {atom} {random.choice(language)}" for atom in assumptions]
    for head in language[len(assumptions) :]:
        for _ in range(random.randint(1, most_rules)):
            lines.append(_rule(head, random.sample(language, random.randint(1, longest))))
    return "\n".join(lines) + "\n"


def clustered(random: Random, clusters: int, size: int, density: float = 0.9) -> str:
    """Clusters of `size` assumptions, as many contraries, and as many atoms that they derive.

    With the chance `density`, an assumption is attacked by a derived atom of each other cluster.
    """
    starts = range(1, 3 * size * clusters, 3 * size)
    derived = {start: range(start + 2 * size, start + 3 * size) for start in starts}
    lines = [f"p aba {3 * size * clusters}"]
    for start in starts:
        assumptions = range(start, start + size)
        for head in derived[start]:
            for _ in range(random.randint(1, 3)):
                body = random.sample([*assumptions, *derived[start]], random.randint(1, 2))
                lines.append(_rule(head, body))
        for atom in assumptions:
            lines += [f"a {atom}", f"c {atom} {atom + size}"]
            rivals = [other for other in starts if other != start and random.random() < density]
            lines += [_rule(atom + size, [random.choice(derived[other])]) for other in rivals]
    return "\n".join(lines) + "\n"


def _rule(head: int, body: list[int]) -> str:
    return " ".join(map(str, ["r", head, *body]))
