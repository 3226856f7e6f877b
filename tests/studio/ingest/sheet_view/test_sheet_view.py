"""What a page is told about a sheet, and what pointing at it makes of the request."""

import re

import pytest
import xlsxwriter

from manifest_server.common.errors import InputError
from manifest_studio.ingest.choices import LoadRequest, TableQuestion
from manifest_studio.ingest.pipeline.file_batch import open_batch
from manifest_studio.ingest.pipeline.load import Load
from manifest_studio.ingest.sheet_view import corrections, sentences, window
from manifest_studio.ingest.sheet_view.answers import LoadDecisions, group_questions
from manifest_studio.ingest.sheet_view.missing_metadata import find_missing_metadata
from manifest_studio.ingest.sheet_view.parts import SheetMap, TablePart
from manifest_studio.ingest.sheet_view.rows import CellRange, SheetRows
from manifest_studio.ingest.sheet_view.summary import chart_line, summary_of
from manifest_studio.ingest.sheet_view.wording import period_in_words

PRICES = [
    ["Food prices"],
    ["Percent"],
    [],
    ["Region", "2017-02", "2017-03"],
    ["Patagonia", 1.5, "3.5 p"],
    ["Cuyo", 2.5, ".."],
    [],
    ["Source: invented"],
]


def selection(address):
    (left, top), *other = re.findall(r"([A-Z])(\d+)", address)
    right, bottom = other[0] if other else (left, top)
    return CellRange(int(top), ord(left) - ord("A"), int(bottom), ord(right) - ord("A"))


class Pointer:
    """Points at the first sheet of a file, and plans again after each correction."""

    def __init__(self, file):
        self.folder = file.parent
        self.batch = open_batch({file.name: file}, self.folder)
        self.plan(LoadRequest())

    def plan(self, request):
        self.load = load = Load(self.folder / "data", self.batch, request)
        sheet, self.table = self.batch.sheets[0], next(iter(load.tables), None)
        self.map = SheetMap(SheetRows(sheet), self.table, load.tables, load.sheet_choices(sheet))

    def part(self, address):
        return self.map.part_at(selection(address).top, selection(address).left).part

    def sentence(self, address):
        return sentences.explain(self.map, selection(address), self.batch).sentence

    def actions(self, address):
        offered = corrections.corrections_for(self.map, selection(address))
        return {correction.button: correction for correction in offered}

    def take(self, address, label, text=""):
        self.plan(self.actions(address)[label].change(self.load.request, text))

    def figures(self):
        return [table.survey.reader.report.figures for table in self.load.tables]


@pytest.fixture
def pointer(tmp_path):
    def pointer(*sheets, finish=lambda book, sheet: None):
        if isinstance(sheets[0], str):
            (file := tmp_path / "table.csv").write_text(sheets[0], encoding="utf-8")
            return Pointer(file)
        with xlsxwriter.Workbook(file := tmp_path / "table.xlsx") as book:
            for position, rows in enumerate(sheets):
                sheet = book.add_worksheet(str(2020 + position) if sheets[1:] else None)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
                finish(book, sheet)
        return Pointer(file)

    return pointer


def test_each_cell_is_a_part_of_the_plan(pointer):
    prices = pointer(PRICES)
    parts = [prices.part(address) for address in ("A1", "A4", "B4", "A5", "B5", "A8", "A3")]
    assert parts == ["title", "column-title", "heading", "heading", "figure", "note", "outside"]


def test_a_figure_is_said_as_it_will_be_served(pointer):
    prices = pointer(PRICES)
    prices.take("A2", "The unit…", "%")
    assert prices.sentence("C5") == "Food prices, Patagonia, March 2017: 3.5 %, provisional"
    assert prices.sentence("C6").startswith("Food prices, Cuyo, March 2017: no value")
    assert prices.sentence("B4") == '"2017-02" gives the period.'


def test_explaining_a_figure_leaves_the_account_of_its_table_alone(pointer):
    prices = pointer(PRICES)
    before = prices.figures()
    prices.sentence("B5")
    window.window_of(prices.map, 1, 0)
    assert prices.figures() == before


def test_a_confidential_figure_is_not_said(pointer):
    table = pointer("Series,Year,Value,CONF_STATUS\nX,2020,1.5,F\nX,2021,7.5,C\n")
    assert table.sentence("C3").endswith("2021: confidential, so it is not stored")


def test_a_flag_that_offices_use_differently_is_given_no_meaning(pointer):
    table = pointer("Series,Year,Value,Status\nX,2020,1.5,F\nX,2021,7.5,P\n")
    assert table.sentence("C2").endswith('1.5, flagged "F"')


def test_a_row_that_reading_passes_over_is_drawn_as_left_out_and_says_why(pointer):
    years = "".join(f"X,{year},1.5\n" for year in range(2015, 2021))
    table = pointer(f"Series,Year,Value\n{years}X,Total,9.0\nX,2021,1.5\n")
    parts = [row["cells"][2]["part"] for row in window.window_of(table.map, 1, 0)["rows"]]
    assert parts[-3:] == [TablePart.FIGURE, TablePart.LEFT_OUT, TablePart.FIGURE]
    assert table.sentence("C8") == '"9.0" is left out: "Total" is not a period.'


def test_a_far_window_brings_the_header_and_the_labels_along(pointer):
    years = range(1900, 2000)
    rows = "".join(f"S{n}," + ",".join(f"{n}.5" for _ in years) + "\n" for n in range(1200))
    table = pointer("Series," + ",".join(map(str, years)) + "\n" + rows)
    drawn = window.window_of(table.map, 10**6, 10**6)
    assert [row["number"] for row in drawn["rows"]] == [1, *range(1202 - window.ROWS, 1202)]
    assert [own["number"] for own in drawn["columns"]] == [0, *range(101 - window.COLUMNS, 101)]
    assert drawn["rows"][-1]["cells"][0]["text"] == "S1199"
    assert (drawn["rows"][0]["tag"], drawn["columns"][0]["tag"]) == ("Period", "Series")


