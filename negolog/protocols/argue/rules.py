"""The public rules of a debate: whoever is losing must turn it, or give up."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from negolog.dialogue import Move, Outcome, Rules
from negolog.dialogue.transcript import member, strings
from negolog.errors import NegologError, excerpt
from negolog.jsonable import Json
from negolog.language import literal
from negolog.limits import DEFAULT_LIMITS
from negolog.logic.argumentation.debating import Statements
from negolog.logic.argumentation.framework import Framework, framework_of


@dataclass(frozen=True)
class DebateOutcome(Outcome):
    """Whether the claim is `accepted`, and the `framework` of all that was said."""

    topic: ClassVar[str] = "argue"

    claim: str = ""
    accepted: bool = False
    framework: Framework = field(default_factory=Framework, repr=False, compare=False)


class DebateState(NamedTuple):
    """All that is public in a debate."""

    proponent: str
    opponent: str
    claim: str = ""
    is_challenged: bool = False
    table: Statements = Statements()
    accepted: bool = False
    """Whether the grounded extension of the table derives the claim."""
    is_over: bool = False

    @property
    def parties(self) -> tuple[str, str]:
        """Who speaks next, and who listens."""
        opposing = self.accepted or (self.claim and not self.is_challenged)
        return (self.opponent, self.proponent) if opposing else (self.proponent, self.opponent)

    @property
    def acts(self) -> tuple[str, ...]:
        """The acts that are open to the speaker. The last is how it would give up."""
        if not self.is_challenged:
            return ("why",) if self.claim else ("claim",)
        return "argue", "concede" if self.accepted else "retract"

    def fault_in(self, said: object) -> str | None:
        """Why the speaker may not argue with these statements, or None if it may."""
        if not isinstance(said, Statements):
            return "an argument consists of rules, assumptions and contraries."
        if wrong := next(filter(_is_misspelt, said.sentences()), None):
            return f"`{excerpt(str(wrong))}` is not a sentence, spelt as in `p(a,b)`."
        table = self.table + said
        assumptions = set(table.assumptions)
        for name, _ in said.contraries:
            if name not in assumptions:
                return f"`{excerpt(name)}` has a contrary, but is not an assumption."
        for head, _ in table.rules:
            if head in assumptions:
                return f"`{excerpt(head)}` would be both an assumption and the head of a rule."
        if table.accepts(self.claim, DEFAULT_LIMITS) == self.accepted:
            standing = "stand" if self.accepted else "not be established"
            return f"`{excerpt(self.claim)}` would still {standing}."
        return None


class DebateRules(Rules[DebateState]):
    """The proponent claims and is asked why. From then on, the party that is losing speaks."""

    protocol = "argue"

    def start(self, names: Sequence[str]) -> DebateState:
        if len(names) != 2:
            raise NegologError(f"a debate has two parties, not {len(names)}.")
        return DebateState(names[0], names[1])

    def speakers(self, state: DebateState) -> tuple[str, ...]:
        return state.parties[:1]

    def public(self, state: DebateState, name: str) -> DebateState:
        return state

    def objection(self, state: DebateState, move: Move) -> str | None:
        speaker, hearer = state.parties
        if move.sender != speaker:
            return f"it is {speaker}'s turn."
        if move.recipients != (hearer,) or move.thread != "main":
            return f"a move goes to {hearer} alone, on the main thread."
        if move.act not in state.acts:
            return f"the move here is {' or '.join(state.acts)}, not `{excerpt(move.act)}`."
        if move.act == "argue":
            return state.fault_in(move.content)
        if move.act == "claim":
            return "a claim is a sentence." if _is_misspelt(move.content) else None
        if move.act == "why":
            return None if move.content == state.claim else "`why` asks about the claim."
        return None if move.content is None else f"`{move.act}` has no content."

    def after(self, state: DebateState, move: Move) -> DebateState:
        match move.act:
            case "claim":
                return state._replace(claim=move.content)
            case "why":
                return state._replace(is_challenged=True)
            case "argue":
                return state._replace(table=state.table + move.content, accepted=not state.accepted)
        return state._replace(is_over=True)

    def outcome(self, state: DebateState) -> DebateOutcome | None:
        if not state.is_over:
            return None
        detail = f"{state.parties[0]} {'conceded' if state.accepted else 'retracted'}"
        framework = framework_of(state.table.system(), DEFAULT_LIMITS)
        return DebateOutcome("finished", detail, state.claim, state.accepted, framework)

    def decode(self, act: str, content: Json) -> Statements | str | None:
        if content is None or isinstance(content, str):
            return content and literal(content)
        return decode_statements(content)


def decode_statements(content: Json) -> Statements:
    """Statements from a transcript."""
    rules, pairs = member(content, "rules", list, []), member(content, "contraries", list, [])
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in rules + pairs):
        raise NegologError("a rule is [head, body], and a contrary is [assumption, contrary].")

    def sentences(texts: Json) -> tuple[str, ...]:
        return tuple(map(literal, strings({"sentences": texts}, "sentences")))

    return Statements(
        tuple((sentences([head])[0], sentences(body)) for head, body in rules),
        sentences(member(content, "assumptions", list, [])),
        tuple((first, second) for first, second in map(sentences, pairs)),
    )


def _is_misspelt(sentence: object) -> bool:
    try:
        return not isinstance(sentence, str) or literal(sentence) != sentence
    except NegologError:
        return True
