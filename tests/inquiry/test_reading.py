"""The sections `evidence`, `desires`, `expertise` and `doubt`, as people write them."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import negolog
from negolog import SpecError
from negolog.logic.evidence import TRUE, EvidenceRule, Sentence, Value
from tests.core.processes import PATIENCE


def evidence(section, text):
    return negolog.parse_agent(f"declare {section}: {text}").evidence


@pytest.mark.parametrize(
    "text",
    [
        "p(a,1) : 0.5~0 :- q : t, r : 0~1/4.",
        "p(a,1):0.50~0:-q:1~0,r:0~0.25.",
        "p( a, 1 ) : 1/2 ~ 0\n  :- q : 1.0~0.0,  % why\n\tr : 0 ~ 1 / 4 .",
        "(p(a,1) : 0.5~0 :- q : t, r : 0~0.25) : t.",
    ],
)
def test_spacing_and_the_spelling_of_numbers_do_not_matter(text):
    premises = Sentence("q", TRUE), Sentence("r", Value(0, 0.25))
    rule = EvidenceRule(Sentence("p(a,1)", Value(0.5, 0)), premises)
    assert evidence("evidence", text).theory.statements == (rule,)


def test_a_string_may_hold_any_of_the_syntax():
    atom = 'says("a : t :- b, 0,5. ask é")'
    assert evidence("desires", f"{atom} : t.").desires == (Sentence(atom, TRUE),)
    assert list(evidence("doubt", f"{atom}.").doubts) == [atom]


def test_empty_expertise_differs_from_none():
    assert evidence("expertise", "").expertise == ()
    assert evidence("desires", "").expertise is None


@pytest.mark.parametrize(
    ("section", "text", "problem"),
    [
        ("evidence", "p : t :-\nq : 1.5~0.", "between 0 and 1, and 1.5 does not"),
        ("evidence", "\np : 0~-0.5.", "between 0 and 1, and -0.5 does not"),
        ("desires", "\np : 3/2~0.", "between 0 and 1"),
        ("evidence", "\np : 0,5~0.", "decimal comma. Write `0.5`"),
        ("evidence", "p : t :- r : t,\nq : 0~0,5, s : t.", "decimal comma. Write `0.5`"),
        ("expertise", "\np : 0~0, 5.", "decimal comma. Write `0.5`"),
        ("doubt", "\np : 0,7.", "decimal comma. Write `0.7`"),
        ("evidence", "\np : 1/0~0.", "not a number"),
        ("evidence", f"\np : 0.{'3' * 5000}~0.", "more than 30 digits"),
        ("evidence", "\np : 0.7.", "Write `0.7~0` if it is evidence for"),
        ("evidence", "\np : true.", "Write t, f, u, i"),
        ("evidence", "\np : 1~0~1.", "not a value"),
        ("evidence", "\np.", "ends too soon. Write a fact as"),
        ("evidence", "\np : t :- .", "ends too soon"),
        ("evidence", "\np : t :- q.", "give it a value: `q : t`"),
        ("evidence", "\np :- q : t.", "`:- q : t` is out of place"),
        ("evidence", "\n:- q : t.", "out of place"),
        ("evidence", "p : t :-\nq, r : t.", "give it a value: `q : t`"),
        ("evidence", "p : t\nq : t.", "Is a dot or a comma missing"),
        ("evidence", "\nq : t -> p : t.", "a rule as `p : 0.5~0 :- r : f, c : t.`"),
        ("evidence", "\np : t :- not q : t.", "no `not`"),
        ("evidence", "\n-p : t.", "evidence against"),
        ("evidence", "\np(X) : t :- q(X) : t.", "`X` is a variable"),
        ("desires", "\np : t :- q : t.", "Write one sentence"),
        ("desires", "\np : t, p : f.", "end each with a dot"),
        ("doubt", "\np(X).", "safe/1"),
        ("doubt", "\np : 0.5 from lab.", "ask lab"),
        ("doubt", "\np : 70.", "between 0 and 1"),
        ("doubt", "p : 0.5.\n-p : 0.7.", "already doubted on line 1"),
    ],
    ids=lambda text: text.strip()[:24],
)
def test_a_fault_is_reported_with_its_file_and_line(tmp_path, section, text, problem):
    (path := tmp_path / "a.lp").write_text(f"declare {section}: {text}")
    with pytest.raises(SpecError) as caught:
        negolog.load_agent(path)
    assert (caught.value.path, caught.value.line) == (str(path), 2)
    assert problem in caught.value.problem


@pytest.mark.parametrize(
    ("text", "subject", "wanted", "witnesses"),
    [
        ("safe.", "safe", "i", ()),
        ("safe/0 : 1/2.", "safe", "0.5~0.5", ()),
        ("safe / 1 : t ask lab.", "safe/1", "t", ("lab",)),
        (
            '-safe(p1) : 0.7~0.2 ask lab-2, "The Press".',
            "safe(p1)",
            "0.2~0.7",
            ("lab-2", "The Press"),
        ),
        ("ask ask ask.", "ask", "i", ("ask",)),
        ("safe\nask askew.", "safe", "i", ("askew",)),
    ],
)
def test_the_forms_of_a_doubt(text, subject, wanted, witnesses):
    (doubt,) = evidence("doubt", text).doubts.values()
    assert (doubt.subject, str(doubt.wanted), doubt.witnesses) == (subject, wanted, witnesses)


PIECES = [*"pqXti:,~()./-01 \n", "q(a)", ":-", "0.5", "1/2", '"s"', " ask ", "not ", "p : t"]


@settings(max_examples=300)
@given(st.sampled_from(["evidence", "desires", "doubt"]), st.lists(st.sampled_from(PIECES)))
def test_any_text_is_read_or_refused_with_a_line(section, pieces):
    text = "".join(pieces) + "."
    try:
        read = evidence(section, text)
    except SpecError as error:
        assert 1 <= error.line <= 1 + text.count("\n")
    else:
        assert read.theory.statements or read.desires or read.doubts


def test_loading_a_spec_does_not_start_prolog(examples):
    code = "import negolog, sys; negolog.load_agents(sys.argv[1]); print('pyswip' in sys.modules)"
    command = [sys.executable, "-c", code, examples / "inquiry" / "street.lp"]
    assert subprocess.check_output(command, text=True, timeout=PATIENCE) == "False\n"


@pytest.mark.parametrize("text", ["p : .5~0.", "p : 0~.5.", "p : t :- q : .5~0."])
def test_a_number_without_its_first_digit_is_named(text):
    with pytest.raises(SpecError, match=r"`0\.5`, not `\.5`"):
        evidence("evidence", text)
