"""Renames a tool, an input or a resource, and whatever mentions its old name."""

import re
from collections.abc import Callable

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, as_object, as_text, with_value
from manifest_server.common.words import quoted
from manifest_server.manifest import Resource, mentions_in, with_mentions_renamed
from manifest_server.manifest.schemas import subschemas
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.design.questions import with_input_renamed, with_tool_renamed

# Names that the studio gave, which nobody outside has known the tool by.
_STAND_IN = re.compile(r"(new_tool|.*_copy)(_\d+)?")


def rename_tool(draft: Draft, key: str, name: str) -> Draft:
    tool = draft.tool(key)
    taken = {draft.name_of("tools", other) for other in draft.keys("tools") if other != key}
    _require_free(
        name, taken, tr("Another tool already goes by {name}. Choose another.", name=quoted(name))
    )
    first_name = tool.text("id") or ("" if _STAND_IN.fullmatch(tool.name) else tool.name)
    is_shared = sum(other.name == tool.name for other in draft.manifest.tools) > 1
    renamed = with_binding_spelt_out(draft, key).set(("tools", key, "name"), name)
    if is_shared:  # the texts and the identity stay with the other tool of that name
        return renamed
    renamed = renamed.set(
        ("tools", key, "id"), first_name if first_name not in ("", name) else ABSENT
    )
    renamed = renamed.with_questions(
        with_tool_renamed(row, tool.name, name) for row in draft.questions
    )
    return _reword_prose(renamed, lambda _, text: with_mentions_renamed(text, tool.name, name))


def rename_input(draft: Draft, tool_key: str, key: str, name: str) -> Draft:
    address = ("tools", tool_key, "inputs", key, "name")
    old, tool = draft.get(address), draft.tool(tool_key)
    _require_free(
        name,
        tool.inputs.keys() - {old},
        tr("Another input of this tool already goes by {name}. Choose another.", name=quoted(name)),
    )
    others = (other for other in draft.manifest.tools if other.path != tool.path)
    has_other_meanings = (
        any(old in (*other.inputs, *other.outputs) for other in others) or old in tool.outputs
    )

    def reword(place: Address, text: str) -> str:
        """Outside the tool, a name that has other meanings follows only beside the tool's own."""
        if place[:2] == address[:2] or not has_other_meanings:
            return with_mentions_renamed(text, old, name)
        return "".join(
            with_mentions_renamed(sentence, old, name)
            if {mention.name for mention in mentions_in(sentence)} & tool_names == {tool.name}
            and old not in tool.outputs
            else sentence
            for sentence in re.split(r"((?<=[.!?])\s+|\n)", text)
        )

    tool_names = {other.name for other in draft.manifest.tools}
    renamed = with_binding_spelt_out(draft, tool_key).set(address, name)
    renamed = renamed.with_questions(
        with_input_renamed(row, tool.name, old, name) for row in draft.questions
    )
    return _reword_prose(_with_root_rules_renamed(renamed, tool_key, old, name), reword)


def rename_resource(draft: Draft, key: str, uri: str) -> Draft:
    raw = as_object(draft.get(("resources", key)))
    old = as_text(raw.get("uri"))
    _require_free(
        uri,
        {resource.uri for resource in draft.manifest.resources} - {old},
        tr("Another resource already goes by {name}. Choose another.", name=quoted(uri)),
    )
    if bound := draft.binding.of_resource(Resource((), raw)):
        draft = draft.set(("resources", key, ANSWERED_BY), bound.entry())
    renamed = draft.set(("resources", key, "uri"), uri)
    whole_address = re.escape(old) + r"(?![\w/-])" if "://" in old else "(?!)"
    return _reword_prose(renamed, lambda _, text: re.sub(whole_address, lambda _: uri, text))


def with_binding_spelt_out(draft: Draft, key: str) -> Draft:
    """What bound itself by name is written down, so that it holds under another name."""
    bound = draft.binding.of_tool(draft.tool(key))
    if bound is None:
        return draft
    address, keys = ("tools", key, ANSWERED_BY), draft.input_keys(key)
    entry = as_object(draft.get(address))
    matched = {keys[name]: parameter for name, parameter in bound.inputs.items()}
    inputs = as_object(entry.get("inputs")) | matched
    return draft.set(address, entry | bound.entry() | {"inputs": inputs})


def _require_free(name: str, taken: set[str], refusal: str) -> None:
    if not name.strip():
        raise EditRefused(tr("It cannot be empty, so the last one stays until you type another."))
    if name in taken:
        raise EditRefused(refusal)


def _with_root_rules_renamed(draft: Draft, tool_key: str, old: str, new: str) -> Draft:
    address = ("tools", tool_key, "inputSchemaExtras")
    extras = draft.get(address)
    for path, schema in list(subschemas(extras)):
        is_about_inputs = not {"properties", "items", "$defs", "definitions"} & set(path)
        if is_about_inputs and isinstance(schema.get("required"), list):
            required = [new if name == old else name for name in schema["required"]]
            extras = with_value(extras, (*path, "required"), required)
    return draft.set(address, extras)


def _reword_prose(draft: Draft, reword: Callable[[Address, str], str]) -> Draft:
    for address in list(draft.prose_addresses()):
        text = draft.get(address)
        if isinstance(text, str) and (changed := reword(address, text)) != text:
            draft = draft.set(address, changed)
    return draft
