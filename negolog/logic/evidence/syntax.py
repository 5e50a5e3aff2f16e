"""Reading the statements of the `evidence`, `desires`, `expertise` and `doubt` sections."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

from negolog import terms
from negolog.errors import NegologError, excerpt
from negolog.limits import Limits
from negolog.logic.evidence.bilattice import INCONSISTENT, TRUE, Value
from negolog.logic.evidence.doubts import Doubt
from negolog.logic.evidence.language import Rule, Sentence
from negolog.spec import Statement
from negolog.spec.reader import mask_strings

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

T = TypeVar("T")

# Atoms and values are taken whole, so that their own readers can say what is wrong with them.
# The text has its strings blanked.
_GRAMMAR = r"""
?evidence: sentence | rule | valued
valued: "(" rule ")" _HAS VALUE
rule: sentence ":-" sentence ("," sentence)*
sentence: ATOM _HAS VALUE

doubt: CLAIM [_HAS VALUE] ("ask" WITNESS ("," WITNESS)*)?

_HAS: /:(?!-)/
ATOM: /[^\s:(,][^:]*+/
CLAIM: /[^\s:](?>(?:(?!\sask\s+[\w"])[^:])*)/
VALUE: /[^\s:,()](?>(?:[^\s:,()]|,\s*+\d|\s++(?=[~\/])|(?<=[~\/])\s++)*)/
WITNESS: /[\w-]+|" *"/
%ignore /\s+/
"""
_FORMS = {
    "evidence": "Write a fact as `c : t.` and a rule as `p : 0.5~0 :- r : f, c : t.`",
    "sentence": "Write one sentence, such as `p : t.`, and end each with a dot.",
    "doubt": "Write a doubt as `safe.`, `safe : 0.7.` or `safe/1 : 0.7~0.2 ask lab, press.`",
}
_value = lru_cache(maxsize=1024)(Value.parse)


def read_statement(statement: Statement, limits: Limits) -> Sentence | Rule:
    """A fact or a rule."""
    reader = _Reader(statement, limits)
    tree = reader.parse("evidence")
    if tree.data == "sentence":
        return reader.sentence(tree)
    if tree.data == "rule":
        return reader.rule(tree, TRUE)
    return reader.rule(tree.children[0], reader.read(tree.children[1], _value))


def read_sentence(statement: Statement, limits: Limits) -> Sentence:
    """A sentence, where no rule may stand."""
    reader = _Reader(statement, limits)
    return reader.sentence(reader.parse("sentence"))


def read_doubt(statement: Statement, limits: Limits) -> Doubt:
    """A doubt. One on a denial is the same as one on its atom, with the two sides swapped."""
    reader = _Reader(statement, limits)
    claim, value, *witnesses = reader.parse("doubt").children
    subject = reader.read(claim, lambda text: _subject(text, limits))
    wanted = INCONSISTENT if value is None else reader.read(value, _threshold)
    if subject.startswith("-"):
        wanted = wanted.negated()
    names = [reader.read(name, lambda text: _name(text, limits)) for name in witnesses]
    return Doubt(terms.atom(subject), wanted, tuple(dict.fromkeys(names)), statement)


def read_atom(text: str, limits: Limits) -> str:
    """Check a ground atom and give it its one spelling."""
    atom = terms.literal(text, limits)
    if atom.startswith("-"):
        raise NegologError(
            f"evidence is on an atom without a sign. To deny `{excerpt(atom[1:])}`, give it "
            "evidence against: the value f."
        )
    return atom


def _subject(text: str, limits: Limits) -> str:
    if predicate := re.fullmatch(rf"(-?\s*{terms.NAME})\s*/\s*([0-9]{{1,3}})", text):
        name, arity = terms.literal(predicate[1], limits), int(predicate[2])
        return f"{name}/{arity}" if arity else name
    try:
        return terms.literal(text, limits)
    except NegologError as error:
        raise NegologError(f"{error.problem} {_FORMS['doubt']}") from None


def _threshold(text: str) -> Value:
    return _value(text) if "~" in text or text.isalpha() else Value(text, text)


def _name(text: str, limits: Limits) -> str:
    return str(terms.parse_term(text, limits)) if text[0] == '"' else text


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", start=list(_FORMS))


class _Reader:
    """Turns the parts of one statement into values, and their faults into errors with a line."""

    def __init__(self, statement: Statement, limits: Limits) -> None:
        self.statement, self.limits = statement, limits

    def parse(self, form: str) -> "Tree[Any]":
        from lark import UnexpectedInput

        content = self.statement.content
        try:
            return _parser().parse(mask_strings(content), form)
        except UnexpectedInput as error:
            if getattr(getattr(error, "token", None), "type", "") == "$END":
                problem, at = f"`{excerpt(content)}` ends too soon.", len(content)
                if content.endswith(":"):
                    problem += " A value starts with a digit: `0.5`, not `.5`."
            else:
                at = error.pos_in_stream or 0
                problem = f"`{excerpt(content[at:])}` is out of place."
                if "\n" in content[len(content[:at].rstrip()) : at]:
                    problem += " Is a dot or a comma missing before it?"
            raise self.statement.error(f"{problem} {_FORMS[form]}", at) from None

    def read(self, token: "Token | Any", reader: Callable[[str], T]) -> T:
        start = token.start_pos or 0
        try:
            return reader(self.statement.text[start : token.end_pos].strip())
        except NegologError as error:
            raise self.statement.error(error.problem, start) from None

    def sentence(self, tree: "Tree[Any]") -> Sentence:
        atom, value = tree.children
        return Sentence(self.read(atom, self._atom), self.read(value, _value))

    def rule(self, tree: "Tree[Any]", value: Value) -> Rule:
        conclusion, *premises = map(self.sentence, tree.children)
        return Rule(conclusion, tuple(premises), value)

    def _atom(self, text: str) -> str:
        if bare := re.match(rf"({terms.NAME}(?:\([^()]*\))?)\s*,", mask_strings(text)):
            name = excerpt(text[: bare.end(1)])
            raise NegologError(f"`{name}` has no value. Give it one, as in `{name} : t`.")
        if re.match(r"not\s", text):
            raise NegologError("evidence rules have no `not`. For evidence against, write `p : f`.")
        return read_atom(text, self.limits)
