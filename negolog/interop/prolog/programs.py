"""A plain ASP program as a module, whose rules may ask other modules (section 3 of the paper).

`q :- q1:h.` is grounded as `q :- __asked(q1,h).`, with a fact for each answer that q1 gives. The
program is grounded again whenever those answers change.
"""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

from negolog import terms
from negolog.engines import prolog
from negolog.engines.grounding import Source, ground
from negolog.engines.program import Program
from negolog.engines.prolog import OUT, Compound, Var
from negolog.engines.solver import Solver
from negolog.errors import NegologError
from negolog.files import read_text
from negolog.interop.prolog.modules import AspModule, Model, loaded
from negolog.interop.prolog.syntax import literal_term, literal_text, rule_text, subterms
from negolog.limits import Limits
from negolog.spec import Statement, split_statements
from negolog.spec.reader import mask_strings
from negolog.spec.rules import checked_rules, constant_names
from negolog.terms import NAME, RESERVED, Literal

_HEADER = re.compile(r":-\s*asp_module\s*\.")
_IMPORT = re.compile(rf":-\s*use_module\s*\(\s*({NAME})\s*\)\s*\.")
_QUESTION = re.compile(rf"(?<![\w'#])({NAME})\s*:(?!-)\s*(?=-?\s*{NAME}(?![\w']*\s*:(?!-)))")
_PREDICATE = re.compile(rf"(-?)\s*({NAME})\s*")

Questions = dict[tuple[str, Any], Statement]
"""Each module and goal that a program asks, with a statement that asks it."""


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
        common = self._solver.consequences([], [self._atoms[member] for member in candidates])
        return None if common is None else [m for m in candidates if self._atoms[m] in common]

    def models(self) -> Iterator[Model]:
        self.literals()
        atoms = self._atoms
        for true in Solver(self._program, self.limits).models([], set(atoms.values())):
            members = frozenset(member for member, atom in atoms.items() if atom in true)
            yield self.model(members, members)

    def has_model(self, key: Hashable) -> bool:
        assert isinstance(key, frozenset)
        return key.issubset(self.literals()) and self._solver.satisfiable(
            atom if member in key else -atom for member, atom in self._atoms.items()
        )

    def statements(self) -> Sequence[Statement]:
        return self._rules

    def change(self, add: Sequence[Any], remove: Sequence[Statement]) -> None:
        rules, path = (
            [rule for rule in self._rules if rule not in remove],
            f"<added to {self.name}>",
        )
        for rule in add:
            rules += split_statements(rule_text(rule), path, self.limits, final_dot_optional=True)
        self._compile(rules, self._imports | modules_asked(add))
        self.refresh()

    def _compile(self, rules: list[Statement], imports: set[str]) -> None:
        checked = checked_rules(rules)
        asked = imports | _lone_names(checked)
        questions: Questions = {}
        constants = constant_names(rules)
        sources = [_rewritten(rule, asked, constants, questions) for rule in checked]
        self._ground(sources, self._answers(questions))
        self._rules, self._imports = rules, imports
        self._sources, self._questions = sources, questions

    def _ground(self, sources: list[Source], answers: str) -> None:
        self._program: Program = ground(sources, answers, path=self.path, limits=self.limits)
        self._answered, self._solver = answers, Solver(self._program, self.limits)
        atoms = self._program.atoms
        self._atoms = {name: atoms[name] for name in atoms if not name.startswith(RESERVED)}

    def _answers(self, questions: Questions) -> str:
        """The facts that stand for what other modules say now."""
        if self._asking:
            problem = "these modules ask each other in a circle. Join them in one."
            raise self._asking.error(problem)
        facts = []
        try:
            for (module, goal), statement in questions.items():
                self._asking = statement
                found = self._answer(module, goal, statement)
                facts += [f"__asked({module},{member})." for member in found]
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
    """Load a file as a module, after the ASP modules beside it that it uses."""
    rules, imports = [], set()
    for statement in split_statements(read_text(path, limits), path, limits):
        if used := _IMPORT.fullmatch(statement.text):
            if used[1] in (name, *loading):
                raise statement.error("these modules use each other in a circle. Join them in one.")
            imports.add(used[1])
            if used[1] not in loaded and (file := _asp_file(Path(path).with_name(used[1]), limits)):
                load_program(used[1], file, limits, (name, *loading))
        elif re.match(r":-\s*use_module\s*\(", statement.text):
            raise statement.error("an ASP module uses another by its name: `:- use_module(q1).`")
        elif not _HEADER.fullmatch(statement.text):
            rules.append(statement)
    ProgramModule(path, rules, imports, limits).install(name)


