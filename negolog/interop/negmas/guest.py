"""Adapts a NegMAS negotiator, the "guest", to be a strategy in `bargain`.

The negotiator joins an `SAOMechanism` that is never run. Instead, each move of the dialogue is
passed to it by the same callbacks, in the same order, that `SAOMechanism.step` would use.
"""

import random
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy
from negmas import Negotiator
from negmas.sao import ResponseType, SAOMechanism, SAONegotiator, SAOResponse

from negolog.dialogue import Outcome
from negolog.errors import NegologError
from negolog.interop.negmas.exporting import function_of
from negolog.interop.negmas.importing import OutcomeMapping
from negolog.offers import TOLERANCE, Offer
from negolog.protocols.bargaining import Reply, Situation, StrategyFunction

_GLOBAL_RANDOM_LOCK = threading.RLock()


def negmas_strategy(make: Callable[[], Any]) -> StrategyFunction:
    """A strategy that asks a NegMAS negotiator, such as `BoulwareTBNegotiator`, what to do.

    `make` is called for a new negotiator in each dialogue. The negotiator knows nothing of the
    agent's limits and hard rules, so an illegal offer that it makes is replaced by the nearest
    legal one, and it is not allowed to accept an illegal offer.
    """
    if isinstance(make, Negotiator) or not callable(make):
        raise NegologError("give negmas_strategy the negotiator's class, not a negotiator.")
    return _GuestStrategy(make)


@dataclass(frozen=True, eq=False)
class _GuestStrategy:
    make: Callable[[], Any]

    @property
    def __name__(self) -> str:
        return getattr(self.make, "__name__", "guest")

    def __call__(self, situation: Situation) -> Reply:
        if (guest := situation.memory.get(self)) is None:
            guest = situation.memory[self] = _Guest(self.make, situation)
            situation.at_end(guest.finish)
        reply: Reply = guest.reply(situation)
        return reply


class _PrivateRandomState:
    """One negotiator's private state of the global `random` and NumPy generators.

    NegMAS negotiators draw from the global generators. Swapping this state in for each call keeps a
    dialogue reproducible, and leaves the caller's random numbers alone.
    """

    def __init__(self, seed: int) -> None:
        self.states: Any = (
            random.Random(seed).getstate(),
            numpy.random.RandomState(seed).get_state(),
        )

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with _GLOBAL_RANDOM_LOCK:
            self._swap()
            try:
                yield
            finally:
                self._swap()

    def _swap(self) -> None:
        (python, numeric), self.states = self.states, (random.getstate(), numpy.random.get_state())
        random.setstate(python)
        numpy.random.set_state(numeric)


class _Placeholder(SAONegotiator):  # type: ignore[misc]
    """Stands for another party in the mechanism, and never makes a move."""

    def propose(self, state: Any, dest: str | None = None) -> None:
        return None


