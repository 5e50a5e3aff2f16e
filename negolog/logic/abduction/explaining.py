"""Why a proposal has its verdict, as data. `negolog.report` puts it into words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from negolog.engines.clingo.program import no
from negolog.language import Literal, atom, complement, predicate
from negolog.logic.abduction.declarations import Bearing
from negolog.logic.abduction.nearest import counter_offer, nearest_edit
from negolog.logic.abduction.supports import Supports
from negolog.logic.abduction.threats import threats
from negolog.logic.explanation import Explanation, Reason, Verdict
from negolog.logic.justification import Justification, cited
from negolog.logic.proposal import Proposal
from negolog.spec import Statement
from negolog.spec.undefined import hazard_of

Grounds = list[Justification]


@dataclass(frozen=True)
class ProposalExplanation(Explanation):
    """An explanation whose reasons have the role "support", "clash", "concludes" or "declares".

    A rule that cannot be evaluated is a "clash" too, with a `detail`. One that would rule an
    acceptable proposal out, but for a claim, is "lifted".
    """

    topic: ClassVar[str] = "abduction"

    agent: str = ""
    proposal: Proposal | None = None
    points: tuple[Bearing, ...] = ()
    phrases: Mapping[Literal, str] = field(default_factory=dict)
    """The author's words for the literals above."""

    @property
    def disinformation(self) -> tuple[Literal, ...]:
        """The lies and bs that acceptance needs, now or once what is missing is supplied."""
        return tuple(point.literal for point in self.points if point.status in ("lie", "bs"))

    @property
    def unless(self) -> tuple[Literal, ...]:
        """The answers, not yet heard, that would rule an acceptable proposal out."""
        return tuple(point.literal for point in self.points if point.status == "unless")


def explain(supports: Supports, offer: Proposal) -> ProposalExplanation:
    """The verdict on a received proposal, with its grounds and the counter-offer."""
    whole = supports.hearing(offer)
    declared, (case, verdict) = whole.knowledge.declared, whole.worst_case(offer)
    counter = offer if verdict == Verdict("acceptable") else counter_offer(whole, offer)
    missing: tuple[Literal, ...] = ()
    if verdict.kind == "acceptable":
        unless = sorted(threats(whole, offer.goals, offer.assumptions))
        grounds = _witnessed(case, offer)
        grounds += _lifting(case, offer, grounds)
        grounds += [declared.point(m, "unless") for m in unless]
    else:
        grounds = [*cited([*_undefined(case, offer), *_forbidding(case, offer)])]
        if verdict.kind == "negotiable":
            approvals, approved = case.approved_for(offer.goals) or ((), case)
            added, dropped = _edits(approved, offer, counter)
            missing = (*approvals, *added, *dropped)
            grounds += [declared.point(name, "approval") for name in approvals]
            grounds += _obstacles(approved, offer, added, dropped)
        else:
            grounds += _refusal(case, offer, counter)
    grounds += _ignored_conditions(case, offer)
    tree = Justification(", ".join(sorted(offer.goals)), verdict.kind, None, tuple(grounds))
    points = tuple(dict.fromkeys(tree.records(Bearing)))
    mentioned = {
        m for p in filter(None, [offer, counter]) for m in p.goals | p.assumptions | p.conditions
    }
    mentioned |= {point.literal for point in points}
    phrases = {m: declared.phrases.of(m) for m in sorted(mentioned | set(map(atom, mentioned)))}
    return ProposalExplanation(
        verdict,
        _in_order(tree.reasons),
        missing,
        counter,
        tree,
        declared.spec.name,
        offer,
        points,
        {member: phrase for member, phrase in phrases.items() if phrase},
    )


def _in_order(reasons: tuple[Reason, ...]) -> tuple[Reason, ...]:
    """The reasons without duplicates, and with the "support" ones sorted into file order."""
    once = {replace(reason, detail=None): reason for reason in reversed(reasons)}
    found = [reason for reason in reasons if once[replace(reason, detail=None)] is reason]
    supporting = iter(
        sorted((r for r in found if r.role == "support"), key=lambda r: (r.path, r.line))
    )
    return tuple(next(supporting) if reason.role == "support" else reason for reason in found)


