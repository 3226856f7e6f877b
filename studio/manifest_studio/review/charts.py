"""A small chart of old figures against new ones, as SVG that a page or the minutes can hold."""

from collections.abc import Callable, Sequence
from itertools import groupby
from math import isfinite

from manifest_studio.catalog.figures.rows import ChartPoint
from manifest_studio.common.markup import Html, tag

_WIDTH, _HEIGHT = 460, 124
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 10, 22, 20
_LOOKS = {
    "Old": {"stroke": "#8a8f98", "stroke_dasharray": "4 3", "stroke_width": "1.5"},
    "New": {"stroke": "#2f78c4", "stroke_width": "2"},
}
_MARKED = "#d97706"


def chart(points: Sequence[ChartPoint], marked_period: str, description: str) -> Html:
    """The old line is dashed, so that no colour is needed. A missing figure is a gap."""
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
        parts.append(_text(_shown(amount), _LEFT - 8, y + 4, "end"))
    for position, anchor in {0: "start", len(points) - 1: "end"}.items():
        parts.append(_text(points[position].period, x_of(position), _HEIGHT - 3, anchor))
    for name, line in (("Old", [p.old for p in points]), ("New", [p.new for p in points])):
        parts.append(tag("path", d=_path(line, x_of, y_of), fill="none", **_LOOKS[name]))
    for position, point in enumerate(points):
        colour = _MARKED if point.period == marked_period else _LOOKS["New"]["stroke"]
        for amount, fill, stroke in (
            (point.old, "none", _LOOKS["Old"]["stroke"]),
            (point.new, colour, colour),
        ):
            if point.is_changed and isfinite(amount):
                radius = "4" if point.period == marked_period else "2"
                centre = {"cx": str(x_of(position)), "cy": str(y_of(amount))}
                hint = tag("title", f"{point.period}: {_shown(amount)}")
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
    runs = (run for is_drawn, run in groupby(enumerate(line), lambda p: isfinite(p[1])) if is_drawn)
    return "".join("M" + "L".join(f"{x_of(n)} {y_of(amount)}" for n, amount in run) for run in runs)


def _legend() -> Html:
    parts = []
    for number, (name, looks) in enumerate(_LOOKS.items()):
        x = _LEFT + number * 70
        parts += [tag("path", d=f"M{x} 7h22", **looks), _text(name, x + 27, 11, "start")]
    return tag("g", *parts)


def _text(text: str, x: float, y: float, anchor: str) -> Html:
    looks = {"text_anchor": anchor, "font_size": "11", "fill": "currentColor"}
    return tag("text", text, x=str(x), y=str(y), **looks)


def _shown(amount: float) -> str:
    return f"{amount:,.0f}" if 1000 <= abs(amount) < 1e9 else f"{amount:.4g}"
