"""An agent's inputs, issues and commitments, as conversations and desks keep them.

Inputs cross this boundary as JSON, in the form that `Agent.with_inputs` takes.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.language import Function, is_ground, unquoted
from negolog.lines import LineName
from negolog.logic.proposal import Proposal
from negolog.offers import Issue, Value
from negolog.policy.own_inputs import misread_inputs
from negolog.policy.rows import rows_read as fetched_rows
from negolog.protocols.bargaining import prepare
from negolog.protocols.bargaining.preparation import Preparation
from negolog.spec.forms import Input, InputTable
from negolog.spec.syntax import uses

__all__ = ["Issue", "Value"]

TABLE, APPROVAL = "table", "approval"
NOT_SINGLE = (TABLE, APPROVAL)
"""The types of the inputs that are not one value of a conversation's."""
_AGENTS_CACHED, _SMALL_TABLE = 256, 100

Types = dict[str, dict[str, str | None]]
"""The type of each of some "inputs" and of some "issues". It is None where it was not recorded."""


class Share(NamedTuple):
    """What commitments see of one deal or hold: its terms and its own single inputs, as JSON."""

    terms: Mapping[str, Any]
    inputs: Mapping[str, Any]
    types: Types


class OtherDeals(NamedTuple):
    """By partner: an agent's deals with others, and its offers to them that hold their share."""

    agreed: Mapping[str, Share]
    held: Mapping[str, Share]


# Inputs.


def input_types(agent: Agent) -> dict[str, str]:
    """The type of each declared input. One that takes some names only is still "text"."""

    def type_of(declared: Input | InputTable) -> str:
        if isinstance(declared, InputTable):
            return TABLE
        return "text" if declared.kind in ("one of", "in") else declared.kind

    return {name: type_of(declared) for name, declared in agent.inputs.declared.items()}


def given_inputs(agent: Agent, only: Collection[str] | None = None) -> dict[str, Any]:
    """The single inputs that an agent was given or, with `only`, those inputs of any type."""
    return agent.inputs.as_json(tables=only is not None, only=only)


def input_values(agent: Agent) -> dict[str, Any]:
    """The value that each single input has now, given or by default. Approvals are left out."""
    values, types = agent.inputs.values, input_types(agent)
    names = (name for name in values if types[name] not in NOT_SINGLE)
    return {n: values[n] if isinstance(values[n], int) else unquoted(values[n]) for n in names}


def input_choices(agent: Agent, name: str) -> list[str]:
    """The values that a single input may take, if they can be listed."""
    declared = agent.inputs.declared[name]
    assert isinstance(declared, Input)
    if declared.kind == "in":
        table = agent.given.get(str(declared.values[0]))
        return [unquoted(value) for value in table.index(0)] if table else []
    if declared.kind == "boolean":
        return ["False", "True"]
    return [unquoted(value) for value in declared.values] if declared.kind == "one of" else []


def require_tables(agent: Agent) -> None:
    """Refuse an agent that lacks a table."""
    types = input_types(agent)
    for name in (name for name in agent.inputs.lacking if types[name] == TABLE):
        raise agent.spec.vocabulary.inputs[name].error(
            f"{agent.name} needs the table `{name}`. Give it with `--input {name}=FILE`."
        )


def approvals(agent: Agent) -> frozenset[str]:
    """The approvals that an agent has not been given."""
    return agent.inputs.approvals


def with_tables_only(agent: Agent) -> Agent:
    """A copy that has forgotten its single inputs, which a new table might not have a row for."""
    types = input_types(agent)
    return replace(agent, given={n: v for n, v in agent.given.items() if types[n] == TABLE})


def with_inputs(agent: Agent, inputs: Mapping[str, Any]) -> Agent:
    """`agent.with_inputs`, giving the same copy for the same inputs, with all that it has built."""
    return _with_inputs(agent, json.dumps(inputs, sort_keys=True)) if inputs else agent


@lru_cache(_AGENTS_CACHED)
def _with_inputs(agent: Agent, inputs: str) -> Agent:
    return agent.with_inputs(**json.loads(inputs))


forget_copies = _with_inputs.cache_clear


def input_digest(agent: Agent, name: str) -> str | None:
    """A hash of the value or the rows that an input was given, or None if it was given none."""
    if name not in agent.given:
        return None
    text = json.dumps(given_inputs(agent, [name])[name], sort_keys=True)  # Columns may be moved.
    return hashlib.sha256(text.encode()).hexdigest()


def table_files(agent: Agent) -> dict[str, str]:
    """The path of each table that was read from a file."""
    return {name: table.path for name, table in agent.given.items() if getattr(table, "path", None)}


