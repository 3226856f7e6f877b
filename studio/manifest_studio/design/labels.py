"""A field's address in an officer's words."""

from manifest_server.common.values import as_text
from manifest_server.common.words import quoted
from manifest_server.manifest.schemas import path_in_words
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import NAME_KEYS, Address, Draft, inner_path

NOUNS = {"tools": "tool", "resources": "resource", "prompts": "prompt template"}

_FIELD_WORDS = {
    "server": "name",
    "uri": "address",
    "publicAddress": "public address",
    "readOnlyHint": "read-only mark",
    "example": "example call",
    "enum": "choices",
    "codelist": "code list",
    "items": "item type",
    "minimum": "lowest value",
    "maximum": "highest value",
    "mimeType": "kind of text",
    "outputSchema": "output schema",
    "inputSchemaExtras": "rules across inputs",
    "accepted": "accepted warnings",
    "required": "required mark",
    ANSWERED_BY: '"Answered by" choice',
}


def item_label(address: Address, *drafts: Draft) -> str:
    """The tool, resource or prompt that a field belongs to, as the first draft that has it says."""
    if address[0] == "questions":
        return "the trial"
    if address[0] not in NAME_KEYS:
        return "the data" if address[0] in ("files", "binding") else "the server"
    if len(address) == 1:
        return f"the {NOUNS[address[0]]}s"
    names = (draft.name_of(address[0], address[1]) for draft in drafts)
    return next(filter(None, names), f"an unnamed {NOUNS[address[0]]}")


def field_label(address: Address, *drafts: Draft) -> str:
    """The field within its item, or "" for the whole item."""
    if address[0] == "questions":
        return f"question {quoted(address[1][1:])}" if address[1:] else "questions"
    if address[0] in ("files", "binding"):
        if len(address) > 2:
            return f"setting {' > '.join(address[2:])}"
        return f"file {address[-1]}" if address[0] == "files" else "settings"
    inside = address[2:] if address[0] in NAME_KEYS else address[1:]
    match inside:
        case ():
            return ""
        case ("inputs" | "example" as group, key, *rest):
            names = (as_text(one.get((*address[:2], "inputs", key, "name"))) for one in drafts)
            name = next(filter(None, names), key.lstrip("@"))
            if group == "example":
                return f"example value for {name}"
            if inner := inner_path(address):
                return f"description of the field {name} > {path_in_words(inner)}"
            steps = [step for step in rest if step != "schema"]
            return f"{_words(steps[0])} of the input {name}" if steps else f"input {name}"
        case ("inputSchemaExtras" | "outputSchema" as schema, *_, "description"):
            noun = "output" if schema == "outputSchema" else "definition"
            if inner := inner_path(address):
                return f"description of the {noun} {path_in_words(inner)}"
            return f"description of the {_words(schema)}"
        case ("arguments", name, *_):
            return f"blank {name}"
    return _words(inside[0])


def label(address: Address, *drafts: Draft) -> str:
    item, field = item_label(address, *drafts), field_label(address, *drafts)
    if not field:
        return item
    return f"the {field} {'in' if ' of ' in field or ' for ' in field else 'of'} {item}"


def _words(key: str) -> str:
    return _FIELD_WORDS.get(key, key)
