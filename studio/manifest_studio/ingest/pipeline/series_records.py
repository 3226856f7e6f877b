"""Gathers what a table that has been read says about its series: units, names, totals and notes."""

from collections import defaultdict
from collections.abc import Iterable

from manifest_server.common.words import listed
from manifest_server.statistics import TOTAL
from manifest_studio.ingest.detect.captions import notes_of
from manifest_studio.ingest.metadata import SeriesMetadata, labels_in
from manifest_studio.ingest.notation.totals import is_total
from manifest_studio.ingest.notation.units import NOT_STATED
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.store.catalog import Catalog

_TOTAL_OF = "total:"


def units_by_series(readers: Iterable[TableReader], catalog: Catalog) -> dict[str, list[str]]:
    """Returns each series' units, in words where a table has codes for them."""
    units: dict[str, dict[str, None]] = defaultdict(dict)
    for reader in readers:
        for idno, codes in reader.units.items():
            rows = (catalog.labels.get(("UNIT_MEASURE", code), {}) for code in codes)
            labels = (labels_in(row).values() for row in rows)
            units[idno] |= {
                next(iter(wordings), code): None
                for wordings, code in zip(labels, codes, strict=True)
            }
    return {idno: list(names) for idno, names in units.items()}


def unit_fields(units: dict[str, list[str]]) -> SeriesMetadata:
    metadata = SeriesMetadata()
    for idno, names in units.items():
        metadata.describe(
            idno,
            "measurement_unit",
            listed((unit for unit in names if unit != NOT_STATED), "or", 8),
        )
    return metadata


def stated_metadata(reader: TableReader) -> SeriesMetadata:
    """Returns what the file says in so many words."""
    plan, stated = reader.plan, reader.key_reader.stated
    names = {f"{_TOTAL_OF}{level.key}": f"{_TOTAL_OF}{level.name}" for level in plan.levels}
    for idno in list(stated.series):
        records = plan.declaration.metadata.series
        # The only series keeps its description under whatever identifier it is given.
        declared = records.get(
            idno.removeprefix(f"{plan.prefix}."),
            next(iter(records.values())) if len(records) == 1 else {},
        )
        for name, text in declared.items():
            if name not in names:
                stated.describe(idno, name, text)
            elif breakdown := names[name].removeprefix(_TOTAL_OF):  # an area has no total
                stated.describe(
                    idno, names[name], stated.codes_by_alias.get((breakdown, text), text)
                )
        for name, text in plan.blocks[0].caption.fields.items():
            if name not in ("measurement_unit", "sources"):
                stated.describe(idno, name, text)
    stated.parents = reader.key_reader.nesting.parents(reader.key_reader.codes)
    return stated


def derived_metadata(reader: TableReader, table_id: str) -> SeriesMetadata:
    """Returns what follows from the table's title, notes and labels."""
    derived, captions = reader.key_reader.derived, [block.caption for block in reader.plan.blocks]
    fields = {
        "table": table_id,
        "footnotes": " ".join(dict.fromkeys(map(notes_of, captions))),
        "sources": captions[0].fields.get("sources", ""),
    }
    if len({caption.lines for caption in captions}) == 1 and reader.plan.title:
        lines = captions[0].lines[:8]
        fields["definition_short"] = "" if lines == (reader.plan.title,) else " / ".join(lines)
    for breakdown, labels in reader.key_reader.codes.items():
        totals = [code for code, label in labels.items() if is_total(label)]
        if (
            len(totals) == 1
            and totals[0].upper() not in (TOTAL, "TOTAL")
            and breakdown not in ("REF_AREA", "UNIT_MEASURE")
        ):
            fields[_TOTAL_OF + breakdown] = totals[0]
    for idno in reader.key_reader.stated.series:
        for name, text in fields.items():
            derived.describe(idno, name, text)
    return derived
