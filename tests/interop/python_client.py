"""For mcp 1.x. Usage: python python_client.py URL TOOL ARGUMENTS. Prints the structured answer."""

import asyncio
import json
import sys

from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client


async def call(url, name, given):
    async with streamable_http_client(url) as streams, ClientSession(*streams[:2]) as session:
        await session.initialize()
        await session.list_tools()
        print(json.dumps((await session.call_tool(name, json.loads(given))).structuredContent))


asyncio.run(call(*sys.argv[1:]))
