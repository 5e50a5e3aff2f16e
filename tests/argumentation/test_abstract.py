"""Dung's frameworks, in each format, against his definitions read literally."""

from random import Random

import pytest

from negolog import Framework, NegologError, load_framework, write_report
from negolog.logic.argumentation import SEMANTICS
from tests.argumentation.oracle import maximal, subsets


def extensions(arguments, attacks):
    """The extensions under each semantics."""

    def attacked(chosen):
        return {target for attacker, target in attacks if attacker in chosen}

    def acceptable(chosen):
        return {a for a in arguments if {b for b, c in attacks if c == a} <= attacked(chosen)}

    free = [s for s in subsets(arguments) if not s & attacked(s)]
    admissible = {s for s in free if s <= acceptable(s)}
    complete = {s for s in free if s == acceptable(s)}
    preferred = maximal(admissible)
    return {
        "admissible": admissible,
        "complete": complete,
        "grounded": {frozenset.intersection(*complete)},
        "preferred": preferred,
        "stable": {s for s in free if s | attacked(s) == set(arguments)},
        "semi-stable": maximal(complete, lambda s: s | attacked(s)),
        "ideal": maximal({s for s in admissible if s <= frozenset.intersection(*preferred)}),
    }


def random_graph(random):
    """Mutual attacks and self-attackers are what set the semantics apart."""
    arguments = [str(n) for n in range(1, random.randint(2, 8))]
    attacks = []
    for _ in range(random.randint(0, 2 * len(arguments))):
        pair = random.choice(arguments), random.choice(arguments)
        attacks += [pair, pair[::-1]][: random.choice([1, 1, 2])]
    return arguments, attacks


WRITERS = [
    lambda names, attacks: [f"p af {len(names)}", *map(" ".join, attacks)],
    lambda names, attacks: [f"att({a},{b})." for a, b in attacks] + [f"arg({a})." for a in names],
    lambda names, attacks: [*names, "#", *map(" ".join, attacks)],
]


def test_agrees_with_dungs_definitions_in_every_format(tmp_path):
    unlike = set()
    for seed in range(120):
        arguments, attacks = graph = random_graph(Random(seed))
        framework = Framework.from_attacks(*graph)
        for write in WRITERS:
            (path := tmp_path / "graph").write_text("\n".join(write(*graph)))
            loaded = load_framework(path)
            assert loaded.abstract and (loaded.contraries, loaded.rules) == (
                framework.contraries,
                (),
            )
        expected = extensions(arguments, attacks)
        unlike |= {(s, t) for s in SEMANTICS for t in SEMANTICS if expected[s] != expected[t]}
        for semantics, sets in expected.items():
            assert sorted(map(sorted, framework.extensions(semantics))) == sorted(map(sorted, sets))
            for name in arguments[:3]:
                assert framework.credulous(name, semantics) == any(name in s for s in sets), seed
                assert framework.skeptical(name, semantics) == all(name in s for s in sets), seed
    assert len(unlike) == 7 * 6, "the sample must tell every two semantics apart"


def test_a_semi_stable_extension_need_not_be_stable_and_a_preferred_one_not_semi_stable():
    framework = Framework.from_attacks(list("abco"), map(tuple, ["ab", "ba", "bc", "cc", "oo"]))
    assert set(framework.extensions("preferred")) == {frozenset("a"), frozenset("b")}
    assert list(framework.extensions("semi-stable")) == [{"b"}]
    assert framework.extension("stable") is None


def test_a_floating_argument_is_skeptically_preferred_but_not_ideal():
    framework = Framework.from_attacks(list("abcd"), map(tuple, ["ab", "ba", "ac", "bc", "cd"]))
    assert framework.skeptical("d", "preferred") and framework.extension("ideal") == set()


def test_an_explanation_uses_the_arguments_own_names(examples):
    dispute = load_framework(examples / "aba/delivery.apx").explain("delay_excused", "ideal")
    assert str(dispute).splitlines() == [
        "No: the ideal extension does not contain delay_excused.",
        "delay_excused (defeated)",
        "  delay_excused is defeated by storm_foreseen",
        "storm_foreseen (accepted)",
    ]


def test_a_report_counts_arguments_and_attacks(examples, tmp_path):
    write_report(load_framework(examples / "aba/delivery.tgf"), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "5 arguments and 6 attacks" in page and "Assumption" not in page


@pytest.mark.parametrize(
    ("attacks", "message"),
    [
        ([("rain", "sunn")], "`sunn` is in an attack, but is not an argument. Did you mean `sun`"),
        ([("fog", "sun")], "`fog` is in an attack"),
        (["rain"], "each of the attacks is a pair"),
        ({"rain": "sun"}, "attacks are a list of pairs"),
    ],
)
def test_mistakes_in_python_are_named(attacks, message):
    with pytest.raises(NegologError, match=message):
        Framework.from_attacks(["rain", "sun"], attacks)
