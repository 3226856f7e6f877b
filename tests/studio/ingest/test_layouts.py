"""Tables as offices lay them out for people to read."""

import io
import json
import shutil

import pytest
import xlsxwriter

from manifest_studio.ingest.choices import LoadRequest, SheetChoices
from manifest_studio.ingest.detect.extents import extent_of
from manifest_studio.ingest.notation.units import unit_in
from manifest_studio.ingest.pipeline.file_batch import open_batch
from manifest_studio.ingest.pipeline.load import Load
from tests.support import REPOSITORY

X = ("--series", "X")
ACCEPT = (*X, "--accept")


def workbook(sheets, change=lambda book, sheet: None):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            change(book, sheet)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "figures"),
    [
        (
            ",,A\n,Nov,1\n2020,Dec,2\n,Jan,3\n2021,Feb,4\n",
            {"2020-11": 1, "2020-12": 2, "2021-01": 3, "2021-02": 4},
        ),
        (
            "Kind,Q3,Q4,2020,Q1,Q2,2021\nA,1,2,3,4,5,6\n",
            {"2020-Q3": 1, "2020-Q4": 2, "2020": 3, "2021-Q1": 4, "2021-Q2": 5, "2021": 6},
        ),
        (
            "Period,Value\n2020,9\nDec,1\n2021,\nJan,2\nDec,3\n",
            {"2020": 9, "2020-12": 1, "2021": None, "2021-01": 2, "2021-12": 3},
        ),
        (
            "Kind,2020,,,2021,\n,I,II,III,I,II\nA,1,2,3,4,5\n",
            {"2020-Q1": 1, "2020-Q2": 2, "2020-Q3": 3, "2021-Q1": 4, "2021-Q2": 5},
        ),
        ("Rok,Miesiąc,Value\n2020,październik,1\n2020,listopad,2\n", {"2020-10": 1, "2020-11": 2}),
        ("Godina,Mjesec,Value\n2020,listopad,1\n2020,studeni,2\n", {"2020-10": 1, "2020-11": 2}),
        ("Kind,2020,2021\n,-,-\nA,1,2\n", {"2020": 1, "2021": 2}),
        ("Period,Value\n2020年1月,1\n令和2年2月,2\n", {"2020-01": 1, "2020-02": 2}),
        ("Period,Value\n2020 (R)......,1\n2021 ........,2\n", {"2020": 1, "2021": 2}),
        ('Kind,"births;2020;[-]","births;2021;[-]"\nA,1,2\n', {"2020": 1, "2021": 2}),
        ("Period,Value\nOct-Dec 2020,1\nNov-Jan 2021,2\n", {"2020-Q4": 1, "2020-11/2021-01": 2}),
        ("Period,Value\nOct-Dec 2020,1\nNov-Jan 2020,2\n", {"2020-Q4": 1, "2020-11/2021-01": 2}),
        (
            "Area,2019,2020\nN,1,2\n\nArea,2021,2022\nN,3,4\n",
            {"2019": 1, "2020": 2, "2021": 3, "2022": 4},
        ),
    ],
)
def test_periods_in_pieces(folder, content, figures):
    folder.load(content, *X)
    assert folder.figures() == figures


@pytest.mark.parametrize(
    ("content", "asked", "figures"),
    [
        ("Month,Value\nEne92,1\nFeb92,2\n", "Write the year in full", {"1992-01": 1, "1992-02": 2}),
        ("Harvest in 2021\nCrop,Value\nTotal,5\n", 'The title has "2021"', {"2021": 5}),
        (
            "Year,Month,Value\n2020/21,Dec,1\n,Jan,2\n2021/22,Dec,3\n",
            "In which month",
            {"2020-12": 1, "2021-01": 2, "2021-12": 3},
        ),
        (
            "Month,Value\nJul 2020,1\nAugsut 2020,2\nSep 2020,3\n",
            '"Augsut 2020" cannot be read',
            {"2020-07": 1, "2020-09": 3},
        ),
        ("Year,Value\n2020,5\n2021,-9999\n", "-9999 may mark", {"2020": 5, "2021": None}),
        ("Year,Value\n2020,-1\n2021,(12)\n", "brackets", {"2020": -1, "2021": 12}),
        (
            "Year,Value,Status\n2020,1,\n2021,2,Partly suppressed cells\n",
            "may make them confidential",
            {"2020": 1, "2021": None},
        ),
        ("Year,Value\n2020,..\n2021,..\n", "no figure with a value", {"2020": None, "2021": None}),
    ],
)
def test_a_question_names_accept_which_takes_its_proposal(folder, content, asked, figures):
    refusal = folder.refusal(content, *X)
    assert asked in refusal
    assert "--accept" in refusal
    assert "Accepted" in folder.load(content, *ACCEPT)
    assert folder.figures() == figures


