"""Reports on an agent's plans: the one that it adopted, and the And-Or tree of alternatives."""

from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from negolog.agent import Agent
from negolog.plans import Plan, Problem
from negolog.plans.syntax import spell
from negolog.report.blocks import AMBER, GREEN, INK, Key
from negolog.report.pictures.graphs import TreeNode, tree
from negolog.report.rendering import render

MOST_DRAWN = 150
_MARKS = {"and": ("s", INK), "or": ("D", AMBER), "leaf": ("o", GREEN)}
_LEGEND = [Key("■", INK, "all of"), Key("●", GREEN, "action"), Key("◆", AMBER, "one of")]


class _Drawn(NamedTuple):
    svg: str
    legend: list[Key]
    is_cut: bool


def plans_page(agent: Agent) -> str:
    """A page with the adopted plan and the And-Or tree. It is an error if the agent has no aims."""
    if not agent.spec.section("aims"):
        raise agent.spec.error(f"{agent.name} has no plans to draw. Add `declare aims:`.")
    planning = agent.planning
    return render(
        "plans.html",
        name=agent.name,
        problem=str(planning.problem),
        adopted=_drawn(_adopted(planning.plan), _LEGEND[:2]),
        alternatives=_drawn(_unfolded(planning.problem), _LEGEND),
        most=MOST_DRAWN,
    )


def _drawn(nodes: Iterator[TreeNode], legend: list[Key]) -> _Drawn:
    svg = tree(list(islice(nodes, MOST_DRAWN)))
    return _Drawn(svg, legend, is_cut=next(nodes, None) is not None)


def _adopted(plan: Plan) -> Iterator[TreeNode]:
    for step, following in zip_longest(plan.steps, plan.steps[1:]):
        has_parts = following is not None and following.depth > step.depth
        yield TreeNode(step.depth, spell(step.header), *_MARKS["and" if has_parts else "leaf"])


def _unfolded(problem: Problem) -> Iterator[TreeNode]:
    """The And-Or tree in depth-first order, lazily, since shared subtrees can make it vast."""
    stack = [(0, problem.nodes[-1])]
    while stack:
        depth, node = stack.pop()
        text = "" if node.header is None else spell(node.header)
        yield TreeNode(depth, text, *_MARKS[node.kind])
        stack += [(depth + 1, problem.nodes[child]) for child in reversed(node.children)]
