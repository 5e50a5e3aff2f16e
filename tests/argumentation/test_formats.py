"""The file formats, as people write them and get them wrong."""

import tracemalloc
from random import Random

import pytest

from negolog import Framework, Limits, NegologError, SpecError, load_framework
from tests.argumentation.oracle import Oracle, random_general_parts, random_parts


@pytest.fixture
def load(tmp_path):
    def read(text, **options):
        path = tmp_path / "framework.txt"
        path.write_bytes(text.encode())
        return load_framework(path, **options)

    return read


def parts(framework):
    return framework.contraries, framework.rules


@pytest.mark.parametrize(
    "text",
    [
        "p aba 3\na 1\nc 1 2\nr 2\nr 3 1 2\n",
        "\ufeff# mine\r\n\r\n  p  aba\t3 \r\nr 2\r\n#r 2 1\r\nr 03 1 2\r\nc 1 2\r\na 1\r\na 1",
        "#*****\np aba 3\na 1\nc 1 2\nr 2\nr 3 1 2\n",
        "assumption(1). contrary(1,2). head(x,2). head(y,3). body(y,1). body(y,2).",
        "%* assumption(9).\nassumption(8). *% body(r(1), 1).\nassumption( 1 ) . % assumption(7).\n"
        "head(r(0),2). head(r(1),\n3). body(r(1),2). contrary(1, 2). query(3).\n#show in/1.",
        "myAsm(1). contrary(1,2). myRule(2,[]). myRule(3,[1, 2]).",
        "%******\n:- discontiguous myAsm/1.\ntoBeProved([3]). /* myAsm(9).\n*/ myAsm(1).\n"
        "contrary(1,2). myRule(2, [ ]).\nmyRule(3,\n [1, % myAsm(8).\n 2]).\nother([8,[0.5,2]]).",
        "%****\nasm(1). contrary(1,2). rule(2,[]).\nrule(3, [1, 2]). goal(3).\n%****%",
        "% Assumptions\n1.\n\n1 : 2.%\n2:-.\nr7:3 :- 1,2.\n?3.\n4: [PB1: 3 ← 1,2]",
        "{1}\nnot 1 = 2\n2 <-\n3 <- 1, 2",
        "%****\r\n\r\n1\r\n  2<-true % always\r\n3 <- 1 ; 2\r\nnot 1=2\r\n{ }\r\n",
        "%*\n2 <- 1\n*% assumption(1). contrary(1,2). head(x,2). head(y,3). body(y,1). body(y,2).",
    ],
)
def test_every_spelling_gives_the_same_framework(load, text):
    framework = load(text)
    assert parts(framework) == ({"1": ("2",)}, (("2", ()), ("3", ("1", "2"))))


FORMS = {
    "Tweety": ("{{{}}}", "not {} = {}", "{} <- {}"),
    "flexABle": ("asm({}).", "contrary({},{}).", "rule({},[{}])."),
    "CaSAPI": ("myAsm( {} ).", "contrary({} ,{}).", "myRule('{}', [{}])."),
}


@pytest.mark.parametrize("form", FORMS)
def test_random_frameworks_in_any_order_of_lines_agree_with_the_definitions(load, form):
    assumption, contrary, rule = FORMS[form]
    for seed in range(40):
        assumptions, rules, contraries = given = random_parts(random := Random(seed))
        lines = [assumption.format(name) for name in assumptions]
        lines += [contrary.format(name, c) for name in contraries for c in contraries[name]]
        lines += [rule.format(head, ", ".join(body)) for head, body in rules]
        random.shuffle(lines)
        framework = load("\n".join(lines))
        assert sorted(framework.rules) == sorted((head, tuple(body)) for head, body in rules)
        assert set(framework.extensions("complete")) == Oracle(*given).extensions("complete"), seed


def test_tweetys_sentences_may_have_capitals_terms_and_signs(load):
    framework = load("{Pair(a, c); notice}\nnot notice = !notice\n!notice <- Pair(a,c)")
    assert framework.extension("grounded") == {"Pair(a,c)"}
    assert framework.credulous("Pair( a , c )")


