"""Tables as people save and type them: each gives the right figures, or asks."""

import gzip
import io
import zipfile
from datetime import date

import pyarrow
import pytest
import xlsxwriter
from pyarrow import parquet

from manifest_studio.common import spreadsheets
from manifest_studio.ingest.containers import archive as archives

CLEAN = "Series,Country,Year,Value\nX,Côte,2020,1234.5\nX,Côte,2021,7\nX,NA,2020,9\n"
EXPECTED = {"2020": 1234.5, "2021": 7}
X = ("--series", "X")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "|"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("1234.5", "1.234,5"),
        CLEAN.replace(",", ";").replace("1234.5", "1\u202f234,5"),
        CLEAN.replace("1234.5", '"1,234.5"'),
        CLEAN.replace(",", " , ").replace("Côte", '"Côte"'),
        CLEAN.replace("X,Côte,2021", "x,CO\u0302TE,2021.0"),
        "Table 1, by country\nUpdated,2024-05-01\n,,,\n" + CLEAN + "\nSource: Office, 2024\n",
        CLEAN.replace("\n", ",,\n\n") + "Series,Country,Year,Value\n",
        "VALUE,time period,ref_area,INDICATOR\n1234.5,2020,Côte,X\n7,2021,Côte,X\n",
        ",Series,Country,Year,Value\n0,X,Côte,2020,1234.5\n1,X,Côte,2021,7\n",
        "Indicateur;Pays;Année;Valeur\nX;Côte;2020;1234,5\nX;Côte;2021;7\n",
        "Series,Country,2020,2021,Change\nX,Côte,1234.5,7,-99.4\n",
        "Prices\nUnit:,Euro\nSeries,Country,2020 [YR2020],2021 [YR2021]\nX,Côte,1234.5,7\n",
        "Year,Country,X,Y\n2020,Côte,1234.5,1\n2021,Côte,7,2\n",
        "Series,Country,Year,Value,Checked by\nX,Côte,2020,1234.5,\nX,Côte,2021,7,desk 2\n",
        "Series,Country,Year,Value\nX,Côte,2020,1234.5\nX,Côte,2021,7\nX,Côte,Total,1241.5\n",
        gzip.compress(CLEAN.encode()),
        CLEAN.replace("1234.5", "１２３４．５").replace("X,NA", "ｘ,NA") + "Total,,,1250.5\n",
        "Series,Country Name,Country Code,2020,2021\n,,,%,%\nX,A "
        "b,Côte,1234.5,7\nY,A\xa0B.,Côte,1,1\n",
        'Series,2021 ,unit,geo\\time,2020 \nX,7 ,"NR,Côte",1234.5 \n'.replace(
            "unit,geo\\time", '"unit,geo\\time"'
        ),
    ],
    ids=range(24),
)
def test_the_same_table_saved_another_way(folder, content):
    folder.load(content)
    assert folder.figures(ref_area="Côte") == EXPECTED


