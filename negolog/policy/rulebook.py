"""A spec's hard rules and commitments, compiled once for all of its customers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from negolog.engines.caching import cached_property
from negolog.errors import SpecError, raise_all, suggestion
from negolog.inputs.inputs import as_term
from negolog.inputs.tables import Row as Cells
from negolog.inputs.tables import Rows
from negolog.inputs.values import Given
from negolog.language import (
    Function,
    Literal,
    Operation,
    Variable,
    atom,
    parse_literal,
    replaced,
    symbol,
)
from negolog.limits import Limits
from negolog.policy.deals import GOAL, deal_atoms, may_be, sees_goals, units_of
from negolog.policy.declarations import PARTNER, Declarations
from negolog.policy.evaluation import Evaluation, Fact, Relation, Row
from negolog.policy.evaluator import Evaluator
from negolog.policy.profile import Objective, Profile
from negolog.policy.program import Clause, atoms_read, relation_of
from negolog.policy.reading import named_bounds
from negolog.policy.strata import OFFER, STAGES, Stratum
from negolog.policy.translating import Translation
from negolog.policy.values import value_of
from negolog.spec import Spec, Statement
from negolog.spec.outline import Outline
from negolog.spec.syntax import Aggregate, Element, Rule
from negolog.spec.vocabulary import Vocabulary, concluded, predicate_of


class Stages(NamedTuple):
    """The strata of the rules, and an evaluator for those of each stage."""

    strata: list[Stratum]
    is_stratified: bool
    tables: Evaluator
    facts: Evaluator
    offer: Evaluator


class Bounds(NamedTuple):
    """The declarations of a profile, compiled."""

    declarations: Declarations
    first: Evaluator
    """All that can come before the hard rules, so that these never meet an outlandish value."""
    named: Evaluator
    """The same, without a score's reservation value and the checks whose bounds are numbers."""
    last: Evaluator
    """The checks whose bounds depend on the offer."""
    numbers: Mapping[str, Relation]


