"""The manifest as a download."""

from typing import Literal, NamedTuple

from manifest_server.check import check_manifest
from manifest_server.manifest.writing import write_manifest
from manifest_server.values import JsonObject


class Download(NamedTuple):
    file_name: str
    text: str
    is_draft: bool


def manifest_download(document: JsonObject, syntax: Literal["json", "yaml"]) -> Download:
    """With errors it is marked as a draft, inside as well, because files get renamed."""
    if any(finding.severity == "error" for finding in check_manifest(document)):
        text = write_manifest({"draft": True, **document}, syntax)
        return Download(f"tool_manifest.draft.{syntax}", text, is_draft=True)
    return Download(f"tool_manifest.{syntax}", write_manifest(document, syntax), is_draft=False)


def without_draft_mark(document: JsonObject) -> JsonObject:
    return {key: value for key, value in document.items() if (key, value) != ("draft", True)}
