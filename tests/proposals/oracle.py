"""The definitions, read by brute force: every set of abducibles, and answer sets by the reduct.

Nothing here uses a solver or any of negolog's own reasoning.
"""

from functools import cache
from itertools import chain, combinations, product


def neg(literal):
    return literal[1:] if literal[0] == "-" else "-" + literal


def subsets(items):
    items = list(items)
    return map(
        frozenset, chain.from_iterable(combinations(items, n) for n in range(len(items) + 1))
    )


def answer_sets(rules):
    """Guess what `not` and disjunction depend on; keep the minimal models of the reduct."""
    split = [
        (heads, {b for b in body if b[:4] != "not "}, {b[4:] for b in body if b[:4] == "not "})
        for heads, body in rules
    ]
    derivable = {head for heads, _, _ in split for head in heads}
    negated = {atom for heads, _, absent in split if heads for atom in absent} & derivable
    found = []
    for guess in subsets(negated):
        reduct = [(heads, body) for heads, body, absent in split if heads and not absent & guess]
        models = {least_model(list(zip(choice, (body for _, body in reduct), strict=True)))
                  for choice in product(*(heads for heads, _ in reduct))}  # fmt: skip
        for model in models:
            broken = any(
                not h and body <= model and not absent & model for h, body, absent in split
            )
            coherent = not any(neg(literal) in model for literal in model)
            minimal = not any(other < model for other in models)
            if model & negated == guess and minimal and coherent and not broken:
                found.append(model)
    return found


def least_model(rules):
    model = set()
    while fresh := {head for head, body in rules if body <= model} - model:
        model |= fresh
    return frozenset(model)


def closure(pairs):
    pairs = set(pairs)
    while fresh := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= fresh
    return pairs


