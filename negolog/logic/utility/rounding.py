"""When judging a number by the whole units on either side of it is safe.

It is unsafe where rules can forbid a stretch between two units, as `P > 100, P < 101` does. A
constraint that only sets a bound cannot: whatever it forbids reaches to a unit on one side.
"""

import re

from negolog.logic.utility.syntax import GROUND, VARIABLE, atoms, split, uses
from negolog.spec.reader import mask_strings

_ORDER = r"[<>]=?"
_SIDE = r"[\w\s'+\-*/()]*"
_COMPARISON = re.compile(rf"(?:not\s+)?{_SIDE}{_ORDER}{_SIDE}")
_SUM = re.compile(r"(?P<left>[^{}]*)#sum\s*\{(?P<terms>[^{}:;]*):[^{};]*\}(?P<right>[^{}]*)")
_FACTOR = rf"\s*-?\s*(?:{GROUND}|{VARIABLE})\s*"


def sets_a_bound(rule: str, arguments: list[str]) -> bool:
    """Whether a constraint only bounds the value of its `deal` atom with these arguments.

    >>> sets_a_bound(":- deal(p,P), deal(n,N), most(M), P * N > M.", ["p", "P"])
    True
    >>> sets_a_bound(":- #sum { F,W : deal(W,fee,F) } > 80.", ["W", "fee", "F"])
    True
    >>> sets_a_bound(":- deal(p,P), 2 * P = 201.", ["p", "P"])
    False
    """
    *place, value = arguments
    if not rule.startswith(":-") or not re.fullmatch(VARIABLE, value) or uses(rule, value) != 2:
        return False
    body = mask_strings(rule)[2:-1]
    if ":" in re.sub(r"\{[^{}]*\}", "", body):  # A conditional literal.
        return False
    tests = [part for part in split(body, ",;") if uses(part, value) and not _is_deal(part)]
    if len(tests) != 1:
        return False
    if total := _SUM.fullmatch(tests[0]):
        return uses(tests[0], value) == 2 and _bounds_a_sum(total, place, value)
    return bool(_COMPARISON.fullmatch(tests[0])) and _is_linear(tests[0], value)


def _is_deal(condition: str) -> bool:
    return "{" not in condition and [atom.name for atom in atoms(condition)] == ["deal"]


def _is_linear(comparison: str, variable: str) -> bool:
    """Whether a comparison changes at most once as its one use of a variable grows."""
    divisors = comparison.partition("/")[2]
    return not (uses(divisors, variable) or re.search(r"\*\*|\w\s*(?<!not )\(", comparison))


def _bounds_a_sum(total: re.Match[str], place: list[str], value: str) -> bool:
    weight, *tags = split(total["terms"], ",") or [""]
    linear = uses(weight, value) and re.fullmatch(rf"{_FACTOR}(?:\*{_FACTOR})*", weight)
    # Equal terms count once, so two amounts that round alike must have different tags.
    apart = all(term in tags or re.fullmatch(GROUND, term) for term in place) and "_" not in place
    left, negated = re.subn(r"^not\b", "", total["left"])
    guards = [guard for guard in (left, total["right"]) if guard.strip()]
    # A sum that is outside a range, or off one value, is past one bound or the other.
    if negated:
        ordered = not any(re.search(r"!=|<>|\bnot\b", guard) for guard in guards)
    else:
        ordered = len(guards) == 1 and not re.search(r"(?<![<>!])=", guards[0])
    return bool(linear and apart and ordered)
