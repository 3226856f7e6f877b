"""Writes the fields and the figures of an answer as text."""

from collections.abc import Iterable
from itertools import chain

from manifest_server.common.values import JsonObject
from manifest_server.statistics import PublishedNumber

_FIGURE = ("TIME_PERIOD", "OBS_VALUE", "OBS_VALUE_TEXT")


def field_lines(record: JsonObject) -> list[str]:
    """Returns a line for each field that holds a text or a whole number."""
    return [f"{name}: {value}" for name, value in record.items() if isinstance(value, str | int)]


def render_figures(answer: JsonObject) -> str:
    labels = answer.get("labels", {})
    legend = [f"{name} {code} = {label}" for name in labels for code, label in labels[name].items()]
    rows, notes = answer.get("observations", []), answer.get("notes", {})
    names = [name for name in dict.fromkeys(chain.from_iterable(rows)) if name not in _FIGURE]
    shared = _shared_details(rows, names)
    lines = _figure_lines(rows, [name for name in names if name not in shared])
    for title, parts in (("every row", _details(shared | notes)), ("codes", legend)):
        if parts:
            lines.append(f"{title}: {'; '.join(parts)}")
    return "\n".join([*lines, *field_lines(answer), *field_lines(answer.get("period_caveats", {}))])


def _shared_details(rows: list[JsonObject], names: Iterable[str]) -> JsonObject:
    """Returns what several rows all say alike. A status stays beside its figure."""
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


def _figure_lines(rows: list[JsonObject], details: list[str]) -> list[str]:
    lines, previous_codes, remark = [], None, ""
    for row in rows:
        if (
            row_codes := list(map(row.get, details))
        ) != previous_codes:  # most rows are like the one before
            previous_codes, parts = row_codes, _details(dict(zip(details, row_codes, strict=True)))
            remark = f" ({'; '.join(parts)})" if parts else ""
        value = row["OBS_VALUE"]
        published = value.published if isinstance(value, PublishedNumber) else value
        figure = row.get("OBS_VALUE_TEXT", "no value") if value is None else published
        lines.append(f"{row['TIME_PERIOD']}: {figure}{remark}")
    return lines
