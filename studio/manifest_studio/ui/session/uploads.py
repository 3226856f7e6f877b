"""Uploaded files wait on disk until a command says what they are for."""

import secrets
import tempfile
from collections.abc import AsyncIterator, Iterable
from pathlib import Path
from weakref import WeakValueDictionary

import anyio
import streamlit as st

from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import tr


class Uploads:
    """Holds the files that one browser tab has sent. Only that tab is told the token."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe()
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._files: dict[str, Path] = {}
        _by_token[self.token] = self

    async def receive(self, content: AsyncIterator[bytes]) -> str:
        """Returns the receipt by which a command names the file."""
        receipt = secrets.token_hex(8)
        path = Path(self._folder.name) / receipt
        try:
            async with await anyio.open_file(path, "wb") as file:
                async for chunk in content:
                    await file.write(chunk)
        except BaseException:
            path.unlink(missing_ok=True)
            raise
        self._files[receipt] = path
        return receipt

    def take(self, sent: Iterable[tuple[str, str]]) -> dict[str, Path]:
        """Returns files by name, numbering a repeated one. A name never enters a path."""
        paths: dict[str, Path] = {}
        for number, (receipt, name) in enumerate(sent, start=1):
            if (path := self._files.pop(receipt, None)) is None:
                raise EditRefused(
                    tr("The studio no longer has {name}. Choose it again.", name=name)
                )
            paths[f"{number}-{name}" if name in paths else name] = path
        return paths


_by_token: WeakValueDictionary[str, Uploads] = WeakValueDictionary()


def uploads_with(token: str) -> Uploads | None:
    """Returns the uploads of the session that was told this token, while that session lasts."""
    return _by_token.get(token)


def most_megabytes() -> int:
    return int(st.get_option("server.maxUploadSize"))
