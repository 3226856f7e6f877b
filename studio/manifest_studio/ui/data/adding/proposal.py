"""Keeps the plan for a set of files, so that a redraw does not plan again."""

import tempfile
from functools import cached_property
from pathlib import Path

from manifest_studio.catalog.edits.tables import LoadPreview
from manifest_studio.ingest.choices import LoadRequest, TableQuestion
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.load import Load, Progress
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.sheet_view.missing_metadata import (
    MissingMetadata,
    find_missing_metadata,
)
from manifest_studio.ingest.sheet_view.parts import SheetMap
from manifest_studio.ingest.sheet_view.summary import (
    ChartLine,
    TableSummary,
    chart_line,
    summary_of,
)
from manifest_studio.ingest.sheet_view.window import SheetWindow, window_of


class Proposal:
    """Says how a batch of files would be read under one request, and what that would load."""

    def __init__(self, data: Path, batch: FileBatch, request: LoadRequest) -> None:
        self.data = data
        self.load = Load(data, batch, request)
        self.rehearsal: LoadPreview | None = None
        self.failure = ""
        """Why reading all of it has failed."""
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._lines: dict[str, ChartLine | None] = {}
        self._window: tuple[object, SheetWindow] | None = None

    def is_for(self, data: Path, batch: FileBatch, request: LoadRequest) -> bool:
        return batch is self.load.batch and (data, request) == (self.data, self.load.request)

    @cached_property
    def questions(self) -> list[TableQuestion]:
        return self.load.questions()

    @cached_property
    def wanted(self) -> list[PlannedTable]:
        return [table for table in self.load.tables if not table.is_left_out]

    @cached_property
    def summaries(self) -> dict[str, TableSummary]:
        """Returns a summary of each table that is not left out, by its key."""
        return {table.key: summary_of(table, self.load.batch) for table in self.wanted}

    @cached_property
    def lacking(self) -> MissingMetadata:
        return find_missing_metadata(self.load)

    @cached_property
    def has_several_files(self) -> bool:
        return len(self.load.batch.files) > 1

    @property
    def changes_the_project(self) -> bool:
        """Tells whether it has figures for series that the project has already."""
        return any(summary.is_in_project for summary in self.summaries.values())

    def chart_line(self, table: PlannedTable) -> ChartLine | None:
        if table.key not in self._lines:
            self._lines[table.key] = chart_line(table, self.load.batch)
        return self._lines[table.key]

    def window(self, sheet_map: SheetMap, top: int, left: int) -> SheetWindow:
        """Returns the cells in view. The last window is kept, since a click leaves it as it is."""
        place = sheet_map.table, sheet_map.rows, top, left
        if self._window is None or self._window[0] != place:
            self._window = place, window_of(sheet_map, top, left)
        return self._window[1]

    def rehearse(self, progress: Progress) -> None:
        """Prepares the load in a folder that goes when the proposal does."""
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        prepared = self.load.prepare(Path(self._scratch.name), progress)
        self.rehearsal = LoadPreview(self.load.request, self.data, prepared)
