"""Ordinary questions about places and groups, each answered by one call of a real client."""

import asyncio
import csv
import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manifest_server import read_project
from manifest_server.common.errors import CallError, UnknownCodeError
from manifest_server.runtime import open_runtime
from manifest_studio.common.bundled import EXAMPLE
from tests.support import changing_manifest, connected

pytestmark = pytest.mark.anyio

CODES = """codelist,code,label,parent,aliases,national
REF_AREA,AR,Argentina,,TOTAL DEL PAÍS|01,yes
REF_AREA,NORTH,Norte,AR,,
REF_AREA,CENTRE,Centro,AR,,
REF_AREA,SAL,Salta,NORTH,Old North,
REF_AREA,JUJ,Jujuy,NORTH,Old North,
REF_AREA,CBA,Córdoba,CENTRE,,
REF_AREA,CBA_C,Córdoba,CBA,,
REF_AREA,K+1,Villa D’Or,CENTRE,,
AGE,Y0,0-64,,,
AGE,Y65,65+,,,
AGE,Y80,80+,Y65,,
AGE,YOUNG,0-64,,,
"""
ROWS = """SERIES,REF_AREA,AGE,TIME_PERIOD,OBS_VALUE,OBS_STATUS
NEW,AR,,2023,100,
NEW,AR,,2024,101,
NEW,AR,Y0,2024,80,
NEW,AR,Y65,2024,21,
NEW,AR,Y80,2024,5,
NEW,NORTH,,2024,30,
NEW,SAL,,2023,19,
NEW,SAL,,2024,20,
NEW,JUJ,,2022,9,
NEW,JUJ,,2024,,Q
NEW,CBA,,2024,50,
NEW,K+1,Y0,2024,2,
"""


@pytest.fixture
def project(example):
    (example / "data/codes.csv").write_text(CODES, encoding="utf-8")
    (example / "data/series-new.csv").write_text("idno,name\nNEW,Residents\n")
    (example / "data/observations-new.csv").write_text(ROWS)
    with changing_manifest(example) as manifest:
        manifest["tools"][2]["inputs"]["filter"] = {"type": "string", "description": "Any."}
    return example


async def ask(project, idno="NEW", **arguments):
    async with connected(project) as client:
        result = await client.call_tool("get_observations", {"idno": idno, **arguments})
    return result.content[0].text if result.is_error else result.structured_content


def cells(answer, *names):
    assert isinstance(answer, dict), answer
    rows = answer["observations"]
    return [(*(row.get(name) for name in names), row["OBS_VALUE"]) for row in rows]


async def test_three_questions_take_one_search_and_one_call_each():
    with (EXAMPLE / "data/observations.csv").open(encoding="utf-8") as stream:
        published = {
            row["REF_AREA"]: float(row["OBS_VALUE"])
            for row in csv.DictReader(stream)
            if list(row.values())[2:5] == ["_T", "_T", "2025-Q2"] and "UNEMP" in row["SERIES"]
        }
    async with connected(EXAMPLE) as client:
        found = await client.call_tool("search_series", {"query": "unemployment", "limit": "3"})
        idno = found.structured_content["results"][0]["idno"]
        for asked, areas in [
            ("Marenia/*", ["NORTH", "SOUTH", "COAST", "HIGH"]),
            ("Northern Region + highlands", ["NORTH", "HIGH"]),
            ("région côtière", ["COAST"]),
        ]:
            arguments = {"idno": idno, "ref_area": asked, "latest": 1}
            result = await client.call_tool("get_observations", arguments)
            answer = result.structured_content
            rows = {row.get("REF_AREA", answer["REF_AREA"]): row for row in answer["observations"]}
            assert {area: row["OBS_VALUE"] for area, row in rows.items()} == {
                area: published[area] for area in areas
            }
            assert set(answer["labels"]["REF_AREA"]) == set(areas)
            assert (answer["name"], answer.get("notice")) == ("Unemployment rate", None)
            assert all(f"{published[area]}" in result.content[0].text for area in areas)


@pytest.mark.parametrize(
    ("spelling", "area"),
    [
        (None, "AR"),
        ("01", "AR"),
        ("total del pais", "AR"),
        ("national", "AR"),
        (" SALTA ", "SAL"),
        ("sal", "SAL"),
        ("K+1", "K+1"),
        ("villa d'or", "K+1"),
    ],
)
async def test_an_area_is_found_by_code_alias_or_label(project, spelling, area):
    answer = await ask(project, ref_area=spelling)
    assert answer["REF_AREA"] == area
    assert answer["observations"] and "REF_AREA" not in answer["observations"][0]


async def test_a_code_comes_before_an_alias_and_an_alias_before_a_label(project):
    more = "REF_AREA,X,CBA,,SAL|Jujuy,\n"
    (project / "data/codes.csv").write_text(CODES + more, encoding="utf-8")
    for spelling, area in {"SAL": "SAL", "CBA": "CBA", "Jujuy": "X"}.items():
        assert (await ask(project, ref_area=spelling))["REF_AREA"] == area


