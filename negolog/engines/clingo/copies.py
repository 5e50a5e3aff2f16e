"""Removing from a ground program the atoms that are mere aliases of other atoms.

The grounder makes two such atoms for each rule with a conditional literal, and they double the time
of a hard search. clingo's own way of merging them is off, since it is unsound: see `solver.py`.
"""

from collections import Counter

from negolog.engines.clingo.program import TRUE, GroundRule, Program


def without_copies(program: Program) -> Program:
    """The rules alone, with b in place of each atom a whose only rule is `a :- b.`

    The models are the same on all names. A fact is a copy of `TRUE`.
    """
    rules = program.rules
    definitions = Counter(atom for rule in rules for atom in rule.head)
    originals: dict[int, int] = {}

    def original(literal: int) -> int:
        atom, passed = abs(literal), []
        while atom in originals:
            passed.append(atom)
            atom = originals[atom]
        for copy in passed:
            originals[copy] = atom
        return atom if literal > 0 else -atom

    kept = []
    for rule in rules:
        match rule:
            case GroundRule((head,), () | (_,) as body, False, None) if definitions[head] == 1:
                source = original(body[0]) if body else TRUE
                if source > 0 and source != head:  # A circle of copies keeps one rule.
                    originals[head] = source
                    continue
        kept.append(rule)
    lines = [rule._replace(body=tuple(map(original, rule.body))).aspif() for rule in kept]
    return Program("\n".join(lines), {name: original(atom) for name, atom in program.atoms.items()})
