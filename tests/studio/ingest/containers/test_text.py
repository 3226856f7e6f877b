"""Text tables, archives and Parquet files as sheets."""

import gzip
import zipfile
from datetime import date, datetime
from decimal import Decimal

import pyarrow
import pytest
from pyarrow import parquet

from manifest_server.common.errors import InputError
from manifest_studio.ingest.containers import (
    UnreadableEncoding,
    archive,
    records_under,
    sheets_of,
    unpack,
)
from manifest_studio.ingest.containers.sheet import Cell, CellType
from tests.support import shared


@pytest.fixture
def opened(tmp_path):
    def open_table(content, encoding="", name="table.csv"):
        data = content if isinstance(content, bytes) else content.encode()
        (file := tmp_path / "upload").write_bytes(data)
        [sheet] = sheets_of(file, name, encoding)
        return sheet

    return open_table


def rows(sheet):
    return [row for _, row in sheet.lines()]


def test_a_row_has_the_number_of_its_first_line(opened):
    sheet = opened('a , b\n\n"two\n lines" ,2\r\nlast,,\n')
    assert list(sheet.lines()) == [
        (1, ["a", "b"]),
        (2, []),
        (3, ["two\n lines", "2"]),
        (5, ["last", "", ""]),
    ]


def test_an_indented_first_cell_keeps_its_indent(opened):
    sheet = opened(
        'All ,1\n  Food, 2\n"    Rice",3\n\xa0Tea,4\n\u3000\u3000米,5\n  ,6\n "A, b",7\n'
    )
    assert [row[0] for row in rows(sheet)] == [
        "All",
        Cell("Food", indent=2),
        Cell("Rice", indent=4),
        Cell("Tea", indent=1),
        Cell("米", indent=2),
        "",
        Cell("A, b", indent=1),
    ]


def test_an_indent_is_found_far_down_a_file(opened):
    assert rows(opened("All,1\n" * 50_000 + " Food,2\n"))[-1] == [Cell("Food", indent=1), "2"]


@pytest.mark.parametrize(
    ("content", "separator"),
    [
        ("Area;2020;2021\nN;1,5;2,5\n", ";"),
        ("Area;Value\nN;1,5\nS;2,5\n", ";"),
        ("freq,unit,geo\\time\t2020\nA,NR,DE\t1\nA,NR,FR\t2\n", "\t"),
        ("Births, by area, sex and year\n" * 20 + "Area;2020\nN;1\n", ";"),
        ('Area;2020\nN;1\n"Notes:\n' + "a,b,1,2\n" * 20 + '"\n', ";"),
        ("Year, Value\n2020, 1\n", ","),
        ("a|b\n1|2\n", "|"),
    ],
)
def test_the_separator(opened, content, separator):
    assert opened(content).separator == separator


def test_a_line_that_names_the_separator_is_obeyed_and_not_shown(opened):
    assert rows(opened("sep=;\n1,2,3;4\n")) == [[], ["1,2,3", "4"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_missing_last_line_break_is_noticed(opened, encoding):
    assert opened("a,b\n1,2".encode(encoding)).is_unterminated
    assert not opened("a,b\n1,2\r\n".encode(encoding)).is_unterminated


@pytest.mark.parametrize(
    ("encoding", "recorded"),
    [("utf-8", "utf_8"), ("utf-8-sig", "utf_8"), ("utf-16", "utf_16"), ("cp1252", "cp1252")],
)
@pytest.mark.parametrize(
    "word",
    [
        "Côte d’Ivoire",
        "População",
        "Þýðing",
        "Määrä",
        "€/m²",
        "à",
        "……",
        "« Été »",
        "1º año",
        "Größe",
    ],
)
def test_the_usual_encodings_need_no_question(opened, word, encoding, recorded):
    sheet = opened(f"{word},2020\nx,1\n".encode(encoding))
    assert (rows(sheet)[0], sheet.encoding) == ([word, "2020"], recorded)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Область;Население\nСеверная область;5\nЮжная область;6\n", "cp1251"),
        ("Περιφέρεια;Πληθυσμός\nΒόρεια περιοχή;5\n", "cp1253"),
        ("sex,2020\n男,1\n女,2\n", "gb18030"),
        ("地域,人口\n北の県,5\n", "cp932"),
        ("Województwo;Ogółem\nmałopolskie;5\nśląskie;6\n", "cp1250"),
        ("Année;Région\n2020;5\n", "cp850"),
    ],
)
def test_another_code_page_is_asked_about_and_then_obeyed(opened, text, encoding):
    with pytest.raises(UnreadableEncoding):
        opened(text.encode(encoding))
    sheet = opened(text.encode(encoding), encoding)
    assert sheet.separator.join(rows(sheet)[0]) == text.splitlines()[0]
    assert sheet.encoding == encoding


