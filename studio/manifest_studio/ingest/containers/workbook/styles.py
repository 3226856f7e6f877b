"""A cell's style matters only where it changes how the cell is read."""

from collections.abc import Sequence
from typing import NamedTuple

from xlrd.formatting import std_format_strings

from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.containers.text_cells import TextRun
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat

SPACES_PER_INDENT = 3
"""Holds the width of one step of indent, as the standard for xlsx gives it."""

ISO_DAY = "yyyy-mm-dd"
BUILT_IN_FORMATS: dict[int, str] = {
    **std_format_strings,
    # These follow the reader's own region, so the file does not say what they look like.
    **dict.fromkeys((14, *range(27, 32), *range(34, 37), *range(50, 59), *range(71, 75)), ISO_DAY),
    **dict.fromkeys((5, 6), "#,##0;(#,##0)"),
    **dict.fromkeys((7, 8), "#,##0.00;(#,##0.00)"),
    22: f"{ISO_DAY} hh:mm",
    32: "h:mm",
    33: "h:mm:ss",
    42: std_format_strings[41],
    44: std_format_strings[43],
}


class Style(NamedTuple):
    number_format: NumberFormat
    indent: int = 0
    is_bold: bool = False
    is_superscript: bool = False

    def text_cell(self, content: str | Sequence[TextRun]) -> str | Cell:
        return self.number_format.text_cell(content, self.indent, self.is_bold)


PLAIN = Style(NumberFormat("General"))