def test_lines_are_counted_through_thousands_of_plain_facts(load):
    framework = load("myAsm(a).\n\n" * 2500 + "myAsm(b). myRule(p,[a]).")
    assert framework.explain("p").arguments[0].rules[0].line == 5001


def test_a_conclusion_falls_with_its_premise(load):
    assert not load("p aba 3\na 1\nc 1 2\nr 2\nr 3 1").credulous(3, "complete")


def test_a_cycle_of_rules_derives_nothing(load):
    framework = load("p aba 3\na 1\nc 1 2\nr 2 3\nr 3 2")
    assert framework.skeptical(1, "grounded") and not framework.credulous(2, "admissible")
    assert framework.explain(2).arguments == ()
    assert framework.graph().number_of_nodes() == 5


def test_an_assumption_may_have_no_contrary_or_several(load):
    framework = load("p aba 4\na 1\na 2\nc 2 3\nc 2 4\nr 4 1")
    assert list(framework.extensions("stable")) == [{"1"}]


def test_contraries_match_whole_terms(load):
    framework = load("myAsm(v(acme)). contrary(v(acme),n(acme)). myRule(n(globex),[]).")
    assert framework.skeptical("v(acme)", "grounded")
    assert framework.skeptical("v( 'acme' )", "grounded")


def test_a_prime_opens_no_quotation(load):
    assert load("assumption(a'). contrary(a',b'').").contraries == {"a'": ("b''",)}


