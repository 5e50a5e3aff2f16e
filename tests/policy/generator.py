"""Random whole policies, each written twice: as a spec, and as a plain reading in fractions.

A rule's reading gives True if it is broken, False if not, and None if it cannot be evaluated.
"""

from decimal import Decimal
from functools import cache, cached_property
from itertools import combinations, product
from math import ceil, floor, trunc
from operator import eq, ge, gt, le, lt, ne
from random import Random
from typing import NamedTuple

from quicktions import Fraction as F

import negolog

SIGNS = {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "!=": ne}
ORDERS = ["<", "<=", ">", ">="]
SKUS, LEVELS, QUANTITIES, TERMS = ["a", "b"], [1, 2], [0, 1, 2], [1, 3]
INFINITY = float("inf")


class Deal(NamedTuple):
    price: F
    qty: int
    term: int
    sku: str
    level: int
    member: bool
    ok: bool
    partner: str | None = None


def text(number):
    number = F(number)
    return str(Decimal(number.numerator) / number.denominator)


class Policy:
    """`edit` draws the last rule, or a limit, anew: that is another version of the same policy."""

    def __init__(self, seed, edit=False):
        self.random = random = Random(seed)
        self.is_whole = random.random() < 0.4
        self.step = F(1) if self.is_whole else F(1, 2)
        self.prices = [self.step * n for n in range(1, 7)]
        self.is_stratified, self.pr = True, []
        self.tops = {sku: random.choice(self.prices[3:]) + self.fraction() for sku in SKUS}
        self.costs = {sku: self.amount() for sku in SKUS if random.random() < 0.8}
        edges = sorted(random.sample(range(-1, 4), 3))
        spans = [(edges[0], edges[1]), (edges[1] + random.choice([0, 1, 1, 2]), edges[2] + 1)]
        self.tiers = [(low, high, self.amount()) for low, high in spans]
        amounts = (self.amount() for _ in range(random.randint(0, 3)))
        self.orders = [(f"o{n}", random.choice(SKUS), one) for n, one in enumerate(amounts)]
        self.has_top, self.default = random.random() < 0.4, random.choice([None, None, *TERMS])
        self.rising, self.weights = random.random() < 0.7, [random.randint(1, 4) for _ in range(3)]
        self.reservation = random.choice([0, 0, 0, F(1, 4), F(1, 2), F(3, 5)])
        self.budget = random.choice([None, None, self.amount() * 3])
        self.bobs_rule = self.test() if random.random() < 0.2 else None
        self.bobs_limit = random.choice([None, None, *self.prices[1:3]])
        self.safe = self.some_property()
        kinds = random.sample(KINDS, random.randint(1, 3))
        self.rules = [kind(self, f"r{n}") for n, kind in enumerate(kinds[:-1])]
        self.limit = self.some_limit()
        last = kinds[-1](self, "last")
        if edit:
            self.random = Random(f"{seed} edited")
            if self.random.random() < 0.3:
                self.limit = self.some_limit()
            else:
                last = kinds[-1](self, "last")
        self.rules.append(last)
        self.top_of, self.score_of = cache(self.top_of), cache(self.score_of)

    def fraction(self):
        return 0 if self.is_whole else self.random.choice([0, F(1, 4)])

    def amount(self):
        return self.random.choice(self.prices[:4]) + self.fraction()

    def number(self, value):
        """A number in the policy's own type."""
        return text(value) + ".0" * (not self.is_whole and F(value).denominator == 1)

    def test(self):
        """A condition that can always be evaluated."""
        pick, bound = self.random.choice, self.amount()
        sign, count, term = pick(ORDERS), pick(QUANTITIES), pick(TERMS)
        holds, amount = SIGNS[sign], self.number(bound)
        return pick(
            [
                (f"deal(price,P), P {sign} {amount}", lambda d: holds(d.price, bound)),
                (f"deal(qty,N), N {sign} {count}", lambda d: holds(d.qty, count)),
                (f"deal(term,{term})", lambda d: d.term == term),
                (f"not deal(qty,{count})", lambda d: d.qty != count),
                ("deal(qty,(0;2)), not member", lambda d: d.qty != 1 and not d.member),
                ("deal(qty,1..2), level(2)", lambda d: d.qty > 0 and d.level == 2),
                (
                    f"deal(price,P), deal(qty,N), deal(term,T), P * N + T {sign} {amount} * 2",
                    lambda d: holds(d.price * d.qty + d.term, bound * 2),
                ),
                (
                    f"deal(price,P), level(V), |P - V| {sign} 1",
                    lambda d: holds(abs(d.price - d.level), 1),
                ),
            ]
        )

    def some_limit(self):
        """The attribute, the rules that it needs, and the limit's value for a deal."""
        low, high = self.prices[1], self.prices[2]
        edge = f"edge({self.number(low)}) :- member. edge({self.number(high)}) :- not member."
        by_quantity = f"edge({self.number(high)} - N) :- deal(qty,N)."
        return self.random.choice(
            [
                *[("", "", lambda d: None)] * 3,
                (f", limit {text(low)}", "", lambda d: low),
                (", limit level", "", lambda d: d.level),
                (", limit edge", edge, lambda d: low if d.member else high),
                (", limit edge", by_quantity, lambda d: high - d.qty),
            ]
        )

    def some_property(self):
        body, applies = self.test()
        bound = self.amount()
        over = f"#sum {{ N,n : deal(qty,N) ; -M,m : most(M) }} > -{self.number(bound)}"
        most = "most(M) :- M = #max { P : deal(price,P) ; T : deal(term,T) }."
        return self.random.choice(
            [
                *[(f"safe: :- {body}.", applies)] * 2,
                (f"{most} safe: :- {over}.", lambda d: d.qty - max(d.price, d.term) > -bound),
                (
                    "safe: :- deal(price,P), sku(S), costs(S,C), P < C.",
                    lambda d: d.price < self.costs[d.sku] if d.sku in self.costs else None,
                ),
            ]
        )

    # The spec.

    @property
    def hard_rules(self):
        top = "top(T) :- sku(S), tops(S,T)." * self.has_top
        return "\n".join([*(rule for rule, _ in self.rules), top, self.limit[1]])

    @property
    def spec(self):
        kind, way = "integer" if self.is_whole else "decimal", "up" if self.rising else "down"
        high = "top" if self.has_top else self.number(self.prices[-1])
        default = f", default {self.default}" * bool(self.default)
        lines = [
            f"declare inputs: tops(sku : text, top : {kind}). costs(sku : text, cost : {kind}).",
            f"tiers(low : integer, high : integer, floor : {kind}).",
            f"orders(id : text, sku : text, amount : {kind}).",
            "sku : in tops. level : integer 1..2. ok : approval.",
            f"declare issues: price : {kind} {self.number(self.prices[0])}..{high}, {way},",
            f"weight {self.weights[0]}{self.limit[0]}.",
            f"qty : integer 0..2, up, weight {self.weights[1]}.",
            f"term : {{1 = 0.2, 3 = 1}}, weight {self.weights[2]}{default}.",
            f"reservation {text(self.reservation)}.",
            f"declare hypotheses: member. declare rules: {self.hard_rules}",
            f"declare properties: {self.safe[0]}",
        ]
        lines += [f"declare pr: {' '.join(self.pr)}"] * bool(self.pr)
        if self.budget:
            spent = "#sum { P * N,W : deal(W,price,P), deal(W,qty,N) }"
            lines.append(f"declare commitments: budget: :- {spent} > {self.number(self.budget)}.")
        if self.bobs_limit:
            lines.append(f"declare issues for bob: price : limit {text(self.bobs_limit)}.")
        if self.bobs_rule:
            lines.append(f"declare rules for bob: bobs: :- {self.bobs_rule[0]}.")
        return "\n".join(lines)

    @property
    def tables(self):
        def rows(columns, found):
            cells = ([c if isinstance(c, str) else text(c) for c in row] for row in found)
            return [dict(zip(columns.split(), row, strict=True)) for row in cells]

        return {
            "tops": rows("sku top", self.tops.items()),
            "costs": rows("sku cost", self.costs.items()),
            "tiers": rows("low high floor", self.tiers),
            "orders": rows("id sku amount", self.orders),
        }

    @cached_property
    def agent(self):
        return negolog.parse_agent(self.spec).with_inputs(**self.tables)

    # Its meaning.

    def top(self, deal):
        return self.top_of(deal.sku)

    def top_of(self, sku):
        top = self.tops[sku] if self.has_top else self.prices[-1]
        return floor(top / self.unit) * self.unit

    @property
    def unit(self):
        """The step of a decimal issue is its last digit, so most values are between `prices`."""
        return F(1) if self.is_whole else F(1, 10)

    def offers(self):
        last = self.prices[-1] + (self.unit * 3 if self.has_top else 0)
        counts = range(ceil(self.prices[0] / self.unit), floor(last / self.unit) + 1)
        return list(product((n * self.unit for n in counts), QUANTITIES, TERMS))

    def deals(self):
        partners = [None, *["bob"] * bool(self.bobs_limit or self.bobs_rule)]
        rest = list(product(SKUS, LEVELS, (False, True), (False, True), partners))
        return [Deal(*offer, *others) for offer in self.offers() for others in rest]

    def score(self, deal):
        return self.score_of(deal.price, deal.qty, deal.term, deal.sku)

    def score_of(self, price, qty, term, sku):
        share = (price - self.prices[0]) / (self.top_of(sku) - self.prices[0])
        worths = share if self.rising else 1 - share, F(qty, 2), F(1, 5) if term == 1 else 1
        return sum(w * v for w, v in zip(self.weights, worths, strict=True)) / sum(self.weights)

    def is_in_bounds(self, deal):
        limit = (deal.partner and self.bobs_limit) or self.limit[2](deal)
        meets = limit is None or (deal.price >= limit if self.rising else deal.price <= limit)
        is_within = meets and deal.price <= self.top(deal)
        return is_within and (not self.reservation or self.score(deal) >= self.reservation)

    def readings(self, deal, agreed=0, standing=()):
        """What each rule makes of a deal, given what is spent and may yet be spent on others."""
        found = [reading(deal) for _, reading in self.rules]
        found += [self.bobs_rule[1](deal)] if deal.partner and self.bobs_rule else []
        sums = (sum(some) for n in range(len(standing) + 1) for some in combinations(standing, n))
        spent = deal.price * deal.qty + agreed
        return found + ([any(spent + more > self.budget for more in sums)] if self.budget else [])

    def signs(self, deal, *others):
        return self.is_in_bounds(deal) and all(r is False for r in self.readings(deal, *others))


