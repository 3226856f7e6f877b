"""Imports tool definitions as MCP, Anthropic, OpenAI and Gemini write them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from manifest_server.common.messages import tr
from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    as_text,
    texts_in,
)
from manifest_server.common.words import fold, listed, quoted
from manifest_server.manifest.schemas import KEYWORDS, TYPE_WORDS, rewrite_schemas, subschemas
from manifest_studio.importers.imported_tools import ImportedTool, ImportedTools

_SCHEMA_KEYS = {
    "inputSchema": "MCP",
    "input_schema": "Anthropic",
    "parameters": "OpenAI",
    "parametersJsonSchema": "Gemini",
    "parameters_json_schema": "Gemini",
}
_KEPT = {
    "title": ("title", str),
    "outputSchema": ("outputSchema", dict),
    "output_schema": ("outputSchema", dict),
    "responseJsonSchema": ("outputSchema", dict),
    "icons": ("icons", list),
    "execution": ("execution", dict),
    "_meta": ("_meta", dict),
    "meta": ("_meta", dict),
}
_DECLARATIONS = ("functionDeclarations", "function_declarations")
_UNDERSTOOD = {"name", "description", "type", "annotations", "arguments", "input_examples"}


def entries_in(document: Any) -> list[Any] | None:
    """Returns the entries of a tool list, or None for a document that is none."""
    top = as_object(as_object(document).get("result")) or as_object(document)
    for key in ("tools", "functions", *_DECLARATIONS):
        if isinstance(top.get(key), list):
            return list(top[key]) if key not in _DECLARATIONS else [top]
    if isinstance(document, list):
        return document if any(isinstance(entry, dict) for entry in document) else None
    return [top] if top.keys() & {*_SCHEMA_KEYS, "function"} else None


def read_tool_list(document: Any, entries: list[Any], stem: str) -> ImportedTools:
    top = as_object(as_object(document).get("result")) or as_object(document)
    about = as_object(top.get("server_info") or top.get("serverInfo") or top.get("server")) or top
    about = {} if entries == [top] else about
    name = as_text(about.get("identifier")) or as_text(about.get("name")) or stem
    imported = ImportedTools(tr("A list of tool definitions"), manifest_head(name, about), [])
    vendors = set()
    for number, (entry, vendor) in enumerate(_declarations(entries), start=1):
        if not as_text(as_object(entry).get("name")).strip():
            imported.notes.append(_nameless_entry_note(number, entry))
            continue
        if (
            entry.get("type") not in (None, "function", "custom")
            and not entry.keys() & _SCHEMA_KEYS
        ):
            imported.notes.append(
                tr("{name} is built into the vendor's API, and is left out.", name=entry["name"])
            )
            continue
        vendors.add(
            vendor or next((_SCHEMA_KEYS[key] for key in entry if key in _SCHEMA_KEYS), "MCP")
        )
        candidate = read_tool(entry)
        if any(earlier.name == candidate.name for earlier in imported.candidates):
            candidate.notes.append(tr("An earlier tool has this name too. Rename one."))
        imported.candidates.append(candidate)
    if vendors:
        imported.format = tr("{vendors} tool definitions", vendors=listed(sorted(vendors)))
    if top.get("nextCursor"):
        imported.notes.append(
            tr("This is one page of a longer list. Import the server by its address.")
        )
    add_resources_and_prompts(imported, as_list(top.get("resources")), as_list(top.get("prompts")))
    if imported.head.keys() & {"resources", "prompts"}:
        imported.notes.append(
            tr("The file lists resources or prompts without their texts. Write those in.")
        )
    return imported


def _nameless_entry_note(number: int, entry: Any) -> str:
    if not isinstance(entry, dict):
        return tr("Entry {number} is not a tool definition, and is left out.", number=number)
    if kind := as_text(entry.get("type")):
        return tr(
            "Entry {number} ({type}) has no name, and is left out.",
            number=number,
            type=quoted(kind),
        )
    return tr("Entry {number} has no name, and is left out.", number=number)


def manifest_head(name: str, about: JsonObject) -> JsonObject:
    """Returns a manifest's server name, version and description, from what a file says."""
    slug = "-".join(re.findall(r"[^\W_]+", fold(name)))[:60] or "imported"
    numbers = re.match(r"v?(\d+)(?:\.(\d+))?(?:\.(\d+))?", str(about.get("version", "")))
    version = ".".join(str(int(number or 0)) for number in numbers.groups()) if numbers else "1.0.0"
    return {"server": slug, "version": version, "description": as_text(about.get("description"))}


