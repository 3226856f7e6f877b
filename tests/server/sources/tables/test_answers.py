"""The example, asked through a real client."""

import csv
import json
import shutil
from collections import defaultdict

import pytest
from mcp import MCPError

from manifest_server import list_tools, read_project
from manifest_studio.common.bundled import EXAMPLE
from tests.support import changing_manifest, connected, example_manifest, shared

pytestmark = pytest.mark.anyio


async def call(tool, project=EXAMPLE, **arguments):
    async with connected(project) as client:
        return await client.call_tool(tool, arguments)


async def figures(project=EXAMPLE, **arguments):
    answer = (await call("get_observations", project, **arguments)).structured_content
    return [
        (row["TIME_PERIOD"], row["OBS_VALUE"], row["OBS_STATUS"]) for row in answer["observations"]
    ]


async def test_the_served_list_is_the_listing():
    async with connected(EXAMPLE) as client:
        served = [
            tool.model_dump(by_alias=True, exclude_unset=True)
            for tool in (await client.list_tools()).tools
        ]
    assert served == list_tools(read_project(EXAMPLE))
    for tool in served:
        assert tool["title"]
        assert tool["annotations"] == {
            "readOnlyHint": True,
            "destructiveHint": False,
            "openWorldHint": False,
        }
        assert all(
            "type" in branch
            for field in tool["outputSchema"]["properties"].values()
            for branch in field.get("anyOf", [field])
        )
    assert served[2]["inputSchema"]["examples"] == [example_manifest()["tools"][2]["example"]]
    assert "codelist" not in served[2]["inputSchema"]["properties"]["sex"]


async def test_every_row_of_the_tables_is_served_as_it_is_written():
    expected = defaultdict(list)
    with (EXAMPLE / "data/observations.csv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream):
            value = float(row["OBS_VALUE"]) if row["OBS_VALUE"] else None
            key = row["SERIES"], row["REF_AREA"], row["SEX"], row["AGE"]
            expected[key].append((row["TIME_PERIOD"], value, row["OBS_STATUS"]))
    async with connected(EXAMPLE) as client:
        for key, rows in expected.items():
            arguments = dict(zip(("idno", "ref_area", "sex", "age"), key, strict=True))
            answer = (await client.call_tool("get_observations", arguments)).structured_content
            assert [tuple(row.values())[:3] for row in answer["observations"]] == rows


async def test_with_no_breakdown_the_total_comes_with_its_provenance():
    result = await call("get_observations", idno="LF_UNEMP_PCT", start_period="2025-Q2")
    answer, text = result.structured_content, result.content[0].text
    assert answer["observations"] == [
        {"TIME_PERIOD": "2025-Q2", "OBS_VALUE": 6.1, "OBS_STATUS": "P", "SEX": "_T", "AGE": "_T"}
    ]
    assert (answer["REF_AREA"], answer["RELEASE"]) == ("NAT", "2025-08-14")
    for name in ("SERIES", "UNIT_MEASURE", "RELEASE", "SOURCE_URL", "license", "citation"):
        assert answer[name] in text
    assert "2025-Q2: 6.1" in text
    assert "P = Provisional" in text


async def test_periods_compare_as_time():
    found = await figures(idno="LF_UNEMP_PCT", start_period="2024-07", end_period="2024")
    assert [period for period, *_ in found] == ["2024-Q3", "2024-Q4"]
    found = await figures(idno="FS_UNDERNOURISH_PCT", start_period="2023-Q2")
    assert found == [("2024", 7.5, "P")]


async def test_a_suppressed_value_is_null_and_zero_is_zero():
    suppressed = await figures(
        idno="LF_UNEMP_PCT", ref_area="HIGH", age="Y15T24", end_period="2023-Q1"
    )
    assert suppressed == [("2023-Q1", None, "Q")]
    assert ("2023-Q3", 0, "A") in await figures(idno="NA_GDP_GROWTH_PCT")


async def test_the_multiplier_and_the_published_digits_travel():
    result = await call("get_observations", idno="NA_GDP", start_period="2021", end_period="2021")
    assert result.structured_content["UNIT_MULT"] == 6
    assert "65930.0 (OBS_STATUS A; UNIT_MULT 6, so multiply by 10^6)" in result.content[0].text


@pytest.mark.parametrize(
    ("arguments", "notice"),
    [
        ({"idno": "FS_UNDERNOURISH_PCT", "end_period": "1999"}, "from 2022 to 2024"),
        ({"idno": "FS_UNDERNOURISH_PCT", "ref_area": "NORTH"}, "has data for NAT"),
        ({"idno": "LF_UNEMP_PCT", "ref_area": "NORTH", "sex": "F", "age": "Y15T24"}, "F/_T"),
    ],
)
async def test_no_data_says_what_exists(arguments, notice):
    answer = (await call("get_observations", **arguments)).structured_content
    assert answer["observations"] == []
    assert answer["notice"].startswith("No data")
    assert notice in answer["notice"]


@pytest.mark.parametrize(
    ("tool", "arguments", "pieces"),
    [
        ("get_observations", {"idno": "LF_UNEMP"}, ["LF_UNEMP_PCT", "search_series"]),
        (
            "get_observations",
            {"idno": "POP_TOTAL", "ref_area": "Northern"},
            ["NORTH", "list_code_values"],
        ),
        ("get_observations", {"idno": "POP_TOTAL", "sex": "females"}, ["F (Female)"]),
        ("get_observations", {"idno": "NA_GDP", "sex": "F"}, ["not broken down by SEX"]),
        ("get_observations", {"idno": "POP_TOTAL", "refarea": "NORTH"}, ["did you mean ref_area"]),
        ("get_observations", {"idno": "POP_TOTAL", "end_period": "last year"}, ["2024-Q3"]),
        (
            "get_observations",
            {"idno": "POP_TOTAL", "start_period": "2024", "end_period": "2020"},
            ["is after"],
        ),
        ("get_observations", {}, ["idno is required", "A correct call"]),
        ("search_series", {"query": "x", "limit": 99}, ["at most 20"]),
        ("search_series", {"query": "x", "limit": "many"}, ["a whole number"]),
        ("search_series", {"query": "x" * 30_000}, ["longer than 20,000"]),
        ("list_code_values", {"codelist": "AREAS"}, ["REF_AREA"]),
    ],
)
async def test_a_wrong_call_says_what_to_do(tool, arguments, pieces):
    result = await call(tool, **arguments)
    assert result.is_error
    assert [piece for piece in pieces if piece not in result.content[0].text] == []


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("What is the unemployment rate?", "LF_UNEMP_PCT"),
        ("CHOMAGE", "LF_UNEMP_PCT"),
        ("tourists", "TO_ARRIVALS"),
        ('hunger" OR (covid-19 NEAR *', "FS_UNDERNOURISH_PCT"),
        ("NA_GDP", "NA_GDP"),
        ("xqzzy", None),
        ("the ?!", None),
    ],
)
async def test_search_ranks_and_finds_nothing_for_nonsense(query, best):
    answer = (await call("search_series", query=query, limit=2)).structured_content
    assert next((match["idno"] for match in answer["results"]), None) == best
    assert len(answer["results"]) == min(answer["total"], 2)