# Kinds of rule. Each gives its text, and its reading.


def plain(p, name):
    body, holds = p.test()
    return f"{name}: :- {body}.", holds


def approved(p, name):
    body, holds = p.test()
    unless = p.random.choice(["not ok", "-ok"])
    return f"{name}: :- {body}, {unless}.", lambda d: holds(d) and not d.ok


def by_key(p, name):
    parts = ["deal(price,P)", "sku(S)", "costs(S,C)", "P < C + V - 1", "level(V)", "not member"]
    p.random.shuffle(parts)

    def reading(d):
        if d.member:
            return False
        return d.price < p.costs[d.sku] + d.level - 1 if d.sku in p.costs else None

    return f"{name}: :- {', '.join(parts)}.", reading


def by_range(p, name):
    is_optional = p.random.random() < 0.3
    parts = ["deal(price,P)", "deal(qty,N)", "tiers(Lo,Hi,F)", "Lo <= N", "Hi >= N", "P < F"]
    p.random.shuffle(parts)

    def reading(d):
        floors = [least for low, high, least in p.tiers if low <= d.qty <= high]
        return any(d.price < least for least in floors) if floors or is_optional else None

    return f"{name}: :- {', '.join(parts)}." + " #optional tiers/3." * is_optional, reading


def of_a_bound(p, name):
    (first, a), (second, b), low, high = p.test(), p.test(), p.amount(), p.amount()
    rules = f"{name}({p.number(low)}) :- {first}. {name}({p.number(high)}) :- {second}."

    def reading(d):
        floors = [low] * a(d) + [high] * b(d)
        return any(d.price < least for least in floors) if floors else None

    return f"{rules} {name}: :- deal(price,P), {name}(F), P < F.", reading