@pytest.mark.parametrize(
    ("written", "served"),
    [
        (
            ["2020 Q1", "Q2 2020", "2020q3", "4th quarter 2020"],
            ["2020-Q1", "2020-Q2", "2020-Q3", "2020-Q4"],
        ),
        (["T1 2020", "2020-T2"], ["2020-Q1", "2020-Q2"]),
        (
            ["2012M01", "Feb 2012", "2012 MAR", "04/2012", "201205", "juin 2012"],
            [f"2012-0{m}" for m in range(1, 7)],
        ),
        (["2020.09", "2020.1", "2020.11"], ["2020-09", "2020-10", "2020-11"]),
        (["2020M01", "2020M02*", "2020M03 (p)"], ["2020-01", "2020-02", "2020-03"]),
        (["2020JJ00", "2021KW01"], ["2020", "2021-Q1"]),
        (["2010-11", "2011-12", "2012/13"], ["2010/2011", "2011/2012", "2012/2013"]),
        (["2011-11", "2011-12"], ["2011-11", "2011-12"]),
        (["2015 to 2017", "2016-2018"], ["2015/2017", "2016/2018"]),
        (["2020-01-01", "2020-02-01", "2020-03-01"], ["2020-01", "2020-02", "2020-03"]),
        (["31/03/2020", "30/06/2020", "30/09/2020"], ["2020-Q1", "2020-Q2", "2020-Q3"]),
        (["01/01/2020", "01/01/2021", "01/01/2022"], ["2020", "2021", "2022"]),
        (["2020-06-30", "2021-06-30", "2022-06-30"], ["2020-06-30", "2021-06-30", "2022-06-30"]),
        (["01/02/2020", "01/13/2020"], ["2020-01-02", "2020-01-13"]),
        (
            ["1.2.2020", "3 Feb 2020", "2020-02-04 00:00:00"],
            ["2020-02-01", "2020-02-03", "2020-02-04"],
        ),
    ],
)
def test_periods(folder, written, served):
    folder.load(
        "Period,Value\n" + "".join(f"{period},{index}\n" for index, period in enumerate(written)),
        *X,
    )
    assert folder.figures() == {period: index for index, period in enumerate(served)}


@pytest.mark.parametrize(
    "content",
    [
        "Year,Quarter,Value\n2020,1,5\n2020,2,6\n",
        "Year,Q1,Q2,Annual\n2020,5,6,5.5\n",
        "Area,2020,,2021,\n,Q1,Q2,Q1,Q2\nN,5,6,,\nS,1,2,3,4\n",
        "Area,2020 Q1 [note 3],2020Q2p\nN,5,6\n",
        "Area,Output 2020Q1,Output 2020Q2\nN,5,6\n",
        "Base year,Reference period,Value\n2015,2020-Q1,5\n2015,2020-Q2,6\n",
        "Series ID,Year,Period,Label,Value\nX,2020,Q01,2020 Qtr1,5\nX,2020,Q02,2020 Qtr2,6\n",
        "Quarter,2020\nQ1,5\nQ2,6\n",
        "Date,Frequency,Value\n2020-02-01,Quarterly,5\n2020-05-01,Quarterly,6\n",
        "Title,Output\nCDID,X\nUnit,£m\nRelease date,14-05-2024\nImportant notes,\n2020 "
        "Q1,5\n2020 Q2,6\n",
    ],
)
def test_a_period_in_two_places(folder, content):
    folder.load(content, *X)
    area = {"ref_area": "N"} if content.startswith("Area") else {}
    assert folder.figures(end_period="2020", **area) == {"2020-Q1": 5, "2020-Q2": 6}