def modules_asked(rules: Sequence[Any]) -> set[str]:
    """The modules that the bodies of these Prolog terms ask."""
    bodies = [rule.args[-1] for rule in rules if isinstance(rule, Compound) and rule.name == ":-"]
    parts = subterms(bodies)
    return {str(part.args[0]) for part in parts if isinstance(part, Compound) and part.name == ":"}


def _asp_file(stem: Path, limits: Limits) -> str | None:
    """The ASP module with this stem. A Prolog file is code, so a program never loads one."""
    if (file := stem.with_suffix(".lp")).is_file():
        return str(file)
    file = stem.with_suffix(".pl")
    return str(file) if file.is_file() and _HEADER.search(read_text(file, limits)) else None


def _lone_names(rules: list[Source]) -> set[str]:
    """Names that stand only before a colon in a body, where clingo would see an idle condition."""
    texts = [mask_strings(rule.text) for rule in rules]
    bodies = (re.sub(r"\{[^}]*\}", "", text.partition(":-")[2]) for text in texts)
    if not (names := {match[1] for body in bodies for match in _QUESTION.finditer(body)}):
        return names
    return names - {word for text in texts for word in re.findall(NAME, _QUESTION.sub(" ", text))}


def _rewritten(rule: Source, asked: set[str], constants: set[str], found: Questions) -> Source:
    """The rule with each question as an `__asked` atom. The questions are added to `found`."""
    text, masked = rule.text, mask_strings(rule.text)
    statement = Statement(*rule)
    for match in reversed([m for m in _QUESTION.finditer(masked) if m[1] in asked]):
        if ":" not in _QUESTION.sub(" ", masked[: match.start()]):
            raise statement.error(
                f"a rule may ask `{match[1]}`, but cannot conclude anything in it."
            )
        start, end = match.end(), _literal_end(masked, match.end())
        try:
            found[match[1], _goal(text[start:end], constants)] = statement
        except NegologError as error:
            raise statement.error(error.problem, start) from None
        breaks = "\n" * match[0].count("\n")
        question = f"__asked({match[1]},{breaks}{text[start:end]})"
        text = text[: match.start()] + question + text[end:]
    return rule._replace(text=text)


def _literal_end(masked: str, start: int) -> int:
    predicate = _PREDICATE.match(masked, start)
    assert predicate
    depth = 0
    for at in range(predicate.end(), len(masked)):
        depth += (masked[at] == "(") - (masked[at] == ")")
        if depth <= 0:
            return at + 1 if at > predicate.end() else predicate.end(2)
    return len(masked) - 1


def _goal(text: str, constants: set[str]) -> Any:
    """What to ask for a literal: itself if it is plainly ground, or else its whole predicate."""
    masked = mask_strings(text)
    if ";" in masked:
        raise NegologError("a question to another module cannot hold a pool. Ask for each part.")
    if constants.isdisjoint(re.findall(NAME, masked)):
        try:
            return literal_term(terms.literal(text))
        except NegologError:
            pass
    name, arity = terms.signature(re.sub(r"\s", "", masked))
    goal = Compound(name, *(Var(str(n)) for n in range(arity))) if arity else name
    return Compound("-", goal) if text[0] == "-" else goal
