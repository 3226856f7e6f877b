"""The four operations of a statistics source, and how their answers read as text."""

from collections.abc import Iterable
from itertools import chain

from manifest_server.sources.base import Operation, Parameter
from manifest_server.sources.figures import Figure
from manifest_server.sources.shapes import Rows, Shape
from manifest_server.values import JsonObject
from manifest_server.words import counted

AREA = "REF_AREA"
NATIONAL = "NAT"
"""The area of a figure that names none."""

PROVENANCE = ("SERIES", "UNIT_MEASURE", "RELEASE", "SOURCE_URL", "license", "citation")
FIGURE_FIELDS = ("TIME_PERIOD", "OBS_VALUE", "OBS_STATUS")

_FIGURE = ("TIME_PERIOD", "OBS_VALUE", "OBS_VALUE_TEXT")
_SERIES = Parameter("The series", required=True)
_PERIOD_TYPES = ("string", "integer")


def _lines(record: JsonObject) -> list[str]:
    return [f"{name}: {value}" for name, value in record.items() if isinstance(value, str | int)]


def _render_record(answer: JsonObject) -> str:
    return "\n".join(_lines(answer)) or "The record holds none of this tool's outputs."


def _render_matches(answer: JsonObject) -> str:
    rows = ["- " + "; ".join(_lines(match)) for match in answer["results"]]
    heading = f"{len(rows)} of {counted(answer['total'], 'match', 'matches')}"
    return "\n".join([heading, *rows, *_lines({"notice": answer.get("notice")})])


def _render_codes(answer: JsonObject) -> str:
    codes = answer.get("codes", [])
    rows = [
        f"- {row['code']}: {row['label']}" if row["label"] else f"- {row['code']}" for row in codes
    ]
    return "\n".join([*_lines(answer), *rows])


def _render_observations(answer: JsonObject) -> str:
    labels = answer.get("labels", {})
    legend = [f"{name} {code} = {label}" for name in labels for code, label in labels[name].items()]
    rows, notes = answer.get("observations", []), answer.get("notes", {})
    names = [name for name in dict.fromkeys(chain.from_iterable(rows)) if name not in _FIGURE]
    shared = _shared_details(rows, names)
    lines = _render_figures(rows, [name for name in names if name not in shared])
    for title, parts in (("every row", _details(shared | notes)), ("codes", legend)):
        lines += [f"{title}: {'; '.join(parts)}"] if parts else []
    return "\n".join([*lines, *_lines(answer)])


def _shared_details(rows: list[JsonObject], names: Iterable[str]) -> JsonObject:
    """What several rows all say alike is said once. A status stays beside its figure."""
    if len(rows) < 2:
        return {}
    return {
        name: rows[0][name]
        for name in names
        if name != "OBS_STATUS" and len({str(row.get(name)) for row in rows}) == 1
    }


def _details(codes: JsonObject) -> list[str]:
    return [
        f"{name} {code}" + (f", so multiply by 10^{code}" if name == "UNIT_MULT" and code else "")
        for name, code in codes.items()
        if code is not None
    ]


def _render_figures(rows: list[JsonObject], details: list[str]) -> list[str]:
    lines, codes, remark = [], None, ""
    for row in rows:
        if (own := list(map(row.get, details))) != codes:  # most rows are like the one before
            codes, parts = own, _details(dict(zip(details, own, strict=True)))
            remark = f" ({'; '.join(parts)})" if parts else ""
        value = row["OBS_VALUE"]
        published = value.published if isinstance(value, Figure) else value
        figure = row.get("OBS_VALUE_TEXT", "no value") if value is None else published
        lines.append(f"{row['TIME_PERIOD']}: {figure}{remark}")
    return lines


SEARCH = Operation(
    "search_series",
    "Search the series",
    {
        "query": Parameter("The words to search for", required=True),
        "limit": Parameter("The most matches to return", ("integer", "number")),
    },
    Shape(
        fields=(),
        rows=Rows(
            "results",
            (
                *("idno", "name", "measurement_unit", "periodicity"),
                *("time_period_start", "time_period_end", "score"),
            ),
            chosen_singly=True,
        ),
        always=("total", "notice"),
        takes_record_fields=True,
    ),
    _render_matches,
)
METADATA = Operation(
    "get_series_metadata",
    "Describe one series",
    {"idno": _SERIES},
    Shape(
        fields=(
            *("idno", "name", "definition_long", "methodology", "universe", "measurement_unit"),
            *("periodicity", "time_period_start", "time_period_end", "disaggregation"),
            *("series_break", "limitation", "footnotes", "license", "citation_requirement"),
        ),
        takes_record_fields=True,
    ),
    _render_record,
)
OBSERVATIONS = Operation(
    "get_observations",
    "Give the figures of a series",
    {
        "idno": _SERIES,
        "ref_area": Parameter("The area"),
        "start_period": Parameter("The first period", _PERIOD_TYPES),
        "end_period": Parameter("The last period", _PERIOD_TYPES),
    },
    Shape(
        fields=("SERIES", "REF_AREA", *PROVENANCE[1:]),
        rows=Rows("observations", FIGURE_FIELDS, carries_codes=True),
        always=("UNIT_MULT", "notes", "labels", "notice"),
        takes_record_fields=True,
    ),
    _render_observations,
    takes_breakdowns=True,
)
CODES = Operation(
    "list_code_values",
    "List the codes of a code list",
    {
        "codelist": Parameter("The code list", required=True),
        "language": Parameter("The language of the labels"),
        "query": Parameter("Words to look for in a long list"),
    },
    Shape(fields=("codelist", "language"), rows=Rows("codes", ("code", "label"))),
    _render_codes,
)

OPERATIONS = {operation.name: operation for operation in (SEARCH, METADATA, OBSERVATIONS, CODES)}
RESOURCES = {"codelists": "The code lists", "release-calendar": "The release calendar"}
