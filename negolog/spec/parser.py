"""The grammar of rules, which is clingo's with labels added, less what a spec may not do."""

import re
from collections.abc import Callable
from typing import Self

from negolog.errors import excerpt
from negolog.language import Function, Predicate, Term, Variable, alternatives
from negolog.language.literals import PLAIN, parse_plain
from negolog.language.parser import ParseError, T, TermParser
from negolog.spec.syntax import (
    FALSE,
    TRUE,
    TURNED,
    Aggregate,
    Atom,
    Comparison,
    Constant,
    Element,
    MayLack,
    Not,
    Part,
    Rule,
)

SIGNS = {**{sign: sign for sign in TURNED}, "==": "=", "<>": "!="}
_AGGREGATES = ("{", "#count", "#sum", "#sum+", "#min", "#max")
_NO_OPTIMISING = "a spec cannot optimise. Rank choices with `prefer(a,b).`"
_NO_CODE = "a spec is data and cannot run code. Write rules instead."
_REFUSED = {
    "#include": "a spec cannot read files. Paste the rules in.",
    "#script": _NO_CODE,
    "@": _NO_CODE,
    **dict.fromkeys([":~", "#minimize", "#minimise", "#maximize", "#maximise"], _NO_OPTIMISING),
    "#heuristic": "`#heuristic` cannot steer a spec's search. Rank choices with `prefer(a,b).`",
    "&": "theory atoms are not supported. Write plain rules.",
    "[": "square brackets have no use in a spec. Write a tuple as `(a,b)`.",
}
_PLAIN_RULE = re.compile(
    rf"(?:((?!not\b)[a-z]\w*+): *+)?({PLAIN})(?: *+:- *+({PLAIN}(?:, {PLAIN})*))?\.", re.ASCII
)

Directive = Constant | Predicate | MayLack | None
"""`#const`, `#defined`, `#optional` and `#show`, which has no effect."""


def plain_rule(text: str, labelled: bool) -> Rule | None:
    """A rule of plain literals, such as `n1: low :- senior, cash.`, read without its tokens."""
    if not (found := _PLAIN_RULE.fullmatch(text)) or (found[1] and not labelled):
        return None
    body, at = [], found.start(3)
    for member in found[3].split(", ") if at > 0 else ():
        body.append(parse_plain(member, at))
        at += len(member) + 2
    return Rule((parse_plain(found[2], found.start(2)),), tuple(body), found[1], True)


