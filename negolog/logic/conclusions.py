"""An agent's `arguments` and `evidence` as further rules of `pr`.

`Spec.rules` includes them. So verdicts, counter-offers, hard rules, proofs and compiled modules all
reason with one program, and none has a reading of its own of these two sections.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from negolog.errors import SpecError, excerpt, raise_all
from negolog.graphs import reachable
from negolog.language import RESERVED, Function, Predicate, is_ground, may_match, signature
from negolog.logic.argumentation.clauses import (
    Clause,
    clauses_of,
    declares,
    kind_of,
    sentences_of,
    with_variables,
)
from negolog.logic.argumentation.conclusions import Conclusions, unsupported
from negolog.logic.schemata import resolved
from negolog.spec import Spec, Statement
from negolog.spec.rules import RuleSections, announced
from negolog.spec.slips import is_slip
from negolog.spec.statement import Derived
from negolog.spec.syntax import Atom, Comparison, Rule, atoms_of, uses
from negolog.spec.vocabulary import (
    DEALS,
    LISTED_SECTIONS,
    RULE_SECTIONS,
    asked,
    concluded,
    predicate_of,
)

Sourced = tuple[Statement, Rule]


def conclusions(spec: Spec, written: RuleSections) -> list[Statement]:
    """The rules for a spec's arguments and evidence, beside those that are `written` as rules."""
    found = dict.fromkeys([*_of_arguments(spec, written), *_of_evidence(spec, written)])
    return [
        Derived(statement.text, statement.path, statement.line, statement.column, rule, number)
        for number, (statement, rule) in enumerate(_needed(list(found)))
    ]


def _of_arguments(spec: Spec, written: RuleSections) -> Iterator[Sourced]:
    clauses = clauses_of(resolved(spec.section("arguments"), spec))
    if problems := list(unsupported(clauses)):
        stated = (sentences_of(clause)[0] for clause in clauses)
        own = {signature(sentence) for sentence in stated if isinstance(sentence, Function)}
        rules = [*written.pr, *written.pa, *written.rules, *written.commitments]
        raise_all(problems if own & asked([*rules, *written.properties]).keys() else ())
        return
    inputs = {predicate_of(statement.tree) for statement in spec.everywhere("inputs")}
    outside = inputs | concluded(spec.section("hypotheses"))
    raise_all(
        _unsupplied(clauses, spec, written, inputs | concluded(spec.everywhere("hypotheses")))
    )
    translation = Conclusions(clauses, outside)
    read = translation.read_from_outside()
    for clause in clauses:
        statement, head, body = clause
        sentence = sentences_of(clause)[0]
        is_default = head.name == "assumption" if declares(head) else bool(body)
        is_input = isinstance(sentence, Function) and signature(sentence) in inputs
        if is_default and kind_of(sentence) in read and not is_input:
            raise statement.error(
                f"`{excerpt(str(sentence))}` is a hypothesis that these arguments read, so they "
                "cannot also conclude it. Conclude another sentence, and let both lead to a third."
            )
    yield from (p for p in translation.rules() if signature(next(uses(p[1])).atom) not in inputs)


def _unsupplied(
    clauses: Sequence[Clause], spec: Spec, written: RuleSections, outside: set[Predicate]
) -> Iterator[SpecError]:
    """Premises and contraries that never hold, though the spec seems to supply them."""
    stated = (sentences_of(c)[0] for c in clauses if c[1].name != "contrary")
    own = {signature(s) for s in stated if isinstance(s, Function)} | outside
    own |= concluded(spec.elsewhere("arguments"))
    rules = [*written.pr, *written.pa, *written.rules, *written.commitments]
    unseen = concluded(rules) | announced(spec.everywhere(*RULE_SECTIONS))
    weighed = weighed_predicates(spec)
    for clause in clauses:
        for atom in (s for s in sentences_of(clause)[1:] if isinstance(s, Function)):
            if (wanted := signature(atom)) in own:
                continue
            if wanted in DEALS:
                problem = "only hard rules see `deal`. Move this rule under `declare rules:`."
                yield clause[0].error(problem, atom.at)
            elif wanted in unseen or wanted in weighed:
                source = "rules supply" if wanted in unseen else "facts of `evidence` supply"
                yield clause[0].error(
                    f"only {source} `{wanted}`, and arguments cannot see them. State it under "
                    "`arguments`, or make it a hypothesis or an input.",
                    atom.at,
                )
            elif meant := [
                p for p in sorted(outside) if p.name == atom.name or is_slip(atom.name, p.name)
            ]:
                problem = f"nothing supplies `{wanted}`. Did you mean `{meant[0]}`?"
                yield clause[0].error(problem, atom.at)


