"""A framework written as clauses with variables, in the convention of ABALearn, and its instances.

`assumption(A)`, `contrary(A,C)` and `prefer(A,B)` are declarations, and any other clause is a rule.
A ground statement stands for itself. The instances of the others come from a program that derives
every sentence which could be derived, with these further roles for a sentence:

    wanted     a rule would use it, given the rule's other premises
    used       an instance of a rule or of a declaration mentions it
    assumed    it is an instance of an assumption

An assumption is *open* if its own conditions leave a variable without a value. It holds only where
it is used.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import count, product

from negolog.errors import NegologError, SpecError, excerpt, raise_all
from negolog.language import (
    Function,
    Pool,
    Term,
    Variable,
    alternatives,
    is_ground,
    literal,
    may_match,
    parse_literal,
    replaced,
    signature,
    spell,
    variables,
)
from negolog.language.literals import canonical
from negolog.limits import Limits
from negolog.logic.argumentation.spelling import SpeltSystem
from negolog.logic.argumentation.system import Contrary, InferenceRule, Preference, System
from negolog.logic.schemata import in_written_order, instances, ranks_in, resolved
from negolog.spec import Spec, Statement
from negolog.spec.binding import names, steps
from negolog.spec.syntax import Atom, Comparison, Part, Rule, atoms_of, terms_of, with_terms
from negolog.spec.vocabulary import DECLARATIONS

_INDIVIDUAL = "__individual"

Clause = tuple[Statement, Function, tuple[Part, ...]]
"""A statement, and the head and body of one of the clauses that its pools stand for."""


def read_arguments(
    spec: Spec,
    facts: Iterable[Statement],
    limits: Limits,
    heard: Iterable[str] = (),
    assumed: Iterable[str] = (),
    stated: bool = True,
) -> System:
    """The framework of a spec's `arguments`, with some further ground facts.

    Another party's `heard` sentences and `assumed` assumptions give variables further values. If
    `stated`, the heard ones are facts too.
    """
    clauses = clauses_of(resolved([*spec.section("arguments"), *facts], spec))
    told = _as_facts((fact for fact in map(parse_literal, heard) if not declares(fact)), spec)
    clauses += _as_facts((Function("assumption", (parse_literal(a),)) for a in assumed), spec)
    schemata = [clause for clause in clauses if _is_schema(clause)]
    grounding = Grounding(clauses + told)
    found = iter(grounding.instances(schemata, spec.path, limits) if schemata else ())
    clauses += told * stated

    assumptions: list[str] = []
    rules: dict[tuple[str, ...], InferenceRule] = {}
    pairs: dict[str, dict[tuple[str, str], Contrary | Preference]] = defaultdict(dict)
    for clause in clauses:
        statement, head, _ = clause
        for instance in next(found) if _is_schema(clause) else [sentences_of(clause)]:
            first, *others = map(_spelt, instance)
            if not declares(head):
                rules.setdefault((first, *others), (first, tuple(others), statement.line))
            elif others:
                pairs[head.name][first, others[0]] = (first, others[0], statement.line)
            else:
                assumptions.append(first)
    return ClauseSystem(
        assumptions,
        list(rules.values()),
        pairs["contrary"].values(),
        spec.path,
        preferences=pairs["prefer"].values(),
    )


def clauses_of(statements: Iterable[Statement]) -> list[Clause]:
    """The clauses of some statements, after a check for likely mistakes."""
    clauses = [clause for statement in statements for clause in _unpooled(statement)]
    raise_all(_mistakes(clauses))
    return clauses


def has_schemata(spec: Spec) -> bool:
    """Whether the instances of a spec's `arguments` may depend on what is heard."""
    statements = resolved(spec.section("arguments"), spec)
    return any(_is_schema(clause) for statement in statements for clause in _unpooled(statement))


def _as_facts(facts: Iterable[Function], spec: Spec) -> list[Clause]:
    return [(Statement(f"{f}.", spec.path, 0, tree=Rule((f,), plain=True)), f, ()) for f in facts]


class ClauseSystem(SpeltSystem):
    """A framework whose sentences are terms of the spec language, so `0.50` is `0.5`."""

    def sentence(self, text: str) -> str:
        try:
            return literal(text)
        except NegologError:
            return super().sentence(text)


def _spelt(term: Term) -> str:
    text = spell(term)
    return spell(canonical(term)) if "." in text else text


def declares(atom: Function) -> bool:
    """Whether an atom declares an assumption, a contrary or a preference."""
    return not atom.negative and DECLARATIONS.get(atom.name) == len(atom.arguments)


def sentences_of(clause: Clause) -> tuple[Term, ...]:
    """What a declaration is about, or the head and the premises of a rule."""
    _, head, body = clause
    if declares(head):
        return head.arguments
    return (head, *(part for part in body if isinstance(part, Function)))


def _is_schema(clause: Clause) -> bool:
    statement, head, body = clause
    if body and (declares(head) or not all(isinstance(part, Function) for part in body)):
        return True
    return not statement.tree.plain and not all(map(is_ground, sentences_of(clause)))


