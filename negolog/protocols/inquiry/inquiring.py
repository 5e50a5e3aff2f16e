"""Running an inquiry under the default selection of moves."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from negolog.agent import Agent, by_name
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, PASS, Dialogue, Move, Outcome, Turn, View, run
from negolog.logic.evidence import Evidence, Value
from negolog.protocols.inquiry.derivation import Derivation, History
from negolog.protocols.inquiry.rules import InquiryRules
from negolog.protocols.inquiry.theories import AgentTheory, open_theories


@dataclass(frozen=True, kw_only=True)
class InquiryOutcome(Outcome):
    """How an inquiry ended, for whoever has all the specs. A transcript leaves this out."""

    topic: ClassVar[str] = "inquiry"

    beliefs: Mapping[str, Mapping[str, Value]]
    """Each party's evidence for and against each atom on which it has any."""
    roles: tuple[str, ...]
    """The role of each move."""
    derivations: tuple[Derivation, ...] = ()
    """The derivations to print with the outcome."""
    history: History = field(repr=False, compare=False)

    def why(self, name: str, atom: str) -> Derivation:
        """Who said what, and which rules led to a party's final belief about an atom."""
        return self.history.why(name, atom)


class Inquirer:
    """The default player. Whoever speaks keeps the floor, so it plans a run of moves at once."""

    def __init__(self, theory: AgentTheory) -> None:
        self._theory = theory
        self._planned: deque[tuple[Move, str]] = deque()
        self._has_news = True

    def hear(self, move: Move) -> None:
        if move.sender != self._theory.name:
            self._theory.hear(move)
            self._has_news = True

    def speak(self, view: View) -> Turn:
        if not self._planned and (self._has_news or view.last_call):
            self._planned.extend(self._theory.make_moves(view.last_call))
            self._has_news = False
        if not self._planned:
            return PASS
        move, role = self._planned.popleft()
        return Turn(move, {"role": role})


def inquire(
    agents: Iterable[Agent],
    *,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let agents ask each other for what they desire to believe, until no question is open.

    The outcome is an `InquiryOutcome`. Nothing is left to chance, so `seed` changes nothing.
    """
    parties = evidence_by_name(agents)
    return hold_inquiry(parties, seed=seed, max_moves=max_moves, max_seconds=max_seconds)


def evidence_by_name(agents: Iterable[Agent]) -> dict[str, Evidence]:
    """The evidence of the parties to an inquiry."""
    parties = by_name(agents)
    for agent in parties.values():
        for partner, sections in agent.spec.partners.items():
            for section in ("evidence", "desires", "expertise"):
                if section in sections:
                    raise agent.spec.error(
                        "in an inquiry, an agent is the same to everyone. Remove "
                        f"`for {partner}` from `declare {section}`."
                    )
    if not any(agent.spec.declares("evidence") for agent in parties.values()):
        raise next(iter(parties.values())).spec.error(
            "no agent has anything to ask or tell. Add `declare desires:` and `declare evidence:`."
        )
    return {name: agent.evidence for name, agent in parties.items()}


def hold_inquiry(
    parties: Mapping[str, Evidence],
    thread: str = "main",
    *,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """As `inquire`, given each party's evidence, and on any thread."""
    rules = InquiryRules.among(parties, thread)
    theories = open_theories(parties, rules)
    players = {name: Inquirer(theory) for name, theory in theories.items()}
    dialogue = run(rules, players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)
    notes = [note for own in dialogue.notes.values() for note in own if "role" in note.content]
    notes.sort(key=lambda note: note.move)
    gains = {name: theory.gains() for name, theory in theories.items()}
    phrases = {name: theory.phrases for name, theory in theories.items()}
    outcome = InquiryOutcome(
        dialogue.outcome.status,
        dialogue.outcome.detail,
        beliefs={name: theory.beliefs() for name, theory in theories.items()},
        roles=tuple(note.content["role"] for note in notes),
        history=History(gains, dialogue.moves, phrases),
    )
    return replace(dialogue, outcome=outcome)
