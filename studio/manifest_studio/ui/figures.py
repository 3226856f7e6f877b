"""Observations as a table and as a chart."""

from collections import defaultdict
from datetime import date

import pandas as pd
import streamlit as st

from manifest_server.sources.periods import parse_period
from manifest_server.values import JsonObject, compact, is_number

_MOST_LINES = 12


def table(rows: list[JsonObject], height: int = 300) -> None:
    """As text, so that no digit is rounded and no code becomes a number."""
    columns = dict.fromkeys(name for row in rows for name in row)
    cells = [{n: _as_text(n, row.get(n)) for n in columns} for row in rows]
    st.dataframe(cells, hide_index=True, height=min(height, 38 + 35 * len(rows)))


def _as_text(name: str, value: object) -> str:
    if value is None:
        return "no value" if name == "OBS_VALUE" else ""
    return compact(value) if isinstance(value, dict | list) else str(value)


def chart(rows: list[JsonObject], breakdowns: list[str]) -> None:
    """A line for each combination of codes. A missing figure is a gap."""
    varying = [name for name in breakdowns if len({row.get(name) for row in rows}) > 1]
    lines: dict[str, list[JsonObject]] = defaultdict(list)
    for row in rows:
        if days := parse_period(str(row["TIME_PERIOD"])):
            name = ", ".join(str(row.get(one, "")) for one in varying)
            point = {"Day": date.fromordinal(days.first_day).isoformat(), "Codes": name}
            lines[name].append(point | {"Period": row["TIME_PERIOD"], "Figure": row["OBS_VALUE"]})
    points = [point for line in list(lines.values())[:_MOST_LINES] for point in line]
    if not any(is_number(point["Figure"]) for point in points):
        return
    encoding = {
        "x": {"field": "Day", "type": "temporal", "title": None, "scale": {"type": "utc"}},
        "y": {"field": "Figure", "type": "quantitative", "title": None, "scale": {"zero": False}},
        "tooltip": [{"field": name} for name in ("Period", "Figure", *(["Codes"] * bool(varying)))],
    }
    if varying:
        encoding["color"] = {"field": "Codes", "title": None, "legend": {"orient": "bottom"}}
    spec = {"mark": {"type": "line", "point": True}, "encoding": encoding, "height": 240}
    st.vega_lite_chart(pd.DataFrame(points).astype({"Figure": float}), spec)
    if len(lines) > _MOST_LINES:
        st.caption(f"The chart shows the first {_MOST_LINES} of {len(lines)} lines.")
