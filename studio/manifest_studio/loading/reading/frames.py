"""Where the table is in a sheet: its header, what stands above it, and whose layout it has."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from manifest_server.words import quoted
from manifest_studio.loading.reading.dates import looks_like_a_period
from manifest_studio.loading.reading.numbers import looks_like_a_figure, looks_missing
from manifest_studio.loading.reading.sheets import Line, Sheet
from manifest_studio.loading.reading.titles import role_by_title, squeezed

SDMX = "SDMX-CSV"
EUROSTAT = "Eurostat TSV"
OPEN_SDG = "Open SDG"
LABEL_SUFFIX = " (name)"

_HEADER_WITHIN_ROWS = 60
_ROWS_LOOKED_AHEAD = 20
_SAMPLE_CELLS = 400_000
_EUROSTAT_KEY = re.compile(r"(.+)\\(time|time[_ ]period)", re.I)
_CODE_AND_LABEL = re.compile(r"([\w@$.-]+): ?(?!//)(.*)", re.DOTALL)
_FLOW = re.compile(r"(?:[\w.]+:)?([\w@-]+)(?:\$\w+)?(?:\([^)]*\))?(?:: (.*))?", re.DOTALL)
_NOTE_BELOW = re.compile(
    r"(sources?|notes?|footnotes?|fuente|quelle|fonte|nota|last updated?|data from database)\s*:|©",
    re.I,
)


@dataclass(frozen=True)
class Frame:
    sheet: Sheet
    titles: list[str]
    """Each is unique. A column without one is called by its number."""
    header_line: int
    first_line: int
    above: list[list[str]]
    layout: str = ""
    expand: Callable[[list[str]], list[str]] | None = None
    written_width: int = 0

    def lines(self) -> Iterator[Line]:
        """Below the header, each with one more empty cell than there are columns."""
        width = self.written_width
        for number, cells in self.sheet.lines():
            if number < self.first_line:
                continue
            if len(cells) != width:
                if is_a_note(cells):
                    cells = cells[:1]
                if any(cells[width:]):
                    raise self.sheet.fault(
                        number,
                        f"the row has {len(cells)} cells and the header {width}. A cell that holds "
                        f"{quoted(self.sheet.separator)} needs quotation marks around it",
                    )
                cells = cells[:width] + [""] * (width - len(cells))
            cells = self.expand(cells) if self.expand else cells
            cells.append("")
            yield number, cells

    @property
    def title(self) -> str:
        """The start of what stands above the header, which may name a unit."""
        return " / ".join(" ".join(list(filter(None, cells))[:2]) for cells in self.above[:4])

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows, without those that are empty, a footnote or the header again."""
        rows = (cells for _, cells in islice(self.lines(), _SAMPLE_CELLS // len(self.titles)))
        return [cells for cells in rows if not self.why_no_data(cells)]

    @cached_property
    def distinct(self) -> list[list[str]]:
        """Each column's different texts in the sample, without the blank."""
        columns = ([row[at] for row in self.sample] for at in range(len(self.titles)))
        return [list(filter(None, dict.fromkeys(cells))) for cells in columns]

    def why_no_data(self, cells: list[str]) -> str:
        filled = len(cells) - cells.count("")
        if not filled:
            return "empty"
        is_alone = filled == 1 and not (
            looks_like_a_period(cells[0]) or any(map(looks_like_a_figure, filter(None, cells[1:])))
        )
        if is_alone or (":" in cells[0] and is_a_note(cells)):
            return "only a heading, a note or a name"
        is_header = cells[0] == self.titles[0] and cells[1] == self.titles[1]
        return "the header again" if is_header else ""


def is_a_note(cells: list[str]) -> bool:
    return bool(cells and _NOTE_BELOW.match(cells[0]))


def frame_of(sheet: Sheet) -> Frame | None:
    """None for a sheet that has no two columns anywhere."""
    filled = ((number, cells) for number, cells in sheet.lines() if any(cells))
    start = list(islice(filled, _HEADER_WITHIN_ROWS + _ROWS_LOOKED_AHEAD))
    rows = [cells for _, cells in start]
    if (at := _header_among(rows)) is None:
        return None
    data_at = _end_of_facts(rows, at)
    below = [cells for cells in rows[data_at:] if not is_a_note(cells)]
    # Cells beyond the header are a column only where the sheet has a place for them.
    used = max(_used_width(cells) for cells in (rows[at], *below))
    width = min(used, len(rows[at]))
    frame = Frame(
        sheet,
        _unique(rows[at][:width]),
        header_line=start[at][0],
        first_line=start[data_at - 1][0] + 1,
        above=rows[:at] + rows[at + 1 : data_at],
        written_width=width,
    )
    return _with_layout(frame)


def _used_width(cells: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _header_among(rows: list[list[str]]) -> int | None:
    candidates = [at for at, cells in enumerate(rows[:_HEADER_WITHIN_ROWS]) if _filled(cells) > 1]
    for at in candidates:
        first = next(iter(rows[_end_of_facts(rows, at) :]), [""])[0]
        if squeezed(rows[at][0]) in ("seriesid", "cdid") and looks_like_a_period(first):
            return at
    for at in candidates:
        if {"period", "value"} <= {role_by_title(cell.partition(": ")[0]) for cell in rows[at]}:
            return at
        below = [cells for cells in rows[at + 1 : at + _ROWS_LOOKED_AHEAD] if _filled(cells) > 1]
        if below and _heads(rows[at], below):
            return at
    widest = max((_filled(rows[at]) for at in candidates), default=0)
    return next((at for at in candidates if _filled(rows[at]) * 3 > widest * 2), None)


def _end_of_facts(rows: list[list[str]], header: int) -> int:
    """The ONS puts each column's unit and release date between its header and its figures."""
    if squeezed(rows[header][0]) == "cdid":
        later = range(header + 1, len(rows))
        return next((at for at in later if looks_like_a_period(rows[at][0])), header + 1)
    return header + 1


def _heads(header: list[str], below: list[list[str]]) -> bool:
    periods = [at for at, cell in enumerate(header) if cell and looks_like_a_period(cell)]
    has_figures = any(
        looks_like_a_figure(cell) for at, cell in enumerate(header) if at not in periods
    )
    if has_figures or _filled(header) * 2 < _filled(below[0]):
        return False

    def column(at: int) -> list[str]:
        return [cells[at] if at < len(cells) else "" for cells in below]

    def is_figures(at: int) -> bool:
        cells = [cell for cell in column(at) if not looks_missing(cell)]
        is_plain = sum(map(looks_like_a_figure, cells)) * 2 >= len(cells)
        return is_plain and not (len(header) > 1 and role_by_title(column(at)[0]) == "value")

    if periods:
        next_is_header = any(role_by_title(cell) in ("period", "value") for cell in below[0])
        has_wider_header_below = sum(map(looks_like_a_period, below[0])) > max(
            len(periods), 1
        ) and (not any(looks_like_a_figure(c) and not looks_like_a_period(c) for c in below[0]))
        return all(map(is_figures, periods)) and not next_is_header and not has_wider_header_below
    for at, title in enumerate(header):
        are_periods = list(map(looks_like_a_period, column(at)))
        if sum(are_periods) * 2 > len(below) and (
            role_by_title(title) == "period" or (are_periods[0] and _has_a_figure(below[0], at))
        ):
            return not any(role_by_title(cell) == "period" for cell in below[0])
    return False


def _has_a_figure(cells: list[str], period_at: int) -> bool:
    others = [cell for at, cell in enumerate(cells) if at != period_at and cell]
    if sum(map(looks_like_a_period, others)) * 2 > len(others) > 0 and len(others) > 1:
        return False  # it is itself a header of years
    return any(looks_like_a_figure(cell) or looks_missing(cell) for cell in others)


def _unique(cells: list[str]) -> list[str]:
    titles: list[str] = []
    for number, cell in enumerate(cells, start=1):
        title = " ".join(cell.replace("\ufeff", "").split()) or f"Column {number}"
        titles.append(f"{title} (column {number})" if title in titles else title)
    return titles


def written_title(title: str) -> str:
    """As the file has it, without what made it unique."""
    return re.sub(r" \(column \d+\)$|^Column \d+$", "", title)


def _with_layout(frame: Frame) -> Frame:
    for at, title in enumerate(frame.titles):
        if key := _EUROSTAT_KEY.fullmatch(title):
            return _eurostat(frame, at, key[1].split(","))
    names = {squeezed(title.partition(":")[0]) for title in frame.titles}
    if {"obsvalue", "timeperiod"} <= names or names & {"dataflow", "structureid"}:
        return _sdmx(frame)
    is_named_so = re.fullmatch(r"indicator_\d+-\w+-\w+", frame.sheet.stem.lower())
    has_its_columns = names & {"geocode", "observationstatus", "unitmultiplier"}
    if {"year", "value"} <= names and (is_named_so or has_its_columns):
        return replace(frame, layout=OPEN_SDG)
    return frame


def _eurostat(frame: Frame, at: int, dimensions: list[str]) -> Frame:
    """One cell holds every dimension, separated by commas."""
    count = len(dimensions)

    def expand(cells: list[str]) -> list[str]:
        codes = [code.strip() for code in cells.pop(at).split(",", count - 1)]
        return [*codes, *[""] * (count - len(codes)), *cells]

    titles = _unique([*dimensions, *frame.titles[:at], *frame.titles[at + 1 :]])
    return replace(frame, titles=titles, layout=EUROSTAT, expand=expand)


def _sdmx(frame: Frame) -> Frame:
    """Cells written as "code: label" become two columns."""
    patterns: dict[int, re.Pattern[str]] = {}
    titles = []
    for at, (title, texts) in enumerate(zip(frame.titles, frame.distinct, strict=True)):
        name, has_label, _ = title.partition(": ")
        titles.append(name if name.startswith("attribute:") else name.partition("[")[0])
        if squeezed(name) in ("dataflow", "structureid"):
            patterns[at] = _FLOW
        elif has_label or (texts and all(map(_CODE_AND_LABEL.fullmatch, texts))):
            is_prose = role_by_title(name) == "note" or name.startswith("attribute:")
            patterns |= {} if is_prose else {at: _CODE_AND_LABEL}

    def expand(cells: list[str]) -> list[str]:
        labels = []
        for at, pattern in patterns.items():
            match = pattern.fullmatch(cells[at])
            cells[at] = match[1] if match else cells[at]
            labels.append((match and match[2]) or "")
        return cells + labels

    titles += [titles[at] + LABEL_SUFFIX for at in patterns]
    return replace(frame, titles=_unique(titles), layout=SDMX, expand=expand if patterns else None)
