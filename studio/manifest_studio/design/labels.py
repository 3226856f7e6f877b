"""Names a field of a draft, and the item that it belongs to, in an officer's words.

A field's name is a label, like that of a box on a form. A translation sets it off with quotation
marks or a colon, so that no sentence has to agree with it.
"""

from manifest_server.common.messages import tr, trc
from manifest_server.common.values import as_text
from manifest_server.common.words import quoted
from manifest_server.manifest.schemas import path_in_words
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import NAME_KEYS, ROOT_SCHEMAS, Address, Draft, inner_path

_SECTIONS = {
    "tools": tr("the tools"),
    "resources": tr("the resources"),
    "prompts": tr("the prompt templates"),
}
_UNNAMED = {
    "tools": tr("an unnamed tool"),
    "resources": tr("an unnamed resource"),
    "prompts": tr("an unnamed prompt template"),
}
_KEY_LABELS = {
    "server": trc("a field's name", "name"),
    "name": trc("a field's name", "name"),
    "title": trc("a field's name", "title"),
    "description": trc("a field's name", "description"),
    "text": trc("a field's name", "text"),
    "version": trc("a field's name", "version"),
    "language": trc("a field's name", "language"),
    "uri": trc("a field's name", "address"),
    "publicAddress": trc("a field's name", "public address"),
    "readOnlyHint": trc("a field's name", "read-only mark"),
    "annotations": trc("a field's name", "annotations"),
    "tools": trc("a field's name", "tools"),
    "resources": trc("a field's name", "resources"),
    "prompts": trc("a field's name", "prompts"),
    "inputs": trc("a field's name", "inputs"),
    "outputs": trc("a field's name", "outputs"),
    "arguments": trc("a field's name", "arguments"),
    "example": trc("a field's name", "example call"),
    "examples": trc("a field's name", "examples"),
    "type": trc("a field's name", "type"),
    "default": trc("a field's name", "default"),
    "format": trc("a field's name", "format"),
    "pattern": trc("a field's name", "pattern"),
    "enum": trc("a field's name", "choices"),
    "codelist": trc("a field's name", "code list"),
    "items": trc("a field's name", "item type"),
    "minimum": trc("a field's name", "lowest value"),
    "maximum": trc("a field's name", "highest value"),
    "mimeType": trc("a field's name", "kind of text"),
    "outputSchema": trc("a field's name", "output schema"),
    "inputSchemaExtras": trc("a field's name", "rules across inputs"),
    "accepted": trc("a field's name", "accepted warnings"),
    "required": trc("a field's name", "required mark"),
    ANSWERED_BY: trc("a field's name", '"Answered by" choice'),
}


def label(address: Address, *drafts: Draft) -> str:
    """Names a field together with its item, as "the title of search_series"."""
    item, field = item_label(address, *drafts), field_label(address, *drafts)
    if not field:
        return item
    if _is_field_of_a_part(address):
        # Translators: {field} is a field's name, and {item} a tool's name or "the server".
        return tr("the {field} in {item}", field=field, item=item)
    # Translators: {field} is a field's name, and {item} a tool's name or "the server".
    return tr("the {field} of {item}", field=field, item=item)


def item_label(address: Address, *drafts: Draft) -> str:
    """Names the tool, resource or prompt of a field, as the first draft that has it does."""
    section = address[0]
    if section == "questions":
        return tr("the trial")
    if section not in NAME_KEYS:
        return tr("the data") if section in ("files", "binding") else tr("the server")
    if len(address) == 1:
        return _SECTIONS[section]
    names = (draft.name_of(section, address[1]) for draft in drafts)
    return next(filter(None, names), _UNNAMED[section])


def field_label(address: Address, *drafts: Draft) -> str:
    """Names a field within its item. The address of a whole item gives an empty text."""
    match address:
        case ("questions",):
            return trc("a field's name", "questions")
        case ("questions", key, *_):
            return trc("a field's name", "question {text}", text=quoted(key[1:]))
        case ("files" | "binding", _, _, *_):
            return trc("a field's name", "setting {path}", path=" > ".join(address[2:]))
        case ("files", *_):
            return trc("a field's name", "file {name}", name=address[-1])
        case ("binding", *_):
            return trc("a field's name", "settings")
    return _design_field_label(address, drafts)


def _design_field_label(address: Address, drafts: tuple[Draft, ...]) -> str:
    inside = _path_within_item(address)
    match inside:
        case ():
            return ""
        case ("example", key, *_):
            name = _input_name(address, key, drafts)
            return trc("a field's name", "example value for {name}", name=name)
        case ("inputs", key, *_):
            return _input_field_label(address, _input_name(address, key, drafts))
        case (schema, *_, "description") if schema in ROOT_SCHEMAS:
            return _schema_description_label(schema, inner_path(address))
        case ("arguments", name, *_):
            return trc("a field's name", "blank {name}", name=name)
    return _KEY_LABELS.get(inside[0], inside[0])


def _input_field_label(address: Address, name: str) -> str:
    if inner := inner_path(address):
        path = path_in_words(inner)
        return trc(
            "a field's name", "description of the field {name} > {path}", name=name, path=path
        )
    if keys := [step for step in _path_within_item(address)[2:] if step != "schema"]:
        field = _KEY_LABELS.get(keys[0], keys[0])
        return trc("a field's name", "{field} of the input {name}", field=field, name=name)
    return trc("a field's name", "input {name}", name=name)


def _schema_description_label(schema: str, inner: Address) -> str:
    path = path_in_words(inner)
    if schema == "outputSchema":
        if inner:
            return trc("a field's name", "description of the output {path}", path=path)
        return trc("a field's name", "description of the output schema")
    if inner:
        return trc("a field's name", "description of the definition {path}", path=path)
    return trc("a field's name", "description of the rules across inputs")


def _input_name(address: Address, key: str, drafts: tuple[Draft, ...]) -> str:
    names = (as_text(draft.get((*address[:2], "inputs", key, "name"))) for draft in drafts)
    return next(filter(None, names), key.lstrip("@"))


def _path_within_item(address: Address) -> Address:
    return address[2:] if address[0] in NAME_KEYS else address[1:]


def _is_field_of_a_part(address: Address) -> bool:
    """Tells whether the field belongs to an input or a schema, and only through it to the item."""
    match _path_within_item(address):
        case ("inputs", _, *steps):
            return any(step != "schema" for step in steps)
        case ("example", _, *_) | ("inputSchemaExtras" | "outputSchema", *_, "description"):
            return True
    return False
