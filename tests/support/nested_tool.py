"""An imported tool whose inputs nest: a list of objects, alternatives, and shared definitions."""

from manifest_server.common.values import with_value
from manifest_studio.design.draft import Draft
from tests.support import example_manifest

TOOL = ("tools", "@search_series")
FILTERS = (*TOOL, "inputs", "@filters", "schema")
FIELD = (*FILTERS, "items", "properties", "field", "description")
FIRST_OPTION, SECOND_OPTION = (
    (*FILTERS, "items", "properties", "value", "anyOf", number, "description") for number in "01"
)
SPAN_START = (*TOOL, "inputSchemaExtras", "$defs", "Span", "properties", "start", "description")
OUTPUT = (*TOOL, "outputSchema", "properties", "idno", "description")


def nested_manifest():
    value = {
        "anyOf": [
            {"type": "string", "description": "One wanted value."},
            {"$ref": "#/$defs/Span", "description": "A span of wanted values."},
        ]
    }
    field = {"type": "string", "description": "A field of get_series_metadata."}
    filters = {
        "type": "array",
        "description": "Conditions that every match must meet.",
        "items": {"type": "object", "properties": {"field": field, "value": value}},
    }
    span = {"type": "object", "properties": {"start": {"type": "string"}}}
    manifest = with_value(example_manifest(), ("tools", 0, "inputs", "filters"), filters)
    manifest["tools"][0] |= {
        "inputSchemaExtras": {"$defs": {"Span": span}},
        "outputSchema": {"type": "object", "properties": {"idno": {"type": "string"}}},
    }
    return manifest


def import_into(editing):
    editing.apply("Imported", lambda draft: Draft.of(nested_manifest(), draft.binding, draft.files))
