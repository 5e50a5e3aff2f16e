"""The bilateral and multilateral protocols of Lopes et al., section 4.2.

Whoever has the floor proposes, and every other party answers. Between two, an answer may be a
counter-proposal, and options may come before a proposal: further offers, any of which may be
accepted in its place. A deadlock ends the dialogue unless a party restructures its problem.
"""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, ClassVar

from negolog.dialogue import Move, Outcome, Rules
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json
from negolog.lines import flattened, nested
from negolog.protocols.bilateral import WITH_OFFER, Floor

Offer = dict[str, Any]

WITHOUT_CONTENT = ("acknowledge", "quit", "restructure", "withdraw")
_STATED_IN = {"propose": "conditions", "accept": "assumptions"}
"""The part of a proposal that the speaker of an act states to be true."""


@dataclass(frozen=True)
class BargainingOutcome(Outcome):
    """The deal, if there is one, and how many proposals were made in all."""

    topic: ClassVar[str] = "bargaining"

    deal: Any = None
    """Its terms; or a `Proposal`, if it has goals, assumptions or conditions too."""
    proposals: int = 0
    claims: Mapping[str, frozenset[str]] = field(default_factory=dict)
    """What each party stated on the way to the deal, or by accepting it."""


@dataclass
class BargainState:
    """Where a bargain stands."""

    names: tuple[str, ...]
    holder: str
    """Who made the offer on the table or, if there is none, who may make one."""
    offer: Offer | None = None
    options: list[Offer] = field(default_factory=list)
    """The offers that may be accepted in place of `offer`."""
    announced: list[Offer] = field(default_factory=list)
    """The options that will go with the speaker's proposal."""
    waiting: list[str] = field(default_factory=list)
    unanimous: bool = True
    tries: int = 0
    """The holder's proposals since it got the floor."""
    passes: int = 0
    used: int = 0
    """Proposals since the start or the latest restructuring."""
    proposals: int = 0
    claims: dict[str, frozenset[str]] = field(default_factory=dict)
    deadlock: str = ""
    ended: BargainingOutcome | None = None

    def others(self, name: str) -> tuple[str, ...]:
        """Everyone else, in list order."""
        place = self.names.index(name)
        return self.names[:place] + self.names[place + 1 :]


