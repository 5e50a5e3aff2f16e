"""Tables as people save them: each gives the right values, or an error that names the row."""

import io
import json
import subprocess
import sys
import zipfile
from datetime import date, datetime
from decimal import Decimal as D
from random import Random

import numpy
import openpyxl
import pandas
import polars
import pytest

import negolog
from negolog import Limits, NegologError, SpecError
from negolog.inputs.tables import read_table
from negolog.inputs.values import typed
from negolog.spec.forms import Input, InputTable, Word

SKU, COST = Input("sku", "text"), Input("cost", "decimal")
UNTIL = Input("until", "date", default=Word("9999-12-31"))
FIRST, LAST = date.min, date.max
BELL_AND_BIKE = [("bell", D("0.1")), ("bike", D(1250))]


def read(source, *columns, limits=Limits()):  # noqa: B008
    return read_table(InputTable("prices", columns or (SKU, COST)), source, True, limits).rows


@pytest.fixture
def csv(tmp_path):
    def write(text):
        (tmp_path / "p.csv").write_text(text, encoding="utf-8")
        return tmp_path / "p.csv"

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(edit=("", ""), **sheets):
        """Sheets of rows. `edit` replaces some of their XML."""
        book, packed = openpyxl.Workbook(), io.BytesIO()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(packed)
        with zipfile.ZipFile(packed) as old, zipfile.ZipFile(tmp_path / "p.xlsx", "w", 8) as new:
            for part in old.namelist():
                new.writestr(part, old.read(part).decode().replace("<v />", "<v/>").replace(*edit))
        return tmp_path / "p.xlsx"

    return write


def costs(*cells):
    return "sku;cost\n" + "".join(f"s{n};{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["11,57", "1.250"], ["11.57", "1250"]),
        (["1.250", "11,57"], ["1250", "11.57"]),
        (["1.250", "11.57"], ["1.25", "11.57"]),
        (["1,250", "11.57"], ["1250", "11.57"]),
        (["1,250", "0,125"], ["1.25", "0.125"]),
        (["1.250", "1.000.000"], ["1250", "1000000"]),
        (["1.250", "1234.567"], ["1.25", "1234.567"]),
        (["$6.40", "-$1,170.45", "$ -2", "3"], ["6.4", "-1170.45", "-2", "3"]),
        (["1 800,00", "1\u202f800,5\xa0€", "\u22123", ",5"], ["1800", "1800.5", "-3", "0.5"]),
        (["1'800.50", "₹1,23,456"], ["1800.5", "123456"]),
        (["1 800", "7"], ["1800", "7"]),
        (["1,5E-03"], ["0.0015"]),
    ],
)
def test_a_file_has_one_decimal_mark(csv, cells, values):
    assert [cost for _, cost in read(csv(costs(*cells)))] == list(map(D, values))


def test_one_column_settles_the_mark_for_another(csv):
    columns = SKU, Input("stock", "integer"), COST
    assert read(csv("sku;stock;cost\na;1.000;2,5"), *columns) == [("a", 1000, D("2.5"))]
    with pytest.raises(SpecError, match="could be 1000 or 1,"):
        read(csv("sku;stock;cost\na;1.000;2"), *columns)


def test_commas_between_the_cells_and_none_in_a_number_mean_a_point(csv):
    assert read(csv("sku,cost\na,1.125")) == [("a", D("1.125"))]
    assert read(csv('sku,cost\na,1.125\nb,"2,5"')) == [("a", 1125), ("b", D("2.5"))]


@pytest.mark.parametrize("point, group", [".,", ",.", ", ", ".'"])
def test_amounts_survive_being_written_in_any_style(csv, point, group):
    random = Random(0)
    amounts = [D(random.randrange(-(10**n), 10**n)) / 100 for n in range(1, 12) for _ in range(9)]
    style = str.maketrans(".,", point + group)
    cells = [f"{amount:,}".translate(style) for amount in amounts]
    assert [cost for _, cost in read(csv(costs(*cells)))] == amounts


@pytest.mark.parametrize(
    ("cell", "first", "problem"),
    [
        ("1.250", "7", r"could be 1250 or 1\.25, .* Write 1250 or 1\.2500\."),
        ("1,250", "7", "could be 1250 or 1.25,"),
        ("6.40", "11,57", "decimal point, and `11,57` in row 2 has a decimal comma"),
        ("€5", "$5", "one currency"),
        *(
            (cell, "7.5", "must be a number")
            for cell in ("1_5", "15%", "1 5", "6$40", "$", "-", "$5$", "1,2,3", "50¢", "NaN", "e5")
        ),
    ],
)
def test_a_number_that_could_be_misread_is_refused(csv, cell, first, problem):
    with pytest.raises(SpecError, match=problem) as caught:
        read(csv(costs(first, cell)))
    assert caught.value.line == 3


