"""Rewriting a rule whose head is too rich to be read without clingo's parser."""

from collections.abc import Collection

from clingo import ast

from negolog.errors import NegologError

_PLAIN_HEADS = (ast.ASTType.Literal, ast.ASTType.Disjunction)


def unless_complement(rule: str, predicates: Collection[tuple[str, int]], marker: str) -> str:
    """Add `not marker(-L)` to a rule for each head literal L of these signed predicates.

    Pools and ranges are opened first, so that each instance gets its own condition. Choices are
    left alone, and so is text that does not parse: the grounder reports that.

    >>> unless_complement("-ok(1..2); b.", [("-ok", 1)], "lie")
    '-ok(__R1); b :- __R1 = (1..2); not lie(ok(__R1)).'
    """
    statements: list[ast.AST] = []
    try:
        ast.parse_string(rule, statements.append, logger=lambda *_: None)
    except RuntimeError:
        return rule
    parsed = statements[-1]
    if parsed.ast_type != ast.ASTType.Rule or parsed.head.ast_type not in _PLAIN_HEADS:
        return rule
    head_only = parsed.update(body=[])
    bodies = [str(part) for part in parsed.body]
    try:
        instances = [_instance(one.head, bodies, predicates, marker) for one in head_only.unpool()]
    except RecursionError:
        raise NegologError("a rule's head is too deeply nested. Split it into rules.") from None
    return " ".join(instances) + "\n" * rule.count("\n")


def _instance(
    head: ast.AST, body: list[str], predicates: Collection[tuple[str, int]], marker: str
) -> str:
    ranges = _Ranges()
    head = ranges(head)
    conditions = []
    plain = head.ast_type == ast.ASTType.Literal
    for member, local in (
        [(head, [])] if plain else [(e.literal, e.condition) for e in head.elements]
    ):
        if member.sign == ast.Sign.NoSign and member.atom.ast_type == ast.ASTType.SymbolicAtom:
            term, negative = member.atom.symbol, False
            if term.ast_type == ast.ASTType.UnaryOperation:
                term, negative = term.argument, True
            if ("-" * negative + term.name, len(term.arguments)) in predicates:
                scope = f": {', '.join(map(str, local))}" if local else ""
                conditions.append(f"not {marker}({'-' * (not negative)}{term}){scope}")
    parts = [*body, *ranges.bindings, *conditions]
    return f"{head} :- {'; '.join(parts)}." if parts else f"{head}."


class _Ranges(ast.Transformer):
    """Replaces each range outside a condition by a variable that runs over it."""

    def __init__(self) -> None:
        self.bindings: list[str] = []

    def visit_ConditionalLiteral(self, node: ast.AST) -> ast.AST:
        return node if node.condition else node.update(**self.visit_children(node))

    def visit_Interval(self, node: ast.AST) -> ast.AST:
        name = f"__R{len(self.bindings) + 1}"
        self.bindings.append(f"{name} = {node}")
        return ast.Variable(node.location, name)
