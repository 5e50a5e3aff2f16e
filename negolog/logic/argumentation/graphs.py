"""Frameworks and disputes as networkx graphs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from networkx import DiGraph

from negolog.logic.argumentation.grounded import Bounds
from negolog.logic.argumentation.system import System, spell

if TYPE_CHECKING:
    from negolog.logic.argumentation.disputes import Dispute


def framework_graph(system: System, bounds: Bounds) -> DiGraph[str | int]:
    """A node for each sentence, and one for each rule, which is named by its index.

    Nodes have a `label` and a `kind`: "assumption", "sentence" or "rule". A sentence also has its
    grounded `standing`: "accepted", "undecided", or "defeated" if no argument for it survives. An
    edge's `kind` is "support" (premise to rule, rule to head) or "attack" (contrary to assumption).
    """
    graph: DiGraph[str | int] = DiGraph()
    for sentence in system.sentences:
        standing = "undecided" if sentence in bounds.possible else "defeated"
        graph.add_node(
            sentence,
            label=sentence,
            kind="assumption" if sentence in system.contraries else "sentence",
            standing="accepted" if sentence in bounds.certain else standing,
        )
    for index, rule in enumerate(system.rules):
        graph.add_node(index, label=spell(rule), kind="rule")
        graph.add_edges_from(((premise, index) for premise in rule[1]), kind="support")
        graph.add_edge(index, rule[0], kind="support")
    for assumption, contraries in system.contraries.items():
        graph.add_edges_from(((contrary, assumption) for contrary in contraries), kind="attack")
    return graph


def dispute_graph(dispute: Dispute) -> DiGraph[int]:
    """A node for each argument, named by its index, and an edge from attacker to target.

    Nodes have a `claim`, `assumptions` and a `standing`. Edges have the `assumptions` attacked.
    Each is one string, which every file format of networkx can hold.
    """
    graph: DiGraph[int] = DiGraph()
    for index, argument in enumerate(dispute.arguments):
        graph.add_node(
            index,
            claim=argument.claim,
            assumptions=", ".join(argument.assumptions),
            standing=argument.standing,
        )
    for attack in dispute.attacks:
        ends = attack.attacker, attack.target
        before = [graph.edges[ends]["assumptions"]] if graph.has_edge(*ends) else []
        hit = attack.worse or attack.assumption
        graph.add_edge(*ends, assumptions=", ".join([*before, hit]))
    return graph
