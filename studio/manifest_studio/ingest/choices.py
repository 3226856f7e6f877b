"""An officer's choices say how a table is read, and questions ask for those that are needed.

Choices name labels and never row numbers, so that those of one release fit the next.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Any, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr, trc
from manifest_studio.ingest.choice_values import (
    BlankLabel,
    BracketedFigure,
    DateOrder,
    DecimalMark,
    EarlierFigures,
    Frequency,
    RepeatedLabel,
    Rounding,
)
from manifest_studio.ingest.roles import LevelRole

LEAVE_OUT = "ignore"
LOAD_IT = "load"
NEW_TABLE = "another table"


class Setting(NamedTuple):
    """Holds the wording of one of the choices that an officer can make."""

    title: str
    options: Mapping[str, str] = {}
    """Holds the label of each possible answer. It is empty if the answer is typed."""


def month_name(number: int) -> str:
    return tr("{month:%B}", month=date(2000, number, 1))


SETTINGS = {
    "series": Setting(tr("Identifier of the series, if the file has none")),
    "title": Setting(tr("Title of the table")),
    "unit": Setting(tr("Unit, where a row or column states none")),
    "period": Setting(tr("The period of every figure, if the file has none")),
    "area": Setting(tr("The area of every figure, if the file has none")),
    "decimal": Setting(
        tr("Decimal mark"),
        {
            DecimalMark.POINT.value: tr("A point, as in 1,234.5"),
            DecimalMark.COMMA.value: tr("A comma, as in 1.234,5"),
        },
    ),
    "dates": Setting(
        tr("Order in a date"),
        {
            DateOrder.DAY_FIRST.value: tr("Day first, as in 31/01/2024"),
            DateOrder.MONTH_FIRST.value: tr("Month first, as in 01/31/2024"),
            DateOrder.MONTH_YEAR.value: tr("A month and its year, as in Jan-24"),
        },
    ),
    "frequency": Setting(
        tr("A date stands for"),
        {
            Frequency.DAY: tr("That day"),
            Frequency.WEEK: tr("Its week"),
            Frequency.MONTH: tr("Its month"),
            Frequency.QUARTER: tr("Its quarter"),
            Frequency.YEAR: tr("Its year"),
        },
    ),
    "year_start": Setting(
        tr("A year such as 2023/24 starts in"),
        {str(month): month_name(month) for month in (4, 7, 10, 9, 3)},
    ),
    "blanks": Setting(
        tr("A blank area or breakdown means"),
        {
            BlankLabel.TOTAL.value: tr("The total"),
            BlankLabel.ABOVE.value: tr("The same as the cell above"),
        },
    ),
    "across": Setting(
        tr("Columns of figures are different"),
        {
            LevelRole.SERIES.value: trc("several", "Series"),
            LevelRole.AREA.value: tr("Areas"),
            LevelRole.BREAKDOWN.value: tr("Categories of one series"),
        },
    ),
    "missing": Setting(tr("Other marks for a missing figure, separated by commas")),
    "brackets": Setting(
        tr("A figure in brackets"),
        {
            BracketedFigure.NEGATIVE.value: tr("Is negative"),
            BracketedFigure.FLAGGED.value: tr("Is positive, and keeps the brackets as its flag"),
        },
    ),
    "rounding": Setting(
        tr("Decimals"),
        {Rounding.STORED.value: tr("As stored"), Rounding.SHOWN.value: tr("Round as shown")},
    ),
    "repeats": Setting(
        tr("A label that comes more than once"),
        {
            RepeatedLabel.QUALIFY.value: tr("Belongs to the label before it"),
            RepeatedLabel.SAME.value: tr("Is the same thing each time"),
        },
    ),
    "earlier": Setting(
        tr("Earlier figures of these series that the file lacks"),
        {
            EarlierFigures.KEEP.value: tr("Keep them"),
            EarlierFigures.REMOVE.value: tr("Remove them"),
        },
    ),
    "use": Setting(
        tr("This table"), {LOAD_IT: tr("Load it"), LEAVE_OUT: trc("a table", "Leave it out")}
    ),
}


@dataclass(frozen=True)
class TableChoices:
    """Holds an officer's choices for one table. An empty choice is left to the studio.

    `SETTINGS` explains those that are not mappings.
    """

    roles: Mapping[str, str] = field(default_factory=dict)
    """Holds an `AssignedRole.spelling` for a level's key or a column's title."""
    rows: Mapping[str, str] = field(default_factory=dict)
    """Holds a `RowUse` for a row's first label."""
    periods: Mapping[str, str] = field(default_factory=dict)
    """Holds the period of a column that states none, or `LEAVE_OUT`, by the column's title."""
    units: Mapping[str, str] = field(default_factory=dict)
    """Holds the unit of the figures under a heading, by that heading."""
    flags: Mapping[str, str] = field(default_factory=dict)
    """Holds a `FlagVerdict` for a flag's text."""
    numbers: Mapping[str, str] = field(default_factory=dict)
    """Holds a `NumberMeaning` for a cell's text."""
    leftovers: Mapping[str, str] = field(default_factory=dict)
    """Holds `LEAVE_OUT` for numbers that the plan has no place for, by the label beside them."""
    series: str = ""
    title: str = ""
    unit: str = ""
    period: str = ""
    area: str = ""
    decimal: str = ""
    dates: str = ""
    frequency: str = ""
    year_start: str = ""
    blanks: str = ""
    across: str = ""
    missing: str = ""
    brackets: str = ""
    rounding: str = ""
    repeats: str = ""
    earlier: str = ""
    use: str = ""
    release_of: str = ""
    """Identifies the project's table that this one continues, or is `NEW_TABLE`."""

    def over(self, other: "TableChoices") -> "TableChoices":
        """Returns these choices, with the other's where these are empty."""
        merged: dict[str, Any] = {}
        for name in (setting.name for setting in fields(self)):
            chosen, fallback = getattr(self, name), getattr(other, name)
            merged[name] = (
                (chosen or fallback) if isinstance(chosen, str) else {**fallback, **chosen}
            )
        return TableChoices(**merged)

    def choosing(self, setting: str, answer: str, subjects: Iterable[str] = ()) -> "TableChoices":
        """Returns a copy with one more answer.

        Where the setting is a mapping, `subjects` are its keys.
        """
        present = getattr(self, setting)
        value: Any = answer
        if not isinstance(present, str):
            value = {**present, **dict.fromkeys(subjects, answer)}
            value = {subject: chosen for subject, chosen in value.items() if chosen}
        return replace(self, **{setting: value})


