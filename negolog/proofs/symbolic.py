"""The gate as a Z3 formula: whether an agent signs a deal whose parts are variables.

The formula is translated from the ground program that the real gate solves. Properties are further
constraints in that program, which can be tested but never forbid a deal.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from negolog.agent import Agent
from negolog.engines.clingo.named import no
from negolog.engines.smt import Circuit, Expression, Session, all_of, any_of, relevant_atoms, sum_of
from negolog.offers import Issue
from negolog.offers.formulas import formula
from negolog.offers.ground import BROKEN, takes
from negolog.offers.rulebook import Rulebook, given
from negolog.offers.translating import Translation
from negolog.policy.facts import Facts, World
from negolog.policy.goals import about_goals
from negolog.policy.reading import named_bounds
from negolog.proofs.facts import OpenInputs
from negolog.proofs.scores import Ends, reaches_reservation
from negolog.proofs.supports import OpenSupports, cannot_leave_open
from negolog.proofs.unknowns import Unknowns
from negolog.spec import Statement
from negolog.spec.forms import IssueStatement, Range
from negolog.spec.outline import Outline
from negolog.spec.syntax import Rule
from negolog.terms import Function, Variable, atom, is_amount, parse_literal, predicate
from negolog.terms.exact import number_of

VALUE = "__value_of"


class SymbolicGate:
    """Conditions on one agent's deals, either those with terms or those on goals alone."""

    def __init__(
        self,
        agent: Agent,
        unknowns: Unknowns,
        on_terms: bool,
        *,
        claims: bool = True,
        fixed: Mapping[str, Any] | None = None,
        watched: Sequence[str] = (),
    ) -> None:
        """`watched` names the predicates of one argument that `values_of` will be asked about."""
        self.agent, self.unknowns, self.on_terms, self.smt = agent, unknowns, on_terms, unknowns.smt
        spec = replace(agent.spec)  # What is compiled for a proof is kept apart.
        words = spec.vocabulary
        self.issues: Mapping[str, Issue] = agent.unbounded_issues if on_terms else {}
        self._bounds = named_bounds(spec.section("issues")) if on_terms else {}
        everything = [*words.hard, *words.properties]
        rules = everything if on_terms else about_goals(spec, everything)
        self.rules = [rule for rule in rules if rule in words.hard]
        self.properties = [rule for rule in rules if rule in words.properties]
        shown = [
            _showing(name, spec.everywhere("issues", "goal")[0])
            for name in {*self._bounds, *watched}
        ]
        self.inputs = inputs = OpenInputs(agent, unknowns, fixed or {})
        facts = Facts(spec, lambda: agent.knowledge, inputs.inputs, [*rules, *shown], not on_terms)
        read = {
            name.lstrip("-")
            for shape in facts.outline.shapes.values()
            for name in shape.asks | shape.concludes
        }
        self.supports = (
            OpenSupports(agent, inputs, read - {"deal"}, claims)
            if spec.declares("knowledge")
            else None
        )
        self.book = Rulebook(facts, agent.limits, {None: self.issues.values()}, spec.partner)
        self.definite = Outline(self.rules).is_definite

        possible = {m: on for m, on in inputs.possible.items() if predicate(atom(m)) in read}
        self._seen: dict[str, Expression] = {}
        sure = set(inputs.sure)
        if supports := self.supports:
            for member in supports.read:
                if supports.ground.program.is_fact(member):
                    sure.add(member)
                elif supports.is_plain:
                    possible[member] = supports.given.get(f"__heard({member})", False)
                else:
                    possible[member] = self._seen[member] = self.smt.boolean()
            for goal, on in supports.goals.items():
                possible |= dict.fromkeys(
                    map(str, self.book.facts_of(World(goals=frozenset([goal])))), on
                )
        self.given = {given(member): on for member, on in possible.items()}
        """The external atoms that a deal decides, each with the Z3 condition for it to be true."""
        world = World(frozenset(sure), possible=frozenset(possible), is_claimed=True)
        if not self.book.is_open(world):
            raise cannot_leave_open(agent)
        self.ground = self.book.ground(world)
        self._numbers: dict[int, Expression] = dict(inputs.numbers)
        self._values: dict[str, Expression] = {}
        self._options: dict[str, dict[Any, Expression]] = {}
        self._within = [*inputs.domain, *self._offer(), *(supports.consistent if supports else ())]
        self._copy: Translation | None = None

    # Conditions.

    def possible(self) -> Expression:
        """The condition that a deal is within the agent's domains and limits, hard rules aside.

        This adds a copy of the ground program to Z3, so call it before `broken` and `values_of`.
        """
        smt, conditions = self.smt, list(self._within)
        if self.definite:
            circuit = Circuit(smt, self.ground.program, self._input)
            self._copy = Translation(smt, self.ground, self._numbers, circuit.atom)
            conditions.append(circuit.consistent())
        else:
            self._number = smt.include(self.ground.solver)
            holds = partial(smt.atom, self._number)
            self._copy = Translation(smt, self.ground, self._numbers, holds)
            self._copy.tie()
            for name, on in self.given.items():
                smt.require(("=", holds(name), on))
        if supports := self.supports:
            conditions += [] if supports.is_plain else [supports.require(self._seen)]
        return all_of([*conditions, *self._bounded(self._copy), *self.goals()])

    def broken(self, rule: Statement) -> Expression:
        """The condition that a rule is broken, or cannot be evaluated."""
        assert self._copy is not None
        return self._copy.atom(f"{BROKEN}({self.book.statements.index(rule)})")

    def obeyed(self) -> Expression:
        """The condition that no hard rule is broken."""
        return "not", any_of(map(self.broken, self.rules))

    def values_of(self, name: str) -> list[tuple[Expression, Expression]]:
        """The values of an issue or a watched predicate, as (condition, number) pairs."""
        assert self._copy is not None
        if name in self._values:
            return [(("not", self._absent(name)), self._values[name])]
        return self._shown(name, self._copy)

    def vet(self, session: Session) -> bool:
        """Whether clingo confirms Z3's model of `possible`. If not, that model is ruled out."""
        if not self.definite and session.refutes(self._number):
            return False
        return self.supports is None or self.supports.is_plain or self.supports.vet(session)

    @property
    def is_decided(self) -> bool:
        """Whether each deal has just one model, so that `possible` and `obeyed` can be negated."""
        return self.definite and (self.supports is None or self.supports.is_plain)

    def region(self, session: Session) -> Expression | None:
        """Generalise the deal in Z3's model to a condition on deals signed for the same reasons.

        The result is None if the agent refuses that deal.
        """
        ground, kept = self.ground, [*self._within, *self.goals()]
        if not session.value(all_of(kept)):
            return None
        seen = set(map(given, self._seen))
        held = {name: on for name, on in self.given.items() if name not in seen}
        fixed = [name if session.value(on) else no(name) for name, on in held.items()]
        if (supports := self.supports) and not supports.is_plain:
            conditions, case = supports.case(
                session, Translation(None, supports.ground, self._numbers, bool)
            )
            if (common := supports.common(conditions)) is None:
                return None
            kept.append(case)
            fixed += [given(m) if m in common else no(given(m)) for m in self._seen]
        fixed += [no(f"{BROKEN}({self.book.statements.index(rule)})") for rule in self.rules]
        values = {slot: session.value(number) for slot, number in self._numbers.items()}
        with ground.solver.lock:
            if (true := ground.model(fixed, values, ground.program.atoms)) is None:
                return None
            copy = Translation(None, ground, self._numbers, true.__contains__)
            tests = ground.tests | ground.lazy
            pinned = [name if name in true else no(name) for name in ground.program.atoms]
            needed = relevant_atoms(ground.solver, pinned, [*held, *tests])
        for name in needed:
            on = held[name] if name in held else copy.truth(tests[name])
            kept.append(on if name in true else ("not", on))
        region = all_of([*kept, *self._bounded(copy)])
        return region if session.value(region) else None

    def own_inputs(self, other: "SymbolicGate") -> list[Expression]:
        """The conditions that keep in their domains the inputs that `other` does not leave open."""
        return [on for name, on in self.inputs.domains.items() if name not in other.inputs.open]

    # Parts.

    def _input(self, name: str) -> Expression:
        assert self._copy is not None
        test = self.ground.tests.get(name) or self.ground.lazy.get(name)
        return self._copy.truth(test) if test else self.given.get(name)

    def _absent(self, name: str) -> Expression:
        return self.unknowns.flags.get(("absent", name), False)

    def _offer(self) -> Iterator[Expression]:
        """Yield each issue's domain and limit, and link its value to the ground program."""
        unknowns, slots = (
            self.unknowns,
            {slot.issue.name: (n, slot) for n, slot in enumerate(self.book.slots)},
        )
        others = [key for key in (*unknowns.numbers, *unknowns.choices) if key[0] == "issue"]
        optional = self.agent.terms.optional if self.agent.spec.section("aims") else ()
        yield from (self._absent(name) for _, name in others if name not in self.issues)
        for name, issue in self.issues.items():
            key = ("issue", name)
            if others and key not in others:
                unknowns.flags["absent", name] = True
            elif not others and (issue.default is not None or name in optional):
                unknowns.flag("absent", name)
            absent = self._absent(name)
            lacking = absent if issue.default is None else False
            yield ("not", lacking) if name not in optional else True
            if issue.curve:
                value, fits = unknowns.number(key, issue.step)
                if issue.default is not None:
                    value = "ite", absent, number_of(issue.default), value
                low, high = map(number_of, issue.span)
                listed = (
                    any_of(("=", value, number_of(x)) for x in issue.corners())
                    if issue.is_listed
                    else True
                )
                yield "or", lacking, ("and", ("or", absent, fits), listed, ("<=", low, value, high))
                self._values[name], taken = value, {0: ("not", lacking)}
            else:
                own = unknowns.choice(key, issue.table)
                own = {v: ("ite", absent, v == issue.default, on) for v, on in own.items()}
                yield (
                    "or",
                    lacking,
                    any_of(on for v, on in own.items() if issue.meets(v, issue.limit)),
                )
                self._options[name], taken = own, dict(enumerate(own.values()))
                if all(type(v) is int for v in own):
                    self._values[name] = sum_of(("ite", on, v, 0) for v, on in own.items())
            if name in slots:
                index, slot = slots[name]
                self.given |= {takes(index, place): on for place, on in taken.items()}
                self._numbers[index] = (
                    ("*", Fraction(1) / slot.unit, self._values[name]) if issue.curve else 0
                )

    def goals(self) -> Iterator[Expression]:
        """The conditions that a deal has only the agent's own goals, and one if it has no terms."""
        own = self.supports.goals if self.supports else {}
        flags = self.unknowns.flags
        yield from (
            ("not", on) for (kind, name), on in flags.items() if kind == "goal" and name not in own
        )
        yield True if self.on_terms else any_of(own.values())

    def _bounded(self, copy: Translation) -> Iterator[Expression]:
        """The bounds that name an input or a predicate, and the reservation value."""
        ends: dict[str, Ends] = {}
        for statement in self.agent.spec.section("issues") if self._bounds else ():
            if isinstance(tree := statement.tree, IssueStatement) and self.issues[tree.name].curve:
                issue, value = self.issues[tree.name], self._values[tree.name]
                bounds = [
                    (">=" if issue.rising else "<=", word)
                    for attribute, word in tree.attributes
                    if word and attribute == "limit"
                ]
                for domain in (d for d in tree.domains if isinstance(d, Range)):
                    bounds += [(">=", domain.low), ("<=", domain.high)]
                    low, high = (
                        self._shown(word.text, copy) if word.text in self._bounds else None
                        for word in (domain.low, domain.high)
                    )
                    ends[tree.name] = low, high
                for sign, word in (bound for bound in bounds if bound[1].text in self._bounds):
                    shown = self._shown(word.text, copy)
                    yield any_of(on for on, _ in shown)
                    yield from (("=>", on, (sign, value, bound)) for on, bound in shown)
        if self.issues and (profile := self.agent.unbounded_profile).may_fall_short:
            absent = {name: self._absent(name) for name in self.issues}
            yield reaches_reservation(profile, self._values, self._options, absent, ends)

    def _shown(self, name: str, copy: Translation) -> list[tuple[Expression, Expression]]:
        atoms = (a for a in self.ground.program.atoms if a.startswith(f"{VALUE}({name},"))
        terms = (
            (on, parse_literal(a).arguments[1]) for a in atoms if (on := copy.atom(a)) is not False
        )
        return [
            (on, copy.number(formula(t)))
            for on, t in terms
            if is_amount(t) and not isinstance(formula(t), str)
        ]


def _showing(name: str, near: Statement) -> Statement:
    value = Variable("V")
    rule = Rule((Function(VALUE, (Function(name), value)),), (Function(name, (value,)),))
    return Statement(str(rule), near.path, near.line, near.column, rule)
