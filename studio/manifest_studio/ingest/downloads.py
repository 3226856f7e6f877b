"""Fetches a table's file from the address where its office publishes it."""

import asyncio
import re
from email.message import Message
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urldefrag, urlsplit

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import printable, quoted, shortened
from manifest_server.outbound.hosts import Hosts, origin_of
from manifest_server.outbound.web import MOST_BYTES, Reply, ReplyTooLarge, ServiceOutage, WebClient

_SECONDS = 120.0  # PxWeb builds the file of a saved query while its caller waits
_SECRET = re.compile(r"(?i)(api|access|subscription|^|[-_])(key|token|secret|sig|signature)$|passw")
# Servers name these whatever a file is in, and the studio tells them apart by itself.
_DEFAULT_CHARSETS = ("utf-8", "us-ascii", "iso-8859-1", "windows-1252")


class DownloadedFile(NamedTuple):
    name: str
    path: Path
    encoding: str = ""
    """Holds the encoding that the server names, if the studio would not find it by itself."""


def table_address(typed: str) -> str:
    """Returns an address that is fit to be kept in a project, and so to be published with it."""
    if not (address := typed.strip()):
        raise InputError(tr("Give the address of the file first."))
    try:
        origin_of(address)
    except InputError:
        if re.match(r"https?://[^/]*@", address):
            raise
        raise InputError(
            tr(
                "{address} is not an address like https://stats.example.org/prices.xlsx.",
                address=quoted(address),
            )
        ) from None
    address = urldefrag(re.sub(r"\s", "%20", address)).url
    if secret := next((n for n, _ in parse_qsl(urlsplit(address).query) if _SECRET.search(n)), ""):
        raise InputError(
            tr(
                "Leave {secret} out of the address, which is published with the project. The "
                "operator ties a key to the host.",
                secret=quoted(secret),
            )
        )
    return address


def download(address: str, hosts: Hosts, folder: Path) -> DownloadedFile:
    reply = _fetch(address, hosts)
    headers = Message()
    headers["Content-Type"] = reply.content_type
    headers["Content-Disposition"] = reply.content_disposition
    if headers.get_content_type() == "text/html" and b"<" in reply.body[:200]:
        raise InputError(
            tr(
                "{address} gives a web page, and no file. Use the address of the page's download "
                "link. In PxWeb, save the query with a file format as its output.",
                address=address,
            )
        )
    if not reply.body:
        raise InputError(tr("{address} gives an empty file.", address=address))
    offered_name = headers.get_filename() or unquote(urlsplit(address).path)
    name = printable(PurePosixPath(offered_name.replace("\\", "/")).name) or "download"
    (path := folder / "download").write_bytes(reply.body)
    return DownloadedFile(shortened(name, 200), path, _unusual_encoding(headers, reply.body))


def _fetch(address: str, hosts: Hosts) -> Reply:
    try:
        reply = asyncio.run(WebClient(hosts, _SECONDS).fetch(address, "*/*"))
    except ServiceOutage as outage:
        raise InputError(outage.about(address)) from None
    except ReplyTooLarge:
        raise InputError(
            tr(
                "The file at {address} has over {most} MB, which is the most that is fetched. "
                "Download it, and load it as a file.",
                address=address,
                most=MOST_BYTES // 10**6,
            )
        ) from None
    if reply.status in (404, 410):
        raise InputError(
            tr(
                "There is nothing at {address} (HTTP {status}). It may have moved.",
                address=address,
                status=reply.status,
            )
        )
    if reply.status != 200:
        raise InputError(
            tr("{address} gives no file (HTTP {status}).", address=address, status=reply.status)
        )
    return reply


def _unusual_encoding(headers: Message, body: bytes) -> str:
    charset = headers.get_content_charset("")
    if not charset or charset in _DEFAULT_CHARSETS:
        return ""
    try:
        body.decode()
    except UnicodeDecodeError:
        return charset
    return ""