def _unpooled(statement: Statement) -> Iterator[Clause]:
    """Clauses in which each atom is one atom: an inner pool, a range or `_` gets a variable."""
    rule: Rule = statement.tree
    if rule.plain:
        assert isinstance(rule.head[0], Function)
        yield statement, rule.head[0], rule.body
        return
    options = [_atoms(part) if isinstance(part, Atom) else [part] for part in rule.head + rule.body]
    for chosen in product(*options):
        head, *body = with_variables(chosen)
        assert isinstance(head, Function)
        yield statement, head, tuple(body)


def _atoms(atom: Atom) -> list[Function]:
    """The atoms of a pool. Those of `assumption(a(x;y))` are pooled one level down."""
    found: list[Function] = []
    for member in atoms_of(atom):
        choices = map(alternatives, member.arguments) if declares(member) else None
        found += map(member.having, product(*choices)) if choices else [member]
    return found


def with_variables(parts: Sequence[Part]) -> list[Part]:
    """Some parts with a variable for each inner pool, range and `_`, then the equations."""
    fresh = (Variable(f"__V{number}") for number in count())
    equations: list[Part] = []

    def named(term: Term) -> Term:
        if isinstance(term, Pool) or getattr(term, "operator", "") == "..":
            equations.append(Comparison((variable := next(fresh), term), ("=",)))
            return variable
        return next(fresh) if term == Variable("_") else term

    changed = [
        with_terms(part, lambda term: replaced(term, named)) if isinstance(part, Function) else part
        for part in parts
    ]
    return changed + equations


def _mistakes(clauses: Sequence[Clause]) -> Iterator[SpecError]:
    """Statements that were probably meant as declarations, and would be read as idle facts."""
    assumed = {kind_of(head.arguments[0]) for _, head, _ in clauses if _is_assumption(head)}
    mentioned = {kind_of(s) for c in clauses for s in sentences_of(c)[not declares(c[1]) :]}
    meant = cache(lambda name: get_close_matches(name, ["assumption", "contrary"], 1, 0.85))
    for clause in clauses:
        statement, head, body = clause
        name = excerpt(head.name)
        if declares(head):
            about = head.arguments[: 1 + (head.name == "prefer")]
            for term in head.arguments if _is_schema(clause) else ():
                if not (isinstance(term, Function) and term.name):
                    problem = f"`{excerpt(spell(term))}` is no sentence. Write one such as `a(X)`."
                    yield statement.error(problem, getattr(term, "at", 0))
                elif term in about and kind_of(term) not in assumed:
                    problem = f"`{excerpt(spell(term))}` is not an assumption. Declare it as one."
                    yield statement.error(problem, term.at, missing=term.name)
        elif any(isinstance(part, Function) and declares(part) for part in body):
            yield statement.error("a premise is a sentence. Write an assumption bare, as `a(X)`.")
        elif kind_of(head) in mentioned or not head.arguments:
            continue
        elif head.name in DECLARATIONS:
            form = "assumption(A)" if head.name == "assumption" else f"{name}(A,B)"
            yield statement.error(f"write this as `{form}.`")
        elif near := meant(head.name):
            yield statement.error(f"no rule uses `{name}`. Did you mean `{near[0]}`?")
        elif not body and head.arguments[1:] and assumed.issuperset(map(kind_of, head.arguments)):
            yield statement.error(
                f"unknown fact `{name}`, which no rule uses. Between assumptions, write "
                "`contrary(TARGET,ATTACKER).` or `prefer(BETTER,WORSE).`"
            )


def _is_assumption(atom: Function) -> bool:
    return atom.name == "assumption" and declares(atom)


def kind_of(sentence: Term) -> object:
    """The signed predicate of a sentence."""
    return (signature(sentence), sentence.negative) if isinstance(sentence, Function) else sentence


def as_role(role: str, sentence: Term) -> Function:
    """The atom that gives a sentence a role. `p` and `-p` do not clash, as they would in clingo."""
    if not (isinstance(sentence, Function) and sentence.name):
        return Function(f"__{role}", (sentence,))
    name = f"__{role}_{'minus' if sentence.negative else 'plus'}_{sentence.name}"
    return Function(name, sentence.arguments, at=sentence.at)


def _condition(part: Part) -> Part:
    """A premise or a condition, as the program that finds the instances has it."""
    if not isinstance(part, Function):
        return part
    return (
        as_role("assumed", part.arguments[0]) if _is_assumption(part) else as_role("derived", part)
    )


def _bound(conditions: Sequence[Part]) -> set[str]:
    """The variables that some conditions give values to."""
    bound = set[str]()
    for step in steps(conditions, names(*terms_of(*conditions))):
        atoms = [part for part in step.conditions if isinstance(part, Function)]
        if not step.solved or atoms:
            bound |= names(*terms_of(*(atoms if step.solved else step.conditions)))
    return bound


