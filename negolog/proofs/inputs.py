"""The outside facts that a proof leaves open: inputs that were not given, and what is heard."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.inputs.inputs import as_term
from negolog.inputs.values import typed
from negolog.language import Function, Literal, complement, is_ground, signature
from negolog.language.exact import as_decimal
from negolog.language.formulas import (
    Condition,
    all_of,
    any_of,
    both,
    compared,
    negated,
    rational,
    truncated,
)
from negolog.policy.evaluation import Fact
from negolog.policy.facts import fact_of
from negolog.policy.values import DATE, NUMBERS, equal, value_of
from negolog.proofs.unknowns import Key, Unknowns
from negolog.spec.forms import Input, InputTable
from negolog.spec.syntax import uses
from negolog.spec.vocabulary import DEALS, columns_of, concluded

_NUMERIC = ("integer", "decimal", "date")


class OpenInputs:
    """An agent's *open* inputs, as guarded facts. Each covers its domain, whatever its default."""

    def __init__(self, agent: Agent, unknowns: Unknowns) -> None:
        self.agent, self.unknowns = agent, unknowns
        self.facts: list[Fact] = []
        self.open: dict[str, Input] = {}
        self.domains: dict[str, Condition] = {}
        """The condition that each open input is of its declared type, and within its range."""
        unset = (own for name, own in agent.inputs.declared.items() if name not in agent.given)
        for declared in sorted(unset, key=lambda own: not isinstance(own, InputTable)):
            is_known = ("input", declared.name) in unknowns.cases
            if isinstance(declared, InputTable) or (declared.kind == "text" and not is_known):
                kind = "table" if isinstance(declared, InputTable) else "text"
                raise agent.spec.vocabulary.inputs[declared.name].error(
                    f"a proof needs the {kind} `{declared.name}`. Give it with `with_inputs`, or "
                    "`--input`."
                )
            if declared.name in agent.shaping_inputs:
                raise agent.spec.vocabulary.inputs[declared.name].error(
                    f"a proof needs `{declared.name}`, since it decides what a deal is about. "
                    "Give it with `with_inputs`, or `--input`."
                )
            self.open[declared.name] = declared
            self.domains[declared.name] = self._opened(declared)
        heard = {member: unknowns.flag("heard", member) for member in self._only_heard()}
        self.facts += (fact_of(member, on) for member, on in heard.items())
        clashes = (both(on, heard.get(complement(member), False)) for member, on in heard.items())
        self.domain = all_of([*self.domains.values(), negated(any_of(clashes))])

    def values(self, found: Mapping[Key, Any]) -> dict[str, Any]:
        """The open inputs in a model, as `with_inputs` takes them."""
        values = {}
        for name, declared in self.open.items():
            value = found["approval" if declared.kind == "approval" else "input", name]
            if type(value) in NUMBERS and declared.kind == "date":
                value = date.fromordinal(int(value))
            elif type(value) in NUMBERS:
                is_whole = declared.kind != "decimal" and value.denominator == 1
                value = int(value) if is_whole else as_decimal(value)
            values[name] = str(value) if isinstance(value, Function) else value
        return values

    def _opened(self, declared: Input) -> Condition:
        """Add the facts for an input, and return the condition that its value is allowed."""
        name, key, unknowns = declared.name, ("input", declared.name), self.unknowns
        if declared.kind in ("boolean", "approval"):
            on = unknowns.flag("approval" if declared.kind == "approval" else "input", name)
            self.facts += [fact_of(name, on), fact_of(f"-{name}", negated(on))]
            return True
        (column,) = columns_of(declared, self.agent.spec)
        listed = column.values if declared.kind == "one of" else None
        if declared.kind == "in":
            listed = self.agent.given[str(declared.values[0])].index(0)
        ends = tuple(map(rational, column.values or _all_days(column))) if listed is None else ()
        if listed is not None or column.kind not in _NUMERIC:
            cases = unknowns.choice(key, listed or ())
        else:
            cases = unknowns.number(key, None if column.kind == "decimal" else 1, ends)
        fitting = []
        for given, on in cases:
            value, fits = self._as_value(column, given, listed, ends)
            if fits is not False:
                self.facts.append((f"{name}/1", (value,), on))
                fitting.append(both(on, fits))
        return any_of(fitting)

    def _as_value(self, column: Input, given: Any, listed: Any, ends: Any) -> tuple[Any, Condition]:
        """One case of an unknown as rules see it, and the condition that it suits a declaration."""
        if type(given) in NUMBERS and column.kind in _NUMERIC and listed is None:
            within = (
                [compared("<=", ends[0], given), compared("<=", given, ends[1])] if ends else []
            )
            is_whole = column.kind == "decimal" or equal(truncated(given), given)
            return (DATE, given) if column.kind == "date" else given, all_of([is_whole, *within])
        if type(given) is not int and type(given) in NUMBERS:  # Another policy has it as a number.
            return given, any_of(equal(given, value_of(one)) for one in listed or ())
        try:
            term = typed(column, str(given) if isinstance(given, Function) else given)
        except NegologError:
            return None, False
        value = value_of(as_term(term, (column.name, 1, 0), self.agent.spec.vocabulary))
        return value, listed is None or term in listed

    def _only_heard(self) -> Iterator[Literal]:
        """The literals that rules use and nothing declares, which can only come from `heard`."""
        words = self.agent.spec.vocabulary
        settled = (words.known | concluded(words.hard)) - words.announced | words.given | DEALS
        questions = concluded(self.agent.spec.section("hypotheses"))
        for statement in (*words.knowledge, *words.hard):
            for atom, role in uses(statement.tree):
                if role != "concludes" and signature(atom) not in settled | questions:
                    if not is_ground(atom):
                        raise NegologError(
                            f"a proof cannot cover all that may be heard as `{atom}`. Declare "
                            f"`{atom.name}` under `inputs`, or state its facts.",
                            statement.path,
                            statement.line,
                        )
                    yield str(atom)


def _all_days(column: Input) -> tuple[date, ...]:
    return (date.min, date.max) if column.kind == "date" else ()
