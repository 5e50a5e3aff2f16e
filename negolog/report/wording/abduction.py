"""Words for proposals, belief sets and the explanations of verdicts."""

from collections.abc import Iterable, Mapping

from negolog.language import Literal, atom, signature
from negolog.lines import flattened
from negolog.logic.abduction import BeliefSet, Proposal
from negolog.logic.abduction.declarations import Bearing
from negolog.logic.abduction.explaining import ProposalExplanation
from negolog.policy.issues import value_text
from negolog.report.wording import describe, listing, words
from negolog.report.wording.explanation import quoted

MOST_LISTED = 12

_STATUSES = {
    "heard": "Heard",
    "said": "Said earlier",
    "assumed": "Assumed, and not yet heard",
    "approval": "Needs an approval",
    "unheard": "Needed, and it cannot be assumed",
    "not believed": "Stated, but not believed",
    "known false": "Known to be false",
    "not known": "Not known",
    "private": "Private, so never confirmed",
    "incompatible": "Possible only on other terms",
    "lie": "Needs a lie, known to be false",
    "bs": "Needs bs, not known either way",
    "not a goal": "Not one of its goals",
    "no rule": "No rule concludes",
    "underivable": "No rule can apply to conclude",
}
_ROLES = {
    "clash": "It is ruled out by:",
    "support": "It rests on:",
    "lifted": "But for what was heard, it would be ruled out by:",
    "declares": "The disinformation is declared at:",
    "concludes": "The rules that cannot apply:",
}


def phrased(member: Literal, phrases: Mapping[Literal, str]) -> str:
    """A literal in the phrase that the spec's author gave for it, or else as it is."""
    if member in phrases:
        return phrases[member]
    return f"it is false that {phrases[atom(member)]}" if atom(member) in phrases else member


def literals(
    members: Iterable[Literal], phrases: Mapping[Literal, str] | None = None, joiner: str = "and"
) -> str:
    """Literals as an English list, cut to `MOST_LISTED` items."""
    spelt = [phrased(member, phrases or {}) for member in sorted(members, key=_denials_last)]
    if len(spelt) > MOST_LISTED:
        spelt[MOST_LISTED - 1 :] = [f"{len(spelt) - MOST_LISTED + 1:,} more"]
    return listing(spelt, joiner)


def proposal(offer: Proposal, phrases: Mapping[Literal, str] | None = None) -> str:
    """A proposal as one clause."""
    terms = ", ".join(f"{name} = {value_text(v)}" for name, v in flattened(offer.terms).items())
    text = " at ".join(filter(None, [literals(offer.goals, phrases) * bool(offer.goals), terms]))
    if offer.assumptions:
        text += f", if {literals(offer.assumptions, phrases)}"
    if offer.conditions:
        text += f"; stating {literals(offer.conditions, phrases)}"
    return text


def unfamiliar(member: Literal, nearest: Literal | None) -> str:
    """A note that a spec never mentions a literal, suggesting `nearest` if there is one."""
    return f"the spec never mentions `{member}`." + f" Did you mean `{nearest}`?" * bool(nearest)


@describe.register
def _proposal(offer: Proposal) -> str:
    return proposal(offer)


@describe.register
def _belief_set(support: BeliefSet) -> str:
    taken = ", ".join(sorted(support.abducibles)) or "nothing"
    return f"{{{', '.join(sorted(support.literals))}}} from {taken} ({support.honesty})"


@describe.register
def _explanation(why: ProposalExplanation) -> str:
    assert why.proposal
    lines = [f"{why.agent} finds this {words(why.verdict)}: {proposal(why.proposal, why.phrases)}."]
    if why.unless:
        lines.append(f"It would sign, unless {literals(why.unless, why.phrases, 'or')}.")
    for status, label in _STATUSES.items():
        if points := [point for point in why.points if point.status == status]:
            lines.append(f"{label}: {literals((p.literal for p in points), why.phrases)}.")
            lines += [advice for point in points[:MOST_LISTED] if (advice := _advice(point))]
    for role, label in _ROLES.items():
        if reasons := [reason for reason in why.reasons if reason.role == role]:
            if why.verdict.kind == "negotiable":
                label = {
                    "support": "Acceptance would rest on:",
                    "clash": "What is false or out of reach follows from:",
                }.get(role, label)
            lines += [label, *quoted(reasons)]
    if why.counter is None:
        lines.append("It could honestly accept no proposal on these conditions.")
    elif why.counter != why.proposal:
        lines.append(f"It would honestly accept: {proposal(why.counter, why.phrases)}.")
    return "\n".join(lines)


def _denials_last(member: Literal) -> tuple[bool, Literal]:
    """A sort key that puts negated literals last, so "it is false that" covers no positive one."""
    return member[0] == "-", member


def public_entry(member: Literal) -> str:
    """Advice on the line to add to a spec so that the agent may speak of a literal."""
    name, arity = signature(member)
    return f"add `{name}{f'/{arity}' * bool(arity)}.` under `declare public:`"


def _advice(point: Bearing) -> str:
    if point.status == "not believed":
        return f"  To have it believed, add `{point.literal}.` under `declare hypotheses:`."
    if point.status == "private":
        return f"  To let it confirm this, {public_entry(point.literal)}."
    return f"  Did you mean `{point.nearest}`?" if point.nearest else ""
