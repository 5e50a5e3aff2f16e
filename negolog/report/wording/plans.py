"""Words for plans, problem structures and potential conflicts."""

from negolog.plans import Conflict, Plan, Problem
from negolog.plans.syntax import spell
from negolog.report.wording import count, describe, listing


@describe.register
def _plan(plan: Plan) -> str:
    lines = []
    for step in plan.steps:
        line = "  " * step.depth + spell(step.header)
        if step.actions:
            line += ": " + ", then ".join(step.actions)
        if step.alternatives:
            line += f" ({count(len(step.alternatives), 'alternative')})"
        lines.append(line)
    return "\n".join(lines) or "No plan, as there are no aims."


@describe.register
def _problem(problem: Problem) -> str:
    return f"{count(problem.solutions, 'solution')}, over {listing(problem.agenda)}"


@describe.register
def _conflict(conflict: Conflict) -> str:
    others = listing(f"{name} intends {intention}" for name, intention in conflict.others)
    return f"I intend {conflict.own}, and believe that {others}. See {conflict.axiom}"
