"""Why a proposal has its verdict, as data. `negolog.report` has the words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from negolog.logic.abduction.mind import Mind
from negolog.logic.abduction.nearest import Editor, counter_offer
from negolog.logic.abduction.proposal import Proposal
from negolog.logic.abduction.threats import threats
from negolog.logic.explanation import Explanation, Reason, Verdict
from negolog.spec import Statement
from negolog.spec.undefined import hazard_of
from negolog.terms import Literal, atom, complement, predicate


@dataclass(frozen=True)
class Point:
    """How one literal bears on a verdict.

    In an acceptance, `status` is "heard", "lie", "bs", or "not known" where a rule needs it absent.
    As an obstacle it is "assumed" (a hypothesis not yet heard), "known false", "not known",
    "private" or "incompatible" (true only on other terms). In a rejection it is "not a goal",
    "no rule", "underivable", "unheard" (an answer that is needed and cannot be assumed), "heard" or
    "said". A condition that rules use, but that is no hypothesis, is "not believed". What the other
    party could still say to rule an acceptable proposal out is "unless".
    """

    literal: Literal
    status: str
    nearest: Literal | None = None
    """A likely spelling, if the spec never mentions this one."""


@dataclass(frozen=True)
class ProposalExplanation(Explanation):
    """An explanation whose reasons have the role "support", "clash", "concludes" or "declares".

    A rule that cannot be evaluated is a "clash" too, with a `detail`.
    """

    topic: ClassVar[str] = "abduction"

    agent: str = ""
    proposal: Proposal | None = None
    points: tuple[Point, ...] = ()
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


Findings = tuple[list[Point], list[Reason]]


def explain(mind: Mind, offer: Proposal) -> ProposalExplanation:
    """The verdict on a received proposal, with its grounds and the counter-offer."""
    whole = mind.hearing(offer)
    declared, (mind, verdict) = whole.knowledge.declared, whole.worst_case(offer)
    counter = offer if verdict == Verdict("acceptable") else counter_offer(whole, offer)
    missing: list[Literal] = []
    if verdict.kind == "acceptable":
        points, reasons = _grounds(mind, offer)
        points += [
            Point(m, "unless") for m in sorted(threats(whole, offer.goals, offer.assumptions))
        ]
    elif verdict.kind == "negotiable":
        added, dropped = _edits(mind, offer, counter)
        missing = [*added, *dropped]
        points, reasons = _obstacles(mind, offer, added, dropped)
    else:
        points, reasons = _refusal(mind, offer, counter)
    if verdict.kind != "acceptable":
        points += _unheeded(mind, offer)
        detailed = [*_undefined(mind, offer), *_forbidding(mind, offer)]
        cited = {(reason.path, reason.line, reason.text) for reason in detailed}
        reasons = detailed + [r for r in reasons if (r.path, r.line, r.text) not in cited]
    proposals = [offer] if counter is None else [offer, counter]
    points = list(dict.fromkeys(points))
    mentioned = {m for p in proposals for m in p.goals | p.assumptions | p.conditions}
    mentioned |= {point.literal for point in points}
    phrases = {m: declared.phrases.of(m) for m in sorted(mentioned | set(map(atom, mentioned)))}
    return ProposalExplanation(
        verdict,
        tuple(dict.fromkeys(reasons)),
        tuple(missing),
        counter,
        declared.spec.name,
        offer,
        tuple(points),
        {member: phrase for member, phrase in phrases.items() if phrase},
    )


def _grounds(mind: Mind, offer: Proposal) -> Findings:
    """The derivation of the goals and assumptions in the canonical witness."""
    knowledge, declared = mind.knowledge, mind.knowledge.declared
    true = mind.canonical(mind.witness(offer), knowledge.abducibles.values()) or set()
    taken = {name for name, on in knowledge.abducibles.items() if on in true}
    derivation = knowledge.tracer.derivation(mind, taken, offer.goals | offer.assumptions)
    heard = [member for member in derivation.given if not declared.is_disinformation(member)]
    made_up = {m: s for m, s in {**declared.bs, **declared.lies}.items() if m in taken}
    points = [Point(member, "heard") for member in heard]
    points += [Point(member, "lie" if member in declared.lies else "bs") for member in made_up]
    points += [
        Point(member, "known false" if complement(member) in mind.heard else "not known")
        for member in derivation.absent
    ]
    return points, _citing(derivation.statements, "support") + _citing(made_up.values(), "declares")


def _edits(
    mind: Mind, offer: Proposal, counter: Proposal | None
) -> tuple[list[Literal], list[Literal]]:
    """The conditions to add and the assumptions to drop, for a negotiable offer."""
    edited = [counter]
    if counter is None or counter.goals != offer.goals:
        # Disinformation already said leaves no honest support: mend the story and the truth.
        editor = Editor(mind, offer)
        truth = mind.truth(offer.goals, set(), mind.knowledge.hypotheses.keys())
        edited = [editor.nearest([offer.goals], wish) for wish in (mind.current, truth)]
    added = {m for p in edited if p for m in p.conditions - offer.conditions}
    dropped = {m for p in edited if p for m in offer.assumptions - p.assumptions}
    # What the agent is prepared to make up is no obstacle, if the rest would do.
    sincere = {m for m in dropped if not mind.knowledge.declared.is_disinformation(m)}
    mended = Proposal(offer.goals, offer.assumptions - sincere, offer.conditions | added)
    if sincere != dropped and mind.classify(mended).kind == "acceptable":
        dropped = sincere
    return sorted(added), sorted(dropped)


def _obstacles(
    mind: Mind, offer: Proposal, added: list[Literal], dropped: list[Literal]
) -> Findings:
    knowledge = mind.knowledge
    points = [Point(member, "assumed") for member in added]
    reasons: list[Reason] = []
    if added:
        mended = Proposal(
            offer.goals, offer.assumptions - set(dropped), offer.conditions | set(added)
        )
        if mind.classify(mended).kind == "acceptable":
            needs, grounds = _grounds(
                mind.hearing(mended), Proposal(offer.goals, mended.assumptions)
            )
            points += [point for point in needs if point.status in ("lie", "bs")]
            reasons += grounds
    unfamiliar = knowledge.unfamiliar(dropped)
    for member in dropped:
        status = "not known" if member in unfamiliar else _status(mind, member)
        points.append(Point(member, status, unfamiliar.get(member)))
        if status == "known false":
            clash = knowledge.tracer.clash(mind, [], [complement(member)], honest=True)
            reasons += _citing(clash.statements, "clash")
        elif status != "private" and member not in unfamiliar:
            beside = (
                offer.goals | offer.assumptions - set(dropped) if status == "incompatible" else ()
            )
            memories, statements = _blocking(mind, [member], beside, honest=True)
            points, reasons = points + memories, reasons + statements
    return points, reasons


def _status(mind: Mind, member: Literal) -> str:
    """Why the agent cannot confirm an assumption."""
    honest = mind.listening + mind.honest
    if not mind.solver.satisfiable(honest + mind.lacking([complement(member)])):
        return "known false"
    if not mind.solver.satisfiable(honest + mind.holding([member])):
        return "not known"
    return "incompatible" if mind.knowledge.declared.is_public(member) else "private"


def _refusal(mind: Mind, offer: Proposal, counter: Proposal | None) -> Findings:
    """What rules the goals out."""
    knowledge, goals = mind.knowledge, sorted(offer.goals)
    if strange := [goal for goal in goals if goal not in knowledge.declared.goals]:
        near = knowledge.unfamiliar(strange)
        return [Point(goal, "not a goal", near.get(goal)) for goal in strange], []
    absent = [goal for goal in goals if goal not in knowledge.literals]
    if bare := [goal for goal in absent if predicate(goal) not in knowledge.outline.concluding]:
        return [Point(goal, "no rule") for goal in bare], []
    honest = not mind.passes_truth_test(offer.goals, set(), knowledge.hypotheses.keys())
    if not honest and mind.can(mind.holding(goals)):
        return [], []  # It is the hard rules that forbid them.
    points, reasons = _blocking(mind, goals, (), honest)
    if counter is not None and counter.goals == offer.goals:
        points += [Point(m, "unheard") for m in sorted(counter.conditions - offer.conditions)]
    elif all(reason.role != "clash" for reason in reasons) and mind.can(mind.honest):
        points += [Point(goal, "underivable") for goal in absent or goals]
    return points, reasons


def _blocking(
    mind: Mind, wanted: list[Literal], beside: Iterable[Literal], honest: bool
) -> Findings:
    """A least set of statements and memories that keep some literals out of every support.

    Unless a constraint is among them, they do so by keeping rules from applying. Those rules
    follow, with the ones behind each condition that can never hold.
    """
    knowledge = mind.knowledge
    clash = knowledge.tracer.clash(mind, [*wanted, *beside], honest=honest)
    points = [Point(m, "heard") for m in clash.heard] + [Point(m, "said") for m in clash.said]
    reasons = _citing(clash.statements, "clash")
    if all(rule.tree.head for rule in clash.statements) and mind.can(mind.honest):
        stuck = knowledge.outline.behind(map(predicate, wanted), stop=knowledge.predicates)
        reasons += _citing((rule for rule in stuck if rule not in clash.statements), "concludes")
    return points, reasons


def _forbidding(mind: Mind, offer: Proposal) -> list[Reason]:
    """The hard rules and commitments that the goals break."""
    if mind.gate is None or not mind.may_discuss(offer.goals):
        return []
    return [replace(r, role="clash") for r in mind.gate.broken_by_goals(offer.goals, mind.heard)]


def _undefined(mind: Mind, offer: Proposal) -> list[Reason]:
    """The rules that cannot be evaluated with the goals, if that is what rules them out."""
    knowledge, wish = mind.knowledge, mind.truth(offer.goals, set(), mind.heard)
    if not knowledge.undefined or mind.solver.satisfiable(wish):
        return []
    solver = mind.apart().solver
    solver.assign(knowledge.program["__lenient"], True)
    true = solver.model(wish, knowledge.undefined.values()) or set()
    found = {hazard_of(name): name for name, on in knowledge.undefined.items() if on in true}
    hazards = ((knowledge.compiled.hazards[n], name) for n, name in found.items())
    return [Reason.citing(h.statement, "clash", h.words(name)) for h, name in hazards]


def _unheeded(mind: Mind, offer: Proposal) -> list[Point]:
    """Conditions that the rules could use, but which the agent does not take on anyone's word."""
    knowledge = mind.knowledge
    foreign = sorted(offer.conditions - knowledge.literals.keys() - mind.facts)
    return [Point(m, "not believed") for m in foreign if predicate(m) in knowledge.outline.used]


def _citing(statements: Iterable[Statement], role: str) -> list[Reason]:
    return [Reason.citing(statement, role) for statement in statements]
