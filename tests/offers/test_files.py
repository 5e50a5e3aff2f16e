"""Genius and GeniusWeb files, written here."""

import json
import shutil
import unicodedata

import pytest

import negolog
from negolog import SpecError
from negolog.interop.domains import load_parties, load_scenarios

OFFER = {"venue": "hotel", "menu": "buffet", "music": "DJ", "fee": 50}
REAL = '<issue index="7" name="x" type="real"><range lowerbound="0" upperbound="10"/>{}</issue>'
WHOLE = '<issue index="7" name="x" type="integer" lowerbound="2" upperbound="10">{}</issue>'


@pytest.fixture
def folder(examples, tmp_path):
    for file in (examples / "scenario").glob("*.xml"):
        shutil.copy(file, tmp_path)
    return tmp_path


def edit(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")


def genius(folder, issue, inner, rest='<weight index="7" value="1"/>', kind=""):
    domain = f"<negotiation_template>{issue.format('')}</negotiation_template>"
    (folder / "d.xml").write_text(domain)
    for name in "ab":
        profile = f"<utility_space {kind}>{issue.format(inner)}{rest}</utility_space>"
        (folder / f"{name}.xml").write_text(profile)
    return negolog.load_domain(folder)[0]


@pytest.mark.parametrize(
    ("issue", "evaluator", "worths"),
    [
        (WHOLE, 'offset="-0.2" slope="0.25"', {2: 0, 3: 0.05, 6: 0.8, 7: 1, 10: 1}),
        (REAL, 'ftype="linear" parameter0="1.5" parameter1="-0.2"', {1: 1, 5: 0.5, 8: 0}),
        (REAL, 'ftype="constant" parameter0="0.3"', {0: 0.3, 10: 0.3}),
        (
            REAL,
            'ftype="triangular" parameter0="2" parameter1="8" parameter2="4"',
            {1: 0, 3: 0.5, 4: 1, 7: 0.25, 9: 0},
        ),
        (
            REAL,
            'ftype="triangular" parameter0="2" parameter1="6" parameter2="2"',
            {1.99: 0, 2: 1, 4: 0.5},
        ),
    ],
)
def test_evaluators(tmp_path, issue, evaluator, worths):
    agent = genius(tmp_path, issue, f"<evaluator {evaluator}/>")
    assert {x: agent.utility({"x": x}) for x in worths} == pytest.approx(worths)
    assert agent.utility(agent.best_offer()) == pytest.approx(max(worths.values()))


def test_weights_are_used_as_written_and_the_total_is_capped(tmp_path):
    evaluator = '<evaluator parameter0="0" parameter1="0.1"/>'
    agent = genius(tmp_path, REAL, evaluator, '<weight index="7" value="2"/>')
    assert [agent.utility({"x": x}) for x in (2, 8)] == pytest.approx([0.4, 1])


def test_hyper_rectangles(tmp_path):
    utility = """<utility maxutility="10"><ufun aggregation="sum">
        <hyperRectangle utility="4"><INCLUDES index="7" min="3" max="5"/></hyperRectangle>
        <ufun weight="0.5"><hyperRectangle utility="3" weight="2">
            <EXCLUDES index="7" min="5" max="9"/></hyperRectangle></ufun>
    </ufun></utility>"""
    agent = genius(tmp_path, WHOLE, "", utility, 'type="nonlinear"')
    assert [agent.utility({"x": x}) for x in (2, 4, 5, 9)] == pytest.approx([0.3, 0.7, 0.4, 0])
    assert agent.best_offer()["x"] in (3, 4)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: f'<!-- x -->\n<?xml version="1.0"?>\n{text}'.encode(),
        lambda text: text.replace('" ', '"').encode(),
    ],
)
def test_files_as_they_are_saved(folder, saved):
    for file in folder.iterdir():
        file.write_bytes(saved(file.read_text().replace("hotel", "hôtel & café")))
    (folder / "pareto.xml").write_text("0.5, 1.0")
    (folder / "results.json").write_text('{"agreed": true}')
    agents = negolog.load_domain(folder)
    utilities = [agent.utility({**OFFER, "venue": "hôtel & café"}) for agent in agents]
    assert utilities == pytest.approx([0.06 + 0.3 + 0.08 + 0.225, 0.245 + 0.06 + 0.18 + 0.1])


