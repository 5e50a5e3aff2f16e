"""An agent's declarations as an ASP program, with `asp/abduction.lp`."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from negolog.engines.caching import cached_property
from negolog.engines.clingo.grounding import encoding
from negolog.engines.clingo.program import Program
from negolog.language import (
    Function,
    Literal,
    Operation,
    Pool,
    Term,
    Variable,
    parse_literal,
    replaced,
)
from negolog.limits import Limits
from negolog.logic.abduction.declarations import Declarations
from negolog.spec import Statement
from negolog.spec.compiling import Compilation
from negolog.spec.syntax import Aggregate, Comparison, Element, Not, Part, Rule, atoms_of
from negolog.spec.undefined import UNDEFINED, Hazard, hazards

Form = tuple[bool, str, int]
"""A signed predicate: whether it is classically negated, its name and its arity."""


@dataclass(frozen=True)
class Compiled:
    """An agent's ASP program, which can hear its hypotheses and the `further` literals."""

    declared: Declarations
    further: frozenset[Literal] = frozenset()

    @cached_property
    def hazards(self) -> list[Hazard]:
        """The ways in which the agent's rules may be undefined, such as division by zero."""
        declared = self.declared
        rules = [*declared.firm, *declared.optional.values()] if declared.negotiates else []
        return hazards(rules, self._given)

    @cached_property
    def _given(self) -> list[Function]:
        """The literals that can become facts without a rule, by being assumed or heard."""
        declared = self.declared
        listed = (declared.hypotheses, declared.bs, declared.lies)
        given = [statement.tree for own in listed for statement in own.values()]
        given += map(parse_literal, self.further)
        if declared.spec.everywhere("inputs"):
            from negolog.inputs import Inputs

            given += Inputs(declared.spec).samples
        return given

    def ground(self, limits: Limits, switched: Container[int] = (), ours: str = "") -> Program:
        """The ground program, with the extra ASP text `ours`.

        If n is in `switched`, the nth firm rule gets the further condition `__kept(n)`.
        """
        given = (fact for fact in self._given if fact.arguments)
        path, frame = self.declared.spec.path, self.frame() + ours
        # The compiled rules are dropped first, so that the atoms' names can take their memory.
        aspif = Compilation(self.rules(switched), given).aspif(frame, path, limits)
        return Program.from_aspif(aspif)

    def standalone(self, shown: Iterable[Literal]) -> str:
        """A program for plain clingo, whose answer sets are the agent's belief sets."""
        forms = sorted({_form(parse_literal(member)) for member in shown})
        return "\n".join(
            [
                "% The agent's rules, each with its line.",
                *(f"{rule}  % {statement.line}" for statement, rule in self.rules()),
                "\n" + self.frame(),
                "#show.",
                *(f"#show {_signature(form)}." for form in forms),
            ]
        )

    def rules(self, switched: Container[int] = ()) -> Iterator[tuple[Statement, Rule]]:
        """The agent's rules as they are grounded, each with the statement that it comes from.

        A firm rule is suspended while a lie denies its head, and an optional rule has a switch. The
        rules that detect undefined arithmetic come last.
        """
        declared, switches = self.declared, dict[Statement, Function]()
        denied = {_form(lie.tree.negated()) for lie in declared.lies.values()}
        for n, statement in enumerate(declared.firm):
            for rule in _suspended(statement.tree, denied) if denied else (statement.tree,):
                if n in switched:
                    switches[statement] = Function("__kept", (n,))
                    rule = rule.given(switches[statement])
                yield statement, rule
        for n, statement in enumerate(declared.optional.values(), 1):
            switch = Function("__on", (n,), spelling=f"__on({n})")
            if self.hazards:
                switches[statement] = switch
            yield statement, statement.tree.given(switch)
        for n, (statement, _, detector) in enumerate(self.hazards):
            yield statement, detector
            found = Rule((Function("__unevaluable"),), (Function(UNDEFINED, (n, Variable("_"))),))
            yield statement, found.given(*filter(None, [switches.get(statement)]))

    def frame(self) -> str:
        """`abduction.lp`, its input facts, and rules that link it to the agent's literals."""
        declared = self.declared
        hypotheses, bs, lies = (
            {_form(statement.tree) for statement in listed.values()}
            for listed in (declared.hypotheses, declared.bs, declared.lies)
        )
        further = {_form(parse_literal(member)) for member in self.further}
        given = hypotheses | _denials(hypotheses) | bs | lies | further
        checked = sorted(bs | _denials(bs | lies))
        lines = [
            encoding("abduction.lp"),
            f"__rules({len(declared.optional)}).",
            *(f"__hypothesis({member})." for member in declared.hypotheses),
            *(f"__bs({member})." for member in declared.bs),
            *(f"__lie({member})." for member in declared.lies),
            *(f"__further({member})." for member in sorted(self.further)),
            *(f"{member} :- __given({member})." for member in map(_general, sorted(given))),
            *(f"#defined {_signature(form)}." for form in checked),
            *(f"__holds({m}) :- {m}, __checked({m})." for m in map(_general, checked)),
        ]
        return "\n".join(lines) + "\n"


