"""Reading a tournament's arguments: its strategies by name, and the seats of its scenarios."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2s
from typing import Any, NamedTuple, TypeVar

from negolog.agent import Agent, by_name
from negolog.errors import NegologError, excerpt
from negolog.files import PathLike
from negolog.interop.domains import load_parties, load_scenarios
from negolog.limits import Limits
from negolog.offers import Profile
from negolog.protocols.bargaining import StrategyFunction, check_issues, prepare, strategy_named

Strategies = Iterable[StrategyFunction | str] | Mapping[str, StrategyFunction | str]
Scenarios = PathLike | Iterable[PathLike] | Mapping[str, PathLike | Sequence[Agent]]
T = TypeVar("T")


class TournamentSeat(NamedTuple):
    """A seat in a tournament: one party of one scenario, with one choice of who opens.

    `opener` is the index in `agents` of the party that moves first.
    """

    scenario: str
    agents: Sequence[Agent]
    party: Agent
    opener: int

    @property
    def label(self) -> str:
        """The seat's name in the rows. The seeds of its games are derived from this name."""
        opens = f"/{self.agents[self.opener].name} opens" if self.opener else ""
        return f"{self.scenario}/{self.party.name}{opens}"

    @property
    def order(self) -> list[Agent]:
        """The agents in the order of their turns."""
        return [*self.agents[self.opener :], *self.agents[: self.opener]]


def entrants(strategies: Any) -> dict[str, StrategyFunction]:
    """The strategy functions, keyed by the names that they have in the rows."""
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        strategies = [strategies]
    if isinstance(strategies, Mapping):
        named = list(strategies.items())
    else:
        named = [
            (s if isinstance(s, str) else getattr(s, "__name__", type(s).__name__), s)
            for s in strategies
        ]
    return distinct([(name, _strategy(strategy)) for name, strategy in named], "strategies")


def _strategy(given: Any) -> StrategyFunction:
    if isinstance(given, str):
        return strategy_named(given)
    if isinstance(given, type):
        if not any(base.__module__.startswith("negmas.") for base in given.__mro__):
            raise NegologError(f"`{given.__name__}` is a class. Enter a function, or an instance.")
        from negolog.interop.negmas import negmas_strategy

        return negmas_strategy(given)
    if not callable(given):
        raise NegologError(
            f"a strategy is a name or a function, not {excerpt(repr(given))}. "
            "A tournament takes its strategies first, and then its scenarios."
        )
    strategy: StrategyFunction = given
    return strategy


def seats_of(scenarios: Any, limits: Limits) -> dict[str, TournamentSeat]:
    """Every seat by its label: each party of each scenario, with each party as the opener."""
    if not isinstance(scenarios, Mapping):
        paths = [scenarios] if isinstance(scenarios, str | os.PathLike) else list(scenarios)
        if not all(isinstance(path, str | os.PathLike) for path in paths):
            raise NegologError('give agents under the name of their scenario: {"name": agents}.')
        loaded = [pair for path in paths for pair in load_scenarios(path, limits).items()]
        scenarios = distinct(loaded, "scenarios")
    seats = []
    for name, given in scenarios.items():
        parties = load_parties([given], limits) if isinstance(given, str | os.PathLike) else given
        agents = list(by_name(parties, at_least=0).values())
        if len(agents) < 2:
            raise NegologError(
                f"the scenario `{name}` has fewer than two agents. Each scenario holds all its "
                "parties: put their specs in one file or one folder."
            )
        if len(agents) == 2:
            agents = [agents[0].towards(agents[1].name), agents[1].towards(agents[0].name)]
        check_issues([prepare(agent) for agent in agents])
        for agent in agents:
            agent.terms.require_deal()
            seats += [TournamentSeat(name, agents, agent, opener) for opener in range(len(agents))]
    if not seats:
        raise NegologError("a tournament takes at least one scenario.")
    return distinct([(seat.label, seat) for seat in seats], "seats")


def distinct(named: Sequence[tuple[str, T]], plural: str) -> dict[str, T]:
    """The pairs as a dict. A repeated name is an error, which calls the items `plural`."""
    for name, times in Counter(name for name, _ in named).items():
        if times > 1:
            raise NegologError(
                f"two {plural} are named `{name}`. Drop one or, in Python, name them in a dict."
            )
    return dict(named)


def fingerprint(seats: Iterable[TournamentSeat], rounds: int) -> str:
    """A hash of the rounds and of each agent's spec and profile.

    It is part of a tournament's default name, so that a resumed run refuses rows from other
    scenarios. Stored rows hold it, so the text that is hashed here must never change.
    """
    digest = blake2s(str(rounds).encode(), digest_size=4)
    for party in (seat.party for seat in seats if seat.opener == 0):
        spec = party.spec
        texts = {
            (partner, name): [statement.text for statement in statements]
            for partner, sections in [(None, spec.sections), *spec.partners.items()]
            for name, statements in sections.items()
        }
        digest.update(f"({spec.name!a}, {texts!a}, {_profile_text(party.profile)})".encode())
    return digest.hexdigest()


def _profile_text(profile: Profile | None) -> str:
    def fields(value: object, names: str) -> str:
        return ", ".join(f"{name}={getattr(value, name)!a}" for name in names.split())

    if profile is None:
        return "None"
    names = "name kind curve table weight limit aspiration flexibility default"
    issues = ", ".join(f"Issue({fields(issue, names)})" for issue in profile.issues)
    rest = fields(profile, "reservation discount bonuses cap")
    if len(profile.issues) == 1:
        issues += ","
    return f"Profile(issues=({issues}), {rest})"
