"""Reads a published table's breakdowns and their totals, and the lines of a series' chart."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from manifest_server.common.values import ABSENT, JsonObject
from manifest_server.sources.tables import cache, files
from manifest_server.statistics import AREA, TOTAL, Totals, parse_figure
from manifest_studio.catalog import bindings
from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable
from manifest_studio.catalog.places import whole_country
from manifest_studio.design.draft import Draft

CodesByBreakdown = Mapping[str, list[str]]

_MOST_LINES = 60
_LATEST_PERIODS = 240


@dataclass(frozen=True)
class TableBreakdown:
    """Holds one breakdown of a table, with the codes that its series use."""

    name: str
    codes: list[str]
    usual_total: str | None
    """This code counts as the total while none is named."""
    totals: list[Any]
    """These are the totals that its series name: a code, None for no total, or ABSENT."""


def breakdowns_of(draft: Draft, contents: Contents, table: PublishedTable) -> list[TableBreakdown]:
    by_series = codes_by_series(contents, table)
    project_wide = {key.upper(): code or None for key, code in bindings.totals_of(draft).items()}
    codes: dict[str, dict[str, None]] = defaultdict(dict)
    totals: dict[str, dict[Any, None]] = defaultdict(dict)
    for idno, breakdowns in by_series.items():
        for name, used in breakdowns.items():
            codes[name] |= dict.fromkeys(used)
            total = project_wide.get(name, ABSENT)
            if total is ABSENT or (total and used and total not in used):
                total = contents.series[idno].get(files.OWN_TOTAL + name, ABSENT)
            totals[name][total] = None
    return [
        TableBreakdown(
            name,
            list(used),
            next(iter(Totals(contents, {}).among(name, used)), None),
            list(totals[name]),
        )
        for name, used in codes.items()
    ]


def codes_by_series(contents: Contents, table: PublishedTable) -> dict[str, CodesByBreakdown]:
    """Returns the codes that each of a table's series has in each of its breakdowns."""
    if not table.id.startswith(DATAFLOW):
        summaries = contents.summaries
        return {idno: summaries[idno].breakdowns for idno in table.series if idno in summaries}
    with cache.opened(contents.data.folder()) as index:
        return {
            series.idno: {name: list[str]() for name in series.uncoded} | series.breakdowns
            for series in filter(None, map(index.series, table.series))
        }


def codelists_of(contents: Contents) -> list[str]:
    """Returns the areas first, then every other list that has labels or is in use."""
    used = (figures.breakdowns for figures in contents.summaries.values())
    names = {name for breakdowns in used for name in breakdowns} | {
        name for name, _ in contents.codes
    }
    return [AREA, *sorted(names - {AREA})]


def chart_rows(draft: Draft, contents: Contents, idno: str) -> list[JsonObject]:
    """Returns a line for each area, at the total of each breakdown or else at its first code.

    With one area, a breakdown that has no total gives a line for each code. Codes are labelled.
    """
    if idno not in contents.summaries:
        return []
    record, codes = contents.series[idno], contents.summaries[idno].breakdowns
    series_totals = {
        name: record[column] for name in codes if (column := files.OWN_TOTAL + name) in record
    }
    totals = Totals(contents, bindings.totals_of(draft), series_totals, codes)
    with cache.opened_figures(contents.observations.folder()) as figures:
        has_one_area = len(figures.areas(idno)) == 1
        wanted = {
            name: totals.among(name, used)[:1] or (used if has_one_area else used[:1])
            for name, used in codes.items()
        }
        slices = figures.slices(idno)
        fitting = [
            key
            for key, line in slices.items()
            if all(line.codes.get(name, TOTAL) in used for name, used in wanted.items())
        ]
        national = whole_country(contents.codes_in(AREA))
        fitting.sort(key=lambda key: slices[key].area != national)
        rows: list[JsonObject] = []
        for key in (fitting or list(slices)[:1])[:_MOST_LINES]:
            coded = {AREA: slices[key].area, **slices[key].codes}
            named = {name: contents.name_of(name, code) for name, code in coded.items()}
            rows += (
                {"TIME_PERIOD": period, "OBS_VALUE": parse_figure(value), **named}
                for period, value in figures.values(key)[-_LATEST_PERIODS:]
            )
    return rows
