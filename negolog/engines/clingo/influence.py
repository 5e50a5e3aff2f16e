"""Which external atoms can do harm by becoming true, as far as the shape of a ground program tells.

This errs towards harm. What it clears needs no solving, and that is nearly everything.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Set

from negolog.engines.clingo.program import TRUE, Condition, GroundRule, Program


class Influence:
    """The rules of a ground program, by the atoms that they conclude and need."""

    def __init__(
        self, program: Program, externals: Collection[str], exclusive: Iterable[tuple[str, str]]
    ) -> None:
        """The externals never make both of an `exclusive` pair true, though other rules may."""
        self._program, self._rules = program, program.rules
        self._externals = dict(zip(externals, program.literals(externals), strict=True))
        self._concluding: dict[int, list[int]] = defaultdict(list)
        self._needing: dict[int, list[int]] = defaultdict(list)
        self._needs: list[int] = []
        for index, rule in enumerate(self._rules):
            needs = () if rule.weights else {atom for atom in rule.body if atom > 0}
            self._needs.append(len(needs))
            for atom in rule.head:
                self._concluding[atom].append(index)
            for atom in needs:
                self._needing[atom].append(index)
        pairs = map(program.literals, exclusive)
        harmless = {frozenset(p) for p in pairs if all(len(self._concluding[a]) == 1 for a in p)}
        self._constraints = [
            index
            for index, rule in enumerate(self._rules)
            if not (rule.head or rule.choice or frozenset(rule.body) in harmless)
        ]
        self._unstable = _before_negative_cycles(self._rules)

    def harmful(self, wanted: Iterable[Condition], false: Iterable[str] = ()) -> set[str]:
        """The externals whose becoming true may break a constraint, or lose something `wanted`.

        Some atoms stay `false`, so the rules that need them are out of play.
        """
        never = set(self._program.literals(false))
        live, waiting = self._live(never), [-literal for literal in self._program.literals(wanted)]
        waiting += [sign * atom for atom in self._unstable for sign in (1, -1)]
        waiting += [
            on for index in self._constraints if index in live for on in self._rules[index].body
        ]
        feared: set[int] = set()
        while waiting:
            if (literal := waiting.pop()) in feared:
                continue
            feared.add(literal)
            sign = 1 if literal > 0 else -1
            for index in self._concluding.get(abs(literal), ()):
                head, body, choice, *_ = self._rules[index]
                if index in live and not (choice and literal > 0):  # Nothing forces a choice.
                    waiting += [sign * on for on in body]
                    waiting += [
                        -sign * other for other in head if not choice and other != abs(literal)
                    ]
        return {
            member for member, on in self._externals.items() if on in feared and on not in never
        }

    def _live(self, never: Set[int]) -> set[int]:
        """The rules whose positive conditions can all hold."""
        needs = self._needs.copy()
        live = {index for index, count in enumerate(needs) if not count}
        waiting = [TRUE, *self._externals.values(), *(a for i in live for a in self._rules[i].head)]
        settled = set(never)
        while waiting:
            if (atom := waiting.pop()) not in settled:
                settled.add(atom)
                for index in self._needing.get(atom, ()):
                    needs[index] -= 1
                    if not needs[index]:
                        live.add(index)
                        waiting += self._rules[index].head
        return live


def _before_negative_cycles(rules: list[GroundRule]) -> set[int]:
    """The atoms that may lead to a cycle through `not`, which can act as a constraint."""
    below: dict[int, list[int]] = defaultdict(list)
    for rule in rules:
        for atom in rule.head if rule.body else ():
            below[atom] += rule.body
    uses = Counter(abs(literal) for body in below.values() for literal in body)
    ends = [atom for atom in below if not uses[atom]]
    while ends:
        for literal in below.pop(ends.pop(), ()):
            uses[abs(literal)] -= 1
            ends += [abs(literal)] * (not uses[abs(literal)])
    negative = any(on < 0 and -on in below for body in below.values() for on in body)
    return set(below) if negative else set()
