"""Statements of the planning sections, as the terms that `prolog/plans.pl` takes."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from negolog import language
from negolog.engines.prolog import Compound, Var
from negolog.errors import NegologError, excerpt
from negolog.language import Function, Operation, Term, Variable
from negolog.spec.forms import Template
from negolog.spec.grammar import AXIOM_EXAMPLE
from negolog.spec.syntax import Comparison, Not, Part, Rule

LARGEST = 1e15

_OPERATORS = ("+", "-", "*", "/")


class Clause:
    """Builds the Prolog terms of one statement, whose index is `place`.

    A name and a string become the same Prolog atom. Arithmetic is evaluated only in comparisons, so
    anywhere else it is replaced by a new variable, and an equation is added to `conditions`.
    """

    def __init__(self, place: int) -> None:
        self.place = place
        self.conditions: list[Compound] = []
        self.variables = 0

    def of(self, tree: Function | Rule | Template) -> Compound:
        """The term for an aim, a belief, an axiom or a template."""
        if isinstance(tree, Function):
            return self._aim(tree)
        if isinstance(tree, Template):
            return self._template(tree)
        return self._belief(tree) if tree.head else self._axiom(tree)

    def _belief(self, rule: Rule) -> Compound:
        """`fact(Literal)` or `rule(Place, Literal, Conditions)`."""
        self._add_conditions(rule.body)
        assert isinstance(rule.head[0], Function)
        literal = self._term(rule.head[0])
        if any(condition.name == "absent" for condition in self.conditions):
            raise NegologError("`not` cannot stand in a belief. Put it after a template's `if`.")
        if self.conditions:
            return Compound("rule", self.place, literal, self.conditions)
        if self.variables:
            raise NegologError("a fact has no variables. Start each name with a small letter.")
        return Compound("fact", literal)

    def _aim(self, aim: Function) -> Compound:
        """`Place-Goal`."""
        goal = self._term(aim)
        if self.conditions:
            raise NegologError("an aim has no arithmetic. Write the result.")
        return Compound("-", self.place, goal)

    def _template(self, template: Template) -> Compound:
        """`template(Place, Header, Conditions, Body, Order, Effects, Score)`."""
        self._add_conditions(template.preconditions)
        kind, members = (
            "subgoals" if template.subgoals else "actions",
            template.subgoals or template.actions,
        )
        order = [
            Compound("-", first, second)
            for earlier, later in template.order
            for first in _positions(earlier, members)
            for second in _positions(later, members)
        ]
        header, body = self._term(template.header), Compound(kind, list(map(self._term, members)))
        effects, score = list(map(self._term, template.effects)), self._expression(template.score)
        return Compound(
            "template", self.place, header, self.conditions, body, order, effects, score
        )

    def _axiom(self, rule: Rule) -> Compound:
        """`axiom(Place, Own, Conditions)`."""
        self._add_conditions(rule.body)
        held = [(signature(c.args[0]), c) for c in self.conditions if c.name == "holds"]
        own = [condition for form, condition in held if form == ("intend", 1)]
        if len(own) != 1 or ("intends", 2) not in dict(held):
            raise NegologError(
                "a conflict is between one `intend(Own)` and at least one "
                f"`intends(Agent, Intention)`. Write it as {AXIOM_EXAMPLE}"
            )
        self.conditions.remove(own[0])
        return Compound("axiom", self.place, own[0].args[0].args[0], self.conditions)

    def _term(self, term: Term) -> Any:
        """A term with no arithmetic left in it."""
        value = self._expression(term)
        if not isinstance(term, Operation):
            return value
        result = self._variable("_")
        self.conditions.append(Compound("compare", "=", result, value))
        return result

    def _expression(self, term: Term) -> Any:
        match term:
            case Function(name, arguments, negative) if name[:1] not in "#":
                atom = Compound(name, *map(self._term, arguments)) if arguments else name
                return Compound("-", atom) if negative else atom
            case int() | Decimal():
                if not -LARGEST <= term <= LARGEST:
                    raise NegologError(f"numbers go up to {LARGEST:g}. Use a larger unit.")
                return number(float(term))
            case str():
                return term
            case Variable(name):
                return self._variable(name)
            case Operation(operator, (operand,)) if operator in _OPERATORS:
                return Compound(operator, 0, self._expression(operand))
            case Operation(operator, operands) if operator in _OPERATORS:
                return Compound(operator, *map(self._expression, operands))
        raise NegologError(
            f"`{excerpt(str(term))}` is out of place. Plans have names, numbers, strings, "
            "variables and + - * /."
        )

    def _variable(self, name: str) -> Var:
        self.variables += 1
        return Var(f"{self.place} {self.variables if name == '_' else name}")

    def _add_conditions(self, conditions: Iterable[Part]) -> None:
        for part in conditions:
            match part:
                case Comparison(sides, (sign,)):
                    condition = Compound(
                        "compare", "=<" if sign == "<=" else sign, *map(self._expression, sides)
                    )
                case Function():
                    condition = Compound("holds", self._term(part))
                case Not(Function() as literal):
                    condition = Compound("absent", self._term(literal))
                case _:
                    raise NegologError("a condition is a literal, `not` one, or a comparison.")
            self.conditions.append(condition)


def _positions(mention: Function, members: Sequence[Function]) -> list[int]:
    """The positions, from 1, of the body members that equal `mention` or have it as a name."""
    found = [n for n, member in enumerate(members, 1) if mention in (member, member.having(()))]
    if not found:
        raise NegologError(f"`where` mentions `{mention.name}`, which is not in the body.")
    return found


def number(value: float) -> float:
    """A whole number as an int, since Prolog does not unify 1.0 with 1."""
    return int(value) if value == int(value) else value


def signature(term: Any) -> tuple[str, int]:
    """The name and the number of arguments of a goal or a literal."""
    return (term.name, len(term.args)) if isinstance(term, Compound) else (term, 0)


def spell(term: Any) -> str:
    """A Prolog term as a spec would have it.

    >>> spell(Compound("-", Compound("price", "Big box", 1.5, Var("X"))))
    '-price("Big box",1.5,_)'
    """
    if isinstance(term, Compound):
        inner = ",".join(map(spell, term.args))
        return f"-{inner}" if term.name == "-" else f"{term.name}({inner})"
    if isinstance(term, str):
        return term if isinstance(language.symbol(term), Function) else language.spell(term)
    return "_" if isinstance(term, Var) else repr(term)
