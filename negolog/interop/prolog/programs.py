"""A plain ASP program as a Prolog module, whose rules may query other modules.

After section 3 of Nguyen, Son, Pontelli and Sakama, "ASP-Prolog for Negotiation Among Dishonest
Agents". `q :- q1:h.` is grounded as `q :- ASKED(q1,h).`, with a fact for each answer that q1 gives.
The program is grounded again whenever those answers change.
"""

from collections.abc import Collection, Hashable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from negolog.engines import prolog
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Program, no
from negolog.engines.prolog import OUT, Compound, Var
from negolog.files import read_text
from negolog.interop.prolog.modules import AspModule, Model, loaded
from negolog.interop.prolog.syntax import literal_term, literal_text, rule_text
from negolog.interop.prolog.syntax import subterms as prolog_subterms
from negolog.language import Function, Literal, Pool, is_ground, subterms
from negolog.language.parser import ParseError, tokens
from negolog.limits import Limits
from negolog.spec import Statement, split_statements
from negolog.spec.compiling import Compilation
from negolog.spec.parser import RuleParser
from negolog.spec.rules import read_rules
from negolog.spec.syntax import Part, uses

ASKED = "'__asked"
_HEADER = (":-", "asp_module", ".")

Questions = dict[tuple[str, Any], Statement]
"""Each (module, goal) that a program queries, with a statement that does so, for errors."""


class ProgramModule(AspModule):
    """A program whose models are its answer sets."""

    def __init__(
        self, path: str, rules: list[Statement], imports: set[str], limits: Limits
    ) -> None:
        super().__init__()
        self.path, self.limits = path, limits
        self._asking: Statement | None = None
        self._compile(rules, imports)

    def literals(self) -> Collection[Literal]:
        answers = self._answers(self._questions)
        if answers != self._answered:
            self._ground(self._sources, answers)
        return self._atoms

    def consequences(self, candidates: Sequence[Literal]) -> Collection[Literal] | None:
        common = self._solver.consequences([], candidates)
        return None if common is None else [m for m in candidates if m in common]

    def models(self) -> Iterator[Model]:
        self.literals()
        for true in NamedSolver(self._program, self.limits).models([], self._atoms):
            members = frozenset(true)
            yield self.model(members, members)

    def has_model(self, key: Hashable) -> bool:
        assert isinstance(key, frozenset)
        return key.issubset(self.literals()) and self._solver.satisfiable(
            [member if member in key else no(member) for member in self._atoms]
        )

    def statements(self) -> Sequence[Statement]:
        return self._rules

    def change(self, add: Sequence[Any], remove: Sequence[Statement]) -> None:
        rules, path = (
            [rule for rule in self._rules if rule not in remove],
            f"<added to {self.name}>",
        )
        for rule in add:
            rules += split_statements(
                rule_text(rule), path, tokens, self.limits, final_dot_optional=True
            )
        self._compile(rules, self._imports | modules_asked(add))
        self.refresh()

    def _compile(self, rules: list[Statement], imports: set[str]) -> None:
        asked = imports | _implied_modules(rules)
        resolved = read_rules({"pr": [_parsed(rule, asked, self.limits) for rule in rules]}).pr
        sources = Compilation((rule, rule.tree) for rule in resolved)
        questions = {found: rule for rule in resolved for found in _questions(rule)}
        self._ground(sources, self._answers(questions))
        self._rules, self._imports = rules, imports
        self._sources, self._questions = sources, questions

    def _ground(self, sources: Compilation, answers: str) -> None:
        program = sources.ground(answers, self.path, self.limits)
        solver = NamedSolver(program, self.limits)
        atoms = dict.fromkeys(name for name in program.atoms if not name.startswith(ASKED))
        with prolog.Uninterrupted():
            self._program: Program = program
            self._solver, self._atoms, self._answered = solver, atoms, answers

    def _answers(self, questions: Questions) -> str:
        """The other modules' current answers to these questions, as `ASKED` facts."""
        if self._asking:
            problem = "these modules ask each other in a circle. Join them in one."
            raise self._asking.error(problem)
        facts = []
        try:
            for (module, goal), statement in questions.items():
                self._asking = statement
                found = self._answer(module, goal, statement)
                facts += [f"{ASKED}({module},{member})." for member in found]
        finally:
            self._asking = None
        return "\n".join(facts)

    def _answer(self, module: str, goal: Any, statement: Statement) -> list[Literal]:
        if module in loaded:
            return loaded[module].entailed(goal)
        library = prolog.library("asp_modules")
        if not library.holds("may_be_asked", module, goal):
            raise statement.error(
                f"`{module}` is neither a loaded ASP module nor a loaded Prolog module that "
                f"exports this predicate. Add `:- use_module({module}).` for the one, or load the "
                "other first."
            )
        found = library.all("answer", module, goal, OUT, limits=self.limits)
        return [literal_text(instance) for (instance,) in found]


