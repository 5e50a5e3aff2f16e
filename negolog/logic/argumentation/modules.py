"""A framework as one file for plain clingo or plain SWI-Prolog."""

from negolog.engines.clingo.grounding import encoding
from negolog.logic.argumentation.system import System, as_facts
from negolog.logic.modules import (
    asp_term,
    comment,
    prolog_header,
    prolog_source,
    prolog_term,
    terms_for,
)

_EXTREMAL = "--heuristic=Domain --enum-mode=domRec"
_FLAT = {
    "grounded": ([], _EXTREMAL),
    "preferred": ([], _EXTREMAL),
    "semi-stable": (["aba_any.lp", "aba_maximal.lp"], ""),
    "ideal": (["aba_any.lp", "aba_maximal.lp"], _EXTREMAL),
}
"""The encodings beside `aba.lp`, and clingo's flags, for each semantics that needs any."""
_GENERAL_FLAGS = {
    "complete": "--project",
    "grounded": "--enum-mode=cautious --quiet=1",
    "preferred": _EXTREMAL,
}


def asp_module(system: System, semantics: str) -> str:
    """A program with one answer set for each extension. Its header has the command to run it."""
    if system.is_plain:
        more, flags = _FLAT.get(semantics, ([], ""))
        names = ["aba.lp", *more]
    else:
        names = ["aba_general.lp"]
        if semantics != "stable":
            names += ["aba_any.lp", "aba_defence.lp"]
        flags = _GENERAL_FLAGS.get(semantics, "")
    constant = "complete" if semantics == "semi-stable" else semantics
    first, *others = map(encoding, names)
    first = first.replace("#const semantics = admissible.", f"#const semantics = {constant}.")
    about = f"The {semantics} extensions of {system.path}, each as in(Assumption). Run this with"
    return "\n".join(
        [
            comment(f"{about}\n\n    clingo FILE 0 --eq=0 {flags}"),
            "\n% The framework.",
            *as_facts(system, terms_for(system.sentences, asp_term)),
            "",
            *map(_without_usage, [first, *others]),
        ]
    )


def _without_usage(text: str) -> str:
    """An encoding without the lines on how to run it alone, which the header replaces."""
    start = text.find("%\n%     clingo ")
    return text if start < 0 else text[:start] + text[text.index("#const", start) :]


def prolog_module(system: System, name: str) -> str:
    """A module that exports `grounded/1` and `admissible/2`."""
    term = terms_for(system.sentences, prolog_term)
    contraries = system.contraries
    return "\n".join(
        [
            prolog_header(name, "grounded/1, admissible/2", f"The framework of {system.path}."),
            prolog_source("frameworks" if system.is_plain else "frameworks_general"),
            "% The framework.\n",
            *(f"assumption({term(assumption)})." for assumption in contraries),
            *(f"contrary({term(a)}, {term(c)})." for a in contraries for c in contraries[a]),
            *(f"rule({term(h)}, [{', '.join(map(term, body))}])." for h, body, _ in system.rules),
            *(f"prefer({term(a)}, {term(b)})." for a, b, _ in system.preferences),
            "",
        ]
    )
