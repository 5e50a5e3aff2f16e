"""A policy as one module for plain SWI-Prolog, so that an auditor can check a deal without negolog.

The module has the clauses that the evaluator runs, as data for `prolog/policy.pl`.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Any

from negolog.agent import Agent
from negolog.engines.prolog.conversion import String, write
from negolog.language import Function, Operation, Term, Variable, parse_literal, symbol
from negolog.language.exact import EXACT
from negolog.logic.modules import comment, prolog_atom, prolog_header, prolog_source
from negolog.policy.declarations import OFFER, PARTNER, Declarations
from negolog.policy.issues import term_of
from negolog.policy.normalising import is_total
from negolog.policy.program import (
    AMONG,
    Absent,
    Assign,
    Between,
    Clause,
    ForAll,
    Link,
    Match,
    Source,
    Step,
    Test,
    Total,
    atoms_read,
    traced,
)
from negolog.policy.strata import OFFER as LAST_STAGE
from negolog.policy.strata import Stratum
from negolog.policy.supports import knowledge_strata
from negolog.policy.values import value_of
from negolog.spec import Statement
from negolog.spec.outline import Outline

_EXPORTS = """\
%!  legal(+Offer, +Claims) is semidet.
%
%   True when the agent would sign Offer with a partner who has made Claims. Offer is a list such
%   as [price=143r2, seats=40, pay=net30], and Claims one such as [nonprofit, -student].

legal(Offer, Claims) :-
    \\+ broken(Offer, Claims, _).

%!  broken(+Offer, +Claims, ?Label) is nondet.
%
%   True when Offer breaks the rule Label, or that rule cannot be evaluated for it. A rule with no
%   name is line(N). The declarations are domain(Issue), limit(Issue), reservation and
%   unknown_issue. If the claims contradict what the agent knows, Label is `support`.

broken(Offer, Claims, Label) :-
    policy_broken({module}, Offer, Claims, Label).

