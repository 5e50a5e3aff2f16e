"""The verdict on an offer, and the limits and rules behind it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Literal

from negolog.errors import excerpt
from negolog.logic.explanation import Explanation, Reason, Verdict
from negolog.logic.justification import Justification, cited
from negolog.offers.missing import fewest_missing
from negolog.offers.search import own_options, problem_of
from negolog.offers.terms import Terms
from negolog.policy.facts import World, hearing
from negolog.policy.issues import Heard, Issue, Offer, Value
from negolog.spec import Statement
from negolog.spec.vocabulary import DEALS
from negolog.worded import Worded

if TYPE_CHECKING:
    from negolog.offers.problem import OfferSearch

Kind = Literal["unknown", "domain", "absent", "limit", "reservation", "rule", "support"]
_SHARES = (0.001, 0.03, 1.0)
"""The fractions of its range at which a requested issue is tried before a full search."""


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


@dataclass(frozen=True)
class OfferExplanation(Explanation):
    """Why an agent allows an offer or not.

    `missing` has the fewest hypotheses and approvals that would make these very terms acceptable.
    """

    topic: ClassVar[str] = "offers"

    breaches: tuple[Breach, ...] = ()
    score: float | None = None
    """None if the offer has an unknown issue or value."""
    breakdown: dict[str, float] = field(default_factory=dict)
    changed: tuple[str, ...] = ()
    """The issues that `counter` changes."""
    public: tuple[str, ...] = ()
    """The `reasons` texts of the broken rules. The partner may be told these and nothing else."""
    on_goals: Explanation | None = None
    """The explanation for the offer's goals and assumptions, if it has any."""


def classify(terms: Terms, offer: Offer, heard: Heard) -> Verdict:
    """Acceptable if the offer is allowed, negotiable if another is or could be, else rejectable."""
    if terms.gate.allows(offer := terms.normalised(offer), heard := hearing(heard)):
        return Verdict("acceptable")
    hopeful = has_offer(terms, heard, offer) or _is_within_reach(terms, heard)
    return Verdict("negotiable" if hopeful else "rejectable")


def missing_for(terms: Terms, offer: Offer, heard: frozenset[str]) -> tuple[str, ...]:
    """The fewest hypotheses and approvals with which an offer would be allowed; or none."""
    rules, whole = terms.rules, {**terms.profile.defaults, **offer}
    if (
        rules is None
        or not terms.facts.after(heard)
        or not replace(terms.gate, rules=None).allows(offer, heard)
    ):
        return ()
    return (
        fewest_missing(
            terms.facts, heard, partial(terms.gate.allows, offer), partial(rules.allow, whole)
        )
        or ()
    )


def public_reasons(terms: Terms, reasons: Iterable[Reason]) -> tuple[str, ...]:
    """What the partner may be told of some broken rules."""
    words = dict(statement.tree for statement in terms.spec.section("reasons"))
    return tuple(
        dict.fromkeys(words[r.label] for r in reasons if r.role == "rule" and r.label in words)
    )


def has_offer(terms: Terms, heard: frozenset[str], like: Offer | None = None) -> bool:
    """Whether any offer is allowed. Trying the best values first often spares a search."""
    if heard not in terms.memo:
        best = {name: terms.pinned.get(name, issue.best) for name, issue in terms.issues.items()}
        requested = [
            issue
            for issue in terms.issues.values()
            if issue.requested and issue.name not in terms.pinned
        ]
        guesses = [{issue.name: (like or {}).get(issue.name) for issue in requested}]
        for share in _SHARES * bool(requested):
            guesses.append(
                {
                    i.name: i.around(float(i.low) + share * float(i.high - i.low))[-1]
                    for i in requested
                    if i.curve
                }
            )
        found = any(terms.gate.allows(best | guess, heard) for guess in guesses)
        terms.memo[heard] = found or (
            (top := terms.best_offer(heard)) is not None and terms.allows(top, heard)
        )
    return bool(terms.memo[heard])


def _is_within_reach(terms: Terms, heard: frozenset[str]) -> bool:
    """Whether some offer would be allowed, given more hypotheses or approvals."""
    if terms.rules is None or not terms.facts.after(heard):
        return False
    return (
        fewest_missing(
            terms.facts,
            heard,
            lambda more: has_offer(terms, more),
            partial(_might_deal, terms),
        )
        is not None
    )


