"""Conditions in hard rules that only hearsay can meet, which is how a mistyped one looks."""

import re
from collections.abc import Iterator

from negolog.logic.utility.syntax import atoms
from negolog.spec import SECTIONS, Spec, Statement
from negolog.spec.reader import mask_strings
from negolog.terms import NAME


def unsupplied(spec: Spec) -> Iterator[tuple[Statement, str, set[str]]]:
    """Each condition that no rule concludes, no `#defined` announces and no knowledge mentions.

    It comes with the first rule that asks for it, and the other predicates, which it may misspell.
    A predicate is written `name/arity` if it has arguments.
    """
    rules = _statements(spec, "rules", "commitments")
    if not rules:
        return
    knowledge = _statements(spec, *SECTIONS["knowledge"])
    mentioned = {w for known in knowledge for w in re.findall(NAME, mask_strings(known.text))}
    supplied: set[str] = set()
    asked: dict[str, Statement] = {}
    for rule in rules:
        if announced := re.match(rf"#defined\s+-?({NAME})", rule.text):
            mentioned.add(announced[1])
        for atom in () if re.match("#(show|defined|const)", rule.text) else atoms(rule.text):
            for arguments in atom.arguments if atom.name != "deal" else ():
                predicate = f"{atom.name}/{len(arguments)}" if arguments else atom.name
                if atom.derived:
                    supplied.add(predicate)
                else:
                    asked.setdefault(predicate, rule)
    for predicate, rule in asked.items():
        if predicate not in supplied and predicate.partition("/")[0] not in mentioned:
            yield rule, predicate, {*mentioned, *supplied, *asked} - {predicate}


def _statements(spec: Spec, *names: str) -> list[Statement]:
    """The statements of some sections, with those for each partner."""
    parts = (spec.sections, *spec.partners.values())
    return [statement for part in parts for name in names for statement in part.get(name, ())]
