"""Finds the tables of a file. Alike blocks, on one sheet or several, are one table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from manifest_server.common.messages import Message, tr
from manifest_server.common.words import fold
from manifest_studio.ingest.choices import SheetChoices
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.detect.blocks import regions_in
from manifest_studio.ingest.detect.captions import caption_of
from manifest_studio.ingest.detect.cells import distinct, texts_in
from manifest_studio.ingest.detect.headers import Header
from manifest_studio.ingest.detect.regions import SheetArea
from manifest_studio.ingest.detect.sample import BlockSample
from manifest_studio.ingest.detect.sketch import BlockLayout
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.notation.periods import is_period, split_period, without_dates
from manifest_studio.ingest.notation.places import is_place
from manifest_studio.ingest.notation.titles import role_by_title, title_key
from manifest_studio.ingest.notation.units import has_scale, is_percent, unit_in
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

_ABOUT_THE_OTHERS = re.compile(
    r"(table of )?contents?|contenidos?|sommaire|inhalt(sverzeichnis)?|cover[ _]?(sheet|page)?"
    r"|notes|notas|read ?me|meta[ -]?(data|datos)"
)
_SAYS_NOTHING = re.compile(
    r"(sheet|data|tab|table|tabla|tabell?e?|cuadro|feuil|hoja|page|лист)[ _.]?\d{0,3}", re.I
)


@dataclass(frozen=True, eq=False)
class FoundTable:
    """Holds the blocks of a table that has been found, and has no plan yet."""

    key: str
    layouts: tuple[BlockLayout, ...]
    declaration: Declaration
    number: int = 1
    """Numbers it among the tables that start on the same sheet, from 1."""
    sheet_count: int = 0
    """Counts the file's alike sheets, including any that are not loaded."""

    @property
    def sheets(self) -> list[Sheet]:
        return list(dict.fromkeys(layout.sheet for layout in self.layouts))

    @cached_property
    def tab(self) -> str:
        """Returns its sheet's name, if it has one sheet."""
        return self.sheets[0].tab if len(self.sheets) == 1 else ""

    @cached_property
    def title(self) -> str:
        """Returns what the titles of all its blocks have in common."""
        titles = [layout.caption.title for layout in self.layouts]
        return self.declaration.title or _common_start(titles)

    @cached_property
    def columns(self) -> list[str]:
        """Returns its columns' titles without the periods, by which its next release is known."""
        titles = self.layouts[0].sample.titles
        undated = [
            title
            for title in titles
            if role_by_title(title) or not split_period(re.sub(r" \(column \d+\)$", "", title))
        ]
        is_told_apart = self.sheet_count > 1 and is_a_name(self.sheets[0].tab)
        is_dated = len(undated) < len(titles) or LevelRole.PERIOD in map(role_by_title, titles)
        by_sheet = "period" if is_period(self.sheets[0].tab) and not is_dated else "sheet"
        return sorted([*map(title_key, undated), *([by_sheet] if is_told_apart else [])])

    @cached_property
    def opening(self) -> str:
        """Returns the start of what stands above its header."""
        lines = self.layouts[0].header.title_lines[:4]
        return " / ".join(" ".join(texts_in(row)[:2]) for _, row in lines)


def is_a_name(tab: str) -> bool:
    """Tells whether a sheet's name says something about its figures, as Sheet1 does not."""
    return bool(tab) and not _SAYS_NOTHING.fullmatch(tab)


