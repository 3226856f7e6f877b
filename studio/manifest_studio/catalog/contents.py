"""Reads the published tables of a project, with their series, codes and calendar.

Each file is read once, so that after an edit only the file that changed is read again. What is
returned is shared between callers, who must not change it.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path

from manifest_server.common.messages import tr, trc
from manifest_server.sources.tables import cache, files
from manifest_server.sources.tables.figure_index import SeriesFigures
from manifest_server.statistics import parse_period
from manifest_studio.catalog.data_files import DataFile, DataFiles, read_records
from manifest_studio.design.draft import Draft
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ingest.store.catalog import with_usual_names
from manifest_studio.ingest.store.stored_plans import FILE_NAME as READINGS_FILE
from manifest_studio.ingest.store.stored_plans import StoredPlans
from manifest_studio.workspace import Workspace

UNGROUPED = "_series"
"""This is the table of the series that name none, such as those that release 0.1 loaded."""
DATAFLOW = "dataflow:"
"""This starts the identifier of the table that an SDMX dataflow's series form."""


@dataclass(frozen=True, eq=False)
class SeriesFile:
    """Holds the series that one file describes, with the line and the table of each."""

    file: DataFile
    records: dict[str, SeriesRecord]
    lines: dict[str, int]
    by_table: dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class PublishedTable:
    """Holds the series that an office publishes and replaces together."""

    id: str
    title: str
    series: list[str]
    _contents: "Contents" = field(repr=False)

    @cached_property
    def latest_period(self) -> str:
        """Returns the last period in which any of its series has a value, or nothing."""
        summaries = self._contents.summaries
        periods = {summaries[idno].last_period for idno in self.series if idno in summaries}
        return max(sorted(periods), key=_last_day, default="")

    @cached_property
    def awaited_releases(self) -> list[SeriesRecord]:
        """Returns the calendar's entries for what has not been loaded, the earliest first."""
        contents = self._contents
        entries = filter(contents.is_awaited, contents.calendar_by_table.get(self.id, ()))
        return sorted(entries, key=lambda entry: parse_period(entry["RELEASE"]) or ())

    @property
    def next_release(self) -> str:
        """Returns the date of the first awaited release, which may have passed, or nothing."""
        return self.awaited_releases[0]["RELEASE"] if self.awaited_releases else ""

    def describe_next_release(self) -> str:
        """Returns `next_release` as a reader writes it, if it is a day, and otherwise as it is."""
        text, days = self.next_release, parse_period(self.next_release)
        if days is None or (day := date.fromordinal(days.first_day)).isoformat() != text:
            return text
        return trc("the day of a release", "{day:%Y-%m-%d}", day=day)


