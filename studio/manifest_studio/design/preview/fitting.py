"""Changing a listed tool to fit an API, with a note of each change."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count

from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    compact,
    texts_in,
)
from manifest_server.common.words import fold, quoted
from manifest_server.manifest import clients, root_rules, value_faults
from manifest_server.manifest.schemas import COMBINATORS, rewrite_schemas, types_of


@dataclass
class AdaptedTool:
    name: str
    description: str
    schema: JsonObject
    examples: list[JsonObject]
    changes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, listed: JsonObject) -> "AdaptedTool":
        schema = dict(listed["inputSchema"])
        examples = [one for one in as_list(schema.pop("examples", None)) if isinstance(one, dict)]
        # Anthropic refuses the request if an example does not fit its schema.
        fitting = [one for one in examples if not value_faults(schema, one)]
        tool = cls(listed["name"], listed["description"], schema, fitting)
        schema.pop("$schema", None)
        return tool

    def fit_name(self, allowed: str, most: int, taken: Collection[str]) -> None:
        name = legal_name(self.name, allowed, most, taken)
        if name != self.name:
            self.changes.append(f"The name was changed to {name}, which this API allows.")
            self.name = name

    def fit_input_names(self, legal: re.Pattern[str], allowed: str) -> None:
        properties = as_object(self.schema.get("properties"))
        names = {name: name for name in properties}
        for name in properties:
            if not legal.fullmatch(name):
                names[name] = legal_name(name, allowed, 64, names.values())
                self.changes.append(f"The input {quoted(name)} was renamed {names[name]}.")
                self.description = self.description.replace(f"`{name}`", f"`{names[name]}`")
        self.schema["properties"] = {names[name]: one for name, one in properties.items()}
        if required := texts_in(self.schema.get("required")):
            self.schema["required"] = [names.get(name, name) for name in required]
        self.examples = [{names.get(k, k): v for k, v in one.items()} for one in self.examples]

    def state_root_rules_in_words(self) -> None:
        for keyword in clients.REFUSED_AT_THE_ROOT:
            if keyword not in self.schema:
                continue
            words = root_rules.rule_in_words(keyword, self.schema)
            rule = self.schema.pop(keyword)
            for branch in map(as_object, as_list(rule) if keyword in COMBINATORS else []):
                own = as_object(self.schema.get("properties"))
                self.schema["properties"] = own | as_object(branch.get("properties")) | own
            words = words or f"The inputs must also satisfy: {compact({keyword: rule})}"
            self.description = f"{self.description} {words}".lstrip()
            self.changes.append(
                f"The rule across inputs ({keyword}) is refused, so the description says it."
            )

    def give_lists_an_item_type(self) -> None:
        def typed(schema: JsonObject, path: JsonPath) -> JsonObject:
            if "array" not in types_of(schema) or schema.get("items") is not None:
                return schema
            self.changes.append(f"A list in {input_at(path)} has no item type, and was given text.")
            return schema | {"items": {"type": "string"}}

        self.schema = rewrite_schemas(self.schema, typed)


def input_at(path: JsonPath) -> str:
    return quoted(str(path[1])) if len(path) > 1 else "the inputs"


def legal_name(name: str, allowed: str, most: int, taken: Collection[str]) -> str:
    """`allowed` is what the API takes beside letters, digits and underscores."""
    illegal = f"[^A-Za-z0-9_{allowed}]"
    legal = re.sub(illegal, "_", name if name.isascii() else fold(name))
    if not re.match("[A-Za-z_]", legal):
        legal = "_" + legal
    suffixes = ("" if number == 1 else f"_{number}" for number in count(1))
    return next(one for end in suffixes if (one := legal[: most - len(end)] + end) not in taken)
