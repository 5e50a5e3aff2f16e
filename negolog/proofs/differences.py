"""`diff`: the deals that one of two policies would sign and the other would not."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from negolog.agent import Agent
from negolog.errors import LimitError
from negolog.language import atom, signature
from negolog.language.formulas import Condition, both, negated
from negolog.proofs.deals import OpenDeal
from negolog.proofs.questions import confirmed, settings
from negolog.proofs.unknowns import Unknowns, parts, with_unknowns
from negolog.proofs.witness import Witness
from negolog.spec import Statement
from negolog.spec.outline import Outline, signed
from negolog.spec.syntax import Constant, Rule, uses
from negolog.spec.vocabulary import RULE_SECTIONS, concluded
from negolog.subsets import subsets
from negolog.worded import Worded


@dataclass(frozen=True)
class Difference(Worded):
    """The result of `diff`. If both fields are None, the two agents sign the same deals."""

    topic: ClassVar[str] = "proofs"

    gained: Witness | None
    """A deal that only the new agent would sign."""
    lost: Witness | None
    """A deal that only the old agent would sign."""


def diff(old: Agent, new: Agent) -> Difference:
    """Compare two versions of an agent: find a deal that only the one would sign, each way.

    An input that was given to only one of the two counts for both. If the answer cannot be proved,
    `LimitError` is raised.
    """
    settings(old), settings(new)
    found = Difference(_gained(new, old), _gained(old, new))
    if not (found.gained or found.lost):
        _require_same_on_unlisted_claims(old, new)
    return found


def _gained(signer: Agent, other: Agent) -> Witness | None:
    """A deal that `signer` would sign and `other` would not.

    Where the two have different defaults for an input, leaving that input out is also tried.
    """
    ours, theirs = signer.inputs.values, other.inputs.values
    given = signer.given.keys() | other.given.keys()
    changed = sorted(n for n in ours.keys() & theirs.keys() - given if ours[n] != theirs[n])
    for names in subsets(changed):
        if witness := _only(
            signer.having_inputs({name: ours[name] for name in names}),
            other.having_inputs({name: theirs[name] for name in names}),
        ):
            inputs = {n: value for n, value in witness.inputs.items() if n not in names}
            return replace(witness, inputs=inputs)
    return None


def _require_same_on_unlisted_claims(old: Agent, new: Agent) -> None:
    """Refuse to call two policies the same, if they may differ on a claim that neither lists.

    Such a claim, as `age(12)` beside the hypothesis `age(30)`, can rule a deal out. There are
    endlessly many, so the proof leaves them out.
    """
    first, second = ({str(s.tree): s for s in _reading_unlisted(agent)} for agent in (old, new))
    for text in sorted(first.keys() ^ second.keys()):
        statement = (first | second)[text]
        raise LimitError(
            "the two agree on all that their hypotheses list, but this rule differs and can be "
            "reached by a claim with other arguments, which a proof cannot cover. Make such a "
            "value an input, or let rules ask only for listed hypotheses.",
            statement.path,
            statement.line,
        )


def _reading_unlisted(agent: Agent) -> list[Statement]:
    """The rules that depend on a claim which no hypothesis lists, and the rules that they use."""
    hypotheses = agent.spec.everywhere("hypotheses")
    listed, questions = {atom(str(s.tree)) for s in hypotheses}, concluded(hypotheses)
    statements = agent.spec.everywhere(*RULE_SECTIONS)
    rules = [statement for statement in statements if isinstance(statement.tree, Rule)]
    asked = (use.atom for rule in rules for use in uses(rule.tree) if use.role != "concludes")
    names = {signed(a) for a in asked if signature(a) in questions and atom(str(a)) not in listed}
    reached = (outline := Outline(rules)).following(names)
    found = [rule for rule, shape in outline.shapes.items() if shape.asks & reached]
    found += outline.behind(name for rule in found for name in outline.shapes[rule].asks)
    return found and found + [s for s in statements if isinstance(s.tree, Constant)]


def _only(signer: Agent, other: Agent) -> Witness | None:
    signer, other = _with_inputs_of(other, signer), _with_inputs_of(signer, other)
    for facing, on_terms in settings(signer, [*other.spec.partners, *other.named_partners]):
        refuser = other.towards(facing.spec.partner) if facing.spec.partner else other
        for part in parts(facing):
            both_deals = partial(_open_deals, facing, refuser, on_terms)
            if witness := _unsigned(*with_unknowns(both_deals, part, facing.spec.path), refuser):
                return witness
    return None


def _with_inputs_of(giver: Agent, agent: Agent) -> Agent:
    """An agent, with the inputs that were given only to another, checked against its own types."""
    wanted = (agent.inputs.declared.keys() & giver.given.keys()) - agent.given.keys()
    alike = {n for n in wanted if agent.inputs.declared[n] == giver.inputs.declared[n]}
    agent = agent.having_inputs({name: giver.given[name] for name in alike})
    return agent.with_inputs(**giver.inputs.as_json(only=wanted - alike))


def _open_deals(
    signer: Agent, other: Agent, on_terms: bool, unknowns: Unknowns
) -> tuple[OpenDeal, OpenDeal | None]:
    """The same deal before each agent. The other has none if it signs nothing of this kind."""
    deal = OpenDeal(signer, on_terms, unknowns)
    is_able = other.has_issues if on_terms else other.spec.section("goal")
    return deal, OpenDeal(other, on_terms, unknowns, offer=deal.offer) if is_able else None


def _unsigned(deal: OpenDeal, second: OpenDeal | None, other: Agent) -> Witness | None:
    with deal.solver(deal.possible(), deal.obeyed()) as smt:
        if second is None:
            return confirmed(smt, deal)
        smt.require(*(on for n, on in second.inputs.domains.items() if n not in deal.inputs.open))

        def is_refused() -> Condition:
            region = second.region(smt)
            return region is None or negated(region)

        if second.is_decided:
            smt.require(negated(both(second.possible(), second.obeyed())))
        else:
            smt.vets.append(is_refused)
        witness = confirmed(smt, deal, [second], lambda found: not found.is_signed_by(other))
    return witness and witness.refused_by(other)
