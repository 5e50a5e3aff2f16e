"""What a set of assumptions derives, kept up to date while the set grows or shrinks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import Self

from negolog.logic.argumentation.system import InferenceRule, System

Proofs = dict[str, InferenceRule | None]
"""The rule that first derived each sentence, in the order of derivation. None for an assumption."""

_Pending = tuple[InferenceRule, Iterator[str]]
"""A rule, and the part of its body that has not been looked at."""


class Growing:
    """The consequences of assumptions that are added over time, starting from none."""

    def __init__(self, system: System) -> None:
        self.proofs: Proofs = {}
        self._waiting: defaultdict[str, list[_Pending]] = defaultdict(list)
        self._unstarted = system.rules_starting
        _fire(_pending(self._unstarted.get(None, ())), self.proofs, self._waiting, self._unstarted)

    def add(self, assumptions: Iterable[str]) -> list[str]:
        """Add assumptions, and return the sentences that are new."""
        new = [name for name in assumptions if name not in self.proofs]
        self.proofs.update(dict.fromkeys(new))
        woken = _pending(rule for name in new for rule in self._unstarted.get(name, ()))
        woken += [pending for name in new for pending in self._waiting.pop(name, ())]
        return new + [rule[0] for rule in _fire(woken, self.proofs, self._waiting, self._unstarted)]


class Shrinking:
    """The consequences of assumptions that are removed over time, starting from all."""

    def __init__(self, system: System) -> None:
        everything = Growing(system)
        everything.add(system.contraries)
        self.proofs = everything.proofs
        self._system = system
        self._users: defaultdict[str, list[InferenceRule]] = defaultdict(list)
        self._note(filter(None, self.proofs.values()))

    def remove(self, assumptions: Iterable[str]) -> list[str]:
        """Remove assumptions, and return the sentences that are lost.

        Only sentences whose proof used one are derived anew, so a cycle cannot keep itself alive.
        """
        proofs = self.proofs
        doubted = [name for name in dict.fromkeys(assumptions) if name in proofs]
        for name in doubted:
            del proofs[name]
        for sentence in doubted:
            for rule in self._users.get(sentence, ()):
                if proofs.get(rule[0]) is rule:
                    del proofs[rule[0]]
                    doubted.append(rule[0])
        if doubted:
            rules_for = self._system.rules_for
            agenda = _pending(rule for head in doubted for rule in rules_for.get(head, ()))
            self._note(_fire(agenda, proofs, defaultdict(list), {}))
        return [sentence for sentence in doubted if sentence not in proofs]

    def copy(self) -> Self:
        """An independent copy. `_users` is shared, since extra rules in it do no harm."""
        twin = copy(self)
        twin.proofs = dict(self.proofs)
        return twin

    def _note(self, used: Iterable[InferenceRule]) -> None:
        for rule in used:
            for premise in rule[1]:
                self._users[premise].append(rule)


def _pending(rules: Iterable[InferenceRule]) -> list[_Pending]:
    return [(rule, iter(rule[1])) for rule in rules]


def _fire(
    agenda: list[_Pending],
    proofs: Proofs,
    waiting: defaultdict[str, list[_Pending]],
    unstarted: Mapping[str | None, list[InferenceRule]],
) -> list[InferenceRule]:
    """Apply rules until none is left, and return those that derived something.

    A rule waits on the first premise that it lacks and goes on from there, so the cost is linear.
    An `unstarted` rule is not looked at until its first premise is derived, which most never are.
    """
    fired = []
    for pending in agenda:
        rule, premises = pending
        if rule[0] not in proofs:
            for premise in premises:
                if premise not in proofs:
                    waiting[premise].append(pending)
                    break
            else:
                proofs[rule[0]] = rule
                fired.append(rule)
                agenda += waiting.pop(rule[0], ())
                for started in unstarted.get(rule[0], ()):
                    if started[0] not in proofs:
                        agenda.append((started, iter(started[1])))
    return fired
