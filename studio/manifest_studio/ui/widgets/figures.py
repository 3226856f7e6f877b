"""Draws observations as a table and as a chart."""

import json
from collections.abc import Iterable
from itertools import islice, product
from typing import Any

import pandas as pd
import streamlit as st

from manifest_server.common.messages import plain_text
from manifest_server.common.values import JsonObject, compact
from manifest_studio.catalog.charts import Point, lines_of, ticks_of
from manifest_studio.common.markup import tag
from manifest_studio.i18n import reader_translator, tr, trc, trn

_COLOURS = (
    *("#2f78c4", "#d97706", "#15934a", "#d92d20", "#8b5cf6", "#0d9ba8", "#d6409f", "#8a6a3b"),
    *("#7d8a00", "#6b7686", "#74b3f0", "#f2b04c", "#63cf8e", "#f58b82", "#bfa3fa", "#4c5fd5"),
    *("#a8324f", "#2f6f62", "#c5c234", "#a9b1bc"),
)
_DASHES = {"solid": [1, 0], "dashed": [6, 3], "dotted": [2, 3]}
_LOOKS = list(product(_DASHES, _COLOURS))
_TIME_SCALE = {"zero": False, "nice": False, "padding": 24}
_MOST_POINTS_MARKED = 120


def table(rows: list[JsonObject], height: int = 300) -> None:
    """Draws the rows as text, so that no digit is rounded and no code becomes a number."""
    columns = dict.fromkeys(name for row in rows for name in row)
    cells = [{name: _as_text(name, row.get(name)) for name in columns} for row in rows]
    st.dataframe(cells, hide_index=True, height=min(height, 38 + 35 * len(rows)))


def _as_text(name: str, value: object) -> str:
    if value is None:
        return plain_text(tr("no value")) if name == "OBS_VALUE" else ""
    return compact(value) if isinstance(value, dict | list) else str(value)


def chart(rows: list[JsonObject], breakdowns: list[str], height: int = 240) -> None:
    """Draws a line for each area, combination of codes and frequency. A missing figure is a gap."""
    lines = lines_of(rows, breakdowns)
    render = reader_translator().render
    shown = {render(name): line for name, line in islice(lines.items(), len(_LOOKS))}
    points = [
        {"Line": name, "Day": point.day, "Period": point.period, "Figure": point.figure}
        for name, line in shown.items()
        for point in line
    ]
    if all(point["Figure"] is None for point in points):
        return
    # Where they would hide the lines, the points are unseen and still give their tooltips.
    marks = True if len(points) <= _MOST_POINTS_MARKED else "transparent"
    specification = {
        "description": tr("Chart of the figures"),
        "mark": {"type": "line", "point": marks},
        "encoding": _encoding(shown),
        "height": height,
        # Vega describes a chart's parts to a screen reader in English only.
        "config": chart_config(),
    }
    st.vega_lite_chart(pd.DataFrame(points).astype({"Figure": float}), specification)
    _draw_legend(shown)
    if len(lines) > len(shown):
        st.caption(
            trn(
                "The chart shows the first {shown} of {count:,} line.",
                "The chart shows the first {shown} of {count:,} lines.",
                len(lines),
                shown=len(shown),
            )
        )


def _encoding(lines: dict[str, list[Point]]) -> JsonObject:
    looks, ticks = _LOOKS[: len(lines)], ticks_of(lines.values())
    time_axis = {
        "values": list(ticks),
        "labelExpr": f"{json.dumps(ticks)}[datum.value]",
        "labelOverlap": True,
        "labelSeparation": 8,
    }
    titles = {"Period": tr("Period"), "Figure": tr("Figure")}
    if len(lines) > 1:
        titles["Line"] = trc("in a chart", "Line")

    def by_line(values: list[Any]) -> JsonObject:
        scale = {"domain": list(lines), "range": values}
        return {"field": "Line", "type": "nominal", "scale": scale, "legend": None}

    quantity = {"type": "quantitative", "title": None}
    return {
        "x": {"field": "Day", **quantity, "scale": _TIME_SCALE, "axis": time_axis},
        "y": {"field": "Figure", **quantity, "scale": {"zero": False}},
        "color": by_line([colour for _, colour in looks]),
        "strokeDash": by_line([_DASHES[dash] for dash, _ in looks]),
        "tooltip": [{"field": field, "title": title} for field, title in titles.items()],
    }


def chart_config() -> JsonObject:
    """Returns Vega's settings for the reader's numbers, without its English-only spoken labels."""
    symbols = reader_translator().locale.number_symbols["latn"]
    numbers = {
        "decimal": symbols["decimal"],
        "thousands": symbols["group"],
        "grouping": [3],
        "currency": ["", ""],
    }
    return {"locale": {"number": numbers}, "aria": False, "mark": {"aria": False}}


def _draw_legend(names: Iterable[str]) -> None:
    """Vega's own legend would cut long names, and leave out those that have no room."""
    entries = [
        tag("li", tag("i", style=f"border-top: 3px {dash} {colour}"), tag("bdi", name))
        for name, (dash, colour) in zip(names, _LOOKS, strict=False)
        if name
    ]
    if entries:
        st.html(tag("ul", *entries, css="ms-legend", aria_label=tr("Legend")))
