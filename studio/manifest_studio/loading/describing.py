"""Bringing what files and the officer say about series and codes into the catalog."""

from collections.abc import Iterable, Mapping

from manifest_server.errors import InputError
from manifest_server.sources.periods import parse_period
from manifest_server.words import counted, listed, nearest, quoted
from manifest_studio.loading.catalog import Catalog
from manifest_studio.loading.memory import Memory
from manifest_studio.loading.reading.choices import Unclear
from manifest_studio.loading.reading.details import power_of_ten
from manifest_studio.loading.reading.facts import Facts, Record
from manifest_studio.loading.reading.titles import field_by_title, squeezed

_OF_THE_FIGURES = {"timeperiod": "TIME_PERIOD", "refarea": "REF_AREA"}
_SHARED = ("RELEASE", "SOURCE_URL", "license", "citation_requirement")
_USUAL_FIELDS = (
    "license",
    "citation",
    "SOURCE_URL",
    "RELEASE",
    "UNIT_MEASURE",
    "UNIT_MULT",
    "name",
)


def checked_fields(given: Mapping[str, str]) -> Record:
    """Under the names that the catalog uses, without those that are blank."""
    record = {}
    for title, text in given.items():
        name = _OF_THE_FIGURES.get(squeezed(title)) or field_by_title(title)
        if name in ("", "idno"):
            known = dict.fromkeys([*nearest(title, _USUAL_FIELDS, 1), *_USUAL_FIELDS])
            raise InputError(
                f"{quoted(title)} is not a field of a series. Use {listed(known, 'or')}."
            )
        if text := text.strip():
            record[name] = checked_text(name, text)
    return record


def checked_text(name: str, text: str) -> str:
    if name == "TIME_PERIOD" and not parse_period(text):
        raise InputError(f"{quoted(text)} is not a period. Write it like 2024 or 2024-Q3.")
    try:
        return power_of_ten(text) if name == "UNIT_MULT" else text
    except InputError as error:
        raise InputError(f"{str(error).capitalize()}.") from None


def describe_series(
    catalog: Catalog, memory: Memory, every: list[Facts], supplied: Record, loaded: Iterable[str]
) -> list[str]:
    """A file's word wins over `supplied`. Returns a sentence for each text that was replaced."""
    replaced = []
    said: dict[str, Record] = {idno: {} for idno in loaded}
    for facts in sorted(every, key=lambda facts: not facts.is_ours):
        for idno, record in facts.series.items():
            known = catalog.series.setdefault(idno, {})
            for name, text in record.items():
                if name in said.setdefault(idno, {}):
                    continue
                text = said[idno][name] = checked_text(name, text)
                # An officer's rewording stays for as long as the agency's text is unchanged.
                is_news = facts.is_ours or memory.is_news(idno, name, text)
                if known.setdefault(name, text) != text and is_news:
                    if name != "RELEASE":
                        replaced.append(f"The {name} of {idno} was {quoted(known[name])}.")
                    known[name] = text
    for idno, record in said.items():
        given = {k: v for k, v in supplied.items() if k not in (*record, *_OF_THE_FIGURES.values())}
        catalog.series.setdefault(idno, {}).update(given)
    return replaced


def reword_series(catalog: Catalog, idno: str, typed: Record, for_others: bool) -> None:
    """`for_others` also gives its provenance to each series that has none."""
    if idno not in catalog.series:
        raise InputError(f"A colleague has just removed {idno}.")
    said = {name: text.strip() and checked_text(name, text.strip()) for name, text in typed.items()}
    record = catalog.series[idno] = {k: v for k, v in (catalog.series[idno] | said).items() if v}
    for other in catalog.series.values() if for_others else ():
        other.update(
            {name: record[name] for name in _SHARED if name in record.keys() - other.keys()}
        )


def label_codes(catalog: Catalog, facts: Facts, is_familiar: bool) -> list[str]:
    """The project's labels stay, unless the file is the office's own table of codes."""
    differing = []
    for (codelist, code), labels in facts.labels.items():
        known = catalog.labels.setdefault((codelist, code), {})
        if facts.is_ours or not known:
            known.update(labels)
        elif squeezed(labels["label"]) not in map(squeezed, known.values()):
            ours = next(iter(known.values()))
            # Agencies number their categories afresh in each table.
            if code.isdigit() and len(code) < 3 and not is_familiar:
                raise Unclear(
                    f"The code {code} of {codelist} is {quoted(labels['label'])} in the file and "
                    f"{quoted(ours)} in the project. Make its column a breakdown under another "
                    "name, or change the project's label.",
                    "column",
                )
            differing.append(f"{code} ({ours}, not {labels['label']})")
    kept = f"Kept the project's label for {counted(len(differing), 'code')}"
    return [f"{kept}: {listed(differing, most=5)}."] if differing else []


def plan_releases(catalog: Catalog, facts: Facts) -> None:
    """A calendar replaces the entries of the series that it names."""
    named = {entry.get("SERIES") for entry in facts.calendar}
    others = [entry for entry in catalog.calendar if entry.get("SERIES") not in named]
    catalog.calendar = others + facts.calendar
