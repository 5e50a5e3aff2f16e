"""The translation of a spec's rules into strata of clauses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from decimal import Decimal
from typing import Any, TypeGuard

from negolog.engines.caching import cached_property
from negolog.language import (
    Function,
    Operation,
    Predicate,
    Term,
    Variable,
    replaced,
    signature,
    subterms,
)
from negolog.language.arithmetic import OF_DECIMALS
from negolog.policy.deals import GOAL, ON_THE_TABLE
from negolog.policy.declared_types import typing_of
from negolog.policy.lookups import Lookups
from negolog.policy.normalising import normalised
from negolog.policy.ordering import FIRST, SELECTOR, WRITTEN, ordered, without_blanks
from negolog.policy.profile import Profile
from negolog.policy.program import (
    Clause,
    Item,
    Match,
    Source,
    Step,
    Total,
    bound_by,
    relation_of,
    within,
)
from negolog.policy.strata import FACTS, OFFER, TABLES, Stratum, stratified
from negolog.policy.values import SHARE
from negolog.spec import Spec, Statement
from negolog.spec.binding import names
from negolog.spec.forms import InputTable
from negolog.spec.outline import Outline, signed
from negolog.spec.syntax import Aggregate, Element, Not, Part, Rule, terms_of, uses, with_terms
from negolog.spec.types import DECIMAL, WHOLE, Scope, Typing, kinds, type_of
from negolog.spec.vocabulary import DEALS, concluded


class Translation:
    """Some of a spec's rules, as clauses.

    Hard rules and properties are `strict`: they have lookups, and may not lose a row or a share.
    The rules of `pr` and `pa` keep clingo's meaning.
    """

    def __init__(
        self,
        spec: Spec,
        statements: Sequence[Statement],
        profile: Profile | None = None,
        heard: Sequence[Function] = (),
        strict: bool = True,
    ) -> None:
        """The facts that are `heard` matter only by their predicates and their types."""
        self.spec, self.words, self.statements = spec, spec.vocabulary, statements
        self._profile, self._heard, self.strict = profile, heard, strict
        inputs = (statement.tree for statement in self.words.inputs.values())
        self._tables = {
            Predicate(t.name, len(t.columns)) for t in inputs if isinstance(t, InputTable)
        }
        self._properties = set(self.words.properties)
        self._has_goal_issue = bool(profile and GOAL in profile.named)

    @cached_property
    def typing(self) -> Typing:
        """The types that reach each argument."""
        return typing_of(self.spec, self._profile, self.statements, self._heard)

    @cached_property
    def _outside(self) -> set[Predicate]:
        """The predicates whose facts may come from beliefs, or be heard."""
        return self.words.known | self.words.announced | set(map(signature, self._heard))

    def strata(self) -> list[Stratum]:
        """The clauses, in the order in which to evaluate them."""
        clauses = [clause for statement in self.statements for clause in self._clauses(statement)]
        found = stratified([*clauses, *self._clashes(clauses)], self._stage)
        if not self.strict:
            return found
        summed = _summed(clauses)
        # A recursion ends by finding nothing, so it has no lookups.
        return [
            one
            if one.is_recursive
            else one._replace(clauses=(self._strict(one.clauses[0], summed),))
            for one in found
        ]

    def _clauses(self, statement: Statement) -> Iterator[Clause]:
        source = Source("property" if statement in self._properties else "rule", statement)
        rule = statement.tree if statement.tree.plain else self._with_divisions(statement)
        for normal in normalised(statement, rule):
            if source.kind == "property" and not self._has_goal_issue:
                normal = normal._replace(body=tuple(map(_on_the_table, normal.body)))
            yield ordered(source, normal, self._rank)

    def _clashes(self, clauses: Sequence[Clause]) -> Iterator[Clause]:
        """`:- p(X), -p(X).`, for each predicate that a clause concludes and something may deny."""
        heads = {(signature(h.atom), h.atom.negative): c.source for c in clauses for h in c.heads}
        for (own, is_denial), source in heads.items():
            is_opposed = (own, not is_denial) in heads
            if is_denial if is_opposed else own in self._outside:
                atom = Function(own.name, tuple(Variable(f"X{n}") for n in range(own.arity)))
                yield Clause(source, (), (Match(atom), Match(atom.negated())))

    def _stage(self, atom: Function) -> int:
        """When the facts of an atom that come from outside the rules have arrived."""
        own = signature(atom)
        if own in DEALS:
            return OFFER
        return TABLES if own in self._closed else FACTS

    @cached_property
    def _closed(self) -> set[Predicate]:
        """The tables, and the predicates that only these rules supply."""
        return self._tables | (concluded(self.statements) - self._outside)

    # Order.

    def _rank(self, atom: Function) -> int:
        own = signature(atom)
        if own in DEALS or (own in self.words.given and own not in self._tables):
            return FIRST
        return SELECTOR if own.arity == 1 and own not in self._tables | self._stated else WRITTEN

    @cached_property
    def _stated(self) -> set[Predicate]:
        """The predicates that only facts supply."""
        rules = [*self.words.knowledge, *self.statements]
        return concluded(rules) - concluded(rule for rule in rules if rule.tree.body)

    # Division.

    def _with_divisions(self, statement: Statement) -> Rule:
        """A rule in which each `/` and `**` says whether it is on whole numbers."""
        rule: Rule = statement.tree
        if not any(map(_depends_on_types, subterms(*terms_of(*rule.head, *rule.body)))):
            return rule

        def settled(part: Part, scope: Scope, counted: bool = False) -> Any:
            def each(term: Term) -> Term:
                return replaced(term, lambda inner: self._operation(inner, scope, statement))

            match part:
                case Not(inner):
                    return Not(settled(inner, scope))
                case Aggregate(function, elements, guards, at):
                    own = tuple(settled(e, scope, part not in rule.head) for e in elements)
                    return Aggregate(function, own, tuple((s, each(t)) for s, t in guards), at)
                case Element():
                    scope = self.typing.within(part, scope, counted)
            return with_terms(part, each)

        scope = self.typing.scope(rule.body)
        head, body = (tuple(settled(part, scope) for part in side) for side in rule[:2])
        return Rule(head, body, rule.label)

    def _operation(self, term: Term, scope: Scope, statement: Statement) -> Term:
        if not _depends_on_types(term):
            return term
        dividend, divisor = term.arguments
        first, second = (kinds(type_of(operand, scope)) for operand in term.arguments)
        if DECIMAL not in first | second:
            is_share = term.operator == "/" and self._is_share(dividend, divisor, statement.tree)
            return Operation(SHARE, term.arguments, term.at) if is_share else term
        if term.operator == "/" and WHOLE in first & second:
            exact = Operation("/", (Operation("*", (dividend, Decimal("1.0"))), divisor))
            raise statement.error(
                f"`{term}` may get whole numbers, whose remainder it drops, or a decimal, which it "
                f"divides exactly. Write `{exact}` to divide exactly, or keep whole numbers and "
                "decimals in different predicates.",
                term.at,
            )
        return Operation(OF_DECIMALS[term.operator], term.arguments, term.at)

    def _is_share(self, dividend: Term, divisor: Term, rule: Rule) -> bool:
        """Whether a division is by hundreds, of what no offer can change."""
        if not (self.strict and isinstance(divisor, int) and divisor > 0 and divisor % 100 == 0):
            return False
        if getattr(dividend, "operator", "") == "*":  # This rounds an amount, and is no share.
            return False
        atoms = (atom for atom, role in uses(rule) if role == "needs")
        return names(dividend) <= names(*(a for a in atoms if signed(a) not in self._offered))

    @cached_property
    def _offered(self) -> set[str]:
        """The names of the predicates that depend on the offer or on a choice."""
        outline = Outline(self.statements)
        return outline.following({"deal", *outline.undecided})

    # Lookups, and rows that must stay apart.

    def _strict(self, clause: Clause, summed: Set[tuple[str, int]]) -> Clause:
        if not clause.body:
            return clause
        clause = self._lookups[clause.source.kind].marked(clause)
        body = tuple(map(self._with_rows, clause.body))
        if not clause.is_definite:
            return clause._replace(body=body)
        atom = clause.heads[0].atom
        amounts = (t for at, t in enumerate(atom.arguments) if (relation_of(atom), at) in summed)
        body, row = self._rows(body, names(*amounts), self._tables)
        return clause._replace(body=body, row=row)

    @cached_property
    def _lookups(self) -> dict[str, Lookups]:
        """The lookups of hard rules and of properties. A property exempts nothing for a rule."""
        words, found = self.words, {}
        exempt = {ON_THE_TABLE} | words.announced | concluded(self.spec.everywhere("hypotheses"))
        hard = [*words.hard, *self.spec.elsewhere("rules", "commitments")]
        for kind, rules in (("rule", hard), ("property", [*hard, *words.properties])):
            trees = [rule.tree for rule in rules if isinstance(rule.tree, Rule)]
            denied = {signature(a) for tree in trees for a, role in uses(tree) if role == "unless"}
            chosen = concluded(rule for rule in rules if _chooses(rule.tree))
            sure = words.firm | concluded(words.properties)
            found[kind] = Lookups(
                exempt | denied | chosen | _mere_views(rules, words.optional),
                sure,
                self._tables,
                self._rank,
            )
        return found

    def _with_rows(self, step: Step) -> Step:
        if not isinstance(step, Total) or step.function in ("#min", "#max"):
            return step
        rows = self._tables | (self._stated if step.function != "#count" else set())
        items = (Item(i.terms, *self._rows(i.steps, names(*i.terms), rows)) for i in step.items)
        return step._replace(items=tuple(items))

    def _rows(
        self, steps: Sequence[Step], wanted: Set[str], tables: Set[Predicate]
    ) -> tuple[tuple[Step, ...], tuple[Term, ...]]:
        """Some steps, and the table and cells of each row that gives `wanted` variables values."""
        found, cells, bound = [], list[Term](), set[str]()
        for at, step in enumerate(steps):
            is_row = isinstance(step, Match) and signature(step.atom) in tables
            if isinstance(step, Match) and is_row and (names(step.atom) - bound) & wanted:
                step = step._replace(atom=without_blanks(step.atom, f"cell{at}"))
                cells += (Function(step.atom.name), *step.atom.arguments)
            bound |= bound_by(step)
            found.append(step)
        return tuple(found), tuple(cells)


def _depends_on_types(term: Term) -> TypeGuard[Operation]:
    """Whether a term is an operation that means one thing on whole numbers, and another if not."""
    return isinstance(term, Operation) and term.operator in OF_DECIMALS


def _on_the_table(part: Any) -> Any:
    """A condition of a property, in which `deal(goal,G)` sees the goals though no rule may."""
    match part:
        case Function("deal", (Function("goal", ()), goal)):
            return Function(ON_THE_TABLE.name, (goal,), at=part.at)
        case Not(inner):
            return Not(_on_the_table(inner))
        case Aggregate(function, elements, guards, at):
            return Aggregate(function, tuple(map(_on_the_table, elements)), guards, at)
        case Element(terms, literal, conditions, at):
            return Element(terms, _on_the_table(literal), tuple(map(_on_the_table, conditions)), at)
    return part


def _mere_views(rules: Sequence[Statement], optional: Set[Predicate]) -> set[Predicate]:
    """The predicates with just one rule, which needs what is `optional`. They may be empty too."""
    heads = Counter(own for rule in rules for own in concluded([rule]))
    only = [
        r for r in rules if isinstance(r.tree, Rule) and all(heads[p] == 1 for p in concluded([r]))
    ]
    found, latest = set[Predicate](), set(optional)
    while latest:
        found |= latest
        latest = concluded(rule for rule in only if _needs(rule.tree) & found) - found
    return found


def _needs(rule: Rule) -> set[Predicate]:
    return {signature(part) for part in rule.body if isinstance(part, Function)}


def _chooses(tree: object) -> bool:
    """Whether a rule has a choice or a disjunction."""
    head = tree.head if isinstance(tree, Rule) else ()
    return len(head) > 1 or any(isinstance(part, Aggregate | Element) for part in head)


def _summed(clauses: Sequence[Clause]) -> set[tuple[str, int]]:
    """The arguments whose values reach the weight of a sum."""

    def supplying(steps: Iterable[Step], variables: Set[str]) -> set[tuple[str, int]]:
        atoms = (step.atom for step in steps if isinstance(step, Match))
        places = ((relation_of(a), at, term) for a in atoms for at, term in enumerate(a.arguments))
        return {(name, at) for name, at, term in places if names(term) & variables}

    steps = (step for clause in clauses for step in within(clause.body))
    sums = (step for step in steps if isinstance(step, Total) and step.function[:4] == "#sum")
    items = (item for total in sums for item in total.items)
    found = set[Any]().union(*(supplying(item.steps, names(*item.terms[:1])) for item in items))
    changed = bool(found)
    while changed:
        before = len(found)
        for clause in (clause for clause in clauses if clause.is_definite and clause.body):
            atom = clause.heads[0].atom
            amounts = (t for at, t in enumerate(atom.arguments) if (relation_of(atom), at) in found)
            found |= supplying(clause.body, names(*amounts))
        changed = len(found) > before
    return found
