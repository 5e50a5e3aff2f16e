"""A complete theory as one file for plain clingo or plain SWI-Prolog."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from negolog.engines.clingo.grounding import encoding
from negolog.logic.evidence.language import EvidenceRule, Sentence
from negolog.logic.modules import (
    asp_term,
    comment,
    prolog_atom,
    prolog_header,
    prolog_source,
    prolog_term,
    terms_for,
)

Statements = Sequence[Sentence | EvidenceRule]

_VALUE = """\
%!  value(?Atom, ?For, ?Against) is nondet.
%
%   True when the theory has exactly this evidence for and against Atom, as rational numbers. An
%   atom with no evidence has 0 and 0, and is an answer only if it is given.

value(Atom, For, Against) :-
    (   ground(Atom), \\+ entry({theory}, Atom:_)
    ->  For~Against = 0~0
    ;   entry({theory}, Atom:For~Against)
    ).
"""


def asp_module(statements: Statements) -> str:
    """A program whose one answer set has `value(Atom,"For","Against")`."""
    sentences = [one for statement in statements for one in _sentences(statement)]
    term = terms_for((one.atom for one in sentences), asp_term)
    degrees = sorted({Fraction(0), *(side for one in sentences for side in one.value)})
    lines = [f'rank("{degree}",{rank}).' for rank, degree in enumerate(degrees)]
    for number, statement in enumerate(statements, 1):
        facts = (
            f"{'premise' if place else 'concludes'}({number},{term(one.atom)},"
            f'"{one.value.support}","{one.value.against}").'
            for place, one in enumerate(_sentences(statement))
        )
        lines.append(_idle(statement) or " ".join(facts))
    about = 'A theory, whose one answer set has value(Atom,"For","Against"). Run this with'
    header = comment(f"{about}\n\n    clingo FILE --eq=0")
    return "\n".join([header, "\n% The theory.", *lines, "", encoding("evidence.lp")])


def prolog_module(statements: Statements, name: str) -> str:
    """A module that exports `value/3`."""
    term = terms_for((one.atom for s in statements for one in _sentences(s)), prolog_term)
    theory = prolog_atom(f"{name}_closure")

    def written(one: Sentence) -> str:
        sides = (str(side).replace("/", "r") for side in one.value)
        atom = term(one.atom)
        return f"{atom if '(' in atom else f'({atom})'}:{'~'.join(sides)}"

    def clauses() -> Iterator[str]:
        for number, statement in enumerate(statements, 1):
            conclusion, *premises = map(written, _sentences(statement))
            if isinstance(statement, Sentence):
                yield f"statement(fact({number}, {conclusion}))."
            else:
                rule = f"statement(rule({number}, {conclusion}, [{', '.join(premises)}]))."
                yield _idle(statement) or rule

    return "\n".join(
        [
            prolog_header(name, "value/3", "A theory of evidence for and against."),
            ":- op(150, xfx, ~).\n:- dynamic statement/1.\n\n% The theory.\n",
            *clauses(),
            "",
            _VALUE.format(theory=theory),
            prolog_source("bilattice"),
            prolog_source("theories"),
            f":- findall(S, statement(S), All), compile_theory({theory}, complete, All, _).\n",
        ]
    )


def _sentences(statement: Sentence | EvidenceRule) -> tuple[Sentence, ...]:
    if isinstance(statement, Sentence):
        return (statement,)
    return (statement.conclusion, *statement.premises)


def _idle(statement: Sentence | EvidenceRule) -> str:
    """A comment for a rule whose own value is below t; nothing for any other statement."""
    if isinstance(statement, Sentence) or statement.designated:
        return ""
    return comment(f"This never fires: {statement}")
