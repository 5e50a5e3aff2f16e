from functools import cache

import pytest

import negolog

MARKUP = "=<img src=x onerror=alert(1)>$\\x$&\x1b[31m"


def splitters(names, issue="share"):
    """Agents that want opposite ends of one issue, in turn."""
    return [
        negolog.parse_agent(
            f"declare issues: {issue} : real 0..100, {('up', 'down')[place % 2]}."
        ).renamed(name)
        for place, name in enumerate(names)
    ]


@pytest.fixture(scope="session")
def played(examples):
    """A dialogue of each kind, with its agents."""

    def load(*names):
        return negolog.load_agents(examples / name for name in names)

    def creep(situation):
        step = len(situation.made) / 20
        return {"share": 100 - step if situation.name == "ann" else step}

    def conflict(agents):
        from negolog.protocols.bargaining import validate_conflict

        return validate_conflict(agents)

    kinds = {
        "proposals": lambda: (
            load("camera/seller.lp", "camera/buyer.lp"),
            lambda agents: negolog.negotiate(*agents),
        ),
        "doubt": lambda: (
            load("doubt/seller.lp", "doubt/careful.lp"),
            lambda agents: negolog.negotiate(*agents, witnesses=load("doubt/reviewer.lp")),
        ),
        "bargaining": lambda: (
            load("supply_chain/supplier.lp", "supply_chain/buyer.lp"),
            negolog.bargain,
        ),
        "conflict": lambda: (load("supply_chain/supplier.lp", "supply_chain/buyer.lp"), conflict),
        "reallocation": lambda: (load("reallocation/street.lp"), negolog.reallocate),
        "inquiry": lambda: (load("inquiry/street.lp"), negolog.inquire),
        "majority": lambda: (splitters(["ann", "bob", "cat", "dan", "eve"]), negolog.convene),
        "long": lambda: (
            splitters(["ann", "bob"]),
            lambda agents: negolog.bargain(
                agents, rounds=500, strategies={"ann": creep, "bob": creep}
            ),
        ),
        "markup": lambda: (splitters([MARKUP, "</svg><b>日本"]), negolog.bargain),
    }

    @cache
    def play(kind):
        agents, start = kinds[kind]()
        return start(agents), agents

    return play


@pytest.fixture
def page(tmp_path):
    """The HTML of a report."""

    def write(subject, agents=()):
        negolog.write_report(subject, tmp_path / "page.html", agents)
        return (tmp_path / "page.html").read_text(encoding="utf-8")

    return write
