import json

import pytest

from manifest_server import check_manifest, list_tools
from manifest_server.outbound.hosts import ANY_HOST
from manifest_studio.clients.in_memory import call_tool
from tests.support import shared
from tests.support.loopback import serving

TEXT, TEXTS = {"type": "string"}, {"type": "array", "items": {"type": "string"}}


def spec(*parameters, path="/data", method="get", schemas=None, **operation):
    described = {"operationId": "getData", "parameters": list(parameters), **operation}
    return {
        "openapi": "3.0.3",
        "paths": {path: {method: described}},
        "components": {"schemas": schemas or {}},
    }


def query(name, schema=TEXT, **more):
    return {"name": name, "in": "query", "schema": schema, **more}


def replying(schema):
    return {"200": {"content": {"application/json": {"schema": schema}}}}


@pytest.fixture
def api(imported):
    """Imports a description against a mock, calls its tool, and gives what the mock was asked."""
    with serving(lambda _: {"OBS_VALUE": None, "OBS_STATUS": "M"}) as service:

        def call(document, arguments, *options):
            project, _ = imported(document, "--base-url", service.url + "/v1", *options)
            service.asked.clear()
            outcome = call_tool(project, ANY_HOST, "get_data", arguments)
            return outcome, next(iter(service.asked), None)

        yield call


@pytest.mark.parametrize(
    ("name", "count", "reported"),
    [
        ("pxweb_api2.yaml", 10, "dataset-meta.yml"),
        ("nada_catalog.yaml", 14, "--base-url"),
        ("ons_dataset_api.yaml", 15, "change data are not offered"),
        ("worldbank_data360.json", 3, "searchv2"),
        ("ckan_bc_catalogue.json", 22, "OpenAPI 3.0.0"),
    ],
)
def test_each_real_description_gives_a_servable_tool_for_every_get(imported, name, count, reported):
    project, report = imported(shared(f"corpus/openapi/{name}"))
    tools = list_tools(project)
    assert len({tool["name"] for tool in tools}) == count
    assert reported in report
    assert "$ref" not in json.dumps(tools)
    findings = check_manifest(project.manifest)
    broken = ("tool-name", "input-name-illegal", "list-without-items", "default-mismatch")
    assert [
        finding.message
        for finding in findings
        if finding.stops_the_server or finding.rule in broken
    ] == []


def test_illegal_names_get_legal_ones_and_the_api_gets_its_own(api):
    document = spec(*map(query, ("year>", "year<", "dim[sex]", "from", "dim_sex")))
    arguments = {
        "year_after": "1",
        "year_before": "2",
        "dim_sex_2": "F",
        "from": "a&b=c",
        "dim_sex": "M",
    }
    _, asked = api(document, arguments)
    assert asked.query == {
        "year>": "1",
        "year<": "2",
        "dim[sex]": "F",
        "from": "a&b=c",
        "dim_sex": "M",
    }


def test_a_schema_that_refers_to_itself_is_cut_and_says_where(imported):
    reference = {"$ref": "#/components/schemas/Theme"}
    theme = {"type": "object", "properties": {"subthemes": {"type": "array", "items": reference}}}
    document = spec(
        query("theme", reference), responses=replying(reference), schemas={"Theme": theme}
    )
    project, report = imported(document)
    assert "Stopped expanding the schema at Theme.subthemes" in report
    assert "$ref" not in json.dumps(project.manifest)


def test_schemas_that_multiply_and_references_to_elsewhere_end_promptly(imported):
    with serving(lambda _: {}) as elsewhere:
        schemas = {
            f"S{level}": {
                "properties": {
                    f"p{n}": {"$ref": f"#/components/schemas/S{level + 1}"} for n in range(9)
                }
            }
            for level in range(30)
        }
        parameters = (
            query("a", {"$ref": "#/components/schemas/S0"}),
            {"$ref": f"{elsewhere.url}/p.json"},
        )
        _, report = imported(spec(*parameters, schemas=schemas))
    assert ("very large" in report, "not fetched" in report, elsewhere.asked) == (True, True, [])