async def test_metadata_tells_of_breaks_and_breakdowns():
    record = (await call("get_series_metadata", idno="LF_UNEMP_PCT")).structured_content
    assert "2024-Q1" in record["series_break"]
    assert record["disaggregation"] == "SEX: _T, F and M; AGE: _T, Y15T24 and Y_GE25"


async def test_codes_come_in_the_language_asked_for():
    french = await call("list_code_values", codelist="ref_area", language="fr-CA", query="cotiere")
    assert french.structured_content["codes"] == [
        {"code": "COAST", "label": "Région côtière", "parent": "NAT"}
    ]
    german = (await call("list_code_values", codelist="SEX", language="de")).structured_content
    assert german["language"] == "en"
    assert "only in en and fr" in german["notice"]


async def test_a_removed_output_leaves_the_answer_but_the_multiplier_stays(example):
    with changing_manifest(example) as manifest:
        manifest["tools"][0]["outputs"] = ["idno"]
        manifest["tools"][2]["outputs"] = ["SERIES", "observations"]
    found = await call("search_series", example, query="poverty")
    assert found.structured_content == {"results": [{"idno": "PV_POVERTY_PCT"}], "total": 1}
    result = await call("get_observations", example, idno="LF_EMPLOYED")
    assert result.structured_content.keys() == {
        *("SERIES", "observations", "name", "labels"),
        *("UNIT_MULT", "UNIT_MULT_meaning", "period_caveats"),
    }
    assert result.structured_content["observations"][0].keys() == {
        "TIME_PERIOD",
        "OBS_VALUE",
        "OBS_STATUS",
        "SEX",
        "UNIT_MULT",
    }
    assert "marenia.example" not in result.content[0].text


async def test_guidance_code_lists_calendar_and_prompts_are_served():
    async with connected(EXAMPLE) as client:
        uris = [resource.uri for resource in (await client.list_resources()).resources]
        guidance, codes, calendar = [
            (await client.read_resource(uri)).contents[0].text for uri in uris
        ]
        assert client.instructions == guidance == example_manifest()["resources"][0]["text"]
        assert json.loads(codes)["codelists"][1]["codes"][1]["labels"]["fr"] == "Femmes"
        assert json.loads(calendar)["planned"][2]["RELEASE"] == "2025-11-13"
        prompt = await client.get_prompt("latest_figure", {"topic": "{topic} \\1"})
        assert "figure on {topic} \\1?" in prompt.messages[0].content.text
        for request in (
            lambda: client.call_tool("get_observation", {}),
            lambda: client.read_resource("stats://other"),
            lambda: client.get_prompt("latest_figure", {}),
        ):
            with pytest.raises(MCPError) as refused:
                await request()
            assert refused.value.code == -32602


@pytest.mark.parametrize("with_binding", [True, False])
async def test_the_cookbooks_manifest_is_served_unchanged(example, with_binding):
    file = shutil.copyfile(
        shared("reference/cookbook_manifest.json"), example / "tool_manifest.json"
    )
    if not with_binding:
        (example / "binding.yaml").unlink()
    manifest = json.loads(file.read_bytes())
    async with connected(example) as client:
        assert client.instructions == manifest["resources"][0]["description"]
        search, record, values, codes = [
            (await client.call_tool(tool["name"], tool["example"])).structured_content
            for tool in manifest["tools"]
        ]
        assert (
            "idno is required" in (await client.call_tool("get_observations", {})).content[0].text
        )
    assert search["results"][0]["idno"] == "LF_UNEMP_PCT"
    assert list(search["results"][0]) == manifest["tools"][0]["outputs"]
    assert list(record) == manifest["tools"][1]["outputs"]
    assert [row["OBS_VALUE"] for row in values["observations"]] == [8.4, 7.9, 7.5]
    assert codes["codes"][0] == {"code": "NAT", "label": "Marenia, whole country"}
