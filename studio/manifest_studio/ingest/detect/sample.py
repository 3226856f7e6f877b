"""Samples the first rows of a block, to judge what each column holds."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import islice, zip_longest
from typing import cast

from manifest_studio.ingest.containers.sheet import NumberedRow, SheetRow, text_of
from manifest_studio.ingest.detect.cells import (
    DATED,
    NUMBERS,
    CellKind,
    distinct,
    kind_of,
    may_be_years,
    mostly,
)
from manifest_studio.ingest.detect.headers import unique_titles
from manifest_studio.ingest.notation.periods import is_part_of_a_year, is_period
from manifest_studio.ingest.notation.titles import role_by_title, says_code, title_key
from manifest_studio.ingest.roles import LevelRole

_TEXTS_JUDGED = 300
_PERIODS_JUDGED = 100


class BlockSample:
    """Holds the first rows of a block, column by column."""

    def __init__(self, written_titles: list[str], lines: list[NumberedRow]) -> None:
        self.written_titles = written_titles
        self.titles = unique_titles(written_titles)
        self.lines = lines
        self.holds_figures = cache(self._holds_figures)
        self.holds_periods = cache(self._holds_periods)
        width = len(written_titles)
        padded = zip_longest(*(row for _, row in lines), [""] * width, fillvalue="")
        self.cells: list[SheetRow] = [column[:-1] for column in islice(padded, width)]
        self.texts = [
            cast(list[str], list(cells))
            if set(map(type, cells)) == {str}
            else list(map(text_of, cells))
            for cells in self.cells
        ]

    @cached_property
    def distinct(self) -> list[list[str]]:
        return [distinct(texts) for texts in self.texts]

    def judged(self, column: int) -> list[str]:
        """Returns the first distinct texts of a column, by which it is judged."""
        return self.distinct[column][:_TEXTS_JUDGED]

    def _holds_periods(self, column: int) -> bool:
        if not mostly(kind_of(text) in DATED for text in self.judged(column)[:_PERIODS_JUDGED]):
            return False
        return role_by_title(self.written_titles[column]) is LevelRole.PERIOD or may_be_years(
            self.judged(column)
        )

    def holds_parts_of_a_year(self, column: int) -> bool:
        """Tells whether it has months, quarters or days, some of them perhaps with their years."""
        texts = [text for text in self.texts[column][:_TEXTS_JUDGED] if text]
        return mostly(is_period(text) or is_part_of_a_year(text) for text in texts)

    def _holds_figures(self, column: int) -> bool:
        kinds = map(kind_of, self.judged(column))
        return mostly(kind in NUMBERS for kind in kinds if kind is not CellKind.MISSING)

    def holds_measures(self, column: int) -> bool:
        """Tells whether its figures have decimals, which codes have not."""
        texts = self.distinct[column]
        return self.holds_figures(column) and any(re.search(r"\d[.,]\d", text) for text in texts)

    def holds_codes(self, column: int) -> bool:
        texts = self.distinct[column]
        are_codes = texts and all(" " not in text and text == text.upper() for text in texts)
        return says_code(self.written_titles[column]) or bool(are_codes)

    def follows_from(self, column: int, other: int) -> bool:
        """Tells whether each text in `other` always has the same text beside it in `column`."""
        pairs = set(zip(self.texts[other], self.texts[column], strict=True))
        alike = {(title_key(code) or code, title_key(text)) for code, text in pairs if code}
        return len(alike) == len({code for code, _ in alike})

    def count_of_keys(self, columns: Iterable[int]) -> int:
        """Counts the distinct combinations of texts in these columns."""
        return len(set(zip(*(self.texts[column] for column in columns), strict=True))) or 1

    def fineness(self, column: int) -> tuple[int, int]:
        """Ranks a column higher if it names smaller places: it has more of them, or more gaps."""
        return len(self.distinct[column]), self.texts[column].count("")
