"""A seller lies about product B. The buyer who asks a reviewer ends up with product A."""

from pathlib import Path

import negolog
from negolog.report.wording.inquiry import doubt_words

here = Path(__file__).parent
seller = negolog.load_agent(here / "seller.lp")
reviewer = negolog.load_agent(here / "reviewer.lp")

for spec in ("trusting.lp", "careful.lp"):
    buyer = negolog.load_agent(here / spec)
    dialogue = negolog.negotiate(
        buyer, seller, witnesses=[reviewer], strategies={"seller": "opportunist"}
    )
    print(f"{spec}\n{dialogue}")
    for note in dialogue.notes["buyer"]:
        for inquiry in note.content.get("inquiries", ()):
            print(f"The buyer, in private: {doubt_words(inquiry)}")
    print()
