"""The grammar of every section, on top of that of rules."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from negolog.errors import excerpt, suggestion
from negolog.language import Function, Operation, Predicate, Term, parse_literal, symbol, variables
from negolog.language.literals import is_plain, misplaced, not_ground, why_not_ground
from negolog.language.parser import ParseError, TermParser, tokens
from negolog.limits import Limits
from negolog.spec.forms import (
    INPUT_KINDS,
    Batch,
    Doubting,
    Inference,
    Input,
    InputTable,
    IssueStatement,
    Label,
    Phrase,
    PublicReason,
    Range,
    Schema,
    Setting,
    Table,
    Template,
    Topic,
    Valued,
    Word,
)
from negolog.spec.parser import RuleParser, plain_rule
from negolog.spec.syntax import (
    Atom,
    Comparison,
    Not,
    Part,
    Rule,
    atoms_of,
    positive,
    terms_of,
    uses,
)

ISSUE_EXAMPLE = (
    "`price : real 80..120, up, weight 0.6, limit 90.` or `colour : {red = 1, blue = 0.5}.`"
)
AXIOM_EXAMPLE = "`:- intend(price(P)), intends(Other, price(Q)), P != Q.`"
_ONE_DOT_EACH = " End each one with a dot."
_NO_NOT = "evidence rules have no `not`. For evidence against, write `p : f`."


class StatementParser(RuleParser):
    """A parser with a method for each form of statement. `way_out` is the hint for an error."""

    way_out = ""
    _is_plan = False

    def unexpected(self) -> ParseError:
        if not self.way_out:
            return super().unexpected()
        rest = self.text[self.at : -1]
        problem = f"cannot read this: `{excerpt(rest, 30)}` is out of place."
        if not rest:
            problem = f"cannot read this: `{excerpt(self.text[:-1])}` ends too soon."
            if self.text[:-1].rstrip()[-1:] in (":", "~"):
                problem += " A value starts with a digit: `0.5`, not `.5`."
        elif "\n" in self.text[self.taken_to : self.at]:
            problem += " Is a dot or a comma missing before it?"
        return ParseError(f"{problem} {self.way_out}", self.at)

    def signed_atom(self) -> Function:
        """An atom or its denial, which may have variables."""
        if self.kind != "name" and not (self.token == "-" and self.peek()[:1] not in "(-"):
            raise self.unexpected()
        at, found = self.at, self.operand()
        if not isinstance(found, Function):
            raise ParseError(f"`{excerpt(str(found))}` is not one literal. {self.way_out}", at)
        return found

    def ground_atom(self) -> Function:
        """An atom or its denial, with no variables."""
        found = self.signed_atom()
        if problem := why_not_ground(found):
            raise ParseError(f"{not_ground(str(found), problem).problem} {self.way_out}", found.at)
        return found

    def pattern(self) -> Atom:
        """An atom or its denial, which may have variables and pools."""
        if self.kind != "name" and not (self.token == "-" and self.peek()[:1] not in "(-"):
            raise self.unexpected()
        at = self.at
        return self.as_atom(self.operand(), at)

    def clause(self) -> Rule:
        """A rule that concludes one literal, or a pool of them."""
        rule = self.rule()
        if not (isinstance(rule, Rule) and len(rule.head) == 1 and isinstance(rule.head[0], Atom)):
            raise ParseError(
                "a statement here has one literal before any `:-`. End each with a dot, or "
                "write a pool such as `item(a; b)`."
            )
        return rule

    # Sections for proposals.

    def listed_schema(self) -> Function:
        """A ground literal, or a `Schema` such as `sale(H, (full; reduced)) :- horse(H).`"""
        words = tokens(self.text)
        has_variables = "(" in words and any(word[0].isupper() for word in words[1:])
        if not has_variables and {":-", ";", ".."}.isdisjoint(words):
            return self.listed_literal()
        rule = self.clause()
        _check_variables(rule.head, rule.body)
        first = next(uses(rule)).atom
        return Schema(first.name, first.arguments, first.negative, first.at, rule=rule)

    def listed_literal(self) -> Function:
        """`-quality(p1).`"""
        content, parser = self.text[:-1], TermParser(self.text[:-1], self.limits)
        try:
            term = parser.term()
            if parser.token:
                raise parser.unexpected()
            problem = why_not_ground(term)
        except ParseError as error:
            several = parser.token == "," or parser.starts_term()
            problem = misplaced(parser.token, error) + _ONE_DOT_EACH * several
        else:
            if not problem and not (isinstance(term, Function) and term.name[:1] not in "#"):
                problem = "it is a value. Write one as `-quality(p1)`."
        if problem:
            raise ParseError(not_ground(content, problem).problem, parser.at if parser.token else 0)
        assert isinstance(term, Function)
        self.end = len(content)
        self.take()
        return term

    def public(self) -> Function | Predicate:
        """`cash.` or `product/1.`"""
        self.skip("-")
        return self.predicate(self.name()) if self.peek() == "/" else self.listed_literal()

    def phrase(self) -> Phrase:
        """`quality(P): "{P} is good".`"""
        self.way_out = 'Write a phrase as `quality(P): "{P} is of good quality".`'
        pattern = self.signed_atom()
        self.expect(":")
        return Phrase(pattern, self.string())

    # Sections that are lists.

    def terms(self) -> tuple[Term, ...]:
        """Comma-separated terms, or () for any other text, which the section's reader reports."""
        try:
            found = self.listed(self.term)
        except ParseError:
            found = ()
        whole = self.token == "."
        self.words()
        return found if whole else ()

    def words(self) -> tuple[str, ...]:
        """The words and numbers of a statement. Brackets and commas only separate them."""
        found = []
        while self.token not in (".", ""):
            found.append(self.take())
        return tuple(word for word in found if word not in "(),")

    # Issues.

    def issue(self) -> IssueStatement | Setting:
        """`price : real 80..120, up.` or `reservation 0.3.`"""
        self.way_out = f"Write an issue as {ISSUE_EXAMPLE}"
        has_keys = self.kind == "name" and self.peek() == "("
        name, keys = self._word(), tuple[Term, ...]()
        if has_keys:
            self.take()
            keys = self.listed(self.term)
            self.expect(")")
        elif self.token != ":" and not name.is_number:
            return Setting(name.text, self._word() if self.kind == "name" else self._number())
        self.expect(":")
        found = self.listed(self._issue_part)
        attributes = [part for part in found if isinstance(part, Setting)]
        domains = [part for part in found if not isinstance(part, Setting)]
        conditions = self._line_conditions(name, keys, bool(domains)) if has_keys else ()
        return IssueStatement(name.text, domains, attributes, keys, conditions)

    def _line_conditions(
        self, name: Word, keys: Sequence[Term], has_domain: bool
    ) -> tuple[Part, ...]:
        if not (has_domain and self.skip(":-")):
            raise ParseError(
                "an issue for each row has a domain and conditions, as in "
                "`price(S) : decimal 0.01..L, up :- order(S, _), catalogue(S, L).`",
                name.at,
            )
        conditions = self.listed(lambda: self.literal(aggregates="body"))
        _check_variables([Function(name.text, tuple(keys))], conditions)
        return conditions

    def _issue_part(self) -> Range | Table | Setting:
        if self.skip("{"):
            table = self.listed(self._entry)
            self.expect("}")
            return list(table)
        word = self.take() if self.kind in ("name", "variable") else None
        if word and self.token in (",", ".", ":-"):
            return Setting(word, None)
        value = self._word() if word else self._number()
        if word and self.token != "..":
            return Setting(word, value)
        self.expect("..")
        return Range(word, value, self._number() if self.kind == "string" else self._word())

    def _entry(self) -> tuple[Word, Word | None]:
        value = self._word()
        if self.token in (",", "}"):
            return value, None
        self.expect("=")
        return value, self._word()

    def _word(self) -> Word:
        at = self.at
        if self.kind == "string":
            return Word(self.string(), at=at)
        is_name = self.token[:1].isalpha() or self.token[:1] == "_" or self.kind == "date"
        return Word(self.take(), at=at) if is_name else self._number()

    def _number(self) -> Word:
        at, sign = self.at, self.take() if self.token in ("-", "+") else ""
        if self.kind != "number" or self.token[1:2] in ("x", "o", "b"):
            raise self.unexpected()
        return Word(sign + self.take(), True, at)

    # Inputs, and what the partner is told.

    def input(self) -> Input | InputTable:
        """`segment : {smb, enterprise}.` or `price_list(sku : text, list : decimal).`"""
        self.way_out = (
            "Write an input as `age : integer 0..120, default 30.`, and a table as "
            "`price_list(sku : text, list : decimal).`"
        )
        if self.peek() == "(":
            name, _, columns = self.name(), self.take(), self.listed(self._column)
            self.expect(")")
            return InputTable(name, columns)
        found = self._typed()
        if self.skip(","):
            self.expect("default")
            return found._replace(default=self._word())
        return found

    def _column(self) -> Input:
        found = self._typed()
        return found._replace(default=self._word()) if self.skip("default") else found

    def _typed(self) -> Input:
        name = self.name() if self.kind == "name" else self._word().text
        self.expect(":")
        if self.skip("{"):
            words = self.listed(self._word)
            self.expect("}")
            return Input(name, "one of", tuple(symbol(word.text) for word in words))
        if self.skip("in"):
            return Input(name, "in", (self.name(),))
        if (kind := self.token) not in INPUT_KINDS:
            hint = suggestion(kind, INPUT_KINDS) or f" The types are {', '.join(INPUT_KINDS)}."
            raise ParseError(f"`{excerpt(kind)}` is not a type.{hint}", self.at)
        self.take()
        if self.token in (",", ".", ")", "default"):
            return Input(name, kind)
        at, span = self.at, self.term()
        types = {"integer": int, "decimal": int | Decimal, "date": date}.get(kind, ())
        match span:
            case Operation("..", (low, high)) if isinstance(low, types) and isinstance(high, types):
                if not high < low:  # type: ignore[operator]
                    return Input(name, kind, (low, high))
        raise ParseError(f"this is no range of the type {kind}, from low to high.", at)

    def reason(self) -> PublicReason:
        """`minimum: "Our smallest contract is $5,000".`"""
        self.way_out = 'Write the name of a constraint and its words: `minimum: "Too small".`'
        label = self.name()
        self.expect(":")
        return PublicReason(label, self.string())

    def quote(self) -> Label | Setting:
        """`price : "Price", money.` or `currency "USD".`"""
        self.way_out = 'Write a label as `price : "Price", money.`, or a setting as `locale "de".`'
        if self.kind == "name" and self.peek() not in (":", "("):
            return Setting(self.name(), self._word())
        subject = self.ground_atom()
        self.expect(":")
        text = self.string()
        return Label(subject, text, self.listed(self._attribute) if self.skip(",") else ())

    def _attribute(self) -> Setting:
        return Setting(self.name(), self._word() if self.kind == "string" else None)

    # Plans.

    def belief(self) -> Rule:
        """`ready(X) :- stock(X, N), N > 0.`"""
        self._planning("`stock(bolts, 40).` or `ready(X) :- stock(X, N), N > 0.`")
        return Rule((self.signed_atom(),), self.listed(self.literal) if self.skip(":-") else ())

    def aim(self) -> Function:
        """`sell(bolts).`"""
        self._planning("`sell(bolts).`")
        return self._goal()

    def axiom(self) -> Rule:
        """A constraint on intentions."""
        self._planning(AXIOM_EXAMPLE)
        self.expect(":-")
        return Rule((), self.listed(self.literal))

    def template(self) -> Template:
        """A header, and then its parts in any order."""
        self._planning("`sell(X) if ready(X) by quote, deliver(X).` or `price(P).`")
        readers: dict[str, tuple[str, Callable[[], Any]]] = {
            "if": ("preconditions", lambda: self.listed(self.literal)),
            "by": ("subgoals", lambda: self.listed(self._goal)),
            "does": ("actions", lambda: self.listed(self._goal)),
            "where": ("order", lambda: self.listed(self._before)),
            "gives": ("effects", lambda: self.listed(self.signed_atom)),
            "score": ("score", self.term),
        }
        header, found = self._goal(), dict[str, Any]()
        while self.token in readers:
            at, (part, read) = self.at, readers[self.take()]
            if part in found:
                problem = "a part of this template is given twice. Join them with a comma."
                raise ParseError(problem, at)
            found[part] = read()
        if "subgoals" in found and "actions" in found:
            raise ParseError("a template has subgoals (`by`) or actions (`does`), not both.")
        return Template(header, **found)

    def batch(self) -> Batch:
        """`1: belief overtime.`"""
        self._planning("`1: belief overtime.` or `1: plan quote by price(100).`")
        if not (isinstance(number := self.number(), int) and 0 < number < 10**9):
            raise ParseError("batches are numbered 1, 2, 3 and so on.")
        self.expect(":")
        if self.skip("belief"):
            return Batch(number, self.belief())
        self.expect("plan")
        return Batch(number, self.template())

    def as_atom(self, term: Term, at: int) -> Atom:
        if self._is_plan and not (isinstance(term, Function) and term.name):
            raise ParseError("a condition is a literal, `not` one, or a comparison.", at)
        return super().as_atom(term, at)

    def _planning(self, example: str) -> None:
        self.way_out, self._is_plan = self.way_out or f"Write it as {example}", True

    def _goal(self) -> Function:
        if self.token == "-":
            raise self.unexpected()
        return self.signed_atom()

    def _before(self) -> tuple[Function, Function]:
        first = self._goal()
        self.expect("before")
        return first, self._goal()

    # Arguments.

    def argument(self) -> Rule:
        """`flies(X) :- bird(X), normal(X).`, `assumption(normal(X)).` and so on."""
        rule = self.clause()
        for part in rule.body:
            inner = positive(part)
            if isinstance(part, Not) and isinstance(inner, Atom):
                denied = atoms_of(inner)[0]
                absent = Function(f"{'no' if denied.negative else 'not'}_{denied.name}")
                absent = absent.having(denied.arguments)
                raise ParseError(
                    f"arguments have no `not`. Write `{absent}` in its place, and add "
                    f"`assumption({absent}).` and `contrary({absent},{denied}).`",
                    denied.at,
                )
            if not isinstance(inner, Atom | Comparison):
                problem = "a premise is a sentence or a comparison. Separate them with commas."
                raise ParseError(problem, getattr(inner, "at", 0))
        return rule

    # Evidence.

    def evidence(self) -> Valued | Inference:
        """`p : t.`, `p(X) : t :- q(X) : t, item(X).` or `(p : t :- q : t) : 0.5~0.`"""
        self.way_out = "Write a fact as `c : t.` and a rule as `p : 0.5~0 :- r : f, c : t.`"
        if not self.skip("("):
            return self._inference(self._valued(), self._premise)
        conclusion = self._valued()
        if self.token != ":-":
            raise self.unexpected()
        rule = self._inference(conclusion, self._premise)
        assert isinstance(rule, Inference)
        self.expect(")")
        self.expect(":")
        return rule._replace(value=self._value())

    def sentence(self) -> Valued | Inference:
        """`p : t.` or `p(X) : t :- item(X).`"""
        self.way_out = "Write one sentence, such as `p : t.`, and end each with a dot."
        return self._inference(self._valued(), self.literal)

    def expertise(self) -> Valued | Inference | Topic:
        """A sentence, or a predicate: `limps/1.` or `limps/1 : t.`"""
        if self.peek() != "/":
            return self.sentence()
        self.way_out = "Write a predicate as `limps/1.` or `limps/1 : t.`"
        return Topic(self.predicate(self.name()), self._value() if self.skip(":") else None)

    def _inference(
        self, conclusion: Valued, condition: Callable[[], Valued | Part]
    ) -> Valued | Inference:
        """What follows a sentence. The tree is `Valued` only if that is one ground sentence."""
        body = self.listed(condition) if self.skip(":-") else ()
        premises = tuple(part for part in body if isinstance(part, Valued))
        plain = tuple(part for part in body if not isinstance(part, Valued))
        _check_variables([one.atom for one in (conclusion, *premises)], plain)
        if not body and not why_not_ground(conclusion.atom):
            return conclusion
        return Inference(conclusion, premises, conditions=plain)

    def _valued(self) -> Valued:
        if self.token == "not":
            raise ParseError(_NO_NOT, self.at)
        atom = self.pattern()
        if self.token == ",":
            name = excerpt(str(atom))
            raise ParseError(f"`{name}` has no value. Give it one, as in `{name} : t`.", atom.at)
        self.expect(":")
        return Valued(atom, self._value())

    def _premise(self) -> Valued | Part:
        """A premise, which has a value, or else a plain condition."""
        at, part = self.at, self.literal()
        if self.token != ":" or isinstance(part, Comparison):
            return part
        if not isinstance(part, Atom):
            raise ParseError(_NO_NOT, at)
        self.take()
        return Valued(part, self._value())

    def doubt(self) -> Doubting:
        """`safe/1 : 0.7~0.2 ask lab, press.`"""
        self.way_out = (
            "Write a doubt as `safe.`, `safe : 0.7.` or `safe/1 : 0.7~0.2 ask lab, press.`"
        )
        denied = self.skip("-")
        subject = self.predicate(self.name()) if self.peek() == "/" else self.ground_atom()
        value = self._value() if self.skip(":") else None
        return Doubting(
            subject, denied, value, self.listed(self._party) if self.skip("ask") else ()
        )

    def _value(self) -> Word:
        """A truth value, parsed loosely so that `logic/evidence` can give a precise error."""
        at, more = self.at, True
        while more:
            self.skip("-", "+")
            if self.kind not in ("number", "name", "variable"):
                raise self.unexpected()
            self.take()
            has_comma = self.token == "," and self.text[self.taken_to - 1].isdigit()
            more = self.skip("~", "/") or (has_comma and self.peek().isdigit() and self.skip(","))
        return Word(self.text[at : self.taken_to], at=at)

    def _party(self) -> Word:
        at = self.at
        if self.kind == "string":
            return Word(self.string(), at=at)
        while (self.token[:1].isalnum() or self.token[:1] in ("_", "-")) and (
            self.at in (at, self.taken_to)
        ):
            self.take()
        if self.at == at:
            raise self.unexpected()
        return Word(self.text[at : self.taken_to], at=at)


