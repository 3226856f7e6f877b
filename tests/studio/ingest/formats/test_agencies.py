"""Agencies' real files, and the values that they are known to hold."""

import zipfile

import pytest

from manifest_server import check_manifest, read_project
from manifest_server.outbound.hosts import NO_HOSTS
from manifest_studio.export.obstacles import failing_examples, obstacles_to_export
from tests.support import shared
from tests.support.recorded_sdmx import UNDER_FIVE_MORTALITY

BIS_KEY = "A.U.A.B.5J.A.1E.A.HKD.TO1.A.A.3.C".split(".")


def real(*patterns):
    return [
        file for pattern in patterns for file in sorted(shared("corpus/statistics").glob(pattern))
    ]


def assert_ready(folder):
    project = read_project(folder.path)
    assert [finding.message for finding in check_manifest(project.manifest)] == []
    assert obstacles_to_export(project) == failing_examples(project, NO_HOSTS) == []
    for tool in project.manifest["tools"]:
        answer = folder.ask(tool["name"], **tool["example"])
        assert [] not in answer.values()


@pytest.mark.parametrize("together", [True, False])
def test_unicef(folder, together):
    for files in [real("sdmx_unicef/*.csv")] if together else real("sdmx_unicef/*.csv"):
        folder.load(files)
    for area, period, codes, value in UNDER_FIVE_MORTALITY:
        assert folder.figure("CME_MRY0T4", period, ref_area=area, **codes) == (value, "A")
    answer = folder.ask(idno="CME_MRM0")
    assert answer["observations"][0]["OBS_VALUE"] == 3.63811577117753
    assert answer["UNIT_MEASURE"] == "Deaths per 1,000 live births"
    assert_ready(folder)


@pytest.mark.parametrize("file", ["sdmx_bis/DER_data_csv10.csv", "sdmx_csv/v20_data_v2.csv"])
def test_bis(folder, file):
    folder.load(real(file), "--series", "DER")
    rows = []
    for period in ("2002", "2004", "2007"):
        answer = folder.ask(idno="DER", start_period=period, end_period=period)
        rows += [row for row in answer["observations"] if list(row.values())[3:17] == BIS_KEY]
        assert (answer["UNIT_MEASURE"], answer.get("UNIT_MULT")) == (None, None)
    found = [(row["OBS_VALUE"], row["OBS_STATUS"]) for row in rows]
    assert found == [(None, "M"), (14206.490766, "A"), (29929.036014, "A")]
    assert_ready(folder)


def test_eurostat(folder):
    folder.load(real("eurostat/*.tsv", "eurostat/*.csv"))
    assert folder.figure("tps00001", "2011", ref_area="DE") == (80222065, "b")
    assert folder.figure("tps00001", "2021", ref_area="EA19") == (342376602, "ep")
    assert folder.figure("tps00001", "2014", ref_area="AD") == (None, None)
    for period, value in {"1990": 62679035, "1991": 79753227, "2021": 83155031}.items():
        assert folder.figure("demo_pjangroup", period, ref_area="DE") == (value, None)
    assert folder.figure("EI_BPM6CA_Q", "2023-Q1", bop_item="Current account") == (23962.1, None)
    assert folder.figure("EI_BPM6CA_Q", "2023-Q3", bop_item="Current account") == (82938.7, None)
    answer = folder.ask(idno="EI_BPM6CA_Q")
    assert (answer["UNIT_MEASURE"], answer["RELEASE"]) == ("Million euro", "2025-10-30")
    assert_ready(folder)