def _form(member: Function) -> Form:
    return member.negative, member.name, len(member.arguments)


def _denials(forms: set[Form]) -> set[Form]:
    return {(not negative, name, arity) for negative, name, arity in forms}


def _signature(form: Form) -> str:
    return f"{'-' * form[0]}{form[1]}/{form[2]}"


def _general(form: Form) -> Function:
    """The most general literal of a form, such as `-maker(X0,X1)`."""
    return Function(form[1], tuple(Variable(f"X{n}") for n in range(form[2])), form[0])


def _suspended(rule: Rule, denied: set[Form]) -> Iterable[Rule]:
    """Rewrite a rule so that no instance fires while the agent tells a lie against its head.

    Pools and ranges are expanded first, so that each instance gets its own condition.

    >>> rule = Rule((Function("ok", (Operation("..", (1, 2)),), negative=True),))
    >>> print(*_suspended(rule, {(True, "ok", 1)}))
    -ok(__R0) :- __R0 = 1..2, not __lying(ok(__R0)).
    """
    first = rule.head[0] if rule.head else None
    if rule.plain and isinstance(first, Function):
        return (rule.given(_not_lying(first)) if _form(first) in denied else rule,)
    literals = (member.literal if isinstance(member, Element) else member for member in rule.head)
    atoms = (
        a for member in literals if isinstance(member, Function | Pool) for a in atoms_of(member)
    )
    if isinstance(first, Aggregate) or denied.isdisjoint(map(_form, atoms)):
        return (rule,)
    options = (atoms_of(member) if isinstance(member, Pool) else [member] for member in rule.head)
    return [_instance(head, rule, denied) for head in product(*options)]


def _instance(head: tuple[Part, ...], rule: Rule, denied: set[Form]) -> Rule:
    conditions: list[Part] = []

    def opened(term: Term) -> Term:
        if isinstance(term, Pool) or (isinstance(term, Operation) and term.operator == ".."):
            conditions.append(
                Comparison((variable := Variable(f"__R{len(conditions)}"), term), ("=",))
            )
            return variable
        return term

    members: list[Part] = []
    for member in head:
        if isinstance(member, Function):
            member = member.having(tuple(replaced(term, opened) for term in member.arguments))
            if _form(member) in denied:
                conditions.append(_not_lying(member))
        elif isinstance(member, Element) and isinstance(member.literal, Function | Pool):
            found = (atom for atom in atoms_of(member.literal) if _form(atom) in denied)
            conditions += [Element((), _not_lying(atom), member.conditions) for atom in found]
        members.append(member)
    return Rule(tuple(members), (*rule.body, *conditions), rule.label)


def _not_lying(denial: Function) -> Not:
    return Not(Function("__lying", (denial.negated(),)))
