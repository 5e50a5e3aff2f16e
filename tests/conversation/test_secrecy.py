"""Two agents whose secrets lie in one band say the same, whatever a partner tries."""

from decimal import Decimal
from random import Random

import pytest

import negolog

POLICY = """
declare public:
declare inputs: secret : decimal. boss : approval. costs(sku : text, cost : decimal).
declare hypotheses: member. reseller.
declare issues:
price : decimal {low}..100.00, {way}.
seats : integer 1..500, requested.
term : {terms}.
{objective}
declare rules:
total(P * N * T) :- deal(price, P), deal(seats, N), deal(term, T).
markup(12, 1.3).  markup(24, 1.2).  markup(36, 1.1).
few: :- deal(seats, N), N < 3.
{rules}
declare reasons: few: "We sell three seats or more".
declare tactics: close_enough({close}).
"""
PROFIT = "gain((P - C) * N * T) :- deal(price, P), deal(seats, N), deal(term, T), "
MARGIN = ":- deal(price, P), deal(term, T), markup(T, M), P < C * M, "
FOR_GAIN = {"objective": "maximize gain."}
PRICES, TOTALS = ("60.10", "61.90", "66.30"), ("50100.00", "51900.00", "56300.00")
"""Two secrets in one band, and one in another. A spec has `SECRET` where it writes the number."""

CASES = {
    "a cost that is an input": (PRICES, f"{PROFIT} secret(C). {MARGIN} secret(C).", FOR_GAIN),
    "a cost in a table": (PRICES, f"{PROFIT} costs(a, C). {MARGIN} costs(a, C).", FOR_GAIN),
    "a cost in a rule": (PRICES, f"c(SECRET). {PROFIT} c(C). {MARGIN} c(C).", FOR_GAIN),
    "a cost in floors alone": (PRICES, f"{MARGIN} secret(C).", {}),
    "a buyer's value": (
        PRICES,
        "gain((V - P) * N * T) :- deal(price, P), deal(seats, N), deal(term, T), secret(V). "
        ":- deal(price, P), deal(term, T), markup(T, M), secret(V), P * M > V.",
        FOR_GAIN | {"way": "down"},
    ),
    "a least total": (TOTALS, ":- total(V), V < SECRET.", {}),
    "a greatest total": (TOTALS, ":- total(V), secret(S), V > S.", {}),
    "a total that needs an approval": (TOTALS, ":- total(V), V > SECRET, not boss.", {}),
    "a total behind a flag": (TOTALS, "large :- total(V), V >= SECRET. :- not large.", {}),
    "a total in a sum": (TOTALS, ":- #sum { V : total(V) } < SECRET.", {}),
    "a reservation value": (TOTALS, "", {"objective": "maximize total. reservation SECRET."}),
    "a named reservation value": (
        TOTALS,
        "",
        {"objective": "minimize total. reservation secret.", "way": "down"},
    ),
    "a floor": (PRICES, ":- deal(price, P), P < SECRET.", {}),
    "a floor that a claim lifts": (PRICES, ":- deal(price, P), P < SECRET, not member.", {}),
    "a floor that a claim sets": (PRICES, ":- deal(price, P), P < SECRET, reseller.", {}),
    "the end of a range": (("60.10", "60.90", "66.30"), "", {"low": "secret"}),
}


def agent_with(secret, rules, parts, close):
    terms = "{12, 24, 36}" if "objective" in parts else "{12 = 0, 24 = 0.05, 36 = 0.1}"
    parts = {"low": "0.01", "way": "up", "objective": "", "terms": terms} | parts
    text = POLICY.format(rules=rules, close=close, **parts).replace("SECRET", secret)
    costs = [{"sku": "a", "cost": secret}]
    return negolog.parse_agent(text).with_inputs(secret=secret, costs=costs)


def probes(random, low, high):
    """Ten conversations. Each ends on a bid that lies between the bounds of two secrets."""
    for _ in range(10):
        between, term = random.uniform(float(low), float(high)), random.choice([12, 24, 36])
        if between > 100:
            price = random.choice([random.uniform(40, 100), random.randrange(50, 100, 2)])
            seats = round(between / term / price)
        else:
            markup = {12: 1.3, 24: 1.2, 36: 1.1}[term]
            price = between * random.choice([1, 1, markup, 1 / markup])
            seats = random.choice([1, 7, 137])
        claims = random.choice([(), (), ["member"], ["-reseller"]])
        bids = [Decimal(f"{price * share:.2f}") for share in (random.uniform(0.5, 1.1), 1)]
        offers = [{"price": min(bid, 100), "seats": seats, "term": term} for bid in bids]
        yield [negolog.Proposal(conditions=claims, terms=offer) for offer in offers]


def transcripts(agent, scripts):
    heard = []
    for script in scripts:
        talk = agent.conversation("them")
        for message in script:
            heard.append((message, reply := talk.receive(message), reply.message))
            if reply.act != "propose":
                break
    return heard


@pytest.mark.parametrize("case", CASES)
def test_two_secrets_in_one_band_give_the_same_transcripts(case):
    secrets, rules, parts = CASES[case]
    close = ("0.08", 1)[len(case) % 2]  # With 1 it takes any safe bid.
    first, second, other = (agent_with(secret, rules, parts, close) for secret in secrets)
    scripts = list(probes(Random(0), *secrets[:2]))
    assert transcripts(first, scripts) == transcripts(second, scripts)
    scripts = ([script] for seed in range(9) for script in probes(Random(seed), *secrets[1:]))
    assert any(transcripts(second, one) != transcripts(other, one) for one in scripts)


def test_the_costs_of_lines_and_a_bound_on_their_total_show_only_their_bands():
    def seen(costs, least):
        agent = negolog.parse_agent(f"""
        declare inputs: order(sku : text, quantity : integer, cost : decimal).
        declare issues: price(S) : decimal 0.01..100.00, up :- order(S, _, _).
        term : {{12, 24}}. maximize profit.
        declare rules: :- deal(price(S), P), order(S, _, C), P < C * 1.1.
        profit(X * T) :- X = #sum {{ Q * (P - C), S : order(S, Q, C), deal(price(S), P) }},
            deal(term, T).
        :- profit(X), X < {least}.
        declare tactics: close_enough(1).""")
        rows = [
            {"sku": s, "quantity": q, "cost": c}
            for s, q, c in zip("ab", (7, 3), costs, strict=True)
        ]
        random = Random(0)
        prices = ({sku: random.randint(6500, 8500) / 100 for sku in "ab"} for _ in range(10))
        scripts = [[{"price": price, "term": random.choice([12, 24])}] for price in prices]
        return transcripts(agent.with_inputs(order=rows), scripts)

    same = seen(("60.10", "41.05"), 2010) == seen(("61.90", "41.85"), 2090)
    assert same and seen(("60.10", "41.05"), 2010) != seen(("66.30", "41.05"), 2010)
