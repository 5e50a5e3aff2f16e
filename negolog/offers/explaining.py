"""The verdict on an offer, and the limits and rules behind it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from negolog.engines.caching import later, with_later
from negolog.errors import NegologError, excerpt
from negolog.language.exact import as_decimal
from negolog.language.formulas import any_of, negated
from negolog.lines import nested
from negolog.logic.explanation import Explanation, Reason
from negolog.logic.justification import Justification, cited
from negolog.offers.residual import open_offer
from negolog.offers.search import own_options, problem_of
from negolog.offers.verdicts import (
    ACCEPTABLE,
    has_offer,
    missing_for,
    require_evaluable,
    verdict_on_illegal,
)
from negolog.policy.breaking import findings, reasons
from negolog.policy.declarations import BOUNDS, SCORE
from negolog.policy.evaluation import Finding
from negolog.policy.facts import hearing
from negolog.policy.issues import Heard, Offer, Value
from negolog.policy.values import KNOWN_NUMBERS, is_date, shown
from negolog.quotes.reasons import public_reasons
from negolog.spec import Statement
from negolog.spec.vocabulary import DEALS
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.offers.terms import Terms

Kind = Literal["unknown", "domain", "absent", "limit", "reservation", "rule", "support"]


@dataclass(frozen=True)
class Breach(Worded):
    """One thing that is wrong with an offer."""

    topic: ClassVar[str] = "offers"

    kind: Kind
    issue: str | None = None
    value: Value = None
    bound: Value = None
    """The limit or reservation value that is missed, the issue's domain, or the known issues."""
    reason: Reason | None = None


@with_later("missing", "counter", "changed", "breakdown")
@dataclass(frozen=True)
class OfferExplanation(Explanation):
    """Why an agent allows an offer or not.

    `missing` has the fewest hypotheses and approvals that would make these very terms acceptable.
    It and `counter` take a search, which runs when they are first read.
    """

    topic: ClassVar[str] = "offers"

    breaches: tuple[Breach, ...] = ()
    score: float | None = None
    """None if the offer has an unknown issue or value, or the agent has an objective."""
    breakdown: dict[str, float] = field(default_factory=dict)
    changed: tuple[str, ...] = ()
    """The issues that `counter` changes."""
    public: tuple[str, ...] = ()
    """The `reasons` texts of the broken rules. The partner may be told these and nothing else."""
    on_goals: Explanation | None = None
    """The explanation for the offer's goals and assumptions, if it has any."""
    objective: str | None = None
    value: Decimal | Fraction | None = None
    """The exact value of the `objective`, if the offer has one."""


def explain(terms: Terms, offer: Offer, heard: Heard) -> OfferExplanation:
    """The verdict, the limits and rules that the offer breaks, and the nearest legal offer."""
    heard, offer = hearing(heard), terms.normalised(offer)
    found = breaches(terms, offer, heard)
    verdict = verdict_on_illegal(terms, offer, heard) if found else ACCEPTABLE
    grounds = [Justification(b.issue or "", b.kind, b.reason, about=b) for b in found]
    if found and terms.facts.after(heard) and not has_offer(terms, heard):
        grounds += cited(Reason.citing(rule, "no deal") for rule in _obstacles(terms, heard))
    counter = cache(partial(terms.nearest, offer, heard)) if found else type(None)

    def changed() -> tuple[str, ...]:
        other = counter() or offer
        return tuple(name for name in {**offer, **other} if offer.get(name) != other.get(name))

    is_scored = not any(breach.kind in ("unknown", "domain") for breach in found)
    claim = ", ".join(f"{name} = {value}" for name, value in offer.items())
    tree = Justification(claim, verdict.kind, None, tuple(grounds))
    return OfferExplanation(
        verdict,
        tree.reasons,
        later(partial(missing_for, terms, offer, heard)) if found else (),
        later(lambda: nested(counter())),
        tree,
        tree.records(Breach),
        changed=later(changed),
        public=public_reasons(terms.gate, tree.reasons, offer, terms.facts.after(heard)),
        **(_worth(terms, offer, heard) if is_scored else {}),
    )


def _worth(terms: Terms, offer: Offer, heard: Heard) -> dict[str, Any]:
    """The fields of an explanation that say what an offer is worth."""
    if not (objective := terms.profile.objective):
        breakdown = later(partial(terms.profile.breakdown, offer))
        return {"score": terms.score(offer), "breakdown": breakdown}
    try:
        return {"objective": objective.name, "value": terms.value(offer, heard)}
    except NegologError:  # The breaches say why.
        return {"objective": objective.name}


def breaches(terms: Terms, offer: Offer, heard: Heard) -> list[Breach]:
    """All that keeps an offer from being allowed."""
    gate, worlds = terms.gate, terms.facts.after(heard)
    declared: dict[object, Breach] = {}
    broken: dict[object, Reason] = {}
    for world in reversed(worlds or [terms.facts.initial_world()]):
        run, found = findings(gate, offer, world)
        broken |= {(one.path, one.line, one.text): one for one in reasons(gate, run, found)}
        for finding in (one for one in found or () if one.clause.source.kind != "rule"):
            declared |= {(b.kind, b.issue): b for b in _declared_breaches(terms, offer, finding)}
    own = list(declared.values())
    if any(breach.kind in ("unknown", "domain") for breach in own):
        return [breach for breach in own if breach.kind != "reservation"]
    if not worlds:
        clash = [Reason.citing(rule, "clash") for rule in terms.facts.clash(heard)]
        return own + ([Breach("support", reason=one) for one in clash] or [Breach("support")])
    return own + [Breach("rule", reason=reason) for reason in broken.values()]


