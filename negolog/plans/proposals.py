"""The proposal sets of Lopes et al., section 4.3. Each is listed lazily, in order of score."""

from collections.abc import Collection, Container, Iterator
from heapq import heappop, heappush
from itertools import count

from negolog.offers import Offer, Terms, Value
from negolog.plans.search import Fact, Facts, Search
from negolog.plans.structure import Problem

_REQUIRED = 3.0
"""A gain that outweighs any difference in score."""


class ProposalSets:
    """The proposals that a problem structure gives, as judged by an agent's terms."""

    def __init__(self, problem: Problem, terms: Terms) -> None:
        self._terms, issues = terms, terms.issues
        raw = [node.fact for node in problem.nodes]
        facts = [fact and (fact[0], issues[fact[0]].checked(fact[1])) for fact in raw]
        self._search = Search(problem.nodes, facts, terms.limits)
        self._facts = list(dict.fromkeys(filter(None, facts)))
        self._hard = [(n, v) for n, v in self._facts if issues[n].meets(v, issues[n].limit)]
        self._soft = [(n, v) for n, v in self._hard if issues[n].meets(v, issues[n].aspiration)]

    def all(self, *, worst_first: bool = False) -> Iterator[Offer]:
        """NPS: the facts of each solution that gives no issue two values."""
        return self._ranked(self._facts, None, worst_first)

    def feasible(self, *, worst_first: bool = False) -> Iterator[Offer]:
        """FPS: those that meet the hard constraints on their own issues."""
        return self._ranked(self._hard, None, worst_first)

    def acceptable(self, *, worst_first: bool = False) -> Iterator[Offer]:
        """APS: those that meet the soft constraints too."""
        return self._ranked(self._soft, None, worst_first)

    def unacceptable(self, *, worst_first: bool = False) -> Iterator[Offer]:
        """NAPS: those that are feasible, but miss some aspiration."""
        return self._ranked(self._hard, set(self._hard) - set(self._soft), worst_first)

    def flexible(self, proposal: Offer) -> dict[str, Value]:
        """The best fact within the limit on each issue that a proposal leaves out."""
        best_last = sorted(self._hard, key=self._gain)
        return {name: value for name, value in best_last if name not in proposal}

    def optional(self) -> frozenset[str]:
        """The issues on the agenda that some solution leaves out."""
        agenda, found = {name for name, _ in self._facts}, set[str]()
        for name in agenda - self._search.unavoidable():
            if name not in found:
                fewest = self._search.best({f: -1.0 for f in self._facts if f[0] != name})
                found |= set() if fewest is None else agenda - dict(fewest).keys()
        return frozenset(found)

    def _gain(self, fact: Fact) -> float:
        """What a fact adds to the score of an offer that leaves its issue out."""
        issue = self._terms.issues[fact[0]]
        absent = 0.0 if issue.default is None else issue.score(issue.default)
        return issue.weight * (issue.score(fact[1]) - absent)

    def _ranked(
        self, facts: Collection[Fact], marked: Container[Fact] | None, worst_first: bool
    ) -> Iterator[Offer]:
        """Lawler's method: give the best, split the rest into cases, and queue the best of each."""
        gains = {fact: -self._gain(fact) if worst_first else self._gain(fact) for fact in facts}
        queue: list[tuple[float, int, Facts, Collection[Fact], frozenset[str]]] = []
        serial = count()

        def consider(allowed: Collection[Fact], required: frozenset[str]) -> None:
            steered = {fact: gains[fact] + _REQUIRED * (fact[0] in required) for fact in allowed}
            best = self._search.best(steered, marked)
            if best is not None and required <= dict(best).keys():
                loss = -round(sum(gains[fact] for fact in best), 10)
                heappush(queue, (loss, next(serial), best, allowed, required))

        consider(facts, frozenset())
        while queue:
            _, _, best, allowed, required = heappop(queue)
            values = dict(best)
            yield {name: values[name] for name in self._terms.issues if name in values}
            # Each case agrees with `best` on the issues before one, and differs on that one.
            for name in self._terms.issues:
                if name in values:
                    consider([fact for fact in allowed if fact != (name, values[name])], required)
                    required |= {name}
                else:
                    consider(allowed, required | {name})
                allowed = [fact for fact in allowed if fact[0] != name or fact in best]
