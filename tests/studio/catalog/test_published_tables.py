"""Editing a published table as a whole, and what its figures show."""

import pytest

from manifest_server.common.values import ABSENT
from manifest_studio.catalog import table_figures
from manifest_studio.catalog.charts import lines_of, ticks_of
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import published_tables, tables
from manifest_studio.catalog.edits.totals import set_total, with_total
from manifest_studio.catalog.published_items import PublishedKind, published_items_of
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import ENGLISH
from manifest_studio.ingest.choices import LoadRequest
from manifest_studio.ingest.pipeline.file_batch import open_batch
from tests.support.many_tables import put_tables
from tests.support.projects import put_data


def contents(editing):
    return contents_of(editing.workspace, editing.draft())


def test_a_removed_table_takes_its_plan_along_and_undo_brings_all_back(editing):
    put_tables(editing, 3, 2)
    published_tables.set_address(editing, ["T3"], "https://stats.example.org/3.csv")
    before = editing.draft().content
    published_tables.remove(editing, "T3")
    now = contents(editing)
    assert list(now.series) == list(now.summaries) == ["T1.1", "T1.2", "T2.1", "T2.2"]
    assert (now.calendar, now.readings.addresses, now.readings.with_id("T3")) == ([], {}, None)
    with pytest.raises(EditRefused, match="just been removed"):
        published_tables.describe(editing, "T3", "Edit", {"license": "CC0"})
    editing.undo()
    assert editing.draft().content == before


def test_a_tables_fields_go_to_its_series_and_only_fill_the_gaps_of_others(editing):
    put_tables(editing, 7, 2)
    typed = {"license": "CC BY 4.0", "decimals": "1"}
    published_tables.describe(editing, "T1", "Edit", typed, {"license": "CC BY 4.0"})
    series = contents(editing).series
    said = {idno: (series[idno]["license"], series[idno].get("decimals")) for idno in series}
    assert said["T1.1"] == said["T1.2"] == ("CC BY 4.0", "1")
    assert (said["T2.1"], said["T7.2"]) == (("CC0 1.0", None), ("CC BY 4.0", None))


def test_a_title_and_an_address_outlast_the_next_release(editing, tmp_path):
    def load(rows):
        (file := tmp_path / "file").write_text(f"Rainfall\n\nSeries,Year,Value\n{rows}")
        tables.load_into_draft(
            editing, open_batch({"r.csv": file}, tmp_path), LoadRequest(), tmp_path
        )

    load("A,2022,1\nB,2022,2\n")
    (table,) = contents(editing).tables
    published_tables.retitle(editing, table.id, "Rain by {gauge}")
    published_tables.set_address(editing, [table.id], "https://stats.example.org/r.csv")
    load("A,2023,1\nB,2023,2\n")
    now = contents(editing)
    assert [(own.title, own.latest_period) for own in now.tables] == [("Rain by {gauge}", "2023")]
    assert now.readings.addresses == {table.id: "https://stats.example.org/r.csv"}


def test_a_release_that_is_planned_for_a_whole_table_stands_once(editing):
    put_tables(editing, 3, 2)
    (own,) = contents(editing).calendar
    planned = {"RELEASE": "2025-05-01", "TIME_PERIOD": "2025"}
    published_tables.plan_releases(editing, "T3", lambda rows: [*rows, planned])
    now = contents(editing)
    table = now.table("T3")
    assert published_tables.planned_releases(now, table) == [own, planned]
    assert [entry["SERIES"] for entry in now.calendar] == ["T3.1", "T3.1", "T3.2"]
    assert table.next_release == "2025-05-01"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"RELEASE": "03/04/2025"}, "is not a date"),
        ({"TIME_PERIOD": "spring"}, "is not a period"),
        ({"SERIES": "T2.1"}, "has no series"),
    ],
)
def test_a_calendar_entry_that_a_model_could_misread_is_refused(editing, row, cause):
    put_tables(editing, 2, 1)
    with pytest.raises(EditRefused, match=cause):
        published_tables.plan_releases(editing, "T1", lambda rows: [row])


