"""Lists the names that outputs should have, with what each means and holds."""

from typing import NamedTuple

from manifest_server.common.messages import plain_text, tr
from manifest_server.common.values import JsonObject

AREA = "REF_AREA"
NATIONAL = "NAT"
"""The area of a figure that names none."""

WORLD_BANK = tr("World Bank")
SDMX = "SDMX"
TEMPLATES = tr("Standard tools")

_ANYTHING = ["string", "number", "boolean", "object", "array", "null"]


class Term(NamedTuple):
    """Says who defines an output's name, what it means and which JSON type it has."""

    origin: str
    meaning: str
    type: str = "string"
    nullable: bool = True


def _text_terms(origin: str, **meanings: str) -> dict[str, Term]:
    return {name: Term(origin, meaning) for name, meaning in meanings.items()}


RECORD_FIELDS = _text_terms(
    WORLD_BANK,
    idno=tr("Identifier of the series"),
    name=tr("Name of the series"),
    definition_short=tr("Definition in a line"),
    definition_long=tr("Full definition"),
    methodology=tr("How the figures are produced"),
    universe=tr("Who or what the figures cover"),
    measurement_unit=tr("Unit of the figures"),
    power_code=tr("Power of ten by which the figures are multiplied"),
    periodicity=tr("How often there is a figure"),
    base_period=tr("Period that an index is measured against"),
    seasonal_adjustment=tr("Whether and how seasonal effects are removed"),
    series_break=tr("Where figures stop being comparable over time"),
    limitation=tr("What the figures cannot be used for"),
    disaggregation=tr("Breakdowns that the series has, with their codes"),
    citation_requirement=tr("How the series must be cited"),
    license=tr("Terms under which the figures may be reused"),
    release_calendar=tr("When the series is released"),
    date_released=tr("Date of the first release"),
    date_last_update=tr("Date of the latest update"),
    database_id=tr("Database that the series belongs to"),
    keywords=tr("Words that the series is found by"),
    aliases=tr("Other names of the series"),
    sources=tr("Where the underlying data comes from"),
    authoring_entity=tr("Body responsible for the series"),
    geographic_units=tr("Areas that the series covers"),
) | _text_terms(
    TEMPLATES,
    time_period_start=tr("First period that has a figure"),
    time_period_end=tr("Last period that has a figure"),
    footnotes=tr("Notes published with the table that the series comes from"),
    RELEASE=tr("Date of the release that the figures come from"),
    SOURCE_URL=tr("Address where the figures are published"),
    citation=tr("Citation to give with the figures"),
)

VOCABULARY = {
    **RECORD_FIELDS,
    **_text_terms(
        SDMX,
        SERIES=tr("Identifier of the series"),
        REF_AREA=tr("Code of the area"),
        TIME_PERIOD=tr("Period that the figure is for"),
        OBS_STATUS=tr("Status code of the figure, such as P for provisional"),
        UNIT_MEASURE=tr("Unit of the figures"),
        FREQ=tr("Code of the frequency"),
        SEX=tr("Code of the sex"),
        AGE=tr("Code of the age group"),
        CONF_STATUS=tr("Code of the figure's confidentiality"),
        BASE_PER=tr("Period that an index is measured against"),
        COMMENT_OBS=tr("Note on one figure"),
    ),
    "OBS_VALUE": Term(
        SDMX, tr("The figure; null when missing or suppressed, never zero"), "number"
    ),
    "UNIT_MULT": Term(SDMX, tr("Power of ten to multiply the figures by"), "integer"),
    "DECIMALS": Term(SDMX, tr("Number of decimals to show"), "integer"),
    "observations": Term(TEMPLATES, tr("The figures, oldest first"), "array", False),
    "results": Term(TEMPLATES, tr("The matches, best first"), "array", False),
    "codes": Term(TEMPLATES, tr("The codes with their labels"), "array", False),
    "total": Term(TEMPLATES, tr("How many there are in all"), "integer", False),
    "score": Term(TEMPLATES, tr("How well it matches; higher is better"), "number"),
    "labels": Term(TEMPLATES, tr("What the codes in this answer mean"), "object", False),
    "notes": Term(
        TEMPLATES, tr("Notes that hold for every figure in this answer"), "object", False
    ),
    "notice": Term(TEMPLATES, tr("What to know before using this answer"), "string", False),
    "hasCodeExamples": Term(
        TEMPLATES, tr("Whether the section shows code or a formula"), "boolean"
    ),
    "relevanceScore": Term(TEMPLATES, tr("How well the section matches, up to 1"), "number"),
    "truncated": Term(TEMPLATES, tr("Whether the output was cut"), "boolean"),
    **_text_terms(
        TEMPLATES,
        title=tr("Title of the document"),
        link=tr("Path of the document, without its ending"),
        sectionTitle=tr("Heading of the section"),
        lineRange=tr("First and last line of the section"),
        category=tr("Folder or topic that the document belongs to"),
        documentType=tr("Kind of document"),
        summary=tr("How the section begins"),
        suggestedReadCommand=tr("Command that returns exactly this section"),
        output=tr("What the command printed"),
        codelist=tr("Identifier of the code list"),
        code=tr("The code to use in a call"),
        label=tr("What the code means"),
        language=tr("Language of the labels"),
    ),
}

_ADDED_TO_ANSWERS = {
    "UNIT_MULT_meaning": Term(
        TEMPLATES, tr("What UNIT_MULT means for these figures"), "string", False
    ),
    "period_caveats": Term(
        TEMPLATES,
        tr("A break or a limitation that touches these periods; report it"),
        "object",
        False,
    ),
    "total_over": Term(
        TEMPLATES,
        tr("Code lists in which this row contains other rows; never rank or add it with them"),
        "string",
        False,
    ),
    "OBS_VALUE_TEXT": Term(
        TEMPLATES, tr("A figure that is only a bound, such as <2.5"), nullable=False
    ),
    "parent": Term(TEMPLATES, tr("The code that contains this one"), nullable=False),
    "matched_codes": Term(
        TEMPLATES,
        tr("Codes that the query names, to pass on when asking for figures"),
        "array",
        False,
    ),
    "unmatched_words": Term(
        TEMPLATES, tr("Words of the query that the best result does not have"), nullable=False
    ),
}
"""Nobody chooses these as outputs, so an API's own field may have such a name and another type."""


def meaning_of(name: str) -> str | None:
    """Returns what a field of an answer means, as a message. Its schema says so in English."""
    term = VOCABULARY.get(name) or _ADDED_TO_ANSWERS.get(name)
    return term.meaning if term else None


def field_schema(name: str, otherwise: list[str] = _ANYTHING) -> JsonObject:
    return _schema_of(VOCABULARY.get(name), otherwise)


def added_field_schema(name: str) -> JsonObject:
    """Returns the schema of a field that travels with an answer whatever its outputs list."""
    return _schema_of(_ADDED_TO_ANSWERS.get(name) or VOCABULARY[name], _ANYTHING)


def _schema_of(term: Term | None, otherwise: list[str]) -> JsonObject:
    if term is None:
        schema: JsonObject = {"type": list(otherwise)}
    else:
        kind = [term.type, "null"] if term.nullable else term.type
        schema = {"type": kind, "description": plain_text(term.meaning)}
    if "array" in schema["type"]:
        schema["items"] = {"type": "object"} if term else {}
    return schema
