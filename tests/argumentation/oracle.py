"""The definitions of ABA, read literally: every subset of the assumptions is tried."""

from itertools import combinations, product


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


class GeneralOracle:
    """ABA+ (Cyras and Toni), in which an assumption may head a rule (Bondarenko et al.)."""

    def __init__(self, assumptions, rules, contraries, preferences):
        self.assumptions, self.contraries = frozenset(assumptions), contraries
        self.better = set(preferences)
        for middle in assumptions:
            self.better |= {
                (a, d) for a, b in self.better for c, d in self.better if b == c == middle
            }
        self.deductions = {(a, frozenset([a])) for a in assumptions}
        while new := self.next_deductions(rules) - self.deductions:
            self.deductions |= new
        self.sets = subsets(assumptions)
        self.derives = {
            chosen: {claim for claim, leaves in self.deductions if leaves <= chosen}
            for chosen in self.sets
        }
        self.closed = [s for s in self.sets if self.derives[s] & self.assumptions == s]
        self.against = [
            (a, leaves, any((a, leaf) in self.better for leaf in leaves))
            for a in assumptions
            for claim, leaves in self.deductions
            if claim in contraries.get(a, ())
        ]

    def next_deductions(self, rules):
        def leaves_of(claim):
            return [leaves for own, leaves in self.deductions if own == claim]

        return {
            (head, frozenset().union(*chosen))
            for head, body in rules
            for chosen in product(*map(leaves_of, body))
        }

    def attacks(self, one, other):
        return any(
            (a in one and leaves <= other) if has_worse else (a in other and leaves <= one)
            for a, leaves, has_worse in self.against
        )

    def defends(self, chosen, target):
        return all(self.attacks(chosen, b) for b in self.closed if self.attacks(b, target))

    def extensions(self, semantics):
        free = [s for s in self.closed if not self.attacks(s, s)]
        if semantics == "stable":
            return {s for s in free if all(self.attacks(s, {a}) for a in self.assumptions - s)}
        admissible = {s for s in free if self.defends(s, s)}
        if semantics in ("admissible", "preferred"):
            return admissible if semantics == "admissible" else maximal(admissible)
        complete = {s for s in admissible if all(t <= s for t in self.sets if self.defends(s, t))}
        if semantics == "complete" or not complete:
            return complete
        return {frozenset.intersection(*complete)}


def random_general_parts(random):
    """A small framework with preferences, or assumptions that head rules, or both."""
    assumptions, rules, contraries = random_parts(random)
    language = assumptions + [head for head, _ in rules]
    kind = random.choice(["preferences", "not flat", "both"])
    preferences = []
    if kind != "not flat" and assumptions[1:]:
        order = random.sample(assumptions, len(assumptions))
        pairs = list(combinations(order, 2))
        preferences = random.sample(pairs, random.randint(1, min(4, len(pairs))))
    if kind != "preferences" or not preferences:
        for head in random.choices(assumptions, k=random.randint(1, 2)):
            rules.append((head, random.choices(language, k=random.choice([0, 1, 1, 1, 1, 2, 2]))))
    return assumptions, rules, contraries, preferences
