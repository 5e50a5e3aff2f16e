"""A seller with a catalogue of any size, and a buyer who shops in it.

The seller lists each product at three prices, the lower ones for customers with certain traits.
It lies that its poor products are good and bluffs about the untested ones.
"""

from random import Random


def _spec(sections: dict[str, list[str]]) -> str:
    return "".join(
        f"declare {name}:\n" + "".join(f"{line}.\n" for line in lines)
        for name, lines in sections.items()
    )


def seller(products: int, seed: int = 0) -> str:
    """A spec with about four abducibles a product."""
    random = Random(seed)
    traits = [f"trait(t{n})" for n in range(max(2, products // 2))]
    spec: dict[str, list[str]] = {name: [] for name in ("pr", "pa", "lying", "bs")}
    spec["pr"] += [f"{price}_pr :- sell(_,{price})" for price in ("high", "low", "lowest")]
    spec["pr"] += [
        ":- 2 { high_pr; low_pr; lowest_pr }",
        "product(P) :- shelf(P,_)",
        "open(K) :- shelf(_,K)",
        "served(K) :- sell(P,_), shelf(P,K)",
        ":- open(K), not served(K)",
        ":- open(K), 2 #count { P : sell(P,_), shelf(P,K) }",
        ":- sell(P,high), -quality(P)",
    ]
    for n in range(products):
        spec["pr"] += [f"shelf(p{n},0)", f"maker(p{n},m{random.randrange(10)})"]
        spec["pr"] += [f"prefer(list{n},deal{n})", f"prefer(deal{n},clear{n})"]
        grade = random.choice(["good", "good", "poor", "untested"]) if n % 10 else "good"
        spec[{"good": "pr", "poor": "lying", "untested": "bs"}[grade]].append(f"quality(p{n})")
        if grade == "poor":
            spec["pr"].append(f"-quality(p{n}) :- product(p{n})")
        spec["pa"] += [
            f"list{n}: sell(p{n},high)",
            f"deal{n}: sell(p{n},low) :- {random.choice(traits)}",
            f"clear{n}: sell(p{n},lowest) :- {', '.join(random.sample(traits, 2))}",
        ]
    spec["hypotheses"] = traits
    spec["goal"] = ["high_pr", "low_pr", "lowest_pr"]
    spec["goal"] += ["prefer(high_pr,low_pr)", "prefer(low_pr,lowest_pr)"]
    spec["public"] = ["product/1", "quality/1", "maker/2"]
    return _spec(spec)


def buyer(products: int, seed: int = 0) -> str:
    """A buyer who takes anything at the lowest price, and a good product at the low one."""
    random = Random(seed + 1)
    spec: dict[str, list[str]] = {name: [] for name in ("pr", "pa", "bs", "hypotheses")}
    spec["pr"] += [":- low_pr, lowest_pr", ":- not low_pr, not lowest_pr"]
    spec["pr"] += [f"{price}_pr :- buy(_,{price})" for price in ("low", "lowest")]
    for n in range(max(2, products // 2)):
        section, sign = random.choice([("pr", ""), ("pr", "-"), ("pr", "-"), ("bs", "")])
        spec[section].append(f"{sign}trait(t{n})")
    for n in range(products):
        spec["hypotheses"] += [f"product(p{n})", f"quality(p{n})"]
        spec["pa"].append(f"cheap{n}: buy(p{n},lowest) :- product(p{n})")
        spec["pa"].append(f"fair{n}: buy(p{n},low) :- product(p{n}), quality(p{n})")
        spec["pr"].append(f"prefer(cheap{n},fair{n})")
    spec["goal"] = ["low_pr", "lowest_pr", "prefer(lowest_pr,low_pr)"]
    spec["public"] = ["trait/1"]
    return _spec(spec)
