"""The test of whether an agent would sign. Every verdict, search, proof and signature reads it.

A standing offer to another partner may become a deal, or lapse. A *reading* is one choice of which
standing offers lapse, and an offer is legal only if it is legal on every reading.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from negolog.errors import LimitError
from negolog.inputs import Inputs
from negolog.language import symbol
from negolog.language.formulas import FLAG, Condition, Formula, Implication, negated
from negolog.limits import Limits
from negolog.policy.deals import ON_THE_TABLE
from negolog.policy.declarations import PARTNER
from negolog.policy.evaluation import NOTHING, Evaluation, Fact, with_totals_listed
from negolog.policy.facts import Facts, World, fact_of
from negolog.policy.issues import Heard, Offer
from negolog.policy.others import NO_OTHERS, NONE_LAPSE, Others, Reading
from negolog.policy.profile import Profile
from negolog.policy.rulebook import Bounds, Rulebook, Stages, rulebook_of
from negolog.policy.spelling import check_heard
from negolog.policy.totals import Cases
from negolog.policy.values import Value, value_of
from negolog.spec import Spec
from negolog.subsets import subsets

if TYPE_CHECKING:
    from negolog.engines.clingo.formulas import Encoding
    from negolog.logic.abduction import Knowledge

STRANGER = "__stranger"
"""The partner, when none is named."""
MOST_STANDING = 14
"""The limit on standing offers, for rules that need every reading to be tried."""
_REMEMBERED = 256


@dataclass(eq=False)
class Gate:
    """An agent's policy, with one customer's inputs and with its other deals. It never changes."""

    rulebook: Rulebook
    bounds: Bounds | None
    """None for a deal that is on goals alone, and has no terms."""
    facts: Facts
    inputs: Inputs
    limits: Limits
    partner: str | None = None
    others: Others = NO_OTHERS
    memo: dict[object, Any] = field(default_factory=dict, init=False)
    """What has been worked out so far, such as recent answers."""
    searches: dict[object, Any] = field(default_factory=dict, init=False)
    """A place for searches to keep what they have worked out. The gate never reads it."""

    def __reduce__(self) -> tuple[object, ...]:
        """Compiled rules cannot be pickled, so another process compiles its own."""
        declared = self.bounds and self.bounds.declarations
        variant = declared and (declared.profile, declared.optional)
        rest = self.facts, self.inputs, self.limits, self.partner, self.others
        return _rebuilt, (self.rulebook, variant, *rest)

    def with_others(self, partner: str | None, others: Others) -> Gate:
        """The gate for one partner, given the agent's dealings with the others."""
        return replace(self, partner=partner, others=others)

    # Known offers.

    def allows(self, offer: Offer, heard: Heard = ()) -> bool:
        """Whether the agent may make or accept an offer, given the goals and facts `heard`."""
        worlds = self.facts.after(heard)
        for world in worlds:
            if self.failing(offer, world) is not None:
                return False
        return bool(worlds)

    def failing(self, offer: Offer, world: World, in_bounds: bool = False) -> Reading | None:
        """A reading on which an offer is illegal, or None if it is legal on all.

        With `in_bounds`, the domains, limits and reservation value that are numbers go unchecked.
        """
        terms = self.offered(offer)
        key = terms, world, in_bounds
        if (found := self.memo.get(key, self)) is self:
            found = self._kept(key, self._failing(terms, world, in_bounds))
        return found  # type: ignore[no-any-return]

    def values_of(self, name: str, offer: Offer, world: World) -> list[Value]:
        """The values that a predicate of one argument surely has for an offer, legal or not."""
        key = name, (terms := self.offered(offer)), world
        if (found := self.memo.get(key)) is None:
            facts = self.evaluated(terms, world, in_bounds=True).relations.get(f"{name}/1", NOTHING)
            found = self._kept(key, [value for (value,), guard in facts.items() if guard is True])
        return found  # type: ignore[no-any-return]

    def _kept(self, key: object, found: Any) -> Any:
        if len(self.memo) > _REMEMBERED:
            self.memo.clear()
        self.memo[key] = found
        return found

    def offered(self, offer: Offer) -> tuple[Fact, ...]:
        """An offer as facts."""
        return self.bounds.declarations.facts(offer) if self.bounds else ()

    def _failing(self, terms: tuple[Fact, ...], world: World, in_bounds: bool) -> Reading | None:
        def is_legal(reading: Reading) -> bool:
            run = self.evaluated(terms, world, reading, in_bounds, stops_early=True)
            if run.is_broken or not (run.findings or run.implications):
                return not run.is_broken
            return self.encoding(run.implications).model([negated(run.broken())]) is not None

        if not is_legal(NONE_LAPSE):
            return NONE_LAPSE
        if not (undecided := self.others.undecided):
            return None
        if self.rulebook.stages(world.heard).is_stratified:
            stands = {partner: Formula(FLAG) for partner in undecided}
            run = self.evaluated(terms, world, stands, in_bounds)
            model = self.encoding(()).model([run.broken()]) if run.findings else None
            if model is None:
                return None
            return frozenset(name for name, flag in stands.items() if not model.get(flag))
        if len(undecided) > MOST_STANDING:
            raise LimitError(
                f"rules with choices or recursion can weigh {MOST_STANDING} standing offers "
                f"at once, and here are {len(undecided)}. Write them without.",
                self.rulebook.spec.path,
            )
        return next((one for one in map(frozenset, subsets(undecided)) if not is_legal(one)), None)

    def encoding(self, implications: Iterable[Implication]) -> Encoding:
        """What an evaluation has left unsettled, for clasp."""
        from negolog.engines.clingo.formulas import Encoding

        return Encoding(self.limits, implications)

    # Known and unknown offers alike.

    def perhaps_offered(self, offer: Mapping[str, Cases]) -> list[Fact]:
        """An offer as facts, given each value that each issue may have. It has none of the rest."""
        assert self.bounds is not None
        fact = self.bounds.declarations.fact
        return [fact(name, *case) for name, cases in offer.items() for case in cases]

    def evaluated(
        self,
        terms: Iterable[Fact],
        world: World,
        reading: Reading | Mapping[str, Condition] = NONE_LAPSE,
        in_bounds: bool = False,
        stops_early: bool = False,
    ) -> Evaluation:
        """Evaluate the policy on some terms.

        In place of a `reading`, there may be a condition for each standing offer to stand.
        """
        bounds, stages = self.bounds, self.rulebook.stages(world.heard)

        def evaluate(lists_totals: bool) -> Evaluation:
            run = self.before_offer(world, stages, lists_totals).continued()
            run.include(terms)
            if self.others is not NO_OTHERS:
                run.include(self.others.facts(self.rulebook, self.inputs, self.partner, reading))
            if bounds is not None:
                (bounds.named if in_bounds else bounds.first).run(run, stops_early)
                if run.is_broken and (stops_early or run.has_bad_value()):
                    return run
            stages.offer.run(run, stops_early)
            if bounds is not None:
                bounds.last.run(run, stops_early)
            return run

        return with_totals_listed(evaluate, self.rulebook.spec.path)

    def before_offer(self, world: World, stages: Stages, lists_totals: bool = False) -> Evaluation:
        """All that follows from the inputs and from the facts of a world, whatever is offered."""
        if (run := self.memo.get(key := (world, lists_totals))) is None:
            if world.heard:
                issues = self.bounds.declarations.profile.named if self.bounds else {}
                check_heard(self.rulebook.spec, issues, self.partner, world.heard, world.goals)
            run = self.from_tables(stages, lists_totals)
            run.include(self._facts_of(world))
            if self.bounds is not None:
                run.relations.update(self.bounds.numbers)
            stages.facts.run(run)
            self.memo[key] = run
        return run

    def from_tables(self, stages: Stages, lists_totals: bool) -> Evaluation:
        """All that follows from the tables alone, which is worked out once for all customers."""
        tables = self.inputs.tables
        return self.rulebook.of_tables(stages.tables, tables, self.limits, lists_totals).continued()

    def _facts_of(self, world: World) -> list[Fact]:
        """The single inputs, and what a world adds. Hearing an approval lifts its denial."""
        found: list[Fact] = []
        for name, given in self.inputs.singles.items():
            if type(given) is not bool:
                found.append(self.rulebook.input_fact(name, given))
            elif not (
                name in world.facts or f"-{name}" in world.facts or name in world.open_inputs
            ):
                found.append((f"{name}/0" if given else f"-{name}/0", (), True))
        if self.rulebook.has_commitments:
            found.append((f"{PARTNER}/1", (self.party,), True))
        found += map(fact_of, sorted(world.facts))
        found += (fact for goal in sorted(world.goals) for fact in self.goal_facts(goal, True))
        return found + list(world.guarded)

    @property
    def party(self) -> Value:
        """The partner, as rules see it."""
        return STRANGER if self.partner is None else value_of(symbol(self.partner))

    def goal_facts(self, goal: str, guard: Condition) -> list[Fact]:
        """A goal on the table, as `deal` atoms."""
        row = self.party, "goal", value_of(self.rulebook.spec.vocabulary.goal_term(goal))
        deals = [(f"deal/{arity}", row[-arity:], guard) for arity in self.rulebook.goal_arities]
        return [*deals, (str(ON_THE_TABLE), row[-1:], guard)]


def gate_of(
    spec: Spec,
    profile: Profile | None,
    inputs: Inputs,
    limits: Limits,
    knowledge: Callable[[], Knowledge],
    with_properties: bool = False,
) -> Gate:
    """The gate for deals with the terms of a profile or, for None, for deals on goals alone.

    All that does not depend on the inputs is shared with the spec's other customers.
    """
    general = profile and profile.general
    book = rulebook_of(spec, general or profile, with_properties)
    if (facts := spec.memo.get(key := (Facts, book, limits))) is None:
        facts = Facts(spec, knowledge, book.statements, for_goals=profile is None)
        if not inputs.known_to_pr:
            spec.memo[key] = facts
    bounds = book.bounds(profile, frozenset()) if profile and general else book.own_bounds
    return Gate(book, bounds, facts, inputs, limits, spec.partner)


def _rebuilt(rulebook: Rulebook, variant: Any, *rest: Any) -> Gate:
    return Gate(rulebook, variant and rulebook.bounds(*variant), *rest)
