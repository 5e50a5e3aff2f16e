"""Reports on an argumentation framework, with each sentence's status under grounded semantics."""

from collections.abc import Sequence

from networkx import DiGraph

from negolog.logic.argumentation import Framework
from negolog.report.blocks import GREY, RED, Block, Key, Page, Picture, Section, TableBlock, Text
from negolog.report.pictures.attacks import attack_ring
from negolog.report.pictures.graphs import STANDINGS, layered
from negolog.report.wording import count

MOST_DRAWN = 120
_MOST_LISTED = 2000


def framework_page(framework: Framework) -> Page:
    """A page that draws a framework, and lists its assumptions and rules or abstract arguments."""
    graph = framework.graph()
    contraries, nodes = framework.contraries, graph.nodes
    assumptions = [(a, ", ".join(contraries[a]), nodes[a]["standing"]) for a in contraries]
    rules = [(head, ", ".join(body), nodes[head]["standing"]) for head, body in framework.rules]
    drawing = Section("Framework", [_drawing(graph, framework.abstract)])
    if framework.abstract:
        attacks = count(graph.number_of_edges(), "attack")
        table = _listed("Arguments", ("Argument", "Attackers", "Standing"), assumptions)
        sizes = f"{count(len(assumptions), 'argument')} and {attacks}"
        return Page("Abstract argumentation", sizes, [drawing, table])
    tables = [
        _listed("Assumptions", ("Assumption", "Contraries", "Standing"), assumptions),
        _listed("Rules", ("Head", "Body", "Standing of the head"), rules),
    ]
    if framework.preferences:
        tables.append(_listed("Preferences", ("Better", "Worse"), framework.preferences))
    sizes = f"{count(len(assumptions), 'assumption')} and {count(len(rules), 'rule')}"
    return Page("Assumption-based argumentation", sizes, [drawing, *tables])


def _drawing(graph: "DiGraph[str | int]", abstract: bool) -> Block:
    if not 0 < len(graph) <= MOST_DRAWN:
        parts = "arguments" if abstract else "sentences and rules"
        return Text("", f"A drawing holds 1 to {MOST_DRAWN} {parts}, and this has {len(graph):,}.")
    legend = [Key("■", colour, standing) for standing, colour in STANDINGS.items()]
    attacks, colours = Key("→", RED, "attacks"), "Colours follow the grounded semantics."
    if abstract:
        return Picture("Attacks", attack_ring(graph), colours, [*legend, attacks])
    shapes = "Assumptions are filled. A dot is a fact, or a rule that needs all its premises."
    legend += [Key("→", GREY, "supports"), attacks]
    return Picture("Support and attack", layered(graph), f"{shapes} {colours}", legend)


def _listed(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Section:
    cut = f"The first {_MOST_LISTED:,} of {len(rows):,}" * (len(rows) > _MOST_LISTED)
    return Section(title, [TableBlock(cut, columns, rows[:_MOST_LISTED])])
