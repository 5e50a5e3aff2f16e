"""`argue`, which runs a debate, and the player that argues from an agent's own framework."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from negolog.agent import Agent, by_name
from negolog.dialogue import MAX_MOVES, MAX_SECONDS, Dialogue, Move, Turn, View, run
from negolog.dialogue.parties import by_party, check_partners
from negolog.errors import NegologError, SpecError, excerpt, suggestion
from negolog.language import atom, literal, signature
from negolog.logic.abduction.declarations import read_public
from negolog.logic.argumentation.clauses import has_schemata
from negolog.logic.argumentation.debating import Statements, least_move
from negolog.protocols.argue.rules import DebateRules, DebateState


class Position(NamedTuple):
    """What a debater's strategy is given on each turn."""

    name: str
    state: DebateState
    own: Statements
    """The agent's statements that it may say, and that are not on the table yet."""
    least: Statements | None
    """The fewest of them that would make it the winner; None if none would."""


DebateStrategy = Callable[[Position], Statements | None]
"""A function that gives the statements to argue with, or None to give up."""


class Debater:
    """A party that says the least that makes it the winner, and gives up only if nothing does."""

    def __init__(self, agent: Agent, claim: str, strategy: DebateStrategy | None = None) -> None:
        self.agent, self._claim, self._strategy = agent, claim, strategy
        self._public = read_public(agent.spec)
        system = agent.arguments()
        for _, _, line in system.preferences[:1]:
            problem = "a debate takes no preferences. Give the worse assumption a contrary instead."
            raise SpecError(problem, system.path, line)
        self.statements = Statements.of(system)
        self._is_general = has_schemata(agent.spec)

    def hear(self, move: Move) -> None:
        """Nothing is remembered. The other side's rules stay on the table, outside the agent."""

    def speak(self, view: View) -> Turn:
        state: DebateState = view.public
        speaker, hearer = state.parties
        if not state.is_challenged:
            return Turn(Move(speaker, (hearer,), state.acts[0], self._claim))
        own = self._sayable(state.table)
        said = least_move(state.table, own, state.claim, not state.accepted, self.agent.limits)
        if self._strategy is not None:
            said = self._strategy(Position(speaker, state, own, said))
        return Turn(Move(speaker, (hearer,), state.acts[said is None], said))

    def _sayable(self, table: Statements) -> Statements:
        """The public statements, with the instances that the table's sentences give to schemata."""
        own = self.statements
        if self._is_general and table:
            heads = [head for head, _ in table.rules]
            own += Statements.of(self.agent.arguments(heads, table.assumptions, stated=False))
        return own.within(self._is_public) - table

    def _is_public(self, sentence: str) -> bool:
        if self._public is None:
            inputs = self.agent.spec.vocabulary.inputs
            return not inputs or signature(sentence).name not in inputs
        return atom(sentence) in self._public or signature(sentence) in self._public


def argue(
    proponent: Agent,
    opponent: Agent,
    claim: str,
    *,
    strategies: Mapping[str, DebateStrategy] | None = None,
    seed: int = 0,
    max_moves: int = MAX_MOVES,
    max_seconds: float = MAX_SECONDS,
) -> Dialogue:
    """Let two agents debate a claim from their `arguments`, and return the `Dialogue`.

    `outcome.accepted` is whether the claim stands in the grounded extension of all that was said,
    which is `outcome.framework`. `strategies` maps an agent's name to a function of a `Position`.
    """
    check_partners(parties := by_name([proponent, opponent]))
    if not isinstance(claim, str):
        raise NegologError(f"a claim is a sentence such as `p(a)`, not {excerpt(repr(claim))}.")
    claim, strategies = literal(claim), by_party(strategies, parties, "strategies")
    if not all(map(callable, strategies.values())):
        raise NegologError("a strategy in a debate is a function of a `Position`.")
    players = {
        agent.name: Debater(agent.towards(other.name), claim, strategies.get(agent.name))
        for agent, other in ((proponent, opponent), (opponent, proponent))
    }
    if not any("arguments" in player.agent.spec.sections for player in players.values()):
        raise proponent.spec.error("neither party can argue. Add `declare arguments:`.")
    return run(DebateRules(), players, seed=seed, max_moves=max_moves, max_seconds=max_seconds)


def unmentioned(proponent: Agent, claim: str) -> str | None:
    """A warning if the proponent's arguments never mention its claim, which may be misspelt."""
    if "arguments" in proponent.spec.sections and not proponent.framework.mentions(claim):
        hint = suggestion(claim, proponent.framework.sentences)
        return f"{proponent.name}'s arguments never mention `{excerpt(claim)}`.{hint}"
    return None