def summed(p, name):
    (first, a), (second, b), bound = p.test(), p.test(), p.amount() + 1
    function = p.random.choice(["#sum", "#sum+"])
    parts = f"{name}(x,1) :- {first}. {name}(y,-1) :- {second}. {name}(z,2) :- member."
    total = f"X = {function} {{ S,W : {name}(W,S) }}"

    def reading(d):
        off = a(d) - (b(d) and function == "#sum") + 2 * d.member
        return d.price < bound - off

    return f"{parts} {name}: :- deal(price,P), {total}, P < {p.number(bound)} - X.", reading


def over_a_table(p, name):
    function, sign = p.random.choice(["#sum", "#count", "#min", "#max"]), p.random.choice(ORDERS)
    element = {"#sum": "A,I", "#count": "I"}.get(function, "A")
    total = f"{function} {{ {element} : orders(I,_,A), A > N }}"
    work = {
        "#sum": sum,
        "#count": len,
        "#min": lambda found: min(found, default=INFINITY),
        "#max": lambda found: max(found, default=-INFINITY),
    }[function]

    def reading(d):
        return SIGNS[sign](work([amount for *_, amount in p.orders if amount > d.qty]), d.price)

    return f"{name}: :- deal(price,P), deal(qty,N), {total} {sign} P.", reading


