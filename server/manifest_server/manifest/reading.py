"""Turns the bytes of a JSON or YAML file into its value, or into a message with place and cause."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from manifest_server.common.decoding import NOT_TEXT, decode_text
from manifest_server.common.errors import InputError, reason_of
from manifest_server.common.git_lfs import refuse_pointer
from manifest_server.common.messages import tr
from manifest_server.common.values import (
    JsonPath,
    as_object,
    as_text,
    compact,
    is_number,
    value_at,
    walk,
)
from manifest_server.manifest.json_text import parse_json
from manifest_server.manifest.limits import MAX_BYTES, MalformedTextError
from manifest_server.manifest.model import FORMAT_VERSION, Manifest
from manifest_server.manifest.schemas import main_type, subschemas

_TEXT_KEYS = ("server", "version", "name", "title", "description", "text", "uri", "id")


@dataclass(frozen=True)
class ParsedDocument:
    value: Any
    text: str
    offsets: dict[JsonPath, int]

    def line_of(self, path: JsonPath) -> int:
        """Returns the line of `path`, or of its nearest parent that the file has."""
        while path not in self.offsets:
            path = path[:-1]
        return self.text.count("\n", 0, self.offsets[path]) + 1


def read_bytes(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            tr("{name} cannot be read: {reason}.", name=file, reason=reason_of(error))
        ) from None


def parse_manifest(data: bytes, name: str) -> ParsedDocument:
    document = parse_document(data, name, _text_places)
    refuse_newer_format(document.value, name, FORMAT_VERSION)
    return document


def refuse_newer_format(value: Any, name: str, newest: int) -> None:
    version = as_object(value).get("formatVersion", 1)
    if is_number(version) and version > newest:
        raise InputError(
            tr(
                "{name} is in format version {version}, and this release reads up to {newest}. "
                "Update Manifest Studio to open it.",
                name=name,
                version=version,
                newest=newest,
            )
        )


def parse_document(
    data: bytes, name: str, text_places: Callable[[Any], Iterable[JsonPath]]
) -> ParsedDocument:
    refuse_pointer(data, name)
    text = ""
    try:
        text = _decode(data)
        suffix = Path(name).suffix.lower()
        if suffix == ".json" or (suffix not in (".yaml", ".yml") and text.lstrip()[0] in "{["):
            value, offsets = parse_json(text)
        else:
            # Imported here, so that checking a JSON file does not wait for PyYAML.
            from manifest_server.manifest.yaml_text import parse_yaml

            value, offsets = parse_yaml(text, text_places)
        _refuse_half_characters(value, offsets)
    except MalformedTextError as fault:
        raise InputError(_unreadable_message(name, text, fault)) from None
    return ParsedDocument(value, text, offsets)


def _unreadable_message(name: str, text: str, fault: MalformedTextError) -> str:
    if fault.offset is None:
        return tr("{name} cannot be read: {reason}.", name=name, reason=fault.cause)
    return tr(
        "{name} cannot be read at line {line}, column {column}: {reason}.",
        name=name,
        line=text.count("\n", 0, fault.offset) + 1,
        column=fault.offset - text.rfind("\n", 0, fault.offset),
        reason=fault.cause,
    )


def _decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise MalformedTextError(tr("it is larger than {size} MB", size=MAX_BYTES // 1000000))
    if (text := decode_text(data)) is None:
        raise MalformedTextError(NOT_TEXT)
    if not text.strip():
        raise MalformedTextError(tr("the file is empty"))
    return text


def _refuse_half_characters(value: Any, offsets: dict[JsonPath, int]) -> None:
    """Refuses a lone escape such as \\ud83d, which is valid JSON but cannot be stored or sent."""
    try:
        compact(value).encode()
    except UnicodeEncodeError:
        broken = (
            path
            for path, part in walk(value)
            if any("\ud800" <= character <= "\udfff" for character in as_text(part))
        )
        raise MalformedTextError(
            tr("it holds half of a character"), offsets.get(next(broken, ()))
        ) from None


def _text_places(document: Any) -> Iterator[JsonPath]:
    manifest = Manifest(document)
    inputs = [tool_input for tool in manifest.tools for tool_input in tool.inputs.values()]
    for part in (manifest, *manifest.tools, *manifest.resources, *manifest.prompts, *inputs):
        yield from ((*part.path, key) for key in _TEXT_KEYS)
    for tool_input in inputs:
        values = [(tool_input.raw, (*tool_input.path[:2], "example", tool_input.name))]
        for path, schema in subschemas(tool_input.raw, tool_input.path):
            values += [(schema, (*path, key)) for key in ("default", "const", "example")]
            values += [(schema, (*path, key)) for key in ("enum", "examples")]
        for schema, path in values:
            if "string" in (main_type(schema), main_type(as_object(schema.get("items")))):
                yield from (place for place, _ in walk(value_at(document, path), path))
