"""Checked arithmetic for the grounder, since clingo's integers wrap around in silence.

Each calculation in a rule is rewritten as a call to `Arithmetic`, which raises past 32 bits.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress

import clingo
from clingo import Symbol, SymbolType, ast

from negolog.limits import LARGEST_INTEGER

_OPERATIONS: dict[ast.BinaryOperator, Callable[[int, int], int]] = {
    ast.BinaryOperator.Plus: operator.add,
    ast.BinaryOperator.Minus: operator.sub,
    ast.BinaryOperator.Multiplication: operator.mul,
    ast.BinaryOperator.Power: lambda a, b: a ** min(b, 64 + b % 2) if b >= 0 else 0,
}


class Arithmetic:
    """Calculations that raise where clingo's own would wrap around."""

    def __init__(self) -> None:
        self.overflowed: int | None = None
        self.sums: dict[tuple[Symbol, Symbol], set[Symbol]] = defaultdict(set)
        self.totals: dict[tuple[Symbol, Symbol, bool], int] = defaultdict(int)

    def calculate(self, rule: Symbol, operation: Symbol, a: Symbol, b: Symbol) -> list[Symbol]:
        if a.type != SymbolType.Number or b.type != SymbolType.Number:
            return []
        kind = ast.BinaryOperator(operation.number)
        if kind == ast.BinaryOperator.Power and a.number == 0 and b.number < 0:
            return []
        result = _OPERATIONS[kind](a.number, b.number)
        self._check(rule, result)
        return [clingo.Number(result)]

    def weigh(self, rule: Symbol, instance: Symbol, weight: Symbol, rest: Symbol) -> Symbol:
        """Pass a weight on, keeping the largest and smallest total that its #sum can reach."""
        element = clingo.Tuple_([weight, rest])
        if weight.type == SymbolType.Number and element not in self.sums[rule, instance]:
            self.sums[rule, instance].add(element)
            side = (rule, instance, weight.number > 0)
            self.totals[side] += abs(weight.number)
            self._check(rule, self.totals[side])
        return weight

    def _check(self, rule: Symbol, number: int) -> None:
        if abs(number) > LARGEST_INTEGER:
            self.overflowed = rule.number
            raise OverflowError


class Checked(ast.Transformer):
    """Routes a rule's calculations through `Arithmetic`.

    clingo solves `p(X+1)` or `Y = X+1` in a body for X, which it cannot do through a call. So a
    calculation with one variable is spared in the kinds of atom listed in `solving`.
    """

    def __init__(self, index: int, rule: ast.AST, solving: Collection[ast.ASTType]) -> None:
        self.index, self.solving, self.sums = index, solving, 0
        self.shared = set(Variables(rule, outer=True).names)

    def visit_Rule(self, rule: ast.AST) -> ast.AST:
        return rule.update(head=self(rule.head), body=self.visit_sequence(rule.body, binding=True))

    def visit_Literal(self, node: ast.AST, binding: bool = False) -> ast.AST:
        binding = binding and node.sign == ast.Sign.NoSign and node.atom.ast_type in self.solving
        return node.update(**self.visit_children(node, binding=binding))

    def visit_BinaryOperation(self, node: ast.AST, binding: bool = False) -> ast.AST:
        if binding and len(Variables(node).names) == 1:
            return node
        node = node.update(**self.visit_children(node))
        if ast.BinaryOperator(node.operator_type) not in _OPERATIONS:
            return node
        operation = _number(node, node.operator_type)
        return self.call(node, "calculate", operation, node.left, node.right)

    def visit_BodyAggregate(self, node: ast.AST, binding: bool = False) -> ast.AST:
        node = node.update(**self.visit_children(node))
        if node.function not in (ast.AggregateFunction.Sum, ast.AggregateFunction.SumPlus):
            return node
        self.sums += 1
        inner = {name for element in node.elements for name in Variables(element).names}
        shared = [ast.Variable(node.location, name) for name in sorted(inner & self.shared)]
        instance = _tuple(node, [_number(node, self.sums), *shared])
        elements = []
        for element in node.elements:
            if terms := list(element.terms):
                terms[0] = self.call(node, "weigh", instance, terms[0], _tuple(node, terms[1:]))
            elements.append(element.update(terms=terms))
        return node.update(elements=elements)

    visit_HeadAggregate = visit_BodyAggregate

    def call(self, near: ast.AST, name: str, *arguments: ast.AST) -> ast.AST:
        return ast.Function(near.location, name, [_number(near, self.index), *arguments], 1)


class Variables(ast.Transformer):
    """Each use of a variable in a node; with `outer`, only outside conditions and aggregates."""

    def __init__(self, node: ast.AST, outer: bool = False) -> None:
        self.names: list[str] = []
        self.outer = outer
        self(node)

    def visit_Variable(self, node: ast.AST) -> ast.AST:
        self.names += [node.name] * (node.name != "_")
        return node

    def visit_ConditionalLiteral(self, node: ast.AST) -> ast.AST:
        if not self.outer:
            self.visit_children(node)
        return node

    visit_BodyAggregateElement = visit_HeadAggregateElement = visit_ConditionalLiteral


def _number(near: ast.AST, value: int) -> ast.AST:
    return ast.SymbolicTerm(near.location, clingo.Number(value))


def _tuple(near: ast.AST, members: list[ast.AST]) -> ast.AST:
    return ast.Function(near.location, "", members, 0)


def checked(index: int, text: str) -> str:
    """A rule with as many calculations checked as can be without making a variable unsafe."""
    atoms, comparisons = ast.ASTType.SymbolicAtom, ast.ASTType.Comparison
    for solving in ((), (atoms,), (comparisons,), (atoms, comparisons)):
        statements: list[ast.AST] = []
        with suppress(RuntimeError):
            ast.parse_string(text, statements.append, logger=lambda *_: None)
            rewritten = " ".join(str(Checked(index, s, solving)(s)) for s in statements[1:])
            trial = clingo.Control(logger=lambda *_: None)
            trial.add(rewritten)
            trial.ground([])
            return rewritten + "\n" * text.count("\n")
    return text  # It is faulty, and grounding will say how.
