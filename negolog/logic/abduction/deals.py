"""Open deals: what two honest agents would sign if each answered the other's hypotheses."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.grounding import ground_encoding
from negolog.engines.clingo.named import NamedSolver
from negolog.engines.clingo.program import Condition, Program, no
from negolog.language import Literal, atom
from negolog.logic.abduction.knowledge import Knowledge
from negolog.logic.abduction.supports import Supports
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
    """The agents that cannot reach the goal honestly, whatever they hear."""
    disputed: tuple[Literal, ...]
    """If both are willing, a minimal set of hypotheses whose true answers rule the goal out.

    It is empty if a deal would need an answer that is private.
    """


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
    """Refuse a hypothesis that both agents declare, since neither could answer it."""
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

    def __init__(self, first: Supports, second: Supports) -> None:
        check_pair(first.knowledge, second.knowledge)
        self.sides = tuple(zip((first, second), _PREFIXES, strict=True))
        self.answers = [
            {prefix + heard: m for m, heard in side.knowledge.hearable.items()}
            for side, prefix in self.sides
        ]
        """For each agent, the literals that it may hear, by their atoms in the joint program."""
        program = self._linked()
        self.solver = NamedSolver(program, first.knowledge.limits)
        asked = (h for side, _ in self.sides for h in side.knowledge.hypotheses)
        self.open = {name: h for h in asked if (name := f"{_LINK}open({h})") in program.atoms}
        self.goals = [g for g in first.knowledge.goals.rank if g in second.knowledge.declared.goals]

    def deal(self, goal: Literal) -> Deal | None:
        """An open deal on one goal that both agents' gates allow, or None."""
        if any(side.gate and not side.can_reach({goal}) for side, _ in self.sides):
            return None
        unrefused = self.solver.switch()
        given = [unrefused, *self._reaching(goal, _PREFIXES), *self.open]
        watched = [name for own in self.answers for name in own]
        while (true := self.solver.model(given, watched)) is not None:
            heard = [frozenset(own[name] for name in true if name in own) for own in self.answers]
            for (side, _), own, told in zip(self.sides, self.answers, heard, strict=True):
                if not side.is_permitted({goal}, told):
                    read = set(side.read_by_gate(own.values()))
                    refused = (n if m in told else no(n) for n, m in own.items() if m in read)
                    self.solver.forbid([unrefused, *refused])
                    break
            else:
                names = (side.knowledge.declared.spec.name for side, _ in self.sides)
                return Deal(goal, dict(zip(names, heard, strict=True)))
        return None

    def impasse(self, goal: Literal) -> Impasse:
        """Why there is no open deal on one goal."""
        unwilling = tuple(
            side.knowledge.declared.spec.name
            for side, prefix in self.sides
            if not self.solver.satisfiable(self._reaching(goal, (prefix,))[1:])
            or (side.gate and not side.can_reach({goal}))
        )
        core = self.solver.minimal_core(self._reaching(goal, _PREFIXES), list(self.open)) or ()
        return Impasse(goal, unwilling, tuple(sorted(self.open[name] for name in core)))

    def _reaching(self, goal: Literal, prefixes: tuple[str, ...]) -> list[Condition]:
        return [
            f"{_LINK}secrecy",
            *(c for p in prefixes for c in (p + goal, no(p + "__dishonest"))),
        ]

    def _linked(self) -> Program:
        knowledge = [side.knowledge for side, _ in self.sides]
        facts, links = [], dict[str, str]()
        for number, (own, other, prefix) in enumerate(
            zip(knowledge, knowledge[::-1], _PREFIXES, strict=True), 1
        ):
            for member in own.hypotheses:
                facts.append(f"hypothesis({number},{member}).")
                if not other.declared.is_public(member):
                    facts.append(f"private({number},{member}).")
            disputable = own.certainties.disputed(own.hypotheses, own.declared.answers)
            facts += [f"disputable({number},{member})." for member in sorted(disputable)]
            links |= {
                f"holds({number},{member})": prefix + member
                for member in (*own.hearable, *other.hearable)
            }
            links |= {
                f"heard({number},{member})": prefix + heard
                for member, heard in own.hearable.items()
            }
        builder = Builder(knowledge[0].program)
        builder.include(knowledge[1].program, _PREFIXES[1])
        builder.free(name for own in self.answers for name in own)
        builder.include(ground_encoding("deals.lp", facts, knowledge[0].limits), _LINK, links)
        return builder.program()


def open_deals(first: Supports, second: Supports) -> Deals:
    """One deal or impasse for each shared goal, in the first agent's order of preference."""
    joint = JointProgram(first, second)
    found = {goal: joint.deal(goal) for goal in joint.goals}
    impasses = (joint.impasse(goal) for goal, deal in found.items() if deal is None)
    return Deals(tuple(filter(None, found.values())), tuple(impasses))
