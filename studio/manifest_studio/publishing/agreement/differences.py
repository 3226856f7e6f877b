"""Finds each way in which what a server lists and answers departs from the design."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject, as_list, as_object
from manifest_server.common.words import shortened
from manifest_server.manifest import Manifest, Project, Tool, listed_tool
from manifest_server.manifest.schemas import types_of
from manifest_studio.clients.in_memory import ToolReply
from manifest_studio.clients.remote import ServerListing
from manifest_studio.publishing.agreement.mismatches import (
    mismatch,
    schema_mismatches,
    single_spaced,
)
from manifest_studio.publishing.agreement.normal_form import normal_form, without_keys
from manifest_studio.publishing.agreement.outputs import output_mismatches


class DifferenceKind(StrEnum):
    TOOL = "tool"
    INPUT = "input"
    DESCRIPTION = "description"
    ANNOTATION = "annotation"
    OUTPUT = "output"
    EXAMPLE = "example"
    RESOURCE = "resource"
    PROMPT = "prompt"


class ServerBehaviour(NamedTuple):
    """Holds a server's listing, its reply to each tool's example, and each resource's text."""

    listing: ServerListing
    outcomes: dict[str, ToolReply]
    texts: dict[str, str | None]


class Difference(NamedTuple):
    kind: DifferenceKind
    name: str
    message: str

    def __str__(self) -> str:
        return tr("{name}: {message}", name=self.name, message=self.message)


_DEFAULT_HINTS = {
    "readOnlyHint": False,
    "destructiveHint": True,
    "idempotentHint": False,
    "openWorldHint": True,
}
_ONLY_IN_THE_DESIGN = {
    DifferenceKind.TOOL: tr("The server lacks this tool."),
    DifferenceKind.RESOURCE: tr("The server lacks this resource."),
    DifferenceKind.PROMPT: tr("The server lacks this prompt."),
}
_ONLY_ON_THE_SERVER = {
    DifferenceKind.TOOL: tr("The design lacks this tool, and the server has it."),
    DifferenceKind.RESOURCE: tr("The design lacks this resource, and the server has it."),
    DifferenceKind.PROMPT: tr("The design lacks this prompt, and the server has it."),
}


def differences(project: Project, observed: ServerBehaviour) -> Iterator[Difference]:
    design = Manifest(project.manifest)
    yield from _tool_differences(project, design, observed)
    yield from _resource_differences(project, design, observed)
    yield from _prompt_differences(design, observed)


def _missing_and_extra(
    kind: DifferenceKind, designed: Collection[str], served: Collection[str]
) -> Iterator[Difference]:
    for name in designed:
        if name not in served:
            yield Difference(kind, name, _ONLY_IN_THE_DESIGN[kind])
    for name in served:
        if name not in designed:
            yield Difference(kind, name, _ONLY_ON_THE_SERVER[kind])


def _tool_differences(
    project: Project, design: Manifest, observed: ServerBehaviour
) -> Iterator[Difference]:
    served = {tool["name"]: tool for tool in observed.listing.tools}
    yield from _missing_and_extra(DifferenceKind.TOOL, [tool.name for tool in design.tools], served)
    for tool in design.tools:
        if tool.name in served:
            designed = listed_tool(tool, project.binding.of_tool(tool))
            reply = observed.outcomes.get(tool.name)
            for kind, message in _tool_mismatches(tool, designed, served[tool.name], reply):
                yield Difference(kind, tool.name, message)


def _tool_mismatches(
    tool: Tool, designed: JsonObject, served: JsonObject, reply: ToolReply | None
) -> Iterator[tuple[DifferenceKind, str]]:
    """Takes the tool as the design would list it, and as the server does."""
    ours, theirs = single_spaced(tool.description), single_spaced(served.get("description"))
    if ours != theirs:
        yield DifferenceKind.DESCRIPTION, mismatch(tr("The description"), ours, theirs)
    our_hints, their_hints = _hints_of(designed), _hints_of(served)
    title = served.get("title") or their_hints.get("title") or ABSENT
    if (tool.text("title") or "title" in our_hints) and designed["title"] != title:
        yield DifferenceKind.DESCRIPTION, mismatch(tr("The title"), designed["title"], title)
    for name in _DEFAULT_HINTS:
        # MCP gives these two a meaning only for a tool that writes.
        is_moot = our_hints["readOnlyHint"] and name in ("destructiveHint", "idempotentHint")
        if our_hints[name] != their_hints[name] and not is_moot:
            yield DifferenceKind.ANNOTATION, mismatch(name, our_hints[name], their_hints[name])
    for message in _input_mismatches(tool, designed["inputSchema"], served["inputSchema"]):
        yield DifferenceKind.INPUT, message
    for message in output_mismatches(tool, designed, served, reply):
        yield DifferenceKind.OUTPUT, message
    if reply and reply.is_error:
        error = shortened(reply.text, 400)
        yield DifferenceKind.EXAMPLE, tr("The example call fails: {error}", error=error)


