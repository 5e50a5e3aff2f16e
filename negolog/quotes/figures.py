"""The values of the figures that the rules conclude for an offer, legal or not."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from negolog.language import parse_term, unquoted
from negolog.language.exact import as_decimal
from negolog.policy.evaluation import NOTHING, Evaluation, with_totals_listed
from negolog.policy.facts import World
from negolog.policy.gate import Gate
from negolog.policy.issues import Offer
from negolog.policy.values import KNOWN_NUMBERS, Value, is_date, shown

_MOST_PLACES = 4


def figures(gate: Gate, offer: Offer, claims: Iterable[str], wanted: dict[str, int]) -> Any:
    """The value of each wanted figure of one argument, and the values by line of each of two.

    A figure without exactly one value is left out. No bound is applied, since a figure that went
    missing beyond a bound would show where it lies.
    """
    if not wanted:
        return {}
    heard = frozenset(m for m in gate.facts.admitted(frozenset(claims)) if m[0] != "_")
    run = _evaluated(gate, offer, (*gate.facts.after(heard), gate.facts.initial_world())[0])
    found: dict[str, Any] = {}
    for name, arity in wanted.items():
        rows = [row for row, guard in run.relations.get(f"{name}/{arity}", NOTHING).items()]
        if any(run.relations[f"{name}/{arity}"][row] is not True for row in rows):
            continue
        if arity == 1 and len(rows) == 1:
            found[name] = plain(rows[0][0])
        elif arity == 2 and len(dict(rows)) == len(rows):
            found[name] = {str(plain(key)): plain(value) for key, value in rows}
    return found


def _evaluated(gate: Gate, offer: Offer, world: World) -> Evaluation:
    stages = gate.rulebook.stages(world.heard)

    def evaluate(lists_totals: bool) -> Evaluation:
        run = gate.before_offer(world, stages, lists_totals).continued()
        if offer and gate.bounds:
            run.include(gate.offered(offer))
            gate.bounds.first.run(run)
            stages.offer.run(run)
        return run

    return with_totals_listed(evaluate, gate.rulebook.spec.path)


def plain(value: Value) -> Any:
    """A value of the rules as a date, a text or a number, which is a decimal if it is short."""
    if type(value) in KNOWN_NUMBERS:
        digits = as_decimal(value)
        is_short = digits is not None and int(digits.as_tuple().exponent) >= -_MOST_PLACES
        return digits if is_short else value
    return date.fromordinal(value[1]) if is_date(value) else unquoted(parse_term(shown(value)))
