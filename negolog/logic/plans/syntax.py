"""Statements of the planning sections, as the terms that `prolog/plans.pl` takes."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput

from negolog.engines.prolog import Compound, Var
from negolog.errors import NegologError, excerpt
from negolog.spec import Statement
from negolog.spec.reader import mask_strings
from negolog.spec.rules import MOST_OPERATORS
from negolog.terms import NAME, parse_term
from negolog.terms import spell as quote

Term = Any
"""A name or a string (which are the same thing), a number, a `Var` or a `Compound`."""

LARGEST = 1e15

_EXAMPLES = {
    "belief": "`stock(bolts, 40).` or `ready(X) :- stock(X, N), N > 0.`",
    "aim": "`sell(bolts).`",
    "template": "`sell(X) if ready(X) by quote, deliver(X).` or `price(P).`",
    "axiom": "`:- intend(price(P)), intends(Other, price(Q)), P != Q.`",
    "batch": "`1: belief overtime.` or `1: plan quote by price(100).`",
}
_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_COMPARISONS = {"<=": "=<", "==": "="}


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("plans.lark").read_text("utf-8")
    return Lark(grammar, parser="lalr", start=list(_EXAMPLES), maybe_placeholders=False)


def parse(statement: Statement, kind: str) -> Tree[Token]:
    """The syntax tree of a "belief", "aim", "template", "axiom" or "batch"."""
    if len(re.findall(r"[-+*/]", mask_strings(statement.text))) > MOST_OPERATORS:
        raise statement.error(f"this has over {MOST_OPERATORS} operators. Split it up.")
    try:
        return _parser().parse(statement.content, kind)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        at = len(statement.content) if ended else error.pos_in_stream or 0
        problem = (
            "this ends too soon"
            if ended
            else f"`{excerpt(statement.text[at:], 30)}` is out of place"
        )
        raise statement.error(f"{problem}. Write it as {_EXAMPLES[kind]}", at) from None


class Clause:
    """Builds the terms of one statement, whose number is `place`.

    Arithmetic is done in comparisons alone. Anywhere else it gives way to a new variable, and an
    equation for that variable joins `conditions`.
    """

    def __init__(self, place: int) -> None:
        self.place = place
        self.conditions: list[Compound] = []
        self.variables = 0

    def belief(self, tree: Any) -> Compound:
        """`fact(Literal)` or `rule(Place, Literal, Conditions)`."""
        head, *body = tree.children
        for conditions in body:
            self._add_conditions(conditions)
        literal = self.term(head)
        if any(condition.name == "absent" for condition in self.conditions):
            raise NegologError("`not` cannot stand in a belief. Put it after a template's `if`.")
        if self.conditions:
            return Compound("rule", self.place, literal, self.conditions)
        if self.variables:
            raise NegologError("a fact has no variables. Start each name with a small letter.")
        return Compound("fact", literal)

    def aim(self, tree: Any) -> Compound:
        """`Place-Goal`."""
        goal = self.term(tree.children[0])
        if self.conditions:
            raise NegologError("an aim has no arithmetic. Write the result.")
        return Compound("-", self.place, goal)

    def template(self, tree: Any) -> Compound:
        """`template(Place, Header, Conditions, Body, Order, Effects, Score)`."""
        head, *given = tree.children
        parts = {part.data: part.children for part in given}
        if len(parts) < len(given):
            raise NegologError("a part of this template is given twice. Join them with a comma.")
        if "subgoals" in parts and "actions" in parts:
            raise NegologError("a template has subgoals (`by`) or actions (`does`), not both.")
        for conditions in parts.get("preconditions", ()):
            self._add_conditions(conditions)
        kind = "subgoals" if "subgoals" in parts else "actions"
        members = parts.get(kind, [])
        order = [
            Compound("-", first, second)
            for pair in parts.get("order", ())
            for first in _positions(pair.children[0], members)
            for second in _positions(pair.children[1], members)
        ]
        header, body = self.term(head), Compound(kind, [self.term(goal) for goal in members])
        effects = [self.term(effect) for effect in parts.get("effects", ())]
        score = self._expression(parts["score"][0]) if "score" in parts else 0
        return Compound(
            "template", self.place, header, self.conditions, body, order, effects, score
        )

    def axiom(self, tree: Any) -> Compound:
        """`axiom(Place, Own, Conditions)`."""
        self._add_conditions(tree.children[0])
        held = [(signature(c.args[0]), c) for c in self.conditions if c.name == "holds"]
        own = [condition for form, condition in held if form == ("intend", 1)]
        if len(own) != 1 or ("intends", 2) not in dict(held):
            raise NegologError(
                "a conflict is between one `intend(Own)` and at least one "
                f"`intends(Agent, Intention)`. Write it as {_EXAMPLES['axiom']}"
            )
        self.conditions.remove(own[0])
        return Compound("axiom", self.place, own[0].args[0].args[0], self.conditions)

    def term(self, tree: Any) -> Term:
        """A term with no arithmetic left in it."""
        value = self._expression(tree)
        if not (isinstance(value, Compound) and len(value.args) == 2 and value.name in "+-*/"):
            return value
        result = self._variable("_")
        self.conditions.append(Compound("compare", "=", result, value))
        return result

    def _expression(self, tree: Any) -> Term:
        first, *rest = tree.children
        match tree.data:
            case "atom":
                return Compound(str(first), *map(self.term, rest)) if rest else str(first)
            case "number":
                if float(first) > LARGEST:
                    raise NegologError(f"numbers go up to {LARGEST:g}. Use a larger unit.")
                return number(float(first))
            case "string":
                return parse_term(first)
            case "variable":
                return self._variable(first)
            case "denial" | "minus":
                inner = self._expression(first)
                if isinstance(inner, int | float):
                    return -inner
                return Compound("-", inner) if first.data == "atom" else Compound("-", 0, inner)
        return Compound(_OPERATORS[tree.data], *map(self._expression, tree.children))

    def _variable(self, name: str) -> Var:
        self.variables += 1
        return Var(f"{self.place} {self.variables if name == '_' else name}")

    def _add_conditions(self, conditions: Any) -> None:
        for tree in conditions.children:
            if tree.data == "compare":
                left, sign, right = tree.children
                sides = self._expression(left), self._expression(right)
                condition = Compound("compare", _COMPARISONS.get(sign, str(sign)), *sides)
            else:
                (literal,) = tree.children
                unsigned = literal.children[0] if literal.data in ("minus", "denial") else literal
                if unsigned.data != "atom":
                    raise NegologError("a condition is a literal, `not` one, or a comparison.")
                condition = Compound(str(tree.data), self.term(literal))
            self.conditions.append(condition)


def _positions(mention: Any, members: list[Any]) -> list[int]:
    """Where a body has a member that is written so, or that has this bare name."""
    found = [
        position
        for position, member in enumerate(members, 1)
        if mention.children in (member.children, member.children[:1])
    ]
    if not found:
        raise NegologError(f"`where` mentions `{mention.children[0]}`, which is not in the body.")
    return found


def number(value: float) -> float:
    """A whole number as an int, since Prolog does not unify 1.0 with 1."""
    return int(value) if value == int(value) else value


def signature(term: Term) -> tuple[str, int]:
    """The name and the number of arguments of a goal or a literal."""
    return (term.name, len(term.args)) if isinstance(term, Compound) else (term, 0)


def spell(term: Term) -> str:
    """A term as a spec would have it.

    >>> spell(Compound("-", Compound("price", "Big box", 1.5, Var("X"))))
    '-price("Big box",1.5,_)'
    """
    if isinstance(term, Compound):
        inner = ",".join(map(spell, term.args))
        return f"-{inner}" if term.name == "-" else f"{term.name}({inner})"
    if isinstance(term, str):
        return term if re.fullmatch(NAME, term) else quote(term)
    return "_" if isinstance(term, Var) else repr(term)