class BargainingRules(Rules[BargainState]):
    """`rounds` proposals for each party; among three or more, `tries` in a row at most.

    With `closing`, the last proposal may be answered with one more, to be taken or left.
    """

    protocol = "bargaining"

    def __init__(self, rounds: int = 100, tries: int = 1, closing: bool = False) -> None:
        for name, value in (("rounds", rounds), ("tries", tries)):
            if type(value) is not int or value < 1:
                raise NegologError(f"{name} must be a whole number, at least 1, not {value!r}.")
        self.rounds, self.tries, self.closing = rounds, tries, closing is True

    def settings(self) -> dict[str, Json]:
        return {"rounds": self.rounds, "tries": self.tries} | (
            {"closing": True} if self.closing else {}
        )

    def start(self, names: Sequence[str]) -> BargainState:
        if len(names) < 2:
            raise NegologError("bargaining takes at least 2 parties.")
        return BargainState(tuple(names), names[0])

    def speakers(self, state: BargainState) -> Sequence[str]:
        return state.names if state.deadlock else state.waiting[:1] or (state.holder,)

    def acts(self, state: BargainState) -> tuple[str, ...]:
        """What the speaker may do."""
        bilateral = len(state.names) == 2
        if state.deadlock:
            return ("restructure",)
        if state.waiting:
            may_counter = state.used < self.rounds * len(state.names) + self.closing
            counter = ("propose",) if bilateral and may_counter else ()
            return (*counter, "accept", "reject", "critique", "quit")
        if state.offer is not None:
            return ("agree",)
        again = ("propose",) if bilateral or state.tries < self.tries else ()
        return (*again, "acknowledge", "quit")

    def public(self, state: BargainState, name: str) -> Floor:
        left = self._left(state)
        time, turns = state.used / (state.used + left), -(-left // len(state.names))
        return Floor(self.acts(state), state.offer, state.others(name), time, turns)

    def objection(self, state: BargainState, move: Move) -> str | None:
        withdraws = move.act == "withdraw" and state.waiting and len(state.names) == 2
        if move.sender not in (speakers := [state.holder] if withdraws else self.speakers(state)):
            return f"it is {speakers[0]}'s turn."
        if move.thread != "main" or sorted(move.recipients) != sorted(state.others(move.sender)):
            return "every move goes to all the other parties, on the main thread."
        acts = self.acts(state)
        if move.act == "option" and "propose" in acts and len(state.names) == 2:
            return _malformed("propose", move.content)
        if state.announced and move.act != "propose":
            return "options are followed by a proposal."
        if move.act == "accept" and move.act in acts and move.content in state.options:
            return None
        if move.act not in acts and not withdraws:
            return f"`{excerpt(move.act)}` is not possible now, only {', '.join(acts)}."
        if move.act in ("accept", "reject", "agree") and move.content != state.offer:
            return f"`{move.act}` must name the offer on the table."
        return _malformed(move.act, move.content)

    def after(self, state: BargainState, move: Move) -> BargainState:
        if stated := getattr(move.content, _STATED_IN.get(move.act, ""), None):
            state.claims[move.sender] = state.claims.get(move.sender, frozenset()) | stated
        match move.act:
            case "option":
                state.announced.append(move.content)
            case "propose":
                state.options, state.announced = state.announced, []
                state.tries = state.tries + 1 if move.sender == state.holder else 1
                state.holder, state.offer = move.sender, move.content
                state.waiting, state.unanimous = list(state.others(move.sender)), True
                state.passes, state.used, state.proposals = 0, state.used + 1, state.proposals + 1
            case "accept" if len(state.names) > 2:
                del state.waiting[0]
            case "accept" | "agree":
                state.ended = BargainingOutcome(
                    "agreed", "", _as_deal(move.content), state.proposals, state.claims
                )
            case "reject" | "critique" | "withdraw":
                del state.waiting[0]
                state.unanimous = False
            case "acknowledge":
                state.passes += state.tries == 0
                following = (state.names.index(state.holder) + 1) % len(state.names)
                state.holder, state.tries = state.names[following], 0
                if state.passes == len(state.names):
                    state.deadlock = "deadlock, as everyone passed"
            case "quit":
                detail = f"{move.sender} broke off"
                state.ended = BargainingOutcome("no deal", detail, None, state.proposals)
            case "restructure":
                return BargainState(
                    state.names, state.names[0], proposals=state.proposals, claims=state.claims
                )
        if not state.waiting and not state.unanimous:
            state.offer, state.options = None, []
            if not self._left(state):
                state.deadlock = "deadlock, as the rounds ran out"
        return state

    def outcome(self, state: BargainState) -> Outcome | None:
        return state.ended

    def at_rest(self, state: BargainState) -> Outcome | None:
        if not state.deadlock:
            return None
        return BargainingOutcome("no deal", state.deadlock, None, state.proposals)

    def decode(self, act: str, content: Json) -> Any:
        if isinstance(content, dict) and isinstance(content.get("terms"), dict):
            from negolog.protocols.proposals.rules import decode_proposal

            content = decode_proposal(content)
        elif isinstance(content, dict):
            content = flattened(content)
        if problem := _malformed(act, content):
            raise NegologError(problem)
        return content

    def _left(self, state: BargainState) -> int:
        return max(self.rounds * len(state.names) - state.used, 0)


def _as_deal(offer: Any) -> Any:
    return offer.nested() if hasattr(offer, "nested") else nested(copy(offer))


def decode_offer(content: Json) -> Offer:
    """An offer from a transcript."""
    if problem := _malformed("propose", content):
        raise NegologError(problem)
    return dict(content)


def _malformed(act: str, content: object) -> str | None:
    if act in WITH_OFFER or act == "option":
        content = getattr(content, "terms", None) or content
        sound = isinstance(content, dict) and _is_offer(content)
        return None if sound else "an offer maps each issue's name to a finite number or a string."
    if act == "critique":
        sound = isinstance(content, dict) and all(
            isinstance(issue, str) and type(rank) is int and rank > 0
            for issue, rank in content.items()
        )
        return None if sound else "a critique maps each issue's name to its rank, from 1 up."
    if act in WITHOUT_CONTENT:
        return None if content is None else f"`{act}` has no content."
    return f"`{excerpt(act)}` is no act of bargaining."


def _is_offer(content: dict[object, object]) -> bool:
    for issue, value in content.items():
        if not isinstance(issue, str) or isinstance(value, bool):
            return False
        if isinstance(value, (str, int, date)):
            continue
        if not (isinstance(value, (float, Decimal)) and math.isfinite(value)):
            return False
    return True
