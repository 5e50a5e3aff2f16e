"""Programs with which plain clingo can check a verdict, for `negolog compile`."""

from collections.abc import Callable, Iterable, Iterator
from typing import cast

from negolog.engines.clingo.grounding import encoding
from negolog.errors import NegologError
from negolog.language import (
    Function,
    Literal,
    Pool,
    Term,
    Variable,
    atom,
    parse_literal,
    spell,
    subterms,
    symbol,
)
from negolog.logic.abduction import Proposal, Supports
from negolog.logic.abduction.definitions import rules_of
from negolog.logic.abduction.nearest import nearest_edit
from negolog.offers import Offer, Terms, Value
from negolog.offers.explaining import breaches
from negolog.policy.breaking import faults_of
from negolog.policy.declarations import PARTNER
from negolog.policy.facts import World
from negolog.policy.gate import Gate
from negolog.policy.goals import GoalsGate
from negolog.policy.values import shown
from negolog.spec import Spec, split_statements
from negolog.spec.marks import own_marks
from negolog.spec.syntax import Aggregate, Element, Not, Part, Rule, atoms_of, terms_of

_WORLD = Variable("__W")
_SETTLED = "% This is out of bounds, or no support fits, or a rule cannot be evaluated."
_ASKED = (
    "honest_witness",
    "witness",
    "truthful_witness",
    "truth",
    "honest_hope",
    "hope",
    "owning_up",
)


def ungrounded_parts(spec: Spec) -> str:
    """Hard rules and the definitions, in parts that clingo grounds only when it is asked to."""
    hard = (f"{rule.tree._replace(label=None)}  % {rule.line}" for rule in spec.vocabulary.hard)
    parts = ["\n% The hard rules and commitments, which judge `deal`.\n#program hard_rules.", *hard]
    definitions = ["\n#program definitions.", encoding("proposals.lp"), encoding("verdicts.lp")]
    return "\n".join([*parts * bool(spec.vocabulary.hard), *definitions, "#program base."])


def verdict_program(supports: Supports, offer: Proposal) -> str:
    """A program whose optimal answer set has `verdict(V)` for a proposal.

    Hard rules see what holds in *every* support, which one program cannot compute. So those facts
    are worked out here and written into the program.
    """
    case = supports.worst_case(offer)[0]
    knowledge, declared = case.knowledge, case.knowledge.declared
    spoken = {*case.heard, *offer.assumptions, *declared.goals, *case.said}
    spoken = {signed for member in spoken for signed in (atom(member), f"-{atom(member)}")}
    question = {
        "goal": offer.goals,
        "stated": offer.assumptions,
        "heard": case.heard,
        "said": case.said,
        "own_goal": declared.goals,
        "hypothesis": declared.hypotheses,
        "answer": declared.answers,
        "public": filter(declared.is_public, spoken),
        "disinformation": filter(declared.is_disinformation, spoken),
        "world": _ASKED,
    }
    heard = [Rule((Function("__heard", (parse_literal(m),)),)) for m in sorted(case.facts)]
    own = [rule for _, rule in knowledge.compiled.rules()]
    definitions = {str(rule.head[0]) for rule in rules_of("proposals.lp")}

    def defined(found: Function) -> Function:
        if found.name == "holds":
            return Function("in", (_WORLD, *found.arguments))
        return Function("meets", (_WORLD, found)) if found.name in definitions else found

    support = Function("some", (_WORLD,)), Not(Function("hard", (_WORLD,)))
    return "\n".join(
        [
            "% Run with `clingo --eq=0`. The last answer has the verdict.\n\n% The question.",
            *(f"{name}({m})." for name, members in question.items() for m in sorted(members)),
            "\n% The agent's rules, and abduction.lp, in each world.",
            *_copies([*own, *_parsed(knowledge.compiled.frame()), *heard], _within, support),
            "\n% proposals.lp, in each world.",
            *_copies(rules_of("proposals.lp"), defined, support),
            "#defined questioned/1. #defined barred/1. #defined heard/1. #defined said/1.",
            "#defined disinformation/1.\n",
            *_gate(case, offer),
            encoding("worlds.lp"),
            encoding("verdicts.lp"),
        ]
    )


