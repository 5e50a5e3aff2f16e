"""Statements with variables and pools, each of which stands for all its instances.

The papers write their rules as schemata. `instances` is the one mechanism behind them all: it gives
clingo a rule for each schema, and reads the instances off the ground program. `instantiated` uses
it for the sections of an agent whose conditions are about `pr`, and `argumentation/clauses.py` for
a framework.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from negolog.engines.clingo.program import Program
from negolog.errors import excerpt, raise_all, suggestion
from negolog.language import (
    RESERVED,
    Function,
    Term,
    is_amount,
    parse_literal,
    signature,
    spell,
    subterms,
)
from negolog.limits import Limits
from negolog.spec import Spec, Statement
from negolog.spec.compiling import Compilation
from negolog.spec.forms import Inference, Schema, Valued
from negolog.spec.outline import calculates
from negolog.spec.rules import read_rules
from negolog.spec.syntax import Aggregate, Constant, Element, Rule, terms_of, uses
from negolog.spec.undefined import UNDEFINED, hazard_of, hazards

SECTIONS = ("pr", "hypotheses", "goal", "bs", "lying", "evidence", "desires", "expertise")
"""The sections in which plain conditions give variables their values. In `pr`, of a `prefer`."""

Instance = tuple[Function, ...]
"""The atoms of a schema, with a value for each variable and pool."""

_INSTANCE = "__instance"


def instances(
    schemata: Sequence[Statement], context: Iterable[Statement], path: str, limits: Limits
) -> tuple[Program, list[dict[str, Instance]]]:
    """Ground some schemata beside the rules that their conditions are about.

    Each schema is a `Rule` whose head lists its atoms. The result is the ground program and, for
    each schema, the instances whose conditions can hold, under the atom that says that they do.
    An instance that cannot be evaluated is an error, where clingo would drop it.
    """
    asked = [
        s.meaning(Rule((Function(_INSTANCE, (number, *s.tree.head)),), s.tree.body))
        for number, s in enumerate(schemata)
    ]
    statements = [*context, *asked]
    faults = hazards(statements, ()) if any(calculates(s.tree) for s in asked) else []
    rules = [(statement, statement.tree) for statement in statements]
    ours = set(map(id, asked))
    rules += ((fault.statement, fault.detector) for fault in faults if id(fault.statement) in ours)
    program = Compilation(rules).ground("", path, limits)
    for name in sorted(name for name in program.atoms if name.startswith(UNDEFINED)):
        raise faults[hazard_of(name)].error(name)
    found: list[dict[str, Instance]] = [{} for _ in schemata]
    for name in program.atoms:
        if name.startswith(_INSTANCE):
            arguments: Any = parse_literal(name).arguments
            found[arguments[0]][name] = arguments[1:]
    for statement, own in zip(schemata, found, strict=True):
        if any(f'{RESERVED}x("' in name for name in own):
            raise statement.error("a value here is a fraction with no last digit. Round it.")
    return program, found


def resolved(schemata: Sequence[Statement], spec: Spec) -> list[Statement]:
    """Some rules with the spec's `#const` values, and with the checks that those of `pr` get."""
    constants = [s for s in spec.section("pr") if isinstance(s.tree, Constant)]
    return read_rules({"pr": [*constants, *schemata]}).pr


def in_written_order(
    found: Iterable[Instance], schema: Rule, ranks: dict[Term, int]
) -> list[Instance]:
    """Instances as a person would list them, since declared order breaks ties.

    The values of a pool keep their order, numbers rise, and other values go by their `ranks`.
    """
    own = ranks_in(schema.head)
    if any(getattr(term, "operator", "") == ".." for term in subterms(*terms_of(*schema.head))):
        own = {value: rank for value, rank in own.items() if not is_amount(value)}

    def place(term: Term) -> tuple[int, Any]:
        if term in own:
            return 0, own[term]
        if is_amount(term):
            return 1, term.toordinal() if hasattr(term, "toordinal") else term
        return (2, ranks[term]) if term in ranks else (3, spell(term))

    return sorted(found, key=lambda instance: list(map(place, _values(instance))))


def ranks_in(parts: Iterable[Any]) -> dict[Term, int]:
    """The place at which each value is first written in some atoms."""
    return {value: rank for rank, value in enumerate(dict.fromkeys(_values(parts)))}


def _values(parts: Iterable[Any]) -> Iterator[Term]:
    return (term for term in subterms(*terms_of(*parts)) if not getattr(term, "arguments", ()))


# The sections of an agent.


def schemata_of(spec: Spec) -> list[Statement]:
    """The statements of `SECTIONS` that have instances, each as a `Rule` that lists its atoms."""
    statements = (statement for name in SECTIONS for statement in spec.section(name))
    return [s.meaning(rule) for s in statements if (rule := _as_rule(s.tree))]


