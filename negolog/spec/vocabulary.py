"""The predicates and values that a spec supplies, and those that its rules ask for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from negolog.engines.caching import cached_property
from negolog.language import (
    RESERVED,
    Function,
    Literal,
    Pool,
    Predicate,
    Term,
    Variable,
    alternatives,
    is_ground,
    parse_literal,
    signature,
    symbol,
)
from negolog.spec.forms import Inference, Input, InputTable, Schema, Valued
from negolog.spec.outline import Outline, shape_of
from negolog.spec.places import Places
from negolog.spec.rules import announced
from negolog.spec.slips import is_slip
from negolog.spec.statement import Derived, Statement
from negolog.spec.syntax import Aggregate, MayLack, Part, Rule, atoms_of, parts, uses
from negolog.spec.types import Place

if TYPE_CHECKING:
    from negolog.spec.model import Spec

RULE_SECTIONS = ("pr", "pa", "rules", "commitments")
LISTED_SECTIONS = ("hypotheses", "bs", "lying")
DEALS = frozenset([Predicate("deal", 2), Predicate("deal", 3)])
DECLARATIONS = {"assumption": 1, "contrary": 2, "prefer": 2}
"""The declarations of `arguments`, each with its number of sentences."""

Asked = dict[Predicate, tuple[Statement, Function]]
"""Predicates, each with the first statement and atom that ask for it."""


class Vocabulary:
    """The predicates and values of a spec, as it holds for one partner. Each is computed lazily."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.knowledge = spec.rules.pr + spec.rules.pa
        self.hard = spec.rules.rules + spec.rules.commitments
        self.properties = spec.rules.properties
        self.inputs: dict[str, Statement] = {s.tree.name: s for s in spec.everywhere("inputs")}
        self.listed = [found for name in LISTED_SECTIONS for found in spec.section(name)]

    @cached_property
    def known(self) -> set[Predicate]:
        """The predicates that `pr` and `pa` conclude, and those of hypotheses, bs and lies."""
        derived = (statement for statement in self.knowledge if isinstance(statement, Derived))
        # A translation's own predicate is never heard, even if no rule concludes it.
        internal = {own for own in asked(derived) if own.name.startswith(RESERVED)}
        return concluded(self.knowledge + self.listed) | internal

    @cached_property
    def given(self) -> set[Predicate]:
        """The predicates of the spec's inputs."""
        return {predicate_of(statement.tree) for statement in self.inputs.values()}

    @cached_property
    def announced(self) -> set[Predicate]:
        """The predicates that `#defined` declares, which may be heard."""
        return announced(self.spec.everywhere(*RULE_SECTIONS))

    @cached_property
    def optional(self) -> set[Predicate]:
        """The predicates that `#optional` declares, in which a lookup may find nothing."""
        trees = (s.tree for s in self.spec.everywhere(*RULE_SECTIONS, "properties"))
        return {tree.predicate for tree in trees if isinstance(tree, MayLack)}

    @cached_property
    def known_inputs(self) -> list[str]:
        """The names of the inputs that `pr`, `pa` or a schema use, and of single public ones."""
        if not self.inputs:
            return []
        used = {name.lstrip("-") for name in self.outline.used}
        public = {statement.tree.name for statement in self.spec.section("public")}
        singles = (name for name, own in self.inputs.items() if isinstance(own.tree, Input))
        used |= public.intersection(singles)
        trees = (tree for own in self.spec.sections.values() for tree in (s.tree for s in own))
        schemata = (tree.rule for tree in trees if isinstance(tree, Schema | Inference))
        used |= {use.atom.name for rule in schemata for use in uses(rule)}
        return [name for name in self.inputs if name in used]

    @cached_property
    def clock_inputs(self) -> set[str]:
        """The inputs whose default is `today`."""
        return {name for name, s in self.inputs.items() if getattr(s.tree, "reads_clock", False)}

    def inputs_behind(self, names: Iterable[str]) -> set[str]:
        """The inputs on which some predicates depend, through any rules."""
        outline, read = Outline([*self.hard, *self.knowledge]), set(names)
        read = read.union(*(outline.shapes[rule].asks for rule in outline.behind(read)))
        return self.inputs.keys() & {name.lstrip("-") for name in read}

    @cached_property
    def inputs_of_deals(self) -> list[str]:
        """The single inputs that commitments read of each deal, as `deal(Partner, Input, V)`."""
        rules = (s.tree for s in self.spec.everywhere("commitments") if isinstance(s.tree, Rule))
        deals = (a for rule in rules for a, _ in uses(rule) if signature(a) == ("deal", 3))
        named = {atom.arguments[1] for atom in deals}
        singles = (name for name, own in self.inputs.items() if isinstance(own.tree, Input))
        return [name for name in singles if Function(name) in named]

    @cached_property
    def supplied(self) -> set[Predicate]:
        """All that something in the spec supplies or announces, for any partner."""
        elsewhere = self.spec.elsewhere(*RULE_SECTIONS, *LISTED_SECTIONS)
        return self.known | concluded(self.hard + elsewhere) | self.announced | self.given

    @cached_property
    def only_heard(self) -> frozenset[Literal]:
        """The conditions of hard rules that have no variables, and hold only if they are heard."""
        own = self.known | self.given | concluded(self.hard) | DEALS
        atoms = (atom for statement in self.hard for atom in _conditions(statement.tree))
        return frozenset(str(a) for a in atoms if signature(a) not in own and is_ground(a))

    @cached_property
    def described(self) -> set[Predicate]:
        """The `supplied` predicates, and those that the `properties` section concludes."""
        return self.supplied | concluded(self.properties)

    @cached_property
    def firm(self) -> set[Predicate]:
        """What is supplied in every honest belief set, once its conditions are met or heard."""
        heads = (rule.tree.head for rule in self.spec.rules.pr if len(rule.tree.head) == 1)
        sure = (a for (head,) in heads if isinstance(head, Function | Pool) for a in atoms_of(head))
        listed = concluded([*self.spec.section("hypotheses"), *self.spec.section("goal")])
        stated = {Predicate(atom.name, len(atom.arguments)) for atom in sure if not atom.negative}
        return stated | listed | concluded(self.hard) | self.announced | self.given | DEALS

    @cached_property
    def asked(self) -> Asked:
        """The predicates in the conditions of `pr`, `pa` and the hard rules."""
        return asked(self.knowledge + self.hard)

    @cached_property
    def outline(self) -> Outline:
        """The predicates of `pr` and `pa`, rule by rule."""
        return Outline(self.knowledge)

    @cached_property
    def arguments(self) -> list[Statement]:
        """The statements of `arguments`, each declaration replaced by the sentences in it."""
        return [
            s.meaning(Rule(_sentences(s.tree.head), _sentences(s.tree.body)))
            for s in self.spec.section("arguments")
        ]

    @cached_property
    def places(self) -> Places:
        """The argument positions of the spec's rules and literals, and the values in them."""
        goals = [goal for goal in self.spec.section("goal") if goal.tree.name != "prefer"]
        listed = [*self.listed, *goals, *self.arguments]
        evidence = self.spec.everywhere("evidence", "desires", "expertise")
        if any(getattr(statement.tree, "conditions", ()) for statement in evidence):
            listed += (s for s in evidence if isinstance(s.tree, Valued | Inference))
        for own in (s for s in self.spec.section("issues") if getattr(s.tree, "keys", ())):
            deal = Function("deal", (own.tree.line, Variable("_")))
            listed.append(own.meaning(Rule((), (deal, *own.tree.rule.head))))
        return Places([*self.knowledge, *self.hard, *self.properties, *map(as_rule, listed)])

    @cached_property
    def joined_inputs(self) -> dict[Place, list[tuple[Statement, Input]]]:
        """For each group of joined places, the inputs and columns whose values stand in it."""
        found = defaultdict(list)
        for name, statement in self.inputs.items():
            if (own := predicate_of(tree := statement.tree)).arity:
                for index, column in enumerate(columns_of(tree, self.spec)):
                    found[self.places.group((name, own.arity, index))].append((statement, column))
        return dict(found)

    @cached_property
    def counted(self) -> set[str]:
        """The names of the predicates that a `#sum` or a `#count` reads, directly or not."""
        outline = Outline(self.knowledge + self.hard + self.properties)
        bodies = (part for rule in outline.shapes for part in parts(*rule.tree.body))
        totals = (
            p for p in bodies if isinstance(p, Aggregate) and p.function not in ("#min", "#max")
        )
        read = shape_of(Rule((), tuple(totals))).asks
        return set(read).union(*(outline.shapes[rule].asks for rule in outline.behind(read)))

    def meets_text_input(self, place: Place) -> bool:
        """Whether rules join a place with an input or a column that holds text or names."""
        joined = self.joined_inputs.get(self.places.group(place), ())
        return any(column.kind in ("text", "one of") for _, column in joined)

    def text_term(self, text: str, place: Place) -> Term:
        """How rules see an input's text in a place. All the joined places agree on it.

        It is quoted, unless it can be a bare name and the place holds other bare names.
        """
        written, joined = (
            self.places.values(place),
            self.joined_inputs.get(self.places.group(place), ()),
        )
        if self.places.has_deal(place) or any(column.kind == "one of" for _, column in joined):
            return symbol(text)
        has_names = symbol(text) in written or Function in map(type, written)
        return symbol(text) if has_names and text not in written else text

    def goal_term(self, goal: str) -> Term:
        """How hard rules see a goal: as `sale(a)` where they write one so, else as `"sale(a)"`."""
        return parse_literal(goal) if self._goals_are_terms else symbol(goal)

    @cached_property
    def _goals_are_terms(self) -> bool:
        places: list[Place] = [("deal", Function("goal")), ("deal", 2, 1), ("deal", 3, 2)]
        goals = {signature(statement.tree) for statement in self.spec.everywhere("goal")}
        return any(goals & self.places.shapes(place) for place in places)

    def meant(self, stranger: Predicate, among: Iterable[Predicate]) -> Predicate | None:
        """The predicate probably meant: the same name with another arity, or one typo away."""
        others = sorted(
            among, key=lambda p: (p.name != stranger.name, p.arity != stranger.arity, p)
        )
        return next(
            (p for p in others if p.name == stranger.name or is_slip(stranger.name, p.name)), None
        )


