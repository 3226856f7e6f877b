"""Reads which tools and resources of another MCP server a binding passes on."""

from dataclasses import dataclass

from manifest_server.common.values import JsonObject, as_object, compact, texts_in
from manifest_server.sources.base import Operation, Parameter
from manifest_server.sources.shapes import AnswerShape


@dataclass(frozen=True)
class RelayedReply(AnswerShape):
    """Stands for whatever the other server answers. Only an imported schema promises more."""

    def gives(self, output: str) -> bool:
        return True

    def narrowed_to(self, outputs: list[str]) -> AnswerShape:
        return self

    def schema(self) -> JsonObject:
        return {}


def operations_of(settings: JsonObject) -> dict[str, Operation]:
    operations = {}
    for name, tool in as_object(settings.get("tools")).items():
        inputs, required = (texts_in(as_object(tool).get(key)) for key in ("inputs", "required"))
        parameters = {key: Parameter(key, (), key in required) for key in inputs}
        operations[name] = Operation(
            name, name, parameters, RelayedReply(()), compact, is_relayed=True
        )
    return operations


def resources_of(settings: JsonObject) -> dict[str, str]:
    return {uri: uri for uri in texts_in(settings.get("resources"))}
