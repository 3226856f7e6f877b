"""Reads each figure's value, with what its own cell says about it."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from manifest_server.common.words import quoted
from manifest_studio.ingest.choice_values import DecimalMark
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, CellType, as_cell
from manifest_studio.ingest.notation.numbers import (
    ParsedNumber,
    is_bracketed,
    read_number,
    readings_of,
)
from manifest_studio.ingest.plan import Plan
from manifest_studio.ingest.read.batches import FigureBatch
from manifest_studio.ingest.read.reading_report import ReadingReport, column_letters
from manifest_studio.ingest.read.vectors import Vector, encode

_WHOLE = re.compile(r"-?[0-9]{1,40}")
_POINTED = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]+)?")
_MOST_CELLS_NAMED = 20


class CellAnnotations(NamedTuple):
    """These are what a cell has besides its digits."""

    marks: tuple[str, ...] = ()
    sign: str = ""
    power: int = 0
    fault: str = ""
    """This says why it has no value, where the file meant it to have one."""


class ValueColumns(NamedTuple):
    """These are the value and the annotations of each figure of a batch."""

    texts: Vector[str]
    extras: Vector[CellAnnotations]


_PLAIN = CellAnnotations()
_UNREADABLE = "unreadable"


def values_of(
    plan: Plan, batch: FigureBatch, report: ReadingReport, ask: Callable[[TableQuestion], None]
) -> ValueColumns:
    cells = batch.cells()
    is_plain = (_POINTED if plan.numbers.decimal == DecimalMark.POINT else _WHOLE).fullmatch
    missing = plan.numbers.missing
    # Most cells are plain digits, and there may be millions of different ones.
    texts = [
        cell if isinstance(cell, str) and is_plain(cell) and cell not in missing else None
        for cell in cells.values
    ]
    extras = [_PLAIN] * len(texts)
    for position in [position for position, text in enumerate(texts) if text is None]:
        texts[position], extras[position] = _read(plan, as_cell(cells.values[position]))
    values = ValueColumns(
        Vector([text or "" for text in texts], cells.positions),
        encode(extras).take(cells.positions),
    )
    if any(extra.fault for extra in values.extras.values):
        _report_faults(plan, batch, cells, values, report, ask)
    return values


def _read(plan: Plan, cell: Cell) -> tuple[str, CellAnnotations]:
    if cell.type is CellType.UNCALCULATED:
        return "", CellAnnotations(fault="a formula that was never calculated")
    if cell.type is CellType.ERROR and cell.text != "#N/A":
        return "", CellAnnotations(fault=f"the error {cell.text}")
    number: ParsedNumber | None
    if cell.type is CellType.NUMBER and cell.text.lower() not in plan.numbers.missing:
        number = ParsedNumber(
            (plan.choices.rounding == "shown" and cell.rounded) or cell.text, "", cell.sign
        )
    else:
        number = read_number(cell.text, plan.numbers)
        if not plan.is_decimal_settled and "," in cell.text and readings_of(cell.text):
            number = None
    if number is None:
        return "", CellAnnotations(fault=_UNREADABLE)
    marks = tuple(filter(None, (number.flag, cell.mark)))
    return number.value, CellAnnotations(marks, number.sign, cell.power if number.value else 0)


def _report_faults(
    plan: Plan,
    batch: FigureBatch,
    cells: Vector[str | Cell],
    values: ValueColumns,
    report: ReadingReport,
    ask: Callable[[TableQuestion], None],
) -> None:
    sheet, lines, columns = batch.block.sheet, batch.lines, batch.columns
    unreadable: dict[str, str] = {}
    faulty = np.flatnonzero(values.extras.where(lambda extras: extras.fault))
    for count, figure in enumerate(faulty.tolist()):
        fault = values.extras.values[values.extras.positions[figure]].fault
        if fault == _UNREADABLE:
            text = as_cell(cells.values[cells.positions[figure]]).text
            unreadable.setdefault(text, sheet.place(int(lines[figure])))
        elif count < _MOST_CELLS_NAMED:
            cell = f"{column_letters(columns.values[columns.positions[figure]])}{lines[figure]}"
            report.remarks.append(f"{sheet.name}: {cell} holds {fault}, so its figure is missing.")
    if len(faulty) > _MOST_CELLS_NAMED and not unreadable:
        report.remarks.append(f"{sheet.name}: {len(faulty):,} cells in all have such a fault.")
    if unreadable:
        ask(_question_about_cells(plan, unreadable))


def _question_about_cells(plan: Plan, places: dict[str, str]) -> TableQuestion:
    for text, place in places.items():
        if is_bracketed(text) and not plan.numbers.brackets:
            return TableQuestion(
                "brackets",
                f"{place}: {quoted(text)} is not a number until its brackets are explained.",
            )
        if (readings := readings_of(text)) and "," in text and not plan.is_decimal_settled:
            marks = list(readings)
            return TableQuestion(
                "decimal",
                f"{place}: {quoted(text)} is the first figure with a comma.",
                marks[0] if len(marks) == 1 else "",
            )
    text, place = next(iter(places.items()))
    readings = readings_of(text)
    cause = "is not a number"
    if readings and plan.numbers.decimal not in readings:
        cause = (
            f"has another decimal mark than the {plan.numbers.decimal} that the table is read with"
        )
    more = f" There are {len(places):,} such texts." if len(places) > 1 else ""
    return TableQuestion(
        "numbers",
        f"{place}: {quoted(text)} {cause}.{more} Mend it, or say that it marks a missing figure.",
        "" if len(places) > _MOST_CELLS_NAMED else "missing",
        tuple(places),
        {"missing": "It marks a missing figure"},
    )


def unscale(text: str, power: int) -> str:
    """Returns the number that a thousands format shows as `text`."""
    return format(Decimal(text).scaleb(power), "f") if power and text else text
