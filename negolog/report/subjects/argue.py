"""Reports on a debate, and the picture of any dispute as a tree of proponent and opponent."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from negolog.agent import Agent
from negolog.dialogue import Dialogue
from negolog.limits import DEFAULT_LIMITS
from negolog.logic.argumentation.debating import Statements
from negolog.logic.argumentation.disputes import Dispute
from negolog.logic.argumentation.framework import framework_of
from negolog.report.blocks import INK, Block, Key, Page, Picture, Section, Text, legal_moves
from negolog.report.pictures.graphs import STANDINGS, TreeNode, tree
from negolog.report.wording.argumentation import claim, headline

TITLE = "Debate"
MOST_NODES = 80


def pictures(dialogue: Dialogue, agents: Mapping[str, Agent]) -> list[Block]:
    """The dispute over each rule for the claim, on the table as the debate left it."""
    if not (moves := [move for _, move in legal_moves(dialogue)]) or not dialogue.complete:
        return []
    table, sentence = _table(dialogue), moves[0].content
    bodies = [body for head, body in table.rules if head == sentence] or [(sentence,)]
    # One accepted argument would explain the claim. A head for each rule keeps the lost ones too.
    lines = tuple((f"line {number}", body) for number, body in enumerate(bodies))
    framework = framework_of((table + Statements(lines)).system(), DEFAULT_LIMITS)
    disputes = (framework.explain(head, "grounded") for head, _ in lines)
    return _drawn(node for dispute in disputes for node in _nodes(dispute, sentence))


def view(dialogue: Dialogue, agent: Agent) -> list[Block]:
    """What the agent's own arguments make of the claim, whatever it said."""
    if not (moves := legal_moves(dialogue)) or not dialogue.complete:
        return []
    facing = agent.towards(*(name for name in dialogue.parties if name != agent.name))
    own = facing.framework.explain(moves[0][1].content, "grounded")
    return [Text("By its own arguments alone", str(own))]


def dispute_page(dispute: Dispute) -> Page:
    """A page with a dispute's tree and its arguments in full."""
    blocks = [*dispute_tree(dispute), Text("Arguments", str(dispute))]
    return Page("Dispute", headline(dispute), [Section(dispute.sentence, blocks)])


def dispute_tree(dispute: Dispute) -> list[Block]:
    """The arguments for a sentence, each above its attackers. Nothing, if there is no argument."""
    return _drawn(_nodes(dispute, dispute.sentence))


def _drawn(found: Iterator[TreeNode]) -> list[Block]:
    if not (nodes := list(islice(found, MOST_NODES + 1))):
        return []
    caption = "Each argument attacks the one that it hangs from."
    if len(nodes) > MOST_NODES:
        caption += " The tree goes on beyond what is shown."
    legend = [Key("●", INK, "proponent"), Key("■", INK, "opponent")]
    legend += [Key("▬", colour, standing) for standing, colour in STANDINGS.items()]
    return [Picture("Dispute tree", tree(nodes[:MOST_NODES], 100), caption, legend)]


def _table(dialogue: Dialogue) -> Statements:
    said = (move.content for _, move in legal_moves(dialogue) if move.act == "argue")
    return sum(said, Statements())


def _nodes(dispute: Dispute, sentence: str) -> Iterator[TreeNode]:
    """The tree in depth-first order. An argument that comes up again is not unfolded again."""
    roots = [n for n, own in enumerate(dispute.arguments) if own.claim == dispute.sentence]
    waiting, seen = [(index, 0) for index in reversed(roots)], set[int]()
    while waiting:
        index, depth = waiting.pop()
        argument = dispute.arguments[index]
        argument = argument if depth else replace(argument, claim=sentence)
        text = argument.claim if dispute.abstract else claim(argument)
        side, marker = ("O", "s") if depth % 2 else ("P", "o")
        again = " (as above)" * (index in seen)
        yield TreeNode(depth, f"{side}: {text}{again}", marker, STANDINGS[argument.standing])
        if not again:
            seen.add(index)
            attackers = dict.fromkeys(a.attacker for a in dispute.attacks if a.target == index)
            waiting += [(attacker, depth + 1) for attacker in reversed(attackers)]