def legality_program(terms: Terms, offer: Offer, heard: frozenset[Literal]) -> str:
    """A program that has an answer set just if the agent would sign some terms.

    It has a copy of the hard rules for each set of facts that they see. The domains, limits and
    reservation value are checked beforehand, since clingo has no fractions. So is whether each rule
    can be evaluated, since clingo drops one that cannot.
    """
    lines = ["% Run with `clingo --eq=0`. The offer is legal just if there is an answer set."]
    whole = {**terms.profile.defaults, **terms.normalised(offer)}
    found = breaches(terms, whole, heard)
    if any(breach.kind != "rule" or (breach.reason and breach.reason.detail) for breach in found):
        return f"{lines[0]}\n\n{_SETTLED}\n:- #true."
    if terms.has_rules and any(i.kind in ("decimal", "real") for i in terms.issues.values()):
        raise NegologError(
            "plain clingo cannot calculate with a decimal or real issue. Use `explain`."
        )
    for number, (gate, world) in enumerate(terms.judges(heard)):
        deals = [
            f"deal({party}{spell(symbol(name))},{_as_seen(terms, name, value)})"
            for name, value in whole.items()
            for party in ("", f"{gate.party},")
        ]
        lines += ["", f"some({number}).", *_hard(gate, world, number, deals)]
    return "\n".join([*lines, "", ":- in(W,L), in(W,-L).", "#defined in/2."])


def _as_seen(terms: Terms, name: str, value: Value) -> str:
    """A value as rules see it."""
    return (
        shown(value / terms.unit(name)) if terms.issues[name].curve else spell(symbol(str(value)))
    )


def _gate(case: Supports, offer: Proposal) -> Iterator[str]:
    if not isinstance(gate := case.gate, GoalsGate):
        yield "ungated.\n"
        return
    hope = case.conditions("honest_hope", offer.goals)
    _, approved = case.approved_for(offer.goals) or ((), case)
    worlds = {"now": gate.worlds(offer.goals, case.heard)}
    if more := nearest_edit(approved, Proposal(offer.goals), [offer.goals], hope):
        later = cast(GoalsGate, approved.gate)
        worlds["more"] = later.worlds(offer.goals, case.heard | more.conditions)
    for when, own in worlds.items():
        for number, world in enumerate(own):
            name = Function("rules", (Function(when), number))
            yield f"% The hard rules and commitments, with what they see.\nworld({name})."
            yield from _hard(gate.gate, world, name)
            if faults_of(gate.gate.evaluated((), world)):
                yield f"{_SETTLED}\n:- some({name})."


def _hard(gate: Gate, world: World, name: Term, deals: Iterable[str] = ()) -> Iterator[str]:
    goals = (fact for goal in sorted(world.goals) for fact in gate.goal_facts(goal, True))
    given = [*sorted(world.facts), *deals, *(shown(("deal", *row)) for _, row, _ in goals)]
    facts = [*map(parse_literal, given), Function(PARTNER, (Function(shown(gate.party)),))]
    inputs = gate.inputs.facts(gate.facts.read)
    facts += [fact for fact in inputs if str(fact.negated()) not in world.facts]
    rules = [*(rule.tree for rule in gate.rulebook.statements), *(Rule((f,)) for f in facts)]
    yield from _copies(rules, lambda found: _within(found, name), (Function("some", (name,)),))


def _parsed(text: str) -> list[Rule]:
    """The rules of an encoding. Its external atoms are false, unless they are given as facts."""
    lines = (line for line in text.split("\n") if not line.startswith("#external"))
    trees = (statement.tree for statement in split_statements("\n".join(lines), "asp", "pr"))
    return [tree for tree in trees if isinstance(tree, Rule)]


def _within(found: Function, world: Term = _WORLD) -> Function:
    return Function("in", (world, found))


def _copies(
    rules: Iterable[Rule], change: Callable[[Function], Function], conditions: tuple[Part, ...]
) -> Iterator[str]:
    """Rules with each atom changed, and with further conditions."""

    def copy(part: Part) -> Part:
        match part:
            case Function():
                return change(part)
            case Pool():
                return part.having(tuple(map(change, atoms_of(part))))
            case Not(literal):
                return Not(copy(literal))
            case Element(terms, literal, inner):
                return Element(terms, literal and copy(literal), tuple(map(copy, inner)))
            case Aggregate(function, elements, guards):
                return Aggregate(function, tuple(map(copy, elements)), guards)  # type: ignore[arg-type]
        return part

    for rule in rules:
        if exact := [t for t in subterms(*terms_of(*rule.head, *rule.body)) if own_marks(t)]:
            raise NegologError(
                f"plain clingo has only 32-bit integers, and cannot read `{spell(exact[0])}`. "
                "Use `explain`."
            )
        yield str(Rule(tuple(map(copy, rule.head)), (*conditions, *map(copy, rule.body))))