def _declared_breaches(terms: Terms, offer: Offer, finding: Finding) -> list[Breach]:
    """The breaches of the `issues` section that a finding stands for."""
    (kind, statement, name), profile = finding.clause.source, terms.profile
    whole = {**profile.defaults, **offer}
    if kind == "unknown":
        strangers = (str(n) for n in offer if n not in terms.issues)
        return [Breach("unknown", stranger, None, list(terms.issues)) for stranger in strangers]
    if name is None:
        reason, bindings = _citing(statement, "reservation"), finding.bindings()
        if finding.fault:
            return []  # The rule that it has exactly one value says so.
        if objective := profile.objective:
            value, least = bindings[SCORE.name], objective.sign * profile.reservation
            return [Breach("reservation", objective.name, shown(value), least, reason)]
        held = {n: v for n, v in whole.items() if n in terms.issues and terms.issues[n].holds(v)}
        return [Breach("reservation", None, profile.score(held), profile.reservation, reason)]
    issue, bindings = terms.issues[name], finding.bindings()
    if name not in whole:
        return [Breach("absent", name, reason=_citing(statement, "absent"))]
    if finding.is_miss:
        return []  # The rule that a bound has exactly one value says so.

    def bound(word: str) -> Value:
        value: Value = bindings.get(BOUNDS[word].name)
        if issue.names.get(word) not in terms.gate.rulebook.varying_bounds:
            return getattr(issue, word)
        if is_date(value):
            return issue.typed(value[1])
        digits = as_decimal(value, issue.places) if type(value) in KNOWN_NUMBERS else None
        return shown(value) if digits is None else digits

    if kind == "limit":
        return [Breach("limit", name, whole[name], bound("limit"), _citing(statement, "limit"))]
    domain: object = list(map(str, issue.table))
    if issue.curve:
        domain = {"kind": issue.kind, "from": bound("low"), "to": bound("high")}
    return [Breach("domain", name, excerpt(str(whole[name])), domain, _citing(statement, "domain"))]


def require_deal(terms: Terms, heard: Heard) -> None:
    """Raise a `SpecError` that quotes the hard rules, if they allow no deal."""
    if not terms.facts.after(heard):
        clash = terms.facts.clash(heard)
        quotes = "".join(f"\n  {s.path}:{s.line}: {excerpt(s.text, 100)}" for s in clash[:10])
        raise (clash[0] if clash else terms.spec).error(
            f"`{terms.spec.name}` can make no deal, since no honest belief set fits what it has "
            f"heard without assuming a hypothesis. Give it more, or less, as `heard`.{quotes}"
        )
    if terms.has_rules and _is_impossible(terms, heard):
        require_evaluable(terms, hearing(heard))
        first, *others = _obstacles(terms, heard) or terms.gate.rulebook.statements
        quotes = "".join(f"\n  {s.path}:{s.line}: {excerpt(s.text, 100)}" for s in others[:10])
        way_out = f" together with these. Relax one of them.{quotes}" if others else " Relax it."
        if terms.spec.section("hypotheses") and not others:
            way_out += " If a claim lifts it, give that as `heard`."
        raise first.error(
            f"the hard rules of `{terms.spec.name}` allow no deal. No offer obeys "
            f"`{excerpt(first.text, 100)}`{way_out}"
        )


def require_possible(terms: Terms) -> None:
    """`require_deal` with nothing heard, unless later facts or deals could change the answer."""
    words = terms.spec.vocabulary
    waiting = (
        words.spec.section("hypotheses")
        or words.spec.section("goal")
        or words.announced
        or terms.inputs.approvals
    )
    if not (waiting or words.asked.keys() - words.supplied - DEALS or words.spec.rules.commitments):
        require_deal(terms, ())


def _obstacles(terms: Terms, heard: Heard) -> list[Statement]:
    """Statements that together leave nothing to agree to."""
    if not (terms.has_rules and _is_impossible(terms, heard)):
        return list(terms.profile.sources.values())
    for name, issue in terms.issues.items():
        if issue.limit is not None:
            lifted = terms.with_issues({**terms.issues, name: replace(issue, limit=None)}.values())
            terms = lifted if _is_impossible(lifted, heard) else terms
    structure = [rule for rule in terms.gate.rulebook.hard if rule.tree.head]
    limited = (issue.sources for issue in terms.profile.issues if issue.limit is not None)
    limits = [sources["limit"] for sources in limited if "limit" in sources]
    return list(dict.fromkeys([*(_culprits(terms, heard) or structure), *limits]))


def _culprits(terms: Terms, heard: Heard) -> list[Statement]:
    """A minimal set of constraints that no offer obeys."""
    from negolog.offers.smt_search import SmtSearch

    options = own_options(terms, heard)
    search = SmtSearch(open_offer(options, terms.judges(heard)), options, terms.limits)
    guards: dict[Statement, list[object]] = {}
    for finding in (one for residual in search.residuals for one in residual.run.findings):
        if statement := finding.clause.source.statement:
            guards.setdefault(statement, []).append(finding.guard)
    rules = sorted(guards, key=lambda rule: (rule.line, rule.column))
    with search.solver(obeys=False) as smt:
        return [rules[at] for at in smt.core([negated(any_of(guards[rule])) for rule in rules])]


def _is_impossible(terms: Terms, heard: Heard) -> bool:
    """Whether no offer is within the limits and hard rules."""
    return problem_of(terms, own_options(terms, heard), heard).optimum() is None


def _citing(statement: Statement | None, role: str) -> Reason | None:
    return None if statement is None else Reason.citing(statement, role)
