"""The player in a reallocation, with its beliefs, its inbox and the resources that it holds."""

from collections.abc import Sequence

from negolog.dialogue import PASS, Move, Turn, View
from negolog.errors import StrategyError
from negolog.logic.resources import Plan, Resources
from negolog.protocols.reallocation.beliefs import AgentBeliefs
from negolog.protocols.reallocation.outcome import Failure, FinalPosition


class Reallocator:
    """A player that follows its policy. If `concurrent`, it reads its inbox in a random order."""

    def __init__(self, framework: AgentBeliefs, own: Resources, concurrent: bool) -> None:
        self.framework, self._plans, self._concurrent = framework, own.plans, concurrent
        self.holding = set(own.has)
        """Kept apart from its beliefs, so that a faulty policy cannot copy or lose a resource."""
        self._inbox: list[Move] = []
        self._applied: list[str] = []
        self._idle = False

    def hear(self, move: Move) -> None:
        mine = move.sender == self.framework.name
        if move.act == "accept" and mine:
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
        me, beliefs = self.framework.name, self.framework.beliefs
        believed = {resource for holder, resource in beliefs("has", 2) if holder == me}
        if got := self.holding - believed:
            return f"{me} got {min(got)} but does not know it. Add +has(X, R) on an `accept`."
        if gone := believed - self.holding:
            return f"{me} lacks {min(gone)} but believes otherwise. Add -has(X, R) when giving."
        for _, partner, resource in beliefs("awaiting", 3):
            return (
                f"{me} still awaits {partner}'s reply about {resource}. "
                "Add -awaiting(X, Y, R) to every rule that takes in a reply."
            )
        return None

    def standing(self) -> FinalPosition:
        """Whether the agent is satisfied and, for each plan that failed, why."""
        beliefs = self.framework.beliefs
        failures = [Failure(*found) for found in beliefs("blocked", 3) + beliefs("exhausted", 2)]
        missing = [tuple(r for r in plan if r not in self.holding) for plan in self._plans]
        current = next((plan for (plan,) in beliefs("current_plan", 1)), -1)
        if current in range(len(missing)) and missing[current]:
            failures.append(self._last_failure(current, missing[current]))
        failures.sort(key=lambda failure: failure.plan)
        if () in missing:
            plan = missing.index(())
            earlier = tuple(failure for failure in failures if failure.plan < plan)
            return FinalPosition("satisfied", plan, self._plans[plan], (), earlier)
        status = "unachievable" if failures and failures[-1].keeper else "exhausted"
        return FinalPosition(
            status, len(missing) - 1, self._plans[-1], missing[-1], tuple(failures)
        )

    def _last_failure(self, plan: int, missing: Plan) -> Failure:
        """The resource on which the current plan is stuck: one that is kept, sought or lacking."""
        if kept := self.framework.beliefs("kept_by", 2):
            keeper, resource = kept[0]
            return Failure(plan, resource, keeper)
        sought = [resource for _, resource in self.framework.beliefs("committed", 2)]
        return Failure(plan, sought[0] if sought else missing[0])

    def _read(self, message: Move) -> Move | None:
        self._inbox.remove(message)
        applied, move = self.framework.react(message)
        self._applied += applied
        self._idle = False
        return move

    def _act(self) -> Move | None:
        applied, move = self.framework.act()
        self._applied += applied
        self._idle = move is None
        return move
