"""An agent's plan library, read from its planning sections, and Prolog queries on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from negolog.engines import prolog
from negolog.engines.prolog import Compound
from negolog.errors import LimitError, NegologError, excerpt, suggestion
from negolog.limits import Limits
from negolog.plans.syntax import Clause, signature, spell
from negolog.spec import Spec, Statement
from negolog.spec.forms import Batch

_SECTIONS = ("beliefs", "acquaintances", "aims", "plans", "conflicts", "restructuring")
_SOCIAL = {("intends", 2), ("wants", 2), ("believes", 2)}
_FAULTS = {
    "no_plan": "this aim has no plan, since no template applies to `{}`. Add one under `plans`, "
    "or add the beliefs that its `if` asks for.",
    "cycle": "the plans are cyclic: achieving `{}` leads to that same goal again, here. "
    "Remove it from the body.",
    "cyclic_order": "the order under `where` is cyclic. Remove one `before`.",
    "too_deep": "plans nest more than {} deep here. Look for a recursion that never ends.",
    "no_value": "`{}` has a variable with no value. Give it one in the goal, or under `if`.",
    "unbound": "a variable is compared or calculated with before it has a value. Conditions are "
    "read from left to right, so put the one that gives its value first.",
    "not_a_number": "`{}` is used as a number, and is none. Fetch a number with a variable, as in "
    "`market(M), M > 100`.",
    "no_result": "this divides by zero, or gives a number past 1e15. Add a condition against it.",
}


@dataclass(frozen=True)
class Library:
    """An agent's beliefs, aims, templates and axioms. Clauses cite `statements` by index."""

    statements: tuple[Statement, ...]
    limits: Limits
    beliefs: tuple[Compound, ...] = ()
    aims: tuple[Compound, ...] = ()
    templates: tuple[Compound, ...] = ()
    axioms: tuple[Compound, ...] = ()

    def extended(self, clauses: list[Compound]) -> "Library":
        """A copy with more clauses. A new fact replaces its opposite."""

        def named(*names: str) -> tuple[Compound, ...]:
            return tuple(clause for clause in clauses if clause.name in names)

        outdated = {_opposite(fact) for fact in named("fact")}
        kept = (b for b in self.beliefs if b.name == "rule" or b not in outdated)
        return replace(
            self,
            beliefs=(*kept, *named("fact", "rule")),
            aims=self.aims + named("-"),
            templates=self.templates + named("template"),
            axioms=self.axioms + named("axiom"),
        )

    def ask(self, module: str, predicate: str, *arguments: Any) -> tuple[Any, ...]:
        """The answer to a query. A fault that it finds is reported at its statement."""
        try:
            answer = prolog.library(module).first(predicate, *arguments, limits=self.limits)
        except prolog.PrologError as error:
            match error.term:
                case Compound("plan_error", (place, fault)):
                    name, _ = signature(fault)
                    terms = (excerpt(spell(term)) for term in getattr(fault, "args", ()))
                    failure = self.statements[place].error(_FAULTS[name].format(*terms))
                    if name == "too_deep":
                        raise LimitError(failure.problem, failure.path, failure.line) from None
                    raise failure from None
            raise
        assert answer is not None, f"{predicate} is deterministic"
        return answer


def read_libraries(spec: Spec, limits: Limits) -> list[Library]:
    """The library at the start, and after each batch under `restructuring`."""
    statements: list[Statement] = []
    batches: dict[int, list[tuple[Statement, Compound]]] = {0: []}
    for section in _SECTIONS:
        for statement in spec.section(section):
            batch, tree = (
                statement.tree if isinstance(statement.tree, Batch) else (0, statement.tree)
            )
            with _blaming(statement):
                clause = Clause(len(statements)).of(tree)
                if section == "acquaintances" and not is_social(clause):
                    raise NegologError(
                        "write `intends(Agent, Intention).`, `wants(Agent, Goal).` or "
                        "`believes(Agent, Literal).` here."
                    )
            batches.setdefault(batch, []).append((statement, clause))
            statements.append(statement)
    for section in ("plans", "conflicts", "restructuring"):
        if spec.section(section) and not spec.section("aims"):
            problem = f"`{section}` has no use without an aim. Add `declare aims:`, with a goal."
            raise spec.section(section)[0].error(problem, missing="")
    libraries = [Library(tuple(statements), limits)]
    for batch in sorted(batches):
        _check_facts(batches[batch])
        libraries.append(libraries[-1].extended([clause for _, clause in batches[batch]]))
    _check_goals(libraries[-1])
    return libraries[1:]


@contextmanager
def _blaming(statement: Statement) -> Iterator[None]:
    try:
        yield
    except NegologError as error:
        raise statement.error(error.problem) from None


def is_social(belief: Compound) -> bool:
    """Whether a belief is part of the social description."""
    return signature(belief.args[belief.name == "rule"]) in _SOCIAL


def _opposite(fact: Compound) -> Compound:
    (literal,) = fact.args
    denied = signature(literal) == ("-", 1)
    return Compound("fact", literal.args[0] if denied else Compound("-", literal))


def _check_facts(batch: list[tuple[Statement, Compound]]) -> None:
    seen: dict[Compound, Statement] = {}
    for statement, clause in batch:
        if clause.name == "fact":
            if other := seen.get(_opposite(clause)):
                raise statement.error(f"this contradicts line {other.line}. Remove one of the two.")
            seen[clause] = statement


def _check_goals(library: Library) -> None:
    """Refuse a goal that no template could ever match: a misspelling must not prune a plan."""
    known = {signature(template.args[1]) for template in library.templates}
    goals: list[tuple[int, Any]] = [(aim.args[0], aim.args[1]) for aim in library.aims]
    for place, _, _, body, *_ in (template.args for template in library.templates):
        goals += [(place, goal) for goal in body.args[0] if body.name == "subgoals"]
    for place, goal in goals:
        if (form := signature(goal)) not in known:
            hint = suggestion(_pattern(*form), (_pattern(*header) for header in known))
            raise library.statements[place].error(
                f"the goal `{excerpt(spell(goal))}` has no plan.{hint} Add a template under "
                f"`plans`; for a fact to offer, `{excerpt(_pattern(*form))}.` is enough.",
                missing=form[0],
            )


def _pattern(name: str, arity: int) -> str:
    return f"{name}({', '.join('_' * arity)})" if arity else name
