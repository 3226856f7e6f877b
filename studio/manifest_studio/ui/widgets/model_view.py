"""Writes a tool in readable form. It is made from the listing, so it shows what is served."""

from collections.abc import Iterator

from manifest_server.common.values import JsonObject, as_list, as_object, as_text, texts_in
from manifest_server.common.words import listed
from manifest_server.manifest.clients import CLAUDE_CODE_CUT
from manifest_server.manifest.schemas import COMBINATORS, type_in_words, types_of
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.edits.typed import to_text

_DEEPEST = 3


def readable(tool: JsonObject, mark_cut: bool = True) -> Html:
    schema = tool["inputSchema"]
    about = [tool.get("title", "")]
    about += ["only reads"] if as_object(tool.get("annotations")).get("readOnlyHint") else []
    parts = [
        tag("span", tool["name"], css="ms-name"),
        tag("span", "".join(f" · {fact}" for fact in about if fact), css="ms-quiet"),
        cut_text(tool["description"], mark_cut),
        tag("p", "Inputs", css="ms-label"),
        _fields(schema, 1) or tag("p", "None", css="ms-quiet"),
    ]
    definitions = as_object(schema.get("$defs")) | as_object(schema.get("definitions"))
    if shared := [
        _definition(name, as_object(definition)) for name, definition in definitions.items()
    ]:
        parts += [tag("p", "Shared definitions", css="ms-label"), tag("ul", *shared, css="ms-list")]
    for example in map(as_object, as_list(schema.get("examples"))[:1]):
        values = (f"{name} = {_one_line(value)}" for name, value in example.items())
        parts += [tag("p", "Example call", css="ms-label"), prose("; ".join(values) or "No values")]
    if outputs := ", ".join(_output_names(as_object(tool.get("outputSchema")))):
        parts += [tag("p", "Outputs", css="ms-label"), prose(outputs)]
    return join_html(*parts)


def cut_text(text: str, mark_cut: bool = True) -> Html:
    if not mark_cut or len(text) <= CLAUDE_CODE_CUT:
        return prose(text)
    mark = tag("span", "Claude Code cuts here, and the rest is lost", css="ms-chip ms-error")
    return prose(text[:CLAUDE_CODE_CUT], mark, tag("del", text[CLAUDE_CODE_CUT:]))


def _fields(schema: JsonObject, depth: int) -> Html:
    required, rows = texts_in(schema.get("required")), []
    for name, member in as_object(schema.get("properties")).items():
        field = as_object(member)
        is_optional = name not in required or "null" in types_of(field)
        facts = [type_in_words(field), "optional" if is_optional else "required", *_limits(field)]
        rows.append(
            tag(
                "li",
                tag("span", name, css="ms-name"),
                tag("span", " " + ", ".join(facts), css="ms-quiet"),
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
    for key, words in (("minimum", "at least"), ("maximum", "at most"), ("format", "format")):
        if key in schema:
            yield f"{words} {to_text(schema[key])}"
    if choices := as_list(schema.get("enum", as_object(schema.get("items")).get("enum"))):
        yield "one of " + listed(
            (to_text(choice) for choice in choices if choice is not None), "or"
        )
    if schema.get("default") is not None:
        yield f"default {_one_line(schema['default'])}"


def _one_line(value: object) -> str:
    return to_text(value).replace("\n", ", ")


def _output_names(schema: JsonObject) -> Iterator[str]:
    for name, member in as_object(schema.get("properties")).items():
        inner = ", ".join(_output_names(as_object(as_object(member).get("items"))))
        yield f"{name} (each with {inner})" if inner else name
