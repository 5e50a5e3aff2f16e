"""Every deal at once: the gate, evaluated on unknown terms, inputs, claims and goals.

Properties are further constraints in the same program, which can be asked about but forbid nothing.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from negolog.agent import Agent
from negolog.engines.caching import cached_property
from negolog.engines.z3.smt import Smt
from negolog.inputs import Inputs
from negolog.language import complement
from negolog.language.formulas import (
    ATOM,
    CONDITIONS,
    Condition,
    Formula,
    all_of,
    any_of,
    both,
    compared,
    formulas_in,
    implies,
    negated,
    substituted,
    weighted_sum,
)
from negolog.logic.abduction.declarations import read_declarations
from negolog.policy.evaluation import NOTHING, Fact, Finding
from negolog.policy.facts import World, fact_of
from negolog.policy.gate import Gate, gate_of
from negolog.policy.issues import Issue
from negolog.policy.supports import OpenSupports
from negolog.policy.totals import Cases
from negolog.policy.values import NUMBERS, is_date
from negolog.proofs.inputs import OpenInputs
from negolog.proofs.unknowns import Unknowns
from negolog.spec import Statement


def gate_with_properties(agent: Agent, on_terms: bool) -> Gate:
    """An agent's gate, with the rules under `properties` among its own."""
    profile = agent.unbounded_profile if on_terms else None
    knowledge = partial(getattr, agent, "knowledge")
    gate = gate_of(agent.spec, profile, agent.inputs, agent.limits, knowledge, with_properties=True)
    has_plans = on_terms and agent.spec.section("aims")  # They let an offer leave issues out.
    return replace(gate, bounds=agent.terms.gate.bounds) if has_plans else gate