@dataclass(frozen=True, eq=False)
class Contents:
    """Holds one state of a project's data. Each part is read when it is first asked for."""

    data: DataFiles

    @cached_property
    def series_files(self) -> list[SeriesFile]:
        return list(map(_series_file, self.data.of(files.SERIES)))

    @cached_property
    def series(self) -> dict[str, SeriesRecord]:
        series: dict[str, SeriesRecord] = {}
        for series_file in self.series_files:
            series.update(series_file.records)
        return series

    @cached_property
    def codes(self) -> dict[tuple[str, str], SeriesRecord]:
        """Returns the labels and other columns of each code, by its code list and itself."""
        return _codes(self.data.of(files.CODES))

    def codes_in(self, codelist: str) -> dict[str, SeriesRecord]:
        """Returns the rows of codes.csv that belong to one code list, by their codes."""
        return {code: row for (name, code), row in self.codes.items() if name == codelist}

    @property
    def calendar(self) -> list[SeriesRecord]:
        return _records(self.data.of(files.CALENDAR), files.CALENDAR)

    @property
    def thesaurus(self) -> list[SeriesRecord]:
        return _records(self.data.of(files.THESAURUS), files.THESAURUS)

    @cached_property
    def readings(self) -> StoredPlans:
        """Returns the stored plans and addresses of the tables."""
        return _readings(self.data.named(READINGS_FILE))

    @cached_property
    def observations(self) -> DataFiles:
        return self.data.only(files.OBSERVATIONS)

    @cached_property
    def summaries(self) -> dict[str, SeriesFigures]:
        """Returns the periods, codes and number of values of each series that has rows."""
        return _summaries(self.observations)

    def labels_of(self, codelist: str, code: str) -> list[str]:
        return list(labels_in(self.codes.get((codelist, code), {})).values())

    def name_of(self, codelist: str, code: str) -> str:
        """Returns a code's first label, or else the code."""
        return next(iter(self.labels_of(codelist, code)), code)

    @cached_property
    def tables(self) -> list[PublishedTable]:
        members: dict[str, list[str]] = defaultdict(list)
        for series_file in self.series_files:
            for table_id, idnos in series_file.by_table.items():
                members[table_id] += idnos
        titles = {plan.id: plan.title for plan in self.readings.readings}
        titles[UNGROUPED] = tr("Other series") if len(members) > 1 else tr("All series")
        return [
            PublishedTable(
                table_id, titles.get(table_id) or self._title_from(table_id, idnos), idnos, self
            )
            for table_id, idnos in members.items()
        ]

    def table(self, table_id: str) -> PublishedTable | None:
        return next((table for table in self.tables if table.id == table_id), None)

    def _title_from(self, table_id: str, idnos: list[str]) -> str:
        only_name = self.series[idnos[0]].get("name") if len(idnos) == 1 else None
        return only_name or table_id.removeprefix(DATAFLOW)

    @cached_property
    def calendar_by_table(self) -> dict[str, list[SeriesRecord]]:
        entries = defaultdict(list)
        for entry in self.calendar:
            if (record := self.series.get(entry.get("SERIES", ""))) is not None:
                entries[table_of(record)].append(entry)
        return entries

    def is_awaited(self, entry: SeriesRecord) -> bool:
        """Tells whether neither the series' figures nor its release date have reached the entry."""
        if (due := parse_period(entry.get("RELEASE", ""))) is None:
            return False
        record, summary = self.series[entry["SERIES"]], self.summaries.get(entry["SERIES"])
        covered = parse_period(entry.get("TIME_PERIOD", ""))
        if "dataflow" in record:  # its service gives the new figures by itself
            return due.last_day >= date.today().toordinal()
        released = parse_period(record.get("RELEASE", ""))
        if released and released.last_day >= due.first_day:
            return False
        return not (covered and summary and _last_day(summary.last_period) >= covered.last_day)


def contents_of(workspace: Workspace, draft: Draft) -> Contents:
    return contents_in(DataFiles.in_store(workspace.files, draft.files))


@lru_cache(maxsize=8)
def contents_in(data: DataFiles) -> Contents:
    return Contents(data)


def table_of(record: SeriesRecord) -> str:
    """Returns the identifier of the table that owns a series."""
    if "dataflow" in record:
        return DATAFLOW + record["dataflow"]
    return record.get(files.OWNING_TABLE, UNGROUPED)


def _last_day(period: str) -> int:
    return days.last_day if (days := parse_period(period)) else 0


@lru_cache(maxsize=4)
def _summaries(observations: DataFiles) -> dict[str, SeriesFigures]:
    if not observations.files:
        return {}
    with cache.opened_figures(observations.folder()) as figures:
        return figures.series


@lru_cache(maxsize=256)
def _series_file(file: DataFile) -> SeriesFile:
    series_file = SeriesFile(file, {}, {}, {})
    for line, record in read_records(file, files.SERIES):
        if (idno := record.pop("idno", "")) not in series_file.records:
            series_file.records[idno], series_file.lines[idno] = with_usual_names(record), line
            series_file.by_table.setdefault(table_of(record), []).append(idno)
    return series_file


@lru_cache(maxsize=8)
def _codes(data_files: tuple[DataFile, ...]) -> dict[tuple[str, str], SeriesRecord]:
    return {
        (record.pop("codelist", "").upper(), record.pop("code", "")): record
        for file in data_files
        for _, record in read_records(file, files.CODES)
    }


@lru_cache(maxsize=16)
def _records(data_files: tuple[DataFile, ...], schema: files.TidyTableSchema) -> list[SeriesRecord]:
    return [record for file in data_files for _, record in read_records(file, schema)]


@lru_cache(maxsize=8)
def _readings(data: DataFiles) -> StoredPlans:
    return StoredPlans.read(data.folder()) if data.files else StoredPlans()


def document_paths(draft: Draft) -> list[str]:
    return sorted(name.removeprefix("docs/") for name in draft.files if name.startswith("docs/"))


def data_folder(workspace: Workspace, draft: Draft) -> Path:
    """Lays a draft's files out on disk, and returns their data folder."""
    return workspace.files.folder(draft.files) / "data"
