"""The verdict on an offer: acceptable if it is legal, and negotiable if another is or could be."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from negolog.errors import raise_all
from negolog.language.formulas import any_of, negated
from negolog.logic.explanation import Verdict
from negolog.offers import search
from negolog.offers.missing import fewest_missing
from negolog.offers.residual import Judge, open_offer
from negolog.policy.breaking import faults_of
from negolog.policy.facts import hearing
from negolog.policy.issues import Heard, Offer
from negolog.policy.reasons import error_of

if TYPE_CHECKING:
    from negolog.offers.terms import Terms

ACCEPTABLE, NEGOTIABLE, REJECTABLE = map(Verdict, ("acceptable", "negotiable", "rejectable"))

_POWERS = (0.5, 0.25, 0.75, 1)
"""Before a full search, a requested issue is tried at these powers of its range's length."""


def classify(terms: Terms, offer: Offer, heard: Heard) -> Verdict:
    """The verdict on an offer."""
    if terms.gate.allows(offer, heard := hearing(heard)):
        return ACCEPTABLE
    return verdict_on_illegal(terms, offer, heard)


def verdict_on_illegal(terms: Terms, offer: Offer, heard: frozenset[str]) -> Verdict:
    """Negotiable if some offer is allowed, or would be with more hypotheses or approvals."""
    if has_offer(terms, heard, offer):
        return NEGOTIABLE
    if (key := (Verdict, heard)) not in terms.memo:
        is_open = terms.has_rules and terms.facts.after(heard)
        if not (is_open and fewest_missing(terms, heard, None, partial(has_offer, terms))):
            require_evaluable(terms, heard)
            is_open = False
        terms.memo[key] = NEGOTIABLE if is_open else REJECTABLE
    found: Verdict = terms.memo[key]
    return found


def missing_for(terms: Terms, offer: Offer, heard: frozenset[str]) -> tuple[str, ...]:
    """The fewest hypotheses and approvals with which an offer would be allowed; or none."""
    whole = {**terms.profile.defaults, **terms.normalised(offer)}
    is_whole = terms.issues.keys() - whole.keys() <= terms.optional
    if not (
        terms.has_rules and is_whole and terms.within_limits(whole) and terms.facts.after(heard)
    ):
        return ()
    return fewest_missing(terms, heard, whole, partial(terms.allows, offer)) or ()


def has_offer(terms: Terms, heard: frozenset[str], like: Offer | None = None) -> bool:
    """Whether any offer is allowed. Trying the best values first often spares a search."""
    if (found := terms.memo.get(heard)) is None:
        is_guessed = any(terms.allows(guess, heard) for guess in _guesses(terms, like or {}))
        found = terms.memo[heard] = is_guessed or search.some_offer(terms, heard) is not None
    return bool(found)


def _guesses(terms: Terms, like: Offer) -> Iterator[Offer]:
    """The best value of each issue, with a few values of those that the partner chooses."""
    best = {name: terms.pinned.get(name, issue.best) for name, issue in terms.issues.items()}
    requested = [issue for issue in terms.profile.requested if issue.name not in terms.pinned]
    asked = {issue.name: like[issue.name] for issue in requested if issue.name in like}
    cases = [best]
    if terms.profile.objective:  # No listed value is the best, so both ends of each list are tried.
        free = (i for i in terms.profile.issues if i.table and i.name not in terms.pinned)
        cases.insert(0, best | {issue.name: issue.corners()[-1] for issue in free})
    yield cases[0] | asked
    numbers = [issue for issue in requested if issue.curve]
    for power in _POWERS if numbers else ():
        yield cases[0] | {i.name: i.around(i.along(0) + i.width**power)[0] for i in numbers}
    yield from (case | asked for case in cases[1:])


def require_evaluable(terms: Terms, heard: frozenset[str], lookups: bool = True) -> None:
    """Raise a `SpecError` if, whatever is offered, claimed or approved, a rule cannot be evaluated.

    Without `lookups`, a lookup that finds nothing is let pass.
    """
    if not terms.has_rules or (lookups and not terms.facts.after(heard)):
        return
    gate, world = terms.gate, terms.facts.at_most(heard, terms.inputs.approvals)
    may_learn = terms.facts.unanswered(heard, terms.inputs.approvals) or terms.spec.section("goal")
    if lookups and not may_learn:
        world = terms.facts.after(heard)[0]
    run = gate.evaluated(gate.offered(next(_guesses(terms, {}))), world, in_bounds=True)
    if not (faults := faults_of(run, lookups)):
        return
    options = search.own_options(terms)
    offer = open_offer(options, [Judge(gate, world)])
    is_faulty = any_of(one.guard for one in faults_of(offer.residuals[0].run, lookups))
    if is_faulty is not True:
        from negolog.offers.smt_search import SmtSearch

        with SmtSearch(offer, options, terms.limits).solver(obeys=False) as smt:
            if smt.check(negated(is_faulty)):
                return
    first = {finding.clause.source: finding for finding in reversed(faults)}
    raise_all(error_of(finding, run, terms.spec) for finding in first.values())
