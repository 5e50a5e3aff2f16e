"""What each `/` and `**` of a rule means, which depends on the types of its operands."""

from collections.abc import Callable, Container, Sequence
from decimal import Decimal
from typing import Any, TypeGuard

from negolog.language import Operation, Term, replaced, subterms
from negolog.language.arithmetic import OF_DECIMALS
from negolog.policy.fixed import FixedValues
from negolog.policy.values import SHARE
from negolog.spec import Statement
from negolog.spec.binding import names
from negolog.spec.syntax import Aggregate, Element, Not, Part, Rule, terms_of, with_terms
from negolog.spec.types import DECIMAL, WHOLE, Scope, Typing, kinds, type_of


class Divisions:
    """Settles the divisions of some rules. Only `strict` ones may not lose a share."""

    def __init__(
        self,
        statements: Sequence[Statement],
        inputs: Container[str],
        typing: Callable[[], Typing],
        strict: bool,
    ) -> None:
        self._fixed = FixedValues(statements, inputs)
        self._typing, self._strict = typing, strict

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
                    f"`{term}.0` to divide exactly or, to count hundreds, take the 100 out: "
                    "`1 + (K - K \\ 100) / 100`.",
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
        is_by_hundreds = isinstance(divisor, int) and divisor % 100 == 0
        is_fixed = names(division) <= self._fixed.variables(rule)
        return is_fixed and (is_by_hundreds or is_operand)


def _is_markup(division: Operation) -> bool:
    """Whether a division adds a percentage to the whole, or takes one off: `(100 + X) / 100`."""
    dividend, divisor = division.arguments
    if isinstance(dividend, int):  # Constants have been added up.
        return divisor == 100 and 100 < dividend < 200
    numbers = _numbers_added(dividend)
    rounds_up = sum(numbers) == 99  # As in `(K + 100 - 1) / 100`.
    return divisor == 100 and 100 in numbers and not rounds_up


def _numbers_added(term: Term) -> list[int]:
    """The whole numbers in a sum, with their signs."""
    match term:
        case Operation("+", (left, right)):
            return _numbers_added(left) + _numbers_added(right)
        case Operation("-", (left, right)):
            return _numbers_added(left) + [-number for number in _numbers_added(right)]
    return [term] if isinstance(term, int) else []


def _subterms(rule: Rule) -> list[Term]:
    return list(subterms(*terms_of(*rule.head, *rule.body)))


def _operands(term: Term) -> list[Operation]:
    """The operations that another calculates with."""
    parts = term.arguments if isinstance(term, Operation) and term.operator != ".." else ()
    return [part for part in parts if isinstance(part, Operation)]


def _depends_on_types(term: Term) -> TypeGuard[Operation]:
    """Whether a term is an operation that means one thing on whole numbers, and another if not."""
    return isinstance(term, Operation) and term.operator in OF_DECIMALS
