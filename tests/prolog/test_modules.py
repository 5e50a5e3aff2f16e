"""ASP modules from Prolog: literals, rules, changes, and questions between modules."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from negolog import language
from negolog.errors import LimitError, NegologError, SpecError
from negolog.interop.prolog.syntax import literal_term, literal_text, rule_term, rule_text
from negolog.language import Function

YES, NO = ["true"], []

NAMES = st.sampled_from(["a", "b'", "_c", "model"])
ARGUMENTS = st.recursive(
    st.integers(-(2**31) + 1, 2**31 - 1) | st.text('a"\\\né, (') | st.just(Function("#sup")),
    lambda inner: st.builds(
        Function, NAMES | st.just(""), st.lists(inner, max_size=3).map(tuple), st.booleans()
    ),
    max_leaves=8,
)


@pytest.fixture
def load(query, folder):
    def run(**programs):
        for name, text in programs.items():
            (folder / f"{name}.lp").write_text(text, encoding="utf-8")
        for name in programs:
            query(f"use_asp({name}, {name})")

    return run


@given(NAMES, st.lists(ARGUMENTS, max_size=3), st.booleans())
def test_a_literal_survives_the_round_trip(name, arguments, negative):
    text = language.literal(str(Function(name, tuple(arguments), negative)))
    assert literal_text(literal_term(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "a; -b :- c(V1,_), not not d(V1), V1 != 3, V1 <= 9.",
        ':- say("X :- y, z"), not q: -h.',
        "n1: low :- senior.",
        "{ a; b } 1 :- c.",
        "p(1..3).",
        "a :- b; c.",
        "p(X+1) :- q(X).",
    ],
)
def test_a_rule_survives_the_round_trip(text):
    assert rule_text(rule_term(text)) == text


def test_literals_are_prolog_terms(query, load):
    load(m='-safe(p1). maker(p1, "Café"). maker(p2, (a, -3)).')
    assert query("m:(-safe(X))") == ["p1"]
    assert query("m:maker(_, X)") == ['"Café"', "a,-3"]
    assert query('m:maker(X, "Café")') == ["p1"]
    assert query("m:maker(X, X) ; m:safe(p1) ; m:never_mentioned(_)") == NO


def test_a_literal_does_not_run_the_predicate_of_that_name(query, load, capfd):
    load(m="succ(5,9). length(rope,3). model(x100).")
    assert "length/2" in capfd.readouterr().err
    assert query("m:succ(1,2) ; m:last(a,a) ; m:version") == NO
    assert query("m:succ(5,X)") == ["9"]
    assert query("entails(m, length(rope,X)) ; entails(m, model(X))") == ["3", "x100"]
    with pytest.raises(NegologError, match="entails"):
        query("Literal = atom(a), call(m:Literal)")


def test_a_module_without_models_entails_nothing_in_silence(query, load):
    load(m="a. :- a.")
    assert query("m:model(_)") == NO
    with pytest.raises(NegologError, match="has no model"):
        query("m:a")


def stable_models(rules, atoms):
    """Gelfond and Lifschitz's definition, by brute force."""
    for size in range(len(atoms) + 1):
        for guess in map(set, combinations(atoms, size)):
            least = set()
            for _ in atoms:
                least |= {h for h, pos, neg in rules if pos <= least and not neg & guess}
            if least == guess:
                yield guess


@pytest.mark.parametrize("seed", range(12))
def test_models_and_consequences_follow_assert_and_retract(query, load, seed):
    random, atoms, rules = Random(seed), "abcd", {}
    load(m="")
    for _ in range(8):
        head, positive, negative = random.choice(atoms), *(random.sample(atoms, n) for n in (1, 1))
        positive = positive * (random.random() < 0.3)
        text = f"({head} :- {', '.join([*positive, 'not ' + negative[0]])})"
        if rules and random.random() < 0.25:
            del rules[text := random.choice(list(rules))]
            assert query(f"m:retract({text})") == YES
        else:
            rules[text] = head, set(positive), set(negative)
            query(f"m:assert({text})")
        expected = list(stable_models(rules.values(), atoms))
        found = query("m:model(M), findall(L, entails(M, L), X)")
        assert sorted(found) == sorted(f"[{','.join(sorted(model))}]" for model in expected)
        if expected:
            assert query("entails(m, X)") == sorted(set.intersection(*expected))


@pytest.mark.parametrize(
    "goal",
    [
        "m:assert((b :- not c))",
        "assertz(m:(b :- \\+ c))",
        "asserta((m:b :- a))",
        'm:assert("1 { b } 1")',
        "G = assertz(b), call(m:G)",
    ],
)
def test_every_spelling_of_assert_changes_the_program(query, load, goal):
    load(m="a. d :- b.")
    assert query(f"{goal}, m:d") == YES


