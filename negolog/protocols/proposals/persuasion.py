"""A party to `negotiate` that can be argued with: it disputes, explains and retracts."""

from collections.abc import Sequence, Set
from dataclasses import replace

from negolog.agent import Agent
from negolog.dialogue import PASS, Move, Turn, View
from negolog.jsonable import Json, jsonable
from negolog.language import Literal, complements
from negolog.logic.abduction import Proposal
from negolog.logic.abduction.revising import defeated
from negolog.logic.grounds import Grounds
from negolog.protocols.bilateral import Choice, Floor, Memory, Negotiator
from negolog.protocols.bilateral.explaining import answer_why
from negolog.protocols.proposals.asking import careful
from negolog.protocols.proposals.rules import ASIDES
from negolog.protocols.proposals.seat import GoalsSeat


class RevisingSeat(GoalsSeat):
    """A seat that forgets the claims that it disputes, and is not bound by what was defeated."""

    def __init__(
        self, agent: Agent, memory: Memory | None = None, witnesses: Sequence[Agent] = ()
    ) -> None:
        self._stated: dict[Literal, None] = {}
        """All that this side has stated, with the latest last."""
        self.questioned: set[Literal] = set()
        """The other side's denials that this side has asked about."""
        self.grounds: list[Grounds] = []
        """The answers that it has had."""
        self.asides: list[Move] = []
        """The other side's moves, other than proposals, since this side last chose one."""
        self._exceptions: dict[object, frozenset[Literal]] = {}
        super().__init__(agent, memory, witnesses)
        self._revise()

    @property
    def retracted(self) -> frozenset[Literal]:
        return frozenset(self._stated.keys() - self.said)

    def unless(self, proposal: Proposal | None = None) -> frozenset[Literal]:
        threats = super().unless(proposal)
        if threats and proposal is not None and self.received:
            # The other side asks why its assumption is denied, and so learns these exceptions.
            denials = proposal.conditions & complements(self.received[-1].assumptions)
            if told := threats & frozenset().union(*map(self._exceptions_to, denials)):
                rest = proposal.having(conditions=proposal.conditions - denials)
                threats = threats - told | super().unless(rest)
        return threats - self.supports.knowledge.certainties.disputed(threats, self.heard)

    def unexplained(self) -> Literal | None:
        """A denial, in the latest proposal, of what this side assumed and has not asked about."""
        latest = self.memory.received[-1][1].conditions if self.memory.received else frozenset()
        return min(latest & complements(self.raised) - self.questioned, default=None)

    def can_be_argued_out_of(self, default: Literal) -> bool:
        return bool(self._exceptions_to(default))

    def _exceptions_to(self, default: Literal) -> frozenset[Literal]:
        """The answers to hypotheses that the agent would name, if asked why a default holds."""
        if (key := (default, self.heard)) not in self._exceptions:
            wanted = answer_why(self.agent, self.heard, default, None).wanted()
            self._exceptions[key] = self.supports.knowledge.declared.answers.intersection(wanted)
        return self._exceptions[key]

    def defeating(self, grounds: Grounds) -> list[Literal]:
        """Unsaid facts of the agent's own that would defeat the other side's argument."""
        supports, declared = self.supports, self.supports.knowledge.declared
        own = [m for m in grounds.wanted() if declared.is_public(m) and m not in declared.answers]
        if not supports.can(honest := supports.conditions("honest")):
            supports = replace(supports, heard=frozenset())  # The denial may leave it no support.
        facts = supports.solver.consequences(supports.conditions("current") + honest, own)
        return [fact for fact in grounds.defeating(facts or set()) if fact not in self.said]

    def take_inquiries(self) -> Json:
        """A note of the inquiries that have not been noted yet."""
        found, self._inquiries = self._inquiries, []
        return jsonable({"inquiries": found}) if found else None

    def receive(self, sender: str, offer: Proposal) -> None:
        super().receive(sender, offer)
        self._revise()

    def hear_facts(self, claims: Set[Literal]) -> None:
        """Record claims that came without a proposal."""
        self._hear(frozenset(filter(None, map(self.admit, sorted(claims)))))
        self.claimed |= claims
        self._revise()

    def say_facts(self, facts: Set[Literal]) -> None:
        """Record what this side has stated."""
        for fact in sorted(facts):
            self._stated.pop(fact, None)
            self._stated[fact] = None
        super().say_facts(facts)

    def forget(self, claims: Set[Literal]) -> None:
        """Record a retraction by the other side. A claim that can only hurt is kept."""
        dropped = {c for c in claims if not self.supports.knowledge.declared.is_unlisted(c)}
        # What a witness has borne out does not rest on the other side's word.
        self.supports = replace(self.supports, heard=self.heard - (dropped - self._witnessed))
        self.claimed -= dropped
        self.raised -= complements(dropped)
        self.questioned -= dropped
        self.fresh_from = len(self.sent)

    @property
    def _witnessed(self) -> set[Literal | None]:
        return set(self.memory.weighed.values())

    def _hear(self, claims: Set[Literal]) -> None:
        knowledge = self.supports.knowledge
        # A liar who is contradicted keeps to its story, and does not take the denial to heart.
        story = filter(knowledge.declared.is_disinformation, self.said)
        heard = knowledge.certainties.remembered(self.heard, claims - complements(story))
        self.disputed = (self.disputed | self.heard | claims) - heard
        if heard != self.heard:
            self.supports = replace(self.supports, heard=heard)

    def _revise(self) -> None:
        standing = [member for member in self._stated if member in self.said]
        if lost := defeated(self.supports, standing):
            self.supports = replace(self.supports, said=self.said - lost)
            stating = [n for n, sent in enumerate(self.sent, 1) if sent.conditions & lost]
            self.fresh_from = max([self.fresh_from, *stating])


