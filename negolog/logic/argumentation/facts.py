"""Frameworks as facts: the formats of ASPforABA and of CaSAPI. They are read, and never run."""

import re
from collections.abc import Iterator

from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.limits import Limits
from negolog.logic.argumentation.syntax import QUOTED, Argument, compound, fact, spelling
from negolog.logic.argumentation.system import Contrary, Rule, Sentence, System

_FORMS = {
    "assumption": "assumption(A)",
    "contrary": "contrary(A,C)",
    "head": "head(RULE,H)",
    "body": "body(RULE,B)",
    "myAsm": "myAsm(A)",
    "myRule": "myRule(H,[B,...])",
}
_ARITY = {name: 1 + ("," in form) for name, form in _FORMS.items()}

_STATING = "To state one, write a rule with no body: `myRule(p,[]).` or `head(RULE,p).`"

_WORD = r"(?:[a-z]\w*+|0|[1-9]\d*+)"
_PLAIN = re.compile(
    rf"([a-z]\w*)\(({_WORD})(?:, ?(?:({_WORD})|\[((?>{_WORD}(?:, ?{_WORD})*)?)\]))?\)\.", re.ASCII
)
"""Nearly every fact has this shape, and is read thirty times faster without the grammar."""
_STATEMENT = re.compile(rf"(?>(?:{QUOTED}|\d\.\d|[^.])*)\.?")
_DECLARATION = re.compile(r":-\s*(?:dynamic|discontiguous|multifile|style_check)\b|#show\b")
_NOT_SPACE = re.compile(r"\S")


class FactSystem(System):
    """A framework whose sentences are terms, which a query may space as it likes."""

    limits: Limits

    def sentence(self, text: str) -> Sentence:
        if text in self.sentences:
            return text
        return spelling(text, self.limits)


def read_facts(text: str, path: str, limits: Limits) -> System:
    """Read a framework in either format. Facts that belong to neither are passed over."""
    assumptions: list[Sentence] = []
    contraries: list[Contrary] = []
    rules: list[Rule] = []
    heads: list[tuple[str, Sentence, int]] = []
    bodies: dict[str, tuple[list[Sentence], int]] = {}
    others = set()
    passed: dict[Sentence, int] = {}
    for name, arguments, line in _facts(_without_comments(text, path), path, limits):
        match name, arguments:
            case "body", [str(rule), str(sentence)]:
                bodies.setdefault(rule, ([], line))[0].append(sentence)
            case "head", [str(rule), str(head)]:
                heads.append((rule, head, line))
            case "myRule", [str(head), list(body)]:
                rules.append((head, body, line))
            case (("assumption" | "myAsm"), [str(assumption)]):
                assumptions.append(assumption)
            case "contrary", [str(assumption), str(contrary)]:
                contraries.append((assumption, contrary, line))
            case _:
                if (name, len(arguments)) not in others:
                    _check_other(name, len(arguments), path, line)
                    others.add((name, len(arguments)))
                passed.setdefault(compound(name, arguments), line)
    rules += _joined(heads, bodies, path)
    if not (assumptions or rules or contraries):
        forms = "`p aba N`, or state facts such as `assumption(a).` or `myAsm(a).`"
        raise SpecError(f"there is no framework here. Start with {forms}", path, 1)
    system = FactSystem(assumptions, rules, contraries, path)
    system.limits = limits
    for sentence, line in passed.items():
        if sentence in system.sentences:
            raise SpecError(f"`{excerpt(sentence)}` is a sentence. {_STATING}", path, line)
    return system


def _joined(
    heads: list[tuple[str, Sentence, int]], bodies: dict[str, tuple[list[Sentence], int]], path: str
) -> list[Rule]:
    """Rules from `head` and `body` facts."""
    rules: dict[str, Rule] = {}
    for label, head, line in heads:
        if rules.setdefault(label, (head, bodies.get(label, ((), 0))[0], line))[0] != head:
            problem = f"rule `{excerpt(label)}` has two heads. Give each rule its own label."
            raise SpecError(problem, path, line)
    for label, (_, line) in bodies.items():
        if label not in rules:
            problem = f"this rule has a body but no head. Add `head({excerpt(label)},H).`"
            raise SpecError(problem, path, line)
    return list(rules.values())


def _check_other(name: str, arity: int, path: str, line: int) -> None:
    """Refuse a fact that was probably meant to count: to pass over it would change answers."""
    if name in _FORMS:
        raise SpecError(f"write this fact as `{_FORMS[name]}.`", path, line)
    if (name, arity) == ("fact", 1):
        raise SpecError(f"unknown fact `fact`. {_STATING}", path, line)
    nearest = suggestion(name, (known for known in _FORMS if _ARITY[known] == arity))
    if nearest or re.search("^my[A-Z]|prefer", name):
        way_out = nearest or " Remove it: only assumptions, contraries and rules are supported."
        raise SpecError(f"unknown fact `{excerpt(name)}`.{way_out}", path, line)


def _without_comments(text: str, path: str) -> str:
    """The text with its lines as they were. `%*` opens a block in ASP, but not in Prolog."""
    prolog = re.search(r"^[^%\n]*?\bmy(?:Asm|Rule)\s*\(", text, re.MULTILINE)
    block = r"/\*.*?\*/" + ("" if prolog else r"|%\*.*?\*%")
    unclosed = r"""(?<![\w'])'|"|/\*""" + ("" if prolog else r"|%\*")

    def blank(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        if match[2]:
            problem = f"the `{match[2]}` here is never closed. Close it with `{match[2][::-1]}`."
            raise SpecError(problem, path, text.count("\n", 0, match.start()) + 1)
        return " " + "\n" * match[0].count("\n")

    return re.sub(rf"""(?=['"%/])(?:({QUOTED})|(?s:{block})|({unclosed})|%.*)""", blank, text)


def _facts(text: str, path: str, limits: Limits) -> Iterator[tuple[str, list[Argument], int]]:
    """The name, arguments and line of each fact."""
    line, counted, done = 1, 0, 0
    while first := _NOT_SPACE.search(text, done):
        line += text.count("\n", counted, first.start())
        counted = first.start()
        if plain := _PLAIN.match(text, counted):
            done = plain.end()
            name, one, other, members = plain.groups()
            if members is not None:
                yield name, [one, members.replace(",", " ").split()], line
            else:
                yield name, [one] if other is None else [one, other], line
            continue
        statement = _STATEMENT.match(text, counted)
        assert statement
        done = statement.end()
        if not _DECLARATION.match(statement[0]):
            try:
                yield *fact(statement[0], limits), line
            except NegologError as error:
                raise SpecError(error.problem, path, line + (error.line or 1) - 1) from None
