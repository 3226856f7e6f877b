"""Workbooks in xlsx, xls and ODS as sheets."""

import io
import random
import struct
import zipfile
from contextlib import suppress
from datetime import date

import pytest
import xlsxwriter
import xlwt
from python_calamine import CalamineWorkbook

from manifest_server.common.errors import InputError
from manifest_studio.ingest.containers import records_under, sheets_of
from manifest_studio.ingest.containers.sheet import Cell, CellType, MergedCells, as_cell
from tests.support import shared

ODS_NAMESPACES = {
    "office": "office",
    "table": "table",
    "text": "text",
    "style": "style",
    "number": "datastyle",
    "fo": "xsl-fo-compatible",
}


@pytest.fixture
def opened(tmp_path):
    def open_workbook(data, name="book"):
        (file := tmp_path / "upload").write_bytes(data)
        return sheets_of(file, name)

    return open_workbook


def number(text, **fields):
    return Cell(text, CellType.NUMBER, **fields)


def xlsx(fill, **options):
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        fill(book, book.add_worksheet("Data"))
    return file.getvalue()


def ods(tables, styles=""):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in ODS_NAMESPACES.items()
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr(
            "content.xml",
            f"<office:document-content {namespaces}>"
            f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
            f"<office:spreadsheet>{tables}</office:spreadsheet>"
            "</office:body></office:document-content>",
        )
    return file.getvalue()


def ods_row(cells, attributes=""):
    return f"<table:table-row {attributes}>{cells}</table:table-row>"


def ods_number(value, attributes=""):
    return f'<table:table-cell office:value-type="float" office:value="{value}" {attributes}/>'


