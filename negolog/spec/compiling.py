"""Rules as text for the grounder, with exact arithmetic.

clingo's integers wrap around silently, so each sum, difference, product and power becomes a checked
call to `engines/clingo/arithmetic.py`. Only arithmetic that clingo has to solve for a variable is
left as it is. `exact.py` rewrites the rules that may meet anything but a 32-bit integer and, once
an integer has overflowed, all that calculate.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from negolog.engines.caching import cached_property
from negolog.engines.clingo.grounding import Overflow, RuleText, aspif_of
from negolog.engines.clingo.program import Program
from negolog.graphs import on_cycles
from negolog.language import (
    Function,
    Operation,
    Predicate,
    Term,
    Variable,
    may_match,
    replaced,
    signature,
    subterms,
)
from negolog.language.arithmetic import TOO_LARGE
from negolog.limits import Limits
from negolog.spec.binding import conditions_of, global_names, names, steps
from negolog.spec.marks import Marking
from negolog.spec.statement import Statement
from negolog.spec.syntax import (
    Aggregate,
    Element,
    Not,
    Part,
    Rule,
    positive,
    rewritten,
    terms_of,
    uses,
)
from negolog.spec.types import Typing

_GROWING = ("+", "-", "*", "**")


class Compilation:
    """Some rules, ready to be grounded with any facts of the same types as those `given`."""

    def __init__(
        self, rules: Iterable[tuple[Statement, Rule]], given: Iterable[Function] = ()
    ) -> None:
        self._rules, self._given = list(rules), list(given)
        self._sources = self._compiled(overflows=False)

    @cached_property
    def recursive(self) -> set[int]:
        """The places of the rules that may rest on their own conclusions."""
        return _recursive([rule for _, rule in self._rules])

    @cached_property
    def typing(self) -> Typing:
        """The types that reach each argument."""
        facts = (Rule((fact,)) for fact in self._given)
        return Typing([*facts, *(rule for _, rule in self._rules)], {})

    def ground(self, ours: str, path: str, limits: Limits) -> Program:
        """The ground program, with the extra ASP text `ours`."""
        return Program.from_aspif(self.aspif(ours, path, limits))

    def aspif(self, ours: str, path: str, limits: Limits) -> str:
        """The text of the ground program. An overflow is retried exactly."""
        try:
            return aspif_of(self._sources, ours, path, limits)
        except Overflow:
            self._sources = self._compiled(overflows=True)
        try:
            return aspif_of(self._sources, ours, path, limits)
        except Overflow as overflow:
            raise overflow.origin.error(TOO_LARGE) from None

    def _compiled(self, overflows: bool) -> list[RuleText]:
        trees = [rule for _, rule in self._rules]
        marking = Marking(trees, self._given, overflows)
        sources = []
        for key, (statement, rule) in enumerate(self._rules):
            if not marking.of_rule(rule):
                sources.append(_source(statement, rule))
                continue
            from negolog.spec.exact import Exact

            exact = Exact(statement, rule, marking, key, self)
            for one in (exact.rule, *exact.helpers):
                text = one if isinstance(one, str) else _source(statement, one).text
                sources.append(RuleText(text, statement, calculates=True))
        return sources


def _source(statement: Statement, rule: Rule) -> RuleText:
    if rule.plain:
        return RuleText(str(rule), statement)
    checked = _checked(rule, Function("", (statement.line, statement.column)))
    return RuleText(str(checked), statement, calculates=checked != rule)


def _recursive(rules: Sequence[Rule]) -> set[int]:
    heads: dict[Predicate, list[tuple[int, Function]]] = defaultdict(list)
    used = {n: list(uses(rule)) for n, rule in enumerate(rules) if rule.head and rule.body}
    for n, atoms in used.items():
        for head in (atom for atom, role in atoms if role == "concludes"):
            heads[signature(head)].append((n, head))
    behind = {
        n: {
            earlier
            for atom, role in atoms
            if role != "concludes"
            for earlier, head in heads[signature(atom)]
            if may_match(atom, head)
        }
        for n, atoms in used.items()
    }
    return on_cycles(behind)


def _checked(rule: Rule, place: Term) -> Rule:
    solved, sums = set(_solved(rule)), count()
    shared = global_names(rule)

    def calculation(term: Term) -> Term:
        if not (isinstance(term, Operation) and term.operator in _GROWING and term.arguments[1:]):
            return term
        call = Function("@calculate", (place, term.operator, *term.arguments))
        return term if (term.at, term.operator) in solved else call

    def weighed(part: Part) -> Part:
        if isinstance(part, Not):
            return Not(weighed(part.literal))
        if not (isinstance(part, Aggregate) and part.function.startswith("#sum")):
            return part
        outer = sorted(names(*terms_of(*part.elements)) & shared)
        instance = Function("", (next(sums), *map(Variable, outer)))

        def element(one: Element) -> Element:
            weight, rest = one.terms[:1], one.terms[1:]
            calls = [Function("@weigh", (place, instance, w, Function("", rest))) for w in weight]
            return Element((*calls, *rest), one.literal, one.conditions)

        return Aggregate(part.function, tuple(map(element, part.elements)), part.guards)

    head, body, *_ = rewritten(rule, lambda term: replaced(term, calculation))
    return Rule(tuple(map(weighed, head)), tuple(map(weighed, body)), rule.label)


def _solved(rule: Rule) -> Iterator[tuple[int, str]]:
    """The place and operator of each operation that has a variable with no value yet."""
    shared = global_names(rule)
    found = list(steps(rule.body, shared))
    for side in (rule.head, rule.body):
        for part in map(positive, side):
            inner = part.elements if isinstance(part, Aggregate) else (part,)
            for element in (one for one in inner if isinstance(one, Element)):
                binds = side is rule.body and isinstance(part, Aggregate)
                found += steps(conditions_of(element, binds), shared, shared)
    for step in (step for step in found if step.solved):
        for term in subterms(*terms_of(*step.conditions)):
            if isinstance(term, Operation) and not names(term) <= step.bound:
                yield term.at, term.operator
