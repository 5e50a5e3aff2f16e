"""Rewriting sums in the order encoding, so that the solver can propagate their bounds.

A *slot* is a set of atoms of which exactly one holds, such as the values of an issue. As
grounded, a `#sum` has a weight for each value. The solver overlooks that a slot takes only
one of them, and so proves that a budget holds by trying every combination. After the
rewriting, a slot adds a weight for each threshold, or *rung*, that its value reaches, so the
sum's bounds are those of the values still possible.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.program import TRUE, Condition, Program, no

Weighted = list[tuple[int, int]]
"""Literals, each with its weight."""


def laddered(program: Program, choices: Iterable[Iterable[Condition]]) -> Program:
    """An equivalent program in which sums over several slots use the order encoding.

    `choices` has the atoms of each slot. The result's externals are all free.
    """
    slots = list(map(program.literals, choices))
    ladders = Builder(Program("", {**program.atoms, "": program.last_atom}))
    slot_of = {atom: index for index, slot in enumerate(slots) for atom in slot}
    same = _aliases(program)
    for rule in program.rules:
        by_slot: dict[int, Weighted] = defaultdict(list)
        weighted: Weighted = []
        for literal, weight in zip(rule.body, rule.weights or (), strict=False):
            if (atom := _source(abs(literal), same)) in slot_of:
                by_slot[slot_of[atom]].append((atom if literal > 0 else -atom, weight))
            else:
                weighted.append((literal, weight))
        if len(by_slot) > 1:
            for index, own in by_slot.items():
                least, rungs = _rungs(ladders, slots[index], own)
                weighted += [
                    (TRUE, least),
                    *zip(program.literals(rungs), rungs.values(), strict=True),
                ]
            body, weights = zip(*weighted, strict=True)
            rule = rule._replace(body=body, weights=weights)
        ladders.add(rule)
    ladders.free(f"#{atom}" for atom in program.externals)
    return Program(ladders.program().statements, program.atoms)


def _rungs(
    ladders: Builder, slot: Sequence[int], weighted: Weighted
) -> tuple[int, dict[Condition, int]]:
    """A slot's weights as its least weight plus rungs, which propagate from either end."""
    totals = dict.fromkeys(slot, sum(weight for literal, weight in weighted if literal < 0))
    for literal, weight in weighted:
        totals[abs(literal)] += weight if literal > 0 else -weight
    rising = ladders.ladder({f"#{atom}": total for atom, total in totals.items()})
    falling = ladders.ladder({f"#{atom}": -total for atom, total in totals.items()})
    for reached, missed in zip(rising, reversed(falling), strict=True):
        ladders.forbid(reached, missed)
        ladders.forbid(no(reached), no(missed))
    return min(totals.values()), rising


def _aliases(program: Program) -> dict[int, int]:
    """The atoms that hold just when one other atom does."""
    heads = Counter(atom for rule in program.rules for atom in rule.head)
    return {
        head[0]: body[0]
        for head, body, choice, weights, _ in program.rules
        if len(head) == len(body) == 1 == heads[head[0]] and body[0] > 0 and not (choice or weights)
    }


def _source(atom: int, same: Mapping[int, int]) -> int:
    for _ in same:  # A loop of aliases has no source.
        if atom not in same:
            break
        atom = same[atom]
    return atom
