"""In the studio's draft of a project, each tool, input, resource and prompt has a lasting key.

    {"server":    the manifest's root, with [] for each list that is kept below
     "tools":     {key: tool}, whose "inputs" are {key: {"name", "schema"}}
     "resources": {key: resource},  "prompts": {key: prompt}
     "binding":   the binding without its entries, which stand in their tool or resource
     "files":     {path in the project folder: digest of its content}
     "questions": {key made of the question: its row of questions.csv}, if there are any}

A tool's `required`, `example` and binding refer to inputs by key, so they follow a rename by
themselves. A field's address stays true while others rename and reorder around it.
"""

import hashlib
import uuid
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from manifest_server.check import Finding, all_findings
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    as_text,
    compact,
    value_at,
    with_sorted_keys,
    with_value,
)
from manifest_server.manifest import Binding, Manifest, Project, Tool, in_stable_order
from manifest_server.manifest.schemas import inner_descriptions
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design import questions
from manifest_studio.design.language import translator_for
from manifest_studio.design.questions import QuestionRow
from manifest_studio.i18n import Translator

Address = tuple[str, ...]

SERVER: Address = ("server",)

NAME_KEYS = {"tools": "name", "resources": "uri", "prompts": "name"}
"""Maps each of a manifest's three lists to the key that names an item of it."""

ROOT_SCHEMAS = ("inputSchemaExtras", "outputSchema")
"""These keys of an imported tool hold a schema, beside its inputs."""


@dataclass(frozen=True)
class Draft:
    content: JsonObject

    @classmethod
    def of(cls, manifest: JsonObject, binding: Binding, files: Mapping[str, str]) -> "Draft":
        """Keys are made from names, so two drafts of one project line up."""
        content: JsonObject = {"server": dict(manifest)}
        for section, name_key in NAME_KEYS.items():
            items: JsonObject = {}
            entries = as_object(binding.raw.get(section))
            for item in as_list(manifest.get(section)):
                name, first_name = (as_text(as_object(item).get(key)) for key in (name_key, "id"))
                known_names = filter(None, (name, first_name))
                if known_as := next((known for known in known_names if known in entries), ""):
                    item = {**item, ANSWERED_BY: entries[known_as]}
                keyed = keyed_tool(item, {}) if section == "tools" else item
                items[free_key(first_name or name, items)] = keyed
            content[section] = items
            if items:
                content["server"][section] = []
        settings = {key: value for key, value in binding.raw.items() if key not in NAME_KEYS}
        return cls(content | {"binding": settings, "files": dict(files)})

    def get(self, address: Address) -> Any:
        value = value_at(self.content, address)
        return value_at(self.content, self._path_of(address)) if value is ABSENT else value

    def set(self, address: Address, value: Any) -> "Draft":
        return Draft(with_value(self.content, self._path_of(address), value))

    def _path_of(self, address: Address) -> JsonPath:
        """Inside a schema, an address gives a place in a list such as anyOf as text."""
        if not any(str(step).isdecimal() for step in address):
            return address
        path: JsonPath = ()
        for step in address:
            is_index = str(step).isdecimal() and isinstance(value_at(self.content, path), list)
            path += (int(step) if is_index else step,)
        return path

    def keys(self, *address: str) -> list[str]:
        return list(as_object(self.get(address)))

    @property
    def files(self) -> dict[str, str]:
        return as_object(self.content["files"])

    @property
    def translator(self) -> Translator:
        """Writes in the project's language, whoever is reading."""
        return translator_for(self.content["server"])

    def worded(self, text: str) -> str:
        """Returns a message as plain text in the project's language, to be kept in the design."""
        return self.translator.render(text)

    @property
    def questions(self) -> list[QuestionRow]:
        return list(as_object(self.content.get("questions")).values())

    def with_questions(self, rows: Iterable[QuestionRow]) -> "Draft":
        keyed: JsonObject = {}
        for row in rows:
            keyed[free_key(row.get("question", ""), keyed)] = row
        return self.set(("questions",), keyed or ABSENT)

    @cached_property
    def _item_keys(self) -> dict[str, list[str]]:
        return {section: self.keys(section) for section in NAME_KEYS}

    @cached_property
    def _items(self) -> dict[str, list[tuple[Any, Any]]]:
        return {
            section: [
                _split_off_binding(_ByIdentity(item), section)
                for item in self.content[section].values()
            ]
            for section in NAME_KEYS
        }

    @cached_property
    def manifest(self) -> Manifest:
        lists = {name: [item for item, _ in items] for name, items in self._items.items() if items}
        return Manifest(self.content["server"] | lists)

    @cached_property
    def binding(self) -> Binding:
        raw = dict(self.content["binding"])
        for section, items in self._items.items():
            bound = ((item, entry) for item, entry in items if entry is not ABSENT)
            if entries := {as_text(item.get(NAME_KEYS[section])): entry for item, entry in bound}:
                raw[section] = entries
        return Binding(raw)

    @cached_property
    def findings(self) -> list[Finding]:
        """Includes the warnings that were accepted."""
        return all_findings(self.manifest.raw, serialise=lambda tool: _serialise(_ByIdentity(tool)))

    @cached_property
    def fingerprint(self) -> str:
        """Identifies all that would be published: the manifest, the binding and the data."""
        settings = {"sources": self.binding.sources} | self.binding.raw | {"formatVersion": None}
        rest = [settings, self.files, *self.questions]
        return digest_of([in_stable_order(self.manifest.raw), with_sorted_keys(rest)])

    def project(self, folder: Path | None = None) -> Project:
        others = {questions.FILE_NAME: questions.as_csv(self.questions)} if self.questions else {}
        return Project(self.manifest.raw, self.binding, folder, others)

    def tool(self, key: str) -> Tool:
        index = self._item_keys["tools"].index(key)
        return Tool(("tools", index), as_object(self.manifest.raw["tools"][index]))

    def input_keys(self, tool_key: str) -> dict[str, str]:
        """Returns each input's key, by its name."""
        inputs = as_object(self.get(("tools", tool_key, "inputs")))
        return {entry["name"]: key for key, entry in inputs.items()}

    def descriptions_inside(self, schema: Address) -> list[Address]:
        """Returns the addresses of the descriptions that are nested in a schema."""
        return [(*schema, *map(str, path)) for path in inner_descriptions(self.get(schema))]

    def inner_descriptions(self, item: Address) -> list[Address]:
        """Returns the addresses of the descriptions that are nested in any of a tool's schemas."""
        inputs = [(*item, "inputs", key, "schema") for key in self.keys(*item, "inputs")]
        schemas = [*inputs, *((*item, key) for key in ROOT_SCHEMAS)]
        return [address for schema in schemas for address in self.descriptions_inside(schema)]

    def prose_addresses(self) -> Iterator[Address]:
        """Yields every field that may hold a text for a model to read."""
        yield *SERVER, "description"
        for item in ((section, key) for section in NAME_KEYS for key in self.keys(section)):
            yield from ((*item, field) for field in ("title", "description", "text"))
            for key in self.keys(*item, "inputs"):
                yield *item, "inputs", key, "schema", "description"
            yield from ((*item, key, "description") for key in ROOT_SCHEMAS)
            yield from self.inner_descriptions(item)

    def name_of(self, section: str, key: str) -> str:
        return as_text(self.get((section, key, NAME_KEYS[section])))

    def address_of(self, path: JsonPath) -> Address:
        """Returns the field that holds what a path into the manifest points at."""
        if len(path) < 2 or path[0] not in NAME_KEYS or not isinstance(path[1], int):
            return ("server", *map(str, path[:1]))
        section = str(path[0])
        key, rest = self._item_keys[section][path[1]], tuple(map(str, path[2:]))
        is_description = rest[-1:] == ("description",)
        if section == "tools" and len(rest) > 1 and rest[0] in ("inputs", "example"):
            input_key = self.input_keys(key).get(rest[1], rest[1])
            field = rest[2:] if is_description else rest[2:3]
            inside = ("schema", *field) if field else ("name",)
            rest = (rest[0], input_key, *(inside if rest[0] == "inputs" else ()))
            return (section, key, *rest)
        return (section, key, *(rest if is_description and rest[0] in ROOT_SCHEMAS else rest[:1]))


