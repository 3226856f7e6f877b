"""Reads tables that describe series, codes or releases, and hold no figures."""

from collections.abc import Iterator

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.ingest.containers.sheet import text_of
from manifest_studio.ingest.formats.preview import SheetPreview
from manifest_studio.ingest.metadata import SeriesMetadata, SeriesRecord, labels_in
from manifest_studio.ingest.notation.marks import is_a_note
from manifest_studio.ingest.notation.numbers import looks_like_a_figure
from manifest_studio.ingest.notation.periods import is_period, split_period
from manifest_studio.ingest.notation.titles import (
    field_by_title,
    rank_of,
    role_by_title,
    says_code,
    says_label,
    title_key,
)
from manifest_studio.ingest.roles import LevelRole

_CALENDAR_COLUMNS = {
    LevelRole.SERIES: "SERIES",
    LevelRole.PERIOD: "TIME_PERIOD",
    LevelRole.NOTE: "note",
}


def description_in(preview: SheetPreview) -> SeriesMetadata | None:
    """Returns what a table describes, or None for one that may hold figures."""
    titles = preview.titles
    roles, fields = list(map(role_by_title, titles)), list(map(field_by_title, titles))
    if (
        not ({LevelRole.SERIES, LevelRole.AREA} & set(roles) or "codelist" in preview.names)
        or LevelRole.VALUE in roles
    ):
        return None
    first_column = preview.texts_in(0)
    if any(map(is_period, first_column)) or any(map(split_period, titles)):
        return None
    if {"codelist", "code"} <= preview.names:
        return _codes(preview)
    names = [
        (role and _CALENDAR_COLUMNS.get(role)) or field
        for role, field in zip(roles, fields, strict=True)
    ]
    if {"SERIES", "RELEASE"} <= set(names) and all(names) and not {"idno", "name"} & set(fields):
        return SeriesMetadata(calendar=list(_records(preview, names)), has_project_layout=True)
    if LevelRole.PERIOD in roles:
        return None
    if "idno" in fields or (
        LevelRole.SERIES in roles and any(fields) and not _has_figures(preview, fields)
    ):
        return _series(preview, fields)
    is_of_areas = (
        LevelRole.AREA in roles and any(map(says_label, titles)) and roles.count(LevelRole.AREA) > 1
    )
    is_of_areas = is_of_areas or (
        LevelRole.AREA in roles and any(map(says_label, titles)) and any(map(says_code, titles))
    )
    return _areas(preview) if is_of_areas and not _has_numbers(preview, roles) else None


def _has_figures(preview: SheetPreview, fields: list[str]) -> bool:
    """Tells whether a column that is no series field holds numbers with decimals.

    Counts of observations and the like, which an index sheet has, are whole numbers.
    """
    columns = (preview.texts_in(column) for column, field in enumerate(fields) if not field)
    return any(all(map(looks_like_a_figure, texts)) and "." in "".join(texts) for texts in columns)


def _has_numbers(preview: SheetPreview, roles: list[LevelRole | None]) -> bool:
    others = (n for n, role in enumerate(roles) if not role and not says_code(preview.titles[n]))
    return any(
        texts and all(map(looks_like_a_figure, texts)) for texts in map(preview.texts_in, others)
    )


def _records(preview: SheetPreview, names: list[str]) -> Iterator[SeriesRecord]:
    for number, row in preview.sheet.lines():
        texts = list(map(text_of, row))
        is_a_record = len(texts) - texts.count("") > 1 and not is_a_note(texts[0])
        if number > preview.header_line and is_a_record and texts[:2] != preview.titles[:2]:
            if any(texts[len(names) :]) and preview.sheet.separator:
                separator = quoted(preview.sheet.separator)
                raise preview.sheet.fault(
                    number,
                    tr("a cell that holds {separator} needs quotation marks", separator=separator),
                )
            yield {name: text for name, text in zip(names, texts, strict=False) if name and text}


def _codes(preview: SheetPreview) -> SeriesMetadata:
    metadata = SeriesMetadata(has_project_layout=True)
    names = [title.lower() if "@" in title else title_key(title) for title in preview.titles]
    for record in _records(preview, names):
        if "codelist" not in record or "code" not in record:
            raise InputError(tr("Each row of a table of codes needs both a codelist and a code."))
        labels = labels_in(record) | {n: record[n] for n in ("aliases", "national") if n in record}
        key = record["codelist"].upper(), record["code"]
        if "parent" in record:
            metadata.parents[key] = record["parent"]
        if metadata.labels.setdefault(key, labels) != labels:
            raise InputError(
                tr(
                    "The code {code} of {codelist} has two different labels.",
                    code=quoted(key[1]),
                    codelist=key[0],
                )
            )
    return metadata


def _series(preview: SheetPreview, fields: list[str]) -> SeriesMetadata:
    metadata, names = SeriesMetadata(has_project_layout="idno" in fields), list(fields)
    if metadata.has_project_layout:
        names = [field or title for field, title in zip(fields, preview.titles, strict=True)]
    else:
        names[_code_column(preview.titles, LevelRole.SERIES)] = "idno"
    for record in _records(preview, names):
        if (idno := record.pop("idno", None)) is None:
            raise InputError(
                tr("{name} has a row with no identifier of a series.", name=preview.sheet.name)
            )
        metadata.series.setdefault(idno, {})
        for name, text in record.items():
            metadata.describe(idno, name, text)
    return metadata


def _areas(preview: SheetPreview) -> SeriesMetadata:
    names = [""] * len(preview.titles)
    names[next(n for n, title in enumerate(preview.titles) if says_label(title))] = "label"
    names[_code_column(preview.titles, LevelRole.AREA)] = "code"
    metadata = SeriesMetadata()
    for record in _records(preview, names):
        if len(record) == 2:
            metadata.labels["REF_AREA", record["code"]] = {"label": record["label"]}
    return metadata


def _code_column(titles: list[str], role: LevelRole) -> int:
    columns = (n for n, title in enumerate(titles) if role_by_title(title) is role)
    return min(columns, key=lambda n: (not says_code(titles[n]), rank_of(titles[n])))
