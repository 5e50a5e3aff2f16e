"""The translation of a spec's rules into strata of clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import Any

from negolog.engines.caching import cached_property
from negolog.language import (
    Function,
    Predicate,
    Variable,
    signature,
)
from negolog.policy.deals import GOAL, ON_THE_TABLE
from negolog.policy.declared_types import typing_of
from negolog.policy.divisions import Divisions
from negolog.policy.lookups import Lookups
from negolog.policy.normalising import normalised
from negolog.policy.ordering import FIRST, SELECTOR, WRITTEN, ordered
from negolog.policy.origins import Origins
from negolog.policy.profile import Profile
from negolog.policy.program import (
    Clause,
    Match,
    Source,
)
from negolog.policy.strata import FACTS, OFFER, TABLES, Stratum, stratified
from negolog.spec import Spec, Statement
from negolog.spec.forms import InputTable
from negolog.spec.syntax import Aggregate, Element, Not, Rule, uses
from negolog.spec.types import Typing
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
    def _divisions(self) -> Divisions:
        inputs = self.spec.vocabulary.inputs
        return Divisions(self.statements, inputs, lambda: self.typing, self.strict)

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
        origins = Origins(found, self._tables, self._stated, self._is_derived, self._is_single)

        def strict(clause: Clause) -> Clause:
            lookups = self._lookups[clause.source.kind]
            return origins.added(lookups.marked(clause) if clause.body else clause)

        # A recursion ends by finding nothing, so it has no lookups.
        return [
            one if one.is_recursive else one._replace(clauses=(strict(one.clauses[0]),))
            for one in found
        ]

    def _clauses(self, statement: Statement) -> Iterator[Clause]:
        source = Source("property" if statement in self._properties else "rule", statement)
        for normal in normalised(statement, self._divisions.settled(statement)):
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

    # Lookups and origins.

    def _is_derived(self, atom: Function) -> bool:
        """Whether these rules conclude all the facts of an atom's predicate."""
        return self._stage(atom) == TABLES and signature(atom) not in self.words.given

    def _is_single(self, atom: Function) -> bool:
        return self._rank(atom) == FIRST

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
                self._tables | self._stated,
                self._rank,
            )
        return found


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