def as_rule(statement: Statement) -> Statement:
    """A statement of any section that lists literals, as a rule."""
    if isinstance(statement.tree, Schema | Inference):
        return statement.meaning(statement.tree.rule)
    if isinstance(statement.tree, Valued):
        return statement.meaning(Rule((statement.tree.atom,)))
    if isinstance(statement.tree, Function):
        return statement.meaning(Rule((statement.tree,)))
    return statement


def _sentences(own: Iterable[Part]) -> tuple[Part, ...]:
    found: list[Part] = []
    for part in own:
        for one in atoms_of(part) if isinstance(part, Function | Pool) else [part]:
            if isinstance(one, Function) and DECLARATIONS.get(one.name) == len(one.arguments):
                terms = (term for argument in one.arguments for term in alternatives(argument))
                found += (term for term in terms if isinstance(term, Function) and term.name)
            else:
                found.append(one)
    return tuple(found)


def columns_of(declared: Input | InputTable, spec: Spec) -> tuple[Input, ...]:
    """The type of each argument of an input."""
    if isinstance(declared, InputTable):
        return declared.columns
    if declared.kind == "in":
        table = spec.vocabulary.inputs[str(declared.values[0])].tree
        return (table.columns[0]._replace(name=declared.name),)
    return (declared,)


