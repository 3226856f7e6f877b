"""Reads an OpenDocument spreadsheet."""

import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.sheet import Cell, CellType, MergedCells, Sheet
from manifest_studio.ingest.containers.text_cells import TextRun
from manifest_studio.ingest.containers.workbook.date_formats import EPOCH_1900
from manifest_studio.ingest.containers.workbook.grid import Contents, SheetBuilder, Value, Workbook
from manifest_studio.ingest.containers.workbook.markup import Element, elements, local_name
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat
from manifest_studio.ingest.containers.workbook.ods_styles import STYLE_TAGS, Styles
from manifest_studio.ingest.containers.workbook.styles import ISO_DAY, Style

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_SHEET, _COLUMN, _ROW = f"{_TABLE}table", f"{_TABLE}table-column", f"{_TABLE}table-row"

_ERROR = re.compile("#[A-Z]|Err:")
_MOST_COLUMNS = 16_384
_PERCENTAGE, _DAY = Style(NumberFormat("General%")), Style(NumberFormat(ISO_DAY))


def read(package: zipfile.ZipFile, name: str) -> list[Sheet]:
    parts = package.namelist()
    if "META-INF/manifest.xml" in parts and any(
        True for _ in elements(package, "META-INF/manifest.xml", "encryption-data")
    ):
        raise InputError(tr("{name} is locked with a password. Save it without one.", name=name))
    styles, workbook = Styles(), Workbook(name)
    for element in elements(package, "styles.xml", *STYLE_TAGS) if "styles.xml" in parts else ():
        styles.add(element)
    sheets = []
    table = None
    for element in elements(package, "content.xml", *STYLE_TAGS, _SHEET, _COLUMN, _ROW):
        if element.tag in STYLE_TAGS:
            styles.add(element)
            continue
        if table is None:
            owner = element if element.tag == _SHEET else next(element.iterancestors(_SHEET), None)
            if owner is None or local_name(owner.getparent()) != "spreadsheet":
                continue
            table = _TableParser(owner, workbook, styles)
        if element.tag == _SHEET:
            sheets.append(table.sheet())
            table = None
        else:
            table.add(element)
    if not sheets:
        raise InputError(
            tr("{name} is not a workbook that can be read (it has no sheets).", name=name)
        )
    return sheets


class _TableParser:
    def __init__(self, element: Element, workbook: Workbook, styles: Styles) -> None:
        self._grid = SheetBuilder(workbook, element.get(f"{_TABLE}name") or "Sheet")
        self._styles = styles
        self._is_hidden = styles.is_hidden_table(element.get(f"{_TABLE}style-name", ""))
        self._number = 1
        self._column_starts, self._column_styles = [0], list[str]()

    def sheet(self) -> Sheet:
        grid = self._grid
        return grid.workbook.hidden_sheet(grid.tab) if self._is_hidden else grid.sheet()

    def add(self, element: Element) -> None:
        if self._is_hidden:
            return
        is_hidden = element.get(f"{_TABLE}visibility", "visible") != "visible"
        if element.tag == _ROW:
            self._add_row(element, is_hidden)
            return
        start = self._column_starts[-1]
        self._column_starts.append(start + _count(element, "number-columns-repeated"))
        self._column_styles.append(element.get(f"{_TABLE}default-cell-style-name", ""))
        if is_hidden:
            self._grid.hidden_columns.append(range(start, self._column_starts[-1]))

    def _add_row(self, row: Element, is_hidden: bool) -> None:
        grid = self._grid
        contents: Contents = {}
        column = 0
        for cell in row:
            repeats = _count(cell, "number-columns-repeated")
            if len(cell) or cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
                value, style = self._value(cell, self._style(cell, row, column))
                if value != "":
                    if column + repeats > _MOST_COLUMNS:
                        raise ValueError(
                            tr("a row has more than {most:,} cells", most=_MOST_COLUMNS)
                        )
                    content = value, style.number_format
                    contents.update(dict.fromkeys(range(column, column + repeats), content))
            down = _count(cell, "number-rows-spanned") - 1
            across = _count(cell, "number-columns-spanned") - 1
            if down or across:
                grid.merges.append(
                    MergedCells(self._number, column, self._number + down, column + across)
                )
            column += repeats
        numbers = range(self._number, self._number + _count(row, "number-rows-repeated"))
        self._number = numbers.stop
        grid.add_row(numbers.start, contents, len(numbers))
        if contents and is_hidden:
            grid.hidden_rows.update(numbers)

    def _style(self, cell: Element, row: Element, column: int) -> Style:
        name = cell.get(f"{_TABLE}style-name") or row.get(f"{_TABLE}default-cell-style-name")
        if not name and column < self._column_starts[-1]:
            name = self._column_styles[bisect_right(self._column_starts, column) - 1]
        return self._styles.cell_style(name or "Default")

    def _value(self, cell: Element, style: Style) -> tuple[Value, Style]:
        kind, formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
        # LibreOffice marks a failed formula in an attribute of its own, and Excel by its type.
        if "error" in (kind, cell.get(f"{_CALC}value-type")):
            return Cell("".join(cell.itertext()).strip() or "#N/A", CellType.ERROR), style
        if kind in ("float", "percentage", "currency") and (text := cell.get(f"{_OFFICE}value")):
            if formula and _ERROR.match(shown := cell.findtext(f"{_TEXT}p", "")):
                return Cell(shown, CellType.ERROR), style
            is_bare = kind == "percentage" and style.number_format.is_general
            return float(text), _PERCENTAGE if is_bare else style
        if kind == "date" and (text := cell.get(f"{_OFFICE}date-value")):
            moment = datetime.fromisoformat(text).replace(tzinfo=None)
            serial = (moment - EPOCH_1900) / timedelta(days=1)
            return serial, style if style.number_format.is_date else _DAY
        runs = list(self._paragraphs(cell, style.is_superscript))
        if formula and not kind and not runs:
            return Cell("=" + formula.partition("=")[2], CellType.UNCALCULATED), style
        return style.text_cell(runs or cell.get(f"{_OFFICE}string-value", "")), style

    def _paragraphs(self, cell: Element, is_superscript: bool) -> Iterator[TextRun]:
        for index, paragraph in enumerate(cell.iterchildren(f"{_TEXT}p")):
            yield TextRun("\n" if index else "")
            yield from self._runs(paragraph, is_superscript)

    def _runs(self, element: Element, is_superscript: bool) -> Iterator[TextRun]:
        yield TextRun(element.text or "", is_superscript)
        for child in element:
            kind = local_name(child)
            if kind == "s":
                yield TextRun(" " * min(int(child.get(f"{_TEXT}c", 1)), 1000), is_superscript)
            elif kind in ("tab", "line-break"):
                yield TextRun("\t" if kind == "tab" else "\n", is_superscript)
            elif kind != "annotation":
                name = child.get(f"{_TEXT}style-name", "")
                yield from self._runs(child, self._styles.is_superscript(name, is_superscript))
            yield TextRun(child.tail or "", is_superscript)


def _count(element: Element, attribute: str) -> int:
    text = element.get(_TABLE + attribute)
    return max(int(text), 1) if text else 1