def ods_text(markup, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{markup}</text:p></table:table-cell>"


def sample_xlsx(**options):
    def fill(book, sheet):
        style = book.add_format
        sheet.merge_range("A1:C1", "Title", style({"bold": True}))
        sheet.write("B1", 999)
        sheet.write("A3", " Food", style({"indent": 1}))
        sheet.write("B3", 0.0523, style({"num_format": "0.0%", "bold": True}))
        sheet.write_rich_string("C3", "40.5", style({"font_script": 1}), "2")
        sheet.write("A4", date(2020, 2, 1), style({"num_format": "mmm-yy"}))
        sheet.write("B4", 3, style({"num_format": '[<5]"c";0'}))
        sheet.write("C4", 3, style({"num_format": ";;;"}))
        sheet.write_formula("B5", "=1/0", None, "#DIV/0!")
        sheet.set_row(3, options={"hidden": True})
        sheet.set_column("B:B", options={"hidden": True})
        hidden = book.add_worksheet("Working")
        hidden.write("A1", 666)
        hidden.hide()

    return xlsx(fill, **options)


def sample_xls():
    book, style = xlwt.Workbook(), xlwt.easyxf
    sheet = book.add_sheet("Data", cell_overwrite_ok=True)
    sheet.write_merge(0, 0, 0, 2, "Title", style("font: bold on"))
    sheet.write(2, 0, " Food", style("align: indent 1"))
    sheet.write(2, 1, 0.0523, style("font: bold on", "0.0%"))
    sheet.write_rich_text(2, 2, ["40.5", ("2", xlwt.easyfont("escapement superscript"))])
    sheet.write(3, 0, date(2020, 2, 1), style("", "mmm-yy"))
    sheet.write(3, 1, 3, style("", '[<5]"c";0'))
    sheet.write(3, 2, 3, style("", ";;;"))
    sheet.row(4).set_cell_error(1, "#DIV/0!")
    sheet.row(3).hidden = sheet.col(1).hidden = True
    hidden = book.add_sheet("Working")
    hidden.write(0, 0, 666)
    hidden.visibility = 1
    book.save(file := io.BytesIO())
    return file.getvalue()


def sample_ods():
    def cell_style(name, properties=""):
        return (
            f'<style:style style:name="{name}" style:family="table-cell" '
            f'style:data-style-name="{name}-data">{properties}</style:style>'
        )

    styles = f"""
        <number:percentage-style style:name="percent-data"><number:number number:decimal-places="1"
          number:min-integer-digits="1"/><number:text>%</number:text></number:percentage-style>
        <number:date-style style:name="month-data"><number:month number:textual="true"/>
          <number:text>-</number:text><number:year/></number:date-style>
        <number:number-style style:name="c"><number:text>c</number:text></number:number-style>
        <number:number-style style:name="mask-data"><number:number number:decimal-places="0"/>
          <style:map style:condition="value()&lt;5" style:apply-style-name="c"/>
        </number:number-style>
        <number:number-style style:name="blank-data"><number:text/></number:number-style>
        {"".join(map(cell_style, ("percent", "month", "mask", "blank")))}
        {cell_style("bold", '<style:text-properties fo:font-weight="bold"/>')}
        {cell_style("indent", '<style:paragraph-properties fo:margin-left="0.353cm"/>')}
        <style:style style:name="raised" style:family="text">
          <style:text-properties style:text-position="super 58%"/></style:style>
        <style:style style:name="hidden" style:family="table">
          <style:table-properties table:display="false"/></style:style>"""
    rows = [
        ods_row(
            ods_text("Title", 'table:style-name="bold" table:number-columns-spanned="3"')
            + '<table:covered-table-cell office:value-type="float" office:value="999"/>'
        ),
        ods_row('<table:table-cell table:number-columns-repeated="16384"/>'),
        ods_row(
            ods_text("<text:s/>Food", 'table:style-name="indent"')
            + ods_number(0.0523)
            + ods_text('40.5<text:span text:style-name="raised">2</text:span>')
        ),
        ods_row(
            '<table:table-cell office:value-type="date" office:date-value="2020-02-01" '
            'table:style-name="month"/>'
            + ods_number(3, 'table:style-name="mask"')
            + ods_number(3, 'table:style-name="blank"'),
            'table:visibility="collapse"',
        ),
        ods_row(
            "<table:table-cell><office:annotation><text:p>Ask</text:p></office:annotation>"
            "</table:table-cell>" + ods_text("#DIV/0!", 'office:value-type="error"')
        ),
        ods_row("<table:table-cell/>", 'table:number-rows-repeated="1048570"'),
    ]
    return ods(
        '<table:table table:name="Data"><table:table-column/><table:table-column '
        'table:visibility="collapse" table:default-cell-style-name="percent"/>'
        f"{''.join(rows)}</table:table>"
        '<table:table table:name="Working" table:style-name="hidden">'
        f"{ods_row(ods_number(666))}</table:table>",
        styles,
    )


SAMPLES = {
    "xlsx": sample_xlsx,
    "xlsx from 1904": lambda: sample_xlsx(date_1904=True),
    "xls": sample_xls,
    "ods": sample_ods,
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_cell_is_what_a_person_sees(opened, kind):
    sheet, hidden = opened(SAMPLES[kind]())
    percent = number("5.23", shown="5.2%", rounded="5.2", sign="%")
    assert list(sheet.lines()) == [
        (1, [Cell("Title", is_bold=True)]),
        (3, [Cell("Food", indent=4), percent, Cell("40.5", shown="40.5²", mark="2")]),
        (4, [Cell("2020-02-01", CellType.DATE, "Feb-20", frequency="month"), "c"]),
        (5, ["", Cell("#DIV/0!", CellType.ERROR)]),
    ]
    assert (sheet.name, sheet.tab, sheet.height) == ("book, sheet Data", "Data", 5)
    assert sheet.merges == (MergedCells(1, 0, 1, 2),)
    assert (sheet.hidden_rows, sheet.hidden_columns) == ({4}, {1})
    assert (hidden.tab, hidden.is_hidden, list(hidden.lines())) == ("Working", True, [])


def test_texts_may_be_written_inside_their_cells(opened):
    def fill(book, sheet):
        sheet.write_row("A1", ["Food\r\nand drink", True])
        sheet.write_rich_string("C1", "Rice", book.add_format({"font_script": 1}), "a")

    [sheet] = opened(xlsx(fill, constant_memory=True))
    assert dict(sheet.lines())[1] == [
        "Food\nand drink",
        "TRUE",
        Cell("Rice", shown="Ricea", mark="a"),
    ]


def with_formulas(*results):
    def fill(book, sheet):
        for row, result in enumerate(results):
            sheet.write_formula(row, 0, "=B1-B2", None, result)

    return xlsx(fill)


def as_saved_by_excel(data):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w") as new,
    ):
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b' fullCalcOnLoad="1"', b""))
    return file.getvalue()


def test_a_formula_that_was_never_calculated_is_not_zero(opened):
    def column(data):
        return [row[0] for _, row in opened(data)[0].lines()]

    uncalculated = Cell("=B1-B2", CellType.UNCALCULATED)
    assert column(with_formulas(0, "")) == [uncalculated, uncalculated]
    assert column(with_formulas(0, 7)) == [number("0"), number("7")]
    assert column(as_saved_by_excel(with_formulas(0))) == [number("0")]
    row = ods_row('<table:table-cell table:formula="of:=B1-B2"/>')
    assert column(ods(f"<table:table>{row}</table:table>")) == [uncalculated]


