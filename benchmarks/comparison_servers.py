"""The servers that ours is measured against: `python comparison_servers.py KIND DATA [PORT]`."""

import csv
import sqlite3
import sys
from pathlib import Path

PROVENANCE = {"UNIT_MEASURE": "People", "RELEASE": "2025-01-01", "license": "CC0 1.0"}


def empty(_, port):
    """The same SDK and transport settings as ours, and a tool that does nothing."""
    import anyio
    import mcp_types as types
    from mcp import stdio_server
    from mcp.server.lowlevel import Server

    schema = {"type": "object"}
    tool = types.Tool(name="get_observations", input_schema=schema, output_schema=schema)

    async def list_tools(*_):
        return types.ListToolsResult(tools=[tool])

    async def call_tool(*_):
        return types.CallToolResult(content=[types.TextContent(text="{}")], structured_content={})

    server = Server(
        "empty",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda _: None,
    )
    if port:
        import uvicorn

        app = server.streamable_http_app(stateless_http=True, json_response=True)
        return uvicorn.run(app, port=port, access_log=False)

    async def run():
        async with stdio_server() as streams:
            await server.run(*streams, server.create_initialization_options())

    return anyio.run(run)


def pandas(data, port):
    import pandas as pd

    table = pd.read_csv(data / "observations.csv", dtype={"OBS_VALUE": float, "TIME_PERIOD": str})

    def find(idno, area, start, end):
        rows = table[
            (idno == table["SERIES"])
            & (area == table["REF_AREA"])
            & table["TIME_PERIOD"].between(start, end)
        ]
        return rows[["TIME_PERIOD", "OBS_VALUE", "OBS_STATUS"]].itertuples(index=False)

    _fastmcp(find, port)


def sqlite(data, port):
    file = data.parent / "comparison.db"
    is_new = not file.exists()
    database = sqlite3.connect(file, check_same_thread=False)
    if is_new:
        with database, (data / "observations.csv").open(newline="") as stream:
            rows = csv.reader(stream)
            next(rows)
            database.execute(
                "CREATE TABLE t (series, area, period, value REAL, status, "
                "PRIMARY KEY (series, area, period)) WITHOUT ROWID"
            )
            database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", rows)
    query = (
        "SELECT period, value, status FROM t WHERE series=? AND area=? AND period BETWEEN ? AND ?"
    )
    _fastmcp(lambda *key: database.execute(query, key).fetchall(), port)


def _fastmcp(find, port):
    from fastmcp import FastMCP
    from pydantic import BaseModel

    class Observation(BaseModel):
        TIME_PERIOD: str
        OBS_VALUE: float | None
        OBS_STATUS: str | None

    class Answer(BaseModel):
        SERIES: str
        REF_AREA: str
        UNIT_MEASURE: str
        RELEASE: str
        license: str
        observations: list[Observation]

    server = FastMCP("comparison")

    @server.tool
    async def get_observations(
        idno: str, ref_area: str, start_period: str, end_period: str
    ) -> Answer:
        rows = [
            Observation(TIME_PERIOD=period, OBS_VALUE=value, OBS_STATUS=status)
            for period, value, status in find(idno, ref_area, start_period, end_period)
        ]
        return Answer(SERIES=idno, REF_AREA=ref_area, observations=rows, **PROVENANCE)

    if port:
        options = {"stateless_http": True, "json_response": True, "log_level": "error"}
        server.run("http", port=port, show_banner=False, **options)
    else:
        server.run(show_banner=False)


if __name__ == "__main__":
    kind, data, *port = sys.argv[1:]
    {"empty": empty, "pandas": pandas, "sqlite": sqlite}[kind](Path(data), port and int(port[0]))