@pytest.mark.parametrize(
    ("old", "new", "line", "problem"),
    [
        ('"2" name="menu"', '"8" name="menus"', 8, "no issue `menus`. Did you mean `menu`"),
        ('value="hotel"', 'value="Hotel"', 5, "no value `Hotel` for `venue`. Did you mean `hotel`"),
        ('<item index="2" value="hotel" evaluation="7"/>', "", 3, "leaves out the value `hotel`"),
        (' evaluation="7"', "", 5, "`evaluation` of <item> is missing"),
        ('evaluation="7"', 'evaluation="NaN"', 5, "must be a number"),
        ('value="0.15"', 'value="0,15"', 22, "must be a number"),
        ('<weight index="2" value="0.15"/>', "", 8, "`menu` has no weight"),
        ('<weight index="2"', '<weight index="9"', 22, "no issue has the index 9"),
        ("<utility_space>", '<utility_space type="constraint">', 1, "type `constraint` is not"),
        ('ftype="linear"', 'ftype="faratin"', 19, "type `faratin` is not supported"),
        ("<reservation", "<reservaton", 26, "Did you mean `reservation`"),
        ("<reservation", "<zeroConstraint/><reservation", 26, "hard rules"),
        ("<reservation", "<utility/><reservation", 26, "nonlinear"),
        ("<reservation", '<reservation value="1"/><reservation', 26, "twice"),
        ("<utility_space>", "<utilityspace>", 3, "Check the first tag"),
        ("</utility_space>", "", 1, "cut short"),
        ("</objective>", "</objective></utility_space>", 26, "outside"),
    ],
)
def test_a_bad_profile_is_refused_on_its_line(folder, old, new, line, problem):
    edit(folder / "client.xml", old, new)
    if "menus" in new:
        edit(folder / "client.xml", '<weight index="2"', '<weight index="8"')
    with pytest.raises(SpecError, match=problem) as caught:
        negolog.load_domain(folder)
    assert (caught.value.path, caught.value.line) == (str(folder / "client.xml"), line)


def test_an_unknown_tag_is_not_passed_over_in_silence(folder):
    edit(folder / "client.xml", "<reservation", "<mood/><reservation")
    with pytest.warns(UserWarning, match="client.xml:26: <mood>"):
        negolog.load_domain(folder)


@pytest.mark.parametrize(
    ("file", "problem"),
    [("client.xml", "profile is missing.*only `caterer.xml`"), ("domain.xml", "domain is missing")],
)
def test_a_missing_file(folder, file, problem):
    (folder / file).unlink()
    with pytest.raises(SpecError, match=problem):
        negolog.load_domain(folder)


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf\r\n", b'<?xml version="1.0"?>\n'])
@pytest.mark.parametrize("name", ["third.xml", "third.JSON", "third.yml"])
def test_an_empty_file_is_an_error_that_names_it(folder, name, content):
    (folder / name).write_bytes(content)
    with pytest.raises(SpecError, match=f"{name}: this file is empty"):
        load_parties([folder])


def test_the_case_of_an_ending_does_not_matter(folder):
    (folder / "client.xml").rename(folder / "client.XML")
    assert [agent.name for agent in negolog.load_domain(folder)] == ["caterer", "client"]


def test_a_profile_in_place_of_the_folder(folder):
    with pytest.raises(SpecError, match=r"name the scenario's folder.*are domain\.xml"):
        load_parties([folder / "client.xml"])


def test_issues_are_paired_by_index_as_in_genius(tmp_path):
    def issues(names, worths):
        item = '<item value="{}" evaluation="{}"/>'
        return "".join(
            f'<issue index="{i}" name="{name}">{item.format("x", x)}{item.format("y", y)}</issue>'
            for i, name, (x, y) in zip((1, 2), names, worths, strict=True)
        )

    domain = issues("ab", [(0, 0)] * 2)
    (tmp_path / "d.xml").write_text(f"<negotiation_template>{domain}</negotiation_template>")
    weights = '<weight index="1" value="0.8"/><weight index="2" value="0.2"/>'
    for file, names in (("p.xml", "ab"), ("q.xml", "ba")):
        profile = issues(names, [(1, 0), (0, 1)]) + weights
        (tmp_path / file).write_text(f"<utility_space>{profile}</utility_space>")
    with pytest.warns(UserWarning, match="q.xml:1: `.` is read as the domain's `.`"):
        agents = negolog.load_domain(tmp_path)
    assert [agent.utility({"a": "x", "b": "x"}) for agent in agents] == [0.8, 0.8]


def test_a_value_that_the_domain_lacks_counts_only_towards_the_greatest(folder):
    edit(folder / "client.xml", "</issue>", '<item value="castle" evaluation="20"/></issue>')
    with pytest.warns(UserWarning, match="no value `castle`"):
        client = negolog.load_domain(folder)[1]
    assert client.utility(OFFER) == pytest.approx(0.35 * 7 / 20 + 0.06 + 0.18 + 0.1)
    assert client.best_offer()["venue"] == "riverboat"


