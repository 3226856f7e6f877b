"""Where the table is in a sheet: its header, what stands above it, and whose layout it has."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from manifest_server.words import quoted
from manifest_studio.loading.reading import headers
from manifest_studio.loading.reading.dates import looks_like_a_period, period_in_title
from manifest_studio.loading.reading.numbers import looks_like_a_figure
from manifest_studio.loading.reading.sheets import Line, Sheet
from manifest_studio.loading.reading.titles import role_by_title, squeezed

SDMX = "SDMX-CSV"
EUROSTAT = "Eurostat TSV"
OPEN_SDG = "Open SDG"
LABEL_SUFFIX = " (name)"
ALONE = "only a heading, a note or a name"
HEADER_AGAIN = "the header again"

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
            return ALONE
        return HEADER_AGAIN if cells[0] == self.titles[0] and self.is_a_header(cells) else ""

    def is_a_header(self, cells: list[str]) -> bool:
        return cells[1] == self.titles[1] or bool(
            period_in_title(cells[1]) and period_in_title(self.titles[1])
        )


def is_a_note(cells: list[str]) -> bool:
    return bool(cells and _NOTE_BELOW.match(cells[0]))


def frame_of(sheet: Sheet) -> Frame | None:
    """None for a sheet that has no two columns anywhere."""
    filled = ((number, cells) for number, cells in sheet.lines() if any(cells))
    start = list(islice(filled, headers.WITHIN_ROWS + headers.ROWS_LOOKED_AHEAD))
    rows = [cells for _, cells in start]
    if (header := headers.header_among(rows)) is None:
        return None
    data_at = header.data_at
    below = [cells for cells in rows[data_at:] if not is_a_note(cells)]
    # Cells beyond the header are a column only where the sheet has a place for them.
    used = max(_used_width(cells) for cells in (header.titles, *below))
    width = min(used, len(header.titles))
    frame = Frame(
        sheet,
        _unique(header.titles[:width]),
        header_line=start[header.at][0],
        first_line=start[data_at - 1][0] + 1,
        above=header.about,
        written_width=width,
    )
    return _with_layout(frame)


def _used_width(cells: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell), default=0)


def with_sheet_name(frame: Frame) -> Frame:
    """As one more column, for sheets that have the same columns and differ by their names."""
    tab = frame.sheet.tab

    def expand(cells: list[str]) -> list[str]:
        cells = frame.expand(cells) if frame.expand else cells
        return [*cells, "" if frame.why_no_data([*cells, ""]) else tab]

    is_dated = any(period_in_title(one) or role_by_title(one) == "period" for one in frame.titles)
    title = "Period" if looks_like_a_period(tab) and not is_dated else "Sheet"
    return replace(frame, titles=_unique([*frame.titles, title]), expand=expand)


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
