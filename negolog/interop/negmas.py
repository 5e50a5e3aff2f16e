"""NegMAS both ways: an agent in its `SAOMechanism`, and its negotiators in `bargain`."""

from collections.abc import Callable
from random import Random
from typing import Any

from negolog.agent import Agent, Literals
from negolog.errors import NegologError, missing_extra
from negolog.logic.utility import Issue, Offer, Terms
from negolog.protocols.bargaining import Bargainer, Reply, Situation, Strategy, prepare

try:
    from negmas import Negotiator, make_issue, make_os
    from negmas.preferences import LinearAdditiveUtilityFunction, MappingUtilityFunction
    from negmas.sao import ResponseType, SAOMechanism, SAONegotiator, SAOResponse
except ImportError:
    raise missing_extra("negmas", "playing with NegMAS") from None

__all__ = ["NegologNegotiator", "negmas_strategy", "outcome_space", "utility_function"]

_ACTS = ("propose", "accept", "reject", "quit")


def outcome_space(agent: Agent) -> Any:
    """An agent's issues as a NegMAS outcome space, whose outcomes are tuples in their order."""
    return _space(agent.terms)


def utility_function(agent: Agent) -> Any:
    """An agent's undiscounted utility and its reservation value, without its limits and rules."""
    return _function(agent.terms)


class NegologNegotiator(SAONegotiator):  # type: ignore[misc]
    """An agent as a NegMAS negotiator. It keeps to its limits and hard rules there too.

    The mechanism's issues are matched to the agent's by name. Other keywords go to NegMAS.
    """

    def __init__(
        self,
        agent: Agent,
        strategy: Strategy | str | None = None,
        *,
        heard: Literals = (),
        seed: int = 0,
        **keywords: Any,
    ) -> None:
        self._bargainer = Bargainer(prepare(agent), strategy, heard)
        self._bargainer.terms.require_deal(self._bargainer.heard)
        self._random = Random(f"{seed} {agent.name}")
        self._decided: Reply | None = None
        self._own_function = not {"ufun", "preferences"} & keywords.keys()
        self._latest: object = None
        super().__init__(**{"name": agent.name, **keywords})

    def join(self, nmi: Any, state: Any, **keywords: Any) -> bool:
        terms, issues = self._bargainer.terms, nmi.outcome_space.issues
        self._names = [terms.profile.issue(issue.name).name for issue in issues]
        given = {*self._names, *terms.profile.defaults, *terms.optional}
        if absent := [n for n in terms.issues if n not in given]:
            raise NegologError(
                f"the mechanism has no issue `{absent[0]}`. Use outcome_space(agent)."
            )
        if self._own_function and not (keywords.get("ufun") or keywords.get("preferences")):
            keywords["ufun"] = _function(terms, nmi.outcome_space)
        self._bargainer.begin(self._bargainer.preparation)
        self._bargainer.allows = lambda offer: self._fits(offer, issues)
        return bool(super().join(nmi, state, **keywords))

    def on_partner_proposal(self, state: Any, partner_id: str, offer: Any) -> None:
        self._latest = partner_id, offer
        self._bargainer.receive(partner_id, self._offer(offer))

    def respond(self, state: Any, source: str | None = None) -> Any:
        if state.current_offer is None:
            return ResponseType.REJECT_OFFER
        if self._latest != (state.current_proposer, state.current_offer):  # Callbacks may be off.
            self.on_partner_proposal(state, state.current_proposer, state.current_offer)
        # NegMAS lets the last party of the last step propose, but nobody answer.
        doomed = self._turns_left(state) == 0
        self._decided = self._decide(state, self._offer(state.current_offer), _ACTS[doomed:])
        if self._decided == "accept":
            return ResponseType.ACCEPT_OFFER
        quits = self._decided == "quit"
        return ResponseType.END_NEGOTIATION if quits else ResponseType.REJECT_OFFER

    def propose(self, state: Any, dest: str | None = None) -> tuple[Any, ...] | None:
        reply, self._decided = self._decided, None
        if reply is None or isinstance(reply, str):
            reply = self._decide(state, None, ("propose", "quit"))
        if isinstance(reply, str):
            return None
        self._bargainer.sent(reply)
        whole = {**self._bargainer.terms.profile.defaults, **reply}
        return tuple(whole[name] for name in self._names)

    def _decide(self, state: Any, offer: Offer | None, acts: tuple[str, ...]) -> Reply:
        time, turns = min(1.0, state.relative_time), self._turns_left(state)
        return self._bargainer.decide(offer, acts, random=self._random, time=time, turns_left=turns)

    def _turns_left(self, state: Any) -> int:
        """How many more of its proposals can be answered. A time limit gives an estimate."""
        time = state.relative_time
        by_clock = (
            (state.step + 1) * (1 - time) / time if self.nmi.time_limit < 1e9 and time else 1e9
        )
        if self.nmi.n_steps is None:
            return int(by_clock)
        is_last = self.nmi.negotiator_index(self.id) == self.nmi.n_negotiators - 1
        return int(min(by_clock, self.nmi.n_steps - state.step - is_last))

    def _offer(self, outcome: tuple[Any, ...]) -> Offer:
        return _offer(self._bargainer.terms, self._names, outcome)

    def _fits(self, offer: Offer, issues: Any) -> bool:
        """Whether an offer is an outcome of the mechanism, whose domains may be narrower."""
        whole = {**self._bargainer.terms.profile.defaults, **offer}
        return all(i.name in whole and i.is_valid(whole[i.name]) for i in issues)


