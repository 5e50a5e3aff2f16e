"""Explaining an answer where preferences can reverse an attack, or assumptions can be derived.

Which way an attack goes depends on the leaves of an argument, so arguments are listed here one by
one, up to a few for each claim.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from negolog.logic.argumentation import disputes
from negolog.logic.argumentation.closure import Growing, Proofs
from negolog.logic.argumentation.disputes import MOST_ARGUMENTS, Attack, Dispute, argument_for
from negolog.logic.argumentation.general.reasoner import GeneralReasoner, Part, closure
from negolog.logic.argumentation.system import InferenceRule, System

MOST_FOR_A_CLAIM = 8

Leaves = frozenset[str]
Key = tuple[str, Leaves]
"""An argument, by its claim and the assumptions at its leaves."""


def explain(reasoner: GeneralReasoner, sentence: str, semantics: str, skeptical: bool) -> Dispute:
    """The answer to a query, with the arguments as they stand in one extension."""
    if not reasoner.has_extension(semantics):
        return Dispute(sentence, semantics, skeptical, accepted=skeptical, has_extension=False)
    if (part := reasoner.deciding.get(sentence)) is None:
        return disputes.explain(reasoner.plain, sentence, semantics, skeptical)
    shown = (reasoner.counterexample if skeptical else reasoner.witness)(sentence, semantics)
    answer = Dispute(sentence, semantics, skeptical, accepted=(shown is None) == skeptical)
    if shown is None:
        shown = reasoner.some("preferred" if semantics == "admissible" else semantics)
    return _with_arguments(answer, part, (shown or frozenset()) & set(part.assumptions))


def _with_arguments(answer: Dispute, part: Part, extension: Leaves) -> Dispute:
    found = _Arguments(part.system, extension)
    keys = found.of(answer.sentence)
    if keys[0][1] <= extension:
        del keys[1:]
    index, attacks = {key: place for place, key in enumerate(keys)}, []
    for target in keys:  # The list grows as it is read.
        for attacker, victim, assumption, worse in found.clashes(target):
            for key in (attacker, victim):
                if key not in index and len(keys) < MOST_ARGUMENTS:
                    index[key] = len(keys)
                    keys.append(key)
            if attacker in index and victim in index:
                attacks.append(Attack(index[attacker], index[victim], assumption, worse))
    defeated = part.attacked(extension, (leaves for _, leaves in keys))
    arguments = []
    for (claim, leaves), is_defeated in zip(keys, defeated, strict=True):
        standing = "accepted" if leaves <= extension else "defeated" if is_defeated else "undecided"
        own = argument_for(claim, found.proofs(claim, leaves), part.system, standing)
        arguments.append(replace(own, assumptions=tuple(found.in_order(leaves))))
    return replace(
        answer,
        arguments=tuple(arguments),
        attacks=tuple(dict.fromkeys(attacks)),
        whole=len(keys) < MOST_ARGUMENTS and found.crowded.isdisjoint(claim for claim, _ in keys),
    )


class _Arguments:
    """Some arguments for each sentence of a part. One that the extension holds comes first."""

    def __init__(self, system: System, extension: Leaves) -> None:
        self._system = system
        self._found: dict[str, dict[Leaves, tuple[InferenceRule, Sequence[Leaves]] | None]] = (
            defaultdict(dict)
        )
        """For each claim and its leaves, the last rule and the leaves under each premise."""
        self.crowded: set[str] = set()
        """The claims that have more arguments than are listed."""
        held = Growing(system)
        held.add(sorted(extension))
        for sentence, rule in held.proofs.items():
            if rule is None:
                self._found[sentence][frozenset([sentence])] = None
            else:
                self._apply(rule)
        for assumption in system.contraries:
            self._found[assumption].setdefault(frozenset([assumption]), None)
        changed = True
        while changed:
            changed = any(list(map(self._apply, system.rules)))

    def of(self, claim: str) -> list[Key]:
        """The arguments for a claim."""
        return [(claim, leaves) for leaves in self._found[claim]]

    def in_order(self, assumptions: frozenset[str]) -> list[str]:
        """The assumptions among some sentences, in the framework's order."""
        return [name for name in self._system.contraries if name in assumptions]

    def clashes(self, argument: Key) -> Iterator[tuple[Key, Key, str, str | None]]:
        """Each attacker and target that bear on an argument, the assumption, and any worse leaf."""
        own = closure(self._system, argument[1])
        for assumption, contraries in self._system.contraries.items():
            itself = (assumption, frozenset([assumption]))
            for other in (key for contrary in contraries for key in self.of(contrary)):
                worse = self.in_order(other[1] & self._system.worse_than(assumption))
                if worse and assumption in own:
                    yield argument, other, assumption, worse[0]
                elif assumption in own:
                    yield other, argument, assumption, None
                elif worse and other[1] <= own:
                    yield itself, argument, assumption, worse[0]

    def proofs(self, claim: str, leaves: Leaves) -> Proofs:
        """A rule for each sentence of an argument."""
        proofs: Proofs = {}
        agenda = [(claim, leaves)]
        for sentence, own in agenda:
            if sentence not in proofs:
                step = self._found[sentence][own]
                proofs[sentence] = step and step[0]
                agenda += zip(step[0][1], step[1], strict=True) if step else ()
        return proofs

    def _apply(self, rule: InferenceRule) -> bool:
        """Add the arguments that end in a rule, and say whether any is new."""
        own = self._found[rule[0]]
        before, choices = len(own), [list(self._found[premise]) for premise in rule[1]]
        for chosen in islice(product(*choices), MOST_FOR_A_CLAIM**2):
            if (leaves := frozenset[str]().union(*chosen)) in own:
                continue
            if len(own) >= MOST_FOR_A_CLAIM:
                self.crowded.add(rule[0])
                break
            own[leaves] = rule, chosen
        if not self.crowded.isdisjoint(rule[1]):
            self.crowded.add(rule[0])
        return len(own) > before
