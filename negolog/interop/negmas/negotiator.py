"""A negolog agent as a negotiator in NegMAS's `SAOMechanism`."""

from dataclasses import replace
from functools import partial
from math import ceil, inf
from random import Random
from typing import Any

from negmas.preferences import MappingUtilityFunction
from negmas.sao import ResponseType, SAONegotiator

from negolog.agent import Agent, Literals
from negolog.errors import NegologError
from negolog.interop.domains.values import covers, narrowed
from negolog.interop.negmas.exporting import function_of, space_of
from negolog.interop.negmas.importing import (
    OutcomeMapping,
    agent_with,
    agrees,
    profile_of,
    reservation_of,
    worth_of,
)
from negolog.language import literals
from negolog.offers import TOLERANCE, Offer, Profile
from negolog.policy.facts import hearing
from negolog.protocols.bargaining import Preparation, TermsSeat, prepare
from negolog.protocols.bargaining.strategies import strategy_named
from negolog.protocols.bilateral import Floor, Memory, Negotiator, Reply, StrategyFunction

_ACTS = ("propose", "accept", "reject", "quit")


class NegologNegotiator(SAONegotiator):  # type: ignore[misc]
    """A negolog strategy as a NegMAS negotiator, which keeps the agent's limits and hard rules.

    It uses the utility function that NegMAS gives it or, if there is none, the agent's. The
    mechanism's issues are matched to the agent's by name. Other keywords go to `SAONegotiator`.
    """

    def __init__(
        self,
        agent: Agent | None = None,
        strategy: StrategyFunction | str | None = None,
        *,
        heard: Literals = (),
        seed: int = 0,
        **keywords: Any,
    ) -> None:
        if not isinstance(agent, Agent | None):
            raise NegologError("the first argument is an agent. Give a utility function as `ufun`.")
        self._agent, self._strategy, self._seed = agent, strategy, seed
        self._heard = literals(heard)
        if isinstance(strategy, str):
            strategy_named(strategy)
        if agent is not None:
            prepare(agent).terms.require_deal(self._heard)
            keywords.setdefault("name", agent.name)
        self._own_function: Any = None
        self._side: _Side | None = None
        super().__init__(**keywords)

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the solvers, which cannot be pickled. A copy rebuilds them from `_events`."""
        return {**vars(self), "_side": None}

    def join(self, nmi: Any, state: Any, **keywords: Any) -> bool:
        if self.nmi is not None:
            return False
        given = keywords.get("ufun") or keywords.get("preferences") or self.preferences
        given = None if given is self._own_function else given
        self._events: list[tuple[Any, ...]] = []
        self._decided: Reply | None = None
        self._latest: object = None
        self._side = None
        if given is not None or self._agent is not None:  # A function may also be set later.
            self._side = _Side(self, nmi, given)
            if given is None:
                keywords["ufun"] = self._own_function = self._side.function(nmi.outcome_space)
        return bool(super().join(nmi, state, **keywords))

    def on_partner_proposal(self, state: Any, partner_id: str, offer: Any) -> None:
        self._latest = partner_id, offer
        self._handle_and_log("receive", partner_id, self._current_side().translation.offer(offer))

    def respond(self, state: Any, source: str | None = None) -> Any:
        if state.current_offer is None:
            return ResponseType.REJECT_OFFER
        if self._latest != (state.current_proposer, state.current_offer):  # Callbacks may be off.
            self.on_partner_proposal(state, state.current_proposer, state.current_offer)
        time, turns = self._clock(state)
        acts = _ACTS if turns else _ACTS[1:]  # NegMAS allows a proposal that nobody can answer.
        offer = self._current_side().translation.offer(state.current_offer)
        self._decided = self._handle_and_log("decide", offer, acts, time, turns)
        if self._decided == "accept":
            return ResponseType.ACCEPT_OFFER
        quits = self._decided == "quit"
        return ResponseType.END_NEGOTIATION if quits else ResponseType.REJECT_OFFER

    def propose(self, state: Any, dest: str | None = None) -> tuple[Any, ...] | None:
        reply, self._decided = self._decided, None
        if reply is None or isinstance(reply, str):
            reply = self._handle_and_log("decide", None, ("propose", "quit"), *self._clock(state))
        if isinstance(reply, str):
            return None
        self._handle_and_log("make", reply)
        side = self._current_side()
        return side.translation.outcome(side.with_defaults(reply))

    def _current_side(self) -> "_Side":
        """The side, rebuilt from the event log if it is missing or the utility has changed."""
        given = None if self.preferences is self._own_function else self.preferences
        if self._side is None or self._side.given_ufun is not given:
            self._side = _Side(self, self.nmi, given)
            for event in self._events:
                self._side.handle(*event)
        return self._side

    def _handle_and_log(self, *event: Any) -> Any:
        result = self._current_side().handle(*event)
        self._events.append(event)
        return result

    def _clock(self, state: Any) -> tuple[float, int]:
        """The share of time used, and how many more own proposals every other party can answer.

        A NegMAS step is a whole round, or a single move if the mechanism has `atomic_steps`. Under
        a time limit, the number of proposals is estimated from the pace so far.
        """
        nmi, parties = self.nmi, self.nmi.n_negotiators
        moves_a_step = 1 if nmi.atomic_steps else parties
        moves_this_step = 0 if nmi.atomic_steps else nmi.negotiator_index(self.id)
        moves = state.step * moves_a_step + moves_this_step
        this_round = moves // parties + 1
        time, turns = state.relative_time, inf
        if nmi.n_steps is not None:
            total = nmi.n_steps * moves_a_step
            time = this_round / (ceil(total / parties) + 1)
            turns = (total - moves) // parties
        if (spent := state.time / nmi.time_limit) > 0:
            rounds_at_this_pace = this_round * (1 - spent) / spent
            time, turns = max(time, spent), min(turns, rounds_at_this_pace)
        return min(1.0, time), int(max(0, min(turns, 1e9)))


class _Side:
    """The negolog player behind a `NegologNegotiator` in one mechanism.

    It offers only values that both the agent and the mechanism have. `given_ufun` is the utility
    function that NegMAS supplied, or None to use the agent's.
    """

    def __init__(self, owner: NegologNegotiator, nmi: Any, given: Any) -> None:
        agent, self.given_ufun = owner._agent, given
        own = None if agent is None else prepare(agent)
        self.translation = OutcomeMapping(nmi.outcome_space, own.terms.issues if own else None)
        if own is not None:
            preparation = self._fitted(own, nmi.n_steps)
        elif given is None:
            raise NegologError("a NegologNegotiator needs an agent or a utility function.")
        else:
            issues = list(self.translation.issues.values())
            profile = profile_of(given, self.translation, issues, nmi.n_steps)
            preparation = prepare(agent_with(profile, "negotiator"))
        self.seat = TermsSeat(preparation, Memory(hearing(owner._heard)))
        self.seat.extra_check, self.player = self._allows, Negotiator(self.seat, owner._strategy)
        self.random = Random(f"{owner._seed} {preparation.agent.name}")

    def handle(self, event: str, *details: Any) -> Any:
        """Pass on an offer that was received or sent, or ask for a decision."""
        if event != "decide":
            return getattr(self.seat, event)(*details)
        offer, acts, time, turns = details
        return self.player.decide(Floor(acts, offer, (), time, turns), self.random)

    def with_defaults(self, offer: Offer) -> Offer:
        """An offer with the defaults for what it leaves out."""
        return {**self.seat.terms.profile.defaults, **offer}

    def function(self, space: Any) -> Any:
        """The agent's own utility, over a mechanism's outcomes."""
        agent = self.seat.agent
        profile = prepare(agent).terms.profile
        if list(space.issues) == list(space_of(profile).issues):
            return function_of(profile, agent.name)
        score = partial(_score, profile, self.translation)
        return MappingUtilityFunction(
            score, outcome_space=space, reserved_value=profile.reservation
        )

    def _fitted(self, own: Preparation, steps: int | None) -> Preparation:
        """Restrict the agent's issues to the mechanism's values, and apply NegMAS's utility."""
        terms, theirs = own.terms, self.translation.issues
        profile = terms.profile
        shared = {name: narrowed(profile.issue(name), issue) for name, issue in theirs.items()}
        if lacking := terms.issues.keys() - {*theirs, *profile.defaults, *terms.optional}:
            raise NegologError(
                f"the mechanism has no issue `{min(lacking)}`. Use outcome_space(agent)."
            )
        issues = (
            issue if name not in theirs or covers(theirs[name], issue) else shared[name]
            for name, issue in terms.issues.items()
        )
        profile = replace(profile, issues=tuple(issues))
        if self.given_ufun is not None and agrees(self.given_ufun, self.translation, profile):
            least = max(profile.reservation, reservation_of(self.given_ufun) or -inf)
            profile = replace(profile, reservation=least)
        elif self.given_ufun is not None:
            # The narrowed domains already exclude values past the agent's limits, so the limits
            # hold even if the given function prefers the opposite direction.
            plain = [replace(issue, aspiration=None) for issue in shared.values()]
            absent = (replace(i, weight=0.0) for i in profile.issues if i.name not in theirs)
            profile = profile_of(self.given_ufun, self.translation, plain, steps)
            profile = replace(profile, issues=(*profile.issues, *absent))
        # Proposals derived from the agent's plans are valid only for its issues as declared.
        planning = own.planning if profile.issues == terms.profile.issues else None
        return replace(own, terms=terms.with_profile(profile), planning=planning)

    def _allows(self, offer: Offer) -> bool:
        """Whether an offer is an outcome and meets the given function's reservation value.

        A profile only approximates a curved function, so the function itself is asked.
        """
        if not self.translation.holds(offer := self.with_defaults(offer)):
            return False
        least = None if self.given_ufun is None else reservation_of(self.given_ufun)
        return (
            least is None or worth_of(self.given_ufun, self.translation, offer) >= least - TOLERANCE
        )


def _score(profile: Profile, translation: OutcomeMapping, outcome: tuple[Any, ...]) -> float:
    offer = translation.offer(outcome)
    known = all(profile.named[name].holds(value) for name, value in offer.items())
    return profile.score(offer) if known else -inf
