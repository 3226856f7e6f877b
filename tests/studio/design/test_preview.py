"""Each API's tool list, held to that vendor's own SDK types."""

import json
import re

import pytest
from anthropic.types import ToolParam
from google.genai.types import Tool as GeminiTool
from jsonschema import Draft202012Validator
from mcp_types import Tool as McpTool
from openai.lib._pydantic import _ensure_strict_json_schema
from openai.types.chat import ChatCompletionFunctionToolParam
from openai.types.responses import FunctionToolParam
from openai.types.shared_params import FunctionDefinition
from pydantic import TypeAdapter

from manifest_server import check_manifest
from manifest_server.manifest.schemas import subschemas, types_of
from manifest_studio.cli import build_parser
from manifest_studio.design.edits.fixes import apply_fix
from manifest_studio.design.preview.apis import APIS, preview
from manifest_studio.design.preview.tokens import estimate_tokens
from tests.support import draft_of, example_manifest
from tests.support.corpus import corpus_manifests

TEXT = {"type": "string", "description": "Some words"}


def previewed(manifest, api, strict=False):
    return preview(draft_of(manifest).project(), api, strict)


def with_tool(**keys):
    manifest = example_manifest()
    manifest["tools"] = [
        {
            "name": "get_things",
            "description": "Word " * 20,
            "readOnlyHint": True,
            "example": {},
            **keys,
        }
    ]
    return manifest


def holds(typed_dict, value):
    TypeAdapter(typed_dict).validate_python(value)
    assert value.keys() <= typed_dict.__annotations__.keys()


def assert_accepted(api, result):
    for entry in result.request["tools"]:
        if api == "mcp":
            assert McpTool.model_validate(entry).name == entry["name"]
        elif api == "gemini":
            assert (
                GeminiTool.model_validate(entry).model_dump(by_alias=True, exclude_unset=True)
                == entry
            )
        elif api == "openai":
            holds(ChatCompletionFunctionToolParam, entry)
            holds(FunctionDefinition, entry["function"])
        else:
            holds(ToolParam if api == "anthropic" else FunctionToolParam, entry)
    if api == "mcp":
        return
    names = [seen.tool["name"] for seen in result.tools]
    legal = (
        r"[A-Za-z_][\w.:-]{0,127}"
        if api == "gemini"
        else r"[\w-]{1,128}"
        if api == "anthropic"
        else r"[\w-]{1,64}"
    )
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(legal, name, re.ASCII) for name in names)
    for schema in (seen.tool["inputSchema"] for seen in result.tools):
        assert schema["type"] == "object"
        assert "properties" in schema
        assert not {"oneOf", "anyOf", "allOf"} & schema.keys()
        assert api == "anthropic" or all(
            "items" in subschema
            for _, subschema in subschemas(schema)
            if "array" in types_of(subschema)
        )


@pytest.mark.parametrize("api", APIS)
def test_the_example_fits_unchanged(api):
    result = previewed(example_manifest(), api)
    assert_accepted(api, result)
    assert [(seen.tool["description"], seen.changes) for seen in result.tools] == [
        (tool["description"], []) for tool in example_manifest()["tools"]
    ]
    assert build_parser().parse_args(["preview", ".", "--as", api]).api == api


@pytest.mark.parametrize("api", APIS)
def test_real_tool_lists_are_made_to_fit(api):
    for manifest in corpus_manifests().values():
        assert_accepted(api, previewed(manifest, api))


def test_strict_schemas_are_what_openais_sdk_would_send():
    results = [
        previewed(manifest, "openai-responses", strict=True)
        for manifest in corpus_manifests().values()
    ]
    tools = [seen for result in results for seen in result.tools]
    assert sum(seen.definition["strict"] for seen in tools) > 0.8 * len(tools)
    for seen in tools:
        if not seen.definition["strict"]:
            assert "Strict mode is off" in seen.changes[-1]
        elif "$ref" not in json.dumps(schema := seen.definition["parameters"]):  # it inlines those
            copy = json.loads(json.dumps(schema))
            assert _ensure_strict_json_schema(copy, path=(), root=copy) == schema


def test_in_strict_mode_null_leaves_an_input_out():
    manifest = with_tool(
        inputs={"a": TEXT, "b": TEXT | {"enum": ["x"], "default": "x"}}, required=["a"]
    )
    (seen,) = previewed(manifest, "openai", strict=True).tools
    validator = Draft202012Validator(seen.definition["function"]["parameters"])
    assert [
        validator.is_valid(call)
        for call in ({"a": "", "b": None}, {"a": ""}, {"a": None, "b": "x"})
    ] == [True, False, False]
    assert seen.tool["inputSchema"]["properties"]["b"]["description"] == 'Some words (default: "x")'


def test_an_either_or_rule_is_never_dropped_silently():
    rule = {"oneOf": [{"required": ["iso3"]}, {"required": ["m49"]}]}
    manifest = with_tool(
        inputs={"iso3": TEXT, "m49": TEXT}, inputSchemaExtras=rule, example={"m49": "004"}
    )
    words = "Give exactly one of `iso3` or `m49`."
    assert previewed(manifest, "mcp").tools[0].definition["inputSchema"]["oneOf"] == rule["oneOf"]
    for api in list(APIS)[1:]:
        (seen,) = previewed(manifest, api).tools
        assert list(seen.tool["inputSchema"]["properties"]) == ["iso3", "m49"]
        assert seen.tool["description"].endswith(words)
        assert "oneOf" in seen.changes[0]
    (finding,) = [finding for finding in check_manifest(manifest) if finding.severity == "error"]
    assert "OpenAI and Anthropic" in finding.message
    fixed = apply_fix(draft_of(manifest), finding).manifest.tools[0]
    assert (fixed.description.endswith(words), fixed.schema_extras) == (True, {})


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("strict", [False, True])
def test_no_inputs_and_inputs_named_like_keywords(api, strict):
    assert previewed(with_tool(), api, strict).tools[0].tool["inputSchema"]["properties"] == {}
    inputs = dict.fromkeys(("title", "type", "description", "codelist", "examples"), TEXT)
    schema = (
        previewed(with_tool(inputs=inputs, required=list(inputs)), api, strict)
        .tools[0]
        .tool["inputSchema"]
    )
    assert (schema["properties"], schema["required"]) == (inputs, list(inputs))


def test_illegal_input_names_become_distinct_legal_ones():
    inputs = dict.fromkeys(("year>", "year<", "a-b"), TEXT)
    manifest = with_tool(inputs=inputs, required=["year<"], example={"year<": "1"})
    anthropic = previewed(manifest, "anthropic").tools[0].definition
    assert list(anthropic["input_schema"]["properties"]) == ["year_", "year__2", "a-b"]
    assert (anthropic["input_schema"]["required"], anthropic["input_examples"]) == (
        ["year__2"],
        [{"year__2": "1"}],
    )
    assert "a_b" in previewed(manifest, "gemini").tools[0].tool["inputSchema"]["properties"]


def test_tokens_are_counted_in_pieces():
    pieces = ["get", "_series", "Id", " of", "202", "4", '":"', "率"]
    assert estimate_tokens("".join(pieces) * 100) == round(len(pieces) * 100 * 1.07)