def _might_deal(terms: Terms, world: World) -> bool:
    from negolog.offers.problem import Judge
    from negolog.offers.smt_search import SmtSearch

    assert terms.rules
    if not terms.rules.book.is_open(world):
        return True
    return (
        SmtSearch(own_options(terms), [Judge(terms.rules, world)], terms.limits).optimum()
        is not None
    )


def explain(terms: Terms, offer: Offer, heard: Heard) -> OfferExplanation:
    """The verdict, the limits and rules that the offer breaks, and the nearest legal offer."""
    heard, offer = hearing(heard), terms.normalised(offer)
    found = breaches(terms, offer, heard)
    grounds = [Justification(b.issue or "", b.kind, b.reason, about=b) for b in found]
    counter = terms.nearest(offer, heard) if found else None
    missing, changed = missing_for(terms, offer, heard) if found else (), []
    if counter is not None:
        changed = [name for name in {**offer, **counter} if offer.get(name) != counter.get(name)]
    elif found and terms.facts.after(heard):
        grounds += cited(Reason.citing(rule, "no deal") for rule in _obstacles(terms, heard))
    scored = not any(breach.kind in ("unknown", "domain") for breach in found)
    hopeful = not found or counter is not None or missing or _is_within_reach(terms, heard)
    kind = "acceptable" if not found else "negotiable" if hopeful else "rejectable"
    claim = ", ".join(f"{name} = {value}" for name, value in offer.items())
    tree = Justification(claim, kind, None, tuple(grounds))
    return OfferExplanation(
        Verdict(kind),
        tree.reasons,
        missing,
        counter,
        tree,
        tree.records(Breach),
        terms.score(offer) if scored else None,
        terms.breakdown(offer) if scored else {},
        tuple(changed),
        public_reasons(terms, tree.reasons),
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
    broken = {
        (r.path, r.line, r.text): r
        for world in reversed(worlds)
        for r in terms.rules.broken(whole, world)
    }
    return found + [Breach("rule", reason=reason) for reason in broken.values()]


def require_deal(terms: Terms, heard: Heard) -> None:
    """Raise a `SpecError` that quotes the hard rules, if they allow no deal."""
    if not terms.facts.after(heard):
        clash = terms.facts.clash(heard)
        quotes = "".join(f"\n  {s.path}:{s.line}: {excerpt(s.text, 100)}" for s in clash[:10])
        raise (clash[0] if clash else terms.spec).error(
            f"`{terms.spec.name}` can make no deal, since no honest belief set fits what it has "
            f"heard without assuming a hypothesis. Give it more, or less, as `heard`.{quotes}"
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
    """`require_deal` with nothing heard, unless later facts or deals could change the answer."""
    words = terms.spec.vocabulary
    waiting = (
        words.spec.section("hypotheses")
        or words.spec.section("goal")
        or words.announced
        or terms.facts.inputs.approvals
    )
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


def _impossible(terms: Terms, heard: Heard) -> "OfferSearch | None":
    """The failed search, if no offer is within the limits and hard rules; otherwise None."""
    problem = problem_of(terms, own_options(terms, heard), heard)
    return problem if problem.optimum() is None else None


def _issue_breaches(issue: Issue, offer: Offer, optional: bool) -> Iterator[Breach]:
    name, value = issue.name, offer.get(issue.name)
    if name not in offer:
        if not optional:
            yield Breach("absent", name, reason=_citing(issue.sources.get("domain"), "absent"))
    elif not issue.holds(value):
        reason = _citing(issue.sources.get("domain"), "domain")
        domain = list(map(str, issue.table)) or {
            "kind": issue.kind,
            "from": issue.low,
            "to": issue.high,
        }
        yield Breach("domain", name, excerpt(str(value)), domain, reason)
    elif not issue.meets(value, issue.limit):
        yield Breach(
            "limit", name, value, issue.limit, _citing(issue.sources.get("limit"), "limit")
        )


def _citing(statement: Statement | None, role: str) -> Reason | None:
    return None if statement is None else Reason.citing(statement, role)
