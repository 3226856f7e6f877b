"""Imports OpenAPI 3 and Swagger 2, with a tool and a request for each operation that reads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr, trn
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    as_list,
    as_object,
    as_text,
    texts_in,
    walk,
)
from manifest_server.common.words import fold, listed, quoted
from manifest_server.manifest import value_faults
from manifest_server.manifest.schemas import main_type
from manifest_server.outbound.hosts import service_address
from manifest_server.sources.api.operations import BLANK, WHOLE_REPLY
from manifest_server.sources.api.requests import SET_BY_HTTP
from manifest_studio.design.edits.items import free_name
from manifest_studio.importers.imported_tools import ImportedTool, ImportedTools
from manifest_studio.importers.openapi_schemas import ReferenceResolver
from manifest_studio.importers.tool_lists import manifest_head, output_names

_WRITING_METHODS = ("put", "patch", "delete")
_LONGEST_NAME = 56  # which leaves room for a number within the 64 that model vendors allow
_SIGNS = {">=": "_from", "<=": "_to", ">": "_after", "<": "_before", "!": "_not"}
_MAY_HOLD_A_SECRET = re.compile("auth|cookie|key|token|secret|password", re.I)
_READING_VERBS = ("get", "list", "search", "find", "show", "query", "fetch", "read")
_STYLES = {
    "spaceDelimited": "space",
    "pipeDelimited": "pipe",
    "deepObject": "deep",
    "label": "label",
    "matrix": "matrix",
    "csv": "comma",
    "ssv": "space",
    "tsv": "tab",
    "pipes": "pipe",
    "multi": "repeat",
}


def is_openapi(document: Any) -> bool:
    return bool(as_object(document).keys() & {"openapi", "swagger"})


def read_openapi(document: JsonObject, stem: str) -> ImportedTools:
    version = str(document.get("openapi") or document.get("swagger"))
    if version[:1] not in "23":
        raise InputError(
            tr("OpenAPI {version} cannot be read. Versions 2 and 3 can.", version=version)
        )
    info = as_object(document.get("info"))
    head = manifest_head(as_text(info.get("title")) or stem, info)
    imported = ImportedTools(f"{'Swagger' if version[0] == '2' else 'OpenAPI'} {version}", head, [])
    imported.source = {"kind": "api", "address": ""}
    written = _base_address(document)
    with suppress(InputError):
        imported.source["address"] = service_address(written)
    imported.base_path = written.rstrip("/") if re.match("/[^/]", written) else ""
    writing_count = 0
    for path, item in as_object(document.get("paths")).items():
        item = ReferenceResolver(document, imported.notes).resolve(item)
        item = {key.lower(): value for key, value in item.items()}
        writing_count += sum(method in item for method in _WRITING_METHODS)
        for method in (verb for verb in ("get", "post") if verb in item and path.startswith("/")):
            if isinstance(item[method], dict):
                taken = [earlier.name for earlier in imported.candidates]
                reader = _OperationReader(document, path, method, item)
                if tool := reader.read(taken, imported.notes):
                    imported.candidates.append(tool)
            else:
                label = f"{method.upper()} {path}"
                imported.notes.append(
                    tr("{name} is not an operation, and is left out.", name=label)
                )
    imported.notes += _document_notes(document, writing_count)
    return imported


def _document_notes(document: JsonObject, writing_count: int) -> Iterator[str]:
    """Yields the notes that concern the whole document, and no single operation."""
    if writing_count:
        yield trn(
            "{count:,} operation that change data are not offered.",
            "{count:,} operations that change data are not offered.",
            writing_count,
        )
    references = (as_text(value) for path, value in walk(document) if path[-1:] == ("$ref",))
    if outside := dict.fromkeys(target for target in references if target and target[0] != "#"):
        yield tr(
            "These are outside the document, and were not fetched: {names}.", names=listed(outside)
        )
    if _security_schemes(document):
        yield tr(
            "The API may need a key. The operator ties that to its host; it is never an input."
        )


def _security_schemes(document: JsonObject) -> Any:
    components = as_object(document.get("components"))
    return components.get("securitySchemes") or document.get("securityDefinitions")


def _base_address(document: JsonObject) -> str:
    if "swagger" in document:
        schemes, host = texts_in(document.get("schemes")), as_text(document.get("host"))
        scheme = "http" if schemes == ["http"] else "https"
        return (f"{scheme}://{host}" if host else "") + as_text(document.get("basePath"))
    server = as_object(next(iter(as_list(document.get("servers"))), None))
    variables = as_object(server.get("variables"))
    return BLANK.sub(
        lambda match: str(as_object(variables.get(match[1])).get("default", " ")),
        as_text(server.get("url")),
    )


def legal_name(text: str, keep_case: bool = False) -> str:
    """Returns a text as a name that every model vendor accepts for a tool or an input."""
    for sign, word in _SIGNS.items():
        text = text.replace(sign, word)
    if keep_case and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", text):
        return text[:_LONGEST_NAME]
    words = re.findall("[a-z0-9]+", fold(re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", text)))
    name = "_".join(words)[:_LONGEST_NAME].strip("_")
    return name if name[:1].isalpha() else f"input_{name}".strip("_")


def _is_an_input(parameter: JsonObject) -> bool:
    if parameter.get("in") != "header":
        return parameter.get("in") in ("path", "query")
    name = parameter["name"]
    is_ours_to_set = SET_BY_HTTP.fullmatch(name) or _MAY_HOLD_A_SECRET.search(name)
    return parameter.get("required") is True and not is_ours_to_set


def _input_names(written: list[str]) -> dict[int, str]:
    """Returns a name for each position. Those that are legal as written are served first."""
    names: dict[int, str] = {}
    for index, name in sorted(enumerate(written), key=lambda pair: not pair[1].isidentifier()):
        names[index] = free_name(legal_name(name, keep_case=True), list(names.values()))
    return names


def _as_sentence(text: str) -> str:
    return f"{text}." if text[-1].isalnum() else text


def _not_an_input_note(written: str, place: object, is_key: bool) -> str:
    name = quoted(written)
    if is_key:
        return tr("The key {name} is not an input.", name=name)
    if place == "header":
        return tr("The header {name} is not an input.", name=name)
    # Translators: the place is OpenAPI's own word for it, such as cookie or formData.
    return tr("The {place} {name} is not an input.", place=str(place), name=name)


class _OperationReader:
    """Turns one operation into a tool, and into the request that answers it."""

    def __init__(self, document: JsonObject, path: str, method: str, item: JsonObject) -> None:
        self._path = path
        self._method = method.upper()
        self._item = item
        self._raw: JsonObject = item[method]
        self._is_swagger = "swagger" in document
        self._notes: list[str] = []
        self._references = ReferenceResolver(document, self._notes)
        schemes = as_object(_security_schemes(document)).values()
        self._keys = [
            (as_object(scheme).get("in"), as_object(scheme).get("name")) for scheme in schemes
        ]
        self._produces = texts_in(self._raw.get("produces", document.get("produces")))
        self._tool: JsonObject = {"readOnlyHint": True, "inputs": {}, "required": [], "example": {}}
        self._request: JsonObject = {"method": self._method, "path": path, "parameters": {}}

    def read(self, taken: list[str], document_notes: list[str]) -> ImportedTool | None:
        """Returns the tool, or None with a note if its request cannot be made."""
        label, parameters = f"{self._method} {self._path}", self._parameters()
        if self._method == "POST" and not self._has_a_json_body(parameters):
            document_notes.append(
                tr("{name} takes a form or a file, and is not offered.", name=label)
            )
            return None
        names = _input_names([parameter["name"] for parameter in parameters])
        for index, parameter in enumerate(parameters):
            self._add_parameter(names[index], parameter)
        if self._method == "POST":
            self._add_body(parameters)
        if self._raw.get("deprecated") is True:
            self._notes.append(tr("The API marks it as deprecated."))
        if "servers" in self._raw or "servers" in self._item:
            self._notes.append(
                tr("It names a server of its own, and will be asked at the API's address.")
            )
        promised = output_names(self._references.schema(self._reply_schema()))
        if promised:
            self._request["promised"] = promised
        texts = (as_text(self._raw.get(key)).strip() for key in ("summary", "description"))
        description = " ".join(_as_sentence(text) for text in dict.fromkeys(texts) if text)
        tool = {"name": free_name(self._name(), taken), "description": description, **self._tool}
        tool["outputs"] = promised or [WHOLE_REPLY]
        if not tool["required"]:
            del tool["required"]
        aliases = (
            label,
            f"{self._method.lower()} {self._path}",
            self._path,
            as_text(self._raw.get("operationId")),
        )
        return ImportedTool(tool, self._notes, aliases, self._request, self._method == "POST")

    def _name(self) -> str:
        """Returns the tool's name: from the operation's identifier, or else from its path."""
        if written := as_text(self._raw.get("operationId")).strip():
            return legal_name(written)
        steps = [
            step for step in self._path.split("/") if step and not re.fullmatch(r"api|v\d+", step)
        ]
        nouns = legal_name(
            "_".join([step for step in steps if not BLANK.search(step)][-2:]) or "root"
        )
        if steps and (last := BLANK.fullmatch(steps[-1])):
            nouns += f"_by_{legal_name(last[1])}"
        if nouns.startswith(_READING_VERBS):
            return nouns[:_LONGEST_NAME]
        verb = "search" if self._method == "POST" else "get"
        return f"{verb}_{nouns}"[:_LONGEST_NAME]

    def _parameters(self) -> list[JsonObject]:
        """Returns the path's and the operation's parameters, and one for each undeclared blank."""
        written = [*as_list(self._item.get("parameters")), *as_list(self._raw.get("parameters"))]
        resolved = (self._references.resolve(parameter) for parameter in written)
        by_place = {
            (as_text(parameter.get("in")), parameter["name"]): parameter
            for parameter in resolved
            if as_text(parameter.get("name"))
        }
        for name in BLANK.findall(self._path):
            by_place.setdefault(("path", name), {"name": name, "in": "path", "type": "string"})
        return list(by_place.values())

    def _add_parameter(self, name: str, parameter: JsonObject) -> None:
        """Adds a parameter as an input, or notes why it cannot be one."""
        written, place = parameter["name"], parameter.get("in")
        if place == "body" or (place == "path" and f"{{{written}}}" not in self._path):
            return
        is_key = (place, written) in self._keys
        if is_key or not _is_an_input(parameter):
            self._notes.append(_not_an_input_note(written, place, is_key))
            return
        as_json = next(iter(as_object(parameter.get("content")).values()), None)
        inline_schema = (
            {key: value for key, value in parameter.items() if key != "required"}
            if self._is_swagger
            else {}
        )
        schema = self._references.schema(
            as_object(as_json or parameter).get("schema", inline_schema)
        )
        if not schema.keys() & {"type", "oneOf", "anyOf"}:
            schema = {"type": "string"} | schema
        if as_text(parameter.get("description")):
            schema["description"] = parameter["description"].strip()
        is_required = place == "path" or parameter.get("required") is True
        entry = {} if name == written or place == "path" else {"name": written}
        if place == "header":
            entry["in"] = "header"
        # A choice of types, such as a oneOf, has no main type and may be a list too.
        if as_json or main_type(schema) in ("array", "object", "") or place == "path":
            style = "json" if as_json else self._style(parameter)
            if place == "query" or style != "comma":
                entry["style"] = style
        if place == "query" and parameter.get("allowReserved") is True:
            entry["reserved"] = "yes"
        if place != "query" and parameter.get("explode") is True:
            entry["explode"] = "yes"
        if place == "path":
            if entry.get("style") == "matrix":
                entry["name"] = written
            self._request["path"] = self._request["path"].replace(f"{{{written}}}", f"{{{name}}}")
        self._add_input(name, schema, is_required, entry, _example_in(parameter))

    def _style(self, parameter: JsonObject) -> str:
        if self._is_swagger:
            return _STYLES.get(as_text(parameter.get("collectionFormat")), "comma")
        style = as_text(parameter.get("style")) or (
            "form" if parameter["in"] == "query" else "simple"
        )
        explodes = parameter.get("explode", style == "form") is True
        repeats = explodes and style in ("form", "spaceDelimited", "pipeDelimited")
        return "repeat" if repeats else _STYLES.get(style, "comma")

    def _add_input(
        self, name: str, schema: JsonObject, is_required: bool, entry: JsonObject, example: Any
    ) -> None:
        """Adds an input with its entry in the request, and an example if it is required."""
        schema.setdefault("description", "")
        if "default" in schema and value_faults(schema, schema["default"]):
            self._notes.append(
                tr("The default of {name} does not fit its type, and is left out.", name=name)
            )
            del schema["default"]
        self._tool["inputs"][name] = schema
        self._request["parameters"][name] = entry | ({"required": "yes"} if is_required else {})
        if is_required:
            self._tool["required"].append(name)
            is_a_code = main_type(schema) == "string" and isinstance(example, int)
            samples = [str(example) if is_a_code else example, *as_list(schema.get("examples"))]
            samples += [schema.get("default", ABSENT), *as_list(schema.get("enum"))]
            fitting = (
                sample
                for sample in samples
                if sample is not ABSENT and not value_faults(schema, sample)
            )
            if (first := next(fitting, ABSENT)) is not ABSENT:
                self._tool["example"][name] = first

    def _content(self) -> JsonObject:
        return as_object(self._references.resolve(self._raw.get("requestBody")).get("content"))

    def _has_a_json_body(self, parameters: list[JsonObject]) -> bool:
        has_form = any(parameter.get("in") == "formData" for parameter in parameters)
        return not has_form and (not self._content() or bool(_json_in(self._content())))

    def _add_body(self, parameters: list[JsonObject]) -> None:
        """Adds an input for each member of a JSON body, or one for the whole body."""
        holder = next(
            (parameter for parameter in parameters if parameter.get("in") == "body"),
            _json_in(self._content()),
        )
        schema, example = self._references.schema(holder.get("schema")), _example_in(holder)
        members = as_object(schema.get("properties"))
        for written, member in members.items():
            if as_object(member).get("readOnly") is True:
                continue
            name = free_name(legal_name(written, keep_case=True), self._tool["inputs"])
            entry = {"in": "body"} | ({} if name == written else {"name": written})
            is_required = written in as_list(schema.get("required"))
            self._add_input(
                name,
                dict(as_object(member)),
                is_required,
                entry,
                as_object(example).get(written, ABSENT),
            )
        if schema and not members:
            name = free_name("body", self._tool["inputs"])
            self._add_input(name, schema, True, {"in": "whole body"}, example)

    def _reply_schema(self) -> Any:
        """Returns the schema of the successful reply, and notes one that is not JSON."""
        replies = as_object(self._raw.get("responses"))
        reply: Any = next((replies[code] for code in sorted(replies) if code.startswith("2")), {})
        reply = self._references.resolve(reply)
        content = as_object(reply.get("content")) or {kind: {} for kind in self._produces}
        if content and not _json_in(content):
            self._notes.append(
                tr(
                    "It answers with {types}, and only JSON can be served.",
                    types=listed(content, "or"),
                )
            )
        return reply.get("schema") or _json_in(content).get("schema")


def _json_in(content: JsonObject) -> JsonObject:
    """Returns the entry for JSON among the media types of a body or a reply, if there is one."""
    kinds = (kind for kind in content if "json" in kind or kind == "*/*")
    return next((as_object(content[kind]) or {"schema": {}} for kind in kinds), {})


def _example_in(holder: JsonObject) -> Any:
    named = as_object(next(iter(as_object(holder.get("examples")).values()), None))
    return holder.get("example", holder.get("x-example", named.get("value", ABSENT)))
