"""A plan says where a table's figures are, and what each heading around them means."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum

from manifest_server.common.messages import tr
from manifest_studio.ingest.choices import TableChoices, TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, Sheet
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.notation.numbers import NumberStyle
from manifest_studio.ingest.notation.period_parts import PeriodStyle
from manifest_studio.ingest.roles import AssignedRole, LevelRole


class LevelPosition(StrEnum):
    """Tells where a level's headings stand, from the nearest to a figure to the furthest."""

    COLUMN = "column"
    HEADER = "header"
    INDENT = "indent"
    SECTION = "section"
    BLOCK = "block"
    """The level has one heading for the whole block: its corner, its title or its sheet's name."""


class Omission(Enum):
    """Lists the reasons for which a plan leaves out a row or a column, in a reader's words."""

    BY_CHOICE = tr("you left it out")
    HIDDEN = tr("hidden")
    UNUSED = tr("it adds nothing")
    UNTITLED = tr("it has no heading")
    REPEATS_THE_PERIOD = tr("it repeats the period")
    SUMMARY = tr("a summary of other figures")
    SEVERAL_PERIODS = tr("a change or a sum over several periods")
    ONLY_WORDS = tr("only a heading, a note or a name")
    HEADER_AGAIN = tr("the header again")


@dataclass(frozen=True)
class Level:
    """A level is one set of headings, such as a header row, of which each figure has one.

    A figure's heading is in `across` if that is filled, else in `down`, else in `column`.
    """

    key: str
    """Names the level in choices: a column's title, or one of the `stored_names`."""
    place: LevelPosition
    role: LevelRole
    name: str = ""
    """Names its breakdown, note or field. For labels it holds the key of the level of codes."""
    column: int | None = None
    rows: tuple[int, ...] = ()
    """Holds the rows in which its headings stand, unless they stand in a column."""
    across: Mapping[int, Cell] = field(default_factory=dict)
    """Holds the heading of each column of figures."""
    down: Mapping[int, Cell] = field(default_factory=dict)
    """Holds each heading by the first row that it applies to, in the order of the rows."""
    samples: tuple[str, ...] = ()
    """Holds its first distinct headings."""
    style: PeriodStyle = field(default_factory=PeriodStyle)
    is_derived: bool = False
    """Tells whether it follows from another level, and so has no role of its own to choose."""

    @property
    def written_role(self) -> str:
        """Returns its role as `TableChoices.roles` spells it."""
        is_named = self.role in (LevelRole.BREAKDOWN, LevelRole.LABEL, LevelRole.FIELD)
        return AssignedRole(self.role, self.name if is_named else "").spelling


@dataclass(frozen=True)
class Caption:
    """A caption is what the lines above and below a block say about it."""

    lines: tuple[str, ...] = ()
    title: str = ""
    unit: str = ""
    fields: SeriesRecord = field(default_factory=dict)
    """Holds the series fields that a line gives by name, as in "Release date: 2024-05-01"."""
    notes: tuple[str, ...] = ()
    footnotes: Mapping[str, str] = field(default_factory=dict)
    """Holds the text of each footnote, by the key of its mark."""


@dataclass(frozen=True)
class Block:
    """A block is a rectangle of figures with its headings. Rows count from 1 and columns from 0."""

    sheet: Sheet
    first_row: int
    last_row: int
    columns: range
    titles: Mapping[int, str]
    """Holds each column's title, which is unique."""
    figure_columns: tuple[int, ...]
    levels: tuple[Level, ...]
    caption: Caption
    flag_columns: Mapping[int, int] = field(default_factory=dict)
    """Holds the column of flags for each column of figures that has one."""
    left_out_columns: Mapping[int, Omission] = field(default_factory=dict)
    left_out_rows: Mapping[int, Omission] = field(default_factory=dict)
    strays: Mapping[str, int] = field(default_factory=dict)
    """Counts the numbers around the block that the plan has no place for, by where they stand."""
    runs_to_the_end: bool = False
    """Tells whether its rows go on to the sheet's end, so that `last_row` is only an estimate."""
    has_neighbours: bool = False
    """Tells whether another block stands to its right."""
    header_rows: tuple[int, ...] = ()
    heading_rows: frozenset[int] = frozenset()
    title_rows: tuple[int, ...] = ()
    note_rows: tuple[int, ...] = ()
    column_frequencies: Mapping[int, str] = field(default_factory=dict)
    """Holds the `Frequency` that a date stands for, by column of figures."""
    series_frequencies: Mapping[str, str] = field(default_factory=dict)
    """Holds what a date stands for by the series' heading, where the series differ in that."""

    def having(self, *roles: LevelRole) -> list[Level]:
        return [level for level in self.levels if level.role in roles]

    def labels_of(self, coded: Level) -> list[Level]:
        """Returns the levels that hold the labels for a level's codes."""
        return [level for level in self.having(LevelRole.LABEL) if level.name == coded.key]


@dataclass(frozen=True)
class Plan:
    """A plan says how one table is read. Alike blocks, on one sheet or several, are one table."""

    key: str
    """Names the table in messages and requests."""
    blocks: tuple[Block, ...]
    declaration: Declaration
    choices: TableChoices
    """Holds the choices that were made, and the proposal for each open question."""
    questions: tuple[TableQuestion, ...] = ()
    numbers: NumberStyle = field(default_factory=NumberStyle)
    is_decimal_settled: bool = True
    """Is false if no sampled cell has a point or a comma, so that a later 1,234 is asked about."""
    title: str = ""
    series: str = ""
    """Identifies the table's series, where no level names one."""
    prefix: str = ""
    """Goes before identifiers that are made of headings which another table has too."""

    @property
    def levels(self) -> list[Level]:
        """Returns the levels of all its blocks, once each."""
        levels: dict[str, Level] = {}
        for block in self.blocks:
            for level in block.levels:
                levels.setdefault(level.key, level)
        return list(levels.values())

    def having(self, *roles: LevelRole) -> list[Level]:
        return [level for level in self.levels if level.role in roles]