def test_cells_are_drawn_as_the_workbook_shows_them(pointer):
    def finish(book, sheet):
        sheet.merge_range("A1:C1", "Food prices", book.add_format({"bold": True}))
        sheet.write_rich_string("A6", "Cuyo", book.add_format({"font_script": 1}), "1")
        sheet.write("B5", 0.01534, book.add_format({"num_format": "0.0%"}))

    drawn = window.window_of(pointer(PRICES, finish=finish).map, 1, 0)
    rows = [row["cells"] for row in drawn["rows"]]
    assert (rows[0][0]["span"], rows[0][0]["bold"], rows[0][1:]) == ((1, 3), True, [None, None])
    assert rows[5][0]["text"] == "Cuyo¹"
    assert rows[4][1]["text"] == "1.5%"


def test_hidden_cells_are_marked_and_can_be_read(pointer):
    prices = pointer(PRICES, finish=lambda _, sheet: sheet.set_row(5, options={"hidden": True}))
    assert window.window_of(prices.map, 1, 0)["rows"][5]["tag"] == "Hidden"
    assert prices.sentence("B6") == '"2.5" is left out: hidden.'
    prices.take("B6", "Read the hidden cells")
    assert "Cuyo, February 2017: 2.5" in prices.sentence("B6")


def test_a_row_and_a_column_are_left_out_and_taken_back(pointer):
    prices = pointer(PRICES)
    prices.take("B6", "Leave it out")
    prices.take("C5", "Left out")
    assert (prices.part("B6"), prices.part("C5"), prices.figures()) == ("left-out", "left-out", [1])
    prices.take("B6", "Take it back in")
    prices.take("C5", "Figures")
    assert prices.figures() == [3]


def test_a_column_without_a_period_is_given_one(pointer):
    table = pointer([["Region", 2020, 2021, 2022, "Census"], ["North", 1.5, 2.5, 3.5, 4.5]])
    table.take("E2", "For the period…", "2019")
    assert table.sentence("E2").endswith("2019: 4.5")


def test_a_breakdown_needs_a_name(pointer):
    with pytest.raises(InputError, match="name"):
        pointer(PRICES).take("A5", "A breakdown called…", " ")


def test_a_table_is_marked_with_or_without_its_headings_on_all_alike_sheets(pointer):
    rows = [["Crop", "Sown", "Reaped"], ["Wheat", 1.5, 2.5], ["Oats", 3.5, 4.5], ["Junk", 5.5, 6.5]]
    table = pointer(rows, rows)
    assert table.actions("A1:C3")["This is the table"].subject == "The figures in B2:C3"
    table.take("A1:C3", "This is the table")
    assert table.figures() == [8]
    table.take("B2", "Back to the proposed table")
    assert table.figures() == [12]


def test_another_table_is_marked_below_the_proposed_one(pointer):
    upper = [["Crop", 2020, 2021], ["Wheat", 1.5, 2.5], ["Oats", 3.5, 4.5]]
    table = pointer([*upper, ["Herd", "Cows", "Goats"], [2020, 5.5, 6.5], [2021, 7.5, 8.5]])
    table.take("B5:C6", "This is another table")
    assert table.figures() == [4, 4]
    assert table.part("B5") == TablePart.OTHER_TABLE


def test_a_card_says_what_the_table_will_become(pointer):
    prices = pointer(PRICES)
    summary = summary_of(prices.table, prices.batch)
    assert summary.size == "1 series, 3 figures"
    assert summary.facts["Periods"] == "February 2017 to March 2017"
    line = chart_line(prices.table, prices.batch)
    assert [point["OBS_VALUE"] for point in line.points] == [1.5, 3.5]


def test_only_what_no_file_says_is_lacking(pointer):
    assert find_missing_metadata(pointer(PRICES).load).unitless == []
    lacking = find_missing_metadata(pointer("Series,Year,Value\nX,2020,1\nY,2020,2\n").load)
    assert lacking.unitless == ["table.csv"]
    assert lacking.fields == ["RELEASE", "SOURCE_URL", "license", "citation_requirement"]


def test_one_question_about_several_tables_is_asked_once_and_stays_once_answered():
    asked = [TableQuestion("unit", "What is the unit?", "%", table=key) for key in "ab"]
    (group,) = group_questions(asked, asked, LoadDecisions())
    assert group.questions == asked
    (group,) = group_questions(asked, [], LoadDecisions().answering(asked[0], "kg"))
    assert (group.questions, group.answer, group.is_open) == (asked[:1], "kg", False)


def test_a_file_that_is_taken_away_takes_only_its_own_decisions():
    request = LoadRequest().choosing("a.xls, sheet 1", "unit", "%").choosing("a.xlsx", "unit", "kg")
    assert list(LoadDecisions(request).without_file("a.xls").request.tables) == ["a.xlsx"]


@pytest.mark.parametrize(
    ("period", "words"),
    [
        ("2017", "2017"),
        ("2017-Q2", "second quarter of 2017"),
        ("2017-W09", "week 9 of 2017"),
        ("2017-03-04", "4 March 2017"),
        ("2016-04/2017-03", "April 2016 to March 2017"),
    ],
)
def test_a_period_is_said_in_words(period, words):
    assert period_in_words(period) == words
