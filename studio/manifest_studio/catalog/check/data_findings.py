"""Runs the rules on a project's data. After an edit, only the changed file is checked again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from itertools import chain

from manifest_server.check import Finding, Severity
from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.values import JsonPath
from manifest_server.common.words import fold, listed, quoted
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
    tr("Two series have one name"),
    tr("A model cannot tell from a search result which of them it needs."),
)
RELEASE_OVERDUE = ProjectRule(
    "release-overdue",
    Severity.SUGGESTION,
    tr("A release is overdue"),
    tr("The calendar tells models that newer figures are out, and the server does not have them."),
)
RULES = (*series_rules.RULES, NAME_REPEATED, *code_rules.RULES, RELEASE_OVERDUE)

_MOST_NAMED = 3


@dataclass
class _Group:
    """Holds the series of one table that break one rule in one way."""

    first: SeriesProblem
    series: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)


_Groups = dict[tuple[ProjectRule, str, str], _Group]
"""The groups are keyed by rule, table and breakdown."""


@lru_cache(maxsize=8)
def data_findings(
    contents: Contents, chosen_totals: str, promises_national_figure: bool, today: date
) -> list[Finding]:
    """Returns the findings on the series, the codes and the calendar.

    `chosen_totals` is the binding's totals as JSON, so that it can be part of the cache's key.
    """
    without_series = contents_in(contents.data.without(SERIES))
    context = _cached_context(without_series, chosen_totals, promises_national_figure)
    groups: _Groups = {}
    for series_file in contents.series_files:
        for key, group in _groups_in(series_file, context).items():
            joined = groups.setdefault(key, _Group(group.first))
            joined.series += group.series
            joined.causes += group.causes
    findings = [
        *(_finding(rule, table_id, group) for (rule, table_id, _), group in groups.items()),
        *_repeated_names(contents),
        *code_rules.code_findings(without_series),
        *_overdue_releases(contents, today),
    ]
    return [finding._replace(origin=_origin(contents, finding.place)) for finding in findings]


def _origin(contents: Contents, place: JsonPath) -> tuple[str, int]:
    """Returns the file and line of a series, or else the start of the file concerned."""
    if place[2] == "series":
        series_file = next(
            series_file for series_file in contents.series_files if place[3] in series_file.lines
        )
        return f"data/{series_file.file.name}", series_file.lines[str(place[3])]
    schema = {"codes": CODES, "release": CALENDAR}.get(str(place[2]), SERIES)
    return f"data/{(contents.data.of(schema) or contents.data.of(SERIES))[0].name}", 1


_cached_context = lru_cache(maxsize=8)(SeriesContext)


@lru_cache(maxsize=256)
def _groups_in(series_file: SeriesFile, context: SeriesContext) -> _Groups:
    groups: _Groups = {}
    for rule, find in series_rules.RULES.items():
        for idno, record in series_file.records.items():
            for problem in find(idno, record, context):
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
    detail = problem.describe()
    if others:
        detail = sentences(
            detail, tr("The same holds for {series}.", series=listed(others, most=_MOST_NAMED))
        )
    finding = rule.finding(place, detail, digest_of(group.causes))
    if problem.breakdown == AREA:
        return finding._replace(remedy=(DATA, "", "codes", AREA, ""))
    return finding


def _repeated_names(contents: Contents) -> Iterator[Finding]:
    names = [_names_in(series_file) for series_file in contents.series_files]
    if len(set().union(*names)) == len(contents.series):
        return
    by_name: dict[str, list[str]] = defaultdict(list)
    for name, idnos in chain.from_iterable(in_file.items() for in_file in names):
        by_name[name] += idnos
    by_table = defaultdict(list)
    for idnos in by_name.values():
        if len(idnos) > 1:
            by_table[table_of(contents.series[idnos[-1]])].append(idnos)
    for table_id, (idnos, *others) in by_table.items():
        detail = tr(
            "{name} is the name of {series}. Say how they differ.",
            name=quoted(contents.series[idnos[-1]].get("name", "")),
            series=listed(idnos, most=_MOST_NAMED),
        )
        more = trn(
            "The same holds for {count:,} other name.",
            "The same holds for {count:,} other names.",
            len(others),
        )
        yield NAME_REPEATED.finding(
            (DATA, table_id, "series", idnos[-1], "name"),
            sentences(detail, more if others else ""),
            digest_of([idnos, *others]),
        )


@lru_cache(maxsize=256)
def _names_in(series_file: SeriesFile) -> dict[str, list[str]]:
    """Groups the series by name, unit and frequency, all of which a search result shows."""
    names = defaultdict(list)
    for idno, record in series_file.records.items():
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
                tr(
                    "{series} was due on {date}. Load the release, or change the calendar.",
                    series=table.awaited_releases[0]["SERIES"],
                    date=table.describe_next_release(),
                ),
                table.next_release,
            )


@cache
def _example_calendar() -> list[SeriesRecord]:
    return contents_in(DataFiles.in_folder(bundled.EXAMPLE / "data")).calendar
