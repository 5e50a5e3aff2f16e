"""The deal that a proof gives as its example or counterexample, in the spec's own terms."""

import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from negolog.agent import Agent
from negolog.errors import NegologError
from negolog.inputs.tables import Rows
from negolog.language import Literal, atom, predicate, unquoted
from negolog.language.exact import number_of
from negolog.lines import flattened, nested
from negolog.logic.abduction import Proposal
from negolog.logic.explanation import Reason
from negolog.policy.breaking import findings, reasons
from negolog.policy.facts import hearing
from negolog.policy.issues import value_text
from negolog.proofs.deals import OpenDeal, gate_with_properties
from negolog.proofs.unknowns import Key
from negolog.spec import Statement
from negolog.worded import Worded


@dataclass(frozen=True)
class Witness(Worded):
    """A deal that shows the answer to a proof's question, with the inputs that it needs."""

    topic: ClassVar[str] = "proofs"

    terms: Mapping[str, Any]
    goals: frozenset[Literal]
    conditions: frozenset[Literal]
    """The partner's claims."""
    inputs: Mapping[str, Any]
    """The value of every input that is not a table, approvals included."""
    heard: frozenset[Literal] = frozenset()
    """Further literals that the agent's owner would have to pass as `heard`."""
    partner: str | None = None
    """The partner, if the deal needs the agent's sections for it."""
    value: Any = None
    """For an extreme, the value that was asked for."""
    reasons: tuple[Reason, ...] = ()
    """The property or the rules that the deal breaks, with the values that break them."""
    command: str = ""
    """The `negolog explain` command that shows the agent's verdict on the deal."""
    subject: str = field(default="", repr=False)

    @property
    def offer(self) -> Proposal:
        """The deal as a proposal."""
        return Proposal(self.goals, (), self.conditions, self.terms)

    def facing(self, agent: Agent) -> Agent:
        """A copy of an agent that is given this deal's inputs, except those that it already has."""
        wanted = agent.inputs.declared.keys() - agent.given.keys()
        agent = agent.with_inputs(**{n: v for n, v in self.inputs.items() if n in wanted})
        if self.heard and not self.terms:
            return agent.updated("pr", add=sorted(self.heard))
        return agent

    def is_signed_by(self, agent: Agent) -> bool:
        """Whether an agent's gate passes the deal. Inputs that the agent refuses mean False."""
        try:
            facing = self.facing(agent)
            heard = self._usable(facing)
        except NegologError as error:
            if type(error) is not NegologError:
                raise
            return False
        if self.terms and not self.goals:
            return facing.terms.allows(self.terms, heard | facing.facts.admitted(self.conditions))
        return facing.acceptable(self.offer, heard=heard)

    def refused_by(self, agent: Agent) -> "Witness":
        """A copy whose `reasons` are the rules for which an agent refuses the deal."""
        try:
            facing = self.facing(agent)
            why = facing.explain(self.offer, heard=self._usable(facing))
        except NegologError:
            return self
        return replace(
            self, reasons=tuple(r for r in why.reasons if r.role not in ("support", "no deal"))
        )

    def breaking(self, agent: Agent, rules: Collection[Statement]) -> "Witness":
        """A copy whose `reasons` show how it breaks some rules or properties."""
        facing = self.facing(agent)
        gate = gate_with_properties(facing, bool(self.terms))
        heard = self._usable(facing) | self.goals | gate.facts.admitted(self.conditions)
        found: list[Reason] = []
        for world in gate.facts.after(heard)[:1]:
            run, broken = findings(gate, self.terms, world)
            found = reasons(
                gate, run, (f for f in broken or () if f.clause.source.statement in rules)
            )
        return replace(self, reasons=tuple(found or [Reason.citing(next(iter(rules)), "rule")]))

    def _usable(self, agent: Agent) -> frozenset[Literal]:
        asked = {own.name for own in agent.spec.vocabulary.asked}
        return hearing(m for m in self.heard if self.terms and predicate(atom(m)) in asked)


def witness_of(
    deal: OpenDeal, found: Mapping[Key, Any], others: Sequence[OpenDeal] = ()
) -> Witness:
    """The deal that some values of the unknowns describe."""

    def true(kind: str) -> frozenset[Literal]:
        return frozenset(name for (own, name), value in found.items() if own == kind and value)

    terms = {
        name: issue.typed(number_of(found["issue", name])) if issue.curve else found["issue", name]
        for name, issue in deal.issues.items()
        if name not in true("absent")
    }
    inputs: dict[str, Any] = {}
    for one in (*others, deal):
        given = {n: v for n, v in one.agent.given.items() if not isinstance(v, Rows)}
        inputs |= {
            n: str(v) if hasattr(v, "arguments") else v for n, v in given.items()
        } | one.inputs.values(found)
    agent = deal.agent
    inputs = {name: inputs[name] for name in (*agent.inputs.declared, *inputs) if name in inputs}
    witness = Witness(
        nested(terms), true("goal"), true("claim"), inputs, true("heard"), agent.spec.partner
    )
    return replace(witness, command=_command(deal, witness))


def _command(deal: OpenDeal, witness: Witness) -> str:
    agent = deal.agent
    words = ["negolog", "explain", agent.spec.path]
    words += ["--agent", agent.name] if agent.spec.line > 1 else []
    words += ["--partner", witness.partner] if witness.partner else []
    for name in agent.inputs.declared:
        value = witness.inputs.get(name, agent.given.get(name))
        text = value.path or "FILE" if isinstance(value, Rows) else input_text(value)
        words += ["--input", f"{name}={text}"]
    words += (
        word
        for n, v in flattened(witness.terms).items()
        for word in ("--offer", f"{n}={value_text(v)}")
    )
    for flag, members in (
        ("goal", witness.goals),
        ("condition", witness.conditions),
        ("heard", witness.heard),
    ):
        words += (f"--{flag}={member}" for member in sorted(members))
    return shlex.join(words)


def input_text(value: Any) -> str:
    """An input's value, as `--input` takes it."""
    return str(value).lower() if isinstance(value, bool) else unquoted(value)
