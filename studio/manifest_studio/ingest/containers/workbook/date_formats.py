"""Turns a spreadsheet's serial number into the date or the time that its format shows."""

import calendar
from datetime import datetime, timedelta

from manifest_studio.ingest.containers.sheet import Cell, CellType
from manifest_studio.ingest.containers.workbook.format_codes import FormatSection, TokenKind

EPOCH_1900 = datetime(1899, 12, 30)
EPOCH_1904 = datetime(1904, 1, 1)

_NO_DATE = Cell("########", CellType.ERROR)
"""Holds what a spreadsheet shows for a number that is beyond its calendar."""


class DatePattern:
    """Applies a section of a number format that shows a date or a time."""

    def __init__(self, section: FormatSection, epoch: datetime) -> None:
        self._epoch = epoch
        self._tokens = section.tokens
        self._fields = _fields_of(section)
        used = set(self._fields.values())
        self._is_date = bool(used & {"year", "month", "day"})
        self._frequency = "" if "day" in used else "month" if "month" in used else "year"
        self._has_half_days = "half day" in used

    def cell(self, serial: float) -> str | Cell:
        # Excel counts a 29 February 1900, so its earlier days are one short.
        is_early = self._is_date and self._epoch == EPOCH_1900 and 0 <= serial < 60
        try:
            moment = self._epoch + timedelta(days=is_early, seconds=round(serial * 86400))
        except OverflowError:
            return _NO_DATE
        shown = "".join(
            self._written(self._fields[position], token.text, moment)
            if position in self._fields
            else token.text
            for position, token in enumerate(self._tokens)
        ).strip()
        if not self._is_date:
            return shown
        day = moment.date().isoformat()
        return Cell(day, CellType.DATE, "" if shown == day else shown, frequency=self._frequency)

    def _written(self, field: str, code: str, moment: datetime) -> str:
        width = len(code.strip("[]").partition(".")[0])
        if code.startswith("["):
            unit = {"hour": 3600, "minute": 60, "second": 1}[field]
            return f"{int((moment - self._epoch).total_seconds() / unit):0{width}}"
        if field == "year":
            return str(moment.year)[-2:] if code.lower() in ("y", "yy") else str(moment.year)
        if field == "half day":
            return "AM" if moment.hour < 12 else "PM"
        if width > 2 and field == "month":
            return calendar.month_name[moment.month][: {3: 3, 5: 1}.get(width)]
        if width > 2 and field == "day":
            return calendar.day_name[moment.weekday()][: 3 if width == 3 else None]
        if field == "hour" and self._has_half_days:
            return f"{moment.hour % 12 or 12:0{width}}"
        return f"{getattr(moment, field):0{width}}"


def _fields_of(section: FormatSection) -> dict[int, str]:
    """Names the field at each position. An m is the minute after hours or before seconds."""
    names = {"m": "month", "d": "day", "h": "hour", "s": "second", "a": "half day"}
    codes = {
        position: token.text.lower()
        for position, token in enumerate(section.tokens)
        if token.kind is TokenKind.DATE
    }
    fields = ["", *(names.get(code.lstrip("[")[0], "year") for code in codes.values()), ""]
    for index, code in enumerate(codes.values(), 1):
        is_in_time = fields[index - 1] == "hour" or fields[index + 1] == "second"
        if code.startswith("[m") or (code in ("m", "mm") and is_in_time):
            fields[index] = "minute"
    return dict(zip(codes, fields[1:-1], strict=True))