class Proposer(Negotiator):
    """A negotiator that also answers "why", and announces what it retracts.

    Its strategy may reply "why" to ask, and then "state" to give the facts that defeat the answer.
    """

    seat: RevisingSeat

    def __init__(self, seat: RevisingSeat, strategy: Choice = None) -> None:
        super().__init__(seat, strategy)
        self._last = Move("", (), "")
        self._announced = frozenset[Literal]()
        self._has_asked = False
        """Whether it has asked about a refusal since the other side's latest proposal."""

    def hear(self, move: Move) -> None:
        seat, own = self.seat, move.sender == self.name
        self._last = move
        if not own and move.act in ASIDES:
            seat.asides.append(move)
        match move.act:
            case "why" if own and move.content:
                seat.questioned.add(move.content)
            case "why" if own:
                self._has_asked = True
            case "because" if not own:
                seat.grounds.append(move.content)
            case "state" if own:
                seat.say_facts(frozenset(move.content))
                seat.fresh_from = len(seat.sent)
            case "state":
                seat.hear_facts(frozenset(move.content))
            case "retract" if own:
                self._announced |= frozenset(move.content)
            case "retract":
                seat.forget(frozenset(move.content))
            case _:
                self._has_asked &= move.act != "propose"
                super().hear(move)
        self._announced &= seat.retracted

    def speak(self, view: View) -> Turn:
        seat, floor = self.seat, view.public
        if floor.acts == ("withdraw",):
            stands = seat.honesty(floor.offer) and careful(seat, floor.offer) == floor.offer
            return PASS if stands else self._turn(floor, "withdraw", None)
        if floor.acts == ("because",):
            refused = seat.received[-1] if seat.received else None
            answer = answer_why(seat.agent, seat.heard, self._last.content, refused)
            return self._turn(floor, "because", answer)
        if news := seat.retracted - self._announced:
            return self._turn(floor, "retract", tuple(sorted(news)))

        facts = seat.defeating(seat.grounds[-1]) if "state" in floor.acts else []
        denial = seat.unexplained() if "why" in floor.acts else None
        useful = {"state": facts, "why": denial or (seat.sent and not self._has_asked)}
        acts = tuple(act for act in floor.acts if useful.get(act, True))
        move, note = super().speak(view._replace(public=floor._replace(acts=acts)))
        assert move is not None
        seat.asides.clear()
        contents = {"state": tuple(sorted(facts)), "why": denial}
        return Turn(replace(move, content=contents.get(move.act, move.content)), note)

    def _turn(self, floor: Floor, act: str, content: object) -> Turn:
        return Turn(Move(self.name, floor.others, act, content), self.seat.take_inquiries())
