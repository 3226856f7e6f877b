"""Records what the studio wrote into an export, so that other people's changes can be told."""

import hashlib
import io
import json
from pathlib import Path
from typing import IO

from manifest_server.common.values import as_object, as_text
from manifest_server.manifest import write_json
from manifest_studio.export.files import Files

LEDGER_FILE = ".manifest-studio.json"

Ledger = dict[str, str]
"""Maps each path to the digest of the file as the studio wrote it."""


def stream_digest(stream: IO[bytes]) -> str:
    """Line endings do not count, because git changes them on Windows."""
    digest = hashlib.sha256()
    while block := stream.read(1 << 20):
        digest.update(block.replace(b"\r", b""))
    return digest.hexdigest()


def content_digest(content: bytes | Path) -> str:
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as stream:
        return stream_digest(stream)


def ledger_of(files: Files) -> Ledger:
    return {name: content_digest(content) for name, content in files.items()}


def read_ledger(data: bytes) -> Ledger:
    """A damaged ledger vouches for no file, so that none is overwritten on its word."""
    try:
        digests = as_object(as_object(json.loads(data)).get("files"))
    except (ValueError, RecursionError):
        return {}
    return {name: as_text(digest) for name, digest in digests.items()}


def write_ledger(ledger: Ledger) -> bytes:
    return write_json({"formatVersion": 1, "files": dict(sorted(ledger.items()))}).encode()


def with_ledger(files: Files) -> Files:
    return {**files, LEDGER_FILE: write_ledger(ledger_of(files))}
