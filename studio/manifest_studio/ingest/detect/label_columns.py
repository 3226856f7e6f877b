"""Settles which columns of a block hold figures, and makes a level of each of the others."""

import re
from collections.abc import Mapping

from manifest_server.sources.tables.files import ATTRIBUTE
from manifest_studio.ingest.choice_values import RowUse
from manifest_studio.ingest.detect.assigned_roles import parse_role
from manifest_studio.ingest.detect.cells import first_label
from manifest_studio.ingest.detect.columns import proposed_roles
from manifest_studio.ingest.detect.sketch import BlockSketch, samples_of
from manifest_studio.ingest.notation.titles import identifier
from manifest_studio.ingest.plan import Level, LevelPosition, Omission
from manifest_studio.ingest.roles import AssignedRole, LevelRole


def add_columns(
    sketch: BlockSketch, like_the_first: Mapping[int, AssignedRole]
) -> dict[int, AssignedRole]:
    """Enters each column in the sketch as figures, flags or a level, and returns their roles.

    `like_the_first` holds the label columns' roles in the table's first block.
    """
    sample, hidden = sketch.layout.sample, sketch.layout.region.window.hidden_columns
    settled = {**_roles_by_position(sketch), **like_the_first, **_declared_roles(sketch)}
    chosen = {n: role for n, title in enumerate(sample.titles) if (role := sketch.chosen(title))}
    meanings = proposed_roles(sample, sketch.declaration, settled, chosen) | chosen
    if not _figures_in(meanings):
        meanings = proposed_roles(sample, sketch.declaration, settled | chosen)
    for column, meaning in meanings.items():
        if column in hidden or meaning.role is LevelRole.IGNORE:
            if sample.distinct[column]:
                reason = Omission.BY_CHOICE if column in chosen else Omission.UNUSED
                sketch.left_out_columns[column] = Omission.HIDDEN if column in hidden else reason
        elif meaning.role is LevelRole.VALUE:
            sketch.figure_columns.append(column)
        elif meaning.role is LevelRole.FLAGS:
            sketch.flag_columns[column - 1] = column
        else:
            sketch.levels.append(_level(sketch, column, meaning))
    for number, row in sketch.layout.region.lines() if sketch.choices.rows else ():
        if sketch.choices.rows.get(first_label(row)) == RowUse.LEFT_OUT:
            sketch.left_out_rows[number] = Omission.BY_CHOICE
    return meanings


def _declared_roles(sketch: BlockSketch) -> dict[int, AssignedRole]:
    sample, declaration = sketch.layout.sample, sketch.declaration
    meanings = {}
    for column, title in enumerate(sample.titles):
        if title == declaration.series_column:
            count = max(len(sample.distinct[column]), len(declaration.metadata.series))
            is_replaced = sketch.choices.series and count == 1
            meanings[column] = AssignedRole(LevelRole.IGNORE if is_replaced else LevelRole.SERIES)
        elif title in declaration.roles:
            meanings[column] = parse_role(declaration.roles[title].spelling, sample.titles)
    return meanings


def _figures_in(meanings: Mapping[int, AssignedRole]) -> list[int]:
    return [column for column, meaning in meanings.items() if meaning.role is LevelRole.VALUE]


def _roles_by_position(sketch: BlockSketch) -> dict[int, AssignedRole]:
    """Returns the roles that follow from where the columns stand.

    Under several header rows a title says little, and where a column stands says more.
    """
    header, sample, region = sketch.layout.header, sketch.layout.sample, sketch.layout.region
    window, marked = region.window, region.figure_columns
    outside = (
        n for n in range(header.width) if n in window.hidden_columns or n not in window.columns
    )
    settled = dict.fromkeys(outside, AssignedRole(LevelRole.IGNORE))
    if len(header.main_rows) == 1 and not marked and not header.main_rows[0].holds_identifiers:
        return settled
    for column in range(header.first_figures, header.width):
        is_headed = any(column in row.headings for row in header.rows)
        if column in settled or not (sample.distinct[column] or is_headed):
            continue
        if marked and column not in marked:
            settled[column] = AssignedRole(LevelRole.IGNORE)
        elif (
            column in header.numeric or sample.holds_figures(column) or not sample.distinct[column]
        ):
            settled[column] = AssignedRole(LevelRole.VALUE)
        elif (
            settled.get(column - 1) == AssignedRole(LevelRole.VALUE)
            and max(map(len, sample.judged(column))) < 5
        ):
            settled[column] = AssignedRole(LevelRole.FLAGS)
    return settled


def _level(sketch: BlockSketch, column: int, meaning: AssignedRole) -> Level:
    sample = sketch.layout.sample
    title = re.sub(f"(?i)^{ATTRIBUTE}", "", sample.written_titles[column])
    default_name = identifier(title) or f"COLUMN_{column + 1}"
    is_named = meaning.role in (LevelRole.BREAKDOWN, LevelRole.NOTE)
    name = meaning.name or (default_name if is_named else "")
    samples = samples_of(sample.judged(column))
    return Level(
        sample.titles[column], LevelPosition.COLUMN, meaning.role, name, column, samples=samples
    )
