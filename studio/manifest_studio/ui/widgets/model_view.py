"""Writes a tool in readable form. It is made from the listing, so it shows what is served."""

from collections.abc import Iterator

from manifest_server.common.messages import join_texts
from manifest_server.common.values import JsonObject, as_list, as_object, as_text, texts_in
from manifest_server.common.words import listed
from manifest_server.manifest.clients import CLAUDE_CODE_CUT
from manifest_server.manifest.schemas import COMBINATORS, type_in_words, types_of
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.edits.typed import to_text
from manifest_studio.i18n import tr, trc

_DEEPEST = 3


def readable(tool: JsonObject, mark_cut: bool = True) -> Html:
    """Returns a listed tool with its inputs, its example and its outputs."""
    schema = tool["inputSchema"]
    about = [tool.get("title", "")]
    if as_object(tool.get("annotations")).get("readOnlyHint"):
        about.append(tr("only reads"))
    parts = [
        tag("span", tool["name"], css="ms-name"),
        tag("span", *(join_html(" · ", fact) for fact in about if fact), css="ms-quiet"),
        cut_text(tool["description"], mark_cut),
        tag("p", tr("Inputs"), css="ms-label"),
        _fields(schema, 1) or tag("p", trc("no inputs", "None"), css="ms-quiet"),
    ]
    definitions = as_object(schema.get("$defs")) | as_object(schema.get("definitions"))
    if shared := [
        _definition(name, as_object(definition)) for name, definition in definitions.items()
    ]:
        parts += [
            tag("p", tr("Shared definitions"), css="ms-label"),
            tag("ul", *shared, css="ms-list"),
        ]
    for example in map(as_object, as_list(schema.get("examples"))[:1]):
        values = (f"{name} = {_one_line(value)}" for name, value in example.items())
        parts += [
            tag("p", tr("Example call"), css="ms-label"),
            prose("; ".join(values) or tr("No values")),
        ]
    if outputs := _output_names(as_object(tool.get("outputSchema"))):
        parts += [tag("p", tr("Outputs"), css="ms-label"), prose(outputs)]
    return join_html(*parts)


def cut_text(text: str, mark_cut: bool = True) -> Html:
    """Returns a description, with the place marked at which Claude Code cuts it short."""
    if not mark_cut or len(text) <= CLAUDE_CODE_CUT:
        return prose(text)
    mark = tag("span", tr("Claude Code cuts here, and the rest is lost"), css="ms-chip ms-error")
    return prose(text[:CLAUDE_CODE_CUT], mark, tag("del", text[CLAUDE_CODE_CUT:]))


def _fields(schema: JsonObject, depth: int) -> Html:
    required, rows = texts_in(schema.get("required")), []
    for name, member in as_object(schema.get("properties")).items():
        field = as_object(member)
        is_optional = name not in required or "null" in types_of(field)
        need = trc("an input", "optional") if is_optional else trc("an input", "required")
        facts = [type_in_words(field), need, *_limits(field)]
        rows.append(
            tag(
                "li",
                tag("span", name, css="ms-name"),
                tag("span", " ", join_texts(", ", facts), css="ms-quiet"),
                _wording(field, depth),
            )
        )
    return tag("ul", *rows, css="ms-list") if rows else Html("")


def _definition(name: str, schema: JsonObject) -> Html:
    return tag("li", tag("span", name, css="ms-name"), _wording(schema, 1))


def _wording(schema: JsonObject, depth: int) -> Html:
    """Returns a schema's description, and those of its items, alternatives and fields."""
    branches = [branch for key in COMBINATORS for branch in as_list(schema.get(key))]
    inner = [part for part in (schema.get("items"), *branches) if isinstance(part, dict)]
    text = as_text(schema.get("description"))
    return join_html(
        prose(text) if text else "",
        *(_wording(part, depth) for part in inner),
        _fields(schema, depth + 1) if depth < _DEEPEST else "",
    )


def _limits(schema: JsonObject) -> Iterator[str]:
    if "minimum" in schema:
        yield tr("at least {value}", value=to_text(schema["minimum"]))
    if "maximum" in schema:
        yield tr("at most {value}", value=to_text(schema["maximum"]))
    if "format" in schema:
        yield tr("format {name}", name=to_text(schema["format"]))
    if choices := as_list(schema.get("enum", as_object(schema.get("items")).get("enum"))):
        texts = (to_text(choice) for choice in choices if choice is not None)
        yield tr("one of {choices}", choices=listed(texts, "or"))
    if schema.get("default") is not None:
        yield tr("default {value}", value=_one_line(schema["default"]))


def _one_line(value: object) -> str:
    return to_text(value).replace("\n", ", ")


def _output_names(schema: JsonObject) -> str:
    names = []
    for name, member in as_object(schema.get("properties")).items():
        inner = _output_names(as_object(as_object(member).get("items")))
        names.append(tr("{name} (each with {fields})", name=name, fields=inner) if inner else name)
    return join_texts(", ", names)
