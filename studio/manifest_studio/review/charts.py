"""Draws a small chart of old figures against new ones, as SVG for a page or the minutes."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import isfinite

from manifest_studio.catalog.figures.rows import ChartPoint
from manifest_studio.common.markup import Html, tag
from manifest_studio.i18n import reader_translator, trc

_WIDTH, _HEIGHT = 460, 124
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 10, 22, 20
_OLD_LINE = {"stroke": "#8a8f98", "stroke_dasharray": "4 3", "stroke_width": "1.5"}
_NEW_LINE = {"stroke": "#2f78c4", "stroke_width": "2"}
_LEGEND_SPACING = 90
_MARKED = "#d97706"


def chart(points: Sequence[ChartPoint], marked_period: str, description: str) -> Html:
    """Draws the old line dashed, so that no colour is needed. A missing figure is a gap."""
    amounts = [amount for point in points for amount in (point.old, point.new) if isfinite(amount)]
    if not amounts:
        return Html("")
    low, high = min(amounts), max(amounts)

    def x_of(position: int) -> float:
        share = position / (len(points) - 1) if len(points) > 1 else 0.5
        return round(_LEFT + share * (_WIDTH - _LEFT - _RIGHT), 1)

    def y_of(amount: float) -> float:
        share = (high - amount) / (high - low) if high > low else 0.5
        return round(_TOP + share * (_HEIGHT - _TOP - _BOTTOM), 1)

    parts = [_legend()]
    for amount in dict.fromkeys((low, high)):
        y = y_of(amount)
        parts.append(tag("path", d=f"M{_LEFT} {y}H{_WIDTH}", stroke="currentColor", opacity="0.15"))
        parts.append(_text(_format_amount(amount), _LEFT - 8, y + 4, "end"))
    for position, anchor in {0: "start", len(points) - 1: "end"}.items():
        parts.append(_text(points[position].period, x_of(position), _HEIGHT - 3, anchor))
    for line, looks in (
        ([point.old for point in points], _OLD_LINE),
        ([point.new for point in points], _NEW_LINE),
    ):
        parts.append(tag("path", d=_path(line, x_of, y_of), fill="none", **looks))
    for position, point in enumerate(points):
        colour = _MARKED if point.period == marked_period else _NEW_LINE["stroke"]
        for amount, fill, stroke in (
            (point.old, "none", _OLD_LINE["stroke"]),
            (point.new, colour, colour),
        ):
            if point.is_changed and isfinite(amount):
                radius = "4" if point.period == marked_period else "2"
                centre = {"cx": str(x_of(position)), "cy": str(y_of(amount))}
                hint = tag("title", f"{point.period}: {_format_amount(amount)}")
                parts.append(tag("circle", hint, r=radius, fill=fill, stroke=stroke, **centre))
    return tag(
        "svg",
        *parts,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=description,
        style=f"display: block; width: 100%; max-width: {_WIDTH}px",
    )


def _path(line: list[float], x_of: Callable[[int], float], y_of: Callable[[float], float]) -> str:
    """Returns SVG path data, with one stroke for each run of periods that have a figure."""
    runs = groupby(range(len(line)), lambda position: isfinite(line[position]))
    return "".join(
        "M" + "L".join(f"{x_of(position)} {y_of(line[position])}" for position in run)
        for has_figures, run in runs
        if has_figures
    )


def _legend() -> Html:
    parts = []
    for x, name, looks in (
        (_LEFT, trc("a figure's value", "Old"), _OLD_LINE),
        (_LEFT + _LEGEND_SPACING, trc("a figure's value", "New"), _NEW_LINE),
    ):
        parts += [tag("path", d=f"M{x} 7h22", **looks), _text(name, x + 27, 11, "start")]
    return tag("g", *parts)


def _text(text: str, x: float, y: float, anchor: str) -> Html:
    looks = {"text_anchor": anchor, "font_size": "11", "fill": "currentColor"}
    return tag("text", text, x=str(x), y=str(y), **looks)


def _format_amount(amount: float) -> str:
    return reader_translator().number(amount, ",.0f" if 1000 <= abs(amount) < 1e9 else ".4g")
