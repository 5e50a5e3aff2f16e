"""When judging a number by the whole units on either side of it is safe.

It is unsafe where rules can forbid a stretch between two units, as `P > 100, P < 101` does. A
constraint that only sets a bound cannot: whatever it forbids reaches to a unit on one side.
"""

from negolog.logic.utility.deals import occurrences
from negolog.spec.syntax import (
    ORDERS,
    Aggregate,
    Comparison,
    Element,
    Not,
    Rule,
    positive,
    terms_of,
)
from negolog.terms import Function, Operation, Pool, Term, Variable, is_ground, subterms, variables


def sets_a_bound(rule: Rule, atom: Function) -> bool:
    """Whether a constraint only bounds the value of one of its `deal` atoms.

    `P * N > M` and `#sum { F,W : deal(W,fee,F) } > 80` do, and `2 * P = 201` does not.
    """
    *place, value = atom.arguments
    if rule.head or not isinstance(value, Variable) or occurrences(rule, value) != 2:
        return False
    if any(isinstance(part, Element) for part in rule.body):
        return False
    match [p for p in rule.body if value in variables(*terms_of(p)) and positive(p) != atom]:
        case [Aggregate("#sum", (element,)) as total]:
            one_side = len(total.guards) == 1 and total.guards[0][0] in ORDERS
            return one_side and _bounds_a_sum(element, place, value)
        case [Not(Aggregate("#sum", (element,)) as total)]:
            # A sum that is outside a range, or off one value, is past one bound or the other.
            ordered = all(sign != "!=" for sign, _ in total.guards)
            return ordered and _bounds_a_sum(element, place, value)
        case [Comparison(sides, (sign,)) | Not(Comparison(sides, (sign,)))]:
            return sign in ORDERS and all(_is_linear(side, value, "+-*/") for side in sides)
    return False


def _is_linear(term: Term, value: Variable, operators: str) -> bool:
    """Whether a term only rises or only falls as its one use of a variable grows."""
    for part in subterms(term):
        if isinstance(part, Pool) or (isinstance(part, Function) and part.arguments):
            return False
        if isinstance(part, Operation):
            divides = part.operator == "/" and value in variables(part.arguments[1])
            if part.operator not in list(operators) or divides:
                return False
    return True


def _bounds_a_sum(element: Element, place: list[Term], value: Variable) -> bool:
    weight, *tags = element.terms or (0,)
    within = variables(*terms_of(element)).count(value) == 2 and value in variables(weight)
    # Equal terms count once, so two amounts that round alike must have different tags.
    apart = all(term in tags or is_ground(term) for term in place) and Variable("_") not in place
    sums = any(
        isinstance(t, Operation) and t.operator == "-" and t.arguments[1:] for t in subterms(weight)
    )
    return within and apart and not sums and _is_linear(weight, value, "*-")