def rows_read(agent: Agent, offer: Proposal, claims: Collection[str]) -> dict[str, Any]:
    """By table, the rows on which a verdict may rest, as a deal's record keeps them.

    These are all the rows of a small table. Of a large one they are those that the rules fetched.
    """
    gate, found = agent.terms.gate if offer.terms else agent.gate(None), {}
    heard = offer.goals | gate.facts.admitted(frozenset(claims))
    fetched = fetched_rows(gate, offer.terms, heard)
    for name, declared in agent.inputs.declared.items():
        if isinstance(declared, InputTable) and name in agent.given:
            rows = agent.given[name].rows
            rows = rows if len(rows) <= _SMALL_TABLE else fetched[name]
            columns = [column.name for column in declared.columns]
            cells = ([v if isinstance(v, int) else unquoted(v) for v in row] for row in rows)
            found[name] = [dict(zip(columns, row, strict=True)) for row in cells]
    return found


# Issues.


def issues_with(agent: Agent, partner: str, terms: Iterable[str] = ()) -> Mapping[str, Issue]:
    """The issues with a partner, whatever the inputs. There are none in a deal on goals.

    An order's lines are there under their declared name and, if the `terms` have them, one by one.
    """
    facing = agent.towards(partner) if partner in agent.spec.partners else agent
    if not facing.has_issues:
        return {}
    profile = facing.declared_profile
    lines = (line for name in terms if (line := profile.line(str(name))))
    return {**(profile.declared or profile.named), **{line.name: line for line in lines}}


def declared_names(terms: Iterable[str]) -> list[str]:
    """The names under `issues` of some terms, in which all of an order's lines have one."""
    return list(dict.fromkeys(n.path[0] if isinstance(n, LineName) else n for n in terms))


def types_with(agent: Agent, partner: str) -> Types:
    """The types of all the inputs, and of all the issues with a partner."""
    issues = issues_with(agent, partner).items()
    return {
        "inputs": dict(input_types(agent)),
        "issues": {n: issue.kind if issue.curve else "choice" for n, issue in issues},
    }


def can_express(issue: Issue, value: Value) -> bool:
    """Whether a value is of an issue's type. It may be out of range, or no longer listed."""
    if not issue.curve:
        return isinstance(value, str | int)
    number = issue.number(value)
    return number is not None and (issue.kind != "integer" or isinstance(number, int))


def can_score(issue: Issue, value: Value) -> bool:
    """Whether a value has a worth. A number has one even if it is out of range."""
    if issue.curve:
        return (type(value) in (int, Decimal) and issue.kind != "date") or issue.number(
            value
        ) is not None
    return issue.holds(issue.normalised(value))


def with_defaults(agent: Agent, terms: Mapping[str, Value]) -> dict[str, Value]:
    """An offer's terms, in today's types, with the default of each issue that it leaves out."""
    if not agent.has_issues:
        return {}
    return agent.terms.normalised({**agent.terms.profile.defaults, **terms})


def goals(agent: Agent) -> list[str]:
    """The goals that a partner may ask for."""
    return sorted(agent.knowledge.declared.goals) if agent.spec.section("goal") else []


# Commitments.


def counted_names(agent: Agent) -> set[str] | None:
    """The issues and inputs of other deals that rules read, or None if they may read any."""
    atoms = (atom for rule in agent.spec.vocabulary.hard for atom, _ in uses(rule.tree))
    names = [a.arguments[1] for a in atoms if a.name == "deal" and len(a.arguments) == 3]
    if not all(isinstance(name, Function) or is_ground(name) for name in names):
        return None
    return {name.name if isinstance(name, Function) else unquoted(name) for name in names}


def refuse_misread(agent: Agent, own: Collection[str]) -> None:
    """Refuse a total over deals that would count them all with a conversation's `own` inputs."""
    names = set(own)
    if names and (key := (misread_inputs, frozenset(names))) not in agent.spec.memo:
        for error in misread_inputs(agent.spec, names):
            raise error
        agent.spec.memo[key] = None


def counting(base: Agent, partner: str, others: OtherDeals | None) -> Preparation:
    """The agent's terms with one partner, under commitments that count the other deals and holds.

    This is the one place where other deals reach the policy. Each `Share` has its deal's own
    `inputs`, and everything in it that the commitments read fits the spec. What no rule reads is
    left out, since every verdict takes in all the rest.
    """
    if not (others and (shares := {**others.held, **others.agreed})):
        return prepare(base.towards(partner))
    base = base.committed_to(shares)
    preparation = prepare(base.towards(partner))
    general, needed = issues_with(base, ""), set(base.spec.vocabulary.inputs_of_deals)
    read = preparation.terms.gate.rulebook.read_issues
    unread = set(declared_names(preparation.terms.issues)) - read
    issues, deals = {}, {}
    for name in sorted(shares):
        issues[name] = issues_with(base, name) if name in base.spec.partners else general
        for lacking in needed - shares[name].inputs.keys():
            raise NegologError(
                f"commitments read `{lacking}` of every deal, and the one with {name} has none."
            )
        terms = {n: value for n, value in shares[name].terms.items() if n not in unread}
        deals[name] = {n: shares[name].inputs[n] for n in needed} | terms
    agreed, held = ({name: deals[name] for name in group} for group in others)
    return replace(preparation, terms=preparation.terms.across(partner, issues).given(agreed, held))
