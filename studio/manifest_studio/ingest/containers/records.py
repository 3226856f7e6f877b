"""Reads a small table whose columns are known, such as a list of questions."""

import tempfile
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.containers.opening import sheets_of
from manifest_studio.ingest.containers.sheet import Cell, CellType, Sheet, as_cell


def records_under(
    data: bytes, name: str, needed: Sequence[str], called: Callable[[str], str]
) -> list[tuple[int, dict[str, str]]]:
    """Returns the rows with their lines, below the first header that has the `needed` columns.

    `called` gives the name for a title as it is written.
    """

    def is_header(titles: list[str]) -> bool:
        return set(needed) <= set(map(called, titles))

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        (file := Path(scratch, "upload")).write_bytes(data)
        for sheet in sheets_of(file, name, is_header=is_header):
            lines = [
                (number, list(map(_text_with_superscripts, row))) for number, row in sheet.lines()
            ]
            _repeat_merged(sheet, dict(lines))
            for position, (_, titles) in enumerate(lines):
                if is_header(titles):
                    names = list(map(called, titles))
                    return [
                        (number, _record(sheet, names, number, texts))
                        for number, texts in lines[position + 1 :]
                        if any(texts)
                    ]
    raise InputError(tr("{name} needs the columns {columns}.", name=name, columns=listed(needed)))


def _text_with_superscripts(content: str | Cell) -> str:
    """Returns a text with its superscripts, which in prose are not footnote marks."""
    cell = as_cell(content)
    return cell.shown if cell.type is CellType.TEXT and cell.shown else cell.text


def _repeat_merged(sheet: Sheet, rows: dict[int, list[str]]) -> None:
    """Copies a name that is merged down into each row that it stands for."""
    for top, left, bottom, _ in sheet.merges:
        if left < len(rows.get(top, ())):
            for number in rows.keys() & range(top + 1, bottom + 1):
                row = rows[number]
                row += [""] * (left + 1 - len(row))
                row[left] = rows[top][left]


def _record(sheet: Sheet, names: list[str], number: int, texts: list[str]) -> dict[str, str]:
    if sheet.separator and any(texts[len(names) :]):
        cause = tr(
            "a cell that holds {separator} needs quotation marks around it",
            separator=quoted(sheet.separator),
        )
        raise sheet.fault(number, cause)
    return {name: text for name, text in zip_longest(names, texts, fillvalue="") if name}
