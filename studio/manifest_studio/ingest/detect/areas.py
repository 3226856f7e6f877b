"""Finds which level is the area, so that a place's figures never pass for the country's."""

import re

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.detect.captions import region_in
from manifest_studio.ingest.detect.cells import mostly
from manifest_studio.ingest.detect.sketch import BlockSketch, constant_level, texts_down
from manifest_studio.ingest.notation.places import (
    announces_places,
    is_a_whole_country,
    names_a_kind_of_place,
    share_of_places,
)
from manifest_studio.ingest.notation.titles import role_by_title
from manifest_studio.ingest.notation.totals import is_total
from manifest_studio.ingest.plan import Level, LevelPosition
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

PLACE_IN_THE_TITLE = shown_as("Place in the title", tr("Place in the title"))

_CLEARLY = 0.7
_PERHAPS = 0.3
_MOST_WORDS_IN_A_TITLE = 3


def find_the_area(sketch: BlockSketch, is_given: bool) -> None:
    """Gives the area's role to the likeliest level, unless the officer has given the area."""
    if is_given or sketch.declaration.has_map_codes:
        return
    if not sketch.having(LevelRole.AREA):
        _pick_the_likeliest(sketch)
    areas = sketch.having(LevelRole.AREA)
    if (
        len(areas) == 1
        and areas[0].column is not None
        and "" in sketch.layout.sample.texts[areas[0].column]
    ):
        # A row may name a country in one column, or else a region in another.
        lines = sketch.lines()
        blank = [
            line for line, text in zip(lines, texts_down(areas[0], lines), strict=True) if not text
        ]
        for level in [
            level for level in sketch.having(LevelRole.BREAKDOWN) if _may_be_the_area(sketch, level)
        ]:
            if (
                level.column is not None
                and any(texts_down(level, blank))
                and _likelihood(sketch, level) >= _PERHAPS
            ):
                _make_the_area(sketch, level)


def _pick_the_likeliest(sketch: BlockSketch) -> None:
    candidates = [level for level in sketch.levels if _may_be_the_area(sketch, level)]
    likeliest = max(candidates, key=lambda level: _likelihood(sketch, level), default=None)
    if likeliest and _likelihood(sketch, likeliest) >= _PERHAPS:
        _make_the_area(sketch, likeliest)
    elif place := region_in(sketch.layout.caption.lines):
        level = sketch.add(constant_level(PLACE_IN_THE_TITLE, LevelRole.AREA, place))
        if not sketch.chosen(level.key):
            options = {
                LevelRole.AREA.value: tr("They are for {place}", place=place),
                LevelRole.IGNORE.value: tr("They are the whole country's"),
            }
            text = tr("The title names {place}, and no column is the area.", place=quoted(place))
            sketch.questions.append(
                TableQuestion("roles", text, LevelRole.AREA.value, (level.key,), options)
            )


def _may_be_the_area(sketch: BlockSketch, level: Level) -> bool:
    """Tells whether nothing rules a level out as the area."""
    roles = (
        (LevelRole.BREAKDOWN, LevelRole.NOTE, LevelRole.SERIES)
        if level.place is not LevelPosition.COLUMN
        else (LevelRole.BREAKDOWN,)
    )
    is_known = (
        level.place is LevelPosition.COLUMN and role_by_title(level.key) is LevelRole.BREAKDOWN
    )
    is_chosen = sketch.chosen(level.key) or (level.across and sketch.choices.across)
    is_outer = level.place is LevelPosition.INDENT or (
        level.role is LevelRole.NOTE and level.across
    )
    is_partial = not all(cell.text for cell in level.across.values())
    return level.role in roles and not (is_known or is_chosen or is_outer or is_partial)


def _names(sketch: BlockSketch, level: Level) -> list[str]:
    """Returns a level's headings, or their labels if they are codes that have some."""
    labels = [label for label in sketch.having(LevelRole.LABEL) if label.name == level.key]
    return list((labels[0] if labels and level.place is LevelPosition.COLUMN else level).samples)


def _is_titled_as_places(sketch: BlockSketch, level: Level) -> bool:
    """Tells whether a column has a short title that names a kind of place, such as "Region"."""
    labels = [label.key for label in sketch.having(LevelRole.LABEL) if label.name == level.key]
    titles = [level.key, *labels] if level.place is LevelPosition.COLUMN else []
    return any(
        names_a_kind_of_place(title)
        and len(re.findall(r"[^\W\d]+", title.partition("(")[0])) <= _MOST_WORDS_IN_A_TITLE
        for title in titles
    )


def _likelihood(sketch: BlockSketch, level: Level) -> float:
    """Scores how likely a level is to be the area, for comparison with `_PERHAPS`."""
    names = _names(sketch, level)
    if len(names) == 1 and (is_a_whole_country(names[0]) or is_total(names[0])):
        return 0
    share = share_of_places(names)
    is_untitled = level.place is not LevelPosition.COLUMN or level.name.startswith("COLUMN_")
    are_short = mostly(len(name.split()) < 3 and not re.search(r"\d", name) for name in names)
    is_announced = (
        is_untitled and are_short and any(map(announces_places, sketch.layout.caption.lines))
    )
    if _is_titled_as_places(sketch, level):
        return _PERHAPS + share
    if (
        level.place is LevelPosition.COLUMN
        and names_a_kind_of_place(level.key)
        and share > _PERHAPS / 3
    ):
        return _PERHAPS
    # One name among a few may be chance, as there are five thousand of them.
    is_chance = share * len(names) < 2 and share < 1
    by_names = 0 if is_chance else share * _CLEARLY
    return max(by_names, _PERHAPS) if is_announced and len(names) > 3 else by_names


def _make_the_area(sketch: BlockSketch, level: Level) -> None:
    """Makes a level the area, and asks the officer unless its title and its names both show it."""
    is_clear = (
        _is_titled_as_places(sketch, level) and share_of_places(_names(sketch, level)) >= _CLEARLY
    )
    if not is_clear:
        otherwise = tr("Not places: they are the whole country's figures")
        sketch.questions.append(
            TableQuestion(
                "roles",
                tr(
                    "{column} has {examples}, which may be the areas that the figures are for.",
                    column=quoted(level.key),
                    examples=listed(map(quoted, _names(sketch, level)[:3])),
                ),
                LevelRole.AREA.value,
                (level.key,),
                {LevelRole.AREA.value: tr("They are the areas"), level.written_role: otherwise},
            )
        )
    sketch.change(level, role=LevelRole.AREA, name="")
    for rival in sketch.having(LevelRole.SERIES) if level.across else ():
        if not all(cell.text for cell in rival.across.values()):
            # It no longer names every column's series.
            sketch.change(rival, role=LevelRole.BREAKDOWN)
    sample = sketch.layout.sample
    for rival in sketch.having(LevelRole.BREAKDOWN) if level.column is not None else ():
        # A place's code, or the region that it lies in, is no breakdown of it.
        is_implied = rival.column is not None and sample.follows_from(
            rival.column, level.column or 0
        )
        if (
            is_implied
            and sample.holds_codes(rival.column or 0)
            and not (level.down or sketch.chosen(rival.key) or role_by_title(rival.key))
        ):
            sketch.change(rival, role=LevelRole.NOTE)
