"""Writes workbooks. Every cell is text, so none becomes a formula or a number."""

import io
from collections.abc import Mapping, Sequence

import xlsxwriter

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr

MIME_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_WIDEST = 70


def as_workbook(sheets: Mapping[str, Sequence[Sequence[str]]]) -> bytes:
    """Returns an Excel file in which the first row of each sheet is its header."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        header = book.add_format({"num_format": "@", "bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for column, cells in enumerate(zip(*rows, strict=True)):
                sheet.set_column(column, column, min(max(map(len, cells)) + 3, _WIDEST), text)
                for row, cell in enumerate(cells):
                    if cell and sheet.write_string(row, column, cell, text if row else header):
                        raise InputError(tr("A text or the table is longer than Excel can hold."))
    return buffer.getvalue()