@dataclass(frozen=True)
class Extent:
    """Records where the officer says that a block's figures are.

    Rows are given by anchors, which `detect.extents` makes of their labels, so that the next
    release's figures are found even if they have moved.
    """

    below: str
    """Holds the anchor of the last row above the figures. It is empty at the top of the sheet."""
    above: str
    """Holds the anchor of the first row below the figures. It is empty at the sheet's end."""
    first_column: int
    last_column: int | None
    """Is None if the figures run to the right edge, where the next release may add columns."""


@dataclass(frozen=True)
class SheetChoices:
    """Holds the choices for a whole sheet, which apply before its tables are known."""

    extents: tuple[Extent, ...] = ()
    """With none, the studio finds the blocks."""
    reads_hidden: bool = False


@dataclass(frozen=True)
class TableQuestion:
    """Asks the officer what the sheet leaves open. The answer sets a field of `TableChoices`."""

    setting: str
    text: str
    proposal: str = ""
    """Holds the answer that the plan assumes meanwhile. It is empty if none is likely."""
    subjects: tuple[str, ...] = ()
    """Holds the keys that the answer is stored under, where the setting is a mapping."""
    own_options: Mapping[str, str] | None = None
    """Holds the label of each possible answer, where they differ from those in `SETTINGS`."""
    table: str = ""
    """Holds the key of the table that the question is about."""

    @property
    def options(self) -> Mapping[str, str]:
        """Returns the words for each answer, or none if the answer is typed."""
        if self.own_options is not None:
            return self.own_options
        return SETTINGS.get(self.setting, Setting("")).options


@dataclass(frozen=True)
class LoadRequest:
    """A request holds everything that the officer or the command line says about one load."""

    tables: Mapping[str, TableChoices] = field(default_factory=dict)
    """Holds the choices for each table, by its key."""
    common: TableChoices = field(default_factory=TableChoices)
    """Holds the choices that apply to every table, as the command's options do."""
    sheets: Mapping[str, SheetChoices] = field(default_factory=dict)
    """Holds the choices for each sheet, by its name."""
    supplied: Mapping[str, str] = field(default_factory=dict)
    """Holds the text supplied for each series field that the files lack, by the field's name."""
    addresses: Mapping[str, str] = field(default_factory=dict)
    """Holds the address that each file was fetched from, by file name. Its tables keep it."""

    def choices_for(self, table: str) -> TableChoices:
        """Returns a table's own choices, with the common ones where those are empty."""
        return self.tables.get(table, TableChoices()).over(self.common)

    def choosing(
        self, table: str, setting: str, answer: str, subjects: Iterable[str] = ()
    ) -> "LoadRequest":
        chosen = self.tables.get(table, TableChoices()).choosing(setting, answer, subjects)
        return replace(self, tables={**self.tables, table: chosen})

    def answering(self, question: TableQuestion, answer: str) -> "LoadRequest":
        return self.choosing(question.table, question.setting, answer, question.subjects)

    def accepting(self, questions: Iterable[TableQuestion]) -> "LoadRequest":
        """Takes the proposed answer to each question that has one."""
        request = self
        for question in (question for question in questions if question.proposal):
            request = request.answering(question, question.proposal)
        return request


def is_in_file(key: str, file_name: str) -> bool:
    """Tells whether a table or a sheet belongs to this file."""
    return key == file_name or key.startswith((f"{file_name},", f"{file_name}/"))


class OpenQuestions(InputError):
    """Stops a load that cannot go on until its questions are answered."""

    def __init__(self, *questions: TableQuestion) -> None:
        super().__init__(sentences(*(question.text for question in questions)))
        self.questions = questions
