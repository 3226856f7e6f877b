"""One release after another, and the design that follows the data."""

import csv
import json
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from manifest_server import check_manifest, read_project
from manifest_studio.catalog.edits import tables
from manifest_studio.cli import main
from manifest_studio.common import bundled, spreadsheets
from manifest_studio.ingest.choices import LoadRequest
from manifest_studio.ingest.pipeline.file_batch import open_batch
from manifest_studio.ingest.pipeline.load import Load
from manifest_studio.ingest.store.catalog import Catalog
from tests.support import changing_manifest, type_into

X = ("--series", "X")
FIRST = "Year;Value\n2019;1,100\n2020;1,200\n2021;1,300\n"


def test_a_new_project_has_no_findings_and_never_overwrites(folder, capsys):
    assert check_manifest(read_project(folder.path).manifest) == []
    assert not any(b"arenia" in (content or b"") for content in folder.files().values())
    assert main(["new", str(folder.path)]) == 2
    assert "holds other files" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["prices 2025-06.csv", "other name.csv"])
def test_the_next_release_needs_no_choices_and_is_summed_up(folder, name):
    options = ("--decimal", "comma", "--set", "licence=CC0", "--set", "RELEASE=2024-06-01")
    folder.load(FIRST, *X, *options, name="prices 2024-06.csv")
    printed = folder.load("Year;Value\n2020;1,200\n2021;1,350\n2022;1,400\n", name=name)
    assert "1 figure added, 1 revised and 1 unchanged" in printed
    assert "X, NAT, 2021: 1.300 is now 1.350" in printed
    assert "Kept 1 earlier figure" in printed
    assert folder.figures() == {"2019": 1.1, "2020": 1.2, "2021": 1.35, "2022": 1.4}
    answer = folder.ask(idno="X")
    assert (answer["license"], answer["RELEASE"]) == ("CC0", None)


def test_another_series_with_the_same_columns_never_overwrites_the_first(folder):
    folder.load("Year,Value\n2020,1\n", *X, name="table1.csv")
    assert "Say which series" in folder.refusal("Year,Value\n2020,2\n", name="table2.csv")
    folder.load("Year,Value\n2020,2\n", "--series", "Y", name="table2.csv")
    folder.load("Year,Value\n2020,3\n", name="table1.csv")
    assert (folder.figures("X"), folder.figures("Y")) == ({"2020": 3}, {"2020": 2})


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("Year,Base,Value\n2021,2015,5\n", (), "other breakdowns"),
        ("Year,Value\n2021,5\n", ("--set", "UNIT_MEASURE=tonnes"), "another unit"),
    ],
)
def test_earlier_figures_that_no_longer_fit_are_asked_about(folder, content, options, cause):
    folder.load("Year,Value\n2020,1000\n2021,5000\n", *X, "--set", "UNIT_MEASURE=kg")
    refusal = folder.refusal(content, *X, *options)
    assert cause in refusal
    assert "--earlier keep or --earlier remove" in refusal
    folder.load(content, *X, *options, "--earlier", "remove")
    assert folder.figures() == {"2021": 5}


def test_a_changed_title_is_a_warning_of_another_table_or_scale(folder):
    folder.load("Births (thousands)\nArea,2019,2020\nN,1000,2000\n", *X, name="table_1901.csv")
    assert folder.ask(idno="X")["UNIT_MEASURE"] == "thousands"
    assert "Say which series" in folder.refusal("Deaths\nArea,2020\nN,7\n", name="table_2001.csv")
    assert "another unit" in folder.refusal("Births (millions)\nArea,2020\nN,2\n", *X)


def test_sdmx_deletions_remove_figures(folder):
    def table(*rows):
        header = "STRUCTURE,STRUCTURE_ID,ACTION,REF_AREA,TIME_PERIOD,OBS_VALUE\n"
        return header + "".join(f"dataflow,A:X(1.0),{row}\n" for row in rows)

    folder.load(table("I,DE,2020,1", "I,DE,2021,2", "I,FR,2020,3", "D,DE,2022,9"))
    assert "1 removed" in folder.load(table("D,DE,2020,1"))
    folder.load(table("D,FR,,", "I,FR,2021,4"))
    assert [folder.figures(ref_area=area) for area in ("DE", "FR")] == [{"2021": 2}, {"2021": 4}]


def test_a_number_that_means_something_else_in_another_table_is_not_mislabelled(folder):
    folder.load("Year,Sex code,Sex,Value\n2020,1,Male,1\n2020,2,Female,2\n", *X)
    other = "Period,Sex code,Sex,Value\n2020,1,Female,1\n2020,2,Male,2\n"
    assert '"Female" in the file and "Male" in the project' in folder.refusal(
        other, "--series", "Y"
    )
    folder.load(other, "--series", "Y", "--column", "Sex code=breakdown:GENDER")
    assert folder.ask(idno="Y", gender="1")["labels"]["GENDER"] == {"1": "Female"}


def test_a_rewording_outlives_a_release_until_the_agency_changes_its_own(folder):
    def release(name):
        printed = folder.load(f"Indicator Code,Indicator Name,2020\nX,{name},1\n")
        return printed, folder.ask("get_series_metadata", idno="X")["name"]

    release("GDP (2010 prices)")
    table = folder.path / "data/series.csv"
    table.write_text(table.read_text().replace("GDP", "Output"))
    assert release("GDP (2010 prices)")[1] == "Output (2010 prices)"
    printed, name = release("GDP (2015 prices)")
    assert name == "GDP (2015 prices)"
    assert 'was "Output (2010 prices)"' in printed


