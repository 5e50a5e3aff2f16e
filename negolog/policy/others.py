"""An agent's dealings with its other partners, as its commitments see them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from negolog.engines.caching import cached_property
from negolog.inputs import Inputs
from negolog.inputs.inputs import as_term
from negolog.inputs.values import typed
from negolog.language import symbol, unquoted
from negolog.language.formulas import Condition, Rational
from negolog.lines import flattened
from negolog.policy.deals import GOAL
from negolog.policy.declarations import date_in, number_in
from negolog.policy.evaluation import Fact, Row
from negolog.policy.issues import Issue, Offer
from negolog.policy.rulebook import Rulebook
from negolog.policy.values import Value, value_of
from negolog.spec.vocabulary import columns_of

Reading = frozenset[str]
"""The partners whose standing offers lapse."""

NONE_LAPSE: Reading = frozenset()
"""The reading most likely to break a budget, so it is tried first."""


@dataclass(frozen=True, eq=False)
class Others:
    """The deals with other partners, and the offers that they may yet accept.

    Beside its terms, each has the single inputs that it was made with, where those are not the
    inputs of the deal in hand.
    """

    issues: Mapping[str, Mapping[str, Issue]] = field(default_factory=dict)
    """The agent's issues with each other partner."""
    agreed: Mapping[str, Offer] = field(default_factory=dict)
    standing: Mapping[str, Offer] = field(default_factory=dict)
    _rows: dict[str, list[Row]] = field(default_factory=dict, init=False)

    @cached_property
    def undecided(self) -> list[str]:
        """The partners that have a standing offer and no deal yet."""
        return [name for name in self.standing if name not in self.agreed]

    def facts(
        self,
        rulebook: Rulebook,
        inputs: Inputs,
        besides: str | None,
        reading: Reading | Mapping[str, Condition],
    ) -> Iterator[Fact]:
        """The `deal(Partner, Issue, Value)` facts on a reading, for all partners `besides` one."""
        for partner, offer in {**self.standing, **self.agreed}.items():
            if partner in self.agreed:
                stands = True
            elif isinstance(reading, Mapping):
                stands = reading[partner]
            else:
                stands = partner not in reading
            if stands is not False and partner != besides:
                if partner not in self._rows:
                    made = {**inputs.values, **flattened(offer)}
                    self._rows[partner] = list(self._rows_of(rulebook, partner, made))
                yield from (("deal/3", row, stands) for row in self._rows[partner])

    def _rows_of(self, rulebook: Rulebook, partner: str, offer: Offer) -> Iterator[Row]:
        """A deal stands even if its values are no longer in their domains, so none is checked."""
        issues, words = self.issues.get(partner, {}), rulebook.spec.vocabulary
        defaults = {name: one.default for name, one in issues.items() if one.default is not None}
        party = value_of(symbol(partner))
        for name, given in {**defaults, **offer}.items():
            value: Value
            issue = issues.get(name) or (rulebook.profile and rulebook.profile.line(name))
            if issue and issue.kind == "date":
                value = date_in(issue, given)
            elif issue and issue.curve:
                value, places = number_in(given), rulebook.decimals.get(symbol(issue.declared_name))
                if type(value) is not str and places:
                    value *= Rational(10) ** places
            elif name == GOAL and issue and not issue.sources:
                value = value_of(words.goal_term(str(given)))
            elif issue:
                value = value_of(symbol(str(issue.normalised(given))))
            elif name in words.inputs_of_deals:
                (column,) = columns_of(words.inputs[name].tree, rulebook.spec)
                is_listed = column.kind == "one of"
                checked = (
                    symbol(unquoted(given))
                    if is_listed
                    else typed(column._replace(values=()), given)
                )
                value = value_of(as_term(checked, (name, 1, 0), words))
            else:
                continue
            yield party, value_of(issue.term if issue else symbol(name)), value


NO_OTHERS = Others()
