"""Frameworks as clauses: the `arguments` of a spec, or the same clauses as a bare file."""

import re

from negolog.errors import SpecError
from negolog.language.parser import STRING
from negolog.limits import Limits
from negolog.logic.argumentation.clauses import read_arguments
from negolog.logic.argumentation.system import System
from negolog.spec import Spec, split_specs, split_statements
from negolog.spec.syntax import uses

_PROLOG_ONLY = (
    r"/\*(?s:.*?)\*/|:-\s*(?:dynamic|discontiguous|multifile)\b[^.]*\."
    rf"|({STRING}|%.*|/\*(?s:.*))"
)
"""Prolog's comments and declarations, or else text in which they are not looked for."""


def read_spec(text: str, path: str, limits: Limits) -> System:
    """The framework of the one agent in some text that has `arguments`."""
    specs = [s for s in split_specs(text, path, "agent", limits) if "arguments" in s.sections]
    if not specs:
        raise SpecError("this spec has no framework. Add `declare arguments:`.", path, 1)
    if specs[1:]:
        raise specs[1].error(
            "several agents have arguments. Name one, with --agent or `load_agent`."
        )
    (spec,) = specs
    inputs = {statement.tree.name for statement in spec.section("inputs")}
    for statement in spec.section("arguments") if inputs else ():
        for name in inputs.intersection(atom.name for atom, _ in uses(statement.tree)):
            raise statement.error(
                f"`{name}` is an input. Use `load_agent(...).with_inputs(...).framework`, or give "
                "it with --input."
            )
    return read_arguments(spec, (), limits)


def read_bare(text: str, path: str, limits: Limits) -> System:
    """The framework of a file of clauses, which may have Prolog's comments and declarations."""
    text = re.sub(_PROLOG_ONLY, lambda found: found[1] or re.sub(".", " ", found[0]), text)
    statements = tuple(split_statements(text, path, "arguments", limits))
    return read_arguments(Spec("framework", path, sections={"arguments": statements}), (), limits)