def test_a_clause_compiled_before_the_module_exists_still_reaches_it(query, folder):
    (folder / "late.lp").write_text("a. d :- b.")
    (folder / "early.pl").write_text(
        "early :- late:assertz(b), late:retract(a), late:d, \\+ late:a."
    )
    assert query("consult(early), use_asp(late, late), early") == YES


@pytest.mark.parametrize("clause", ["a", "b"])
def test_a_goal_built_at_run_time_cannot_put_a_clause_past_the_program(query, load, clause):
    load(m="a. d :- b.")
    with pytest.raises(NegologError, match="Module:assert"):
        query(f"G = assertz(m:{clause}), G")
    assert query("m:b ; m:d") == NO
    assert query("m:a") == YES
    assert query("unload_module(m), use_asp(m, m), m:assert(b), m:b, m:d") == YES


def test_one_query_may_load_a_module_and_change_it(query, folder):
    (folder / "fresh.lp").write_text("a. b. c.")
    changes = "fresh:retract(a), retract(fresh:b), fresh:retractall(c), fresh:asserta(d)"
    assert query(f"use_asp(fresh, fresh), {changes}, fresh:clause(X)") == ["d"]


def test_prologs_own_modules_and_built_ins_are_left_alone(query, load):
    load(m="a.")
    goal = "assertz(mine:p(1)), mine:assertz(p(2)), asserta((mine:p(3) :- true)), mine:p(X)"
    assert query(goal) == ["3", "1", "2"]
    assert query("mine:retract(p(1)), retractall(mine:p(3)), retract(mine:p(X))") == ["2"]
    assert query("current_predicate(mine:X)") == ["p/1"]
    assert (
        query("predicate_property(system:X, wrapped(_)), \\+ predicate_property(system:X, tabled)")
        == NO
    )


def test_clause_and_retract_unify(query, load):
    load(m="p(1). p(2). p(N) :- q(N), N > 2. { r }.")
    assert query("m:clause(X)") == ["p(1)", "p(2)", "p(A):-q(A),A>2", '"{ r }."']
    assert query("m:retract(p(X))") == ["1", "2"]
    assert query("m:retract(p(1))") == NO
    assert query('m:retract("{r}"), retractall(m:p(_)), m:clause(_)') == NO


def test_a_faulty_change_changes_nothing(query, load):
    load(m="a.")
    with pytest.raises(SpecError, match="unsafe"):
        query("m:assert((p(V) :- not q(V)))")
    with pytest.raises(NegologError, match="no counterpart"):
        query("m:assert((p :- a ; b))")
    assert query("m:a, m:clause(X)") == ["a"]


def test_a_model_keeps_its_literals_when_its_module_changes(query, load):
    load(m="a :- not b.")
    assert query("m:model(X), m:assert(b), X:a") == ["m1"]
    assert query("m:model(m1)") == NO
    assert query("m:model(X), X:b") == ["m2"]
    assert query("m:retract(b), m:model(X)") == ["m1"]
    with pytest.raises(NegologError, match="Change `m` instead"):
        query("m1:assert(c)")


def test_models_skip_the_names_of_other_modules(query, load):
    load(m="{ a }.", m1="b.")
    assert query("m:model(X)") == ["m2", "m3"]


def test_loading_a_name_again_forgets_what_it_held(query, load):
    load(m="a.")
    assert query("m:a, m1:a") == YES
    load(m="b.")
    assert (query("m:a ; m1:a"), query("m:b, m1:b")) == (NO, YES)
    with pytest.raises(NegologError, match="not loaded"):
        query("unload_module(m), m:b")


def test_models_come_lazily(query, load):
    load(m="{ a(1..200) }.")
    assert len(query("limit(3, m:model(X))")) == 3


def test_a_rule_asks_another_module_as_it_is_now(query, load):
    load(
        shop=":- use_module(stock).\nsell(P) :- stock:item(P), not stock: -safe(P).\n"
        "count(N) :- N = #count { P : stock:item(P) }.",
        stock="item(1..3). -safe(2). { item(4) }.",
    )
    assert query("shop:sell(X) ; shop:count(X)") == ["1", "3", "3"]
    assert query("stock:assert(item(4)), stock:retract(-safe(2)), shop:sell(X)") == list("1234")


def test_a_colon_is_still_a_condition_when_it_names_no_module(query, load):
    load(m="item(1). { ok }. fine :- ok : item(X).")
    assert query("m:model(M), M:fine, X = yes") == ["yes"]


def test_a_rule_asks_an_agent_or_a_prolog_module(camera, folder, load):
    (folder / "days.pl").write_text(":- module(days, [open_on/1]).\nopen_on(D) :- D \\== sunday.")
    camera("use_module(days)")
    load(m="a :- days:open_on(monday), s:productA. b :- days:open_on(sunday).")
    assert camera("entails(m, X)") == ["a"]


