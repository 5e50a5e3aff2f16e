"""The player in a reallocation, with its beliefs, its inbox and the resources that it holds."""

from collections.abc import Sequence

from negolog.dialogue import PASS, Move, Turn, View
from negolog.errors import StrategyError
from negolog.logic.resources import Plan, Resources
from negolog.protocols.reallocation.beliefs import AgentBeliefs
from negolog.protocols.reallocation.outcome import Failure, FinalPosition


class Reallocator:
    """A player that follows its policy. If `concurrent`, it reads its inbox in a random order."""

    def __init__(self, beliefs: AgentBeliefs, own: Resources, concurrent: bool) -> None:
        self.beliefs, self._plans, self._concurrent = beliefs, own.plans, concurrent
        self.holding = set(own.has)
        """Kept apart from its beliefs, so that a faulty policy cannot copy or lose a resource."""
        self._inbox: list[Move] = []
        self._applied: list[str] = []
        """The names of the rules applied since its last turn, for that turn's private note."""
        self._idle = False
        """Whether it found nothing to do unprompted, and has read no message since."""

    def hear(self, move: Move) -> None:
        mine = move.sender == self.beliefs.name
        if move.act == "accept" and mine:  # To accept a request is to give the resource.
            self.holding.remove(move.content.resource)
        elif move.act == "accept":
            self.holding.add(move.content.resource)
        if mine:
            return
        self._inbox.append(move)
        # Earlier refusals are read before a withdrawal, or they would restore the withdrawn need.
        if move.act == "withdraw" or not self._concurrent:
            for message in [message for message in self._inbox if message.act != "request"]:
                self._read(message)

    def speak(self, view: View) -> Turn:
        move = None
        while move is None and (self._inbox or not self._idle):
            # None stands for acting unprompted.
            choices: Sequence[Move | None] = self._inbox if self._idle else [*self._inbox, None]
            message = view.random.choice(choices) if self._concurrent else choices[0]
            move = self._act() if message is None else self._read(message)
        if move and move.act == "accept" and move.content.resource not in self.holding:
            raise StrategyError(
                f"rule {self._applied[-1]} has {move.sender} give {move.content.resource}, which "
                "it does not hold. Make has(X, R) a precondition, and -has(X, R) a revision."
            )
        applied, self._applied = self._applied, []
        return Turn(move, {"rules": applied}) if applied else PASS

    def false_belief(self) -> str | None:
        """After the dialogue, describe a false belief that a faulty policy left, or return None."""
        me, instances = self.beliefs.name, self.beliefs.instances
        believed = {resource for holder, resource in instances("has", 2) if holder == me}
        if got := self.holding - believed:
            return f"{me} got {min(got)} but does not know it. Add +has(X, R) on an `accept`."
        if gone := believed - self.holding:
            return f"{me} lacks {min(gone)} but believes otherwise. Add -has(X, R) when giving."
        for _, partner, resource in instances("awaiting", 3):
            return (
                f"{me} still awaits {partner}'s reply about {resource}. "
                "Add -awaiting(X, Y, R) to every rule that takes in a reply."
            )
        return None

    def final_position(self) -> FinalPosition:
        """Whether the agent is satisfied and, for each plan that failed, why."""
        missing = [tuple(r for r in plan if r not in self.holding) for plan in self._plans]
        failures = self._failures(missing)
        for number, plan in enumerate(self._plans):
            if not missing[number]:
                earlier = tuple(failure for failure in failures if failure.plan < number)
                return FinalPosition("satisfied", number, plan, (), earlier)
        status = "unachievable" if failures and failures[-1].keeper else "exhausted"
        last = len(self._plans) - 1
        return FinalPosition(status, last, self._plans[last], missing[last], tuple(failures))

    def _failures(self, missing: Sequence[Plan]) -> list[Failure]:
        """Why it gave up each earlier plan, and why the current one is stuck if it is."""
        instances = self.beliefs.instances
        given_up = instances("blocked", 3) + instances("exhausted", 2)
        failures = [Failure(*arguments) for arguments in given_up]
        for (current,) in instances("current_plan", 1)[:1]:
            if current in range(len(missing)) and missing[current]:
                failures.append(self._last_failure(current, missing[current]))
        return sorted(failures, key=lambda failure: failure.plan)

    def _last_failure(self, plan: int, missing: Plan) -> Failure:
        """The resource on which the current plan is stuck: one that is kept, sought or lacking."""
        if kept := self.beliefs.instances("kept_by", 2):
            keeper, resource = kept[0]
            return Failure(plan, resource, keeper)
        sought = [resource for _, resource in self.beliefs.instances("committed", 2)]
        return Failure(plan, sought[0] if sought else missing[0])

    def _read(self, message: Move) -> Move | None:
        self._inbox.remove(message)
        applied, move = self.beliefs.react(message)
        self._applied += applied
        self._idle = False
        return move

    def _act(self) -> Move | None:
        applied, move = self.beliefs.act()
        self._applied += applied
        self._idle = move is None
        return move
