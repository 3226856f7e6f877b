"""Writes the manifest as a download, with the marks that tell a draft from a published one."""

from typing import Literal, NamedTuple

from manifest_server.common.values import JsonObject, as_text
from manifest_server.manifest import Manifest, write_manifest

_DRAFT_SUFFIX = "-draft"


class Download(NamedTuple):
    file_name: str
    text: str


def manifest_download(
    document: JsonObject, syntax: Literal["json", "yaml"], is_draft: bool
) -> Download:
    """A draft is marked inside as well, because files get renamed."""
    if is_draft:
        text = write_manifest({"draft": True, **document}, syntax)
        return Download(f"tool_manifest.draft.{syntax}", text)
    return Download(f"tool_manifest.{syntax}", write_manifest(document, syntax))


def with_draft_version(document: JsonObject) -> JsonObject:
    """Marks a draft's server in its version, which it tells every client."""
    version = as_text(document.get("version")).removesuffix(_DRAFT_SUFFIX)
    return {**document, "version": version + _DRAFT_SUFFIX}


def has_draft_version(manifest: Manifest) -> bool:
    return manifest.version.endswith(_DRAFT_SUFFIX)


def without_draft_key(document: JsonObject) -> JsonObject:
    return {key: value for key, value in document.items() if (key, value) != ("draft", True)}


def without_draft_mark(document: JsonObject) -> JsonObject:
    """A download that is opened again has neither mark, or it would be published with them."""
    manifest = Manifest(document)
    if has_draft_version(manifest):
        document = {**document, "version": manifest.version.removesuffix(_DRAFT_SUFFIX)}
    return without_draft_key(document)
