"""Results in an `if`, at a prompt and in a notebook."""

import io

import networkx

from negolog import ACCEPT, REJECT, Framework, Proposal, Strategy, negotiate, parse_agent

SELLER = parse_agent(
    "declare pr: sale :- paid. declare hypotheses: paid. declare bs: new. declare goal: sale."
)
CHOICE = Framework(["a", "b"], [("p", ["a"]), ("p", ["b"])], {"a": "b", "b": "a"})


def test_a_verdict_is_true_only_for_a_yes_and_equals_its_word():
    offers = [Proposal("sale", [], "paid"), Proposal("sale"), Proposal("gift")]
    verdicts = list(map(SELLER.classify, offers))
    assert list(map(bool, verdicts)) == [True, False, False]
    assert verdicts == ["acceptable", "negotiable", "rejectable"]
    bluff = SELLER.classify(Proposal("sale", "new", "paid"))
    assert bluff == "acceptable" and bluff == str(bluff) and bluff != verdicts[0]
    assert verdicts[1] in {"negotiable"} and verdicts[1] != "acceptable"


def test_a_dispute_is_true_only_for_a_yes():
    assert CHOICE.explain("a") and not CHOICE.explain("a", skeptical=True)


def test_a_skeptical_yes_has_an_argument_for_each_case():
    dispute = CHOICE.explain("p", skeptical=True)
    assert sorted(argument.assumptions for argument in dispute.arguments) == [("a",), ("b",)]
    assert "holds one of these" in str(dispute) and "defeated" not in str(dispute)


def test_graphs_can_be_saved_as_graphml():
    for graph in (CHOICE.explain("p").graph(), CHOICE.graph()):
        networkx.write_graphml(graph, file := io.BytesIO())
        assert networkx.parse_graphml(file.getvalue().decode()).size() == graph.size() > 0


def test_a_notebook_shows_something_to_read():
    listing = SELLER.belief_sets()
    assert "paid" in repr(listing) and len(list(listing)) == 4
    assert "sale :- paid." in SELLER._repr_html_() and "p &lt;- a" in CHOICE._repr_html_()


def test_a_strategy_that_tries_every_response_comes_to_an_end():
    """The buyer has 3 goals with one set of assumptions each, and is asked about nothing."""
    buyer = parse_agent(
        """declare pr: horse(a; b; c). cash. local. sale(H) :- sound(H), calm(H), young(H).
        declare hypotheses: sound(H) :- horse(H). calm(H) :- horse(H). young(H) :- horse(H).
        declare goal: sale(H) :- horse(H).""",
        "buyer",
    )
    seller = parse_agent("declare pr: sale(a; b; c). declare goal: sale(a; b; c).", "seller")
    assert {(*r.goals, len(r.assumptions)) for r in buyer.responses(Proposal("sale(a)"))} == {
        (f"sale({horse})", 3) for horse in "abc"
    }

    class Haggler(Strategy):
        def respond(self, seat, offer):
            fresh = (reply for reply in seat.responses(offer) if reply not in seat.sent)
            return ACCEPT if seat.acceptable(offer) else next(fresh, REJECT)

    assert len(negotiate(seller, buyer, strategies={"buyer": Haggler()}).moves) <= 8
