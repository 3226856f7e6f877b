"""A server as a developer would write it: `python handwritten_server.py [PORT]`."""

import sys
from typing import Annotated, Literal

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp_types import ToolAnnotations
from pydantic import BaseModel, Field

server = MCPServer("Rain service", version="2.1", instructions="Call rain to get the figures.")
READS = ToolAnnotations(read_only_hint=True)


class Rain(BaseModel):
    station: str
    millimetres: float | None


@server.tool(annotations=READS)
def rain(
    station: Annotated[str, Field(description="The station")],
    year: int | None = None,
    kind: Literal["total", "peak"] = "total",
) -> Rain:
    """Rain at a station."""
    if station == "nowhere":
        raise ToolError("There is no such station.")
    if station == "broken":
        raise ToolError("Cannot connect to db.internal:5432")
    return Rain(station=station, millimetres=812.5 if year == 2020 else None)


@server.tool(annotations=READS, structured_output=False)
def stations() -> str:
    """The stations."""
    return "north, south"


@server.tool()
def wipe() -> str:
    """Removes every reading."""
    raise SystemExit("wipe was called")


@server.resource("rain://method", description="How rain is measured.", mime_type="text/markdown")
def method() -> str:
    return "With a **gauge**."


@server.resource("rain://station/{name}")
def station(name: str) -> str:
    return name


@server.prompt(description="Ask about a place.")
def wettest(place: str) -> str:
    return f"Which was the wettest year in {place}?"


if __name__ == "__main__":
    if sys.argv[1:]:
        server.run("streamable-http", port=int(sys.argv[1]))
    else:
        server.run()
