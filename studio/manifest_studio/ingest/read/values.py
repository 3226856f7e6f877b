"""Reads each figure's value, with what its own cell says about it."""

import re
from collections.abc import Callable
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.words import quoted
from manifest_studio.ingest.choice_values import DecimalMark, NumberMeaning, Rounding
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, CellType, Sheet, as_cell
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


class CellFault(Enum):
    """Lists the reasons why a cell has no value, where the file meant it to have one."""

    UNCALCULATED = auto()
    ERROR = auto()
    UNREADABLE = auto()


class CellAnnotations(NamedTuple):
    """Holds what a cell has besides its digits."""

    marks: tuple[str, ...] = ()
    sign: str = ""
    power: int = 0
    fault: CellFault | None = None


class ValueColumns(NamedTuple):
    """Holds the value and the annotations of each figure of a batch."""

    texts: Vector[str]
    extras: Vector[CellAnnotations]


_PLAIN = CellAnnotations()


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
        return "", CellAnnotations(fault=CellFault.UNCALCULATED)
    if cell.type is CellType.ERROR and cell.text != "#N/A":
        return "", CellAnnotations(fault=CellFault.ERROR)
    number: ParsedNumber | None
    if cell.type is CellType.NUMBER and cell.text.lower() not in plan.numbers.missing:
        number = ParsedNumber(
            (plan.choices.rounding == Rounding.SHOWN and cell.rounded) or cell.text, "", cell.sign
        )
    else:
        number = read_number(cell.text, plan.numbers)
        if not plan.is_decimal_settled and "," in cell.text and readings_of(cell.text):
            number = None
    if number is None:
        return "", CellAnnotations(fault=CellFault.UNREADABLE)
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
    unreadable: dict[str, int] = {}
    faulty = np.flatnonzero(values.extras.where(lambda extras: extras.fault))
    for count, figure in enumerate(faulty.tolist()):
        fault = values.extras.values[values.extras.positions[figure]].fault
        text = as_cell(cells.values[cells.positions[figure]]).text
        if fault is CellFault.UNREADABLE:
            unreadable.setdefault(text, int(lines[figure]))
        elif count < _MOST_CELLS_NAMED:
            cell = f"{column_letters(columns.values[columns.positions[figure]])}{lines[figure]}"
            report.remarks.append(_remark_on_fault(sheet.name, cell, fault, text))
    if len(faulty) > _MOST_CELLS_NAMED and not unreadable:
        report.remarks.append(
            trn(
                "{name}: {count:,} cell in all has such a fault.",
                "{name}: {count:,} cells in all have such a fault.",
                len(faulty),
                name=sheet.name,
            )
        )
    if unreadable:
        ask(_question_about_cells(plan, sheet, unreadable))


def _remark_on_fault(name: str, cell: str, fault: CellFault | None, text: str) -> str:
    if fault is CellFault.UNCALCULATED:
        return tr(
            "{name}: {cell} holds a formula that was never calculated, so its figure is missing.",
            name=name,
            cell=cell,
        )
    return tr(
        "{name}: {cell} holds the error {error}, so its figure is missing.",
        name=name,
        cell=cell,
        error=text,
    )


def _question_about_cells(plan: Plan, sheet: Sheet, lines: dict[str, int]) -> TableQuestion:
    """Returns the question to ask about texts that cannot be read as numbers.

    `lines` holds the first line on which each unreadable text stands.
    """
    for text, line in lines.items():
        if is_bracketed(text) and not plan.numbers.brackets:
            question = tr(
                "{place}: {text} is not a number until its brackets are explained.",
                place=sheet.place(line),
                text=quoted(text),
            )
            return TableQuestion("brackets", question)
        if (readings := readings_of(text)) and "," in text and not plan.is_decimal_settled:
            marks = list(readings)
            question = tr(
                "{place}: {text} is the first figure with a comma.",
                place=sheet.place(line),
                text=quoted(text),
            )
            return TableQuestion("decimal", question, marks[0] if len(marks) == 1 else "")
    text, line = next(iter(lines.items()))
    count = trn("There is {count:,} such text.", "There are {count:,} such texts.", len(lines))
    return TableQuestion(
        "numbers",
        sentences(
            _why_unreadable(plan, sheet.place(line), text),
            count if len(lines) > 1 else "",
            tr("Mend it, or say that it marks a missing figure."),
        ),
        "" if len(lines) > _MOST_CELLS_NAMED else NumberMeaning.MISSING,
        tuple(lines),
        {NumberMeaning.MISSING: tr("It marks a missing figure")},
    )


def _why_unreadable(plan: Plan, place: str, text: str) -> str:
    readings = readings_of(text)
    if not readings or plan.numbers.decimal in readings:
        return tr("{place}: {text} is not a number.", place=place, text=quoted(text))
    if plan.numbers.decimal == DecimalMark.POINT:
        return tr(
            "{place}: {text} has another decimal mark than the point that the table is read with.",
            place=place,
            text=quoted(text),
        )
    return tr(
        "{place}: {text} has another decimal mark than the comma that the table is read with.",
        place=place,
        text=quoted(text),
    )


def unscale(text: str, power: int) -> str:
    """Returns the number that a thousands format shows as `text`."""
    return format(Decimal(text).scaleb(power), "f") if power and text else text