class Rulebook:
    """The rules for deals with terms or, without a `profile`, for deals on goals alone."""

    def __init__(self, spec: Spec, profile: Profile | None, with_properties: bool = False) -> None:
        self.spec, self.profile, words = spec, profile, spec.vocabulary
        rules = [*words.hard, *(words.properties if with_properties else ())]
        self.hard = rules if profile else _about_goals(spec, rules)
        """The rules that the spec's author wrote."""
        bounds = _bounds_in_force(spec, profile) if profile else {}
        self.bound_names, self.has_commitments = bounds.keys(), bool(spec.rules.commitments)
        raise_all(_unknown_bounds(bounds, words))
        self.single_valued = [_one_value(*bound) for bound in bounds.items()]
        """The constraints that each named bound, and the objective, has exactly one value."""
        self.objective = objective = profile.objective if profile else None
        if objective:
            _check_objective(objective, words)
        if objective and not with_properties:  # A proof has `OpenDeal.has_one_value`.
            self.single_valued.append(_one_value(objective.name, objective.statement, True))
        self.statements = [*self.hard, *self.single_valued]
        self.statements += (rule for name in words.inputs_of_deals for rule in _of_deal(name, spec))
        self.decimals = {issue: places for issue, (places, _) in units_of(words.hard).items()}
        self._stages = lru_cache(maxsize=16)(self._compiled)
        self._rows = lru_cache(maxsize=16)(self._converted)
        self.input_fact = lru_cache(maxsize=1024, typed=True)(self._input_fact)
        self.of_tables = lru_cache(maxsize=8)(self._of_tables)

    def __reduce__(self) -> tuple[object, ...]:
        """Compiled rules cannot be pickled, so another process compiles its own."""
        return Rulebook, (self.spec, self.profile)

    @cached_property
    def outline(self) -> Outline:
        """The predicates of the rules."""
        return Outline(self.statements)

    def stages(self, heard: frozenset[Literal] = frozenset()) -> Stages:
        """The compiled rules. The types of what is `heard` may decide how they divide."""
        if heard:
            approvals = self.spec.vocabulary.inputs
            return self._stages(frozenset(_sample(m) for m in heard if atom(m) not in approvals))
        return self._stages(heard)

    def _compiled(self, heard: frozenset[Function]) -> Stages:
        strata = Translation(self.spec, self.statements, self.profile, list(heard)).strata()
        by_stage = (Evaluator(one for one in strata if one.stage == stage) for stage in STAGES)
        return Stages(strata, all(one.is_stratified for one in strata), *by_stage)

    def _of_tables(
        self,
        evaluator: Evaluator,
        tables: tuple[tuple[str, Rows], ...],
        limits: Limits,
        lists: bool,
    ) -> Evaluation:
        """All that follows from some tables alone. `lists` is `Evaluation.lists_totals`."""
        run = Evaluation(limits)
        run.lists_totals = lists
        for name, table in tables:
            for cells in table.rows[:1]:
                run.add(f"{name}/{len(cells)}", [(row, True) for row in self._rows(name, table)])
        evaluator.run(run)
        return run

    def _input_fact(self, name: str, given: Given) -> Fact:
        """The fact for a single input that is no truth value."""
        return f"{name}/1", (value_of(as_term(given, (name, 1, 0), self.spec.vocabulary)),), True

    def _converted(self, name: str, table: Rows) -> dict[Row, Cells]:
        """The rows of a table as rules see them, each with its cells as they were given."""
        words, columns = self.spec.vocabulary, zip(*table.rows, strict=True)
        values = [
            [value_of(as_term(cell, (name, len(table.rows[0]), at), words)) for cell in column]
            for at, column in enumerate(columns)
        ]
        return dict(zip(zip(*values, strict=True), table.rows, strict=True))

    def cells(self, name: str, table: Rows, rows: Iterable[Row]) -> list[Cells]:
        """Some rows of a table's relation, as they were given."""
        return sorted(map(self._rows(name, table).__getitem__, rows), key=str)

    def bounds(self, profile: Profile, optional: frozenset[str]) -> Bounds:
        """The compiled declarations of a profile: this rulebook's own, or a variant of it."""
        own = Declarations(profile, optional, self.decimals, self.has_commitments)
        offered = self.outline.following({"deal"})
        first, named, last = list(own.opening), list(own.opening), []
        for clause in own.checks:
            read = {atom.name for atom in atoms_read(clause)} & self.bound_names
            if read & offered or (self.objective and clause.source.kind == "reservation"):
                last.append(clause)
            else:
                first.append(clause)
                named += [clause] if read and clause.source.kind != "reservation" else []
        numbers: dict[str, Relation] = defaultdict(Relation)
        for fact in own.numbers:
            numbers[relation_of(fact)][value_of(fact)[1:]] = True
        return Bounds(own, _in_turn(first), _in_turn(named), _in_turn(last), numbers)

    @cached_property
    def own_bounds(self) -> Bounds | None:
        """The compiled declarations of the rulebook's own profile."""
        return self.bounds(self.profile, frozenset()) if self.profile else None

    @cached_property
    def read_issues(self) -> frozenset[str]:
        """The declared names of the issues that some rule may ask about."""
        asked = [atom.arguments[-2] for rule in self.hard for atom in deal_atoms(rule.tree)]
        names = (self.profile.declared or self.profile.named) if self.profile else ()
        return frozenset(name for name in names if any(may_be(t, symbol(name)) for t in asked))

    @cached_property
    def goal_arities(self) -> list[int]:
        """The arities of the `deal` atoms that see the goals on the table."""
        if self.profile and GOAL in self.profile.named:
            return []
        return [n for n in (2, 3) if sees_goals(self.spec, n, alone=self.profile is None)]

    @cached_property
    def varying_bounds(self) -> set[str]:
        """The named bounds that an offer, a claim, an approval or what is heard may change."""
        return self.varying & self.bound_names if self.bound_names else set()

    @cached_property
    def varying(self) -> set[str]:
        """The predicates that an offer, a claim, an approval or what is heard may change."""
        spec, words = self.spec, self.spec.vocabulary
        unsure = concluded([*spec.rules.pa, *spec.section("hypotheses"), *spec.section("goal")])
        unsure |= words.announced | (words.asked.keys() - words.supplied)
        names = {own.name for own in unsure} | {"deal", *self.outline.undecided}
        names |= {n for n, s in words.inputs.items() if getattr(s.tree, "kind", "") == "approval"}
        signed = names | {f"-{name}" for name in names}
        return self.outline.following(words.outline.following(signed))

    @property
    def can_forbid(self) -> bool:
        """Whether any deal could be illegal under these rules."""
        heads = (rule.tree.head for rule in self.statements)
        return not all(heads) or self.outline.unsettled() is not None