:- dynamic issue/2, hypothesis/1, only_heard/1, given/1, rule/5.
"""

_SIGNS = {"=": "==", "!=": "\\==", "<=": "=<"}
_INFIX = {"+": "+", "-": "-", "*": "*", "//": "/", "/": "//", "**": "**", "***": "^"}
_PREFIX = {
    "/%": "/%",
    "\\": "\\\\",
    "&": "/\\",
    "?": "\\/",
    "^": "^^",
    "~": "\\",
    "|": "||",
    "-": "-",
}
_VARIABLE = re.compile("\0(.*?)\0")


def policy_module(agent: Agent, name: str) -> str:
    """The text of a module that exports `legal/2` and `broken/3`, for an agent with its inputs."""
    gate, spec = agent.terms.gate, agent.spec
    assert gate.bounds is not None
    declared, strata = gate.bounds.declarations, gate.rulebook.stages().strata
    knowledge = _knowledge(agent)
    _require_stratified([*knowledge, *strata])
    offered = gate.rulebook.outline.following({"deal"}) - {"deal"}
    last = [c for c in declared.checks if any(a.name in offered for a in atoms_read(c))]
    before = [one.clauses for one in strata if one.stage != LAST_STAGE]
    opening = [*before, *([c] for c in (*declared.opening, *declared.checks) if c not in last)]
    rules = [*(one.clauses for one in strata if one.stage == LAST_STAGE), *([c] for c in last)]
    hypotheses = agent.knowledge.hypotheses if spec.declares("knowledge") else ()
    facts = [*agent.inputs.facts(agent.inputs.declared), *declared.numbers]
    party = Function("Stranger") if gate.partner is None else symbol(gate.partner)
    return "\n".join(
        [
            prolog_header(name, "legal/2, broken/3", f"What {agent.name} may sign."),
            _EXPORTS.format(module=prolog_atom(name)),
            "% The issues, and what the partner may claim.\n",
            *_issues(declared),
            *(f"hypothesis({_term(parse_literal(member.lstrip('-')))})." for member in hypotheses),
            *(
                f"only_heard({_term(parse_literal(m))})."
                for m in sorted(spec.vocabulary.only_heard)
            ),
            *_part("knowledge", [one.clauses for one in knowledge]),
            *(_copying(issue) for issue, own in declared.places.items() if own[0] == "deal/2"),
            *_part("opening", opening),
            *_part("rules", rules),
            "\n% The inputs.\n",
            f"given({prolog_atom(PARTNER)}({_term(party)})).",
            *(f"given({_atom(fact)})." for fact in facts),
            "",
            prolog_source("policy"),
        ]
    )


def _knowledge(agent: Agent) -> list[Stratum]:
    """The strata of `pr`. No hard rule sees what `pa` concludes, unless `pr` depends on it."""
    spec = agent.ground_spec if agent.spec.section("evidence") else agent.spec
    if not spec.declares("knowledge"):
        return []
    read = {name.lstrip("-") for name in Outline(spec.rules.pr).used}
    for rule, shape in Outline(spec.rules.pa).shapes.items():
        if read & {name.lstrip("-") for name in shape.concludes}:
            raise _not_stratified(rule, "`pr` depends on this rule, which the agent may use or not")
    return knowledge_strata(spec, spec.rules.pr)


def _require_stratified(strata: Iterable[Stratum]) -> None:
    for one in strata:
        if not one.is_stratified and (statement := one.clauses[0].source.statement):
            problem = "this is a choice or a disjunction, or rests on its own denial or total"
            raise _not_stratified(statement, problem)


def _not_stratified(statement: Statement, problem: str) -> Exception:
    return statement.error(f"{problem}, so the policy has no Prolog module. Use --to asp.")


def _issues(declared: Declarations) -> Iterator[str]:
    for issue in declared.profile.issues:
        listed = _list(symbol(str(value)) for value in issue.table)
        yield f"issue({_term(issue.term)}, {'numbers' if issue.curve else listed})."


def _copying(issue: str) -> str:
    """The rule for an issue whose value the evaluator takes as a `deal` fact at once."""
    name = _term(term_of(issue))
    head, body = f"fact(deal({name}, V))", f"[fact({prolog_atom(OFFER)}({name}, V))]"
    return f"rule(opening, 0, domain({name}), {head}, {body})."


def _part(part: str, strata: Sequence[Sequence[Clause]]) -> Iterator[str]:
    quoted = None
    for number, clauses in enumerate(strata, 1):
        for clause in clauses:
            if (statement := clause.source.statement) and statement != quoted:
                yield "\n" + comment(f"Line {statement.line}: {' '.join(statement.text.split())}")
            quoted = statement
            yield _rule(part, number, clause)


def _rule(part: str, stratum: int, clause: Clause) -> str:
    head = "false"
    if clause.heads:
        atom = clause.heads[0].atom
        with_origin = f", {_atom(traced(atom, clause.origin))}" if clause.origin else ""
        head = f"fact({_atom(atom)}{with_origin})"
    body = ",\n      ".join(map(_step, clause.body))
    text = f"rule({part}, {stratum}, {_label(clause.source)}, {head},\n    [ {body} ])."
    uses = Counter(_VARIABLE.findall(text))

    def variable(found: re.Match[str]) -> str:
        if uses[name := found[1]] == 1 or name == "_":
            return "_"
        if re.fullmatch("[A-Z][A-Za-z0-9]*", name):
            return name
        return f"{'Total' if is_total(name) else 'Value'}_{list(uses).index(name)}"

    return _VARIABLE.sub(variable, text)


def _label(source: Source) -> str:
    if source.kind in ("domain", "limit"):
        return f"{source.kind}({_term(term_of(source.issue or ''))})"
    if source.kind != "rule" or source.statement is None:
        return "unknown_issue" if source.kind == "unknown" else source.kind
    label = source.statement.tree.label
    return prolog_atom(label) if label else f"line({source.statement.line})"


def _step(step: Step) -> str:
    match step:
        case Match(atom, is_lookup, span, origin):
            tests = f", [{', '.join(map(_link, span.links))}]" if span else ""
            return f"{'lookup' if is_lookup else 'fact'}({_atom(traced(atom, origin))}{tests})"
        case Absent(atom, twice):
            return _negated(f"fact({_atom(atom)})", 1 + twice)
        case Test(links, negations):
            texts = list(map(_link, links))
            return _negated(f"all([{', '.join(texts)}])" if texts[1:] else texts[0], negations)
        case Assign(pattern, value):
            return f"let({_term(pattern)}, {_term(value)})"
        case Between(variable, low, high):
            return f"between({_term(low)}, {_term(high)}, {_term(variable)})"
        case Total(function, items, variable):
            each = (f"item({_list(i.terms)}, {_steps(i.steps)}, {_list(i.origin)})" for i in items)
            listed = ",\n            ".join(each)
            arguments = prolog_atom(function[1:]), f"[ {listed} ]", _term(variable)
            return "total({})".format(",\n          ".join(arguments))
    assert isinstance(step, ForAll)
    return f"for_all({_steps(step.conditions)}, {_steps(step.consequences)})"


def _steps(steps: Iterable[Step]) -> str:
    return f"[{', '.join(map(_step, steps))}]"


def _negated(text: str, times: int) -> str:
    return "no(" * times + text + ")" * times


def _link(link: Link) -> str:
    left, sign, right = link
    if sign == AMONG and isinstance(right, Function):
        return f"member({_term(left)}, {_list(right.arguments)})"
    first = f"({_term(left)})" if isinstance(left, Function) else _term(left)  # It may be `table`.
    return f"{first} {_SIGNS.get(sign, sign)} {_term(right)}"


def _atom(atom: Function) -> str:
    return f"-({_term(atom.negated())})" if atom.negative else _term(atom)


def _list(terms: Iterable[Term]) -> str:
    return f"[{', '.join(map(_term, terms))}]"


def _term(term: Any) -> str:
    """A term in Prolog. Its variables stand between NULs, until their uses have been counted."""
    match term:
        case Variable(name):
            return f"\0{name}\0"
        case Operation(sign, (left, right)) if sign in _INFIX:
            return f"{_operand(left)} {_INFIX[sign]} {_operand(right)}"
        case Operation(sign, operands):
            return f"{prolog_atom(_PREFIX[sign])}({_list(operands)[1:-1]})"
        case Function(name, arguments, negative) if name != EXACT:
            inner = f"({_list(arguments)[1:-1]})" if arguments or not name else ""
            return prolog_atom("-" * negative + name) + inner
        case date():
            return f"'Date'({term.year}, {term.month}, {term.day})"
        case str():
            return write(String(term))
    return str(value_of(term)).replace("/", "r")


def _operand(term: Term) -> str:
    text = _term(term)
    return f"({text})" if isinstance(term, Operation) or text[0] == "-" else text
