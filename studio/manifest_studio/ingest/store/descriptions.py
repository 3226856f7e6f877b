"""Brings what files and the officer say about series and codes into the catalog."""

import re
from collections.abc import Iterable, Mapping

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr, trn
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.sources.tables.files import DECIMALS, aliases_in, says_yes
from manifest_server.statistics import AREA, parse_period
from manifest_studio.ingest.metadata import SeriesMetadata, SeriesRecord, labels_in
from manifest_studio.ingest.notation.titles import field_by_title, title_key
from manifest_studio.ingest.notation.units import power_of_ten
from manifest_studio.ingest.store import code_rows
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.stored_plans import StoredPlans

_OF_THE_FIGURES = {"timeperiod": "TIME_PERIOD", "refarea": "REF_AREA"}
_USUAL_FIELDS = (
    "license",
    "citation",
    "SOURCE_URL",
    "RELEASE",
    "UNIT_MEASURE",
    "UNIT_MULT",
    "name",
)


def validate_fields(fields: Mapping[str, str]) -> SeriesRecord:
    """Checks supplied fields, and returns those that are not blank under the catalog's names."""
    record = {}
    for title, text in fields.items():
        name = _OF_THE_FIGURES.get(title_key(title)) or field_by_title(title)
        if name in ("", "idno"):
            known = dict.fromkeys([*nearest_spellings(title, _USUAL_FIELDS, 1), *_USUAL_FIELDS])
            raise InputError(
                tr(
                    "{title} is not a field of a series. Use {fields}.",
                    title=quoted(title),
                    fields=listed(known, "or"),
                )
            )
        if text := text.strip():
            record[name] = validate_field_text(name, text)
    return record


def validate_field_text(name: str, text: str) -> str:
    if name == "TIME_PERIOD" and not parse_period(text):
        raise InputError(
            tr("{text} is not a period. Write it like 2024 or 2024-Q3.", text=quoted(text))
        )
    if name == DECIMALS and not re.fullmatch(r"[0-9]{1,2}([.,]0+)?", text):
        raise InputError(
            tr("The decimals must be a whole number such as 1, and are {text}.", text=quoted(text))
        )
    try:
        return power_of_ten(text) if name == "UNIT_MULT" else text
    except InputError:
        raise InputError(
            tr("The multiplier {text} is not a power of ten such as 3.", text=quoted(text.lower()))
        ) from None


def describe_series(
    catalog: Catalog,
    stored: StoredPlans,
    sources: list[SeriesMetadata],
    supplied: SeriesRecord,
    loaded: Iterable[str],
) -> list[str]:
    """Enters the series' fields, and returns a sentence for each text that was replaced.

    What a file says wins over `supplied`.
    """
    replaced: list[str] = []
    stated: dict[str, SeriesRecord] = {idno: {} for idno in loaded}
    for metadata in sorted(sources, key=lambda metadata: not metadata.has_project_layout):
        for idno, record in metadata.series.items():
            known = catalog.series.setdefault(idno, {})
            for name, text in record.items():
                if name in stated.setdefault(idno, {}):
                    continue
                text = stated[idno][name] = validate_field_text(name, text)
                # An officer's rewording stays for as long as the agency's text is unchanged.
                is_news = metadata.has_project_layout or not stored.last_said(idno, name, text)
                if not metadata.has_project_layout:
                    stored.note(idno, name, text)
                if known.setdefault(name, text) != text and is_news:
                    if name != "RELEASE":
                        replaced.append(
                            tr(
                                "The {field} of {series} was {text}.",
                                field=name,
                                series=idno,
                                text=quoted(known[name]),
                            )
                        )
                    known[name] = text
    for idno, record in stated.items():
        fallbacks = {
            k: v for k, v in supplied.items() if k not in (*record, *_OF_THE_FIGURES.values())
        }
        catalog.series.setdefault(idno, {}).update(fallbacks)
    return replaced


def describe_by_headings(catalog: Catalog, stored: StoredPlans, derived: SeriesMetadata) -> None:
    """Enters the fields made of a table's title and notes, but never over anyone's own words."""
    for idno, record in derived.series.items():
        known = catalog.series[idno]
        for name, text in record.items():
            key = f"{name} from the sheet"
            if name not in known or stored.last_said(idno, key, known[name]):
                known[name] = text
                stored.note(idno, key, text)