def instantiated(spec: Spec, inputs: Sequence[Statement], limits: Limits) -> Spec:
    """A spec in which each schema is replaced by its instances. `inputs` are facts beside `pr`.

    An instance counts if its conditions hold for certain: whichever rules of `pa` the agent uses,
    and whatever it assumes or hears. Lies and bs are left aside, as in an honest belief set.
    """
    check_conditions(spec)
    schemata = resolved(schemata_of(spec), spec)
    firm = [statement for statement in spec.rules.pr if not _as_rule(statement.tree)] + [*inputs]
    has_conditions = any(any(uses(Rule((), schema.tree.body))) for schema in schemata)
    context = [*firm, *_optional(spec), *_assumable(spec)] if has_conditions else []
    program, possible = instances(schemata, context, spec.path, limits)
    certain = _certain(program, [name for own in possible for name in own], spec, limits)
    ranks = ranks_in(part for statement in firm for part in statement.tree.head)
    found: dict[Statement, list[Instance]] = {}
    for schema, own in zip(schemata, possible, strict=True):
        kept = [instance for name, instance in own.items() if name in certain]
        if own and not kept:
            raise schema.error(
                "these conditions never hold for certain, since they rest on a hypothesis, a rule "
                "under `pa` or a choice. Use only inputs, and what `pr` always concludes."
            )
        found[schema] = in_written_order(kept, schema.tree, ranks)
    sections = dict(spec.sections)
    for name in sections.keys() & SECTIONS:
        sections[name] = tuple(one for s in sections[name] for one in _replaced(s, found.get(s)))
    return replace(spec, sections=sections)


def check_conditions(spec: Spec) -> None:
    """Refuse a condition that nothing supplies, which would leave a schema with no instance."""
    rules = [*spec.rules.pr, *spec.rules.pa, *_assumable(spec)]
    supplied = {signature(a) for s in rules for a, role in uses(s.tree) if role == "concludes"}
    supplied |= spec.vocabulary.given | spec.vocabulary.announced
    problems = []
    for schema in schemata_of(spec):
        for atom, _ in uses(Rule((), schema.tree.body)):
            if (own := signature(atom)) not in supplied:
                way_out = suggestion(str(own), map(str, supplied)) or " State it under `pr`."
                if schema in spec.section("evidence"):
                    way_out += f" For a premise, give it a value: `{excerpt(str(atom))} : t`."
                problem = f"neither `pr` nor an input supplies `{own}`.{way_out}"
                problems.append(schema.error(problem, atom.at, missing=own.name))
    raise_all(problems)


def _as_rule(tree: object) -> Rule | None:
    """A schema as a rule whose head lists its atoms; None if the statement stands for itself."""
    if isinstance(tree, Rule) and not tree.body:  # Most statements of a large spec.
        return None
    match tree:
        case Schema():
            return tree.rule
        case Rule((Function("prefer", (_, _), False),), (_, *_)):
            return tree
        case Inference() if not tree.is_ground:
            return tree.rule
    return None


def _replaced(statement: Statement, found: list[Instance] | None) -> Iterable[Statement]:
    """The statements that one stands for. Each keeps its text and its line, for explanations."""
    if found is None:
        return [statement]
    return [statement.meaning(_instance(statement.tree, atoms)) for atoms in found]


def _instance(schema: Schema | Rule | Inference, atoms: Instance) -> object:
    """The tree of one instance, as if it had been written out."""
    if isinstance(schema, Schema):
        return atoms[0]
    if isinstance(schema, Rule):
        return Rule(atoms)
    written = (schema.conclusion, *schema.premises)
    conclusion, *premises = (Valued(a, one.value) for a, one in zip(atoms, written, strict=True))
    if premises or schema.value:
        return Inference(conclusion, tuple(premises), schema.value)
    return conclusion


def _optional(spec: Spec) -> Iterator[Statement]:
    """The rules under `pa`, each behind a switch that is free."""
    for number, statement in enumerate(spec.rules.pa):
        switch = Function("__on", (number,))
        yield statement.meaning(Rule((_choice([switch]),)))
        yield statement.meaning(statement.tree.given(switch))


def _assumable(spec: Spec) -> list[Statement]:
    """For each hypothesis, a rule that leaves it and its denial free."""
    choices = []
    for statement in spec.section("hypotheses"):
        rule = _as_rule(statement.tree) or Rule((statement.tree,))
        atoms = [atom for atom, role in uses(rule) if role == "concludes"]
        choice = _choice([*atoms, *(atom.negated() for atom in atoms)])
        choices.append(statement.meaning(Rule((choice,), rule.body)))
    return resolved(choices, spec)


def _choice(atoms: Iterable[Function]) -> Aggregate:
    return Aggregate("", tuple(Element((), atom, ()) for atom in atoms))


def _certain(program: Program, names: list[str], spec: Spec, limits: Limits) -> set[str]:
    """The atoms that hold in every model. As a rule the grounder has settled that."""
    if all(map(program.is_fact, names)):
        return set(names)
    from negolog.engines.clingo.named import NamedSolver

    if (found := NamedSolver(program, limits).consequences((), names)) is None:
        problem = "the agent has no belief set. Look for facts that contradict each other."
        raise spec.error(problem, missing="")
    return found
