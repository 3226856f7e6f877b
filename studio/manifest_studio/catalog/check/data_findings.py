"""The findings on a project's data. After an edit, only the file that changed is checked again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from itertools import chain

from manifest_server.check import Finding, Severity
from manifest_server.common.values import JsonPath
from manifest_server.common.words import counted, fold, listed, quoted
from manifest_server.sources.tables.files import CALENDAR, CODES, SERIES
from manifest_server.statistics import AREA, parse_period
from manifest_studio.catalog.check import code_rules, series_rules
from manifest_studio.catalog.check.rule import ProjectRule
from manifest_studio.catalog.check.series_rules import SeriesContext, SeriesProblem
from manifest_studio.catalog.contents import Contents, SeriesFile, contents_in, table_of
from manifest_studio.catalog.data_files import DataFiles
from manifest_studio.common import bundled
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import digest_of
from manifest_studio.ingest.metadata import SeriesRecord

NAME_REPEATED = ProjectRule(
    "name-repeated",
    Severity.WARNING,
    "Two series have one name",
    "A model cannot tell from a search result which of them it needs.",
)
RELEASE_OVERDUE = ProjectRule(
    "release-overdue",
    Severity.SUGGESTION,
    "A release is overdue",
    "The calendar tells models that newer figures are out, and the server does not have them.",
)
RULES = (*series_rules.RULES, NAME_REPEATED, *code_rules.RULES, RELEASE_OVERDUE)

_NAMED = 3


@dataclass
class _Group:
    """The series of one table that break one rule in one way."""

    first: SeriesProblem
    series: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)


_Groups = dict[tuple[ProjectRule, str, str], _Group]
"""By rule, table and breakdown."""


@lru_cache(maxsize=8)
def data_findings(
    contents: Contents, chosen_totals: str, promises_national_figure: bool, today: date
) -> list[Finding]:
    others = contents_in(contents.data.without(SERIES))
    around = _surroundings(others, chosen_totals, promises_national_figure)
    groups: _Groups = {}
    for part in contents.series_files:
        for key, group in _groups_in(part, around).items():
            whole = groups.setdefault(key, _Group(group.first))
            whole.series += group.series
            whole.causes += group.causes
    findings = [
        *(_finding(rule, table_id, group) for (rule, table_id, _), group in groups.items()),
        *_repeated_names(contents),
        *code_rules.code_findings(others),
        *_overdue_releases(contents, today),
    ]
    return [finding._replace(origin=_origin(contents, finding.place)) for finding in findings]


def _origin(contents: Contents, place: JsonPath) -> tuple[str, int]:
    """Gives the line of a series, or else the start of the file that the finding is about."""
    if place[2] == "series":
        part = next(part for part in contents.series_files if place[3] in part.lines)
        return f"data/{part.file.name}", part.lines[str(place[3])]
    layout = {"codes": CODES, "release": CALENDAR}.get(str(place[2]), SERIES)
    return f"data/{(contents.data.of(layout) or contents.data.of(SERIES))[0].name}", 1


_surroundings = lru_cache(maxsize=8)(SeriesContext)


@lru_cache(maxsize=256)
def _groups_in(part: SeriesFile, around: SeriesContext) -> _Groups:
    groups: _Groups = {}
    for rule, find in series_rules.RULES.items():
        for idno, record in part.records.items():
            for problem in find(idno, record, around):
                key = rule, table_of(record), problem.breakdown
                group = groups.get(key) or groups.setdefault(key, _Group(problem))
                group.series.append(idno)
                group.causes.append(f"{idno} {problem.cause}")
    for group in groups.values():
        group.causes = [digest_of(group.causes)]
    return groups


def _finding(rule: ProjectRule, table_id: str, group: _Group) -> Finding:
    problem, (first, *others) = group.first, group.series
    place: JsonPath = (DATA, table_id, "series", first, problem.field)
    if problem.breakdown:
        place = (DATA, table_id, "breakdowns", problem.breakdown)
    more = f" The same holds for {listed(others, most=_NAMED)}." if others else ""
    finding = rule.finding(place, problem.detail + more, digest_of(group.causes))
    if problem.breakdown == AREA:
        return finding._replace(remedy=(DATA, "", "codes", AREA, ""))
    return finding


def _repeated_names(contents: Contents) -> Iterator[Finding]:
    names = [_names_in(part) for part in contents.series_files]
    if len(set().union(*names)) == len(contents.series):
        return
    by_name: dict[str, list[str]] = defaultdict(list)
    for name, idnos in chain.from_iterable(part.items() for part in names):
        by_name[name] += idnos
    by_table = defaultdict(list)
    for idnos in (idnos for idnos in by_name.values() if idnos[1:]):
        by_table[table_of(contents.series[idnos[-1]])].append(idnos)
    for table_id, (idnos, *others) in by_table.items():
        name = quoted(contents.series[idnos[-1]].get("name", ""))
        more = f" The same holds for {counted(len(others), 'other name')}." if others else ""
        yield NAME_REPEATED.finding(
            (DATA, table_id, "series", idnos[-1], "name"),
            f"{name} is the name of {listed(idnos, most=_NAMED)}. Say how they differ.{more}",
            digest_of([idnos, *others]),
        )


@lru_cache(maxsize=256)
def _names_in(part: SeriesFile) -> dict[str, list[str]]:
    """A search result also shows the unit and the frequency, which may tell two series apart."""
    names = defaultdict(list)
    for idno, record in part.records.items():
        shown = (record.get(name, "") for name in ("measurement_unit", "periodicity"))
        names[fold("\n".join([record.get("name", idno), *shown]))].append(idno)
    return names


def _overdue_releases(contents: Contents, today: date) -> Iterator[Finding]:
    if contents.calendar == _example_calendar():
        return  # nobody will ever release the example's invented figures
    for table in contents.tables:
        due = parse_period(table.next_release)
        if due and due.last_day < today.toordinal():
            yield RELEASE_OVERDUE.finding(
                (DATA, table.id, "release"),
                f"{table.awaited_releases[0]['SERIES']} was due on {table.next_release}. Load the "
                "release, or change the calendar.",
                table.next_release,
            )


@cache
def _example_calendar() -> list[SeriesRecord]:
    return contents_in(DataFiles.in_folder(bundled.EXAMPLE / "data")).calendar