class Oracle:
    def __init__(self, blueprint):
        self.agent = agent = blueprint
        self.H, self.L, self.B = set(agent.hypotheses), set(agent.lies), set(agent.bs)
        self.N, self.D = set(agent.goals), self.L | self.B
        self.learnable = self.H | set(map(neg, self.H))
        self.abducibles = [*agent.pa, *agent.hypotheses, *agent.bs, *agent.lies]
        self.tier = {q: (q in self.B) + 2 * (q in self.L) for q in self.abducibles}
        mentioned, worse = set(chain(*agent.prefer)), {b for _, b in agent.prefer}
        self.precedes = closure(
            (a, b)
            for a, b in product(self.abducibles, repeat=2)
            if (a, b) in agent.prefer
            or self.tier[a] < self.tier[b]
            or (self.tier[a] == self.tier[b] and a not in mentioned and b in worse)
        )
        self.goal_precedes = closure(agent.goal_prefer)
        self._given = cache(self._supports_given)

    def _supports_given(self, facts):
        found = []
        for Q in subsets(self.abducibles):
            rules = [r for r in self.agent.pr if not any(neg(h) in Q & self.L for h in r[0])]
            rules += [self.agent.pa.get(q, ([q], [])) for q in Q] + [([f], []) for f in facts]
            found += [(M, Q) for M in answer_sets(rules)]
        return found

    def supports(self, heard=frozenset(), said=frozenset()):
        denied = {m for m in map(neg, heard) if m in self.learnable or self.is_public(m)}
        given = self._given(frozenset(heard & self.learnable))
        return [(M, Q) for M, Q in given if said <= M and not M & denied]

    def honest(self, heard=frozenset(), said=frozenset()):
        return [M for M, Q in self.supports(heard, said) if not Q & self.D]

    def is_valid(self):
        return bool(self.honest()) and all(
            all(neg(lie) in M for lie in self.L) and not any({b, neg(b)} & M for b in self.B)
            for M in self.honest()
        )

    def better(self, Q1, Q2):
        return Q1 != Q2 and all(any((a, b) in self.precedes for b in Q2 - Q1) for a in Q1 - Q2)

    def most_preferred(self):
        sets = {Q for _, Q in self.supports()}
        best = {Q for Q in sets if not any(self.better(other, Q) for other in sets)}
        return {(M, Q) for M, Q in self.supports() if Q in best}

    def canonical(self):
        chain_of = cache(
            lambda q: max((chain_of(a) + 1 for a, b in self.precedes if b == q), default=0)
        )
        rank = sorted(self.abducibles, key=lambda q: (self.tier[q], chain_of(q)))
        literals = sorted({literal for M, _ in self.supports() for literal in M})
        return min(
            self.supports(),
            key=lambda s: ([q in s[1] for q in rank[::-1]], [m in s[0] for m in literals[::-1]]),
        )

    def goal_rank(self):
        chain_of = cache(
            lambda g: max((chain_of(a) + 1 for a, b in self.goal_precedes if b == g), default=0)
        )
        return sorted(self.agent.goals, key=chain_of)

    def is_worse(self, G1, G2):
        def below(X, Y):
            return all(any(x == y or (y, x) in self.goal_precedes for y in Y) for x in X)

        return below(G1, G2) and not below(G2, G1)

    def is_public(self, literal):
        listed = self.agent.public is None or literal.lstrip("-") in self.agent.public
        return listed or literal in self.N or bool({literal, neg(literal)} & self.D)

    def truthful(self, G, X, K, heard, said):
        return (
            G <= self.N
            and all(map(self.is_public, X))
            and any(G | ((X | said) - self.D) <= M and M & self.H <= K for M in self.honest(heard))
        )

    def verdict(self, G, S, R, heard=frozenset(), said=frozenset()):
        heard = heard | R
        current = self.supports(heard, said)
        witnesses = [Q for M, Q in current if G | S <= M and heard >= M & self.H]
        if witnesses and self.truthful(G, S, heard, heard, said):
            return "acceptable", all(Q & self.D for Q in witnesses)
        if any(G <= M for M, _ in current) and self.truthful(G, frozenset(), self.H, heard, said):
            return "negotiable", False
        return "rejectable", False

    def supports_of(self, G, S, R, heard, said):
        S = S - (self.learnable - self.H)  # It may also assume the denial of a hypothesis.
        if not self.truthful(G, R, heard | S, heard, said):
            return []
        return [
            (M, Q)
            for M, Q in self.supports(heard, said)
            if G <= M and R <= M - self.H and (M & self.H) - heard <= S <= M & self.H
        ]

    def honesty(self, G, S, R, heard=frozenset(), said=frozenset()):
        tiers = [
            max(map(self.tier.get, Q), default=0) for _, Q in self.supports_of(G, S, R, heard, said)
        ]
        return ("honest", "unreliable", "deceptive")[min(tiers)] if tiers else None

    def is_conscious(self, reply, offer, heard=frozenset(), said=frozenset()):
        (G2, S2, R2), (G, S, R) = reply, offer
        owed = set(filter(self.is_public, map(neg, S)))
        if not any(owed & M <= R2 for M, _ in self.supports_of(G2, S2, R2, heard | R, said)):
            return False
        rejectable = self.verdict(G, S, R, heard, said)[0] == "rejectable"
        return rejectable or (not self.is_worse(G2, G) and R & self.H <= S2)

    def proposals(self, heard=frozenset(), said=frozenset()):
        candidates = {
            (G, S, R)
            for M in {M for M, _ in self.supports(heard, said)}
            for G in subsets(M & self.N)
            for S in subsets(M & self.H)
            for R in subsets(filter(self.is_public, M - self.H))
            if G and (M & self.H) - heard <= S
        }
        return {(G, S, R) for G, S, R in candidates if self.truthful(G, R, heard | S, heard, said)}

    def nearest(self, G, S, R, heard=frozenset(), said=frozenset()):
        """The goals and the number of edits of the counter-offer, or None."""
        for options in ([G], [frozenset([goal]) for goal in self.goal_rank()]):
            costs = [
                (len(S - kept) + len(added), rank)
                for added in subsets(self.learnable - R)
                if not any(neg(literal) in added for literal in added)
                for kept in subsets(S)
                for rank, goals in enumerate(options)
                if self.verdict(goals, kept, R | added, heard, said) == ("acceptable", False)
            ]
            if costs:
                return options[min(costs)[1]], min(costs)[0]
        return None

    def undisputed(self, claims):
        """The claims whose opposites no definite rule concludes, even given the heard answers."""
        rules = [(h[0], b) for h, b in self.agent.pr if len(h) == 1 and "not " not in " ".join(b)]
        concluded = set()
        for _ in rules:
            known = concluded | (claims & self.learnable)
            concluded = {head for head, body in rules if known.issuperset(body)}
        return frozenset(claim for claim in claims if neg(claim) not in concluded)

    def stands(self, G, X, heard, said=frozenset()):
        """Whether an honest support holds a deal, and assumes no hypothesis."""
        earnest = G | ((X | said) - self.D)
        return any(earnest <= M and not Q & (self.H | self.D) for M, Q in self.supports(heard))

    def threats(self, G, X, heard, said=frozenset()):
        """The answers in the least sets of them that rule out a deal."""
        unheard = self.learnable - heard - set(map(neg, heard))
        fatal = [
            K
            for K in subsets(unheard)
            if not K & set(map(neg, K)) and not self.stands(G, X, heard | K, said)
        ]
        return {answer for K in fatal if not any(other < K for other in fatal) for answer in K}

    def judge(self, literal, heard):
        honest = self.honest(heard) or self.honest()
        if all(neg(literal) in M for M in honest):
            return "lie"
        return None if any(literal in M for M in honest) else "bs"


def open_goals(first, second):
    """The goals on which two oracles have an open deal."""
    sayable = {
        m for a, b in ((first, second), (second, first)) for m in a.learnable if b.is_public(m)
    }

    def reachable(oracle):
        return {
            (goal, M & sayable)
            for heard in subsets(oracle.learnable & sayable)
            if not any(neg(literal) in heard for literal in heard)
            for M in oracle.honest(heard)
            if M & oracle.learnable == heard
            for goal in M & oracle.N
        }

    return {goal for goal, _ in reachable(first) & reachable(second)}


def forbids(oracle, other, goals, heard):
    """Whether a deal breaks an agent's rules, given all that is certain of the other in that deal.

    `heard` has what each of the two has heard, its own first.
    """
    kept = [one.undisputed(own) for one, own in zip((oracle, other), heard, strict=True)]
    others = [
        M
        for M, Q in other.supports(kept[1], heard[0])
        if goals <= M and not Q & (other.H | other.D)
    ]
    facts = frozenset.intersection(*others) & oracle.learnable
    told = oracle.undisputed(heard[0] | set(filter(other.is_public, facts)))
    return not oracle.stands(goals, frozenset(), told)
