"""SDMX-CSV and SDMX-ML data messages as flat rows of text, by upper-case identifier."""

import csv
import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from manifest_server.decoding import decoded
from manifest_server.sources.web import Outage, TooLarge
from manifest_server.values import JsonObject

Row = dict[str, str]

_TOO_LARGE = ("413", "130", "510")
_NO_RESULTS = ("100", "404")
_ABOUT_THE_MESSAGE = {
    *("DATAFLOW", "STRUCTURE", "STRUCTURE_ID", "STRUCTURE_NAME", "ACTION"),
    *("KEY", "SERIES_KEY", "OBS_KEY"),
}


class Unreadable(Outage):
    def __init__(self) -> None:
        super().__init__("sent something that is not SDMX data")


def rows_of(body: bytes, time: str) -> list[Row]:
    """A row with no period holds attributes for every row whose codes include its own."""
    start = body[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    if not start:
        return []
    return _from_xml(body, time) if start.startswith(b"<") else _from_csv(body, time)


def _from_csv(body: bytes, time: str) -> list[Row]:
    text = (decoded(body) or "").lstrip()
    # In SDMX-CSV the separator is whatever follows the first word.
    first_word = re.match(r'"?[^,;\t|\["\n]*(?:\[[^\]]*\])?"?([,;\t|])', text)
    if first_word is None:
        raise Unreadable
    try:
        header, *lines = csv.reader(io.StringIO(text), delimiter=first_word[1], strict=True)
    except csv.Error:
        raise Unreadable from None
    columns = _columns(header)
    if not {"OBS_VALUE", time} <= columns.keys():
        raise Unreadable
    rows = []
    for cells in filter(any, lines):
        if len(cells) < len(header):  # cut off on the way
            raise Unreadable
        row = {
            name: (cells[at].partition(": ")[0] if has_label else cells[at]).strip()
            for name, (at, has_label) in columns.items()
        }
        if first_word[1] != ",":
            row["OBS_VALUE"] = row["OBS_VALUE"].replace(",", ".")
        if row.get("ACTION", "").upper() != "D":
            rows.append({k: v for k, v in row.items() if v and k not in _ABOUT_THE_MESSAGE})
    return rows


def _columns(header: list[str]) -> dict[str, tuple[int, bool]]:
    """Each identifier's position, and whether its cells are written as "code: label"."""
    columns: dict[str, tuple[int, bool]] = {}
    for at, cell in enumerate(header):
        name, colon, _ = cell.strip().partition(": ")
        name = name.partition("[")[0]
        # A column of labels follows that of its codes, under a name such as "Geographic area".
        follows_its_codes = name != name.upper() and name[:1].isupper() and header[at - 1].isupper()
        if colon or not follows_its_codes or at == 0 or "DATAFLOW" in columns:
            columns.setdefault(name.upper(), (at, bool(colon)))
    return columns


def _from_xml(body: bytes, time: str) -> list[Row]:
    try:
        root = fromstring(body)
    except (ParseError, DefusedXmlException):
        raise Unreadable from None
    messages = root.findall("{*}Footer/{*}Message") + root.findall("{*}ErrorMessage")
    codes = {message.get("code") for message in messages}
    if codes.intersection(_TOO_LARGE):
        raise TooLarge
    is_error = _name(root) == "Error" or any(one.get("severity") == "Error" for one in messages)
    if is_error and codes.intersection(_NO_RESULTS):
        return []
    if is_error or not _name(root).endswith("Data"):
        raise Unreadable
    structure = root.find("{*}Header/{*}Structure")
    at_observation = time if structure is None else structure.get("dimensionAtObservation", time)
    datasets = (one for one in root.findall("{*}DataSet") if one.get("action") != "Delete")
    return [row for dataset in datasets for row in _rows_in(dataset, {}, at_observation.upper())]


def _rows_in(element: Element, inherited: Row, at_observation: str) -> Iterator[Row]:
    row = inherited | _own_values(element, at_observation)
    if _name(element) in ("Obs", "Group", "Atts"):
        yield row
    for child in element:
        if _name(child) in ("Series", "Obs"):
            yield from _rows_in(child, row, at_observation)
        elif _name(child) in ("Group", "Atts"):
            yield from _rows_in(child, {}, at_observation)


def _own_values(element: Element, at_observation: str) -> Row:
    """Structure-specific messages use XML attributes, and generic ones use Value elements."""
    values: JsonObject = {
        name.upper(): text
        for name, text in element.attrib.items()
        if not re.match(r"\{|(action|type|structureRef|setID|valid\w+Date|publication\w+)$", name)
    }
    for child in element:
        kind = _name(child)
        if kind in ("SeriesKey", "ObsKey", "GroupKey", "Attributes"):
            values |= {one.get("id", "").upper(): one.get("value") for one in child}
        elif kind in ("ObsDimension", "ObsValue"):
            values["OBS_VALUE" if kind == "ObsValue" else at_observation] = child.get("value")
        elif kind == "Comp":
            values[child.get("id", "").upper()] = " ".join("".join(child.itertext()).split())
    return {name: text for name, text in values.items() if text}


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
