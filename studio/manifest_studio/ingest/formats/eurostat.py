"""Reads Eurostat's TSV, in which one cell holds every dimension, separated by commas."""

import re

from manifest_server.common.words import fold
from manifest_studio.ingest.containers.sheet import Cell, text_of
from manifest_studio.ingest.formats.base import SheetFormat
from manifest_studio.ingest.formats.declaration import Declaration, DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview

_KEY = re.compile(r"(.+)\\(time|time[_ ]period)", re.I)
_DATASET = re.compile(r"(?:estat_)?([a-z][a-z0-9]*(?:_[a-z0-9]+)+|[a-z]{3,}\d{3,})")


def declare(preview: SheetPreview) -> DeclaredSheet | None:
    keys = ((n, key) for n, title in enumerate(preview.titles) if (key := _KEY.fullmatch(title)))
    column, key = next(keys, (0, None))
    if key is None:
        return None
    dimensions = key[1].split(",")

    def rewrite(row: list[str | Cell]) -> list[str | Cell]:
        codes = [code.strip() for code in text_of(row.pop(column)).split(",", len(dimensions) - 1)]
        return [*codes, *[""] * (len(dimensions) - len(codes)), *row]

    titles = [*dimensions, *preview.titles[:column], *preview.titles[column + 1 :]]
    dataset = _DATASET.match(fold(preview.sheet.stem))
    series = re.sub("(_page)?_tabular$|_filtered$", "", dataset[1]) if dataset else ""
    declaration = Declaration("Eurostat TSV", series=series, has_eurostat_flags=True)
    return preview.rewritten(titles, rewrite), declaration


FORMAT = SheetFormat(declare)
