"""Answer one message from a customer, and keep the conversation in a file until the next.

python answer.py acme.json price=70 seats=40 term=12 pay=net30
python answer.py acme.json accept
"""

import sys
from pathlib import Path

import negolog

here = Path(__file__).parent
vendor = negolog.load_agent(here / "policy.lp").with_inputs(price_list=here / "prices.csv")
ours = vendor.with_inputs(sku="crm", segment="smb", today="2026-11-02")

if len(sys.argv) < 3:
    print(__doc__)
    sys.exit()
store, words = Path(sys.argv[1]), sys.argv[2:]
talk = ours.resume(store.read_text()) if store.exists() else ours.conversation(store.stem)
message = dict(word.partition("=")[::2] for word in words) if "=" in words[0] else words[0]
try:
    print(talk.receive(message).message)
except negolog.NegologError as error:
    sys.exit(f"Sorry, {error}")
store.write_text(talk.dumps())
