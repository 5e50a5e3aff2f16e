"""Frameworks as facts, which are read and never run.

These are the formats of ASPforABA, CaSAPI, ABAplus and flexABle, and ASPARTIX's for abstract
frameworks. Tweety's lines are parsed into the same facts.
"""

import re
from collections import defaultdict
from itertools import product

from negolog.errors import SpecError, excerpt, suggestion
from negolog.graphs import on_cycles, reachable
from negolog.limits import Limits
from negolog.logic.argumentation.formats.syntax import Dialect, Entry, TermSystem, compound, entries
from negolog.logic.argumentation.system import Contrary, InferenceRule, Preference, System

_FORMS = {
    "assumption": "assumption(A)",
    "contrary": "contrary(A,C)",
    "head": "head(RULE,H)",
    "body": "body(RULE,B)",
    "myAsm": "myAsm(A)",
    "myRule": "myRule(H,[B,...])",
    "myPrefLT": "myPrefLT(WORSE,BETTER)",
    "myPrefLE": "myPrefLE(WORSE,BETTER)",
    "prefer": "prefer(BETTER,WORSE)",
    "preferred": "preferred(BETTER,WORSE)",
    "asm": "asm(A)",
    "rule": "rule(H,[B,...])",
}
_ABSTRACT_FORMS = "An abstract framework has only `arg(NAME).` and `att(ATTACKER,TARGET).`"

_HARMLESS = ("toBeProved", "goal", "query", "sentence", "generation_settings")
"""Other tools' facts that may mention sentences, and change no extension."""
_UNSUPPORTED = r"my[A-Z]|.*(?i:prefer)|(?i:att|attacks?|defeats?|supports?|arg|argument|fact)$"
"""Names of facts that are meant to change extensions, whatever they mention."""

_STATING = "To state one, write a rule with no body: `myRule(p,[]).` or `head(RULE,p).`"


def read_facts(text: str, dialect: Dialect, path: str, limits: Limits) -> System:
    """Read a framework. An unknown fact is skipped only if it cannot be meant to affect it."""
    assumptions: list[str] = []
    contraries: list[Contrary] = []
    rules: list[InferenceRule] = []
    heads: list[tuple[str, str, int]] = []
    bodies: dict[str, tuple[list[str], int]] = {}
    strict: list[Preference] = []
    weak: list[Preference] = []
    others: list[Entry] = []
    for name, arguments, line in entries(text, dialect, path, limits):
        match name, arguments:
            case "body", [str(rule), str(sentence)]:
                bodies.setdefault(rule, ([], line))[0].append(sentence)
            case "head", [str(rule), str(head)]:
                heads.append((rule, head, line))
            case (("myRule" | "rule"), [str(head), list(body)]):
                rules.append((head, body, line))
            case (("assumption" | "myAsm" | "asm"), [str(assumption)]):
                assumptions.append(assumption)
            case "contrary", [str(assumption), str(contrary)]:
                contraries.append((assumption, contrary, line))
            case (("prefer" | "preferred"), [str(better), str(worse)]):
                (strict if name == "prefer" else weak).append((better, worse, line))
            case (("myPrefLT" | "myPrefLE"), [str(worse), str(better)]):
                (strict if name == "myPrefLT" else weak).append((better, worse, line))
            case _:
                others.append((name, arguments, line))
    if assumptions or rules or contraries or heads or bodies or strict or weak:
        _check_names(others, path)
        rules += _joined(heads, bodies, path)
        ranked = strict + _strict_part(weak, strict)
        system = TermSystem(assumptions, rules, contraries, path, preferences=ranked)
        for preference in weak:
            system.check_ranked(preference)
        _check_mentions(others, system)
    else:
        system = _abstract(others, path)
    system.limits, system.dialect = limits, dialect
    return system