@pytest.fixture
def two_tables(editing):
    rows = (
        f"{idno},{area},{zone},2024,{value}\n"
        for idno in "AB"
        for area in ("N", "S")
        for value, zone in enumerate(("ALL", "LAND", "SEA"), start=1)
    )
    put_data(
        editing,
        series="idno,table\nA,TA\nB,TB\n",
        codes="codelist,code,label\nREF_AREA,N,North\nREF_AREA,S,South\n",
        observations="SERIES,REF_AREA,ZONE,TIME_PERIOD,OBS_VALUE\n" + "".join(rows),
    )

    def totals():
        now = contents(editing)
        every = (table_figures.breakdowns_of(editing.draft(), now, table) for table in now.tables)
        return [total for (zone,) in every for total in zone.totals]

    return totals


def test_a_tables_total_leaves_the_other_tables_theirs(editing, two_tables):
    set_total(editing, "TA", "ZONE", "ALL")
    assert two_tables() == ["ALL", ABSENT]
    editing.apply("For all", lambda draft: with_total(draft, "ZONE", "SEA"))
    assert two_tables() == ["SEA", "SEA"]
    set_total(editing, "TA", "ZONE", "LAND")
    assert two_tables() == ["LAND", "SEA"]
    editing.undo()
    assert two_tables() == ["SEA", "SEA"]
    set_total(editing, "TB", "ZONE", None)
    assert two_tables() == [None, None]


def test_a_series_is_drawn_with_a_line_for_each_area_at_its_total(editing, two_tables):
    set_total(editing, "TA", "ZONE", "LAND")
    rows = table_figures.chart_rows(editing.draft(), contents(editing), "A")
    lines = lines_of(rows, ["ZONE"])
    assert {name: [point.figure for point in line] for name, line in lines.items()} == {
        "North": [2],
        "South": [2],
    }


def rows_for(periods):
    return [{"TIME_PERIOD": period, "OBS_VALUE": 1} for period in periods]


def months(first_year, last_year):
    years = range(first_year, last_year + 1)
    return [f"{year}-{month:02}" for year in years for month in range(1, 13)]


@pytest.mark.parametrize(
    ("periods", "ticks"),
    [
        (["2022", "2023", "2024"], "2022 2023 2024"),
        (map(str, range(1993, 2025)), "1995 2000 2005 2010 2015 2020"),
        (["2023-Q3", "2023-Q4", "2024-Q1"], "2023-Q3 2023-Q4 2024-Q1"),
        (months(2024, 2024), "2024-01 2024-03 2024-05 2024-07 2024-09 2024-11"),
        (months(2015, 2024)[3:], "2016-01 2018-01 2020-01 2022-01 2024-01"),
        (["2022/2023", "2023/2024"], "2022/2023 2023/2024"),
        (["2024-07-15"], "2024-07-15"),
    ],
)
def test_a_charts_ticks_are_its_own_periods_at_round_steps(periods, ticks):
    assert " ".join(ticks_of(lines_of(rows_for(periods), []).values()).values()) == ticks


def test_annual_figures_among_months_are_a_line_of_their_own():
    lines = lines_of(rows_for([*months(2024, 2024), "2024"]), [])
    assert {name: len(line) for name, line in lines.items()} == {"monthly": 12, "annual": 1}


def test_tables_stand_in_the_order_of_their_numbers(editing):
    put_tables(editing, 17, 1)
    every = sorted(
        published_items_of(editing.draft(), contents(editing)), key=lambda own: own.order
    )
    assert [holding.id for holding in every[:3]] == ["T1", "T9", "T17"]


def test_a_table_is_found_by_its_title_or_by_one_of_its_series(editing):
    put_tables(editing, 9, 2)
    source = {"prices": {"kind": "api", "address": "https://api.example.org"}}
    editing.apply("Add", lambda draft: draft.set(("binding", "sources"), source))
    now = contents(editing)
    every = published_items_of(editing.draft(), now)

    def found(*words):
        return [item.id for item in every if item.matches(list(words), now, ENGLISH)]

    assert every[-1].kind is PublishedKind.API
    assert (found("births"), found("t4.2"), found("api")) == (["T1", "T9"], ["T4"], ["prices"])
    assert found("births", "t4.2") == []
