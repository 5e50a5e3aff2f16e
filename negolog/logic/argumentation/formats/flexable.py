"""flexABle's own format: `a.` is an assumption, `a:q.` a contrary, `p :- a,u.` a rule."""

import re

from negolog.errors import SpecError, excerpt
from negolog.logic.argumentation.system import Contrary, InferenceRule, System

_WORD = r"\s*+([\w'-]++)\s*+"
_ASSUMPTION = re.compile(_WORD)
_CONTRARY = re.compile(rf"{_WORD}:(?!-){_WORD}")
_RULE = re.compile(rf"(?:{_WORD}:(?!-))?{_WORD}:-((?:{_WORD}(?:,{_WORD})*)?)\s*")
_GOAL = re.compile(rf"\s*\?{_WORD}")
_IGNORED = r"(?m)%.*|^\d+: \[.*\]"
"""A comment, or a move of a dispute as flexABle prints it."""
_FORMS = "Write `a.` for an assumption, `a:q.` for its contrary, `p :- a,u.` or `?p.`"


def read_flexable(text: str, path: str) -> System:
    """Read a framework. A goal changes no extension, and is passed over."""
    assumptions: list[str] = []
    contraries: list[Contrary] = []
    rules: list[InferenceRule] = []
    *statements, rest = re.sub(_IGNORED, "", text).split(".")
    line = 1
    for statement in [*statements, rest]:
        start = line + statement.count("\n", 0, len(statement) - len(statement.lstrip()))
        line += statement.count("\n")
        if statement is rest and not rest.strip():
            break
        if found := _ASSUMPTION.fullmatch(statement):
            assumptions.append(found[1])
        elif found := _CONTRARY.fullmatch(statement):
            contraries.append((found[1], found[2], start))
        elif found := _RULE.fullmatch(statement):
            rules.append((found[2], tuple(found[3].replace(",", " ").split()), start))
        elif statement.lstrip().startswith("!"):
            problem = "a constraint restricts flexABle's disputes, and no semantics. Remove it."
            raise SpecError(problem, path, start)
        elif not _GOAL.fullmatch(statement):
            raise SpecError(f"cannot read `{excerpt(statement.strip())}`. {_FORMS}", path, start)
    if rest.strip():
        raise SpecError(f"`{excerpt(rest.strip())}` has no final dot. Add one.", path, start)

    # flexABle allows a contrary of any sentence, though only an assumption can be attacked.
    declared = set(assumptions)
    system = System(assumptions, rules, [c for c in contraries if c[0] in declared], path)
    system.remarks = tuple(
        f"{path}:{at}: `{excerpt(name)}` is not an assumption, so its contrary has no effect."
        for name, _, at in contraries
        if name not in declared
    )
    return system