class RuleParser(TermParser):
    """Reads one statement, up to its final dot."""

    def whole(self, form: Callable[[Self], T]) -> T:
        """Parse the whole statement with `form`, which is one of the parser's methods."""
        try:
            tree = form(self)
        except RecursionError:
            raise ParseError("this nests too deeply. Split it up.") from None
        self.expect(".")
        if self.token:
            raise self.unexpected()
        return tree

    def rule(self) -> Rule | Directive:
        """A statement of a plain clingo program."""
        if self.skip("#const"):
            name = self.name()
            self.expect("=")
            return Constant(name, self.term())
        if self.skip("#defined"):
            self.skip("-")
            return self.predicate(self.name())
        if self.skip("#optional"):
            self.skip("-")
            return MayLack(self.predicate(self.name()))
        if self.skip("#show"):
            while self.token not in (".", ""):
                self.take()
            return None
        head = () if self.token == ":-" else self._head()
        body: list[Part] = []
        if self.skip(":-") and self.token != ".":
            while not body or self.skip(",", ";"):
                body.append(self._conditional(self.literal(aggregates="body")))
        return Rule(() if head == (FALSE,) else head, tuple(body))

    def labelled_rule(self) -> Rule | Directive:
        """A statement under `pa`, where any rule may have a label."""
        if not (self.kind == "name" and self.peek() == ":"):
            return self.rule()
        label, _, at = self.take(), self.take(), self.at
        if self.token == "." or not isinstance(rule := self.rule(), Rule):
            raise ParseError("this label has no rule after it. Add one, or remove it.", at)
        return rule._replace(label=label)

    def firm_rule(self) -> Rule | Directive:
        """A statement of any other section of rules, where a constraint may have a name."""
        rule = self.labelled_rule()
        if isinstance(rule, Rule) and rule.label and rule.head:
            raise ParseError(
                "only rules under `pa` have labels, and constraints, as in `name: :- ...`. Remove "
                f"`{rule.label}:`. For a conditional literal, write `{rule.label}() : ...`."
            )
        return rule

    def name(self) -> str:
        """A word that starts with a small letter."""
        if self.kind != "name":
            raise self.unexpected()
        return self.take()

    def predicate(self, name: str) -> Predicate:
        """The `/2` after a name."""
        self.expect("/")
        if not self.token.isdigit() or len(self.token) > 4:
            raise self.unexpected()
        return Predicate(name, int(self.take()))

    def literal(self, aggregates: str = "") -> Part:
        """An atom or a comparison, perhaps under `not`.

        An aggregate is allowed too if `aggregates` says where it stands: "head" or "body".
        """
        if self.skip("not"):
            twice = self.skip("not")
            if self.token == "not":
                raise self.unexpected()
            inner = Not(self.literal(aggregates if aggregates == "body" else ""))
            return Not(inner) if twice else inner
        at = self.at
        if self.token in ("#true", "#false"):
            return TRUE if self.take() == "#true" else FALSE
        if aggregates and self.token in _AGGREGATES:
            return self._aggregate(aggregates, (), at)
        terms, signs = [self.term()], []
        while self.token in SIGNS:
            signs.append(SIGNS[self.take()])
            if aggregates and len(terms) == 1 and self.token in _AGGREGATES:
                return self._aggregate(aggregates, ((TURNED[signs[0]], terms[0]),), at)
            if (
                self.token == "-"
                and self.text[self.at - 1] == "<"
                and self._follows_head(terms, at)
            ):
                raise ParseError('write `:-` for "if", not `<-`.', self.at - 1)
            terms.append(self.term())
        if signs:
            return Comparison(tuple(terms), tuple(signs), at)
        if aggregates and self.token in _AGGREGATES:
            return self._aggregate(aggregates, ((">=", terms[0]),), at)
        return self.as_atom(terms[0], at)

    def as_atom(self, term: Term, at: int) -> Atom:
        """A term that stands where an atom must."""
        members = alternatives(term)
        names = {(m.name, m.negative) if isinstance(m, Function) else ("", 0) for m in members}
        if len(names) == 1 and names.pop()[0][:1] not in "#":
            assert isinstance(term, Atom)
            return term
        text = self.text[at : self.taken_to]
        if isinstance(term, Variable) or text.lstrip("- ")[0].isupper():
            problem = f"`{excerpt(text)}` has a capital, so it is a variable and states nothing. "
            raise ParseError(problem + "Start a name with a small letter.", at)
        if "\n" in text:
            line = text.partition("\n")[0]
            raise ParseError(f"`{excerpt(line)}` has no final dot. Add one.", at)
        raise ParseError(
            f"syntax error: `{excerpt(text)}` is a value or a calculation, not a statement. "
            "Compare it with something, or join the words of a name with `_`.",
            at,
        )

    def unexpected(self) -> ParseError:
        if problem := _REFUSED.get(self.token):
            return ParseError(problem, self.at)
        token = excerpt(self.token)
        if token.startswith("#") and token not in _AGGREGATES:
            problem = f"`{token}` cannot stand here. Remove it; comments start with `%`."
            return ParseError(problem, self.at)
        if token in ("and", "or"):
            problem = 'write a comma for "and", and a second rule for "or".'
            return ParseError(f"syntax error: unexpected name `{token}`; {problem}", self.at)
        kind = {"name": "name ", "variable": "variable (a word with a capital) "}.get(self.kind, "")
        return ParseError(
            f"syntax error: unexpected {kind}`{token}`. Check the commas and brackets, and that "
            "the statement before this has its final dot.",
            self.at,
        )

    def _follows_head(self, terms: list[Term], at: int) -> bool:
        return isinstance(terms[0], Function) and len(terms) == 1 and ":-" not in self.text[:at]

    def _head(self) -> tuple[Part, ...]:
        head = [self._conditional(self.literal(aggregates="head"))]
        while not isinstance(head[0], Aggregate) and self.skip(";", "|"):
            head.append(self._conditional(self.literal()))
        if self.token == ",":
            problem = 'before `:-`, a comma means "or". Write `;` for that, or end each with a dot.'
            problem += " A constraint starts with `:-`." * (":-" not in self.text)
            raise ParseError(problem, self.at)
        return tuple(head)

    def _conditional(self, literal: Part) -> Part:
        inner = literal.literal if isinstance(literal, Not) else literal
        if self.token != ":" or isinstance(inner, Aggregate):
            return literal
        return Element((), literal, self._conditions(), getattr(inner, "at", self.at))

    def _conditions(self) -> tuple[Part, ...]:
        if not self.skip(":") or self.token in (";", "}", ".", ":-"):
            return ()
        return self.listed(self.literal)

    def _aggregate(self, side: str, guards: tuple[tuple[str, Term], ...], at: int) -> Aggregate:
        function = "" if self.token == "{" else self.take()
        self.expect("{")

        def element() -> Element:
            start, terms, literal = self.at, tuple[Term, ...](), None
            if function and self.token != ":":
                terms = self.listed(self.term)
            if function and side == "head":
                self.expect(":")
            if not function or side == "head":
                literal = self.literal()
            return Element(terms, literal, self._conditions(), start)

        elements = () if self.token == "}" else self.listed(element, ";")
        self.expect("}")
        if self.token in SIGNS:
            guards += ((SIGNS[self.take()], self.term()),)
        elif self.starts_term():
            guards += (("<=", self.term()),)
        return Aggregate(function, elements, guards, at)