def rulebook_of(spec: Spec, profile: Profile | None, with_properties: bool = False) -> Rulebook:
    """The rulebook for a spec and one of its profiles, which is shared by all who ask for it."""
    is_other = bool(spec.rules.properties or (profile and profile.objective))
    key = Rulebook, id(profile), with_properties and is_other
    if key not in spec.memo:
        spec.memo[key] = Rulebook(spec, profile, with_properties)
    found: Rulebook = spec.memo[key]
    return found


def _in_turn(clauses: Iterable[Clause]) -> Evaluator:
    return Evaluator(Stratum((clause,), OFFER) for clause in clauses)


def _bounds_in_force(spec: Spec, profile: Profile) -> dict[str, Statement]:
    """The named bounds, less those that an amendment has replaced."""
    issues = (*profile.issues, *profile.declared.values())
    used = {profile.reservation_name, *(name for i in issues for name in i.names.values())}
    return {n: source for n, source in named_bounds(spec.section("issues")).items() if n in used}


def _unknown_bounds(bounds: Mapping[str, Statement], words: Vocabulary) -> Iterator[SpecError]:
    known = [own.name for own in words.supplied if own.arity == 1] if bounds else []
    for name in bounds.keys() - set(known):
        problem = f"`{name}` is no number, input or predicate of one argument."
        yield bounds[name].error(problem + suggestion(name, known), missing=name)


def _check_objective(objective: Objective, words: Vocabulary) -> None:
    name, known = objective.name, [own.name for own in concluded(words.hard) if own.arity == 1]
    if name not in known:
        problem = f"no hard rule concludes `{name}` with one argument."
        hint = suggestion(name, known) or f" Add `{name}(...) :- deal(...).` under `rules`."
        raise objective.statement.error(problem + hint, missing=name)
    if name in (outline := Outline(words.hard)).following(outline.undecided):
        raise objective.statement.error(
            f"`{name}` rests on a choice, so no offer settles it. Make the choice an issue."
        )


def _one_value(name: str, source: Statement, is_number: bool = False) -> Statement:
    """`:- #count { V : name(V) } != 1.`, in the place of the statement that has the bound."""
    value = Variable("Objective" if is_number else "V")
    counted = Operation("*", (value, 1)) if is_number else value
    values = Element((counted,), None, (Function(name, (value,)),))
    rule = Rule((), (Aggregate("#count", (values,), (("!=", 1),)),))
    text = f"`{name}` has exactly one value."
    return Statement(text, source.path, source.line, source.column, rule)


def _of_deal(name: str, spec: Spec) -> list[Statement]:
    """The rules by which commitments see an input of the deal in hand, as of every other deal."""
    source, partner, value = spec.vocabulary.inputs[name], Variable("Partner"), Variable("Value")
    cases: list[tuple[Any, Function]] = [(value, Function(name, (value,)))]
    if not predicate_of(source.tree).arity:
        cases = [(Function("true"), Function(name)), (Function("false"), Function(name, (), True))]
    found = []
    for own, condition in cases:
        head = Function("deal", (partner, Function(name), own))
        rule = Rule((head,), (Function(PARTNER, (partner,)), condition))
        found.append(Statement(str(rule), source.path, source.line, source.column, rule))
    return found


def _about_goals(spec: Spec, statements: Sequence[Statement]) -> list[Statement]:
    """Some rules, less those that are about terms alone."""
    outline = Outline(statements)

    def deals_behind(statement: Statement) -> Iterable[Function]:
        rules = [statement, *outline.behind(outline.shapes[statement].asks)]
        return (atom for rule in rules for atom in deal_atoms(rule.tree))

    def is_about_terms(statement: Statement) -> bool:
        atoms = list(deals_behind(statement))
        on_goals = (a for a in atoms if sees_goals(spec, len(a.arguments), alone=True))
        return bool(atoms) and not any(may_be(a.arguments[-2], Function(GOAL)) for a in on_goals)

    kept = [statement for statement in statements if not is_about_terms(statement)]
    needed = {*kept, *outline.behind(name for rule in kept for name in outline.shapes[rule].asks)}
    return [statement for statement in statements if statement in needed]


def _sample(fact: Literal) -> Function:
    """A fact with only the types of its numbers left."""

    def sample(term: Any) -> Any:
        if isinstance(term, int | Decimal):
            return 10**6 if isinstance(term, int) else Decimal("0.5")
        return term if getattr(term, "arguments", ()) or hasattr(term, "year") else ""

    tree = parse_literal(fact)
    return tree.having(tuple(replaced(term, sample) for term in tree.arguments))