def _witnessed(supports: Supports, offer: Proposal) -> Grounds:
    """The derivation of the goals and assumptions in the canonical witness."""
    knowledge, declared = supports.knowledge, supports.knowledge.declared
    witness = supports.conditions("witness", offer.goals, offer.assumptions)
    true = supports.canonical(witness, knowledge.abducibles.values()) or set()
    taken = {name for name, on in knowledge.abducibles.items() if on in true}
    grounds = knowledge.tracer.derivation(supports, taken, offer.goals | offer.assumptions)
    for status, listed in (("bs", declared.bs), ("lie", declared.lies)):
        made_up = (
            (member, Reason.citing(s, "declares"))
            for member, s in listed.items()
            if member in taken
        )
        grounds += [declared.point(member, status, reason=reason) for member, reason in made_up]
    return grounds


def _lifting(supports: Supports, offer: Proposal, derived: Grounds) -> Grounds:
    """The claims that acceptance needs outside its derivation, with the rules that each lifts."""
    knowledge = supports.knowledge
    nodes = Justification("", "", None, tuple(derived)).records(Bearing)
    answers = supports.facts - supports.further - {n.literal for n in nodes if n.status == "heard"}
    others = {claim for claim in answers if predicate(claim) in knowledge.outline.used}
    others.update(supports.read_by_gate(answers))
    wanted, grounds = offer.goals | offer.assumptions, Grounds()
    for claim in supports.relied_on(offer, others) if others else ():
        without = replace(supports, heard=supports.heard - {claim})
        clash = knowledge.tracer.clash(without, wanted, honest=False, assuming=False)
        rules = [Reason.citing(statement, "lifted") for statement in clash.statements]
        rules += [replace(reason, role="lifted") for reason in _forbidding(without, offer)]
        grounds.append(knowledge.declared.point(claim, "heard", grounds=cited(rules)))
    return grounds


def _edits(
    supports: Supports, offer: Proposal, counter: Proposal | None
) -> tuple[list[Literal], list[Literal]]:
    """The conditions to add and the assumptions to drop, for a negotiable offer."""
    edited = [counter]
    if counter is None or counter.goals != offer.goals:
        # Disinformation already stated leaves no honest support. So take two edits: one that
        # fits what the agent has said, and one that fits the truth.
        hopes = (supports.conditions(name, offer.goals) for name in ("hope", "honest_hope"))
        edited = [nearest_edit(supports, offer, [offer.goals], hope) for hope in hopes]
    added = {m for p in edited if p for m in p.conditions - offer.conditions}
    dropped = {m for p in edited if p for m in offer.assumptions - p.assumptions}
    # A declared lie or bs need not be dropped, if the other edits make the offer acceptable.
    sincere = {m for m in dropped if not supports.knowledge.declared.is_disinformation(m)}
    mended = Proposal(offer.goals, offer.assumptions - sincere, offer.conditions | added)
    if sincere != dropped and supports.classify(mended).kind == "acceptable":
        dropped = sincere
    return sorted(added), sorted(dropped)


def _obstacles(
    supports: Supports, offer: Proposal, added: list[Literal], dropped: list[Literal]
) -> Grounds:
    knowledge, point = supports.knowledge, supports.knowledge.declared.point
    grounds = [point(member, "assumed") for member in added]
    mended = Proposal(offer.goals, offer.assumptions - set(dropped), offer.conditions | set(added))
    if added and supports.classify(mended).kind == "acceptable":
        would = Justification("", "", None, tuple(_witnessed(supports.hearing(mended), mended)))
        grounds += [node for node in would.nodes() if node.status in ("lie", "bs")]
        grounds += cited(would.reasons)
    unfamiliar = knowledge.unfamiliar(dropped)
    for member in dropped:
        status, below = (
            "not known" if member in unfamiliar else _status(supports, member),
            Grounds(),
        )
        if status == "known false":
            clash = knowledge.tracer.clash(supports, [], [complement(member)], honest=True)
            below = _citing(clash.statements, "clash")
        elif status != "private" and member not in unfamiliar:
            beside = offer.goals | mended.assumptions if status == "incompatible" else ()
            below = _blocking(supports, [member], beside, honest=True)
        grounds.append(point(member, status, unfamiliar.get(member), grounds=below))
    return grounds


