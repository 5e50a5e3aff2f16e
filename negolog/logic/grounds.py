"""The answer to "why?": the public part of the arguments behind a denial or a refusal.

Rules outside `arguments` only choose which sentences are explained. They are never quoted, and all
hard rules count alike, broken or not, so that an answer cannot be used to probe for a limit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from typing import ClassVar

from negolog.graphs import reachable
from negolog.language import (
    Function,
    Literal,
    Term,
    Variable,
    is_ground,
    may_match,
    parse_literal,
    predicate,
    replaced,
)
from negolog.limits import Limits
from negolog.logic.abduction.declarations import Declarations
from negolog.logic.argumentation.closure import Growing
from negolog.logic.argumentation.debating import Statements
from negolog.logic.argumentation.disputes import explain
from negolog.logic.argumentation.reasoner import Reasoner
from negolog.logic.argumentation.system import System, spell
from negolog.spec import Spec
from negolog.spec.outline import signed
from negolog.spec.statement import Derived
from negolog.spec.syntax import Rule, uses
from negolog.worded import Worded

Point = tuple[Function, bool]
"""An atom, and whether its holding or its failing is to be explained."""


@dataclass(frozen=True)
class Grounds(Worded):
    """An `argument`, with its assumptions and their contraries, and the rules for those."""

    topic: ClassVar[str] = "proposals"

    argument: Statements = field(default_factory=Statements)
    exceptions: Statements = field(default_factory=Statements)

    def __bool__(self) -> bool:
        return bool(self.argument)

    def wanted(self) -> list[str]:
        """The sentences that could help to defeat the argument."""
        contraries = (contrary for _, contrary in self.argument.contraries)
        return list(dict.fromkeys([*contraries, *self.exceptions.sentences()]))

    def defeating(self, facts: Set[Literal]) -> list[Literal]:
        """Some of the facts that give a contrary, with none to spare.

        If they give none by the rules that were told, it is all that could help.
        """
        contraries = {contrary for _, contrary in self.argument.contraries}

        def suffice(some: Iterable[Literal]) -> bool:
            told = self.argument + self.exceptions + Statements(tuple((f, ()) for f in some))
            return not contraries.isdisjoint(Growing(told.system()).proofs)

        chosen = [sentence for sentence in self.wanted() if sentence in facts]
        for fact in reversed(chosen) if suffice(chosen) else ():
            if suffice(fewer := [other for other in chosen if other != fact]):
                chosen = fewer
        return chosen


def against(spec: Spec, goals: Set[Literal], assumptions: Set[Literal]) -> list[Point]:
    """What may lie behind the refusal of a proposal with these goals and assumptions."""
    wanted = list(map(parse_literal, sorted(goals | assumptions)))
    points = [(atom, False) for atom in wanted]
    for rule in (s.tree for s in spec.vocabulary.knowledge if not s.tree.head):
        needs = (atom for atom, role in uses(rule) if role == "needs")
        if any(may_match(atom, one) for atom in needs for one in wanted):
            points += _conditions(rule, True, {})
    for rule in (s.tree for s in spec.vocabulary.hard if not s.tree.head):
        points += _conditions(rule, True, {})
    return points


def grounds(
    points: Iterable[Point],
    declared: Declarations,
    arguments: Callable[[Set[Literal]], System],
    heard: Set[Literal],
    limits: Limits,
) -> Grounds:
    """The grounds for some points. `arguments` gives the agent's framework with some more facts."""
    own = arguments(heard & declared.answers)
    if not own.is_plain:
        return Grounds()
    reasoner, is_public = Reasoner(own, limits), declared.is_public
    sentences = defaultdict(list)
    for sentence in filter(is_public, own.sentences):
        sentences[predicate(sentence)].append(sentence)

    # A wholly public argument comes first, so that a private one beside it changes nothing.
    public = Statements.of(own).within(is_public)
    accepted = tuple(one for one in public.assumptions if one in reasoner.bounds.certain)
    openly = Reasoner(Statements(public.rules, accepted).system(), limits)

    argument = Statements()
    for atom, holds in _behind(points, declared.spec):
        for sentence in sentences[signed(atom)]:
            is_so = (sentence in reasoner.bounds.certain) == holds
            if is_so and may_match(atom, parse_literal(sentence)):
                source = openly if sentence in openly.bounds.certain else reasoner
                argument += _argument(source, sentence)
    pairs = tuple((a, c) for a in argument.assumptions for c in own.contraries[a])
    argument = replace(argument, contraries=pairs).within(is_public)

    # A rule for an exception has an instance only where its premises could be heard.
    possible = Statements.of(arguments(declared.answers)).rules
    rules = Statements(tuple(rule for rule in possible if rule[1])).within(is_public)
    return Grounds(argument, rules.bearing_on(contrary for _, contrary in argument.contraries))


def _argument(reasoner: Reasoner, sentence: str) -> Statements:
    """The argument for an accepted sentence. For another, those that attack its arguments."""
    dispute = explain(reasoner, sentence, "grounded", skeptical=False)
    roots = {n for n, one in enumerate(dispute.arguments) if one.claim == sentence}
    shown = roots if dispute else {a.attacker for a in dispute.attacks if a.target in roots}
    rules = {spell(rule): (rule[0], tuple(rule[1])) for rule in reasoner.system.rules}
    found = Statements()
    for one in (dispute.arguments[index] for index in sorted(shown)):
        found += Statements(tuple(rules[rule.text] for rule in one.rules), one.assumptions)
    return found


def _behind(points: Iterable[Point], spec: Spec) -> list[Point]:
    """Some points, with all that written rules make them depend on, and denials of what fails."""
    concluding = defaultdict(list)
    for statement in (*spec.vocabulary.knowledge, *spec.vocabulary.hard):
        for head, role in () if isinstance(statement, Derived) else uses(statement.tree):
            if role == "concludes":
                concluding[signed(head)].append((head, statement.tree))

    def step(point: Point) -> Iterator[Point]:
        atom, holds = point
        if not holds:
            yield atom.negated(), True
        for head, rule in concluding[signed(atom)]:
            if may_match(head, atom):
                pairs = zip(head.arguments, atom.arguments, strict=True)
                values = {v: t for v, t in pairs if isinstance(v, Variable) and _is_value(t)}
                yield from _conditions(rule, holds, values)

    return sorted(reachable(points, step), key=lambda point: (str(point[0]), point[1]))


def _is_value(term: Term) -> bool:
    """Whether a term may be passed on to a rule's conditions. A nested one could grow for ever."""
    return is_ground(term) and not getattr(term, "arguments", ())


def _conditions(rule: Rule, holds: bool, values: dict[Variable, Term]) -> Iterator[Point]:
    def value(term: Term) -> Term:
        return values.get(term, term) if isinstance(term, Variable) else term

    for atom, role in uses(rule):
        if role != "concludes":
            instance = atom.having(tuple(replaced(term, value) for term in atom.arguments))
            yield instance, holds == (role == "needs")
