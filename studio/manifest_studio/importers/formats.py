"""Recognises which format a file or an address holds, and reads its tools."""

import asyncio
import re
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urljoin

from manifest_server.common.decoding import decode_text
from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonPath, as_list, as_object, as_text, walk
from manifest_server.manifest import MAX_BYTES, parse_document
from manifest_server.manifest.schemas import main_type
from manifest_server.outbound.hosts import Hosts, service_address
from manifest_studio.clients import remote
from manifest_studio.export.comments import comments_warning
from manifest_studio.importers.imported_tools import ImportedTool, ImportedTools
from manifest_studio.importers.mcp_servers import read_server
from manifest_studio.importers.openapi import is_openapi, read_openapi
from manifest_studio.importers.python_functions import is_python, read_python
from manifest_studio.importers.tool_lists import entries_in, read_tool_list


def read_file(data: bytes, name: str) -> ImportedTools:
    """Reads the tools in a file of any known format, and refuses any other file."""
    text = (decode_text(data) or "") if len(data) <= MAX_BYTES else ""
    stem = PurePosixPath(name).stem
    is_data = name.lower().endswith((".json", ".yaml", ".yml")) or re.match(r"\s*[{\[]", text)
    if not is_data and not re.search(r"^(openapi|swagger):", text, re.M) and is_python(text, name):
        return read_python(text, name, stem)
    # A reply over streamable HTTP comes as an event.
    if event := re.match(r"\s*(?:(?:event|id):.*\s+)*data: ?(\{.*)", text):
        data = event[1].encode()
    document = parse_document(data, name, _text_places).value
    if is_openapi(document):
        return read_openapi(document, stem)
    tools = [as_object(tool) for tool in as_list(as_object(document).get("tools"))]
    if any("inputs" in tool for tool in tools):
        head = {key: value for key, value in document.items() if key not in ("tools", "draft")}
        named = [ImportedTool(tool) for tool in tools if as_text(tool.get("name"))]
        notes: list[str] = []
        if len(named) < len(tools):
            notes.append(tr("A tool with no name is left out."))
        notes += filter(None, [comments_warning(data, name)])
        return ImportedTools(tr("A tool manifest"), head, named, notes)
    if (entries := entries_in(document)) is not None:
        return read_tool_list(document, entries, stem)
    if message := as_text(as_object(as_object(document).get("error")).get("message")):
        raise InputError(
            tr(
                "{name} is an error reply and not a tool list: {message}",
                name=name,
                message=message,
            )
        )
    raise InputError(
        tr(
            "{name} is none of the formats that can be imported: MCP, Anthropic, OpenAI or Gemini "
            "tool definitions, OpenAPI, or Python functions.",
            name=name,
        )
    )


def _text_places(document: Any) -> list[JsonPath]:
    """Returns the places in YAML where an unquoted 1.10 or true is meant as text."""
    places: list[JsonPath] = [("info", "version"), ("openapi",), ("swagger",)]
    for path, part in walk(document):
        if isinstance(part, dict) and "in" in part:
            places.append((*path, "name"))
        if isinstance(part, dict) and main_type(part) == "string":
            places += [(*path, key) for key in ("default", "example", "const")]
            places += [(*path, "enum", index) for index in range(len(as_list(part.get("enum"))))]
    return places


def read_address(address: str, hosts: Hosts) -> ImportedTools:
    """Reads a running MCP server, or a file if the address ends like one."""
    from manifest_server.outbound.web import WebClient

    if not re.search(r"\.(json|ya?ml)$", address.strip(), re.I):
        return read_server(address, hosts)
    address = service_address(address)
    with remote.explain_outages(address):
        reply = asyncio.run(WebClient(hosts, most_bytes=MAX_BYTES).fetch(address, "*/*"))
    if reply.status != 200:
        raise InputError(
            tr("{address} answered with HTTP {status}.", address=address, status=reply.status)
        )
    imported = read_file(reply.body, address.rpartition("/")[2])
    if imported.source and not imported.source["address"] and imported.base_path:
        imported.source["address"] = urljoin(address, imported.base_path)
    return imported