async def test_figures_without_an_area_belong_to_the_national_code(project):
    assert cells(await ask(project, "NA_GDP", ref_area="Argentina", latest=1))
    (project / "data/codes.csv").write_text(CODES + "REF_AREA,NAT,Natal,,,\n", encoding="utf-8")
    assert cells(await ask(project, "NA_GDP", ref_area="Argentina")) == []


@pytest.mark.parametrize(
    ("spelling", "candidates"),
    [
        ("Cordoba", "CBA (Córdoba, in Centro) or CBA_C (Córdoba, in Córdoba)"),
        ("Salta+Old North", "SAL (Salta, in Norte) or JUJ (Jujuy, in Norte)"),
    ],
)
async def test_an_ambiguous_name_lists_its_candidates(project, spelling, candidates):
    assert f"may mean {candidates}" in await ask(project, ref_area=spelling)


async def test_a_label_that_tables_share_means_this_series_code_and_says_so(project):
    answer = await ask(project, age="0-64")
    assert cells(answer, "AGE") == [("Y0", 80)]
    assert "also names YOUNG" in answer["notice"]


async def test_another_tables_code_is_read_as_a_label_but_never_as_a_code_in_other_case(project):
    (project / "data/observations-other.csv").write_text(
        "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\nNA_GDP,Salta,2000,1\nNA_GDP,sal,2000,2\n"
    )
    assert cells(await ask(project, ref_area="Salta", latest=1)) == [(20,)]
    assert cells(await ask(project, ref_area="sal")) == []


async def test_every_area_marks_those_that_contain_others_and_their_periods(project):
    answer = await ask(project, ref_area="*", latest=1)
    assert cells(answer, "REF_AREA", "TIME_PERIOD", "total_over") == [
        ("JUJ", "2022", None, 9),
        ("AR", "2024", "REF_AREA", 101),
        ("NORTH", "2024", "REF_AREA", 30),
        ("SAL", "2024", None, 20),
        ("CBA", "2024", None, 50),
        ("K+1", "2024", None, 2),
    ]
    assert answer["REF_AREA"].startswith("differs by row")
    for piece in ("; 2022 for JUJ", "parts of REF_AREA AR or NORTH", "no total over AGE in K+1"):
        assert piece in answer["notice"]


async def test_inside_an_area_are_only_its_own_children(project):
    answer = await ask(project, ref_area="Argentina/*+Norte / *", start_period=2024)
    assert cells(answer, "REF_AREA") == [("NORTH", 30), ("SAL", 20), ("JUJ", None)]
    assert "a figure for REF_AREA CENTRE" in answer["notice"]
    assert "records nothing inside SAL" in await ask(project, ref_area="Salta/*")


@pytest.mark.parametrize("parent", ["", "NORHT"])
async def test_an_area_that_is_not_placed_is_not_left_out_unseen(project, parent):
    codes = CODES.replace("Jujuy,NORTH", f"Jujuy,{parent}")
    (project / "data/codes.csv").write_text(codes, encoding="utf-8")
    answer = await ask(project, ref_area="NORTH/*", latest=1)
    assert (answer["REF_AREA"], cells(answer)) == ("SAL", [(20,)])
    assert "does not place JUJ, so more may lie inside NORTH" in answer["notice"]


async def test_without_parents_the_whole_country_is_still_marked(example):
    (example / "data/codes.csv").unlink()
    every = await ask(example, "PV_POVERTY_PCT", ref_area="*", latest=1)
    assert [row["REF_AREA"] for row in every["observations"] if "total_over" in row] == ["NAT"]
    assert "does not say where every area lies" in every["notice"]
    inside = await ask(example, "PV_POVERTY_PCT", ref_area="NAT/*", latest=1)
    assert {area for area, _ in cells(inside, "REF_AREA")} == {"NORTH", "SOUTH", "COAST", "HIGH"}
    assert "does not say what lies directly inside NAT" in inside["notice"]


@pytest.mark.parametrize(
    ("age", "expected"),
    [
        ("65+", [("Y65", None, 21)]),
        ("Y0+65+", [("Y0", None, 80), ("Y65", None, 21)]),
        ("65++80+", [("Y65", "AGE", 21), ("Y80", None, 5)]),
        ("65+/*", [("Y80", None, 5)]),
        ("total/*", [("Y0", None, 80), ("Y65", None, 21)]),
        ("*", [("_T", "AGE", 101), ("Y0", None, 80), ("Y65", "AGE", 21), ("Y80", None, 5)]),
    ],
)
async def test_a_breakdown_is_selected_like_an_area_also_in_the_filter(project, age, expected):
    for arguments in ({"age": age}, {"filter": f"age = {age};"}):
        answer = await ask(project, start_period="2024", **arguments)
        assert cells(answer, "AGE", "total_over") == expected