@pytest.mark.parametrize(
    ("parameter", "value", "sent"),
    [
        (query("geo", TEXTS, explode=False), ["KE", "U,G"], "geo=KE,U%2CG"),
        (query("geo", TEXTS, explode=True), ["KE", "UG"], "geo=KE&geo=UG"),
        (query("geo", TEXTS), ["KE", "UG"], "geo=KE&geo=UG"),
        (query("geo", TEXTS, style="pipeDelimited"), ["KE", "UG"], "geo=KE%7CUG"),
        (query("geo", {"type": "object"}, style="deepObject"), {"a": ["1", "2"]}, "geo%5Ba%5D=1,2"),
        (query("geo", {"type": "object"}), {"a": "1"}, "a=1"),
        (query("geo", {"type": "boolean"}), False, "geo=false"),
    ],
)
def test_a_value_is_sent_in_the_apis_style(api, parameter, value, sent):
    assert api(spec(parameter), {"geo": value})[1].target == f"/v1/data?{sent}"


def test_swagger_joins_a_list_with_commas_unless_it_says_otherwise(api):
    parameters = [
        {"name": "a", "in": "query", **TEXTS},
        {"name": "b", "in": "query", "collectionFormat": "multi", **TEXTS},
    ]
    document = {"swagger": "2.0", "paths": {"/data": {"parameters": parameters, "get": {}}}}
    assert api(document, {"a": ["1", "2"], "b": ["1", "2"]})[1].target == "/v1/data?a=1,2&b=1&b=2"


def test_a_missing_value_stays_null_where_the_description_says_number(api):
    reply = {"properties": {"OBS_VALUE": {"type": "number"}, "OBS_STATUS": TEXT}}
    outcome, _ = api(spec(responses=replying(reply)), {})
    assert (outcome.is_error, outcome.structured) == (False, {"OBS_VALUE": None, "OBS_STATUS": "M"})


def test_an_input_cannot_climb_the_path_or_change_the_host(api):
    document = spec({"name": "series-id", "in": "path"}, path="/{series-id}/data")
    for value in ("..", "../admin", "a/../../b", "%2e%2e", "..;", " "):
        outcome, asked = api(document, {"series_id": value})
        assert (outcome.is_error, asked) == (True, None)
    assert api(document, {"series_id": "@a/b?c#d"})[1].target == "/v1/%40a%2Fb%3Fc%23d/data"


def test_a_post_comes_only_when_named_and_writing_never(api, imported):
    body = {
        "content": {"application/json": {"schema": {"properties": {"$top": {"type": "integer"}}}}}
    }
    document = spec(method="post", requestBody=body)
    document["paths"]["/other"] = {"get": {}, "delete": {"operationId": "wipe"}}
    assert [tool["name"] for tool in list_tools(imported(document)[0])] == ["get_other"]
    assert '"wipe" is not among' in imported(document, "--operation", "wipe", status=2)[1]
    _, asked = api(document, {"top": 3}, "--operation", "POST /data")
    assert (asked.method, json.loads(asked.body)) == ("POST", {"$top": 3})


def test_yaml_codes_stay_text_and_a_key_is_no_input(imported):
    text = """
swagger: 2.0
basePath: /api/
securityDefinitions: {key: {type: apiKey, in: query, name: token}}
paths:
  /data:
    get:
      parameters:
        - {name: geo, in: query, required: true, type: string, enum: [NO, 010, 1.10], example: 1.10}
        - {name: token, in: query, type: string}
"""
    project, _ = imported(text, "--base-url", "https://data.example", name="api.yaml")
    (tool,) = project.manifest["tools"]
    assert (list(tool["inputs"]), tool["example"]) == (["geo"], {"geo": "1.10"})
    assert tool["inputs"]["geo"]["enum"] == ["NO", "010", "1.10"]
    assert project.binding.sources["api"]["address"] == "https://data.example/api"


