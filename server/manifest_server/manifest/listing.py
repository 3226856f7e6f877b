"""Makes the tool list as a model gets it. The preview, the export and the server all call this."""

from manifest_server.common.values import JsonObject, JsonPath, as_object
from manifest_server.manifest.binding import ToolBinding
from manifest_server.manifest.model import Input, Manifest, Tool
from manifest_server.manifest.project import Project
from manifest_server.manifest.schemas import rewrite_schemas
from manifest_server.statistics import field_schema

_PASSED_ON = ("icons", "execution", "_meta")


def list_tools(project: Project) -> list[JsonObject]:
    """Returns the `tools` of a tools/list reply, whether the design has errors or not."""
    tools = Manifest(project.manifest).tools
    return [listed_tool(tool, project.binding.of_tool(tool)) for tool in tools]


def listed_tool(tool: Tool, bound: ToolBinding | None) -> JsonObject:
    annotations = dict(as_object(tool.raw.get("annotations")))
    if isinstance(tool.raw.get("readOnlyHint"), bool):
        annotations["readOnlyHint"] = tool.raw["readOnlyHint"]
    entry = {
        "name": tool.name,
        "title": tool.text("title") or annotations.get("title") or title_from_name(tool.name),
        "description": tool.description,
        "inputSchema": input_schema(tool),
    }
    optional = {
        "outputSchema": _output_schema(tool, bound),
        "annotations": annotations,
        **{key: tool.raw.get(key) for key in _PASSED_ON},
    }
    return entry | {key: value for key, value in optional.items() if value}


def title_from_name(name: str) -> str:
    return name.replace("_", " ").strip().capitalize()


def input_schema(tool: Tool) -> JsonObject:
    written = as_object(tool.raw.get("inputs"))
    schema: JsonObject = {
        "type": "object",
        # Present even when empty: OpenAI refuses the whole list otherwise.
        "properties": {
            name: written[name] if isinstance(written[name], bool) else _listed_input(tool_input)
            for name, tool_input in tool.inputs.items()
        },
    }
    if tool.required:
        schema["required"] = tool.required
    # A tool from elsewhere brings its own root keywords, and is given back as it came.
    imported = "inputSchemaExtras" in tool.raw
    schema |= tool.schema_extras if imported else {"additionalProperties": False}
    if isinstance(tool.raw.get("example"), dict):
        schema["examples"] = [tool.example]
    return schema


def _listed_input(tool_input: Input) -> JsonObject:
    schema: JsonObject = rewrite_schemas(tool_input.raw, _without_codelist)
    if tool_input.codelist and tool_input.codelist not in tool_input.description:
        description = tool_input.description.rstrip()
        stop = "." if description[-1:].isalnum() else ""
        schema["description"] = f"{description}{stop} Code list: {tool_input.codelist}.".lstrip()
    return schema


def _without_codelist(schema: JsonObject, _: JsonPath) -> JsonObject:
    return {key: value for key, value in schema.items() if key != "codelist"}


def chosen_outputs(tool: Tool) -> list[str] | None:
    """Returns the listed outputs. None says that the tool gives all that its operation has."""
    return tool.outputs if "outputs" in tool.raw else None


def _output_schema(tool: Tool, bound: ToolBinding | None) -> JsonObject:
    if isinstance(tool.raw.get("outputSchema"), dict):
        return as_object(tool.raw["outputSchema"])
    if bound:
        derived = bound.operation.shape(chosen_outputs(tool)).schema()
    elif tool.outputs:
        derived = {
            "type": "object",
            "properties": {name: field_schema(name) for name in tool.outputs},
        }
    else:
        return {}
    return as_object(rewrite_schemas(derived, _with_one_type_each))


def _with_one_type_each(schema: JsonObject, _: JsonPath) -> JsonObject:
    """Rewrites a list of types as alternatives.

    MCP Inspector warns of a list of types, because some clients cannot read one.
    """
    if not isinstance(schema.get("type"), list):
        return schema
    items = {"items": schema["items"]} if "items" in schema else {}
    branches = [{"type": kind, **(items if kind == "array" else {})} for kind in schema["type"]]
    rest = {key: value for key, value in schema.items() if key not in ("type", "items")}
    return {"anyOf": branches, **rest}
