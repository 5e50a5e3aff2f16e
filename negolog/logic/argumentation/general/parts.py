"""Splitting a framework into parts that cannot attack one another.

An extension of the whole is one extension of each part. A framework with variables has a part for
each individual, as a rule, and the hard search is then over a few assumptions at a time.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from negolog.graphs import reachable
from negolog.logic.argumentation.closure import Growing, Proofs, Shrinking
from negolog.logic.argumentation.system import InferenceRule, System


def split(system: System) -> tuple[System, list[tuple[set[str], System]]]:
    """All that is flat and has no preferences, and each other part with the sentences it decides.

    A sentence that no assumption leads to is a constant. Parts may share those.
    """
    possible = Shrinking(system).proofs.keys()
    rules = [rule for rule in system.rules if all(premise in possible for premise in rule[1])]
    varying, neighbours = _linked(system, rules)
    position = {rule: place for place, rule in enumerate(map(id, rules))}
    order = {sentence: place for place, sentence in enumerate(system.contraries)}
    constants, parts, seen = Growing(system).proofs, [], set[str]()
    for assumption in system.contraries:
        if assumption not in seen:
            sentences = reachable([assumption], neighbours.__getitem__)
            seen |= sentences
            own = [r for s in sentences for r in system.rules_for.get(s, ()) if id(r) in position]
            assumptions = sorted(sentences & order.keys(), key=order.__getitem__)
            used = [s for _, body, _ in own for s in body]
            used += [contrary for name in assumptions for contrary in system.contraries[name]]
            own += _deriving((s for s in used if s in constants and s not in varying), constants)
            part = _part(system, assumptions, sorted(own, key=lambda rule: position[id(rule)]))
            if not part.is_plain:
                parts.append((sentences, part))

    decided = set[str]().union(*(sentences for sentences, _ in parts))
    rest = [name for name in system.contraries if name not in decided]
    plain = System(
        rest,
        [rule for rule in rules if rule[0] not in decided],
        [(name, contrary, 0) for name in rest for contrary in system.contraries[name]],
        system.path,
    )
    return plain, parts


def _deriving(sentences: Iterable[str], proofs: Proofs) -> Iterator[InferenceRule]:
    """The rules that derive some sentences from no assumption."""

    def premises(sentence: str) -> Iterable[str]:
        return rule[1] if (rule := proofs[sentence]) else ()

    return filter(None, map(proofs.__getitem__, reachable(sentences, premises)))


def _linked(system: System, rules: list[InferenceRule]) -> tuple[set[str], dict[str, list[str]]]:
    """The sentences that an assumption leads to, and which of them a rule or a contrary links."""
    heads: dict[str, list[str]] = defaultdict(list)
    for head, body, _ in rules:
        for premise in body:
            heads[premise].append(head)
    varying = reachable(system.contraries, lambda sentence: heads.get(sentence, ()))
    neighbours: dict[str, list[str]] = defaultdict(list)
    for links in (heads, system.contraries):
        for one in varying.intersection(links):
            for other in varying.intersection(links[one]):
                neighbours[one].append(other)
                neighbours[other].append(one)
    return varying, neighbours


def _part(system: System, assumptions: list[str], rules: list[InferenceRule]) -> System:
    """A part, with the preferences among its assumptions. Those may follow through others."""
    return System(
        assumptions,
        rules,
        [(name, contrary, 0) for name in assumptions for contrary in system.contraries[name]],
        system.path,
        preferences=[
            (better, worse, 0)
            for better in assumptions
            if better in system.below and assumptions[1:]
            for worse in filter(system.worse_than(better).__contains__, assumptions)
        ],
    )
