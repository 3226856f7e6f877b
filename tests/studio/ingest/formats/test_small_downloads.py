"""Invented figures in each agency's format, so that a fresh clone tests every format."""

import zipfile

import pytest

from manifest_studio.common.spreadsheets import as_workbook
from tests.studio.ingest.formats.test_agencies import assert_ready


@pytest.mark.parametrize("time", ["time", "TIME_PERIOD"])
def test_eurostats_tsv_has_its_key_split_and_its_flags_read(folder, time):
    rows = [
        f"sex,geo\\{time}\t2019 \t2020 \t2021 ",
        "T,DE\t10 \t11 b\t12 ep",
        "F,DE\t6 \t7 \t8 ",
        "T,FR\t: \t21 \t22 c",
    ]
    folder.load("\n".join(rows), name="estat_demo_bees.tsv")
    assert folder.figures("demo_bees", ref_area="DE") == {"2019": 10, "2020": 11, "2021": 12}
    assert folder.figure("demo_bees", "2021", ref_area="DE") == (12, "ep")
    assert folder.figure("demo_bees", "2020", ref_area="DE", sex="F") == (7, None)
    assert folder.figures("demo_bees", ref_area="FR") == {"2019": None, "2020": 21, "2021": None}
    assert_ready(folder)


def test_open_sdg_gives_variants_areas_and_the_indicators_metadata(folder):
    figures, metadata = folder.root / "indicator_2-3-1.csv", folder.root / "2-3-1.md"
    figures.write_text(
        "Year,Series,Region,Observation status,GeoCode,Value\n"
        "2020,Raw,,Normal value,,4.5\n"
        "2020,Adjusted,,Normal value,,4.7\n"
        "2020,Raw,North,Normal value,R01,3.1\n"
        "2021,Raw,,Normal value,,4.9\n"
    )
    metadata.write_text(
        "---\nindicator_number: 2.3.1\nindicator_name: Honey per hive\n"
        "computation_units: Kilograms\n---\n"
    )
    folder.load([figures, metadata])
    assert folder.figures("2-3-1", variant="Raw") == {"2020": 4.5, "2021": 4.9}
    assert folder.figures("2-3-1", variant="Adjusted") == {"2020": 4.7}
    assert folder.figures("2-3-1", variant="Raw", ref_area="R01") == {"2020": 3.1}
    assert folder.ask("search_series", query="honey")["results"][0]["idno"] == "2-3-1"
    assert folder.ask(idno="2-3-1", variant="Raw")["UNIT_MEASURE"] == "Kilograms"


def test_a_world_bank_zip_gives_figures_definitions_and_the_release(folder):
    files = {
        "API_BEE_en.csv": '\ufeff"Data Source","Bee Indicators",\n\n'
        '"Last Updated Date","2024-03-05",\n\n'
        '"Country Name","Country Code","Indicator Name","Indicator Code","2019","2020",\n'
        '"Kenya","KEN","Hives (number)","BEE.HIVE","120","",\n'
        '"Uganda","UGA","Hives (number)","BEE.HIVE","80","85",\n',
        "Metadata_Country_API_BEE_en.csv": '\ufeff"Country Code","Region","TableName",\n'
        '"KEN","East","Kenya",\n"UGA","East","Uganda",\n',
        "Metadata_Indicator_API_BEE_en.csv": '\ufeff"INDICATOR_CODE","INDICATOR_NAME",'
        '"SOURCE_NOTE",\n"BEE.HIVE","Hives (number)","Hives that hold a colony in June.",\n',
    }
    with zipfile.ZipFile(archive := folder.root / "download.zip", "w") as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    folder.load(archive)
    assert folder.figures("BEE.HIVE", ref_area="UGA") == {"2019": 80, "2020": 85}
    assert folder.figure("BEE.HIVE", "2020", ref_area="KEN") == (None, None)
    assert folder.ask(idno="BEE.HIVE", ref_area="KEN")["RELEASE"] == "2024-03-05"
    metadata = folder.ask("get_series_metadata", idno="BEE.HIVE")
    assert metadata["definition_long"] == "Hives that hold a colony in June."
    assert_ready(folder)


