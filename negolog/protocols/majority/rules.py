"""The ring protocol of Zhang et al., sections 3.3 and 3.5.

In its turn, after any ruling by the chair, a player sends one move to each open partner. The ring
decides who speaks. The content of an offer is left to the two bilateral protocols.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json, jsonable
from negolog.logic.groups import MAX_CLIQUES
from negolog.protocols.bargaining.rules import decode_offer
from negolog.protocols.majority.chair import Chair, Warn, check_count
from negolog.protocols.majority.ring import CHAIR, Ring, thread

ROUNDS = 100
DEFAULT_CHAIR = Chair()


class Call(NamedTuple):
    """What a player is told when it is to speak."""

    partner: str
    round: int
    rounds: int


@dataclass(frozen=True)
class MajorityRules(Rules[Ring]):
    """The settings of a ring. The chair, if there is one, is the party named "chair"."""

    protocol = "majority"

    chair: Chair | None = DEFAULT_CHAIR
    rounds: int = ROUNDS
    stalemate: bool = True
    """Whether to stop when players of equal potential value only oppose, for `patience` rounds."""
    max_cliques: int = MAX_CLIQUES

    def __post_init__(self) -> None:
        if not isinstance(self.chair, Chair | None):
            raise NegologError('chair takes None or a Chair, such as Chair(method="chebyshev").')
        check_count("rounds", self.rounds)
        check_count("max_cliques", self.max_cliques)

    def settings(self) -> dict[str, Json]:
        return {field.name: jsonable(getattr(self, field.name)) for field in fields(self)}

    @classmethod
    def from_settings(cls, settings: Mapping[str, Json]) -> Self:
        chair = settings.get("chair", {})
        return cls(**{**settings, "chair": None if chair is None else Chair(**chair)})

    def start(self, names: Sequence[str]) -> Ring:
        players = [name for name in names if name != CHAIR]
        if len(players) < 3 or (CHAIR in names) != (self.chair is not None):
            raise NegologError(
                f"a ring takes at least 3 players, and a party named `{CHAIR}` if it has a chair."
            )
        patience = (self.chair or DEFAULT_CHAIR).patience if self.stalemate else None
        return Ring(players, self.chair, self.rounds, patience, self.max_cliques)

    def speakers(self, state: Ring) -> tuple[str]:
        return (CHAIR if state.rulings else state.player,)

    def public(self, state: Ring, name: str) -> Move | Call | None:
        """The chair is shown the ruling that is due, and the player whom to address."""
        if state.rulings:
            return state.rulings[0] if name == CHAIR else None
        return Call(state.partners[0], state.round, self.rounds) if name == state.player else None

    def objection(self, state: Ring, move: Move) -> str | None:
        if state.rulings:
            due = state.rulings[0]
            return None if move == due else f"the chair must now {due.act} {state.player}."
        if move.sender != state.player:
            return f"it is {state.player}'s turn, and the chair has nothing to say."
        if move.act == "reject":
            announced = move == Move(state.player, state.others(state.player), "reject")
            return None if announced else "`reject` goes to all other players, on the main thread."
        partner = state.partners[0]
        pair = thread(state.player, partner)
        if move.recipients != (partner,) or move.thread != pair:
            return f"{state.player} must now address {partner} alone, on the thread {pair}."
        acts = ("propose", "accept", "oppose") if state.round else ("cfp",)
        if move.act not in acts:
            return f"`{excerpt(move.act)}` is not possible now, only {', '.join(acts)} or reject."
        return _against_content(move, state.pairs.offers.get((partner, state.player)))

    def after(self, state: Ring, move: Move) -> Ring:
        state.play(move)
        return state

    def outcome(self, state: Ring) -> Outcome | None:
        return state.outcome

    def decode(self, act: str, content: Json) -> Any:
        if act in ("cfp", "propose", "accept") and content is not None:
            # No value of an issue is a list, so the two kinds of offer cannot be confused.
            if isinstance(content, dict) and isinstance(content.get("goals"), list):
                from negolog.protocols.proposals.rules import decode_proposal

                return decode_proposal(content)
            return decode_offer(content)
        if act == "warn" and member(content, "case", int) in (1, 2):
            return Warn(content["case"], strings(content, "partners"))
        if act == "expel" and isinstance(content, str):
            return content
        if act in ("cfp", "propose", "oppose", "reject") and content is None:
            return None
        raise NegologError(f"`{excerpt(act)}` with this content is no primitive of the ring.")


def _against_content(move: Move, theirs: Any) -> str | None:
    """What is wrong with a move's content, given the recipient's standing offer."""
    if move.act == "accept" and (theirs is None or move.content != theirs):
        return f"`accept` must name an offer of {move.recipients[0]}'s that still stands."
    if move.content is None:
        return None
    if move.act == "oppose":
        return "`oppose` has no content."
    if theirs is not None and type(theirs) is not type(move.content):
        return "a pair negotiates by bargaining or by proposals, not by both."
    return _malformed(move.content)


def _malformed(offer: object) -> str | None:
    if type(offer) is not dict:
        from negolog.logic.abduction import Proposal

        return None if isinstance(offer, Proposal) else "an offer is a dict or a Proposal."
    try:
        decode_offer(offer)
    except NegologError as error:
        return error.problem
    return None
