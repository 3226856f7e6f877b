"""Reads an Excel workbook in the Office Open XML format.

The sheets are streamed here because no library gives a cell's style, its formula and its stored
result together without holding an object for every cell.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, lru_cache
from urllib.parse import unquote

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.sheet import Cell, CellType, MergedCells, Sheet
from manifest_studio.ingest.containers.text_cells import TextRun
from manifest_studio.ingest.containers.workbook.date_formats import EPOCH_1900, EPOCH_1904
from manifest_studio.ingest.containers.workbook.grid import Contents, SheetBuilder, Value, Workbook
from manifest_studio.ingest.containers.workbook.markup import Element, elements, is_true, local_name
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat
from manifest_studio.ingest.containers.workbook.styles import (
    BUILT_IN_FORMATS,
    ISO_DAY,
    PLAIN,
    SPACES_PER_INDENT,
    Style,
)

_ESCAPE = re.compile("_x(00[0-9A-Fa-f]{2})_")
_DIGITS = "0123456789"

RichText = str | tuple[tuple[str, bool | None], ...]
"""Each run says whether it is a superscript, or None if it has the font of its cell."""


def read(package: zipfile.ZipFile, name: str) -> list[Sheet]:
    parts = dict(_relationships(package, "").values())
    main = parts.get("officeDocument", "xl/workbook.xml")
    if main.endswith(".bin"):
        raise InputError(
            tr('{name} is a binary workbook. Save it as "Excel Workbook (.xlsx)".', name=name)
        )
    if not any(True for _ in elements(package, main, "sheet")):
        raise InputError(
            tr("{name} is not a workbook that can be read (it has no sheets).", name=name)
        )
    return list(_Book(package, main).sheets(Workbook(name)))


def _relationships(package: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """Returns the kind and the name of each part that a part refers to, by its identifier."""
    # Some writers differ from their own references in letter case or in their slashes.
    names = {name.lower().replace("\\", "/"): name for name in package.namelist()}
    folder, file = posixpath.split(part.replace("\\", "/"))
    listing = names.get(posixpath.join(folder, "_rels", f"{file}.rels").lower())
    relationships = {}
    for link in elements(package, listing, "Relationship") if listing else ():
        target = unquote(link.get("Target", "")).replace("\\", "/")
        target = posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
        kind = link.get("Type", "").rpartition("/")[2]
        relationships[link.get("Id")] = kind, names.get(target.lower(), target)
    return relationships


class _Book:
    """Holds what a workbook's sheets share: its styles, its strings and its epoch."""

    def __init__(self, package: zipfile.ZipFile, main: str) -> None:
        self.package = package
        self._links = _relationships(package, main)
        self._tabs = []
        self.epoch, self.awaits_calculation = EPOCH_1900, False
        for element in elements(package, main, "workbookPr", "calcPr", "sheet"):
            if is_true(element.get("date1904")):
                self.epoch = EPOCH_1904
            self.awaits_calculation |= is_true(element.get("fullCalcOnLoad"))
            if local_name(element) == "sheet":
                self._tabs.append({key.rpartition("}")[2]: text for key, text in element.items()})
        present = set(package.namelist())
        parts = {kind: part for kind, part in self._links.values() if part in present}
        self.styles = self._styles(parts["styles"]) if "styles" in parts else {}
        self._strings: list[RichText] = []
        if "sharedStrings" in parts:
            self._strings = list(map(_rich_text, elements(package, parts["sharedStrings"], "si")))
        self.shared_text = lru_cache(maxsize=100_000)(self._shared_text)

    def sheets(self, workbook: Workbook) -> Iterator[Sheet]:
        for attributes in self._tabs:
            tab = _unescape(attributes["name"])
            if attributes.get("state", "visible") != "visible":
                yield workbook.hidden_sheet(tab)
                continue
            kind, part = self._links[attributes["id"]]
            if kind == "worksheet":
                yield _Worksheet(self, SheetBuilder(workbook, tab)).read(part)

    def _shared_text(self, index: str, style: Style) -> str | Cell:
        return _text_cell(self._strings[int(index)], style)

    def _styles(self, part: str) -> dict[str, Style]:
        codes = dict(BUILT_IN_FORMATS)
        fonts, styles = {}, {}
        number_format = cache(lambda code: NumberFormat(code, self.epoch))
        for group in elements(self.package, part, "numFmts", "fonts", "cellXfs"):
            for index, entry in enumerate(group.iterchildren("{*}*")):
                if local_name(entry) == "numFmt":
                    codes[int(entry.get("numFmtId", 0))] = entry.get("formatCode", "")
                elif local_name(entry) == "font":
                    fonts[index] = _is_bold(entry), _is_superscript(entry)
                else:
                    code = codes.get(int(entry.get("numFmtId", 0)), "")
                    font = fonts.get(int(entry.get("fontId", 0)), (False, False))
                    styles[str(index)] = Style(number_format(code), _indent(entry), *font)
        return styles