@pytest.mark.parametrize(
    ("content", "option", "figures"),
    [
        ('Year,Value\n2020,"1,234"\n', "--decimal point", {"2020": 1234}),
        ("Year;Value\n2020;1,234\n", "--decimal comma", {"2020": 1.234}),
        ("Year;Value\n2020;1.234\n2021;17\n", "--decimal comma", {"2020": 1234, "2021": 17}),
        ("Date,Value\n03/04/2020,1\n", "--dates month-first", {"2020-03-04": 1}),
        ("Date,Value\n2021-09-01,1\n", "--frequency quarter", {"2021-Q3": 1}),
        ("Area,Sex,2020\nN,M,1\n,F,2\n,Total,3\n", "--blanks above", {"2020": 3}),
        ("Area,2020\nN,1\nS,2\n,3\n", "--blanks total", {"2020": 3}),
        ("Year,Value\n2020,1\n2021,tbc\n", "--missing tbc", {"2020": 1, "2021": None}),
        ("Sex,Value\nF,1\nT,2\n", "--set TIME_PERIOD=2024", {"2024": 2}),
    ],
)
def test_what_is_ambiguous_is_asked_and_an_option_settles_it(folder, content, option, figures):
    assert option.split()[0] in folder.refusal(content, *X)
    folder.load(content, *X, *option.split())
    assert folder.figures() == figures


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("Year,Value\n2020,1\n", (), "--series ID"),
        (
            "Year,Value\n2020,1\n2020,2\n",
            X,
            "line 3: X, NAT, 2020 has a different figure on line 2",
        ),
        ("Year,Sex,Value\n2020,,1\n2020,_T,2\n", X, "a different figure"),
        ("Area,2020,2020\nN,1,2\n", X, "in another column"),
        ("Year,Value\n2020,1\n2021,1,5\n", X, "line 3: the row has 3 cells"),
        ('Year,Value\n2020,"1\n2021,2\n', X, "line 2: a quotation mark is not closed"),
        ("Year;Value\n2020;1,5\n2021;2.5\n", X, "another decimal mark"),
        ("Year,Value\n2020,1\n2021,12k\n2022,3\n", X, '"12k" is not a number'),
        ("Year,Value\n2020,1\n2021,(12)\n2022,3\n", X, '"(12)" is not a number'),
        ("Month,Value\nJan-20,1\n", X, "Write the year in full"),
        ("Date,Value\n43831,1\n", X, '"43831" cannot be read as a period'),
        ("Year,Value\n2020,1\n2020-13,2\n2021,2\n", X, '"2020-13" cannot be read'),
        ("Series,Year,Value\nX,2020,1\nX,2021,1\n,2022,2\n", (), "a figure and no series"),
        ("Year,UNIT_MULT,Value\n2020,lots,1\n", X, "not a power of ten"),
        ("Year,A,Change,B,Change\n2020,1,1.5,2,2.5\n", (), "in another column"),
        ("Year,Date,A,B\n2019,2020,1,5\n", (), "the period may be"),
        ("Year,Value\n", X, "has no table"),
        ("", X, "is empty"),
        (b"PK\x03\x04 broken", X, "damaged"),
        (bytes(range(256)), X, "cannot be read"),
        (CLEAN, ("--set", "colour=red"), '"colour" is not a field'),
        (CLEAN, ("--column", "Place=area"), 'no column "Place"'),
        (CLEAN, ("--column", "Country=place"), '"place" is not a role'),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_what_could_be_misread_is_refused_and_changes_nothing(folder, content, options, cause):
    assert cause in folder.refusal(content, *options)


def test_codes_digits_flags_and_multipliers_are_kept(folder):
    folder.load(
        "REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,OBS_STATUS,UNIT_MULT\n"
        "004,F,2019,12.40,P,Thousands\n004,F,2020,<2.5,,3\n004,F,2021,−3 e,,3\n"
        "004,F,2022,..,,3\n004,F,2023,0,M,3\n004,F,2024,0,A,3\n004,F,2025,-,,3\nNA,F,2020,1,,0\n",
        *X,
    )
    rows = folder.ask(idno="X", ref_area="004")["observations"]
    assert [(row["OBS_VALUE"], row["OBS_STATUS"]) for row in rows] == [
        *((12.4, "P"), (None, None), (-3, "e"), (None, None), (None, "M"), (0, "A"), (None, "-"))
    ]
    assert {(row["SEX"], row["UNIT_MULT"]) for row in rows} == {("F", 3)}
    assert rows[1]["OBS_VALUE_TEXT"] == "<2.5"
    assert b"12.40" in (folder.path / "data/observations.csv").read_bytes()
    assert folder.figures(ref_area="NA") == {"2020": 1}


