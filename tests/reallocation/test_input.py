"""Specs and policy files that cannot be used."""

import pytest

from negolog import (
    NegologError,
    SpecError,
    StrategyError,
    load_agents,
    parse_agents,
    reallocate,
)
from negolog.files import resource
from tests.reallocation.systems import everyone_needs_r, system

ANN = "declare agent ann:\ndeclare has: drill.\ndeclare needs: saw.\ndeclare agent bob:\n"


@pytest.mark.parametrize(
    ("bob", "message"),
    [
        ("declare has: saw.\ndrill.", r"`drill` has two holders: bob, and ann at .*street.lp:2"),
        ("declare knows:\nhas(ann, saw).", r"`has\(ann, saw\)` is false"),
        ("declare knows:\n-has(ann, drill).", "is false"),
        ("declare knows:\nneeds(ann, drill).", "is false"),
        ("declare knows:\nhas(anne, drill).", "Did you mean `ann`"),
        ("declare knows:\n-has(bob, drill).", "is about others"),
        ("declare knows:\nhas(Ann, drill).", "Quote a name"),
        ("declare knows:\nowns(ann, drill).", "a belief is"),
        ("declare needs:\n-drill.", "a resource has no sign"),
        ("declare needs:\ndrill, saw.", "End each one with a dot"),
        ("declare needs:\nneeds(bob, drill).", "name the resource alone"),
        ('declare needs:\n"power drill".', "a resource is a name"),
        ("declare fallbacks:\ndrill.", "follows a first plan"),
        ("declare needs: saw. declare fallbacks:\ndrill; rope.", "lists the resources of one plan"),
        ("declare needs: saw. declare fallbacks:\ndrill), (rope.", "lists the resources"),
        ("declare needs: saw. declare fallbacks:\ndrill, 3.", "lists the resources"),
        ("declare has for ann:\nsaw.", "cannot differ by partner"),
    ],
)
def test_a_bad_spec_gets_file_and_line(tmp_path, bob, message):
    path = tmp_path / "street.lp"
    path.write_text(ANN + bob)
    with pytest.raises(SpecError, match=message) as caught:
        reallocate(load_agents(path))
    assert (caught.value.path, caught.value.line) == (str(path), 6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([everyone_needs_r(1)], "at least 2 agents"),
        ([system(a={}, b={})], "no agent holds or needs anything"),
        ([everyone_needs_r(2), "reason"], "Did you mean `reasons`"),
        ([everyone_needs_r(2), None], "unknown policy"),
        ([everyone_needs_r(2), "absent.pl"], "cannot read this file"),
        ([everyone_needs_r(2), "simple", "round_robin"], "Did you mean `round-robin`"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(NegologError, match=message):
        reallocate(*arguments)


def test_odd_names_stay_text():
    tool = 'tool("é\'). halt. %")'
    agents = parse_agents(
        f'declare agent none: declare needs: {tool}. declare knows: has("Ann-1", {tool}).\n'
        f"declare agent all:\ndeclare agent Ann-1: declare has: {tool}."
    )
    outcome = reallocate(agents).outcome
    assert (outcome.requests, outcome.holdings["none"]) == (1, {tool})
    assert outcome.best.holdings["none"] == {tool}


def test_a_third_policy(examples):
    # Each asker goes through the agents before the holder, and then stops: 3 askers, 3 each.
    policy = examples / "reallocation/discreet.pl"
    assert reallocate(everyone_needs_r(4, holder=3), policy).outcome.requests == 9
    assert reallocate(everyone_needs_r(4, holder=0), policy).outcome.requests == 3
    agents = load_agents(examples / "reallocation/fallbacks.lp")
    assert len(reallocate(agents, str(policy)).outcome.satisfied) == 3


@pytest.fixture
def policy_with(tmp_path):
    """The simple policy, after one more statement on line 2."""

    def write(statement):
        path = tmp_path / "mine.pl"
        path.write_text(
            f"% mine\n{statement}\n" + resource("prolog", "policy_simple.pl").read_text()
        )
        return path

    return write


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("rule(a, none [], none, []).", "syntax error"),
        ("rule(a, none, [], none).", "expected rule"),
        ("rule(a, none, [], none, [has(x, r)]).", "expected rule"),
        ("Rule.", "expected rule"),
        (":- halt.", "no clauses or directives"),
        ("rule(a, none, [halt], none, []).", "unknown sentence `halt`"),
        ("rule(a, none, [system:halt], none, []).", "unknown sentence"),
        ("rule(a, none, [Goal], none, []).", "unknown sentence"),
        ("rule(a, none, [hass(X, R)], none, []).", r"unknown sentence `hass\(_,_\)`"),
        ("rule(a, none, [], none, [+is_agent(x)]).", "Only facts can be revised"),
        ("rule(a, none, [], none, [+asm(has(x, r))]).", "not flat"),
        ("inference(asm(has(X, R)), [has(X, R)]).", "not flat"),
        ("inference(has(X, R), [asm(has(X, R))]).", "depends on itself"),
        ("fact(_{a: 1}).", "unknown sentence"),
        ("fact(3).", "unknown sentence"),
        ("rule(a, tell(_, _, request(_, _)), [], none, []).", "`none` cannot follow"),
    ],
)
def test_a_bad_policy_gets_file_and_line(policy_with, statement, message):
    path = policy_with(statement)
    with pytest.raises(SpecError, match=message) as caught:
        reallocate(everyone_needs_r(2), path)
    assert (caught.value.path, caught.value.line) == (str(path), 2)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("rule(a, none, [asm(has(Y, r))], none, [+has(Y, r)]).", "mine.pl:2: .* unbound variable"),
        ("rule(a, none, [], tell(a0, _, request(r, [])), []).", "mine.pl:2: .* unbound variable"),
        ("rule(a, tell(Y, X, request(R, _)), [], tell(X, Y, accept(R)), []).", "does not hold"),
        ("rule(a, none, [], tell(a0, a0, request(r, [])), []).", "illegal move"),
        ("rule(a, none, [], tell(a1, a0, request(r, [])), []).", "a0 tried to speak as a1"),
        ("rule(a, none, [], tell(a0, a1, request(r, why)), []).", "a list of reasons"),
        ("rule(a, none, [], tell(a0, a1, request(r, [f(g(h))])), []).", "are atoms"),
    ],
)
def test_a_policy_that_fails_in_play_keeps_the_dialogue(policy_with, statement, message):
    with pytest.raises(StrategyError, match=message) as caught:
        reallocate(everyone_needs_r(2), policy_with(statement))
    assert caught.value.dialogue.outcome.status == "unfinished"
    assert caught.value.path.endswith("mine.pl")


