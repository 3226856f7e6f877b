"""Statistics Canada's full-table CSV, whose STATUS grades a figure's quality from A to F."""

from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.formats.preview import SheetPreview


def declare(start: SheetPreview) -> tuple[Sheet, Declaration] | None:
    if not {"refdate", "dguid", "vector", "value"} <= start.names:
        return None
    return start.sheet, Declaration("Statistics Canada's CSV", has_quality_grades=True)