@pytest.mark.parametrize(
    ("content", "area"),
    [
        ("Where,2020\nOntario,1\nQuebec,2\n", "Ontario"),
        ("Year,Kenya,Uganda\n2020,1,2\n", "Kenya"),
        ("Year,ZH,BE,LU,UR,SZ,OW\n2020,1,2,3,4,5,6\n", "ZH"),
        ("Kind,2020\nSalta\nA,1\nB,3\nJujuy\nA,2\nB,4\n", "Salta"),
        ("Harvest by district\n,2020\nAbe,1\nBek,2\nCor,3\nDul,4\n", "Abe"),
        ("Harvest in Ontario\nKind,2020\nA,1\n", "Ontario"),
    ],
)
def test_places_are_asked_about_and_never_the_whole_country(folder, content, area):
    assert "--accept" in folder.refusal(content, *X)
    folder.load(content, *ACCEPT)
    assert folder.has("2020", "1", REF_AREA=area)


def test_a_column_that_only_names_the_country_raises_no_question(folder):
    folder.load("Område,Tid,Indhold\nHele landet,2020,1\n", *X)
    assert folder.has("2020", "1", REF_AREA="NAT")


def test_alike_sheets_are_one_table(tmp_path):
    places = ["Salta", "Jujuy", "Chubut"]
    sheets = {
        place: [[f"People. {place}"], ["Year", "Men", "Women"], [2020, n, 9]]
        for n, place in enumerate(places)
    }
    (file := tmp_path / "t.xlsx").write_bytes(workbook(sheets))
    (table,) = Load(
        tmp_path / "data", open_batch({file.name: file}, tmp_path), LoadRequest()
    ).tables
    assert [block.sheet.tab for block in table.plan.blocks] == places
    assert [question.proposal for question in table.plan.questions] == ["area"]


def test_tables_side_by_side(folder):
    folder.load("Year,Exports,,Year,Imports\n2019,1,,2020,5\n2020,2,,2021,6\n")
    assert folder.figures("Exports") == {"2019": 1, "2020": 2}
    assert folder.figures("Imports") == {"2020": 5, "2021": 6}


@pytest.mark.parametrize(
    ("content", "options", "cells"),
    [
        ("Item,2020\nAssets,9\n  Loans,1\nDebts,8\n  Loans,2\n", X, {"ITEM": "Debts: Loans"}),
        ("Item,2020\nGDP,9\nGrowth,1\nExports,8\nGrowth,2\n", ACCEPT, {"ITEM": "Exports: Growth"}),
        (
            "Item,2020\nMen,9\nYoung,1\nOld,3\nWomen,8\nYoung,2\nOld,4\n",
            ACCEPT,
            {"GROUP": "Women", "ITEM": "Young"},
        ),
        (
            "Item,2020\nTotal,9\nShare of those\nwho work,2\nOther,4\n",
            X,
            {"ITEM": "Share of those who work"},
        ),
        ("Item,2020\nIn\n  A,1\nTotal,1\nOut\n  A,3\nTotal,2\n", X, {"SECTION": "Out"}),
        ("Item,2020\nnumber\nA,10\npercent\nA,2\n", X, {"MEASURE": "percent", "unit": "percent"}),
    ],
)
def test_labels_that_need_another(folder, content, options, cells):
    folder.load(content, *options)
    assert folder.has("2020", "2", **cells), folder.rows()


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("Exports, $ million", "$ million"),
        ("Output (in billion francs)", "in billion francs"),
        ("Miles de millones COP", "Miles de millones COP"),
        ("CPI, December 2016=100", "December 2016=100"),
        ("Percentage of farms", "%"),
        ("Skim, 1% or 2% milk", ""),
        ("95% confidence interval", ""),
        ("Income (under $5,000)", ""),
        ("1,000 or more", ""),
    ],
)
def test_the_unit_in_a_heading(text, unit):
    assert unit_in(text) == unit


