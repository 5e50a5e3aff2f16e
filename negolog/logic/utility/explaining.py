"""The verdict on an offer, and the limits and rules behind it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Literal

from negolog.errors import excerpt
from negolog.logic.explanation import Explanation, Reason, Verdict
from negolog.logic.gate.facts import hearing
from negolog.logic.justification import Justification, cited
from negolog.logic.utility.issues import Heard, Issue, Offer, Value
from negolog.logic.utility.search import own_options, problem_of
from negolog.logic.utility.terms import Terms
from negolog.spec import Statement
from negolog.spec.vocabulary import DEALS
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.logic.utility.solving import Problem

Kind = Literal["unknown", "domain", "absent", "limit", "reservation", "rule", "unit", "support"]


@dataclass(frozen=True)
class Breach(Worded):
    """One thing that is wrong with an offer."""

    topic: ClassVar[str] = "utility"

    kind: Kind
    issue: str | None = None
    value: Value = None
    bound: Value = None
    """The limit or reservation value, the values or issues that there are, or the unit."""
    reason: Reason | None = None


@dataclass(frozen=True)
class OfferExplanation(Explanation):
    """Why an agent allows an offer or not. `missing` names the issues that `counter` changes."""

    topic: ClassVar[str] = "utility"

    breaches: tuple[Breach, ...] = ()
    score: float | None = None
    """None if the offer has an unknown issue or value."""
    breakdown: dict[str, float] = field(default_factory=dict)


def classify(terms: Terms, offer: Offer, heard: Heard) -> Verdict:
    """Acceptable if the offer is allowed, negotiable if another is, and else rejectable."""
    heard = hearing(heard)
    if terms.allows(_usual(terms, offer), heard):
        return Verdict("acceptable")
    best = terms.best_offer(heard)
    return Verdict("negotiable" if best is not None and terms.allows(best, heard) else "rejectable")


def explain(terms: Terms, offer: Offer, heard: Heard) -> OfferExplanation:
    """The verdict, the limits and rules that the offer breaks, and the nearest legal offer."""
    heard, offer = hearing(heard), _usual(terms, offer)
    found = breaches(terms, offer, heard)
    grounds = [Justification(b.issue or "", b.kind, b.reason, about=b) for b in found]
    counter = terms.nearest(offer, heard) if found else None
    missing: list[str] = []
    if counter is not None:
        missing = [name for name in {**offer, **counter} if offer.get(name) != counter.get(name)]
    elif found and terms.facts.after(heard):
        grounds += cited(Reason.citing(rule, "no deal") for rule in _obstacles(terms, heard))
    scored = not any(breach.kind in ("unknown", "domain") for breach in found)
    kind = "acceptable" if not found else "rejectable" if counter is None else "negotiable"
    claim = ", ".join(f"{name} = {value}" for name, value in offer.items())
    tree = Justification(claim, kind, None, tuple(grounds))
    return OfferExplanation(
        Verdict(kind),
        tree.reasons,
        tuple(missing),
        counter,
        tree,
        tree.records(Breach),
        terms.score(offer) if scored else None,
        terms.breakdown(offer) if scored else {},
    )


def breaches(terms: Terms, offer: Offer, heard: Heard) -> list[Breach]:
    """All that keeps an offer from being allowed."""
    profile = terms.profile
    whole = {**profile.defaults, **offer}
    terms.facts.after(heard)  # What cannot be heard is an error, whatever the offer.
    found = [
        Breach("unknown", str(n), None, list(terms.issues)) for n in whole if n not in terms.issues
    ]
    for issue in profile.issues:
        found += _issue_breaches(issue, whole, issue.name in terms.optional)
    if any(breach.kind in ("unknown", "domain") for breach in found):
        return found
    if profile.falls_short(whole):
        reason = _citing(profile.sources.get("reservation"), "reservation")
        found.append(Breach("reservation", None, profile.score(whole), profile.reservation, reason))
    if not (worlds := terms.facts.after(heard)):
        clash = [Reason.citing(rule, "clash") for rule in terms.facts.clash(heard)]
        return found + (
            [Breach("support", reason=reason) for reason in clash] or [Breach("support")]
        )
    if terms.rules is None:
        return found
    if broken := dict.fromkeys(r for world in worlds for r in terms.rules.broken(whole, world)):
        return found + [Breach("rule", reason=reason) for reason in broken]
    for slot, rule in terms.rules.undecided(whole):
        value, reason = terms.rules.value(slot, whole), Reason.citing(rule, "unit")
        found.append(Breach("unit", slot.issue.name, value, slot.value(1), reason))
    return found


def require_deal(terms: Terms, heard: Heard) -> None:
    """Raise a `SpecError` that quotes the hard rules, if they allow no deal."""
    if not terms.facts.after(heard):
        clash = terms.facts.clash(heard)
        quotes = "".join(f"\n  {s.path}:{s.line}: {excerpt(s.text, 100)}" for s in clash[:10])
        raise (clash[0] if clash else terms.spec).error(
            f"`{terms.spec.name}` can make no deal, since no honest belief set fits what it "
            "has heard "
            f"without assuming a hypothesis. Give it more, or less, as `heard`.{quotes}"
        )
    if terms.rules is not None and _impossible(terms, heard):
        first, *others = _obstacles(terms, heard)
        quotes = "".join(f"\n  {s.path}:{s.line}: {excerpt(s.text, 100)}" for s in others[:10])
        raise first.error(
            f"the hard rules of `{terms.spec.name}` allow no deal. No offer obeys "
            f"`{excerpt(first.text, 100)}`"
            + (f" together with these. Relax one of them.{quotes}" if others else " Relax it.")
        )


def require_possible(terms: Terms) -> None:
    """The same with nothing heard, unless it is something to hear that the rules wait for."""
    words = terms.spec.vocabulary
    waiting = words.spec.section("hypotheses") or words.spec.section("goal") or words.announced
    if not (waiting or words.asked.keys() - words.supplied - DEALS or words.spec.rules.commitments):
        require_deal(terms, ())


def _obstacles(terms: Terms, heard: Heard) -> list[Statement]:
    """Statements that together leave nothing to agree to."""
    if terms.rules is None or _impossible(terms, heard) is None:
        return list(terms.profile.sources.values())
    for name, issue in terms.issues.items():
        if issue.limit is not None:
            lifted = terms.with_issues({**terms.issues, name: replace(issue, limit=None)}.values())
            terms = lifted if _impossible(lifted, heard) else terms
    problem = _impossible(terms, heard)
    assert problem and terms.rules
    rules = problem.culprits() or terms.rules.structure()
    limited = (issue for issue in terms.profile.issues if issue.limit is not None)
    return [*rules, *(issue.sources["limit"] for issue in limited if "limit" in issue.sources)]


def _impossible(terms: Terms, heard: Heard) -> "Problem | None":
    """The search for an offer within the limits and hard rules, if it has found none."""
    problem = problem_of(terms, own_options(terms), heard)
    return problem if problem.optimum([]) is None else None


def _issue_breaches(issue: Issue, offer: Offer, optional: bool) -> Iterator[Breach]:
    name, value = issue.name, offer.get(issue.name)
    if name not in offer:
        if not optional:
            yield Breach("absent", name, reason=_citing(issue.sources.get("domain"), "absent"))
    elif not issue.holds(value):
        reason = _citing(issue.sources.get("domain"), "domain")
        domain = list(issue.table) or {"kind": issue.kind, "from": issue.low, "to": issue.high}
        yield Breach("domain", name, excerpt(str(value)), domain, reason)
    elif not issue.meets(value, issue.limit):
        yield Breach(
            "limit", name, value, issue.limit, _citing(issue.sources.get("limit"), "limit")
        )


def _usual(terms: Terms, offer: Offer) -> Offer:
    return {n: terms.issues[n].usual(v) if n in terms.issues else v for n, v in offer.items()}


def _citing(statement: Statement | None, role: str) -> Reason | None:
    return None if statement is None else Reason.citing(statement, role)
