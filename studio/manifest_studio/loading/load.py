"""One load: from opened files to the tables that would replace the project's. Nothing of the
project is written here, so a load that fails has changed nothing."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from manifest_server.errors import InputError
from manifest_server.sources.tables import files
from manifest_server.words import fold, listed, quoted
from manifest_studio.loading import describing, memory
from manifest_studio.loading.batch import Batch, asking_about
from manifest_studio.loading.catalog import Catalog, Changes
from manifest_studio.loading.memory import Memory
from manifest_studio.loading.reading.choices import Choices, Unclear
from manifest_studio.loading.reading.columns import Columns
from manifest_studio.loading.reading.facts import Facts, Record
from manifest_studio.loading.reading.figures import FigureReader
from manifest_studio.loading.reading.frames import OPEN_SDG, Frame
from manifest_studio.loading.reading.identity import Spellings
from manifest_studio.loading.report import Report
from manifest_studio.loading.staging import Staging

Progress = Callable[[str, int], Callable[[int], None]]
"""Begins a stage with so many rows, and gives what to tell how many more are done."""

_OF_THE_SCALE = ("measurement_unit", "UNIT_MULT")


def silently(stage: str, rows: int) -> Callable[[int], None]:
    return lambda more: None


@dataclass(frozen=True)
class Request:
    choices: Mapping[str, Choices] = field(default_factory=dict)
    """By the name of the sheet."""
    supplied: Record = field(default_factory=dict)
    earlier: str = ""


class Prepared(NamedTuple):
    changes: Changes
    report: Report
    rows: int


class Load:
    def __init__(self, data: Path, batch: Batch, request: Request) -> None:
        self.catalog = Catalog.read(data)
        self._data = data
        self._batch = batch
        self._request = request
        self._memory = Memory.read(data)
        self._dated: set[str] = set()
        self._spellings = Spellings()
        for codelist, code in (*self.catalog.labels, *(("SERIES", i) for i in self.catalog.series)):
            self._spellings.know(codelist, code)

    def choices_for(self, frame: Frame) -> Choices:
        said = self._request.choices.get(frame.sheet.name, Choices())
        recalled = self._memory.recall(frame)
        return said.over(recalled[0]) if recalled else said

    def is_familiar(self, frame: Frame) -> bool:
        return self._memory.recall(frame) is not None

    def reader(self, frame: Frame) -> FigureReader:
        choices = self.choices_for(frame)
        with asking_about(frame):
            columns = Columns(frame, choices.roles)
            return FigureReader(columns, choices, self._request.supplied, self._spellings)

    def prepare(self, scratch: Path, progress: Progress = silently) -> Prepared:
        try:
            with closing(Staging(scratch / "staging.db")) as staging:
                return self._prepare(staging, scratch, progress)
        except sqlite3.OperationalError as error:
            raise InputError(f"The figures could not be sorted on disk: {error}.") from None
        finally:
            (scratch / "staging.db").unlink(missing_ok=True)

    def _prepare(self, staging: Staging, scratch: Path, progress: Progress) -> Prepared:
        readers = [self.reader(frame) for frame in self._batch.frames]
        tell = progress("Reading", sum(reader.frame.sheet.height for reader in readers))
        names: dict[str, set[str]] = defaultdict(set)
        for reader in readers:
            with asking_about(reader.frame):
                staging.add(reader, tell)
            self._account_for(reader)
            for idno in reader.identity.facts.series:
                names[idno].update(reader.identity.names)
        if live := [idno for idno in names if "dataflow" in self.catalog.series.get(idno, {})]:
            raise InputError(f"The figures of {listed(live)} come from an SDMX service already.")
        absorbed = self._absorb_earlier(staging, set(names))
        before = {idno: dict(self.catalog.series.get(idno, {})) for idno in names}
        described = [*self._batch.metadata, *self._batch.indicator_files]
        report = Report([r.account for r in readers] + [one for _, one in described], staging.tally)
        doubts = self._describe(readers, staging, names, report)
        changes: Changes = dict.fromkeys(absorbed)
        rows = 0
        if readers:
            table, tell = scratch / "observations.csv", progress("Sorting", staging.count())
            rows = staging.write(table, names, self._request.earlier != "remove", tell)
            changes[absorbed[0] if absorbed else self._new_table_name(readers[0].frame)] = table
        self._settle(readers, report, before, doubts)
        report.lacking = self.catalog.lacking(names or None)
        for reader in readers:
            self._memory.remember(
                reader.frame, replace(self.choices_for(reader.frame), roles=reader.columns.roles)
            )
        changes |= self.catalog.changes() | {memory.FILE_NAME: self._memory.as_file()}
        return Prepared(changes, report, rows)

    def _account_for(self, reader: FigureReader) -> None:
        frame, account = reader.frame, reader.account
        if not reader.identity.facts.series:
            raise InputError(" ".join([f"{frame.sheet.name} has no figures.", *account.left_out()]))
        if frame.title:
            account.remarks.append(
                f"The header is on line {frame.header_line}, under: {frame.title}"
            )
        if not reader.columns.at("area") and "REF_AREA" not in self._request.supplied:
            account.remarks.append("No column is the area, so the figures are the whole country's.")
        ignored = [frame.titles[at] for at in reader.columns.at("ignore") if frame.distinct[at]]
        if ignored and not frame.layout:
            account.remarks.append(f"Left out the column {listed(map(quoted, ignored))}.")

    def _absorb_earlier(self, staging: Staging, idnos: set[str]) -> list[str]:
        """Stages each table that has any of these series."""
        absorbed = []
        for table in files.tables_of(self._data, files.OBSERVATIONS):
            at = table.position("SERIES")
            if idnos & self.catalog.series.keys() and any(row[at] in idnos for row in table.rows()):
                absorbed.append(table.name)
        for name in absorbed:
            with files.open_table(self._data / name, files.OBSERVATIONS) as table:
                staging.add_earlier(table)
        return absorbed

    def _new_table_name(self, frame: Frame) -> str:
        taken = {entry.name.lower() for entry in files.table_files(self._data)}
        slug = "-".join(re.findall("[a-z0-9]+", fold(frame.sheet.stem)))[:40].strip("-") or "more"
        names = ["", f"-{slug}", *(f"-{slug}-{n}" for n in range(2, len(taken) + 2))]
        return next(name for one in names if (name := f"observations{one}.csv") not in taken)

    def _describe(
        self,
        readers: list[FigureReader],
        staging: Staging,
        names: dict[str, set[str]],
        report: Report,
    ) -> dict[str, str]:
        """Fills the catalog. Returns why some series' earlier figures may not fit the new."""
        catalog, batch = self.catalog, self._batch
        for reader in readers:
            with asking_about(reader.frame):
                is_familiar = self.is_familiar(reader.frame)
                report.remarks += describing.label_codes(
                    catalog, reader.identity.facts, is_familiar
                )
        for facts, _ in batch.metadata:
            report.remarks += describing.label_codes(catalog, facts, is_familiar=True)
            describing.plan_releases(catalog, facts)
        units, doubts = _usage(staging, names)
        found = Facts()
        for idno, codes in units.items():
            labels = (catalog.labels.get(("UNIT_MEASURE", code), {}).values() for code in codes)
            shown = (next(iter(one), code) for one, code in zip(labels, codes, strict=True))
            found.say(idno, "measurement_unit", listed(shown, "or"))
        every = [found, *(reader.identity.facts for reader in readers)]
        every += [facts for facts, _ in batch.metadata] + self._indicator_facts(readers)
        self._dated = {
            idno for facts in every for idno, one in facts.series.items() if "RELEASE" in one
        }
        report.remarks += describing.describe_series(
            catalog, self._memory, every, self._request.supplied, names
        )
        report.remarks += batch.passed_over
        return doubts

    def _indicator_facts(self, readers: list[FigureReader]) -> list[Facts]:
        """One indicator's metadata follows its figures to the identifier that they were given."""
        every = [facts for facts, _ in self._batch.indicator_files]
        given = [r.identity.facts.series for r in readers if r.frame.layout == OPEN_SDG]
        chosen = [
            r for r in readers if r.frame.layout == OPEN_SDG and r.identity.is_named_by_choice
        ]
        if len(every) == len(given) == len(chosen) == 1 and every[0].series:
            return [Facts(dict.fromkeys(given[0], next(iter(every[0].series.values()))))]
        return every

    def _settle(
        self,
        readers: list[FigureReader],
        report: Report,
        before: dict[str, Record],
        doubts: dict[str, str],
    ) -> None:
        """What can be judged only once the new figures have met the earlier ones."""
        counts = report.tally.counts
        for reader in readers:
            self._require_known_series(reader, report)
        for idno, was in before.items():
            now = self.catalog.series[idno]
            if any(was.get(name, now.get(name)) != now.get(name) for name in _OF_THE_SCALE) and (
                "UNIT_MEASURE" not in {name for reader in readers for name in reader.identity.names}
            ):
                doubts[idno] = "another unit or multiplier"
            if counts[idno]["kept"] and idno in doubts and not self._request.earlier:
                raise Unclear(
                    f"The earlier figures of {idno} have {doubts[idno]}. Kept, they would be "
                    "served among the new ones.",
                    "earlier",
                )
            is_dated = idno in self._dated or "RELEASE" in self._request.supplied
            has_changed = counts[idno]["added"] or counts[idno]["revised"]
            if has_changed and not is_dated and (stale := now.pop("RELEASE", None)):
                report.remarks.append(f"{idno} has changed, so its release date {stale} is gone.")

    def _require_known_series(self, reader: FigureReader, report: Report) -> None:
        """A remembered identifier is trusted under another file name only if the figures agree."""
        frame = reader.frame
        recalled = self._memory.recall(frame)
        is_said = self._request.choices.get(frame.sheet.name, Choices()).series
        if reader.identity.is_named_by_choice and not is_said and recalled and not recalled[1]:
            counts = report.tally.counts[recalled[0].series]
            if not counts["unchanged"] or counts["unchanged"] < counts["revised"]:
                raise Unclear(
                    f"{frame.sheet.name} has the columns of {recalled[0].series}, but another "
                    "name or title, and other figures. Say which series it holds.",
                    "series",
                    frame.sheet.name,
                )


def _usage(
    staging: Staging, names: dict[str, set[str]]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Each series' units, and where its earlier figures are broken down differently."""
    units: dict[str, dict[str, None]] = defaultdict(dict)
    always: dict[tuple[str, bool], set[str]] = {}
    for idno, is_new, codes in staging.codes_used():
        always[idno, is_new] = always.get((idno, is_new), set(codes)) & codes.keys()
        if is_new and "UNIT_MEASURE" in codes:
            units[idno][codes["UNIT_MEASURE"]] = None
    doubts = {}
    for idno in names:
        gained = always.get((idno, True), set()) - staging.earlier_names[idno]
        if differing := gained | (always.get((idno, False), set()) - names[idno]):
            doubts[idno] = f"other breakdowns (see {listed(sorted(differing))})"
    return {idno: list(codes) for idno, codes in units.items()}, doubts
