"""Reports on an agent's plans: the one that it adopted, and the And-Or tree of alternatives."""

from collections.abc import Iterator
from itertools import islice

from negolog.agent import Agent
from negolog.plans import Problem
from negolog.plans.syntax import spell
from negolog.report.blocks import AMBER, GREEN, INK, Key, Page, Picture, Section
from negolog.report.pictures.graphs import TreeNode, tree

MOST_DRAWN = 150
_MARKS = {"and": ("s", INK), "or": ("D", AMBER), "leaf": ("o", GREEN)}
_LEGEND = [Key("■", INK, "all of"), Key("●", GREEN, "action"), Key("◆", AMBER, "one of")]


def plans_page(agent: Agent) -> Page:
    """A page with the adopted plan and the And-Or tree. It is an error if the agent has no aims."""
    if not agent.spec.section("aims"):
        raise agent.spec.error(f"{agent.name} has no plans to draw. Add `declare aims:`.")
    planning = agent.planning
    steps = planning.plan.steps
    depths = [step.depth for step in steps[1:]] + [0]
    adopted = (
        TreeNode(
            step.depth, spell(step.header), *_MARKS["and" if following > step.depth else "leaf"]
        )
        for step, following in zip(steps, depths, strict=True)
    )
    pictures = [
        _picture("The adopted plan", adopted, _LEGEND[:2]),
        _picture("Every alternative", _unfolded(planning.problem), _LEGEND),
    ]
    sections = [Section("Plans", pictures)]
    return Page(f"Plans of {agent.name}", str(planning.problem), sections, [agent.name])


def _picture(title: str, nodes: Iterator[TreeNode], legend: list[Key]) -> Picture:
    drawn = list(islice(nodes, MOST_DRAWN))
    caption = f"The drawing stops after {MOST_DRAWN} nodes." * (next(nodes, None) is not None)
    return Picture(title, tree(drawn), caption, legend)


def _unfolded(problem: Problem) -> Iterator[TreeNode]:
    """The And-Or tree in depth-first order, lazily, since shared subtrees can make it vast."""
    stack = [(0, problem.nodes[-1])]
    while stack:
        depth, node = stack.pop()
        text = "" if node.header is None else spell(node.header)
        yield TreeNode(depth, text, *_MARKS[node.kind])
        stack += [(depth + 1, problem.nodes[child]) for child in reversed(node.children)]
