"""Reads SDMX-CSV files, with the layout that the server uses for a service's replies."""

from collections.abc import Collection, Sequence
from functools import cached_property

from manifest_server.statistics import YEAR_START_NAMES
from manifest_server.statistics.sdmx_csv import (
    UNUSED,
    SdmxCsvLayout,
    SdmxRow,
    SharedAttributes,
    period_of,
)
from manifest_studio.ingest.containers.sheet import Cell, text_of
from manifest_studio.ingest.formats.base import SheetFormat
from manifest_studio.ingest.formats.declaration import Declaration, DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview
from manifest_studio.ingest.notation.titles import role_by_title, title_key
from manifest_studio.ingest.roles import AssignedRole, LevelRole

_FLOW_TITLES = ("dataflow", "structureid")
_ROLES = {
    "action": LevelRole.ACTION,
    # The IMF's values are in units already, and its SCALE only says how they are displayed.
    "scale": LevelRole.IGNORE,
    **dict.fromkeys(map(title_key, YEAR_START_NAMES), LevelRole.NOTE),
}
_ATTRIBUTE_ROLES = (
    LevelRole.STATUS,
    LevelRole.CONFIDENTIALITY,
    LevelRole.MULTIPLIER,
    LevelRole.NOTE,
)


def declare(preview: SheetPreview) -> DeclaredSheet | None:
    if not ({"obsvalue", "timeperiod"} <= preview.names or preview.names & set(_FLOW_TITLES)):
        return None
    message = _Message(preview)
    titles = message.layout.identifiers
    labelled = [titles[position] for position in message.layout.labelled]
    roles = {
        title: AssignedRole(_ROLES[title_key(title)])
        for title in titles
        if title_key(title) in _ROLES
    }
    roles |= {f"{title} (name)": AssignedRole(LevelRole.LABEL, title) for title in labelled}
    flow = next((title for title in titles if title_key(title) in _FLOW_TITLES), "")
    declaration = Declaration(
        "SDMX-CSV",
        roles,
        series_column="" if LevelRole.SERIES in map(role_by_title, titles) else flow,
        has_partial_keys=True,
        find_attribute_lines=message.find_attribute_lines,
    )
    header = [*titles, *(f"{title} (name)" for title in labelled)]
    return preview.rewritten(header, message.rewrite), declaration


class _Message:
    """Rewrites the rows of one SDMX-CSV file, and finds those that only give attributes."""

    def __init__(self, preview: SheetPreview) -> None:
        self._preview = preview
        self.layout = SdmxCsvLayout(
            preview.titles,
            preview.rows,
            is_prose=lambda title: role_by_title(title) is LevelRole.NOTE,
        )
        by_name = {title_key(name): position for name, position in self.layout.positions.items()}
        self._time, self._value = by_name.get("timeperiod"), by_name.get("obsvalue")
        positions = self.layout.positions
        self._year_starts = [positions[name] for name in YEAR_START_NAMES if name in positions]

    def rewrite(self, cells: list[str | Cell]) -> list[str | Cell]:
        """Returns a row with its labels in columns of their own, and a calendar period."""
        texts = list(map(text_of, cells))
        codes, labels = self.layout.split(texts)
        if self._time is not None and (self._year_starts or "/P" in codes[self._time]):
            self._date(codes, self._time)
        if codes == cells:
            return [*codes, *labels]
        kept = zip(cells, texts, codes, strict=True)
        return [*(cell if code == text else code for cell, text, code in kept), *labels]

    def _date(self, codes: list[str], time: int) -> None:
        period, year_start = "", ""
        if codes[time]:
            row = self._shared.applied_to(self.layout.row(codes)) | {"TIME_PERIOD": codes[time]}
            calendar_period, year_start = period_of(row)
            # A period that cannot exist must not be read as the calendar's.
            period = calendar_period or f"{codes[time]} (no such period)"
        codes[time] = period
        for position in self._year_starts:
            codes[position] = year_start

    def find_attribute_lines(self) -> Collection[int] | None:
        return None if self._time is None or self._value is None else self._attribute_rows

    @cached_property
    def _attribute_rows(self) -> dict[int, SdmxRow]:
        """Returns, by line, the rows that have no figure and lack the period or a dimension."""
        width = len(self._preview.titles)
        rows = {}
        for number, cells in self._preview.sheet.lines():
            if number > self._preview.header_line and any(cells) and self._is_partial(cells):
                texts = [*map(text_of, cells), *[""] * width][:width]
                codes, _ = self.layout.split(texts)
                rows[number] = {} if self.layout.is_deletion(codes) else self.layout.row(codes)
        return rows

    def _is_partial(self, cells: Sequence[str | Cell]) -> bool:
        if self._value is not None and self._value < len(cells) and cells[self._value]:
            return False
        has_period = self._time is not None and self._time < len(cells) and cells[self._time]
        return not has_period or UNUSED in cells

    @cached_property
    def _shared(self) -> SharedAttributes:
        """Returns the rows that give a year's start day, which is needed before any plan exists."""
        rows = [r for r in self._attribute_rows.values() if r.keys() & set(YEAR_START_NAMES)]
        filled = [self.layout.row(self.layout.split(cells)[0]) for cells in self._whole_rows()]
        dimensions = [
            name
            for name in self.layout.positions
            if name not in YEAR_START_NAMES
            and role_by_title(name) not in _ATTRIBUTE_ROLES
            and all(name in row for row in filled)
        ]
        return SharedAttributes(rows, dimensions)

    def _whole_rows(self) -> list[list[str]]:
        """Returns the first observations. The columns that all of them fill are the dimensions."""
        width = len(self._preview.titles)
        rows = (row for row in self._preview.rows if len(row) == width)
        return [row for row in rows if not self._is_partial(row)]


FORMAT = SheetFormat(declare)
