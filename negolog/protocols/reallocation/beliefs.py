"""Each agent's beliefs, as an ABA framework in Prolog: the Python side of `reallocation.pl`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from negolog.dialogue import Move
from negolog.engines import prolog
from negolog.engines.prolog import OUT, Compound, Database, PrologError, String, Var
from negolog.errors import NegologError, SpecError, StrategyError, excerpt, suggestion
from negolog.files import PathLike, read_text, resource
from negolog.language import Function
from negolog.limits import Limits
from negolog.logic.resources import Resource, Resources, sentence, sentence_parts
from negolog.protocols.reallocation.rules import Message

POLICIES = ("simple", "reasons")

Reaction = tuple[list[str], Move | None]
"""The names of the rules that were applied, and the move that they gave, if any."""


class CommunicationPolicy:
    """Communication rules, by name or from a file, for agents with the given names."""

    def __init__(self, policy: PathLike, names: Sequence[str], limits: Limits) -> None:
        path = _policy_file(policy)
        self.name = str(policy) if policy in POLICIES else path.name
        self.path, self.names = str(path), names
        sources = [
            Compound("-", str(file), String(read_text(file, limits)))
            for file in (path, resource("prolog", "reallocation_agent.pl"))
        ]
        self.module = Database()
        with _faults_as(SpecError):
            engine = prolog.library("reallocation")
            engine.holds("system_open", self.module.name, sources, list(names), limits=limits)


class AgentBeliefs:
    """One agent's beliefs. `announced` names needs that others know of from the start."""

    def __init__(
        self,
        name: str,
        own: Resources,
        announced: Iterable[Resource],
        policy: CommunicationPolicy,
        limits: Limits,
    ) -> None:
        self.name, self._policy, self._limits = name, policy, limits
        self._module = Database()
        steps = len(own.plans) if own.gives_up else 0
        facts = [Compound("this_agent", name), Compound("current_plan", 0)]
        facts += [Compound("has", name, held) for held in own.has]
        facts += [Compound("plan_uses", n, r) for n, plan in enumerate(own.plans) for r in plan]
        facts += [Compound("next_plan", number, number + 1) for number in range(steps)]
        facts += [Compound("announced", needed) for needed in announced]
        self._call("agent_open", policy.module.name, [*facts, *map(_term, own.knows)])

    def react(self, move: Move) -> Reaction:
        """Take in a move, and perhaps reply."""
        content = [move.content.resource]
        if move.act in ("request", "refuse"):
            content.append(list(map(_term, move.content.reasons)))
        told = Compound("tell", move.sender, self.name, Compound(move.act, *content))
        if (answer := self._call("agent_reacts", told, OUT, OUT)) is None:
            reasons = ", ".join(map(str, move.content.reasons))
            raise StrategyError(
                f"no rule lets {self.name} take in {move.sender}'s `{move.act}` of "
                f"{move.content.resource}, with the reasons [{reasons}]. Add one that does.",
                self._policy.path,
            )
        return self._reaction(*answer)

    def act(self) -> Reaction:
        """Apply the rules that need no incoming move, until one gives a move."""
        answer = self._call("agent_acts", OUT, OUT)
        assert answer
        return self._reaction(*answer)

    def instances(self, predicate: str, arity: int) -> list[tuple[Any, ...]]:
        """The arguments of each instance of a sentence that has an admissible support."""
        sentence = Compound(predicate, *(Var(f"X{n}") for n in range(arity)))
        answer = self._call("agent_believes", sentence, OUT)
        assert answer
        return [instance.args for instance in answer[0]]

    def _call(self, predicate: str, *arguments: Any) -> tuple[Any, ...] | None:
        with _faults_as(StrategyError):
            engine = prolog.library("reallocation")
            return engine.first(predicate, self._module.name, *arguments, limits=self._limits)

    def _reaction(self, rules: list[str | int], said: Any) -> Reaction:
        """Prolog's answer, with its `tell` or `tell_all` term as a move."""
        match said:
            case "none":
                move = None
            case Compound("tell_all", (str(sender), Compound(act, (str(item),)))):
                others = tuple(name for name in self._policy.names if name != sender)
                move = Move(sender, others, act, Message(item))
            case Compound("tell", (str(sender), str(to), Compound(act, (str(item),)))):
                move = Move(sender, (to,), act, Message(item))
            case Compound("tell", (str(sender), str(to), Compound(act, (str(item), list(why))))):
                move = Move(sender, (to,), act, Message(item, tuple(map(self._claim, why))))
            case _:
                raise StrategyError(
                    f"rule {rules[-1]} must give agents, a resource and a list of reasons.",
                    self._policy.path,
                )
        return list(map(str, rules)), move

    def _claim(self, reason: Any, assumed: bool = False) -> Function:
        match reason:
            case Compound("asm", (inner,)) if not assumed:
                return self._claim(inner, assumed=True)
            case Compound(name, arguments) if all(isinstance(part, str) for part in arguments):
                return sentence(name, arguments, assumed)
            case str(name):
                return sentence(name, (), assumed)
        problem = "the arguments of a reason are atoms, as in `has(Y, R)` or `asm(urgent(X))`."
        raise StrategyError(problem, self._policy.path)


def _term(reason: Function) -> Compound | str:
    predicate, names, assumed = sentence_parts(reason)
    term = Compound(predicate, *names) if names else predicate
    return Compound("asm", term) if assumed else term


def _policy_file(policy: PathLike) -> Path:
    if policy in POLICIES:
        return resource("prolog", f"policy_{policy}.pl")
    if isinstance(policy, os.PathLike) or (isinstance(policy, str) and set(policy) & set("./\\")):
        return Path(policy)
    way_out = suggestion(str(policy), POLICIES) or " Use simple, reasons or a file such as my.pl."
    raise NegologError(f"unknown policy `{excerpt(str(policy))}`.{way_out}")


@contextmanager
def _faults_as(kind: type[NegologError]) -> Iterator[None]:
    """Turn a fault that Prolog finds in a policy into an error with the policy's file and line."""
    try:
        yield
    except PrologError as error:
        match error.term:
            case Compound("policy_fault", (path, line, message)):
                raise kind(message, path, line) from None
        raise
