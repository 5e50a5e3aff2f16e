"""The definitions of the inquiry game, read literally, over nine values; and random systems.

A value is a pair of halves (0, 1 or 2), a sentence an (atom, value) pair, and a theory the set of
all its sentences. Nothing is cached, and nothing is shared with the code under test.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product

import negolog
from negolog.logic.evidence import Sentence, Value
from negolog.protocols.inquiry import move

VALUES = list(product(range(3), repeat=2))
U = (0, 0)


def below(v, w):
    return v[0] <= w[0] and v[1] <= w[1]


def meet(v, w):
    return min(v[0], w[0]), min(v[1], w[1])


def subsumed(sentences):
    return {(p, v) for p, w in sentences for v in VALUES if below(v, w)}


def subsuming(sentences):
    return {(p, v) for p, w in sentences for v in VALUES if below(w, v)}


def has(theory, sentence):
    return sentence[1] == U or sentence in theory


def closure(facts, rules=(), complete=True):
    theory = set(facts)
    while True:
        more = subsumed(theory) | {
            c for c, premises in rules if all(has(theory, p) for p in premises)
        }
        if complete:
            more |= {(p, tuple(map(max, v, w))) for p, v in theory for q, w in theory if p == q}
        if more <= theory:
            return theory
        theory |= more


def maximal(sentences):
    distinct = dict.fromkeys(sentences)
    return [
        (p, v)
        for p, v in distinct
        if not any(p == q and v != w and below(v, w) for q, w in distinct)
    ]


def values(theory):
    return {p: v for p, v in maximal(theory) if v != U}


def leads(beliefs, rules, goal):
    found, queue = [], [goal]
    for p, v in queue:
        for (q, w), premises in rules:
            if p == q and not has(beliefs, (p, meet(v, w))):
                for premise in premises:
                    if not has(beliefs, premise) and premise not in found:
                        found.append(premise)
                        queue.append(premise)
    return found


def least_prerequisites(facts, rules, goal, complete):
    candidates = {goal, *leads(closure(facts, rules, complete), rules, goal)}
    least = []
    for size in range(len(candidates) + 1):
        for chosen in map(frozenset, combinations(candidates, size)):
            if not any(smaller <= chosen for smaller in least) and has(
                closure([*facts, *chosen], rules, complete), goal
            ):
                least.append(chosen)
    return least


@dataclass
class Party:
    facts: list
    rules: list
    desires: list = field(default_factory=list)
    expertise: list | None = None


class Table:
    """A dialogue in progress. A move is (sender, recipient, act, sentence)."""

    def __init__(self, parties):
        self.parties, self.moves = parties, []
        self.beliefs = {x: closure(party.facts, party.rules) for x, party in parties.items()}
        self.questions, self.ignorant = defaultdict(list), defaultdict(set)
        self.shared = defaultdict(set)

    def play(self, made):
        x, y, act, sentence = made
        self.moves.append(made)
        if act == "question":
            self.questions[x, y].append(sentence)
        elif act == "ignorance":
            self.ignorant[x, y] |= subsuming([sentence])
        else:
            self.shared[x, y] = self.shared[y, x] = closure([*self.shared[x, y], sentence])
            self.beliefs[y] = closure([*self.beliefs[y], sentence], self.parties[y].rules)

    def wants(self, x):
        return [s for s in maximal(self.parties[x].desires) if not has(self.beliefs[x], s)]

    def owes(self, x, y):
        return [s for s in maximal(self.questions[y, x]) if not has(self.shared[x, y], s)]

    def debts(self, x):
        return [(y, s) for y in self.parties for s in self.owes(x, y)]

    def open_questions(self, x):
        return [s for y in self.parties for s in self.owes(y, x) if s not in self.ignorant[y, x]]

    def leads(self, x, goals):
        return [s for goal in goals for s in leads(self.beliefs[x], self.parties[x].rules, goal)]

    def pursued(self, x):
        return self.leads(x, self.wants(x) + [s for _, s in self.debts(x)])

    def askable(self, x, z, sentence):
        expertise = self.parties[z].expertise
        return (
            x != z
            and not has(subsumed(self.questions[x, z]), sentence)
            and (expertise is None or sentence in subsumed(expertise))
        )

    def role(self, made):
        x, y, act, sentence = made
        believed, asked = has(self.beliefs[x], sentence), subsumed(self.questions[y, x])
        if act == "question" and self.askable(x, y, sentence):
            if sentence in self.wants(x):
                return "question"
            if sentence in self.pursued(x):
                return "counter-question"
        if act == "belief" and believed:
            if sentence in asked and not has(self.shared[x, y], sentence):
                return "minimal answer" if sentence in maximal(asked) else "partial answer"
            unshared = [s for s in asked if not has(self.shared[x, y], s)]
            if sentence not in asked and sentence in subsuming(unshared):
                return "over-informative answer"
        if (
            act == "ignorance"
            and sentence in self.owes(x, y)
            and not believed
            and sentence not in self.ignorant[x, y]
            and not any(
                self.askable(x, z, s) for s in self.leads(x, [sentence]) for z in self.parties
            )
        ):
            return "ignorance"
        return None

    def admissions(self, x):
        return [m for y, s in self.debts(x) if self.role(m := (x, y, "ignorance", s))]

    def preferred(self, x):
        for y, (p, v) in self.debts(x):
            whole = values(self.beliefs[x]).get(p, U)
            if not has(self.shared[x, y], (p, meet(v, whole))):
                return x, y, "belief", (p, whole)
        for sentence in self.wants(x) + self.pursued(x):
            for z in self.parties:
                if self.askable(x, z, sentence):
                    return x, z, "question", sentence
        return None if self.open_questions(x) else next(iter(self.admissions(x)), None)

    def default_move(self):
        last = [made[0] for made in self.moves[-1:]]
        preferred = next(filter(None, map(self.preferred, [*last, *self.parties])), None)
        return preferred or next((m for x in self.parties for m in self.admissions(x)), None)

    def pool(self):
        everyone = self.parties.values()
        return closure(
            [fact for party in everyone for fact in party.facts],
            [rule for party in everyone for rule in party.rules],
        )


# Random systems, and their translation for the code under test.

ATOMS = "pqrs"


def random_sentences(random, least, most):
    # The value u is rare, since a sentence with it says nothing.
    choices = VALUES + 3 * VALUES[1:]
    size = random.randint(least, most)
    return [(random.choice(ATOMS), random.choice(choices)) for _ in range(size)]


def random_rules(random, most):
    size = random.randint(0, most)
    return [(*random_sentences(random, 1, 1), random_sentences(random, 1, 2)) for _ in range(size)]


def random_system(random, limited=False):
    return {
        name: Party(
            random_sentences(random, 0, 2),
            random_rules(random, 4),
            random_sentences(random, name == "a", 2),
            random_sentences(random, 0, 6) if limited and random.random() < 0.6 else None,
        )
        for name in "abcd"[: random.randint(2, 4)]
    }


def text(sentence):
    p, (b, d) = sentence
    return f"{p} : {b}/2~{d}/2"


def theory_text(facts, rules=()):
    written = [f"{text(c)} :- {', '.join(map(text, premises))}" for c, premises in rules]
    return "".join(f"{statement}.\n" for statement in [*map(text, facts), *written])


def agents(parties):
    lines = []
    for name, party in parties.items():
        lines += [
            f"declare agent {name}:",
            "declare evidence:",
            theory_text(party.facts, party.rules),
        ]
        lines += ["declare desires:", theory_text(party.desires)]
        if party.expertise is not None:
            lines += ["declare expertise:", theory_text(party.expertise)]
    return negolog.parse_agents("\n".join(lines))


def real_sentence(sentence):
    return Sentence(sentence[0], Value(*(Fraction(side, 2) for side in sentence[1])))


def real_move(made):
    return move(*made[:3], real_sentence(made[3]))


def plain_value(value):
    return tuple(int(2 * side) for side in value)


def plain_sentence(sentence):
    return sentence.atom, plain_value(sentence.value)


def plain_move(made):
    return made.sender, made.recipients[0], made.act, plain_sentence(made.content)