class Grounding:
    """The program that finds the instances of a framework's schemata."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._clauses = clauses
        self._loose: Statement | None = None
        """The first rule with a variable that only open assumptions mention."""
        self._better = [
            head.arguments[0] for _, head, _ in clauses if head.name == "prefer" and declares(head)
        ]
        self._open: dict[object, list[Term]] = defaultdict(list)
        for _, head, body in clauses:
            if _is_assumption(head) and not names(head) <= _bound(body):
                self._open[kind_of(head.arguments[0])].append(head.arguments[0])

    def context(self) -> list[Statement]:
        """The rules that give each sentence its roles."""
        rules = [c[0].meaning(rule) for c in self._clauses for rule in self._rules(c)]
        if self._loose:
            rules += map(self._loose.meaning, self._individuals())
        return rules

    def instances(
        self, schemata: Sequence[Clause], path: str, limits: Limits
    ) -> list[list[tuple[Function, ...]]]:
        """The instances of each schema, as `sentences_of` lists them."""
        context = self.context()
        asked = [clause[0].meaning(self.schema(clause)) for clause in schemata]
        ranks = ranks_in(head for _, head, _ in self._clauses)
        found = instances(asked, context, path, limits)[1]
        return [
            in_written_order(own.values(), schema.tree, ranks)
            for schema, own in zip(asked, found, strict=True)
        ]

    def schema(self, clause: Clause) -> Rule:
        """A clause's sentences, under the conditions on which it has an instance."""
        _, head, body = clause
        conditions = list(map(_condition, body))
        sentences = sentences_of(clause)
        if _is_assumption(head):
            if not names(head) <= _bound(body):
                conditions.append(as_role("used", sentences[0]))
        elif declares(head):
            about = sentences[: 1 + (head.name == "prefer")]
            conditions += (as_role("assumed", sentence) for sentence in about)
        return Rule(sentences, tuple(conditions))  # type: ignore[arg-type]

    def _rules(self, clause: Clause) -> Iterator[Rule]:
        """What a clause says of the roles of its sentences."""
        head = clause[1]
        if _is_assumption(head):
            return self._of_assumption(clause)
        return self._of_pair(clause) if declares(head) else self._of_rule(clause)

    def _of_assumption(self, clause: Clause) -> Iterator[Rule]:
        (assumption,), conditions = sentences_of(clause), map(_condition, clause[2])
        yield Rule((as_role("assumed", assumption),), self.schema(clause).body)
        yield Rule((as_role("derived", assumption),), (as_role("assumed", assumption),))
        if self._is_open(assumption):
            yield Rule(
                (as_role("derived", assumption),), (*conditions, as_role("wanted", assumption))
            )

    def _of_pair(self, clause: Clause) -> Iterator[Rule]:
        """A contrary or a preference uses what its own conditions give, or its first half does."""
        _, head, body = clause
        (first, second), conditions = head.arguments, tuple(map(_condition, body))
        for sentence in filter(self._is_open, (first, second)):
            if names(sentence) <= _bound(body):
                yield Rule((as_role("used", sentence),), conditions)
        if not (self._is_open(second) and names(second) <= names(first) | _bound(body)):
            return
        # What is merely worse matters only if the order goes on through it.
        if head.name == "contrary" or any(may_match(better, second) for better in self._better):
            yield Rule((as_role("used", second),), (*conditions, as_role("assumed", first)))

    def _of_rule(self, clause: Clause) -> Iterator[Rule]:
        statement, head, body = clause
        premises = tuple(map(_condition, body))
        yield Rule((as_role("derived", head),), premises)
        for sentence in filter(self._is_open, sentences_of(clause)):
            yield Rule((as_role("used", sentence),), premises)
        if wanted := [p for p in body if isinstance(p, Function) and self._is_open(p)]:
            others = [_condition(part) for part in body if part not in wanted]
            for name in sorted(names(*wanted) - _bound(others)):
                others.append(Function(_INDIVIDUAL, (Variable(name),)))
                self._loose = self._loose or statement
            yield from (Rule((as_role("wanted", premise),), tuple(others)) for premise in wanted)

    def _is_open(self, sentence: Term) -> bool:
        return any(
            may_match(pattern, sentence) for pattern in self._open.get(kind_of(sentence), ())
        )

    def _individuals(self) -> list[Rule]:
        """Every value that is written, for a variable that only open assumptions mention.

        These are all the values there are, unless a statement makes new ones.
        """
        assert self._loose
        terms = [term for clause in self._clauses for term in _arguments(clause)]
        values = dict.fromkeys(term for term in terms if not variables(term))
        if not values or any(variables(t) and not isinstance(t, Variable) for t in terms):
            raise self._loose.error(
                "a variable here is only in assumptions, and so gets no value. Add a premise that "
                "lists its values, such as `item(X)`."
            )
        return [Rule((Function(_INDIVIDUAL, (value,)),)) for value in values]


def _arguments(clause: Clause) -> Iterator[Term]:
    """The arguments of a clause's sentences, and the sides of its equations."""
    for sentence in sentences_of(clause):
        yield from sentence.arguments if isinstance(sentence, Function) else ()
    for part in clause[2]:
        if isinstance(part, Comparison) and part.signs == ("=",):
            yield from part.terms