@pytest.mark.parametrize(
    "content",
    [
        "TIME_PERIOD,OBS_VALUE,CONF_STATUS,UPPER_BOUND\n2020,1,F,1.5\n2021,98765,C,98765.5\n",
        "TIME_PERIOD,OBS_VALUE,obs_conf\n2020,1,Free\n2021,98765,N\n",
        "TIME_PERIOD,OBS_VALUE,OBS_STATUS\n2020,1,A\n2021,98765,Q\n",
        "TIME_PERIOD,OBS_VALUE,OBS_FLAG\n2020,1,p\n2021,98765,bc\n",
        "Year,Value,Confidential\n2020,1,N\n2021,98765,Y\n",
        "Year,Value,Status\n2020,1,\n2021,98765,Confidential\n",
        "Year,Value\n2020,1\n2021,98765 [c]\n",
        'Year,Value,Data Marking\n2020,1,\n2021,98765,"c,p"\n',
        "Year,Value,Flag,Flag Description\n2020,1,A,Official\n2021,98765,S,Suppressed\n",
        "Year,X,X flag,Y,Y flag\n2020,1,,2,p\n2021,98765,c,3,\n",
        "unit,geo\\time\t2020 \t2021 \nNR,DE\t1 \t98765 @C\n",
    ],
)
def test_a_confidential_value_is_never_stored(folder, content):
    printed = folder.load(content, *X)
    assert folder.figures() == {"2020": 1, "2021": None}
    assert "Did not store 1 figure" in printed
    assert not any(
        b"98765" in (content or b"") for content in (*folder.files().values(), printed.encode())
    )


def test_each_row_left_out_is_reported_with_why(folder):
    printed = folder.load("Year,Value\n2020,1\n\n2020,1.0\nAverage,1\nA footnote\n", *X)
    for piece in (
        "read 5 rows",
        "(empty): line 3",
        "(the same as an earlier row): line 4",
        '("Average" is not a period): line 5',
        "a note or a name): line 6",
    ):
        assert piece in printed


def test_a_role_can_be_corrected(folder):
    content = "Year,Zone,Kenya,Uganda\n2020,urban,1,2\n"
    folder.load(content, *X, "--across", "area", "--column", "zone=breakdown:Residence")
    assert folder.ask(idno="X", ref_area="Uganda")["observations"][0] == {
        "TIME_PERIOD": "2020",
        "OBS_VALUE": 2,
        "OBS_STATUS": None,
        "RESIDENCE": "urban",
    }


def test_series_side_by_side_keep_their_own_frequency_and_unit(folder):
    rows = "".join(
        f"2020-{month:02}-01,{month},{(month % 3 == 1 and month) or ''}\n" for month in range(1, 8)
    )
    folder.load("Date,M,Q\n,percent,million USD\n" + rows)
    assert folder.figures("Q", start_period="2020-Q2")["2020-Q2"] == 4
    assert folder.figures("M")["2020-04"] == 4
    assert folder.ask(idno="Q")["UNIT_MEASURE"] == "million USD"


def test_a_title_that_is_also_a_role_does_not_hide_a_column_of_figures(folder):
    folder.load("Year,Area,Units\n2020,12.5,300\n2021,13.5,400\n")
    assert (folder.figures("Area")["2020"], folder.figures("Units")["2021"]) == (12.5, 400)


def test_years_that_span_two(folder):
    folder.load("Fiscal year,Value\n2011-12,3\n", *X)
    folder.load("Start year,End year,Value\n2015,2020,5\n", *X)
    assert folder.figures() == {"2011/2012": 3, "2015/2020": 5}


@pytest.mark.parametrize(
    ("tabs", "column"), [(["Males", "Females"], "SHEET"), (["2020", "2021"], "TIME_PERIOD")]
)
def test_alike_sheets_are_told_apart_by_their_names(folder, tabs, column):
    header = ["Area", "2020" if column == "SHEET" else "Value"]
    folder.load(
        spreadsheets.as_workbook(
            {tab: [header, ["N", str(index)]] for index, tab in enumerate(tabs)}
        ),
        *X,
    )
    rows = folder.ask(idno="X")["observations"]
    assert {row[column]: row["OBS_VALUE"] for row in rows} == {tabs[0]: 0, tabs[1]: 1}


def test_a_place_within_a_place_is_not_taken_for_it(folder):
    folder.load(
        "Region,District,Year,Value\n,,2020,9\nN,,2020,5\nN,Hill,2020,2\nN,Bay,2020,3\n", *X
    )
    assert [folder.figures(ref_area=area)["2020"] for area in ("NAT", "N", "Bay")] == [9, 5, 3]