@pytest.mark.parametrize(
    ("revision", "message"),
    [
        ("-has(X, R)", "ann lacks ladder but believes otherwise"),
        (" +has(X, R),", "bob got ladder but does not know it"),
        (", -awaiting(X, Y, R)", "ann still awaits bob's reply about drill"),
    ],
)
def test_a_forgotten_revision_is_not_reported_as_a_result(examples, tmp_path, revision, message):
    path = tmp_path / "mine.pl"
    path.write_text(resource("prolog", "policy_simple.pl").read_text().replace(revision, ""))
    with pytest.raises(StrategyError, match=f"mine.pl: {message}") as caught:
        reallocate(load_agents(examples / "reallocation/street.lp"), path)
    assert caught.value.dialogue.moves


def test_an_empty_policy_is_refused(tmp_path):
    (path := tmp_path / "empty.pl").touch()
    with pytest.raises(SpecError, match="no rule here sends a request"):
        reallocate(everyone_needs_r(2), path)


def test_a_policy_that_never_stops_asking_reaches_a_limit(policy_with):
    path = policy_with("rule(a, tell(Y, X, refuse(R, _)), [], none, [-awaiting(X, Y, R)]).")
    dialogue = reallocate(everyone_needs_r(2), path, max_moves=20)
    assert (dialogue.outcome.status, dialogue.agreed) == ("limit", None)
