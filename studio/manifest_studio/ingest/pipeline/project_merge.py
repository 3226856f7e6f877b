"""Merges the tables that have been read with what the project already has."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from manifest_server.common.messages import sentences, tr
from manifest_server.common.words import listed
from manifest_studio.ingest.choice_values import EarlierFigures
from manifest_studio.ingest.choices import OpenQuestions, TableQuestion
from manifest_studio.ingest.formats import open_sdg
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.notation.units import has_scale
from manifest_studio.ingest.pipeline import continuity, series_records
from manifest_studio.ingest.pipeline.continuity import Overlap
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ingest.read.reading_report import ReadingReport
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.roles import AssignedRole, LevelRole
from manifest_studio.ingest.store import descriptions
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.change_counts import ChangeCounts, MergeOutcome
from manifest_studio.ingest.store.far_revisions import note_far_revisions
from manifest_studio.ingest.store.staging import Staging
from manifest_studio.ingest.store.stored_plans import StoredPlan, StoredPlans

_SCALE = ("measurement_unit", "UNIT_MULT")


class SeparateTables(Exception):
    """Signals that tables only share headings with the project's.

    They must be read again under their own identifiers.
    """

    def __init__(self, keys: list[str]) -> None:
        self.keys = keys


class ProjectMerge:
    """Enters a load's series and codes in the catalog, and writes its merged observations."""

    def __init__(
        self,
        batch: FileBatch,
        readers: Mapping[PlannedTable, TableReader],
        supplied: Mapping[str, str],
        catalog: Catalog,
        stored: StoredPlans,
    ) -> None:
        self.catalog = catalog
        self.stored = stored
        self._batch = batch
        self._readers = readers
        self._supplied = dict(supplied)
        self._table_of = {
            idno: t for t, reader in readers.items() for idno in reader.key_reader.stated.series
        }
        self._before = {
            idno: dict(catalog.series[idno]) for idno in self._table_of if idno in catalog.series
        }
        self._units: dict[str, list[str]] = {}
        self._dated: set[str] = set()

    def run(self, staging: Staging, file: Path, progress: Callable[[int], None]) -> LoadReport:
        described = (*self._batch.descriptions, *self._batch.indicator_files)
        accounts = [reader.report for reader in self._readers.values()]
        report = LoadReport([*accounts, *map(ReadingReport, described)], ChangeCounts())
        report.remarks += self._describe()
        if self._readers:
            report.tally = self._write(staging, file, progress)
        for origin, (table, reader) in enumerate(self._readers.items(), start=1):
            self._finish(table, reader, report.tally)
            if len(reader.plan.blocks) == 1 == len(reader.plan.blocks[0].figure_columns):
                repeats = report.tally.repeats.get(origin, [])
                reader.report.leave_out(
                    reader.plan.blocks[0].sheet, repeats, tr("the same as an earlier row")
                )
        self._note_far_revisions(report.tally)
        report.remarks += self._drop_stale_release_dates(report.tally)
        report.lacking = self.catalog.lacking(self._table_of or None)
        return report

    def _describe(self) -> list[str]:
        catalog, remarks = self.catalog, []
        stated = [series_records.stated_metadata(reader) for reader in self._readers.values()]
        for table, metadata in zip(self._readers, stated, strict=True):
            self._require_no_clash(table, metadata)
            remarks += descriptions.label_codes(catalog, metadata)
        for metadata in self._batch.descriptions.values():
            remarks += descriptions.label_codes(catalog, metadata)
            descriptions.plan_releases(catalog, metadata)
        self._units = series_records.units_by_series(self._readers.values(), catalog)
        units = self._unit_fields()
        sources = [*stated, *self._batch.descriptions.values(), *self._indicator_metadata()]
        # A unit that was read from a name gives way to one that a file gives as such.
        by_figure = {
            idno
            for idno, table in self._table_of.items()
            if len(self._units.get(idno, ())) > 1
            or (table.plan and table.plan.having(LevelRole.UNIT))
        }
        sources = [
            SeriesMetadata({i: r for i, r in units.series.items() if i in by_figure}),
            *sources,
            units,
        ]
        self._dated = {
            idno
            for source in sources
            for idno, record in source.series.items()
            if "RELEASE" in record
        }
        return remarks + descriptions.describe_series(
            catalog, self.stored, sources, self._supplied, self._table_of
        )

    def _unit_fields(self) -> SeriesMetadata:
        """Returns the units to record for the loaded series.

        Release 0.1 read only a scale from a title. Any other unit there is not news to a project
        that it made, and neither replaces the officer's nor raises a question.
        """
        units = series_records.unit_fields(self._units)
        for idno in self._before.keys() & units.series.keys():
            unit, was = units.series[idno]["measurement_unit"], self._before[idno]
            is_new_to_it = (
                "table" not in was and self.stored.last_said(idno, "measurement_unit", unit) is None
            )
            if is_new_to_it and not has_scale(unit) and len(self._units[idno]) == 1:
                self.stored.note(idno, "measurement_unit", unit)
                was.setdefault("measurement_unit", unit)
        return units

    def _require_no_clash(self, table: PlannedTable, metadata: SeriesMetadata) -> None:
        clash = (
            None
            if table.is_known or (table.recalled and not table.found.declaration.format)
            else descriptions.clashing_code(self.catalog, metadata)
        )
        if clash and table.plan:
            codelist, text = clash
            keys = tuple(
                level.key
                for level in table.plan.having(LevelRole.BREAKDOWN)
                if level.name == codelist
            )
            new_name = f"{codelist}_{table.id}"
            role = AssignedRole(LevelRole.BREAKDOWN, new_name).spelling
            advice = tr(
                "Make its column a breakdown under another name, or change the project's label."
            )
            options = {role: tr("Call this table's breakdown {name}", name=new_name)}
            raise OpenQuestions(
                TableQuestion(
                    "roles", sentences(text, advice), role if keys else "", keys, options, table.key
                )
            )

    def _indicator_metadata(self) -> list[SeriesMetadata]:
        """Returns Open SDG's metadata. A lone indicator's takes the identifier given to its
        figures.
        """
        sources = list(self._batch.indicator_files.values())
        plans = [
            r.plan for r in self._readers.values() if r.plan.declaration.format == open_sdg.NAME
        ]
        if len(sources) == len(plans) == 1 and plans[0].choices.series and sources[0].series:
            return [
                SeriesMetadata(
                    {
                        idno: next(iter(sources[0].series.values()))
                        for idno in self._table_of
                        if idno.casefold() == plans[0].series.casefold()
                    }
                )
            ]
        return sources

    def _write(self, staging: Staging, file: Path, progress: Callable[[int], None]) -> ChangeCounts:
        in_series = {idno for idno in self._table_of if len(self._units.get(idno, ())) < 2}
        stamps = {
            idno: continuity.scale_attributes(was, {})
            for idno, was in self._before.items()
            if idno not in in_series and "UNIT_MEASURE" not in staging.breakdowns(True)[idno].named
        }
        removing = {
            idno
            for idno, table in self._table_of.items()
            if table.choices.earlier == EarlierFigures.REMOVE
        }

        def write(tell: Callable[[int], None]) -> ChangeCounts:
            return staging.write(
                file, removing, tell, unit_in_series=in_series, earlier_attributes=stamps
            )

        tally = write(progress)
        self._require_continuity(tally)
        rescaled = self._require_alike(staging, tally)
        if rescaled:
            stamps |= {
                idno: continuity.scale_attributes(self._before[idno], self.catalog.series[idno])
                for idno in rescaled
            }
            tally = write(lambda rows: None)
        return tally

    def _owner(self, reader: TableReader) -> tuple[list[str], StoredPlan | None]:
        shared = [idno for idno in reader.key_reader.stated.series if idno in self._before]
        owners = (self.stored.with_id(self._before[idno].get("table", "")) for idno in shared)
        return shared, next(filter(None, owners), None)

    def _require_continuity(self, tally: ChangeCounts) -> None:
        separate, questions = [], []
        for table, reader in self._readers.items():
            shared, owner = self._owner(reader)
            overlap = Overlap.of(tally, shared)
            if shared and continuity.is_plainly_another(table, owner, overlap):
                separate.append(table.key)
            elif shared and (
                question := continuity.question_of_identity(table, shared, owner, overlap)
            ):
                questions.append(question)
        if separate:
            raise SeparateTables(separate)
        if questions:
            raise OpenQuestions(*questions)

    def _require_alike(self, staging: Staging, tally: ChangeCounts) -> list[str]:
        """Returns the series whose earlier figures are kept although their unit is another."""
        new, earlier = staging.breakdowns(is_new=True), staging.breakdowns(is_new=False)
        questions: dict[str, TableQuestion] = {}
        rescaled = []
        for idno in (
            idno
            for idno in self._before
            if idno in earlier and idno in new and tally.counts[idno][MergeOutcome.KEPT]
        ):
            table, units = self._table_of[idno], self._units.get(idno, [])
            scale = ""
            if "UNIT_MEASURE" not in new[idno].named:
                scale = continuity.describe_unit_change(
                    idno,
                    self._before[idno],
                    self.catalog.series[idno],
                    units,
                    Overlap.of(tally, [idno]),
                )
            if scale:
                rescaled.append(idno)
                change = scale
            elif idno in tally.unit_changes and len(units) > 1:
                change = tr("The earlier figures of {series} have another unit.", series=idno)
            else:
                change = continuity.describe_breakdown_change(idno, new[idno], earlier[idno])
            if change and not table.choices.earlier:
                text = sentences(change, tr("Kept, they would be served among the new ones."))
                options = {
                    EarlierFigures.KEEP.value: tr("Keep them, each with its own unit and codes"),
                    EarlierFigures.REMOVE.value: tr("Remove them"),
                }
                questions.setdefault(
                    table.key,
                    TableQuestion("earlier", text, EarlierFigures.KEEP, (), options, table.key),
                )
        if questions:
            raise OpenQuestions(*questions.values())
        return rescaled

    def _finish(self, table: PlannedTable, reader: TableReader, tally: ChangeCounts) -> None:
        """Enters the table in the project, and says in its report what it has become."""
        shared, owner = self._owner(reader)
        stored_plan, replacing = (
            table.to_stored_plan(),
            table.recalled.plan if table.recalled and table.is_known else None,
        )
        if (
            owner
            and not table.is_known
            and (owner.columns == stored_plan.columns or table.requested.release_of)
        ):
            stored_plan = replace(stored_plan, id=owner.id)
        self.stored.remember(stored_plan, replacing)
        derived = series_records.derived_metadata(reader, stored_plan.id)
        for idno in (
            idno for idno in shared if "table" in self._before[idno] and not table.is_known
        ):
            # Another table adds to the series, and does not take it over.
            derived.series[idno] = {
                k: v for k, v in derived.series[idno].items() if k not in self._before[idno]
            }
        descriptions.describe_by_headings(self.catalog, self.stored, derived)
        plan, remarks = reader.plan, reader.report.remarks
        if plan.title and shared:
            remarks.insert(
                0,
                tr(
                    "It is the next release of the table {table}: {title}",
                    table=stored_plan.id,
                    title=plan.title,
                ),
            )
        elif plan.title:
            remarks.insert(
                0, tr("It is the table {table}: {title}", table=stored_plan.id, title=plan.title)
            )
        if not plan.having(LevelRole.AREA) and not plan.choices.area:
            remarks.append(tr("No column is the area, so the figures are the whole country's."))
        if table.requested.series and plan.having(LevelRole.SERIES):
            idnos = listed(reader.key_reader.stated.series, most=3)
            remarks.append(
                tr(
                    "It names its own series ({named}), so {series} is not one of them.",
                    named=idnos,
                    series=table.requested.series,
                )
            )

    def _note_far_revisions(self, tally: ChangeCounts) -> None:
        """Figures that come with a new unit are meant to have another size."""
        started = [
            idno
            for idno in self._table_of
            if idno not in self._before
            or any(self._before[idno].get(n) != self.catalog.series[idno].get(n) for n in _SCALE)
        ]
        note_far_revisions(self.stored.far_revisions, tally.far_revisions, started)

    def _drop_stale_release_dates(self, tally: ChangeCounts) -> list[str]:
        remarks = []
        for idno in self._before.keys() - self._dated if "RELEASE" not in self._supplied else ():
            counts = tally.counts.get(idno)
            has_changed = counts and (counts[MergeOutcome.ADDED] or counts[MergeOutcome.REVISED])
            if has_changed and (stale := self.catalog.series[idno].pop("RELEASE", None)):
                remarks.append(
                    tr(
                        "{series} has changed, so its release date {date} is gone.",
                        series=idno,
                        date=stale,
                    )
                )
        return sorted(remarks)