def load_program(name: str, path: str, limits: Limits, loading: tuple[str, ...] = ()) -> None:
    """Load an ASP file as a module, after any ASP modules that it uses from the same folder.

    `loading` names the modules whose loading led here, to detect a cycle.
    """
    rules, imports = [], set()
    for statement in split_statements(read_text(path, limits), path, tokens, limits):
        match statement.tree:
            case (":-", "use_module", "(", used, ")", ".") if used[0].islower():
                if used in (name, *loading):
                    raise statement.error(
                        "these modules use each other in a circle. Join them in one."
                    )
                imports.add(used)
                if used not in loaded and (file := _asp_file(Path(path).with_name(used), limits)):
                    load_program(used, file, limits, (name, *loading))
            case (":-", "use_module", "(", *_):
                raise statement.error(
                    "an ASP module uses another by its name: `:- use_module(q1).`"
                )
            case words if words != _HEADER:
                rules.append(statement)
    ProgramModule(path, rules, imports, limits).install(name)


def modules_asked(rules: Sequence[Any]) -> set[str]:
    """The names of the modules that these rules, given as Prolog terms, query in their bodies."""
    bodies = [rule.args[-1] for rule in rules if isinstance(rule, Compound) and rule.name == ":-"]
    parts = prolog_subterms(bodies)
    return {str(part.args[0]) for part in parts if isinstance(part, Compound) and part.name == ":"}


def _asp_file(stem: Path, limits: Limits) -> str | None:
    """The file of the ASP module with this stem, if any: `.lp`, or `.pl` with the ASP header.

    Any other Prolog file is code, so an ASP program never causes one to be loaded.
    """
    if (file := stem.with_suffix(".lp")).is_file():
        return str(file)
    file = stem.with_suffix(".pl")
    words = tokens(read_text(file, limits)) if file.is_file() else ()
    return str(file) if _HEADER in zip(words, words[1:], words[2:], strict=False) else None


class _ModuleParser(RuleParser):
    """The grammar of rules, in which `module: literal` asks a module."""

    def __init__(self, text: str, limits: Limits, asked: Collection[str]) -> None:
        super().__init__(text, limits)
        self.asked = asked

    def literal(self, aggregates: str = "") -> Part:
        if not (self.token in self.asked and self.peek() == ":"):
            return super().literal(aggregates)
        at, module, _ = self.at, self.take(), self.take()
        question = self.as_atom(self.operand(), at)
        if any(isinstance(term, Pool) for term in subterms(question)):
            raise ParseError(
                "a question to another module cannot hold a pool. Ask for each part.", at
            )
        return Function(ASKED, (Function(module), question), at=at)


def _parsed(statement: Statement, asked: Collection[str], limits: Limits) -> Statement:
    try:
        return statement.meaning(
            _ModuleParser(statement.text, limits, asked).whole(_ModuleParser.rule)
        )
    except ParseError as error:
        raise statement.error(error.problem, error.at) from None


def _implied_modules(rules: list[Statement]) -> set[str]:
    """Names to read as modules without a `use_module`: those seen only as `name:` in a body.

    clingo would read `name: goal` as a conditional literal, which is pointless if `name` occurs
    nowhere else.
    """
    prefixes, others = set(), set()
    for words in (rule.tree for rule in rules):
        in_body, depth = False, 0
        for word, following in pairwise(words):
            in_body, depth = in_body or word == ":-", depth + (word == "{") - (word == "}")
            if following != ":":
                others.add(word)
            elif in_body and not depth and word[0].islower():
                prefixes.add(word)
    return prefixes - others


def _questions(rule: Statement) -> Iterator[tuple[str, Any]]:
    """Each (module, goal) that a rule queries. A goal with variables gets all-free arguments."""
    for atom, role in uses(rule.tree):
        match atom:
            case Function("'__asked", (Function(module), Function() as question)):
                if role == "concludes":
                    raise rule.error(
                        f"a rule may ask `{module}`, but cannot conclude anything in it."
                    )
                if is_ground(question):
                    yield module, literal_term(str(question))
                else:
                    goal = Compound(
                        question.name, *(Var(str(n)) for n in range(len(question.arguments)))
                    )
                    yield module, Compound("-", goal) if question.negative else goal