def test_a_rate_does_not_take_the_titles_scale(folder):
    folder.load("Labour (thousands)\nSex,2020\nMen,1\nPersons,2\nJobless rate,3\n", *X)
    units = {row["OBS_VALUE"]: row["unit"] for row in folder.rows()}
    assert units == {"1": "thousands", "2": "thousands", "3": "not stated"}


def test_the_title_source_and_footnotes_reach_the_series(folder):
    folder.load(
        "Table 4. Live births, 2019 to 2020 (number)\nYear,Male,Female¹\n2019,1,2\n2020 (a),3,4\n\n"
        "¹ Includes unknown\n(a) Late reports are missing\nSource: Civil register\n"
    )
    record = folder.ask("get_series_metadata", idno="Female")
    assert (record["name"], record["measurement_unit"]) == ("Live births, Female", "number")
    assert "Late reports are missing" in record["footnotes"]
    assert folder.series()["Female"]["sources"] == "Civil register"
    notes = [row["FOOTNOTE"] for row in folder.ask(idno="Female")["observations"]]
    assert notes == ["Includes unknown", "Late reports are missing Includes unknown"]


def test_rounding_and_hidden_rows_are_choices(folder):
    def change(book, sheet):
        sheet.write("B2", 0.05237, book.add_format({"num_format": "0.0%"}))
        sheet.set_row(2, options={"hidden": True})

    content = workbook({"Sheet1": [["Year", "Value"], [2020], [2021, 7]]}, change)
    folder.load(content, *X, name="t.xlsx")
    assert folder.figures() == {"2020": 5.237}
    folder.load(content, *X, "--round-as-shown", "--read-hidden", name="t.xlsx")
    assert folder.figures() == {"2020": 5.2, "2021": 7}


def test_a_stray_number_far_away_is_asked_about_once(folder):
    content = workbook(
        {"S": [["Year", "Value"], [2020, 1]]}, lambda _, sheet: sheet.write("Z1048576", 7)
    )
    assert "no place in the table for 1 number" in folder.refusal(content, *X, name="t.xlsx")
    folder.load(content, *ACCEPT, name="t.xlsx")
    assert "1 unchanged" in folder.load(content, name="t.xlsx")


def test_a_sheet_that_cannot_be_read_does_not_block_the_rest(folder):
    good, bad = [["Year", "Wheat"], [2020, 1]], [["Year", "Oats"], [2020, 1], [2020, 2]]
    content = workbook({"Good": good, "Bad": bad})
    assert "The others can be loaded without it" in folder.refusal(content, name="t.xlsx")
    assert "sheet Bad was left out" in folder.load(content, "--accept", name="t.xlsx")
    assert list(folder.series()) == ["Wheat"]


def test_a_frequency_that_no_period_can_have_is_refused(folder):
    assert "no period stands for a month" in folder.refusal(
        "Year,Value\n2020,1\n", *X, "--frequency", "month"
    )