def _strict_part(weak: list[Preference], strict: list[Preference]) -> list[Preference]:
    """The preferences that follow from "at least as good". Equals share what ranks either."""
    below: dict[str, list[str]] = defaultdict(list)
    for better, worse, _ in weak + strict:
        below[better].append(worse)
    tied = on_cycles(below) if weak else set()
    under = {name: reachable([name], lambda one: below.get(one, ())) for name in tied}

    def equals(name: str) -> list[str]:
        return sorted(o for o in under[name] & tied if name in under[o]) if name in tied else [name]

    given = {(better, worse) for better, worse, _ in strict}
    return [
        (one, other, line)
        for better, worse, line in weak + strict
        if worse not in equals(better) or (better, worse) in given
        for one, other in product(equals(better), equals(worse))
        if (one, other) not in given
    ]


def _abstract(facts: list[Entry], path: str) -> TermSystem:
    """Dung's framework, from `arg` and `att` facts and no others."""
    if not any(name.startswith(("arg", "att")) for name, _, _ in facts):
        _check_names(facts, path)
        forms = "`p aba N` or `p af N`, or state facts such as `assumption(a).` or `arg(a).`"
        raise SpecError(f"there is no framework here. Start with {forms}", path, 1)
    arguments, attacks = [], []
    for name, terms, line in facts:
        match name, terms:
            case "arg", [str(argument)]:
                arguments.append(argument)
            case "att", [str(attacker), str(target)]:
                attacks.append((target, attacker, line))
            case _:
                problem = f"unknown fact `{excerpt(compound(name, terms))}`."
                raise SpecError(f"{problem} {_ABSTRACT_FORMS}", path, line)
    return TermSystem(arguments, (), attacks, path, abstract=True)


def _joined(
    heads: list[tuple[str, str, int]], bodies: dict[str, tuple[list[str], int]], path: str
) -> list[InferenceRule]:
    """Rules from `head` and `body` facts."""
    rules: dict[str, InferenceRule] = {}
    for label, head, line in heads:
        if rules.setdefault(label, (head, bodies.get(label, ((), 0))[0], line))[0] != head:
            problem = f"rule `{excerpt(label)}` has two heads. Give each rule its own label."
            raise SpecError(problem, path, line)
    for label, (_, line) in bodies.items():
        if label not in rules:
            problem = f"this rule has a body but no head. Add `head({excerpt(label)},H).`"
            raise SpecError(problem, path, line)
    return list(rules.values())


def _check_names(others: list[Entry], path: str) -> None:
    """Refuse an unknown fact whose name suggests that it was meant to affect extensions."""
    first = {(name, len(arguments)): line for name, arguments, line in reversed(others)}
    for (name, arity), line in sorted(first.items(), key=lambda item: item[1]):
        if name in _FORMS and (name, arity) != ("rule", 1):  # Some files declare rules' labels.
            raise SpecError(f"write this fact as `{_FORMS[name]}.`", path, line)
        alike = (known for known, form in _FORMS.items() if 1 + ("," in form) == arity)
        if name not in _HARMLESS and (nearest := suggestion(name, alike)):
            raise SpecError(f"unknown fact `{excerpt(name)}`.{nearest}", path, line)
        if re.match(_UNSUPPORTED, name):
            raise SpecError(_unknown(name), path, line)


def _check_mentions(others: list[Entry], system: System) -> None:
    """Refuse a fact that is a sentence of the framework, or says something about one."""
    for name, arguments, line in others:
        if (fact := compound(name, arguments)) in system.sentences:
            raise SpecError(f"`{excerpt(fact)}` is a sentence. {_STATING}", system.path, line)
        terms = (term for one in arguments for term in ([one] if isinstance(one, str) else one))
        if name not in (*_HARMLESS, "rule") and not system.sentences.keys().isdisjoint(terms):
            raise SpecError(_unknown(name), system.path, line)


def _unknown(name: str) -> str:
    way_out = "Remove it: only assumptions, contraries, rules and preferences are supported."
    if name == "fact":
        way_out = _STATING
    elif name.lower().startswith(("att", "defeat")):
        way_out = "To let `a` attack the assumption `b`, write `contrary(b,a).`"
    return f"unknown fact `{excerpt(name)}`. {way_out}"
