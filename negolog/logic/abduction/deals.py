"""Open deals: what two honest agents would sign with all their cards on the table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from negolog.engines.grounding import encoding, ground
from negolog.engines.program import Program
from negolog.engines.solver import Solver
from negolog.logic.abduction.knowledge import Knowledge
from negolog.terms import Literal, arguments, atom, complement
from negolog.worded import Worded

_PREFIXES = ("", "second:")
_LINK = "link:"


@dataclass(frozen=True)
class Deal(Worded):
    """A goal that both agents reach honestly, once each has answered the other's hypotheses."""

    topic: ClassVar[str] = "deals"

    goal: Literal
    heard: Mapping[str, frozenset[Literal]]
    """For each agent, the other's answers to its hypotheses."""


@dataclass(frozen=True)
class Impasse(Worded):
    """Why a shared goal has no open deal."""

    topic: ClassVar[str] = "deals"

    goal: Literal
    unwilling: tuple[str, ...]
    """The agents that cannot reach it honestly, whatever they hear."""
    disputed: tuple[Literal, ...]
    """Otherwise, a least set of hypotheses whose true answers rule it out."""


@dataclass(frozen=True)
class Deals(Worded):
    """For each goal that two agents share, a deal or an impasse. Iterating gives the deals."""

    topic: ClassVar[str] = "deals"

    deals: tuple[Deal, ...]
    impasses: tuple[Impasse, ...]

    def __iter__(self) -> Iterator[Deal]:
        return iter(self.deals)

    def __len__(self) -> int:
        return len(self.deals)


def check_pair(first: Knowledge, second: Knowledge) -> None:
    """Refuse a hypothesis that both agents claim: nobody could answer it."""
    claimed = {atom(member) for member in first.hypotheses}
    for member, statement in second.declared.hypotheses.items():
        if atom(member) in claimed:
            raise statement.error(
                f"`{atom(member)}` is a hypothesis of both {first.declared.spec.name} and "
                f"{second.declared.spec.name}. A hypothesis is about the other party, so make it "
                "a fact or remove it in the spec of the party that it describes."
            )


class JointProgram:
    """Both agents' ground programs as one, linked by `asp/deals.lp`."""

    def __init__(self, first: Knowledge, second: Knowledge) -> None:
        check_pair(first, second)
        self.sides = tuple(zip((first, second), _PREFIXES, strict=True))
        both = first.program.beside(second.program, _PREFIXES[1], same={})
        self.program = program = self._linked(both)
        hearable = [on for name, on in program.atoms.items() if "__heard(" in name[:15]]
        self.solver = Solver(program.freeing(hearable), first.limits)
        self.open = {
            program[f"{_LINK}open({h})"]: h for side in (first, second) for h in side.hypotheses
        }
        self.goals = [goal for goal in first.goals.rank if goal in second.declared.goals]

    def deal(self, goal: Literal) -> Deal | None:
        """An open deal on one goal."""
        answers = {
            side.declared.spec.name: {
                self.program[f"{prefix}__heard({member})"]: member
                for hypothesis in side.hypotheses
                for member in (hypothesis, complement(hypothesis))
            }
            for side, prefix in self.sides
        }
        watch = [on for heard in answers.values() for on in heard]
        true = self.solver.model([*self._reaching(goal, _PREFIXES), *self.open], watch)
        if true is None:
            return None
        heard = {name: frozenset(a[on] for on in true if on in a) for name, a in answers.items()}
        return Deal(goal, heard)

    def impasse(self, goal: Literal) -> Impasse:
        """Why there is no open deal on one goal."""
        unwilling = tuple(
            side.declared.spec.name
            for side, prefix in self.sides
            if not self.solver.satisfiable(self._reaching(goal, (prefix,)))
        )
        core = self.solver.minimal_core(self._reaching(goal, _PREFIXES), list(self.open)) or ()
        return Impasse(goal, unwilling, tuple(sorted(self.open[on] for on in core)))

    def _reaching(self, goal: Literal, prefixes: tuple[str, ...]) -> list[int]:
        program = self.program
        return [on for p in prefixes for on in (program[p + goal], -program[p + "__dishonest"])]

    def _linked(self, both: Program) -> Program:
        first = self.sides[0][0]
        facts = "".join(
            f"hypothesis({number},{member})."
            for number, (side, _) in enumerate(self.sides, 1)
            for member in side.hypotheses
        )
        spec = first.declared.spec
        links = ground([], encoding("deals.lp") + facts, path=spec.path, limits=first.limits)
        same = {}
        for name, on in links.atoms.items():
            if name.startswith(("holds(", "heard(")):
                number, member = arguments(name)
                own_name = member if name.startswith("holds(") else f"__heard({member})"
                same[on] = both[_PREFIXES[int(number) - 1] + own_name]
        return both.beside(links, _LINK, same)


def open_deals(first: Knowledge, second: Knowledge) -> Deals:
    """One deal or impasse for each shared goal, in the first agent's order of preference."""
    joint = JointProgram(first, second)
    found = {goal: joint.deal(goal) for goal in joint.goals}
    impasses = (joint.impasse(goal) for goal, deal in found.items() if deal is None)
    return Deals(tuple(filter(None, found.values())), tuple(impasses))
