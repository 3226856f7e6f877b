"""Holds the first rows of a sheet, by which its format is recognised."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from manifest_studio.ingest.containers.sheet import Cell, NumberedRow, Sheet, text_of
from manifest_studio.ingest.notation.titles import title_key

_ROWS = 200
_HEADER_WITHIN_ROWS = 20


@dataclass(frozen=True)
class SheetPreview:
    """Holds a sheet's likely header, and the first rows below it as plain text."""

    sheet: Sheet
    header_line: int
    titles: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, sheet: Sheet) -> "SheetPreview | None":
        """Returns a preview whose header is the first row that is nearly as wide as any."""
        lines = [
            (n, list(map(text_of, row))) for n, row in islice(sheet.lines(), _ROWS) if any(row)
        ]
        widths = [len(row) - row.count("") for _, row in lines[:_HEADER_WITHIN_ROWS]]
        for position, width in enumerate(widths):
            if width > 1 and width * 3 > max(widths) * 2:
                number, titles = lines[position]
                return cls(sheet, number, titles, [row for _, row in lines[position + 1 :]])
        return None

    @cached_property
    def names(self) -> set[str]:
        """Returns the titles without case, punctuation or any label after a colon."""
        return {title_key(title.partition(":")[0]) for title in self.titles}

    def texts_in(self, column: int) -> list[str]:
        return list(
            dict.fromkeys(
                row[column]
                for row in self.rows
                if row[column : column + 1] != [""] and column < len(row)
            )
        )

    def rewritten(
        self, titles: list[str], rewrite: Callable[[list[str | Cell]], list[str | Cell]]
    ) -> Sheet:
        """Returns the sheet with a new header, and with `rewrite` applied to each whole row."""
        width = len(self.titles)

        def lines() -> Iterator[NumberedRow]:
            for number, row in self.sheet.lines():
                is_complete = len(row) == width or (self.sheet.tab and 1 < len(row) < width)
                if number < self.header_line or not is_complete:
                    yield number, row if len(row) < width else [*row, *titles[width:]]
                elif number == self.header_line or list(map(text_of, row[:2])) == self.titles[:2]:
                    yield number, titles
                else:
                    yield number, rewrite([*row, *[""] * (width - len(row))])

        return replace(self.sheet, lines=lines)
