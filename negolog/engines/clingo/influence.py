"""A static analysis of which external atoms could rule out a model by becoming true.

It looks only at the dependencies in a ground program, and over-approximates. An atom that it finds
harmless needs no solve, and nearly all are found so.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Set

from negolog.engines.clingo.program import TRUE, Condition, Program
from negolog.engines.collector import collector_paused
from negolog.graphs import reachable


class Influence:
    """The rules of a ground program, indexed by their heads and their positive conditions."""

    @collector_paused()
    def __init__(
        self, program: Program, externals: Collection[str], exclusive: Iterable[tuple[str, str]]
    ) -> None:
        """The externals never make both of an `exclusive` pair true, though other rules may."""
        self._program, self._rules = program, program.rules
        self._externals = dict(zip(externals, program.literals(externals), strict=True))
        concluding, needing = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
        counts, unconditional, constraints, negated = (list[int]() for _ in range(4))
        for index, (head, body, choice, weights, _) in enumerate(self._rules):
            count = 0
            for literal in body:
                if literal < 0 and head:
                    negated.append(-literal)
                elif literal > 0 and not weights:
                    needing[literal].append(index)
                    count += 1
            counts.append(count)
            for atom in head:
                concluding[atom].append(index)
            if not count:
                unconditional += head
            if not (head or choice):
                constraints.append(index)
        self._concluding, self._needing, self._counts = concluding, needing, counts
        self._sources = needing.keys() & {TRUE, *self._externals.values(), *unconditional}
        pairs = map(program.literals, exclusive)
        harmless = {frozenset(p) for p in pairs if all(len(concluding[a]) == 1 for a in p)}
        self._constraints = [
            index for index in constraints if frozenset(self._rules[index].body) not in harmless
        ]
        self._unstable = self._below_negative_cycles(negated)

    def harmful(self, wanted: Iterable[Condition], false: Iterable[str] = ()) -> set[str]:
        """The externals whose becoming true may break a constraint, or lose something `wanted`.

        The atoms in `false` stay false, so the rules that need them are ignored.
        """
        never = set(self._program.literals(false))
        unmet, waiting = self._unmet(never), [-on for on in self._program.literals(wanted)]
        waiting += [sign * atom for atom in self._unstable for sign in (1, -1)]
        waiting += [
            on for index in self._constraints if not unmet[index] for on in self._rules[index].body
        ]
        feared: set[int] = set()
        while waiting:
            if (literal := waiting.pop()) in feared:
                continue
            feared.add(literal)
            sign = 1 if literal > 0 else -1
            for index in self._concluding.get(abs(literal), ()):
                head, body, choice, _, _ = self._rules[index]
                if not unmet[index] and not (choice and literal > 0):  # Nothing forces a choice.
                    waiting += [sign * on for on in body]
                    if not choice and len(head) > 1:
                        waiting += [-sign * other for other in head if other != abs(literal)]
        return {
            member for member, on in self._externals.items() if on in feared and on not in never
        }

    def _unmet(self, never: Set[int]) -> list[int]:
        """For each rule, how many of its positive conditions cannot be derived."""
        unmet, waiting, settled = self._counts.copy(), list(self._sources - never), set(never)
        while waiting:
            if (atom := waiting.pop()) not in settled:
                settled.add(atom)
                for index in self._needing.get(atom, ()):
                    unmet[index] -= 1
                    if not unmet[index]:
                        waiting += self._rules[index].head
        return unmet

    def _below_negative_cycles(self, negated: Iterable[int]) -> set[int]:
        """The atoms that may feed a cycle through `not`, which can act as a constraint.

        Such a cycle holds one of the `negated` atoms, so only what those depend on is searched.
        """

        def conditions(atom: int) -> Iterator[int]:
            for index in self._concluding.get(atom, ()):
                yield from self._rules[index].body

        atoms = reachable(negated, lambda atom: map(abs, conditions(atom)))
        below = {atom: body for atom in atoms if (body := list(conditions(atom)))}
        uses = Counter(abs(literal) for body in below.values() for literal in body)
        ends = [atom for atom in below if not uses[atom]]
        while ends:
            for literal in below.pop(ends.pop(), ()):
                uses[abs(literal)] -= 1
                if not uses[abs(literal)]:
                    ends.append(abs(literal))
        negative = any(on < 0 and -on in below for body in below.values() for on in body)
        return set(below) if negative else set()
