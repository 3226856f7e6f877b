"""Reads an Open SDG indicator's figures, and its file of metadata."""

import html
import re

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import as_object, walk
from manifest_server.common.words import fold
from manifest_server.manifest import parse_document
from manifest_studio.ingest.formats.base import SheetFormat
from manifest_studio.ingest.formats.declaration import Declaration, DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.notation.titles import field_by_title, role_by_title
from manifest_studio.ingest.roles import AssignedRole, LevelRole

NAME = "Open SDG"
METADATA_ENDINGS = (".md", ".yml", ".yaml")

_FRONT_MATTER = re.compile(r"\A\s*---\s*\n(.*?)\n---", re.DOTALL)


def declare(preview: SheetPreview) -> DeclaredSheet | None:
    stem = fold(preview.sheet.stem)
    is_named_so = re.fullmatch(r"indicator_\d+-\w+-\w+", stem)
    has_its_columns = preview.names & {"geocode", "observationstatus", "unitmultiplier"}
    if not ({"year", "value"} <= preview.names and (is_named_so or has_its_columns)):
        return None
    # Its Series are variants of one indicator.
    variants = (title for title in preview.titles if role_by_title(title) is LevelRole.SERIES)
    indicator = re.match(r"indicator_(\d+-\w+-\d+)", stem)
    roles = dict.fromkeys(list(variants)[:1], AssignedRole(LevelRole.BREAKDOWN, "VARIANT"))
    return preview.sheet, Declaration(
        NAME, roles, indicator[1] if indicator else "", has_map_codes=True
    )


def read_metadata(text: str, name: str) -> SeriesMetadata | None:
    """Reads an indicator's YAML, alone or at the top of a Markdown file. Other text gives None."""
    if not re.search(r"^indicator_(number|name):", text, re.MULTILINE):
        return None
    yaml = match[1] if (match := _FRONT_MATTER.match(text)) else text
    document = parse_document(
        yaml.encode(), f"{name}.yaml", lambda value: (path for path, _ in walk(value) if path)
    )
    written = {
        key: value for key, value in as_object(document.value).items() if isinstance(value, str)
    }
    if not (idno := written.get("indicator_number", "").replace(".", "-")):
        raise InputError(tr("{name} has no indicator_number.", name=name))
    metadata = SeriesMetadata()
    for key, value in written.items():
        # The indicator's name is often a key into Open SDG's translations.
        if (field := field_by_title(key)) and not value.startswith("global_"):
            plain = html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", " ", value))
            metadata.describe(idno, field, " ".join(plain.split()))
    return metadata


FORMAT = SheetFormat(declare)
