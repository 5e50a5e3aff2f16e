"""Open deals: what two honest agents would sign with all their cards on the table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from negolog.engines.grounding import encoding, ground
from negolog.engines.program import Program
from negolog.engines.solver import Solver
from negolog.logic.abduction.knowledge import Knowledge
from negolog.logic.abduction.mind import Mind
from negolog.terms import Literal, arguments, atom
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
    """Otherwise, a least set of hypotheses whose true answers rule it out. With none, it would
    take an answer that is private."""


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

    def __init__(self, first: Mind, second: Mind) -> None:
        check_pair(first.knowledge, second.knowledge)
        self.minds = first, second
        self.sides = tuple(zip((first.knowledge, second.knowledge), _PREFIXES, strict=True))
        both = first.knowledge.program.beside(second.knowledge.program, _PREFIXES[1], same={})
        self.program = program = self._linked(both)
        self.answers = [
            {program[f"{prefix}__heard({member})"]: member for member in side.hearable}
            for side, prefix in self.sides
        ]
        """For each agent, what it may hear."""
        hearable = [on for answers in self.answers for on in answers]
        self.solver = Solver(program.freeing(hearable), first.knowledge.limits)
        asked = (h for side, _ in self.sides for h in side.hypotheses)
        self.open = {program[n]: h for h in asked if (n := f"{_LINK}open({h})") in program.atoms}
        self._switches: dict[Literal, int] = {}
        self.secrecy = program[f"{_LINK}secrecy"]
        self.goals = [g for g in first.knowledge.goals.rank if g in second.knowledge.declared.goals]

    def deal(self, goal: Literal) -> Deal | None:
        """An open deal on one goal, which the gate of each agent allows."""
        given = [*self._reaching(goal, _PREFIXES), *self.open, self.secrecy]
        if any(mind.gate and not mind.can_reach({goal}) for mind in self.minds):
            return None
        while (
            true := self.solver.model(given, [on for a in self.answers for on in a])
        ) is not None:
            heard = [frozenset(own[on] for on in true if on in own) for own in self.answers]
            for mind, own, told in zip(self.minds, self.answers, heard, strict=True):
                if not mind.is_permitted({goal}, told):
                    read = set(mind.read_by_gate(own.values()))
                    same = (on if m in told else -on for on, m in own.items() if m in read)
                    self.solver.forbid([self._seeking(goal), *same])
                    break
            else:
                names = (side.declared.spec.name for side, _ in self.sides)
                return Deal(goal, dict(zip(names, heard, strict=True)))
        return None

    def impasse(self, goal: Literal) -> Impasse:
        """Why there is no open deal on one goal."""
        unwilling = tuple(
            side.declared.spec.name
            for mind, (side, prefix) in zip(self.minds, self.sides, strict=True)
            if not self.solver.satisfiable(self._reaching(goal, (prefix,))[1:])
            or (mind.gate and not mind.can_reach({goal}))
        )
        reaching = [*self._reaching(goal, _PREFIXES), self.secrecy]
        core = self.solver.minimal_core(reaching, list(self.open)) or ()
        return Impasse(goal, unwilling, tuple(sorted(self.open[on] for on in core)))

    def _reaching(self, goal: Literal, prefixes: tuple[str, ...]) -> list[int]:
        program = self.program
        own = (on for p in prefixes for on in (program[p + goal], -program[p + "__dishonest"]))
        return [self._seeking(goal), *own]

    def _seeking(self, goal: Literal) -> int:
        """A switch for the answers that a gate has refused with this goal."""
        if goal not in self._switches:
            self._switches[goal] = self.solver.switch()
        return self._switches[goal]

    def _linked(self, both: Program) -> Program:
        first = self.sides[0][0]
        facts = "".join(
            f"hypothesis({number},{member})."
            + f"private({number},{member})."
            * (not self.sides[2 - number][0].declared.is_public(member))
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


def open_deals(first: Mind, second: Mind) -> Deals:
    """One deal or impasse for each shared goal, in the first agent's order of preference."""
    joint = JointProgram(first, second)
    found = {goal: joint.deal(goal) for goal in joint.goals}
    impasses = (joint.impasse(goal) for goal, deal in found.items() if deal is None)
    return Deals(tuple(filter(None, found.values())), tuple(impasses))
