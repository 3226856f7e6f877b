"""JSON-stat files as long tables."""

import json

import pytest

from manifest_server.common.errors import InputError
from manifest_studio.ingest.containers.sheet import text_of
from manifest_studio.ingest.formats import jsonstat
from tests.support import shared

DIMENSIONS = {
    "place": {
        "label": "region",
        "note": ["Borders of 2020."],
        "category": {
            "index": {"N": 1, "ALL": 0},
            "label": {"N": "North", "ALL": "Everywhere"},
            "child": {"ALL": ["N"]},
        },
    },
    "month": {"category": {"index": ["2024M06", "2024M07"]}},
    "measure": {
        "category": {
            "label": {"JOBS": "Jobs"},
            "unit": {"JOBS": {"label": "thousands of jobs", "base": "jobs", "multiplier": 3}},
        }
    },
}
LAYOUT = {
    "id": ["place", "month", "measure"],
    "size": [2, 2, 1],
    "role": {"geo": ["place"], "time": ["month"], "metric": ["measure"]},
}


def dataset(**changes):
    return {
        "version": "2.0",
        "class": "dataset",
        "label": "Jobs in 2020-2024",
        "source": "Labour Office",
        "updated": "2024-08-15T08:00:00Z",
        **LAYOUT,
        "dimension": DIMENSIONS,
        "value": [1, 2, None, 4],
    } | changes


@pytest.fixture
def read(tmp_path):
    def read_tables(document):
        text = document if isinstance(document, str) else json.dumps(document)
        (file := tmp_path / "table.json").write_text(text, encoding="utf-8-sig")
        assert jsonstat.recognises(file.read_bytes()[:4096])
        return [
            ([list(map(text_of, row)) for _, row in sheet.lines()], declaration)
            for sheet, declaration in jsonstat.read(file, file.name, "")
        ]

    return read_tables


def test_a_dataset_keeps_its_digits_and_its_description(read):
    [(rows, declaration)] = read(json.dumps(dataset()).replace("[1, 2,", "[12.40, 2E3,"))
    assert rows == [
        ["SERIES", "PLACE", "region", "TIME_PERIOD", "OBS_VALUE", "OBS_STATUS"],
        ["JOBS_IN", "ALL", "Everywhere", "2024-06", "12.40", ""],
        ["JOBS_IN", "ALL", "Everywhere", "2024-07", "2000", ""],
        ["JOBS_IN", "N", "North", "2024-06", "", ""],
        ["JOBS_IN", "N", "North", "2024-07", "4", ""],
    ]
    assert (declaration.roles["PLACE"].spelling, declaration.roles["region"].spelling) == (
        "area",
        "label:PLACE",
    )
    assert declaration.metadata.labels["PLACE", "N"] == {"label": "North"}
    assert declaration.metadata.series["JOBS_IN"] == {
        "name": "Jobs in 2020-2024",
        "measurement_unit": "jobs",
        "UNIT_MULT": "3",
        "sources": "Labour Office",
        "RELEASE": "2024-08-15",
        "total:PLACE": "ALL",
        "footnotes": "region: Borders of 2020.",
    }


@pytest.mark.parametrize(
    ("status", "statuses"),
    [
        ("p", ["p"] * 4),
        (["p"], ["p"] * 4),
        (["a", None, "..", "p"], ["a", "", "..", "p"]),
        ({"2": ".."}, ["", "", "..", ""]),
    ],
)
def test_the_forms_of_status(read, status, statuses):
    [(rows, _)] = read(dataset(status=status))
    assert [row[-1] for row in rows[1:]] == statuses


def test_sparse_values_give_the_cells_that_have_a_value_or_a_status(read):
    [(rows, _)] = read(dataset(value={"3": 4, "0": 0}, status={"2": "c"}))
    assert [row[2:] for row in rows[1:]] == [
        ["Everywhere", "2024-06", "0", ""],
        ["North", "2024-06", "", "c"],
        ["North", "2024-07", "4", ""],
    ]


def test_a_vast_sparse_cube_costs_only_its_values(read):
    names = list("abcdef")
    dimensions = {name: {"category": {"index": [f"c{n}" for n in range(100)]}} for name in names}
    [(rows, _)] = read(dataset(id=names, size=[100] * 6, dimension=dimensions, value={"10203": 7}))
    assert [row[1:13:2] for row in rows[1:]] == [["c0", "c0", "c0", "c1", "c2", "c3"]]


