"""Finding the atoms of a rule, and what depends on what. clingo does the real parsing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from negolog.spec import Statement
from negolog.spec.reader import mask_strings
from negolog.terms import NAME, STRING

GROUND = rf"{STRING}|-?\d+|{NAME}"
VARIABLE = r"_*[A-Z][A-Za-z0-9_']*"

_TOKEN = re.compile(rf"(?<![\w'#])(?!not\b){NAME}|:-|[(),;:{{}}|]")
_OPENING = re.compile(r"\s*\(")
_OPERATOR = re.compile(r"\s*(?:[<>=+*/\\]|!=|\.\.)")


class Atom(NamedTuple):
    """An atom as it is written, with one list of arguments for each member of a pool."""

    name: str
    arguments: list[list[str]]
    at: int
    derived: bool
    """Whether the rule makes it true, rather than asks for it."""


def atoms(rule: str) -> Iterator[Atom]:
    """The atoms of a rule that clingo accepts.

    >>> [(a.name, a.arguments, a.derived) for a in atoms("p(X) :- deal(a,X;b,f(X,1)), X != c.")]
    [('p', [['X']], True), ('deal', [['a', 'X'], ['b', 'f(X,1)']], False)]
    """
    masked = mask_strings(rule)
    position, head, condition = 0, True, False
    while token := _TOKEN.search(masked, position):
        last, position = position, token.end()
        if token[0] == "(":
            position = _closing(masked, token.start())
        elif token[0] in (":-", ":", ";", "|", "}"):
            head, condition = head and token[0] != ":-", token[0] == ":"
        elif token[0] not in ",){":
            inner = ""
            if _OPENING.match(masked, position):
                start = masked.index("(", position)
                position = _closing(masked, start)
                inner = rule[start + 1 : position - 1]
            before = masked[last : token.start()].rstrip()
            compared = before.endswith(("<", ">", "=", "#const"))
            if not compared and not _OPERATOR.match(masked, position):
                pool = [split(member, ",") for member in split(inner, ";")] or [[]]
                derived = head and not condition and not before.endswith("not")
                yield Atom(token[0], pool, token.start(), derived)


def split(text: str, separators: str) -> list[str]:
    """The parts of some text between the separators that no bracket or string encloses."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(rf"[(){{}}{separators}]", mask_strings(text)):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if mark[0] in separators and depth == 0:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def comparisons(rule: str, variable: str) -> Iterator[tuple[str, str]]:
    """The conditions that compare a variable with one plain term or pool: the sign, and that term.

    >>> list(comparisons(":- p(X,Y), X > 3, red != X, X < Y, X = Y + 1.", "X"))
    [('>', '3'), ('!=', 'red')]
    """
    masked = mask_strings(rule)
    start, end = r"(?:[,;:]|:-|\bnot)\s*", r"\s*(?=[,;}]|\.$)"
    term, sign = rf"(?P<term>{GROUND}|\([^()]*\))", r"\s*(?P<sign>[<>!=]=|[<>=])\s*"
    for pattern in (variable + sign + term, term + sign + variable):
        for match in re.finditer(start + pattern + end, masked):
            yield match["sign"], rule[match.start("term") : match.end("term")]


def uses(rule: str, variable: str) -> int:
    """How often a variable occurs in a rule."""
    return len(re.findall(rf"(?<![\w']){variable}(?![\w'])", mask_strings(rule)))


class Outline(NamedTuple):
    """What some rules do with their predicates, by name."""

    used: frozenset[str]
    own: frozenset[str]
    """Those that the rules list as facts or work out from the deal. Hearsay cannot add to them."""
    definite: bool
    """Whether any deal gives exactly one model, once the constraints are set aside."""
    varying: frozenset[str]
    """Those that may depend on the deal, or on a choice."""


def outline(rules: Iterable[Statement]) -> Outline:
    """The outline of some rules.

    >>> found = outline([Statement("ok :- deal(a,b). ", "", 1), Statement("vip(bo).", "", 1)])
    >>> sorted(found.own), found.definite
    (['deal', 'ok', 'vip'], True)
    """
    needs: dict[str, set[str]] = defaultdict(set)
    used: set[str] = set()
    facts: set[str] = set()
    chosen: set[str] = set()
    definite = True
    for rule in rules:
        found = list(atoms(rule.text))
        asked = {atom.name for atom in found if not atom.derived}
        heads = {atom.name for atom in found if atom.derived}
        used |= asked | heads
        for name in heads:
            needs[name] |= asked
        if not asked:
            facts |= heads
        if not rule.text.startswith((":-", "#const")):
            head = mask_strings(rule.text).partition(":-")[0]
            plain = sum(atom.derived for atom in found) == 1 and re.match(NAME, head)
            if not plain or re.search("[{:]", head):
                definite, chosen = False, chosen | heads
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        definite, chosen = False, chosen | {name for name, asked in needs.items() if asked}
    own, varying = _following({"deal"}, needs) | facts, _following({"deal", *chosen}, needs)
    return Outline(frozenset(used), own, definite, varying)


def _following(names: set[str], needs: dict[str, set[str]]) -> frozenset[str]:
    """Some predicates, with all that depend on them."""
    while more := {name for name, asked in needs.items() if asked & names} - names:
        names = names | more
    return frozenset(names)


def _closing(masked: str, start: int) -> int:
    depth = 0
    for bracket in re.compile("[()]").finditer(masked, start):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.end()
    return len(masked)