@pytest.mark.parametrize("decomposed", ["domain.xml", "client.xml", "client.lp"])
def test_an_accent_is_the_same_composed_or_not(folder, decomposed):
    (folder / "client.lp").write_text('declare rules: :- deal(venue, "hotel").')
    for file in folder.iterdir():
        word = unicodedata.normalize("NFD" if file.name == decomposed else "NFC", "péniche")
        edit(file, "hotel", word)
    client, offer = negolog.load_domain(folder)[1], {**OFFER, "venue": "péniche"}
    assert client.utility(offer) == pytest.approx(0.585) and not client.acceptable(offer)


def test_of_several_domains_one_is_named_or_all_are_taken(folder):
    for file in list(folder.iterdir()):
        for variant, reservation in (("A", "0.1"), ("B", "0.2"), ("B2", "0.3")):
            text = file.read_text().replace('n value="0.35"', f'n value="{reservation}"')
            (folder / f"Party-{variant}-{file.name}").write_text(text)
        file.unlink()
    (folder / "Party-A-client.lp").write_text("declare issues: fee : limit 45.")
    with pytest.raises(SpecError, match=r"several domains.*Party-A-domain\.xml, Party-B-domain"):
        negolog.load_domain(folder)
    agents = negolog.load_domain(folder / "Party-B-domain.xml")
    assert [agent.name for agent in agents] == ["Party-B-caterer", "Party-B-client"]
    found = {n: a[1].terms.profile.reservation for n, a in load_scenarios(folder).items()}
    assert found == {"Party-A-domain": 0.1, "Party-B-domain": 0.2, "Party-B2-domain": 0.3}
    shutil.copy(folder / "Party-A-client.xml", folder / "guest.xml")
    with pytest.raises(SpecError, match=r"guest\.xml: this profile may be for any of"):
        negolog.load_domain(folder / "Party-B-domain.xml")


def test_a_spec_beside_a_profile_adds_to_it_and_a_stray_one_is_refused(folder):
    (folder / "client.lp").write_text("declare issues: fee : limit 45.")
    assert negolog.load_domain(folder)[1].explain(OFFER).counter == {**OFFER, "fee": 45}
    (folder / "cliente.lp").write_text("declare rules: :- deal(venue, barn).")
    with pytest.raises(SpecError, match="Did you mean `client`"):
        negolog.load_domain(folder)


def geniusweb(folder, old="", new=""):
    domain = {
        "name": "job",
        "issuesValues": {
            "car": {"values": ["yes", "no"]},
            "days": {"range": {"low": 20, "high": 30, "step": 1}},
            "share": {"range": ["0.6", "1.0", "0.2"]},
        },
    }
    line = {"lowValue": 20, "lowUtility": 0.2, "highValue": 28, "highUtility": 1}
    shares = {"lowValue": 0.6, "lowUtility": 1, "highValue": 1, "highUtility": 0}
    profile = {
        "issueUtilities": {
            "car": {"discreteutils": {"valueUtilities": {"yes": 0.8, "no": 0.1}}},
            "days": {"numberutils": line},
            "share": {"NumberValueSetUtilities": shares},
        },
        "issueWeights": {"car": 0.5, "days": 0.3, "share": 0.2},
        "domain": domain,
        "reservationBid": {"issuevalues": {"car": "no", "share": 0.8}},
    }
    (folder / "job.json").write_text(json.dumps(domain))
    text = json.dumps({"LinearAdditiveUtilitySpace": profile}, indent=1)
    (folder / "a.json").write_text(text)
    (folder / "b.json").write_text(text.replace(old, new, 1))
    return negolog.load_domain(folder)


def test_geniusweb_values_ranges_and_the_reservation_bid(tmp_path):
    agent = geniusweb(tmp_path)[0]
    assert agent.utility({"car": "yes", "days": 24, "share": 0.8}) == pytest.approx(0.68)
    assert agent.utility({"car": "yes", "days": 29, "share": 1.0}) == pytest.approx(0.4)
    assert agent.terms.profile.reservation == pytest.approx(0.15)
    assert agent.best_offer() == {"car": "yes", "days": 28, "share": 0.6}