def _hints_of(listed: JsonObject) -> JsonObject:
    annotations = as_object(listed.get("annotations"))
    return _DEFAULT_HINTS | {name: hint for name, hint in annotations.items() if hint is not None}


def _input_mismatches(tool: Tool, designed: JsonObject, served: JsonObject) -> Iterator[str]:
    ours, theirs = normal_form(designed), normal_form(served)
    our_inputs, their_inputs = (as_object(side.pop("properties", {})) for side in (ours, theirs))
    our_required, their_required = (as_list(side.pop("required", [])) for side in (ours, theirs))
    for name in our_inputs | their_inputs:
        if name not in their_inputs:
            yield tr("The server lacks the input {name}.", name=name)
            continue
        if name not in our_inputs:
            yield tr("The design lacks the input {name}.", name=name)
            continue
        schemas = [as_object(our_inputs[name]), as_object(their_inputs[name])]
        if (name in our_required) != (name in their_required):
            yield _requirement_mismatch(name, is_required_in_design=name in our_required)
            schemas = list(map(_without_null_type, schemas))
        if schemas[1].get("description", "") == single_spaced(tool.inputs[name].description):
            schemas = [without_keys(schema, "description") for schema in schemas]
        yield from schema_mismatches(tr("the input {name}", name=name), *schemas)
    # Our own listing closes the inputs to strays, which the design itself does not ask for.
    ignored = {"description", *({"additionalProperties"} - tool.schema_extras.keys())}
    yield from schema_mismatches(
        tr("the inputs"), without_keys(ours, *ignored), without_keys(theirs, *ignored)
    )


def _requirement_mismatch(name: str, is_required_in_design: bool) -> str:
    if is_required_in_design:
        return tr(
            'The input {name} is "required" in the design and "optional" on the server.', name=name
        )
    return tr(
        'The input {name} is "optional" in the design and "required" on the server.', name=name
    )


def _without_null_type(schema: JsonObject) -> JsonObject:
    return schema | {"type": [kind for kind in types_of(schema) if kind != "null"]}


def _resource_differences(
    project: Project, design: Manifest, observed: ServerBehaviour
) -> Iterator[Difference]:
    kind = DifferenceKind.RESOURCE
    served = {resource["uri"]: resource for resource in observed.listing.resources}
    # Guidance may reach a model as the server's instructions instead.
    instructions = single_spaced(observed.listing.instructions)
    designed = [
        resource
        for resource in design.resources
        if resource.uri in served or single_spaced(resource.content) != instructions
    ]
    yield from _missing_and_extra(kind, [resource.uri for resource in designed], served)
    for resource in designed:
        if resource.uri not in served:
            continue
        listed, text = served[resource.uri], observed.texts[resource.uri]
        compared = [
            (subject, resource.text(key), listed.get(key))
            for key, subject in (("name", tr("The name")), ("mimeType", tr("The mimeType")))
            if resource.text(key)
        ]
        description = listed.get("description") or listed.get("title") or listed["name"]
        compared.append((tr("The description"), resource.description, description))
        if text is None and resource.text("text"):
            yield Difference(kind, resource.uri, tr("It cannot be read as text."))
        elif resource.text("text") and not project.binding.of_resource(resource):
            compared.append((tr("The text"), resource.text("text"), text))
        for subject, *texts in compared:
            ours, theirs = map(single_spaced, texts)
            if ours != theirs:
                yield Difference(kind, resource.uri, mismatch(subject, ours, theirs))


def _prompt_differences(design: Manifest, observed: ServerBehaviour) -> Iterator[Difference]:
    kind = DifferenceKind.PROMPT
    served = {prompt["name"]: prompt for prompt in observed.listing.prompts}
    yield from _missing_and_extra(kind, [prompt.name for prompt in design.prompts], served)
    for prompt in design.prompts:
        if prompt.name not in served:
            continue
        listed = served[prompt.name]
        our_blanks = sorted(argument["name"] for argument in prompt.arguments)
        their_blanks = sorted(argument["name"] for argument in as_list(listed.get("arguments")))
        if our_blanks != their_blanks:
            message = mismatch(tr("The list of blanks"), our_blanks, their_blanks)
            yield Difference(kind, prompt.name, message)
        ours, theirs = single_spaced(prompt.description), single_spaced(listed.get("description"))
        if theirs and ours != theirs:
            yield Difference(kind, prompt.name, mismatch(tr("The description"), ours, theirs))