@pytest.mark.parametrize("separator", ["; ", ", ", "&", "\n"])
async def test_the_filter_takes_several_breakdowns(project, separator):
    text = separator.join(["Sex=F", "AGE=Y15T24", "REF_AREA=NAT"])
    by_filter = await ask(project, "LF_UNEMP_PCT", filter=text)
    assert by_filter == await ask(project, "LF_UNEMP_PCT", sex="F", age="Y15T24")
    assert len(by_filter["observations"]) == 10


@pytest.mark.parametrize(
    ("arguments", "piece"),
    [
        ({"filter": "women"}, "not written like SEX=F; AGE=*. NEW is broken down by AGE"),
        ({"filter": "AGE="}, "not written like"),
        ({"filter": "COLOUR=red"}, "not broken down by COLOUR"),
        ({"filter": "AGE=Y0", "age": "Y65"}, "AGE is given twice"),
        ({"ref_area": "Salta, Jujuy"}, "Join several with +"),
        ({"ref_area": "+"}, "is not in the code list"),
        ({"ref_area": "SAL+" * 600}, "more than 500"),
        ({"sex": "*"}, "not broken down by SEX"),
        ({"latest": 0}, "latest must be at least 1"),
        ({"latest": "1.5"}, "a whole number"),
        ({"latest": True}, "a whole number"),
        ({"end_period": "latest"}, "give latest 1 instead"),
        ({"end_period": 2024.1}, "must be text"),
    ],
)
async def test_a_call_that_cannot_be_read_says_why(project, arguments, piece):
    assert piece in await ask(project, **arguments)


async def test_an_error_names_its_input_and_the_one_spelling_that_failed(project):
    with open_runtime(read_project(project)) as runtime:
        tool = runtime.tools["get_observations"]
        with pytest.raises(UnknownCodeError) as unknown:
            await tool.call({"idno": "NEW", "ref_area": "Salta+Tucumán"})
        with pytest.raises(CallError) as invalid:
            await tool.call({"idno": "NEW", "latest": "all", "area": "SAL"})
    error = unknown.value
    assert (error.input_names, error.codelist, error.spelling) == (
        ("ref_area",),
        "REF_AREA",
        "Tucumán",
    )
    assert set(invalid.value.input_names) == {"latest", "area"}


async def test_the_latest_are_periods_that_have_a_value(project):
    assert cells(await ask(project, ref_area="JUJ", latest="5"), "TIME_PERIOD") == [("2022", 9)]
    assert cells(await ask(project, latest=2.0)) == [(100,), (101,)]
    assert cells(await ask(project, latest=1, end_period=2023)) == [(100,)]
    suppressed = await ask(project, ref_area="JUJ", latest=1, start_period="2023")
    assert "missing or suppressed" in suppressed["notice"]


async def test_a_cut_answer_never_passes_for_a_whole_ranking(project):
    rows = [f"NEW,A{area:03},,{year},1,\n" for area in range(300) for year in (2022, 2023, 2024)]
    (project / "data/observations-new.csv").write_text(
        ROWS.partition("\n")[0] + "\n" + "".join(rows)
    )
    assert len(cells(await ask(project, ref_area="*", latest=1))) == 300
    newest = await ask(project, ref_area="*", latest=3)
    assert len(cells(newest)) == 498
    assert "Do not rank these without A166, A167" in newest["notice"]
    assert (
        "start_period 2023. For the newest figures alone, give latest 1"
        in (await ask(project, ref_area="*"))["notice"]
    )


@pytest.fixture(scope="module")
def example_tool():
    with open_runtime(read_project(EXAMPLE)) as runtime:
        yield runtime.tools["get_observations"]


def some_of(*codes):
    return st.lists(st.sampled_from(codes), min_size=1, unique=True)


@settings(max_examples=40)
@given(
    areas=some_of("NAT", "NORTH", "HIGH", "COAST"),
    sexes=some_of("F", "M", "_T"),
    ages=some_of("Y15T24", "_T") | st.just([""]),
    latest=st.sampled_from([None, 1, 3]),
)
def test_several_together_are_the_rows_of_each_alone(example_tool, areas, sexes, ages, latest):
    def rows(area, sex, age):
        arguments = {"ref_area": area, "sex": sex, "age": age, "latest": latest}
        answer = asyncio.run(example_tool.call({"idno": "LF_UNEMP_PCT", **arguments})).structured
        return {
            json.dumps({"REF_AREA": area} | row | {"total_over": None}, sort_keys=True)
            for row in answer["observations"]
        }

    together = rows(*map("+".join, (areas, sexes, ages)))
    assert together == set().union(*(rows(*key) for key in product(areas, sexes, ages)))