@pytest.mark.parametrize(
    ("path", "proposal", "word"),
    [
        ("cases/tables/gb18030.csv", "gb18030", "地区"),
        ("corpus/tables/japan/zmi2020s.csv", "cp932", "類"),
    ],
)
def test_the_question_proposes_an_encoding_and_shows_a_word(path, proposal, word):
    with pytest.raises(UnreadableEncoding, match=word) as raised:
        sheets_of(shared(path), "table.csv")
    assert raised.value.proposal == proposal


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        ("a,b\n", "klingon", '"klingon" is not an encoding'),
        ("a,b\n", "base64", '"base64" is not an encoding'),
        ("Côte,b\n".encode("cp1252"), "utf-8", "not text in utf-8"),
        ("Côte,b\n".encode("utf-8-sig"), "cp1251", "it is Unicode, not cp1251"),
        ("a,b\n".encode("utf-16-le"), "", "zero bytes"),
        (bytes(range(256)), "", "cannot be read"),
        (" \n", "", "is empty"),
        ("%PDF-1.7", "", "is not a table"),
        ('a,b\n1,"2\n3,4\n', "", "line 2: a quotation mark is not closed"),
        ("a,b\n1," + "x" * 140_000, "", "131,072"),
        ("a,b\n" + "1," * 3_000_000, "", "line 2: it is longer than 2 MB"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_refused(opened, content, encoding, cause):
    with pytest.raises(InputError, match=cause):
        rows(opened(content, encoding))


def test_utf_16_without_its_mark_can_be_named(opened):
    assert rows(opened("é,b\n".encode("utf-16-le"), "utf-16-le")) == [["é", "b"]]


def test_records_stand_under_the_first_header_that_has_their_columns():
    data = b"My list\nQuestion;Tool\nWhat of 1,2,3,4,5,6?;get\n\n"
    assert records_under(data, "list.csv", ["question"], str.lower) == [
        (3, {"question": "What of 1,2,3,4,5,6?", "tool": "get"})
    ]
    with pytest.raises(InputError, match="needs the columns answer"):
        records_under(data, "list.csv", ["answer"], str.lower)
    with pytest.raises(InputError, match='line 2: a cell that holds "," needs quotation marks'):
        records_under(b"question,tool\na,b,c\n", "list.csv", ["question"], str.lower)


def test_archives_are_unpacked_within_their_limit(tmp_path, monkeypatch):
    with zipfile.ZipFile(file := tmp_path / "all.zip", "w") as package:
        package.writestr("../a.csv", "a,b\n1,2\n3,4\n")
        package.writestr("__MACOSX/._a.csv", "\0")
    [(name, copy)] = unpack(file, "all.zip", tmp_path).items()
    assert (name, copy.parent, copy.read_text()) == (
        "all.zip/../a.csv",
        tmp_path,
        "a,b\n1,2\n3,4\n",
    )
    (packed := tmp_path / "b.csv.gz").write_bytes(gzip.compress(b"a,b\n" * 9))
    assert list(unpack(packed, "b.csv.gz", tmp_path)) == ["b.csv"]
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 10)
    for path in (file, packed):
        with pytest.raises(InputError, match="unpacks to more than"):
            unpack(path, path.name, tmp_path)


def test_a_table_that_starts_like_a_zip_is_a_table(opened):
    assert rows(opened("PK,2020\nx,1\n"))[0] == ["PK", "2020"]


def test_parquet_keeps_the_types_of_its_columns(tmp_path):
    columns = {
        "area": pyarrow.array([" NA", None]).dictionary_encode(),
        "day": [date(2020, 1, 1), None],
        "moment": [datetime(2020, 1, 1), datetime(2020, 1, 2, 9, 30)],
        "float": pyarrow.array([1.234, float("nan")], "float32"),
        "decimal": [Decimal("12.40"), None],
        "count": [3, None],
    }
    parquet.write_table(pyarrow.table(columns), file := tmp_path / "table.parquet")
    [sheet] = sheets_of(file, file.name)
    day = Cell("2020-01-01", CellType.DATE)
    numbers = [Cell(text, CellType.NUMBER) for text in ("1.234", "12.40", "3")]
    morning = Cell("2020-01-02", CellType.DATE, "2020-01-02 09:30:00.000000")
    assert list(sheet.lines()) == [
        (1, list(columns)),
        (2, ["NA", day, day, *numbers]),
        (3, ["", "", morning, "", "", ""]),
    ]
