"""Reads an Excel workbook in the binary format of 2003 and before."""

import io
from functools import cache
from pathlib import Path

import xlrd
from xlrd import compdoc

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.archive import MOST_WORKBOOK_BYTES
from manifest_studio.ingest.containers.sheet import Cell, CellType, MergedCells, Sheet
from manifest_studio.ingest.containers.text_cells import TextRun
from manifest_studio.ingest.containers.workbook.date_formats import EPOCH_1900, EPOCH_1904
from manifest_studio.ingest.containers.workbook.grid import Contents, SheetBuilder, Value, Workbook
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat
from manifest_studio.ingest.containers.workbook.styles import (
    BUILT_IN_FORMATS,
    PLAIN,
    SPACES_PER_INDENT,
    Style,
)

_SUPERSCRIPT = 1
_CENTRED, _RIGHT_ALIGNED = 2, 3
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")


def read(file: Path, name: str) -> list[Sheet]:
    if file.stat().st_size > MOST_WORKBOOK_BYTES:
        raise InputError(
            tr(
                "{name} is larger than {most} MB. Split it.",
                name=name,
                most=MOST_WORKBOOK_BYTES // 10**6,
            )
        )
    data = file.read_bytes()
    try:
        _check_short_streams(data)
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            logfile=io.StringIO(),
            # Web servers' exports often list a sector twice, and Excel opens them as they are.
            ignore_workbook_corruption=True,
        )
    # On a damaged file, xlrd fails with whatever error its parsing runs into.
    except Exception as error:
        if _ENCRYPTED_XLSX in data or "encrypted" in str(error):
            raise InputError(
                tr("{name} is locked with a password. Save it without one.", name=name)
            ) from None
        raise ValueError(str(error) or type(error).__name__) from None
    workbook, styles = Workbook(name), _styles(book)
    return [
        workbook.hidden_sheet(sheet.name)
        if sheet.visibility
        else _sheet(sheet, styles, SheetBuilder(workbook, sheet.name))
        for sheet in book.sheets()
    ]


def _check_short_streams(data: bytes) -> None:
    """Refuses a chain of short sectors that runs in a circle, which xlrd would follow for ever."""
    if not data.startswith(compdoc.SIGNATURE):
        return
    document = compdoc.CompDoc(data, logfile=io.StringIO())
    for entry in document.dirlist:
        if (
            entry.name.lower() in ("workbook", "book")
            and entry.tot_size < document.min_size_std_stream
        ):
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise ValueError(tr("its sectors run in a circle"))
                seen.add(sector)
                sector = document.SSAT[sector]


def _styles(book: xlrd.Book) -> dict[int, Style]:
    epoch = EPOCH_1904 if book.datemode else EPOCH_1900
    number_format = cache(lambda code: NumberFormat(code, epoch))
    codes = {key: entry.format_str for key, entry in book.format_map.items()}
    for key, code in BUILT_IN_FORMATS.items():
        # xlrd fills in American codes for the formats that a file leaves to the reader's region.
        if codes.get(key) in (None, xlrd.formatting.std_format_strings.get(key)):
            codes[key] = code
    fonts = {
        index: (font.weight >= 600, font.escapement == _SUPERSCRIPT)
        for index, font in enumerate(book.font_list)
    }
    styles = {}
    for index, style in enumerate(book.xf_list):
        is_left = style.alignment.hor_align not in (_CENTRED, _RIGHT_ALIGNED)
        styles[index] = Style(
            number_format(codes.get(style.format_key) or ""),
            SPACES_PER_INDENT * style.alignment.indent_level if is_left else 0,
            *fonts.get(style.font_index, (False, False)),
        )
    return styles


def _sheet(sheet: xlrd.sheet.Sheet, styles: dict[int, Style], grid: SheetBuilder) -> Sheet:
    for row in range(sheet.nrows):
        contents: Contents = {}
        for column, kind in enumerate(sheet.row_types(row)):
            if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                continue
            style = styles.get(sheet.cell_xf_index(row, column), PLAIN)
            if (value := _value(sheet, row, column, style)) != "":
                contents[column] = value, style.number_format
        grid.add_row(row + 1, contents)
    grid.merges += (
        MergedCells(top + 1, left, bottom, right - 1)
        for top, bottom, left, right in sheet.merged_cells
    )
    grid.hidden_rows.update(row + 1 for row, info in sheet.rowinfo_map.items() if info.hidden)
    grid.hidden_columns += (
        range(column, column + 1)
        for column, info in sheet.colinfo_map.items()
        if info.hidden or not info.width
    )
    return grid.sheet()


def _value(sheet: xlrd.sheet.Sheet, row: int, column: int, style: Style) -> Value:
    kind, value = sheet.cell_type(row, column), sheet.cell_value(row, column)
    if kind == xlrd.XL_CELL_ERROR:
        return Cell(xlrd.error_text_from_code.get(value, "#N/A"), CellType.ERROR)
    if kind == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if value else "FALSE"
    if kind != xlrd.XL_CELL_TEXT:
        return float(value)
    changes = sheet.rich_text_runlist_map.get((row, column))
    if not changes:
        return style.text_cell(value)
    fonts = sheet.book.font_list
    starts = [0, *(start for start, _ in changes)]
    raised = [font < len(fonts) and fonts[font].escapement == _SUPERSCRIPT for _, font in changes]
    stretches = zip(starts, [*starts[1:], None], [style.is_superscript, *raised], strict=True)
    return style.text_cell(
        [TextRun(value[start:end], is_raised) for start, end, is_raised in stretches]
    )