def test_a_marked_table_is_found_again_in_the_next_release(tmp_path):
    def load(text, request_for):
        (file := tmp_path / "t.csv").write_text(text)
        batch = open_batch({file.name: file}, tmp_path)
        prepared = Load(data, batch, request_for(batch.sheets[0])).prepare(tmp_path)
        for name, content in prepared.changes.items():
            (data / name).write_bytes(
                content if isinstance(content, bytes) else content.read_bytes()
            )
        return (data / "observations.csv").read_text().splitlines()[1:]

    def marked(sheet):
        extent = extent_of(sheet, range(3, 5), range(1, 2))
        request = LoadRequest(sheets={sheet.name: SheetChoices((extent,))})
        return request.choosing(sheet.name, "leftovers", "ignore", ["beside check"])

    (data := tmp_path / "data").mkdir()
    assert len(load("Rain\nYear,Depth\n2020,1\n2021,2\nCheck,3\n", marked)) == 2
    rows = load(
        "Rain\n\nYear,Depth\n2020,1\n2021,2\n2022,4\nCheck,7\n", lambda sheet: LoadRequest()
    )
    assert rows[-1] == "Depth,NAT,2022,4,"


def test_the_next_release_shows_what_came_and_went(folder):
    folder.load("Harvest 2020\nCrop,2020\nOats,1\nRye,2\n", *X, name="h_12_20.csv")
    printed = folder.load(
        "Harvest 2020-2021\nCrop,2020,2021\nOats,1,3\nRice,4,5\n", name="h_12_21.csv"
    )
    for line in (
        "next release of the table HARVEST",
        "New periods: 2021",
        "New in CROP: Rice",
        "No longer in CROP: Rye",
    ):
        assert line in printed


def test_kept_figures_keep_their_own_unit(folder):
    folder.load("Residents (thousands)\nYear,Value\n2020,5\n", *X)
    folder.load("Residents (persons)\nYear,Value\n2021,6000\n", "--earlier", "keep")
    rows = folder.ask(idno="X")["observations"]
    assert [(row["OBS_VALUE"], row["UNIT_MEASURE"]) for row in rows] == [
        (5, "thousands"),
        (6000, "persons"),
    ]


def test_a_given_series_does_not_overwrite_a_table_with_another_title(folder):
    folder.load("Births\nYear,Value\n2020,1\n", *X, name="a.csv")
    assert "--release-of BIRTHS" in folder.refusal("Deaths\nYear,Value\n2020,2\n", *X, name="b.csv")
    folder.load("Live births\nYear,Value\n2020,3\n", "--release-of", "BIRTHS", name="c.csv")
    assert folder.figures() == {"2020": 3}


def test_a_named_encoding_is_remembered(folder):
    content = "Region,Year,Value\nМосква,2020,{}\nКазань,2020,5\n"
    folder.load(content.format(1).encode("cp1251"), *X, "--encoding", "cp1251", name="t 2020.csv")
    for value, encoding in ((2, "cp1251"), (3, "utf-8")):
        folder.load(content.format(value).encode(encoding), name="t 2021.csv")
        assert folder.figures(ref_area="Москва") == {"2020": value}


def test_choices_that_the_first_release_stored_are_migrated(folder):
    release = REPOSITORY / "tests/released/0.1"
    shutil.copytree(release / "project", folder.path, dirs_exist_ok=True)
    content = (release / "rain.csv").read_text() + "North;_T;2025;3,750;\n"
    assert "1 figure added" in folder.load(content, name="rain 2025.csv")
    assert folder.figures("RAIN", ref_area="North")["2025"] == 3.75
    stored = json.loads((folder.path / "data/readings.json").read_bytes())
    assert (stored["formatVersion"], len(stored["readings"])) == (2, 1)
    assert folder.series()["RAIN"]["name"] == "Rain (invented)"


def test_a_long_file_is_read_past_its_sample(folder, monkeypatch):
    monkeypatch.setattr("manifest_studio.ingest.detect.regions.SAMPLE_CELLS", 30)
    monkeypatch.setattr("manifest_studio.ingest.read.batches._CELLS_AT_ONCE", 21)
    rows = "".join(f"X,{year},{year - 1900}\n" for year in range(1950, 2000))
    assert "a figure" not in folder.load(f"Series,Year,Value\n{rows}\nSource: Office\n")
    assert folder.figures() == {str(year): year - 1900 for year in range(1950, 2000)}
    assert "the last row is cut" in folder.refusal(f"Series,Year,Value\n{rows}X,2000")
    assert "first figure with a comma" in folder.refusal(
        f'Series,Year,Value\n{rows}X,2000,"1,234"\n'
    )