def test_a_stray_cell_adds_one_row(opened):
    def fill(book, sheet):
        sheet.write("A1", "Year")
        sheet.write("XFD1048576", 1)

    [sheet] = opened(xlsx(fill))
    assert [(line, len(row)) for line, row in sheet.lines()] == [(1, 1), (1_048_576, 16_384)]


def test_repeated_cells_are_spelt_out_up_to_the_limit(opened):
    def table(rows, columns):
        cells = ods_number(1, f'table:number-columns-repeated="{columns}"')
        row = ods_row(cells, f'table:number-rows-repeated="{rows}"')
        return ods(f"<table:table>{row}</table:table>")

    assert dict(opened(table(2, 3))[0].lines()) == dict.fromkeys((1, 2), [number("1")] * 3)
    with pytest.raises(InputError, match="more than 20 million cells"):
        opened(table(1_000_000, 1000))


def test_a_name_that_is_merged_down_stands_in_each_record():
    def fill(book, sheet):
        sheet.write_row("A1", ["tool", "text"])
        sheet.merge_range("A2:A3", "get", None)
        sheet.write_column("B2", ["first", "second"])

    assert records_under(xlsx(fill), "book.xlsx", ["tool"], str) == [
        (2, {"tool": "get", "text": "first"}),
        (3, {"tool": "get", "text": "second"}),
    ]


@pytest.mark.parametrize(
    "content",
    [b"\r\n<html><table>", b'<?xml version="1.0"?><Workbook>', "<table>".encode("utf-16")],
)
def test_markup_under_the_name_of_a_workbook_is_explained(opened, content):
    with pytest.raises(InputError, match="is a web page or XML"):
        opened(content, "export.xls")


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_that_is_cut_short_is_refused(opened, kind):
    data = SAMPLES[kind]()
    with pytest.raises(InputError, match="damaged"):
        opened(data[: len(data) // 3])


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_damage_inside_a_workbook_gives_only_an_explained_error(opened, kind):
    chance, data = random.Random(1), SAMPLES[kind]()

    def damaged(content):
        changed = bytearray(content)
        changed[chance.randrange(len(changed))] = chance.choice(b"0129-ae <")
        return bytes(changed)

    def with_a_damaged_part():
        with zipfile.ZipFile(io.BytesIO(data)) as old:
            parts = {part: old.read(part) for part in old.namelist()}
        chosen = chance.choice(list(parts))
        with zipfile.ZipFile(file := io.BytesIO(), "w") as new:
            for part, content in (parts | {chosen: damaged(parts[chosen])}).items():
                new.writestr(part, content)
        return file.getvalue()

    for _ in range(200):
        with suppress(InputError):
            for sheet in opened(damaged(data) if kind == "xls" else with_a_damaged_part()):
                list(sheet.lines())


def test_an_xls_whose_sectors_run_in_a_circle_is_refused(opened):
    data = bytearray(sample_xls())
    directory = 512 * (1 + struct.unpack_from("<i", data, 48)[0])
    # The first sector, once it is all zeros, is a table in which short sector 0 follows itself.
    data[512:1024] = bytes(512)
    allocation_table = 512 * (1 + struct.unpack_from("<i", data, 76)[0])
    struct.pack_into("<ii", data, allocation_table, -2, -2)
    struct.pack_into("<ii", data, 60, 0, 1)
    struct.pack_into("<ii", data, directory + 116, 1, 512)
    struct.pack_into("<ii", data, directory + 128 + 116, 0, 100)
    with pytest.raises(InputError, match="run in a circle"):
        opened(bytes(data))


@pytest.mark.thorough
def test_published_workbooks_have_the_numbers_that_calamine_finds():
    for file in shared("corpus").rglob("*.xls*"):
        with CalamineWorkbook.from_path(file) as reference:
            for sheet in (sheet for sheet in sheets_of(file, file.name) if not sheet.is_hidden):
                grid = reference.get_sheet_by_name(sheet.tab).to_python(skip_empty_area=False)
                expected = [value for row in grid for value in row if type(value) in (int, float)]
                found = [
                    float(cell.text) * 10**cell.power / (100 if cell.sign == "%" else 1)
                    for _, row in sheet.lines()
                    for cell in map(as_cell, row)
                    if cell.type is CellType.NUMBER
                ]
                assert found == pytest.approx(expected, rel=1e-14), sheet.name