COLORS = ("blue", ["blue", "black", "brown"], {"R": 100, "G": 200, "B": 150})
# The table "Style Examples" of OpenAPI 3.1.1: a string, an array and an object in each style.
STYLE_EXAMPLES = {
    ("matrix", False): (";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"),
    ("matrix", True): (";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"),
    ("label", False): (".blue", ".blue,black,brown", ".R,100,G,200,B,150"),
    ("label", True): (".blue", ".blue.black.brown", ".R=100.G=200.B=150"),
    ("simple", False): ("blue", "blue,black,brown", "R,100,G,200,B,150"),
    ("simple", True): ("blue", "blue,black,brown", "R=100,G=200,B=150"),
    ("form", False): ("color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"),
    ("form", True): ("color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"),
    ("spaceDelimited", False): (
        None,
        "color=blue%20black%20brown",
        "color=R%20100%20G%20200%20B%20150",
    ),
    ("pipeDelimited", False): (
        None,
        "color=blue%7Cblack%7Cbrown",
        "color=R%7C100%7CG%7C200%7CB%7C150",
    ),
    ("deepObject", True): (None, None, "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"),
}
ANY_COLOR = {"oneOf": [TEXT, TEXTS, {"type": "object"}]}


@pytest.mark.parametrize(("style", "explode"), STYLE_EXAMPLES)
def test_each_style_gives_the_specifications_example(api, style, explode):
    is_in_path = style in ("matrix", "label", "simple")
    place, path, start = ("path", "/{color}", "/v1/") if is_in_path else ("query", "/", "/v1/?")
    examples = zip(COLORS, ANY_COLOR["oneOf"], STYLE_EXAMPLES[style, explode], strict=True)
    for value, own_schema, sent in examples:
        for schema in (own_schema, ANY_COLOR) if sent else ():
            color = query("color", schema, style=style, explode=explode) | {"in": place}
            assert api(spec(color, path=path), {"color": value})[1].target == start + sent


def test_a_matrix_has_the_apis_own_name_and_json_may_go_in_a_path(api):
    parameters = (
        query("co-lor", style="matrix") | {"in": "path"},
        {"name": "b", "in": "path", "content": {"application/json": {"schema": TEXTS}}},
    )
    _, asked = api(spec(*parameters, path="/{co-lor}/{b}"), {"co_lor": "blue", "b": ["x"]})
    assert asked.target == "/v1/;co-lor=blue/%5B%22x%22%5D"


def test_allow_reserved_keeps_all_that_cannot_change_the_query(api):
    document = spec(query("a", allowReserved=True), query("b"))
    _, asked = api(document, {"a": "x/y,z;@%2B 5%&c=#", "b": "x/y%2B"})
    assert asked.target == "/v1/data?a=x/y,z;@%2B%205%25%26c%3D%23&b=x%2Fy%252B"


def header(name, schema=TEXT, **more):
    return query(name, schema, required=True) | {"in": "header", **more}


@pytest.mark.parametrize("explode", [False, True])
def test_a_required_header_is_sent_in_the_simple_style(api, explode):
    document = spec(header("X-Color", ANY_COLOR, explode=explode))
    sent = [api(document, {"x_color": value})[1].headers["x-color"] for value in COLORS]
    assert tuple(sent) == STYLE_EXAMPLES["simple", explode]


def test_a_header_takes_no_line_break_and_no_secret_or_optional_one_is_an_input(api, imported):
    others = (*map(header, ("Authorization", "X-API-Key", "Host")), header("X-B", required=False))
    document = spec(header("X-A"), *others)
    outcome, asked = api(document, {"x_a": "1\r\nX-Other: 2"})
    assert ("plain ASCII" in outcome.text, asked) == (True, None)
    project, report = imported(document, "--base-url", "https://data.example")
    assert list(project.manifest["tools"][0]["inputs"]) == ["x_a"]
    assert 'The header "X-API-Key" is not an input.' in report
