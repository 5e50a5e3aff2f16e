"""Grounding an agent's rules, and the checks on them that need a solver."""

from collections.abc import Sequence

from negolog.engines.clingo.builder import Builder
from negolog.engines.clingo.grounding import start_grounder
from negolog.engines.clingo.named import NamedSolver
from negolog.errors import SpecError, excerpt, raise_all
from negolog.language import Function, Literal, complement
from negolog.limits import Limits
from negolog.logic.abduction.compiling import Compiled
from negolog.logic.abduction.declarations import Declarations, read_declarations
from negolog.logic.abduction.knowledge import Knowledge
from negolog.spec import Spec
from negolog.spec.undefined import unavoidable


def read_knowledge(
    spec: Spec, limits: Limits, negotiates: bool, inputs: Sequence[Function] = ()
) -> Knowledge:
    """Ground an agent's rules, and check that they are consistent and fit its lies and bs."""
    start_grounder()
    knowledge = Knowledge(Compiled(read_declarations(spec, negotiates, inputs)), limits)
    declared, supports = knowledge.declared, knowledge.supports()
    honest = supports.conditions("honest")
    if knowledge.undefined:
        builder = Builder(knowledge.program)
        builder.free(["__lenient", *knowledge.hearable.values()])
        solver = NamedSolver(builder.program(), limits)
        raise_all(unavoidable(knowledge.compiled.hazards, knowledge.undefined, solver, honest))
    if not supports.can(honest):
        raise _inconsistent(knowledge)
    told = {f"__misdeclared({member})": member for member in (*declared.bs, *declared.lies)}
    wrong = supports.solver.model([*honest, "__misdeclared"], told) or ()
    raise_all(_misdeclared(declared, told[name]) for name in wrong)
    return knowledge


def _inconsistent(knowledge: Knowledge) -> SpecError:
    problem = "the agent has no belief set without disinformation"
    clash = knowledge.tracer.clash(knowledge.supports(), holding=(), honest=True).statements
    if not clash:
        problem += ". Look for facts that contradict each other."
        return knowledge.declared.spec.error(problem, missing="")
    lines = "".join(f"\n  line {s.line}: {excerpt(s.text, 100)}" for s in clash[:20])
    problem += f", since these statements cannot all be kept. Remove or weaken one:{lines}"
    return clash[-1].error(problem, missing="")


def _misdeclared(declared: Declarations, member: Literal) -> SpecError:
    if member in declared.lies:
        return declared.lies[member].error(
            f"`{member}` is under `lying`, but nothing says it is false, or not in every case. "
            f"Add `{complement(member)}.` under `pr`, or move it to `bs`.",
            missing=declared.lies[member].tree.name,
        )
    return declared.bs[member].error(
        f"`{member}` is under `bs`, but the rules can settle it. Move it to `lying` if it is "
        "known to be false, and otherwise remove it."
    )