def test_quoted_text_stays_one_sentence(load):
    framework = load("myAsm('It''s 5% dry. Ok'). myAsm(café). myRule(\"a, b\", ['café', -p]).")
    assert framework.assumptions == ("'It''s 5% dry. Ok'", "café")
    assert framework.rules == (('"a, b"', ("café", "-p")),)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("p aba 3\na 1\nr 2 4", 3, "atom 4 is out of range"),
        ("p aba 3\n\na 0", 3, "out of range"),
        ("p aba 3\na " + "9" * 5000, 2, "out of range"),
        ("p aba 3\nr 2 x", 2, "`x` is not an atom"),
        ("p aba 3\nr 2 ²", 2, "is not an atom"),
        ("p aba 3\nq 1", 2, "unknown line `q 1`"),
        ("p aba 3\na 1 2", 2, "unknown line"),
        ("p aba 3\nr", 2, "unknown line"),
        ("p aba 3\np aba 4", 2, "unknown line"),
        ("p aba 3\na 1\nc 2 1", 3, "`2` has a contrary, but is not an assumption"),
        ("# no header\na 1", 2, "must be `p aba N`"),
        ("% mine\np aba 3\na 1", 1, "Comments start with `#`"),
        ("# mine\nassumption(a).", 1, "start comments with `%`"),
        ("myAsm(a). contrary(a,n(b)).\nn( b ).", 2, r"`n\(b\)` is a sentence"),
        ("myAsm(a). contrary(a,b).\nfact(b).", 2, "a rule with no body"),
        ("assumption(a).\npreferred(a,b).", 2, "`b` is in a preference"),
        ("assumption(a). assumption(b).\nattacks(a,b).", 2, "unknown fact `attacks`"),
        ("assumption(a).\nassumptoin(b).", 2, "Did you mean `assumption`"),
        ("myAsm(a). myAsm(b). myPrefLE(a,b).\nmyPrefLT(b,a).", 2, "better than itself"),
        ("a.\na:q\n", 2, "no final dot"),
        ("a.\n\np :- a u.", 3, "cannot read `p :- a u`"),
        ("a.\n!p.", 2, "a constraint restricts"),
        ("p(a).\n/* q(X) :- p(X).", 2, "syntax error"),
        ("p af 3\n1 2\n3 4", 3, "argument 4 is out of range"),
        ("p af 3\n1 2 3", 2, "unknown line `1 2 3`"),
        ("p af 3\na b", 2, "`a` is not an argument"),
        ("p af 1000000000", 1, "too many for 16 MB"),
        ("1 2\n2 1", 1, "or `p af N`"),
        ("arg(a).\natt(a,b).", 2, "`b` is in an attack, but is not an argument"),
        ("arg(a). arg(b).\nattacks(a,b).", 2, r"has only .* `att\(ATTACKER,TARGET\).`"),
        ("arg(a). arg(b).\nsupport(a,b).", 2, "unknown fact"),
        ("a\nb\n#\na c", 4, "`c` is in an attack"),
        ("a\nb\n#\na b supports", 4, "no labels"),
        ("myAsm(a). myAsm(b).\nattacks(a,b).", 2, r"unknown fact `attacks`.*`contrary\(b,a\).`"),
        ("assumption(a).\natt(x,y).", 2, "unknown fact `att`"),
        ("assumption(a).\narg(b).", 2, "unknown fact `arg`"),
        ("asm(a). asm(b).\nundercuts(a,b).", 2, "unknown fact `undercuts`"),
        ("asm(a). contrary(a,p).\naxioms([p]).", 2, "unknown fact `axioms`"),
        ("asm(a).\nrule(r1,p,[a]).", 2, r"write this fact as `rule\(H,"),
        (":- dynamic myAsm/1\nmyAsm(a).", 1, "only read as data"),
        ("{a}\np <- a.", 2, "with no dot"),
        ("{a}\np(X) <- a", 2, "`X` is a variable"),
        ("{a, b\np <- a", 1, "ends too soon"),
        ("{a}\np <- a || b", 2, "out of place"),
        ("{a}\nnot p = a", 2, "`p` has a contrary, but is not an assumption"),
        ("", 1, "there is no framework here"),
        ("myAsm(a).\n\0", 2, "NUL byte"),
        ("head(1,p).\nhead(1,q).", 2, "two heads"),
        ("head(1,p).\nbody(2,q).", 2, "no head"),
        ("myAsm(a).\nmyasm(b).", 2, "Did you mean `myAsm`"),
        ("assumption(a).\ncontary(a,b).", 2, "Did you mean `contrary`"),
        ("myAsm(a).\nmyPrefLT(a,b).", 2, "`b` is in a preference"),
        ("myAsm(a).\nmyRule(p, a).", 2, r"write this fact as `myRule\(H,\[B,...\]\).`"),
        ("myAsm(a).\ncontrary(a, [p, q]).", 2, "write this fact as"),
        ("myAsm(a).\nmyRule(p,\n[Q]).", 3, "`Q` is a variable"),
        ("myAsm(a).\nmyAsm(b) :- true.", 2, "only read as data"),
        ("myAsm(a).\ntoBeProved([a])\nmyAsm(b).", 3, "out of place"),
        ("myAsm(a).\nmyAsm(b)", 2, "no final dot"),
        ("myAsm(a).\nmyAsm('b).", 2, "never closed"),
        ("assumption(a).\n%* assumption(b).", 2, "never closed"),
        ("myAsm(a).\n/* myAsm(b).", 2, "never closed"),
        ("myAsm(a).\nmyAsm(" + "f(" * 100_000 + ").", 2, "nest more than 50 deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_gets_its_line(load, text, line, message):
    with pytest.raises(SpecError, match=message) as caught:
        load(text)
    assert caught.value.line == line and caught.value.path.endswith("framework.txt")


def test_a_file_is_never_consulted(load, tmp_path):
    marker = tmp_path / "ran"
    with pytest.raises(SpecError, match="only read as data"):
        load(f"myAsm(a).\n:- open('{marker}', write, Stream), close(Stream).")
    assert not marker.exists()


def test_a_billion_atoms_in_the_header_cost_nothing(load):
    load("p aba 2\na 1\nc 1 1").extension("stable")  # So that imports are not counted.
    tracemalloc.start()
    framework = load("p aba 1000000000\na 1\na 1000000000\nc 1 1000000000\nc 1000000000 1")
    answers = framework.credulous(10**9, "stable"), framework.credulous(999, "preferred")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert answers == (True, False) and peak < 5_000_000


def test_a_query_out_of_range_is_an_error(load):
    with pytest.raises(NegologError, match="atom 4 is out of range"):
        load("p aba 3").credulous(4)


def test_a_file_past_the_limit_is_refused(load):
    with pytest.raises(SpecError, match="file_megabytes"):
        load("p aba 1\n" + "a 1\n" * 1000, limits=Limits(file_megabytes=0.001))


def test_abaplus_puts_the_worse_assumption_first(load):
    text = "myAsm(a). myAsm(b). contrary(a,b). contrary(b,a). "
    assert load(text + "myPrefLT(a,b).").extension("grounded") == {"b"}
    assert load(text + "myPrefLE(a,b).").extension("grounded") == {"b"}
    assert load(text + "myPrefLE(a,b). myPrefLE(b,a).").extension("grounded") == set()


def test_equals_share_their_rank(load):
    framework = load("myAsm(a). myAsm(b). myAsm(c). myPrefLE(a,b). myPrefLE(b,a). myPrefLT(c,a).")
    assert set(framework.preferences) == {("a", "c"), ("b", "c")}


def test_flexable_may_give_a_contrary_to_no_assumption_with_a_remark(load):
    (remark,) = load("a.\nb:q.").remarks
    assert remark.endswith(":2: `b` is not an assumption, so its contrary has no effect.")


@pytest.mark.parametrize("name", ["arguments", "aspforaba", "casapi", "flexable", "tweety"])
def test_what_is_saved_loads_as_the_same_framework(tmp_path, name):
    for seed in range(15):
        assumptions, rules, contraries, preferences = random_general_parts(Random(seed))
        preferences *= name not in ("flexable", "tweety")
        Framework(assumptions, rules, contraries, preferences=preferences).save(
            path := tmp_path / f"{seed}.txt", name
        )
        loaded = load_framework(path)
        assert {a: set(found) for a, found in loaded.contraries.items()} == {
            a: set(contraries[a]) for a in assumptions
        }
        assert set(loaded.rules) == {(head, tuple(body)) for head, body in rules}
        assert set(loaded.preferences) == set(preferences)


def test_abstract_formats_and_the_numbers_of_the_competition():
    debate = Framework.from_attacks(["x", "y"], [("x", "y")])
    assert debate.dumps("apx") == "arg(x).\narg(y).\natt(x,y).\n"
    assert debate.dumps("tgf") == "x\ny\n#\nx y\n"
    assert debate.dumps("iccma") == "p af 2\n1 2\n# 1 x\n# 2 y\n"
    assert Framework([7], [(2, [7])], {7: 3}).dumps("iccma") == "p aba 7\na 7\nc 7 3\nr 2 7\n"


@pytest.mark.parametrize(
    ("framework", "name", "problem"),
    [
        (Framework(["a", "b"], preferences=[("a", "b")]), "iccma", "has no preferences"),
        (Framework(["a"], [("p", ["a"])]), "apx", "only abstract frameworks"),
        (Framework(["It rains"]), "casapi", "cannot hold `It rains`"),
        (Framework(["a", "trust(radio)", "b"], [], {"a": "b"}), "flexable", r"`trust\(radio\)`"),
        (Framework(["a"], [("p", ["true"])]), "tweety", "cannot hold `true`"),
        (Framework(["a). assumption(b"]), "arguments", r"cannot hold `a\). assumption"),
        (Framework(["a"]), "casappi", "Did you mean `casapi`"),
    ],
)
def test_a_format_that_cannot_hold_a_framework_says_so(framework, name, problem):
    with pytest.raises(NegologError, match=problem):
        framework.dumps(name)


def test_python_spells_terms_as_the_files_do():
    framework = Framework(["a"], [("no(ann,x)", [])], {"a": "no(ann, x)"})
    assert not framework.credulous("a") and framework.skeptical("no( ann , x )")
    with pytest.raises(NegologError, match="has the variable `X`"):
        Framework(["normal(X)"])
