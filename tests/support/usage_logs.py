"""Usage logs as a real server writes them."""

import asyncio
import os

from mcp import Client, StdioServerParameters

from manifest_server.serving.usage_log import VARIABLE
from manifest_studio.common import bundled
from tests.support import SERVER

HOSTILE = '=<img src=x onerror="document.title=1"> ![x](http://127.0.0.1:9/x) \x1b[2J\u202e'
CALLS = [
    ("search_series", {"query": "dole"}),
    ("search_series", {"query": " Dole"}),
    ("search_series", {"query": "population"}),
    ("search_series", {"query": "bitcoin price"}),
    ("search_series", {"query": HOSTILE}),
    ("get_observations", {"idno": "POP_TOTAL"}),
    ("get_observations", {"idno": "POP_TOTAL", "ref_area": "Uplands"}),
    ("get_observations", {"idno": "NA_GDP", "start_period": "last year"}),
    ("get_observations", {"idno": "NA_GDP", "end_period": "1900"}),
    ("get_observations", {"idno": "NA_GDP"}),
    ("get_series_metadata", {"idno": "ana@example.org"}),
]


def write_log(file, calls=CALLS):
    async def call():
        environment = os.environ | {VARIABLE: str(file)}
        server = StdioServerParameters(
            command=SERVER[0], args=[*SERVER[1:], str(bundled.EXAMPLE)], env=environment
        )
        async with Client(server) as client:
            for tool, arguments in calls:
                await client.call_tool(tool, arguments)

    asyncio.run(call())
    return file
