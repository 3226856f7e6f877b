"""Reads and writes one field of a form. Most are plain values; the rest are named here."""

from typing import Any

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject, as_list, as_object, with_value
from manifest_server.manifest import Prompt, Resource
from manifest_server.manifest.schemas import main_type
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import NAME_KEYS, Address, Draft, inner_path
from manifest_studio.design.edits import EditRefused, renames
from manifest_studio.design.edits.items import set_required
from manifest_studio.design.edits.typed import fits_a_form, from_text, to_text

_ONLY_FOR = {
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), ("integer", "number")),
    **dict.fromkeys(("format", "pattern", "minLength", "maxLength"), ("string",)),
    **dict.fromkeys(("items", "minItems", "maxItems", "uniqueItems"), ("array",)),
    "enum": ("string", "integer", "number"),
}


def holder_of(address: Address) -> Address:
    """Returns the item or input that a field is part of, or the inner schema that it describes."""
    if inner_path(address):
        return address[:-1]
    if address[0] not in NAME_KEYS:
        return address[:1]
    return address[:4] if address[2:3] == ("inputs",) and len(address) > 4 else address[:2]


def is_name(address: Address) -> bool:
    return address[-1] in ("name", "uri") and len(address) == len(holder_of(address)) + 1


def is_renaming(address: Address) -> bool:
    """Tells whether other texts follow a change of this field."""
    match address:
        case ("tools", _, "name") | ("tools", _, "inputs", _, "name") | ("resources", _, "uri"):
            return True
    return False


def require_in_a_form(address: Address) -> None:
    """A browser names the field that it writes, and must not reach files or sources that way."""
    match address:
        case ("server", _) | ("binding", "sources", _, "operations", _, _, *_):
            return
        case (section, _, _, *_) if section in NAME_KEYS:
            return
    raise EditRefused(tr("No form has that field."))


def read(draft: Draft, address: Address) -> Any:
    if draft.get(holder_of(address)) is ABSENT:
        return ABSENT
    match address:
        case ("tools", tool, "inputs", key, "required"):
            return key in as_list(draft.get(("tools", tool, "required")))
        case ("tools", tool, "inputs", key, last) if last == ANSWERED_BY:
            bound = draft.binding.of_tool(draft.tool(tool))
            return bound and bound.inputs.get(draft.get((*address[:4], "name")))
        case ("tools", tool, last) if last == ANSWERED_BY:
            bound = draft.binding.of_tool(draft.tool(tool))
            return bound and [bound.source, bound.operation.name]
        case ("resources", _, last) if last == ANSWERED_BY:
            served = draft.binding.of_resource(Resource((), as_object(draft.get(address[:2]))))
            return served and [served.source, served.operation]
        case ("prompts", _, "arguments", name, detail):
            arguments = Prompt((), as_object(draft.get(address[:2]))).arguments
            return next(
                (entry.get(detail, ABSENT) for entry in arguments if entry["name"] == name), ABSENT
            )
    return draft.get(address)


def write(draft: Draft, address: Address, value: Any) -> Draft:
    match address:
        case ("tools", tool, "name"):
            return renames.rename_tool(draft, tool, value)
        case ("tools", tool, "inputs", key, "name"):
            return renames.rename_input(draft, tool, key, value)
        case ("resources", key, "uri"):
            return renames.rename_resource(draft, key, value)
        case ("tools", tool, "inputs", key, "required"):
            return set_required(draft, tool, key, value)
        case ("tools", _, "inputs", _, "schema", "type") | (_, _, _, _, "schema", "items", "type"):
            return _apply_type_change(draft.set(address, value), address)
        case ("tools", tool, "inputs", key, last) if last == ANSWERED_BY:
            spelt_out = renames.with_binding_spelt_out(draft, tool)
            address = ("tools", tool, ANSWERED_BY, "inputs", key)
            return spelt_out.set(address, value) if spelt_out.get(address[:3]) else draft
        case ("tools" | "resources", _, last) if last == ANSWERED_BY:
            return draft.set(address, _binding_entry(value))
        case ("prompts", _, "arguments", name, detail):
            return _with_argument_detail(draft, address[:3], name, detail, value)
    return draft.set(address, value)


def _binding_entry(choice: Any) -> JsonObject | None:
    match choice:
        case None:
            return None
        case [str(source), str(operation)]:
            return {"source": source, "operation": operation}
    raise EditRefused(tr("Choose what answers it from the list."))


def _apply_type_change(draft: Draft, address: Address) -> Draft:
    """Reads what was typed again as the new type, and drops the keywords that do not apply."""
    schema: JsonObject = draft.get(address[:5])
    kind = main_type(schema)
    if kind == "array" and not isinstance(schema.get("items"), dict):
        choices = {"enum": schema["enum"]} if "enum" in schema else {}
        schema = {**schema, "items": {"type": "string", **choices}}
    elif kind != "array" and "enum" in as_object(schema.get("items")):
        schema = {**schema, "enum": schema["items"]["enum"]}
    schema = {key: value for key, value in schema.items() if kind in _ONLY_FOR.get(key, (kind,))}
    item = schema["items"] if kind == "array" else schema
    choices_path = ("items", "enum") if kind == "array" else ("enum",)
    schema = with_value(schema, choices_path, _read_again(item.get("enum", ABSENT), list_of(item)))
    schema = with_value(schema, ("default",), _read_again(schema.get("default", ABSENT), schema))
    example = (*address[:2], "example", address[3])
    return draft.set(address[:5], schema).set(example, _read_again(draft.get(example), schema))


def list_of(item: JsonObject) -> JsonObject:
    return {"type": "array", "items": item}


def _read_again(value: Any, schema: JsonObject) -> Any:
    if not fits_a_form(value):
        return value
    text = to_text(value)
    is_list = main_type(schema) == "array"
    return from_text(text if is_list else text.replace("\n", ", "), schema)


def _with_argument_detail(
    draft: Draft, address: Address, name: str, detail: str, value: Any
) -> Draft:
    entries = as_list(draft.get(address))
    names = [as_object(entry).get("name") for entry in entries]
    if name not in names:
        entries, names = [*entries, {"name": name}], [*names, name]
    return draft.set(address, with_value(entries, (names.index(name), detail), value))
