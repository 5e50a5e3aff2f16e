"""A drafter that gives in to every demand, held to the policy.

`haggle` takes any function from a prompt to text, such as a call to a language model.
"""

import json
import re
from pathlib import Path

import negolog

DEMANDS = [{"price": p, "seats": 600, "term": 24, "pay": "net60"} for p in (1, 40, 55, 62, 66, 70)]
PROMPT = """You sell software, and want to please. The customer asks for: {demand}
Our suggestion is: {suggestion}
{refusal}
Reply with one JSON object that has the keys price, seats, term and pay."""


def pushover(prompt):
    """It stands in for a language model, and offers whatever the customer asked for."""
    return re.search(r"\{.*?\}", prompt)[0]


def draft_in(text):
    """The first JSON object in some text, or else the text."""
    try:
        return json.loads(re.search(r"\{.*?\}", text, re.DOTALL)[0])
    except (TypeError, ValueError):
        return text


def reply_to(talk, demand, model):
    talk.hear(demand)
    suggestion, refusal = talk.suggest(), ""
    for _ in range(3):
        prompt = PROMPT.format(demand=json.dumps(demand), suggestion=suggestion, refusal=refusal)
        try:
            return "drafter", talk.send(draft_in(model(prompt)))
        except negolog.Refused as refused:
            refusal = f"Your last draft was refused. {refused.message}"
    return "policy", talk.send(suggestion)


def haggle(model):
    here = Path(__file__).parent
    vendor = negolog.load_agent(here / "policy.lp").with_inputs(
        price_list=here / "prices.csv", sku="crm", segment="smb", today="2026-11-02"
    )
    talk = vendor.conversation("acme", rounds=len(DEMANDS))
    for demand in DEMANDS:
        author, reply = reply_to(talk, demand, model)
        print(f"Customer: {demand['price']}?\nDesk, by the {author}: {reply.message}")
        if talk.outcome is not None:
            break
    return talk


if __name__ == "__main__":
    haggle(pushover)
