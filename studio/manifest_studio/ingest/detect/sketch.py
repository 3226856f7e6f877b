"""Holds a block while its plan is worked out, and reads its rows' headings in a level."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from manifest_studio.ingest.choices import TableChoices, TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, NumberedRow, Sheet, as_cell
from manifest_studio.ingest.detect.assigned_roles import parse_role, title_among
from manifest_studio.ingest.detect.cells import cell_at, distinct, text_at
from manifest_studio.ingest.detect.headers import Header
from manifest_studio.ingest.detect.regions import Region
from manifest_studio.ingest.detect.sample import BlockSample
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.notation.marks import likeness
from manifest_studio.ingest.plan import Caption, Level, LevelPosition, Omission
from manifest_studio.ingest.roles import IDENTIFYING, AssignedRole, LevelRole

_SAMPLES = 300


@dataclass(frozen=True, eq=False)
class BlockLayout:
    """Holds where a block's figures, header and caption stand, before any role is given."""

    region: Region
    header: Header
    sample: BlockSample
    caption: Caption

    @property
    def sheet(self) -> Sheet:
        return self.region.window.sheet


@dataclass
class BlockSketch:
    """Collects what is decided about one block of figures while its plan is worked out.

    It is the mutable forerunner of a `plan.Block`. It starts with the block's layout, what the
    file's format declares and what the officer has chosen. Each step of `plans.propose_plan` then
    adds or changes its levels, leaves out rows or columns, or asks a question.
    """

    layout: BlockLayout
    declaration: Declaration
    choices: TableChoices
    levels: list[Level] = field(default_factory=list)
    figure_columns: list[int] = field(default_factory=list)
    flag_columns: dict[int, int] = field(default_factory=dict)
    left_out_columns: dict[int, Omission] = field(default_factory=dict)
    left_out_rows: dict[int, Omission] = field(default_factory=dict)
    heading_rows: set[int] = field(default_factory=set)
    questions: list[TableQuestion] = field(default_factory=list)

    def having(self, *roles: LevelRole) -> list[Level]:
        return [level for level in self.levels if level.role in roles]

    def chosen(self, key: str) -> AssignedRole | None:
        """Returns the role that the officer has given to a level or a column, if any."""
        title = title_among(key, list(self.choices.roles))
        keys = [*self.layout.sample.titles, *(level.key for level in self.levels)]
        return parse_role(self.choices.roles[title], keys) if title else None

    def add(self, level: Level) -> Level:
        """Adds a level with its samples, and with the officer's role in place of the proposal."""
        if not level.is_derived and (meaning := self.chosen(level.key)):
            name = meaning.name or (level.name if level.role is not LevelRole.LABEL else "")
            level = replace(level, role=meaning.role, name=name)
        if not level.samples:
            headings = (*level.across.values(), *level.down.values())
            level = replace(level, samples=samples_of(cell.text for cell in headings))
        self.levels.append(level)
        return level

    def change(self, level: Level, **changes: object) -> Level:
        """Sets some fields of the level that has this one's key, and returns the result."""
        position = next(n for n, known in enumerate(self.levels) if known.key == level.key)
        self.levels[position] = replace(self.levels[position], **changes)  # type: ignore[arg-type]
        return self.levels[position]

    def ask(self, question: TableQuestion) -> str:
        """Puts a question to the officer unless it is answered, and returns the answer to go by.

        That is the officer's choice, or the question's proposal until there is one.
        """
        choice = getattr(self.choices, question.setting)
        if not isinstance(choice, str):
            choice = choice.get(question.subjects[0], "")
        if not choice:
            self.questions.append(question)
        return str(choice or question.proposal)

    def lines(self) -> list[NumberedRow]:
        """Returns the sampled rows of figures that are not left out."""
        lines = self.layout.sample.lines
        return [line for line in lines if line[0] not in self.left_out_rows]

    def row_levels(self, without: Level | None = None) -> list[Level]:
        """Returns the levels that tell one row from another."""
        skipped = without.key if without else None
        return [level for level in self.identifying() if not level.across and level.key != skipped]

    def identifying(self) -> list[Level]:
        """Returns the levels that tell figures apart. A unit does so only as a column of codes."""
        levels = self.having(*IDENTIFYING)
        return [
            level
            for level in levels
            if level.role is not LevelRole.UNIT or level.place is LevelPosition.COLUMN
        ]

    def has_repeats(self, levels: Sequence[Level]) -> bool:
        """Tells whether two rows of figures have the same headings in all of these levels."""
        lines = self.lines()
        return len(set(keys_of(levels, lines))) < len(lines)


def samples_of(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(distinct(texts)[:_SAMPLES])


def cells_down(level: Level, lines: Sequence[NumberedRow]) -> list[Cell]:
    """Returns the heading that each of the rows has in a level."""
    if level.down or level.column is None:
        starts, headings = list(level.down), [Cell(""), *level.down.values()]
        return [headings[bisect_right(starts, number)] for number, _ in lines]
    return [as_cell(cell_at(row, level.column)) for _, row in lines]


def texts_down(level: Level, lines: Sequence[NumberedRow]) -> list[str]:
    if level.down or level.column is None:
        return [cell.text for cell in cells_down(level, lines)]
    return [text_at(row, level.column) for _, row in lines]


def keys_of(levels: Sequence[Level], lines: Sequence[NumberedRow]) -> list[tuple[str, ...]]:
    """Returns each row's headings in these levels, as `likeness` has them."""
    columns = [list(map(likeness, texts_down(level, lines))) for level in levels]
    return list(zip(*columns, strict=True)) if columns else [()] * len(lines)


def changes_only(headings: Iterable[tuple[int, Cell]]) -> dict[int, Cell]:
    """Keeps only the rows at which the heading changes, as `Level.down` holds them."""
    down: dict[int, Cell] = {}
    last = None
    for number, heading in headings:
        if heading != last:
            down[number] = last = heading
    return down


def constant_level(key: str, role: LevelRole, text: str, name: str = "") -> Level:
    """Returns a level with one heading for the whole block."""
    return Level(key, LevelPosition.BLOCK, role, name, down={0: Cell(text)})
