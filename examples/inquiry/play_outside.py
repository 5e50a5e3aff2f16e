"""Sesame Street: Elmo asks whether he can play outside, and gets an inconsistent answer."""

from pathlib import Path

import negolog
from negolog.protocols.inquiry import review

street = negolog.load_agents(Path(__file__).parent / "street.lp")
dialogue = negolog.inquire(street)
checked = review(dialogue, street)

print(checked, dialogue.outcome.why("elmo", "p"), checked.game.state("oscar"), sep="\n\n")
