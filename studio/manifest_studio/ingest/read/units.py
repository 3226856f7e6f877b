"""Reads each figure's unit, from its cell, row, column or section, or else from the title."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from manifest_studio.ingest.notation import units
from manifest_studio.ingest.plan import Block, Level, LevelPosition, Plan
from manifest_studio.ingest.read.batches import FigureBatch
from manifest_studio.ingest.read.values import CellAnnotations
from manifest_studio.ingest.read.vectors import Vector
from manifest_studio.ingest.roles import LevelRole

_NAMING = (
    LevelRole.SERIES,
    LevelRole.MEASURE,
    LevelRole.BREAKDOWN,
    LevelRole.LABEL,
    LevelRole.TITLE,
    LevelRole.UNIT,
    LevelRole.NOTE,
)


class _StatedUnit(NamedTuple):
    unit: str = ""
    is_vague: bool = False
    """Tells whether it is a bare word such as "Number", to which the title's scale applies.
    """
    is_relative: bool = False
    """Tells whether the heading names a rate or a change, to which no outer scale applies."""
    is_a_change: bool = False


def units_of(
    plan: Plan, batch: FigureBatch, extras: Vector[CellAnnotations], supplied: Mapping[str, str]
) -> Vector[str]:
    """Returns each figure's unit, which is empty where nothing states one."""
    block = batch.block
    levels = [] if plan.declaration.format else _nearest_first(block)
    stated = [batch.texts(level).map(partial(_stated_unit, plan, level)) for level in levels]
    signs = extras.map(lambda annotations: annotations.sign)
    return batch.combine(partial(_unit, _of_the_table(plan, block, supplied)), signs, *stated)


def _of_the_table(plan: Plan, block: Block, supplied: Mapping[str, str]) -> str:
    chosen = (
        plan.choices.unit
        or block.caption.fields.get("measurement_unit")
        or supplied.get("measurement_unit")
    )
    # With a multiplier, the title's scale would be applied twice.
    has_multiplier = "UNIT_MULT" in supplied or block.having(LevelRole.MULTIPLIER, LevelRole.FACTOR)
    return chosen or (
        "" if has_multiplier and units.has_scale(block.caption.unit) else block.caption.unit
    )


def _nearest_first(block: Block) -> list[Level]:
    areas = {level.key for level in block.having(LevelRole.AREA, LevelRole.STATUS)}
    levels = [
        level
        for level in block.having(*_NAMING)
        if not (level.role is LevelRole.NOTE and level.place is LevelPosition.COLUMN)
        and level.name not in areas
    ]
    places = list(LevelPosition)
    return sorted(
        levels,
        key=lambda n: (
            places.index(n.place),
            -(n.column or 0),
            -max(n.rows[:1] if n.across else (), default=0),
        ),
    )


def _stated_unit(plan: Plan, level: Level, text: str) -> _StatedUnit:
    if chosen := plan.choices.units.get(text):
        return _StatedUnit(chosen)
    if level.role is LevelRole.UNIT:
        return _StatedUnit(units.unit_in(text) if units.is_unit(text) else text)
    unit = units.unit_in(text)
    is_bare = unit == text and not (units.has_scale(unit) or units.is_percent(unit))
    if is_bare and not level.across and not all(map(units.is_unit, level.samples)):
        unit = ""  # "Persons" among "Males" and "Females"
    # A word in the title that all figures share, or in a sheet's name, sets none of them apart.
    is_own = len(level.samples) > 1 and level.place is not LevelPosition.BLOCK
    return _StatedUnit(unit, is_bare, is_own and units.says_relative(text), units.says_change(text))


def _unit(of_the_table: str, sign: str, *stated: _StatedUnit) -> str:
    """Picks a figure's unit from what its headings state, which come nearest first."""
    # A column of changes in % crosses rows that each have a unit of their own.
    changes = [
        statement
        for statement in stated
        if statement.is_a_change and units.is_percent(statement.unit)
    ]
    unit, is_relative = "", False
    for statement in (*changes, *stated, _StatedUnit(of_the_table)):
        is_borrowed = is_relative and (
            units.has_scale(statement.unit)
            or (units.is_an_index_base(statement.unit) and any(s.is_a_change for s in stated))
        )
        if statement.unit and not is_borrowed:
            if not statement.is_vague:
                is_finer = (
                    not unit
                    or units.has_scale(statement.unit)
                    or units.is_an_index_base(statement.unit)
                )
                unit = statement.unit if is_finer else unit
                break
            unit = unit or statement.unit
        is_relative = is_relative or statement.is_relative
    if sign == "%" and not units.is_percent(unit):
        return sign
    return unit or sign