class _Guest:
    """One NegMAS negotiator in one dialogue, with the mechanism state that is shown to it."""

    def __init__(self, make: Callable[[], Any], situation: Situation) -> None:
        self.situation, self.name = situation, situation.name
        self.random_state = _PrivateRandomState(situation.random.getrandbits(32))
        self.made = self.received = 0
        """How many offers, made and received, have been passed on to the negotiator."""
        self.quit = False
        partner = f"{self.name}'s partner"
        pair = (partner, self.name) if situation.received else (self.name, partner)
        self.seats = situation.parties or pair
        self.next = self.seats[(self.seats.index(self.name) + 1) % len(self.seats)]
        with self.random_state.in_use():
            function = function_of(situation.terms.profile, self.name)
            space, steps = function.outcome_space, max(1, situation.turns_left)
            self.translation = OutcomeMapping(space, situation.terms.issues)
            self.mechanism = SAOMechanism(outcome_space=space, n_steps=steps)
            self.negotiator, self.state = make(), self.mechanism.state
            if not isinstance(self.negotiator, Negotiator):
                raise NegologError("negmas_strategy takes a class of NegMAS negotiators.")
            self.negotiator.id = self.name
            for seat in self.seats:
                if seat != self.name:
                    self.mechanism.add(_Placeholder(id=seat, name=seat))
                elif not self.mechanism.add(self.negotiator, ufun=function):
                    raise NegologError(f"{type(self.negotiator).__name__} refuses this scenario.")
            self.state.running = self.state.started = True
            self.state.relative_time = self.mechanism.relative_time
            self._notify("_on_negotiation_start")
            self._notify("on_round_start")

    def reply(self, situation: Situation) -> Reply:
        """Bring the negotiator up to date, and ask for its move."""
        self.situation = situation
        with self.random_state.in_use():
            self._catch_up()
            if situation.offer is None and self.state.current_offer is not None:
                if self.state.current_proposer == self.name and len(self.seats) == 2:
                    self._report_response(self.next, ResponseType.REJECT_OFFER)
                self.state.current_offer, self.state.n_acceptances = None, 0
            self._advance(int(situation.time * self.mechanism.n_steps + TOLERANCE))
            reply = self._legal_reply(self._ask_negotiator())
        self.quit = reply == "quit"
        return reply

    def finish(self, outcome: Outcome) -> None:
        """Tell the negotiator how the dialogue ended."""
        state, steps = self.state, self.mechanism.n_steps
        with self.random_state.in_use():
            self._catch_up()
            self._advance(self._round())
            agreed = outcome.status == "agreed"
            broken = not agreed and (self.quit or self._round() < steps)
            if agreed or broken:
                if state.current_proposer == self.name and not self.quit:
                    last = ResponseType.ACCEPT_OFFER if agreed else ResponseType.END_NEGOTIATION
                    self._report_response(self.next, last)
                state.agreement = self._outcome(outcome.deal) if agreed else None  # type: ignore[attr-defined]
                state.n_acceptances = len(self.seats) if agreed else state.n_acceptances
                state.broken, state.running = broken, False
            self._close_round()
            state.timedout, state.running = state.running, False
            self._notify("_on_negotiation_end")

    def _ask_negotiator(self) -> Any:
        state = self.mechanism.state_for(self.negotiator)
        if "propose" in self.situation.acts:
            try:
                return self.negotiator(state=state, dest=self.next)
            except TypeError:  # As in NegMAS, since older negotiators take no `dest`.
                return self.negotiator(state=state)
        if state.current_offer is None:
            return SAOResponse(ResponseType.NO_RESPONSE, None)
        return SAOResponse.from_extended(
            self.negotiator.respond_(state, state.current_proposer), None
        )

    def _legal_reply(self, answer: Any) -> Reply:
        """The negotiator's answer as a reply that the protocol, limits and hard rules allow."""
        situation, act, outcome = self.situation, answer.response, answer.outcome
        if act in (ResponseType.END_NEGOTIATION, ResponseType.LEAVE):
            return "quit"
        if act == ResponseType.ACCEPT_OFFER and situation.objection("accept") is None:
            return "accept"
        silent = "reject" if situation.offer is not None else "acknowledge"
        if "propose" not in situation.acts or act in (ResponseType.NO_RESPONSE, ResponseType.WAIT):
            return silent
        if act == ResponseType.ACCEPT_OFFER:
            outcome = self.negotiator.propose_(self.mechanism.state_for(self.negotiator))
        if (outcome := getattr(outcome, "outcome", outcome)) is None:
            return "quit" if self.negotiator.capabilities.get("propose", True) else silent
        return situation.nearest(self.translation.offer(outcome)) or "quit"

    def _catch_up(self) -> None:
        """Pass on the new offers: the guest's own first, since it preceded those received."""
        for offer in self.situation.made[self.made :]:
            self._report_offer(self.name, offer)
            self.made += 1
        for sender, offer in self.situation.received[self.received :]:
            self._report_offer(sender if sender in self.seats else self.next, offer)
            self.received += 1

    def _report_offer(self, sender: str, offer: Offer) -> None:
        state, outcome = self.state, self._outcome(offer)
        self._advance(self._round())
        if sender != self.name:
            self._report_response(sender, ResponseType.REJECT_OFFER)
        state.n_acceptances = int(outcome is not None)
        if sender != self.name and outcome is not None:
            self.negotiator.on_partner_proposal(partner_id=sender, offer=outcome, state=state)
        state.current_offer, state.current_proposer = outcome, sender
        state.last_negotiator = self.negotiator.name if sender == self.name else sender
        state.new_offers.append((sender, outcome))
        state.new_data.append((sender, None))
        state.new_offerer_agents = [None] * len(state.new_offers)

    def _report_response(self, partner: str, response: Any) -> None:
        if (outcome := self.state.current_offer) is not None:
            self.negotiator.on_partner_response(
                state=self.mechanism.state_for(self.negotiator),
                partner_id=partner,
                outcome=outcome,
                response=response,
            )

    def _round(self) -> int:
        return (self.made + self.received) // len(self.seats)

    def _advance(self, step: int) -> None:
        """Close rounds until the mechanism is at `step`, or at its last step.

        Unlike NegMAS, `bargain` lets the very last offer be answered. That answer counts as part of
        the last step.
        """
        while self.state.step < min(step, self.mechanism.n_steps - 1):
            self._close_round()
            self._notify("on_round_start")
            self.state.new_offers, self.state.new_data = [], []

    def _close_round(self) -> None:
        self._notify("on_round_end")
        self.mechanism.history.append(copy(self.state))
        self.state.step += 1
        self.state.relative_time = self.mechanism.relative_time

    def _notify(self, callback: str) -> None:
        """Call one of the negotiator's callbacks. As in NegMAS, a failure does not end the game."""
        try:
            getattr(self.negotiator, callback)(state=self.mechanism.state_for(self.negotiator))
        except Exception as error:
            problem = f"{self.name}'s negotiator failed in {callback.lstrip('_')} with {error!r}."
            warnings.warn(problem, stacklevel=2)

    def _outcome(self, offer: Offer) -> tuple[Any, ...] | None:
        """An offer as an outcome. None if it is outside the agent's domains, so has no utility."""
        whole = {**self.situation.terms.profile.defaults, **offer}
        return self.translation.outcome(whole) if self.translation.holds(whole) else None
