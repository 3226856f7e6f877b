"""Teaches an earlier design what the server can now do: names, several areas, and the latest.

Only sentences that a template wrote are replaced. The officer's own are kept, and added to.
"""

from collections.abc import Callable, Iterator

from manifest_server.common.values import JsonObject, as_object, as_text
from manifest_server.manifest import Tool, ToolBinding, guidance_of, language_of
from manifest_server.runtime import ANSWERED_BY
from manifest_server.sources.base import BREAKDOWN, HandledOperation
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_studio.design import starter_texts
from manifest_studio.design.draft import Address, Draft, free_key
from manifest_studio.design.edits import items, release_0_1
from manifest_studio.design.edits.languages import in_project_language
from manifest_studio.design.edits.renames import with_binding_spelt_out
from manifest_studio.design.language import DEFAULT_LANGUAGE

_HINTS = {"destructiveHint": False, "openWorldHint": False}
_NARROWING_KEYWORDS = {"enum", "const", "pattern", "maxLength", "anyOf", "oneOf", "$ref"}


def upgrade_for(draft: Draft) -> Callable[[Draft], Draft] | None:
    """Returns the edit to suggest, or None if the design needs none or has had it."""
    return upgrade_design if tools_to_upgrade(draft) else None


def tools_to_upgrade(draft: Draft) -> list[str]:
    return [key for key, bound in _bound_tools(draft) if needs_upgrade(draft.tool(key), bound)]


def needs_upgrade(tool: Tool, bound: ToolBinding) -> bool:
    """Tells whether a tool gives figures, and offers neither the latest nor every area."""
    return (
        bound.operation is OBSERVATIONS
        and "latest" not in bound.inputs.values()
        and not any("*" in entry.description for entry in tool.inputs.values())
    )


def upgrade_design(draft: Draft) -> Draft:
    keys = tools_to_upgrade(draft)
    if not keys:
        return draft
    for key, bound in list(_bound_tools(draft)):
        draft = _with_hints(_replace_old_sentences(draft, ("tools", key, "description")), key)
        if key in keys:
            draft = _with_latest(_with_inputs_reworded(draft, key, bound), key, bound)
    if guidance := guidance_of(draft.manifest):
        draft = _replace_old_sentences(draft, draft.address_of((*guidance.path, "text")))
    return draft if draft.translator.code == DEFAULT_LANGUAGE else in_project_language(draft)


def with_input(draft: Draft, key: str, name: str, parameter: str, schema: JsonObject) -> Draft:
    """Adds an input to a tool, under a name that is free, and matches it to a parameter."""
    name = items.free_name(name, draft.input_keys(key))
    input_key = free_key(name, draft.keys("tools", key, "inputs"))
    draft = with_binding_spelt_out(draft, key)
    draft = draft.set(("tools", key, "inputs", input_key), {"name": name, "schema": schema})
    return draft.set(("tools", key, ANSWERED_BY, "inputs", input_key), parameter)


def _bound_tools(draft: Draft) -> Iterator[tuple[str, ToolBinding]]:
    """Yields the tools that the project's own tables or documents answer."""
    for key in draft.keys("tools"):
        bound = draft.binding.of_tool(draft.tool(key))
        if bound and isinstance(bound.operation, HandledOperation):
            yield key, bound


def _replace_old_sentences(draft: Draft, address: Address) -> Draft:
    old = as_text(draft.get(address))
    text = release_0_1.with_present_wording(old)
    return draft if text == old else draft.set(address, text)


def _with_hints(draft: Draft, key: str) -> Draft:
    address = ("tools", key, "annotations")
    given = as_object(draft.get(address))
    return draft.set(address, given | {name: _HINTS[name] for name in _HINTS if name not in given})


def _with_inputs_reworded(draft: Draft, key: str, bound: ToolBinding) -> Draft:
    tool, input_keys = draft.tool(key), draft.input_keys(key)
    for name, parameter in bound.inputs.items():
        selects_codes = parameter == "ref_area" or parameter.startswith(BREAKDOWN)
        # A list of choices or a pattern would refuse what the new words invite.
        if not selects_codes or _NARROWING_KEYWORDS & tool.inputs[name].raw.keys():
            continue
        address = ("tools", key, "inputs", input_keys[name], "schema", "description")
        draft = _replace_old_sentences(draft, address)
        text = as_text(draft.get(address)).rstrip()
        language = language_of(text) or language_of(tool.description)
        if "*" not in text and language and language.code == draft.translator.code:
            is_area = parameter == "ref_area"
            addition = starter_texts.AREAS_BY_NAME if is_area else starter_texts.CODES_BY_NAME
            stop = "." if text[-1:].isalnum() else ""
            draft = draft.set(address, f"{text}{stop} {draft.worded(addition)}".lstrip())
    return draft


def _with_latest(draft: Draft, key: str, bound: ToolBinding) -> Draft:
    names = list(draft.tool(key).inputs)
    periods = [
        index for index, name in enumerate(names) if bound.inputs.get(name, "").endswith("_period")
    ]
    description = draft.worded(starter_texts.LATEST_INPUT)
    schema = {"type": "integer", "description": description, "minimum": 1}
    draft = with_input(draft, key, "latest", "latest", schema)
    added = ("tools", key, "inputs", draft.keys("tools", key, "inputs")[-1])
    return items.move_to(draft, added, periods[-1] + 1 if periods else len(names))