def predicate_of(declared: Input | InputTable) -> Predicate:
    """The predicate by which rules see an input."""
    if isinstance(declared, InputTable):
        return Predicate(declared.name, len(declared.columns))
    return Predicate(declared.name, int(declared.kind not in ("boolean", "approval")))


def concluded(statements: Iterable[Statement]) -> set[Predicate]:
    """The predicates in the heads of some rules, and of some literals."""
    found = {(atom.name, len(atom.arguments)) for s in statements for atom in _conclusions(s.tree)}
    return {Predicate(*pair) for pair in found}


def asked(statements: Iterable[Statement]) -> Asked:
    """The predicates that some rules ask for."""
    found: dict[tuple[str, int], tuple[Statement, Function]] = {}
    for statement in statements:
        for atom in _conditions(statement.tree):
            found.setdefault((atom.name, len(atom.arguments)), (statement, atom))
    return {Predicate(*pair): place for pair, place in found.items()}


def _conclusions(tree: object) -> Sequence[Any]:
    if not isinstance(tree, Rule):
        return (tree,) if isinstance(tree, Function) else ()
    return tree.head if tree.plain else [atom for atom, role in uses(tree) if role == "concludes"]


def _conditions(tree: object) -> Sequence[Any]:
    if not isinstance(tree, Rule):
        return ()
    return tree.body if tree.plain else [atom for atom, role in uses(tree) if role != "concludes"]