def _declarations(entries: list[Any]) -> Iterator[tuple[Any, str]]:
    """Yields each tool's definition, with its vendor where the wrapping shows that."""
    for entry in entries:
        group = next(
            (as_object(entry)[key] for key in _DECLARATIONS if key in as_object(entry)), None
        )
        if isinstance(group, list):
            yield from ((declaration, "Gemini") for declaration in group)
        elif isinstance(as_object(entry).get("function"), dict):
            yield entry["function"], "OpenAI"
        elif spec := as_object(as_object(entry).get("toolSpec")):
            schema = as_object(spec.get("inputSchema"))
            yield spec | {"inputSchema": schema.get("json", schema)}, "Bedrock"
        else:
            yield entry, ""


def read_tool(entry: JsonObject) -> ImportedTool:
    """Returns one definition as a manifest's tool, with notes on what is lost."""
    notes: list[str] = []
    tool: JsonObject = {"name": entry["name"], "description": as_text(entry.get("description"))}
    annotations = dict(as_object(entry.get("annotations")))
    if isinstance(annotations.get("readOnlyHint"), bool):
        tool["readOnlyHint"] = annotations.pop("readOnlyHint")
    tool |= {"annotations": annotations} if annotations else {}
    tool |= tool_inputs(_schema_of(entry, notes))
    if example := next(filter(as_object, as_list(entry.get("input_examples"))), None):
        tool["example"] = example
        if len(entry["input_examples"]) > 1:
            notes.append(tr("Only its first example is kept."))
    kept = {key for key, (_, kind) in _KEPT.items() if isinstance(entry.get(key), kind)}
    tool |= {_KEPT[key][0]: entry[key] for key in entry if key in kept}
    if outputs := output_names(as_object(tool.get("outputSchema"))):
        tool["outputs"] = outputs
    lost = [key for key in entry if key not in {*_UNDERSTOOD, *_SCHEMA_KEYS, *kept}]
    lost += [
        key
        for key, kind in (("description", str), ("annotations", dict))
        if not isinstance(entry.get(key, kind()), kind)
    ]
    if lost := [key for key in lost if entry[key] is not None]:
        notes.append(tr("Not carried over: {keys}.", keys=listed(map(quoted, lost))))
    return ImportedTool(tool, notes)


def tool_inputs(schema: JsonObject) -> JsonObject:
    """Returns the keys of a tool from which the listing gives this schema back."""
    extras = {key: value for key, value in schema.items() if (key, value) != ("type", "object")}
    tool: JsonObject = {"inputs": as_object(extras.pop("properties", None))}
    if texts_in(extras.get("required")):
        tool["required"] = extras.pop("required")
    if len(examples := as_list(extras.get("examples"))) == 1 and isinstance(examples[0], dict):
        tool["example"] = extras.pop("examples")[0]
    return tool | {"inputSchemaExtras": extras}


def output_names(schema: JsonObject) -> list[str]:
    return list(as_object(schema.get("properties")))


def _schema_of(entry: JsonObject, notes: list[str]) -> JsonObject:
    """Returns a definition's input schema as JSON Schema, under whichever key it has it."""
    key = next((key for key in _SCHEMA_KEYS if entry.get(key) is not None), None)
    if key is None:
        return _from_arguments(as_list(entry.get("arguments")))
    schema = entry[key]
    if isinstance(schema, str):
        with suppress(ValueError, RecursionError):
            schema = json.loads(schema, parse_constant=str)
            notes.append(
                tr("Its {key} is text and not a schema. The text was read as one.", key=key)
            )
    if not isinstance(schema, dict) or not isinstance(schema.get("properties") or {}, dict):
        notes[:] = [tr("Its {key} is not a schema, so it has no inputs.", key=key)]
        return {}
    if "properties" not in schema and schema.keys() - KEYWORDS | schema.keys() & {"$ref"}:
        notes.append(
            tr("Its {key} has no properties of its own, so the forms show no inputs.", key=key)
        )
    is_geminis = any(as_text(part.get("type")).isupper() for _, part in subschemas(schema))
    return dict(rewrite_schemas(schema, _from_gemini)) if is_geminis else schema


