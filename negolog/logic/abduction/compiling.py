"""An agent's declarations as an ASP program, with `asp/abduction.lp`."""

import re
from collections.abc import Container, Iterable

from negolog.engines.grounding import Source, encoding
from negolog.logic.abduction.declarations import Declarations
from negolog.spec.rules import guarded, head_and_body
from negolog.terms import Literal, arguments, complement, predicate

_SIMPLE_HEAD = re.compile(r"-?[a-z]\w*(?:\(\w+(?:,\s*\w+)*\))?")


def compile_rules(
    declared: Declarations, switched: Container[int] = ()
) -> tuple[list[Source], list[Source]]:
    """The firm rules, each suspended while a lie denies it, and the optional ones.

    The nth firm rule gets the condition `__kept(n)` if n is in `switched`.
    """
    denied = {_signed(complement(lie)) for lie in declared.lies}
    firm = declared.firm
    if switched:
        firm = [guarded(r, f"__kept({n})") if n in switched else r for n, r in enumerate(firm)]
    if denied:
        names = re.compile("|".join(sorted({name.lstrip("-") for name, _ in denied})))
        firm = [_suspended(r, denied) if _heads(names, r) else r for r in firm]
    optional = [guarded(rule, f"__on({n})") for n, rule in enumerate(declared.optional.values(), 1)]
    return firm, optional


def compile_frame(declared: Declarations) -> str:
    """The encoding, its input, and the rules that connect its terms with the agent's literals."""
    hypotheses, bs, lies = declared.hypotheses, declared.bs, declared.lies
    given = [*hypotheses, *map(complement, hypotheses), *bs, *lies]
    checked = [*bs, *map(complement, bs), *map(complement, lies)]
    return "\n".join(
        [
            encoding("abduction.lp"),
            f"__rule(1..{len(declared.optional)}).",
            *(f"__hypothesis({member})." for member in hypotheses),
            *(f"__bs({member})." for member in bs),
            *(f"__lie({member})." for member in lies),
            *(f"{form} :- __given({form})." for form in _forms(given)),
            *(f"#defined {name}/{arity}." for name, arity in sorted(set(map(_signed, checked)))),
            *(f"__holds({form}) :- {form}, __checked({form})." for form in _forms(checked)),
        ]
    )


def standalone(declared: Declarations, shown: Iterable[Literal]) -> str:
    """A program for plain clingo, whose answer sets are the agent's belief sets."""
    firm, optional = compile_rules(declared)
    names = (" ".join(name.split()) for name in declared.optional)
    return "\n".join(
        [
            "% Firm rules.",
            *(rule.text for rule in firm),
            "\n% Abducible rules.",
            *(f"{rule.text}  % {name}" for rule, name in zip(optional, names, strict=True)),
            "\n" + compile_frame(declared),
            "\n#show.",
            *(f"#show {name}/{arity}." for name, arity in sorted(set(map(_signed, shown)))),
        ]
    )


def _signed(member: Literal) -> tuple[str, int]:
    return predicate(member), len(arguments(member))


def _forms(members: Iterable[Literal]) -> list[str]:
    """The most general literal of each signed predicate, such as `-maker(X0,X1)`."""
    return [
        name + (f"({','.join(f'X{n}' for n in range(arity))})" if arity else "")
        for name, arity in sorted(set(map(_signed, members)))
    ]


def _heads(names: re.Pattern[str], rule: Source) -> bool:
    return bool(names.search(rule.text) and names.search(head_and_body(rule.text)[0]))


def _suspended(rule: Source, denied: set[tuple[str, int]]) -> Source:
    """A rule in which each instance rests while the agent tells the lie that its head denies."""
    head, _ = head_and_body(rule.text)
    if _SIMPLE_HEAD.fullmatch(head):
        if _signed(head) not in denied:
            return rule
        return guarded(rule, f"not __lying({complement(head)})")
    from negolog.engines.rewriting import unless_complement

    return rule._replace(text=unless_complement(rule.text, denied, "__lying"))
