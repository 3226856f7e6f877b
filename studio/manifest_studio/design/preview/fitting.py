"""Changes a listed tool to fit an API, with a note of each change."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count

from manifest_server.common.messages import tr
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
    """Holds a tool while it is changed to fit an API, with a sentence for each change."""

    name: str
    description: str
    schema: JsonObject
    examples: list[JsonObject]
    changes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, listed: JsonObject) -> "AdaptedTool":
        schema = dict(listed["inputSchema"])
        examples = as_list(schema.pop("examples", None))
        # Anthropic refuses the request if an example does not fit its schema.
        fitting = [
            example
            for example in examples
            if isinstance(example, dict) and not value_faults(schema, example)
        ]
        tool = cls(listed["name"], listed["description"], schema, fitting)
        schema.pop("$schema", None)
        return tool

    def fit_name(self, allowed: str, most: int, taken: Collection[str]) -> None:
        name = legal_name(self.name, allowed, most, taken)
        if name != self.name:
            self.changes.append(
                tr("The name was changed to {name}, which this API allows.", name=name)
            )
            self.name = name

    def fit_input_names(self, legal: re.Pattern[str], allowed: str) -> None:
        properties = as_object(self.schema.get("properties"))
        names = {name: name for name in properties}
        for name in properties:
            if not legal.fullmatch(name):
                names[name] = legal_name(name, allowed, 64, names.values())
                self.changes.append(
                    tr("The input {old} was renamed {new}.", old=quoted(name), new=names[name])
                )
                self.description = self.description.replace(f"`{name}`", f"`{names[name]}`")
        self.schema["properties"] = {names[name]: schema for name, schema in properties.items()}
        if required := texts_in(self.schema.get("required")):
            self.schema["required"] = [names.get(name, name) for name in required]
        self.examples = [
            {names.get(name, name): value for name, value in example.items()}
            for example in self.examples
        ]

    def state_root_rules_in_words(self) -> None:
        for keyword in clients.REFUSED_AT_THE_ROOT:
            if keyword not in self.schema:
                continue
            words = root_rules.rule_in_words(keyword, self.schema)
            rule = self.schema.pop(keyword)
            for branch in map(as_object, as_list(rule) if keyword in COMBINATORS else []):
                inputs = as_object(self.schema.get("properties"))
                self.schema["properties"] = inputs | as_object(branch.get("properties")) | inputs
            words = words or f"The inputs must also satisfy: {compact({keyword: rule})}"
            self.description = f"{self.description} {words}".lstrip()
            self.changes.append(
                tr(
                    "The rule across inputs ({keyword}) is refused, so the description says it.",
                    keyword=keyword,
                )
            )

    def give_lists_an_item_type(self) -> None:
        def typed(schema: JsonObject, path: JsonPath) -> JsonObject:
            if "array" not in types_of(schema) or schema.get("items") is not None:
                return schema
            self.changes.append(
                tr("A list in {input} has no item type, and was given text.", input=input_at(path))
                if input_at(path)
                else tr("A list in the inputs has no item type, and was given text.")
            )
            return schema | {"items": {"type": "string"}}

        self.schema = rewrite_schemas(self.schema, typed)


def input_at(path: JsonPath) -> str:
    """Returns the quoted name of the input that a path leads into, or else an empty text."""
    return quoted(str(path[1])) if len(path) > 1 else ""


def legal_name(name: str, allowed: str, most: int, taken: Collection[str]) -> str:
    """`allowed` is what the API takes beside letters, digits and underscores."""
    illegal = f"[^A-Za-z0-9_{allowed}]"
    legal = re.sub(illegal, "_", name if name.isascii() else fold(name))
    if not re.match("[A-Za-z_]", legal):
        legal = "_" + legal
    suffixes = ("" if number == 1 else f"_{number}" for number in count(1))
    candidates = (legal[: most - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if candidate not in taken)
