"""PC-Axis files as long tables."""

import pytest

from manifest_server.common.errors import InputError
from manifest_studio.ingest.containers import UnreadableEncoding
from manifest_studio.ingest.containers.sheet import Cell, CellType, text_of
from manifest_studio.ingest.formats import pcaxis
from tests.support import shared

FARMS = """CHARSET="ANSI";
CODEPAGE="iso-8859-1";
LANGUAGE="en";
LANGUAGES="en","sv";
MATRIX="AG01";
TITLE="Farms by county, contents and quarter";
CONTENTS="Farms";
CONTENTS[sv]="Gårdar";
STUB="county";
STUB[sv]="län";
HEADING="contents","quarter";
HEADING[sv]="innehåll","kvartal";
CONTVARIABLE="contents";
VALUES("county")="All",
"North (new); upper";
VALUES[sv]("län")="Alla","Norr";
VALUES("contents")="Area","Prices";
VALUES[sv]("innehåll")="Areal","Priser";
VALUES("quarter")="Winter 2024","Spring 2024";
TIMEVAL("quarter")=TLIST(Q1),"20241","20242";
CODES("county")="00","01";
CODES("contents")="HA","PR";
MAP("county")="counties";
ELIMINATION("county")="All";
UNITS="various";
UNITS("Area")="hectares";
UNITS("Prices")="index";
BASEPERIOD("Prices")="2020";
LAST-UPDATED("Area")="20240815 08:00";
SOURCE="Farm Office#Land Registry";
NOTE="Small farms are <b>left</b> o"
"ut.#.. = Not available";
NOTE("county")="Borders of 2020.";
VALUENOTE("contents","Prices")="Without tax.";
VALUENOTE("county","North (new); upper")="Enlarged.";
CELLNOTE("*","Area","Spring 2024")="Flooded.";
DATANOTECELL("00","PR","*")="p";
DATASYMBOL3="Withheld by the office";
DATA=
12.40 13 100.0 101.5
".." "-" "..." -1e-2;
"""


@pytest.fixture
def read(tmp_path):
    def read_table(content, encoding=""):
        data = content if isinstance(content, bytes) else content.encode("cp1252")
        (file := tmp_path / "table.px").write_bytes(data)
        assert pcaxis.recognises(data[:4096])
        [(sheet, declaration)] = pcaxis.read(file, file.name, encoding)
        return [list(map(text_of, row)) for _, row in sheet.lines()], declaration

    return read_table


def small(statements="", values='"a","b"', data="1 2;"):
    return f'MATRIX="T";\nSTUB="x";\nVALUES("x")={values};\n{statements}\nDATA={data}'


def test_each_cell_is_a_line_with_its_published_digits(read):
    rows, declaration = read(FARMS)
    north = ["01", "North (new); upper"]
    assert rows == [
        ["SERIES", "COUNTY", "county", "TIME_PERIOD", "OBS_VALUE", "OBS_STATUS", "attribute:NOTE"],
        ["AG01.HA", "00", "All", "2024-Q1", "12.40", "", ""],
        ["AG01.HA", "00", "All", "2024-Q2", "13", "", "Flooded."],
        ["AG01.PR", "00", "All", "2024-Q1", "100.0", "p", ""],
        ["AG01.PR", "00", "All", "2024-Q2", "101.5", "p", ""],
        ["AG01.HA", *north, "2024-Q1", "", "..", "Enlarged."],
        ["AG01.HA", *north, "2024-Q2", "0", "-", "Enlarged. Flooded."],
        ["AG01.PR", *north, "2024-Q1", "", "...", "Enlarged."],
        ["AG01.PR", *north, "2024-Q2", "-0.01", "", "Enlarged."],
    ]
    assert {title: role.spelling for title, role in declaration.roles.items()} == {
        "SERIES": "series",
        "COUNTY": "area",
        "county": "label:COUNTY",
        "TIME_PERIOD": "period",
        "OBS_VALUE": "value",
        "OBS_STATUS": "status",
        "attribute:NOTE": "note",
    }


def test_series_and_codes_are_described_in_every_language(read):
    metadata = read(FARMS)[1].metadata
    notes = "Small farms are left out.\n.. = Not available\ncounty: Borders of 2020."
    common = {"sources": "Farm Office; Land Registry", "total:COUNTY": "00"}
    assert metadata.series == {
        "AG01.HA": common
        | {"name": "Farms, Area", "name@sv": "Gårdar, Areal", "measurement_unit": "hectares"}
        | {"RELEASE": "2024-08-15", "footnotes": notes},
        "AG01.PR": common
        | {"name": "Farms, Prices", "name@sv": "Gårdar, Priser", "measurement_unit": "index"}
        | {"base_period": "2020", "footnotes": f"Without tax.\n{notes}"},
    }
    assert list(metadata.labels["COUNTY", "00"].items()) == [
        ("label@en", "All"),
        ("label@sv", "Alla"),
    ]
    assert metadata.labels["OBS_STATUS", ".."] == {"label@en": "Not available"}
    assert metadata.labels["OBS_STATUS", "..."] == {"label@en": "Withheld by the office"}


