"""Which predicates each rule concludes and needs, read from its text.

Grounding drops a rule that can never apply, so only the text can show a user where it is stuck.
Predicates go by their signed name, whatever their arguments.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from typing import NamedTuple

from negolog.logic.abduction.declarations import Declarations, without_label
from negolog.spec import Statement
from negolog.spec.reader import mask_strings
from negolog.spec.rules import constant_names, has_effect, head_and_body
from negolog.terms import NAME

_ARGUMENTS = re.compile(r"\([^()]*\)")
_PREDICATE = re.compile(rf"(?<![\w#'])(not\s+)?(-\s*)?(?!not\b)((?>{NAME}))(?!\s*[<>=!])")
_COMPARED = re.compile(rf"[<>=]\s*{NAME}")
_ASSIGNED = re.compile(r"[A-Z]\w*\s*=\s*(?:#\w+\+?\s*)?(\{[^}]*\})|(\{[^}]*\})\s*=\s*[A-Z]")


class Shape(NamedTuple):
    """The predicates of one rule."""

    concludes: frozenset[str]
    needs: frozenset[str]
    unless: frozenset[str]
    """Those under `not`."""


class Outline:
    """An agent's rules, by the predicates that they conclude."""

    def __init__(self, declared: Declarations) -> None:
        firm = list(filter(has_effect, declared.spec.section("pr")))
        constants = constant_names(firm)
        self.shapes = {
            rule: _shape(bare.text, constants)
            for rule, bare in (
                *((rule, rule) for rule in firm if rule.text[0] != "#"),
                *((rule, without_label(rule)) for rule in declared.written.values()),
            )
        }
        self.concluding: dict[str, list[Statement]] = defaultdict(list)
        for rule, shape in self.shapes.items():
            for name in shape.concludes:
                self.concluding[name].append(rule)
        self.used = {name for shape in self.shapes.values() for name in shape.needs | shape.unless}

    def behind(self, names: Iterable[str], stop: Container[str] = ()) -> list[Statement]:
        """The rules that conclude these predicates or, short of `stop`, what those rules use."""
        frontier = sorted(names)
        seen, found = set(frontier), []
        while frontier:
            for rule in self.concluding.get(frontier.pop(0), ()):
                found.append(rule)
                shape = self.shapes[rule]
                fresh = sorted(n for n in (shape.needs | shape.unless) - seen if n not in stop)
                seen.update(fresh)
                frontier += fresh
        return list(dict.fromkeys(found))


def totalled(rule: Statement) -> set[str]:
    """The predicates in aggregates whose value a rule assigns to a variable."""
    if "{" not in rule.text:
        return set()
    elements = " ".join(map("".join, _ASSIGNED.findall(mask_strings(rule.text))))
    shape = _shape(f":- {elements}.", ())
    return {*shape.needs, *shape.unless}


def _shape(rule: str, constants: Container[str]) -> Shape:
    text, removed = mask_strings(rule), 1
    while removed:
        text, removed = _ARGUMENTS.subn("", text)
    head, body = head_and_body(_COMPARED.sub(" ", text))
    elements = [element.split(":") for element in head.split(";")]
    # An element is `literal : condition`, or `terms : literal : condition` in an aggregate.
    place = int("#" in head)
    concluded = " ; ".join(" ".join(parts[place : place + 1]) for parts in elements)
    used = " ; ".join([body, *(" ".join(parts[place + 1 :]) for parts in elements)])

    def names(part: str, negated: bool) -> frozenset[str]:
        found = _PREDICATE.findall(part)
        return frozenset(
            sign[:1] + name
            for no, sign, name in found
            if bool(no) == negated and name not in constants
        )

    return Shape(names(concluded, False), names(used, False), names(used, True))
