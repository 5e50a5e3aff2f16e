"""What each `/` and `**` of a rule means, which depends on the types of its operands."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, TypeGuard

from negolog.engines.caching import cached_property
from negolog.language import Operation, Term, replaced, subterms
from negolog.language.arithmetic import OF_DECIMALS
from negolog.policy.values import SHARE
from negolog.spec import Statement
from negolog.spec.binding import names
from negolog.spec.outline import Outline, signed
from negolog.spec.syntax import Aggregate, Element, Not, Part, Rule, terms_of, uses, with_terms
from negolog.spec.types import DECIMAL, WHOLE, Scope, Typing, kinds, type_of

Place = tuple[str, int]
"""The signed name of a predicate, and the number of one of its arguments."""


class Divisions:
    """Settles the divisions of some rules. Only `strict` ones may not lose a share."""

    def __init__(
        self, statements: Sequence[Statement], typing: Callable[[], Typing], strict: bool
    ) -> None:
        self._statements, self._typing, self._strict = statements, typing, strict

    def settled(self, statement: Statement) -> Rule:
        """A rule in which each `/` and `**` says whether it is on whole numbers."""
        rule: Rule = statement.tree
        if rule.plain or not any(map(_depends_on_types, _subterms(rule))):
            return rule
        typing = self._typing()

        def settled(part: Part, scope: Scope, counted: bool = False) -> Any:
            def each(term: Term) -> Term:
                return replaced(term, lambda inner: self._operation(inner, scope, statement))

            match part:
                case Not(inner):
                    return Not(settled(inner, scope))
                case Aggregate(function, elements, guards, at):
                    own = tuple(settled(e, scope, part not in rule.head) for e in elements)
                    return Aggregate(function, own, tuple((s, each(t)) for s, t in guards), at)
                case Element():
                    scope = typing.within(part, scope, counted)
            return with_terms(part, each)

        scope = typing.scope(rule.body)
        head, body = (tuple(settled(part, scope) for part in side) for side in rule[:2])
        return Rule(head, body, rule.label)

    def _operation(self, term: Term, scope: Scope, statement: Statement) -> Term:
        if not _depends_on_types(term):
            return term
        dividend, divisor = term.arguments
        first, second = (kinds(type_of(operand, scope)) for operand in term.arguments)
        if DECIMAL not in first | second:
            if not self._strict or term.operator != "/":
                return term
            if _is_markup(term):
                raise statement.error(
                    f"`{term}` divides whole numbers, and so drops the percentage. Write "
                    f"`{term}.0` to divide exactly.",
                    term.at,
                )
            is_share = self._is_share(term, statement.tree)
            return Operation(SHARE, term.arguments, term.at) if is_share else term
        if term.operator == "/" and WHOLE in first & second:
            exact = Operation("/", (Operation("*", (dividend, Decimal("1.0"))), divisor))
            raise statement.error(
                f"`{term}` may get whole numbers, whose remainder it drops, or a decimal, which it "
                f"divides exactly. Write `{exact}` to divide exactly, or keep whole numbers and "
                "decimals in different predicates.",
                term.at,
            )
        return Operation(OF_DECIMALS[term.operator], term.arguments, term.at)

    def _is_share(self, division: Operation, rule: Rule) -> bool:
        """Whether a division of what no offer changes is by hundreds, or is calculated with."""
        dividend, divisor = division.arguments
        if getattr(dividend, "operator", "") == "*":  # This rounds an amount, and is no share.
            return False
        operands = (part for term in _subterms(rule) for part in _operands(term))
        is_operand = any(part.operator == "/" and part.at == division.at for part in operands)
        is_operand &= not isinstance(dividend, Operation)  # `(K + 9) / 10` counts lots.
        is_fixed = names(division) <= _fixed(rule, self._offered)
        return is_fixed and (_is_hundreds(divisor) or is_operand)

    @cached_property
    def _offered(self) -> set[Place]:
        """The places whose values may be worked out from the offer, or from a choice."""
        outline = Outline(self._statements)
        open_names = {"deal", *outline.undecided}
        rules = [statement.tree for statement in self._statements if not statement.tree.plain]
        atoms = (use.atom for rule in rules for use in uses(rule) if signed(use.atom) in open_names)
        found = {(signed(atom), at) for atom in atoms for at in range(len(atom.arguments))}
        following, changed = outline.following(open_names), True
        while changed:
            before = len(found)
            for rule in rules:
                fixed = _fixed(rule, found)
                for atom in (atom for atom, role in uses(rule) if role == "concludes"):
                    if signed(atom) in following:
                        terms = enumerate(atom.arguments)
                        found.update((signed(atom), at) for at, t in terms if names(t) - fixed)
            changed = len(found) > before
        return found


def _is_hundreds(term: Term) -> bool:
    return isinstance(term, int) and term != 0 and term % 100 == 0


def _is_markup(division: Operation) -> bool:
    """Whether a division adds a percentage to the whole, or takes one off: `(100 + X) / 100`."""
    dividend, divisor = division.arguments
    return _is_hundreds(divisor) and bool(names(dividend)) and _constant(dividend) == divisor


def _constant(term: Term) -> int:
    """What the whole numbers of a sum come to, which is 99 for `K + 100 - 1`."""
    match term:
        case Operation("+", (left, right)):
            return _constant(left) + _constant(right)
        case Operation("-", (left, right)):
            return _constant(left) - _constant(right)
    return term if isinstance(term, int) else 0


def _fixed(rule: Rule, offered: set[Place]) -> set[str]:
    """The variables that take their values from tables, inputs and constants."""
    fixed, varying = set[str](), set[str]()
    for atom in (atom for atom, role in uses(rule) if role == "needs"):
        for at, term in enumerate(atom.arguments):
            (varying if (signed(atom), at) in offered else fixed).update(names(term))
    return fixed - varying


def _subterms(rule: Rule) -> list[Term]:
    return list(subterms(*terms_of(*rule.head, *rule.body)))


def _operands(term: Term) -> list[Operation]:
    """The operations that another calculates with."""
    parts = term.arguments if isinstance(term, Operation) and term.operator != ".." else ()
    return [part for part in parts if isinstance(part, Operation)]


def _depends_on_types(term: Term) -> TypeGuard[Operation]:
    """Whether a term is an operation that means one thing on whole numbers, and another if not."""
    return isinstance(term, Operation) and term.operator in OF_DECIMALS
