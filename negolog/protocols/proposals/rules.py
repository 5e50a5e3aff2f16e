"""The public rules: two parties take turns to propose, until one accepts or rejects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.errors import NegologError, suggestion
from negolog.jsonable import Json
from negolog.logic.proposal import Proposal
from negolog.protocols.bilateral import Floor
from negolog.terms import Literal

ACTS = ("propose", "accept", "reject")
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


class ProposalRules(Rules[ProposalState]):
    """Alternating proposals. An acceptance or rejection repeats the proposal that it answers.

    The sender of the proposal on the table may withdraw it, and then speaks again.
    """

    protocol = "proposals"

    def start(self, names: Sequence[str]) -> ProposalState:
        if len(names) != 2:
            raise NegologError(f"a negotiation by proposals has two parties, not {len(names)}.")
        return ProposalState(names[0], names[1])

    def speakers(self, state: ProposalState) -> tuple[str, ...]:
        return (state.speaker,)

    def public(self, state: ProposalState, name: str) -> Floor:
        return Floor(ACTS, state.standing, (state.hearer,))

    def objection(self, state: ProposalState, move: Move) -> str | None:
        if move == Move(state.hearer, (state.speaker,), "withdraw") and state.standing:
            return None
        if move.sender != state.speaker:
            return f"it is {state.speaker}'s turn."
        if move.recipients != (state.hearer,) or move.thread != "main":
            return f"a move goes to {state.hearer} alone, on the main thread."
        if move.act not in ACTS:
            return f"`{move.act}` is not one of propose, accept and reject."
        if move.act == "propose":
            on_goals = isinstance(move.content, Proposal) and not move.content.terms
            return None if on_goals else "there is no proposal on goals alone in it."
        if move.act == "accept" and state.standing is None:
            return "there is no proposal to accept."
        if move.content not in (None, state.standing):
            return f"only the proposal on the table can be {move.act}ed."
        return None

    def after(self, state: ProposalState, move: Move) -> ProposalState:
        if move.act in ("propose", "withdraw"):
            return ProposalState(state.hearer, state.speaker, move.content)
        if move.act == "accept":
            outcome = ProposalOutcome("agreed", f"{move.sender} accepted", state.standing)
        else:
            how = "rejected" if state.standing else "had nothing to propose"
            outcome = ProposalOutcome("no deal", f"{move.sender} {how}")
        return state._replace(outcome=outcome)

    def outcome(self, state: ProposalState) -> ProposalOutcome | None:
        return state.outcome

    def decode(self, act: str, content: Json) -> Proposal | None:
        return None if content is None else decode_proposal(content)


def decode_proposal(content: Json) -> Proposal:
    """A proposal from a transcript."""
    goals, assumptions, conditions = (strings(content, part, []) for part in _PARTS)
    proposal = Proposal(goals, assumptions, conditions, member(content, "terms", dict, {}))
    for part in content.keys() - {*_PARTS, "terms"}:
        raise NegologError(f"a proposal has no `{part}`.{suggestion(part, _PARTS)}")
    return proposal