def looked_up_in_a_sum(p, name):
    total = "#sum { A * C,I : orders(I,S,A), costs(S,C) }"

    def reading(d):
        if any(sku not in p.costs for _, sku, _ in p.orders):
            return None if d.term == 3 else False
        return d.term == 3 and sum(a * p.costs[sku] for _, sku, a in p.orders) > d.price * 3

    return f"{name}: :- deal(term,3), deal(price,P), {total} > P * 3.", reading


def owed(p, name):
    """Amounts from a table and from the offer, under one tag: no two may be equal."""
    bound = p.amount() * 2
    rules = f"{name}(S,A) :- orders(_,S,A). {name}(S,P) :- sku(S), deal(price,P)."

    def reading(d):
        amounts = [d.price, *(amount for _, sku, amount in p.orders if sku == d.sku)]
        return sum(amounts) > bound if len(set(amounts)) == len(amounts) else None

    return f"{rules} {name}: :- sku(S), #sum {{ A,S : {name}(S,A) }} > {p.number(bound)}.", reading


def by_lines(p, name):
    tag = p.random.choice("IS")
    rule = f"{name}(I,S,B) :- orders(I,S,A), deal(qty,N), B = A * N."

    def reading(d):
        tuples = [(a * d.qty, id if tag == "I" else sku) for id, sku, a in p.orders if d.qty]
        return sum(a for a, _ in tuples) > d.price if len(set(tuples)) == len(tuples) else None

    return f"{rule} {name}: :- deal(price,P), #sum {{ B,{tag} : {name}(I,S,B) }} > P.", reading


def of_a_factor(p, name):
    body, holds = p.test()
    total = f"#sum {{ A * R,I : orders(I,_,A), {name}(R) }}"

    def reading(d):
        is_missed = p.orders and not holds(d)
        return None if is_missed else sum(2 * amount for *_, amount in p.orders) > d.price

    return f"{name}(2) :- {body}. {name}: :- deal(price,P), {total} > P.", reading


def keyed_twice(p, name):
    tables = [{n: p.amount() for n in p.random.sample(range(4), 3)} for _ in "xy"]
    rows = ((one, *row) for one, table in zip("xy", tables, strict=True) for row in table.items())
    facts = " ".join(f"{name}_{one}({n},{p.number(amount)})." for one, n, amount in rows)
    body = f"deal(price,P), deal(qty,N), {name}_x(N,X), {name}_y(N,Y), P + N < X + Y"

    def reading(d):
        found = [table.get(d.qty) for table in tables]
        return None if None in found else d.price + d.qty < sum(found)

    return f"{facts} {name}: :- {body}.", reading


def nested_extremes(p, name):
    sign, bound = p.random.choice(ORDERS), p.amount()
    inner = f"{name}(M) :- M = #max {{ P : deal(price,P) ; V : level(V) }}."
    outer = f"#min {{ M : {name}(M) ; T : deal(term,T), not member }} {sign} {p.number(bound)}"

    def reading(d):
        return SIGNS[sign](min([max(d.price, d.level), *[d.term] * (not d.member)]), bound)

    return f"{inner} {name}: :- {outer}.", reading