def test_a_workbook_with_each_series_described_above_its_column(folder):
    rows = [
        ["", "Hives ;  North ;", "Honey ;  North ;"],
        ["Unit", "Number", "Tonnes"],
        ["Series Type", "Original", "Original"],
        ["Frequency", "Quarter", "Quarter"],
        ["Series ID", "A1000001K", "A1000002L"],
        ["Mar-2020", "120", "3.5"],
        ["Jun-2020", "125", "4.5"],
        ["Sep-2020", "130", "5.5"],
    ]
    folder.load(as_workbook({"Data1": rows}), name="bees.xlsx")
    assert folder.figures("A1000002L") == {"2020-Q1": 3.5, "2020-Q2": 4.5, "2020-Q3": 5.5}
    assert folder.ask(idno="A1000002L")["UNIT_MEASURE"] == "Tonnes"
    assert folder.ask("get_series_metadata", idno="A1000001K")["name"] == "Hives; North"


@pytest.mark.parametrize(
    ("frequency", "months", "options", "periods"),
    [
        ("Quarterly", ["Mar-2020", "Jun-2020"], (), ["2020-Q1", "2020-Q2"]),
        ("Quarterly", ["2020-04", "2020-07"], (), ["2020-Q2", "2020-Q3"]),
        ("Quarterly", ["2020-03", "2020-04"], (), ["2020-Q3", "2020-Q4"]),
        ("Quarterly", ["2019-04", "2020-01"], ("--frequency", "quarter"), ["2019-Q4", "2020-Q1"]),
        ("Quarterly", ["2020-01", "2020-04"], ("--frequency", "month"), ["2020-01", "2020-04"]),
        ("Annual", ["Dec-2020", "Dec-2021"], (), ["2020", "2021"]),
        ("Annual", ["Jun-2020", "Jun-2021"], (), ["2020-06", "2021-06"]),
        ("Monthly", ["Mar-2020", "Jun-2020"], (), ["2020-03", "2020-06"]),
        ("Quarterly", ["Feb-2020", "Mar-2020"], ("--frequency", "month"), ["2020-02", "2020-03"]),
    ],
)
def test_a_month_stands_for_its_stated_frequency(folder, frequency, months, options, periods):
    rows = (f"X,{frequency},{month},{number}.5\n" for number, month in enumerate(months))
    folder.load("Series,Frequency,Period,Value\n" + "".join(rows), *options)
    assert [row["TIME_PERIOD"] for row in folder.rows()] == periods


@pytest.mark.parametrize("periods", [("2020-01", "2020-04"), ("2020-03",)])
def test_a_number_that_may_be_a_quarter_or_its_month_is_asked_about(folder, periods):
    rows = "".join(f"X,Quarterly,{period},1.5\n" for period in periods)
    refusal = folder.refusal("Series,Frequency,Period,Value\n" + rows)
    assert f'"{periods[-1]}" may be a month or a quarter.' in refusal


@pytest.mark.parametrize(
    "text",
    [
        "DATAFLOW,BREED: Breed,TIME_PERIOD: Time,OBS_VALUE\nA:BEES(1.0): Bees,C: Carniolan,2020,7",
        "STRUCTURE,STRUCTURE_ID,ACTION,BREED: Breed,TIME_PERIOD: Time,OBS_VALUE: Value\n"
        "dataflow,A:BEES(1.0): Bees,I,C: Carniolan,2020: 2020,7",
        "STRUCTURE,STRUCTURE_ID,STRUCTURE_NAME,ACTION,BREED,Breed,TIME_PERIOD,Time,OBS_VALUE,Value\n"
        "dataflow,A:BEES(1.0),Bees,I,C,Carniolan,2020,Year 2020,7,",
        "STRUCTURE,STRUCTURE_ID,ACTION,SERIES_KEY,OBS_KEY,BREED,TIME_PERIOD,OBS_VALUE\n"
        "dataflow,A:BEES(1.0),I,C,C.2020,C,2020,7",
    ],
    ids=["1.0 with both labels", "2.0 with both labels", "2.0 with names", "2.0 with keys"],
)
def test_each_label_mode_of_sdmx_csv_gives_the_same_figure(folder, text):
    folder.load(text + "\n")
    assert folder.ask(idno="BEES")["observations"] == [
        {"TIME_PERIOD": "2020", "OBS_VALUE": 7, "OBS_STATUS": None, "BREED": "C"}
    ]