@pytest.mark.parametrize(
    ("values", "timeval", "periods"),
    [
        ('"2023","2024"', 'TLIST(A1),"2023","2024"', ["2023", "2024"]),
        ('"2024","2023"', 'TLIST(A1, "2023"-"2024")', ["2024", "2023"]),
        ('"Dec","Jan"', 'TLIST(M1, "202312"-"202401")', ["2023-12", "2024-01"]),
        ('"Jan 2024","Dec 2023"', 'TLIST(M1),"202312","202401"', ["2024-01", "2023-12"]),
        ('"2024V09","2024V10"', "TLIST(W1)", ["2024-W09", "2024-W10"]),
        ('"a","b"', 'TLIST(H1),"20241","20242"', ["2024-S1", "2024-S2"]),
        ('"2022/23","2023/24"', 'TLIST(A1),"2022","2023"', ["2022/23", "2023/24"]),
        ('"2024K1","2024K2"', "", ["2024-Q1", "2024-Q2"]),
    ],
)
def test_periods(read, values, timeval, periods):
    rows, _ = read(small(f'TIMEVAL("x")={timeval};' if timeval else "", values))
    assert rows[0][1] == "TIME_PERIOD"
    assert [row[1] for row in rows[1:]] == periods


def test_the_asterisk_of_a_provisional_period_becomes_a_status(read):
    rows, _ = read(small('TIMEVAL("x")=TLIST(A1),"2023","2024";', '"2023","2024*"'))
    assert rows[1:] == [["T", "2023", "1", ""], ["T", "2024", "2", "*"]]


def test_rows_with_keys_give_only_the_cells_that_are_listed(read):
    rows, declaration = read(
        'MATRIX="T";STUB="kind","år";HEADING="sex";VALUES("kind")="Big cars","Vans";'
        'CODES("kind")="C","V";VALUES("år")="2023","2024";VALUES("sex")="F","M";'
        'KEYS("kind")=VALUES;KEYS("år")=CODES;DATA=\n"Vans","2024",1 2\n"Big cars","2023",3 ".";'
    )
    assert rows[1:] == [
        ["T", "V", "Vans", "F", "F", "2024", "1", ""],
        ["T", "V", "Vans", "M", "M", "2024", "2", ""],
        ["T", "C", "Big cars", "F", "F", "2023", "3", ""],
        ["T", "C", "Big cars", "M", "M", "2023", "", "."],
    ]
    assert "leaves out some combinations" in declaration.metadata.series["T"]["footnotes"]
    assert "KIND" not in declaration.roles


def test_two_values_of_one_name_stay_apart(read):
    rows, _ = read(small(values='"Other","Other"'))
    assert [row[1:3] for row in rows[1:]] == [["Other", "Other"], ["Other (2)", "Other"]]


def test_figures_are_whole_across_the_blocks_that_are_read(read):
    figures = [f"{number}.50" for number in range(60_000)]
    values = ",".join(f'"v{figure}"' for figure in figures)
    rows, _ = read(small(values=values, data=" ".join(figures)))
    assert [row[3] for row in rows[1:]] == figures


def test_the_code_page_is_obeyed_unless_the_file_is_utf_8(read):
    values = '"Север","Южный"'
    declared = small('CODEPAGE="windows-1251";', values)
    for data in (declared.encode("cp1251"), declared.encode("utf-8-sig")):
        assert read(data)[0][1][1] == "Север"
    with pytest.raises(UnreadableEncoding):
        read(small("", values).encode("cp1251"))
    assert read(small("", values).encode("cp1251"), "cp1251")[0][1][1] == "Север"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (small(data="1"), "1 figure after DATA, and its variables call for 2"),
        (small(data="1,5 2,5;"), "4 figures after DATA"),
        (small(data="1 12k;"), '"12k" among its figures'),
        (small('CODES("x")="a";'), "2 values and 1 code"),
        (small('HEADING="y";'), 'no VALUES for the variable "y"'),
        (small('NOTE="open;'), "line 4"),
        (small("CONFIDENTIAL=1;"), "CONFIDENTIAL"),
        (small('KEYS("x")=VALUES;', data='"c",1;'), 'starts "c"'),
        (small('KEYS("x")=VALUES;', data='"a",1\n'), "cut short"),
        ('MATRIX="T";DATA=1;', "neither STUB nor HEADING"),
        ('MATRIX="T";', "ends before its DATA"),
        (small('HEADING="y";VALUES("y")=' + '"a",' * 5000 + ";", '"a",' * 5000), "20 million"),
    ],
    ids=range(12),
)
def test_a_faulty_file_is_refused(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("start", [b"MATRIX,Year\n", b'TITLE="x";2020\n', b"sep=;\n", b""])
def test_other_files_are_not_recognised(start):
    assert not pcaxis.recognises(start)


def test_a_published_file():
    [(sheet, declaration)] = pcaxis.read(shared("corpus/tables/pxweb/TAB001.px"), "TAB001.px", "")
    lines = dict(sheet.lines())
    assert len(lines) == sheet.height == 1 + 30 * 3 * 22 * 3
    assert lines[3][-3:] == ["1991", Cell("4041797", CellType.NUMBER), ""]
    assert declaration.metadata.labels["REGION", "AT"]["label@sv"] == "Österrike"