def _check_variables(stated: Sequence[Part], conditions: Sequence[Part]) -> None:
    """Refuse a variable that is in no plain condition."""
    given = {variable.name for variable in variables(*terms_of(*conditions))} - {"_"}
    for variable in variables(*terms_of(*stated)):
        if variable.name not in given:
            name = excerpt(variable.name)
            raise ParseError(
                f"`{name}` is a variable, and gets no value. Add a plain condition such as "
                f"`item({name})` after `:-`, or start it with a small letter if it is a name.",
                variable.at,
            )


Form = Callable[[Any], Any]
"""A method of the parser, which reads one kind of statement."""

FORMS: dict[str, Form] = {
    **dict.fromkeys(["pr", "rules", "commitments", "properties"], StatementParser.firm_rule),
    "pa": StatementParser.labelled_rule,
    **dict.fromkeys(["lying", "bs", "hypotheses", "goal"], StatementParser.listed_schema),
    "public": StatementParser.public,
    "phrases": StatementParser.phrase,
    **dict.fromkeys(["has", "needs", "fallbacks", "knows", "tactics"], StatementParser.terms),
    "evidence": StatementParser.evidence,
    "desires": StatementParser.sentence,
    "expertise": StatementParser.expertise,
    "arguments": StatementParser.argument,
    "doubt": StatementParser.doubt,
    **dict.fromkeys(["beliefs", "acquaintances"], StatementParser.belief),
    "aims": StatementParser.aim,
    "plans": StatementParser.template,
    "conflicts": StatementParser.axiom,
    "restructuring": StatementParser.batch,
    "issues": StatementParser.issue,
    "inputs": StatementParser.input,
    "reasons": StatementParser.reason,
    "quote": StatementParser.quote,
    "group": StatementParser.words,
}
"""How each section's statements are read."""

_OFTEN_PLAIN = ("pr", "pa", "rules", "arguments")


def parse(text: str, section: str, limits: Limits) -> Any:
    """The tree of one statement, given with its final dot.

    Most statements are plain literals or rules, which are read without tokenising.
    """
    form = FORMS[section]
    if form is StatementParser.listed_schema:
        if is_plain(text[:-1]):
            return parse_literal(text[:-1])
    elif section in _OFTEN_PLAIN and (rule := plain_rule(text, section == "pa")):
        return rule
    return StatementParser(text, limits).whole(form)