@pytest.mark.parametrize(
    "content",
    [
        "Year,NACE,Value\n2020,S,1\n2020,T,2\n",
        "Year,Kind,Kind name,Value\n2020,S,Ships,1\n2020,T,Trains,2\n",
        "Year,Freq,Value\n2020,A,1\n2020-Q1,T,2\n",
    ],
)
def test_a_t_that_is_no_total_does_not_hide_the_other_rows(folder, content):
    folder.load(content, *X)
    assert sorted(row["OBS_VALUE"] for row in folder.ask(idno="X")["observations"]) == [1, 2]


def test_sdmx_rows_that_hold_only_attributes_reach_their_figures(folder):
    header = "STRUCTURE;STRUCTURE_ID;ACTION;REF_AREA;TIME_PERIOD;OBS_VALUE;UNIT_MULT;CONF_STATUS\n"
    rows = ["DE;2020;1,5;;", "FR;2020;2,5;;", ";;;6;", "FR;;;;C"]
    folder.load(header + "".join(f"dataflow;A:X(1.0);I;{row}\n" for row in rows))
    assert folder.ask(idno="X", ref_area="DE")["UNIT_MULT"] == 6
    assert [folder.figures(ref_area=area) for area in ("DE", "FR")] == [
        {"2020": 1.5},
        {"2020": None},
    ]


def test_a_workbook_with_merged_names_dates_and_a_hidden_sheet(folder):
    with xlsxwriter.Workbook(file := folder.root / "book.xlsx") as book:
        book.add_worksheet("Read me").write_column(0, 0, ["About", "These figures are made up."])
        sheet, day = book.add_worksheet("Figures"), book.add_format({"num_format": "mmm-yy"})
        sheet.merge_range("A1:D1", "Table 1")
        sheet.write_row(2, 0, ["Region", "Sex"])
        sheet.write_row(2, 2, [date(2020, month, 1) for month in (1, 2, 3)], day)
        sheet.merge_range("A4:A5", "004")
        sheet.write_row(3, 1, ["F", 1, 1, 1])
        sheet.write_row(4, 1, ["Total", 0.1 + 0.2, 1.234, "2,5"])
        hidden = book.add_worksheet("Working")
        hidden.write_row(0, 0, ["Year", "Value"])
        hidden.write_row(1, 0, [2020, 666])
        hidden.hide()
    assert "sheet Read me has no table" in folder.load(file, *X)
    assert folder.figures() == {"2020-01": 0.3, "2020-02": 1.234, "2020-03": 2.5}
    assert folder.ask(idno="X")["REF_AREA"] == "004"


def test_parquet(folder):
    columns = {
        "ref_area": pyarrow.array(["NA", "NA", "NA"]).dictionary_encode(),
        "date": pyarrow.array([date(year, 1, 1) for year in (2020, 2021, 2022)]).cast(
            "timestamp[ns]"
        ),
        "value": pyarrow.array([1.234, None, float("nan")], "float32"),
    }
    parquet.write_table(pyarrow.table(columns), file := folder.root / "table.parquet")
    folder.load(file, *X)
    assert folder.figures(ref_area="NA") == {"2020": 1.234, "2021": None, "2022": None}


def test_an_archive_is_read_whatever_its_names_and_refused_past_its_limit(folder, monkeypatch):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../../table.csv", CLEAN)
        archive.writestr("__MACOSX/._table.csv", "\0")
        archive.writestr("readme.pdf", "%PDF")
    assert "readme.pdf is not a table" in folder.load(buffer.getvalue(), name="all.zip")
    assert folder.figures(ref_area="Côte") == EXPECTED
    assert not list(folder.root.rglob("table.csv"))
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", 10)
    assert "unpacks to more than" in folder.refusal(buffer.getvalue(), name="all.zip")