@pytest.mark.parametrize("kind", ["integer", "decimal"])
def test_an_underscore_is_in_no_number(kind):
    with pytest.raises(NegologError, match="must be a"):
        typed(Input("n", kind), "1_5")


@pytest.mark.parametrize(
    "rows",
    [
        "a;1\nb;2\nTotal;3",
        "a;1\nb;2\nGRAND TOTAL:;",
        "a;1,5\nb;2\nNorth total;3,5\nc;4",
        "a;1\nb;2\nSumme;3\nAverage;1,5",
    ],
)
def test_a_row_of_totals_is_refused(csv, rows):
    path = csv(f"sku;cost\n{rows}")
    with pytest.raises(SpecError, match="row of totals") as caught:
        read(path)
    assert caught.value.line == 4
    with pytest.raises(NegologError, match=r"row 3 .* row of totals"):
        read(pandas.read_csv(path, sep=";", decimal=","))


def test_a_name_may_have_the_word_total(csv):
    assert len(read(csv("sku,cost\nShell,2\nTotal,5\nTotal Care,4"))) == 3
    # Stored conversations hold their tables as dicts, and must open whatever is in them.
    assert len(read([{"sku": "a", "cost": 1}, {"sku": "Total", "cost": 1}])) == 2


@pytest.mark.parametrize(
    "name",
    [
        "family \U0001f468\u200d\U0001f469\u200d\U0001f467",
        "\U0001f3f3\ufe0f\u200d\U0001f308",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "\U0001fae8",
        "\u0645\u06cc\u200c\u0631\u0648\u0645",
    ],
)
def test_joined_emoji_and_letters_are_text_that_rules_match(csv, name):
    shop = negolog.parse_agent(
        """declare inputs: prices(sku : text, cost : decimal). sku : in prices.
        declare issues: p : integer 0..9, up.
        declare rules: :- deal(p,P), sku(S), prices(S,C), P < C."""
    ).with_inputs(prices=csv(f"sku,cost\n{name},5"), sku=name)
    assert [shop.acceptable({"p": p}) for p in (4, 5)] == [False, True]


@pytest.mark.parametrize("name", ["ac\u200dme", "acme\u200d", "a\u200bb", "a\u202eb", "a\0b"])
def test_a_character_that_hides_in_a_name_is_refused(name):
    with pytest.raises(NegologError, match="invisible"):
        read([{"sku": name, "cost": 1}])


def frames():
    data = {"sku": ["bell", "bike"], "cost": [0.1, 1250]}
    frame = pandas.DataFrame(data)
    for kind in ("float64", "float32", "float16", "Float32", "object", "category"):
        yield frame.astype({"cost": kind})
    yield frame.set_index("sku")
    yield frame.set_index("sku", drop=False)
    yield frame.set_index("sku").rename_axis(None)
    yield frame.astype({"cost": "float32"}).set_index(["cost", "sku"])
    yield frame.set_axis([7, 3]).assign(note=[[], {}])
    yield polars.DataFrame(data, strict=False)
    yield polars.DataFrame(data, schema_overrides={"cost": polars.Float32})
    yield [{"sku": "bell", "cost": numpy.float32(0.1)}, {"SKU": "bike", "cost": numpy.int16(1250)}]


@pytest.mark.parametrize("frame", list(frames()))
def test_a_frame_gives_the_numbers_that_it_shows(frame):
    assert read(frame) == BELL_AND_BIKE


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        (pandas.DataFrame([["a", 1, 2]], columns=["sku", "cost", "cost"]), "twice"),
        (pandas.DataFrame({"cost": [1]}), "`sku` is missing"),
        (pandas.DataFrame({"sku": ["a"], "cost": [None]}, dtype=object), "row 1 .* empty"),
        (polars.DataFrame({"sku": ["a"], "cost": [None]}), "row 1 .* empty"),
        (polars.LazyFrame({"sku": ["a"], "cost": [1]}), "is a table"),
        (pandas.Series({"a": 1}), "is a table"),
        ([{"sku": "a", "cost": 1, "Cost": 2}], "twice"),
    ],
)
def test_a_bad_frame_is_an_error_of_ours(table, problem):
    with pytest.raises(NegologError, match=problem):
        read(table)


def test_an_empty_or_absent_cell_takes_the_default(csv, workbook, tmp_path):
    dicts = [{"sku": "a", "until": "0001-01-01"}, {"sku": "b", "until": None}, {"sku": "c"}]
    (tmp_path / "p.json").write_text(json.dumps(dicts))
    for source in (
        csv("sku,until\na,0001-01-01\nb, \nc"),
        workbook(one=[["sku", "until"], ["a", "0001-01-01"], ["b", None], ["c"]]),
        dicts,
        tmp_path / "p.json",
        pandas.DataFrame(dicts),
        polars.DataFrame(dicts),
    ):
        assert read(source, SKU, UNTIL) == [("a", FIRST), ("b", LAST), ("c", LAST)]
    assert read(csv("sku\na"), SKU, UNTIL) == read([{"sku": "a"}], SKU, UNTIL) == [("a", LAST)]


