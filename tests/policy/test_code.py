"""The functions that clauses are compiled to."""

import negolog
from negolog.policy.code import Code

ISSUES = "declare issues: price : integer 1..100, up. declare rules: "


def test_nothing_that_a_spec_says_becomes_source(monkeypatch):
    sources, make = [], Code.function
    monkeypatch.setattr(Code, "function", lambda code: sources.append(code.source) or make(code))
    rules = """zebra("{skip}); yak(", 4242).
        walrus: :- zebra(Okapi,Tapir), deal(price,Gnu), Gnu * 100 < Tapir, Okapi != "ibex"."""
    terms = negolog.parse_agent(ISSUES + rules).terms
    assert [terms.allows({"price": price}) for price in (42, 43)] == [False, True]
    words = ("zebra", "yak", "4242", "walrus", "Okapi", "Tapir", "Gnu", "ibex", "price")
    assert sources and [word for word in words if word in "".join(sources)] == []


def test_a_rule_with_more_joins_than_python_nests_loops():
    chain = ", ".join(f"next(X{n},X{n + 1})" for n in range(40))
    rules = f"next(N,N + 1) :- N = 1..200. :- deal(price,X0), {chain}, X40 < 90."
    terms = negolog.parse_agent(ISSUES + rules).terms
    assert [terms.allows({"price": price}) for price in (49, 50)] == [False, True]
