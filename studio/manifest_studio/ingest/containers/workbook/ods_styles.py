"""Reads an OpenDocument spreadsheet's styles, and spells its number styles as Excel's codes."""

import math
import re
from functools import cache

from manifest_studio.ingest.containers.workbook.markup import Element, is_true, local_name
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat
from manifest_studio.ingest.containers.workbook.styles import SPACES_PER_INDENT, Style

_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_DATA_STYLES = ("number", "percentage", "currency", "date", "time", "text")
STYLE_TAGS = (f"{_STYLE}style", *(f"{_NUMBER}{kind}-style" for kind in _DATA_STYLES))

_POINTS = {"pt": 1.0, "pc": 12.0, "in": 72.0, "cm": 28.35, "mm": 2.835, "px": 0.75}
_POINTS_PER_INDENT = 10
_DATE_CODES = {
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}
_USUAL_CONDITIONS = ([">=0"], [">0", "<0"], [">=0", "<0"], [">0", "<0", "=0"])


class Styles:
    """Collects a spreadsheet's style elements, and resolves what each inherits."""

    def __init__(self) -> None:
        self._properties: dict[tuple[str, str], dict[str, str]] = {}
        self._codes: dict[str, str] = {}
        self._conditions: dict[str, list[tuple[str, str]]] = {}
        self.cell_style = cache(self._cell_style)

    def add(self, element: Element) -> None:
        name = element.get(f"{_STYLE}name", "")
        if local_name(element) == "style":
            parts = (element, *(child for child in element if local_name(child) != "map"))
            self._properties[element.get(f"{_STYLE}family", ""), name] = {
                key: text for part in parts for key, text in _attributes(part).items()
            }
            return
        is_percentage = local_name(element) == "percentage-style"
        self._codes[name] = "".join(_code(part, is_percentage) for part in element)
        self._conditions[name] = [
            (
                re.sub(r"value\(\)| ", "", rule.get(f"{_STYLE}condition", "")).replace("!=", "<>"),
                rule.get(f"{_STYLE}apply-style-name", ""),
            )
            for rule in element.iterchildren(f"{_STYLE}map")
        ]

    def is_hidden_table(self, name: str) -> bool:
        return self._inherited("table", name).get("display") == "false"

    def is_superscript(self, name: str, otherwise: bool) -> bool:
        position = self._inherited("text", name).get("text-position")
        return otherwise if position is None else _is_raised(position)

    def _inherited(self, family: str, name: str) -> dict[str, str]:
        properties: dict[str, str] = {}
        seen = set()
        while name not in seen and (style := self._properties.get((family, name))):
            seen.add(name)
            properties = style | properties
            name = style.get("parent-style-name", "")
        return properties

    def _cell_style(self, name: str) -> Style:
        properties = self._inherited("table-cell", name)
        is_left = properties.get("text-align") not in ("end", "right", "center")
        return Style(
            NumberFormat(self._format_code(properties.get("data-style-name", ""))),
            _indent(properties.get("margin-left", "")) if is_left else 0,
            properties.get("font-weight") in ("bold", "600", "700", "800", "900"),
            _is_raised(properties.get("text-position", "")),
        )

    def _format_code(self, name: str) -> str:
        rules = self._conditions.get(name, [])
        is_usual = [condition for condition, _ in rules] in _USUAL_CONDITIONS
        sections = [
            ("" if is_usual else f"[{condition}]") + self._codes.get(target, "General")
            for condition, target in rules
        ]
        return ";".join([*sections, self._codes.get(name, "General")]) or '""'


def _attributes(element: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: text for key, text in element.items()}


def _is_raised(position: str) -> bool:
    return bool(re.match(r"super|0*[1-9]", position))


def _indent(margin: str) -> int:
    match = re.fullmatch(r"([0-9]*\.?[0-9]+)([a-z]+)", margin)
    points = float(match[1]) * _POINTS.get(match[2], 0) if match else 0
    return round(SPACES_PER_INDENT * points / _POINTS_PER_INDENT)


def _code(part: Element, is_percentage: bool) -> str:
    kind, attributes = local_name(part), _attributes(part)
    if kind == "text":
        return "".join(
            "%" if character == "%" and is_percentage else f"\\{character}"
            for character in part.text or ""
        )
    if kind == "currency-symbol":
        return f"[${part.text}]" if part.text else ""
    if kind in _DATE_CODES:
        code = _DATE_CODES[kind][attributes.get("style") == "long"]
        return f"mm{code}" if is_true(attributes.get("textual")) else code
    if kind == "number":
        return _digits(attributes)
    if kind == "scientific-number":
        return _digits({"decimal-places": "2"} | attributes) + "E+00"
    return {"text-content": "@", "fraction": "General"}.get(kind, "")


def _digits(attributes: dict[str, str]) -> str:
    least_digits = min(int(attributes.get("min-integer-digits", 1)), 30)
    is_grouped = is_true(attributes.get("grouping"))
    if "decimal-places" not in attributes and least_digits < 2 and not is_grouped:
        return "General"
    most_decimals = min(int(attributes.get("decimal-places", 0)), 30)
    least_decimals = min(int(attributes.get("min-decimal-places", most_decimals)), most_decimals)
    whole = ("0" * least_digits).rjust(4 if is_grouped else 1, "#")
    if is_grouped:
        whole = f"{whole[:-3]},{whole[-3:]}"
    decimals = "." + ("0" * least_decimals).ljust(most_decimals, "#") if most_decimals else ""
    return (
        whole + decimals + "," * round(math.log(float(attributes.get("display-factor", 1)), 1000))
    )
