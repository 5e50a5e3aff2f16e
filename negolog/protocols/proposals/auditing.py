"""Audits: which statements in a dialogue were lies or bs, and who contradicted themselves."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from negolog.agent import Agent, by_name
from negolog.dialogue import Dialogue, Move
from negolog.engines.clingo.program import no
from negolog.errors import NegologError, suggestion
from negolog.language import Literal, complement, literals
from negolog.logic.abduction import Proposal, Supports
from negolog.logic.explanation import Reason
from negolog.logic.justification import Justification, cited
from negolog.protocols.proposals.rules import ACTS, ASIDES
from negolog.worded import Worded


@dataclass(frozen=True)
class Finding(Worded):
    """A `literal` that was a "lie", "bs" or a "contradiction", with the index of its `move`."""

    topic: ClassVar[str] = "proposals"

    move: int
    speaker: str
    literal: Literal
    kind: str
    reasons: tuple[Reason, ...] = ()
    """The lines of the speaker's spec that show it."""
    earlier: int | None = None
    """For a contradiction, the move in which the speaker stated the opposite."""
    justification: Justification | None = field(default=None, repr=False, compare=False)
    """The tree that `reasons` is read from, with the speaker's words for the literal."""


class _Statement(NamedTuple):
    move: int
    speaker: str
    hearer: str
    stated: frozenset[Literal]
    heard: frozenset[Literal]
    retracted: frozenset[Literal] = frozenset()


def audit(dialogue: Dialogue, *agents: Agent) -> list[Finding]:
    """The lies and bs that these agents stated or, given no agent, every self-contradiction.

    A party states the conditions of its proposals, and the assumptions of one that it accepts.
    """
    if not isinstance(dialogue, Dialogue):
        raise NegologError("audit takes a dialogue first. For a file, use load_dialogue.")
    if not agents:
        return list(_contradictions(dialogue))
    speakers = by_name(agents, at_least=1)
    for name in speakers.keys() - set(dialogue.parties):
        raise speakers[name].spec.error(
            f"`{name}` is not a party to this dialogue, which is between "
            f"{' and '.join(dialogue.parties)}.{suggestion(name, dialogue.parties)} "
            "Name the agent with `declare agent NAME:`."
        )
    return [
        finding
        for claim in _statements(dialogue)
        if claim.speaker in speakers
        for finding in _judge(
            speakers[claim.speaker].towards(claim.hearer), _as_admitted(claim, dialogue)
        )
    ]


def _statements(dialogue: Dialogue) -> Iterator[_Statement]:
    """What each move states, and what its sender had heard from its recipient by then."""
    if dialogue.protocol not in ("proposals", "bargaining", "majority"):
        raise NegologError(
            f"only proposals and bargains can be audited, and this is {dialogue.protocol}."
        )
    told: dict[tuple[str, str], frozenset[Literal]] = defaultdict(frozenset)
    standing: dict[tuple[str, str], Proposal] = {}
    for index, move in enumerate(dialogue.moves):
        if dialogue.protocol == "proposals" and not _is_readable(move, dialogue):
            raise NegologError(
                f"move {index + 1} cannot be audited. It must go from one of `parties` to the "
                f"other, and its act must be one of {', '.join((*ACTS, *ASIDES))}."
            )
        for hearer in move.recipients[:1]:
            forth, back = (move.sender, hearer), (hearer, move.sender)
            proposal = move.content if isinstance(move.content, Proposal) else None
            if move.act == "accept" and (
                accepted := proposal or (not move.content and standing.get(back))
            ):
                yield _Statement(index, *forth, accepted.assumptions, told[back])
            elif move.act == "state" and isinstance(move.content, tuple):
                yield _Statement(index, *forth, frozenset(move.content), told[back])
                told[forth] |= frozenset(move.content)
            elif move.act == "retract" and isinstance(move.content, tuple):
                yield _Statement(index, *forth, frozenset(), told[back], frozenset(move.content))
                told[forth] -= frozenset(move.content)
            elif isinstance(move.content, dict):
                standing.pop(forth, None)
            elif proposal and move.act not in ("reject", "oppose", "agree"):
                yield _Statement(index, *forth, proposal.conditions, told[back])
                standing[forth] = proposal
                told[forth] |= proposal.conditions


def _as_admitted(claim: _Statement, dialogue: Dialogue) -> _Statement:
    """A statement with each doubted claim as the speaker's notes say that its witnesses had it."""
    notes = (note.content for note in dialogue.notes.get(claim.speaker, ()))
    try:
        inquiries = [one for note in notes for one in note.get("inquiries", ())]
        admitted = {one["doubt"]: one["admitted"] for one in inquiries}
    except (AttributeError, LookupError, TypeError):
        raise NegologError(f"a note of {claim.speaker}'s is malformed.") from None
    return claim._replace(heard=literals(filter(None, (admitted.get(m, m) for m in claim.heard))))


def _is_readable(move: Move, dialogue: Dialogue) -> bool:
    """A move may be out of turn and still be judged, but who said what must be clear."""
    between = sorted((move.sender, *move.recipients)) == sorted(dialogue.parties)
    return between and move.act in (*ACTS, *ASIDES)


def _contradictions(dialogue: Dialogue) -> Iterator[Finding]:
    first_said: dict[tuple[str, Literal], int] = {}
    for claim in _statements(dialogue):
        for member in claim.retracted:
            first_said.pop((claim.speaker, member), None)
        for member in sorted(claim.stated):
            if (earlier := first_said.get((claim.speaker, complement(member)))) is not None:
                tree = Justification(
                    member, "contradiction", None, (Justification(complement(member), "said"),)
                )
                yield Finding(claim.move, claim.speaker, member, tree.status, (), earlier, tree)
            first_said.setdefault((claim.speaker, member), claim.move)


def _judge(agent: Agent, claim: _Statement) -> Iterator[Finding]:
    """Find the lies and bs in a move, by the speaker's honest supports given what it had heard.

    Disputed claims do not count. If the rest leave no honest support, the spec alone is used.
    """
    heard = agent.knowledge.certainties.remembered(frozenset(), claim.heard)
    supports = agent.knowledge.supports(heard)
    if not supports.can(supports.conditions("honest")):
        supports = agent.knowledge.supports()
    for member in sorted(claim.stated):
        if not supports.can(supports.conditions("honest"), [member]):
            kind = (
                "bs"
                if supports.can(supports.conditions("honest"), [no(complement(member))])
                else "lie"
            )
            tree = agent.knowledge.declared.point(
                member, kind, grounds=cited(_evidence(supports, member, kind))
            )
            yield Finding(claim.move, claim.speaker, member, kind, tree.reasons, None, tree)


def _evidence(supports: Supports, member: Literal, kind: str) -> tuple[Reason, ...]:
    declared, tracer = supports.knowledge.declared, supports.knowledge.tracer
    if kind == "lie":
        clash = tracer.clash(supports, [], [complement(member)], honest=True)
    else:
        clash = tracer.clash(supports, [member], honest=True)
    reasons = [Reason.citing(statement, "clash") for statement in clash.statements]
    if declaration := declared.lies.get(member) or declared.bs.get(member):
        reasons.append(Reason.citing(declaration, "declares"))
    return tuple(reasons)
