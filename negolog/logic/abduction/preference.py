"""The order of abducibles and of goals. Preference among supports is in `asp/preference.lp`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from graphlib import CycleError, TopologicalSorter

from negolog.engines.caching import cached_property
from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.grounding import ground_encoding
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Program
from negolog.errors import excerpt, suggestion
from negolog.graphs import reachable
from negolog.language import Literal, predicate
from negolog.limits import Limits
from negolog.spec import Statement

Pair = tuple[str, str]
TIERS = ("an ordinary abducible", "bs", "a lie")


class Order:
    """A strict partial order given by `prefer` pairs. Its transitive closure is never stored."""

    def __init__(
        self,
        names: Collection[str],
        pairs: Iterable[Pair],
        kind: str,
        where: Callable[[Pair], Statement],
    ) -> None:
        self.above: dict[str, list[str]] = defaultdict(list)
        for pair in pairs:
            for name in pair:
                if name not in names:
                    problem = f"`{excerpt(name)}` is not the name of {kind}."
                    way_out = suggestion(name, names) or " Declare it, or remove this preference."
                    raise where(pair).error(problem + way_out, missing=predicate(name))
            self.above[pair[1]].append(pair[0])
        try:
            self.best_first = list(TopologicalSorter(self.above).static_order())
        except CycleError as error:
            cycle = error.args[1]
            members = excerpt(", ".join(sorted(cycle[1:])), 200)
            raise where((cycle[0], cycle[1])).error(
                f"the preferences go round in a cycle: {members}. Remove one of them."
            ) from None

    @cached_property
    def below(self) -> dict[str, list[str]]:
        """For each name, those that are declared worse. A verdict never needs this."""
        found = defaultdict(list)
        for worse, betters in self.above.items():
            for better in betters:
                found[better].append(worse)
        return found

    def worse_than(self, name: str) -> set[str]:
        """Everything that is declared worse, directly or through others."""
        return reachable(self.below.get(name, ()), lambda one: self.below.get(one, ()))


class Preference:
    """Which abducibles an agent would rather rely on."""

    def __init__(
        self,
        tiers: Sequence[Iterable[str]],
        pairs: Sequence[Pair],
        where: Callable[[Pair], Statement],
        limits: Limits,
    ) -> None:
        """`tiers` lists the ordinary abducibles, the bs and the lies, each in declared order."""
        self.tier = {name: tier for tier, names in enumerate(tiers) for name in names}
        self.pairs, self.limits = pairs, limits
        self.order = Order(self.tier, pairs, "an abducible", where)
        for better, worse in pairs:
            if self.tier[better] > self.tier[worse]:
                raise where((better, worse)).error(
                    f"`{better}` is {TIERS[self.tier[better]]}, so it cannot be preferred to "
                    f"`{worse}`, which is {TIERS[self.tier[worse]]}. Remove this preference."
                )

    def is_mentioned(self, name: str) -> bool:
        """Whether any `prefer` names this abducible."""
        return name in self.order.above or name in self.order.below

    def is_outranked(self, name: str) -> bool:
        """Whether an abducible is declared worse than another."""
        return name in self.order.above

    def better(self, first: Set[str], second: Set[str]) -> bool:
        """Whether a support that takes the first abducibles is better than one with the second."""
        if not first <= self.tier.keys() >= second:
            return False
        taken = [*self._atoms("first", first), *self._atoms("second", second)]
        with self._comparer.lock:
            self._comparer.hold(frozenset(taken))
            return self._comparer.satisfiable(["better"])

    @cached_property
    def _comparer(self) -> NamedSolver:
        """A solver for any two supports, so that a comparison needs no grounding."""
        return NamedSolver(self._ground(["#external first(A) : tier(A,_)."]), self.limits)

    def forbid_beaten(
        self, builder: Builder, prefix: str, taken: Set[str], switches: Mapping[str, str]
    ) -> None:
        """Forbid the supports whose abducibles are exactly `taken`, or are less preferred."""
        links = {f"second({number})": switches[name] for name, number in self._numbers.items()}
        first = [f"{atom}." for atom in self._atoms("first", taken)]
        builder.include(self._ground(first), prefix, links)
        builder.forbid(prefix + "no_worse")

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """The number that stands for each abducible, whose name may be a whole rule."""
        return {name: number for number, name in enumerate(self.tier)}

    def _atoms(self, support: str, taken: Set[str]) -> list[str]:
        return [f"{support}({self._numbers[name]})" for name in taken]

    def _ground(self, first: list[str]) -> Program:
        """`preference.lp`, with the statements that say what the `first` support takes."""
        number = self._numbers
        tiers = [f"tier({number[name]},{tier})." for name, tier in self.tier.items()]
        pairs = [f"prefer({number[better]},{number[worse]})." for better, worse in self.pairs]
        return ground_encoding("preference.lp", [*tiers, *pairs, *first], self.limits)

    def rank(self) -> list[str]:
        """The abducibles sorted by tier, then longest chain of better ones, then declaration."""
        has_unmentioned = {tier for name, tier in self.tier.items() if not self.is_mentioned(name)}
        chain: dict[str, int] = {}
        for name in self.order.best_first:
            tier = self.tier[name]
            longest = [
                chain[up] + 1 for up in self.order.above.get(name, ()) if self.tier[up] == tier
            ]
            chain[name] = max(longest, default=self.is_outranked(name) and tier in has_unmentioned)
        return sorted(self.tier, key=lambda name: (self.tier[name], chain.get(name, 0)))


class GoalOrder:
    """Which goals an agent would rather reach."""

    def __init__(self, goals: Collection[Literal], pairs: Mapping[Pair, Statement]) -> None:
        self.order = Order(goals, pairs, "a goal", pairs.__getitem__)
        chain: dict[str, int] = {}
        for goal in self.order.best_first:
            chain[goal] = max((chain[up] + 1 for up in self.order.above.get(goal, ())), default=0)
        self.rank = sorted(goals, key=lambda goal: chain.get(goal, 0))

    def is_worse(self, first: Set[Literal], second: Set[Literal]) -> bool:
        """Whether each of `first` is matched or bettered in `second`, and not the reverse."""
        return first <= self._and_worse(second) and not second <= self._and_worse(first)

    def _and_worse(self, goals: Set[Literal]) -> set[Literal]:
        return set(goals).union(*map(self.order.worse_than, goals))
