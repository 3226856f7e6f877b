"""Reads Statistics Canada's full-table CSV, whose STATUS grades a figure's quality from A to F."""

from manifest_server.common.messages import tr
from manifest_studio.ingest.formats.base import SheetFormat
from manifest_studio.ingest.formats.declaration import Declaration, DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview


def declare(preview: SheetPreview) -> DeclaredSheet | None:
    if not {"refdate", "dguid", "vector", "value"} <= preview.names:
        return None
    return preview.sheet, Declaration(tr("Statistics Canada's CSV"), has_quality_grades=True)


FORMAT = SheetFormat(declare)