class _Worksheet:
    """Reads the XML of one worksheet."""

    def __init__(self, book: _Book, grid: SheetBuilder) -> None:
        self._book, self._grid = book, grid
        self._number = 0
        self._formula_zeros: list[tuple[int, int, str]] = []
        self._calculated_rows: set[int] = set()
        self._calculated_columns: set[int] = set()

    def read(self, part: str) -> Sheet:
        grid = self._grid
        for element in elements(self._book.package, part, "row", "col", "mergeCell"):
            kind = local_name(element)
            if kind == "row" and local_name(element.getparent()) == "sheetData":
                self._read_row(element)
            elif kind == "mergeCell":
                first, _, last = element.get("ref", "").replace("$", "").partition(":")
                grid.merges.append(MergedCells(*_position(first), *_position(last or first)))
            elif kind == "col" and _is_hidden(element, "width"):
                first, last = int(element.get("min", 1)), int(element.get("max", 0))
                grid.hidden_columns.append(range(first - 1, last))
        # A library that cannot calculate stores 0 and asks for calculation on opening. Where it
        # was given results for the formulas in the same row or column, the 0 is a result too.
        for number, column, formula in self._formula_zeros:
            if number not in self._calculated_rows and column not in self._calculated_columns:
                grid.replace(number, column, Cell(formula, CellType.UNCALCULATED))
        return grid.sheet()

    def _read_row(self, row: Element) -> None:
        self._number = int(row.get("r") or self._number + 1)
        if _is_hidden(row, "ht"):
            self._grid.hidden_rows.add(self._number)
        contents: Contents = {}
        styles, column = self._book.styles, -1
        value_tag = row.tag.removesuffix("row") + "v"
        for cell in row:
            reference = cell.get("r")
            column = _column(reference.rstrip(_DIGITS)) if reference else column + 1
            if not len(cell):
                continue
            style, first = styles.get(cell.get("s", "0"), PLAIN), cell[0]
            if first.tag == value_tag:
                value, style = self._stored(cell.get("t"), first.text, style)
            else:
                value, style = self._formula_or_inline(cell, column, style)
            if value != "":
                contents[column] = value, style.number_format
        self._grid.add_row(self._number, contents)

    def _stored(self, kind: str | None, text: str | None, style: Style) -> tuple[Value, Style]:
        if not text or text.isspace():
            return "", style
        if kind is None or kind == "n":
            return float(text), style
        if kind == "s":
            return self._book.shared_text(text, style), style
        if kind == "e":
            return Cell(text, CellType.ERROR), style
        if kind == "b":
            return "TRUE" if is_true(text) else "FALSE", style
        if kind == "d" and "-" in text:
            moment = datetime.fromisoformat(text).replace(tzinfo=None)
            if not style.number_format.is_date:
                style = Style(NumberFormat(ISO_DAY, self._book.epoch))
            return (moment - self._book.epoch) / timedelta(days=1), style
        return style.text_cell(_unescape(text)), style

    def _formula_or_inline(self, cell: Element, column: int, style: Style) -> tuple[Value, Style]:
        children = {local_name(child): child for child in cell}
        if "is" in children:
            return _text_cell(_rich_text(children["is"]), style), style
        kind, result = cell.get("t"), children["v"].text if "v" in children else None
        value, style = self._stored(kind, result, style)
        if "f" not in children:
            return value, style
        formula = f"={children['f'].text or '…'}"
        if not result and (kind != "str" or "v" not in children):
            return Cell(formula, CellType.UNCALCULATED), style
        if self._book.awaits_calculation and isinstance(value, float):
            if value:
                self._calculated_rows.add(self._number)
                self._calculated_columns.add(column)
            else:
                self._formula_zeros.append((self._number, column, formula))
        return value, style


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(tr("a cell has no valid address"))
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _position(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :]), _column(letters)


def _is_hidden(row_or_column: Element, size: str) -> bool:
    return is_true(row_or_column.get("hidden")) or float(row_or_column.get(size) or 1) == 0


def _unescape(text: str) -> str:
    if "_x" not in text:
        return text
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text).replace("\r\n", "\n")


def _rich_text(item: Element) -> RichText:
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return _unescape(item[0].text or "")
    runs = []
    # Phonetic guides are left out, because they are not part of the text.
    for child in item.iterchildren("{*}t", "{*}r"):
        text = child.text if local_name(child) == "t" else child.findtext("{*}t")
        font = child.find("{*}rPr")
        runs.append((_unescape(text or ""), None if font is None else _is_superscript(font)))
    return tuple(runs)


def _text_cell(content: RichText, style: Style) -> str | Cell:
    if isinstance(content, str):
        return style.text_cell(content)
    return style.text_cell(
        [
            TextRun(text, style.is_superscript if raised is None else raised)
            for text, raised in content
        ]
    )


def _is_bold(font: Element) -> bool:
    weight = font.find("{*}b")
    return weight is not None and is_true(weight.get("val", "1"))


def _is_superscript(font: Element) -> bool:
    return font.find("{*}vertAlign[@val='superscript']") is not None


def _indent(style: Element) -> int:
    alignment = style.find("{*}alignment")
    if alignment is None or alignment.get("horizontal") in ("right", "center"):
        return 0
    return SPACES_PER_INDENT * int(alignment.get("indent", 0))