@pytest.mark.parametrize(
    ("text", "line", "problem"),
    [
        ("a.\nb :- c d.", 2, "syntax error"),
        ("a.\nb :- nowhere:h.", 2, "neither a loaded"),
        ("a.\nb :- system:halt.", 2, "neither a loaded"),
        ("a.\nb :- bridge:python(a, b).", 2, "neither a loaded"),
        ("\n:- use_module(m).", 2, "circle"),
        (":- use_module(library(lists)).", 1, "by its name"),
        (":- use_module(q1).\nq1:h :- a.", 2, "cannot conclude"),
        (":- use_module(q1).\na :- q1:h(1;2).", 2, "pool"),
        ("#script (python) x = 1 #end.", 1, "cannot run code"),
    ],
)
def test_a_fault_in_a_program_has_its_line(load, text, line, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        load(m=text)
    assert (caught.value.path, caught.value.line) == ("m.lp", line)


def test_modules_cannot_ask_each_other_in_a_circle(query):
    query("use_asp(q2, 'q2.pl')")
    with pytest.raises(SpecError, match="circle"):
        query("q1:assert((x :- q2:q))")
    assert query("q2:q") == YES


@pytest.mark.parametrize(
    ("goal", "problem"),
    [
        ("load_agent(lists, seller)", "name of a Prolog module"),
        ("load_agent(x, missing)", "missing: cannot read"),
        ("load_agent(x, seller, [speed(9)])", "list of limits"),
        ("acceptable(nobody, [[high_pr], [], []])", "not loaded"),
        ("acceptable(s, [high_pr, [], []])", "three lists"),
        ("acceptable(s, [[], [], []])", "at least one goal"),
        ("acceptable(s, [[_], [], []])", "instantiated"),
        ("acceptable(s, [['High'], [], []])", "no counterpart"),
        ("proposal(s, [_, _])", "three lists"),
        ("once(b:model(M)), proposal(s, M, _)", "not a belief set of `s`"),
        ("most_preferred(s, M), s:assert(new), proposal(s, M, _)", "before it was changed"),
        ("update_kb(s, lies, true, x)", "none of the sections"),
        ("update_kb(s, lying, true, x)", "nothing says it is false"),
        ("update_kb(s, hypotheses, false, studnt)", "Did you mean `student"),
        ("s:assert((x :- b:cash))", "cannot ask other modules"),
        ("negotiation(s, s, _)", "two parties are named"),
        ("builtin_move(s, honset, _)", "Did you mean `honest`"),
        ("unload_module(s), acceptable(s, [[high_pr], [], []])", "not loaded"),
    ],
)
def test_misuse_is_an_error_and_never_a_no(camera, goal, problem):
    with pytest.raises(NegologError, match=problem):
        camera(goal)


def test_an_option_changes_a_limit(query, folder):
    (folder / "m.lp").write_text("n(0). n(f(X)) :- n(X).")
    with pytest.raises(LimitError, match=r"0\.2 seconds"):
        query("use_asp(m, m, [grounding_seconds(0.2)])")


def test_rules_under_any_section_are_added_and_removed(camera):
    rule = "(n6: lowest_pr :- coupon(C), valid(C))"
    camera(f"update_kb(s, pa, true, {rule}), update_kb(s, pr, true, [coupon(c), valid(c)])")
    assert camera("acceptable(s, [[lowest_pr], [], []])") == YES
    camera(f"update_kb(s, pa, false, {rule})")
    assert camera("acceptable(s, [[lowest_pr], [], []])") == NO


def test_a_partly_bound_proposal_matches_as_a_set(camera):
    assert sorted(camera("proposal(s, [[low_pr], [X], []])")) == ["cash", "senior", "student"]
    assert camera("once(proposal(s, [[lowest_pr], [mail_list|X], []]))") == ["[cash]"]


def test_first_answers_on_a_catalogue_need_no_enumeration(query, folder):
    size = 3000
    (folder / "shop.lp").write_text(
        f"declare pr: product(1..{size}). high :- sell(_,high). low :- sell(_,low).\n"
        "declare hypotheses: cash. declare goal: high. low. prefer(high,low).\n"
        "declare public: product/1. declare pa:\n"
        + "".join(f"h{n}: sell({n},high). l{n}: sell({n},low) :- cash.\n" for n in range(size))
    )
    query("load_agent(shop, shop)")
    assert query("once(proposal(shop, X))") == ["[[high],[],[]]"]
    assert query("once(proposal(shop, [[low], X, [product(7)]]))") == ["[cash]"]
    assert query("once(response(shop, [[low], X, _], [[low], [product(7)], []]))") == ["[cash]"]
    assert query(f"once(most_preferred(shop, M)), M:product({size})") == YES
