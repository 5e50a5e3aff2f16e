"""Proofs about the deal desk with 200 and 2,000 products, beside random trials through the gate.

Each question starts from a new agent. Each seeded fault is put to `diff`, and to a million trials:
100 random customers with 10,000 random offers each, priced from 60% to 100% of the list. A trial
finds a fault if the two policies' verdicts differ. Give another number of offers as an argument.
"""

import sys
from functools import partial
from random import Random

import negolog
from benchmarks import desk
from benchmarks.measure import report

SEED, CUSTOMERS = 2029, 100
QUESTIONS = {
    "all four properties": negolog.prove,
    "the lowest price": partial(negolog.extreme, lowest="price"),
    "the highest share off": partial(negolog.extreme, highest="share_off"),
    "the same with no claim": partial(negolog.extreme, highest="share_off", claims=False),
}
FAULTS = [
    ("N >= 500.", "N > 500."),
    ("D <= 14", "D <= 15"),
    ("off(charity, 0.20)", "off(charity, 0.21)"),
    ("V > 50000000,", "V > 50000100,"),
    ("V < 5000.", "V <= 5000."),
    ("P < C * 1.25", "P < C * 1.24"),
]
HARMLESS = ("P < C * 1.25", "P * 4 < C * 5")


def proofs() -> None:
    def edit(rows: list[dict], change: tuple[str, str]) -> None:
        found = negolog.diff(desk.vendor(rows), desk.vendor(rows, *change))
        assert bool(found.gained or found.lost) == (change != HARMLESS)

    asked = {name: lambda rows, ask=ask: ask(desk.vendor(rows)) for name, ask in QUESTIONS.items()}
    asked["a diff that finds a deal"] = partial(edit, change=FAULTS[0])
    asked["a diff that finds none"] = partial(edit, change=HARMLESS)
    for name, ask in asked.items():
        small = desk.each(ask, [desk.price_list(200, SEED)])
        try:
            large = desk.each(ask, [desk.price_list(2000, SEED)])
        except negolog.LimitError:
            large = float("inf")
        met = small <= 10 and large <= 15 * small
        report(name, f"{small:.1f} s, then {large / small:.1f}x", "10 s, then 15x", met)


def trials(offers: int) -> None:
    rows, random = desk.price_list(200, SEED), Random(SEED)
    sound, hidden = desk.vendor(rows), {fault: desk.vendor(rows, *fault) for fault in FAULTS}
    for fault, agent in hidden.items():
        found = negolog.diff(sound, agent)
        report(f"diff on `{fault[1]}`", "found" if found.gained or found.lost else "the same")
    for row in random.sample(rows, CUSTOMERS):
        inputs = desk.customer(random, row)
        heard = ["nonprofit"] * (random.random() < 0.2)
        drawn = [desk.offer(random, row) for _ in range(offers)]
        allows = sound.with_inputs(**inputs).terms.allows
        verdicts = [allows(offer, heard) for offer in drawn]
        for fault, agent in list(hidden.items()):
            allows = agent.with_inputs(**inputs).terms.allows
            if any(allows(o, heard) != legal for o, legal in zip(drawn, verdicts, strict=True)):
                del hidden[fault]
    report(
        f"missed by {CUSTOMERS * offers:,} trials", "; ".join(new for _, new in hidden) or "none"
    )


if __name__ == "__main__":
    proofs()
    trials(int(sys.argv[1]) if sys.argv[1:] else 10_000)
