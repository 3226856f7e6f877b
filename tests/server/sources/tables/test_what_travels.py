"""What a figure needs is in the structured answer, whatever the tool's outputs list."""

import pytest

from manifest_server import list_tools, read_project
from manifest_server.sources.tables.operations.caveats import caveats_for
from manifest_server.statistics.periods import parse_period
from tests.support import changing_manifest, connected


@pytest.fixture
def project(example):
    (example / "data/series-new.csv").write_text(
        "idno,name,UNIT_MULT,decimals,footnotes,series_break\n"
        "NEW,Exports,6,1,Goods only.,The method changed in 2021.\n"
    )
    (example / "data/observations-new.csv").write_text(
        "SERIES,TIME_PERIOD,OBS_VALUE,UNIT_MULT\nNEW,2020,900,3\nNEW,2021,1.26,\nNEW,2022,1.3,\n"
    )
    return example


async def ask(project, outputs, **arguments):
    with changing_manifest(project) as manifest:
        manifest["tools"][2]["outputs"] = outputs
    async with connected(project) as client:
        return await client.call_tool("get_observations", {"idno": "NEW", **arguments})


@pytest.mark.anyio
async def test_it_all_travels_with_the_bare_figures_and_is_in_the_schema(project):
    result = await ask(project, ["observations"], start_period=2021)
    answer = result.structured_content
    assert [row["OBS_VALUE"] for row in answer.pop("observations")] == [1.26, 1.3]
    assert answer == {
        "name": "Exports",
        "UNIT_MULT": 6,
        "UNIT_MULT_meaning": "The figures are in millions: multiply each OBS_VALUE by 10^6.",
        "DECIMALS": 1,
        "period_caveats": {"series_break": "The method changed in 2021."},
        "footnotes": "Goods only.",
        "labels": {"REF_AREA": {"NAT": "Marenia, whole country"}},
    }
    described = list_tools(read_project(project))[2]["outputSchema"]["properties"]
    assert all(described[name]["description"] for name in answer)
    for text in ("Exports", "Goods only.", "changed in 2021", "DECIMALS: 1", "in millions"):
        assert text in result.content[0].text


@pytest.mark.anyio
async def test_multipliers_that_differ_are_said_to(project):
    answer = (await ask(project, ["observations"])).structured_content
    assert answer["UNIT_MULT_meaning"].startswith("Differs by row")
    assert [row["UNIT_MULT"] for row in answer["observations"]] == [3, 6, 6]


@pytest.mark.anyio
async def test_a_field_that_the_outputs_list_is_given_for_any_periods(project):
    outputs = ["name", "series_break", "observations"]
    answer = (await ask(project, outputs, latest=1)).structured_content
    assert answer["series_break"] == "The method changed in 2021."
    assert "period_caveats" not in answer
    assert list_tools(read_project(project))[2]["outputSchema"]["required"] == outputs


@pytest.mark.parametrize(
    ("field", "text", "touched", "untouched"),
    [
        ("series_break", "New questionnaire from 2016-Q3.", "2016 2010/2020", "2015 2017/2020"),
        ("series_break", "From 2016 by phone. Earlier years are higher.", "2010 2016", "2017"),
        ("series_break", "2012; 2018", "2012 2018", "2011 2019"),
        ("series_break", "Rupture en mars 2016.", "2016-08", "2020"),
        ("series_break", "The sample was redrawn in 2014-16.", "2014 2016", "2017"),
        ("series_break", "The adoption of SNA 2008 raised the level.", "1990 2020", ""),
        ("series_break", "Bruch im Jahr 2016.", "1990 2020", ""),
        ("limitation", "The figure for 2020 was not collected.", "2020-Q2", "2019 2021"),
        ("limitation", "Figures before 2015 leave out the army.", "1990 2015", "2016"),
        ("limitation", "Desde 2015 no incluye las islas.", "2015 2024", "2014"),
        ("limitation", "Weak for 2020. Excludes farms.", "1990 2024", ""),
        ("limitation", "Rests on the 2020 census.", "1990 2024", ""),
        ("limitation", "Measured in 2015 prices.", "1990 2024", ""),
        ("limitation", "The basket changed in 2019.", "1990 2024", ""),
        ("limitation", "Small areas are unreliable.", "1990 2024", ""),
    ],
)
def test_a_note_is_left_out_only_where_it_is_about_other_years(field, text, touched, untouched):
    for periods in f"{touched} {untouched}".split():
        expected = {field: text} if periods in touched.split() else {}
        assert caveats_for({field: text}, parse_period(periods)) == expected, periods
