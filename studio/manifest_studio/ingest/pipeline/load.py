"""Takes one load from opened files to the tables that would replace the project's.

Nothing of the project is written here, so a load that fails has changed nothing.
"""

import re
from collections.abc import Callable
from contextlib import closing
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.words import fold, listed
from manifest_server.sources.tables import files
from manifest_studio.ingest.choice_values import Frequency
from manifest_studio.ingest.choices import (
    NEW_TABLE,
    LoadRequest,
    OpenQuestions,
    SheetChoices,
    TableQuestion,
    is_in_file,
)
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.notation.periods import frequency_of
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.planned_tables import (
    PlannedTable,
    Planner,
    sheet_signature,
    spellings_in,
)
from manifest_studio.ingest.pipeline.project_merge import ProjectMerge, SeparateTables
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ingest.pipeline.table_questions import describe_conflict, questions_about_table
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.store import stored_plans
from manifest_studio.ingest.store.catalog import Catalog, DataChanges
from manifest_studio.ingest.store.staging import ConflictingFigures, Staging
from manifest_studio.ingest.store.stored_plans import StoredPlans, name_signature

Progress = Callable[[str, int], Callable[[int], None]]
"""Takes a stage's name and its number of rows. Returns a function to call as rows are done."""

_USUAL_ENCODINGS = re.compile("|utf.*|cp1252|ascii")


def no_progress(stage: str, rows: int) -> Callable[[int], None]:
    return lambda more: None


class PreparedLoad(NamedTuple):
    """Holds a load that is ready to be written: its changes to data/, and its report."""

    changes: DataChanges
    report: LoadReport
    rows: int


