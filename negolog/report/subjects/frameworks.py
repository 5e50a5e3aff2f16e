"""An argumentation framework, drawn and listed with each sentence's grounded standing."""

from negolog.logic.argumentation import Framework
from negolog.report.blocks import GREY, RED, Block, Key, Page, Picture, Section, Table, Text
from negolog.report.pictures.graphs import STANDINGS, layered
from negolog.report.wording import count

MOST_DRAWN = 120
_MOST_LISTED = 2000


def framework_page(framework: Framework) -> Page:
    """The drawing, then the assumptions and the rules."""
    graph = framework.graph()
    contraries, nodes = framework.contraries, graph.nodes
    drawing: Block = Text(
        "", f"A drawing holds 1 to {MOST_DRAWN} sentences and rules, and this has {len(graph):,}."
    )
    if 0 < len(graph) <= MOST_DRAWN:
        legend = [Key("■", colour, standing) for standing, colour in STANDINGS.items()]
        legend += [Key("→", GREY, "supports"), Key("→", RED, "attacks")]
        caption = (
            "Assumptions are filled. A dot is a fact, or a rule that needs all its premises. "
            "Colours follow the grounded semantics."
        )
        drawing = Picture("Support and attack", layered(graph), caption, legend)
    assumptions = [(a, ", ".join(contraries[a]), nodes[a]["standing"]) for a in contraries]
    rules = [(head, ", ".join(body), nodes[head]["standing"]) for head, body in framework.rules]
    sections = [Section("Framework", [drawing])]
    for title, columns, rows in (
        ("Assumptions", ("Assumption", "Contraries", "Standing"), assumptions),
        ("Rules", ("Head", "Body", "Standing of the head"), rules),
    ):
        cut = f"The first {_MOST_LISTED:,} of {len(rows):,}" * (len(rows) > _MOST_LISTED)
        sections.append(Section(title, [Table(cut, columns, rows[:_MOST_LISTED])]))
    sizes = f"{count(len(assumptions), 'assumption')} and {count(len(rules), 'rule')}"
    return Page("Assumption-based argumentation", sizes, sections)
