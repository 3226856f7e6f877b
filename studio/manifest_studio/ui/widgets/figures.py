"""Draws observations as a table and as a chart."""

import json
from itertools import product
from typing import Any

import pandas as pd
import streamlit as st

from manifest_server.common.values import JsonObject, compact
from manifest_studio.catalog.charts import lines_of, ticks_of
from manifest_studio.common.markup import tag

_COLOURS = (
    *("#2f78c4", "#d97706", "#15934a", "#d92d20", "#8b5cf6", "#0d9ba8", "#d6409f", "#8a6a3b"),
    *("#7d8a00", "#6b7686", "#74b3f0", "#f2b04c", "#63cf8e", "#f58b82", "#bfa3fa", "#4c5fd5"),
    *("#a8324f", "#2f6f62", "#c5c234", "#a9b1bc"),
)
_DASHES = {"solid": [1, 0], "dashed": [6, 3], "dotted": [2, 3]}
_TIME_SCALE = {"zero": False, "nice": False, "padding": 24}
_MOST_POINTS_MARKED = 120


def table(rows: list[JsonObject], height: int = 300) -> None:
    """Draws the rows as text, so that no digit is rounded and no code becomes a number."""
    columns = dict.fromkeys(name for row in rows for name in row)
    cells = [{n: _as_text(n, row.get(n)) for n in columns} for row in rows]
    st.dataframe(cells, hide_index=True, height=min(height, 38 + 35 * len(rows)))


def _as_text(name: str, value: object) -> str:
    if value is None:
        return "no value" if name == "OBS_VALUE" else ""
    return compact(value) if isinstance(value, dict | list) else str(value)


def chart(rows: list[JsonObject], breakdowns: list[str], height: int = 240) -> None:
    """Draws a line for each area, combination of codes and frequency. A missing figure is a gap."""
    lines = lines_of(rows, breakdowns)
    shown = dict(list(lines.items())[: len(_COLOURS) * len(_DASHES)])
    points = [
        {"Line": name, "Day": point.day, "Period": point.period, "Figure": point.figure}
        for name, line in shown.items()
        for point in line
    ]
    if not any(point["Figure"] is not None for point in points):
        return
    looks = list(product(_DASHES, _COLOURS))[: len(shown)]
    ticks = ticks_of(shown.values())
    axis = {
        "values": list(ticks),
        "labelExpr": f"{json.dumps(ticks)}[datum.value]",
        "labelOverlap": True,
        "labelSeparation": 8,
    }

    def by_line(values: list[Any]) -> JsonObject:
        scale = {"domain": list(shown), "range": values}
        return {"field": "Line", "type": "nominal", "scale": scale, "legend": None}

    along = {"type": "quantitative", "title": None}
    encoding = {
        "x": {"field": "Day", **along, "scale": _TIME_SCALE, "axis": axis},
        "y": {"field": "Figure", **along, "scale": {"zero": False}},
        "color": by_line([colour for _, colour in looks]),
        "strokeDash": by_line([_DASHES[dash] for dash, _ in looks]),
        "tooltip": [
            {"field": name} for name in ("Period", "Figure", "Line")[: 2 + (len(shown) > 1)]
        ],
    }
    # Where they would hide the lines, the points are unseen and still give their tooltips.
    marks = True if len(points) <= _MOST_POINTS_MARKED else "transparent"
    spec = {"mark": {"type": "line", "point": marks}, "encoding": encoding, "height": height}
    st.vega_lite_chart(pd.DataFrame(points).astype({"Figure": float}), spec)
    # Not Vega's legend, which cuts long names and leaves out what has no room.
    entries = [
        tag("li", tag("i", style=f"border-top: 3px {dash} {colour}"), tag("bdi", name))
        for name, (dash, colour) in zip(shown, looks, strict=True)
        if name
    ]
    if entries:
        st.html(tag("ul", *entries, css="ms-legend", aria_label="Legend"))
    if len(lines) > len(shown):
        st.caption(f"The chart shows the first {len(shown)} of {len(lines):,} lines.")
