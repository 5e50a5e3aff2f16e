"""Every question on random whole policies, against brute force, the Prolog module and plain clingo.

`python -m tests.policy.test_generated FIRST LAST` runs other seeds.
"""

import re
import sys
from collections import deque
from decimal import Decimal
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import clingo
import pytest

import negolog
from negolog import Proposal, SpecError
from negolog.policy_module import policy_module
from tests.plain import needs_swipl, swipl
from tests.policy.generator import LEVELS, SKUS, Deal, F, Policy, text

SEEDS, BATCH = range(200), 20


def terms_of(deal):
    return {"price": Decimal(text(deal.price)), "qty": deal.qty, "term": deal.term}


def deal_of(policy, terms, **rest):
    return Deal(F(terms["price"]), terms["qty"], terms.get("term", policy.default), **rest)


def witnessed(policy, witness):
    inputs = {name: witness.inputs[name] for name in ("sku", "level", "ok")}
    member = "member" in witness.conditions
    return deal_of(policy, witness.terms, member=member, partner=witness.partner, **inputs)


class Customer:
    """One random customer of a policy, with a claim or without."""

    def __init__(self, policy, seed):
        self.policy, self.random = policy, Random(seed)
        pick = self.random.choice
        partner = pick([None, "bob"]) if policy.bobs_limit or policy.bobs_rule else None
        self.given = {"sku": pick(SKUS), "level": pick(LEVELS)}
        self.rest = {**self.given, "member": pick([False, True]), "ok": False, "partner": partner}
        self.agent = policy.agent.with_inputs(**self.given)
        self.agent = self.agent.towards(partner) if partner else self.agent
        self.heard = ["member"] * self.rest["member"]
        self.deals = [Deal(*offer, **self.rest) for offer in policy.offers()]


def check_verdicts(policy, seed):
    customer = Customer(policy, seed)
    agent, heard, deals = customer.agent, customer.heard, customer.deals
    legal = [deal for deal in deals if policy.signs(deal)]
    assert [deal for deal in deals if agent.terms.allows(terms_of(deal), heard)] == legal
    hopes = {("ok",): {"ok": True}}
    if not heard:
        hopes = {
            ("member",): {"member": True},
            **hopes,
            ("member", "ok"): {"member": True, "ok": True},
        }
    others = [deal._replace(**hope) for deal in deals for hope in hopes.values()]
    is_open = bool(legal) or any(map(policy.signs, others))
    try:
        best = agent.best_offer(heard=heard)
        for deal in customer.random.sample(deals, 3):
            check_explanation(customer, deal, legal, is_open, hopes)
    except SpecError as error:
        assert "cannot be evaluated" in str(error) and not is_open
        assert all(None in policy.readings(d) for d in (*deals, *others) if policy.is_in_bounds(d))
        return
    best = best and deal_of(policy, best, **customer.rest)
    assert (best and policy.score(best)) == max(map(policy.score, legal), default=None)
    assert best is None or best in legal
    if policy.budget:
        check_other_deals(customer)


def check_explanation(customer, deal, legal, is_open, hopes):
    policy, agent, heard, terms = customer.policy, customer.agent, customer.heard, terms_of(deal)
    if deal.term == policy.default:
        del terms["term"]
    why = agent.explain(terms, heard=heard)
    kind = "acceptable" if deal in legal else "negotiable" if is_open else "rejectable"
    assert why.verdict.kind == agent.classify(terms, heard=heard).kind == kind
    assert agent.classify(Proposal(terms=terms, conditions=heard)).kind == kind
    if deal in legal:
        return
    helping = (names for names, hope in hopes.items() if policy.signs(deal._replace(**hope)))
    assert why.missing == next(helping, ())
    assert deal_of(policy, why.counter, **customer.rest) in legal if legal else not why.counter
    if policy.is_stratified and deal.price <= policy.top(deal):
        is_broken = any(reading is not False for reading in policy.readings(deal))
        assert any(reason.role == "rule" for reason in why.reasons) == is_broken


def check_other_deals(customer):
    policy, terms = customer.policy, customer.agent.terms
    prices = {name: customer.random.choice(policy.prices[:3]) for name in "xyz"}
    made = {name: {"price": text(price), "qty": 1, "term": 1} for name, price in prices.items()}
    terms = terms.across(customer.rest["partner"] or "w", dict.fromkeys(made, terms.issues))
    terms = terms.given({"x": made.pop("x")}, made)
    others = prices["x"], (prices["y"], prices["z"])
    legal = [deal for deal in customer.deals if policy.signs(deal, *others)]
    assert [d for d in customer.deals if terms.allows(terms_of(d), customer.heard)] == legal
    if legal:
        best = deal_of(policy, terms.best_offer(customer.heard), **customer.rest)
        assert best in legal and policy.score(best) == max(map(policy.score, legal))


