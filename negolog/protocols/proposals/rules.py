"""The public rules: two parties take turns to propose, until one accepts or rejects."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, NamedTuple

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.errors import NegologError, suggestion
from negolog.jsonable import Json
from negolog.language import Literal, literal
from negolog.logic.grounds import Grounds
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import Floor

ACTS = ("propose", "accept", "reject")
ASIDES = ("withdraw", "why", "because", "state", "retract")
_PARTS = ("goals", "assumptions", "conditions")


@dataclass(frozen=True)
class ProposalOutcome(Outcome):
    """The proposal that was accepted, if one was."""

    topic: ClassVar[str] = "proposals"

    deal: Proposal | None = None
    settled: Mapping[str, frozenset[Literal]] = field(
        default_factory=dict, repr=False, compare=False
    )
    """After a deal, the literals that each party's hard rules may rely on.

    These are the goals, what the party itself said honestly, and the answers to its hypotheses. A
    claim that no hypothesis lists is there as `_claimed(L)`. This is private, so it is not saved.
    Pass it to `bargain` as `heard`.
    """


class ProposalState(NamedTuple):
    """Whose turn it is, and the proposal on the table."""

    speaker: str
    hearer: str
    standing: Proposal | None = None
    outcome: ProposalOutcome | None = None
    last: str = ""
    """The act of the latest move."""
    stated: frozenset[tuple[str, Literal]] = frozenset()
    """What each party has stated and not retracted."""

    def turned(self, **changes: Any) -> "ProposalState":
        """The state in which the other party speaks."""
        return self._replace(speaker=self.hearer, hearer=self.speaker, **changes)


class ProposalRules(Rules[ProposalState]):
    """Alternating proposals. An acceptance or rejection repeats the proposal that it answers.

    The sender of the proposal on the table may withdraw it, and then speaks again. So does a party
    that retracts, once the other has had the chance to withdraw. A party in `explaining` can be
    asked `why`, and answers `because`. The asker may then `state` facts, which clears the table.
    """

    protocol = "proposals"

    def __init__(self, explaining: Iterable[str] = ()) -> None:
        self.explaining = tuple(explaining)

    def settings(self) -> dict[str, Json]:
        return {"explaining": list(self.explaining)} if self.explaining else {}

    def start(self, names: Sequence[str]) -> ProposalState:
        if len(names) != 2:
            raise NegologError(f"a negotiation by proposals has two parties, not {len(names)}.")
        return ProposalState(names[0], names[1])

    def speakers(self, state: ProposalState) -> tuple[str, ...]:
        return (state.speaker,)

    def schedule(self, state: ProposalState, random: Random) -> tuple[str, ...]:
        may_withdraw = state.last == "retract" and state.standing
        return (state.hearer, state.speaker) if may_withdraw else (state.speaker,)

    def public(self, state: ProposalState, name: str) -> Floor:
        if state.last == "retract" and name == state.hearer:
            return Floor(("withdraw",), state.standing, (state.speaker,))
        return Floor(self._acts(state), state.standing, (state.hearer,))

    def _acts(self, state: ProposalState) -> tuple[str, ...]:
        if state.last == "why":
            return ("because",)
        acts = list(ACTS)
        if state.standing is not None and state.hearer in self.explaining:
            acts.append("why")
        if state.last == "because":
            acts.append("state")
        return tuple(acts)

    def objection(self, state: ProposalState, move: Move) -> str | None:
        is_asked = state.last == "why"
        if move == Move(state.hearer, (state.speaker,), "withdraw") and state.standing:
            return f"it is {state.speaker}'s turn." if is_asked else None
        if move.sender != state.speaker:
            return f"it is {state.speaker}'s turn."
        if move.recipients != (state.hearer,) or move.thread != "main":
            return f"a move goes to {state.hearer} alone, on the main thread."
        acts, may_retract = self._acts(state), move.act == "retract" and not is_asked
        if move.act not in acts and not may_retract:
            return f"`{move.act}` is not one of {', '.join(acts)}."
        return _fault_in_content(state, move.act, move.content)

    def after(self, state: ProposalState, move: Move) -> ProposalState:
        state, content = state._replace(last=move.act), move.content
        match move.act:
            case "propose":
                said = {(move.sender, member) for member in content.conditions}
                return state.turned(standing=content, stated=state.stated | said)
            case "state":
                said = {(move.sender, member) for member in content}
                return state.turned(standing=None, stated=state.stated | said)
            case "retract":
                return state._replace(stated=state.stated - {(move.sender, m) for m in content})
            case "withdraw":
                return state.turned(standing=None)
            case "why" | "because":
                return state.turned()
            case "accept":
                outcome = ProposalOutcome("agreed", f"{move.sender} accepted", state.standing)
            case _:
                how = "rejected" if state.standing else "had nothing to propose"
                outcome = ProposalOutcome("no deal", f"{move.sender} {how}")
        return state._replace(outcome=outcome)

    def outcome(self, state: ProposalState) -> ProposalOutcome | None:
        return state.outcome

    def decode(self, act: str, content: Json) -> Any:
        if content is None:
            return None
        if act in ("state", "retract"):
            return tuple(map(literal, strings({"content": content}, "content")))
        if act == "why":
            return literal(member({"content": content}, "content", str))
        if act == "because":
            from negolog.protocols.argue.rules import decode_statements

            parts = (member(content, part, dict) for part in ("argument", "exceptions"))
            return Grounds(*map(decode_statements, parts))
        return decode_proposal(content)


def _fault_in_content(state: ProposalState, act: str, content: Any) -> str | None:
    match act:
        case "propose" if not isinstance(content, Proposal) or content.terms:
            return "there is no proposal on goals alone in it."
        case "accept" if state.standing is None:
            return "there is no proposal to accept."
        case "accept" | "reject" if content not in (None, state.standing):
            return f"only the proposal on the table can be {act}ed."
        case "why" if content is not None and (state.hearer, content) not in state.stated:
            return f"{state.hearer} has not stated that."
        case "because" if not hasattr(content, "exceptions"):
            return "there are no grounds in it."
        case "state" | "retract" if not (isinstance(content, tuple) and content):
            return f"there is nothing to {act} in it."
        case "retract" if not state.stated.issuperset((state.speaker, m) for m in content):
            return "a party retracts only what it has stated."
    return None


def decode_proposal(content: Json) -> Proposal:
    """A proposal from a transcript."""
    goals, assumptions, conditions = (strings(content, part, []) for part in _PARTS)
    proposal = Proposal(goals, assumptions, conditions, member(content, "terms", dict, {}))
    for part in content.keys() - {*_PARTS, "terms"}:
        raise NegologError(f"a proposal has no `{part}`.{suggestion(part, _PARTS)}")
    return proposal