def negmas_strategy(make: Callable[[], Any]) -> Strategy:
    """A strategy that asks a NegMAS negotiator, such as `BoulwareTBNegotiator`, what to do.

    `make` gives a new one for each dialogue. It knows nothing of limits and hard rules, so an
    illegal offer of its own becomes the nearest legal one, and it cannot accept an illegal offer.
    """
    if isinstance(make, Negotiator) or not callable(make):
        raise NegologError("give negmas_strategy the negotiator's class, not a negotiator.")

    def strategy(situation: Situation) -> Reply:
        if (guest := situation.memory.get(strategy)) is None:
            guest = situation.memory[strategy] = _Guest(make(), situation)
        reply: Reply = guest.reply(situation)
        return reply

    return strategy


class _Others(SAONegotiator):  # type: ignore[misc]
    """The seat of the other parties in a mechanism that is never run."""

    def propose(self, state: Any, dest: str | None = None) -> None:
        return None


class _Guest:
    """A NegMAS negotiator, in a mechanism whose state follows our dialogue."""

    def __init__(self, negotiator: Any, situation: Situation) -> None:
        terms = situation.terms
        self.negotiator, self.others, self.names = negotiator, _Others(), list(terms.issues)
        self.mechanism = SAOMechanism(
            outcome_space=_space(terms), n_steps=max(1, situation.turns_left)
        )
        self.mechanism.add(negotiator, ufun=_function(terms, self.mechanism.outcome_space))
        self.mechanism.add(self.others)
        self.state, self.told = self.mechanism.state, 0
        self.state.running = self.state.started = True
        negotiator._on_negotiation_start(self.state)

    def reply(self, situation: Situation) -> Reply:
        state, terms = self.state, situation.terms
        steps = self.mechanism.n_steps
        state.step = min(steps - 1, int(situation.time * steps))
        state.relative_time = (state.step + 1) / (steps + 1)
        for _, offer in situation.received[self.told :]:
            if (outcome := self._outcome(terms, offer)) is not None:
                self.negotiator.on_partner_proposal(state, self.others.id, outcome)
        self.told = len(situation.received)
        legal = situation.offer is not None and situation.allows(situation.offer)
        state.current_offer = self._outcome(terms, situation.offer) if legal else None
        state.current_proposer = self.others.id if state.current_offer else None
        proposing = "propose" in situation.acts
        if state.current_offer is not None:
            answer = SAOResponse.from_extended(
                self.negotiator.respond_(state, self.others.id), None
            )
            if answer.response == ResponseType.ACCEPT_OFFER:
                return "accept"
            if answer.response in (ResponseType.END_NEGOTIATION, ResponseType.LEAVE):
                return "quit"
        if not proposing:
            return "reject" if situation.offer is not None else "acknowledge"
        proposal = SAOResponse.from_extended(
            ResponseType.REJECT_OFFER, self.negotiator.propose_(state)
        )
        if proposal.outcome is None:
            return "quit"
        return situation.nearest(_offer(terms, self.names, proposal.outcome)) or "quit"

    def _outcome(self, terms: Terms, offer: Offer | None) -> tuple[Any, ...] | None:
        whole = {**terms.profile.defaults, **(offer or {})}
        known = all(issue.holds(whole.get(name)) for name, issue in terms.issues.items())
        return tuple(whole[name] for name in self.names) if known else None


def _offer(terms: Terms, names: list[str], outcome: tuple[Any, ...]) -> Offer:
    plain = (value.item() if hasattr(value, "item") else value for value in outcome)
    return {name: terms.issues[name].usual(v) for name, v in zip(names, plain, strict=True)}


def _space(terms: Terms) -> Any:
    def values(issue: Issue) -> Any:
        if issue.kind == "qualitative":
            return list(issue.table)
        number = int if issue.kind == "integer" else float
        return number(issue.low), number(issue.high)

    return make_os([make_issue(values(issue), name) for name, issue in terms.issues.items()])


def _function(terms: Terms, space: Any = None) -> Any:
    space = _space(terms) if space is None else space
    profile, names = terms.profile, [issue.name for issue in space.issues]
    shared = {"outcome_space": space, "reserved_value": profile.reservation}
    issues = [terms.issues[name] for name in names]
    capped = sum(issue.weight * issue.score(issue.best) for issue in issues) > profile.cap + 1e-9
    if profile.bonuses or capped or len(issues) < len(terms.issues):
        return MappingUtilityFunction(lambda o: terms.score(_offer(terms, names, o)), **shared)
    values = [dict(issue.table) or issue.score for issue in issues]
    return LinearAdditiveUtilityFunction(values, [issue.weight for issue in issues], **shared)
