"""A CRM that follows a desk's events, and books each deal exactly once.

    NEGOLOG_TOKEN=... python crm.py http://127.0.0.1:8000 crm.db

A deal and the number of the last event are stored in one transaction. So whichever side is killed,
and whenever, the CRM goes on from where it was.
"""

import json
import os
import sqlite3
import sys
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

SCHEMA = """
CREATE TABLE IF NOT EXISTS deals (conversation, customer, amount, currency, summary);
CREATE TABLE IF NOT EXISTS progress AS SELECT 0 AS last_event;
"""


def follow(address: str, token: str, crm: sqlite3.Connection) -> None:
    """Wait for the next events, and book the deals among them."""
    (after,) = crm.execute("SELECT last_event FROM progress").fetchone()
    headers = {"Authorization": f"Bearer {token}"}
    with urlopen(
        Request(f"{address}/events?after={after}&wait=10", None, headers), None, 30
    ) as got:
        page = json.load(got)
    with crm:
        for event in (event for event in page["events"] if event["kind"] == "agreed"):
            details = [event["data"].get(name) for name in ("amount", "currency", "summary")]
            row = [event["conversation"], event["partner"], *details]
            crm.execute("INSERT INTO deals VALUES (?, ?, ?, ?, ?)", row)
        crm.execute("UPDATE progress SET last_event = ?", [page["next"]])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__)
        sys.exit()
    address, crm = sys.argv[1], sqlite3.connect(sys.argv[2])
    crm.executescript(SCHEMA)
    while True:
        try:
            follow(address, os.environ["NEGOLOG_TOKEN"], crm)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500:
                raise
            time.sleep(0.5)  # The desk is restarting.
