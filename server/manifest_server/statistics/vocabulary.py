"""The names that outputs should have, with what each means and holds."""

from typing import NamedTuple

from manifest_server.common.values import JsonObject

AREA = "REF_AREA"
NATIONAL = "NAT"
"""The area of a figure that names none."""

WORLD_BANK = "World Bank"
SDMX = "SDMX"
TEMPLATES = "Standard tools"

_ANYTHING = ["string", "number", "boolean", "object", "array", "null"]


class Term(NamedTuple):
    origin: str
    meaning: str
    type: str = "string"
    nullable: bool = True


def _texts(origin: str, **meanings: str) -> dict[str, Term]:
    return {name: Term(origin, meaning) for name, meaning in meanings.items()}


RECORD_FIELDS = _texts(
    WORLD_BANK,
    idno="Identifier of the series",
    name="Name of the series",
    definition_short="Definition in a line",
    definition_long="Full definition",
    methodology="How the figures are produced",
    universe="Who or what the figures cover",
    measurement_unit="Unit of the figures",
    power_code="Power of ten by which the figures are multiplied",
    periodicity="How often there is a figure",
    base_period="Period that an index is measured against",
    seasonal_adjustment="Whether and how seasonal effects are removed",
    series_break="Where figures stop being comparable over time",
    limitation="What the figures cannot be used for",
    disaggregation="Breakdowns that the series has, with their codes",
    citation_requirement="How the series must be cited",
    license="Terms under which the figures may be reused",
    release_calendar="When the series is released",
    date_released="Date of the first release",
    date_last_update="Date of the latest update",
    database_id="Database that the series belongs to",
    keywords="Words that the series is found by",
    aliases="Other names of the series",
    sources="Where the underlying data comes from",
    authoring_entity="Body responsible for the series",
    geographic_units="Areas that the series covers",
) | _texts(
    TEMPLATES,
    time_period_start="First period that has a figure",
    time_period_end="Last period that has a figure",
    footnotes="Notes published with the table that the series comes from",
    RELEASE="Date of the release that the figures come from",
    SOURCE_URL="Address where the figures are published",
    citation="Citation to give with the figures",
)

VOCABULARY = {
    **RECORD_FIELDS,
    **_texts(
        SDMX,
        SERIES="Identifier of the series",
        REF_AREA="Code of the area",
        TIME_PERIOD="Period that the figure is for",
        OBS_STATUS="Status code of the figure, such as P for provisional",
        UNIT_MEASURE="Unit of the figures",
        FREQ="Code of the frequency",
        SEX="Code of the sex",
        AGE="Code of the age group",
        CONF_STATUS="Code of the figure's confidentiality",
        BASE_PER="Period that an index is measured against",
        COMMENT_OBS="Note on one figure",
    ),
    "OBS_VALUE": Term(SDMX, "The figure; null when missing or suppressed, never zero", "number"),
    "UNIT_MULT": Term(SDMX, "Power of ten to multiply the figures by", "integer"),
    "DECIMALS": Term(SDMX, "Number of decimals to show", "integer"),
    "observations": Term(TEMPLATES, "The figures, oldest first", "array", False),
    "results": Term(TEMPLATES, "The matches, best first", "array", False),
    "codes": Term(TEMPLATES, "The codes with their labels", "array", False),
    "total": Term(TEMPLATES, "How many there are in all", "integer", False),
    "score": Term(TEMPLATES, "How well it matches; higher is better", "number"),
    "labels": Term(TEMPLATES, "What the codes in this answer mean", "object", False),
    "notes": Term(TEMPLATES, "Notes that hold for every figure in this answer", "object", False),
    "notice": Term(TEMPLATES, "What to know before using this answer", "string", False),
    "hasCodeExamples": Term(TEMPLATES, "Whether the section shows code or a formula", "boolean"),
    "relevanceScore": Term(TEMPLATES, "How well the section matches, up to 1", "number"),
    "truncated": Term(TEMPLATES, "Whether the output was cut", "boolean"),
    **_texts(
        TEMPLATES,
        title="Title of the document",
        link="Path of the document, without its ending",
        sectionTitle="Heading of the section",
        lineRange="First and last line of the section",
        category="Folder or topic that the document belongs to",
        documentType="Kind of document",
        summary="How the section begins",
        suggestedReadCommand="Command that returns exactly this section",
        output="What the command printed",
        codelist="Identifier of the code list",
        code="The code to use in a call",
        label="What the code means",
        language="Language of the labels",
    ),
}

_ADDED_TO_ANSWERS = {
    "UNIT_MULT_meaning": Term(TEMPLATES, "What UNIT_MULT means for these figures", "string", False),
    "period_caveats": Term(
        TEMPLATES, "A break or a limitation that touches these periods; report it", "object", False
    ),
    "total_over": Term(
        TEMPLATES,
        "Code lists in which this row contains other rows; never rank or add it with them",
        "string",
        False,
    ),
    "OBS_VALUE_TEXT": Term(
        TEMPLATES, "A figure that is only a bound, such as <2.5", nullable=False
    ),
    "parent": Term(TEMPLATES, "The code that contains this one", nullable=False),
    "matched_codes": Term(
        TEMPLATES, "Codes that the query names, to pass on when asking for figures", "array", False
    ),
    "unmatched_words": Term(
        TEMPLATES, "Words of the query that the best result does not have", nullable=False
    ),
}
"""Nobody chooses these as outputs, so an API's own field may have such a name and another type."""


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
        schema = {"type": kind, "description": term.meaning}
    if "array" in schema["type"]:
        schema["items"] = {"type": "object"} if term else {}
    return schema