def test_what_pxweb_adds(read):
    sex = {"category": {"index": ["0", "1"], "note": {"1": ["Revised."]}}}
    contents = {
        "category": {
            "label": {"I": "Index", "W": "Weight"},
            "unit": {"I": {"base": "points"}},
            "note": {"W": ["Per mille."]},
        },
        "extension": {"basePeriod": {"I": "2015"}},
    }
    [(rows, declaration)] = read(
        dataset(
            id=["Kjønn", "ContentsCode"],
            size=[2, 2],
            role={"metric": ["ContentsCode"]},
            dimension={
                "Kjønn": sex | {"extension": {"elimination": True, "eliminationValueCode": "0"}},
                "ContentsCode": contents,
            },
            extension={"px": {"matrix": "W1", "contents": "01234: Wages,", "language": "no"}},
        )
    )
    assert rows[0] == ["SERIES", "KJONN", "Kjønn", "OBS_VALUE", "OBS_STATUS", "attribute:NOTE"]
    assert rows[-1] == ["W1.W", "1", "1", "4", "", "Revised."]
    index, weight = declaration.metadata.series.values()
    assert (index["name"], index["measurement_unit"]) == ("Wages, Index", "points")
    assert (index["base_period"], index["total:KJONN"]) == ("2015", "0")
    assert weight["footnotes"] == "Per mille."
    assert declaration.metadata.labels["KJONN", "1"] == {"label@no": "1"}


def test_what_eurostat_adds(read):
    extension = {"id": "LFS_M", "lang": "EN", "status": {"label": {"p": "provisional"}}}
    [(rows, declaration)] = read(dataset(role=None, extension=extension))
    assert rows[1] == ["LFS_M", "ALL", "Everywhere", "2024-06", "1", ""]
    assert "PLACE" not in declaration.roles
    assert declaration.metadata.labels["OBS_STATUS", "p"] == {"label@en": "provisional"}


def test_only_the_first_geographic_dimension_is_the_area(read):
    [(_, declaration)] = read(dataset(role={"geo": ["month", "place"], "time": ["measure"]}))
    assert (declaration.roles["MONTH"].spelling, declaration.roles["PLACE"].spelling) == (
        "area",
        "breakdown:PLACE",
    )


def test_each_dataset_of_a_bundle_or_a_collection_is_a_table(read):
    old = {"label": "Jobs", "value": [1, 2, 3, 4], "dimension": DIMENSIONS | LAYOUT}
    assert [rows[1][0] for rows, _ in read({"dataset": old, "old": old})] == ["JOBS", "old"]
    collection = {"class": "collection", "link": {"item": [dataset(label="Jobs")] * 2}}
    assert [rows[1][0] for rows, _ in read(collection)] == ["JOBS", "JOBS_2"]


def test_long_labels_that_differ_at_the_end_are_different_series(read):
    labels = [f"{'Jobs by a long list of things ' * 3} in {area}" for area in ("North", "South")]
    assert len({read(dataset(label=label))[0][0][1][0] for label in labels}) == 2


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (dataset(value=[1]), "1 value for 4 cells"),
        (dataset(value={"4": 1}), '"4" is not the number of one of its 4 cells'),
        (dataset(value=[1, 2, "3,5", 4]), '"3,5" is not a number'),
        (dataset(value=[1, 2, [3], 4]), "is not a number"),
        (dataset(status=["a", "b"]), "2 entries for 4 cells"),
        (dataset(size=[1, 4, 1]), '"size" differs'),
        (dataset(id=["place", "age"]), 'the dimension "age"'),
        (dataset(id=[f"d{n}" for n in range(51)]), "more than 50 dimensions"),
        (json.dumps(dataset())[:-9], "not valid JSON"),
        ('{"class": "dataset", "a": ' + "[" * 10**5, "nested too deeply"),
        ({"class": "collection"}, "holds no JSON-stat dataset"),
        ({"class": "collection", "link": {"item": [{"class": "dataset"}]}}, "only links"),
    ],
    ids=range(12),
)
def test_a_faulty_file_is_refused(read, document, cause):
    with pytest.raises(InputError, match=cause):
        read(document)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(jsonstat, "MOST_BYTES", 10)
    with pytest.raises(InputError, match="is larger than"):
        read(dataset())


@pytest.mark.parametrize(
    "start", [b'{"openapi": "3.0.0", "class": "dataset"', b'{"value": [1, 2]}', b"a,b\n", b""]
)
def test_other_files_are_not_recognised(start):
    assert not jsonstat.recognises(start)


def test_published_files(read):
    folder = shared("corpus/tables/pxweb")
    (oecd, _), (canada, _) = read((folder / "oecd-canada.json").read_text("utf-8"))
    assert oecd[1][:5] == ["oecd", "AU", "Australia", "2003", "5.943826289"]
    assert {row[0] for row in canada[1:]} == {"canada.POP", "canada.PERCENT"}
    [(galicia, _)] = read((folder / "galicia-2.0.json").read_text("utf-8"))
    assert galicia[2][-4:] == ["A Coruña", "2001", "1096027", ""]
