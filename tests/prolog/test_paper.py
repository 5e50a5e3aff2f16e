"""The queries in sections 3 and 4 of Nguyen, Son, Pontelli and Sakama."""

import pytest

import negolog
from negolog.engines.prolog.conversion import write
from negolog.interop.prolog.agents import move_term

YES, NO = ["true"], []


def test_section_3(cli_process):
    """In a process of its own, since p1 is a Prolog module here and a belief set in Example 9."""
    queries = "use_module(p1). p1:p. p1:t. q2:q. p1:s. p1:v. q1:s. q1:r. p1:p."
    done = cli_process("shell", input=queries.replace(". ", ".\n"))
    assert done.stdout.replace(".", "").split() == (
        ["true", "true", "true", "true", "false", "false", "true", "false", "false"]
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_example_9(query):
    query("use_alp(p, pr, pa)")
    assert query("p:model(X)") == ["p1", "p2", "p3"]
    assert query("findall(E, (current_predicate(p:P/A), functor(E,P,A), p:E), L), sort(L, X)") == [
        "[s,prefer(n1,n2)]"
    ]
    assert query("p:model(X), X:p") == ["p1", "p3"]
    assert query("most_preferred(p, X)") == ["p1"]
    assert query("p:model(M), findall(L, entails(M, L), X)") == [
        "[p,prefer(n1,n2),s]",
        "[prefer(n1,n2),q,s]",
        "[p,prefer(n1,n2),q,s]",
    ]


def test_example_9_names_its_belief_sets_before_they_are_listed(query):
    query("use_alp(p, pr, pa)")
    assert (query("p3:q"), query("p2:p"), query("p:model(p2)")) == (YES, NO, YES)


def test_section_4_1_preference_in_every_mode(query):
    query("use_alp(pr, pa)")
    assert query("more_preferred(pr, A, B), X = A-B") == ["pr1-pr2", "pr1-pr3", "pr2-pr3"]
    assert query("more_preferred(pr, X, pr2)") == ["pr1"]
    assert query("more_preferred(pr, pr3, X)") == NO
    assert query("member(X, [pr1, pr2, pr3]), most_preferred(pr, X)") == ["pr1"]


def test_example_10(camera):
    assert camera("once(s:model(M)), M:sale, s:sale, \\+ s:high_pr") == YES


def test_section_4_3_proposal_2(camera):
    assert camera("once(proposal(s, X))") == ["[[high_pr],[],[]]"]
    # The paper's answer has no assumption, but low_pr needs one.
    assert camera("proposal(s, [[low_pr], [], [productA]])") == NO
    assert camera("proposal(s, [[low_pr], [student], [productA]])") == YES


def test_section_4_3_proposal_3(camera):
    (name,) = camera("once((s:model(X), X:low_pr, X:student, \\+ X:senior))")
    assert "[[low_pr],[student],[productB]]" in camera(f"proposal(s, {name}, [G,S,R]), X = [G,S,R]")
    assert camera(f"proposal(s, {name}, [[high_pr], _, _])") == NO
    assert camera("most_preferred(s, M), proposal(s, M, [G,S,R]), !, X = G-S") == ["[high_pr]-[]"]
    assert camera("proposal(s, M, [[low_pr], [student], [productB]]), !, M:student") == YES
    assert camera("proposal(s, _, [[low_pr], [], []])") == NO


@pytest.mark.parametrize(
    ("agent", "proposal", "verdict"),
    [
        ("s", "[[high_pr], [productA], []]", "acceptable(honestly)"),
        # Section 4.3 calls this one negotiable, against its own Example 6.
        ("s", "[[high_pr], [productA, qualityA], []]", "acceptable(with_disinformation)"),
        ("b", "[[high_pr], [productA, qualityA, makerC], []]", "rejectable"),
        ("s", "[[low_pr], [productB, makerD, qualityB], []]", "negotiable"),
    ],
)
def test_section_4_3_verdicts(camera, agent, proposal, verdict):
    assert camera(f"verdict({agent}, {proposal}, X)") == [verdict]
    holding = f"member(X, [acceptable, negotiable, rejectable]), call(X, {agent}, {proposal})"
    assert camera(holding) == [verdict.partition("(")[0]]


def test_section_4_4_response(camera):
    offer = "[[low_pr], [cash], [productA, qualityA, makerC]]"
    answers = camera(f"response(b, [G,S,R], {offer}), X = [G,S,R]")
    assert "[[low_pr],[makerC,productA,qualityA],[cash]]" in answers
    assert (answers[0], answers[-1]) == ("[true,[],[]]", "[false,[],[]]")
    assert len(set(answers)) == len(answers)
    assert camera(f"response(b, [[low_pr], [productA, qualityA, makerC], [cash]], {offer})") == YES
    assert camera(f"response(b, [[low_pr], [productA, qualityA], [cash]], {offer})") == NO


def test_section_4_4_update_kb(camera):
    offer = "[[low_pr], [productA], []]"
    assert camera(f"s:student ; acceptable(s, {offer})") == NO
    camera("update_kb(s, pr, true, student)")
    assert camera("s:student_customer") == YES
    camera("update_kb(s, hypotheses, false, student)")
    assert camera("kb(s, hypotheses, X)") == ["senior", "cash", "mail_list"]
    assert camera(f"acceptable(s, {offer})") == YES


EXAMPLE_7 = """[
    [[low_pr], [productA, qualityA, makerC], []],
    [[low_pr], [student], [productA, qualityA, makerC]],
    [[low_pr], [productA, qualityA, makerC], [-student]],
    [[low_pr], [cash], [productB, makerD, qualityB]],
    [[lowest_pr], [productB, makerD, qualityB, productA, qualityA, makerC], [cash]],
    [[lowest_pr], [cash, mail_list], [productB, makerD, qualityB]],
    [true, [], []]]"""
EXAMPLE_11 = """[
    [[high_pr], [], []],
    [[low_pr], [qualityB, makerC, productB], []],
    [[low_pr], [cash], [-qualityB]],
    [[low_pr], [qualityA, makerC, productA], []],
    [[low_pr], [cash], []],
    [[low_pr], [qualityA, makerC, productA], [cash]],
    [true, [], []]]"""


def test_example_11_has_legal_traces(camera):
    assert camera("negotiation_moves(s, b, [[[high_pr], [], []], [false, [], []]])") == YES
    assert camera(f"negotiation_moves(s, b, {EXAMPLE_11})") == YES
    assert camera("negotiation_moves(s, b, [[[high_pr], [], []], [true, [], []]])") == NO
    assert camera(f"negotiation_moves(s, b, {EXAMPLE_11.replace('-qualityB', '-makerC')})") == NO


def test_example_7_is_a_legal_trace(camera):
    assert camera(f"negotiation_moves(b, s, {EXAMPLE_7})") == YES


def test_example_11_backtracks_into_other_traces(query, capfd):
    outcomes = query("limit(12, main(s, seller, b, buyer, X))")
    traces = capfd.readouterr().out.replace("Rejected\n", "Accepted\n").split("Accepted\n")[:-1]
    assert len(set(traces)) == len(outcomes) == 12
    for trace, outcome in zip(traces, outcomes, strict=True):
        assert trace.startswith("Agent s: proposal {[high_pr],[],[]}\n")
        assert trace.endswith(f"proposal {{{outcome[1:-1]}}}\n")
    assert query("s:cash ; b:productA") == NO  # What the agents heard has left no mark.


def test_the_first_trace_is_the_one_that_python_plays(camera):
    dialogue = negolog.negotiate(*negolog.load_agents("seller.lp", "buyer.lp"))
    played = [move_term(m.content if m.act == "propose" else m.act) for m in dialogue.moves]
    assert camera(f"once(negotiation_moves(s, b, Ms)), Ms == {write(played)}") == YES


def test_every_negotiation_ends_and_none_comes_twice(query, folder):
    """Stating nothing, each side has one proposal, and answers it with itself at most once."""
    (folder / "a.lp").write_text("declare pr: g. declare goal: g.")
    query("load_agent(a, a), load_agent(b, a)")
    traces = query(
        "between(1, 6, X), findall([_, _, []], between(1, X, _), Ms), negotiation_moves(a, b, Ms)"
    )
    assert traces == ["2", "2", "3", "3", "4", "4"]
