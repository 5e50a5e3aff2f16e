"""The rules that judge one number alone, such as the floor of one line of a long quote.

Asking the gate about each line in turn would cost the square of their number.
"""

from collections import defaultdict
from collections.abc import Collection

from negolog.language.formulas import Condition, any_of
from negolog.offers.line_search import Slice
from negolog.offers.options import Spread
from negolog.offers.residual import open_offer
from negolog.offers.terms import Terms
from negolog.policy.issues import Heard, Offer, Value


def rules_alone(
    terms: Terms, fixed: Offer, free: Collection[str], heard: Heard
) -> dict[str, Slice]:
    """For some of the `free` numbers, a test that a legal offer with the `fixed` values passes."""
    options: dict[str, list[Value]] = {name: [value] for name, value in fixed.items()}
    for issue in map(terms.issues.__getitem__, free):
        options[issue.name] = Spread([issue.low, issue.high], issue)
    offer = open_offer(options, terms.judges(heard))
    if rules_alone not in offer.memo:
        guards: dict[str, list[Condition]] = defaultdict(list)
        for residual in (own for own in offer.residuals if own.is_settled):
            for finding in residual.run.findings:
                match list(residual.reads.get(finding.guard, ())):
                    case [name] if name in offer.numbers:
                        guards[name].append(finding.guard)
        offer.memo[rules_alone] = {
            name: Slice(any_of(own), [], offer.numbers[name]) for name, own in guards.items()
        }
    found: dict[str, Slice] = offer.memo[rules_alone]
    return found
