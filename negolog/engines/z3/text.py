"""Formulas as SMT-LIB text, and models back. Names are made here: no user's text reaches Z3."""

from decimal import Decimal
from math import lcm
from typing import Any

from negolog.language.formulas import (
    CONDITIONS,
    INTEGER,
    REAL,
    Formula,
    Rational,
    formulas_in,
    is_whole,
    whole_weights,
)

_PSEUDO_BOOLEAN = {">=": "pbge", ">": "pbge", "=": "pbeq"}
_BLANKS = str.maketrans(dict.fromkeys("()/-?", " "))


class Script:
    """Gives each formula a name. Formulas that are written alike share one."""

    def __init__(self) -> None:
        self.unsent: list[str] = []
        """The declarations and definitions that Z3 has yet to read."""
        self.unknowns: dict[Formula, str] = {}
        self.products: dict[Formula, str] = {}
        """A variable for each product of two whole numbers. Nothing here ties it to its factors."""
        self._names: dict[Formula, str] = {}
        self._by_text: dict[str, str] = {}

    def name(self, value: Any) -> str:
        """The text that stands for a condition or a quantity."""
        if type(value) is not Formula:
            return str(value).lower() if type(value) is bool else number_text(value)
        if value not in self._names:
            for node in formulas_in([value], besides=self._names):
                self._names[node] = self._named(node)
        return self._names[value]

    def _named(self, node: Formula) -> str:
        if not node.parts:
            self.unknowns[node] = self._declared(
                {INTEGER: "Int", REAL: "Real"}.get(node.kind, "Bool")
            )
            return self.unknowns[node]
        sort = "Bool" if node.kind in CONDITIONS else "Int" if is_whole(node) else "Real"
        text = self._text(node)
        is_product = sort == "Int" and text.startswith("(* ")
        if text not in self._by_text and is_product:
            self._by_text[text] = self._declared(sort)
        elif text not in self._by_text:
            self._by_text[text] = name = f"n{len(self._by_text)}"
            real = f"(+ 0.0 {text})" if sort == "Real" else text
            self.unsent.append(f"(define-fun {name} () {sort} {real})")
        if is_product:
            self.products[node] = self._by_text[text]
        return self._by_text[text]

    def _declared(self, sort: str) -> str:
        name = f"{sort[0]}{len(self.unknowns)}_{len(self._by_text)}"
        self.unsent.append(f"(declare-const {name} {sort})")
        return name

    def _text(self, node: Formula) -> str:
        parts = [self.name(part) for part in node.parts]
        match node.kind:
            case "not" | "and" | "or":
                return f"({node.kind} {' '.join(sorted(parts))})"
            case "trunc":
                real = f"(+ 0.0 {parts[0]})"
                return f"(ite (>= {real} 0) (to_int {real}) (- (to_int (- {real}))))"
            case "/":
                return f"(ite (= {parts[1]} 0) 0.0 (/ (+ 0.0 {parts[0]}) (+ 0.0 {parts[1]})))"
            case "*" if node.parts[0].kind in CONDITIONS:
                return f"(ite {parts[0]} {parts[1]} 0)"
            case "*" if node.parts[1].kind in CONDITIONS:
                return f"(ite {parts[1]} {parts[0]} 0)"
            case "*":
                return f"(* {' '.join(sorted(parts))})"
            case "sum":
                return self._sum(node, 1)
        if scaled := whole_weights(node):
            return self._counting(node.kind, parts, *scaled)
        scale = lcm(*(number.denominator for number in (node.constant, *node.weights)))
        return f"({node.kind} {self._sum(node, scale)} 0)"

    def _sum(self, node: Formula, scale: int) -> str:
        summands = (
            (
                f"(ite {self.name(part)} {{}} 0)"
                if part.kind in CONDITIONS
                else f"(* {{}} {self.name(part)})"
            ).format(number_text(weight * scale))
            for part, weight in zip(node.parts, node.weights, strict=True)
        )
        return f"(+ {number_text(node.constant * scale)} {' '.join(sorted(summands))})"

    def _counting(self, kind: str, parts: list[str], weights: list[int], constant: int) -> str:
        """A comparison that counts conditions, for Z3's solver of pseudo-Boolean constraints."""
        least = -constant - sum(weight for weight in weights if weight < 0) + (kind == ">")
        members = (p if w > 0 else f"(not {p})" for p, w in zip(parts, weights, strict=True))
        sizes = " ".join(str(abs(weight)) for weight in weights)
        return f"((_ {_PSEUDO_BOOLEAN[kind]} {least} {sizes}) {' '.join(members)})"


def number_text(number: Any) -> str:
    """An exact number in SMT-LIB."""
    top, bottom = number.numerator, number.denominator
    digits = str(abs(top)) if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
    return f"(- {digits})" if top < 0 else digits


def read_value(text: str) -> Any:
    """The truth value or the number that Z3 has printed."""
    if text.strip() in ("true", "false"):
        return "true" in text
    top, *bottom = (Rational(Decimal(word)) for word in text.translate(_BLANKS).split())
    number = (-top if "-" in text else top) / (bottom[0] if bottom else 1)
    return int(number) if number.denominator == 1 else number