class Load:
    """Plans the tables of some opened files, lists their questions, and prepares the changes."""

    def __init__(self, data: Path, batch: FileBatch, request: LoadRequest) -> None:
        self.batch = batch
        self.request = request
        self.catalog = Catalog.read(data)
        self.stored = StoredPlans.read(data)
        self._data = data
        self._planner = Planner(batch, request, self.catalog, self.stored)

    @cached_property
    def tables(self) -> list[PlannedTable]:
        """Returns every table of the files, with those that are left out."""
        return self._planner.tables()

    @property
    def other_sheets(self) -> list[Sheet]:
        """Returns the sheets in which no table was found."""
        used = {sheet for table in self.tables for sheet in table.found.sheets}
        return [
            sheet
            for sheet in self.batch.sheets
            if sheet not in used and self.batch.is_wanted(sheet)
        ]

    def sheet_choices(self, sheet: Sheet) -> SheetChoices:
        return self._planner.sheet_choices(sheet)

    def questions(self) -> list[TableQuestion]:
        """Returns the questions that the start of each table raises. `prepare` may find more."""
        questions = []
        for table in (table for table in self.tables if not table.is_left_out):
            survey = table.survey
            reader = survey.reader if survey and not survey.problem else None
            questions += questions_about_table(
                table, len(self.tables) > 1, reader, survey.problem if survey else ""
            )
        return questions

    def prepare(self, scratch: Path, progress: Progress = no_progress) -> PreparedLoad:
        """Reads and merges the tables. Raises `OpenQuestions` while anything has to be answered."""
        try:
            with closing(Staging(scratch)) as staging:
                return self._prepare(staging, scratch, progress)
        except SeparateTables as separate:
            request = self.request
            for key in separate.keys:
                request = request.choosing(key, "release_of", NEW_TABLE)
            return Load(self._data, self.batch, request).prepare(scratch, progress)

    def _prepare(self, staging: Staging, scratch: Path, progress: Progress) -> PreparedLoad:
        readers = self._read(staging, progress)
        self._require_something(readers)
        idnos = {idno for reader in readers.values() for idno in reader.key_reader.stated.series}
        if live := [idno for idno in idnos if "dataflow" in self.catalog.series.get(idno, {})]:
            raise InputError(
                tr(
                    "The figures of {series} come from an SDMX service already.",
                    series=listed(sorted(live)),
                )
            )
        absorbed = self._files_with(idnos & self.catalog.series.keys())
        for name in absorbed:
            staging.add_earlier(self._data / name)
        # A fresh catalog, so that a load that ends in a question can be prepared again.
        merge = ProjectMerge(
            self.batch,
            readers,
            self.request.supplied,
            Catalog.read(self._data),
            StoredPlans.read(self._data),
        )
        file = scratch / "observations.csv"
        try:
            report = merge.run(staging, file, progress(tr("Sorting"), staging.count()))
        except ConflictingFigures as conflict:
            raise self._explained(conflict, list(readers)) from None
        report.remarks += self._passed_over()
        self._remember(merge.stored)
        changes: DataChanges = dict.fromkeys(absorbed)
        if readers:
            changes[absorbed[0] if absorbed else self._new_file_name(next(iter(readers)))] = file
        changes |= merge.catalog.changes() | {stored_plans.FILE_NAME: merge.stored.as_file()}
        return PreparedLoad(changes, report, report.tally.rows)

    def _read(self, staging: Staging, progress: Progress) -> dict[PlannedTable, TableReader]:
        wanted, is_one_of_many = (
            [table for table in self.tables if not table.is_left_out],
            len(self.tables) > 1,
        )
        if any(table.plan is None or table.plan.questions for table in wanted):
            if not is_one_of_many and (problem := wanted[0].problem):
                raise InputError(problem)
            raise OpenQuestions(*self.questions())
        plans = {table: table.plan for table in wanted if table.plan}
        tell = progress(
            tr("Reading"),
            sum(b.last_row - b.first_row + 1 for p in plans.values() for b in p.blocks),
        )
        spellings, readers = spellings_in(self.catalog), {}
        questions: list[TableQuestion] = []
        for origin, (table, plan) in enumerate(plans.items(), start=1):
            reader = readers[table] = TableReader(plan, spellings, self.request.supplied)
            try:
                for chunk in reader.chunks(tell):
                    staging.add(chunk, origin)
            except InputError as error:
                if not is_one_of_many:
                    raise
                questions += questions_about_table(table, is_one_of_many, None, str(error))
            else:
                staging.delete(reader.deletions, origin)
                questions += questions_about_table(table, is_one_of_many, reader)
        if questions:
            raise OpenQuestions(*questions)
        return readers

    def _require_something(self, readers: dict[PlannedTable, TableReader]) -> None:
        if not (readers or self.batch.descriptions or self.batch.indicator_files):
            if len(self.batch.sheets) == 1 and not self.tables:
                name = self.batch.sheets[0].name
                raise InputError(
                    tr("{name} has no table: it needs a header and rows, in columns.", name=name)
                )
            raise InputError(sentences(tr("No table was found."), *self._passed_over()))
        if readers and not any(reader.key_reader.stated.series for reader in readers.values()):
            lines = (line for reader in readers.values() for line in reader.report.sentences())
            raise InputError(sentences(tr("The files have no figures."), *lines))
        frequency = self.request.common.frequency
        periods = (period for reader in readers.values() for period in reader.periods)
        if (
            frequency
            and readers
            and not any(
                frequency_of(period) == frequency or (frequency == Frequency.YEAR and "/" in period)
                for period in periods
            )
        ):
            raise InputError(
                f"The frequency is given as {frequency}, but no period stands for a {frequency}."
            )

    def _explained(self, conflict: ConflictingFigures, tables: list[PlannedTable]) -> InputError:
        earlier, table = tables[conflict.first.origin - 1], tables[conflict.second.origin - 1]
        text = describe_conflict(conflict, earlier, table)
        if len(self.tables) == 1:
            return InputError(text)
        return OpenQuestions(*questions_about_table(table, True, None, text))

    def _passed_over(self) -> list[str]:
        return [
            *(
                tr("{name} was left out.", name=table.key)
                for table in self.tables
                if table.is_left_out
            ),
            *(
                tr("{name} has no table of figures.", name=sheet.name)
                for sheet in self.other_sheets
            ),
            *self.batch.passed_over,
        ]

    def _remember(self, kept: StoredPlans) -> None:
        for table in self.tables:
            if table.is_left_out and not table.is_known:
                kept.remember(table.to_stored_plan(), None)
        loaded = [table for table in self.tables if not table.is_left_out]
        for table, (name, address) in product(loaded, self.request.addresses.items()):
            if is_in_file(table.found.sheets[0].name, name):
                kept.addresses[kept.id_of(table.signature)] = address
        for sheet in self.batch.sheets:
            if sheet.name in self.request.sheets:
                kept.sheets[sheet_signature(sheet)] = self.request.sheets[sheet.name]
            if not _USUAL_ENCODINGS.fullmatch(sheet.encoding):
                kept.encodings[name_signature(sheet.stem)] = sheet.encoding

    def _files_with(self, idnos: set[str]) -> list[str]:
        """Returns the project's files of observations that have any of these series."""
        return [
            table.name
            for table in (files.tables_of(self._data, files.OBSERVATIONS) if idnos else ())
            if any(not idnos.isdisjoint(batch.column("SERIES")) for batch in table.batches())
        ]

    def _new_file_name(self, table: PlannedTable) -> str:
        taken = {entry.name.lower() for entry in files.table_files(self._data)}
        stem = table.found.sheets[0].stem
        slug = "-".join(re.findall("[a-z0-9]+", fold(stem)))[:40].strip("-") or "more"
        endings = ["", f"-{slug}", *(f"-{slug}-{n}" for n in range(2, len(taken) + 2))]
        return next(name for end in endings if (name := f"observations{end}.csv") not in taken)