def _status(supports: Supports, member: Literal) -> str:
    """Why the agent cannot confirm an assumption."""
    honest = supports.conditions("listening") + supports.conditions("honest")
    if not supports.solver.satisfiable([*honest, no(complement(member))]):
        return "known false"
    if not supports.solver.satisfiable([*honest, member]):
        return "not known"
    return "incompatible" if supports.knowledge.declared.is_public(member) else "private"


def _refusal(supports: Supports, offer: Proposal, counter: Proposal | None) -> Grounds:
    """The grounds for rejecting an offer's goals."""
    knowledge, goals, point = (
        supports.knowledge,
        sorted(offer.goals),
        supports.knowledge.declared.point,
    )
    if strange := [goal for goal in goals if goal not in knowledge.declared.goals]:
        near = knowledge.unfamiliar(strange)
        return [point(goal, "not a goal", near.get(goal)) for goal in strange]
    absent = [goal for goal in goals if goal not in knowledge.literals]
    if bare := [goal for goal in absent if predicate(goal) not in knowledge.outline.concluding]:
        return [point(goal, "no rule") for goal in bare]
    honest = not supports.solver.satisfiable(supports.conditions("honest_hope", offer.goals))
    if not honest and supports.can(goals):
        return []  # It is the hard rules that forbid them.
    grounds = _blocking(supports, goals, (), honest)
    if counter is not None and counter.goals == offer.goals:
        grounds += [point(m, "unheard") for m in sorted(counter.conditions - offer.conditions)]
    elif all(node.status != "clash" for node in grounds) and supports.can(
        supports.conditions("honest")
    ):
        grounds += [point(goal, "underivable") for goal in absent or goals]
    return grounds


def _blocking(
    supports: Supports, wanted: list[Literal], beside: Iterable[Literal], honest: bool
) -> Grounds:
    """A minimal set of statements and heard or said literals that rule out the `wanted` ones.

    If no constraint is in the set, the cause is that rules fail to apply. Then the rules for the
    wanted literals are cited too, with those behind each condition that can never hold.
    """
    knowledge, point = supports.knowledge, supports.knowledge.declared.point
    clash = knowledge.tracer.clash(supports, [*wanted, *beside], honest=honest)
    grounds = [point(m, "heard") for m in clash.heard] + [point(m, "said") for m in clash.said]
    grounds += _citing(clash.statements, "clash")
    if all(rule.tree.head for rule in clash.statements) and supports.can(
        supports.conditions("honest")
    ):
        stuck = knowledge.outline.behind(map(predicate, wanted), stop=knowledge.predicates)
        grounds += _citing((rule for rule in stuck if rule not in clash.statements), "concludes")
    return grounds


def _forbidding(supports: Supports, offer: Proposal) -> list[Reason]:
    """The hard rules and commitments that the goals break."""
    if supports.gate is None or not supports.question(offer.goals).holds("own_goals"):
        return []
    return [
        replace(r, role="clash") for r in supports.gate.broken_by_goals(offer.goals, supports.heard)
    ]


def _undefined(supports: Supports, offer: Proposal) -> list[Reason]:
    """The rules that cannot be evaluated with the goals, if that is what rules them out."""
    knowledge = supports.knowledge
    if not knowledge.undefined or supports.solver.satisfiable(
        truth := supports.conditions("truth", offer.goals)
    ):
        return []
    (solver := knowledge.new_solver()).hold(supports.externals | {"__lenient"})
    found = {
        hazard_of(name): name for name in sorted(solver.model(truth, knowledge.undefined) or ())
    }
    hazards = ((knowledge.compiled.hazards[number], name) for number, name in found.items())
    return [
        Reason.citing(hazard.statement, "clash", hazard.words(name)) for hazard, name in hazards
    ]


def _ignored_conditions(supports: Supports, offer: Proposal) -> Grounds:
    """The offer's conditions that rules use, but that are ignored for not being hypotheses."""
    knowledge = supports.knowledge
    foreign = sorted(offer.conditions - knowledge.literals.keys() - supports.facts)
    return [
        knowledge.declared.point(m, "not believed")
        for m in foreign
        if predicate(m) in knowledge.outline.used
    ]


def _citing(statements: Iterable[Statement], role: str) -> Grounds:
    return cited(Reason.citing(statement, role) for statement in statements)
