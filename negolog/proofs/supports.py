"""A symbolic copy of an agent's honest supports, and of the facts that hold in all of them."""

from collections.abc import Mapping

from negolog.agent import Agent
from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.named import no
from negolog.engines.clingo.program import Condition
from negolog.engines.smt import Expression, Session, all_of
from negolog.errors import LimitError
from negolog.logic.abduction.compiling import Compiled
from negolog.logic.abduction.declarations import read_declarations
from negolog.offers.ground import Ground
from negolog.offers.translating import Translation
from negolog.proofs.facts import OpenInputs
from negolog.spec.marks import NeedsValues
from negolog.terms import RESERVED, Literal, atom, complement, parse_literal, predicate


class OpenSupports:
    """The ground program of `pr` and `pa`, with a Z3 variable for whether each claim was heard."""

    def __init__(self, agent: Agent, inputs: OpenInputs, read: set[str], claims: bool) -> None:
        """`read` has the names of the predicates that hard rules and properties ask for."""
        words, unknowns, self.inputs = agent.spec.vocabulary, inputs.unknowns, inputs
        used = {name.lstrip("-") for name in words.outline.used}
        sure = [parse_literal(m) for m in sorted(inputs.sure) if predicate(atom(m)) in used]
        further = {m: on for m, on in inputs.possible.items() if predicate(atom(m)) in used}
        self.declared = declared = read_declarations(agent.spec, True, sure)
        heard = {
            m: claims and unknowns.flag("claim", m) for m in sorted(declared.answers)
        } | further
        try:
            builder = Builder(Compiled(declared, frozenset(further)).ground(agent.limits))
        except NeedsValues:
            raise cannot_leave_open(agent) from None
        self.consistent = [
            ("not", ("and", heard[h], heard[complement(h)])) for h in declared.hypotheses
        ]
        self.given = {f"__heard({member})": on for member, on in heard.items()}
        """The external atoms that a deal decides, each with the Z3 condition for it to be true."""
        builder.free(self.given)
        self.ground = Ground(builder.program(), [], agent.limits)
        self.goals = {goal: unknowns.flag("goal", goal) for goal in declared.goals}
        self.fitting = [
            no("__dishonest"),
            no("__lenient"),
            *(no(f"__assumed({h})") for h in declared.hypotheses),
        ]
        atoms = self.ground.program.atoms
        self.read = [
            m for m in sorted(atoms) if not m.startswith(RESERVED) and predicate(atom(m)) in read
        ]
        self.is_unique = not declared.optional and words.outline.is_stratified
        """Whether a deal leaves at most one support."""
        self.is_plain = not (words.knowledge or self.goals)
        if self.ground.lazy:
            raise cannot_leave_open(agent)

    def require(self, facts: Mapping[Literal, Expression]) -> Expression:
        """The condition that some support fits the deal and holds the `facts` that rules see."""
        smt, ground = self.inputs.unknowns.smt, self.ground
        copy = smt.include(ground.solver)
        self._copy = Translation(
            smt, ground, self.inputs.numbers, lambda name: smt.atom(copy, name)
        )
        self._copy.tie()
        holds, self._facts, self._number = self._copy.atom, facts, copy
        for name, on in self.given.items():
            smt.require(("=", holds(name), on))
        return all_of(
            [
                *map(self._copy.condition, self.fitting),
                *(("=>", on, holds(goal)) for goal, on in self.goals.items()),
                *(("=" if self.is_unique else "=>", on, holds(m)) for m, on in facts.items()),
            ]
        )

    def vet(self, session: Session) -> bool:
        """Whether, in Z3's model, hard rules see exactly the facts that hold in every support.

        If not, a constraint is added that corrects those facts for this case.
        """
        if session.refutes(self._number):
            return False
        if self.is_unique or not self._facts:
            return True
        conditions, case = self.case(session, self._copy)
        common = self.common(conditions) or set()
        wanted = all_of(on if m in common else ("not", on) for m, on in self._facts.items())
        if session.value(wanted):
            return True
        session.smt.require(("=>", case, wanted))
        return False

    def case(
        self, session: Session, translation: Translation
    ) -> tuple[list[Condition], Expression]:
        """The values that Z3's model gives this program's inputs, for clingo and for Z3."""
        tests = {name: translation.truth(test) for name, test in self.ground.tests.items()}
        held = {name: (on, session.value(on)) for name, on in (self.given | tests).items()}
        goals = {name: (on, session.value(on)) for name, on in self.goals.items()}
        conditions = [name if true else no(name) for name, (_, true) in held.items()]
        conditions += [name for name, (_, true) in goals.items() if true]
        return conditions, all_of(
            on if true else ("not", on) for on, true in (*held.values(), *goals.values())
        )

    def common(self, conditions: list[Condition]) -> set[Literal] | None:
        """What hard rules see under some conditions, or None if there is no support."""
        with self.ground.solver.lock:
            return self.ground.solver.consequences([*self.fitting, *conditions], self.read)


def cannot_leave_open(agent: Agent) -> LimitError:
    """The error for rules that cannot be grounded with a symbol in place of a number."""
    return LimitError(
        "a proof cannot leave these numbers open, since rules use one in a range, a power, "
        "a choice or a recursion, or `pr` adds them up. Only calculate with it and compare it, "
        "or give the input.",
        agent.spec.path,
    )