def test_a_geniusweb_range_is_numeric_and_takes_only_its_steps(tmp_path):
    (tmp_path / "a.lp").write_text("declare rules: decimals(share, 1). :- deal(share, S), S < 7.")
    first, second = agents = geniusweb(tmp_path)
    offer = first.best_offer()
    assert offer["share"] == 0.8 and not first.acceptable({**offer, "share": 0.6})
    assert first.utility({**offer, "share": "0.8"}) == first.utility(offer)
    assert not second.terms.allows({**offer, "share": 0.7})
    assert second.terms.nearest({**offer, "share": 0.73})["share"] == 0.8
    assert {point.offer["share"] for point in negolog.pareto_frontier(agents)} == {0.8}
    for strategy in ("adaptive", "SHCS1", "SLCR2"):
        strategies = {"a": strategy, "b": lambda _: "reject"}
        moves = negolog.bargain(agents, rounds=10, strategies=strategies).moves
        assert {move.content["share"] for move in moves} <= {0.8, 1.0}


def test_a_geniusweb_reservation_bid_may_be_written_with_a_point(tmp_path):
    line = {"lowValue": 0, "lowUtility": 1, "highValue": 1200, "highUtility": 0.25}
    profile = {
        "domain": {"issuesValues": {"rent": {"range": {"low": 0, "high": 1200, "step": 100}}}},
        "issueUtilities": {"rent": {"numberutils": line}},
        "issueWeights": {"rent": 1},
        "reservationBid": {"issuevalues": {"rent": 1200.0}},
    }
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(json.dumps({"LinearAdditiveUtilitySpace": profile}))
    assert negolog.load_domain(tmp_path)[0].terms.profile.reservation == 0.25


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("LinearAdditiveUtilitySpace", "SumOfGroupsUtilitySpace", "is not supported"),
        ('"car"', '"cars"', "no issue `cars`"),
        ('"yes"', '"Yes"', "no value `Yes` for `car`"),
        ('"car": 0.5', '"car": 50', r"the weights sum to 50\.5"),
        ('"yes": 0.8', '"yes": 80', "the utility of `yes` is 80"),
        ("0.8", "NaN", "must be a number"),
        ("0.8", "true", "must be a number"),
        ("0.8,", "0.8", "b.json:8: this is not valid JSON"),
        ("discreteutils", "fuzzyutils", "utility type `fuzzyutils`"),
        ("reservationBid", "reservationbid", "Did you mean `reservationBid`"),
    ],
)
def test_a_bad_geniusweb_profile(tmp_path, old, new, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        geniusweb(tmp_path, old, new)
    assert caught.value.path == str(tmp_path / "b.json")


SPACE = """
type: CartesianOutcomeSpace
issues:
- {name: colour, type: CategoricalIssue, values: [red, blue]}
- {name: count, type: ContiguousIssue, values: [1, 5]}
- {name: rate, type: DiscreteOrdinalIssue, values: [0.5, 1.5, 7.0]}
"""
FUNCTION = """
type: LinearAdditiveUtilityFunction
reserved_value: 2
values:
- {type: TableFun, mapping: {red: 10, blue: 4}}
- {type: TriangularFun, start: 1, middle: 2, end: 6}
- {type: AffineFun, slope: -1, bias: 7}
weights: [0.5, 2, 1]
"""


def negmas_yaml(folder, old="", new=""):
    (folder / "space.yml").write_text(SPACE)
    (folder / "_info.yaml").write_text("{}")
    (folder / "a.yml").write_text(FUNCTION)
    (folder / "b.yaml").write_text(FUNCTION.replace(old, new, 1))
    return negolog.load_domain(folder)


def test_negmas_yaml_keeps_its_own_scale(tmp_path):
    first, second = negmas_yaml(tmp_path, "reserved_value: 2", "reserved_value: -.inf")
    assert first.utility({"colour": "blue", "count": 4, "rate": 1.5}) == pytest.approx(2 + 1 + 5.5)
    assert first.best_offer() == {"colour": "red", "count": 2, "rate": 0.5}
    assert (first.terms.profile.reservation, second.terms.profile.reservation) == (2, 0)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("LinearAdditiveUtilityFunction", "os.RankOnlyUtilityFunction", "is not supported"),
        ("type: LinearAdditiveUtilityFunction", "", "`type` is missing"),
        ("AffineFun", "CosFun", "`CosFun` is not supported for `rate`"),
        ("reserved_value", "reserve_value", "Did you mean `reserved_value`"),
        ("red: 10", "rde: 10", "no value `rde`"),
        ("[0.5, 2, 1]", "[0.5, 2]", "a list of 3"),
        ("slope: -1", "slope: [1]", "must be a number"),
        ("value: 2", "value: !!python/name:math.pi", r"b\.yaml:3: this is not YAML of plain data"),
    ],
)
def test_a_bad_negmas_profile(tmp_path, old, new, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        negmas_yaml(tmp_path, old, new)
    assert caught.value.path == str(tmp_path / "b.yaml")