def test_a_default_is_not_read_with_the_decimal_mark_of_the_file(csv):
    cost = COST._replace(default=Word("1.250"))
    assert read(csv(costs("2,5", "")), SKU, cost) == [("s0", D("2.5")), ("s1", D("1.25"))]


def test_a_column_under_another_name_does_not_take_the_default(csv):
    for source in (
        csv("sku,end date\na,2026-01-31"),
        [{"sku": "a", "ends": "2026-01-31"}],
        [{"sku": "a", "until": None}, {"sku": "b", "untill": "2026-01-31"}],
    ):
        with pytest.raises(NegologError, match="`until` is missing"):
            read(source, SKU, UNTIL)


def test_rules_compare_with_the_first_and_last_of_all_dates():
    shop = negolog.parse_agent(
        """declare inputs: ends(day : date). today : date. declare issues: p : integer 0..9, up.
        declare rules: :- deal(p,P), P < 5, today(T), ends(E), T > E."""
    ).with_inputs(today=numpy.datetime64("2026-01-31T10:00", "ns"))
    tables = [[{"day": day}] for day in ("9999-12-31", "0001-01-01")]
    assert [shop.with_inputs(ends=t).acceptable({"p": 1}) for t in tables] == [True, False]


def test_a_workbook_gives_what_its_cells_show(workbook):
    rows = [
        ["Prices"],
        [],
        [None, "Cost", "SKU", "Until"],
        [None, 0.1 + 0.7, 1001, datetime(2026, 1, 31)],
        [],
        [None, "1 800,00", "bike", None, "a note"],
    ]
    path = workbook(notes=[["sku"], ["x"]], data=rows, hidden=rows)
    assert read(path, SKU, COST, UNTIL) == [
        ("1001", D("0.8"), date(2026, 1, 31)),
        ("bike", 1800, LAST),
    ]


def test_a_merged_cell_is_in_each_of_its_rows(workbook):
    merge = "</sheetData>", '</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>'
    path = workbook(merge, one=[["sku", "until"], ["a", date(2026, 1, 31)], ["b"], ["c"]])
    assert [until for _, until in read(path, SKU, UNTIL)] == [date(2026, 1, 31)] * 2 + [LAST]


def test_a_formula_gives_its_saved_result(workbook):
    rows = [["sku", "cost"], ["a", "=2*3"]]
    assert read(workbook(("<v/>", "<v>6</v>"), one=rows)) == [("a", 6)]


@pytest.mark.parametrize(("cell", "problem"), [("=2*3", "no result is saved"), ("#N/A", "#N/A")])
@pytest.mark.parametrize("kind", ["text", "decimal"])
def test_a_cell_with_no_value_takes_no_default(workbook, cell, problem, kind):
    with pytest.raises(SpecError, match=problem) as caught:
        read(workbook(one=[["sku", "x"], ["a", cell]]), SKU, Input("x", kind, default=Word("0")))
    assert caught.value.line == 2


def test_of_two_sheets_that_fit_the_one_named_like_the_table_is_read(workbook):
    old, new = ([["sku", "cost"], ["a", cost]] for cost in (1, 2))
    assert read(workbook(old=old, Prices=new)) == [("a", 2)]
    with pytest.raises(SpecError, match="`old` and `new` both"):
        read(workbook(old=old, new=new))


def test_a_workbook_that_cannot_be_read_says_why(workbook, tmp_path):
    rows, small = [["sku", "cost"], ["a", 1]], Limits(file_megabytes=0.1)
    for edit, problem in [
        (("<sheetData>", "<sheetData>" + " " * 10**6), "too large"),
        (('<row r="2"', '<row r="2000000000"'), "too large"),
        (("</sheetData>", ""), "not a sound workbook"),
        ((">cost<", ">costs<"), "Did you mean `costs`"),
    ]:
        with pytest.raises(SpecError, match=problem):
            read(workbook(edit, one=rows), limits=small)
    for name, problem in [("p.xlsx", "not a sound workbook"), ("p.xls", "Save it as .xlsx")]:
        (tmp_path / name).write_text("sku,cost")
        with pytest.raises(SpecError, match=problem):
            read(tmp_path / name)


def test_a_workbook_without_the_extra_says_what_to_install(workbook, examples):
    script = "import sys; sys.modules['openpyxl'] = None; from negolog.cli import main; main()"
    words = ["check", examples / "desk/policy.lp", "--input", f"price_list={workbook()}"]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == 2 and ".[xlsx]" in done.stderr