def layouts_of(sheet: Sheet, declaration: Declaration, choices: SheetChoices) -> list[BlockLayout]:
    """Returns the layout of each block on a sheet. A sheet of contents or notes has none."""
    layouts: list[BlockLayout] = []
    if _ABOUT_THE_OTHERS.fullmatch(fold(sheet.tab).strip()) and not choices.extents:
        return layouts
    regions = regions_in(
        SheetArea(sheet, SheetArea.columns, choices.reads_hidden, declaration.header_row),
        choices.extents,
    )
    for region in regions:
        header = Header(region)
        # The notes at the foot of a sheet hold for each block above them.
        below = region.below or regions[-1].below
        caption = caption_of(header.title_lines, below, layouts[0].caption if layouts else None)
        in_the_corner = [
            unit for unit in map(unit_in, header.corner) if has_scale(unit) or is_percent(unit)
        ]
        if (
            in_the_corner
            and not declaration.format
            and not any(row.holds_identifiers for row in header.rows)
        ):
            caption = replace(caption, unit=in_the_corner[-1])
        layouts.append(
            BlockLayout(region, header, BlockSample(header.written_titles, region.sample), caption)
        )
    return layouts


def find_tables(
    sheets: Sequence[tuple[Sheet, Declaration]], layouts: Callable[[Sheet], list[BlockLayout]]
) -> list[FoundTable]:
    """Groups the blocks on the sheets of one file into tables."""
    groups: list[tuple[list[BlockLayout], Declaration]] = []
    for sheet, declaration in sheets:
        for layout in layouts(sheet):
            alike = (
                members
                for members, _ in groups
                if not declaration.format and _are_alike(members[0], layout)
            )
            if (group := next(alike, None)) is None:
                groups.append(([layout], declaration))
            else:
                group.append(layout)
    tables: list[FoundTable] = []
    for group, declaration in groups:
        name = group[0].sheet.name
        number = 1 + sum(table.layouts[0].sheet.name == name for table in tables)
        key = name
        if number > 1:
            key = shown_as(f"{name}, table {number}", numbered_table(name, number))
        tables.append(FoundTable(key, tuple(group), declaration, number))
    return tables


def numbered_table(name: str, number: int) -> Message:
    return tr("{name}, table {number}", name=name, number=number)


def _are_alike(first: BlockLayout, other: BlockLayout) -> bool:
    if _categories(first) != _categories(other):
        return False
    if first.sheet is other.sheet:
        is_wide = any(map(split_period, _headings(first)))
        # Where periods run across, the corner is free to name the block.
        start = 1 if is_wide else 0
        labels, other_labels = _labels(first), _labels(other)
        return len(labels) == len(other_labels) and labels[start:] == other_labels[start:]
    if _labels(first) != _labels(other):
        return False
    tabs = first.sheet.tab, other.sheet.tab
    has_the_title = without_dates(first.caption.title) == without_dates(other.caption.title)
    if all(map(split_period, tabs)) or all(map(is_place, tabs)):
        return True
    has_the_columns = _headings(first) == _headings(other) and all(map(is_a_name, tabs))
    has_the_unit = first.caption.unit == other.caption.unit
    return has_the_unit and (
        has_the_columns
        or (has_the_title and bool(first.caption.title or _headings(first) == _headings(other)))
    )


def _labels(layout: BlockLayout) -> list[str]:
    titles = layout.sample.written_titles[: layout.header.first_figures]
    start = layout.region.window.columns.start
    return [
        title_key(title)
        for title, texts in zip(titles[start:], layout.sample.distinct[start:], strict=False)
        if texts
    ]


def _headings(layout: BlockLayout) -> list[str]:
    return distinct(layout.sample.written_titles[layout.header.first_figures :])


def _categories(layout: BlockLayout) -> list[set[str]]:
    """Returns what each header row says, apart from periods."""
    rows = layout.header.rows
    rests = [{(split_period(text) or ("", text))[1] for text in row.texts} for row in rows]
    return [
        {title_key(text) for text in texts if not is_period(text)} - {""}
        for texts in rests
        if texts
    ]


def _common_start(titles: list[str]) -> str:
    words = [title.split() for title in titles]
    common = []
    for alike in zip(*words, strict=False):
        if len({word.strip(".,:") for word in alike}) > 1:
            break
        common.append(alike[0])
    start = " ".join(common)
    if len(set(titles)) > 1 and (clauses := re.match(r".*[.,:;](?= |$)", start)):
        start = clauses[0]
    return start.rstrip(" .,:;–-")
