"""The definitions of flat ABA, read literally: every subset of the assumptions is tried."""

from itertools import combinations


def subsets(items):
    return [frozenset(c) for size in range(len(items) + 1) for c in combinations(items, size)]


def maximal(sets, measure=frozenset):
    return {s for s in sets if not any(measure(s) < measure(other) for other in sets)}


class Oracle:
    def __init__(self, assumptions, rules, contraries):
        self.rules, self.contraries = rules, contraries
        self.assumptions = frozenset(assumptions)
        self.sets = subsets(assumptions)
        self.derives = {chosen: self.closure(chosen) for chosen in self.sets}
        self.attacked = {
            chosen: {a for a in assumptions if self.derives[chosen] & set(contraries.get(a, ()))}
            for chosen in self.sets
        }

    def closure(self, chosen):
        known = set(chosen)
        while new := {head for head, body in self.rules if set(body) <= known} - known:
            known |= new
        return known

    def defends(self, chosen, assumption):
        attackers = (other for other in self.sets if assumption in self.attacked[other])
        return all(self.attacked[chosen] & attacker for attacker in attackers)

    def extensions(self, semantics):
        free = [s for s in self.sets if not s & self.attacked[s]]
        if semantics == "stable":
            return {s for s in free if s | self.attacked[s] == self.assumptions}
        admissible = {s for s in free if all(self.defends(s, a) for a in s)}
        if semantics == "admissible":
            return admissible
        preferred = maximal(admissible)
        if semantics == "preferred":
            return preferred
        if semantics == "ideal":
            return maximal({s for s in admissible if all(s <= other for other in preferred)})
        complete = {
            s for s in admissible if not any(self.defends(s, a) for a in self.assumptions - s)
        }
        if semantics == "complete":
            return complete
        if semantics == "semi-stable":
            return maximal(complete, lambda s: s | self.attacked[s])
        return {s for s in complete if all(s <= other for other in complete)}


def random_parts(random):
    """A small framework with facts, cycles, and assumptions with no contrary or several."""
    assumptions = [f"a{n}" for n in range(random.randint(1, 6))]
    others = [f"p{n}" for n in range(random.randint(1, 6))]
    language = assumptions + others
    rules = [
        (head, random.choices(language + assumptions, k=random.choice([0, *[1] * 8, 2, 2, 2, 3])))
        for head in others
        for _ in range(random.choice([1, 1, 2, 3]))
    ]
    contraries = {
        a: random.choices(language, k=random.choice([0, *[1] * 7, 2, 2])) for a in assumptions
    }
    for first, second in zip(assumptions[::2], assumptions[1::2], strict=False):
        if random.random() < 0.5:
            contraries[first].append(second)
            contraries[second] = [first]
    return assumptions, rules, contraries
