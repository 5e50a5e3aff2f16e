"""The `deal` atoms of hard rules: what they can match, and what their values are compared with."""

from collections.abc import Iterable, Iterator, Mapping

from negolog.language import (
    Function,
    Operation,
    Predicate,
    Term,
    Variable,
    alternatives,
    signature,
    spell,
    variables,
)
from negolog.policy.issues import Issue
from negolog.policy.profile import Profile
from negolog.policy.reading import declared_issue
from negolog.spec import Spec, Statement
from negolog.spec.syntax import Comparison, Rule, parts, terms_of, uses

GOAL = "goal"
"""The issue under which hard rules see the goals of a deal: deal(Partner, goal, Goal)."""
ON_THE_TABLE = Predicate("__goal", 1)
"""The goals of a deal, for properties."""


def goal_issue(goals: Iterable[str]) -> Issue:
    """An agent's goals, as its hard rules see them."""
    return Issue(GOAL, "qualitative", table=dict.fromkeys(goals, 1.0))


def deal_atoms(rule: Rule) -> Iterator[Function]:
    """The atoms `deal(Issue, Value)` and `deal(Partner, Issue, Value)` of a rule."""
    return (atom for atom, _ in uses(rule) if atom.name == "deal" and len(atom.arguments) in (2, 3))


def sees_goals(spec: Spec, arity: int, alone: bool) -> bool:
    """Whether `deal` atoms of this arity match goals. `alone` means that the deal has no terms.

    They do if one of them names `goal`. Otherwise a variable for the issue reaches the goals only
    where these are all the deal has, and no rule takes the value for a number.
    """
    words = spec.vocabulary
    atoms = (
        atom
        for rule in words.hard
        for atom in deal_atoms(rule.tree)
        if len(atom.arguments) == arity
    )
    if any(Function(GOAL) in alternatives(atom.arguments[-2]) for atom in atoms):
        return True
    about_terms = arity == 2 and bool(spec.everywhere("issues"))
    return alone and not about_terms and not words.places.is_numeric(("deal", arity, arity - 1))


def is_open(term: Term) -> bool:
    """Whether only grounding can tell what a term is: a variable, a range or a calculation."""
    return isinstance(term, Variable | Operation)


def may_be(argument: Term, value: Term) -> bool:
    """Whether an argument, which may be a pool, can match a value, or be a line of that name."""
    return any(is_open(term) or _head(term) == value for term in alternatives(argument))


def _head(term: Term) -> Term:
    return Function(term.name) if isinstance(term, Function) and term.arguments else term


def units_of(statements: Iterable[Statement]) -> dict[Term, tuple[int, Statement]]:
    """The number of decimals in which rules count each issue that `decimals` names."""
    found: dict[Term, tuple[int, Statement]] = {}
    for statement in statements:
        if any(
            role == "concludes" and atom.name == "decimals" for atom, role in uses(statement.tree)
        ):
            match statement.tree.fact:
                case Function(_, (issue, int(places)), False) if abs(places) <= 9:
                    if found.setdefault(issue, (places, statement))[0] != places:
                        raise statement.error(
                            f"`{spell(issue)}` has other decimals already. Remove one."
                        )
                case _:
                    raise statement.error(
                        "write `decimals(ISSUE, N).` as a fact, with N from -9 to 9."
                    )
    return found


def issues_everywhere(spec: Spec, profile: Profile | None) -> Mapping[str | None, list[Issue]]:
    """The agent's issues and goals: the general ones under None, and the others by partner."""
    found = {}
    for partner, sections in ((None, spec.sections), *spec.partners.items(), *spec.absent.items()):
        issues = list(filter(None, map(declared_issue, sections.get("issues", ()))))
        goals = (s.tree for s in sections.get("goal", ()) if signature(s.tree) != ("prefer", 2))
        listed = [str(goal) for goal in goals]
        found[partner] = [*issues, goal_issue(listed)] if listed else issues
    declared = {issue.name for issue in found[None]}
    found[None] += [i for i in profile.issues if i.name not in declared] if profile else ()
    return found


def occurrences(rule: Rule, variable: Term) -> int:
    """How often a variable occurs in a rule."""
    return variables(*terms_of(*rule.head, *rule.body)).count(variable)  # type: ignore[arg-type]


def tests(rule: Rule, variable: Term) -> Iterator[tuple[str, Term]]:
    """The terms with which a rule compares a bare variable, each with the comparison operator."""
    for part in parts(*rule.head, *rule.body) if isinstance(variable, Variable) else ():
        for left, sign, right in part.links() if isinstance(part, Comparison) else ():
            for one, other in ((left, right), (right, left)):
                if one == variable != Variable("_"):
                    yield from ((sign, term) for term in alternatives(other))
