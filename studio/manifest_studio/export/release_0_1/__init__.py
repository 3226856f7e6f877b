"""Recognises the files that release 0.1 wrote, whose exports have no ledger.

The files in this folder are a record of that release. Never edit them.
"""

import json
import re
from functools import cache
from pathlib import Path

from manifest_studio.export.naming import MAKER

__all__: list[str] = []

_FOLDER = Path(__file__).parent
_BLANKS = {"name": "[a-z0-9-]+", "version": "[0-9.]+", "tools": "(?:`[^`]*`(?:, )?)*"}


@cache
def digests() -> dict[str, str]:
    """Returns the digests of the files that were the same in every export."""
    return dict(json.loads((_FOLDER / "digests.json").read_bytes()))


def wrote(name: str, content: bytes) -> bool:
    """Tells whether a file that varied with the project is still as that release wrote it."""
    if name in ("server.json", "reference.html"):
        # Its README told IT to take these words out of a file that they wanted to keep.
        return MAKER.encode() in content
    if name not in ("README.md", "pyproject.toml"):
        return False
    template = re.escape((_FOLDER / f"{name}.in").read_text(encoding="utf-8"))
    pattern = re.sub(r"\\\$(name|version|tools)", lambda blank: _BLANKS[blank[1]], template)
    return bool(re.fullmatch(pattern, content.decode(errors="replace").replace("\r", "")))
