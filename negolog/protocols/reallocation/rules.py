"""The public rules: each request gets one reply, and a schedule says who speaks next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import ClassVar

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.errors import NegologError, excerpt, suggestion
from negolog.jsonable import Json
from negolog.language import Function
from negolog.logic.resources import Resource, sentence, sentence_parts
from negolog.protocols.reallocation.outcome import Exchanges, Transfer

SCHEDULES = ("sequential", "round-robin", "concurrent")
ACTS = ("request", "accept", "refuse", "withdraw")


@dataclass(frozen=True)
class Message:
    """The content of every move: a resource, and the reasons for a request or a refusal."""

    resource: Resource
    reasons: tuple[Function, ...] = ()

    def as_json(self) -> Json:
        """Its form in a transcript."""
        keys = ("predicate", "arguments", "assumed")
        reasons = [dict(zip(keys, sentence_parts(reason), strict=True)) for reason in self.reasons]
        return {"resource": self.resource, "reasons": reasons}


@dataclass
class ReallocationState:
    """What the moves so far have made public."""

    names: Sequence[str]
    places: dict[str, int]
    turn: int = 0
    """The place of the agent that is offered the next turn first."""
    waiting: dict[str, tuple[str, Resource]] = field(default_factory=dict)
    """Whom each asker waits for, and for what."""
    holders: dict[Resource, str] = field(default_factory=dict)
    """Who holds each resource that has changed hands."""
    transfers: list[Transfer] = field(default_factory=list)
    requests: int = 0


class ReallocationRules(Rules[ReallocationState]):
    """Definitions 3 to 7 of Hussain and Toni, and a move that withdraws a need.

    Under "sequential" an agent goes on until it has no more to ask, and under "round-robin" it
    has one request a turn. Under "concurrent" anyone may speak, so requests can cross.
    """

    protocol: ClassVar[str] = "reallocation"

    def __init__(self, policy: str = "reasons", schedule: str = "sequential") -> None:
        if schedule not in SCHEDULES:
            way_out = suggestion(str(schedule), SCHEDULES) or f" Use {', '.join(SCHEDULES)}."
            raise NegologError(f"unknown schedule `{excerpt(str(schedule))}`.{way_out}")
        self.policy, self.schedule_name = str(policy), schedule
        self.concurrent = schedule == "concurrent"

    def settings(self) -> dict[str, Json]:
        return {"policy": self.policy, "schedule": self.schedule_name}

    def start(self, names: Sequence[str]) -> ReallocationState:
        return ReallocationState(names, {name: place for place, name in enumerate(names)})

    def speakers(self, state: ReallocationState) -> Iterable[str]:
        if state.waiting and not self.concurrent:
            return [partner for partner, _ in state.waiting.values()]
        size = len(state.names)
        return (state.names[(state.turn + step) % size] for step in range(size))

    def schedule(self, state: ReallocationState, random: Random) -> Iterable[str]:
        if self.concurrent:
            return random.sample(state.names, len(state.names))
        return self.speakers(state)

    def objection(self, state: ReallocationState, move: Move) -> str | None:
        if problem := _malformed(state, move):
            return problem
        if move.act in ("accept", "refuse"):
            return _against_reply(state, move)
        if move.sender in state.waiting:
            return f"{move.sender} is still waiting for a reply."
        if state.waiting and not self.concurrent:
            return f"under the {self.schedule_name} schedule, a request is answered at once."
        return None

    def after(self, state: ReallocationState, move: Move) -> ReallocationState:
        resource, partner = move.content.resource, move.recipients[0]
        if move.act == "request":
            state.waiting[move.sender] = partner, resource
            state.requests += 1
            state.turn = state.places[move.sender]
            if self.schedule_name == "round-robin":
                state.turn += 1
        elif move.act == "withdraw":
            state.turn = state.places[move.sender]
        else:
            del state.waiting[partner]  # The partner's request is answered.
            if move.act == "accept":
                state.holders[resource] = partner
                state.transfers.append(Transfer(resource, move.sender, partner))
        return state

    def outcome(self, state: ReallocationState) -> Outcome | None:
        return None  # No move ends a reallocation. It ends when everyone passes: see `at_rest`.

    def at_rest(self, state: ReallocationState) -> Outcome | None:
        if state.waiting:
            return None
        return Exchanges("finished", requests=state.requests, transfers=tuple(state.transfers))

    def decode(self, act: str, content: Json) -> Message:
        resource = member(content, "resource", str)
        reasons = (
            sentence(
                member(reason, "predicate", str),
                strings(reason, "arguments"),
                member(reason, "assumed", bool, False),
            )
            for reason in member(content, "reasons", list, [])
        )
        return Message(resource, tuple(reasons))


def _malformed(state: ReallocationState, move: Move) -> str | None:
    """What is wrong with a move whenever it is made."""
    if move.act not in ACTS or not isinstance(move.content, Message):
        return f"a move is one of {', '.join(ACTS)}, about a resource."
    if move.thread != "main":
        return "a reallocation has only the thread `main`."
    if move.content.reasons and move.act in ("accept", "withdraw"):
        return "only requests and refusals carry reasons."
    if move.act == "withdraw":
        others = state.places.keys() - {move.sender}
        if not others or sorted(move.recipients) != sorted(others):
            return "a withdrawal goes to all the other agents."
    elif len(move.recipients) != 1 or move.sender in move.recipients:
        return "a request or a reply goes to one other agent."
    return None


def _against_reply(state: ReallocationState, move: Move) -> str | None:
    asker, resource = move.recipients[0], move.content.resource
    if state.waiting.get(asker) != (move.sender, resource):
        return f"{asker} is not waiting for {move.sender} to answer about {resource}."
    if move.act == "accept" and state.holders.get(resource, move.sender) != move.sender:
        return f"{move.sender} cannot give {resource}, which {state.holders[resource]} holds."
    return None
