import pytest

from manifest_studio.catalog.check import check_draft
from manifest_studio.catalog.contents import UNGROUPED, contents_of, data_folder
from manifest_studio.catalog.edits import tables
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.store.catalog import SERIES_IN_A_FILE
from tests.support.projects import put_data


def contents(editing):
    return contents_of(editing.workspace, editing.draft())


def test_the_example_is_one_table_with_its_latest_period_and_next_release(editing):
    (table,) = contents(editing).tables
    assert (table.id, len(table.series)) == (UNGROUPED, 12)
    assert (table.latest_period, table.next_release) == ("2025-06", "2025-09-10")


def test_a_release_that_has_been_loaded_is_no_longer_awaited(editing):
    put_data(
        editing,
        series="idno,name,table,RELEASE\nA,Births,T1,2025-03-01\nB,Deaths,T2,\n",
        observations="SERIES,TIME_PERIOD,OBS_VALUE\nA,2023,1\nB,2024,2\nB,2025,\n",
        calendar="SERIES,RELEASE,TIME_PERIOD\nA,2026-03-01,\nA,2025-03-01,\n"
        "B,2025-03-01,2024\nB,2026-04-01,2025\n",
    )
    found = [(t.title, t.latest_period, t.next_release) for t in contents(editing).tables]
    assert found == [("Births", "2023", "2026-03-01"), ("Deaths", "2024", "2026-04-01")]


def test_editing_one_series_among_many_writes_one_small_file(editing):
    idnos = [f"S{number}" for number in range(2 * SERIES_IN_A_FILE + 1)]
    put_data(
        editing,
        series="idno,name\n" + "".join(f"{idno},Name of {idno}\n" for idno in idnos),
        observations="SERIES,TIME_PERIOD,OBS_VALUE\nS1,2023,1\n",
    )
    tables.edit_series(editing, "First", {"S0": {"license": "CC0"}})
    before = editing.draft().files
    tables.edit_series(editing, "Second", {"S1500": {"license": " CC BY 4.0 ", "name": ""}})
    changed = [name for name, _ in editing.draft().files.items() ^ before.items()]
    assert changed == ["data/series-002.csv"] * 2
    series = contents(editing).series
    assert list(series) == idnos
    assert (series["S0"]["license"], series["S1500"]) == ("CC0", {"license": "CC BY 4.0"})


def test_editing_a_series_that_is_gone_is_refused(editing):
    with pytest.raises(EditRefused, match="just removed GONE"):
        tables.edit_series(editing, "Edit", {"GONE": {"name": "A name"}})


def test_releases_leave_one_index_of_figures_and_an_edit_builds_none(editing):
    def indexes():
        return sorted(file.name for file in editing.workspace.folder.glob("indexes/*.db"))

    put_data(editing, series="idno\nA\n", observations="SERIES,TIME_PERIOD,OBS_VALUE\nA,2020,0\n")
    for value in range(1, 6):
        rows = f"SERIES,TIME_PERIOD,OBS_VALUE\nA,2020,{value}\n".encode()
        tables.replace_data(editing, "Load", editing.draft(), {"observations.csv": rows})
    built = indexes()
    assert len([name for name in built if "figures" in name]) == 1
    tables.edit_series(editing, "Edit", {"A": {"license": "CC0"}})
    check_draft(editing.workspace, editing.draft())
    assert [name for name in indexes() if "figures" in name] == [n for n in built if "figures" in n]
    stored = editing.workspace.files.path(editing.draft().files["data/observations.csv"])
    assert stored.samefile(data_folder(editing.workspace, editing.draft()) / "observations.csv")