class OpenDeal:
    """Conditions on one agent's deals, either those with terms or those on goals alone."""

    def __init__(
        self,
        agent: Agent,
        on_terms: bool,
        unknowns: Unknowns,
        *,
        claims: bool = True,
        watched: Sequence[str] = (),
        offer: Mapping[str, Cases] | None = None,
    ) -> None:
        """`values_of` may be asked about the `watched` predicates. The `offer` may be another's."""
        self.agent, self.on_terms, self.unknowns = agent, on_terms, unknowns
        gate = gate_with_properties(agent, on_terms)
        given_only = Inputs(agent.spec, agent.given, has_defaults=False)
        self.gate = gate = replace(gate, inputs=given_only)
        self.issues: Mapping[str, Issue] = agent.unbounded_issues if on_terms else {}
        self.inputs = OpenInputs(agent, unknowns)
        self.offer = (
            {name: self._cases(own) for name, own in self.issues.items()}
            if offer is None
            else offer
        )
        self.supports: OpenSupports | None = None
        self.goals: dict[str, Formula] = {}
        guarded = list(self.inputs.facts)
        if agent.spec.declares("knowledge"):
            guarded += self._beliefs(claims, gate.facts.read | set(watched))
        terms = gate.perhaps_offered(self.offer) if on_terms else []
        self.run = gate.evaluated(terms, World(guarded=tuple(guarded)))
        self.rules = [
            rule for rule in gate.rulebook.hard if rule not in agent.spec.rules.properties
        ]
        self.properties = [rule for rule in gate.rulebook.hard if rule not in self.rules]

    def _cases(self, issue: Issue) -> Cases:
        key, bounds = ("issue", issue.name), self.gate.bounds
        if issue.curve and not issue.is_listed:
            cases = self.unknowns.number(key, issue.step, (issue.low, issue.high))
        else:
            cases = self.unknowns.choice(key, issue.corners())
        if issue.default is None and not (bounds and issue.name in bounds.declarations.optional):
            return cases
        is_given = negated(self.unknowns.flag("absent", issue.name))
        return [(value, both(is_given, on)) for value, on in cases]

    def _beliefs(self, may_claim: bool, read: set[str]) -> list[Fact]:
        """The facts that hard rules see of `pr`, `pa`, the claims and the goals."""
        agent, unknowns, inputs = self.agent, self.unknowns, self.gate.inputs
        declared = read_declarations(agent.ground_spec, True, ())
        claims = {m: may_claim and unknowns.flag("claim", m) for m in sorted(declared.answers)}
        self.goals = {goal: unknowns.flag("goal", goal) for goal in declared.goals}
        given = [fact_of(str(fact)) for fact in inputs.facts(inputs.known_to_pr)]
        given += [*self.inputs.facts, *(fact_of(*claim) for claim in claims.items())]
        assumes = self.on_terms and self.goals and not (inputs.known_to_pr and inputs.lacking)
        assumed = declared.hypotheses if assumes and agent.facts.assumes_without_a_goal else ()
        spec = agent.ground_spec  # Its evidence has the instances that the gate sees.
        self.supports = OpenSupports(spec, read, given, self.goals, agent.limits, assumed)
        on_the_table = (self.gate.goal_facts(*goal) for goal in self.goals.items())
        return [*self.supports.seen, *(fact for facts in on_the_table for fact in facts)]

    # Conditions.

    def possible(self, with_holes: bool = False) -> Condition:
        """The condition that a deal is within the agent's domains and limits, hard rules aside.

        `with_holes` lets a bound lack its value.
        """

        def counts(finding: Finding) -> bool:
            is_named = finding.is_miss and finding.clause.source.issue in self.offer
            return finding.clause.source.kind not in ("rule", "property") and not (
                with_holes and is_named
            )

        flags = self.unknowns.flags.items()
        foreign = any_of(
            on for (kind, name), on in flags if kind == "goal" and name not in self.goals
        )
        claims = {name: on for (kind, name), on in flags if kind == "claim"}
        clashes = (both(on, claims.get(complement(name), False)) for name, on in claims.items())
        return all_of(
            [
                self.inputs.domain,
                negated(any_of(clashes)),
                negated(foreign),
                self.on_terms or any_of(self.goals.values()),
                self.supports is None or self.supports.some_fits,
                negated(self.run.broken(counts)),
            ]
        )

    def broken(self, *rules: Statement) -> Condition:
        """The condition that one of some rules is broken, or cannot be evaluated."""
        return self.run.broken(lambda finding: finding.clause.source.statement in rules)

    def obeyed(self) -> Condition:
        """The condition that no hard rule is broken."""
        broken = self.run.broken(lambda finding: finding.clause.source.kind == "rule")
        return both(negated(broken), self.has_one_value)

    @cached_property
    def has_one_value(self) -> Condition:
        """The condition that the objective, if there is one, has exactly one value, a number.

        It may have a value for each row of a table. Comparing them in pairs is nearly always
        needless, since no deal has two of them at once.
        """
        if not (objective := self.gate.rulebook.objective):
            return True
        facts = self.run.relations.get(f"{objective.name}/1", NOTHING).items()
        cases = [(value, on) for (value,), on in facts if type(value) in NUMBERS]
        others = any_of(on for (value,), on in facts if type(value) not in NUMBERS)
        groups = self.unknowns.rivals(cases)
        counts = [weighted_sum((on, 1) for _, on in group) for group in groups]
        if groups:
            with self.solver() as smt:
                if not smt.check(any_of(compared(">", count, 1) for count in counts)):
                    groups = []
        pairs = (pair for group in groups for pair in combinations(group, 2))
        differ = (all_of([on, too, compared("!=", one, two)]) for (one, on), (two, too) in pairs)
        return all_of([any_of(on for _, on in cases), negated(any_of([others, *differ]))])

    def values_of(self, name: str) -> Cases:
        """The numbers that an issue or a watched predicate may have. A date is a count of days."""
        if name in self.issues:
            assert self.gate.bounds is not None
            fact, issue = self.gate.bounds.declarations.fact, self.issues[name]
            absent = self.unknowns.flags.get(("absent", name), False)
            cases = list(self.offer[name])
            if issue.default is not None:
                cases.append((issue.default, absent))
            found = [(fact(name, value)[1][1], on) for value, on in cases]
        else:
            found = [
                (row[0], on) for row, on in self.run.relations.get(f"{name}/1", NOTHING).items()
            ]
        amounts = ((value[1] if is_date(value) else value, on) for value, on in found)
        return [(value, on) for value, on in amounts if type(value) in NUMBERS]

    def has_dates(self, name: str) -> bool:
        """Whether the values of a watched predicate are dates."""
        return any(is_date(value) for (value,) in self.run.relations.get(f"{name}/1", NOTHING))

    @contextmanager
    def solver(self, *conditions: Condition) -> Iterator[Smt]:
        """A solver in whose models the rules conclude what they would for a known deal."""
        with Smt(self.agent.limits) as smt:
            smt.require(*self.unknowns.one_each, *conditions)
            smt.include(self.run.implications)
            if self.supports is not None:
                smt.include(self.supports.implications)
                if self.supports.cautious:
                    smt.vets.append(partial(self._sees_all, smt))
            yield smt

    def _sees_all(self, smt: Smt) -> Condition:
        """Whether hard rules see just what holds in every support; if not, what they should see."""
        assert self.supports is not None
        case, seen = self.supports.in_case(smt.values(self.supports.inputs))
        wanted = seen is not None and all_of(
            on if holds else negated(on) for on, holds in seen.items()
        )
        return True if smt.value(wanted) else implies(case, wanted)

    # The deals that are not signed.

    @property
    def is_decided(self) -> bool:
        """Whether each deal has just one model, so that `possible` and `obeyed` can be negated."""
        return not (self.run.implications or (self.supports and self.supports.implications))

    def region(self, smt: Smt) -> Condition | None:
        """A condition on deals that are signed for the same reasons as the one in a solver's model.

        The result is None if the agent refuses that deal.
        """
        signs, rules, pinned = (
            both(self.possible(), self.obeyed()),
            self.run.implications,
            list[Condition](),
        )
        settled: dict[Formula, Any] = {}
        if self.supports is not None and self.supports.implications:
            case, seen = self.supports.in_case(smt.values(self.supports.inputs))
            if seen is None:
                return None
            pinned.append(case)
            settled = {**seen, self.supports.some_fits: True}
        signs, *bodies = substituted([signs, *(rule.body for rule in rules)], settled)
        values = {n: v for n, v in smt.values([signs, *bodies]).items() if n.kind != ATOM}
        goal, *known = substituted([signs, *bodies], values)
        if rules:
            ground = [rule._replace(body=body) for rule, body in zip(rules, known, strict=True)]
            if (model := self.gate.encoding(ground).model([goal])) is None:
                return None
            atoms = {atom: model.get(atom, False) for rule in rules for atom in rule.heads}
            (signs,) = substituted([signs], atoms)
            pinned += _pins(bodies, values)
        elif not goal:
            return None
        return all_of([signs, *pinned])


def _pins(bodies: Sequence[Condition], values: Mapping[Formula, Any]) -> Iterator[Condition]:
    """Conditions on the unknowns under which some rules stay as they are for these values."""
    with_atoms: set[Formula] = set()
    parts = [body for body in bodies if type(body) is Formula]
    for node in formulas_in(bodies):
        if node.kind == ATOM or not with_atoms.isdisjoint(node.parts):
            with_atoms.add(node)
            parts += node.parts
    free = [part for part in dict.fromkeys(parts) if part not in with_atoms]
    for part, value in zip(free, substituted(free, values), strict=True):
        if part.kind in CONDITIONS:
            yield part if value else negated(part)
        else:
            yield compared("=", part, value)
