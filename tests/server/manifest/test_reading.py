import json

import pytest
import yaml
from hypothesis import given
from jsonschema import Draft202012Validator

from manifest_server import InputError, read_project
from manifest_server.common.decoding import decode_text
from manifest_server.common.values import same_json
from manifest_server.manifest.binding import parse_binding
from manifest_server.manifest.format import SCHEMA
from manifest_server.manifest.reading import parse_manifest
from manifest_server.manifest.writing import write_manifest
from manifest_studio.common import bundled
from tests.support import example_manifest, json_values

BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 9)}]\n"
    for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


def read(text, name="m.yaml"):
    return parse_manifest(text.encode(), name).value


def test_yaml_keeps_codes_and_dates_as_typed():
    manifest = read("""
version: 1.10
tools:
  - readOnlyHint: True
    inputs:
      area: {type: string, enum: [SE, NO, 010, 1.50, true], example: 2024-01-31, default: 12}
      year: {type: string}
      limit: {type: integer, default: 5, maximum: 1e2}
    example: {year: 2022, limit: 3, area: NO}
""")
    (tool,) = manifest["tools"]
    assert manifest["version"] == "1.10"
    assert tool["readOnlyHint"] is True
    assert tool["inputs"]["area"] == {
        "type": "string",
        "enum": ["SE", "NO", "010", "1.50", "true"],
        "example": "2024-01-31",
        "default": "12",
    }
    assert tool["inputs"]["limit"] == {"type": "integer", "default": 5, "maximum": 100}
    assert tool["example"] == {"year": "2022", "limit": 3, "area": "NO"}


def test_yaml_aliases_and_merges_are_followed():
    assert read("a: &one {x: 1, y: 2}\nb: {<<: *one, y: 3}")["b"] == {"x": 1, "y": 3}


@given(json_values)
def test_whatever_is_written_reads_back_the_same(value):
    manifest = {"server": "s", "ours": value}
    for syntax in ("json", "yaml"):
        assert same_json(read(write_manifest(manifest, syntax), f"m.{syntax}"), manifest)


def test_other_yaml_readers_also_see_codes_as_text():
    manifest = {"codes": ["NO", "010", "1e3", "2024-01-31", "null", "on"]}
    assert yaml.safe_load(write_manifest(manifest, "yaml")) == manifest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_encodings_and_line_ends_give_the_same_text(encoding, syntax):
    manifest = example_manifest() | {"description": "Chômage, coût de la vie – « année »"}
    data = write_manifest(manifest, syntax).replace("\n", "\r\n").encode(encoding)
    assert parse_manifest(data, f"m.{syntax}").value == manifest


@pytest.mark.parametrize("odd", ["\u200b", "\uf0b7", "é " * 30, "charset=cp1252 é"])
def test_utf_8_is_never_taken_for_another_encoding(odd):
    assert read(f'{{"server": "{odd}"}}', "m.json") == {"server": odd}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.json", " \n", "the file is empty"),
        ("m.json", '{\n"a": [1,],\n}', "line 2, column 8: the last item has a comma"),
        ("m.json", '{"a": 1\n"b": 2}', "line 2, column 1: a comma or a closing bracket"),
        ("m.json", '{"a": {"b": 1,\n "b": 2}}', 'line 2, column 2: the key "b" is repeated'),
        ("m.json", "{“a”: 1}", "straight double quotes"),
        ("m.json", '{"a": 1', "ends before its closing bracket"),
        ("m.json", '{// mine\n"a": 1}', "does not allow comments"),
        ("m.json", '{"a": NaN}', '"NaN" is not a number'),
        ("m.json", '{"a": 1e999}', "is not a number"),
        ("m.json", '{"a":\n"\\ud83d"}', "half of a character"),
        ("m.json", "[" * 100 + "]" * 100, "nested more than 64"),
        ("m.json", "[" * 100_000, "nested more than 64"),
        ("m.json", '{"formatVersion": 2}', "format version 2"),
        ("m.json", " " * 10_000_001, "larger than 10 MB"),
        ("m.yaml", "a: 1\na: 2", 'line 2, column 1: the key "a" is repeated'),
        ("m.yaml", "a: Returns: much", "line 1, column 11: a text that holds a colon needs quotes"),
        ("m.yaml", "a:\n\tb: 1", "has a tab"),
        ("m.yaml", "# nothing", "empty"),
        ("m.yaml", "a: &a [*a]", "nested more than 64"),
        ("m.yaml", BOMB, "more than 500,000 values"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_gets_its_place_and_cause(name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_one_reworded_sentence_is_a_one_line_diff(syntax):
    before, after = example_manifest(), example_manifest()
    after["tools"][1] = dict(reversed(after["tools"][1].items()))
    after["tools"][1]["description"] = "Now longer. " + after["tools"][1]["description"]
    lines = [write_manifest(version, syntax).splitlines() for version in (before, after)]
    assert sum(old != new for old, new in zip(*lines, strict=True)) == 1


@pytest.mark.parametrize("syntax", ["json", "yaml"])
def test_a_path_has_its_line(syntax):
    text = write_manifest(example_manifest(), syntax)
    document = parse_manifest(text.encode(), f"m.{syntax}")
    assert "Get the figures" in text.splitlines()[document.line_of(("tools", 2, "title")) - 1]
    assert document.line_of(("tools", 2, "absent")) == document.line_of(("tools", 2))


def test_the_example_is_in_the_published_format_and_order():
    Draft202012Validator.check_schema(SCHEMA)
    text = (bundled.EXAMPLE / "tool_manifest.json").read_text(encoding="utf-8")
    Draft202012Validator(SCHEMA).validate(json.loads(text))
    assert write_manifest(json.loads(text)) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("formatVersion: 9", "format version 9"),
        ("- a", "must hold the sections"),
        ("sources: {mine: {kind: oracle}}", "/sources/mine/kind must be tables"),
        ("tools:\n  a_b: {operation: guess}", "line 2: /tools/a_b/operation must be search_series"),
        ("tools: {a_b: {source: other, operation: search_series}}", "source must be tables"),
        ("tools: {a_b: {operation: search_series, inputs: [q]}}", "a parameter's name"),
    ],
)
def test_a_broken_binding_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        parse_binding(text.encode(), "binding.yaml")


def test_a_missing_path_is_explained(tmp_path):
    with pytest.raises(InputError, match="has no tool_manifest"):
        read_project(tmp_path)
    with pytest.raises(InputError, match="No such file"):
        read_project(tmp_path / "absent.json")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_first_character_does_not_change_how_a_file_is_decoded(encoding):
    texts = [f"{chr(code)}rest; é" for code in range(9, 127)]
    assert [decode_text(text.encode(encoding)) for text in texts] == texts
