"""A framework's clauses as rules of `pr`, which conclude what its grounded extension derives.

The grounded extension is the alternating fixpoint of two estimates, as the well-founded model
of a logic program is. The rules give a sentence these roles, beside those of `clauses.py`:

    accepted     it follows from assumptions that nothing possible attacks
    possible     it follows from assumptions that nothing accepted attacks
    threatened   it is an assumption with a possible contrary
    defeated     it is an assumption with an accepted contrary

Where no attack lies on a cycle, the two estimates agree and the rules are stratified. The sentences
on such a cycle go through the fixpoint in numbered stages. Either way there is one answer set.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from negolog.errors import SpecError, excerpt
from negolog.graphs import components
from negolog.language import (
    Function,
    Operation,
    Predicate,
    Term,
    Variable,
    is_ground,
    may_match,
    signature,
)
from negolog.logic.argumentation.clauses import (
    Clause,
    Grounding,
    as_role,
    declares,
    kind_of,
    sentences_of,
)
from negolog.spec import Statement
from negolog.spec.syntax import Aggregate, Comparison, Element, Not, Part, Rule

_NOW, _BEFORE = Variable("__T"), Variable("__S")


class _Cycle(NamedTuple):
    """Some signed predicates that depend on each other, through at least one attack."""

    number: int
    kinds: frozenset[object]


def unsupported(clauses: Sequence[Clause]) -> Iterator[SpecError]:
    """The statements that make a framework one whose grounded extension is no such fixpoint."""
    assumptions = defaultdict(list)
    for _, head, _ in clauses:
        if head.name == "assumption" and declares(head):
            assumptions[kind_of(head.arguments[0])].append(head.arguments[0])
    for statement, head, _ in clauses:
        if head.name == "prefer" and declares(head):
            yield statement.error(
                "rules cannot read a framework with preferences. Give the worse assumption a "
                "contrary instead."
            )
        elif any(may_match(pattern, head) for pattern in assumptions.get(kind_of(head), ())):
            yield statement.error(
                f"rules cannot read a framework that concludes an assumption, as this does "
                f"`{excerpt(str(head))}`. Conclude another sentence, and let both lead to a third."
            )


class Conclusions:
    """The translation of a flat framework. Facts of the `outside` predicates come from `pr`."""

    def __init__(self, clauses: Sequence[Clause], outside: Container[Predicate]) -> None:
        self._own, self._outside = clauses, outside
        self._inflow = list(self._from_outside())
        self._grounding = Grounding(clauses)
        self._cycles = {kind: cycle for cycle in self._attack_cycles() for kind in cycle.kinds}
        self._possible = "possible" if self._cycles else "accepted"

    def rules(self) -> Iterator[tuple[Statement, Rule]]:
        """Every rule, with the statement that it comes from. Most programs need only some."""
        yield from ((statement, statement.tree) for statement in self._grounding.context())
        for statement, head, _ in self._inflow:
            for role in dict.fromkeys(("derived", "accepted", self._possible)):
                yield statement, Rule((as_role(role, head),), (head,))
            if cycle := self._cycles.get(kind_of(head)):
                for role in ("accepted", "possible"):
                    yield statement, Rule((_staged(role, head),), (head, _stage(cycle)))
        for clause in self._own:
            yield from ((clause[0], rule) for rule in self._rules(clause))
        for cycle in dict.fromkeys(self._cycles.values()):
            yield from self._stages(cycle)

    def _rules(self, clause: Clause) -> Iterator[Rule]:
        _, head, body = clause
        first, *others = sentences_of(clause)
        cycle = self._cycles.get(kind_of(first))
        if not declares(head):
            yield from self._of_rule(head, body, cycle)
        elif others:
            yield from self._of_contrary(first, others[0], self._grounding.schema(clause).body)
        else:
            yield from self._of_assumption(first, self._grounding.schema(clause).body, cycle)

    def _of_rule(
        self, head: Function, body: Sequence[Part], cycle: _Cycle | None
    ) -> Iterator[Rule]:
        def premises(role: str, within: _Cycle | None = None) -> tuple[Part, ...]:
            return tuple(self._as(role, p, within) if isinstance(p, Function) else p for p in body)

        yield Rule((head,), premises("accepted"))
        for role in dict.fromkeys(("accepted", self._possible)):
            yield Rule((as_role(role, head),), premises(role))
            if cycle:
                yield Rule((_staged(role, head),), (*premises(role, cycle), _stage(cycle)))

    def _of_assumption(
        self, assumption: Term, conditions: tuple[Part, ...], cycle: _Cycle | None
    ) -> Iterator[Rule]:
        accepted = as_role("accepted", assumption)
        if isinstance(assumption, Function):
            yield Rule((assumption,), (*conditions, accepted))
        if self._cycles:
            undefeated = Not(as_role("defeated", assumption))
            yield Rule((as_role("possible", assumption),), (*conditions, undefeated))
        if cycle is None:
            yield Rule((accepted,), (*conditions, Not(as_role("threatened", assumption))))
            return
        yield Rule((accepted,), (*conditions, _staged("accepted", assumption)))
        for role, obstacle in (("accepted", "threatened"), ("possible", "defeated")):
            unless = Not(_staged(obstacle, assumption))
            yield Rule((_staged(role, assumption),), (*conditions, _stage(cycle), unless))

    def _of_contrary(
        self, assumption: Term, contrary: Term, conditions: tuple[Part, ...]
    ) -> Iterator[Rule]:
        for role, attacker in (("threatened", self._possible), ("defeated", "accepted")):
            yield Rule((as_role(role, assumption),), (*conditions, as_role(attacker, contrary)))
        if cycle := self._cycles.get(kind_of(assumption)):
            threat = self._as("possible", contrary, cycle)
            yield Rule((_staged("threatened", assumption),), (*conditions, threat, _stage(cycle)))
            defeat = self._as("accepted", contrary, cycle, _BEFORE)
            step = _stage(cycle, _BEFORE)
            yield Rule((_staged("defeated", assumption),), (*conditions, defeat, step))

    def _as(self, role: str, sentence: Term, cycle: _Cycle | None, stage: Term = _NOW) -> Function:
        """A sentence in a role: at a stage if it lies on the cycle, and otherwise in the end."""
        is_on_it = cycle and kind_of(sentence) in cycle.kinds
        return _staged(role, sentence, stage) if is_on_it else as_role(role, sentence)

    def _stages(self, cycle: _Cycle) -> Iterator[tuple[Statement, Rule]]:
        """The stages. Each but the first accepts a further assumption, until nothing changes."""
        clauses = [c for c in self._own if kind_of(sentences_of(c)[0]) in cycle.kinds]
        assumptions = [sentences_of(c)[0] for c in clauses if c[1].name == "assumption"]
        statement = clauses[0][0]
        if all(map(is_ground, assumptions)):
            count = len(set(assumptions))
        elif all(_keeps_to_one_case(clause, cycle) for clause in clauses):
            count = len(set(map(kind_of, assumptions)))
        else:
            total, one = Variable("__N"), [_general(a) for a in assumptions]
            elements = tuple(Element((a,), None, (as_role("assumed", a),)) for a in one)
            counted = Aggregate("#count", elements, (("=", total),))
            each = Comparison((_NOW, Operation("..", (0, total))), ("=",))
            before = Comparison((_BEFORE, Operation("-", (_NOW, 1))), ("=",))
            yield statement, Rule((_stage(cycle, _BEFORE),), (counted, each, before))
            return
        for number in range(count + 1):
            yield statement, Rule((Function(_stage(cycle).name, (number - 1, number)),))

    def _from_outside(self) -> Iterator[Clause]:
        """For each predicate from outside that the framework reads, its most general sentence."""
        read: dict[object, Clause] = {}
        for clause in self._own:
            conditions = clause[2] if declares(clause[1]) else ()
            parts = (*sentences_of(clause)[1:], *conditions)
            for sentence in (part for part in parts if isinstance(part, Function)):
                if signature(sentence) in self._outside:
                    read.setdefault(kind_of(sentence), (clause[0], _general(sentence), ()))
        return iter(read.values())

    def read_from_outside(self) -> set[object]:
        """The signed predicates whose facts the framework takes from `pr`."""
        return {kind_of(head) for _, head, _ in self._inflow}

    def _attack_cycles(self) -> Iterator[_Cycle]:
        depends: dict[object, list[object]] = {}
        attacks: dict[object, set[object]] = defaultdict(set)
        for clause in self._own:
            first, *others = map(kind_of, sentences_of(clause))
            depends.setdefault(first, []).extend(others)
            depends.update({kind: [] for kind in others if kind not in depends})
            if declares(clause[1]):
                attacks[first].update(others)
        for number, group in enumerate(components(depends)):
            kinds = frozenset(group)
            if any(not kinds.isdisjoint(attacks.get(kind, ())) for kind in kinds):
                yield _Cycle(number, kinds)


def _stage(cycle: _Cycle, before: Term = Variable("_")) -> Function:  # noqa: B008
    """The atom that says that the present stage of a cycle follows another."""
    return Function(f"__stage{cycle.number}", (before, _NOW))


def _staged(role: str, sentence: Term, stage: Term = _NOW) -> Function:
    atom = as_role(f"{role}_at", sentence)
    return atom.having((*atom.arguments, stage))


def _general(sentence: Term) -> Function:
    assert isinstance(sentence, Function)
    return sentence.having(tuple(Variable(f"X{n}") for n in range(len(sentence.arguments))))


def _keeps_to_one_case(clause: Clause, cycle: _Cycle) -> bool:
    """Whether a clause's sentences on a cycle all have the same arguments."""
    on_it: Iterable[Term] = (s for s in sentences_of(clause) if kind_of(s) in cycle.kinds)
    return len({getattr(sentence, "arguments", ()) for sentence in on_it}) == 1