def test_the_design_follows_the_data_and_keeps_the_officers_words(folder):
    with changing_manifest(folder.path) as manifest:
        manifest["resources"][0]["text"] += "\nOur own advice."
    folder.load("Year,Area,Sex,Value\n2020,N,F,1\n2021,S,M,2\n", *X)
    with changing_manifest(folder.path) as manifest:
        guidance = manifest["resources"][0]["text"]
        assert manifest["tools"][2]["inputs"].pop("sex")["codelist"] == "SEX"
        manifest["tools"][2]["example"] = own = {"idno": "X", "ref_area": "S"}
    assert guidance.startswith(
        "This server has 1 series, for 2 areas, from 2020 to 2021. Its breakdowns are SEX."
    )
    folder.load("Year,Area,Sex,Value\n2022,N,F,1\n")
    manifest = read_project(folder.path).manifest
    assert "sex" not in manifest["tools"][2]["inputs"]
    assert manifest["tools"][2]["example"] == own
    assert manifest["resources"][0]["text"] == guidance.replace("2021", "2022")


def test_the_projects_own_tables_and_its_metadata_workbook_load_back(folder):
    folder.load(sorted((bundled.EXAMPLE / "data").iterdir()))
    assert folder.figure("LF_UNEMP_PCT", "2025-Q2") == (6.1, "P")
    catalog = Catalog.read(folder.path / "data")
    assert catalog.calendar == Catalog.read(bundled.EXAMPLE / "data").calendar
    catalog.series["NA_GDP"]["name"] = "=1+1"
    catalog.relabel("SEX", "F", "label@fr", "007")
    folder.load(spreadsheets.as_workbook(catalog.as_sheets()), name="metadata.xlsx")
    assert Catalog.read(folder.path / "data").tables() == catalog.tables()


def test_real_data_replaces_the_example_in_one_step_that_can_be_undone(editing, tmp_path):
    description = ("tools", "@list_code_values", "description")
    type_into(editing, description, "Our own words.")
    before = editing.draft()
    (file := tmp_path / "t.csv").write_text("Series,Year,Value\nX,2020,1\nY,2020,2\n")
    tables.load_into_draft(editing, open_batch({"t.csv": file}, tmp_path), LoadRequest(), tmp_path)
    draft = editing.draft()
    assert draft.get(description) == "Our own words."
    assert "arenia" not in json.dumps(draft.content)
    every = tables.catalog_of(editing.workspace, draft).series
    tables.edit_series(editing, "Edit", {idno: {"license": "CC0"} for idno in every})
    tables.remove_series(editing, ["X"], tmp_path)
    series = tables.catalog_of(editing.workspace, editing.draft()).series
    assert series == {"Y": {"table": "T", "license": "CC0"}}
    assert editing.draft().manifest.tools[2].example["idno"] == "Y"
    for _ in range(3):
        editing.undo()
    assert editing.draft().fingerprint == before.fingerprint


@settings(max_examples=60)
@example(
    figures={("NA", 1990): "0.00", ("F", 1991): "0.00"},
    separator=",",
    mark=".",
    is_wide=True,
    title=[],
)
@given(
    figures=st.dictionaries(
        st.tuples(st.sampled_from(["NA", "004", "F", "Côte, Nord"]), st.integers(1990, 1995)),
        st.decimals(-(10**7), 10**7, places=2).map(str),
        min_size=1,
    ),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    is_wide=st.booleans(),
    title=st.sampled_from([[], [["Table 3"], []], [["Source", "Office"]]]),
)
def test_any_table_gives_back_its_figures(
    tmp_path_factory, figures, separator, mark, is_wide, title
):
    cells = {key: value.replace(".", mark) for key, value in figures.items()}
    rows = [
        ["Series", "Area", "Year", "Value"],
        *(["X", *key, value] for key, value in cells.items()),
    ]
    if is_wide:
        areas, years = (sorted(set(part)) for part in zip(*cells, strict=True))
        rows = [["Series", "Area", *years]]
        rows += [["X", area, *(cells.get((area, year), "") for year in years)] for area in areas]
    scratch = tmp_path_factory.mktemp("table")
    with (file := scratch / "t.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(title + rows)
    Load(scratch / "data", open_batch({"t.csv": file}, scratch), LoadRequest()).prepare(scratch)
    with (scratch / "observations.csv").open(encoding="utf-8") as stream:
        read = {
            (record["REF_AREA"], int(record["TIME_PERIOD"])): record["OBS_VALUE"]
            for record in csv.DictReader(stream)
        }
    assert {key: value for key, value in read.items() if value} == figures


@pytest.mark.parametrize("figure", ["2.5", "2013.12"])
def test_a_last_row_with_only_an_early_figure_is_read(folder, figure):
    folder.load(f"Series,Area,1990,1991\nX,KEN,,1.5\nX,UGA,{figure},\n")
    assert folder.has("1990", figure, REF_AREA="UGA")


def test_a_table_that_excel_holds_open_stops_the_load_before_any_change(folder, monkeypatch):
    folder.load(FIRST, *X, "--decimal", "comma")
    held, plain_open = folder.path / "data/observations.csv", Path.open

    def open_unless_held(file, mode="r", *others, **options):
        if file == held and "+" in mode:
            raise PermissionError
        return plain_open(file, mode, *others, **options)

    monkeypatch.setattr(Path, "open", open_unless_held)
    assert "open in another program" in folder.refusal(f"{FIRST}2022;1,400\n", *X)