def weighed_predicates(spec: Spec) -> set[Predicate]:
    """The predicates that the agent's evidence is about."""
    if not (statements := spec.section("evidence")):
        return set()
    from negolog.logic.evidence.conclusions import as_rule

    heads = (as_rule(statement).head[0] for statement in statements)
    return {signature(atom) for head in heads if isinstance(head, Atom) for atom in atoms_of(head)}


def _of_evidence(spec: Spec, written: RuleSections) -> Iterator[Sourced]:
    """The theory's rules, less those for an atom that something else supplies."""
    if not (statements := spec.section("evidence")):
        return
    from negolog.logic.evidence.conclusions import as_rule, evidence_rules

    outside = {predicate_of(statement.tree) for statement in spec.everywhere("inputs")}
    outside |= announced(spec.everywhere(*RULE_SECTIONS))
    others = [*written.pr, *written.pa, *written.rules, *written.commitments]
    others += spec.everywhere(*LISTED_SECTIONS, "goal")
    listed: dict[Predicate, set[Function]] = defaultdict(set)
    general: dict[Predicate, set[Function]] = defaultdict(set)
    for atom in (*_heads(others), *_heads(spec.section("arguments"))):
        unsigned = Function(atom.name, atom.arguments)
        (listed if is_ground(atom) else general)[signature(atom)].add(unsigned)
    schemata = resolved([statement.meaning(as_rule(statement)) for statement in statements], spec)
    pairs = [
        (statement, rule)
        for statement, schema in zip(statements, schemata, strict=True)
        for rule in _unpooled(schema.tree)
    ]
    for statement, rule in evidence_rules(*zip(*pairs, strict=True)):
        head = rule.head[0]
        assert isinstance(head, Function)
        atom, own = Function(head.name, head.arguments), signature(head)
        if own in outside or atom in listed[own] or any(may_match(g, atom) for g in general[own]):
            continue
        rivals = () if is_ground(atom) else sorted(listed[own], key=str)
        yield statement, rule.given(*(Comparison((atom, rival), ("!=",)) for rival in rivals))


def _unpooled(schema: Rule) -> Iterator[Rule]:
    """Rules with one atom in place of each pool of atoms, and a variable for any inner pool."""
    for atoms in product(*(atoms_of(a) for a in schema.head if isinstance(a, Atom))):
        named = with_variables(atoms)
        yield Rule(tuple(named[: len(atoms)]), (*schema.body, *named[len(atoms) :]))


def _heads(statements: Iterable[Statement]) -> Iterator[Function]:
    for statement in statements:
        tree = getattr(statement.tree, "rule", statement.tree)
        if isinstance(tree, Rule):
            yield from (atom for atom, role in uses(tree) if role == "concludes")
        elif isinstance(tree, Function):
            yield tree


def _needed(rules: Sequence[Sourced]) -> list[Sourced]:
    """The rules for the author's own predicates, and those that they depend on."""
    depends: dict[str, set[str]] = defaultdict(set)
    heads = [next(uses(rule)).atom.name for _, rule in rules]
    for head, (_, rule) in zip(heads, rules, strict=True):
        depends[head].update(atom.name for atom, _ in uses(rule))
    needed = reachable([h for h in heads if not h.startswith(RESERVED)], depends.__getitem__)
    return [pair for head, pair in zip(heads, rules, strict=True) if head in needed]
