"""An agent as an ASP module, whose models are its belief sets, and proposals as Prolog terms."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any

from negolog.agent import Agent
from negolog.engines.clingo.program import no
from negolog.engines.prolog import Compound, Uninterrupted, Var
from negolog.errors import NegologError
from negolog.interop.prolog.modules import AspModule, Model, module_named
from negolog.interop.prolog.programs import modules_asked
from negolog.interop.prolog.syntax import (
    amount_term,
    is_ground,
    literal_term,
    literal_text,
    rule_text,
)
from negolog.language import Literal
from negolog.logic.abduction import BeliefSet, Proposal
from negolog.logic.abduction.generating import Pattern
from negolog.protocols.bilateral import ACCEPT, REJECT, Reply
from negolog.protocols.proposals import GoalsSeat
from negolog.spec import Statement

_CLOSING: dict[Reply, Any] = {ACCEPT: ["true", [], []], REJECT: ["false", [], []]}


class AgentModule(AspModule):
    """An agent as an ASP module.

    `seat` holds the agent and what it has heard and said. That is nothing, unless the module stands
    for an agent that is `playing` in a dialogue.
    """

    def __init__(self, seat: GoalsSeat, playing: bool = False) -> None:
        super().__init__()
        self.seat, self.playing = seat, playing

    def literals(self) -> Collection[Literal]:
        return self.seat.agent.knowledge.literals

    def consequences(self, candidates: Sequence[Literal]) -> Collection[Literal] | None:
        supports = self.seat.supports
        common = supports.solver.consequences(supports.conditions("current"), candidates)
        return None if common is None else [member for member in candidates if member in common]

    def models(self, holding: Iterable[Literal] = ()) -> Iterator[Model]:
        seat = self.seat
        return map(
            self.model_for, seat.agent.knowledge.belief_sets(seat.heard, {*seat.said, *holding})
        )

    def has_model(self, key: Hashable) -> bool:
        assert isinstance(key, BeliefSet)
        supports = self.seat.supports
        abducibles = supports.knowledge.abducibles
        return key.abducibles <= abducibles.keys() and supports.can(
            key.literals,
            map(no, supports.knowledge.literals.keys() - key.literals),
            [on if name in key.abducibles else no(on) for name, on in abducibles.items()],
        )

    def statements(self) -> Sequence[Statement]:
        return self.seat.agent.spec.section("pr")

    def change(self, add: Sequence[Any], remove: Sequence[Statement]) -> None:
        self.update("pr", add, [statement.text for statement in remove])

    def update(self, section: str, add: Sequence[Any], remove: Sequence[str]) -> None:
        """Add Prolog terms to a section of the spec, and remove statements from it."""
        if self.playing:
            raise NegologError("an agent's rules cannot change while it negotiates.")
        if modules_asked(add):
            raise NegologError("an agent's rules cannot ask other modules. Assert the answer.")
        self.replace_agent(self.seat.agent.updated(section, add=map(rule_text, add), remove=remove))

    def replace_agent(self, agent: Agent) -> None:
        """Replace the module's agent, as after a change to its rules or inputs."""
        seat = GoalsSeat(agent)
        with Uninterrupted():
            self.seat = seat
            self.refresh()

    def most_preferred(self) -> Iterator[BeliefSet]:
        """The agent's most preferred belief sets, given what it has heard and said."""
        return self.seat.agent.knowledge.most_preferred(self.seat.heard, self.seat.said)

    def model_for(self, support: BeliefSet) -> Model:
        """The Prolog module that stands for one of the agent's belief sets."""
        return self.model(support, support.literals)

    def support(self, name: Any) -> BeliefSet:
        """The belief set with this module name, which must still be one of the agent's."""
        model = module_named(name)
        if not (isinstance(model, Model) and model.parent is self):
            raise NegologError(f"`{name}` is not a belief set of `{self.name}`.")
        if not self.has_model(model.key):
            raise NegologError(f"`{name}` was a belief set of `{self.name}` before it was changed.")
        assert isinstance(model.key, BeliefSet)
        return model.key


def agent_named(name: Any) -> AgentModule:
    """The loaded agent or abductive program of this name."""
    if not isinstance(module := module_named(name), AgentModule):
        raise NegologError(f"`{name}` is not an agent. Load one with load_agent/2 or use_alp/3.")
    return module


def move_term(move: Reply) -> Any:
    """A proposal as `[G,S,R]`, acceptance as `[true,[],[]]` and rejection as `[false,[],[]]`."""
    if isinstance(move, Proposal):
        parts = (move.goals, move.assumptions, move.conditions)
        terms = [Compound("=", name, amount_term(value)) for name, value in move.terms.items()]
        lists = [list(map(literal_term, sorted(part))) for part in parts]
        return [*lists, terms] if terms else lists
    return _CLOSING[move]


def read_move(term: Any) -> Reply:
    """The move that a term stands for."""
    return next((move for move in _CLOSING if _CLOSING[move] == term), None) or read_proposal(term)


def read_proposal(term: Any) -> Proposal:
    """The proposal in a ground term `[Goals, Assumptions, Conditions]`.

    An optional fourth list gives values to issues, as in `[price=71.50]`.
    """
    terms = read_settings(term[3]) if isinstance(term, list) and len(term) == 4 else {}
    goals, assumptions, conditions = read_pattern(term[:3] if terms else term)
    if goals is None or assumptions is None or conditions is None:
        raise NegologError("this proposal must be ground, but it has a variable.")
    return Proposal(goals, assumptions, conditions, terms)


def read_settings(items: Any) -> dict[str, Any]:
    """The names and values in a list such as `[price=71.50, pay=net30]`."""
    found = {}
    for item in items if isinstance(items, list) else [None]:
        match item:
            case Compound("=", (str(name), value)) if name not in found:
                found[name] = getattr(value, "text", value)
            case _:
                raise NegologError(
                    "write a list with each name once, as in [price=71.50, seats=4]."
                )
    return found


def read_pattern(term: Any) -> Pattern:
    """The parts of a proposal term that are ground. Each other part is None in the result."""
    if isinstance(term, Var) or (not isinstance(term, list) and not is_ground(term)):
        return Pattern()
    fixed = [part for part in term if is_ground(part)] if isinstance(term, list) else [term]
    if not (isinstance(term, list) and len(term) == 3 and all(type(p) is list for p in fixed)):
        raise NegologError(
            "a proposal is three lists, [Goals, Assumptions, Conditions], as in "
            "[[low_pr], [productA], [cash]]."
        )
    return Pattern(*(frozenset(map(literal_text, p)) if is_ground(p) else None for p in term))
