"""The trees of the statements that are not rules."""

from dataclasses import dataclass, field
from typing import NamedTuple

from negolog.language import Function, Predicate, Term, Variable, is_ground, variables
from negolog.spec.syntax import Atom, Part, Rule, terms_of

LINE = "__line"
_UNWRITTEN = -1


class Word(NamedTuple):
    """A name, a number or a truth value, where it matters how it was written. It has no quotes."""

    text: str
    is_number: bool = False
    at: int = 0


@dataclass(slots=True, unsafe_hash=True)
class Schema(Function):
    """`sound(H) :- horse(H).` in a section that lists literals. See `logic/schemata.py`.

    It is a literal with variables, so that checks on predicates can treat it like any other.
    """

    rule: Rule = field(kw_only=True)


class Phrase(NamedTuple):
    """`quality(P): "{P} is good".`"""

    pattern: Function
    text: str


class Range(NamedTuple):
    """`real 80..120`"""

    kind: str | None
    low: Word
    high: Word


class Setting(NamedTuple):
    """A word with its value, if it has one: `weight 2`, `up` or `reservation 0.3`."""

    word: str
    value: Word | None


Table = list[tuple[Word, Word | None]]
"""`{red = 1, blue = 0.5}`"""


class IssueStatement(NamedTuple):
    """`price : real 80..120, up.` or `price(S) : decimal 0.01..L, up :- catalogue(S, L).`"""

    name: str
    domains: list[Range | Table]
    attributes: list[Setting]
    keys: tuple[Term, ...] = ()
    conditions: tuple[Part, ...] = ()

    @property
    def variables(self) -> list[str]:
        """The variables that stand for bounds or for the weight."""
        ends = (end for own in self.domains if isinstance(own, Range) for end in own[1:])
        words = (*ends, *(value for _, value in self.attributes if value))
        given = {variable.name for variable in variables(*terms_of(*self.conditions))}
        return [word.text for word in words if word.text in given]

    @property
    def line(self) -> Function:
        """The issue as `deal` atoms write it."""
        return Function(self.name, self.keys)

    @property
    def rule(self) -> Rule:
        """The rule that gives each line, with the values of its `variables`."""
        values = Function("", tuple(map(Variable, self.variables)))
        return Rule((Function(LINE, (self.line, values), at=_UNWRITTEN),), self.conditions)


class Template(NamedTuple):
    """A plan template: its header, then `if`, `by`, `does`, `where`, `gives` and `score`."""

    header: Function
    preconditions: tuple[Part, ...] = ()
    subgoals: tuple[Function, ...] = ()
    actions: tuple[Function, ...] = ()
    order: tuple[tuple[Function, Function], ...] = ()
    effects: tuple[Function, ...] = ()
    score: Term = 0


class Batch(NamedTuple):
    """A belief or a template that is added at a restructuring."""

    number: int
    addition: Rule | Template


class Valued(NamedTuple):
    """`p : 0.5~0`"""

    atom: Atom
    value: Word


class Inference(NamedTuple):
    """`p(X) : t :- q(X) : t, item(X).`, which may have a value of its own."""

    conclusion: Valued
    premises: tuple[Valued, ...]
    value: Word | None = None
    conditions: tuple[Part, ...] = ()
    """The plain conditions, which have no value."""

    @property
    def rule(self) -> Rule:
        """A rule whose head lists the atoms that have values, and whose body is the conditions."""
        return Rule(tuple(one.atom for one in (self.conclusion, *self.premises)), self.conditions)

    @property
    def is_ground(self) -> bool:
        """Whether it stands only for itself."""
        atoms = (one.atom for one in (self.conclusion, *self.premises))
        return not self.conditions and all(map(is_ground, atoms))


class Topic(NamedTuple):
    """`limps/1.` under `expertise`, which may have a value."""

    predicate: Predicate
    value: Word | None


class Doubting(NamedTuple):
    """`safe/1 : 0.7 ask lab, press.`

    The subject is stored without its sign, and `denied` says whether it had one.
    """

    subject: Function | Predicate
    denied: bool
    value: Word | None
    witnesses: tuple[Word, ...]


class Input(NamedTuple):
    """`age : integer 0..120, default 30.`, or a column of a table."""

    name: str
    kind: str
    """One of `INPUT_KINDS`, or "one of", or "in"."""
    values: tuple[Term, ...] = ()
    """The ends of the input's range, the values that it may take, or the name of its table."""
    default: Word | None = None

    @property
    def reads_clock(self) -> bool:
        """Whether it is a date whose default is `today`."""
        return self.kind == "date" and self.default is not None and self.default.text == "today"


class InputTable(NamedTuple):
    """`price_list(sku : text, list : decimal).`"""

    name: str
    columns: tuple[Input, ...]


class PublicReason(NamedTuple):
    """`minimum: "Our smallest contract is $5,000".`"""

    label: str
    words: str


class Label(NamedTuple):
    """`price : "Price", money, unit "a seat".`"""

    subject: Function
    text: str
    attributes: tuple[Setting, ...] = ()


INPUT_KINDS = ("text", "integer", "decimal", "date", "boolean", "approval")