def test_a_world_bank_download(folder):
    with zipfile.ZipFile(archive := folder.root / "download.zip", "w") as zipped:
        for file in real("wdi/*"):
            zipped.write(file, file.name)
    printed = folder.load(archive, "--set", "license=CC BY 4.0", "--set", "RELEASE=1999-01-01")
    assert "read 3,458 rows" in printed
    assert "No citation for" in printed
    assert folder.figure("GB.XPD.RSDV.GD.ZS", "2018", ref_area="KOR") == (4.81009, None)
    assert folder.figure("GB.XPD.RSDV.GD.ZS", "2020", ref_area="KOR") == (None, None)
    answer = folder.ask(idno="IP.PAT.RESD", ref_area="KEN", start_period="2019", end_period="2019")
    assert answer["observations"][0]["OBS_VALUE"] == 294
    assert [answer[name] for name in ("RELEASE", "license", "citation")] == [
        "2021-09-15",
        "CC BY 4.0",
        None,
    ]
    assert "Patent" in folder.ask("get_series_metadata", idno="IP.PAT.RESD")["definition_long"]
    codes = folder.ask("list_code_values", codelist="REF_AREA", query="niger")["codes"]
    assert [entry["code"] for entry in codes] == ["NER", "NGA"]
    assert_ready(folder)


def test_open_sdg(folder):
    folder.load(real("opensdg_uk/*"))
    adjusted = {"variant": "Seasonally adjusted"}
    assert folder.figure("8-5-2", "2020-Q4", **adjusted)[0] == 5.2
    both = folder.ask(idno="8-5-2", start_period="2020 Q4", end_period="2020 Q4")
    assert {row["VARIANT"]: row["OBS_VALUE"] for row in both["observations"]} == {
        "Seasonally adjusted": 5.2,
        "Not seasonally adjusted": 5.236843664174083,
    }
    east = folder.ask("list_code_values", codelist="REF_AREA", query="East")["codes"][0]["code"]
    assert folder.figure("8-5-2", "2000-Q1", ref_area=east, sex="Female")[0] == 3.8
    suppressed = folder.figure("8-5-2", "2000-Q1", age="65 and over", sex="Female", **adjusted)
    assert suppressed == (None, "Missing value; suppressed")
    assert folder.figure("3-2-1", "2020")[0] == 4.06
    assert folder.figure("3-2-1", "2020", ref_area="S92000003")[0] == 3.72
    assert list(folder.figures("3-2-1"))[-1] == "2021"  # its last national rows have a GeoCode
    assert folder.ask("search_series", query="unemployment")["results"][0]["idno"] == "8-5-2"
    assert_ready(folder)


def test_open_sdg_metadata_follows_a_chosen_identifier(folder):
    folder.load(real("opensdg_uk/*3-2-1*"), "--series", "U5MR")
    assert [
        result["idno"] for result in folder.ask("search_series", query="deaths")["results"]
    ] == ["U5MR"]


def test_abs_workbooks(folder):
    folder.load(real("excel_abs/*"))
    assert folder.figure("A84426298K", "1984-Q4")[0] == 2923556.4817
    assert folder.figure("A84426298K", "2021-Q3")[0] == 5219204.7937
    assert folder.ask(idno="A84426298K")["UNIT_MEASURE"] == "000 Hours"
    assert folder.figures("A2325846C", start_period="2019") == {"2019-Q1": 114.1, "2019-Q2": 114.8}
    name = folder.ask("get_series_metadata", idno="A2325806K")["name"]
    assert name == "Index Numbers; All groups CPI; Sydney"
    assert_ready(folder)


@pytest.mark.parametrize(
    "file",
    ["v10_csv_labels_both", "v20_csv_labels_both", "v20_csv_labels_name", "v20_csv_keys_both"],
)
def test_each_label_mode_of_sdmx_csv(folder, file):
    folder.load(real(f"sdmx_csv/{file}.csv"))
    (row,) = folder.ask(idno="MD_TEST")["observations"]
    codes = {"DIM1": "A", "DIM2": "B", "ATT1": "C", "ATT2": "D"}
    assert row == {"TIME_PERIOD": "2020", "OBS_VALUE": 1, "OBS_STATUS": None, **codes}


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("sdmx_csv/v20_data_v2_structures.csv", "no column of figures"),
        ("sdmx_csv/v20_data_v2_three_actions.csv", "no column of periods"),
        ("eurostat/footer_413.xml", "is not a table"),
        ("wb_api/gdp_all_page1.json", "is not a table"),
    ],
)
def test_what_holds_no_time_series_is_refused(folder, file, cause):
    assert cause in folder.refusal(real(file))