class _ByIdentity:
    """Makes a value a cache key by its identity. An edit shares all that it leaves unchanged."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.value is self.value


@lru_cache(maxsize=1024)
def _serialise(part: _ByIdentity) -> str:
    return compact(part.value)


@lru_cache(maxsize=1024)
def _split_off_binding(item: _ByIdentity, section: str) -> tuple[Any, Any]:
    """Returns an item as the manifest has it, and its entry in the binding."""
    plain = plain_tool(item.value) if section == "tools" else item.value
    return with_value(plain, (ANSWERED_BY,), ABSENT), value_at(plain, (ANSWERED_BY,))


def item_of(address: Address) -> Address:
    """Returns the tool, resource or prompt that a field belongs to, or else the server."""
    return address[:2] if address[0] in NAME_KEYS and len(address) > 1 else SERVER


def is_input(address: Address) -> bool:
    """Tells whether an address is that of a whole input, and not of one of its fields."""
    return address[2:3] == ("inputs",) and len(address) == 4


def inner_path(address: Address) -> Address:
    """Returns the path from a tool's schema to the inner one that has this description, if any."""
    match address:
        case ("tools", _, "inputs", _, "schema", *steps, "description"):
            return tuple(steps)
        case ("tools", _, schema, *steps, "description") if schema in ROOT_SCHEMAS:
            return tuple(steps)
    return ()


def new_key() -> str:
    return "+" + uuid.uuid4().hex[:10]


def free_key(name: str, taken: Container[str]) -> str:
    key = "@" + name
    while key in taken:
        key += "'"
    return key


def keyed_tool(tool: Any, known_keys: Mapping[str, str]) -> Any:
    """Turns a manifest's tool into a draft's, whose inputs have keys."""
    if not isinstance(as_object(tool).get("inputs"), dict):
        return tool
    keys = {name: known_keys[name] for name in tool["inputs"] if name in known_keys}
    for name in tool["inputs"]:
        keys.setdefault(name, free_key(name, keys.values()))
    inputs = {
        keys[name]: {"name": name, "schema": schema} for name, schema in tool["inputs"].items()
    }
    return _with_references({**tool, "inputs": inputs}, keys)


def plain_tool(tool: Any) -> Any:
    """Turns a draft's tool back into a manifest's."""
    if not isinstance(as_object(tool).get("inputs"), dict):
        return tool
    names = {key: entry["name"] for key, entry in tool["inputs"].items()}
    inputs = {entry["name"]: entry.get("schema", {}) for entry in tool["inputs"].values()}
    return _with_references({**tool, "inputs": inputs}, names)


def _with_references(tool: JsonObject, renamed: Mapping[str, str]) -> JsonObject:
    if isinstance(tool.get("required"), list):
        names = tool["required"]
        tool["required"] = [
            renamed.get(name, name) if isinstance(name, str) else name for name in names
        ]
    for path in (("example",), (ANSWERED_BY, "inputs")):
        if isinstance(by_input := value_at(tool, path), dict):
            tool = with_value(
                tool, path, {renamed.get(name, name): value for name, value in by_input.items()}
            )
    return tool


def digest_of(value: Any) -> str:
    return hashlib.sha256(compact(value).encode()).hexdigest()
