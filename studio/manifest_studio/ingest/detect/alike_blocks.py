"""Finds what the blocks of one table have in common, and what tells them apart."""

from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_studio.ingest.detect import areas, whole_periods
from manifest_studio.ingest.detect.captions import periods_in
from manifest_studio.ingest.detect.sketch import BlockSketch, constant_level, samples_of
from manifest_studio.ingest.detect.tables import FoundTable, is_a_name
from manifest_studio.ingest.notation.periods import is_period, parts_in
from manifest_studio.ingest.notation.places import is_place, share_of_places
from manifest_studio.ingest.notation.titles import title_key
from manifest_studio.ingest.notation.units import says_change
from manifest_studio.ingest.plan import LevelPosition
from manifest_studio.ingest.roles import LevelRole, split_role
from manifest_studio.ingest.stored_names import shown_as

SHEET = shown_as("Sheet", tr("Sheet"))
CORNER = shown_as("First cell of each block", tr("First cell of each block"))
TITLE = shown_as("Title", tr("Title"))


def is_aligned(sketch: BlockSketch, first: BlockSketch) -> bool:
    """Tells whether a block's labels and figures start in the same columns as the first's."""
    layout, first_layout = sketch.layout, first.layout
    is_in_place = layout.region.window.columns.start == first_layout.region.window.columns.start
    return is_in_place and layout.header.first_figures == first_layout.header.first_figures


def agree_on_levels(sketches: list[BlockSketch]) -> None:
    """Gives a level one key and name in all blocks, and makes it a breakdown if any needs that."""
    needed = {
        level.key
        for sketch in sketches
        for level in sketch.having(LevelRole.BREAKDOWN)
        if level.place is LevelPosition.SECTION
    }
    first = {level.column: level for level in sketches[0].levels if level.column is not None}
    for sketch in sketches:
        for level in list(sketch.levels):
            if level.key in needed:
                sketch.change(level, role=LevelRole.BREAKDOWN)
            elif (
                is_aligned(sketch, sketches[0])
                and (counterpart := first.get(level.column or 0))
                and level.column is not None
                and counterpart.role is level.role is not LevelRole.LABEL
            ):
                sketch.change(level, name=counterpart.name, key=counterpart.key)


def add_block_levels(table: FoundTable, sketches: list[BlockSketch]) -> None:
    """Adds the levels that tell alike blocks apart: their sheets' names, corners or titles."""
    layouts = table.layouts
    tabs = [layout.sheet.tab if is_a_name(layout.sheet.tab) else "" for layout in layouts]
    corners = [" ".join(layout.header.corner) for layout in layouts]
    titles = [layout.caption.title.removeprefix(table.title).strip(" .,:;–-") for layout in layouts]
    if len({layout.caption.unit for layout in layouts}) > 1 and len(table.sheets) == 1:
        titles = [
            title or layout.caption.unit for title, layout in zip(titles, layouts, strict=True)
        ]
    dates = ["".join(periods_in(reversed(layout.caption.lines))[:1]) for layout in layouts]
    lacks_years = not any(
        is_period(text) for level in sketches[0].having(LevelRole.PERIOD) for text in level.samples
    )
    identities: list[tuple[str, ...]] = [()] * len(layouts)
    candidates = [(SHEET, tabs), (CORNER, corners), (TITLE, titles)]
    if lacks_years and all(dates) and not all(map(parts_in, tabs)):
        candidates.insert(0, (whole_periods.PERIOD_IN_THE_TITLE, dates))
    for key, texts in candidates:
        refined = [
            (*identity, title_key(text)) for identity, text in zip(identities, texts, strict=True)
        ]
        is_needed = len(set(refined)) > len(set(identities))
        is_needed = is_needed or (key == SHEET and all(tabs) and table.sheet_count > 1)
        identities = refined
        role = LevelRole.BREAKDOWN if is_needed else LevelRole.IGNORE
        if (
            is_needed
            and all(map(parts_in, texts))
            and (lacks_years or not any(map(is_period, texts)))
        ):
            role = LevelRole.PERIOD
        elif (
            is_needed
            and key == TITLE
            and len({(n.caption.unit, says_change(n.caption.title)) for n in layouts}) > 1
        ):
            role = LevelRole.MEASURE
        elif (
            key == TITLE
            and len(set(texts)) > 1
            and not is_needed
            and not all(map(is_place, tabs[-1:]))
        ):
            role = LevelRole.NOTE
        if role is not LevelRole.IGNORE or (key == SHEET and all(tabs)):
            for sketch, text in zip(sketches, texts, strict=True):
                level = constant_level(key, role, text, "SHEET" if key == SHEET else "TABLE")
                sketch.add(replace(level, samples=samples_of(texts)))
        if key == CORNER and len(set(texts)) > 1:
            _rename_first_column(sketches)


def _rename_first_column(sketches: list[BlockSketch]) -> None:
    """Renames the first column of labels, whose corner names the block and not the labels."""
    for sketch in sketches:
        columns = [
            level
            for level in sketch.having(LevelRole.BREAKDOWN, LevelRole.AREA)
            if level.column is not None
        ]
        if columns and not split_role(sketch.choices.roles.get(columns[0].key, ""))[1]:
            is_of_places = (
                columns[0].role is LevelRole.AREA
                and share_of_places(list(columns[0].samples)) > 0.5
            )
            sketch.change(
                columns[0],
                name="ITEM",
                role=LevelRole.AREA if is_of_places else LevelRole.BREAKDOWN,
            )


def agree_on_the_area(sketches: list[BlockSketch], is_given: bool) -> None:
    """Finds the area in the first block, and gives the same levels that role in the others."""
    areas.find_the_area(sketches[0], is_given)
    keys = {level.key for level in sketches[0].having(LevelRole.AREA)}
    for sketch in sketches[1:]:
        for level in [level for level in sketch.levels if level.key in keys]:
            sketch.change(level, role=LevelRole.AREA, name="")
        if areas.PLACE_IN_THE_TITLE in keys:
            areas.find_the_area(sketch, is_given)
