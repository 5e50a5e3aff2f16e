"""Words for open deals and impasses."""

from negolog.logic.abduction.deals import Deal, Deals, Impasse
from negolog.report.wording import describe, listing
from negolog.report.wording.abduction import literals


@describe.register
def _deal(deal: Deal) -> str:
    hearing = [f"\n  {name} hears {literals(heard)}" for name, heard in deal.heard.items() if heard]
    return f"Open deal on {deal.goal}{':' if hearing else '.'}" + "".join(hearing)


@describe.register
def _impasse(impasse: Impasse) -> str:
    if impasse.unwilling:
        why = f"{listing(impasse.unwilling)} cannot reach it honestly, whatever is heard"
    elif not impasse.disputed:
        why = "it would take an answer that one of them keeps private"
    else:
        why = f"the true answers on {literals(impasse.disputed)} rule it out"
    return f"No deal on {impasse.goal}: {why}."


@describe.register
def _deals(found: Deals) -> str:
    lines = [*map(_deal, found.deals), *map(_impasse, found.impasses)]
    return "\n".join(lines) or "No deal: the agents have no goal in common."