def equal_values(p, name):
    count = p.random.randint(2, 3)
    rule = f"{name}: :- #count {{ V : deal(_,V) }} != {count}, not ok."
    return rule, lambda d: len({d.price, d.qty, d.term}) != count and not d.ok


def dividing(p, name):
    body, holds = p.test()
    body = body.replace("N", "M").replace("P", "Q").replace("T", "U")

    def reading(d):
        if not holds(d):
            return False
        quotient = None if d.qty == 0 else d.price / d.qty
        return quotient and (trunc(quotient) if p.is_whole else quotient) > 1

    return f"{name}: :- deal(price,P), deal(qty,N), P / N > 1, {body}.", reading


def recursive(p, name):
    edges = [(a, b) for a in range(4) for b in range(4) if p.random.random() < 0.3]
    facts = " ".join(f"{name}_edge({a},{b})." for a, b in [*edges, (9, 9)])
    rules = f"{name}(N) :- deal(qty,N). {name}(Y) :- {name}(X), {name}_edge(X,Y)."
    body, holds = p.test()

    def reading(d):
        found = {d.qty}
        for _ in edges:
            found |= {b for a, b in edges if a in found}
        return 3 in found and holds(d)

    return f"{facts} {rules} {name}: :- {name}(3), {body}.", reading


def looping(p, name):
    body, holds = p.test()
    rules = f"{name}_x :- {name}_y. {name}_y :- {name}_x. {name}_x :- {body}. {name}_y :- ok."
    return f"{rules} {name}: :- not {name}_y.", lambda d: not (holds(d) or d.ok)


def for_all(p, name):
    rule = f"{name}: :- deal(price,P), P <= A : orders(_,_,A); not member."
    return rule, lambda d: all(d.price <= a for *_, a in p.orders) and not d.member


def denying(p, name):
    (first, a), (second, b) = p.test(), p.test()
    return f"{name} :- {first}. -{name} :- {second}.", lambda d: a(d) and b(d)


def choosing(p, name):
    p.is_stratified = False
    (first, a), (second, b), x, y = p.test(), p.test(), f"{name}_x", f"{name}_y"
    choice = p.random.choice(
        [f"1 {{ {x}; {y} }} 1.", f"{x}; {y}.", f"{x} :- not {y}. {y} :- not {x}."]
    )
    return f"{choice} :- {x}, {first}. :- {y}, {second}.", lambda d: a(d) and b(d)


def choosing_amounts(p, name):
    p.is_stratified = False
    total = f"#sum {{ A,I : {name}(I), orders(I,_,A) ; N,n : deal(qty,N) }}"
    rules = f"{{ {name}(I) : orders(I,_,_) }}. :- deal(price,P), not P <= {total} <= P + 1."

    def reading(d):
        amounts = [amount for *_, amount in p.orders]
        sums = (sum(some) for n in range(4) for some in combinations(amounts, n))
        return not any(d.price <= one + d.qty <= d.price + 1 for one in sums)

    return rules, reading


def believed(p, name):
    """What `pr` concludes from a claim and an input. Of a disjunction, rules see neither side."""
    body, holds = p.test()
    is_sure = p.random.random() < 0.7
    p.is_stratified &= is_sure
    head = name if is_sure else f"{name}; {name}_other"
    p.pr[:] = [rule for rule in p.pr if not rule.startswith(name)]
    p.pr.append(f'{head} :- member, level(V), V * 2 > 3. {name} :- sku("b"), not member.')

    def reading(d):
        is_believed = (d.member and d.level == 2 and is_sure) or (d.sku == "b" and not d.member)
        return holds(d) and not is_believed

    return f"{name}: :- {body}, not {name}.", reading


KINDS = [
    plain, approved, by_key, by_range, of_a_bound, summed, over_a_table, looked_up_in_a_sum,
    nested_extremes, equal_values, dividing, recursive, looping, for_all, denying, choosing,
    choosing_amounts, believed, owed, by_lines, of_a_factor, keyed_twice,
]  # fmt: skip