def clashing_code(catalog: Catalog, metadata: SeriesMetadata) -> tuple[str, str] | None:
    """Returns a code list, and a sentence on a small number that means something else in the
    project.

    Agencies number their categories afresh in each table.
    """
    for (codelist, code), labels in metadata.labels.items():
        present = metadata.codes_by_alias.get((codelist, code), code)
        known = labels_in(catalog.labels.get((codelist, present), {}))
        if present != code:
            names = [present, *code_rows.aliases_of(catalog, codelist, present)]
            known |= {name: name for name in names}
        if code.isdigit() and len(code) < 3 and _differ(labels, known):
            in_file, in_project = (quoted(next(iter(texts.values()))) for texts in (labels, known))
            return (
                codelist,
                tr(
                    "The code {code} of {codelist} is {new} in the file and {known} in the "
                    "project.",
                    code=code,
                    codelist=codelist,
                    new=in_file,
                    known=in_project,
                ),
            )
    return None


def _differ(labels: SeriesRecord, known: SeriesRecord) -> bool:
    return bool(labels and known) and not set(map(title_key, labels.values())) & set(
        map(title_key, known.values())
    )


def label_codes(catalog: Catalog, metadata: SeriesMetadata) -> list[str]:
    """Enters a file's labels and parents of codes, and returns remarks for the report.

    The project's labels and parents stay, unless the file is the office's own table of codes.
    """
    differing, successors = [], code_rows.successors_in(catalog)
    for (codelist, spelling), labels in metadata.labels.items():
        code = successors.get((codelist, spelling), spelling)
        row = catalog.labels.setdefault((codelist, code), {})
        known = labels_in(row)
        if not known or (metadata.has_project_layout and code == spelling):
            row.update(labels_in(labels))
        elif code == spelling and _differ(labels, known):
            in_project, in_file = (next(iter(texts.values())) for texts in (known, labels))
            differing.append(
                tr("{code} ({known}, not {new})", code=code, known=in_project, new=in_file)
            )
        if aliases := aliases_in(labels.get("aliases", "")):
            earlier = code_rows.aliases_of(catalog, codelist, code)
            code_rows.set_aliases(catalog, codelist, code, [*earlier, *aliases])
        if codelist == AREA and says_yes(labels.get("national", "")):
            for other in catalog.labels.values():
                other.pop("national", None)
            catalog.relabel(AREA, code, "national", "yes")
    remarks: list[str] = []
    if differing:
        remarks.append(
            trn(
                "Kept the project's label for {count:,} code: {codes}.",
                "Kept the project's label for {count:,} codes: {codes}.",
                len(differing),
                codes=listed(differing, most=5),
            )
        )
    if metadata.codes_by_alias:
        read_as = (
            tr("{spelling} as {code}", spelling=quoted(old), code=quoted(new))
            for (_, old), new in metadata.codes_by_alias.items()
        )
        remarks.append(
            tr(
                "Read other spellings by the project's list: {spellings}.",
                spellings=listed(read_as, most=5),
            )
        )
    return remarks + _place_codes(catalog, metadata, successors)


def _place_codes(
    catalog: Catalog, metadata: SeriesMetadata, successors: Mapping[tuple[str, str], str]
) -> list[str]:
    placed = []
    for (codelist, spelling), container in metadata.parents.items():
        code, parent = (successors.get((codelist, text), text) for text in (spelling, container))
        if metadata.has_project_layout:
            code_rows.set_parent(catalog, codelist, code, parent)
        elif "parent" not in catalog.labels.get((codelist, code), {}) and not code_rows.lies_in(
            catalog, codelist, parent, code
        ):
            code_rows.set_parent(catalog, codelist, code, parent)
            catalog.labels.setdefault((codelist, parent), {})
            placed.append(tr("{code} in {parent}", code=code, parent=parent))
    return (
        [tr("Placed as the table's layout shows: {codes}.", codes=listed(placed, most=3))]
        if placed
        else []
    )


def plan_releases(catalog: Catalog, metadata: SeriesMetadata) -> None:
    """Enters a calendar, in place of the entries of the series that it names."""
    named = {entry.get("SERIES") for entry in metadata.calendar}
    others = [entry for entry in catalog.calendar if entry.get("SERIES") not in named]
    catalog.calendar = others + metadata.calendar
