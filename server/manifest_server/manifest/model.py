"""Gives typed views of a manifest.

A draft may be wrong in any way and must still open, so the document stays plain JSON. A view reads
a part of the wrong shape as empty; the design check is what reports it.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    as_text,
    texts_in,
)
from manifest_server.manifest.schemas import main_type

FORMAT_VERSION = 1
PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")


@dataclass(frozen=True)
class Part:
    path: JsonPath
    raw: JsonObject

    def text(self, key: str) -> str:
        value = self.raw.get(key)
        return value if isinstance(value, str) else ""

    @property
    def description(self) -> str:
        return self.text("description")


class Input(Part):
    @property
    def name(self) -> str:
        return str(self.path[-1])

    @property
    def type(self) -> str:
        return main_type(self.raw)

    @property
    def codelist(self) -> str:
        return self.text("codelist")


class Tool(Part):
    @property
    def name(self) -> str:
        return self.text("name")

    @property
    def id(self) -> str:
        """Returns what the tool is known by across renames."""
        return self.text("id") or self.name

    @cached_property
    def inputs(self) -> dict[str, Input]:
        return {
            name: Input((*self.path, "inputs", name), as_object(schema))
            for name, schema in as_object(self.raw.get("inputs")).items()
        }

    @property
    def required(self) -> list[str]:
        return texts_in(self.raw.get("required"))

    @property
    def outputs(self) -> list[str]:
        return texts_in(self.raw.get("outputs"))

    @property
    def example(self) -> JsonObject:
        return as_object(self.raw.get("example"))

    @property
    def schema_extras(self) -> JsonObject:
        return as_object(self.raw.get("inputSchemaExtras"))


class Resource(Part):
    @property
    def uri(self) -> str:
        return self.text("uri")

    @property
    def name(self) -> str:
        return self.text("name") or self.uri.partition("://")[2] or self.uri

    @property
    def content(self) -> str:
        """Returns what is served when no source answers the resource."""
        return self.text("text") if self.text("text").strip() else self.description


class Prompt(Part):
    @property
    def name(self) -> str:
        return self.text("name")

    @property
    def arguments(self) -> list[JsonObject]:
        """Returns an argument for each {placeholder}, required unless its entry says otherwise."""
        entries = map(as_object, as_list(self.raw.get("arguments")))
        described = {as_text(entry.get("name")): entry for entry in entries}
        return [
            {"name": name, "required": True, **described.get(name, {})}
            for name in dict.fromkeys(PLACEHOLDER.findall(self.text("text")))
        ]


class Manifest(Part):
    def __init__(self, document: Any) -> None:
        super().__init__((), as_object(document))
        self.document = document

    @property
    def server(self) -> str:
        return self.text("server")

    @property
    def version(self) -> str:
        return self.text("version")

    @cached_property
    def tools(self) -> list[Tool]:
        return [Tool(*entry) for entry in self._entries("tools")]

    @cached_property
    def resources(self) -> list[Resource]:
        return [Resource(*entry) for entry in self._entries("resources")]

    @cached_property
    def prompts(self) -> list[Prompt]:
        return [Prompt(*entry) for entry in self._entries("prompts")]

    def _entries(self, key: str) -> list[tuple[JsonPath, JsonObject]]:
        items = enumerate(as_list(self.raw.get(key)))
        return [((key, index), item) for index, item in items if isinstance(item, dict)]
