import json

import pytest

from manifest_server import check_manifest, list_tools
from manifest_server.sources.hosts import ANY_HOST
from manifest_studio.calling import call_tool
from tests.loopback import serving
from tests.support import shared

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
    assert [one.message for one in findings if one.stops_the_server or one.rule in broken] == []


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


@pytest.mark.parametrize(
    ("style", "value", "sent"),
    [  # from the specification's table of style examples
        ("matrix", ["blue", "black"], ";co-lor=blue;co-lor=black"),
        ("matrix", {"R": 100, "G": 200}, ";R=100;G=200"),
        ("label", ["blue", "black"], ".blue.black"),
        ("simple", {"R": 100, "G": 200}, "R=100,G=200"),
    ],
)
def test_a_path_is_exploded_as_its_style_says(api, style, value, sent):
    schema = TEXTS if isinstance(value, list) else {"type": "object"}
    color = query("co-lor", schema, style=style, explode=True) | {"in": "path"}
    assert api(spec(color, path="/{co-lor}"), {"co_lor": value})[1].target == f"/v1/{sent}"


def test_reserved_characters_a_choice_of_types_and_a_required_header(api):
    document = spec(
        query("a", allowReserved=True),
        query("b", {"oneOf": [TEXT, TEXTS]}, explode=False),
        query("X-Version", required=True) | {"in": "header"},
    )
    _, asked = api(document, {"a": "x/y&z", "b": ["1", "2"], "x_version": "2"})
    assert (asked.target, asked.headers["x-version"]) == ("/v1/data?a=x/y%26z&b=1,2", "2")
