"""The paper's dialogue, the cases behind our departures from it, and checking a dialogue."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import pytest

import negolog
from negolog import Move, NegologError, SpecError
from negolog.logic.evidence import Value
from negolog.protocols.inquiry import Game, move, review
from negolog.report.wording.inquiry import value_words

HALF = Fraction(1, 2)
DIALOGUE_2 = [
    ("elmo", "oscar", "question", "p : t", "question"),
    ("elmo", "oscar", "question", "p : f", "question"),
    ("oscar", "tv", "question", "r : f", "counter-question"),
    ("oscar", "grover", "question", "c : t", "counter-question"),
    ("tv", "oscar", "belief", "r : 0~0.5", "partial answer"),
    ("tv", "oscar", "ignorance", "r : f", "ignorance"),
    ("oscar", "elmo", "belief", "p : 0.5~0", "partial answer"),
    ("grover", "oscar", "belief", "c : t", "minimal answer"),
    ("oscar", "elmo", "belief", "p : 0.5~1", "over-informative answer"),
    ("oscar", "elmo", "ignorance", "p : t", "ignorance"),
]
MOVES = [move(*line[:4]) for line in DIALOGUE_2]
ROLES = tuple(line[4] for line in DIALOGUE_2)
FINAL_BELIEFS = {
    "elmo": {"p": (HALF, 1)},
    "oscar": {"p": (HALF, 1), "r": (1, HALF), "c": (1, 0)},
    "tv": {"r": (0, HALF)},
    "grover": {"c": (1, 0)},
}


@pytest.fixture
def path(examples):
    return examples / "inquiry" / "street.lp"


@pytest.fixture
def street(path):
    return negolog.load_agents(path)


def agents(**parts):
    """Agents from `desires | evidence`."""
    template = "declare agent {}: declare desires: {} declare evidence: {}\n"
    return negolog.parse_agents(
        "".join(template.format(n, *p.split("|")) for n, p in parts.items())
    )


def acts(dialogue):
    return [made.act for made in dialogue.moves]


def test_sesame_street_generates_dialogue_2_and_its_closing_move(street):
    dialogue = negolog.inquire(street)
    assert list(dialogue.moves) == MOVES
    assert dialogue.outcome.roles == ROLES
    assert dialogue.outcome.beliefs == FINAL_BELIEFS
    assert type(dialogue.outcome.beliefs["elmo"]["p"][1]) is Fraction


def test_with_unlimited_expertise_the_same_beliefs_take_32_moves(path):
    lines = [line for line in path.read_text().splitlines() if "expertise" not in line]
    dialogue = negolog.inquire(negolog.parse_agents("\n".join(lines)))
    assert [acts(dialogue).count(act) for act in ("question", "belief", "ignorance")] == [15, 4, 13]
    assert dialogue.outcome.beliefs == FINAL_BELIEFS


def test_case_a_agents_who_wait_for_each_other_do_not_deadlock():
    dialogue = negolog.inquire(agents(a="p : t. | q : t :- p : t.", b="| p : t :- q : t."))
    assert acts(dialogue) == ["question", "question", "ignorance", "ignorance"]
    assert dialogue.outcome.beliefs == {"a": {}, "b": {}}


@pytest.mark.parametrize(
    ("parts", "name", "value", "length"),
    [
        pytest.param(
            {"a": "p : i. |", "b": "| p : t.", "c": "| p : f."},
            *("a", (1, 1), 6),
            id="B: an inconsistency can be asked for",
        ),
        pytest.param(
            {"a": "p : t. | q : t.", "b": "| p : 0.5~0 :- q : t."},
            *("a", (HALF, 0), 5),
            id="C: a rule that gives part of a goal is a lead",
        ),
        pytest.param(
            {"a": "p : t. | p : t :- q : t.", "b": "| q : t."},
            *("a", (1, 0), 4),
            id="D: an agent's own want has leads",
        ),
        pytest.param(
            {"a": "q : t. | p : t :- q : i.", "b": "| q : f.", "c": "p : t. | q : t."},
            *("c", (1, 0), 12),
            id="E: a question may go above a stated ignorance",
        ),
    ],
)
def test_cases_b_to_e(parts, name, value, length):
    dialogue = negolog.inquire(agents(**parts))
    assert (dialogue.outcome.beliefs[name]["p"], len(dialogue.moves)) == (value, length)


def test_a_belief_passes_along_a_chain_longer_than_pythons_stack():
    rules = " ".join(f"p{n} : t :- p{n + 1} : t." for n in range(1100))
    a, b = agents(a="p0 : t. |", b=f"| {rules} p1100 : t.")
    assert len(negolog.inquire([a, b]).outcome.why("a", "p0").steps) == 1102


def test_why_elmo_believes_what_he_does(street):
    steps = negolog.inquire(street).outcome.why("elmo", "p").steps
    assert [(s.agent, str(s.sentence), s.informant or s.reason.line, s.move) for s in steps] == [
        ("tv", "r : 0~0.5", 18, None),
        ("oscar", "r : 0~0.5", "tv", 4),
        ("oscar", "p : 0.5~0", 13, None),
        ("elmo", "p : 0.5~0", "oscar", 6),
        ("grover", "c : t", 22, None),
        ("oscar", "c : t", "grover", 7),
        ("oscar", "r : t", 14, None),
        ("oscar", "p : f", 10, None),
        ("elmo", "p : 0.5~1", "oscar", 8),
    ]


def test_asking_why_about_nothing_or_nobody(street):
    outcome = negolog.inquire(street).outcome
    assert str(outcome.why("tv", "p")) == "tv has no evidence on p."
    with pytest.raises(NegologError, match="Did you mean `elmo`"):
        outcome.why("Elmo", "p")


def test_the_order_of_section_4_is_legal_too(street):
    moves = [*MOVES[:4], MOVES[5], MOVES[4], *MOVES[6:9]]
    checked = review(moves, street)
    assert checked.objection is None
    assert checked.game.legal_moves() == {MOVES[9]: "ignorance"}


@pytest.mark.parametrize(
    ("after", "made", "reason", "public"),
    [
        (0, ("elmo", "elmo", "question", "p : t"), "addresses itself", True),
        (0, ("elmo", "bert", "question", "p : t"), "bert is not a party", True),
        (0, ("elmo", "oscar", "question", "p : u"), "says nothing", True),
        (0, ("elmo", "oscar", "wish", "p : t"), "a question, a belief or an ignorance", True),
        (0, ("elmo", "tv", "question", "p : t"), "beyond the expertise of tv", True),
        (1, ("elmo", "oscar", "question", "p : 0.5~0"), "already asked", True),
        (0, ("grover", "oscar", "belief", "c : t"), "adds nothing that oscar has asked", True),
        (8, ("grover", "oscar", "belief", "c : t"), "already share", True),
        (4, ("tv", "oscar", "ignorance", "r : 0~0.7"), "not a maximal question", True),
        (6, ("tv", "oscar", "ignorance", "r : f"), "already told", True),
        (0, ("elmo", "oscar", "question", "p : i"), "neither a want", False),
        (7, ("elmo", "grover", "question", "c : t"), "neither a want", False),
        (8, ("oscar", "grover", "belief", "c : 1~0.5"), "adds nothing", True),
        (4, ("tv", "oscar", "belief", "r : f"), "does not believe", False),
        (4, ("grover", "oscar", "ignorance", "c : t"), "which it believes", False),
        (2, ("oscar", "elmo", "ignorance", "p : t"), "still has a lead", False),
    ],
)
def test_an_illegal_move_is_named_with_its_reason(street, after, made, reason, public):
    moves = (*MOVES[:after], move(*made))
    checked = review(moves, street)
    assert checked.roles == ROLES[:after]
    assert checked.objection.move == after and reason in checked.objection.reason
    without_specs = replace(negolog.inquire(street), moves=moves).check()
    assert without_specs == (checked.objection if public else None)
    with pytest.raises(NegologError, match=reason):
        checked.game.play(moves[-1])


def test_nobody_may_ask_for_what_it_believes():
    game = Game(agents(a="p : t. | p : t.", b="|"))
    assert "already believes" in game.objection(move("a", "b", "question", "p : t"))


def test_a_move_has_one_recipient_and_stays_on_the_thread(street):
    game, first = Game(street), MOVES[0]
    assert "one recipient" in game.objection(replace(first, recipients=()))
    assert "one recipient" in game.objection(replace(first, recipients=("oscar", "tv")))
    assert "thread" in game.objection(replace(first, thread="aside"))
    assert "one sentence" in game.objection(Move("elmo", ("oscar",), "question"))


def test_oscars_cognitive_state_after_line_5(street):
    state = review(MOVES[:7], street).game.state("oscar")
    assert "p : 0.5~0" in state.beliefs and "p : t" not in state.beliefs
    elmo, tv = state.manifested["elmo"], state.manifested["tv"]
    assert "p : t" in elmo.desires and "p : f" in elmo.desires and "p : i" not in elmo.desires
    assert "p : 0.5~0" in elmo.beliefs and "r : 0~0.5" not in elmo.beliefs
    assert "r : 0~0.5" in tv.beliefs and "r : f" in tv.own_desires
    assert "r : 0.5~1" in tv.ignorance and "r : 0~0.5" not in tv.ignorance
    assert "r : f" not in tv.own_ignorance
    assert "r : f" in review(MOVES[:7], street).game.state("tv").manifested["oscar"].own_ignorance


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("u", "unknown"),
        ("i", "both true and false"),
        ("0~1/3", "maybe false (0~1/3)"),
        ("0.5~1", "both, leaning to false (0.5~1)"),
        ("0.25~0.25", "both, evenly (0.25~0.25)"),
    ],
)
def test_values_in_words(value, expected):
    assert value_words(Value.parse(value)) == expected


def test_a_transcript_replays_and_holds_nothing_private(street, tmp_path):
    negolog.inquire(street).save(tmp_path / "a.json")
    loaded = negolog.load_dialogue(tmp_path / "a.json")
    assert (list(loaded.moves), loaded.outcome.status, loaded.check()) == (MOVES, "finished", None)
    assert review(loaded, street).roles == ROLES

    street[1] = street[1].updated("evidence", add="secret : t. other : f :- secret : t.")
    negolog.inquire(street).save(tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()


def test_a_record_that_leaves_a_question_open_is_unfinished(street):
    printed = replace(negolog.inquire(street), moves=tuple(MOVES[:9]))
    assert printed.minutes().outcome.status == "unfinished"


@pytest.mark.parametrize(
    "content",
    [None, "p : t", {"atom": "p"}, {"atom": "P", "value": ["1", "0"]}]
    + [{"atom": "p", "value": v} for v in (["1"], [1, 0], ["2", "0"], ["1/0", "0"], ["1e9", "0"])],
)
def test_a_malformed_sentence_in_a_transcript_is_refused(street, tmp_path, content):
    negolog.inquire(street).save(file := tmp_path / "a.json")
    data = json.loads(file.read_text())
    data["moves"][2]["content"] = content
    file.write_text(json.dumps(data))
    with pytest.raises(SpecError, match="move 3"):
        negolog.load_dialogue(file)


def test_a_dialogue_cut_short_says_so_and_gives_the_beliefs_so_far(street):
    outcome = negolog.inquire(street, max_moves=7).outcome
    assert (outcome.status, outcome.roles) == ("limit", ROLES[:7])
    assert outcome.beliefs["elmo"] == {"p": (HALF, 0)}
    assert "elmo so far believes" in str(outcome)


def test_inquiries_leave_agents_unchanged_and_can_run_side_by_side(street):
    with ThreadPoolExecutor(2) as pool:
        dialogues = list(pool.map(negolog.inquire, [street] * 4))
    assert all(pickle.loads(pickle.dumps(d)).outcome.beliefs == FINAL_BELIEFS for d in dialogues)


def test_names_and_atoms_stay_text_in_prolog():
    atom = """label("'), halt. % é")"""
    a, b = agents(a=f"{atom} : t. |", b=f"| {atom} : t.")
    outcome = negolog.inquire([a.renamed("A's :- x."), b.renamed("[]")]).outcome
    assert outcome.beliefs == {"A's :- x.": {atom: (1, 0)}, "[]": {atom: (1, 0)}}


def test_specs_that_cannot_hold_an_inquiry_are_refused(examples):
    with pytest.raises(SpecError, match="declare desires"):
        negolog.inquire(negolog.load_agents((examples / "camera").glob("[bs]*er.lp")))
    two_faced = "declare agent a: declare evidence for b: p : t. declare agent b: declare desires:"
    with pytest.raises(SpecError, match="Remove `for b`"):
        negolog.inquire(negolog.parse_agents(two_faced))


def test_the_command_gives_beliefs_roles_and_derivations_as_json(cli, path):
    result = cli("inquire", path, "--why", "oscar", "c", "--json")
    outcome = json.loads(result.stdout)["outcome"]
    assert outcome["beliefs"]["elmo"] == {"p": ["1/2", "1"]} and outcome["roles"] == list(ROLES)
    assert [step["informant"] for step in outcome["derivations"][0]["steps"]] == [None, "grover"]
    assert cli("inquire", path, "--max-moves", 3).exit_code == 3
    assert cli("inquire", path, "--why", "elmo", "p", "--viewer", "elmo").exit_code == 2


def test_the_review_command_catches_a_move_that_the_speaker_does_not_believe(cli, path, tmp_path):
    cli("inquire", path, "--save", saved := tmp_path / "a.json", "--why", "elmo", "p")
    assert "concluded" not in saved.read_text() and "street.lp" not in saved.read_text()
    (other := tmp_path / "other.lp").write_text(path.read_text().replace("  c : t.", ""))
    assert (
        "Move 8 is illegal: grover does not believe `c : t`." in cli("review", saved, other).stdout
    )
    result = json.loads(cli("review", saved, path, "--after", 5, "--state", "tv", "--json").stdout)
    assert (result["roles"], result["objection"]) == (list(ROLES[:5]), None)
    assert result["states"][0]["beliefs"]["statements"] == [{"atom": "r", "value": ["0", "1/2"]}]
    assert cli("review", saved, path, "--after", 11).exit_code == 2


def test_review_needs_the_full_minutes_and_every_spec(street):
    dialogue = negolog.inquire(street)
    with pytest.raises(NegologError, match="full minutes"):
        review(dialogue.seen_by("tv"), street)
    with pytest.raises(NegologError, match="exactly the parties"):
        review(dialogue, street[:3])


@pytest.mark.parametrize("name", ["beliefs", "roles", "why"])
def test_a_loaded_outcome_says_how_to_recover_what_is_private(examples, tmp_path, name):
    negolog.inquire(negolog.load_agents(examples / "inquiry/street.lp")).save(tmp_path / "s.json")
    outcome = negolog.load_dialogue(tmp_path / "s.json").outcome
    with pytest.raises(NegologError, match=rf"review\(dialogue, agents\).*{name}"):
        getattr(outcome, name)
    assert not hasattr(outcome, name) and pickle.loads(pickle.dumps(outcome)) == outcome


@pytest.mark.parametrize(
    ("mistake", "problem"),
    [
        (lambda d, agents: d.outcome.why("p", "elmo"), "`p` took no part. The parties are elmo"),
        (lambda d, agents: d.outcome.why(agents[0], "p"), "give a party's name"),
        (lambda d, agents: Game(agents).state(agents[0]), "give a party's name"),
        (lambda d, agents: Game(agents).play("p : t"), "is not a move"),
        (lambda d, agents: review("street.json", agents), "call load_dialogue first"),
        (lambda d, agents: review(agents, d), "expected agents"),
        (lambda d, agents: review(d, agents[0]), "at least 2 agents"),
    ],
)
def test_a_wrong_argument_is_named(examples, mistake, problem):
    agents = negolog.load_agents(examples / "inquiry/street.lp")
    with pytest.raises(NegologError, match=problem):
        mistake(negolog.inquire(agents), agents)