def check_proofs(policy, seed):
    agent, deals = policy.agent, policy.deals()
    signed = set(filter(policy.signs, deals))
    (found,) = negolog.prove(agent)
    bad = {deal for deal in signed if policy.safe[1](deal) is not False}
    assert found.holds == (not bad)
    assert found.holds or witnessed(policy, found.witness) in bad
    way, pick = [("lowest", min), ("highest", max)][seed % 2]
    claims = seed % 3 > 0
    extreme = negolog.extreme(agent, **{way: "price"}, claims=claims)
    prices = (deal.price for deal in signed if claims or not deal.member)
    assert (extreme and extreme.value) == pick(prices, default=None)
    assert extreme is None or witnessed(policy, extreme) in signed
    edited = Policy(seed, edit=True)
    after, change = set(filter(edited.signs, deals)), negolog.diff(agent, edited.agent)
    for witness, expected in ((change.gained, after - signed), (change.lost, signed - after)):
        assert witnessed(policy, witness) in expected if witness else not expected


def check_clingo(policy, seed):
    """Where numbers are whole and the data complete, the hard rules mean what they do in clingo."""
    if not policy.is_whole or policy.pr or policy.budget:
        return
    customer = Customer(policy, seed)
    rules = re.sub(r"\b\w+: :-|#optional \S+", lambda m: ":-" * (m[0][0] != "#"), policy.hard_rules)
    rules += f":- {policy.bobs_rule[0]}." if customer.rest["partner"] and policy.bobs_rule else ""
    for name, rows in policy.tables.items():
        for row in rows:
            cells = (cell if cell.lstrip("-").isdigit() else f'"{cell}"' for cell in row.values())
            rules += f"{name}({','.join(cells)})."
    rules += 'sku("{sku}"). level({level}). -ok.'.format(**customer.given) + "member." * bool(
        customer.heard
    )
    for deal in customer.random.sample(customer.deals, 6):
        if policy.is_in_bounds(deal) and None not in policy.readings(deal):
            control = clingo.Control(["--warn=none", "--eq=0"])
            control.add(rules + "".join(f"deal({n},{v})." for n, v in terms_of(deal).items()))
            control.ground()
            allows = customer.agent.terms.allows(terms_of(deal), customer.heard)
            assert control.solve().satisfiable == allows


def check_prolog(policies, folder):
    modules, goals, expected = {}, [], []
    for seed, policy in policies.items():
        if policy.is_stratified:
            customer = Customer(policy, seed)
            modules[f"m{seed}"] = policy_module(customer.agent, f"m{seed}")
            deals = customer.random.sample(customer.deals, 20)
            offers = (
                f"[price={str(d.price).replace('/', 'r')},qty={d.qty},term={d.term}]" for d in deals
            )
            offers = ",".join(offers).replace(f",term={policy.default}", "")
            asked = f"(m{seed}:legal(O, [{','.join(customer.heard)}]) -> write(y) ; write(n))"
            goals.append(f"write('{seed} '), forall(member(O, [{offers}]), {asked}), nl")
            expected.append(f"{seed} " + "".join("ny"[policy.signs(deal)] for deal in deals))
    assert swipl(folder, modules, ", ".join(goals)) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_verdicts_explanations_and_searches(seed):
    check_verdicts(policy := Policy(seed), seed)
    check_clingo(policy, seed)


@pytest.mark.parametrize("seed", SEEDS[:60])
def test_proofs_extremes_and_differences(seed):
    check_proofs(Policy(seed), seed)


@needs_swipl
@pytest.mark.parametrize("first", SEEDS[:100:BATCH])
def test_the_prolog_module(first, tmp_path):
    check_prolog({seed: Policy(seed) for seed in range(first, first + BATCH)}, tmp_path)


def main(first, last):
    failed, policies = 0, deque(maxlen=BATCH)
    for seed in range(first, last):
        try:
            policies.append(Policy(seed))
            for check in (check_verdicts, check_clingo, check_proofs):
                check(policies[-1], seed)
            if (seed + 1 - first) % BATCH == 0:
                with TemporaryDirectory() as folder:
                    check_prolog(dict(enumerate(policies, seed + 1 - BATCH)), Path(folder))
        except Exception as error:
            failed += 1
            print(f"Seed {seed} fails: {error!r}"[:300], flush=True)
        if (seed + 1 - first) % 500 == 0 or seed + 1 == last:
            print(f"{seed + 1 - first} policies, {failed} failed", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