def _from_gemini(schema: JsonObject, _: JsonPath) -> JsonObject:
    """Returns one level of a schema in Gemini's dialect as JSON Schema."""
    converted = {
        key: value for key, value in schema.items() if key not in ("nullable", "propertyOrdering")
    }
    for key in [
        keyword for keyword in converted if re.fullmatch("any_of|(min|max)_(items|length)", keyword)
    ]:
        value = converted.pop(key)
        if isinstance(value, list):
            value = [rewrite_schemas(part, _from_gemini) for part in value]
        converted[re.sub("_(.)", lambda match: match[1].upper(), key)] = value
    texts = texts_in(schema.get("enum"))
    if schema.get("type") == "INTEGER" and texts and all(map(str.isdecimal, texts)):
        converted["enum"] = list(map(int, texts))  # its choices are always text
    if (kind := as_text(schema.get("type")).lower()) in TYPE_WORDS:
        converted["type"] = [kind, "null"] if schema.get("nullable") else kind
    for key in ("minItems", "maxItems", "minLength", "maxLength"):  # int64, which JSON gets as text
        if as_text(converted.get(key)).isdecimal():
            converted[key] = int(converted[key])
    return converted


def _from_arguments(arguments: list[Any]) -> JsonObject:
    """Returns a schema for the arguments that Docker's registry lists in place of one."""
    named = [argument for argument in map(as_object, arguments) if as_text(argument.get("name"))]
    properties = {
        argument["name"]: {
            **{key: argument[key] for key in ("type", "items") if argument.get(key)},
            "description": as_text(argument.get("desc") or argument.get("description")),
        }
        for argument in named
    }
    required = [
        argument["name"]
        for argument in named
        if argument.get("required", not argument.get("optional"))
    ]
    return {"properties": properties} | ({"required": required} if required else {})


def add_resources_and_prompts(
    imported: ImportedTools, resources: list[Any], prompts: list[Any]
) -> None:
    for number, entry in enumerate(map(as_object, resources), start=1):
        if as_text(entry.get("uri")):
            imported.head.setdefault("resources", []).append(_texts_of(entry, "uri"))
        else:
            imported.notes.append(
                tr("Entry {number} of the resources has no uri, and is left out.", number=number)
            )
    for number, entry in enumerate(map(as_object, prompts), start=1):
        if as_text(entry.get("name")):
            imported.head.setdefault("prompts", []).append(_prompt(entry))
        else:
            imported.notes.append(
                tr("Entry {number} of the prompts has no name, and is left out.", number=number)
            )


def _texts_of(entry: JsonObject, name_key: str) -> JsonObject:
    """Returns the texts of a resource or a prompt, with a description in any case."""
    keys = ("uri", "name", "title", "description", "mimeType", "text")
    item = {key: entry[key] for key in keys if as_text(entry.get(key))}
    item.setdefault("description", item.get("title") or item.get("name") or item[name_key])
    return item


def _prompt(entry: JsonObject) -> JsonObject:
    """Returns a prompt template whose text has a blank for each of its arguments."""
    item = _texts_of(entry, "name")
    arguments = [
        {"name": argument["name"], "required": argument.get("required") is True}
        | ({"description": argument["description"]} if as_text(argument.get("description")) else {})
        for argument in map(as_object, as_list(entry.get("arguments")))
        if as_text(argument.get("name"))
    ]
    text = item.get("text") or item["description"]
    unused = (argument["name"] for argument in arguments if f"{{{argument['name']}}}" not in text)
    return item | {
        "arguments": arguments,
        "text": text + "".join(f"\n{name}: {{{name}}}" for name in unused),
    }
