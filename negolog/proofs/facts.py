"""The facts that an agent's rules may see in a proof, each with the condition for it to hold."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from negolog.agent import Agent
from negolog.engines.smt import Expression, all_of, any_of
from negolog.errors import NegologError
from negolog.logic.inputs.tables import Rows
from negolog.proofs.unknowns import Key, Unknowns
from negolog.spec.forms import Input, InputTable
from negolog.spec.syntax import uses
from negolog.spec.vocabulary import DEALS, columns_of, concluded
from negolog.terms import Function, Literal, complement, is_ground, signature
from negolog.terms.exact import Number, as_decimal, number_of

FIRST_SLOT = 1_000_000
"""Open inputs are numbered from here, after any issue."""
_DAYS = date(1900, 1, 1), date(2199, 12, 31)


class OpenInputs:
    """An agent's inputs, with a Z3 variable for each *open* one: an input that was not given.

    An open input ranges over its whole domain, whatever its default.
    """

    def __init__(self, agent: Agent, unknowns: Unknowns, fixed: Mapping[str, Any]) -> None:
        """`fixed` holds inputs given to the other agent in a `diff`, which count here too."""
        self.agent, self.unknowns = agent, unknowns
        self.sure: set[Literal] = set()
        self.possible: dict[Literal, Expression] = {}
        self.numbers: dict[int, Expression] = {}
        self.slots: dict[int, Key] = {}
        self.domain: list[Expression] = []
        """The conditions that keep the open inputs within their declared types and ranges."""
        self.given = {n: v for n, v in fixed.items() if n in agent.inputs.declared} | dict(
            agent.given
        )
        self.inputs = inputs = replace(agent.inputs, given=self.given)
        self.open: dict[str, Input] = {}
        self.domains: dict[str, Expression] = {}
        for name, declared in inputs.declared.items():
            if name not in self.given:
                if isinstance(declared, InputTable) or declared.kind == "text":
                    kind = "table" if isinstance(declared, InputTable) else "text"
                    problem = (
                        f"a proof needs the {kind} `{name}`. "
                        "Give it with `with_inputs`, or `--input`."
                    )
                    raise agent.spec.vocabulary.inputs[name].error(problem)
                self.open[name] = declared
        self._options: dict[str, list[Any]] = {}
        for name, declared in self.open.items():
            known = len(self.domain)
            self._open(name, declared)
            self.domains[name] = all_of(self.domain[known:])
        words = agent.spec.vocabulary
        rules = [*words.knowledge, *words.hard, *words.properties]
        scalars = [name for name, value in self.given.items() if not isinstance(value, Rows)]
        self.sure |= set(
            map(str, inputs.facts(rules, scalars, defaults=False, among=self._options))
        )
        for member in self._only_heard():
            self.possible[member] = unknowns.flag("heard", member)
        for member in self.possible.keys() & map(complement, self.possible):
            self.domain.append(
                ("not", ("and", self.possible[member], self.possible[complement(member)]))
            )

    def values(self, found: Mapping[Key, Any]) -> dict[str, Any]:
        """The open inputs in a model, as `with_inputs` takes them."""
        values = {}
        for name, declared in self.open.items():
            if (
                value := found.get(("approval" if declared.kind == "approval" else "input", name))
            ) is None:
                continue
            if declared.kind == "date":
                value = date.fromordinal(value)
            elif declared.kind == "decimal":
                value = as_decimal(value)
            values[name] = str(value) if isinstance(value, Function) else value
        return values

    def _open(self, name: str, declared: Input) -> None:
        key, unknowns = ("input", name), self.unknowns
        if declared.kind in ("boolean", "approval"):
            flag = unknowns.flag("approval" if declared.kind == "approval" else "input", name)
            self.possible |= {name: flag, f"-{name}": ("not", flag)}
        elif declared.kind in ("one of", "in"):
            table = self.given.get(str(declared.values[0])) if declared.kind == "in" else None
            if declared.kind == "in" and table is None:
                return  # Its table is missing, which is the error.
            chosen = unknowns.choice(key, table.index(0) if table else declared.values)
            chosen = {value: on for value, on in chosen.items() if on is not False}
            self.possible |= {str(self.inputs.fact(name, (v,))): on for v, on in chosen.items()}
            self.domain.append(any_of(chosen.values()))
            self._options[name] = list(chosen)
        else:
            (column,), slot = columns_of(declared, self.agent.spec), FIRST_SLOT + len(self.numbers)
            number, fits = unknowns.number(key, None if column.kind == "decimal" else 1)
            self.numbers[slot], self.slots[slot] = number, key
            self.sure.add(
                f"{name}(__day(__v({slot})))" if column.kind == "date" else f"{name}(__v({slot}))"
            )
            ends = column.values or _DAYS * (column.kind == "date")
            self.domain += [
                fits,
                ("<=", _amount(ends[0]), number, _amount(ends[1])) if ends else True,
            ]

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


def _amount(end: Any) -> Number:
    return (
        end.toordinal()
        if isinstance(end, date)
        else number_of(end if isinstance(end, Decimal) else int(end))
    )
